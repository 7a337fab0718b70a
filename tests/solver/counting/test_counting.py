import itertools
import math
from functools import cache

import numpy as np
import pytest
from scipy.stats import hypergeom

from bjlab.sim.counting.decisions import MET, STAKED
from bjlab.sim.counting.survey import INSURE, ITEMS, PAYOFFS, TRIALS, UNROUNDED
from bjlab.solver import (
    best_ramp,
    find_indices,
    price_ramp,
    removal_effects,
    simulate,
    simulate_counting,
)
from bjlab.solver.counting.curves import Curves, changes_of, crossing_of, fit, smoothing_of
from bjlab.solver.counting.entries import Entry, best_entries, insurance_of
from bjlab.solver.strategy import chart_of
from bjlab.tables import InputError, Rules, load, rules_of, save
from bjlab.tables.counting.betting import Ramp
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.results.rows import records
from support import reference
from support.counter import log_rounds
from support.slow import slow

ONE_DECK, SIX_DECKS = Rules(decks=1), Rules(decks=6)
RAMP = "-3:0,-2:1,2:4,4:8"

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


@pytest.fixture(scope="module")
def indices():
    return find_indices(ONE_DECK, rounds=1e6, seed=1)


@pytest.fixture(scope="module")
def run(indices):
    return simulate_counting(indices=indices, rounds=1e7, seed=2)


@pytest.fixture(scope="module")
def flat():
    return find_indices(rounds=5e4, seed=1, jobs=1)


def strategy_of(indices):
    rules = [Index(*map(row.get, Index._fields)) for row in records(indices, "entry")]
    chart = chart_of("basic", rules_of(indices))
    return CountedChart(CountingSystem(), chart, tuple(rules), int(indices.insurance))


@pytest.mark.parametrize("game", [slow("default"), "1d-s17-ls", slow("6d-h17-ls")])
def test_effects_of_removal_match_the_reference(game):
    effects = removal_effects(reference.GAMES[game]).effect
    rows = [row for row in reference.rows("removal") if row["game"] == game]
    expected = [float(row["change_in_composition_ev"]) for row in rows]
    assert effects.sel(card=[row["removed"] for row in rows]).values == pytest.approx(
        expected, abs=1e-9
    )


@cache
def graded(system):
    return removal_effects(Rules(decks=1, split_hands=2), system)


# As listed by Blackjack Apprenticeship, to two places. It names no rules, which move the first.
@pytest.mark.parametrize(
    ("system", "betting", "insurance"),
    [
        ("Hi-Lo", 0.97, 0.76),
        slow("KO", 0.98, 0.78),
        slow("Zen", 0.96, 0.85),
        slow("Omega II", 0.92, 0.85),
        slow("Hi-Opt II", 0.91, 0.91),
        slow("Halves", 0.99, 0.72),
    ],
)
def test_correlations_match_published_ones(system, betting, insurance):
    result = graded(system)
    assert result.betting_correlation.item() == pytest.approx(betting, abs=0.015)
    assert result.insurance_correlation.item() == pytest.approx(insurance, abs=0.006)


@pytest.mark.parametrize(
    ("system", "published"), [("Hi-Lo", 0.51), ("Zen", 0.63), ("Hi-Opt II", 0.67)]
)
def test_playing_efficiency_matches_the_published_one(system, published):
    assert graded(system).playing_efficiency.item() == pytest.approx(published, abs=0.01)


def test_playing_efficiency_leaves_out_insurance_where_none_is_offered():
    """Hi-Lo follows insurance better than it does the other decisions."""
    without = removal_effects(rules_of(graded("Hi-Lo")).replace(insurance=False))
    assert without.playing_efficiency < graded("Hi-Lo").playing_efficiency - 0.01


def test_a_rank_that_the_shoe_lacks_has_no_effect_of_removal():
    result = removal_effects(Rules(shoe=(4, 4, 4, 4, 0, 4, 4, 4, 4, 16), split_hands=2))
    assert result.card[result.effect.isnull()].values.tolist() == ["5"]
    assert 0.9 < result.betting_correlation < 1
    assert 0 < result.playing_efficiency < 1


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
    reach = 3 * found.insurance_stderr.item()
    assert found.insurance_crossing.item() == pytest.approx(
        insurance_breaks_even_at(decks), abs=reach
    )
    assert reach < 0.05  # Taking each count for the middle of its band is off by that much.


@cache
def found_in(game, rounds):
    return find_indices(game, rounds=rounds, seed=1)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "rounds"), [("6D LS", 2e6), ("6D", 3e7)])
