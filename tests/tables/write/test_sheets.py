import csv
import warnings
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from bjlab.tables import Chart, InputError, plot, read_chart, report, rules_of
from bjlab.tables.registry import views_of
from bjlab.tables.reports.table import CHART_FORMATS
from bjlab.tables.strategy.cells import UPCARDS
from bjlab.tables.write.palette import UNDEALT_COLOURS, colours_of

FORMULA = '=HYPERLINK("x")'
EXCEPTIONS = (  # Of the default game
    "With three or more cards, stand on soft 18 against an ace; stand on hard 16 against 10.",
    "On your first two cards, hit 9,2 against an ace; hit 10,2 against 4.",
)


def rows_of(path):
    return list(csv.reader(path.read_text("utf-8").splitlines()))


def test_csv_is_one_block_with_worded_labels(exact_table, written):
    header, *rows = rows_of(written(exact_table, ".csv"))
    assert ",".join(header) == "Hand,2,3,4,5,6,7,8,9,10,A"
    assert [row[0] for row in rows] == list(exact_table.hand.values)
    assert ",".join(rows[23]) == "soft 18,S,Ds,Ds,Ds,Ds,S,S,H,H,H"


def test_an_empty_play_is_a_dash(odd_table, written):
    assert ["pair 5", *"-" * 10] in rows_of(written(odd_table, ".csv"))
    assert "- `-`: play the pair as its total" in written(odd_table, ".md").read_text("utf-8")


def test_markdown_has_the_rules_the_chart_and_a_legend(exact_table, written):
    text = " ".join(written(exact_table, ".md").read_text("utf-8").split())
    assert "`2D S17 DOA DAS SP4 NRSA NHSA NS PEEK 3:2` 2 decks. Dealer stands on soft 17." in text
    assert "| hard 12 | H | H | S | S | S | H | H | H | H | H |" in text
    assert "`Ds`: double, else stand" in text
    assert "surrender, else" not in text


def test_workbook_is_all_text_and_coloured_by_play(odd_table, written):
    sheet = openpyxl.load_workbook(written(odd_table, ".xlsx")).active
    filled = [cell for row in sheet.rows for cell in row if cell.value is not None]
    assert {(cell.data_type, cell.number_format) for cell in filled} == {("s", "@")}
    rows = {row[0].value: row[1:] for row in sheet.rows}
    for hand, plays in zip(odd_table.hand.values, odd_table.play.values, strict=True):
        for cell, play, upcard in zip(rows[hand], plays, UPCARDS, strict=True):
            is_dealt = odd_table.ev.loc[hand, upcard].notnull().any()
            assert cell.value == (play or "-") + ("" if is_dealt else "?")
            colours = colours_of(play) if is_dealt else UNDEALT_COLOURS
            assert cell.fill.fgColor.rgb[2:].lower() == colours.fill[1:]


def test_cells_that_are_never_dealt_are_marked_and_read_back(gappy_table, written, bjlab):
    screen = Path("screen.txt")
    screen.write_text(bjlab("show", written(gappy_table, ".nc")).out)
    for path in (screen, written(gappy_table, ".md")):
        assert path.read_text("utf-8").count("?") == 73 + 1
        assert "never dealt from this shoe" in path.read_text("utf-8")
    for path in (screen, written(gappy_table, ".md"), written(gappy_table, ".xlsx")):
        with warnings.catch_warnings(action="error"):
            assert read_chart(path, rules_of(gappy_table)) == Chart(gappy_table.play)


def test_values_are_tidy_and_keep_every_digit(rough_table, written):
    with written(rough_table, ".csv", values=True).open() as file:
        records = list(csv.DictReader(file))
    assert len(records) == rough_table.ev.count()
    for record in records[::37]:
        value = rough_table.sel({dim: record[dim] for dim in rough_table.dims})
        for name in ("ev", "stderr", "ci_low", "ci_high", "trials"):
            assert float(record[name]) == value[name]
        assert record["play"] == value.play
    ties = {(record["hand"], record["upcard"]) for record in records if record["tie"] == "True"}
    assert len(ties) == rough_table.tie.sum() > 0


def lines_in(path):
    if path.suffix == ".xlsx":
        rows = openpyxl.load_workbook(path).active.values
        return [" ".join(filter(None, row)) for row in rows if any(row)]
    return list(filter(None, path.read_text("utf-8").splitlines()))


@pytest.mark.parametrize("suffix", CHART_FORMATS)
def test_a_chart_needs_only_plays_and_rules(exact_table, suffix, written):
    path = written(exact_table, suffix)
    whole = lines_in(path)
    path.write_bytes(CHART_FORMATS[suffix](exact_table[["play"]].drop_attrs()))
    assert lines_in(path) == [line for line in whole if line not in EXCEPTIONS]


@pytest.mark.parametrize("view", ["terminal", "notebook", "card", ".md", ".xlsx", ".html"])
def test_every_view_gives_the_same_advice_and_explains_soft_12(exact_table, written, view):
    if view == "terminal":
        text = str(report(exact_table))
    elif view == "notebook":
        text = report(exact_table)._repr_html_()
    elif view == "card":
        text = " ".join(label.get_text() for label in plot(exact_table).axes[0].texts)
    else:
        text = " ".join(lines_in(written(exact_table, view)))
    text = " ".join(text.split())
    for sentence in ("Never take insurance.", *EXCEPTIONS, "Soft 12 is "):
        assert sentence in text


@pytest.mark.parametrize("suffix", views_of("table").files)
@pytest.mark.parametrize("values", [False, True])
def test_text_in_place_of_a_play_is_refused(exact_table, suffix, values, written, tmp_path):
    plays = np.array(Chart(exact_table.play).plays, object)
    plays[12, 8] = FORMULA
    with pytest.raises(InputError, match=r"hard 16 v 10: .* is not a play"):
        written(exact_table.assign(play=exact_table.play.copy(data=plays)), suffix, values=values)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", views_of("table").files)
def test_text_in_place_of_a_rule_is_refused(exact_table, suffix, written):
    rules = exact_table.rules.item().replace("3:2", "<b>3:2</b>")
    with pytest.raises(InputError, match="stored rules cannot be read"):
        written(exact_table.assign_coords(rules=rules), suffix)
