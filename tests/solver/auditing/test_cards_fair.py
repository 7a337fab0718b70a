"""Tilted shoes are caught, and fair ones are not."""

import itertools
from collections import Counter
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from bjlab.solver import audit
from bjlab.solver.auditing.fairness import TESTS
from bjlab.solver.auditing.player import _guess_resplits
from bjlab.solver.auditing.replay import Referee
from bjlab.tables import Rules
from bjlab.tables.game.cards import parse_cards
from support.engine import log_of, real_deck, rules_of_engine
from support.honest_audits import assert_honest

AWKWARD = ("burns", "hides the hole card", "splits everything", "omits P and S")


def failed(result):
    p_values = result.p_value.to_series()
    return set(p_values.index[p_values < 1e-3])


@pytest.mark.parametrize(
    ("rounds", "seed"),
    [(30_000, 0), *(pytest.param(10**5, s, marks=pytest.mark.slow) for s in range(5))],
)
class TestPower:
    def test_six_decks_that_lack_six_tens_are_caught(self, rounds, seed):
        log = log_of(rounds // 4, seed=seed, missing=[10] * 6)
        assert ("all cards", "10") in failed(audit(log, rules_of_engine()))
        assert ("all cards", "10") in failed(audit(log.drop(columns="shoe"), rules_of_engine()))

    @pytest.mark.slow
    def test_a_dealer_who_redraws_one_bust_in_ten_is_caught(self, rounds, seed):
        result = audit(log_of(rounds, "redraws one bust in ten", seed=seed), rules_of_engine())
        assert result.rules_kept and not result
        assert ("dealer's draws", "busts") in failed(result)


def test_the_inequality_behind_the_tests_holds():
    x = np.linspace(-50, 50, 100_001)
    assert (np.exp(x - x**2 / 6) <= 1 + x + x**2 / 3 + 1e-15).all()


def test_hidden_hole_cards_leave_each_later_card_its_true_chance():
    """Two hole cards are known to be no aces. By enumeration, what is the next upcard?"""
    shoe = (3, 0, 0, 0, 4, 0, 0, 0, 0, 19)
    busted = {"dealer": "K", "hands": "K 5 K", "actions": "H", "net": -1, "shoe": 1}
    last = {"dealer": "5", "hands": "K K K", "actions": "H", "net": -1, "shoe": 1}
    rules = Rules(shoe=shoe, split_hands=1)
    before, after = (audit(pd.DataFrame([busted] * 2 + more), rules) for more in ([], [last]))
    left = ["A"] * 3 + ["5"] * 2 + ["10"] * 13
    draws = itertools.permutations(left, 3)
    upcards = Counter(upcard for *holes, upcard in draws if "A" not in holes)
    chances = (after.expected - before.expected).sel(role="upcard")
    for rank, ways in upcards.items():
        assert chances.sel(measure=rank) == pytest.approx(ways / upcards.total())


@pytest.mark.parametrize(
    ("logs", "rounds"), [(30, 500), pytest.param(1000, 1000, marks=pytest.mark.slow)]
)
def test_false_alarms_are_as_rare_as_promised(logs, rounds, monkeypatch):
    """A wrong chance shows soonest in one deck, with a counter and every way to hide a card."""
    monkeypatch.setattr("bjlab.solver.auditing.tally.Referee", cache(Referee))  # Hands repeat.
    dealt = partial(log_of, rounds, *AWKWARD, "counts", decks=1, deck=real_deck())
    results = [audit(dealt(seed=seed), rules_of_engine(1)) for seed in range(logs)]
    assert {result.p_value.size + result.pattern_p_value.size for result in results} == {TESTS}
    assert_honest(results)


def test_a_longer_log_could_hide_less():
    log = log_of(4000)
    short, long = (audit(log[:n], rules_of_engine()) for n in (1000, 4000))
    shares = [(r.allowed / r.cards).sel(role="all cards", measure="10") for r in (short, long)]
    assert shares[1] / shares[0] == pytest.approx(0.5, abs=0.03)


def test_an_unmarked_resplit_is_given_as_often_to_either_hand_that_could_have_made_it():
    def makers(*seconds):
        return tuple(_guess_resplits(tuple(parse_cards(f"T {card}") for card in seconds)))

    found = Counter(makers(*seconds) for seconds in itertools.product("23456789A", repeat=3))
    assert set(found) == {(1, 0, 0), (0, 1, 0)}
    assert stats.binomtest(found[1, 0, 0], found.total()).pvalue > 1e-3
    assert makers("T", "5", "6", "7") == (2, 0, 0, 0)  # No room was left to split the first again.
