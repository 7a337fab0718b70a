"""Logs as engines write them."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest

from bjlab.tables import AssumptionWarning, InputError
from bjlab.tables.auditing.log import NAMED, NEXT_HAND, read_log
from bjlab.tables.game.cards import parse_cards

BATCH = 4096
PLAIN = "dealer,hands,actions,net\nK 6 A,8 3 10|8 K,PD|S,3\nA 9,A K,N,1.5\n"
NOTED = "dealer,hands,actions,net,note\nK 7,10 10,S,1,{}\nK 7,10 10,S,99,{}\nK 7,10 6,S,5,{}\n"
LISTS = [
    {
        "dealer": [10, 6, 11],
        "hands": [[8, 3, 10], [8, 10]],
        "actions": [["P", "D"], ["S"]],
        "net": 3,
    },
    {"dealer": [1, 9], "hands": [[11, 10]], "actions": [["N"]], "net": 1.5},
]
SPELLINGS = {
    "Kaggle": "shoe_id,dealer_up,dealer_final,player_final,actions_taken,win\n"
    """0,10,"[10, 6, 11]","[[8, 3, 10], [8, 10]]","[['P', 'D'], ['S']]",3\n"""
    """0,11,"[11, 9]","[[11, 10]]",[['N']],1.5\n""",
    "a spreadsheet": "\ufeffMy log;;;\r\n\r\nDealer;Hands;Actions;Net;\r\n"
    "K♠ 6♥ A♦;8,3,10|8,k;split double|stand;+3\r\n;;;\r\na9;AK;decline;1,5;\r\n",
    "three decimals": PLAIN.replace("1.5", "1.500"),
    "tabs": PLAIN.replace(",", "\t"),
    "two files joined": PLAIN.replace("A 9", "dealer,hands,actions,net\nA 9"),
    "joined with their marks": "\ufeff"
    + PLAIN.replace("A 9", "\ufeffdealer,hands,actions,net\nA 9"),
    "fenced": f"```csv\n{PLAIN}```\n",
    "fenced in a list": f"  ````\n{PLAIN}  ````\n",
    "fenced JSON": "\n".join(["```json", *map(json.dumps, LISTS), "```"]),
    "a space after a quote": PLAIN.replace("K 6 A,", '"K 6 A" ,').replace("\nA", "\n\nA"),
    "JSON Lines": "\n\n".join(map(json.dumps, LISTS)),
}


def rounds_of(log, **options):
    return [row for batch in read_log(log, **options) for row in zip(*batch[1:6], strict=True)]


def written(folder, content):
    path = folder / "log"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def json_lines(*changes):
    push = {"dealer": "K K", "hands": "K K", "actions": "S", "net": 0}
    return "".join(f"{json.dumps(push | change)}\n" for change in changes)


RIGHT = [
    (parse_cards("K6A"), (parse_cards("8 3 10"), parse_cards("8K")), ("PD", "S"), 3, 1),
    (parse_cards("A9"), (parse_cards("AK"),), ("N",), 1.5, 1),
]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("text", [PLAIN, *SPELLINGS.values()], ids=["plain", *SPELLINGS])
def test_every_spelling_gives_the_same_rounds(text, pack, tmp_path):
    assert rounds_of(written(tmp_path, pack(text.encode()))) == RIGHT


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("shift", range(4))
def test_a_long_log_keeps_its_suits(encoding, shift, tmp_path):
    text = f"\ufeff{' ' * shift}{PLAIN}" + "K♠ 6♥ A♦,8♠ 3♠ 10♠|8♠ K♠,PD|S,3\n" * 600
    assert rounds_of(written(tmp_path, text.encode(encoding))) == RIGHT + RIGHT[:1] * 600


@pytest.mark.parametrize(
    ("amount", "between", "net"),
    [
        ('"-1,500.0"', ",", -1500),
        ('"1,234,567"', ",", 1234567),
        ("-1.500,0", ";", -1500),
        ("1\xa0500,25 €", ";", 1500.25),
        ("1'500", ";", 1500),
        ("($15.00)", ",", -15),
        ("1.500,25-", ";", -1500.25),
        ("0,125", ";", 0.125),
    ],
)
def test_amounts(amount, between, net, tmp_path):
    text = PLAIN.replace(",", between).replace("1.5", amount)
    assert rounds_of(written(tmp_path, text))[1][3] == net


@pytest.mark.parametrize(
    ("header", "other", "parted"),
    [
        ("net,note", "1,", "-1,500.0"),
        ("net,note", "1,", "-1,500.0,"),
        ("net,note", "1", "-1,500"),
        ("net,note", "1,lucky", "($1,500.00)"),
        ("net,note", "1,,", "-1,500.0,,"),
        ("net,note", "-1,500.0", "-1,500.0"),
        ("net,note", "-1,500.0,", "-1,500.0,"),
        ("net,shoe", "1,7", "-1,500.0"),
        ("net,shoe", "1,7", "-1,000"),
        ("net,bet", "5,5", "-1,500.0"),
        ("net,balance", "5.0,1005.0", "-1,500.0"),
        ("net,bet,note", "5,5,", "-1,500,1500"),
        ("bet,net,note", "5,5,", "1,500,0"),
    ],
)
def test_an_amount_that_its_comma_parts_is_refused(header, other, parted, tmp_path):
    path = written(tmp_path, f"dealer,hands,{header}\nK K,K 9,{parted}\nK 9,K K,{other}\n")
    with pytest.raises(InputError, match=r"line 2, column 3: \S*1,[50]00\S* fills two fields"):
        rounds_of(path)


@pytest.mark.parametrize(
    ("header", "rows", "nets"),
    [
        ("bet,net", ["100,150"], [150]),
        ("net,bet,note", ["-100,100", "200,100,lucky"], [-100, 200]),
        ("net,balance", ["10,1000", "0,1000", "-10,990"], [10, 0, -10]),
        ("net,round", ["1,98", "1,99", "-1,100"], [1, 1, -1]),
        ("net,balance", ["-1.0,500.0"], [-1]),
    ],
)
def test_two_numbers_side_by_side_stay_two(header, rows, nets, tmp_path, monkeypatch):
    monkeypatch.setattr("bjlab.tables.auditing.record_batches.BATCH", 2)
    monkeypatch.setattr("bjlab.tables.auditing.record_batches._PIECE", 2)
    text = f"dealer,hands,{header}\n" + "".join(f"K K,K 9,{row}\n" for row in rows)
    assert [row[3] for row in rounds_of(written(tmp_path, text))] == nets


def test_each_line_of_json_has_its_own_keys(tmp_path):
    text = json_lines({}, {"Bet": 25, "shoe": 7}, {"shoe_id": 7}, {"bet": 5})
    (batch,) = read_log(written(tmp_path, text))
    assert (list(batch.bet), batch.shoe.codes.tolist()) == ([1, 25, 1, 5], [0, 1, 1, 2])


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (PLAIN.replace("net", "net,Shoe No"), "'Shoe No' is not read.* 'shoe'"),
        (PLAIN.replace("net", "net,sheo"), "'sheo' is not read.* 'shoe'"),
        (PLAIN.replace("actions", "moves"), "'moves' is not read.* 'actions'"),
        (PLAIN.replace("net", "net,total_bet"), "'total_bet' is not read.* 'bet'"),
        (json_lines({}, {"wager": 25}), "'wager' is not read.* 'bet'"),
        (NOTED.format('"', '"', ""), "between two quotes"),
        ("note,dealer,hands,actions,net\n" + '",K K,K K,S,0\n' * 4, "between two quotes"),
        ("K K,K K,S,99\n" + PLAIN, "above the header in line 2"),
    ],
)
def test_what_may_have_been_meant_to_be_read_is_noted(text, note, tmp_path):
    with pytest.warns(AssumptionWarning, match=note):
        assert len(rounds_of(written(tmp_path, text))) == 2


@pytest.mark.filterwarnings("error")
def test_a_column_beside_the_one_that_it_resembles_is_not_noted(tmp_path):
    text = "dealer,dealer_up,hands,actions,net,bet,side_bet,round\nK K,K,K K,S,0,5,1,1"
    assert rounds_of(written(tmp_path, text))[0][4] == 5


def test_a_frame_may_hold_text_lists_arrays_or_gaps(tmp_path):
    frame = pd.DataFrame(LISTS)
    assert rounds_of(frame) == rounds_of(frame.assign(dealer=frame.dealer.map(np.array))) == RIGHT
    gap = pd.read_csv(written(tmp_path, PLAIN.replace(",N,", ",,")))
    assert rounds_of(gap)[1][2] == ("",)


def test_dicts_are_a_log(tmp_path):
    assert rounds_of(LISTS) == rounds_of(iter(LISTS)) == RIGHT


@pytest.mark.parametrize(
    "log", [[LISTS] * 10**4, dict(enumerate(LISTS * 10**4)), b"K" * 10**6], ids=type
)
def test_what_is_no_log_is_not_quoted(log):
    with pytest.raises(InputError, match=r"^.{,80} not a (list|dict|bytes)$"):
        rounds_of(log)


def test_a_path_leads_into_nested_json(tmp_path):
    nested = [
        {
            "final": {"dealer": [{"rank": card} for card in row["dealer"]]},
            "seats": [{"hands": [{"cards": cards} for cards in row["hands"]]}],
            "actions": row["actions"],
            "net": row["net"],
        }
        for row in LISTS
    ]
    columns = {"dealer": "final.dealer.rank", "hands": "seats.0.hands.cards"}
    path = written(tmp_path, "\n".join(map(json.dumps, nested)))
    assert rounds_of(path, columns=columns) == rounds_of(nested, columns=columns) == RIGHT
    for name, cause in {
        "final.dealer": "holds an object",
        "final.x": "no column 'final.x'",
    }.items():
        with pytest.raises(InputError, match=f"line 1.*{cause}"):
            rounds_of(path, columns=columns | {"dealer": name})


def test_faces_and_suits_are_kept():
    (batch,) = read_log([{"dealer": "qh,T♠\ufe0f ace", "hands": "AC10d|1 11 JK", "net": 0}])
    assert [str(NAMED[card]) for card in batch.named_dealer[0]] == ["Q♥", "10♠", "A"]
    hands = [[str(NAMED[card]) for card in hand] for hand in batch.named_hands[0].split(NEXT_HAND)]
    assert hands == [["A♣", "10♦"], ["A", "A", "J", "K"]]


def test_a_column_may_be_renamed(tmp_path):
    path = written(tmp_path, PLAIN.replace("net", "Net Profit"))
    assert rounds_of(path, columns={"net": "net profit"}) == RIGHT
    with pytest.raises(InputError, match="no column 'stake'"):
        rounds_of(path, columns={"net": "net profit", "bet": "stake"})


BY_CARD = ",c1,c2,c3,d1,d2,d3,net\n0,10,9,0,10,6,1,1\n1,5,7,11,10,9,,-1\n"
JOINED = {"hands": "c1+c2+c3", "dealer": "D1 + d2 + d3"}


@pytest.mark.parametrize("kind", ["file", "frame", "dicts"])
def test_columns_of_one_card_each_are_joined(kind, tmp_path):
    frame = pd.read_csv(path := written(tmp_path, BY_CARD))
    log = {"file": path, "frame": frame, "dicts": frame.to_dict("records")}[kind]
    assert rounds_of(log, columns=JOINED) == [
        (parse_cards("K 6 A"), (parse_cards("K 9"),), None, 1, 1),
        (parse_cards("K 9"), (parse_cards("5 7 A"),), None, -1, 1),
    ]


def test_a_title_may_hold_a_plus(tmp_path):
    path = written(tmp_path, PLAIN.replace("hands", "first+drawn").replace("net", "P+L"))
    assert rounds_of(path, columns={"hands": "first+drawn", "net": "P+L"}) == RIGHT


@pytest.mark.parametrize(
    ("text", "hands", "message"),
    [
        (BY_CARD, "c1+c2+c4", "line 1: there is no column 'c4'"),
        (BY_CARD, "c1+c2+d3", "one of the log's columns twice"),
        (BY_CARD, "c1+c3", "line 2, column 'c1.c3': the player has two cards or more"),
        (BY_CARD.replace("5,7", "5,X"), "c1+c2+c3", "line 3, column 'c1.c2.c3': 'X' is not a card"),
        (BY_CARD.replace("net", "paid"), "c1+c2+c3", "an amount paid out is no net"),
    ],
)
def test_columns_that_cannot_be_joined_are_named(text, hands, message, tmp_path):
    with pytest.raises(InputError, match=message):
        rounds_of(written(tmp_path, text), columns=JOINED | {"hands": hands})


def test_a_log_comes_in_batches_with_its_progress(tmp_path, monkeypatch):
    monkeypatch.setattr("bjlab.tables.auditing.record_batches.BATCH", BATCH)
    path, shares = written(tmp_path, PLAIN + "K K,K K,S,0\n" * 2 * BATCH), []
    sizes = [len(batch.line) for batch in read_log(path, progress=shares.append)]
    assert sizes == [BATCH, BATCH, 2]
    assert 0 < shares[0] < shares[-1] == 1


# A line of each kind that is not one whole row, or is read wrongly if taken for one
UNTIDY = {
    "empty": ("\n", 0),
    "empty fields": (",,,,\n", 0),
    "header": ("dealer,hands,actions,net,note\n", 0),
    "short": ("K K,K K,S,0\n", 1),
    "long": ("K K,K K,S,0,,,\n", 1),
    "space before a quote": ('K K,K K,S, "0",\n', 1),
    "two lines": ('K K,K K,S,0,"not\nA K,K K,S,-1,a round"\n', 1),
}


@pytest.mark.filterwarnings("ignore:.*between two quotes")
@pytest.mark.parametrize("before", [0, 5, 127, 128])
@pytest.mark.parametrize(("text", "rounds"), UNTIDY.values(), ids=UNTIDY)
def test_an_untidy_line_anywhere_in_a_batch_leaves_the_rest_in_place(
    text, rounds, before, tmp_path, monkeypatch
):
    monkeypatch.setattr("bjlab.tables.auditing.record_batches.BATCH", 128)
    push, tens = "K K,K K,S,0,#\n", parse_cards("K K")
    path = written(tmp_path, UNTIDY["header"][0] + push * before + text + push * 300)
    assert rounds_of(path) == [(tens, (tens,), ("S",), 0, 1)] * (before + rounds + 300)
    assert [*read_log(path)][-1].line[-1] == path.read_text().count("\n")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ("dealer,hands,actions,net\n\n", "the log is empty"),
        (
            PLAIN.replace("net", "profit"),
            "line 1: there is no column 'net'.*--column net=",
        ),
        (PLAIN.replace("net", "net,net"), "line 1: column 5: this is a second net column"),
        (PLAIN + "\nK X,K K,S,0", "line 5, column 'dealer': 'X' is not a card"),
        (PLAIN + "K 20,K K,S,0", "line 4, column 'dealer': .*A total, even with the upcard"),
        ("card1,card2,result\n10,9,Win", "line 1: there is no column 'dealer'.*card1.card2"),
        ("up,dealer_total,hands,net\nK,20,K K,0", "An upcard and a total are not enough"),
        (PLAIN + "K|K,K K,S,0", "line 4, column 'dealer': the dealer has one hand"),
        (PLAIN + """K K,"['8 K', '8 K']",S|S,0""", "line 4, column 'hands': write several hands"),
        (PLAIN + "K K,K,S,0", "line 4, column 'hands': the player has two cards or more"),
        (PLAIN + "K K,K K,Z,0", "line 4, column 'actions': 'Z' is not an action"),
        (PLAIN + "K K,K K,S", "line 4, column 'net': an empty cell"),
        (PLAIN + "K K,K K,S,inf", "line 4, column 'net': 'inf'"),
        (PLAIN + 'K K,K K,S,"1,500"', "line 4, column 'net': '1,500'"),
        (PLAIN.replace(",", ";") + "K K;K K;S;-2.000", "'-2.000' could be .* -2000 or -2$"),
        (PLAIN + "K,K,K K,S,0", "line 4: column 5 is past the header's last"),
        (PLAIN + f"K K,{'2 ' * 600},S,0", "line 4, column 'hands': .* longer than 1,000"),
        (PLAIN + '"K' + " K\n" * 50_000, "line 4: a quote is not closed"),
        (NOTED.format('"lucky', "", ""), "line 2: a quote is not closed"),
        (NOTED.format('"lucky', "", '"sad"'), "line 2: a quote is not closed"),
        (NOTED.format("", "", '"lucky').strip(), "line 4: a quote is not closed"),
        (NOTED.format('"a\nb"', "", '"lucky'), "line 5: a quote is not closed"),
        (PLAIN + "dealer,hands,actions,net,bet\nK K,K K,S,0,5", "line 4: column 5 is past"),
        (PLAIN + "Total,,,4.5", "line 4, .* a row of totals"),
        (PLAIN + ",,,4.5", "line 4, .* a row of totals"),
        (PLAIN + 'K K,K K,S,"-$1,500"', "line 4, .* either of two numbers"),
        (PLAIN + 'K K,K K,S,"1,50,0.5"', "line 4, .* not a plain number"),
        (PLAIN + f"K K,K K,S,0{' ' * 60_000}", "line 4, column 'net': .* longer than 1,000"),
        (NOTED.format("", "x" * 150_000, ""), "line 3 is longer than 100,000"),
        (json_lines({}, {"shoe": "x" * 60_000}), "line 2, column 'shoe': .* longer than 1,000"),
        (
            json_lines({}, {"net": "?"}).replace('"?"', "[" * 600 + "]" * 600),
            "line 2[:,] .* (nested|longer)",
        ),
        (json_lines({}) + '{"dealer": "K K", "hands": "K K"}', "line 2, column 'net': an empty"),
        ("// Mine\n" + json_lines({}), "line 1, column 1: this is not one whole JSON"),
        ("bet,dealer,hands,actions,net\n1,K K,K K,S,0\n1,,,,0", "line 3, .* a row of totals"),
        ('{"dealer": "K K"}', "line 1: there is no column 'hands'"),
        ("dealer,hands,actions,net,bet\nK K,K K,S,0,-1", "line 2, column 'bet'"),
        (json.dumps(LISTS[0]) + '\n{"dealer": ', "line 2, column 12: this is not one whole JSON"),
        (json.dumps(LISTS, indent=1), "this is a JSON array; write one object on each line"),
        (json.dumps(LISTS[0]) + "\n[]", "line 2, column 1: this is not a JSON object"),
        (b"PK\3\4\0\0", "not text"),
        (gzip.compress(PLAIN.encode())[:-12], "cannot read .* ended before"),
    ],
    ids=lambda value: ascii(value)[-25:],
)
def test_what_cannot_be_read_is_placed(content, message, tmp_path):
    with pytest.raises(InputError, match=message):
        rounds_of(written(tmp_path, content))


@pytest.mark.parametrize("text", [PLAIN, json.dumps(LISTS * 100)], ids=["lines", "one line"])
def test_text_in_place_of_a_path_is_not_quoted_whole(text):
    with pytest.raises(InputError, match=r"^.{,40} is not the name of a file"):
        rounds_of(text)
