"""Several seats, and what a round pays, against exact and published figures, within 4 errors."""

import math

import numpy as np
import pytest

from bjlab.solver import exact_ev, simulate, simulate_counting
from bjlab.solver.strategy import chart_of
from bjlab.tables import InputError, Rules
from support.games import random_chart, random_rules
from support.infinite import moments, round_law
from support.slow import seeds, slow

ENDLESS = Rules(decks="inf", split_hands=1, blackjack_pays="6:5")


@pytest.mark.parametrize(("spots", "others"), [slow(1, 0), slow(1, 3), (3, 1)])
def test_each_net_result_has_its_exact_chance(spots, others):
    chart, rounds = chart_of("basic", ENDLESS), 10**6
    run = simulate(ENDLESS, chart, rounds=rounds, spots=spots, others=others, seed=1)
    law, found = round_law(chart, spots=spots, natural_pays=1.2), run.payoff_share.to_series()
    assert set(found.index) <= set(law)
    for payoff, chance in law.items():
        assert found.get(payoff, 0) == pytest.approx(chance, abs=4 * math.sqrt(chance / rounds))
    wins, pushes = run.share.sel(event=["wins", "pushes"]).values
    assert (wins, pushes) == pytest.approx((found[found.index > 0].sum(), found[0]))


@pytest.mark.slow
def test_the_covariance_has_its_exact_value_and_an_honest_error():
    chart = chart_of("basic", ENDLESS)
    one, two = (moments(round_law(chart, spots=n, natural_pays=1.2))[1] for n in (1, 2))
    runs = [simulate(ENDLESS, chart, rounds=2e4, spots=3, seed=seed) for seed in range(60)]
    scores = [(run.covariance - (two / 2 - one)) / run.covariance_stderr for run in runs]
    assert np.mean(scores) == pytest.approx(0, abs=4 / math.sqrt(len(runs)))
    assert np.std(scores) == pytest.approx(1, abs=4 / math.sqrt(2 * len(runs)))


def test_two_spots_have_the_published_variance_and_covariance():
    rules = Rules.parse("6D LS RSA")
    published_chart = chart_of("basic", rules).replace({("hard 16", "10"): "Rh"})
    run = simulate(rules, published_chart, rounds=4e6, spots=2, rounds_per_shoe=10, seed=1)
    allowed = 4 * run.covariance_stderr.item() + 0.0005  # They were published to three places.
    assert run.covariance == pytest.approx(0.479, abs=allowed)
    assert run.sd**2 / 2 - run.covariance == pytest.approx(1.303, abs=allowed)


def test_rounds_off_the_top_pay_as_in_a_published_run():
    rules = Rules.parse("6D LS")
    published_chart = chart_of("basic", rules).replace({("hard 16", "10"): "Rh"})
    run = simulate(rules, published_chart, rounds=4e6, rounds_per_shoe=1, seed=1)
    payoffs = [-2, -1, -0.5, 0, 1, 1.5, 2]
    published = [0.041958, 0.401605, 0.044751, 0.084991, 0.316905, 0.045322, 0.058598]
    ours = run.sel(payoff=payoffs)
    assert (abs(ours.payoff_share - published) < 4 * ours.payoff_stderr).all()
    assert (run.payoff * run.payoff_share).sum() == pytest.approx(run.ev.item())


@pytest.mark.parametrize("seed", seeds(3, 12))
def test_any_seats_under_any_rules_have_the_exact_mean_with_and_without_luck(seed):
    rules, spots = random_rules(seed, decks=2, shoe=None), 1 + seed % 3
    chart, others = random_chart(seed, rules), (seed + 1) % 2
    run = simulate(
        rules, chart, rounds=2e5, spots=spots, others=others, rounds_per_shoe=1, seed=seed
    )
    exact = spots * exact_ev(rules, chart)
    assert abs(run.ev - exact) < 4 * run.stderr
    assert abs(run.adjusted_ev - exact) < 4 * run.adjusted_stderr < 2 * run.stderr


@pytest.mark.filterwarnings("ignore:Published indices")  # Any indices serve here.
@pytest.mark.parametrize("game", ["1D LS", pytest.param("1D ENHC", marks=pytest.mark.slow)])
def test_a_counters_luck_has_no_mean_even_when_the_shoe_runs_out(game):
    seats = {"spots": 3, "others": 3, "penetration": 0.9, "indices": "illustrious-18"}
    run = simulate_counting(Rules.parse(game), rounds=2e6, seed=1, **seats)
    assert abs(run.round_ev - run.round_adjusted_ev) < 4 * run.round_stderr
    common = run.isel(count=run.frequency.values > 0.01)
    assert (abs(common.ev - common.adjusted_ev) < 4 * common.stderr).all()
    assert 0.4 < run.spot_covariance < 0.55


def test_others_use_up_the_shoe():
    alone, crowded = (simulate(rounds=1e5, others=others, seed=1) for others in (0, 5))
    assert crowded.shoes / alone.shoes == pytest.approx(7 / 2, rel=0.12)


def test_a_shoe_that_one_round_outruns_is_refused():
    eights = Rules(shoe=(0, 0, 0, 0, 0, 0, 0, 60, 0, 0), split_hands=8)
    chart = chart_of("stand-at-16", eights).replace({("pair 8", "8"): "P"})
    with pytest.raises(InputError, match="took more than the shoe's 60 cards"):
        simulate(eights, chart, rounds=100, spots=7, seed=1)


@pytest.mark.parametrize(
    ("seats", "cause"),
    [
        ({"spots": 0}, "spots must be"),
        ({"others": -1}, "others must be"),
        ({"spots": 4, "others": 4}, "7 seats"),
        ({"others": 6, "rounds_per_shoe": 7}, "from 1 to 6"),
    ],
)
def test_bad_seating_is_refused(seats, cause):
    with pytest.raises(InputError, match=cause):
        simulate(**seats)
