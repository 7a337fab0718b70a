"""Entering and leaving, against a plain counter who goes through the same cards."""

from collections import Counter

import numpy as np
import pytest
import xarray as xr

from bjlab.sim.counting.counter import build_counter, counters_guesses
from bjlab.sim.counting.wonging import new_wonger
from bjlab.sim.engine.luck import new_luck
from bjlab.sim.engine.shuffling import pack_of
from bjlab.sim.engine.tally import Tally
from bjlab.sim.one_seat import play_by_count
from bjlab.solver import price_ramp, simulate_counting, trip
from bjlab.solver.counting.player import seat_counter
from bjlab.solver.counting.sources import Settings, resolve_game
from bjlab.tables import AssumptionWarning, InputError
from support.counter import PlainCounter
from support.slow import slow
from support.stacked import stacked_shoes

GAME = "2D LS"


@pytest.mark.parametrize(("enter", "leave"), [slow(2, None), (None, -2), (1, -3), slow(3, 0)])
def test_the_kernel_comes_and_goes_as_a_plain_counter_does(enter, leave):
    asked = Settings(rules=GAME, enter=enter, leave=leave)
    seated = seat_counter(resolve_game(asked, indices="illustrious-18+fab-4"))
    rules, counted, visits = seated.game.rules, seated.play, seated.visits
    basic = seat_counter(resolve_game(asked)).play
    counter, source, charts, walks = build_counter(rules, counted), np.random.default_rng(1), {}, 0
    for _ in range(25):
        cards = source.permutation(pack_of(rules).cards).tolist()
        plain, played, watched = PlainCounter(rules, counted, cards), Counter(), 0
        plain.charts, is_seated, leaves = charts, enter is None, False
        while plain.dealt < 60 and not leaves:
            is_seated = is_seated or plain.count() >= enter
            plain.seats = [counted if is_seated else basic]
            played[plain.count()] += is_seated
            watched += not is_seated
            plain.play_round()
            leaves = leave is not None and plain.count() <= leave and (is_seated or leave < 0)
        shoes = stacked_shoes(rules, cards)
        wonger = new_wonger(rules, visits, counter, shoes)
        luck = new_luck(counters_guesses(rules, counted), shoes.pack)
        tally = Tally(*play_by_count(counter, shoes, played.total() + watched, luck, wonger)[:-1])
        assert +Counter(dict(zip(counter.scale.counts, tally.rounds, strict=False))) == +played
        assert (wonger.away.sum(), shoes.lanes["dealt"][0]) == (watched, plain.dealt)
        play_by_count(counter, shoes, 1, luck, wonger)
        assert (wonger.away.sum() >= watched + 6) == leaves
        walks += leaves
    assert (walks > 0) == (leave is not None)


@pytest.mark.parametrize("others", [0, slow(2)])
def test_leaving_at_a_count_that_is_never_reached_changes_nothing(others):
    settings = {"others": others, "seed": 1}
    for play, size in (
        (simulate_counting, {"rounds": 1e5}),
        (trip, {"trips": 100, "ramp": "0:1,2:4"}),
    ):
        stays, would_leave = (play("6D", leave=n, **settings, **size) for n in (None, -40))
        xr.testing.assert_equal(stays, would_leave)


@pytest.mark.parametrize("others", [0, slow(2)])
def test_a_run_is_priced_by_its_time_and_a_trip_agrees(others):
    settings = {"enter": 2, "leave": -1, "walk": 10, "others": others, "seed": 1}
    run = simulate_counting(GAME, rounds=1e6, **settings)
    priced = price_ramp(run, "0:1,4:3")
    assert run["count"].min() == 0
    assert run.rounds.sum() / 1e6 > 1.5 * priced.played  # The walks take time too.
    luck = (run.round_adjusted_ev - run.round_ev) / run.round_stderr
    assert abs(luck) < 4 and run.round_adjusted_stderr < run.round_stderr / 5
    trips = trip(ramp=priced, rounds=10_000, trips=300, seed=2)
    assert abs(trips["mean"] - 100 * priced.win_per_100) < 4 * trips.mean_stderr
    assert abs(trips.sd - 100 * priced.sd) < 4 * trips.sd_stderr


def test_what_cannot_be_played_is_refused():
    for settings, cause in [
        ({"leave": 0}, "leave at -1 or below"),
        ({"enter": 2, "leave": 2}, "leave at 1 or below"),
        ({"enter": 250}, "never reached 250"),
        ({"leave": -1, "walk": -1}, "walk must be"),
    ]:
        with pytest.raises(InputError, match=cause):
            simulate_counting(rounds=100, **settings)
    with pytest.warns(AssumptionWarning, match="never leaves"):
        simulate_counting(rounds=100, walk=3)
