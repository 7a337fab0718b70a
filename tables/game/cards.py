"""Ranks: how they are typed and ordered, and the total of a hand.

A rank is an index in the order of a chart's columns: 2 to 10, then the ace. Every array with an
axis of cards uses that order. Only what people type for a whole shoe starts with the ace.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..errors import InputError

Rank = int
Cards = tuple[Rank, ...]
Typed = str | int | Sequence[str | int] | np.ndarray

RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "A")
RANKS = range(len(RANK_NAMES))
SIX, SEVEN, EIGHT, TEN, ACE = map(RANK_NAMES.index, ("6", "7", "8", "10", "A"))
PIPS = (2, 3, 4, 5, 6, 7, 8, 9, 10, 1)  # What each rank counts, with an ace as 1
DECK = (4, 4, 4, 4, 4, 4, 4, 4, 16, 4)
SPANISH_DECK = (4, 4, 4, 4, 4, 4, 4, 4, 12, 4)

_SPELLINGS = {name: rank for rank, name in enumerate(RANK_NAMES)} | dict.fromkeys("TJQK", TEN)
_CARD = re.compile(r"(10|[2-9TJQKA])[♠♥♦♣♤♡♢♧SHDC]?\ufe0f?")  # U+FE0F ends an emoji suit.
_ACE_WORDS = {"1", "11", "ACE"}

T = TypeVar("T")


class Total(NamedTuple):
    """What a hand counts. It is soft while an ace in it counts as 11."""

    points: int = 0
    soft: bool = False

    @cache  # noqa: B019 (there are only a few dozen totals)
    def plus(self, card: Rank) -> "Total":
        """Return the total with one more card."""
        pips = self.pips + PIPS[card]
        has_ace = self.soft or card == ACE
        return Total(pips + 10, soft=True) if has_ace and pips <= 11 else Total(pips)

    @property
    def pips(self) -> int:
        """What the hand counts with every ace as 1."""
        return self.points - 10 if self.soft else self.points

    @property
    def bust(self) -> bool:
        return self.points > 21

    def __str__(self) -> str:
        return f"{'soft' if self.soft else 'hard'} {self.points}"


@lru_cache(maxsize=2**14)
def total_of(cards: Cards) -> Total:
    total = Total()
    for card in cards:
        total = total.plus(card)
    return total


def is_pair(cards: Cards) -> bool:
    return len(cards) == 2 and cards[0] == cards[1]


def parse_cards(typed: Typed) -> Cards:
    """Read cards as people type them: `A7`, `a,7`, `K Q`, `T6`, `10♠ 6♥`, a list or an array."""
    plain = typed.tolist() if isinstance(typed, np.ndarray) else typed
    text = " ".join(map(str, plain)) if isinstance(plain, list | tuple) else str(plain)
    cards: list[Rank] = []
    for word in re.findall(r"[^\s,;+/-]+", text.upper()):
        if word in _ACE_WORDS:
            cards.append(ACE)
        elif _CARD.sub("", word):  # Something is left that is no card.
            raise InputError(f"{word!r} is not a card: type 2 to 10, T, J, Q, K or A, as in 10,6")
        else:
            cards += [_SPELLINGS[name] for name in _CARD.findall(word)]
    return tuple(cards)


def show_cards(cards: Iterable[Rank]) -> str:
    return ",".join(RANK_NAMES[card] for card in cards)


def by_rank(typed: Sequence[T]) -> tuple[T, ...]:
    """Put ten values that were typed for A, 2, ..., 10 in the order of the ranks."""
    return (*typed[1:], typed[0])


def ace_first(values: Sequence[T]) -> tuple[T, ...]:
    """Put ten values by rank in the order that people type: A, 2, ..., 10."""
    return (values[-1], *values[:-1])


# Ranks as the labels of an xarray or pandas object, which may have them in any order


def is_labelled(values: object) -> bool:
    """Whether this is a DataArray, a Series or a DataFrame. It imports neither library."""
    return hasattr(values, "loc") and hasattr(values, "ndim")


def by_card(values: Any) -> Any:
    """Put labelled values in the order A, 2, ..., 10. Unlabelled ones are left as they are."""
    if not is_labelled(values) or values.ndim != 1:
        return values
    series = as_pandas(values)
    return series.iloc[places_of("card", series.index, ace_first(RANK_NAMES))].tolist()


def as_pandas(values: Any) -> Any:
    """Convert a DataArray to a Series or a DataFrame, and leave anything else as it is."""
    is_array = is_labelled(values) and hasattr(values, "to_pandas")
    return values.to_pandas() if is_array and values.ndim in (1, 2) else values


def places_of(what: str, labels: Sequence[Any], wanted: Sequence[str]) -> list[int]:
    """Find each wanted name among the labels. `what` is what a message calls one.

    pandas numbers an unlabelled axis 0, 1, 2, ..., so such labels are taken in order.
    """
    if list(labels) == list(range(len(labels))):
        return list(labels)
    spellings = {spelled(name): name for name in wanted}
    names = [spellings.get(spelled(label)) for label in labels]
    for label, name in zip(labels, names, strict=True):
        if name is None:
            raise InputError(
                f"{label!r} is no {what}: label them {wanted[0]!r} to {wanted[-1]!r}, "
                "or give the bare .values in that order"
            )
    for name in wanted:
        if names.count(name) != 1:
            raise InputError(f"the {what} {name!r} is needed once, not {names.count(name)} times")
    return [names.index(name) for name in wanted]


def spelled(label: object) -> str:
    """Return a label's one spelling: `hard 16` for `Hard 16`, and `A` for `a` or 11."""
    text = str(label).strip()
    try:
        (card,) = parse_cards(text)
    except ValueError:
        return text.lower()
    return RANK_NAMES[card]
