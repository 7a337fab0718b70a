"""What each play of a decision is worth at each count, and where the best one changes.

A survey (`sim/counting/survey.py`) gives two sums for each action and count c, in each of G
independent groups of shoes: of the weighted payoffs, Y[g, c], and of the weights, W[g, c].

**The mean** is a ratio estimator, m[c] = ΣY / ΣW, with sums over the groups. To first order its
error is the sum of the groups' residuals, e[g, c] = (Y[g, c] - m[c] × W[g, c]) / ΣW.

**Smoothing** is local linear regression. The value at c is the height at c of a line through the
means, each weighted by its ΣW and by a Gaussian kernel about c. That height is linear in the means,
v = L m, so the groups' residuals of v are L e. The same holds for any difference of two values,
however they are correlated, and its standard error is √(G / (G - 1) × Σ residual²).

**The break-even count** of two plays is where the lead of one over the other passes zero, by linear
interpolation between two whole counts. Its standard error is by the delta method. A whole count
stands for the mean of its unrounded counts, which is smoothed as the values are, and not for the
middle of its range: counts nearer to zero are commoner, so a floored +3 averages about 3.4.

**The bias** of the smoothing, where a lead bends, is estimated from the unsmoothed means.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from ...sim.counting.decisions import MET, STAKED
from ...sim.counting.survey import UNROUNDED, WEIGHT

SIGNIFICANT = 4  # Standard errors by which a play must lead somewhere, to get an index
FEWEST_MET = 50  # At a count met less often, the standard error itself cannot be trusted.

# The items of a mean: the unrounded count, and then each action's payoff
_COUNT = 0
_PAYOFFS = slice(1, None)


class Fit(NamedTuple):
    """The smoothed value of each action at each count. `...` is whatever the tallies were by."""

    values: np.ndarray  # [..., count, action]: v
    residuals: np.ndarray  # [group, ..., count, action]
    unrounded: np.ndarray  # [..., count]: the mean count
    unrounded_residuals: np.ndarray  # [group, ..., count]
    met: np.ndarray  # [..., count]: the number of decisions
    met_nearby: np.ndarray  # [..., count]: the same, summed under the kernel
    staked: np.ndarray  # [..., count]: the bets on them
    means: np.ndarray  # [..., count, item]: m, for the unrounded count and then each action

    def against(self, upcard: int) -> Self:
        """Pick one cell from the fit of a whole row, in which `...` is [stage, upcard].

        A cell's two stages are its opening hands and its longer ones (`sim/counting/decisions.py`).
        """
        return self._make(
            field[:, :, upcard] if name.endswith("residuals") else field[:, upcard]
            for name, field in self._asdict().items()
        )

    def unsmoothed(self) -> Self:
        """Put the plain means in place of the smoothed ones."""
        return self._replace(
            values=self.means[..., _PAYOFFS], unrounded=self.means[..., _COUNT], met_nearby=self.met
        )


class Curves(NamedTuple):
    """The value of each play of one decision, at each count."""

    unrounded: np.ndarray  # [count]: the mean count
    unrounded_residuals: np.ndarray  # [group, count]
    met: np.ndarray  # [count]
    values: np.ndarray  # [count, play]: the mean payoff of a decision
    residuals: np.ndarray  # [group, count, play]
    winnings: np.ndarray  # [count, play]: of all the decisions met, under the ramp

    def lead(self, play: int, rival: int) -> np.ndarray:
        """By how much the play is better than the rival, at each count."""
        return self.values[:, play] - self.values[:, rival]

    def lead_residuals(self, play: int, rival: int) -> np.ndarray:
        return self.residuals[..., play] - self.residuals[..., rival]


class Change(NamedTuple):
    """The best play is `above` from the count numbered `at`, and `below` before it."""

    at: int
    below: int
    above: int

    @property
    def neighbours(self) -> slice:
        """The last count before the change, and the first after it."""
        return slice(self.at - 1, self.at + 1)


def fit(tallies: np.ndarray, middles: np.ndarray, bandwidth: float) -> Fit:
    """Smooth `tallies[group, ..., count, item]` over the counts, whose `middles` are given."""
    total = tallies.sum(axis=0)
    weights = total[..., WEIGHT, None].clip(min=1e-9)
    means = total[..., UNROUNDED:] / weights
    residuals = (tallies[..., UNROUNDED:] - means * tallies[..., WEIGHT, None]) / weights

    offsets = (middles - middles[:, None]) / bandwidth
    kernel = np.exp(-(offsets**2) / 2)
    smoother = _smoother_matrix(offsets, kernel * total[..., None, :, WEIGHT])
    smoothed = smoother @ means
    smoothed_residuals = smoother @ residuals
    return Fit(
        values=smoothed[..., _PAYOFFS],
        residuals=smoothed_residuals[..., _PAYOFFS],
        unrounded=smoothed[..., _COUNT],
        unrounded_residuals=smoothed_residuals[..., _COUNT],
        met=total[..., MET],
        met_nearby=total[..., MET] @ kernel,
        staked=total[..., STAKED],
        means=np.where(total[..., WEIGHT, None] > 0, means, smoothed),
    )


def _smoother_matrix(offsets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return L[..., count, other count]: what each mean adds to the height of a count's line.

    With s_k = Σ weight × offset^k, least squares gives weight × (s2 - offset × s1) / (s0 s2 - s1²).
    """
    s0 = weights.sum(axis=-1, keepdims=True)
    s1 = (weights * offsets).sum(axis=-1, keepdims=True)
    s2 = (weights * offsets**2).sum(axis=-1, keepdims=True)
    s2 += 1e-3 * s0  # A ridge: where one count has all the weight, the line is level.
    return weights * (s2 - offsets * s1) / (s0 * s2 - s1**2).clip(min=1e-30)


