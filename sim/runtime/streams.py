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
State = tuple[Any, Any, Any, Any]
Shape = int | tuple[int, ...]


def checked_seed(seed: int | None) -> int:
    """The seed, or a new one that is short enough to type."""
    return secrets.randbelow(10**9) if seed is None else whole_number("seed", seed, 0, 2**128)


def generator(key: Key) -> np.random.Generator:
    seed, *place = key
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=place)))


def stream_of(source: np.random.Generator) -> np.ndarray:
    """The generator's state, for a kernel to go on from."""
    return apart(np.array(source.bit_generator.state["state"]["state"], np.uint64))


def uniforms(source: np.random.Generator, shape: Shape) -> np.ndarray:
    """Numbers from 0 up to 1, each from the top 53 bits of a word."""
    return (_words(source, shape) >> np.uint64(11)) * 2.0**-53


def integers_below(
    source: np.random.Generator, bounds: int | np.ndarray, shape: Shape
) -> np.ndarray:
    """Whole numbers from 0 up to their bounds, uniform to within a bound over 2**64."""
    return (_words(source, shape) % np.asarray(bounds, np.uint64)).astype(np.int64)


def weighted_picks(source: np.random.Generator, weights: np.ndarray, shape: Shape) -> np.ndarray:
    """Places among the weights, each picked in proportion to its weight."""
    bars = np.cumsum(weights)
    return np.searchsorted(bars / bars[-1], uniforms(source, shape), side="right")


def random_order(source: np.random.Generator, count: int) -> np.ndarray:
    """A permutation: the order that sorts as many random words."""
    return np.argsort(_words(source, count), kind="stable")


def _words(source: np.random.Generator, shape: Shape) -> np.ndarray:
    return source.bit_generator.random_raw(shape)


@inline
def next_word(state: State) -> tuple[Any, State]:
    """64 random bits, the same as `numpy.random.SFC64` gives, and the state after them."""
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
