"""`count compare`, the unit that it finds, and what other commands make of its files."""

import math
import re
from pathlib import Path

import pytest

from bjlab.solver import best_ramp, compare_games, price_ramp, simulate_counting
from bjlab.solver.counting.best_ramps import Limits, best_stakes
from bjlab.tables import AssumptionWarning, load, report, save
from bjlab.tables.counting.bet_reports import tied_ranks
from support import reference

STAKES = "--spread 1-12 --bankroll 15000 --ruin 5% --table 10-500 --chip 5"
RANKED = reference.DATA / "format-3" / "comparison.nc"


@pytest.fixture(scope="module")
def run():
    return simulate_counting("1D", rounds=1e6, seed=1)


def test_games_are_ranked_and_their_files_serve_other_commands(bjlab):
    line = f"count compare {STAKES} --penetration 0.5 --rounds 2e5 --seed 1 --json -o out"
    Path("out").mkdir()
    for rank in (1, 2):
        Path(f"out/compare-{rank}-bet.nc").touch()
    outcome = bjlab(line, "1D 1:1", "1D")
    assert outcome.err.endswith(f"earlier comparison: {Path('out/compare-2-bet.nc')}\n")
    best, losing = outcome.json["games"]
    assert (best["game"], best["rounds_per_hour"], "reason" in best) == ("1D", 100, False)
    assert (losing["win_per_hour"], losing["reason"][:7]) == (None, "no ramp")
    assert best["indices"] == load("out/compare-1-indices.nc").sizes["entry"] > 40
    assert load("out/compare-1-indices.nc").rounds == 3e6  # As at the default --rounds
    assert load("out/compare.nc").win_per_hour[0] == best["win_per_hour"]
    own = f"--ramp {best['ramp']} --unit {best['unit']} --bankroll 15000 --ruin 5%"
    again = bjlab(f"count bet out/compare-1-run.nc {own} --json").json
    assert again["risk_of_ruin"] <= 0.05
    for key in ("win_per_hour", "score_low", "advantage_high", "kelly_bankroll_low"):
        assert again[key] == pytest.approx(best[key])
    short = "trip --trips 100 --seed 1 --json"
    stored = bjlab(f"{short} --ramp out/compare-1-bet.nc").json
    typed = f"{own.removesuffix('--ruin 5%')} --indices out/compare-1-indices.nc"
    assert stored == bjlab(f"{short} {typed}").json
    assert bjlab(f"{short} --ramp out/compare-1-bet.nc --bankroll 500").json["bankroll"] == 500
    runs = (
        "count bet out/compare-2-run.nc out/compare-1-run.nc --spread 1-4 --bankroll 900 --ruin 5%"
    )
    unserved, served = bjlab(f"{runs} --rounds-per-hour 100,60 --json").json["runs"]
    assert (unserved["reason"][:7], served["rounds_per_hour"]) == ("no ramp", 60)
    assert "no ramp" in bjlab(runs).out


def test_a_real_player_wins_what_the_separate_steps_give(bjlab):
    player = {"indices": "illustrious-18+fab-4", "enter": 1, "leave": -1, "others": 6, "seed": 1}
    line = "count compare LS --rounds 3e5 " + " ".join(f"--{k} {v}" for k, v in player.items())
    (row,) = bjlab(f"{line} --json").json["games"]
    run = simulate_counting("LS", rounds=3e5, **player)
    assert (row["indices"], row["rounds_per_hour"]) == (run.indices, 52.5)
    ramp = {count["count"]: count["bet"] for count in row["counts"]}
    assert row["win_per_hour"] == price_ramp(run, ramp, unit=row["unit"]).win_per_hour
    from_text = price_ramp(run, row["ramp"], unit=row["unit"])  # Its bets have ten digits.
    assert row["win_per_hour"] == pytest.approx(from_text.win_per_hour.item(), rel=1e-9)
    bets = [round(row["unit"] * count["bet"], 4) for count in row["counts"]]
    assert not any(bet % 5 for bet in bets)
    screen = " ".join(bjlab(line).out.split())
    assert f"LS 75% {run.indices} 52.5 $" in screen
    assert "entering at +1, leaving at -1" in screen
    assert "assumes a player who makes no errors" in screen


def test_top_keeps_the_indices_that_gain_most_at_the_big_bets():
    results = {}
    ranked = compare_games(
        ["6D"], top=6, rounds=1e5, seed=1, keep=lambda _, each: results.update({each.kind: each})
    )
    assert ranked["indices"].item() == results["counts"].indices == 6
    assert (results["indices"]["index"] >= 0).all()


def test_games_with_no_ramp_are_ranked_by_their_score():
    runs = {}
    games = ["6D 1:1", "6D 6:5", "6D", "2D"]
    settings = {"indices": "fab-4", "bankroll": 100, "rounds": 1e6, "seed": 1}
    with pytest.warns(AssumptionWarning):
        ranked = compare_games(games, keep=runs.__setitem__, **settings)
    assert ranked.game.values.tolist() == games[::-1]
    assert ranked.win_per_hour.isnull().all()
    assert ranked.score[0] == price_ramp(runs[4], best_ramp(runs[4], (1, 12))).score
    assert ranked.score[-1].isnull()


