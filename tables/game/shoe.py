"""The cards that a game is dealt from."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import InputError, whole_number
from .cards import DECK, SPANISH_DECK, by_card, by_rank
from .fields import MAX_DECKS, RuleFields

MAX_CARDS = 100_000


def is_infinite(rules: RuleFields) -> bool:
    return rules.decks == math.inf


def counts_of(rules: RuleFields) -> tuple[int, ...]:
    """[rank]. An infinite shoe draws from one deck with replacement."""
    if rules.shoe is not None:
        return by_rank(rules.shoe)
    decks = 1 if is_infinite(rules) else int(rules.decks or 0)
    return tuple(decks * count for count in (SPANISH_DECK if rules.spanish_deck else DECK))


def checked_decks(decks: Any) -> float:
    if decks is None:
        return 2
    if decks in (math.inf, "inf"):
        return math.inf
    return whole_number("decks, unless inf,", decks, 1, MAX_DECKS)


def checked_shoe(shoe: tuple[int, ...]) -> tuple[int, ...]:
    shoe = by_card(shoe)
    is_list = isinstance(shoe, Sequence | np.ndarray) and getattr(shoe, "ndim", 1) == 1
    if not is_list or len(shoe) != len(DECK):
        raise InputError(f"a shoe is a list of ten counts, for A,2,...,9,T, not {shoe!r}")
    counts = tuple(whole_number("a count in the shoe", count, 0, MAX_CARDS) for count in shoe)
    if sum(counts) > MAX_CARDS:
        raise InputError(f"a shoe holds at most {MAX_CARDS:,} cards, not {sum(counts):,}")
    return counts
