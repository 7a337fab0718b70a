"""Users' text stays text in every format."""

import csv
import warnings
from xml.etree import ElementTree

import pandas as pd
import pytest

from bjlab.solver import side_odds
from bjlab.tables import SideBet, load
from bjlab.tables.auditing.writing import write_logs
from bjlab.tables.write.text import csv_text, markdown_text, printable
from support.reference import DATA

CONTROLS = "a\x1b[2J\x00\x9b\u202e\udce9z"
MARKED = "a\ufffd[2J\ufffd\ufffd\ufffd\ufffdz"


def rows_in(path):
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_only_what_would_act_is_marked():
    assert printable(CONTROLS) == MARKED
    assert printable("two\r\nlines\tQ♥ José 表 می\u200cرود") == "two  lines Q♥ José 表 می\u200cرود"


@pytest.mark.parametrize("name", ["=1+1", "+1+1", "-1+1", "@SUM(1)", " =1+1", "-A1"])
def test_an_outcome_is_no_formula_in_a_csv(written, name):
    bet = SideBet("bet", "upcard", lambda card: name if card.is_red else None, {name: 1})
    wins, loses = rows_in(written(side_odds(bet), ".csv"))
    assert (wins["outcome"], float(loses["pays"])) == (f"'{name}", -1)


@pytest.mark.parametrize("text", ["-", "-1", "+0.5", "-2.5%", "21+3", "pair 8", ""])
def test_a_field_that_is_no_formula_is_left_alone(text):
    assert csv_text(text) == text


def test_text_from_a_log_is_no_formula_in_a_list_of_faults(tmp_path):
    sheet, lines = tmp_path / "faults.csv", tmp_path / "faults.jsonl"
    write_logs([pd.DataFrame({"line": [2], "round": ["=1+1"]})], [sheet, lines])
    assert rows_in(sheet) == [{"line": "2", "round": "'=1+1"}]
    assert lines.read_text("utf-8") == '{"line":2,"round":"=1+1"}\n'


@pytest.mark.parametrize(
    ("text", "escaped"),
    [
        ("# Big", r"\# Big"),
        ("    - item", r"\- item"),
        ("---", r"\---"),
        ("1. first", r"1\. first"),
        ("![a](b)\n<i>", r"!\[a\](b) \<i\>"),
        ("-1.5% or +2", "-1.5% or +2"),
    ],
)
def test_markdown_shows_text_as_it_is(text, escaped):
    assert markdown_text(text) == escaped


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("win $5 or 10% of $50", "win $5 or 10% of $50"),
        (r"\$1 --> $\x$ <b>", r"\$1 --> $\x$ <b>"),
        (CONTROLS, MARKED),
    ],
    ids=ascii,
)
def test_a_picture_shows_a_name_as_it_is(written, name, shown):
    counted = load(DATA / "format-3" / "side-count.nc").assign_attrs(bet=name)
    builder = ElementTree.TreeBuilder(insert_comments=True)  # Each text is also in a comment.
    picture = ElementTree.parse(written(counted, ".svg"), ElementTree.XMLParser(target=builder))
    comments = [comment.text.strip() for comment in picture.iter(ElementTree.Comment)]
    title = shown.replace("<", "&lt;").replace(">", "&gt;").replace("--", "- -")
    assert any(comment.startswith(f"{title}, paying") for comment in comments)


@pytest.mark.parametrize("suffix", [".md", ".xlsx", ".pdf"])
def test_a_par_sheet_takes_any_name(written, suffix):
    par = load(DATA / "format-3" / "par.nc")
    par = par.assign(side_name=("side", [CONTROLS, "$%$"])).assign_attrs(command=CONTROLS)
    with warnings.catch_warnings(action="error", category=UserWarning):  # Of a missing glyph
        path = written(par, suffix)
    if suffix == ".md":
        assert path.read_text("utf-8").replace("\n", "").isprintable()
    if suffix == ".xlsx":
        assert f"Side bet: {MARKED}" in pd.read_excel(path).iloc[:, 0].tolist()
