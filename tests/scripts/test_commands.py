"""The main commands, as a user types them."""

import csv
import re
from importlib import metadata
from pathlib import Path

import pytest

from bjlab.scripts.commands import simulate as simulate_command
from bjlab.scripts.commands import solve as solve_command
from bjlab.tables import load, save
from support import reference
from support.slow import slow

QUICK_GAMES = {"default", "depleted", "2d-rsa-3", "enhc-es10", "classroom"}
ROUGH = "--precision 0.02 --tolerance 0.01 --seed 1 --rounds 1e6"


@pytest.fixture
def stored(bjlab, rough_table):
    save(rough_table, "table.nc")
    return rough_table


def test_solve_prints_the_chart_stores_it_and_checks_it(bjlab, rough_table):
    code, out, _ = bjlab(f"solve {ROUGH}")
    assert code == 0
    assert load("strategy.nc").identical(rough_table)
    assert re.search(r"^11 +(Dh\*? +){9}", out, re.MULTILINE)
    assert re.search(r"^A,7 .*\*$", out, re.MULTILINE)
    for text in (
        "Hard",
        "Soft",
        "Pair",
        "double, else hit",
        "a tie",
        "2D S17",
        "±",
        "seed 1",
        "Check passed",
    ):
        assert text in out
    assert max(map(len, out.splitlines())) <= 80
    assert "\x1b" not in out


def test_solve_as_json(bjlab):
    result = bjlab("solve --method exact --decks 8 --rounds 1e5 --seed 1 -o t.nc --json").json
    assert (result["passed"], result["stderr"], result["rules"]["decks"]) == (True, 0, 8)
    assert result["ev"] == pytest.approx(reference.game_ev("8d-s17", "basic"), abs=1e-11)
    assert result["chart"]["soft 18"]["6"] == "Ds"
    assert bjlab("solve --method exact --no-check -o t.nc --json").json["passed"] is None
    assert not Path("strategy.nc").exists()


