import math

import pytest
from scipy.stats import binom

from bjlab.sim.runtime.batches import Runner
from bjlab.solver import side_odds
from bjlab.solver.side_bets.exact import wager_of
from bjlab.solver.side_bets.odds import check_by_dealing
from bjlab.tables import Rules
from bjlab.tables.side_bets.named import NAMED_BETS
from support.side_bets import OWN_BETS, SMALL_SHOE, all_but
from support.slow import slow_but

ROUNDS = 10**6
DEALT_AS_21_PLUS_3 = {"top-3", "lucky-lucky", "hot-3"}


@pytest.mark.parametrize("name", slow_but(NAMED_BETS, *NAMED_BETS.keys() - DEALT_AS_21_PLUS_3))
def test_every_bet_is_dealt_as_often_as_its_chances_say(name):
    odds = side_odds(name, "1D H17", rounds=ROUNDS, seed=1)
    low, high = binom.interval(1 - 1e-5, ROUNDS, odds.chance.values)
    assert ((low <= odds.dealt) & (odds.dealt <= high)).all()
    assert odds.dealt.sum() == ROUNDS
    assert abs(odds.dealt_ev - odds.ev) < 4 * odds.dealt_stderr
    assert odds.passed


def test_a_shoe_is_dealt_to_its_last_cards():
    bet, without = OWN_BETS["upcard, dealer-hand"], all_but(SMALL_SHOE[1:6], Rules())
    assert side_odds(bet, without=without, rounds=1e5, seed=1).passed


def test_an_infinite_shoe_is_dealt_with_replacement():
    odds = side_odds("perfect-pairs", Rules(decks=math.inf), rounds=1e5, seed=1)
    assert odds.share[0].item() == pytest.approx(1 / 52, abs=4 * math.sqrt(1 / 52 / 1e5))


def test_the_chances_of_another_shoe_fail():
    wager = wager_of("perfect-pairs", Rules(decks=6))
    wrong = wager._replace(table=wager_of("perfect-pairs", Rules(decks=8)).table)
    odds = check_by_dealing(wrong, ROUNDS, Runner(1))
    assert not odds
    expected = 2 * binom.cdf(odds.dealt[0], ROUNDS, odds.chance[0])
    assert odds.p_value[0].item() == pytest.approx(expected, rel=1e-6)
