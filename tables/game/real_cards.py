"""Cards with faces and suits. The main game needs only their ranks.

Every array with an axis of real cards has the order of `PACK`.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle, islice, product
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .cards import PIPS, RANK_NAMES, RANKS, TEN, Rank
from .definition import SUITED_BONUSES, Ending, Money, has_bonus
from .fields import RuleFields
from .shoe import counts_of

FACES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "♠♥♦♣"
SUIT_LETTERS = "shdc"

_SUITS_TYPED = dict(zip(SUITS + "♤♡♢♧" + SUIT_LETTERS.upper(), cycle(SUITS)))
_CARD = re.compile(rf"(10|[2-9TJQKA])([{''.join(_SUITS_TYPED)}])\ufe0f?")


class Card(NamedTuple):
    face: str
    suit: str

    @property
    def rank(self) -> Rank:
        return RANK_NAMES.index(self.face) if self.face in RANK_NAMES else TEN

    @property
    def pips(self) -> int:
        """What it counts, with an ace as 1."""
        return PIPS[self.rank]

    @property
    def is_red(self) -> bool:
        return self.suit in "♥♦"

    @property
    def in_letters(self) -> str:
        """As in `Qh`, for where a suit's sign cannot be written."""
        return self.face + SUIT_LETTERS[SUITS.index(self.suit)]

    def __str__(self) -> str:
        return self.face + self.suit


PACK = tuple(Card(face, suit) for face in FACES for suit in SUITS)


def real_shoe(rules: RuleFields) -> list[Card]:
    """Whole decks, or for a shoe of ranks each rank's faces and suits in turn."""
    return [
        Card(face, suit)
        for rank, count in zip(RANKS, counts_of(rules), strict=True)
        for suit, face in islice(cycle(product(SUITS, _faces(rules, rank))), count)
    ]


def real_counts(rules: RuleFields) -> tuple[int, ...]:
    """[real card]: how many of it the shoe holds."""
    held = Counter(real_shoe(rules))
    return tuple(held[card] for card in PACK)


def _faces(rules: RuleFields, rank: Rank) -> tuple[str, ...]:
    if rank != TEN:
        return (RANK_NAMES[rank],)
    return ("J", "Q", "K") if rules.spanish_deck else ("10", "J", "Q", "K")


def parse_real_cards(typed: str) -> list[Card]:
    """Cards as people type them: `Qh 5s`, `qh,5s`, `Th` or `10♥`."""
    cards = []
    for word in re.findall(r"[^\s,;+/-]+", typed.upper()):
        if _CARD.sub("", word):
            raise InputError(f"{word!r} is not a card with its suit: type one as in Qh, 10s or 5♦")
        found = _CARD.findall(word)
        cards += [Card("10" if face == "T" else face, _SUITS_TYPED[suit]) for face, suit in found]
    return cards


def suited_bonus(cards: Sequence[Card]) -> Money:
    """What these cards pay, if they are a 6,7,8 or 7,7,7 that has a bonus."""
    mixed, suited, spades = SUITED_BONUSES
    suits = {card.suit for card in cards}
    if len(suits) > 1:
        return mixed
    return spades if suits == {"♠"} else suited


def by_suits(rules: RuleFields, ending: Ending, cards: Sequence[Card]) -> Ending:
    """The ending of a hand of these cards, with their own suited bonus in place of the mean."""
    is_suited_bonus = len(cards) == 3 and has_bonus(rules, ending)
    return ending._replace(wins=suited_bonus(cards)) if is_suited_bonus else ending


# From the mean that the engines pay for 6,7,8 or 7,7,7, back to what a table pays.
#
# No choice depends on suits, so they can be given to a round after it is played. Two such hands in
# one round are given theirs independently, as if the first had taken no cards from the second.

_PAYS = np.array(SUITED_BONUSES, float)
# The chances of the bonuses are _IF_NEVER + s × _PER_CHANCE, where s is that of three spades.
_IF_NEVER, _PER_CHANCE = np.array([1, 0, 0]), np.array([-4, 3, 1])


def is_mean_over_suits(payoffs: np.ndarray, is_natural: np.ndarray) -> np.ndarray:
    """Every other payoff, but a natural's, is a whole number of half bets."""
    return (2 * payoffs % 1 != 0) & ~is_natural


def paid_by_suits(net: float, means: Iterable[float]) -> dict[float, float]:
    """The chance of each true result of a round whose `net` holds these means over suits."""
    results = {net: 1.0}
    for mean in means:
        spades = (mean - _PAYS @ _IF_NEVER) / (_PAYS @ _PER_CHANCE)
        bonuses = list(zip(_PAYS, _IF_NEVER + spades * _PER_CHANCE, strict=True))
        before, results = results, defaultdict(float)
        for result, chance in before.items():
            for pays, its_chance in bonuses:
                results[result - mean + pays] += chance * its_chance
    return results
