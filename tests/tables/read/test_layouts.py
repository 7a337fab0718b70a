import csv
import re
from itertools import zip_longest

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bjlab.solver import exact_ev
from bjlab.tables import Chart, InputError
from bjlab.tables.strategy.cells import HANDS, UPCARDS
from support.charts import BASIC, CHARTS, RULES, edited, read_with_notes, sample
from support.slow import slow, slow_but

WHOLE = ["one-block.csv", "three-blocks.csv", "spaced.txt", "row-per-cell.csv"]
ABRIDGED = ["unquoted-commas.csv", "card.md"]
TRANSPOSED = "\n".join(map(",".join, zip(*csv.reader(sample().splitlines()), strict=True)))
HARD_16 = "hard 16,S,S,S,S,S,H,H,Rh,Rh,Rh\n"


def moved_last(line):
    hand, _, plays = line.partition(",")
    return f"{plays},{hand}"


@pytest.mark.parametrize("name", WHOLE)
def test_a_whole_chart_needs_no_assumption(name):
    assert read_with_notes(CHARTS / name) == (BASIC, [])


@pytest.mark.parametrize("name", ABRIDGED)
def test_an_abridged_chart_has_the_ev_of_the_whole_one(name):
    chart, notes = read_with_notes(CHARTS / name)
    assert exact_ev(RULES, chart) == pytest.approx(exact_ev(RULES, BASIC), abs=1e-11)
    assert 3 <= len(notes) <= 5


@pytest.mark.parametrize("name", slow_but(WHOLE + ABRIDGED, "three-blocks.csv"))
@pytest.mark.parametrize(
    "saved",
    [
        str.upper,
        str.lower,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\n"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: f"```text\n{text}```\n",
        lambda text: f"\ufeff{text}\ufeff{text}",
        lambda text: f"{text}S: Stand\nD-S: Double if possible else stand\n",
        lambda text: text + ",,,,\n" * 10**4,
        lambda text: f"Player vs dealer strategy\nH17\nLate surrender\n6 decks, DAS\n{text}",
        lambda text: f"{text}\n6 decks, surrender allowed\nH = Hit, S = Stand\nT = ten\n1\n",
    ],
)
def test_how_it_was_saved_makes_no_difference(read, name, saved):
    assert read(saved(sample(name))) == read(sample(name))


@pytest.mark.parametrize("between", [";", "\t", " , ", " | ", "   ", '","'])
def test_delimiters(read, between):
    quote = '"' * ('"' in between)
    lines = (quote + line.replace(",", between) + quote for line in sample().splitlines())
    assert read("\n".join(lines)) == (BASIC, [])


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda at, line: f",,{line},,",
        lambda at, line: f"{at - 1 if at else ''},{line}",
        lambda at, line: line if at else line.removeprefix("Hand,"),
        lambda at, line: line.replace(" ", ",") if at else f"Type,{line}",
        lambda at, line: f"{line},{line.split(',')[0]}",
        lambda at, line: line + {1: ",H,Hit", 2: ",,S,Stand"}.get(at, ""),
        lambda at, line: line + (f",{line.split(',')[9]}" * 3 if at else ",J,Q,K"),
        lambda at, line: moved_last(line),
        lambda at, line: moved_last(line).removesuffix(",Hand"),
        lambda at, line: f"{at or 'id'},{moved_last(line)}",
        lambda at, line: moved_last(line).replace(" ", ",").replace("Hand", "Type,Hand"),
    ],
    ids=[
        *("margins", "index", "no corner", "kinds", "labels twice", "legend beside", "faces"),
        *("hands last", "unnamed hands last", "index and hands last", "kinds and hands last"),
    ],
)
def test_other_columns_make_no_difference(read, rewrite):
    lines = (rewrite(at, line) for at, line in enumerate(sample().splitlines()))
    assert read("\n".join(lines)) == (BASIC, [])


@pytest.mark.parametrize("between", [",", " | ", "  "])
@pytest.mark.parametrize(
    "header", ["Surrender\nHand,9,10,A", "Late surrender,9,10,A", "Surrender\n,9,T,A"]
)
def test_surrenders_under_only_the_upcards_that_have_any(read, header, between):
    text = sample().replace("Rh", "H") + f"{header}\n16,R,R,R\n15,N,Y,N\n"
    assert read(text.replace(",", between))[0] == BASIC


