import io

import pytest
from openpyxl import load_workbook

from bjlab.tables.write.report.document import Report
from bjlab.tables.write.report.parts import (
    Bullets,
    CommandLine,
    Facts,
    Grid,
    Heading,
    Number,
    Outcome,
)


def sheet_of(*blocks, **options):
    return load_workbook(io.BytesIO(Report("Title", blocks, **options).to_workbook())).active


def filled(sheet):
    return [cell for row in sheet.iter_rows(min_row=2) for cell in row if cell.value is not None]


@pytest.mark.parametrize(
    ("printed", "number_format"),
    [
        ("12.3457%", "#,##0.0000%"),
        ("+0.12", "+#,##0.00;-#,##0.00;#,##0.00"),
        ("$1,200", "$#,##0"),
        ("25 to 1", '#,##0" to 1"'),
        ("<0.001%", '"<0.001%"'),
    ],
)
def test_a_number_is_stored_whole_and_shown_as_it_was_printed(printed, number_format):
    (cell,) = filled(sheet_of(Grid([""], [[Number(printed, 0.123456789012)]])))
    assert (cell.value, cell.number_format) == (0.123456789012, number_format)


def test_every_kind_of_block_is_written_and_none_as_a_formula():
    text = "=1+1"
    blocks = text, Heading(text), Outcome(True, text), Facts({text: text}), Bullets([text])
    cells = filled(sheet_of(*blocks, Grid([text], [[text]]), CommandLine(text)))
    assert [(cell.value.strip(), cell.data_type) for cell in cells] == [(text, "s")] * 9


def test_a_grids_header_and_total_are_bold():
    cells = filled(sheet_of(Grid(["Name"], [["a"], ["Total"]], has_total=True)))
    assert [cell.font.bold for cell in cells] == [True, False, True]


def test_the_worksheet_has_the_reports_name_for_it():
    assert (sheet_of().title, sheet_of(tab="Par sheet").title) == ("Report", "Par sheet")


def test_a_column_is_as_wide_as_its_entries_but_a_fact_runs_on():
    header = "$ per shoe behind the best"
    sheet = sheet_of(Facts({"Rules": "x" * 90}), Grid(["", "EV", header], [["1", "2", "3"]]))
    first, second, third = (sheet.column_dimensions[letter].width for letter in "ABC")
    assert first == second < len(header) < third