def test_the_illustrious_18_come_out_within_one(game, rounds):
    found = found_in(game, rounds)
    ours = {
        (each["hand"], each["upcard"], each["play"].replace("Rs", "S")): each["index"]
        for each in records(found, "entry")
    }
    assert {key: ours[key] for key in ILLUSTRIOUS} == pytest.approx(ILLUSTRIOUS, abs=1)
    assert found.insurance == 3


@pytest.mark.slow
def test_a_stand_index_comes_after_a_better_surrender():
    found = found_in("6D LS", 2e6)
    charts = [strategy_of(found).at(count) for count in (-6, -1, 2, 7)]
    assert [chart["hard 16", "10"] for chart in charts] == ["H", "Rh", "Rs", "Rs"]
    assert [chart["hard 15", "10"] for chart in charts[2:]] == ["Rh", "Rs"]


def test_the_gains_add_up_to_what_the_indices_win_in_play(indices, run):
    plain = simulate_counting(ONE_DECK, rounds=2e6, seed=3)
    gains = indices.gain.sum() + indices.insurance_gain
    gain = run.round_adjusted_ev - plain.round_adjusted_ev
    error = 4 * math.hypot(run.round_adjusted_stderr, plain.round_adjusted_stderr)
    assert (np.diff(indices.gain) <= 0).all()
    assert gains - error < gain < 1.1 * gains + error  # Split hands gain, unclaimed.


@pytest.mark.slow
def test_a_ramp_changes_the_gains_and_neither_it_nor_the_jobs_any_index(flat):
    ramped = find_indices(rounds=5e4, ramp="0:1,2:8", seed=1, jobs=2)
    assert sorted(ramped.crossing.values) == sorted(flat.crossing.values)
    assert set(strategy_of(flat).indices) == set(strategy_of(ramped).indices)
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
    tallies[..., [MET, STAKED, TRIALS]] = 200
    tallies[..., UNROUNDED] = 200 * middles
    tallies[..., PAYOFFS + 1] = source.normal(200 * leads, sd * np.sqrt(200), tallies.shape[:2])
    return fit(tallies, middles, 1.0)


def curves_of(fitted):
    values = fitted.values[:, :2]
    counts = fitted.unrounded, fitted.unrounded_errors
    return Curves(*counts, fitted.met, values, fitted.errors[..., :2], values)


def test_the_interval_of_a_crossing_covers_the_truth():
    source, leads = np.random.default_rng(1), 0.04 * (np.arange(-10, 11) + 0.5 - 2.2)
    scores = []
    for _ in range(400):
        curves = curves_of(noisy_fit(leads, source))
        (change,) = changes_of(curves)
        crossing, stderr = crossing_of(curves, change)
        scores.append((crossing - 2.2) / stderr)
    assert np.mean(np.abs(scores) < 2.093) == pytest.approx(0.95, abs=0.035)  # Student's t, of 19


def test_the_error_of_a_crossing_covers_the_truth_where_the_lead_bends():
    source, past = np.random.default_rng(1), np.arange(-10, 11) + 0.5 - 2.2
    leads = 0.04 * past + 0.04 * (past - 0.3).clip(min=0)  # Twice as steep from the next count up
    plain, widened = [], []
    for _ in range(100):
        fitted = noisy_fit(leads, source, sd=0.1)
        curves = curves_of(fitted)
        (change,) = changes_of(curves)
        crossing, stderr = crossing_of(curves, change)
        smoothing = smoothing_of(curves, curves_of(fitted.unsmoothed()), change)
        plain.append(abs(crossing - 2.2) < 2 * stderr)
        widened.append(abs(crossing - 2.2) < 2 * math.hypot(stderr, smoothing))
        assert abs(smoothing) < 2 * abs(crossing - 2.2)
    assert np.mean(plain) < 0.1
    assert np.mean(widened) >= 0.95


def test_a_crossing_goes_by_the_mean_of_each_count_and_not_its_middle():
    middles = np.arange(-5, 6) + 0.5
    means, tallies = middles - 0.06 * np.sign(middles), np.zeros((20, len(middles), ITEMS))
    tallies[..., [MET, STAKED, TRIALS]] = 200
    tallies[..., UNROUNDED], tallies[..., PAYOFFS + INSURE] = 200 * means, 2 * (means - 3.02)
    found = insurance_of(fit(tallies, middles, 1.0), np.arange(-5, 6))
    assert (found.start, found.crossing) == (3, pytest.approx(3.02))


def test_equal_plays_seldom_get_an_index():
    source = np.random.default_rng(1)
    found = sum(bool(changes_of(curves_of(noisy_fit(np.zeros(21), source)))) for _ in range(300))
    assert found <= 9  # 20 counts at a chance of 0.0004 each expect 2.3.


