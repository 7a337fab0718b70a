"""Any table in any format, with its columns known by what they hold."""

import csv
import gzip
import io
import warnings

import pandas as pd
import pytest
from openpyxl import Workbook

from bjlab.solver.counting.trend import Trend
from bjlab.tables import CountingSystem, InputError, Spreadsheet, export, load
from bjlab.tables.auditing.ev_tables import read_values
from bjlab.tables.counting.reading import read_indices
from bjlab.tables.game.cards import parse_cards
from bjlab.tables.strategy.cells import HANDS, UPCARDS
from support.charts import BASIC, RULES, read_with_notes
from support.reference import DATA

EVS = [
    ["Player hand", "Dealer shows", "Stand", "Double", "Split"],
    ["hard 16", "10", "-0.5410", "-1.0694", ""],
    ["pair 8", "A", "-0.6633", "", "-0.3643"],
]
RIGHT_EVS = [
    ("hard 16", "10", "stand", -0.541),
    ("hard 16", "10", "double", -1.0694),
    ("pair 8", "A", "stand", -0.6633),
    ("pair 8", "A", "split", -0.3643),
]
INDICES = [
    ["#", "Your hand", "Dealer", "True count", "What to do"],
    ["1", "Insurance", "Dealer Ace", "TC ≥ +3", "Take insurance"],
    ["2", "hard 12", "3", "+2", "Stand"],
    ["3", "hard 13", "2", "−1", "Stand ≥ −1, else hit"],
]
RIGHT_INDICES = ([("hard 12", "3", 2, "S", "H"), ("hard 13", "2", -1, "S", "H")], 3)


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def as_markdown(rows):
    header, *lines = (f"| {' | '.join(row)} |" for row in rows)
    prose = ["# My table", *["Some words on the hand, and on the dealer."] * 200, ""]
    return "\n".join([*prose, header, "|:--" * len(rows[0]), *lines, "", "Made in 2026."]).encode()


def as_aligned(rows, justify=str.ljust):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(justify, row, widths)) for row in rows).encode()


def as_workbook(rows):
    book = Workbook()
    for row in [["Six decks"], [], *rows]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


FORMATS = {
    "csv": as_csv,
    "semicolons": lambda rows: as_csv(rows, ";"),
    "gzip": lambda rows: gzip.compress(as_csv(rows)),
    "markdown": as_markdown,
    "left": as_aligned,
    "right": lambda rows: as_aligned(rows, str.rjust),
    "coloured": lambda rows: b"\x1b[1;32m" + as_aligned(rows).replace(b"\n", b"\x1b[0m\n"),
    "xlsx": as_workbook,
}


@pytest.fixture
def saved(tmp_path):
    def save(content, **options):
        (tmp_path / "table").write_bytes(content.encode() if isinstance(content, str) else content)
        return Spreadsheet(tmp_path / "table", **options)

    return save


def evs_in(file):
    return [(v.hand, v.upcard, str(v.action), v.ev) for v in read_values(file)[0]]


def indices_in(file, notes=None):
    with warnings.catch_warnings(record=True, action="always") as caught:
        indices, insurance = read_indices(file, BASIC, Trend(RULES, CountingSystem()))
    if notes is not None:
        notes += [str(warning.message) for warning in caught]
    return list(map(tuple, indices)), insurance


def cell_rows(*titles):
    cells = [(hand, upcard) for hand in HANDS for upcard in UPCARDS]
    return [titles, *([*hand.split(), upcard, BASIC[hand, upcard]] for hand, upcard in cells)]


@pytest.mark.parametrize("written", FORMATS.values(), ids=FORMATS)
def test_every_table_reads_in_every_format(saved, written):
    assert evs_in(saved(written(EVS))) == RIGHT_EVS
    assert indices_in(saved(written(INDICES))) == RIGHT_INDICES
    rows = cell_rows("player_group", "player_total", "dealer_up", "action")
    assert read_with_notes(saved(written(rows))) == (BASIC, [])


def test_columns_are_known_under_titles_in_another_language(saved):
    assert read_with_notes(saved(as_csv(cell_rows("Art", "Summe", "Bank", "Zug")))) == (BASIC, [])
    rows = [["Nr", "Karten", "Bank", "Grenze", "Zug"], *INDICES[1:]]
    assert indices_in(saved(as_csv(rows))) == RIGHT_INDICES


def test_a_data_frame_reads_as_pandas_prints_it(saved):
    frame = pd.DataFrame({"hand": ["hard 16", "soft 18"], "up": [10, 9], "hit": [-0.53, -0.1]})
    expected = [("hard 16", "10", "hit", -0.53), ("soft 18", "9", "hit", -0.1)]
    assert evs_in(saved(frame.to_string(index=False))) == expected
    assert evs_in(saved(frame.to_string())) == expected


@pytest.mark.parametrize("cell", ['"A,7 vs 2"', "A,7 vs 2", "A7 v. 2"])
def test_a_hand_may_have_its_upcard_with_it(saved, cell):
    expected = evs_in(saved("cards,upcard,stand\nA 7,2,0.124"))
    assert evs_in(saved(f"Situation,Stand\n{cell},0.124")) == expected


@pytest.mark.parametrize("titles", [("S17 index", "H17 index"), ("S17", "H17")])
def test_two_columns_that_could_be_the_same_are_named(saved, titles):
    text = f"Hand,Dealer,{','.join(titles)},Action\n12,3,+2,+1,Stand"
    with pytest.raises(InputError, match=f"column 4: both '{titles[0]}' and '{titles[1]}'"):
        indices_in(saved(text))
    notes = []
    (index,), _ = indices_in(saved(text, columns={"index": titles[1].lower()}), notes)
    assert index[2] == 1
    assert f"Columns that are left out: '{titles[0]}'." in notes


