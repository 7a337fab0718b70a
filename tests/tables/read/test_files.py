import csv
import datetime
import re
import zipfile

import openpyxl
import pytest

from bjlab.solver import bust_odds, solve, sweep
from bjlab.tables import Chart, InputError, Rules, read_chart, save
from bjlab.tables.read.chart import stored_rules
from support.charts import BASIC, CHARTS, edited, read_with_notes, sample


@pytest.fixture
def book():
    """A sheet for each kind of hand, which only the sheet's name gives."""
    book = openpyxl.Workbook()
    book.active.append(["Six decks"])
    for block in sample("three-blocks.csv").split("\n\n")[1:]:
        title, *lines = block.splitlines()
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append([int(text) if text.isdigit() else text for text in line.split(";")])
    return book


@pytest.fixture
def read_book(book, tmp_path):
    def saved_and_read():
        book.save(tmp_path / "chart.xlsx")
        return read_with_notes(tmp_path / "chart.xlsx")

    return saved_and_read


def test_three_sheets(read_book):
    assert read_book() == (BASIC, [])


def test_a_merged_play_fills_its_cells(book, read_book):
    book["Hard totals"].merge_cells("B2:K6")
    book["Hard totals"].merge_cells("B15:K18")
    assert read_book() == (BASIC, [])


def test_hidden_sheets_and_sheets_of_numbers_are_passed_over(book, read_book):
    old = book.copy_worksheet(book["Pairs"])
    old["B2"], old.sheet_state = "stand", "hidden"
    book.active.append(["EV", *range(2, 12)])
    book.active.append([16, *[-0.5] * 10])
    assert read_book() == (BASIC, [])


@pytest.mark.parametrize(
    ("cell", "value", "message"),
    [
        ("A3", datetime.date(2026, 5, 8), "row 3, column 1: '2026-05-08.*' looks like a date"),
        ("C3", "=B3", "row 3, column 3: the formula '=B3' has no value"),
        ("K3", None, "row 3, column 11: an empty cell is not a play for hard 5 v 10"),
    ],
)
def test_a_fault_in_a_workbook_names_its_sheet(book, read_book, cell, value, message):
    book["Hard totals"][cell] = value
    with pytest.raises(InputError, match=f"chart.xlsx: sheet 'Hard totals', {message}"):
        read_book()


@pytest.mark.parametrize(
    ("name", "rows", "message"),
    [
        ("Surrender", [["", 9, 10, "A"], [16, "X", "X", "X"]], "'X' is not R, Y, N or empty"),
        ("Extra", [["", 9, 10, "A"], [16, "R", "R", "R"]], "have no row of upcards"),
    ],
)
def test_a_sheet_of_surrenders_is_never_passed_over(book, read_book, name, rows, message):
    add_sheet(book, name, rows)
    with pytest.raises(InputError, match=f"sheet '{name}', row 2, column 2: .*{message}"):
        read_book()


def with_formula_worked_out(book, value, folder):
    book.save(folder / "typed.xlsx")
    typed, worked_out = rb"><f>B3</f>.*?</c>", b' t="str"><f>B3</f><v>%b</v></c>' % value
    with (
        zipfile.ZipFile(folder / "typed.xlsx") as before,
        zipfile.ZipFile(folder / "saved.xlsx", "w") as after,
    ):
        for name in before.namelist():
            after.writestr(name, re.sub(typed, worked_out, before.read(name)))
    return folder / "saved.xlsx"


def test_a_formula_gives_its_saved_value(book, tmp_path):
    book["Hard totals"]["C3"] = "=B3"
    chart = read_chart(with_formula_worked_out(book, b"stand", tmp_path))
    assert chart == BASIC.replace({("hard 5", "2"): "S"})


def test_a_formula_that_comes_to_nothing_is_an_empty_cell(book, tmp_path):
    add_sheet(book, "Surrender", [["Hand", 9, 10, "A"], [14, "=B3", "R", "=B3"]])
    chart, _ = read_with_notes(with_formula_worked_out(book, b"", tmp_path))
    assert chart == BASIC.replace({("hard 14", "10"): "Rh"})


def add_sheet(book, name, rows):
    sheet = book.create_sheet(name)
    for row in rows:
        sheet.append(row)


def add_working_sheets(book):
    header, evs = ["Hard", *range(2, 12)], [16, *[-0.5] * 10]
    add_sheet(book, "Hit or stand", [header, evs, header, [11, *"H" * 10]])
    add_sheet(book, "Surrender", [header, evs])


def test_a_chart_of_three_sheets_beside_working_sheets(book, read_book):
    add_working_sheets(book)
    chart, (note,) = read_book()
    assert chart == BASIC
    assert "'Hard totals' and sheet 'Soft totals' and sheet 'Pairs'." in note


