"""The check, which sets the three methods against each other."""

import pytest

from bjlab.solver import check, exact_ev, solve
from bjlab.tables import Chart, InputError, Rules
from bjlab.tables.rules import rules_to_json
from support.games import random_rules

pytestmark = pytest.mark.xdist_group("check")  # So that the default table is solved once

HIT_16_V_10 = {"hand": "hard 16", "upcard": "10", "action": "hit"}


@pytest.fixture(scope="module")
def _default_table():
    return solve(seed=4)


@pytest.fixture
def table(_default_table):
    return _default_table.copy(deep=True)


def failures(table, rounds=2e7):
    result = check(table, rounds=rounds, seed=5)
    found = set(zip(result.failed_test.values, result.failed_cell.values, strict=True))
    assert bool(result.passed) == (not found)
    return found


def test_the_three_methods_agree_on_the_default_game(table):
    result = check(table, seed=5)
    assert result.passed
    assert (result.cells_compared, result.values_compared, result.rounds_per_shoe) == (
        330,
        1180,
        13,
    )
    assert result.exact_ev == pytest.approx(exact_ev(strategy=Chart(table.play)), abs=1e-14)
    assert result.cost == pytest.approx(exact_ev() - result.exact_ev.item(), abs=1e-14)
    assert abs(result.cut_card_ev - -0.002518) < 4 * result.cut_card_stderr


@pytest.mark.parametrize("seed", range(12))
def test_the_three_methods_agree_on_random_rules(seed):
    table = solve(random_rules(seed), precision=0.02, tolerance=0.02, seed=seed)
    assert failures(table, 4e6) == set()


@pytest.mark.parametrize("shoe", [(0,) * 9 + (16,), (150,) + (0,) * 9, (30, 30, 20) + (0,) * 7])
@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_an_honest_table_of_an_odd_shoe_passes(shoe, method):
    table = solve(Rules(shoe=shoe), method=method, precision=0.05, tolerance=0.05, seed=1)
    assert failures(table, 1e5) == set()


def test_a_lowered_value_is_caught_by_shoes_and_by_the_exact_engine(table):
    for name in ("ev", "ci_low", "ci_high"):
        table[name].loc[HIT_16_V_10] -= 0.03
    assert failures(table) == {(test, "hard 16 v 10") for test in ("plays", "shoes", "exact")}


def test_a_changed_play_is_caught(table):
    table.play.loc["hard 11", "6"] = "S"
    assert {("plays", "hard 11 v 6"), ("shoes", "round"), ("exact", "round")} <= failures(
        table, 1e8
    )


def test_changed_rules_are_caught(table):
    found = failures(table.assign_coords(rules=rules_to_json(Rules(soft17="hit"))), 1e8)
    assert {("shoes", "pair 10 v A"), ("exact", "pair 10 v A"), ("exact", "round")} <= found


@pytest.mark.parametrize(
    ("name", "place", "value", "caught"),
    [
        ("ci_low", HIT_16_V_10, -0.9, ("plays", "hard 16 v 10")),
        ("ev", HIT_16_V_10 | {"action": "double"}, float("nan"), ("exact", "hard 16 v 10")),
        ("frequency", {"hand": "hard 5", "upcard": "2"}, 0.5, ("exact", "hard 5 v 2")),
        ("trials", HIT_16_V_10, 1, ("plays", "hard 16 v 10")),
        ("tie", {"hand": "hard 5", "upcard": "2"}, True, ("plays", "hard 5 v 2")),
        ("round_ev", {}, -0.00193, ("exact", "round")),
    ],
)
def test_any_altered_figure_of_an_exact_table_is_caught(exact_table, name, place, value, caught):
    exact_table[name].loc[place] = value
    assert caught in failures(exact_table, 1e4)


@pytest.mark.parametrize("claim", [{"precision": 1e-3}, {"method": "exact"}])
def test_a_table_that_claims_too_much_is_caught(rough_table, claim):
    assert ("plays", "hard 16 v 10") in failures(rough_table.assign_attrs(claim), 1e4)


def test_what_is_no_table_is_refused():
    with pytest.raises(InputError, match="as `load` gives, not a str"):
        check("strategy.nc")


def test_too_few_rounds_to_compare_are_refused(exact_table):
    with pytest.raises(InputError, match="10,000"):
        check(exact_table, rounds=10)
