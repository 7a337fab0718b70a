"""Taking the luck out: no bias whatever the guesses, and honest intervals. Bounds are 4 SDs."""

import math

import numpy as np
import pytest

from bjlab.sim import one_seat, play_shoes
from bjlab.sim.engine.guesses import ZERO_ROW, guesses_for
from bjlab.sim.engine.machine import STRIDE
from bjlab.solver import exact_ev, simulate
from bjlab.solver.strategy import chart_of
from bjlab.solver.valuing.edge import returns_of
from bjlab.tables import Rules
from support import reference
from support.games import random_chart, random_rules
from support.reference import CASINO_GAMES, GAMES
from support.slow import seeds, slow, slow_but

EVERY_GAME = GAMES | CASINO_GAMES


@pytest.mark.parametrize("game", slow_but(EVERY_GAME, "6d-s17-ls", "free-bet", "double-exposure"))
def test_the_adjusted_mean_is_the_exact_one_and_far_surer(game):
    result = simulate(EVERY_GAME[game], "composition", rounds=3e5, rounds_per_shoe=2, seed=1)
    insurance_gain = returns_of(EVERY_GAME[game], "composition").insurance_gain
    truth = reference.game_ev(game, "composition") + insurance_gain
    assert abs(result.adjusted_ev - truth) < 4 * result.adjusted_stderr
    assert result.adjusted_stderr < result.stderr / 5


@pytest.mark.parametrize("seed", seeds(2, 10))
def test_the_same_for_any_chart_under_any_rules(seed):
    rules = random_rules(seed)
    chart = random_chart(seed, rules)
    result = play_shoes(rules, chart, rounds=3e5, rounds_per_shoe=1, seed=seed)
    assert abs(result.adjusted_ev - exact_ev(rules, chart)) < 4 * result.adjusted_stderr


def test_adjusting_changes_no_plain_figure():
    adjusted, plain = (simulate(rounds=1e5, adjust=adjust, seed=1) for adjust in (True, False))
    assert "adjusted_ev" not in plain
    assert adjusted[list(plain.data_vars)].equals(plain)


def test_scrambled_guesses_only_widen_the_interval(monkeypatch):
    def scrambled(rules, policy):
        guesses = guesses_for(rules, policy)
        rows = np.random.default_rng(1).permutation(guesses.rows)
        rows[ZERO_ROW : ZERO_ROW + STRIDE] = 0  # An ending has no luck, by any guess.
        return guesses._replace(rows=rows)

    settings = {"rounds": 4e6, "rounds_per_shoe": 10, "seed": 1}
    good = simulate(**settings)
    monkeypatch.setattr(one_seat, "guesses_for", scrambled)
    poor = simulate(**settings)
    assert abs(poor.adjusted_ev - exact_ev()) < 4 * poor.adjusted_stderr
    assert poor.adjusted_stderr > 10 * good.adjusted_stderr


def share_covered(rules, rounds, rounds_per_shoe, runs):
    chart, truth = chart_of("basic", rules), exact_ev(rules)
    results = (
        play_shoes(rules, chart, rounds=rounds, rounds_per_shoe=rounds_per_shoe, seed=seed)
        for seed in range(runs)
    )
    return np.mean(
        [result.adjusted_ci_low <= truth <= result.adjusted_ci_high for result in results]
    )


@pytest.mark.parametrize(
    ("decks", "rounds", "rounds_per_shoe", "runs"),
    [(1, 200, 5, 100), slow(1, 200, 5, 2000), slow(6, 1000, 40, 2000)],
)
def test_about_95_in_100_intervals_of_short_runs_cover(decks, rounds, rounds_per_shoe, runs):
    covered = share_covered(Rules(decks=decks), rounds, rounds_per_shoe, runs)
    assert covered == pytest.approx(0.95, abs=4 * math.sqrt(0.95 * 0.05 / runs))


def test_from_an_infinite_shoe_at_least_as_many_cover():
    assert share_covered(Rules(decks=math.inf), 2000, None, 40) >= 0.95
