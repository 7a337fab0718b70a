import numpy as np
import pytest

from bjlab.sim.engine.machine import build_machine
from bjlab.sim.engine.round import play_round
from bjlab.sim.runtime.batches import Runner
from bjlab.sim.studies import Contest, _deal
from bjlab.solver import exact_ev
from bjlab.solver.strategy import chart_of
from bjlab.tables import Chart, Rules
from bjlab.tables.strategy.policy import chart_policy
from support.games import random_chart
from support.slow import slow_but

GAMES = [
    Rules(),
    Rules.parse("6D H17 LS ENHC"),
    Rules(decks=np.inf),
    Rules(shoe=(2, 1, 1, 1, 1, 1, 1, 4, 1, 8), split_hands=3),
]


def play_contest(rules, charts, rounds, runner):
    actions = np.array([chart_policy(chart, rules).actions for chart in charts])
    results = []

    def plan():
        results.append((yield from Contest(rules, rounds, runner).play(actions)))

    runner.follow([plan()], lambda: 0)
    return results[0]


@pytest.mark.parametrize("rules", slow_but(GAMES, GAMES[-1]), ids=str)
def test_each_chart_earns_its_exact_ev(rules):
    charts = [chart_of("basic", rules), Chart.stand_at(17)]
    mean, stderr = play_contest(rules, charts, 400_000, Runner(1))
    assert np.all(abs(mean - [exact_ev(rules, chart) for chart in charts]) < 4 * stderr)
    assert stderr * 400_000**0.5 == pytest.approx([1.15, 0.98], abs=0.2)


@pytest.mark.parametrize("rules", GAMES, ids=str)
def test_a_charts_result_is_that_of_its_own_machine_whatever_charts_play_with_it(rules):
    """They fill more than one batch, and some are twins."""
    charts = [random_chart(seed % 40, rules) for seed in range(66)]
    together = play_contest(rules, charts, 300, Runner(1))
    (deals,) = _deal(rules, 300, Runner(1).part("generation 0").key(0))
    for place in (0, 1, 39, 40, 62, 63, 65):
        machine = build_machine(rules, chart_policy(charts[place], rules))
        payoffs = [play_round(machine, cards.tolist(), 0, None, None).payoff for cards in deals]
        assert together.mean[place] == pytest.approx(np.mean(payoffs), abs=1e-14)
        assert together.stderr[place] == pytest.approx(np.std(payoffs, ddof=1) / 300**0.5)


def test_charts_that_part_in_one_round_meet_again_in_the_next():
    basic = chart_of("basic", Rules())
    charts = [basic, basic.replace({("hard 12", "4"): "H"})]
    runs = [play_contest(Rules(), charts, 10_000, Runner(seed)).mean for seed in range(20)]
    # About 1% of rounds reach the cell, so the difference varies a tenth as much as either result.
    assert 0 < np.std(np.diff(runs)) < 0.25 * np.std(runs)
