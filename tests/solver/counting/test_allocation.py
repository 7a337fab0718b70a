import numpy as np
import pytest

from bjlab.solver.counting.allocation import sampling_rates

SIX_DECKS = 312


def rates_for(met_by_count, closeness=1.0, growth=1, cards=SIX_DECKS):
    """For one cell, with only an opening stage."""
    met = np.zeros((2, 1, 1, len(met_by_count)))
    met[0] = met_by_count
    return sampling_rates(np.full(met.shape, closeness), met, growth, cards)[0, 0, 0]


def test_the_trials_of_a_count_go_as_the_root_of_its_frequency():
    met = np.array([9e6, 4e6, 1e6])
    trials = met * rates_for(met)
    assert trials / trials[-1] == pytest.approx([3, 2, 1], rel=1e-5)


def test_a_clear_decision_gets_a_few_trials():
    met = [1e6, 1e6]
    assert rates_for(met, closeness=0) == pytest.approx(rates_for(met) / 125)


def test_a_count_too_rare_for_an_index_is_tried_like_a_clear_one():
    met = [1e6, 2]
    assert rates_for(met)[1] == rates_for(met, closeness=0)[1] < 0.06
    assert rates_for(met, growth=25)[1] > 0.5


def test_no_rate_is_above_one_in_the_smallest_shoe():
    assert rates_for([1e6, 100], cards=10)[1] == 1
