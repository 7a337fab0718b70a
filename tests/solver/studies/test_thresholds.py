import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm

from bjlab.sim.engine.shuffling import pack_of
from bjlab.sim.runtime.jit import kernel
from bjlab.sim.studies import build_scoring, play_shoe, play_thresholds
from bjlab.solver import threshold
from bjlab.solver.studies.thresholds import design_study, points_of
from bjlab.tables import Rules
from bjlab.tables.game.card_sets import by_composition
from bjlab.tables.game.cards import parse_cards, total_of
from support.reference import rows
from support.slow import slow

CLASSROOM = Rules.parse("classroom")


@pytest.fixture(scope="module", params=["correct", slow("topor")])
def sweep(request):
    return threshold(ace_scoring=request.param, seed=1)


def reference(scoring, column):
    name = {"topor": "article"}.get(scoring, scoring)
    return np.array([float(row[column]) for row in rows("stand-at") if row["scoring"] == name])


@kernel
def _play_one(scoring, stand_at, cards, result):
    result[0], result[1] = play_shoe(scoring, stand_at, cards)


def play_stacked(cards, stand_at, scoring="correct"):
    """The winnings and rounds of a shoe that holds just these cards, in this order."""
    result = np.zeros(2, int)
    _play_one(
        build_scoring(CLASSROOM, points_of(scoring)), stand_at, np.array(cards, np.uint8), result
    )
    return tuple(result)


def test_the_sweep_matches_the_reference(sweep):
    error = np.hypot(sweep.stderr, reference(sweep.ace_scoring, "stderr"))
    assert np.all(
        abs(sweep.per_shoe - reference(sweep.ace_scoring, "dollars_per_shoe")) < 4 * error
    )
    spread = sweep.stderr.values * np.sqrt(12 * sweep.sizes["experiment"])
    assert spread == pytest.approx(reference(sweep.ace_scoring, "sd_per_shoe"), rel=0.01)


def test_the_default_sweep_separates_the_best(sweep):
    assert sweep.best == {"correct": 16, "topor": 15}[sweep.ace_scoring]
    rivals = sweep.drop_sel(stand_at=sweep.best.item())
    assert sweep.separated
    assert np.all(rivals.shortfall > rivals.shortfall_margin)


@pytest.mark.slow
def test_a_sweep_goes_on_while_the_best_is_in_doubt():
    study = threshold(confidence=0.999999, seed=1)
    assert study.separated
    assert study.sizes["experiment"] in design_study(None, None, 12, 2).looks[1:]


def test_the_allowed_error_is_split_over_six_looks_and_45_pairs(sweep):
    rivals = sweep.drop_sel(stand_at=sweep.best.item())
    gaps = sweep.experiment_mean.sel(stand_at=sweep.best.item()) - rivals.experiment_mean
    stderr = gaps.std("experiment") / np.sqrt(sweep.sizes["experiment"])
    scores = (rivals.shortfall_margin / stderr).values
    assert scores == pytest.approx(norm.isf(0.05 / 2 / 6 / 45), rel=0.02)


def test_a_lone_total_is_clear_of_nothing():
    assert not threshold(16, experiments=10, seed=1).separated


def test_a_small_sweep_says_that_it_cannot_tell():
    assert not threshold(experiments=100, seed=1).separated


def test_every_threshold_plays_the_same_shoes():
    swept, alone = (threshold(total, experiments=50, seed=1) for total in (None, 14))
    assert np.array_equal(swept.experiment_mean.sel(stand_at=[14]), alone.experiment_mean)


def test_experiments_that_straddle_batches_add_up():
    study = threshold(16, experiments=7, shoes=300, decks=100, bet=5, seed=1).squeeze()
    assert study.first_experiment.mean() == pytest.approx(study.experiment_mean[0])
    assert study.experiment_mean.mean() == pytest.approx(study.per_shoe)
    assert study.quartiles.values.tolist()[::2] == sorted(study.experiment_mean.values)[::3]
    assert np.all(study.first_experiment % 5 == 0)


def test_per_round_is_per_shoe_over_the_rounds_of_a_shoe():
    study = threshold(16, seed=1)
    scoring = build_scoring(CLASSROOM, points_of("correct"))
    rounds = play_thresholds(CLASSROOM, scoring, np.array([16]), 10_000, (2,)).rounds.mean()
    assert (study.per_shoe / study.per_round).item() == pytest.approx(rounds, rel=0.005)


def test_intervals_cover_the_truth_as_often_as_they_say():
    truth = reference("correct", "dollars_per_shoe")[5]
    studies = [threshold(16, experiments=5, confidence=0.8, seed=s, jobs=1) for s in range(200)]
    covered = sum(abs(study.per_shoe - truth) < study.margin for study in studies)
    assert abs(covered - 160) < 4 * np.sqrt(200 * 0.8 * 0.2)


@pytest.mark.parametrize(
    ("cards", "correct", "topor"),
    [
        ("A,A", 12, 22),
        ("A,5", 16, 16),
        ("A,2,3", 16, 6),
        ("A,4,5", 20, 10),
        ("A,4,6", 21, 21),
        ("A,5,6", 12, 12),
        ("A,A,9", 21, 21),
        ("A,A,10", 12, 12),
        ("A,A,A,9", 12, 22),
        ("2,3,4", 9, 9),
    ],
)
def test_both_ways_to_count_aces(cards, correct, topor):
    hand = by_composition().find(parse_cards(cards))
    assert (points_of("correct")[hand], points_of("topor")[hand]) == (correct, topor)


@pytest.mark.parametrize(
    ("cards", "scoring", "result"),
    [
        ("10,9 10,8 2,2,2", "correct", (1, 1)),  # Three cards start no round.
        ("2,3 2,2", "correct", (1, 1)),  # With no card left, 5 beats 4.
        ("10,5 10,6 10 10,10 10,9", "correct", (0, 2)),  # After a bust the dealer takes nothing.
        ("A,10 10,6 5", "correct", (0, 1)),  # There are no naturals.
        ("A,A 10,8 7", "correct", (1, 1)),
        ("A,A 10,8 7", "topor", (-1, 1)),
        ("10,8 A,A 7", "topor", (1, 1)),
    ],
)
def test_stacked_shoes(cards, scoring, result):
    assert play_stacked(parse_cards(cards), 16, scoring) == result


@given(st.permutations(pack_of(Rules(decks=1)).cards.tolist()), st.integers(4, 21))
def test_a_shoe_pays_what_the_plain_rules_say(cards, stand_at):
    left, payoffs = list(cards), []

    def finished(hand, limit):
        while total_of(tuple(hand)).points < limit and left:
            hand.append(left.pop(0))
        return total_of(tuple(hand)).points

    while len(left) >= 4:
        mine, theirs = ([left.pop(0), left.pop(0)] for _ in range(2))
        if (player := finished(mine, stand_at)) > 21:
            payoffs.append(-1)
        else:
            dealer = finished(theirs, 17)
            payoffs.append(1 if dealer > 21 else np.sign(player - dealer))
    assert play_stacked(cards, stand_at) == (sum(payoffs), len(payoffs))
