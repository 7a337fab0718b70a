import itertools
import math
from functools import cache

import numpy as np
import pytest

from bjlab.solver import (
    best_ramp,
    find_indices,
    price_ramp,
    removal_effects,
    simulate,
    simulate_counting,
)
from bjlab.solver.strategy import chart_of
from bjlab.tables import InputError, Rules, rules_of
from bjlab.tables.counting.betting import Ramp
from bjlab.tables.counting.indices import CountedChart, Index
from bjlab.tables.counting.systems import CountingSystem
from bjlab.tables.results.rows import records
from support import reference
from support.counter import log_rounds
from support.slow import slow

ONE_DECK, SIX_DECKS = Rules(decks=1), Rules(decks=6)
RAMP = "-3:0,-2:1,2:4,4:8"


@pytest.fixture(scope="module")
def indices():
    return find_indices(ONE_DECK, rounds=1e6, seed=1)


@pytest.fixture(scope="module")
def run(indices):
    return simulate_counting(indices=indices, rounds=1e7, seed=2)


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


def test_the_gains_add_up_to_what_the_indices_win_in_play(indices, run):
    plain = simulate_counting(ONE_DECK, rounds=2e6, seed=3)
    gains = indices.gain.sum() + indices.insurance_gain
    gain = run.round_adjusted_ev - plain.round_adjusted_ev
    error = 4 * math.hypot(run.round_adjusted_stderr, plain.round_adjusted_stderr)
    assert (np.diff(indices.gain) <= 0).all()
    assert gains - error < gain < 1.1 * gains + error  # Split hands gain, unclaimed.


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


@pytest.mark.parametrize("adjust", [True, slow(False)])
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


@pytest.mark.parametrize("players", [400, slow(1000)])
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