def test_a_sentence_with_a_word_for_each_upcard_is_prose(read):
    sentence = "A hand that a free split made is played by these"
    assert read(sample("spaced.txt") + sentence) == (BASIC, [])


def test_cards_say_more_than_the_total_beside_them(read):
    text = re.sub(r"(?m)^(Hand|hard \d+|pair \w+|soft 12),", r"\1,,", sample())
    text = re.sub(r"soft (1[3-9]|20)", lambda soft: f"A{int(soft[1]) - 11},{soft[1]}", text)
    assert read(text) == (BASIC, [])


@pytest.mark.parametrize("between", [",", " "])
def test_rows_labelled_split_and_surrender(read, between):
    text = sample().replace("Rh", "H").replace("pair ", "split").replace(" ", "")
    text += "surrender16,N,N,N,N,N,N,N,Y,Y,Y\nsurrender15,N,N,N,N,N,N,N,N,Y,N\n"
    assert read(text.replace(",", between))[0] == BASIC


def as_data_frame(header, total_of_pair):
    rows = [header]
    for hand in HANDS:
        kind, number = hand.split()
        labels = f"{total_of_pair(number)},{number}" if kind == "pair" else f"{number},NA"
        rows += [f"{kind},{labels},{upcard},{BASIC[hand, upcard]}" for upcard in UPCARDS]
    return "\n".join(rows)


def test_a_pair_column_says_more_than_the_total_beside_it(read):
    header = "hand_class,player_total,split_card,dealer_rank,recommended_action"
    assert read(as_data_frame(header, lambda card: 2 * int(card.replace("A", "11")))) == (BASIC, [])


@pytest.mark.parametrize("rank", ["X", "16"])
def test_a_wrong_rank_is_blamed_in_its_own_column(read, rank):
    text = as_data_frame("type,total,pair_rank,upcard,action", lambda _: "NA")
    with pytest.raises(InputError, match="row 326, column 3"):
        read(text.replace("NA,8,6", f"NA,{rank},6"))


@pytest.mark.parametrize("nothing", ["NA", slow(""), slow("#N/A")])
@pytest.mark.parametrize("kinds", ["group", "note"])
@pytest.mark.parametrize("pair", ["pair", slow("pair_rank"), slow("rank"), "PlayerPair"])
def test_a_row_per_cell_with_a_column_for_pairs(read, nothing, kinds, pair):
    rows = [f"{kinds},total,{pair},upcard,action"]
    for hand in HANDS:
        kind, number = hand.replace("A", "11").split()
        total = number if kinds == "group" else hand
        labels = f"{nothing},{number}" if kind == "pair" else f"{total},{nothing}"
        rows += [f"{kind},{labels},{upcard},{BASIC[hand, upcard]}" for upcard in UPCARDS]
    assert read("\n".join(rows)) == (BASIC, [])


@pytest.mark.parametrize("name", slow_but(WHOLE + ABRIDGED, "card.md"))
def test_every_row_may_be_repeated(read, name):
    assert read(re.sub(r"(?m)^.*\n", r"\g<0>\g<0>", sample(name)))[0] == read(sample(name))[0]


def test_blocks_side_by_side(read):
    blocks = (block.splitlines() for block in sample("three-blocks.csv").split("\n\n")[1:])
    padded = ([line + ";" * (11 - line.count(";")) for line in block] for block in blocks)
    lines = (";".join(parts) for parts in zip_longest(*padded, fillvalue=";" * 11))
    assert read("\n".join(lines)) == (BASIC, [])


