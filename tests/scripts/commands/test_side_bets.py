import csv
import json
from pathlib import Path

import pytest

from bjlab.solver.side_bets import odds as dealing
from bjlab.tables import load, plot
from bjlab.tables.side_bets.named import NAMED_BETS

COUNT = "side over-13 --count --rounds 2e4 --seed 1"


def test_no_name_lists_the_twelve(bjlab):
    assert [line.split()[0] for line in bjlab("side").out.splitlines()[-12:]] == list(NAMED_BETS)
    assert len(json.loads(bjlab("side --json").out)["bets"]) == 12


def test_the_par_table_is_printed_and_written(bjlab):
    out = bjlab("side perfect-pairs --decks 8 -o a.csv -o a.nc").out
    assert "perfect 25 to 1 1.686747% 59.29 +42.1687%" in " ".join(out.split())
    assert "4.0964%" in out
    assert out.startswith("On average, perfect-pairs costs $4.10 per $100 bet. It wins 7.47%")
    assert out == bjlab("side perfect-pairs --decks 8").out
    rows = list(csv.DictReader(Path("a.csv").read_text("utf-8").splitlines()))
    assert [float(row["chance"]) for row in rows] == load("a.nc").chance.values.tolist()


@pytest.mark.parametrize(
    ("line", "favours"),
    [("match-the-dealer --rules spanish-21", True), ("royal-match --pays 3,3 --decks inf", False)],
)
def test_a_bet_is_put_in_words_and_said_to_favour_the_player_if_it_does(bjlab, line, favours):
    out = " ".join(bjlab(f"side {line}").out.split())
    assert ("player's favour" in out) == (
        "gains $" in out
    ) == favours and "player's first two cards" in out


def test_json_has_the_pays_and_the_shoe_that_were_asked_for(bjlab):
    fields = json.loads(bjlab("side royal-match --decks 1 --pays 30,5:2 --without Qh --json").out)
    royal = {"outcome": "royal", "pays": 30, "chance": pytest.approx(6 / 51 / 50)}
    assert (fields["outcomes"][0], fields["outcomes"][1]["pays"]) == (royal, 2.5)
    assert fields.keys() >= {"ev", "house_edge", "sd", "hit_frequency"}


def test_a_check_gives_its_verdict_as_the_exit_code(bjlab, monkeypatch):
    passed = bjlab("side over-13 --rounds 1000 --seed 1")
    assert (passed.code, "Check passed" in passed.out) == (0, True)
    monkeypatch.setattr(dealing, "FALSE_ALARM", 2)
    failed = bjlab("side over-13 --rounds 1000 --seed 1 --json")
    assert (failed.code, json.loads(failed.out)["passed"]) == (1, False)


def test_a_count_is_printed_drawn_and_given_as_json(bjlab):
    out, fields = bjlab(f"{COUNT} -o a.nc").out, json.loads(bjlab(f"{COUNT} --json").out)
    trigger = f"+{fields['tagged']['trigger']}"
    assert f"bet at {trigger} or more" in out
    assert f"wins about {fields['perfect']['win_per_100']:.3g} units" in out.splitlines()[0]
    assert (
        f"Betting from {trigger} wins"
        in plot(load("a.nc")).axes[0].get_legend().texts[0].get_text()
    )
    assert max(map(len, out.splitlines())) <= 80
    assert fields["effects"]["Qh"] < 0 < fields["effects"]["As"]
    for counter in ("perfect", "tagged"):
        assert fields[counter].keys() >= {"frequency", "edge", "win_per_100", "win_stderr"}


@pytest.mark.parametrize(
    "options", ["--seed 1", "--tags hi-lo", "--penetration 0.5", "--soft17 hit", "--no-das"]
)
def test_an_option_with_no_effect_is_noted(bjlab, options):
    assert "no effect" in bjlab(f"side over-13 {options}").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("blazing-7s", "no side bet"),
        ("--count", "name a bet"),
        ("over-13 --pays 1,2", "takes 1 pay"),
        ("over-13 --pays 3:0", "no pay"),
        ("over-13 --pays even", "no pay"),
        ("over-13 -o a.png", "extension"),
    ],
)
def test_bad_input_is_told_its_cause(bjlab, line, cause):
    outcome = bjlab(f"side {line}")
    assert (outcome.code, cause in outcome.err) == (2, True)
