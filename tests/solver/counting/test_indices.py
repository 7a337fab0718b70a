import math
from functools import cache

import numpy as np
import pytest
from scipy.stats import hypergeom

from bjlab.sim.counting.decisions import MET, STAKED
from bjlab.sim.counting.survey import INSURE, ITEMS, PAYOFFS, UNROUNDED, WEIGHT
from bjlab.solver import (
    best_ramp,
    find_indices,
    price_ramp,
    simulate_counting,
)
from bjlab.solver.counting.curves import Curves, break_even, find_changes, fit, smoothing_bias
from bjlab.solver.counting.entries import Entry, best_entries, insurance_index
from bjlab.solver.strategy import chart_of
from bjlab.tables import InputError, Rules, load, rules_of, save
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.results.rows import records
from support.slow import slow

# Schlesinger's, for Hi-Lo in a multi-deck S17 game. The eighteenth is insurance, at +3.
ILLUSTRIOUS = {
    ("hard 16", "10", "S"): 0,
    ("hard 15", "10", "S"): 4,
    ("hard 16", "9", "S"): 5,
    ("hard 12", "2", "S"): 3,
    ("hard 12", "3", "S"): 2,
    ("hard 12", "4", "S"): 0,
    ("hard 12", "5", "S"): -2,
    ("hard 12", "6", "S"): -1,
    ("hard 13", "2", "S"): -1,
    ("hard 13", "3", "S"): -2,
    ("hard 10", "10", "Dh"): 4,
    ("hard 10", "A", "Dh"): 4,
    ("hard 11", "A", "Dh"): 1,
    ("hard 9", "2", "Dh"): 1,
    ("hard 9", "7", "Dh"): 3,
    ("pair 10", "5", "P"): 5,
    ("pair 10", "6", "P"): 4,
}


def listed(indices):
    return tuple(Index(*map(row.get, Index._fields)) for row in records(indices, "entry"))


def insurance_breaks_even_at(decks):
    """For Hi-Lo, over every mix of high, low and middle cards, at each depth to the cut card."""
    cards, highs, lows = 52 * decks - 1, 20 * decks - 1, 20 * decks  # An ace is out.
    high, low = np.ogrid[: highs + 1, : lows + 1]
    sums = np.zeros((6, 3))
    for unseen in range(13 * decks - 2, cards - 1):
        of_low = np.nan_to_num(hypergeom.pmf(low, cards - highs, lows, unseen - high))
        chances = hypergeom.pmf(high, cards, highs, unseen) * of_low
        count, tens = (high - low) * 52 / unseen, high * 16 * decks / highs / unseen
        for whole in range(len(sums)):
            within = chances * (np.floor(count) == whole)
            sums[whole] += [(within * item).sum() for item in (1, count, tens)]
    return np.interp(1 / 3, sums[:, 2] / sums[:, 0], sums[:, 1] / sums[:, 0])


@pytest.mark.slow
@pytest.mark.parametrize("decks", [2, 6])
def test_insurance_breaks_even_where_an_exact_count_of_shoes_says(decks):
    found = find_indices(Rules(decks=decks), seed=1)
    half_width = 3 * found.insurance_stderr.item()
    assert found.insurance_crossing.item() == pytest.approx(
        insurance_breaks_even_at(decks), abs=half_width
    )
    assert half_width < 0.05  # Taking each count for the middle of its band is off by that much.


@cache
def found_in(game, rounds):
    return find_indices(game, rounds=rounds, seed=1)


@pytest.mark.parametrize(("game", "rounds"), [("6D LS", 2e6), slow("6D", 3e7)])
def test_the_illustrious_18_come_out_within_one(game, rounds):
    found = found_in(game, rounds)
    ours = {
        (each["hand"], each["upcard"], each["play"].replace("Rs", "S")): each["index"]
        for each in records(found, "entry")
    }
    assert {key: ours[key] for key in ILLUSTRIOUS} == pytest.approx(ILLUSTRIOUS, abs=1)
    assert found.insurance == 3


def test_a_stand_index_comes_after_a_better_surrender():
    found = found_in("6D LS", 2e6)
    strategy = CountedChart(CountingSystem(), chart_of("basic", rules_of(found)), listed(found))
    charts = [strategy.at(count) for count in (-6, -1, 2, 7)]
    assert [chart["hard 16", "10"] for chart in charts] == ["H", "Rh", "Rs", "Rs"]
    assert [chart["hard 15", "10"] for chart in charts[2:]] == ["Rh", "Rs"]


