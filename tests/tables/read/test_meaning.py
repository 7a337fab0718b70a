import re

import pytest

from bjlab.tables import InputError
from bjlab.tables.strategy.cells import HANDS, UPCARDS
from support.charts import BASIC, CHARTS, RULES, edited, read_with_notes, sample
from support.slow import slow

NO_DAS = RULES.replace(das=False)


def with_row(hand, play):
    return re.sub(f"(?m)^{hand},.*", ",".join([hand, *[play] * 10]), sample())


def without(*hands):
    return re.sub(f"(?m)^({'|'.join(hands)}),.*\n", "", sample())


def with_pairs(labels):
    rows = (
        ",".join([label, *row]) for label, row in zip(labels.split(), BASIC.plays[26:], strict=True)
    )
    return without(r"pair \w+") + "\n".join(["Pairs", *rows])


@pytest.mark.parametrize(
    ("hand", "typed", "rules", "play", "note"),
    [
        ("hard 11", "D", RULES, "Dh", "bare D"),
        ("hard 18", "D", RULES, "Dh", "bare D"),
        ("soft 17", "D", RULES, "Dh", "bare D"),
        ("soft 18", "double", RULES, "Ds", "bare D"),
        ("hard 16", "Sr", RULES, "Rh", "bare surrender"),
        ("hard 17", "R", RULES, "Rs", "bare surrender"),
        ("pair 7", "U", RULES, "Rh", "bare surrender"),
        ("pair 8", "U", RULES, "Rp", "bare surrender"),
        ("pair 9", "U", RULES, "Rs", "bare surrender"),
        ("pair 4", "N", RULES, "", "marked N"),
        ("pair 4", "Ph", RULES, "P", "rules allow"),
        ("pair 4", "Ph", NO_DAS, "H", "rules forbid"),
        ("pair 4", "Y/N", RULES, "P", "rules allow"),
        ("pair 4", "Y/N", NO_DAS, "", "rules forbid"),
        ("pair 6", "Ps", NO_DAS, "S", "rules forbid"),
        ("pair A", "S", RULES, "S", "S is stand"),
        ("hard 16", "S*", RULES, "S", "footnote"),
    ],
)
def test_what_a_play_leaves_unsaid_is_noted_once(read, hand, typed, rules, play, note):
    chart, (noted,) = read(with_row(hand, typed), rules)
    assert chart == BASIC.replace({(hand, upcard): play for upcard in UPCARDS})
    assert note in noted


def test_rows_that_go_without_saying(read):
    chart, notes = read(without("hard [4-8]", "hard 1[89]", "hard 20", "soft 12"))
    assert chart == BASIC.replace({("soft 12", "6"): "H"})
    assert [re.search(r"\w+ \d+", note)[0] for note in notes] == ["hard 9", "hard 17", "soft 12"]


@pytest.mark.parametrize(
    ("row", "note"),
    [
        ("21" + ",S" * 10, ""),
        ("A10" + ",H" * 10, "A 21 always stands"),
        ("3" + ",H" * 10, "left out"),
        ("22" + ",S" * 10, "left out"),
        ("17+" + ",S" * 10, ""),
        ("KK" + ",S" * 10, ""),
    ],
)
def test_rows_that_add_nothing(read, row, note):
    chart, notes = read(sample() + row)
    assert chart == BASIC
    assert [note in noted for noted in notes] == [True] * bool(note)


@pytest.mark.parametrize(
    ("labels", "notes"),
    [
        ("2 3 4 5 6 7 8 9 10 11", 0),
        ("2 3 4 5 6 7 8 9 T 1", 0),
        ("22 33 44 55 66 77 88 99 1010 AA", 0),
        ("4 6 8 10 12 14 16 18 20 2", 1),
        ("4 6 8 10 12 14 16 18 20 22", 1),
        ("4 6 8 10 12 14 16 18 20 A,A", 1),
    ],
)
def test_pairs_by_card_or_by_total(read, labels, notes):
    chart, noted = read(with_pairs(labels))
    assert (chart, len(noted)) == (BASIC, notes)


def test_aces_among_soft_totals_are_a_pair_only_if_they_split(read):
    assert read(
        edited("\n12;hit;hit;hit;hit;hit;d", "\nA,A;hit;hit;hit;hit;hit;d", "three-blocks.csv")
    ) == (BASIC, [])
    assert read(without("pair A") + "Soft\nAA" + ",P" * 10) == (BASIC, [])


