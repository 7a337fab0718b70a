"""Shoes, shuffled only as deep as they are dealt.

A round reads its cards from an array and checks nothing as it goes. If it turns out to have read
past the shuffled part, more is shuffled and the round is played again. That is exact, since what a
round does with its first cards cannot depend on later ones.

The array holds the shoe, then room for its discards, in case the cards run out inside a round.
Shoes that are dealt deep are shuffled ahead, several at once, as *spares*.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...tables.game.cards import RANKS
from ...tables.game.fields import MAX_SPLIT_HANDS
from ...tables.game.rules import Rules, is_infinite
from ..runtime.arguments import apart, zeros_apart
from ..runtime.jit import inline, outline
from ..runtime.streams import below, next_word

MAX_SEATS = 7
DRAWS_PER_WORD = 3  # Cards picked by each 64 random bits
LONGEST_ROUND = 21 * (MAX_SPLIT_HANDS + 1) + 8  # In cards, with those that a hand looks ahead at
ENDLESS = 2 * LONGEST_ROUND  # The size given to an infinite shoe, of which half is dealt
_SPARES = 4 * DRAWS_PER_WORD  # Shoes that are shuffled ahead, all at once
_LARGEST_SPARE = 1000  # In cards. Larger ones would not all fit the processor's cache.
_MORE = 4 * DRAWS_PER_WORD  # Cards to shuffle when a round has read past those that are ready


class Pack(NamedTuple):
    """The cards that a shoe is made from."""

    cards: np.ndarray  # In order of rank
    size: int  # How many the shoe holds
    replaced: bool  # Whether each is put back, as in an infinite shoe


@lru_cache(maxsize=16)
def pack_of(rules: Rules) -> Pack:
    cards = np.repeat(np.array(RANKS, np.uint32), rules.counts)  # Bytes swap more slowly.
    return Pack(cards, ENDLESS if is_infinite(rules) else len(cards), is_infinite(rules))


def unshuffled(pack: Pack, seats: int = MAX_SEATS) -> np.ndarray:
    """Return an array of `room_for` cards, filled with the pack in order."""
    cards = room_for(pack, seats)
    cards[:] = pack.cards[np.arange(len(cards)) % len(pack.cards)]
    return cards


def room_for(pack: Pack, seats: int = MAX_SEATS) -> np.ndarray:
    """Return zeros for a shoe, its discards, and a round of so many seats that reads past them."""
    return zeros_apart(2 * pack.size + seats * LONGEST_ROUND, pack.cards.dtype)


def new_spares(pack: Pack, depth: int) -> np.ndarray:
    """Return the shoes that `shuffle_anew` shuffles ahead, by [spare, position].

    A spare is copied whole, so a shoe that is huge, or of which little is dealt, gets none.
    """
    is_worth_copying = not pack.replaced and pack.size <= min(4 * depth, _LARGEST_SPARE)
    return apart(np.tile(pack.cards, (_SPARES if is_worth_copying else 0, 1)))


@inline
def card_at(cards: np.ndarray, position: int) -> int:
    return cards[np.uint64(position)]  # Unsigned, or numba would test for a negative index.


@inline
def shuffle(pack: Pack, cards: np.ndarray, start: int, stop: int, stream: np.ndarray) -> int:
    """Make the cards from `start` to at least `stop` random, and return where they end."""
    if pack.replaced:
        return _draw_with_replacement(pack.cards, cards, start, stop, stream)
    return _fisher_yates(cards, start, stop, pack.size, stream)


@inline
def shuffle_anew(
    pack: Pack, cards: np.ndarray, depth: int, spares: np.ndarray, number: int, stream: np.ndarray
) -> int:
    """Start the shoe of this number in `cards`, and return how many of them are ready.

    Either way is compiled apart, so as to leave the loop of rounds its registers.
    """
    if len(spares):
        return _take_spare(pack, cards, depth, spares, number, stream)
    return _shuffle_in_place(pack, cards, depth, stream)


@outline
def _shuffle_in_place(pack: Pack, cards: np.ndarray, depth: int, stream: np.ndarray) -> int:
    return shuffle(pack, cards, 0, depth, stream)


@outline
def _take_spare(
    pack: Pack, cards: np.ndarray, depth: int, spares: np.ndarray, number: int, stream: np.ndarray
) -> int:
    ready = min(depth, pack.size)
    if number % _SPARES == 0:
        _shuffle_together(pack, spares, ready, stream)
    spare = spares[number % _SPARES]
    for position in range(pack.size):
        cards[position] = spare[position]
    return ready


@inline
def _shuffle_together(pack: Pack, spares: np.ndarray, depth: int, stream: np.ndarray) -> None:
    """Make the first `depth` cards of every spare random.

    One shoe's swaps must wait for each other, since two may move the same card. Here the shoes
    take turns, so that the processor can overlap their swaps.
    """
    state = stream[0], stream[1], stream[2], stream[3]
    for position in range(depth):
        for first in range(0, _SPARES, DRAWS_PER_WORD):
            word, state = next_word(state)
            for step in range(DRAWS_PER_WORD):
                word = _swap_in(spares[first + step], position, pack.size, word)
    stream[0], stream[1], stream[2], stream[3] = state


@outline
def shuffle_more(pack: Pack, cards: np.ndarray, ready: int, dealt: int, stream: np.ndarray) -> int:
    """Go on from `ready` shuffled cards, and return how many are then ready.

    When the shoe has run out, the `dealt` cards of earlier rounds are shuffled in after it.
    """
    if ready < pack.size:
        return shuffle(pack, cards, ready, ready + _MORE, stream)
    for position in range(dealt):
        cards[pack.size + position] = cards[position]
    return _fisher_yates(cards, pack.size, pack.size + dealt, pack.size + dealt, stream)


@inline
def _fisher_yates(cards: np.ndarray, start: int, stop: int, end: int, stream: np.ndarray) -> int:
    """Fill `start` to `stop`, and up to two more, with cards drawn from `start` to `end`."""
    state = stream[0], stream[1], stream[2], stream[3]
    while start < min(stop, end - DRAWS_PER_WORD):
        word, state = next_word(state)
        for _ in range(DRAWS_PER_WORD):
            word = _swap_in(cards, start, end, word)
            start += 1
    if start < stop:  # The last few cards
        word, state = next_word(state)
        while start < end:
            word = _swap_in(cards, start, end, word)
            start += 1
    stream[0], stream[1], stream[2], stream[3] = state
    return start


@inline
def _swap_in(cards: np.ndarray, position: int, end: int, word: int) -> int:
    """Swap a random card from `position` to `end` into `position`. Return the word's rest."""
    offset, word = below(word, end - position)
    here = np.uint64(position)
    there = np.uint64(end - 1) - offset
    cards[here], cards[there] = cards[there], cards[here]
    return word


@inline
def _draw_with_replacement(
    source: np.ndarray, cards: np.ndarray, start: int, stop: int, stream: np.ndarray
) -> int:
    """Fill `start` to `stop`, and up to two more, with cards drawn from all of `source`."""
    state = stream[0], stream[1], stream[2], stream[3]
    while start < stop:
        word, state = next_word(state)
        for _ in range(DRAWS_PER_WORD):
            pick, word = below(word, len(source))
            cards[np.uint64(start)] = source[pick]
            start += 1
    stream[0], stream[1], stream[2], stream[3] = state
    return start
