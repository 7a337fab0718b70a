"""What a round pays, against the brute force and published figures. Bounds are 4 errors."""

import math
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from bjlab.sim.runtime.batches import Runner
from bjlab.solver.exact.odds import Odds
from bjlab.solver.side_bets.distribution import distribution_of, split_extremes
from bjlab.solver.valuing.edge import analysis_of
from bjlab.tables import Chart, Rules
from support.brute_force import BruteForce
from support.games import random_chart
from support.slow import slow, slow_but

HIGH, LOW = (5, 0, 0, 0, 0, 0, 0, 6, 0, 10), (2, 0, 0, 0, 3, 3, 0, 0, 0, 6)


class Law(Counter):
    """The chance of each net result, which the brute force can take a mean of."""

    def __rmul__(self, chance):
        return Law({net: float(chance) * own for net, own in self.items()})

    def __add__(self, other):
        return Law(Counter.__add__(self, other or Law()))

    __radd__ = __add__


def true_law(rules, chart, engine=BruteForce):
    return engine(rules, chart, worth=lambda net: Law({float(net): 1})).round_ev()


def distribution(rules, strategy="basic", trials=10**5, seed=1):
    odds = Odds(rules)
    return distribution_of(odds, analysis_of(odds, strategy), trials, Runner(seed, jobs=1))


def as_law(found):
    return dict(zip(found.payoffs, found.chances.mean, strict=True))


UNSPLIT = ["LS 4:3", "ES ENHC", "OBBO DBL2 DDR", "FREE P22", "SHOWN TL NW", "HOLE A-5,6-T CH4"]


@pytest.mark.parametrize("game", slow_but(UNSPLIT, "LS 4:3", "OBBO DBL2 DDR"))
def test_with_no_splits_it_is_the_brute_forces(game):
    rules = Rules.parse(f"{game} SP1").replace(shoe=LOW)
    chart = random_chart(1, rules)
    found = distribution(rules, chart)
    assert as_law(found) == pytest.approx(true_law(rules, chart), abs=1e-14)
    assert not found.chances.stderr.any() and found.variance.stderr == 0


def test_suited_bonuses_have_the_chances_of_real_cards():
    class Unpaid(BruteForce):
        def bonus(self, cards):
            return int("".join(map(str, cards)))

    rules, chart = (
        Rules(shoe=(0,) * 5 + (4, 12, 4, 0, 2), bonuses=True, split_hands=1),
        Chart.stand_at(17),
    )
    law = true_law(rules, chart, Unpaid)
    for hand, suits in {
        678: product("shdc", "shdc" * 3, "shdc"),
        777: combinations("shdc" * 3, 3),
    }.items():
        pays = Law(1.5 if len(set(own)) > 1 else 3 if own[0] == "s" else 2 for own in suits)
        law += law.pop(hand) / pays.total() * pays
    assert as_law(distribution(rules, chart)) == pytest.approx(law, abs=1e-14)


SPLIT = ["SP3 RSA", "OBO SP2", "FREE SP3", "ENHC LS SP4", "HOLE A-9,T ES SP3"]


@pytest.mark.parametrize("game", slow_but(SPLIT, "SP3 RSA", "OBO SP2"))
def test_with_splits_it_is_within_its_errors_and_has_the_exact_mean(game):
    rules = Rules.parse(game).replace(shoe=HIGH)
    chart, odds = random_chart(2, rules), Odds(rules)
    found, law = distribution(rules, chart), true_law(rules, chart)
    assert found.split > 0.05 and set(found.payoffs) <= set(law)
    chances, stderrs = found.chances
    assert (abs(chances - [law[net] for net in found.payoffs]) <= 4 * stderrs + 1e-14).all()
    mean = sum(net * chance for net, chance in law.items())
    assert (chances.sum(), chances @ found.payoffs) == pytest.approx((1, mean), abs=1e-13)
    assert abs(found.tried_ev.mean - found.split_ev) < 4 * found.tried_ev.stderr
    results = [*found.payoffs, *split_extremes(odds, analysis_of(odds, chart))]
    assert min(results) <= min(law) and max(results) >= max(law)


@pytest.mark.parametrize(
    ("game", "lowest", "highest"),
    [
        ("", -8, 8),
        ("NDAS SP3", -3, 3),
        slow("free-bet", -5, 8),  # Two bets on the first hand, and a soft double on each other
        ("spanish-21", -8, 12),
    ],
)
def test_the_extremes_of_a_split_follow_from_the_rules(game, lowest, highest):
    odds = Odds(Rules.parse(game))
    results = list(split_extremes(odds, analysis_of(odds, "basic")))
    assert (min(results), max(results)) == (lowest, highest)


@pytest.mark.parametrize(("game", "published"), [("6D H17", 1.346), slow("6D LS RSA", 1.303)])
def test_the_variance_is_that_which_wizard_of_odds_gives(game, published):
    variance, stderr = distribution(Rules.parse(game), trials=10**6).variance
    assert variance == pytest.approx(published, abs=0.0005 + 4 * stderr)


def test_a_split_that_always_ends_alike_is_not_tilted():
    rules = Rules(shoe=(0,) * 9 + (40,))
    found = distribution(rules, Chart.stand_at(17).replace({("pair 10", "10"): "P"}))
    assert found.split == 1 and as_law(found) == {0: 1}


@pytest.mark.slow
def test_the_error_of_the_variance_is_honest():
    rules = Rules.parse("SP3 RSA").replace(shoe=HIGH)
    chart, runs = random_chart(2, rules), 200
    nets, chances = np.array(list(true_law(rules, chart).items())).T
    truth = chances @ (nets - chances @ nets) ** 2
    found = (distribution(rules, chart, 10**4, seed).variance for seed in range(runs))
    scores = [(variance - truth) / stderr for variance, stderr in found]
    assert abs(np.mean(scores)) < 4 / math.sqrt(runs)
    assert 0.7 < np.std(scores) < 1 + 4 / math.sqrt(2 * runs)  # Strata make it a little less.