def test_surrenders_come_before_the_plays_of_their_rows(read):
    chart, _ = read(
        edited("| 15        |     |", "| 8,8 | | | | | | | | | | Y |\n| 15 | N |", "card.md")
    )
    assert [chart["hard 16", upcard] for upcard in ("8", "9")] == ["H", "Rh"]
    assert [chart["pair 8", upcard] for upcard in ("10", "A")] == ["P", "Rp"]


@pytest.mark.parametrize(
    "prose", ["Surrender 16 vs 9, 10, A", "Give up 16 (not 8,8) against dealer 10", "Hit AA v. ace"]
)
def test_plays_in_prose_are_noted(read, prose):
    chart, (note,) = read(sample() + prose)
    assert chart == BASIC
    assert re.search("not read.* row 38", note)


@pytest.mark.parametrize("name", ["one-block.csv", slow("spaced.txt"), slow("card.md")])
@pytest.mark.parametrize("advice", ["Surrender 16 v 10", "Split 8s v A", "Surrender 16v10"])
def test_the_note_quotes_the_advice_and_not_the_introduction(read, name, advice):
    introduction = "For 6 decks against a dealer\nWhen to hit or stand with 5 to 21 vs 2 to ace"
    _, notes = read(f"{introduction}\n{sample(name)}{advice}")
    assert f"such as '{advice}' at" in notes[0]


def test_soft_totals_above_the_last_row_stand(read):
    chart, (note,) = read(without("soft 20"))
    assert chart == BASIC
    assert "above soft 19: those totals stand" in note


def test_a_legend_completes_a_bare_play(read):
    chart, notes = read(with_row("soft 18", "D") + "D = double if allowed, otherwise hit")
    assert (chart["soft 18", "4"], notes) == ("Dh", [])


def test_a_card_follows_the_rules_on_doubling_after_a_split():
    plays = (read_with_notes(CHARTS / "card.md", r)[0]["pair 4", "5"] for r in (RULES, NO_DAS))
    assert tuple(plays) == ("P", "")


def test_a_missing_pair_of_tens_follows_hard_20(read):
    chart, (note,) = read(without("pair 10"))
    assert chart["pair 10", "6"] == "" and "follows hard 20" in note


@pytest.mark.parametrize(
    "hand", [HANDS[4], *HANDS[8:13], *HANDS[18:32:4], "pair 9", "soft 18", "soft 19"]
)
def test_other_rows_must_be_there(read, hand):
    with pytest.raises(InputError, match=f"no plays for {hand};"):
        read(without(hand))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (with_row("hard 4", "1"), "row 2, column 2: '1' is not a play for hard 4 v 2"),
        (with_row("hard 16", "H/S"), "row 14, column 2: 'H/S' is not a play"),
        (with_row("hard 16", "P"), "row 14, column 2: 'P' is for pairs, but this is hard 16"),
        (with_row("hard 16", "-"), "'-' is for pairs"),
        (with_row("pair 8", ""), "no plays for pair 8"),
        (sample() + "16" + ",S" * 10, "row 38, column 7: .*'S' here but 'H' at row 14, column 7"),
        (edited("Soft totals\n", "", "three-blocks.csv"), "label the rows as hard, soft or pair"),
        (without(r"pair \w+"), "found no pair rows"),
        (without("hard 1[3-9]", "hard 20"), "no plays for hard 13"),
        (with_pairs("2 3 4 5 6 7 8 9 10 12"), "'3' is no pair's total"),
        (with_pairs("4 6 8 10 12 14 16 18 20 12"), "pair 6 v 7 is 'P' here but 'H'"),
        (sample() + "S = Split, P = Pass", "'S' usually means 'stand'.* row 38 says otherwise"),
        (sample() + "S → split", "'S' usually means 'stand'"),
        (sample() + "S means split", "'S' usually means 'stand'"),
        (with_row("pair 10", "DS") + "DS = Don't split", "'Ds' usually means 'double, else"),
        (sample() + "Dh,double or stand", "'Dh' usually means 'double, else hit'"),
        (edited("| SUR |     |\n", "| SRU |     |\n", "card.md"), "'SRU' is not R, Y, N or empty"),
        (edited("SUR", "4+", "card.md"), "'4\\+' is not R, Y, N or empty"),
    ],
    ids=lambda value: value[-30:],
)
def test_refusals_name_the_place_and_the_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)