@pytest.mark.parametrize(
    ("play", "expected"),
    [("Hit ≤ -1, else stand", 0), ("Hit if TC < -1; otherwise stand", -1), ("Stand at -1+", -1)],
)
def test_a_play_may_say_its_side_of_the_index(saved, play, expected):
    text = f'Hand,Dealer,Index,Action\n13,2,-1,"{play}"'
    assert indices_in(saved(text))[0] == [("hard 13", "2", expected, "S", "H")]


@pytest.mark.parametrize(
    ("play", "cause"),
    [("Stand ≥ 2, else hit", "its index is '-1'"), ("Hit ≥ -1, else stand", "favours S over H")],
)
def test_a_play_that_contradicts_its_index_is_refused(saved, play, cause):
    with pytest.raises(InputError, match=f"row 2, column 4: .*{cause}"):
        indices_in(saved(f'Hand,Dealer,Index,Action\n13,2,-1,"{play}"'))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"columns": {"hit": "Draw"}}, "there is no column 'Draw' in 'Player hand'"),
        ({"columns": {"draw": "Stand"}}, "must be one of kind, .* not 'draw'"),
        ({"sheet": "H17"}, "no sheet 'H17', as this is not an xlsx workbook"),
    ],
)
def test_an_option_that_fits_nothing_is_refused(saved, options, cause):
    with pytest.raises(InputError, match=cause):
        evs_in(saved(as_csv(EVS), **options))


def test_an_unquoted_decimal_comma_is_refused(saved):
    with pytest.raises(InputError, match="row 2, column 4: '54' has no title"):
        evs_in(saved("hand,upcard,stand\nhard 16,10,-0,54"))


def test_unread_numbers_are_found_beside_an_unquoted_hand(saved):
    _, (unread,) = read_values(saved("hand,upcard,stand,X\n8,8,10,-0.54,0.9\n9,9,10,-0.17,0.9"))
    assert unread.title == "X" and len(unread.stand_ins) == 2 * 4


HEADER = "Hand,Dealer,Index,Action\n"


@pytest.mark.parametrize(
    "text",
    [
        f"{HEADER}16,10,0,S\n\nSoft totals\n19,6,1,D\nPairs\n10,5,5,P",
        f"Pairs\n{HEADER}10,5,5,P\n## Soft\n{HEADER}19,6,1,D\nThe rest\n{HEADER}16,10,0,S",
        f"{HEADER}16,10,0,S\nTT,5,5,P\n{HEADER.replace('Hand', 'Soft total')}19,6,1,D",
        f"{HEADER}16,10,0,S\nA8,6,1,D\n{HEADER.replace('Hand', 'Pair')}10,5,5,P",
        f"- Pairs\n## The list\n{HEADER}16,10,0,S\nA8,6,1,D\nTT,5,5,P",
        f"Soft hands are written with an ace\n{HEADER}16,10,0,S\nA8,6,1,D\nTT,5,5,P",
        f"Soft,Pair,{HEADER}FALSE,FALSE,16,10,0,S\nTRUE,FALSE,19,6,1,D\nFALSE,TRUE,10,5,5,P",
        f"is_soft,pair_rank,{HEADER}0,0,16,10,0,S\n1,0,19,6,1,D\n0,10,20,5,5,P",
        f"Type,{HEADER}Stand,16,10,0,S\nDouble,A8,6,1,D\nSplit,TT,5,5,P",
    ],
    ids=[
        "subheadings",
        "headings",
        "title",
        "pairs",
        "contents",
        "prose",
        "flags",
        "ranks",
        "other types",
    ],
)
def test_a_bare_number_has_the_kind_that_the_file_gives_it(saved, text):
    indices, _ = indices_in(saved(text))
    assert sorted(index[0] for index in indices) == ["hard 16", "pair 10", "soft 19"]


@pytest.mark.parametrize("kind", ["", "sfot"])
def test_a_bare_number_of_no_known_kind_is_refused(saved, kind):
    with pytest.raises(InputError, match=r"row 3, column 1: .* is not hard, soft or pair"):
        evs_in(saved(f"Type,Hand,Upcard,Hit\nsoft,18,9,-0.1\n{kind},17,9,-0.14"))


def test_an_index_with_an_unquoted_decimal_comma_is_refused(saved):
    with pytest.raises(InputError, match="row 2, column 5: '5' has no title"):
        indices_in(saved("Hand,Dealer,Action,Index\n12,3,Stand,1,5"))


def test_every_column_of_cards_is_read(saved):
    text = "card1,card2,card3,upcard,stand\n2,4,10,10,-0.54\n10,6,0,10,-0.55"
    hands = [hand for hand, *_ in evs_in(saved(text))]
    assert hands == [parse_cards("2,4,10"), parse_cards("10,6")]


def test_a_title_may_say_that_its_values_are_percentages(saved):
    assert evs_in(saved("Hand,Upcard,Stand (%)\n16,10,-54")) == [("hard 16", "10", "stand", -0.54)]


@pytest.mark.parametrize("written", [as_workbook, as_csv])
def test_no_column_is_left_out_in_silence(saved, written):
    rows = [["Hand", "Upcard", "Stand", "", ""], ["16", "10", "-0.54", "-0.53", "close"]]
    with pytest.warns(UserWarning, match="left out: 'column 5'"):
        _, (unread,) = read_values(saved(written(rows)))
    assert unread.title == "column 4"


def test_bjlabs_own_indices_get_no_note(tmp_path):
    stored = load(DATA / "format-2" / "indices.nc")
    export(stored, tmp_path / "indices.csv")
    notes = []
    indices, _ = indices_in(tmp_path / "indices.csv", notes)
    assert [index[2] for index in indices] == stored["index"].values.tolist()
    assert notes == []
