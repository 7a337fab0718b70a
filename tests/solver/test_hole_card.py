"""Games in which the player sees the hole card, or its group."""

import numpy as np
import pytest
import xarray as xr

from bjlab.solver import (
    advise,
    bust_odds,
    check,
    evolve,
    exact_ev,
    find_indices,
    grade,
    removal_effects,
    simulate,
    simulate_counting,
    solve,
    sweep,
    trip,
)
from bjlab.solver.exact.odds import Odds
from bjlab.solver.exact.strategies import Cells, analyse
from bjlab.solver.valuing.edge import returns_of
from bjlab.tables import Chart, InputError, Rules, load, save
from bjlab.tables.strategy.policy import chart_policy
from support import reference
from support.games import random_seen_rules
from support.slow import slow

GAMES = {
    name: rules for name, rules in reference.CASINO_GAMES.items() if rules.hole_card != "hidden"
}
Z = 4.5  # A fair estimate strays so far once in 150,000.


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("10, a-9", "A-9,T"),
        ("T-A,2-9", "A+T,2-9"),
        ("4-9,K,A+2+3", "A-3,4-9,T"),
        ("A-T", "hidden"),
        ("Shown", "shown"),
    ],
)
def test_groups_are_kept_in_one_spelling(typed, kept):
    rules = Rules(hole_card=typed)
    assert rules.hole_card == kept
    assert Rules.parse(f"{rules},3:2,TL") == rules.replace(ties_lose=True)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"hole_card": "A-3,5-T"}, "miss the 4"),
        ({"hole_card": "A-5,5-T"}, "repeat the 5"),
        ({"hole_card": "9-2,T,A"}, "9-2 runs downward"),
        ({"hole_card": "glimpsed"}, "hidden, shown"),
        ({"hole_card": "shown", "peek": False}, "ends the round"),
        ({"hole_card": "shown", "surrender": "early"}, "ends the round"),
    ],
)
def test_what_cannot_be_seen_is_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        Rules(**fields)


def test_the_columns_are_totals_or_upcards_with_groups():
    shown = solve("double-exposure", method="exact")
    totals = [*(f"hard {n}" for n in range(4, 21)), *(f"soft {n}" for n in range(12, 21))]
    assert shown.upcard.values.tolist() == totals
    assert Chart(shown.play.T.sortby("upcard")) == Chart(shown.play)
    assert Chart(shown.play)["hard 19", "hard 19"] == "H"  # A tie would lose.
    assert Chart(solve("HOLE A-9,T", method="exact").play)["hard 18", "10 with T"] == "H"


def misses(rules, **targets):
    """Each simulated value's distance from the exact one, in its own standard errors."""
    table, odds = solve(rules, seed=1, **targets), Odds(rules)
    exact = analyse(odds, chart_policy(Chart(table.play), rules), every_action=True)
    truth = Cells(odds).values(exact.values)
    assert (np.isnan(truth) == table.ev.isnull()).all()
    is_lively = table.stderr.values > 1e-6  # Otherwise the error is only an allowance for rounding.
    assert np.nanmax(abs(table.ev.values - truth)[~is_lively]) < 1e-5
    return table, abs(table.ev.values - truth)[is_lively] / table.stderr.values[is_lively]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_intervals_cover_the_exact_values_and_the_table_passes_its_check(game):
    table, z = misses(GAMES[game], precision=0.002, tolerance=0.001)
    # A cell's actions share their cards, so there are at least a fifth as many independent misses.
    assert np.mean(z < 1.96) == pytest.approx(0.95, abs=3 * np.sqrt(0.95 * 0.05 * 5 / len(z)))
    assert check(table, rounds=5e5, seed=1)
    table.ev.loc["hard 12", table.upcard[7], "hit"] += 0.003
    failed = check(table, rounds=1e4, seed=1).failed_cell.values
    assert f"hard 12 v {table.upcard[7].item()}" in failed


def test_a_simulated_table_passes_its_check():
    rules = Rules(shoe=(8, 0, 0, 0, 0, 8, 0, 8, 0, 32), hole_card="A-9,T")
    assert check(solve(rules, precision=0.05, tolerance=0.05, seed=1), rounds=2e5, seed=1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2, 23))
def test_any_mix_passes_its_check(seed):
    rules = random_seen_rules(seed, **{"charlie": None, "bonuses": False} if seed == 2 else {})
    assert check(solve(rules, precision=0.05, tolerance=0.05, seed=seed), rounds=2e5, seed=seed)


@pytest.mark.parametrize(("strategy", "spots"), [("composition", 1), slow("basic", 2)])
def test_shoes_agree_with_the_exact_engine(strategy, spots):
    rules = "6D HOLE A-3,4-9,T ENHC"
    run = simulate(rules, strategy, rounds=2e5, rounds_per_shoe=5, spots=spots, seed=1)
    exact = returns_of(Rules.parse(rules), strategy).with_insurance.ev
    assert abs(run.adjusted_ev - spots * exact) < Z * run.adjusted_stderr
    assert run.adjusted_stderr < run.stderr / 5


