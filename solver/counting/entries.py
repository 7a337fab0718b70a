"""From the tallies of a survey to its indices: the plays open to each cell, and their ranking."""

import math
from collections.abc import Iterator, Sequence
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
    changes_of,
    crossing_of,
    smoothing_of,
    usual_play,
    winnings_of,
)

# Split hands are not tried, yet follow a play's last action. Where no longer hand settles that
# action, this weight lets the two-card hands settle it.
_SPLIT_HANDS = 1e-3


class Entry(NamedTuple):
    rule: Index
    crossing: float
    stderr: float
    winnings: float
    upward: bool  # Whether it departs from the chart at high counts, or else at low ones
    smoothing: float = 0  # How far that moved the crossing

    @property
    def error(self) -> float:
        return math.hypot(self.stderr, self.smoothing)


class Insurance(NamedTuple):
    start: int | None = None  # The count from which it is taken
    crossing: float = math.nan
    stderr: float = math.nan
    winnings: float = 0


def cell_entries(
    cell: tuple[str, str], usual: str, legal: np.ndarray, fit: Fit, counts: np.ndarray
) -> Iterator[Entry]:
    """A cell's indices, from the chart's play, and its legal actions and its fit by stage."""
    if not usual or fit.met.sum(axis=0).max() < FEWEST_MET:
        return
    taken = _plays_of(usual, legal, is_pair=cell[0].startswith("pair"))
    plays, curves = list(taken), _curves_of(taken, fit)
    changes = changes_of(curves)
    bands = [plays[change.below] for change in changes[:1]] + [plays[c.above] for c in changes]
    home = _home(bands, usual, changes, int(curves.met.argmax()))
    for place, change in enumerate(changes):
        rule = Index(*cell, int(counts[change.at]), plays[change.above], plays[change.below])
        winnings = winnings_of(curves, change, upward=place >= home)
        smoothing = smoothing_of(curves, _curves_of(taken, fit.unsmoothed()), change)
        yield Entry(rule, *crossing_of(curves, change), winnings, place >= home, smoothing)


def _home(bands: Sequence[str], usual: str, changes: Sequence[Change], commonest: int) -> int:
    """The band of counts from which indices depart: the chart's, nearest the commonest count."""
    middle = sum(change.at <= commonest for change in changes)
    own = [place for place, play in enumerate(bands) if play == usual]
    return min(own, key=lambda place: abs(place - middle), default=middle)


class _Taken(NamedTuple):
    """What a play does."""

    opening: Action
    longer: Action
    last: Action  # That of a hand which may do nothing else, as after some splits


def _plays_of(usual: str, legal: np.ndarray, *, is_pair: bool) -> dict[str, _Taken]:
    """The plays that differ in what they do. The chart's own comes first, and so wins a tie."""
    letters = [LETTERS[action] for action in Action if legal[:, action].any()]
    firsts = [letter for letter in letters if letter in "DR"]
    firsts += ["DR"] * bool(legal[LONGER, Action.SURRENDER] and "D" in firsts)  # After a redouble
    plain = [letter for letter in letters if letter in "SHP"]
    lasts = usual[-1:] if is_pair else plain  # A pair's first action is always legal.
    plays: dict[_Taken, str] = {}
    for play in [usual, *plain, *(first + last for first in firsts for last in lasts)]:
        wanted = actions_of(play)
        opening, longer = (next((a for a in wanted if own[a]), wanted[-1]) for own in legal)
        plays.setdefault(_Taken(opening, longer, wanted[-1]), play.capitalize())
    return {play: taken for taken, play in plays.items()}


def _curves_of(plays: dict[str, _Taken], fit: Fit) -> Curves:
    firsts, laters, lasts = map(list, zip(*plays.values(), strict=True))

    def weighed(by_action: np.ndarray, weights: np.ndarray) -> np.ndarray:
        weighted = by_action * weights[..., None]
        opening, longer = weighted[..., OPENING, :, :], weighted[..., LONGER, :, :]
        return opening[..., firsts] + longer[..., laters] + _SPLIT_HANDS * opening[..., lasts]

    shares = fit.nearby / fit.nearby.sum(axis=0).clip(min=1e-12)
    return Curves(
        unrounded=(fit.unrounded * shares).sum(axis=-2),
        unrounded_errors=(fit.unrounded_errors * shares).sum(axis=-2),
        met=fit.met.sum(axis=0),
        values=weighed(fit.values, shares),
        errors=weighed(fit.errors, shares),
        winnings=weighed(fit.values, fit.staked),
    )


def insurance_of(fit: Fit, counts: np.ndarray) -> Insurance:
    """The count from which insurance pays, if it goes on paying at the highest counts."""
    values, errors = fit.values[:, : INSURE + 1], fit.errors[..., : INSURE + 1]
    winnings = values * fit.staked[:, None]
    curves = Curves(fit.unrounded, fit.unrounded_errors, fit.met, values, errors, winnings)
    always = Change(0, DECLINE, usual_play(curves))
    change = [always, *changes_of(curves)][-1]
    if change.above != INSURE:
        return Insurance()
    crossing = (math.nan, math.nan) if change is always else crossing_of(curves, change)
    return Insurance(int(counts[change.at]), *crossing, winnings_of(curves, change, upward=True))


def best_entries(entries: Sequence[Entry], top: int | None) -> list[Entry]:
    """The entries that win the most, in that order. Each goes on from the plays that are kept."""
    ranked = sorted(entries, key=lambda entry: -entry.winnings)
    kept, dropped = ranked[:top], ranked[len(ranked[:top]) :]
    return [_rejoined(entry, dropped) for entry in kept]


def _rejoined(entry: Entry, dropped: Sequence[Entry]) -> Entry:
    """An entry whose inner play came from an index that was dropped takes the play before that."""
    inner, outer, side = ("below", "play", 1) if entry.upward else ("play", "below", -1)
    rule = entry.rule
    within = [
        other.rule
        for other in dropped
        if (other.rule[:2], other.upward) == (rule[:2], entry.upward)
        and side * other.rule.index < side * rule.index
    ]
    for other in sorted(within, reverse=entry.upward):
        if getattr(other, outer) == getattr(rule, inner):
            rule = rule._replace(**{inner: getattr(other, inner)})
    return entry._replace(rule=rule)
