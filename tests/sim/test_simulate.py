"""Whole shoes, against exact figures. Bounds are 4 standard errors."""

import math

import pytest

from bjlab.sim import play_shoes
from bjlab.solver import exact_ev, simulate
from bjlab.solver.valuing.edge import returns_of
from bjlab.tables import Chart, InputError, Rules
from support import reference
from support.games import random_chart, random_rules
from support.reference import GAMES
from support.slow import seeds, slow_but


@pytest.mark.parametrize("game", slow_but(GAMES, "enhc-ls"))
def test_fixed_rounds_have_the_exact_mean_under_composition_play(game):
    result = simulate(GAMES[game], "composition", rounds=4e6, rounds_per_shoe=4, seed=1)
    insurance_gain = returns_of(GAMES[game], "composition").insurance_gain
    assert (
        abs(result.ev - reference.game_ev(game, "composition") - insurance_gain) < 4 * result.stderr
    )


@pytest.mark.parametrize("seed", seeds(3, 20))
def test_any_chart_under_any_rules_has_its_exact_mean(seed):
    rules = random_rules(seed)
    chart = random_chart(seed, rules)
    result = play_shoes(rules, chart, rounds=1e6, rounds_per_shoe=1, seed=seed)
    assert abs(result.ev - exact_ev(rules, chart)) < 4 * result.stderr


def test_the_cut_card_lowers_the_mean():
    result = simulate(rounds=2e7, seed=1)
    both = math.hypot(result.adjusted_stderr, 0.000023)  # The reference's own error
    assert abs(result.adjusted_ev - -0.002518) < 4 * both < abs(result.adjusted_ev - exact_ev())
    assert result.rounds / result.shoes == pytest.approx(14.677, abs=0.003)
    half = simulate(rounds=1e7, penetration=0.5, adjust=False, seed=1)
    assert half.rounds / half.shoes == pytest.approx(9.928, abs=0.005)


@pytest.mark.slow
def test_about_95_in_100_intervals_cover():
    chart, runs = Chart.stand_at(17), 300
    truth = reference.game_ev("default", "stand-at-17")
    results = (
        play_shoes(Rules(), chart, rounds=5000, rounds_per_shoe=10, seed=s) for s in range(runs)
    )
    covered = sum(bool(result.ci_low <= truth <= result.ci_high) for result in results)
    assert covered / runs == pytest.approx(0.95, abs=3 * math.sqrt(0.95 * 0.05 / runs))


@pytest.mark.slow
@pytest.mark.parametrize("runs", [60, 300])
def test_short_runs_from_a_skewed_shoe_cover_too(runs):
    rules, chart = Rules(shoe=(1,) * 9 + (200,)), Chart.stand_at(17)
    truth = exact_ev(rules, chart)
    results = (play_shoes(rules, chart, rounds=30, rounds_per_shoe=1, seed=s) for s in range(runs))
    covered = sum(bool(r.adjusted_ci_low <= truth <= r.adjusted_ci_high) for r in results)
    assert covered / runs > 0.95 - 3 * math.sqrt(0.95 * 0.05 / runs)


def test_shares_and_spread_follow_from_the_game():
    rounds = 2e6
    result = simulate(
        Rules(blackjack_pays=1), "stand-at-17", rounds=rounds, rounds_per_shoe=1, seed=1
    )
    share, ev = result.share.to_series(), result.ev.item()
    assert share.wins + share.pushes + share.losses == pytest.approx(1)
    assert share.wins - share.losses == pytest.approx(ev)
    assert result.sd**2 == pytest.approx(1 - share.pushes - ev**2)
    natural = 2 * 8 * 32 / (104 * 103)
    assert share.naturals == pytest.approx(natural, abs=4 * math.sqrt(natural / rounds))
    assert share.doubles == share.splits == 0


@pytest.mark.parametrize("spots", [1, 2])
def test_suited_bonuses_are_shared_out_among_payouts_that_can_happen(spots):
    rules = Rules.parse("BONUS").replace(shoe=(0, 0, 0, 0, 0, 24, 24, 24, 0, 0))
    chart = Chart.stand_at(17).replace({("pair 7", upcard): "P" for upcard in "67"})
    run = simulate(rules, chart, rounds=1e5, spots=spots, seed=1)
    payoffs, shares = run.payoff.values, run.payoff_share.values
    assert (2 * payoffs % 1 == 0).all() and payoffs.max() > 6
    assert shares @ payoffs == pytest.approx(run.ev.item(), abs=1e-12)
    assert shares @ (payoffs - run.ev.item()) ** 2 == pytest.approx(run.sd.item() ** 2, abs=1e-12)
    assert run.share.sel(event="pushes") == pytest.approx(run.payoff_share.sel(payoff=0))


def test_a_shoe_dealt_to_its_last_card_plays_every_round():
    result = simulate(Rules(decks=1), rounds=1e5, penetration=1, seed=1)
    assert result.rounds == 1e5
    assert 9 < result.rounds / result.shoes < 11


def test_the_shallowest_cut_still_plays_one_round():
    assert simulate(rounds=1000, penetration=0.001, seed=1).shoes == 1000


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rounds": 0}, "rounds"),
        ({"rounds": 1.5}, "whole number"),
        ({"penetration": 75}, "penetration"),
        ({"rounds_per_shoe": 100}, "rounds per shoe"),
        ({"penetration": 0.5, "rounds_per_shoe": 5}, "give one"),
    ],
)
def test_bad_dealing_is_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        simulate(**settings)


def test_a_long_run_imports_its_libraries_only_while_workers_deal(monkeypatch):
    imported = []
    monkeypatch.setattr("bjlab.sim.runtime.batches.import_module", imported.append)
    short_run = simulate(rounds=1e6, seed=1, jobs=2)
    monkeypatch.setattr("bjlab.sim.rounds._LONG_RUN", 10**6)
    assert simulate(rounds=1e6, seed=1, jobs=1).identical(short_run)
    assert not imported  # They would have counted among the run's seconds.
    assert simulate(rounds=1e6, seed=1, jobs=2).identical(short_run)
    assert "xarray" in imported