class TestAWholeChartOnOneSheet:
    @pytest.fixture
    def book(self):
        book = openpyxl.Workbook()
        add_working_sheets(book)
        add_sheet(book, "Strategy", csv.reader(sample().splitlines()))
        return book

    def test_it_is_taken_and_named(self, book, read_book):
        add_sheet(book, "Draft", csv.reader(sample().replace("Dh", "H").splitlines()[:15]))
        note = "The chart is that of sheet 'Strategy'. Other plays are left out."
        assert read_book() == (BASIC, [note])

    def test_its_surrenders_go_with_it(self, book, read_book):
        add_sheet(book, "Late surrender", [["Hand", 10], [14, "Y"]])
        assert read_book()[0] == BASIC.replace({("hard 14", "10"): "Rh"})

    def test_a_slip_in_it_is_the_fault_that_is_reported(self, book, read_book):
        book["Strategy"]["C3"] = "X"
        with pytest.raises(InputError, match="sheet 'Strategy', row 3, column 3: 'X'"):
            read_book()

    def test_a_second_is_refused(self, book, read_book):
        add_sheet(book, "Old", csv.reader(sample().replace("Rh", "H").splitlines()))
        with pytest.raises(InputError, match="'Strategy' and 'Old' hold different charts"):
            read_book()


@pytest.mark.slow
def test_empty_cells_far_to_the_right_and_below_are_passed_over(book, read_book):
    for row in [*range(1, 2000), 2**20]:
        book["Pairs"].cell(row, 2**14).number_format = "0.0"
    assert read_book() == (BASIC, [])


def test_a_workbook_with_millions_of_empty_cells_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "wide.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", b"<row>%b</row>" % (b"<c/>" * 2 * 10**6))
    with pytest.raises(InputError, match="too many cells"):
        read_chart(tmp_path / "wide.xlsx")


def test_a_workbook_that_unpacks_too_far_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "big.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(50 * 10**6 + 1))
    with pytest.raises(InputError, match="unpacks to over the limit of 50 MB"):
        read_chart(tmp_path / "big.xlsx")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" " * (50 * 10**6 + 1), "larger than the limit of 50 MB"),
        (b"16,S\n" * 200_002, "more than 200,000 rows"),
        (sample().encode() + b"note,note\n" * 25_000, "more than 50,000 cells"),
        (b'"' + b"x" * 10**6, "a quote is not closed"),
        (b"PK\x03\x04 and no more", "not a whole xlsx workbook"),
        (b"\x89PNG\r\n\x1a\n\0\0\0", "not text, xlsx or a .nc table"),
        (f"{sample()}S – Split".encode("cp1252"), "the legend in row 38 says otherwise"),
    ],
    ids=["size", "rows", "cells", "field", "zip", "picture", "legend"],
)
def test_other_files_are_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("title", "encoding"), [("Stratégie", "cp1252"), ("戦略、", "shift-jis"), ("Ѓ", "cp1251")]
)
def test_the_encoding_of_a_title_makes_no_difference(read, title, encoding):
    assert read(f"{title}\n{sample()}".encode(encoding)) == (BASIC, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_dashes_and_hard_spaces_are_decoded(read, encoding):
    text = edited("hard 8", "5–8").replace(",", "\t").replace("\n", "\xa0\r\n")
    assert read(text.encode(encoding)) == (BASIC, [])


def test_a_stored_table_gives_its_chart_and_its_rules(tmp_path):
    table = solve(Rules(decks=1), method="exact")
    save(table, tmp_path / "table.NC")
    assert read_with_notes(tmp_path / "table.NC") == (Chart(table.play), [])
    assert stored_rules(tmp_path / "table.NC") == Rules(decks=1)
    assert stored_rules(CHARTS / "card.md") is None


@pytest.mark.parametrize("reader", [read_chart, stored_rules])
def test_other_datasets_are_refused(tmp_path, reader):
    games = sweep(vary={"decks": [1, 2]})
    for dataset, message in ((bust_odds(), "holds no chart"), (games, "sweep of many games")):
        save(dataset, tmp_path / "other.nc")
        with pytest.raises(InputError, match=message):
            reader(tmp_path / "other.nc")


@pytest.mark.parametrize("note", ["创绘指掣", "厳闘表", "✅"])
def test_utf_8_is_never_taken_for_another_encoding(read, note):
    with pytest.raises(InputError, match=f"'{note}' is not a hand"):
        read(edited("hard 4", note))


def test_dashes_keep_their_meaning_beside_any_script(read):
    text = edited("hard 8", "5–8").replace("\n", ",创绘指掣\n", 1)
    assert read(text) == (BASIC, [])