@pytest.mark.parametrize("between", [",", " "])
def test_a_row_per_cell_with_labels_of_two_parts(read, between):
    labels = [re.sub(r"pair (\w+)", rf"\1{between}\1", hand) for hand in HANDS]
    rows = [
        between.join([label, upcard, BASIC[hand, upcard]])
        for hand, label in zip(HANDS, labels, strict=True)
        for upcard in UPCARDS
    ]
    assert read("\n".join([between.join(["hand", "upcard", "play"]), *rows])) == (BASIC, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "the file is empty"),
        (sample().partition("\n")[2], "found no row of upcards"),
        (edited("hard 16,", '"hard 16,'), "line 14: a quote is not closed"),
        (HARD_16 + sample(), "row 1, column 2: these plays have no row of upcards"),
        (edited(",7,", ",1,"), "row 1, column 1: the upcards lack 7"),
        (TRANSPOSED, "no row of upcards; .* the hands down the side"),
        (TRANSPOSED.replace("hard ", ""), "upcards lack 2 and 3; .* the hands down the side"),
        (sample() + "Give up\n16,,,,,,,,X,X,X", "row 39, column 2: an empty cell"),
        (sample("spaced.txt") + "Surrender\n16 9 10 A", "'16' has 3 plays for the 10"),
        (sample() + "Surrender\nHand,8,9-10,A\n16,N,Y,Y", "row 40, .* more plays than the 2"),
        (sample() + "Surrender\nHand,9,10-A\n16,Y,Y", "row 40, .* more plays than the 1"),
        (edited(HARD_16, HARD_16[:-1] + ",,15,,R,\n"), "row 14, .* has more plays"),
        (edited("hard 8", "8-May"), "row 6, column 1: '8-May' looks like a date"),
        (edited("hard 8", "5/8/2026"), "row 6, column 1: '5/8/2026' looks like a date"),
        (edited("hard 4", "low"), "row 2, column 1: 'low' is not a hand"),
        (edited("hard 4", ""), "row 2, column 1: this row of plays has no hand"),
        (edited("hard 16,", "hard 16,S,"), "row 14, column 1: 'hard 16' has more plays"),
        (edited("hard 16,S,", "hard 16,"), "row 14, column 11: an empty cell .* hard 16 v A"),
        (sample() + "16 (3+ cards),,,,,,,,,S,", "row 38, column 1: .* is not a hand"),
        (edited("Hard 16       s", "Hard 16 ", "spaced.txt"), "row 12.*has 9 plays for the 10"),
        (edited("| 15        |     |", "| fifteen | |", "card.md"), "'fifteen' is not a hand"),
        (edited("16,9,Rh", "16,X,Rh", "row-per-cell.csv"), "row 129, column 2: 'X' is not an up"),
        (edited("16,9,Rh,hard", "16,9,Rh,", "row-per-cell.csv"), "row 129, column 4: an empty"),
        (edited("16,9,Rh,hard\n", "", "row-per-cell.csv"), "no play for hard 16 v 9"),
        ("Hand,Upcard,EV\n16,10,-0.54", "row 1, column 1: found no play column among 'Hand'"),
    ],
    ids=lambda value: value[:30],
)
def test_refusals_name_the_place_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize("name", slow_but(WHOLE + ABRIDGED, "spaced.txt"))
@given(data=st.data())
def test_a_slip_never_changes_the_chart_silently(tmp_path_factory, name, data):
    """One word is lost, typed twice or garbled. An empty cell of surrenders is no slip."""
    text = sample(name)
    words = [word for word in re.finditer(r"[\w/]+[,;]?", text) if word[0] != "SUR"]
    word = data.draw(st.sampled_from(words))
    slip = data.draw(st.sampled_from(["", "?", f"{word[0]} {word[0]}"]))
    path = tmp_path_factory.getbasetemp() / "slip.txt"
    path.write_text(text[: word.start()] + slip + text[word.end() :], encoding="utf-8")
    clean, clean_notes = read_with_notes(CHARTS / name)
    try:
        chart, notes = read_with_notes(path)
    except InputError:
        return
    assert chart == clean or set(notes) - set(clean_notes)


@given(seed=st.integers(0, 2**32))
def test_any_chart_reads_back_from_its_repr(tmp_path_factory, seed):
    random = np.random.default_rng(seed)
    plays = ["H", "S", "Dh", "Ds", "Rh", "Rs", "Drh", "Drs", "Rdh", "Rds"]
    pairs = random.choice([*plays, "P", "Dp", "Rp", "Drp", "Rdp"], (10, 10))
    chart = Chart(np.vstack([random.choice(plays, (26, 10)), pairs]))
    path = tmp_path_factory.getbasetemp() / "repr.txt"
    path.write_text(repr(chart))
    assert read_with_notes(path) == (chart, [])
