"""From the fitted values of a cell's actions to its indices, and the ranking of all indices.

A chart holds plays, such as `Dh`, and a survey values actions. A play takes one action on opening
hands and maybe another on longer ones, so its value is the mean of those two, weighted by how often
each stage is met. An index is a count at which the best play changes, and an *entry* is an index
with what is known of it.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...sim.counting.decisions import LONGER, OPENING
from ...sim.counting.survey import DECLINE, INSURE
from ...tables.counting.indices import Index
from ...tables.game.actions import LETTERS, Action, actions_of
from .curves import (
    FEWEST_MET,
    Change,
    Curves,
    Fit,
    break_even,
    find_changes,
    smoothing_bias,
    winnings_of,
)

# A split hand may have to take a play's last action, such as the h of `Rh`, but is not surveyed.
# Opening hands stand in for it, at a weight so small that it only breaks ties.
_SPLIT_WEIGHT = 1e-3
_BASIC = 0  # The number of the chart's play among a cell's candidates


class Entry(NamedTuple):
    """An index, with its break-even count and what it wins."""

    rule: Index
    crossing: float  # The break-even count
    stderr: float
    winnings: float  # In all the rounds of the survey
    upward: bool  # Whether it departs from the chart at high counts, or else at low ones
    bias: float = 0  # How far smoothing moved the crossing

    @property
    def error(self) -> float:
        """The root mean squared error of the crossing."""
        return math.hypot(self.stderr, self.bias)


class Insurance(NamedTuple):
    """The index for insurance. The defaults are for a bet that is never taken."""

    start: int | None = None  # The count from which it is taken
    crossing: float = math.nan
    stderr: float = math.nan
    winnings: float = 0


def cell_entries(
    cell: tuple[str, str], basic_play: str, legal: np.ndarray, fit: Fit, counts: np.ndarray
) -> Iterator[Entry]:
    """Yield a cell's indices in rising order. `legal` and `fit` are by stage."""
    hand, upcard = cell
    if not basic_play or fit.met.sum(axis=0).max() < FEWEST_MET:
        return
    opening, longer = (frozenset(compress(Action, in_stage)) for in_stage in legal)
    candidates = _candidate_plays(basic_play, opening, longer, is_pair=hand.startswith("pair"))
    plays = list(candidates)
    curves = _value_plays(candidates, fit)
    changes = find_changes(curves)
    if not changes:
        return
    unsmoothed = _value_plays(candidates, fit.unsmoothed())
    first_upward = _first_upward(changes, int(curves.met.argmax()))
    for number, change in enumerate(changes):
        index = int(counts[change.at])
        upward = number >= first_upward
        crossing, stderr = break_even(curves, change)
        yield Entry(
            rule=Index(hand, upcard, index, plays[change.above], plays[change.below]),
            crossing=crossing,
            stderr=stderr,
            winnings=winnings_of(curves, change, upward=upward),
            upward=upward,
            bias=smoothing_bias(curves, unsmoothed, change),
        )


def _first_upward(changes: Sequence[Change], commonest: int) -> int:
    """Return how many of the changes lie below the range of counts that plays by the chart.

    Of several such ranges, the one nearest the commonest count is taken. With none, it is the range
    that holds that count.
    """
    play_by_range = [changes[0].below, *(change.above for change in changes)]
    central = sum(change.at <= commonest for change in changes)
    basic_ranges = [number for number, play in enumerate(play_by_range) if play == _BASIC]
    return min(basic_ranges, key=lambda number: abs(number - central), default=central)


class _Actions(NamedTuple):
    """The action that a play takes on each sort of hand."""

    opening: Action
    longer: Action
    last: Action  # On a hand that may do nothing else, as after some splits


