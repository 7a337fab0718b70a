"""Is a card too like its neighbours in the deal, or too unlike them?

Of two neighbours, the one that `cards` looks at later is scored 1 for being like the other. So each
pair is one more measure, and its surprises are a martingale.
"""

from collections.abc import Iterator
from enum import IntEnum

import numpy as np

from ...sim.runtime.jit import inline
from ...tables.auditing.kinds import CLUMPS
from ...tables.game.cards import ACE, SEVEN, TEN
from .fairness import SUMS, Pattern, add_event, figures, pattern


class Pair(IntEnum):
    FIRST_UPCARD = 0
    UPCARD_SECOND = 1
    PLAYER_DRAW = 2
    DEALER_DRAW = 3
    SECOND_HOLE = 4
    HOLE_DRAW = 5
    LAST_FIRST = 6
    FIRST_SECOND = 7  # These two are neighbours where each hand gets both its cards at once.
    UPCARD_HOLE = 8


_NAMES = (
    "the first card and the upcard",
    "the upcard and the second card",
    "a player's draw and the player's card before it",
    "a dealer's draw and the card before it",
    "the second card and the hole card",
    "the hole card and the player's first draw",
    "a round's last card and the next round's first",
    "the player's first two cards",
    "the upcard and the hole card",
    "cards that came one after the other",
)
_POOLED = slice(Pair.DEALER_DRAW + 1)  # No card is scored by two of these, so their sums add up.
_LIKENESSES = {"value": "had the same value", "height": "were both low, middling or high"}


def new_pairs() -> np.ndarray:
    return np.zeros((len(Pair), len(_LIKENESSES)), SUMS)


@inline
def compare(sums: np.ndarray, card: int, neighbour: int, chances: np.ndarray) -> None:
    """Enter a card that had these `chances` under each likeness. 7, 8 and 9 are middling."""
    lowest = 0 if neighbour < SEVEN else SEVEN if neighbour < TEN else TEN
    highest = SEVEN - 1 if neighbour < SEVEN else TEN - 1 if neighbour < TEN else ACE
    alike = 0.0
    for rank in range(ACE + 1):
        alike += chances[rank] * ((lowest <= rank) & (rank <= highest))
    add_event(sums, 0, card == neighbour, chances[neighbour])
    add_event(sums, 1, (lowest <= card) & (card <= highest), alike)


def judge_clumps(pairs: np.ndarray) -> Iterator[Pattern]:
    by_pair = figures(pairs)
    for name, own in zip(_NAMES, [*by_pair, by_pair[_POOLED].sum(axis=0)], strict=True):
        for (likeness, words), sums in zip(_LIKENESSES.items(), own, strict=True):
            if sums.any():
                yield pattern(CLUMPS, f"{name}, by {likeness}", f"{name} {words} {{}} times", sums)
