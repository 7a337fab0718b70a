import numpy as np
import pytest

from bjlab.sim.runtime.batches import Runner
from bjlab.sim.studies import play_contest
from bjlab.solver import exact_ev
from bjlab.solver.strategy import chart_of
from bjlab.tables import Chart, Rules
from support.slow import slow_but

GAMES = [
    Rules(),
    Rules.parse("6D H17 LS ENHC"),
    Rules(decks=np.inf),
    Rules(shoe=(2, 1, 1, 1, 1, 1, 1, 4, 1, 8), split_hands=3),
]


@pytest.mark.parametrize("rules", slow_but(GAMES, GAMES[-1]), ids=str)
def test_each_chart_earns_its_exact_ev(rules):
    charts = [chart_of("basic", rules), Chart.stand_at(17)]
    mean, stderr = play_contest(rules, charts, 400_000, Runner(1))
    assert np.all(abs(mean - [exact_ev(rules, chart) for chart in charts]) < 4 * stderr)
    assert stderr * 400_000**0.5 == pytest.approx([1.15, 0.98], abs=0.2)


def test_a_charts_result_depends_on_no_other_chart():
    charts = [Chart.stand_at(points) for points in range(11, 21)]
    together = play_contest(Rules(), charts, 1000, Runner(1)).mean
    alone = [play_contest(Rules(), [chart], 1000, Runner(1)).mean[0] for chart in charts]
    assert together.tolist() == alone


def test_charts_that_part_in_one_round_meet_again_in_the_next():
    basic = chart_of("basic", Rules())
    charts = [basic, basic.replace({("hard 12", "4"): "H"})]
    runs = [play_contest(Rules(), charts, 10_000, Runner(seed)).mean for seed in range(20)]
    # About 1% of rounds reach the cell, so the difference varies a tenth as much as either result.
    assert 0 < np.std(np.diff(runs)) < 0.25 * np.std(runs)
