"""The play after "else", which a total's three-card hands choose."""

from functools import cache
from itertools import product

import numpy as np
import pytest
import xarray as xr

from bjlab.solver import advise, check, exact_ev, grade, solve, sweep
from bjlab.solver.counting.trend import Trend
from bjlab.tables import Chart, Rules, export, load, rules_of
from bjlab.tables.counting.reading import read_indices
from bjlab.tables.counting.systems import system_of
from bjlab.tables.read.chart import read_chart
from bjlab.tables.results.exceptions import three_card_exceptions
from support import reference

SIXTEEN_V_TEN = {"hand": "hard 16", "upcard": "10"}
WHY = "Against a 10, hard 16 is Rs, not the published Rh"


@cache
def _one_deck(method):
    trials = {"precision": 0.02, "tolerance": 0.001, "seed": 1} if method == "simulate" else {}
    return solve("1D LS", method=method, **trials)


def one_deck(method="exact"):
    return _one_deck(method).copy(deep=True)


def failures(table):
    verdict = check(table, rounds=1e4, seed=1)
    return set(zip(verdict.failed_test.values, verdict.failed_cell.values, strict=True))


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_sixteen_stands_where_it_cannot_surrender_though_two_cards_would_hit(method):
    table = one_deck(method)
    cell = table.sel(SIXTEEN_V_TEN)
    assert cell.play == "Rs"
    assert cell.ev.sel(action="hit") > cell.ev.sel(action="stand")
    assert table.sizes["hand"] == 36
    assert failures(table) == set()


def test_a_three_card_value_is_the_mean_over_the_deals_of_that_total():
    """A hit of hard 20 can only draw an ace or bust, so `advise` has the chart's values."""
    rules = Rules.parse("1D LS")
    total = np.zeros(2)
    weight = 0
    for cards in product(range(2, 11), repeat=3):
        if sum(cards) != 20:
            continue
        left = {rank: 16 if rank == 10 else 4 for rank in range(2, 11)}
        left[6] -= 1
        ways = 1
        for card in cards:
            ways *= left[card]
            left[card] -= 1
        values = advise(",".join(map(str, cards)), "6", rules).values
        total += ways * np.array([values["stand"], values["hit"]])
        weight += ways
    ace_nine_ten = advise("A,9,10", "6", rules).values
    ways = 6 * 4 * 4 * 16
    total += ways * np.array([ace_nine_ten["stand"], ace_nine_ten["hit"]])
    stored = one_deck().three_card_ev.sel(hand="hard 20", upcard="6", action=["stand", "hit"])
    assert stored.values == pytest.approx(total / (weight + ways), abs=1e-9)


def test_three_card_cells_have_trials_of_their_own_and_keep_to_the_tolerance():
    table = one_deck("simulate")
    truth = one_deck().three_card_ev
    assert ((table.three_card_trials >= 2**14) == truth.notnull()).all()
    chosen = truth.where(table.three_card_ev == table.three_card_ev.max("action")).max("action")
    assert (truth.max("action") - chosen).max() <= table.tolerance


def test_the_published_play_is_graded_as_a_mistake_and_explained():
    graded = grade(Chart(one_deck().play).replace({("hard 16", "10"): "Rh"}), "1D LS")
    (mistake,) = graded.mistakes
    assert (mistake.hand, mistake.upcard, mistake.best) == ("hard 16", "10", "Rs")
    assert graded.cost == pytest.approx(0.00016, abs=5e-6)
    assert WHY in graded._repr_html_()


def test_a_free_row_is_chosen_on_free_hands():
    table = solve("free-bet", method="exact")
    assert table.play.sel(hand="free soft 18", upcard="6") == "Ds"
    on_two_cards = Chart(table.play).replace({("free soft 18", "6"): "Dh"})
    assert exact_ev("free-bet", on_two_cards) < table.round_ev - 1e-9


def test_a_game_with_rows_by_number_of_cards_has_no_three_card_cells():
    table = solve(Rules(charlie=5, surrender="late"), method="exact")
    assert table.three_card_ev.isnull().all()
    assert table.play.sel(SIXTEEN_V_TEN) == "Rh"


def test_a_sweep_has_the_same_cells():
    games = sweep("1D", vary={"surrender": ["none", "late"]})
    late = games.sel(surrender="late")
    assert late.play.sel(SIXTEEN_V_TEN) == "Rs"
    np.testing.assert_array_equal(late.three_card_ev, one_deck().three_card_ev)


