"""Added rows are shown only where they play differently, and nothing is lost by that."""

import numpy as np
import pytest
import xarray as xr

from bjlab.tables import Chart, Rules, read_chart
from bjlab.tables.game.rules import rules_to_json
from bjlab.tables.game.states import states_of
from bjlab.tables.reports.table import CHART_FORMATS
from bjlab.tables.strategy.cells import HANDS, UPCARDS, hands_of
from bjlab.tables.strategy.chart import chart_with_rows
from bjlab.tables.strategy.policy import chart_policy
from bjlab.tables.write.charts.compact import blocks_of
from bjlab.tables.write.charts.layout import chart_layout
from bjlab.tables.write.report.document import Report
from support.slow import slow, slow_but

pytestmark = pytest.mark.filterwarnings("error::bjlab.tables.AssumptionWarning")

GAMES = ["spanish-21", "free-bet", "infinite-blackjack", "spanish-21 FREE", "FREE DDR CH5"]


def lines(changes, game):
    chart = Chart.stand_at(14).replace({(hand, "2"): play for hand, play in changes.items()})
    blocks = blocks_of(chart, Rules.parse(game))
    return {line.label: str(line.codes[0]) for block in blocks for line in block.lines}


def added(shown):
    return {label: code for label, code in shown.items() if label not in HANDS}


def test_hitting_from_some_length_on_is_a_digit():
    shown = lines({"4-card hard 15": "H", "5-card hard 15": "H"}, "CH6")
    assert (shown["hard 15"], added(shown)) == ("S4", {})


def test_what_no_digit_says_has_a_row_which_neighbours_share():
    shown = lines({"3-card hard 15": "H", "3-card hard 16": "H", "3-card hard 18": "H"}, "CH6")
    assert shown["hard 15"] == "S"
    assert added(shown) == {"3-card hard 15-16": "H", "3-card hard 18": "H"}


@pytest.mark.parametrize(("game", "code"), [("CH4", "Dh"), ("CH4 DAN", "Dh3")])
def test_a_double_that_is_not_allowed_is_no_difference(game, code):
    assert lines({"hard 11": "Dh", "3-card hard 11": "H"}, game)["hard 11"] == code


def test_only_what_the_house_stakes_is_marked_free():
    plays = {"hard 8": "Dh", "hard 9": "Dh", "soft 19": "Ds", "pair 9": "P", "pair 10": "P"}
    assert [lines(plays, "FREE")[hand] for hand in plays] == ["Dh", "FDh", "Ds", "FP", "P"]
    assert [lines(plays, "6D")[hand] for hand in plays] == list(plays.values())


def drawn_chart(rules, seed):
    """Plays at random, a third of the added ones left to their totals."""
    source, hands = np.random.default_rng(seed), hands_of(rules)
    plays = source.choice(["H", "H", "S", "Dh", "Ds", "Rh", "Rs"], (len(hands), len(UPCARDS)))
    plays[len(HANDS) :][source.random(plays[len(HANDS) :].shape) < 1 / 3] = ""
    doubled = np.char.startswith(hands, "doubled")
    plays[doubled] = source.choice(["S", "Rs", ""], plays[doubled].shape)
    return chart_with_rows(hands, plays)


def assert_reads_back(path, chart, rules):
    read, written = (chart_policy(each, rules) for each in (read_chart(path, rules), chart))
    dealt = [hand.is_split or not hand.free for hand in states_of(rules).hands]
    np.testing.assert_array_equal(read.actions[:, dealt], written.actions[:, dealt])


@pytest.mark.parametrize("game", slow_but(GAMES, "spanish-21 FREE"))
@pytest.mark.parametrize("suffix", slow_but(CHART_FORMATS, ".csv", ".md"))
def test_any_chart_reads_back_to_the_same_actions(game, suffix, tmp_path):
    rules, path = Rules.parse(game), tmp_path / f"chart{suffix}"
    chart = drawn_chart(rules, seed=len(game))
    coords = {"hand": list(chart.hands), "upcard": list(UPCARDS), "rules": rules_to_json(rules)}
    dataset = xr.Dataset({"play": (("hand", "upcard"), np.array(chart.plays))}, coords)
    path.write_bytes(CHART_FORMATS[suffix](dataset))
    assert_reads_back(path, chart, rules)


@pytest.mark.parametrize("game", slow_but(GAMES, "infinite-blackjack", "FREE DDR CH5"))
@pytest.mark.parametrize("width", [80, slow(160)])
def test_so_does_the_screen(game, width, tmp_path, monkeypatch):
    rules, path = Rules.parse(game), tmp_path / "screen.txt"
    chart = drawn_chart(rules, seed=width)
    ties = np.random.default_rng(1).random((len(chart.hands), len(UPCARDS))) < 0.1
    monkeypatch.setenv("COLUMNS", str(width))
    path.write_text(str(Report("", [chart_layout(chart, rules, ties, "a tie")])), "utf-8")
    assert_reads_back(path, chart, rules)
