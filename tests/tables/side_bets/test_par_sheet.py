import pytest
from openpyxl import load_workbook

from bjlab.tables import load, report
from bjlab.tables.write.report.parts import Grid
from support.pdfs import pages_of
from support.reference import DATA
from support.side_bets import section_of

NAME = "=1+1 | <b>$x$\x07"


@pytest.fixture(scope="module")
def par():
    """Spanish 21 with two side bets, one of which has a name that looks like markup."""
    return load(DATA / "format-3" / "par.nc").assign(side_name=("side", [NAME, "21+3"]))


def rows_of(par):
    grids = [block for block in report(par).blocks if isinstance(block, Grid)]
    return [list(map(str, row)) for grid in grids for row in grid.rows]


def test_markdown_has_every_row_and_keeps_names_as_text(par, written):
    text = written(par, ".md").read_text("utf-8")
    shown = text.replace(r"\<", "<").splitlines()
    lines = [[cell.strip() for cell in line.split("|")[1:-1]] for line in shown]
    assert all(row in lines for row in rows_of(par) if "=1+1" not in row[0])
    assert ["All spades", "3:1", "1.5625%", "0.9881%"] in lines
    assert r"## Side bet: =1+1 \| \<b\>\$x\$" in text


def test_the_workbook_has_full_figures_and_no_formula(par, written):
    par = par.assign(side_outcome=par.side_outcome.where(par.side_pays < 0, NAME))
    page = load_workbook(written(par, ".xlsx")).worksheets[0]
    assert page.title == "Par sheet"
    rows = {row[0].value: row for row in page.iter_rows()}
    edge, natural = rows["House edge"][1], rows[1.5][1]
    assert (edge.value, edge.number_format) == (pytest.approx(-par.ev.item(), 1e-14), "#,##0.0000%")
    assert natural.value == pytest.approx(par.payoff_share.sel(payoff=1.5).item(), 1e-14)
    name, pays = rows[NAME.replace("\x07", "\ufffd")][:2]
    assert (name.data_type, pays.data_type, pays.number_format) == ("s", "n", '#,##0" to 1"')


def test_a_chance_lost_in_its_error_is_shown_as_a_bound_that_allows_for_it(par, written):
    par, top = par.copy(deep=True), par.payoff.max().item()
    par.payoff_share.loc[top], par.payoff_stderr.loc[top] = 2e-10, 3e-9
    _, chance, stderr, *_ = section_of(par, "What a round pays")[0].rows[0]
    assert (chance.text, stderr.text) == ("<0.0000010%", "0.0000003%")
    page = load_workbook(written(par, ".xlsx")).worksheets[0]
    assert {row[0]: row[1] for row in page.values}[top] == 2e-10


def test_the_summary_names_each_wager_that_favours_the_player(par):
    def note(ev, pays):
        return section_of(par.assign(ev=ev, side_pays=par.side_pays * 0 + pays), "Summary")[2:]

    assert note(-0.01, -1) == []
    assert note(0.01, 2 * par.side_place - 1) == [
        "The player has the edge in the main game and in 21+3."
    ]


def test_the_pdf_has_every_row_and_its_last_section_is_not_alone(par):
    pages = pages_of(report(par).to_pdf())
    text = " ".join(" ".join(pages).split())
    assert all(" ".join(filter(None, row)) in text for row in rows_of(par) if "=1+1" not in row[0])
    assert "Check by dealing" in pages[-1] and "Method" in pages[-1]
    assert f"seed {par.seed}" in pages[0]