@pytest.mark.parametrize(
    ("upward", "kept"), [(True, (5, "Rs", "H")), (False, (2, "Rs", "H"))], ids=["up", "down"]
)
def test_an_index_that_outlives_its_neighbour_goes_on_from_the_chart(upward, kept):
    changes = [((2, "Rh", "H"), 1 if upward else 2), ((5, "Rs", "Rh"), 2 if upward else 1)]
    entries = [Entry(Index("hard 15", "9", *rule), 0, 0, gain, upward) for rule, gain in changes]
    assert [entry.rule[2:] for entry in best_entries(entries, 1)] == [kept]


@pytest.mark.parametrize(
    ("game", "penetration"), [("2D", 0.75), slow("6D H17 ENHC LS", 0.5), ("1D ES", 1)]
)
def test_flat_bets_with_no_indices_equal_simulate(game, penetration):
    settings = {"rounds": 3e5, "penetration": penetration, "adjust": False, "seed": 1}
    plain = simulate(Rules.parse(game), **settings)
    run = simulate_counting(Rules.parse(game), **settings)
    assert (run.round_ev, run.round_stderr) == (plain.ev, plain.stderr)
    priced = price_ramp(run, "0:1")
    assert [priced.win_per_100 / 100, priced.ci_low / 100, priced.sd] == pytest.approx(
        [plain[name].item() for name in ("ev", "ci_low", "sd")], rel=1e-9
    )


def test_a_run_takes_the_settings_of_its_indices_unless_told_otherwise(indices):
    system = CountingSystem("Zen", rounding="round")
    found = indices.assign_attrs(system.settings, penetration=0.5)
    for named in (None, "zen"):
        run = simulate_counting(system=named, indices=found, rounds=100)
        assert (rules_of(run), run.penetration) == (ONE_DECK, 0.5)
        assert CountingSystem.recorded_in(run.attrs) == system
    run = simulate_counting(SIX_DECKS, CountingSystem("Zen"), indices=found, rounds=100)
    assert (rules_of(run), run.rounding) == (SIX_DECKS, "floor")
    with pytest.raises(InputError, match="made with Zen, not Hi-Lo"):
        simulate_counting(system="Hi-Lo", indices=found)


def test_a_ramp_priced_from_the_table_equals_the_same_ramp_played_out(indices):
    rounds, seed = 250_000, 5
    run = simulate_counting(indices=indices, rounds=rounds, adjust=False, seed=seed)
    priced = price_ramp(run, RAMP)
    counts, payoffs = log_rounds(ONE_DECK, strategy_of(indices), rounds, (seed, 0))
    bets = np.select([counts >= 4, counts >= 2, counts >= -2], [8, 4, 1])
    won = bets * payoffs
    expected = {
        "win_per_100": 100 * won.mean(),
        "sd": won.std(),
        "advantage": won.sum() / bets.sum(),
        "played": np.mean(bets > 0),
        "mean_bet": bets[bets > 0].mean(),
        "n0": won.var() / won.mean() ** 2,
        "score": 1e6 * won.mean() ** 2 / won.var(),
    }
    assert {name: priced[name].item() for name in expected} == pytest.approx(expected, rel=1e-9)


@pytest.mark.slow
@pytest.mark.parametrize("adjust", [True, False])
def test_the_intervals_cover_the_truth(indices, run, adjust):
    stakes, runs = {"bankroll": 200, "ruin": 0.05}, 100
    truth, chart = price_ramp(run, RAMP, **stakes), chart_of("basic", ONE_DECK)
    settings = {"indices": indices, "strategy": chart, "rounds": 2e4, "adjust": adjust, "jobs": 1}
    priced = [
        price_ramp(simulate_counting(**settings, seed=seed), RAMP, **stakes) for seed in range(runs)
    ]
    scores = [(each.win_per_100 - truth.win_per_100) / each.win_stderr for each in priced]
    assert np.std(scores) == pytest.approx(1, abs=3 / math.sqrt(2 * runs))
    for name in ("win_per_hour", "n0", "score", "risk_of_ruin", "kelly_bankroll", "advantage"):
        covered = [each[f"{name}_low"] <= truth[name] <= each[f"{name}_high"] for each in priced]
        assert np.mean(covered) >= 0.95 - 3 * math.sqrt(0.95 * 0.05 / runs)
        if adjust:  # The errors are then small enough to be normal, which makes the ratio 5.8.
            errors = [abs(each[name] - truth[name]) for each in priced]
            widths = [each[f"{name}_high"] - each[f"{name}_low"] for each in priced]
            assert np.median(widths) < 12 * np.median(errors)


