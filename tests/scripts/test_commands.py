"""The main commands, as a user types them."""

import csv
import re
from importlib import metadata
from pathlib import Path
from unittest import mock

import pytest

from bjlab.scripts.commands import solve as solve_command
from bjlab.tables import Rules, load, save
from bjlab.tables.write.labels import rules_in_brief
from support import reference

ROUGH = "--precision 0.02 --tolerance 0.01 --seed 1 --rounds 1e6"


@pytest.fixture
def stored(bjlab, rough_table):
    save(rough_table, "table.nc")
    return rough_table


def test_solve_prints_the_chart_stores_it_and_checks_it(bjlab, rough_table):
    code, out, _ = bjlab(f"solve {ROUGH}")
    assert code == 0
    assert load("strategy.nc").identical(rough_table)
    assert out.startswith("Play by this chart, and the house edge is 0.19%: you lose $0.19")
    assert re.search(r"^11 +(Dh\*? +){9}", out, re.MULTILINE)
    assert re.search(r"^A,7 .*\*$", out, re.MULTILINE)
    for text in (
        "Hard",
        "Soft",
        "Pair",
        "double, else hit",
        "a tie",
        rules_in_brief(Rules())[:20],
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
    code, out, _ = bjlab("check table.nc --rounds 1e6 --seed 1 -o report.md")
    assert code == 1
    assert out.startswith("Check failed.")
    assert "hard 11 v 6: the play is S, but its values call for Dh" in out
    summary = Path("report.md").read_text("utf-8")
    assert "**Check failed.**" in summary
    assert "- hard 11 v 6: the play is S" in summary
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
    assert out.startswith(
        f"Judging by 1,000,000 rounds, the house edge is {-result['adjusted_ev']:.2%}"
    )
    assert "more rounds to be sure" not in " ".join(out.split())
    assert "more rounds to be sure" in " ".join(bjlab("simulate --rounds 100 --seed 1").out.split())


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


def test_sweep_prints_and_writes_every_game(bjlab):
    line = "sweep --vary decks=7..8,inf --vary Double=any,D9 --vary resplit-aces=no,yes"
    out = bjlab(f"{line} -o games.csv -o games.nc").out
    best = r"In the best game \(7 decks, double on any two cards, resplit aces\), the house edge"
    assert re.match(rf"{best} is 0\.3\d%", " ".join(out.split()))
    assert "Base rules    dealer stands on soft 17, blackjack pays 3:2\n" in out
    assert bjlab("show games.nc").out == out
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
        ("check table.nc -o table.nc", "input"),
        ("check table.nc -o check.html", "extension"),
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
    monkeypatch.setattr(solve_command, "solve_game", pytest.fail)
    assert bjlab("solve -o nowhere/table.nc").refused("no folder nowhere")


def test_the_table_is_stored_if_its_check_is_interrupted_as_it_starts(
    bjlab, monkeypatch, rough_table
):
    monkeypatch.setattr(solve_command, "CheckDeal", mock.Mock(side_effect=KeyboardInterrupt))
    assert bjlab(f"solve {ROUGH}").code == 130
    assert load("strategy.nc").identical(rough_table)


def test_the_chart_is_printed_and_stored_before_the_verdict_is_awaited(bjlab, monkeypatch):
    monkeypatch.setattr(solve_command, "judge_table", mock.Mock(side_effect=KeyboardInterrupt))
    code, out, _ = bjlab("solve --method exact --rounds 1e4")
    assert code == 130
    assert re.search(r"^11 +(Dh +){9}", out, re.MULTILINE)
    assert Path("strategy.nc").exists()


def test_the_exact_ev_has_the_digits_of_the_figure_that_it_is_set_against(bjlab):
    out = bjlab("solve --method exact --decks inf --rounds 1e6 --seed 1").out
    exact, dealt = (re.search(rf"{name} +(\S+)", out)[1] for name in ("Exact EV", "Whole shoes"))
    assert len(exact) == len(dealt) > len("-0.5117%")
    assert "Cut card" not in out and "a shoe" not in out
