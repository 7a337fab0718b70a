"""Lists of indices, as bjlab writes them and as books print them."""

import warnings

import pytest
from openpyxl import Workbook

from bjlab.solver import simulate_counting
from bjlab.solver.counting.trend import Trend
from bjlab.tables import InputError
from bjlab.tables.counting.indices import Index
from bjlab.tables.counting.reading import read_indices
from bjlab.tables.counting.systems import CountingSystem
from support.charts import BASIC, RULES

HI_LO = CountingSystem()
BOOK = "| Play | Index | Basic | Deviation |\n|---|---|---|---|\n"


def indices_in(path, system=HI_LO):
    with warnings.catch_warnings(action="ignore"):
        return read_indices(path, BASIC, Trend(RULES, system))


@pytest.fixture
def sheet(tmp_path):
    def saved(text):
        (tmp_path / "sheet").write_text(text, encoding="utf-8")
        return tmp_path / "sheet"

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "hand,upcard,index,play,below\ninsurance,A,3\nhard 16,10,0,S,H\npair A,A,-4,P,H\n",
        "\ufeffMy indices\r\nHand;Upcard;Index;Play;Below;Note\r\n16;T;0;stand;hit;x\r\n;;;\r\n"
        "A,A;Ace;−4;split;hit\r\nInsurance;;+3;;\r\n",
        "| index | hand | upcard | below | play |\n|---|:--|--:|---|---|\n|0|H16|10|h|s|\n"
        "| -4 | AA | A | H | P |\n| 3.0 | insurance |\n",
        "hand,upcard,index,play,below\ninsurance,A,3\n16,10,0,S,H\nAA,A,-4,P,H\n" * 2,
    ],
    ids=["plain", "spreadsheet", "markdown", "repeated"],
)
def test_a_sheet_of_indices_is_read_however_it_is_saved(text, tmp_path):
    (tmp_path / "sheet").write_bytes(text.encode())
    expected = (Index("hard 16", "10", 0, "S", "H"), Index("pair A", "A", -4, "P", "H"))
    assert indices_in(tmp_path / "sheet") == (expected, 3)


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("12-16,10,0,S,H", "row 2, column 1: '12-16' is not insurance or one hand"),
        ("16,,,S,H", "an empty cell is not an upcard"),
        ("16,X,high,S,H", "not an upcard"),
        ("16,12,0,S,H", "not an upcard"),
        ("16,10,0.5,S,H", "not a whole count"),
        ("16,10,0,P,H", "not a whole play for hard 16"),
        ("10,10,4,X,H", "not a whole play"),
        ("12,6,-1,H,S", "row 2, column 4: this is backwards: .* favours S over H"),
        ("12,6,<=-1,S,H", "give its lowest"),
        ("", "no index under its header"),
        (",,,,\nTo be filled in", "no index under its header"),
        ("16,10,0,S", "column 5: an empty cell"),
        ("16,10,0,S,H\n16,10,2,Rs,H", "row 3, column 3: hard 16 v 10 already plays S from 0"),
        ("insurance,A,3\ninsurance,A,2", "second index"),
        ("insurance,A,3,decline,take", "'decline' is not take"),
        ("insurance,A,2,5", "'5' is not take"),  # A decimal comma
        ("insurance,A,3,,take", "'take' is not decline"),
        ("insurance,10,3", "'10' is not an ace"),
        ('16,10,0,S,H,"often\n12,3,2,S,H', "line 2: a quote is not closed"),
        ("16,10,0,S,stand", "S on both sides"),
    ],
)
def test_a_bad_sheet_of_indices_is_refused_with_the_place(rows, cause, tmp_path):
    (tmp_path / "sheet").write_text(f"hand,upcard,index,play,below\n{rows}\n")
    with pytest.raises(InputError, match=cause):
        indices_in(tmp_path / "sheet")


def test_indices_are_read_from_every_sheet_of_a_workbook_that_has_the_header(tmp_path):
    book = Workbook()
    book.active.append(["My notes"])
    for rows in ([["Insurance", "A", 3], [16, 10, 0, "S", "H"]], [["A,8", 6, -1.0, "Ds", "S"]]):
        sheet = book.create_sheet()
        for row in [Index._fields, *rows]:
            sheet.append(row)
    book.save(tmp_path / "mine.xlsx")
    expected = (Index("hard 16", "10", 0, "S", "H"), Index("soft 19", "6", -1, "Ds", "S"))
    assert indices_in(tmp_path / "mine.xlsx") == (expected, 3)


def test_a_sheet_with_two_columns_of_indices_is_refused(tmp_path):
    (tmp_path / "sheet").write_text("hand,upcard,index,play,below,Index\n16,10,0,S,H,5\n")
    with pytest.raises(InputError, match="column 6: both 'index' and 'Index' could be the index"):
        indices_in(tmp_path / "sheet")


