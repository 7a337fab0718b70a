import pandas as pd
import pytest

from bjlab.tables import InputError
from bjlab.tables.game.real_cards import PACK
from bjlab.tables.side_bets.tags import checked_tags, group_alike

HI_LO = [1] * 20 + [0] * 12 + [-1] * 20


@pytest.mark.parametrize(
    "tags",
    [
        "hi-lo",
        "-1,1,1,1,1,1,0,0,0,-1",
        "\N{MINUS SIGN}1 +1 1 1 1 1 0 0 0 -1 -1 -1 -1",
        "a = -1, 2=1 3=1 4=1 5=1 6=1 T=-1",
        dict.fromkeys(range(2, 7), 1) | {"A": -1, 10: -1},
        pd.Series(HI_LO, [card.in_letters for card in PACK]).iloc[::-1],
    ],
)
def test_tags_are_read_in_every_form(tags):
    assert checked_tags(tags).tolist() == HI_LO


def test_a_narrow_label_overrides_a_wide_one_and_shown_labels_read_back():
    tags = dict(zip(PACK, checked_tags("Qh=-6,J=0,10=-2,2sd=1"), strict=True))
    shown = {label: tags[card] for label, card in group_alike(tags).items()}
    assert {label: tag for label, tag in shown.items() if tag} == {
        "2♠♦": 1,
        "10": -2,
        "Q♠♦♣": -2,
        "Q♥": -6,
        "K": -2,
    }
    assert checked_tags(shown).tolist() == list(tags.values())


def test_four_tags_are_for_the_suits():
    assert checked_tags([1, -3, 1, 1]).tolist() == [1, -3, 1, 1] * 13


@pytest.mark.parametrize(
    ("tags", "cause"),
    [
        ("1,2,3", "these are 3"),
        ("", "these are 0"),
        ("A=1,2", "labelled"),
        ("X=1", "no label"),
        ("A=1,a=2", "twice"),
        ("A=0.3", "half points"),
        ("A=99", "a tag"),
        ("1,1,1,1", "all the same"),
    ],
)
def test_bad_tags_are_told_their_fault(tags, cause):
    with pytest.raises(InputError, match=cause):
        checked_tags(tags)
