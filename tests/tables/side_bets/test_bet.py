import math
from functools import partial

import pytest

from bjlab.solver import side_odds
from bjlab.tables import InputError, SideBet
from bjlab.tables.game.real_cards import Card

GOOD = {"name": "mine", "sees": "player", "outcome": lambda player: None, "pays": {"pair": 11}}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"sees": "dealer"}, "dealer-two or dealer-hand"),
        ({"sees": ""}, "a bet sees"),
        ({"sees": "upcard, player"}, "in that order"),
        ({"outcome": "pair"}, "a function"),
        ({"pays": [11]}, "a dict"),
        ({"pays": {"loses": -1}}, "but 'loses'"),
        ({"pays": {"pair": math.nan}}, "the pay for pair"),
        ({"outcome": lambda player: "piar"}, "no pay for 'piar', its outcome for A A"),
        ({"outcome": lambda player: [player.is_suited]}, r"no pay for \[False\], .* 2♠ 2♥"),
        ({"sees": "dealer-hand", "outcome": lambda hand: hand.is_suited}, "only pips"),
    ],
)
def test_a_faulty_bet_is_told_its_fault(change, cause):
    with pytest.raises(InputError, match=cause):
        side_odds(SideBet(**GOOD | change))


@pytest.mark.parametrize(
    ("pays", "cause"), [([25], "takes 2 pays, for royal, suited, not 1"), ({"royale": 9}, "royale")]
)
def test_pays_must_fit_the_outcomes(pays, cause):
    with pytest.raises(InputError, match=cause):
        side_odds("royal-match", pays=pays)


def test_some_pays_may_be_changed_by_name():
    assert side_odds("Royal Match", pays={"suited": 3}).pays.values.tolist() == [25, 3, -1]


def test_the_terms_are_the_first_paragraph_of_the_functions_own_docstring():
    def never(player):
        """It never
        wins.

        A note for programmers.
        """

    assert side_odds(SideBet(**GOOD | {"outcome": never})).terms == "It never wins."
    assert "terms" not in side_odds(SideBet(**GOOD | {"outcome": partial(never)})).attrs


def test_two_cards_of_one_rank_are_not_taken_for_the_same_card():
    def twins(player):
        return "twins" if player.pips == (5, 5) and player.count(player[0]) == 2 else None

    odds = side_odds(SideBet("twins", "player", twins, {"twins": 1}), "2D")
    assert odds.hit_frequency.item() == pytest.approx(8 / 104 / 103)


def matched(card):
    match card:
        case ("Q", "♥"):
            return True
    return False


def forgiving(card):
    try:
        return card.face + card.suit == "Q♥"
    except Exception:
        return False


@pytest.mark.parametrize(
    "is_the_queen",
    [
        lambda card: card == ("Q", "♥"),
        lambda card: not Card("Q", "♥") != card,  # noqa: SIM202
        lambda card: card in {Card("Q", "♥")},
        lambda card: f"{card}" == "Q♥",
        lambda card: "".join(card) == "Q♥",
        lambda card: card[0] + card[1] == "Q♥",
        matched,
        forgiving,
    ],
)
def test_every_way_of_looking_at_a_card_sees_the_real_one(is_the_queen):
    bet = SideBet("queen", "upcard", lambda card: "won" if is_the_queen(card) else None, {"won": 1})
    assert side_odds(bet).hit_frequency.item() == pytest.approx(1 / 52)