@pytest.mark.parametrize(
    ("row", "index"),
    [
        ("12 vs 6 | -1 | Stand | Hit", ("hard 12", "6", -1, "S", "H")),
        ("12 vs 4 | 0 | Stand | Hit", ("hard 12", "4", 0, "S", "H")),
        ("16 vs 10 | 0 | Hit | Stand", ("hard 16", "10", 0, "S", "H")),
        ("16 v. T | >=0 | H | S", ("hard 16", "10", 0, "S", "H")),
        ("16vT | 0+ | H | S", ("hard 16", "10", 0, "S", "H")),
        ("16 vs 10 | 0 | Surrender | Stand", ("hard 16", "10", 0, "S", "Rh")),
        ("12 vs 3 | +2 or higher | H | S", ("hard 12", "3", 2, "S", "H")),
        ("12 vs 3 | +2 and over | H | S", ("hard 12", "3", 2, "S", "H")),
        ("12 vs 3* | 2* | H | S", ("hard 12", "3", 2, "S", "H")),
        ("12 (vs 3) | 2 | H | S", ("hard 12", "3", 2, "S", "H")),
        ("12 vs 3 | 2 | | Stand", ("hard 12", "3", 2, "S", "H")),
        ("12 vs 6 | -1 | - | Hit", ("hard 12", "6", -1, "S", "H")),
        ("12 vs 3 | >1 | H | S", ("hard 12", "3", 2, "S", "H")),
        ("13 vs 2 | TC ≤ −1 | Stand | Hit", ("hard 13", "2", 0, "S", "H")),
        ("13 vs 2 | -1- | Stand | Hit", ("hard 13", "2", 0, "S", "H")),
        ("13 vs 2 | <-1 | Stand | Hit", ("hard 13", "2", -1, "S", "H")),
        ("10,10 vs 5 | +5 | Stand | Split", ("pair 10", "5", 5, "P", "S")),
        ("TT vs 5 | +5 | N | Y", ("pair 10", "5", 5, "P", "S")),
        ("11 vs A | +1 | Hit | Double", ("hard 11", "A", 1, "Dh", "H")),
        ("A,8 vs 6 | +1 | Stand | Double", ("soft 19", "6", 1, "Ds", "S")),
        ("15 vs 10 | 0 | Surrender | Hit", ("hard 15", "10", 0, "Rh", "H")),
    ],
)
def test_an_index_as_books_print_it(row, index, sheet):
    assert indices_in(sheet(f"{BOOK}| {row} |")) == ((Index(*index),), None)


def test_the_direction_follows_the_tags(sheet):
    reversed_tags = CountingSystem([-tag for tag in HI_LO.tags])
    (index,), _ = indices_in(sheet(f"{BOOK}| 12 vs 6 | 1 | Stand | Hit |"), reversed_tags)
    assert (index.play, index.below) == ("H", "S")


@pytest.mark.parametrize(
    "text",
    [
        f"# Mine\n{BOOK}| Ins | 3+ | Never | Take |\n| 10,10 vs 6 | +4 | Stand | Split |\n\n"
        "Floor the count.\n\n| Hand | 2 | 3 |\n|-|-|-|\n| 12 | H | H |\n",
        "#,Situation,Basic Strategy,Deviation,True Count\n1,Insurance,No insurance,Insure,3\n"
        "2,10,10 vs 6,S,P,4\n",
        "Play  Index  Basic  Deviation\nInsurance  +3\npair 10 vs 6  +4  stand  split\n",
        "Type,Player,Dealer,Index,Action\n,Ins,A,3,take\npair,10,6,>=4,split\n",
    ],
    ids=["markdown", "unquoted", "spaced", "no basic play"],
)
def test_layouts_of_a_books_indices(text, sheet):
    assert indices_in(sheet(text)) == ((Index("pair 10", "6", 4, "P", "S"),), 3)


def test_a_books_two_lists_make_whole_plays(sheet):
    surrenders = "| Type | Play | Deviation | Index |\n| Surrender | 15 vs 10 | R | 0 |"
    indices, _ = indices_in(sheet(f"{BOOK}| 15 vs 10 | +4 | Hit | Stand |\n\n{surrenders}"))
    assert [index[2:] for index in indices] == [(0, "Rh", "H"), (4, "Rs", "Rh")]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("16 vs 10 | <=0 | Hit | Stand", "row 3, column 2: this is backwards"),
        ("16 | 0 | Hit | Stand", "found no upcard column among 'Play'"),
        ("16 vs 9-10 | 0 | Hit | Stand", "'9-10' is not an upcard"),
        ("sixteen vs 10 | 0 | Hit | Stand", "'sixteen' is not insurance or one hand"),
        ("16 vs 10 | high | Hit | Stand", "'high' is not a whole count"),
        ("Ins | 3 | Take | Never", "'Never' is not take"),
    ],
)
def test_a_bad_row_of_a_book_is_refused(row, cause, sheet):
    with pytest.raises(InputError, match=cause):
        indices_in(sheet(f"{BOOK}| {row} |"))


def test_a_books_index_plays_as_its_five_columns_do(sheet):
    def played(text):
        with warnings.catch_warnings(record=True, action="always") as notes:
            run = simulate_counting(indices=sheet(text), rounds=1e5, seed=1, jobs=1)
        return run.round_ev.item(), str(notes[0].message)

    ev, note = played(f"{BOOK}| 12 vs 6 | -1 | Stand | Hit |")
    assert ev == played("hand,upcard,index,play,below\n12,6,-1,S,H")[0]
    assert note == "hard 12 v 6 is S at -1 and above, and H below."
