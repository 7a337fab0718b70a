"""What each play of a decision is worth at each count, and where the best one changes.

An action's mean payoff at a count is read from a straight line, fitted to the counts nearby. The
fit is linear in the tallies, so each group of batches has its share of the error, and the spread
of those shares is the standard error of anything that is computed from the fit.

The unrounded count is fitted in the same way. A whole count does not stand for the middle of its
band: counts nearer to zero are commoner, so a floored +3 averages about 3.4.

A line misses where a play's value bends. How far that moves a break-even count is read from the
means as they were before the fit.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ...sim.counting.decisions import MET, STAKED
from ...sim.counting.survey import TRIALS, UNROUNDED

SIGNIFICANT = 4  # Standard errors by which a play must lead somewhere, to get an index
FEWEST_MET = 50  # At a count met less often, the standard error itself cannot be trusted.


class Fit(NamedTuple):
    values: np.ndarray  # [..., count, action]
    errors: np.ndarray  # [group, ..., count, action]
    unrounded: np.ndarray  # [..., count]: the mean count
    unrounded_errors: np.ndarray  # [group, ..., count]
    nearby: np.ndarray  # [..., count]: decisions met at this count and, in part, at those near it
    met: np.ndarray  # [..., count]
    staked: np.ndarray  # [..., count]
    means: np.ndarray  # [..., count, item]: the count and then the values, before the fit

    def against(self, upcard: int) -> Self:
        """One cell's, from the fit of a whole row, in which `...` is [stage, upcard]."""
        fields = self._asdict().items()
        return self._make(
            each[:, :, upcard] if name.endswith("errors") else each[:, upcard]
            for name, each in fields
        )

    def unsmoothed(self) -> Self:
        unrounded, values = self.means[..., 0], self.means[..., 1:]
        return self._replace(values=values, unrounded=unrounded, nearby=self.met)


class Curves(NamedTuple):
    """The plays of one decision."""

    unrounded: np.ndarray  # [count]: the mean count
    unrounded_errors: np.ndarray  # [group, count]
    met: np.ndarray  # [count]
    values: np.ndarray  # [count, play]: mean result of a decision
    errors: np.ndarray  # [group, count, play]
    winnings: np.ndarray  # [count, play]: of all the decisions met, under the ramp

    def lead(self, play: int, rival: int) -> tuple[np.ndarray, np.ndarray]:
        """By how much the play is better at each count, and the groups' shares of the error."""
        return (
            self.values[:, play] - self.values[:, rival],
            self.errors[..., play] - self.errors[..., rival],
        )


class Change(NamedTuple):
    """The best play is `above` from the count numbered `at`, and `below` before it."""

    at: int
    below: int
    above: int


def fit(tallies: np.ndarray, middles: np.ndarray, width: float) -> Fit:
    """Smooth `tallies[group, ..., count, item]`, with a Gaussian window of this width."""
    total = tallies.sum(axis=0)
    offsets = (middles - middles[:, None]) / width
    window = np.exp(-(offsets**2) / 2)
    trials = total[..., TRIALS, None].clip(min=1e-9)
    means = total[..., UNROUNDED:] / trials  # The count, and then the payoffs
    shares = (tallies[..., UNROUNDED:] - means * tallies[..., TRIALS, None]) / trials
    lines = _local_lines(offsets, window * total[..., None, :, TRIALS])
    heights, errors, met = lines @ means, lines @ shares, total[..., MET]
    return Fit(
        values=heights[..., 1:],
        errors=errors[..., 1:],
        unrounded=heights[..., 0],
        unrounded_errors=errors[..., 0],
        nearby=met @ window,
        met=met,
        staked=total[..., STAKED],
        means=np.where(total[..., TRIALS, None] > 0, means, heights),
    )


def _local_lines(offsets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """[..., count, other count]: what each mean adds to the height of a count's weighted line."""
    total = weights.sum(axis=-1, keepdims=True)
    first = (weights * offsets).sum(axis=-1, keepdims=True)
    second = (weights * offsets**2).sum(axis=-1, keepdims=True)
    second += 1e-3 * total  # Where one count has all the weight, the line is level.
    return weights * (second - offsets * first) / (total * second - first**2).clip(min=1e-30)


def stderr_of(errors: np.ndarray) -> np.ndarray:
    return np.sqrt((errors**2).sum(axis=0) * len(errors) / (len(errors) - 1))


def usual_play(curves: Curves) -> int:
    """The best play at the commonest count."""
    return int(curves.values[curves.met.argmax()].argmax())


def changes_of(curves: Curves) -> list[Change]:
    """The changes of best play, in rising order, found by walking out from the commonest count."""
    start, stop = int(curves.met.argmax()), len(curves.met)
    down = [Change(at + 1, new, old) for at, old, new in _walk(curves, range(start, -1, -1))]
    up = [Change(at, old, new) for at, old, new in _walk(curves, range(start, stop))]
    return down[::-1] + up


def _walk(curves: Curves, path: range) -> Iterator[tuple[int, int, int]]:
    """Each count at which a new play takes over, with the old play and the new.

    A play that has been the best takes over only if its lead becomes significant, there or further
    on, and then from where that lead began.
    """
    best = curves.values.argmax(axis=-1).tolist()
    play, since = best[path[0]], path[0]
    for count in (count for count in path[1:] if curves.met[count] >= FEWEST_MET):
        passed = range(since + path.step, count + path.step, path.step)
        for rival in dict.fromkeys(best[at] for at in passed):
            if rival != play and since != count and _surely_leads(curves, rival, play, count):
                lead = curves.lead(rival, play)[0]
                back = pairwise(range(count, since - path.step, -path.step))
                since = next(at for at, before in back if lead[before] <= 0 or before == since)
                yield since, play, rival
                play = rival


def _surely_leads(curves: Curves, play: int, rival: int, count: int) -> bool:
    lead, errors = curves.lead(play, rival)
    return lead[count] > SIGNIFICANT * stderr_of(errors[:, count])


def crossing_of(curves: Curves, change: Change) -> tuple[float, float]:
    """The unrounded count at which the two plays are worth the same, and its standard error."""
    lead, errors = curves.lead(change.above, change.below)
    around = slice(change.at - 1, change.at + 1)
    (before, after), (left, right) = lead[around], curves.unrounded[around]
    rise = max(abs(after - before), 1e-12)
    share = np.clip(-before / rise, 0, 1)
    shifts = curves.unrounded_errors[:, around] - errors[:, around] * (right - left) / rise
    return float(left + share * (right - left)), float(stderr_of(shifts @ [1 - share, share]))


def smoothing_of(curves: Curves, unsmoothed: Curves, change: Change) -> float:
    """How far the fit moves the crossing: the unsmoothed lead there, over the fitted slope."""
    around, plays = slice(change.at - 1, change.at + 1), (change.above, change.below)
    (crossing, _), counts = crossing_of(curves, change), curves.unrounded[around]
    lead = np.interp(crossing, unsmoothed.unrounded[around], unsmoothed.lead(*plays)[0][around])
    return float(lead * np.ptp(counts) / max(np.ptp(curves.lead(*plays)[0][around]), 1e-12))


def winnings_of(curves: Curves, change: Change, *, upward: bool) -> float:
    """What is won by making the change, at the counts above it or else at those below it."""
    lead = curves.winnings[:, change.above] - curves.winnings[:, change.below]
    return float(lead[change.at :].sum() if upward else -lead[: change.at].sum())
