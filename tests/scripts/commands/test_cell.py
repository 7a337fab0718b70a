"""`bjlab cell`: its screen, its JSON and its files."""

import csv
import re
from pathlib import Path

import pytest

from bjlab import load, plot, report, simulate_cell
from support import reference

FIGURES = ("ev", "stderr", "ci_low", "ci_high")


def test_the_screen_starts_with_the_best_play_and_ranks_the_actions(bjlab):
    outcome = bjlab("cell 16 10 --trials 1e4 --seed 1 -o cell.nc")
    assert outcome.code == 0
    assert re.match(r"Hit is best. It beats stand by \$1.4\d per \$100 bet", outcome.out)
    assert re.findall(r"^(\w+) .* ± .* ± .* (\S+)$", outcome.out, re.MULTILINE) == [
        ("hit", "-0.524462"),
        ("stand", "-0.539334"),
        ("double", "-1.048925"),
    ]
    assert re.search(r"^Hand +hard 16 against 10$", outcome.out, re.MULTILINE)
    assert bjlab("show cell.nc").out == outcome.out


def test_a_tie_is_not_called_best():
    cell = load(reference.DATA / "format-4" / "cell.nc").assign(tie=True)
    assert str(report(cell)).startswith("Too close to call. Split leads surrender by $13.")


def test_the_json_and_the_csv_hold_the_results_figures(bjlab):
    fields = bjlab("cell 16 10 --surrender late --trials 400 --seed 1 --json -o cell.csv").json
    last = simulate_cell(16, 10, "LS", trials=400, seed=1).isel(trials=-1)
    wanted = {"hand": "hard 16", "upcard": "10", "trials": 400, "seed": 1, "best": "surrender"}
    assert fields.items() >= (wanted | {"tie": False}).items()
    assert list(fields["values"]) == ["surrender", "hit", "stand", "double"]
    names = [*FIGURES, *(f"plain_{name}" for name in FIGURES), "exact_ev"]
    assert fields["values"]["hit"] == {name: last[name].sel(action="hit").item() for name in names}
    assert fields["values"]["surrender"]["ci_low"] == -0.5

    rows = list(csv.DictReader(Path("cell.csv").read_text("utf-8").splitlines()))
    assert [row["trials"] for row in rows] == [n for n in ("100", "200", "400") for _ in range(4)]
    (hit,) = (row for row in rows[-4:] if row["action"] == "hit")
    assert {name: float(hit[name]) for name in names} == fields["values"]["hit"]


def test_the_picture_follows_each_action_to_its_exact_value():
    cell = load(reference.DATA / "format-4" / "cell.nc")
    panels = plot(cell).axes
    assert len(panels) == 2 * 4  # A surrender is certain, so it has none.
    split = cell.sel(action="split")
    lines = {line.get_label(): line.get_ydata() for line in panels[0].lines}
    assert lines["Plain mean"] == pytest.approx(split.plain_ev.values)
    assert lines["Luck taken out"] == pytest.approx(split.ev.values)
    assert lines["Exact value"][0] == split.exact_ev


def test_a_single_point_is_in_the_picture():
    left, right = plot(simulate_cell(16, 10, trials=100, seed=1)).axes[0].get_xlim()
    assert left < 100 < right


def test_too_few_trials_are_refused(bjlab):
    assert bjlab("cell 16 10 --trials 10").refused("trials must be a whole number from 100")