def stderr_of(residuals: np.ndarray) -> np.ndarray:
    """The standard error of an estimate, from its `residuals[group, ...]`."""
    groups = len(residuals)
    return np.sqrt((residuals**2).sum(axis=0) * groups / (groups - 1))


def find_changes(curves: Curves) -> list[Change]:
    """List the changes of best play in rising order, by walking out from the commonest count."""
    commonest = int(curves.met.argmax())
    best = curves.values.argmax(axis=-1)
    if (best[curves.met >= FEWEST_MET] == best[commonest]).all():  # As in most cells
        return []
    downward = _walk(curves, range(commonest, -1, -1))
    upward = _walk(curves, range(commonest, len(curves.met)))
    below = [Change(at + 1, below=new, above=old) for at, old, new in downward]
    above = [Change(at, below=old, above=new) for at, old, new in upward]
    return below[::-1] + above


def _walk(curves: Curves, path: range) -> Iterator[tuple[int, int, int]]:
    """Yield each count of the path at which a new play takes over, with the old play and the new.

    A rival is any play that has been the best since the last change. It takes over only once its
    lead is significant, and then from the count at which that lead began.
    """
    best = curves.values.argmax(axis=-1).tolist()
    step = path.step
    last_change = path[0]
    play = best[last_change]
    for count in path[1:]:
        if curves.met[count] < FEWEST_MET:
            continue
        rivals = dict.fromkeys(best[at] for at in range(last_change + step, count + step, step))
        for rival in rivals:
            if rival != play and _leads_significantly(curves, rival, play, count):
                way_back = range(count, last_change, -step)
                last_change = _start_of_lead(curves.lead(rival, play), way_back)
                yield last_change, play, rival
                play = rival
                if last_change == count:  # No count is left from which another could lead.
                    break


def _leads_significantly(curves: Curves, play: int, rival: int, count: int) -> bool:
    stderr = stderr_of(curves.lead_residuals(play, rival)[:, count])
    return curves.lead(play, rival)[count] > SIGNIFICANT * stderr


def _start_of_lead(lead: np.ndarray, way_back: range) -> int:
    """Go back along these counts for as long as the lead is positive, and return the last."""
    for count, previous in pairwise(way_back):
        if lead[previous] <= 0:
            return count
    return way_back[-1]


def break_even(curves: Curves, change: Change) -> tuple[float, float]:
    """The unrounded count at which the two plays are worth the same, and its standard error."""
    neighbours = change.neighbours
    before, after = curves.lead(change.above, change.below)[neighbours]
    left, right = curves.unrounded[neighbours]
    rise = max(abs(after - before), 1e-12)
    share = np.clip(-before / rise, 0, 1)  # Of the way from left to right
    # An error in the lead moves the break-even count the other way, by that error over the slope.
    lead_residuals = curves.lead_residuals(change.above, change.below)[:, neighbours]
    shifts = curves.unrounded_residuals[:, neighbours] - lead_residuals * (right - left) / rise
    return float(left + share * (right - left)), float(stderr_of(shifts @ [1 - share, share]))


def smoothing_bias(curves: Curves, unsmoothed: Curves, change: Change) -> float:
    """How far smoothing moved the break-even count: the unsmoothed lead there, over the slope."""
    neighbours = change.neighbours
    crossing, _ = break_even(curves, change)
    plain_leads = unsmoothed.lead(change.above, change.below)[neighbours]
    plain_lead = np.interp(crossing, unsmoothed.unrounded[neighbours], plain_leads)
    run = np.ptp(curves.unrounded[neighbours])
    rise = np.ptp(curves.lead(change.above, change.below)[neighbours])
    return float(plain_lead * run / max(rise, 1e-12))


def winnings_of(curves: Curves, change: Change, *, upward: bool) -> float:
    """What is won by making the change, at the counts above it or else at those below it."""
    lead = curves.winnings[:, change.above] - curves.winnings[:, change.below]
    return float(lead[change.at :].sum() if upward else -lead[: change.at].sum())
