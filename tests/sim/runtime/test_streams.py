"""Draws made from the raw words: their distributions, and that no other draws are made."""

from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from scipy.stats import chisquare

from bjlab.sim.live import LiveShoe
from bjlab.sim.runtime.streams import (
    generator,
    integers_below,
    random_order,
    uniforms,
    weighted_picks,
)
from bjlab.solver.studies.evolving import Breeding
from bjlab.tables import Rules

DRAWS, LEVEL = 24_000, 1e-4


def raw_words_only():
    return SimpleNamespace(bit_generator=generator((1,)).bit_generator)


def test_uniforms_fill_the_unit_interval_evenly():
    counts, _ = np.histogram(uniforms(raw_words_only(), DRAWS), 20, (0, 1))
    assert counts.sum() == DRAWS and chisquare(counts).pvalue > LEVEL


def test_each_integer_is_uniform_below_its_own_bound():
    bounds = np.array([2, 7])
    drawn = integers_below(raw_words_only(), bounds, (DRAWS, 2))
    for bound, counts in zip(bounds, map(np.bincount, drawn.T), strict=True):
        assert len(counts) == bound and chisquare(counts).pvalue > LEVEL


def test_picks_follow_their_weights():
    picks = weighted_picks(raw_words_only(), np.array([0, 1, 0, 3, 0]), DRAWS)
    assert set(picks) == {1, 3}
    assert np.mean(picks == 1) == pytest.approx(1 / 4, abs=4 * np.sqrt(3 / 16 / DRAWS))


def test_every_order_is_as_likely():
    source = raw_words_only()
    orders = Counter(tuple(random_order(source, 4)) for _ in range(DRAWS))
    assert len(orders) == 24 and chisquare(list(orders.values())).pvalue > LEVEL


@pytest.mark.parametrize("game", ["1D", "INF"])
def test_a_live_shoe_needs_only_raw_words(game):
    shoe = LiveShoe(Rules.parse(game), 0.75, raw_words_only())
    assert len({shoe.draw() for _ in range(30)}) > 10


@pytest.mark.parametrize("crossover", ["uniform", "one-point"])
def test_breeding_needs_only_raw_words(crossover):
    breeding, source = Breeding(Rules(), population=4, crossover=crossover), raw_words_only()
    genes = breeding.random_charts(4, source)
    assert breeding.next_generation(genes, np.arange(4.0), source).shape == genes.shape
