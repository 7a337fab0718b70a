import csv
import re
import shutil
from pathlib import Path

import pytest

from bjlab.solver import find_indices, price_ramp, simulate_counting
from bjlab.tables import Rules, export, load, save
from bjlab.tables.counting.systems import CountingSystem

STORED_GAME = "--decks 1 --system zen --rounding truncate --penetration 0.7"


@pytest.fixture(scope="module")
def _stored(tmp_path_factory):
    folder, system = tmp_path_factory.mktemp("count"), CountingSystem("Zen", rounding="truncate")
    indices = find_indices(Rules(decks=1), system, rounds=3e5, penetration=0.7, seed=1)
    save(indices, folder / "indices.nc")
    save(simulate_counting(indices=indices, rounds=3e6, seed=1), folder / "run.nc")
    return folder


@pytest.fixture
def count(bjlab, _stored):
    """Run a `count` command in a folder that holds indices.nc and run.nc."""
    shutil.copytree(_stored, ".", dirs_exist_ok=True)
    return lambda line: bjlab(f"count {line}")


def sheet(name):
    return list(csv.DictReader(Path(name).read_text("utf-8").splitlines()))


def test_removal_prints_each_rank_and_how_well_the_tags_do(count):
    out = count("removal -o removal.csv").out
    assert "A -1 -0.28361%" in " ".join(out.split())
    assert "Insurance correlation  0.760" in out
    assert "Playing efficiency     0.51" in out
    assert float(sheet("removal.csv")[3]["effect"]) == pytest.approx(0.003805228938, abs=1e-9)


def test_tags_may_start_with_a_minus_sign(count):
    result = count("removal --tags -1,.5,1,1,1.5,1,.5,0,-.5,-1 --split-hands 1 --json").json
    assert (result["system"], result["cards"][-1]["tag"]) == ("Halves", -1)


def test_tags_copied_from_a_book_are_read_and_their_order_is_named(bjlab):
    line = "count simulate --rounds 10 --json --tags"
    printed = bjlab(line, "\N{MINUS SIGN}1 +1 +1 +1 +1 +1 0 0 0 \N{MINUS SIGN}1")
    assert (printed.json["system"], printed.err) == ("Hi-Lo", "Wrote counts.nc\n")
    assert "tags go ace first" in bjlab(line, "1,1,1,1,1,0,0,0,-1,-1").err


def test_top_keeps_the_best_indices_and_insurance(count, bjlab):
    every = bjlab("show indices.nc --json").json
    line = f"indices {STORED_GAME} --rounds 3e5 --seed 1"
    out = count(f"{line} --top 3 -o top.nc -o top.csv").out
    best = bjlab("show top.nc --json").json
    assert "Zen, true count truncated" in out and "seed 1" in out
    assert "{hand} v {upcard} {play} {below}".format(**best["indices"][0]) in " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80
    assert best["indices"] == every["indices"][:3]
    assert best["indices"][0].keys() >= {"hand", "upcard", "index", "play", "below", "stderr"}
    assert best["insurance"] == every["insurance"] == load("top.nc").insurance
    assert isinstance(best["insurance"], int)
    hands = ["insurance", *(index["hand"] for index in best["indices"])]
    assert [row["hand"] for row in sheet("top.csv")] == hands


def test_indices_are_printed_with_how_they_were_made(count):
    out = count("indices --rounds 3e5 --seed 7 --rounding round --deck-estimate half").out
    assert "Hi-Lo, true count rounded, decks to the nearest half" in out
    assert "seed 7" in out
    assert "hard 16 v 10 S H" in " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80


def test_a_game_without_naturals_has_no_insurance(count):
    assert count("indices --rules classroom --rounds 1e4 --json").json["insurance"] is None
    assert "no insurance" in count("simulate --indices indices.nc --no-naturals --rounds 10").out


