"""Trips, against an exact recursion and against other runs. Bounds are 4 standard errors."""

import math

import numpy as np
import pytest

from bjlab.sim.engine.dealing import to_cut_card
from bjlab.sim.engine.seats import Seating
from bjlab.sim.trips import TripBatch
from bjlab.solver import exact_ev, price_ramp, simulate_counting, trip
from bjlab.solver.strategy import chart_of, policy_of
from bjlab.tables import InputError, Rules
from bjlab.tables.counting.betting import Ramp
from support.infinite import moments, round_law, trip_law
from support.slow import slow

ENDLESS = Rules(decks="inf", split_hands=1)
CHART = chart_of("basic", ENDLESS)


def exact_figures(law, bankroll, unit):
    mean, variance = moments(law)
    return {
        "mean": unit * (mean - bankroll),
        "sd": unit * math.sqrt(variance),
        "behind": sum(chance for money, chance in law.items() if money < bankroll),
        "ruin": sum(chance for money, chance in law.items() if money < 1),
    }


@pytest.mark.parametrize(("spots", "rounds", "bankroll"), [(1, 100, 8), (1, 1, 1), (2, 6, 3)])
def test_trips_from_an_infinite_shoe_follow_the_exact_recursion(spots, rounds, bankroll):
    law = trip_law(round_law(CHART, spots=spots), rounds, bankroll, spots=spots)
    stakes = {"unit": 25, "bankroll": 25 * bankroll, "spots": spots}
    result = trip(ENDLESS, CHART, rounds=rounds, confidence=0.9999, seed=1, **stakes)
    for name, exact in exact_figures(law, bankroll, 25).items():
        assert result[name] == pytest.approx(exact, abs=4 * result[f"{name}_stderr"].item())
    money = np.array(sorted(law))
    places = np.searchsorted(np.cumsum([law[each] for each in money]), result.share)
    quantiles = (25 * (money[places] - bankroll)).round(6)
    assert ((result.quantiles_low <= quantiles) & (quantiles <= result.quantiles_high)).all()
    assert (result.fan[-1] == result.quantiles).all()
    assert (result.ruined[0], result.ruined[-1]) == (0, result.ruin)


def test_a_bet_is_cut_to_what_is_left():
    law, trips = trip_law(round_law(CHART), 5, 6, bet=4), 100_000
    game = ENDLESS, policy_of(CHART, ENDLESS), Seating(), to_cut_card(ENDLESS, 0.75)
    won, _ = TripBatch(*game, Ramp.of("0:4"), 6.0, (5,), trips, (1,))()
    ends, counts = np.unique(6 + won, return_counts=True)
    assert set(ends) <= set(law)
    chances = np.array([law[end] for end in ends])
    assert (abs(counts - trips * chances) < 4 * np.sqrt(trips * chances) + 1).all()


@pytest.mark.parametrize("runs", [40, slow(150)])
def test_about_95_in_100_intervals_cover(runs):
    exact = exact_figures(trip_law(round_law(CHART), 20, 4), 4, 1)
    results = [trip(ENDLESS, CHART, rounds=20, bankroll=4, trips=400, seed=s) for s in range(runs)]
    for name, truth in exact.items():
        covered = sum(bool(r[f"{name}_low"] <= truth <= r[f"{name}_high"]) for r in results)
        assert covered / runs == pytest.approx(0.95, abs=3 * math.sqrt(0.95 * 0.05 / runs))


def test_each_trip_starts_a_new_shoe():
    with pytest.raises(InputError, match="no hand was played"):
        trip(rounds=1, ramp="0:0,1:1", trips=1000, seed=1)  # A new shoe's count is 0.
    assert trip(rounds=2, ramp="0:0,1:1", trips=1000, seed=1).sd > 0


@pytest.mark.parametrize(
    ("spots", "others", "pace"), [(1, 0, 100), (1, 2, 100), (1, 3, 84), (1, 6, 52.5), (3, 1, 50)]
)
def test_a_trip_and_a_priced_ramp_go_at_the_pace_of_their_seats(spots, others, pace):
    seats = {"spots": spots, "others": others, "seed": 1}
    result = trip(trips=100, **seats)
    assert (result.rounds_per_hour, result.rounds) == (pace, 4 * pace)
    priced = price_ramp(simulate_counting(rounds=1e4, **seats))
    assert priced.win_per_hour == pytest.approx(pace / 100 * priced.win_per_100.item())


def test_a_stored_pace_follows_new_seats_unless_it_was_chosen():
    run = simulate_counting(rounds=1e4, seed=1)
    full = {"others": 6, "trips": 100, "seed": 1}
    assert trip(ramp=price_ramp(run), **full).rounds_per_hour == 52.5
    assert trip(ramp=price_ramp(run, rounds_per_hour=70), **full).rounds_per_hour == 70


def test_a_counters_trips_earn_what_the_ramp_is_priced_at():
    game = {"rules": Rules(decks=2), "indices": "illustrious-18", "others": 1, "seed": 1}
    priced = price_ramp(simulate_counting(rounds=2e6, **game), "0:0,1:2,3:12")
    result = trip(rounds=2000, unit=5, ramp="0:0,1:2,3:12", trips=4000, **game)
    error = math.hypot(result.mean_stderr.item(), 100 * priced.win_stderr.item())
    assert result["mean"] == pytest.approx(100 * priced.win_per_100.item(), abs=4 * error)
    assert result["mean"] > 10 * error
    assert result.sd == pytest.approx(5 * math.sqrt(2000) * priced.sd.item(), rel=0.05)


def test_with_no_bankroll_there_is_no_ruin():
    result = trip(ENDLESS, "composition", hours=0.5, rounds_per_hour=60, trips=20_000, seed=1)
    assert result.rounds == 30
    assert math.isnan(result.ruin.item())
    assert result["mean"] == pytest.approx(
        30 * exact_ev(ENDLESS), abs=4 * result.mean_stderr.item()
    )


def test_too_few_trips_leave_a_far_quantile_unbounded():
    result = trip(rounds=10, trips=100, seed=1)
    assert result.quantiles_low.isnull().values.tolist() == [True] + [False] * 8
    assert result.quantiles_high.isnull().values.tolist() == [False] * 8 + [True]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rounds": 100, "hours": 1}, "give one"),
        ({"hours": 0}, "rounds in a trip"),
        ({"unit": 25, "bankroll": 20}, "covers one unit"),
        ({"trips": 1e8}, "trips"),
        ({"rules": ENDLESS, "ramp": "0:1,2:4"}, "cannot be counted"),
        ({"strategy": "composition", "indices": "illustrious-18"}, "no chart"),
    ],
)
def test_a_bad_trip_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        trip(**settings)
