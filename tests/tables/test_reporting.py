"""Every kind of result has one report, which its command prints and every medium draws."""

import html
import io
import re

import openpyxl
import pytest

from bjlab.solver import advise, bust_odds, edge, grade, gymnasium_values, side_odds, solve
from bjlab.solver.auditing.ev_tables import check_values
from bjlab.tables import Rules, export, load, report
from bjlab.tables.write.report.parts import Outcome
from support.pdfs import pages_of
from support.reference import DATA
from support.slow import slow

STORED = sorted(DATA.glob("format-*/*.nc"))
NEWEST_OF_KIND = {path.stem: path for path in STORED}

# Each record that a public function returns, by the command that prints it
RECORDS = {
    "hand 8,8 10": lambda: advise("8,8", "10"),
    "edge --exceptions": lambda: edge(exceptions=True),
    "grade stand-at-17": lambda: grade("stand-at-17"),
}
PYTHON_SHOWING = re.compile(r"\b(nan|None|True|False|array\(|np\.\w+|xarray)\b")


def name_of(path):
    return f"{path.parent.name}/{path.stem}"


def letters(text):
    """Drop what a medium may change: spaces, line breaks, markup and escapes."""
    return re.sub(r"\W|_", "", text)


def cells_of(content):
    (sheet,) = openpyxl.load_workbook(io.BytesIO(content))
    return [cell for row in sheet.values for cell in row if cell is not None]


def assert_every_medium_gives_its_answer(described):
    first = described.blocks[0]
    answer = first.verdict + first.detail if isinstance(first, Outcome) else first
    texts = {
        "terminal": str(described),
        "Markdown": described.to_markdown(),
        "notebook": html.unescape(re.sub("<[^>]*>", " ", described._repr_html_())),
        "PDF": " ".join(pages_of(described.to_pdf())),
        "workbook": " ".join(map(str, cells_of(described.to_workbook()))),
    }
    for medium, text in texts.items():
        assert letters(answer) in letters(text), medium
        assert not PYTHON_SHOWING.search(text), medium


@pytest.mark.parametrize("path", STORED, ids=name_of)
def test_a_stored_result_is_shown_as_its_report(bjlab, path):
    assert bjlab("show", path).out == f"{report(load(path))}\n"


@pytest.mark.parametrize(
    "path",
    [path if path in NEWEST_OF_KIND.values() else slow(path) for path in STORED],
    ids=name_of,
)
def test_every_medium_draws_a_stored_result(path):
    assert_every_medium_gives_its_answer(report(load(path)))


@pytest.mark.parametrize("line", RECORDS)
def test_a_record_is_printed_as_its_report_and_drawn_by_every_medium(bjlab, line):
    described = report(RECORDS[line]())
    assert bjlab(line).out == f"{described}\n"
    assert_every_medium_gives_its_answer(described)


@pytest.mark.parametrize(
    ("line", "compute"),
    [
        ("bust", bust_odds),
        ("side 21+3", lambda: side_odds("21+3")),
        ("solve --method exact --no-check", lambda: solve(method="exact")),
    ],
)
def test_a_command_with_its_own_way_to_the_screen_prints_the_same_report(bjlab, line, compute):
    assert bjlab(line).out == f"{report(compute())}\n"


def test_every_medium_draws_compared_evs(exact_table, tmp_path):
    export(exact_table, tmp_path / "values.csv", values=True)
    comparison = check_values(tmp_path / "values.csv", Rules(decks=1), None)
    assert not comparison.passed
    assert_every_medium_gives_its_answer(report(comparison))


def test_every_medium_draws_gymnasiums_values():
    assert_every_medium_gives_its_answer(report(gymnasium_values()))
