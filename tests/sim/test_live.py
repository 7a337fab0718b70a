from collections import Counter
from fractions import Fraction

import numpy as np
import pytest

from bjlab.sim.live import LiveShoe, Session
from bjlab.tables import Chart, InputError, Rules
from bjlab.tables.game.real_cards import real_shoe
from bjlab.tables.strategy.policy import chart_policy
from support.live import Follower, Scripted, play_live

PAIR_RICH = (12, 0, 0, 0, 3, 0, 0, 12, 0, 16)


@pytest.mark.parametrize(
    ("rules", "cards", "script", "payoff"),
    [
        pytest.param("", "T A 9 T", "y", 0, id="insurance pays 2:1"),
        pytest.param("", "T A 9 7", "ys", 0.5, id="insurance is lost"),
        pytest.param("", "T A A T", "y", 1, id="even money against a natural"),
        pytest.param("", "T A A 5", "y", 1, id="even money otherwise"),
        pytest.param("ENHC", "6 A 5 9 T", "yd", -1, id="insurance waits for the second card"),
        pytest.param("classroom", "T A 9 T", "s", -1, id="no naturals, no insurance"),
        pytest.param("ES", "T A 6 T", "y", -0.5, id="early surrender comes first"),
        pytest.param("ES", "T T 6 A", "n", -1, id="then the peek"),
        pytest.param("ES", "T 9 6 T", "r", -0.5, id="no peek to come before"),
        pytest.param("ES10", "T A 6 T", "n", -1, id="only insurance against an ace"),
        pytest.param("SHOWN", "T A 9 T", "y", 0, id="a natural that is shown may be insured"),
        pytest.param("SHOWN", "T T 9 A", "", -1, id="and ends the round"),
        pytest.param("ENHC HOLE A-9,T", "6 A 5 T 9", "yd", -1, id="a hole card with no peek"),
        pytest.param("", "8 6 8 T 8 T 9", "pss", 2, id="a resplit may be declined"),
        pytest.param("", "A 6 A T T 5 4", "p", 0, id="split aces are not asked"),
    ],
)
def test_choices_that_the_simulator_never_makes(rules, cards, script, payoff):
    assert play_live(rules, cards, script).payoff == payoff


@pytest.mark.parametrize(
    ("funds", "script", "offered"),
    [
        (1, "s", ["SH"]),
        (2, "ys", ["?", "SH"]),
        (2, "ns", ["?", "SHDP"]),
        (2.5, "ys", ["?", "SHDP"]),
    ],
)
def test_no_more_is_staked_than_the_player_has(funds, script, offered):
    asked = []

    def watch(question, deal):
        asked.append("".join("SHDPR"[a] for a in deal.actions) if question == "act" else "?")

    play_live("", "8 A 8 7", script, funds=funds, watch=watch)
    assert asked == offered


def test_an_illegal_action_is_an_error():
    with pytest.raises(ValueError, match="cannot split"):
        play_live("", "T 6 9 T", "p")


def test_decks_are_whole_and_a_custom_shoe_has_its_counts():
    decks = Counter(map(str, real_shoe(Rules(decks=3))))
    assert (len(decks), set(decks.values()), decks["Q♥"]) == (52, {3}, 3)
    custom = Counter(card.face for card in real_shoe(Rules(shoe=PAIR_RICH)))
    assert custom == {"A": 12, "5": 3, "8": 12, "10": 4, "J": 4, "Q": 4, "K": 4}


@pytest.mark.parametrize(("out", "shuffled"), [(38, False), (39, True)])
def test_a_round_starts_while_fewer_cards_are_out_than_the_cut(out, shuffled):
    shoe = LiveShoe(Rules(decks=1), 0.75, np.random.default_rng(1))
    assert len({shoe.draw() for _ in range(out)}) == out
    shoe.start_round()
    assert shoe.dealt == (0 if shuffled else out)


def test_discards_finish_a_round_and_never_its_own_cards():
    shoe = LiveShoe(Rules(decks=1), 1, np.random.default_rng(1))
    discards = [shoe.draw() for _ in range(50)]
    shoe.start_round()
    _, _, *more = (shoe.draw() for _ in range(52))
    assert sorted(more) == sorted(discards)
    assert more != discards
    assert shoe.is_spent


def test_money_follows_the_payoffs_to_the_cent():
    rules = Rules.parse("1D 7:5")
    session = Session(rules, bankroll=1000, bet=0.15, seed=1)
    player = Follower(rules, chart_policy(Chart.stand_at(17), rules))
    payoffs = [session.play_round(player).payoff for _ in range(200)]
    assert Fraction(7, 5) in payoffs
    assert session.winnings == sum(payoffs) * Fraction(15, 100)


def test_an_unfinished_round_costs_nothing():
    session = Session(Rules(), bankroll=100, bet=10, seed=3)
    with pytest.raises(IndexError):
        session.play_round(Scripted(""))
    assert (session.bankroll, session.rounds) == (100, 0)


@pytest.mark.parametrize("bet", [0, -5, 100.01, 1.005, float("nan")])
def test_a_bet_is_whole_cents_within_the_bankroll(bet):
    with pytest.raises(InputError, match="the bet must be"):
        Session(Rules(), bankroll=100, bet=10).set_bet(bet)
