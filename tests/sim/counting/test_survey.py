import pickle

import numpy as np
import pytest

from bjlab.sim.counting.counter import scale_of
from bjlab.sim.counting.decisions import LONGER, MET, OPENING, legal_actions
from bjlab.sim.counting.survey import INSURE, PAYOFFS, UNROUNDED, WEIGHT, SurveyBatch
from bjlab.sim.engine.dealing import for_rounds, to_cut_card
from bjlab.solver import advise, solve
from bjlab.solver.strategy import chart_of
from bjlab.tables import Rules
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.game.actions import Action
from bjlab.tables.strategy.cells import HANDS, SHAPE, UPCARDS, hands_of
from support.slow import slow

HI_LO = CountingSystem()
ONE_DECK = Rules(decks=1)
GROUPS = 30


def survey(rules, dealing, rounds, *, strategy="basic", indices=(), system=HI_LO, rate=1.0):
    """The tallies of the cells and of insurance, each by group."""
    counts = scale_of(rules, system).counts
    rates, bets = (
        np.full((2, len(hands_of(rules)), len(UPCARDS), len(counts)), rate),
        np.ones(len(counts)),
    )
    chart = CountedChart(system, chart_of(strategy, rules), indices)
    for group in range(GROUPS):
        batch = SurveyBatch(rules, dealing, bets, 0, chart, rates, rounds // GROUPS, (1, group))
        yield pickle.loads(pickle.dumps(batch))()


def first_rounds(rules, rounds, **settings):
    """Rounds off the top, whose values the exact engine knows, over all counts."""
    groups = survey(rules, for_rounds(rules, 1), rounds, **settings)
    sums = [(cells.sum(axis=-2), insurance.sum(axis=0)) for cells, insurance in groups]
    return [np.array(each) for each in zip(*sums, strict=True)]


def estimate(tallies):
    """Each action's mean and its standard error, from `tallies[group, ..., item]`."""
    trials = tallies[..., WEIGHT, None].sum(axis=0).clip(min=1e-9)
    means = tallies[..., PAYOFFS:].sum(axis=0) / trials
    shares = (tallies[..., PAYOFFS:] - means * tallies[..., WEIGHT, None]) / trials
    return means, np.hypot(shares.std(axis=0, ddof=1) * np.sqrt(GROUPS), 1e-7)


@pytest.mark.parametrize("game", ["1D LS", slow("1D ES H17"), slow("1D ENHC LS"), slow("1D PEEKA")])
def test_surveyed_openings_have_their_exact_values_and_frequencies(game):
    rules, rounds = Rules.parse(game), 120_000
    tallies = first_rounds(rules, rounds, rate=0.2)[0][:, OPENING]
    table = solve(rules, method="exact")
    expected = rounds * table.frequency.values
    assert (abs(tallies[..., MET].sum(axis=0) - expected) <= 5 * np.sqrt(expected)).all()
    tried = legal_actions(rules)[OPENING] & (expected > 0)[..., None]
    means, stderr = estimate(tallies)
    scores = ((means - table.ev.values) / stderr)[tried]
    assert abs(scores).max() < 5.5  # Student's t of 29 passes it once in 150,000.
    assert abs(scores.mean()) < 4 * np.sqrt(len(Action) / len(scores))
    assert np.median(stderr[tried]) < 0.005  # With the luck left in, it is 0.02.


@pytest.mark.slow
def test_a_surveyed_longer_hand_has_its_exact_values():
    # From twos and tens, the only longer hard 6 is 2,2,2, and the hole card is not the next card.
    rules = Rules(shoe=(0, 9, 0, 0, 0, 0, 0, 0, 0, 9), split_hands=1, double="none")
    tallies = first_rounds(rules, 60_000, strategy="stand-at-17")[0]
    means, stderr = estimate(tallies[:, LONGER, HANDS.index("hard 6"), UPCARDS.index("2")])
    exact = advise("2,2,2", "2", rules).values["stand"]
    assert means[Action.STAND] == pytest.approx(exact, abs=4 * stderr[Action.STAND])


@pytest.mark.parametrize(
    ("rule", "stage", "row", "cards", "position"),
    [
        ({"rescue": True}, LONGER, "doubled hard 15", "5,5,5", {"doubled": 1}),
        slow(
            {"free_bets": True, "split_hands": 2},
            OPENING,
            "free hard 13",
            "8,5",
            {"free": True},
        ),
    ],
)
def test_a_surveyed_added_row_has_its_exact_values(rule, stage, row, cards, position):
    # Fives and eights make these rows in no other way.
    rules = Rules(shoe=(0, 0, 0, 0, 40, 0, 0, 40, 0, 0), **{"split_hands": 1} | rule)
    chart = chart_of("basic", rules).replace({("pair 8", "8"): "P", ("pair 5", "8"): "Dh"})
    tallies = first_rounds(rules, 6000, strategy=chart)[0][:, stage, hands_of(rules).index(row), 6]
    means, stderr = estimate(tallies)
    exact = advise(cards, "8", rules, **position).values["stand"]
    assert means[Action.STAND] == pytest.approx(exact, abs=4 * stderr[Action.STAND])
    # An upcard and three given cards come in one round of 16.
    assert tallies[:, MET].sum() == pytest.approx(6000 / 16, abs=4 * np.sqrt(6000 / 16))


def test_longer_hands_are_tried_at_the_counts_at_which_they_are_met():
    # This player hits a hard total against a ten only below zero.
    rules = Rules(decks=2)
    indices = tuple(Index(f"hard {total}", "10", 0, "S", "H") for total in range(4, 16))
    cell = LONGER, HANDS.index("hard 16"), UPCARDS.index("10")
    rate = np.zeros((2, *SHAPE, 1))
    rate[cell] = 1
    play = {"strategy": "stand-at-17", "indices": indices, "rate": rate}
    groups = survey(rules, to_cut_card(rules, 0.75), 150_000, **play)
    tallies, below = sum(cells[cell] for cells, _ in groups), scale_of(rules, HI_LO).counts < 0
    met, tried = (tallies[below, item].sum() / tallies[:, item].sum() for item in (MET, WEIGHT))
    assert met > 0.55
    assert tried == pytest.approx(met, abs=4 * 0.5 / np.sqrt(tallies[:, MET].sum()))


@pytest.mark.parametrize(
    "system", [slow(HI_LO), CountingSystem("KO"), CountingSystem("Halves", deck_estimate="half")]
)
def test_the_unrounded_count_lies_in_its_band(system):
    groups = survey(ONE_DECK, to_cut_card(ONE_DECK, 0.8), 6000, system=system, rate=0.2)
    tallies = sum(cells.sum(axis=(0, 1, 2)) + insurance for cells, insurance in groups)
    tried = tallies[:, WEIGHT] > 0
    over = (
        tallies[tried, UNROUNDED] / tallies[tried, WEIGHT]
        - scale_of(ONE_DECK, system).counts[tried]
    )
    assert tried.sum() > 10
    assert ((over > -1e-6) & (over < (1e-6 if system.imbalance else 1))).all()


def test_surveyed_insurance_off_the_top_has_its_exact_value():
    tallies = first_rounds(ONE_DECK, 60_000, rate=0)[1]
    means, stderr = estimate(tallies)
    assert means[INSURE] == pytest.approx(1.5 * 16 / 51 - 0.5, abs=4 * stderr[INSURE])
    assert stderr[INSURE] < 1.2e-4  # From the rounds that show an ace alone, it is 2.9e-4.
    for item in (MET, WEIGHT):
        assert tallies[:, item].sum() == pytest.approx(60_000 / 13, abs=4 * np.sqrt(60_000 / 13))


def test_trials_in_a_depleted_shoe_have_their_exact_values_and_little_noise():
    # The guesses are made for the shoe off the top, and a few cards out of 26 change it greatly.
    rules = Rules(shoe=(2, 2, 2, 2, 2, 2, 2, 2, 2, 8), split_hands=1)
    tallies = first_rounds(rules, 60_000)[0][:, OPENING]
    means, stderr = estimate(tallies)
    tried = legal_actions(rules)[OPENING] & (tallies[..., WEIGHT].sum(axis=0) > 0)[..., None]
    scores = ((means - solve(rules, method="exact").ev.values) / stderr)[tried]
    assert abs(scores).max() < 5.5
    assert np.median(stderr[tried]) < 0.001  # By guesses that do not follow the shoe, it is 0.0013.
