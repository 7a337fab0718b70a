import math
from collections import Counter

import numpy as np
import pytest

from bjlab.sim.engine.shuffling import Pack, new_spares, shuffle, shuffle_anew
from bjlab.sim.runtime.jit import kernel
from bjlab.sim.runtime.streams import generator, next_word, stream_of
from support.slow import slow


@kernel
def _words(stream, out):
    state = stream[0], stream[1], stream[2], stream[3]
    for at in range(len(out)):
        out[at], state = next_word(state)


@kernel
def _shuffles(pack, stream, out):
    for cards in out:
        shuffle(pack, cards, 0, pack.size, stream)


@kernel
def _new_shoes(pack, spares, stream, out):
    for number in range(len(out)):
        shuffle_anew(pack, out[number], pack.size, spares, number, stream)


def assert_even(draws, kinds):
    """Test by χ² that the rows of `draws` come evenly from so many kinds."""
    counts = np.zeros(kinds)
    seen = list(Counter(map(bytes, draws)).values())
    counts[: len(seen)] = seen
    chi_square = ((counts - counts.mean()) ** 2).sum() / counts.mean()
    assert chi_square == pytest.approx(kinds - 1, abs=4 * math.sqrt(2 * kinds))


def from_spares(size, count):
    """Deal shoes that are shuffled ahead, each from the same order."""
    pack = Pack(np.arange(size, dtype=np.uint8), size, False)
    stream = stream_of(generator((size,)))
    spares = new_spares(pack, size)
    shoes = np.zeros((count // len(spares) + 1, *spares.shape), np.uint8)
    for together in shoes:
        spares[:] = pack.cards  # Or a poor shuffle would be mended by the last ones.
        _new_shoes(pack, spares, stream, together)
    return shoes.reshape(-1, size)[:count]


def test_the_generator_is_numpys_sfc64():
    words = np.zeros(100, np.uint64)
    _words(stream_of(generator((1, 2))), words)
    assert (words == generator((1, 2)).bit_generator.random_raw(100)).all()


@pytest.mark.parametrize("size", [3, 5, slow(8)])
def test_every_order_of_a_shoe_is_as_likely(size):
    orders = math.factorial(size)
    pack = Pack(np.arange(size, dtype=np.uint8), size, False)
    shoes = np.tile(pack.cards, (max(6000, 10 * orders), 1))
    _shuffles(pack, stream_of(generator((size,))), shoes)
    assert_even(shoes, orders)


@pytest.mark.parametrize("size", [3, 5, slow(8)])
def test_every_order_of_a_spare_shoe_is_as_likely(size):
    orders = math.factorial(size)
    assert_even(from_spares(size, max(6000, 10 * orders)), orders)


def test_spare_shoes_that_share_random_words_are_independent():
    in_threes = from_spares(3, 3 * 6000).reshape(6000, -1)
    assert_even(in_threes, math.factorial(3) ** 3)
