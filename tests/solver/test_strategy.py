"""A strategy may be given alone, but not in the place of the rules."""

import pytest

from bjlab.solver import (
    composition_exceptions,
    deal,
    edge,
    exact_ev,
    grade,
    par_sheet,
    simulate,
    solve,
    trip,
)
from bjlab.tables import Chart, InputError, Rules, rules_of, save

CHART = Chart.stand_at(17)
RULES_FIRST = [
    composition_exceptions,
    deal,
    edge,
    exact_ev,
    par_sheet,
    simulate,
    trip,
]


def test_a_table_alone_is_played_under_its_own_rules(tmp_path):
    table = solve("1D H17", method="exact")
    save(table, tmp_path / "table.nc")
    for alone in (table, table.play, tmp_path / "table.nc", str(tmp_path / "table.nc")):
        assert exact_ev(alone) == pytest.approx(table.round_ev.item(), abs=1e-14)
    assert rules_of(simulate(table, rounds=1000, seed=1)) == rules_of(table)


@pytest.mark.parametrize("alone", [CHART, "stand-at-17", lambda cards, upcard, legal: "stand"])
def test_any_other_strategy_alone_is_played_under_the_defaults(alone):
    assert exact_ev(alone) == exact_ev(Rules(), alone) < -0.05


@pytest.mark.parametrize("function", RULES_FIRST)
@pytest.mark.parametrize("arguments", [("basic", "6D"), (CHART, Rules()), ("mine.csv", "6D")])
def test_a_strategy_before_the_rules_is_called_swapped(function, arguments):
    with pytest.raises(InputError, match="the rules and the strategy are swapped"):
        function(*arguments)


@pytest.mark.parametrize("arguments", [("6D", "basic"), (Rules(), CHART), (Rules(),)])
def test_rules_before_the_strategy_are_called_swapped_in_a_grade(arguments):
    with pytest.raises(InputError, match="the rules and the strategy are swapped"):
        grade(*arguments)


def test_neither_of_two_strategies_is_dropped():
    with pytest.raises(InputError, match="two strategies"):
        exact_ev(CHART, "composition")
