from pathlib import Path

import pytest

from bjlab.solver import solve
from bjlab.tables import Chart, Rules, save
from support.charts import CHARTS, GAME, edited, read_with_notes
from support.reference import game_ev
from support.slow import slow

GRADE = "grade mine.csv --decks 6 --surrender late"


@pytest.fixture
def mine(bjlab):
    """A chart that stands on 12 against 2 and 3, and is otherwise basic strategy."""
    chart = edited("hard 12,H,H", "hard 12,S,S")
    Path("mine.csv").write_text(chart.replace("Rh,Rh,Rh", "Rh,Rs,Rh"))


@pytest.mark.usefixtures("mine")
def test_json(bjlab):
    outcome = bjlab(f"{GRADE} --json")
    result = outcome.json
    assert (outcome.code, outcome.err, result["rules"]["decks"]) == (0, "", 6)
    assert result["ev"] + result["cost"] == pytest.approx(game_ev(GAME, "basic"), abs=1e-11)
    assert result["cost"] == pytest.approx(sum(m.pop("cost") for m in result["mistakes"]))
    assert result["mistakes"] == [
        {"hand": "hard 12", "upcard": upcard, "play": "S", "best": "H"} for upcard in "23"
    ]
    assert result["chart"]["hard 12"]["2"] == "S"


@pytest.mark.usefixtures("mine")
def test_the_screen_marks_and_lists_the_mistakes(bjlab):
    out = bjlab(f"{GRADE} --top 1").out
    assert "\n12     S*  S*  S   S" in out
    assert "hard 12 v 2  S     H" in out
    assert "hard 12 v 3" not in out
    assert "And 1 more" in out
    assert max(map(len, out.splitlines())) <= 80


@pytest.mark.usefixtures("mine")
@pytest.mark.parametrize(("limit", "code"), [("0.0005", 0), ("0.05%", 0), ("0.005%", 1), ("0", 1)])
def test_max_cost_sets_the_exit_code(bjlab, limit, code):
    outcome = bjlab(f"{GRADE} --json --max-cost {limit}")
    assert (outcome.code, outcome.json["passed"]) == (code, not code)


@pytest.mark.usefixtures("mine")
@pytest.mark.parametrize(("limit", "verdict", "code"), [("1%", "Passed", 0), ("0", "Failed", 1)])
def test_a_report_for_ci_starts_with_the_verdict(bjlab, limit, verdict, code):
    outcome = bjlab(f"{GRADE} --max-cost {limit} --top 1 -o report.md")
    text = Path("report.md").read_text("utf-8")
    assert outcome.code == code
    assert outcome.out.startswith(f"{verdict}. This chart has 2 mistakes")
    assert text.splitlines()[2].startswith(f"**{verdict}.**")
    assert ("over the limit" in text) == bool(code)
    assert "hard 12 v 2" in text and "hard 12 v 3" not in text


def test_a_stored_table_brings_its_rules(bjlab):
    save(solve(Rules(decks=1, soft17="hit"), method="exact"), "table.nc")
    own = bjlab("grade table.nc --max-cost 0 --json")
    assert (own.code, own.json["mistakes"]) == (0, [])
    carried = bjlab("grade table.nc --decks 8 --json").json
    assert (carried["rules"]["soft17"], carried["rules"]["decks"]) == ("hit", 8)
    assert carried["cost"] > 1e-4


@pytest.mark.parametrize("line", ["grade", "edge --strategy"])
def test_assumptions_go_to_standard_error_once(bjlab, line):
    outcome = bjlab(line, CHARTS / "card.md", "--json")
    assert outcome.json["ev"] < 0
    assert outcome.err.count("Note: There are no plays for soft 12") == 1


@pytest.mark.parametrize(("options", "columns"), [("", "80"), slow("", "130"), ("--values", "80")])
def test_what_show_prints_reads_back(bjlab, rough_table, monkeypatch, options, columns):
    monkeypatch.setenv("COLUMNS", columns)
    save(rough_table, "table.nc")
    Path("shown.txt").write_text(bjlab(f"show table.nc {options}").out, encoding="utf-8")
    assert rough_table.tie.any()
    assert read_with_notes("shown.txt") == (Chart(rough_table.play), [])


@pytest.mark.usefixtures("mine")
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("grade absent.csv", "cannot read absent.csv"),
        ("grade .", "cannot read"),
        ("grade composition", "has no chart"),
        (f"{GRADE} --max-cost -1", "max cost must be"),
        (f"{GRADE} --max-cost nan", "max cost must be"),
        (f"{GRADE} --max-cost little", "not a number"),
        (f"{GRADE} --top 0", "top must be"),
    ],
)
def test_bad_input(bjlab, line, cause):
    assert bjlab(line).refused(cause)


def test_a_chart_that_cannot_be_read_is_bad_input(bjlab):
    Path("mine.csv").write_text(edited("hard 12,H,H", "hard 12,H,X"))
    assert bjlab(GRADE).refused("mine.csv: row 10, column 3: 'X' is not a play for hard 12 v 3")