def test_a_trip_wins_what_its_rounds_do():
    result = trip("INF SHOWN", rounds=100, trips=2000, seed=1)
    insurance = 1 / 13 * 4 / 13  # It wins one bet whenever a ten lies under an ace.
    assert abs(result["mean"] - 100 * (exact_ev("INF SHOWN") + insurance)) < Z * result.mean_stderr


@pytest.mark.parametrize("seen", [slow("shown"), "A-9,T"])
def test_a_chart_that_ignores_what_is_seen_is_worth_what_it_was(seen, exact_table):
    result = grade(exact_table, Rules(hole_card=seen))
    assert result.ev == pytest.approx(exact_table.round_ev.item(), abs=1e-12)
    assert result.cost > 0.03
    assert result.mistakes[0].upcard in solve(result.rules, method="exact").upcard


def test_a_chart_cannot_use_what_the_game_hides():
    table = solve("HOLE A-9,T", method="exact")
    assert exact_ev("SHOWN", table) == pytest.approx(table.round_ev.item(), abs=1e-12)
    with pytest.raises(InputError, match="tells the player more"):
        exact_ev("2D", table)


def test_a_function_may_take_the_hole_card():
    told = set()

    def blind(cards, upcard, legal, limit=17):
        return "hit" if sum(cards) < limit and "hit" in legal else "stand"

    def reading(cards, upcard, legal, hole):
        told.add(hole)
        return blind(cards, upcard, legal, 12 if hole == (10,) and 2 <= upcard <= 6 else 17)

    hidden = Rules.parse("ND SP1").replace(shoe=(1, 1, 1, 1, 4, 4, 4, 4, 4, 16))
    seen = hidden.replace(hole_card="A-9,T")
    assert exact_ev(seen, blind) == pytest.approx(exact_ev(hidden, blind), abs=1e-12)
    assert exact_ev(seen, reading) > exact_ev(hidden, blind)
    assert told == {tuple(range(1, 10)), (10,)}


@pytest.mark.parametrize("game", GAMES)
def test_a_hand_is_valued_given_its_hole_card_under_any_rules(game):
    rows = [row for row in reference.rows("hole-card-hands") if row["game"] == game][::97]
    for row in rows:
        hidden = GAMES[game].replace(hole_card="hidden")
        advice = advise(row["cards"], row["upcard"], hidden, hole=row["hole"])
        truth = {action: float(row[action]) for action in advice.values}
        assert advice.values == pytest.approx(truth, abs=1e-11)
        assert advice.hole == row["hole"]
    assert len(rows) > 1


def test_an_ace_with_a_likely_ten_is_insured(bjlab):
    assert advise("10,6", "A", "INF", hole="9-T").insurance == pytest.approx(2 * 0.8 - 0.2)
    assert "take it" in bjlab("hand 10,6 A --hole T").out
    assert "decline it" in bjlab("hand 10,6 A --hole A-9").out
    assert "always take insurance" in bjlab("edge --hole-card A-9,T").out
    assert "Insurance" not in bjlab("edge --rules double-exposure").out + bjlab("edge").out
    assert bjlab("hand 10,6 10 --rules double-exposure").refused("--hole")


def test_the_dealers_outcomes_are_given_what_is_seen():
    dealer = bust_odds("INF SHOWN").dealer
    assert dealer.sel(upcard="hard 19", outcome="19") == 1
    assert dealer.sel(upcard="hard 16", outcome="bust") == pytest.approx(8 / 13)
    groups, hidden = bust_odds("INF HOLE A-9,T").dealer, bust_odds("INF").dealer
    mixed = 9 * groups.sel(upcard="6 with A-9").values + 4 * groups.sel(upcard="6 with T").values
    np.testing.assert_allclose(mixed / 13, hidden.sel(upcard="6"), atol=1e-14)


def test_a_sweep_may_vary_what_is_seen(tmp_path, bjlab):
    save(sweep("SP1", vary={"hole_card": ["shown", "hidden", "A-9,T"]}), tmp_path / "games.nc")
    for seen in ("shown", "hidden", "A-9,T"):
        save(load(tmp_path / "games.nc").sel(hole_card=seen), tmp_path / "one.nc")
        alone = solve(Rules(split_hands=1, hole_card=seen), method="exact")
        xr.testing.assert_equal(load(tmp_path / "one.nc").drop_vars("hole_card"), alone)
    listed = bjlab("sweep --split-hands 1 --json --vary hole-card=hidden/A-9,T").json["games"]
    assert [game["hole_card"] for game in listed] == ["hidden", "A-9,T"]


@pytest.mark.parametrize("work", [evolve, find_indices, removal_effects, simulate_counting])
def test_counting_and_evolving_refuse_these_games(work):
    with pytest.raises(InputError, match="hidden hole card"):
        work("double-exposure")
