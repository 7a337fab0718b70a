import re

import pytest
from openpyxl import load_workbook

from bjlab.tables import load
from bjlab.tables.side_bets.par_sheet import contents_of
from bjlab.tables.write.par import pdf
from bjlab.tables.write.par.parts import Section, Sheet, Table
from support.reference import DATA

NAME = "=1+1 | <b>$x$\x07"


@pytest.fixture(scope="module")
def par():
    """Spanish 21 with two side bets, one of which has a name that looks like markup."""
    return load(DATA / "format-3" / "par.nc").assign(side_name=("side", [NAME, "21+3"]))


def tables_of(sheet):
    return [block for _, blocks in sheet.sections for block in blocks if isinstance(block, Table)]


def test_markdown_has_every_row_and_keeps_names_as_text(par, written):
    text = written(par, ".md").read_text("utf-8")
    shown = text.replace(r"\<", "<").splitlines()
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in shown]
    rows = [list(map(str, row)) for table in tables_of(contents_of(par)) for row in table.rows]
    assert all(row in lines for row in rows if "=1+1" not in row[0])
    assert ["All spades", "3:1", "1.5625%", "0.9881%"] in lines
    assert r"## Side bet: =1+1 \| \<b\>\$x\$" in text


def test_the_workbook_has_full_figures_and_no_formula(par, written):
    par = par.assign(side_outcome=par.side_outcome.where(par.side_pays < 0, NAME))
    page = load_workbook(written(par, ".xlsx")).worksheets[0]
    rows = {row[0].value: row for row in page.iter_rows()}
    edge, natural = rows["House edge"][1], rows[1.5][1]
    assert (edge.value, edge.number_format) == (pytest.approx(-par.ev.item(), 1e-14), "#,##0.0000%")
    assert natural.value == pytest.approx(par.payoff_share.sel(payoff=1.5).item(), 1e-14)
    name, pays = rows[NAME.replace("\x07", "\ufffd")][:2]
    assert (name.data_type, pays.data_type, pays.number_format) == ("s", "n", '#,##0" to 1"')


def test_a_chance_lost_in_its_error_is_shown_as_a_bound_that_allows_for_it(par, written):
    par, top = par.copy(deep=True), par.payoff.max().item()
    par.payoff_share.loc[top], par.payoff_stderr.loc[top] = 2e-10, 3e-9
    _, chance, stderr, *_ = dict(contents_of(par).sections)["What a round pays"][0].rows[0]
    assert (chance.text, stderr.text) == ("<0.0000010%", "0.0000003%")
    page = load_workbook(written(par, ".xlsx")).worksheets[0]
    assert {row[0]: row[1] for row in page.values}[top] == 2e-10


def test_the_summary_names_each_wager_that_favours_the_player(par):
    def note(ev, pays):
        sheet = contents_of(par.assign(ev=ev, side_pays=par.side_pays * 0 + pays))
        return sheet.sections[0].blocks[2:]

    assert note(-0.01, -1) == []
    assert note(0.01, 2 * par.side_place - 1) == [
        "The player has the edge in the main game and in 21+3."
    ]


def test_the_pdf_has_every_cell_inside_its_margins_and_clear_of_the_next(par):
    sheet = contents_of(par)
    pages = pdf._pages(sheet)
    assert all(pdf._height(lines) <= pdf._HEIGHT for lines in pages)
    lines = [line for lines in pages for line in lines]
    for line in lines:
        edges = []
        for x, text, style, align in line.texts:
            width = pdf._width(text, style)
            edges += [x, x + width] if align == "left" else [x - width, x]
        assert [0, *edges, pdf._WIDTH] == sorted([0, *edges, pdf._WIDTH])
    printed = [[text.text for text in line.texts] for line in lines]
    assert all(list(map(str, row)) in printed for table in tables_of(sheet) for row in table.rows)


def test_a_long_table_goes_on_under_its_header():
    rows = [["w" * 200, "0"], *([str(row), ""] for row in range(50))]
    sheet = Sheet("Title", "", [Section("Long", [Table(["Name", "Value"], rows)])], "maker")
    first, second = (
        [line.texts[0].text for line in own if line.texts] for own in pdf._pages(sheet)
    )
    assert "".join(first).count("w") == 200 and (second[0], second[-1]) == ("Name", "49")
    assert len(re.findall(rb"/Type /Page\b", pdf.pdf(sheet))) == 2
