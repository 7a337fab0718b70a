"""`bjlab edge` and `bjlab bust`."""

import re
from pathlib import Path

import pytest

from bjlab.solver import bust_odds, edge
from bjlab.tables import load, report
from support import reference
from support.slow import slow

QUICK_GAMES = {"default", "depleted", "2d-rsa-3", "enhc-es10", "classroom"}


@pytest.mark.parametrize(
    "row",
    [row if row["game"] in QUICK_GAMES else slow(row) for row in reference.rows("games")],
    ids=lambda row: row["game"],
)
def test_edge_takes_every_rule_option(bjlab, row):
    result = bjlab(f"edge --json {row['options']}").json
    assert result["ev"] == -result["house_edge"] == pytest.approx(float(row["basic_ev"]), abs=1e-11)


def test_edge_lists_exceptions(bjlab):
    out = bjlab("edge --exceptions --top 3").out
    assert "House edge    0.1928%" in out
    assert re.search(r"10,2 v 4 +hit +stand", out)
    assert out.count(" v ") == 3


@pytest.mark.parametrize(
    ("rules", "answer"),
    [
        ("6D", "The house edge is 0.41%: you lose $0.41 per $100 bet."),
        ("1D", "Your edge is 0.14%: you win $0.14 per $100 bet."),
    ],
)
def test_edge_starts_with_what_a_hundred_dollars_cost(bjlab, rules, answer):
    out = bjlab("edge --rules", rules).out
    assert out.startswith(answer)
    assert out.strip() == str(report(edge(rules)))


@pytest.mark.parametrize(
    ("options", "players", "dealers"),
    [
        slow("", "after the peek", "before the peek"),
        ("--after-peek", "after the peek", "after the peek: given no natural"),
        slow("--rules ES", "before the peek", "before the peek"),
        slow("--rules PEEKA", "after the peek under A only", "before the peek"),
        slow("--rules ENHC", "with no peek", "with no peek"),
    ],
)
def test_each_table_of_bust_says_how_it_stands_to_the_peek(bjlab, options, players, dealers):
    titles = re.findall(r", (.*) \(%\)$", bjlab(f"bust {options}").out, re.MULTILINE)
    assert titles == [players, dealers, dealers, *[players] * 3]


def test_bust_as_text_and_json(bjlab):
    result = bjlab("bust --decks inf --json").json
    assert result["player"]["hard 16"] == pytest.approx(8 / 13)
    assert list(result["dealer"]["A"]) == ["17", "18", "19", "20", "21", "natural", "bust"]
    assert bjlab("bust --after-peek --json").json["dealer"]["A"]["natural"] == 0
    assert bjlab("bust --shoe 0,4,4,4,4,4,4,4,4,16 --json").json["dealer"]["A"]["bust"] is None
    assert sum(result["dealer_busts_overall"].values()) == pytest.approx(0.2816, abs=1e-4)
    assert re.search(r"(?ms)^6 [ .\d]* 42\.21$.*^All [ .\d]* 28\.26$", bjlab("bust").out)


def test_bust_prints_the_same_with_a_dataset_and_without(bjlab):
    out = bjlab("bust --decks 1 -o odds.md").out
    assert out.startswith("The dealer busts 28% of hands, and 43% when showing 5.")
    assert out == bjlab("bust --decks 1").out
    assert "| hard 16 " in Path("odds.md").read_text("utf-8")


def test_a_report_of_bust_odds_goes_by_their_labels():
    odds = bust_odds()
    assert str(report(odds.sortby(["upcard", "hand", "outcome"]))) == str(report(odds))


@pytest.mark.parametrize("version", [1, 2, 3])
def test_bust_odds_of_every_format_have_a_report(version):
    odds = load(reference.DATA / f"format-{version}" / "bust.nc")
    busts = odds.dealer.sel(outcome="bust")[0]
    row = rf"(?m)^{busts.upcard.item()} [ .\d]* {100 * busts.item():.2f}$"
    assert re.search(row, str(report(odds)))