def test_simulate_follows_the_file_unless_overridden(count):
    def settings(options):
        result = count(f"simulate --indices indices.nc --rounds 1e4 --json {options}").json
        assert sum(row["rounds"] for row in result["counts"]) == 10_000
        return result["rules"]["decks"], *map(result.get, ("system", "rounding", "penetration"))

    assert settings("") == settings("--system zen") == (1, "Zen", "truncate", 0.7)
    assert settings("--decks 2 --rounding floor --penetration 0.5") == (2, "Zen", "floor", 0.5)


def test_simulate_says_where_a_running_count_starts(count):
    outcome = count("simulate --system KO --decks 6 --rounds 1e5 -o ko.svg")
    assert "KO, running count from -20" in outcome.out
    assert Path("ko.svg").read_text("utf-8").startswith("<?xml")


def test_a_stored_run_is_shown_with_its_strategy_and_the_rounds_watched(count, bjlab):
    dealt = count("simulate --strategy stand-at-17 --enter 1 --rounds 1e4 --seed 1 --json").json
    assert bjlab("show counts.nc --json").json == dealt | {"seconds": None}
    assert dealt["rounds"] == 10_000 > sum(row["rounds"] for row in dealt["counts"])
    assert "stand-at-17, no indices, no insurance" in bjlab("show counts.nc").out


def test_rare_counts_between_common_ones_are_left_off_the_screen(count):
    out = count("simulate --decks 1 --penetration 1 --rounds 1e5 --seed 1").out
    shares = [float(share) for share in re.findall(r"(?m)^ *[+-]?\d+ +([\d.]+)%", out)]
    assert min(shares) >= 0.1
    assert sum(shares) > 95


def test_a_short_run_claims_no_more_than_it_knows(count):
    assert count("simulate --rounds 1").out.count("unknown") == 1
    for rounds in (3, 1000):
        count(f"simulate --rounds {rounds} --seed 1 -o short.nc")
        assert "too short to tell" in count("bet short.nc").err
    assert count("bet run.nc --ramp 0:1,4:8").err == ""


def test_bet_prints_the_price_of_a_ramp_and_draws_it(count):
    priced = price_ramp("run.nc", {-1: 0, 0: 1, 4: 6}, bankroll=300)
    line = "bet run.nc --ramp -1:0,0:1,4:6 --bankroll 300"
    result, out = count(f"{line} --json").json, count(f"{line} -o bets.png -o bets.csv").out
    for name in ("win_per_100", "ci_low", "sd", "advantage", "n0", "score", "risk_of_ruin"):
        assert result[name] == priced[name].item()
    assert f"{priced.n0.item():,.0f} ({priced.n0_low.item():,.0f} to " in out
    assert Path("bets.png").read_bytes().startswith(b"\x89PNG")
    assert {row["bet"] for row in sheet("bets.csv")} == {"0.0", "1.0", "6.0"}


def test_the_best_ramp_can_be_typed_back(count):
    best = count("bet run.nc --spread 1-8 --bankroll 400 --json").json
    assert best == count(f"bet run.nc --ramp {best['ramp']} --bankroll 400 --json").json
    assert best["score"] > count("bet run.nc --json").json["score"]


def test_runs_are_set_side_by_side_in_dollars(count):
    count("simulate --rules 2D --rounds 1e6 --seed 1 -o two.nc")
    options = "--spread 1-8 --unit 25 --chip 5 --ruin 2% --rounds-per-hour 80"
    runs = count(f"bet run.nc two.nc {options} --json").json["runs"]
    assert [run.pop("file") for run in runs] == ["run.nc", "two.nc"]
    assert runs[1] == count(f"bet two.nc {options} --json").json
    out = count(f"bet run.nc two.nc {options}").out
    (line,) = (line for line in out.splitlines() if line.startswith("Win per hour of 80"))
    assert re.findall(r"\+\$([\d.]+)", line) == [f"{run['win_per_hour']:.2f}" for run in runs]
    assert max(map(len, out.splitlines())) <= 80


