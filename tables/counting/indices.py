"""Indices, how they change a chart at each count, and the published sets that need no file."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from ..game.actions import Action, actions_of
from ..game.cards import RANKS, Rank
from ..game.definition import offers_insurance
from ..game.rules import Rules
from ..game.states import states_of
from ..strategy.cells import HANDS, PAIR_ROWS, UPCARDS
from ..strategy.chart import Chart
from ..strategy.policy import Policy, chart_policy, first_legal_actions, with_resplits
from .systems import CountingSystem


class Index(NamedTuple):
    """A cell takes `play` at or above the count `index`, and otherwise `below`."""

    hand: str
    upcard: str
    index: int  # pyright: ignore[reportIncompatibleMethodOverride]
    play: str
    below: str

    @property
    def cell(self) -> tuple[str, str]:
        return self.hand, self.upcard


@dataclass(frozen=True)
class CountedChart:
    """A counter's whole strategy of play."""

    system: CountingSystem
    chart: Chart
    indices: tuple[Index, ...] = ()
    insurance: int | None = None  # The count from which it is taken

    def at(self, count: int) -> Chart:
        """Return the chart that is played at this count."""
        by_cell = defaultdict(list)
        for index in sorted(self.indices):
            by_cell[index.cell].append(index)
        return self.chart.replace(
            {cell: _play_at(count, indices, self.chart[cell]) for cell, indices in by_cell.items()}
        )

    def plain_policy(self, rules: Rules) -> Policy:
        """Return the policy of the chart alone, without the indices."""
        return chart_policy(self.chart, rules)

    def policy_at(self, count: int, rules: Rules) -> Policy:
        """Return the policy at this count. Where an index stops a split, it stops resplits too."""
        chart = self.at(count)
        states = states_of(rules)
        unsplit = first_legal_actions(chart, rules)
        actions = with_resplits(states, unsplit)
        for state in np.flatnonzero(states.resplits):
            pair = HANDS[PAIR_ROWS[states.hands[state].cards[0]]]
            for upcard in {index.upcard for index in self.indices if index.hand == pair}:
                if Action.SPLIT not in actions_of(chart[pair, upcard]):
                    place = UPCARDS.index(upcard), state
                    actions[place] = unsplit[place]
        return Policy(actions)


@dataclass(frozen=True)
class CountedPolicy:
    """A counter who only bets by the count, and so needs no chart for indices to change."""

    system: CountingSystem
    policy: Policy
    indices = ()
    insurance = None

    def plain_policy(self, rules: Rules) -> Policy:
        return self.policy

    def policy_at(self, count: int, rules: Rules) -> Policy:
        return self.policy


Counted = CountedChart | CountedPolicy


def insurable_upcards(rules: Rules) -> list[Rank]:
    return [upcard for upcard in RANKS if offers_insurance(rules, upcard)]


def _play_at(count: int, indices: Sequence[Index], usual: str) -> str:
    """Choose a cell's play at this count, from its indices in rising order and its usual play.

    Indices choose among the actions that they name. A double, split or surrender of the chart's
    that none names still comes first, so an index for standing leaves a surrender in place.
    """
    plays = [indices[0].below, *(index.play for index in indices if index.index <= count)]
    indexed_letters = "HS" + "".join(index.play + index.below for index in indices).upper()
    kept = "".join(letter for letter in usual.upper() if letter not in indexed_letters)
    needs_fallback = not kept.endswith("P")
    return (kept + plays[-1] if needs_fallback else kept).capitalize()


def merged(surrender: Index, other: Index) -> list[Index]:
    """Combine a cell's index for surrender with its index for playing on. Books list them apart."""

    def play_at(count: int) -> str:
        first = surrender.play if count >= surrender.index else surrender.below
        rest = other.play if count >= other.index else other.below
        return f"R{rest.lower()}" if first.startswith("R") else rest

    counts = sorted({surrender.index, other.index})
    return [other._replace(index=at, play=play_at(at), below=play_at(at - 1)) for at in counts]


# The published sets are Don Schlesinger's, from *Blackjack Attack*, for Hi-Lo in a shoe game in
# which the dealer stands on soft 17. The figures are those that are widely reprinted, the Fab 4's
# as Wizard of Odds gives them. Other printings differ by 1 in places.
ILLUSTRIOUS_18 = "illustrious-18"
FAB_4 = "fab-4"

_INSURANCE_INDEX = 3  # The first of the Illustrious 18
# Rules that move none of these indices. Any other must be as in the default game.
_HARMLESS_RULES = (
    "blackjack_pays",
    "das",
    "split_hands",
    "resplit_aces",
    "hit_split_aces",
    "insurance",
)
_SETS = {
    ILLUSTRIOUS_18: (
        Index("hard 16", "10", 0, "S", "H"),
        Index("hard 15", "10", 4, "S", "H"),
        Index("pair 10", "5", 5, "P", "S"),
        Index("pair 10", "6", 4, "P", "S"),
        Index("hard 10", "10", 4, "Dh", "H"),
        Index("hard 12", "3", 2, "S", "H"),
        Index("hard 12", "2", 3, "S", "H"),
        Index("hard 11", "A", 1, "Dh", "H"),
        Index("hard 9", "2", 1, "Dh", "H"),
        Index("hard 10", "A", 4, "Dh", "H"),
        Index("hard 9", "7", 3, "Dh", "H"),
        Index("hard 16", "9", 5, "S", "H"),
        Index("hard 13", "2", -1, "S", "H"),
        Index("hard 12", "4", 0, "S", "H"),
        Index("hard 12", "5", -2, "S", "H"),
        Index("hard 12", "6", -1, "S", "H"),
        Index("hard 13", "3", -2, "S", "H"),
    ),
    FAB_4: (
        Index("hard 14", "10", 3, "Rh", "H"),
        Index("hard 15", "10", 0, "Rh", "H"),
        Index("hard 15", "9", 2, "Rh", "H"),
        Index("hard 15", "A", 1, "Rh", "H"),
    ),
}


def sets_named(text: object) -> set[str]:
    """Parse `"fab-4"` or `"illustrious-18+fab-4"`. Any other text, such as a path, names none."""
    names = set(re.split(r"\s*[+,]\s*", text.lower())) if isinstance(text, str) else set()
    return names if names <= _SETS.keys() else set()


def warnings_about(names: set[str], rules: Rules) -> Iterator[str]:
    """Say why these published sets may not suit this game."""
    nearest_intended = Rules(
        decks=max(2, rules.decks or 2),
        surrender="none" if rules.surrender == "none" else "late",
        **{name: getattr(rules, name) for name in _HARMLESS_RULES},
    )
    if unlike := [word for word in str(rules).split() if word not in str(nearest_intended).split()]:
        yield (
            "Published indices are for an ordinary shoe game in which the dealer stands on soft "
            f"17. With {' '.join(unlike)} they may lose more than the plain chart."
        )
    if FAB_4 in names and rules.surrender == "none":
        yield "The Fab 4 are surrenders, and this game has none."


def published_indices(names: set[str]) -> tuple[tuple[Index, ...], int | None]:
    """Return the indices of these sets, and the count from which they take insurance."""
    by_cell: dict[tuple[str, str], list[Index]] = {}
    # The Fab 4 come last, so a cell's second index is the one for surrender.
    for index in chain.from_iterable(_SETS[name] for name in _SETS if name in names):
        earlier = by_cell.get(index.cell)
        by_cell[index.cell] = merged(index, *earlier) if earlier else [index]
    indices = tuple(chain.from_iterable(by_cell.values()))
    return indices, _INSURANCE_INDEX if ILLUSTRIOUS_18 in names else None
