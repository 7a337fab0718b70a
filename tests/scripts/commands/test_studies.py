import csv
import re
import signal
from pathlib import Path

import pytest

from bjlab.scripts import race
from bjlab.solver.studies import evolving as evolution
from bjlab.solver.studies import racing
from bjlab.tables import load
from support.slow import slow_but

EVOLVE = "evolve --population 6 --rounds 200 --generations 2 --seed 1"
STUDIES = {
    "sweep": "threshold --experiments 50 --seed 1",
    "one total": "threshold --stand-at 16 --seed 1",
    "one shoe": "threshold --stand-at 16 --experiments 1 --shoes 1 --seed 1",
    "busts": "hit-until-bust --games 1000 --seed 1",
    "one game": "hit-until-bust --games 1 --seed 1",
    "evolve": EVOLVE,
}


@pytest.mark.parametrize("study", slow_but(STUDIES, "one shoe", "one game", "evolve"))
def test_a_study_prints_stores_and_draws(bjlab, study):
    line = STUDIES[study]
    result = bjlab(f"{line} -o a.nc -o a.csv -o a.svg")
    assert result.code == 0
    assert "seed 1" in result.out
    assert "nan" not in result.out
    assert load("a.nc").seed == "1"
    assert "<svg" in Path("a.svg").read_text("utf-8")
    assert bjlab(f"{line} --json").json["seed"] == 1


def test_one_threshold_shows_an_experiment_and_the_spread_of_all(bjlab):
    (row,) = bjlab(f"{STUDIES['one total']} --json").json["rows"]
    screen = bjlab(STUDIES["one total"]).out
    prose = " ".join(screen.split())
    assert prose.startswith(f"Standing at 16 lost ${-row['per_shoe']:.2f} a shoe")
    shoes, mean = re.search(r"shoe by shoe: (.*)\. Its mean is (\S+) per shoe", prose).groups()
    assert list(map(float, shoes.split(","))) == row["first_experiment"]
    assert mean == f"{sum(row['first_experiment']) / 12:+.2f}"
    names = ("minimum", "first_quartile", "median", "per_shoe", "third_quartile", "maximum")
    assert "Maximum " + " ".join(f"{row[name]:+.2f}" for name in names) in prose
    assert sum(int(count) for _, _, count, *_ in histogram_in(screen)) == 1000


def histogram_in(screen):
    return [line.split() for line in screen.partition("Experiments\n")[2].splitlines()]


@pytest.mark.parametrize("stakes", ["--bet 0.01", "--bet 10000 --decks 100"])
def test_the_histogram_is_legible_at_any_stakes(bjlab, stakes):
    bars = histogram_in(bjlab(f"{STUDIES['one total']} --experiments 30 {stakes}").out)
    assert all(float(low) < float(high) for low, high, *_ in bars)
    assert sum(int(count) for _, _, count, *_ in bars) == 30


def test_a_sweep_names_the_best_and_says_how_sure_it_is(bjlab):
    result = bjlab(f"{STUDIES['sweep']} --json -o rows.csv").json
    assert [row["stand_at"] for row in result["rows"]] == list(range(11, 21))
    assert result["best"] == max(result["rows"], key=lambda row: row["per_shoe"])["stand_at"]
    assert result["rules"]["naturals"] is False
    written = csv.DictReader(Path("rows.csv").read_text("utf-8").splitlines())
    assert [float(row["stderr"]) for row in written] == [row["stderr"] for row in result["rows"]]
    assert "too close to call" in bjlab(STUDIES["sweep"]).out
    assert "Stand at 16. It does best per shoe, clear of 15" in bjlab("threshold --seed 1").out


def test_hit_until_bust_says_where_the_risk_passes_one_half(bjlab):
    one_deck = " ".join(bjlab(f"{STUDIES['busts']} --decks 1").out.split())
    assert one_deck.startswith("From hard 15 up") and "it busts 54.65%" in one_deck
    only_tens = bjlab(f"{STUDIES['busts']} --shoe 0,0,0,0,0,0,0,0,0,20").out
    assert "From hard 20 up" in only_tens
    assert "hard 19" not in only_tens