def test_a_terminal_gets_colour_and_a_wide_one_gets_two_columns(bjlab, stored, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.setenv("COLUMNS", "120")
    out = bjlab("show table.nc").out
    assert "\x1b[" in out
    assert re.search("Hard.*Soft", out)


@pytest.mark.slow
def test_show_prints_the_same_chart_and_can_add_values(bjlab):
    solved = bjlab(f"solve {ROUGH} --no-check").out
    assert bjlab("show strategy.nc").out == solved
    values = bjlab("show strategy.nc --values").out
    stand = load("strategy.nc").sel(hand="hard 16", upcard="10", action="stand")
    assert re.search(rf"hard 16 v 10 .* stand +{stand.ev:+.5f} +{stand.ci_low:+.5f} to ", values)
    assert len(bjlab("show strategy.nc --values --json").json["values"]) == 1180


def test_check_names_the_cells_that_fail_and_exits_1(bjlab, stored):
    assert bjlab("check table.nc --rounds 1e6 --seed 1").code == 0
    stored.play.loc["hard 11", "6"] = "S"
    save(stored, "table.nc")
    code, out, _ = bjlab("check table.nc --rounds 1e6 --seed 1")
    assert code == 1
    assert "hard 11 v 6: the play is S, but its values call for Dh" in out
    result = bjlab("check table.nc --rounds 1e6 --seed 1 --json")
    assert (result.code, result.json["passed"]) == (1, False)
    assert result.json["failures"][0]["cell"] == "hard 11 v 6"


def test_simulate_reports_every_share(bjlab):
    line = "simulate --strategy stand-at-17 --rounds 1_000_000 --rounds-per-shoe 5 --seed 3"
    result = bjlab(f"{line} --json").json
    assert abs(result["ev"] - reference.game_ev("default", "stand-at-17")) < 4 * result["stderr"]
    assert (result["rounds"], result["seed"], result["seconds"] > 0) == (10**6, 3, True)
    out = bjlab(line).out
    assert all(f"{share:.2%}" in out for share in result["shares"].values())
    assert len(result["shares"]) == 7


def test_rules_come_from_the_table_then_shorthand_then_options(bjlab):
    bjlab("solve --method exact --no-check --decks 6 --soft17 hit --surrender late")
    rules = bjlab("edge --strategy strategy.nc --json --no-das --decks 4 --rules", "8D S17").json[
        "rules"
    ]
    assert [rules[name] for name in ("surrender", "soft17", "decks", "das")] == [
        "late",
        "stand",
        4,
        False,
    ]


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


def test_hand_takes_cards_in_one_word_or_several(bjlab):
    results = [
        bjlab(line, *words).json
        for line, words in [("hand --json", ["10♠ 6♥", "K"]), ("hand T 6 v 10 --json", [])]
    ]
    assert results[0] == results[1]
    assert results[0]["best"] == "hit"
    assert results[0]["values"]["hit"] == pytest.approx(-0.523991923022, abs=1e-11)
    assert "take it" in bjlab("hand 5,6 A --decks 1 --seen 2,2,3,3").out


def test_hand_takes_a_total_and_splits_with_the_best_play(bjlab):
    assert "hard 16 against 10" in bjlab("hand 16 10").out
    assert bjlab("hand --json", "soft 18", "A").json == bjlab("hand soft 18 v A --json").json
    twos = bjlab("hand 2,2 6 --decks 1 --json").json
    assert twos["values"]["split"] == pytest.approx(0.305372, abs=1e-6)
    assert twos["chart_split"] is None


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


def test_sweep_prints_and_writes_every_game(bjlab):
    line = "sweep --vary decks=7..8,inf --vary Double=any,D9 --vary resplit-aces=no,yes"
    out = bjlab(f"{line} -o games.csv -o games.nc").out
    assert re.search(r"8D DOA NRSA +0\.4325%", out)
    assert re.search(r"resplit-aces +yes +no +-0\.0", out)
    rows = list(csv.DictReader(Path("games.csv").read_text("utf-8").splitlines()))
    assert [float(row["ev"]) for row in rows] == load("games.nc").round_ev.values.ravel().tolist()
    assert [rows[-1][name] for name in ("decks", "double", "resplit_aces")] == [
        "inf",
        "9 to 11",
        "True",
    ]
    result = bjlab(f"{line} --json").json
    assert result["games"][-1]["decks"] == result["effects"][1]["value"] == "inf"


def test_version(bjlab):
    assert bjlab("--version").out.strip() == metadata.version("bjlab")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("solve --decks 0", "decks"),
        ("solve --decks 2.5", "whole number"),
        ("solve --decks two", "not a number"),
        ("solve --rules 6D,XYZ", "XYZ"),
        ("solve --rules S17,H17", "contradict"),
        ("solve --shoe 1,1,1,1,1,1,1,1,1,1", "too short"),
        ("solve --shoe 9,9,9,9,9,9,9,9,9,9 --decks 2", "one of them"),
        ("solve --precision 0", "precision"),
        ("solve --precision nan", "precision"),
        ("solve --seed -1", "seed"),
        ("solve --sede 1", "--sede"),
        ("solve -o table.doc", "extension"),
        ("simulate --rounds 1e30", "rounds"),
        ("simulate --strategy optimal", "give basic"),
        ("simulate --strategy table.nc -o table.nc", "input"),
        ("show missing.nc", "cannot read"),
        ("show .", "cannot read"),
        ("check table.nc --decks 6", "--decks"),
        ("hand 10,6", "upcard"),
        ("hand K,Q,5 2", "bust"),
        ("hand AAAA A --decks 1", "5 aces"),
        ("sweep", "needs a rule"),
        ("sweep --vary decks", "decks=1,2,6"),
        ("sweep --vary das=maybe", "yes or no"),
        ("sweep --vary decks=1 --vary decks=2", "twice"),
        ("sweep --vary decks=1..400 --vary split-hands=1..400", "100,000"),
    ],
)
def test_bad_input_exits_2_with_its_cause(bjlab, stored, line, cause):
    assert bjlab(line).refused(cause)


def test_a_result_that_is_no_table_is_called_so(bjlab):
    bjlab("bust -o odds.nc")
    assert bjlab("check odds.nc").refused("kind 'table' is needed")


def test_an_unwritable_destination_is_reported_before_the_work(bjlab, monkeypatch):
    monkeypatch.setattr(solve_command, "solution_of", pytest.fail)
    assert bjlab("solve -o nowhere/table.nc").refused("no folder nowhere")


@pytest.mark.parametrize(
    ("line", "module", "name"),
    [
        ("solve --precision 0.000001", solve_command, "solution_of"),
        ("simulate --rounds 1e13", simulate_command, "simulate"),
    ],
)
def test_a_long_run_shows_an_estimate_first(bjlab, monkeypatch, line, module, name):
    def interrupt(*arguments, **settings):
        raise KeyboardInterrupt

    monkeypatch.setattr(module, name, interrupt)
    code, _, err = bjlab(f"{line} --jobs 1")
    assert code == 130
    assert re.match(r"Estimate: .* about \d+ (hours|days)", err)
