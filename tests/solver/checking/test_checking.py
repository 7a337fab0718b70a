"""The check, which sets the three methods against each other."""

import math
import re

import pytest

from bjlab.sim import one_seat
from bjlab.sim.engine.dealing import new_shoes
from bjlab.sim.engine.luck import new_luck
from bjlab.solver import check, exact_ev, solve
from bjlab.tables import Chart, InputError, Rules, save
from bjlab.tables.game.rules import rules_to_json
from bjlab.tables.results.intervals import z_score
from support.games import random_rules
from support.slow import slow

HIT_16_V_10 = {"hand": "hard 16", "upcard": "10", "action": "hit"}


@pytest.fixture(scope="module")
def _default_table():
    return solve(seed=4)


@pytest.fixture
def table(_default_table):
    return _default_table.copy(deep=True)


def failures(table, rounds=4e6):
    result = check(table, rounds=rounds, seed=5)
    found = set(zip(result.failed_test.values, result.failed_cell.values, strict=True))
    assert bool(result) == bool(result.passed) == (not found)
    return found


@pytest.mark.slow
def test_the_three_methods_agree_on_the_default_game(table):
    result = check(table, seed=5)
    assert result.passed
    assert (result.cells_compared, result.values_compared, result.rounds_per_shoe) == (
        330,
        1440,
        13,
    )
    assert result.exact_ev == pytest.approx(exact_ev(strategy=Chart(table.play)), abs=1e-14)
    assert result.cost == pytest.approx(exact_ev() - result.exact_ev.item(), abs=1e-14)
    both = math.hypot(result.cut_card_stderr, 0.000023)  # The reference's own error
    assert abs(result.cut_card_ev - -0.002518) < 4 * both


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_the_three_methods_agree_on_random_rules(seed):
    table = solve(
        random_rules(seed, casino=0.4 if seed % 2 else None),
        precision=0.02,
        tolerance=0.02,
        seed=seed,
    )
    assert failures(table, 1e6) == set()


@pytest.mark.parametrize(
    "shoe", [(0,) * 9 + (16,), slow((150,) + (0,) * 9), (30, 30, 20) + (0,) * 7]
)
@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_an_honest_table_of_an_odd_shoe_passes(shoe, method):
    table = solve(Rules(shoe=shoe), method=method, precision=0.05, tolerance=0.05, seed=1)
    assert failures(table, 1e5) == set()


def test_a_lowered_value_is_caught_by_shoes_and_by_the_exact_engine(table):
    for name in ("ev", "ci_low", "ci_high"):
        table[name].loc[HIT_16_V_10] -= 0.03
    in_cell = {(test, "hard 16 v 10") for test in ("plays", "shoes", "exact")}
    assert failures(table) == in_cell | {("plays", "round")}  # The cells no longer add up to it.


@pytest.mark.parametrize("error", [slow(-0.003), 0.003])
def test_an_error_of_three_thousandths_is_caught_in_any_value(table, error):
    shifted = table.assign({name: table[name] + error for name in ("ev", "ci_low", "ci_high")})
    reasons = check(shifted, rounds=1e4, seed=1).reason.values
    named = [why for why in reasons if "but is exactly" in why and not why.startswith("the EV")]
    assert len(named) == table.ev.count()


def test_a_biased_shuffle_is_caught_by_the_plain_mean(exact_table, monkeypatch):
    """The shuffle is off by one, and never moves the bottom card. Luck is reckoned as usual."""

    def biased_shoes(rules, *others):
        shoes = new_shoes(rules, *others)
        return shoes._replace(pack=shoes.pack._replace(size=shoes.pack.size - 1))

    def usual_luck(guesses, pack, lanes):
        return new_luck(guesses, pack._replace(size=pack.size + 1), lanes)

    monkeypatch.setattr(one_seat, "new_shoes", biased_shoes)
    monkeypatch.setattr(one_seat, "new_luck", usual_luck)
    verdict = check(exact_table, seed=1)
    assert not verdict
    assert any("the shuffle is not fair" in why for why in verdict.reason.values)


def test_a_changed_play_is_caught(table):
    table.play.loc["hard 11", "6"] = "S"
    assert {("plays", "hard 11 v 6"), ("shoes", "round"), ("exact", "round")} <= failures(table)


def test_changed_rules_are_caught(table):
    found = failures(table.assign_coords(rules=rules_to_json(Rules(soft17="hit"))))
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