@pytest.mark.slow
def test_a_ramp_changes_the_gains_and_neither_it_nor_the_jobs_any_index():
    flat = find_indices(rounds=5e4, seed=1, jobs=1)
    ramped = find_indices(rounds=5e4, ramp="0:1,2:8", seed=1, jobs=2)
    assert sorted(ramped.crossing.values) == sorted(flat.crossing.values)
    assert set(listed(flat)) == set(listed(ramped))
    assert 5 < ramped.insurance_gain / flat.insurance_gain <= 8


def test_a_run_too_short_for_any_index_is_still_whole(tmp_path):
    save(find_indices(rounds=1, seed=1), tmp_path / "none.nc")
    assert load(tmp_path / "none.nc").sizes["entry"] == 0
    run = simulate_counting(indices=tmp_path / "none.nc", rounds=1, seed=1)
    assert best_ramp(run, (2, 2)) == {0: 2}
    with pytest.raises(InputError, match="too short to price"):
        price_ramp(run)


def noisy_fit(leads, source, sd=1.0):
    """Twenty groups' tallies of a play that leads by `leads`, with 4,000 trials at each count."""
    middles = np.arange(len(leads)) - len(leads) // 2 + 0.5
    tallies = np.zeros((20, len(leads), ITEMS))
    tallies[..., [MET, STAKED, WEIGHT]] = 200
    tallies[..., UNROUNDED] = 200 * middles
    tallies[..., PAYOFFS + 1] = source.normal(200 * leads, sd * np.sqrt(200), tallies.shape[:2])
    return fit(tallies, middles, 1.0)


def curves_of(fitted):
    values = fitted.values[:, :2]
    counts = fitted.unrounded, fitted.unrounded_residuals
    return Curves(*counts, fitted.met, values, fitted.residuals[..., :2], values)


def test_the_interval_of_a_crossing_covers_the_truth():
    source, leads = np.random.default_rng(1), 0.04 * (np.arange(-10, 11) + 0.5 - 2.2)
    scores = []
    for _ in range(400):
        curves = curves_of(noisy_fit(leads, source))
        (change,) = find_changes(curves)
        crossing, stderr = break_even(curves, change)
        scores.append((crossing - 2.2) / stderr)
    assert np.mean(np.abs(scores) < 2.093) == pytest.approx(0.95, abs=0.035)  # Student's t, of 19


def test_the_error_of_a_crossing_covers_the_truth_where_the_lead_bends():
    source, past = np.random.default_rng(1), np.arange(-10, 11) + 0.5 - 2.2
    leads = 0.04 * past + 0.04 * (past - 0.3).clip(min=0)  # Twice as steep from the next count up
    plain, widened = [], []
    for _ in range(100):
        fitted = noisy_fit(leads, source, sd=0.1)
        curves = curves_of(fitted)
        (change,) = find_changes(curves)
        crossing, stderr = break_even(curves, change)
        smoothing = smoothing_bias(curves, curves_of(fitted.unsmoothed()), change)
        plain.append(abs(crossing - 2.2) < 2 * stderr)
        widened.append(abs(crossing - 2.2) < 2 * math.hypot(stderr, smoothing))
        assert abs(smoothing) < 2 * abs(crossing - 2.2)
    assert np.mean(plain) < 0.1
    assert np.mean(widened) >= 0.95


def test_a_crossing_goes_by_the_mean_of_each_count_and_not_its_middle():
    middles = np.arange(-5, 6) + 0.5
    means, tallies = middles - 0.06 * np.sign(middles), np.zeros((20, len(middles), ITEMS))
    tallies[..., [MET, STAKED, WEIGHT]] = 200
    tallies[..., UNROUNDED], tallies[..., PAYOFFS + INSURE] = 200 * means, 2 * (means - 3.02)
    found = insurance_index(fit(tallies, middles, 1.0), np.arange(-5, 6))
    assert (found.start, found.crossing) == (3, pytest.approx(3.02))


def test_equal_plays_seldom_get_an_index():
    source = np.random.default_rng(1)
    found = sum(bool(find_changes(curves_of(noisy_fit(np.zeros(21), source)))) for _ in range(300))
    assert found <= 9  # 20 counts at a chance of 0.0004 each expect 2.3.


@pytest.mark.parametrize(
    ("upward", "kept"), [(True, (5, "Rs", "H")), (False, (2, "Rs", "H"))], ids=["up", "down"]
)
def test_an_index_that_outlives_its_neighbour_goes_on_from_the_chart(upward, kept):
    changes = [((2, "Rh", "H"), 1 if upward else 2), ((5, "Rs", "Rh"), 2 if upward else 1)]
    entries = [Entry(Index("hard 15", "9", *rule), 0, 0, gain, upward) for rule, gain in changes]
    assert [entry.rule[2:] for entry in best_entries(entries, 1)] == [kept]