@pytest.mark.parametrize(
    ("option", "name"),
    [
        ("--decks 1", "1-deck shoe"),
        ("--decks inf", "infinite shoe"),
        ("--shoe 0,0,0,0,0,0,0,0,0,20", "shoe 0,0,0,0,0,0,0,0,0,20"),
    ],
)
def test_hit_until_bust_names_the_shoe_and_no_other_rule(bjlab, option, name):
    screen = bjlab(f"{STUDIES['busts']} {option}").out
    assert f"fresh {name}," in screen
    assert "S17" not in screen


def test_evolve_saves_a_chart_that_other_commands_accept(bjlab):
    result = bjlab(f"{EVOLVE} --decks 6 --json").json
    assert (result["generations"], result["stopped_by"]) == (2, "generations")
    assert bjlab("edge --strategy evolved.nc --json").json["ev"] == pytest.approx(result["ev"])
    assert bjlab("simulate --strategy evolved.nc --rounds 100 --json").json["rules"]["decks"] == 6


@pytest.mark.slow
def test_asking_for_a_picture_leaves_an_earlier_chart_alone(bjlab):
    Path("evolved.nc").write_text("earlier")
    assert "only be printed" in bjlab(f"{EVOLVE} -o fitness.svg").err
    assert Path("evolved.nc").read_text("utf-8") == "earlier"


def test_evolve_marks_its_wrong_cells(bjlab):
    screen = bjlab(f"{EVOLVE} -o chart.nc").out
    assert screen.count("*") == load("chart.nc").wrong.sum() + 1  # And one in the legend
    assert not Path("evolved.nc").exists()


@pytest.mark.parametrize("finished", [0, 1])
def test_ctrl_c_saves_the_best_so_far_if_there_is_one(bjlab, monkeypatch, finished):
    def interrupt(*_):
        raise KeyboardInterrupt

    if finished:
        monkeypatch.setattr(evolution.Breeding, "next_generation", interrupt)
    else:
        monkeypatch.setattr(evolution.Breeding, "random_charts", interrupt)
    result = bjlab(EVOLVE)
    assert result.code == 130
    assert Path("evolved.nc").exists() == ("Stopped by    interrupt" in result.out) == finished


def test_ctrl_c_while_grading_does_not_lose_the_chart(bjlab, monkeypatch):
    real = evolution.grade

    def interrupted(*arguments):
        signal.raise_signal(signal.SIGINT)
        return real(*arguments)

    monkeypatch.setattr(evolution, "grade", interrupted)
    before = signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job has none.
    assert bjlab(EVOLVE).code == 0
    assert signal.signal(signal.SIGINT, before) is signal.default_int_handler
    assert load("evolved.nc").sizes["generation"] == 2


def test_the_race_lists_and_draws_every_method(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(racing, "TRIALS", racing.TRIALS[:1])
    race.command(tmp_path / "race.png", runs=1, generations=1)
    assert (tmp_path / "race.png").read_bytes().startswith(b"\x89PNG")
    screen = capsys.readouterr().out
    answer, grid = screen.split("Method")
    assert answer.startswith("Solving cell by cell ends with the best chart")
    assert (grid.count("Evolving"), grid.count("cell by cell")) == (2, 1)
    rounds = re.search(r"cell by cell +([\d,]+)", grid)[1].replace(",", "")
    assert int(rounds) < 1e5  # A few trials of each deal


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("threshold --stand-at 22", "4 to 21"),
        ("threshold --decks inf", "decks must be"),
        ("threshold --shoes 0", "shoes per experiment"),
        ("threshold --experiments 1e9", "1,000,000"),
        ("threshold --bet 0", "the bet"),
        ("threshold --bet 1e9", "the bet"),
        ("threshold --ace-scoring high", "topor"),
        ("threshold -o a.html", "extension"),
        ("hit-until-bust --games 2.5", "whole number"),
        ("hit-until-bust --confidence 95", "confidence"),
        ("evolve --population 1", "population"),
        ("evolve --population 5 --elite 5", "elite"),
        ("evolve --mutation 5", "mutation"),
        ("evolve --rounds 0", "rounds"),
        ("evolve --generations 0", "generations"),
        ("evolve --seconds -1", "seconds"),
        ("evolve --target-fitness 96", "target fitness"),
        ("evolve -o missing/a.nc", "missing"),
    ],
)
def test_bad_input_is_refused(bjlab, line, cause):
    assert bjlab(line).refused(cause)


def test_hit_until_bust_names_a_spanish_shoe(bjlab):
    assert "a fresh Spanish 2-deck shoe" in bjlab("hit-until-bust --spanish-deck --games 100").out