def test_show_prints_indices_on_the_chart_and_draws_their_card(count, bjlab):
    found = load("indices.nc")
    out = bjlab("show indices.nc -o card.pdf").out
    assert f"Insure at +{found.insurance.item():.0f} or above" in " ".join(out.split())
    chart = out[out.index("Hard") : out.index("A divided cell")]
    assert len(re.findall(r"\b[SHDPR][shp]? [+-]?\d", chart)) == found.sizes["entry"]
    assert max(map(len, out.splitlines())) <= 80
    assert Path("card.pdf").read_bytes().startswith(b"%PDF")
    assert len(bjlab("show indices.nc --json").json["indices"]) == found.sizes["entry"]
    assert bjlab("show indices.nc --values").refused("is for a table")


def test_a_losing_game_and_a_short_bankroll_are_named(count):
    count("simulate --rules 6D --blackjack-pays 1:1 --rounds 1e6 --seed 1 -o bad.nc")
    losing = count("bet bad.nc --spread 1-2 --bankroll 500")
    assert "no ramp within this spread wins" in losing.err
    assert "Risk of ruin 100%" in " ".join(losing.out.split())
    assert "no ramp within this spread wins" in count("bet bad.nc --spread 1-2").err
    assert count("bet bad.nc --json").json["n0"] is None
    assert "too small for the spread" in count("bet run.nc --spread 4-32 --bankroll 40").err


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("removal --decks inf", "cannot be counted"),
        ("removal --system zen --tags 1,2", "give one of them"),
        ("indices --decks inf", "cannot be counted"),
        ("indices --top -1", "top must be"),
        ("indices --penetration 75", "penetration must be"),
        ("indices -o indices.html", "extension must be"),
        ("simulate --decks 100", "16 decks"),
        ("simulate --strategy composition", "has no chart"),
        ("simulate --indices run.nc", "'indices' is needed"),
        ("simulate --indices indices.nc --system KO", "made with Zen, not KO"),
        ("simulate --indices indices.nc -o indices.nc", "this command's input"),
        ("simulate --indices missing.csv", "cannot read"),
        ("bet indices.nc", "'counts' is needed"),
        ("bet run.nc --system hi-lo", "made with Zen, not Hi-Lo"),
        ("bet run.nc --decks 6", "--decks"),
        ("bet run.nc --ramp 0:1 --spread 1-4", "give one of them"),
        ("bet run.nc --ramp 0:0,200:1", "bets on none"),
        ("bet run.nc --ruin 2", "as in 2% or 0.02"),
        ("bet run.nc --unit 0", "unit must be"),
        ("bet run.nc --rounds-per-hour -1", "per hour must be"),
        ("bet run.nc --spread 1-2 --unit 10 --chip 25", "make no bet from 10 to 20"),
        ("bet run.nc --spread 1-8 --unit 25 --bankroll 100", "cannot cover a bet of 200"),
        ("bet run.nc --spread 1-8 --bankroll 20 --ruin 1%", "the safest needs"),
        ("bet run.nc run.nc -o both.png", "one run"),
        ("bet run.nc missing.nc", "missing.nc"),
        ("bet run.nc --spread 12", "as in 1-12"),
        ("bet run.nc --spread 12-1", "greatest bet"),
        ("bet run.nc --spread 1-12 --bankroll 5", "cannot cover"),
        ("bet run.nc --spread 0-1 --bankroll 1", "sits out every round"),
    ],
)
def test_bad_input_is_refused(count, line, cause):
    assert count(line).refused(cause)


def test_a_sheet_of_indices_plays_as_its_stored_result_does(count):
    export(load("indices.nc"), "indices.csv")
    line = "simulate --rounds 1e5 --seed 1 --json --indices"
    stored, typed = count(f"{line} indices.nc"), count(f"{line} indices.csv {STORED_GAME}")
    assert typed.json["counts"] == stored.json["counts"]
    assert "records no system or rules; it is played as Zen" in typed.err
