"""`trip`, and the seats and net results of `simulate`."""

from pathlib import Path

import pandas as pd
import pytest

from bjlab.solver import price_ramp, simulate_counting, trip
from bjlab.tables import InputError, export, load, report, save
from support import reference

TRIP = "trip --hours 2 --rounds-per-hour 60 --unit 25 --bankroll 250 --trips 2000 --seed 1"


def test_the_screen_the_json_and_the_files_agree_with_the_library(bjlab):
    result = trip(rounds=120, unit=25, bankroll=250, trips=2000, seed=1)
    fields = bjlab(f"{TRIP} --json").json
    screen = bjlab(f"{TRIP} -o t.nc -o t.csv -o t.svg").out
    for key in ("mean", "sd", "behind", "behind_stderr", "ruin", "ruin_stderr"):
        assert fields[key] == result[key] == load("t.nc")[key]
    assert fields["quantiles"]["0.95"] == result.quantiles.sel(share=0.95)
    assert pd.read_csv("t.csv").quantiles.tolist() == list(fields["quantiles"].values())
    for figure in (f"{fields['ruin']:.2%}", f"{fields['ruin_high']:.2%}", f"${fields['sd']:.2f}"):
        assert figure in screen
    assert f"${abs(fields['mean']) / 2:.2f}" in screen
    assert "Ruined by then" in Path("t.svg").read_text("utf-8")


def test_the_answer_comes_first_and_a_flat_bet_may_be_typed_as_one(bjlab):
    line = "trip --blackjack-pays 1:1 --bankroll 250 --trips 2000 --seed 1"
    figures = bjlab(f"{line} --unit 25 --json").json
    answer = " ".join(bjlab(f"{line} --bet 25").out.split("\n\n")[0].split())
    assert answer.startswith(
        f"On average you can expect to lose ${-figures['mean']:.2f} on this trip."
    )
    assert f"lose the whole $250 on {figures['ruin']:.0%} of trips" in answer
    assert figures["quantiles"]["0.01"] < -250
    assert "A loss can pass the bankroll, because" in answer


def test_a_mean_of_unknown_sign_is_given_with_its_interval():
    result = load(reference.DATA / "format-2" / "trip.nc")
    assert "may be from -$1.98 to +$2.66" in report(result).blocks[0]


def test_a_counters_trip_needs_no_file(bjlab):
    line = "trip --indices illustrious-18 --ramp -1:0,0:1,2:4 --others 1 --trips 100"
    screen = bjlab(f"{line} -o fan.png").out
    assert "17 indices, insurance from +3" in screen
    assert "1 spot behind 1 other" in screen
    assert "$0, $1 at 0, $4 at +2" in screen
    assert "Ruined" not in screen
    assert bjlab(f"{line} --json").json["ruin"] is None


def test_a_stored_ramp_is_shown_in_dollars(bjlab):
    run = simulate_counting(rounds=1e4, seed=1)
    save(price_ramp(run, {0: 1, 1: 5 / 3, 2: 8}, unit=15), "bets.nc")
    assert "$15, $25 at +1, $120 at +2" in bjlab("trip --ramp bets.nc --trips 100 -o fan.svg").out
    assert "$15, $25 at +1, $120 at +2" in Path("fan.svg").read_text("utf-8")


def test_simulate_gives_net_results_and_the_covariance(bjlab):
    alone = bjlab("simulate --rules LS --rounds 1e5 --json -o pays.csv -o pays.png").json
    assert alone["covariance"] is None
    assert {"-2", "-0.5", "0", "1.5"} < alone["payoffs"].keys()
    assert sum(alone["payoffs"].values()) == pytest.approx(1)
    shares = pd.read_csv("pays.csv").payoff_share.tolist()
    assert shares == pytest.approx(list(alone["payoffs"].values()))
    line = "simulate --spots 2 --others 3 --rounds 1e5 --seed 1"
    assert f"{bjlab(f'{line} --json').json['covariance']:.4f} ±" in bjlab(line).out


def test_count_simulate_seats_a_table(bjlab):
    fields = bjlab("count simulate --spots 2 --others 1 --rounds 1e5 --json").json
    assert (fields["spots"], fields["others"]) == (2, 1)
    assert fields["spot_covariance"] == pytest.approx(0.48, abs=0.05)


def test_a_run_stored_without_net_results_cannot_draw_them(tmp_path):
    with pytest.raises(InputError, match="simulate it again"):
        export(load(reference.DATA / "format-1" / "shoes.nc"), tmp_path / "pays.png")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("trip --spots 5 --others 3", "7 seats"),
        ("trip --enter 60 --rules 6D --trips 100 --seed 1", "the count never reached 60"),
        ("trip --ramp 0:0,60:1 --rules 6D --trips 100 --seed 1", "no hand was played"),
        ("trip --rounds 1e12", "rounds in a trip"),
        ("trip --indices sweet-16", "give illustrious-18"),
        ("trip --indices fab-4 --system KO", "for Hi-Lo"),
        ("trip -o fan.html", "extension"),
        ("simulate --spots 1.5", "whole number"),
    ],
)
def test_bad_input_is_refused(bjlab, line, cause):
    assert bjlab(line).refused(cause)
