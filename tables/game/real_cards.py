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

FACES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A")
SUITS = "♠♥♦♣"
SUIT_LETTERS = "shdc"

_SUITS_TYPED = dict(zip(SUITS + "♤♡♢♧" + SUIT_LETTERS.upper(), cycle(SUITS)))
_CARD = re.compile(rf"(10|[2-9TJQKA])([{''.join(_SUITS_TYPED)}])\ufe0f?")


class Card(NamedTuple):
    """A real card, such as the queen of hearts."""

    face: str
    suit: str

    @property
    def rank(self) -> Rank:
        return RANK_NAMES.index(self.face) if self.face in RANK_NAMES else TEN

    @property
    def pips(self) -> int:
        """What the card counts, with an ace as 1."""
        return PIPS[self.rank]

    @property
    def is_red(self) -> bool:
        return self.suit in "♥♦"

    @property
    def in_letters(self) -> str:
        """The card as in `Qh`, for where a suit's sign cannot be written."""
        return self.face + SUIT_LETTERS[SUITS.index(self.suit)]

    def __str__(self) -> str:
        return self.face + self.suit


PACK = tuple(Card(face, suit) for face in FACES for suit in SUITS)


def real_shoe(rules: RuleFields) -> list[Card]:
    """List the shoe's real cards. Each rank's cards take its suits and faces in turn."""
    return [
        Card(face, suit)
        for rank, count in zip(RANKS, rules.counts, strict=True)
        for suit, face in islice(cycle(product(SUITS, _faces(rules, rank))), count)
    ]


def real_counts(rules: RuleFields) -> tuple[int, ...]:
    """Count the shoe's copies of each real card, in the order of `PACK`."""
    copies = Counter(real_shoe(rules))
    return tuple(copies[card] for card in PACK)


def _faces(rules: RuleFields, rank: Rank) -> tuple[str, ...]:
    if rank != TEN:
        return (RANK_NAMES[rank],)
    return ("J", "Q", "K") if rules.spanish_deck else ("10", "J", "Q", "K")


def parse_real_cards(typed: str) -> list[Card]:
    """Read cards with suits as people type them: `Qh 5s`, `qh,5s`, `Th` or `10♥`."""
    cards = []
    for word in re.findall(r"[^\s,;+/-]+", typed.upper()):
        if _CARD.sub("", word):
            raise InputError(f"{word!r} is not a card with its suit: type one as in Qh, 10s or 5♦")
        for face, suit in _CARD.findall(word):
            cards.append(Card("10" if face == "T" else face, _SUITS_TYPED[suit]))
    return cards


def suited_bonus(cards: Sequence[Card]) -> Money:
    """Return what a 6,7,8 or 7,7,7 of these suits pays as a bonus."""
    mixed, suited, spades = SUITED_BONUSES
    suits = {card.suit for card in cards}
    if len(suits) > 1:
        return mixed
    return spades if suits == {"♠"} else suited


def by_suits(rules: RuleFields, ending: Ending, cards: Sequence[Card]) -> Ending:
    """Return a hand's ending with the bonus for its own suits, in place of the mean over suits."""
    is_suited_bonus = len(cards) == 3 and has_bonus(rules, ending)
    return ending._replace(wins=suited_bonus(cards)) if is_suited_bonus else ending


# From the mean that the engines pay for 6,7,8 or 7,7,7, back to what a casino pays.
#
# No choice depends on suits, so they can be given to a round after it is played. Two such hands in
# one round are given theirs independently, as if the first had taken no cards from the second.

_PAYS = np.array(SUITED_BONUSES, float)
# The bonuses' chances are 1 - 4s, 3s and s, where s is the chance of three spades.
_INTERCEPTS = np.array([1, 0, 0])
_SLOPES = np.array([-4, 3, 1])


def is_mean_over_suits(payoffs: np.ndarray, is_natural: np.ndarray) -> np.ndarray:
    """Mark the means over suits: naturals aside, only they are no multiple of half a bet."""
    return (2 * payoffs % 1 != 0) & ~is_natural


def paid_by_suits(net: float, means: Iterable[float]) -> dict[float, float]:
    """Return the chance of each true result of a round whose `net` holds these means over suits."""
    results = {net: 1.0}
    for mean in means:
        spades = (mean - _PAYS @ _INTERCEPTS) / (_PAYS @ _SLOPES)
        bonuses = list(zip(_PAYS, _INTERCEPTS + spades * _SLOPES, strict=True))
        with_bonus = defaultdict(float)
        for result, chance in results.items():
            for pays, bonus_chance in bonuses:
                with_bonus[result - mean + pays] += chance * bonus_chance
        results = with_bonus
    return results
