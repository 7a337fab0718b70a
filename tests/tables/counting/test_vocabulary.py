import math
import warnings
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from bjlab.solver import simulate_counting
from bjlab.solver.counting.trend import Trend
from bjlab.tables import Chart, InputError
from bjlab.tables.counting.betting import Ramp
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.reading import read_indices
from bjlab.tables.counting.systems import NAMED_TAGS, CountingSystem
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


def test_plus_two_with_a_deck_unseen_is_exactly_two():
    assert HI_LO.count(2, 52) == 2
    assert HI_LO.count(2, 53) == 1


def test_a_running_count_of_minus_one_floors_to_minus_one():
    assert HI_LO.count(-1, 311) == -1


@given(st.integers(-200, 200), st.integers(1, 832))
def test_the_true_count_is_the_floor_of_the_exact_fraction(halves, unseen):
    expected = math.floor(Fraction(halves, 2) * 52 / unseen)
    assert CountingSystem("Halves").count(halves / 2, unseen) == expected


def test_no_whole_true_count_is_lost_to_rounding_error():
    running, unseen = np.mgrid[-120:121, 1:833]
    assert (HI_LO.count(running, unseen) == running * 52 // unseen).all()


@pytest.mark.parametrize(
    ("rounding", "counts"),
    [("floor", [-2, -1, 0, 1]), ("round", [-2, -1, 1, 2]), ("truncate", [-1, 0, 0, 1])],
)
def test_roundings(rounding, counts):
    system = CountingSystem(rounding=rounding)
    assert system.count(np.array([-3, -1, 1, 3]), 104).tolist() == counts


@pytest.mark.parametrize(("unseen", "count"), [(65, 4), (64, 6), (39, 6), (38, 12), (3, 12)])
def test_decks_estimated_to_the_nearest_half(unseen, count):
    assert CountingSystem(deck_estimate="half").count(6, unseen) == count


def test_an_unbalanced_system_uses_its_running_count():
    knock_out = CountingSystem("KO")
    assert [knock_out.initial_count(52 * decks) for decks in (1, 2, 6, 8)] == [0, -4, -20, -28]
    assert knock_out.count(-7, 200) == knock_out.count(-7, 20) == -7
    assert [name for name in NAMED_TAGS if CountingSystem(name).imbalance] == ["KO"]


@pytest.mark.parametrize("typed", ["Hi-Opt II", "hi-opt-ii", "HiOpt2", NAMED_TAGS["Hi-Opt II"]])
def test_a_system_is_known_however_it_is_typed(typed):
    assert CountingSystem(typed).name == "Hi-Opt II"


def test_a_system_is_read_back_from_its_settings():
    system = CountingSystem([-1, 1, 1, 1, 1, 1, 0.5, 0, 0, -1], deck_estimate="half")
    assert CountingSystem.recorded_in(system.settings) == system


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ("Hi-Low", "no system"),
        ([1] * 9, "ten tags"),
        ([0] * 10, "all the same"),
        ([0.3] + [0] * 9, "half points"),
        ([13] + [0] * 9, "from -12 to 12"),
        ([math.nan] + [0] * 9, "from -12 to 12"),
    ],
)
def test_bad_tags_are_refused(tags, cause):
    with pytest.raises(InputError, match=cause):
        CountingSystem(tags)


def plays(usual, changes, counts, hand="hard 16"):
    chart = Chart.stand_at(17).replace({(hand, "10"): usual})
    counted = CountedChart(HI_LO, chart, tuple(Index(hand, "10", *each) for each in changes))
    return [counted.at(count)[hand, "10"] for count in counts]


def test_a_cell_may_have_several_indices():
    changes = [(0, "Rs", "Rh"), (-2, "Rh", "H")]
    assert plays("Rh", changes, range(-3, 2)) == ["H", "Rh", "Rh", "Rs", "Rs"]


def test_an_index_leaves_in_place_an_action_that_it_does_not_name():
    assert plays("Rh", [(0, "S", "H")], (-1, 0)) == ["Rh", "Rs"]
    assert plays("P", [(0, "S", "H")], (-1, 0), "pair 8") == ["P", "P"]
    assert plays("Rp", [(9, "S", "P")], (8, 9), "pair 8") == ["Rp", "Rs"]


def test_a_ramps_first_bet_covers_lower_counts():
    ramp = Ramp.of("4:12, 0:1 +2 : 4")
    assert ramp.at(np.arange(-2, 6)).tolist() == [1, 1, 1, 1, 4, 4, 12, 12]
    assert str(ramp) == "0:1,2:4,4:12"
    assert ramp == Ramp.of({0: 1, 2: 4, 4: 12})


@given(st.lists(st.integers(0, 3), min_size=1, max_size=9).filter(any))
def test_a_ramp_through_bets_makes_those_bets(bets):
    counts = np.arange(len(bets)) - 4
    assert Ramp.of(str(Ramp.through(counts, np.array(bets)))).at(counts).tolist() == bets


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "never bets"),
        ("0:0", "never bets"),
        ("1:2,1:3", "two bets for the count 1"),
        ("0:-1", "count and a bet"),
        ("1.5:2", "count and a bet"),
        ("1-12", "count and a bet"),
    ],
)
def test_bad_ramps_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Ramp.of(text)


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
