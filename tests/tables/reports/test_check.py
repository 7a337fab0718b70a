"""A check, cell by cell: its variables, its rows and its picture."""

import numpy as np
import pandas as pd
import pytest

from bjlab.solver import check, solve
from bjlab.tables import InputError, Rules, export, load, plot, save
from bjlab.tables.reporting import json_fields, report
from bjlab.tables.strategy.cells import HANDS, UPCARDS
from support.reference import DATA

TAMPERED = {"hand": "hard 16", "upcard": "7", "action": "stand"}  # The chart hits here.


@pytest.fixture(scope="module")
def honest(_rough_table):
    return check(_rough_table, rounds=2e6, seed=1)


@pytest.fixture(scope="module")
def tampered(_rough_table):
    table = _rough_table.copy(deep=True)
    for name in ("ev", "ci_low", "ci_high"):
        table[name].loc[TAMPERED] -= 0.01
    return check(table, rounds=1e5, seed=1)


def rows_of(verdict, folder):
    export(verdict, folder / "check.csv")
    return pd.read_csv(folder / "check.csv", dtype={"upcard": str})


def test_each_value_is_kept_three_ways(honest, rough_table, exact_table):
    np.testing.assert_array_equal(honest.cell_ev, rough_table.ev)
    np.testing.assert_array_equal(honest.cell_stderr, rough_table.stderr)
    cell = honest.sel(hand="hard 11", upcard="6")
    exact = exact_table.ev.sel(hand="hard 11", upcard="6", action="double").item()
    assert cell.cell_exact_ev.sel(action="double") == pytest.approx(exact, abs=1e-12)
    assert cell.cell_shoes_ev.dropna("action").action.values.tolist() == ["double"]
    assert abs(cell.cell_shoes_ev.sum() - exact) < 4 * cell.cell_shoes_stderr.sum()
    assert honest.cell_shoes_stderr.count() == honest.cells_compared == 330


def test_the_rows_of_an_honest_table_scatter_as_their_errors_say(honest, tmp_path):
    rows = rows_of(honest, tmp_path)
    assert len(rows) == 1180
    assert not rows.failed.any()
    z_exact = (rows.table_ev - rows.exact_ev) / rows.table_stderr
    np.testing.assert_allclose(rows.z_exact, z_exact, atol=1e-6)
    for z_scores in (rows.z_exact, rows.z_shoes):  # At least 330 of each are independent.
        assert (z_scores**2).mean() == pytest.approx(1, abs=4 * np.sqrt(2 / 330))


def test_a_tampered_value_stands_out_in_the_rows_and_the_picture(tampered, tmp_path):
    rows = rows_of(tampered, tmp_path)
    assert rows.loc[rows.z_exact.abs().idxmax(), list(TAMPERED)].to_dict() == TAMPERED
    assert set(rows[rows.failed].hand + " v " + rows[rows.failed].upcard) == {"hard 16 v 7"}
    chart = next(axes for axes in plot(tampered).axes if axes.images)
    row, column = HANDS.index("hard 16"), UPCARDS.index("7")
    assert np.argwhere(abs(chart.images[0].get_array()) > 6).tolist() == [[row, column]]
    assert [border.get_xy() for border in chart.patches] == [(column - 0.5, row - 0.5)]


def test_a_wrong_play_is_told_from_the_values_that_it_spoils(exact_table):
    table = exact_table.copy(deep=True)
    table.play.loc["hard 12", "4"] = "H"
    figure = plot(check(table, rounds=1e5, seed=1))
    chart = figure.axes[0]
    assert len(chart.patches) > 10
    assert chart.lines[0].get_xydata().tolist() == [[UPCARDS.index("4"), HANDS.index("hard 12")]]
    assert "A cross marks" in figure.get_suptitle()


def test_the_picture_explains_a_verdict_that_its_colours_do_not(honest, exact_table):
    assert plot(honest).get_suptitle().startswith("Check passed.\n")
    assert "too few results" in plot(check(exact_table, rounds=1e4, seed=1)).get_suptitle()
    misstated = exact_table.assign(round_ev=exact_table.round_ev + 0.01)
    assert "table as a whole" in plot(check(misstated, rounds=1e4, seed=1)).get_suptitle()


def test_a_check_of_a_game_with_added_rows_is_stored_and_drawn(tmp_path):
    table = solve(Rules(charlie=5), method="exact")
    save(check(table, rounds=1e4, seed=1), tmp_path / "check.nc")
    verdict = load(tmp_path / "check.nc")
    np.testing.assert_allclose(verdict.cell_exact_ev, table.ev, atol=1e-12)
    assert verdict.cell_shoes_ev[len(HANDS) :].isnull().all()
    assert plot(verdict).axes[0].images[0].get_array().shape == table.play.shape


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_earlier_check_is_reported_and_says_why_it_has_no_picture(version):
    verdict = load(DATA / f"format-{version}" / "check.nc")
    assert str(report(verdict)).startswith("Check passed." if verdict else "Check failed.")
    assert json_fields(verdict)["exact_ev"] == verdict.exact_ev
    with pytest.raises(InputError, match="check the table again"):
        plot(verdict)
