"""Random streams: SFC64, keyed by the seed and by the piece of work that uses it.

numpy keeps a bit generator's raw words the same from version to version, but not what the methods
of a `Generator` make of them (NEP 19). Every draw is therefore made from the raw words.
"""

import secrets
from typing import Any

import numpy as np

from ...tables.errors import whole_number
from .arguments import apart
from .jit import inline
from .parts import Instruction

Key = tuple[int, ...]  # The seed, then whatever tells this piece of work from the rest
State = tuple[Any, Any, Any, Any]  # SFC64's four words
Shape = int | tuple[int, ...]


def checked_seed(seed: int | None) -> int:
    """Return the seed, or a new one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, 2**128)


def generator(key: Key) -> np.random.Generator:
    """Return a new generator of a key's stream."""
    seed, *place = key
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=place)))


def stream_of(source: np.random.Generator) -> np.ndarray:
    """Return the generator's state, for a kernel to go on from."""
    return apart(np.array(source.bit_generator.state["state"]["state"], np.uint64))


def uniforms(source: np.random.Generator, shape: Shape) -> np.ndarray:
    """Draw numbers from 0 up to 1, each from the top 53 bits of a word."""
    return (_words(source, shape) >> np.uint64(11)) * 2.0**-53


def integers_below(
    source: np.random.Generator, bounds: int | np.ndarray, shape: Shape
) -> np.ndarray:
    """Draw whole numbers from 0 up to their bounds, uniform to within a bound over 2**64."""
    return (_words(source, shape) % np.asarray(bounds, np.uint64)).astype(np.int64)


def weighted_picks(source: np.random.Generator, weights: np.ndarray, shape: Shape) -> np.ndarray:
    """Draw places among the weights, each in proportion to its weight."""
    running_sums = np.cumsum(weights)
    return np.searchsorted(running_sums / running_sums[-1], uniforms(source, shape), side="right")


def random_order(source: np.random.Generator, count: int) -> np.ndarray:
    """Draw a permutation, as the order that sorts as many random words."""
    return np.argsort(_words(source, count), kind="stable")


def _words(source: np.random.Generator, shape: Shape) -> np.ndarray:
    return source.bit_generator.random_raw(shape)


@inline
def next_word(state: State) -> tuple[Any, State]:
    """Return the 64 random bits that `numpy.random.SFC64` would, and the state after them."""
    a, b, c, counter = state
    word = a + b + counter
    rotated = (c << np.uint64(24)) | (c >> np.uint64(40))
    return word, (
        b ^ (b >> np.uint64(11)),
        c + (c << np.uint64(3)),
        rotated + word,
        counter + np.uint64(1),
    )


# below(word, bound) reads the word as a fraction and multiplies it by the bound. It returns the
# whole part, which is uniform below the bound, and the fraction left, which can be used again.
# Draws from one word are jointly uniform to within the product of their bounds over 2**64.
below: Any = Instruction("below")
