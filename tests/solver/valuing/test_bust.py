import math
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bjlab.solver import bust_odds, solve
from bjlab.tables import Rules
from bjlab.tables.results.kinds import OUTCOMES
from bjlab.tables.strategy.cells import HANDS
from support import reference
from support.brute_force import mean
from support.brute_force import points as total_of

DEALERS = sorted({(row["decks"], row["soft17"]) for row in reference.rows("dealer")})


@pytest.mark.parametrize(("decks", "soft17"), DEALERS)
def test_the_dealers_outcomes_match_the_reference(decks, soft17):
    rules = Rules(decks=float(decks), soft17=soft17)
    before, after = (bust_odds(rules, after_peek=peek).dealer for peek in (False, True))
    for row in reference.rows("dealer"):
        if (row["decks"], row["soft17"]) == (decks, soft17):
            chances = {outcome: float(row[outcome]) for outcome in OUTCOMES}
            assert_allclose(before.sel(upcard=row["upcard"]), list(chances.values()), atol=1e-11)
            passed = [x / (1 - chances["natural"]) for x in (chances | {"natural": 0}).values()]
            assert_allclose(after.sel(upcard=row["upcard"]), passed, atol=1e-11)


def test_an_infinite_shoe_busts_in_thirteenths():
    odds = bust_odds(Rules(decks=math.inf))
    for points in range(12, 21):
        assert odds.player.sel(hand=f"hard {points}") == pytest.approx((points - 8) / 13)
        assert_allclose(odds.player_by_upcard.sel(hand=f"hard {points}"), (points - 8) / 13)


def test_the_hand_and_the_upcard_leave_the_shoe():
    odds = bust_odds(Rules(decks=1))
    assert odds.player.sel(hand="pair 10") == pytest.approx(46 / 50)
    assert odds.player_by_upcard.sel(hand="pair 8", upcard="7") == pytest.approx(29 / 49)


def test_soft_and_low_hands_cannot_bust():
    safe = [hand for hand in HANDS if hand.startswith("soft")] + ["hard 11", "pair A", "pair 5"]
    odds = bust_odds().sel(hand=safe)
    assert (odds.player == 0).all() and (odds.player_by_upcard == 0).all()


@pytest.mark.parametrize("game", ["default", "enhc-ls", "8d-early", "depleted"])
def test_wins_less_losses_are_the_value_of_standing(game):
    rules = reference.GAMES[game]
    standing = bust_odds(rules).standing
    values = solve(rules, method="exact").ev.sel(action="stand", hand=standing.total[:-1])
    assert_allclose(
        (standing.sel(result="win") - standing.sel(result="lose"))[:-1], values, atol=1e-12
    )


def test_a_21_loses_only_to_a_natural_that_was_not_peeked():
    def losses(peek):
        return bust_odds(Rules(decks=math.inf, peek=peek)).standing.sel(total="21", result="lose")

    assert (losses(True) == 0).all()
    assert_allclose(losses(False), [0] * 8 + [1 / 13, 4 / 13], atol=1e-14)


def test_a_22_that_pushes_is_an_outcome_of_its_own():
    usual, pushing = bust_odds(Rules()), bust_odds(Rules(push_22=True))
    assert tuple(usual.outcome.values) == OUTCOMES
    on_22 = pushing.dealer.sel(outcome="22")
    assert_allclose(on_22 + pushing.dealer.sel(outcome="bust"), usual.dealer.sel(outcome="bust"))
    infinite = bust_odds(Rules.parse("INF P22"), after_peek=True)
    pushes = infinite.standing.sel(total="hard 12", result="push")
    assert_allclose(pushes, infinite.dealer.sel(outcome="22"))
    assert (pushes > 0).all()


@pytest.mark.parametrize(
    ("game", "after_peek"), [("INF P22", False), ("SHOWN", False), ("1D H17 HOLE A-9,T", True)]
)
def test_busts_by_cards_add_up_and_all_upcards_ignore_what_is_seen(game, after_peek):
    rules = Rules.parse(game)
    odds = bust_odds(rules, after_peek=after_peek)
    busts = odds.sel(outcome="bust")
    assert_allclose(odds.dealer_busts.sum("cards", skipna=False), busts.dealer, atol=1e-14)
    assert_allclose(odds.dealer_busts_overall.sum(), busts.dealer_overall)
    unseen = bust_odds(rules.replace(hole_card="hidden"))
    overall = np.array(rules.counts) @ unseen.dealer.values
    overall[unseen.outcome == "natural"] *= not after_peek
    assert_allclose(odds.dealer_overall, overall / overall.sum())


def test_busts_by_cards_are_those_of_dealing_every_card():
    def busts(shoe, cards):
        total, soft = total_of(cards)
        if total > 17 or (total == 17 and not soft):
            return (total > 21) * (np.arange(3, 9) == min(len(cards), 8))
        return mean(shoe, lambda card, rest: busts(rest, tuple(sorted((*cards, card)))))

    shoe, busts = (4, 4, 3, 0, 0, 2, 0, 0, 1, 5), cache(busts)
    odds = bust_odds(Rules(shoe=shoe, soft17="hit", split_hands=1))
    assert_allclose(odds.dealer_busts_overall, busts(shoe, ()).astype(float))
    assert_allclose(odds.dealer_busts.sel(upcard="A"), busts((3, *shoe[1:]), (1,)).astype(float))
    assert (odds.dealer_busts_overall > 0).all()