def test_money_scales_the_figures_and_no_risk(run):
    units = price_ramp(run, RAMP, bankroll=200, ruin=0.02)
    dollars = price_ramp(run, RAMP, bankroll=5000, ruin=0.02, unit=25, rounds_per_hour=64)
    assert dollars.risk_of_ruin.item() == pytest.approx(units.risk_of_ruin.item())
    assert dollars.bankroll_needed.item() == pytest.approx(25 * units.bankroll_needed.item())
    assert dollars.win_per_hour.item() == pytest.approx(25 * 0.64 * units.win_per_100.item())
    assert dollars.sd_per_hour.item() == pytest.approx(25 * 8 * units.sd.item())
    again = price_ramp(run, RAMP, bankroll=dollars.bankroll_needed.item(), unit=25)
    assert again.risk_of_ruin.item() == pytest.approx(0.02)


@pytest.mark.slow
def test_each_spot_has_the_bet():
    run = simulate_counting(ONE_DECK, spots=2, rounds=1e5, seed=1)
    priced = price_ramp(run, "0:3", bankroll=6)
    of_both = (run.frequency * run.adjusted_ev).sum().item()
    assert priced.win_per_100.item() == pytest.approx(300 * of_both)
    assert priced.advantage.item() == pytest.approx(of_both / 2)
    for priced_or_found, bets in ((price_ramp, "0:3"), (best_ramp, (1, 3))):
        with pytest.raises(InputError, match="a bet of 3 on each of 2 spots"):
            priced_or_found(run, bets, bankroll=5)


def test_bets_are_whole_chips(run):
    placed = price_ramp(run, "-1:0,0:0.2,1:1.2,2:1.3,3:8", unit=10, chip=5)
    assert placed.ramp == "-1:0,0:0.5,1:1,2:1.5,3:8"
    bets = best_ramp(run, (1, 12), bankroll=5000, unit=10, chip=25).values()
    assert (min(bets), max(bets), {10 * bet % 25 for bet in bets}) == (2.5, 10, {0})


def test_no_safe_ramp_wins_much_more_than_the_one_for_a_risk(run):
    counts, known = run["count"].values, run.assign(ev=run.adjusted_ev).fillna(0)
    best = price_ramp(run, best_ramp(run, (1, 5), bankroll=200, ruin=0.05), bankroll=200)
    ramps = rising_ramps(counts, 1, 5)
    win = ramps @ (known.frequency * known.ev).values
    variance = ramps**2 @ (known.frequency * (known.variance + known.ev**2)).values - win**2
    safe = np.exp(-400 * win / variance) <= 0.05
    assert 0 < safe.mean() < 1
    assert best.risk_of_ruin <= 0.05
    assert best.win_per_100 >= 98 * win[safe].max()  # Whole bets leave a little risk unused.


@pytest.mark.slow
@pytest.mark.parametrize("players", [400, 1000])
def test_the_ruin_formula_agrees_with_simulated_bankrolls(indices, run, players):
    bankroll, ramp, strategy = 100, Ramp.of(RAMP), strategy_of(indices)
    priced = price_ramp(run, RAMP, bankroll=bankroll)
    rounds, ruined = int(10 * priced.n0), 0  # Hardly anyone is ruined later.
    for player in range(players):
        counts, payoffs = log_rounds(ONE_DECK, strategy, rounds, (7, player))
        ruined += (ramp.at(counts) * payoffs).cumsum().min() <= -bankroll
    risk = priced.risk_of_ruin.item()
    assert 0.1 < risk < 0.5
    assert ruined / players == pytest.approx(risk, abs=3 * math.sqrt(risk * (1 - risk) / players))


def test_a_losing_ramp_is_ruined_for_certain(run):
    priced = price_ramp(run, "-1:10,0:1", bankroll=1e6)
    assert priced.risk_of_ruin == 1
    assert np.isnan([priced.n0, priced.score, priced.kelly_bankroll]).all()


def rising_ramps(counts, low, high):
    """[ramp, count]: every ramp that rises from `low` to `high` at the counts -2 to 9."""
    rises = itertools.combinations_with_replacement(range(-2, 10), high - low)
    return np.array([low + np.searchsorted(at, counts, side="right") for at in rises])


@pytest.mark.parametrize(("spread", "bankroll"), [((1, 5), 150), ((0, 4), 200), ((1, 4), None)])
def test_no_ramp_beats_the_best(run, spread, bankroll):
    counts, known = run["count"].values, run.assign(ev=run.adjusted_ev).fillna(0)
    best = Ramp.of(best_ramp(run, spread, bankroll=bankroll)).at(counts)
    ramps = np.vstack([best, rising_ramps(counts, *spread)])
    win = ramps @ (known.frequency * known.ev).values
    square = ramps**2 @ (known.frequency * (known.variance + known.ev**2)).values
    merit = win - square / (2 * bankroll) if bankroll else win / np.sqrt(square - win**2)
    assert merit[0] >= merit.max() - 1e-12
    assert (best.min(), best.max()) == spread
