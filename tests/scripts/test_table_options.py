"""`--sheet` and `--column`, in each command that reads a chart, indices or EVs."""

import csv

import pytest
from openpyxl import Workbook

from support.charts import sample
from support.slow import slow


@pytest.fixture(autouse=True)
def book(bjlab):
    """Two charts, a list of indices for two games, and EVs, in one workbook."""
    sheets = {
        "Mine": csv.reader(sample().splitlines()),
        "Timid": csv.reader(sample().replace("Dh", "H").splitlines()),
        "Indices": [["Hand", "S17 index", "H17 index", "Action"], ["Ins", 3, 2, "Take"]],
        "EVs": [["Hand", "Halten"], ["10,6 vs 10", -0.540954]],
    }
    book = Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("all.xlsx")


def test_a_sheet_picks_the_chart(bjlab):
    assert bjlab("grade all.xlsx").refused("pick one with --sheet")
    mine = bjlab("grade all.xlsx --sheet mine --json").json["ev"]
    timid = bjlab("edge --strategy all.xlsx --sheet Timid --json").json["ev"]
    assert mine - timid > 0.01


def test_a_column_is_named_for_an_action(bjlab):
    outcome = bjlab("check all.xlsx --sheet EVs --column stand=Halten --decks 6 --json")
    assert (outcome.code, outcome.json["values_compared"]) == (0, 1)


@pytest.mark.slow
def test_a_column_picks_the_indices(bjlab):
    line = "count simulate --rounds 1e4 --indices all.xlsx --sheet Indices"
    assert bjlab(line).refused("both 'S17 index' and 'H17 index'")
    assert "insurance from +2" in bjlab(f"{line} --column", "index=H17 index").out


@pytest.mark.parametrize(
    "line",
    [
        "deal --rounds 10 --strategy",
        "simulate --rounds 1e4 --strategy",
        "par --rounds 1e4 --strategy",
        "trip --strategy",
        slow("trip --indices"),
        "count simulate --strategy",
        slow("count compare 6D --indices"),
    ],
)
def test_every_command_passes_the_sheet_on(bjlab, line):
    assert bjlab(f"{line} all.xlsx --sheet Other").refused("no sheet 'Other'; it has 'Sheet', ")


def test_they_are_refused_without_a_file(bjlab):
    assert bjlab("edge --sheet Mine").refused("--sheet and --column need")
