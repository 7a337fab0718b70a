"""Tables of EVs as other programs write them."""

import pytest

from bjlab.tables import InputError
from bjlab.tables.auditing.ev_tables import read_values
from bjlab.tables.game.cards import parse_cards

PLAIN = "hand,upcard,stand,hit\nhard 16,10,-0.54,\nsoft 18,9,-0.18,-0.1\n"
RIGHT = [("hard 16", "stand", -0.54), ("soft 18", "stand", -0.18), ("soft 18", "hit", -0.1)]


@pytest.fixture
def values_in(tmp_path):
    def read(text):
        (tmp_path / "values").write_text(text, encoding="utf-8")
        return [(v.hand, str(v.action), v.ev) for v in read_values(tmp_path / "values")[0]]

    return read


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        "hand,upcard,stand,action,ev\nhard 16,10,-0.54,,\nsoft 18,9,-0.18,hit,-0.1",
        f"```\n{PLAIN}```",
        PLAIN.replace("hand,upcard,stand,hit", "Player's hand,Dealer shows,StandEV,EV hit"),
        '{"hand": "H16", "upcard": 10, "stand": -0.54}\n'
        '{"hand": "S18", "up": 9, "stand": -0.18, "hit": -0.1}',
    ],
)
def test_every_spelling_gives_the_same_values(values_in, text):
    assert values_in(text) == RIGHT


@pytest.mark.parametrize("total", ["NA", "", "16"])
def test_a_hand_may_have_its_kind_and_its_pair_in_other_columns(values_in, total):
    text = "hand_type,player_total,pair_rank,dealer_upcard,hit\n"
    text += f"hard,18,NA,9,-0.6\nsoft,18,NA,9,-0.1\npair,{total},8,9,-0.5"
    assert [hand for hand, _, _ in values_in(text)] == ["hard 18", "soft 18", "pair 8"]


def test_cards_say_more_than_their_total(values_in):
    text = "type,total,card1,card2,upcard,hit\nhard,16,10,6,9,-0.5"
    assert values_in(text) == [(parse_cards("10,6"), "hit", -0.5)]


def test_a_title_may_have_more_than_the_name_of_its_action(values_in):
    text = "hand,upcard,EV (stand),double_down\nsoft 18,9,-0.18,-0.29"
    assert values_in(text) == [("soft 18", "stand", -0.18), ("soft 18", "double", -0.29)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("hit", "note").replace("54,", '54,"close'), "line 2: a quote is not closed"),
        (PLAIN + "Average,,-0.36,-0.1", "row 4, .* a row of totals"),
        (PLAIN.replace("-0.18", "-0.18" + "0" * 60_000), "row 3, column 3: .* longer than"),
    ],
    ids=["quote", "totals", "long"],
)
def test_what_cannot_be_read_is_placed(values_in, text, message):
    with pytest.raises(InputError, match=message):
        values_in(text)
