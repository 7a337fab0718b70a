"""Every hand that is not bust, numbered shortest first, and where each card leads.

A *card set* is a hand's cards alone, with no rules and no stakes. Card sets are told apart either
by their totals alone, or by which cards they hold, in any order.
"""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from .cards import RANKS, Cards, Total

EMPTY = 0  # The hand of no cards.
BUST = -1  # As an index it is the last item, so an array by hand may end with an item for a bust.


@dataclass(frozen=True, eq=False)
class CardSets:
    """Numbered hands, each with its cards, its total and the hand that one more card makes."""

    grow: np.ndarray  # [hand, card]: the hand with that card added, or BUST
    totals: tuple[Total, ...]  # [hand]
    points: np.ndarray  # [hand]
    cards: tuple[Cards, ...]  # [hand]: in order of rank. For a total, one hand that makes it.
    counts: np.ndarray  # [hand, rank]: how many of each rank `cards` has

    def find(self, cards: Cards) -> int:
        """Return the number of a hand that is not bust."""
        hand = EMPTY
        for card in cards:
            hand = self.grow[hand, card]
        return int(hand)

    @cached_property
    def sizes(self) -> np.ndarray:
        """[hand]: how many cards it holds."""
        return self.counts.sum(axis=1, dtype=int)

    @property
    def two_cards(self) -> np.ndarray:
        """[first, second]: the number of each two-card hand."""
        return self.grow[self.grow[EMPTY]]


@cache
def by_total() -> CardSets:
    """Number the hands by their totals alone."""
    hands: list[tuple[Cards, Total]] = [((), Total())]
    numbers = {Total(): EMPTY}
    for cards, total in hands:  # The list grows as new totals are met.
        for card in RANKS:
            if not (longer := total.plus(card)).bust and longer not in numbers:
                numbers[longer] = len(hands)
                hands.append((tuple(sorted((*cards, card))), longer))
    grow = [[numbers.get(total.plus(card), BUST) for card in RANKS] for total in numbers]
    return _card_sets(hands, np.array(grow), _counts_of(hands))


@cache
def by_composition() -> CardSets:
    """Number the hands by which cards they hold."""
    hands: list[tuple[Cards, Total]] = [((), Total())]
    for cards, total in hands:  # Each is met once, as its cards are added in order of rank.
        highest = cards[-1] if cards else 0
        for card in RANKS[highest:]:
            if not (longer := total.plus(card)).bust:
                hands.append(((*cards, card), longer))
    counts = _counts_of(hands)
    # A hand's code has a digit, in base 32, for each rank's count. A card adds 1 to its digit, and
    # the longer hand is looked up among the sorted codes. If it is not there, it is bust.
    place_values = 32 ** np.array(RANKS, np.int64)
    codes = counts @ place_values
    order = codes.argsort()
    longer_codes = codes + place_values[:, None]  # [card, hand]
    nearest = order.take(codes[order].searchsorted(longer_codes), mode="clip")
    grow = np.where(codes[nearest] == longer_codes, nearest, BUST).T
    return _card_sets(hands, grow, counts)


def _counts_of(hands: list[tuple[Cards, Total]]) -> np.ndarray:
    """Count each hand's cards of each rank, in one call for speed: [hand, rank]."""
    as_bytes = [bytes(cards) for cards, _ in hands]
    every_card = np.frombuffer(b"".join(as_bytes), np.uint8)
    hand_of_card = np.arange(len(hands)).repeat(list(map(len, as_bytes)))
    counts = np.bincount(hand_of_card * len(RANKS) + every_card, minlength=len(hands) * len(RANKS))
    return counts.reshape(len(hands), -1)


def _card_sets(hands: list[tuple[Cards, Total]], grow: np.ndarray, counts: np.ndarray) -> CardSets:
    cards, totals = zip(*hands, strict=True)
    return CardSets(
        grow=grow.astype(np.int16, order="C"),
        totals=totals,
        points=np.array([total.points for total in totals], np.uint8),
        cards=cards,
        counts=counts.astype(np.uint8),
    )
