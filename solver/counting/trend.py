"""Which of two actions a rising count favours, for a list of indices that does not say.

Each card's removal changes the lead of one action over another. The trend is the sum of those
effects, weighted by the tags. It is found without ten separate removals, from two shoes: one that
is short of the cards with high tags, as at a high count, and one that is short of the others.
"""

import numpy as np

from ...tables import Rules
from ...tables.counting.systems import CountingSystem
from ...tables.game.actions import Action
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import DECK, SPANISH_DECK, Cards, ace_first, show_cards
from ...tables.strategy.cell_hands import cell_hands
from ...tables.strategy.cells import HANDS, Row, every_added_row, hands_of
from ..advising.hand import advise

_DECKS = 6  # The direction is the same in any shoe, and this one leaves room for any hand.
_TILT = 0.2  # The share of a rank that goes or comes. For Hi-Lo it makes a true count of ±8.


class Trend:
    """How the exact values of a game's actions change from a low count to a high one."""

    def __init__(self, rules: Rules, system: CountingSystem) -> None:
        tags = system.by_rank - np.average(system.by_rank, weights=DECK)
        tilt = _TILT * tags / np.abs(tags).max()
        self._high = _tilted_game(rules, 1 - tilt)
        self._low = _tilted_game(rules, 1 + tilt)

    def __call__(self, cell: tuple[str, str], action: Action, other: Action) -> float:
        """Return what `action` gains on `other` as the count rises, in bets."""
        return _lead(self._high, cell, action, other) - _lead(self._low, cell, action, other)


def _tilted_game(rules: Rules, factors: np.ndarray) -> Rules:
    """The game with each rank's cards scaled, and with every action that a sheet may name."""
    deck = SPANISH_DECK if rules.spanish_deck else DECK
    counts = np.rint(_DECKS * np.array(deck) * factors).astype(int).tolist()
    surrender = "early" if rules.surrender == "early" else "late"
    return rules.replace(shoe=ace_first(counts), double="any", surrender=surrender, split_hands=2)


def _lead(rules: Rules, cell: tuple[str, str], action: Action, other: Action) -> float:
    """The value of `action` less that of `other`, or 0 if the game lacks the row or either."""
    hand, upcard = cell
    if hand not in hands_of(rules):
        return 0
    if hand in HANDS:
        values = advise(show_cards(_two_cards_of(HANDS.index(hand))), upcard, rules).values
    else:
        row = every_added_row()[hand]
        cards = show_cards(row.card_sets[0])
        values = advise(cards, upcard, rules, doubled=row.doubled, free=row.free).values
    is_legal = {str(action), str(other)} <= values.keys()
    return values[str(action)] - values[str(other)] if is_legal else 0


def _two_cards_of(row: Row) -> Cards:
    """Pick two cards that make the row. They are a pair for hard 4, hard 20 and soft 12."""
    hands = cell_hands(Rules())
    return by_composition().cards[hands.sets[hands.rows == row][0]]
