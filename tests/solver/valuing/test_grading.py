import numpy as np
import pytest

from bjlab.solver import exact_ev, solve
from bjlab.solver.valuing.grading import grade
from bjlab.tables import Chart, InputError, plot
from bjlab.tables.game.actions import Action
from bjlab.tables.strategy.cells import HANDS, UPCARDS
from support.charts import BASIC, CHARTS, GAME, RULES, SOLVED
from support.reference import GAMES, cells, game_ev
from support.slow import slow


def test_basic_strategy_has_no_mistakes():
    result = grade(SOLVED, RULES)
    assert (result.chart, result.rules, result.mistakes) == (SOLVED, RULES, ())
    assert result.ev == pytest.approx(game_ev(GAME, "basic"), abs=1e-11)
    assert not result.costs_more_than(0)


def test_the_cost_is_the_gap_between_reference_evs():
    gap = game_ev("default", "basic") - game_ev("default", "stand-at-17")
    assert grade("stand-at-17").cost == pytest.approx(gap, abs=1e-11)


def test_a_missed_split_costs_its_frequency_times_its_reference_gap():
    values = cells(GAME)[1][HANDS.index("pair 8"), UPCARDS.index("6")]
    gap, frequency = values[Action.SPLIT] - values[Action.STAND], 24 / 312 * 24 / 311 * 23 / 310
    (mistake,) = grade(SOLVED.replace({("pair 8", "6"): "S"}), RULES).mistakes
    assert (mistake.hand, mistake.upcard, mistake.play, mistake.best) == ("pair 8", "6", "S", "P")
    assert mistake.cost == pytest.approx(frequency * gap, abs=1e-13)


@pytest.mark.parametrize(
    "game", ["1d-h17-ls", slow("enhc-es10"), slow("depleted"), slow("infinite")]
)
def test_each_cell_costs_what_it_would_alone(game):
    rules, basic, random = GAMES[game], Chart(cells(game)[0]), np.random.default_rng(1)
    plays = ["H", "S", "Ds", "Rh", "P"]
    changes = {
        (hand, UPCARDS[random.integers(10)]): plays[random.integers(5 if "pair" in hand else 4)]
        for hand in HANDS
    }
    best = exact_ev(rules, basic)
    alone = {c: best - exact_ev(rules, basic.replace({c: play})) for c, play in changes.items()}
    mistakes = grade(basic.replace(changes), rules).mistakes
    expected = {cell: cost for cell, cost in alone.items() if cost > 1e-12}
    assert {(m.hand, m.upcard): m.cost for m in mistakes} == pytest.approx(expected, abs=1e-14)
    assert [m.cost for m in mistakes] == sorted((m.cost for m in mistakes), reverse=True)
    assert len(mistakes) > 15


def test_a_play_that_the_rules_never_allow_is_no_mistake():
    assert grade(BASIC, RULES.replace(surrender="none")).mistakes == ()


def test_a_play_that_gains_is_no_mistake():
    rules = "1D SPAN"  # Here longer hands gain more by standing than two cards lose.
    basic = Chart(solve(rules, method="exact").play)
    result = grade(basic.replace({("hard 14", "3"): "S"}), rules)
    assert result.cost < 0
    assert result.mistakes == ()


def test_a_pair_with_no_play_is_judged_by_that_of_its_total():
    (mistake,) = grade(SOLVED.replace({("pair 8", "6"): "", ("pair 5", "6"): ""}), RULES).mistakes
    assert (mistake.hand, mistake.play, mistake.best) == ("pair 8", "S", "P")


def test_a_table_is_graded_under_its_own_rules_unless_others_are_given():
    table = solve(RULES, method="exact")
    assert grade(table).mistakes == ()
    carried = grade(table, GAMES["6d-h17-ls"])
    assert ("hard 11", "A", "Dh") in {(m.hand, m.upcard, m.best) for m in carried.mistakes}
    assert carried.basic_ev == pytest.approx(game_ev("6d-h17-ls", "basic"), abs=1e-11)


def test_composition_has_no_chart_to_grade():
    with pytest.raises(InputError, match="no chart"):
        grade("composition")


def test_its_picture_marks_each_mistake_in_its_cell():
    result = grade(CHARTS / "one-block.csv", "1D H17")
    chart, ranking, _ = plot(result).axes
    columns, rows = (
        [label.get_text() for label in axis.get_ticklabels()] for axis in (chart.xaxis, chart.yaxis)
    )
    marks = {
        (rows[y], columns[x]): t.get_text() for t in chart.texts for x, y in [t.get_position()]
    }
    assert marks == {(m.hand, m.upcard): f"{m.play}→{m.best}" for m in result.mistakes}
    assert [bar.get_width() for bar in ranking.patches] == [m.cost for m in result.mistakes[:15]]
    assert plot(grade("basic")).axes[0].get_title("left") == "No mistakes"


def test_a_grade_is_false_only_if_it_costs_more_than_its_limit():
    limits = (0.01, 0.1, None)  # Standing at 17 costs about 0.055.
    assert [bool(grade("stand-at-17", max_cost=limit)) for limit in limits] == [False, True, True]