class TestTheCheck:
    @pytest.mark.parametrize("method", ["exact", "simulate"])
    def test_fails_a_wrong_play_after_else(self, method):
        table = one_deck(method)
        table.play.loc[SIXTEEN_V_TEN] = "Rh"
        assert ("plays", "hard 16 v 10") in failures(table)

    @pytest.mark.parametrize("method", ["exact", "simulate"])
    def test_fails_values_that_were_changed_to_call_for_it(self, method):
        table = one_deck(method)
        table.play.loc[SIXTEEN_V_TEN] = "Rh"
        table.three_card_ev.loc[SIXTEEN_V_TEN | {"action": "stand"}] -= 0.05
        found = failures(table)
        assert ("plays", "hard 16 v 10") not in found
        assert ("exact", "3-card hard 16 v 10") in found

    def test_fails_a_three_card_cell_with_too_few_trials(self):
        table = one_deck("simulate")
        table.three_card_trials.loc[SIXTEEN_V_TEN | {"action": "stand"}] = 1
        assert ("plays", "3-card hard 16 v 10") in failures(table)

    def test_fails_a_table_that_has_lost_its_three_card_values(self, exact_table):
        assert failures(exact_table.drop_vars("three_card_ev")) == {("plays", "round")}

    @pytest.mark.parametrize("read", [load, xr.load_dataset])
    def test_passes_an_earlier_table_with_the_play_that_it_had(self, read):
        table = read(reference.DATA / "format-1" / "table.nc")
        assert table.play.sel(SIXTEEN_V_TEN) == "Rh"
        assert failures(table) == set()
        assert three_card_exceptions(table) == []

    def test_passes_a_stored_table_of_format_4(self):
        table = load(reference.DATA / "format-4" / "table.nc")
        assert table.play.sel(SIXTEEN_V_TEN) == "Rs"
        assert failures(table) == set()


@pytest.mark.parametrize(
    ("ev", "code"),
    [(-0.389096801426, 0), (-0.386582847366, 0), (-0.3878, 1)],
    ids=["Rs", "Rh", "neither"],
)
def test_a_table_of_evs_may_follow_either_play(bjlab, tmp_path, ev, code):
    """The first two are the reference enumeration's, under each play."""
    (tmp_path / "values.csv").write_text(f"hand,upcard,hit\npair 6,10,{ev}\n")
    assert bjlab("check values.csv --rules", "1D LS").code == code


@pytest.mark.filterwarnings("ignore::bjlab.tables.AssumptionWarning")
def test_a_books_index_for_surrender_still_hits_below_it(tmp_path):
    (tmp_path / "book.csv").write_text("Hand,Upcard,Index,Deviation\n16,10,-3,Surrender\n")
    trend = Trend(Rules.parse("1D LS"), system_of("hi-lo"))
    indices, _ = read_indices(tmp_path / "book.csv", Chart(one_deck().play), trend)
    assert indices == (("hard 16", "10", -3, "Rh", "H"),)


@pytest.mark.parametrize(
    ("game", "advice"),
    [
        ("2D", {("stand", "hard 16", "10"), ("stand", "soft 18", "A")}),
        ("6D H17", {("stand", "hard 16", "10")}),
        ("6D H17 LS", set()),  # Rs says so already.
        ("INF", set()),
    ],
)
def test_the_exceptions_for_three_or_more_cards(game, advice):
    exceptions = three_card_exceptions(solve(game, method="exact"))
    assert {(each.best, each.hand, each.upcard) for each in exceptions} == advice


@pytest.mark.parametrize("suffix", [".md", ".html", ".svg"])
def test_a_chart_says_why_it_is_not_the_published_one(suffix, tmp_path, exact_table):
    path = tmp_path / f"chart{suffix}"
    export(one_deck(), path)
    assert WHY in path.read_text("utf-8")
    export(exact_table, path)
    assert WHY not in path.read_text("utf-8")


@pytest.mark.parametrize("suffix", [".md", ".xlsx"])
@pytest.mark.filterwarnings("error")
def test_a_sheet_that_says_so_reads_back(suffix, tmp_path):
    table = one_deck()
    export(table, tmp_path / f"chart{suffix}")
    assert read_chart(tmp_path / f"chart{suffix}", rules_of(table)) == Chart(table.play)


@pytest.mark.filterwarnings("error")
def test_the_terminal_and_a_notebook_say_so_too(bjlab, tmp_path):
    shown = bjlab("solve --method exact --no-check --rules", "1D LS").out
    assert WHY in shown
    assert WHY in Chart(one_deck().play)._repr_html_()
    (tmp_path / "shown.txt").write_text(shown, "utf-8")
    assert read_chart(tmp_path / "shown.txt", Rules.parse("1D LS")) == Chart(one_deck().play)