@pytest.mark.slow
def test_a_reason_has_the_digits_to_show_a_small_fault():
    table = solve(Rules(decks=math.inf), method="exact")
    table.ev.loc[HIT_16_V_10] += 1e-8
    nudged = table.assign(round_ev=table.round_ev + 1e-8, round_stderr=1e-12)
    far_out = table.assign(round_ev=table.round_ev + 1e-4)
    reasons = [why for t in (nudged, far_out) for why in check(t, rounds=4e6, seed=1).reason.values]
    figures = [re.findall(r"[\d.]{3,}", why) for why in reasons if "stored as" in why]
    assert any("shoes gave" in why for why in reasons) and len(figures) == 8
    for stored, found, *errors in figures:
        assert stored != found and all(map(float, errors))


def test_a_table_that_has_lost_its_format_is_taken_for_a_current_one(rough_table):
    del rough_table.attrs["format_version"]
    assert failures(rough_table, 1e4) == set()


@pytest.mark.parametrize("claim", [{"precision": 1e-5}, {"method": "exact"}])
def test_a_table_that_claims_too_much_is_caught(rough_table, claim):
    assert ("plays", "hard 16 v 10") in failures(rough_table.assign_attrs(claim), 1e4)


@pytest.mark.parametrize(
    "claim",
    [{"round_ev": 0.05, "round_stderr": 0.01}, {"round_stderr": 0.01}, {"round_stderr": math.nan}],
)
def test_the_rounds_error_is_not_taken_on_trust(exact_table, rough_table, claim):
    for table in (exact_table, rough_table):
        assert ("plays", "round") in failures(table.assign(claim), 1e4)


def test_the_rounds_ev_is_the_sum_of_its_cells(rough_table):
    nudged = rough_table.assign(round_ev=rough_table.round_ev + 1e-6)
    assert failures(nudged, 1e4) == {("plays", "round")}


def with_errors(table, stderr):
    """A forgery whose intervals and round's error fit its new errors."""
    reach = z_score(1 - table.confidence) * stderr
    whole = table.round_stderr * (stderr / table.stderr).median().fillna(0)
    forged = table.assign(stderr=stderr, ci_low=table.ev - reach, ci_high=table.ev + reach)
    return forged.assign(round_stderr=whole)


@pytest.mark.parametrize("factor", [0.75, 1.4])
def test_errors_that_do_not_fit_the_scatter_are_caught(rough_table, factor):
    forged = with_errors(rough_table, rough_table.stderr * factor).assign_attrs(precision=1)
    assert any("scatter" in why for why in check(forged, rounds=1e4, seed=1).reason.values)


@pytest.mark.parametrize("error", [0, -0.005, 0.019, math.nan])
def test_an_error_that_no_trials_could_give_is_caught(rough_table, error):
    stderr = rough_table.stderr.copy()
    stderr.loc["hard 20", "6", "stand"] = error
    forged = with_errors(rough_table, stderr).assign_attrs(precision=1)
    assert ("plays", "hard 20 v 6") in failures(forged, 1e4)


def test_a_clear_play_called_a_tie_is_caught(rough_table):
    rough_table.tie.loc["hard 20", "6"] = True
    assert failures(rough_table, 1e4) == {("plays", "hard 20 v 6")}


def test_ties_called_clear_are_caught(rough_table):
    verdict = check(rough_table.assign(tie=rough_table.tie & False), rounds=1e4, seed=1)
    assert set(verdict.reason.values) == {"the tie does not fit the values"}


@pytest.mark.parametrize("claim", [{"method": "guess"}, {"seed": ""}, {"tolerance": 0}])
def test_settings_that_no_simulation_has_are_caught(rough_table, claim):
    assert ("plays", "round") in failures(rough_table.assign_attrs(claim), 1e4)


def test_what_is_no_table_is_refused():
    with pytest.raises(InputError, match="as `load` gives, not a list"):
        check([])


def test_a_chart_or_a_sheet_is_told_where_to_go(exact_table, tmp_path):
    sheet = tmp_path / "values.csv"
    sheet.write_text("Hand,Upcard,Hit\n16,10,-0.52\n", "utf-8")
    for chart in (exact_table.play, Chart(exact_table.play), sheet):
        with pytest.raises(InputError, match=r"use grade\("):
            check(chart)
    with pytest.raises(InputError, match=r"not NetCDF-4.*sheet of EVs, run `bjlab check FILE"):
        check(sheet)


def test_a_stored_table_is_checked_by_its_name(exact_table, tmp_path):
    save(exact_table, tmp_path / "table.nc")
    by_name = check(str(tmp_path / "table.nc"), rounds=1e4, seed=1)
    assert by_name.identical(check(exact_table, rounds=1e4, seed=1))


def test_too_few_rounds_to_compare_are_refused(exact_table):
    with pytest.raises(InputError, match="10,000"):
        check(exact_table, rounds=10)