@cache
def _candidate_plays(
    basic_play: str, opening: frozenset[Action], longer: frozenset[Action], *, is_pair: bool
) -> dict[str, _Actions]:
    """List the plays that differ in what they do, given the legal actions of each stage.

    The chart's comes first, and so wins a tie.
    """
    letters = [LETTERS[action] for action in Action if action in opening | longer]
    simple = [letter for letter in letters if letter in "SHP"]
    prefixes = [letter for letter in letters if letter in "DR"]
    if "D" in prefixes and Action.SURRENDER in longer:  # A rescue, after a redouble
        prefixes.append("DR")
    fallbacks = basic_play[-1:] if is_pair else simple  # A pair's first action is always legal.
    compound = [prefix + fallback for prefix in prefixes for fallback in fallbacks]

    plays: dict[_Actions, str] = {}
    for play in [basic_play, *simple, *compound]:
        wanted = actions_of(play)
        actions = _Actions(_first_legal(wanted, opening), _first_legal(wanted, longer), wanted[-1])
        plays.setdefault(actions, play.capitalize())
    return {play: actions for actions, play in plays.items()}


def _first_legal(wanted: Sequence[Action], legal: frozenset[Action]) -> Action:
    return next((action for action in wanted if action in legal), wanted[-1])


def _value_plays(plays: dict[str, _Actions], fit: Fit) -> Curves:
    """Combine the values of a cell's actions, in both stages, into those of its plays."""
    on_opening = [actions.opening for actions in plays.values()]
    on_longer = [actions.longer for actions in plays.values()]
    on_split = [actions.last for actions in plays.values()]

    def by_play(by_action: np.ndarray, weights: np.ndarray) -> np.ndarray:
        weighted = by_action * weights[..., None]
        opening = weighted[..., OPENING, :, :]
        longer = weighted[..., LONGER, :, :]
        split = _SPLIT_WEIGHT * opening[..., on_split]
        return opening[..., on_opening] + longer[..., on_longer] + split

    stage_shares = fit.met_nearby / fit.met_nearby.sum(axis=0).clip(min=1e-12)
    return Curves(
        unrounded=(fit.unrounded * stage_shares).sum(axis=-2),
        unrounded_residuals=(fit.unrounded_residuals * stage_shares).sum(axis=-2),
        met=fit.met.sum(axis=0),
        values=by_play(fit.values, stage_shares),
        residuals=by_play(fit.residuals, stage_shares),
        winnings=by_play(fit.values, fit.staked),
    )


def insurance_index(fit: Fit, counts: np.ndarray) -> Insurance:
    """Find the count from which insurance pays, if it goes on paying at the highest counts."""
    actions = slice(DECLINE, INSURE + 1)
    values = fit.values[:, actions]
    residuals = fit.residuals[..., actions]
    winnings = values * fit.staked[:, None]
    curves = Curves(fit.unrounded, fit.unrounded_residuals, fit.met, values, residuals, winnings)
    if changes := find_changes(curves):
        change = changes[-1]
        crossing, stderr = break_even(curves, change)
    else:  # What is best at the commonest count is best at all of them.
        change = Change(at=0, below=DECLINE, above=int(values[fit.met.argmax()].argmax()))
        crossing = stderr = math.nan
    if change.above != INSURE:
        return Insurance()
    start = int(counts[change.at])
    return Insurance(start, crossing, stderr, winnings_of(curves, change, upward=True))


def best_entries(entries: Sequence[Entry], top: int | None) -> list[Entry]:
    """Keep the `top` entries that win the most, in that order. None keeps them all."""
    ranked = sorted(entries, key=lambda entry: -entry.winnings)
    kept = ranked[:top]
    dropped = ranked[len(kept) :]
    return [_bridge_dropped(entry, dropped) for entry in kept]


def _bridge_dropped(entry: Entry, dropped: Sequence[Entry]) -> Entry:
    """Make an entry start from the chart's play, where the indices between them were dropped.

    If `H` to `Rh` at +2 is dropped, then `Rh` to `Rs` at +5 becomes `H` to `Rs` at +5.
    """
    rule = entry.rule
    same_direction = [other.rule for other in dropped if other.upward == entry.upward]
    same_side = [other for other in same_direction if other.cell == rule.cell]
    for other in sorted(same_side, reverse=entry.upward):  # Towards the chart's play
        if entry.upward and other.index < rule.index and other.play == rule.below:
            rule = rule._replace(below=other.below)
        elif not entry.upward and other.index > rule.index and other.below == rule.play:
            rule = rule._replace(play=other.play)
    return entry._replace(rule=rule)