@pytest.mark.parametrize(
    ("table", "chip", "spread"), [(None, 5, (1, 12)), ((10, 50), 5, (1, 5)), ((2, 100), 1, (1, 12))]
)
def test_the_table_sets_the_default_chip_and_cuts_the_spread(table, chip, spread):
    limits = Limits.of((1, 12), 10_000, 0.05, table, chip=None)
    assert (limits.chip, limits.allowed_spread()) == (chip, spread)


@pytest.mark.slow
def test_the_screen_scales_the_pace_and_names_a_tie(bjlab):
    out = bjlab(f"count compare 1D 1D {STAKES} --spots 1,2 --rounds 2e5 --seed 1 -o all.csv").out
    assert re.search(r"1D, 2 spots 75% \d+ 66.7 \$", " ".join(out.split()))
    assert "cannot be told apart" in " ".join(out.split())
    assert max(map(len, out.splitlines())) <= 80


def test_large_sums_leave_room_for_the_game_and_a_doubtful_win_is_named(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    ranked = load(RANKED).isel(game=[0, 0]).assign_coords(game=["spanish-21"] * 2)
    for name in ("win_per_hour", "win_per_hour_high", "sd_per_hour"):
        ranked[name] *= 1e6
    ranked["indices"] = "game", [100, 100]
    ranked["ci_low"].values[:] = [0.1, -0.1]
    out = str(report(ranked))
    assert len(re.findall(r"(?m)^\d +spanish-21 ", out)) == 2
    assert "need more --rounds: 2." in " ".join(out.split())


@pytest.mark.parametrize(
    ("games", "is_noted"),
    [
        (["spanish-21", "H17"], True),
        (["6D", "H17", "LS"], True),
        (["S17", "H17"], False),
        (["6D", "spanish-21"], False),
        (["6D H17", "LS"], False),
    ],
)
def test_the_words_of_one_game_without_quotes_are_noted(bjlab, games, is_noted):
    err = bjlab("count compare --spots 8", *games).err
    assert (f'"{" ".join(games)}"' in err) == is_noted


def test_two_games_are_told_apart_by_the_error_of_their_difference():
    ranked = load(RANKED).isel(game=[0, 0, 0, 0])
    ranked["win_per_hour"].values[:] = [30, 25.1, 20.2, math.nan]
    ranked["win_per_hour_high"].values[:] = [33, 29.1, 22.2, math.nan]
    assert tied_ranks(ranked) == [[2], [1], [], []]
    ranked["win_per_hour"].values[1:] = math.nan
    ranked["score"].values[:] = [30, 30, 29, 9]
    ranked["score_high"].values[:] = [31, 31, 30, 10]
    assert tied_ranks(ranked) == [[], [3], [2], []]


@pytest.mark.parametrize("spread", [(1, 6), (0, 6)])
def test_no_unit_wins_more_within_the_risk_and_the_table(run, spread):
    risk = {"bankroll": 9000, "ruin": 0.05}
    unit, ramp = best_stakes(run, Limits.of(spread, posted=(15, 200), chip=5, **risk))
    bets = [round(unit * bet, 6) for bet in ramp.values() if bet]
    assert unit <= min(bets) and max(bets) <= min(200, 6 * unit) and unit >= 15
    assert not any(bet % 5 for bet in bets)
    best = price_ramp(run, ramp, unit=unit, **risk)
    assert best.risk_of_ruin <= 0.05
    for other in (15, 20, 25):
        rival = best_ramp(run, (1, 6), unit=other, chip=5, **risk)
        assert price_ramp(run, rival, unit=other).win_per_hour <= 1.01 * best.win_per_hour


def test_a_trip_says_what_a_stored_ramp_does_not_record(bjlab):
    save(price_ramp(simulate_counting(strategy="stand-at-17", rounds=1e4, seed=1)), "own.nc")
    assert "another strategy" in bjlab("trip --trips 100 --ramp own.nc").err
    old = reference.DATA / "format-2" / "bets.nc"
    assert "does not record its run's indices" in bjlab("trip --trips 100 --ramp", old).err
    assert bjlab("trip --ramp own.nc -o own.nc").refused("this command's input")
    assert bjlab("trip --ramp", RANKED).refused("'bets' is needed")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("6D double-exposure", "hidden hole card"),
        ("6D 20D", "16 decks"),
        ("6D --penetration 0.5,75", "penetration must be"),
        ("6D --table 500-10", "greatest bet must be"),
        ("6D --table 10", "as in 10-500"),
        ("6D --table 11-14 --chip 5", "make no bet"),
        ("6D --table 25-500 --bankroll 20", "cannot cover"),
        ("6D 2D --rounds-per-hour 100,90,80", "one for each game"),
        ("6D --indices fab-4 --top 3", "give it or the indices"),
        ("6D --indices fab-4 --system Zen", "for Hi-Lo"),
        ("6D --top -1", "top must be"),
        ("6D --enter 1 --leave 2", "leave at once"),
        ("6D --spots 1,8", "spots must be"),
        ("6D -o games.html", "extension"),
    ],
)
def test_bad_input_is_refused_before_any_dealing(bjlab, line, cause):
    assert bjlab(f"count compare {line} --rounds 1e9").refused(cause)
