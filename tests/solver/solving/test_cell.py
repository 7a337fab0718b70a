"""One cell on its own: its values, its points, and how often its intervals hold the truth."""

from dataclasses import replace

import numpy as np
import pytest
import xarray as xr

from bjlab import AssumptionWarning, InputError, Rules, advise, simulate_cell, solve
from bjlab.sim.runtime.batches import Runner
from bjlab.solver.exact.odds import Odds
from bjlab.solver.solving.cell import find_cell, run_trials, trials_by_point, value_exactly
from bjlab.tables.strategy.cells import HANDS, UPCARDS
from support import reference
from support.slow import slow

SKEWED = Rules(shoe=(2, 2, 2, 2, 2, 2, 2, 2, 2, 90))


def agrees_with_its_exact_values(cell):
    last = cell.isel(trials=-1).dropna("action")
    return all(
        (abs(last[f"{way}ev"] - last.exact_ev) <= 5 * last[f"{way}stderr"] + 1e-12).all()
        for way in ("", "plain_")
    )


def reference_values(game, hand, upcard):
    return reference.cells(game)[1][HANDS.index(hand), UPCARDS.index(upcard)]


@pytest.mark.parametrize(
    ("game", "hand", "upcard", "best"),
    [("default", "hard 16", "10", "hit"), ("6d-s17-ls", "pair 8", "A", "split")],
)
def test_a_cell_closes_in_on_the_reference(game, hand, upcard, best):
    cell = simulate_cell(hand, upcard, reference.GAMES[game], trials=1e5, seed=1)
    assert cell.exact_ev.values == pytest.approx(
        reference_values(game, hand, upcard), abs=1e-5, nan_ok=True
    )
    assert agrees_with_its_exact_values(cell)
    assert (cell.best.item(), cell.tie.item()) == (best, False)
    hit = cell.sel(action="hit")
    assert (hit.stderr < hit.plain_stderr / 10).all()
    assert hit.plain_stderr[0] / hit.plain_stderr[-1] == pytest.approx(2**4.5, rel=0.3)


def test_the_points_double_up_to_the_very_number_of_trials():
    assert simulate_cell(16, 10, trials=1001).trials.values.tolist() == [125, 250, 500, 1001]


def test_a_cell_of_many_hands_gets_two_trials_of_each_deal():
    with pytest.warns(AssumptionWarning, match="needs"):
        cell = simulate_cell("4-card hard 16", 9, "spanish-21", trials=100, seed=1)
    assert cell.trials.item() > 100
    assert agrees_with_its_exact_values(cell)


def test_actions_are_played_on_the_same_cards():
    cell = simulate_cell(16, 10, trials=1000, seed=1)  # A hit on 16 draws once, as a double does.
    assert cell.plain_ev.sel(action="double").values == pytest.approx(
        2 * cell.plain_ev.sel(action="hit").values
    )


def test_a_seed_gives_one_result_for_any_jobs():
    shares = []
    alone = simulate_cell(12, 4, trials=6e5, seed=3, jobs=1, progress=shares.append)
    xr.testing.assert_identical(alone, simulate_cell(12, 4, trials=6e5, seed=3, jobs=2))
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_a_close_call_is_a_tie_until_there_are_trials_enough():
    ties = [simulate_cell("A,7", "A", trials=100, seed=seed).tie.item() for seed in range(5)]
    assert sum(ties) >= 3
    assert not simulate_cell("A,7", "A", seed=1).tie


@pytest.mark.parametrize("strategy", ["stand-at-17", "composition"])
def test_the_strategy_is_followed_after_the_first_action(strategy):
    cell = simulate_cell("2,2", "10", strategy=strategy, trials=2e5, seed=1)
    assert agrees_with_its_exact_values(cell)
    basic = reference_values("default", "pair 2", "10")
    assert abs(cell.exact_ev.sel(action="hit") - basic[1]) > 1e-6


def test_a_function_is_asked_about_hands_that_its_own_play_never_meets():
    def stands_on_two_cards(cards, upcard, legal):
        return "hit" if len(cards) > 2 and sum(cards) < 17 else "stand"

    def hits_two_cards(cards, upcard, legal):
        return "hit" if sum(cards) < 17 else "stand"

    cells = [
        simulate_cell(5, 10, strategy=function, trials=1000, seed=1)
        for function in (stands_on_two_cards, hits_two_cards)
    ]
    xr.testing.assert_allclose(cells[0].ev, cells[1].ev)


def test_a_table_brings_its_rules_and_its_values():
    table = solve("1D H17", method="exact")
    cell = simulate_cell("soft 18", "A", table, trials=100)
    expected = table.ev.sel(hand="soft 18", upcard="A").values
    assert cell.exact_ev.values == pytest.approx(expected, abs=1e-12, nan_ok=True)


@pytest.mark.parametrize(
    ("hand", "upcard", "rules", "cell"),
    [
        (16, 10, None, ("hard 16", "10")),
        ("3,2", "K", None, ("hard 5", "10")),
        ("A7", "a", None, ("soft 18", "A")),
        ("Pair 8", 11, None, ("pair 8", "A")),
        ("doubled hard 15", 9, "spanish-21", ("doubled hard 15", "9")),
        (16, 12, "double-exposure", ("hard 16", "hard 12")),
        (16, "K with 2-6", Rules(hole_card="2-6,7-A"), ("hard 16", "10 with 2-6")),
    ],
)
def test_a_cell_is_named_as_people_type_it(hand, upcard, rules, cell):
    result = simulate_cell(hand, upcard, rules, trials=1e4, seed=1)
    assert (result.hand, result.upcard) == cell
    assert agrees_with_its_exact_values(result)


def test_two_cards_are_said_to_stand_for_their_whole_row():
    with pytest.warns(AssumptionWarning, match="every hard 12, not 10,2 alone"):
        cell = simulate_cell("10,2", 4, trials=1e4, seed=1)
    assert (cell.hand, cell.best.item()) == ("hard 12", "stand")
    assert advise("10,2", 4).best == "hit"


def test_the_exact_values_are_those_that_hand_gives():
    exact = simulate_cell("free hard 12", 6, "free-bet", trials=1000).exact_ev.dropna("action")
    assert exact.to_series().to_dict() == pytest.approx(
        advise("free hard 12", 6, "free-bet").values
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((21, 10), "no row '21'"),
        (("7,5,4", 10), "no row '7,5,4'"),
        (("free hard 12", 10), "no row"),
        ((21, 10, "free-bet"), "no row '21'.*other rows, as in 'free "),
        ((16, "10,6"), "no column"),
        ((16, "K", Rules(hole_card="2-6,7-A")), "no column 'K'.* or '10 with 2-6'"),
        ((16, "A", "double-exposure"), "no column 'A'.*hard"),
        (("2,2", 10, Rules(shoe=(8, 0, 8, 8, 8, 8, 8, 8, 8, 32))), "never comes to pair 2 v 10"),
    ],
)
def test_a_cell_that_the_game_lacks_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        simulate_cell(*arguments)


# Coverage


def coverage(rules, hand, upcard, trials, seeds, truth=None):
    """[adjusted or plain, point, action]: the share of 95% intervals that hold the true value.

    An action that is illegal, or is a certain surrender, is left out.
    """
    cell, deals = find_cell(hand, upcard, rules)
    policy, exact = value_exactly(cell, "basic", Odds(rules, deals.column_sights))
    points = trials_by_point(deals.chances, max(trials, 2 * len(deals.chances)))
    figures = [
        [
            [estimate.intervals(0.05) for estimate in estimates]
            for estimates in (
                run_trials(rules, policy, deals, points, Runner(seed, 1), adjust=adjust)
                for adjust in (True, False)
            )
        ]
        for seed in range(seeds)
    ]
    _, stderr, low, high = np.moveaxis(figures, -2, 0)
    truth = exact if truth is None else truth
    varies = stderr[:, 1].max(axis=(0, 1)) > 0
    return ((low <= truth) & (truth <= high)).mean(axis=0)[..., varies]


def least_share(seeds):
    """Three standard errors below 95%."""
    return 0.95 - 3 * np.sqrt(0.95 * 0.05 / seeds)


@pytest.mark.parametrize(
    ("rules", "hand", "upcard"),
    [(Rules("1D H17 LS"), "hard 4", "8"), (SKEWED, "hard 20", "10"), (SKEWED, "hard 12", "6")],
    ids=["one deck", "a rare card", "one deal of many"],
)
def test_intervals_cover_at_a_hundred_trials(rules, hand, upcard):
    """In these cells, intervals of ± z standard errors cover too seldom."""
    assert coverage(rules, hand, upcard, 100, seeds=400).min() >= least_share(400)


@pytest.mark.parametrize(("rules", "hand", "upcard"), [("1D", 12, 4), ("2D", "A,7", "A")])
def test_a_true_tie_is_seldom_called_certain(rules, hand, upcard):
    """The two best actions are moved by their exact values, so that neither is better."""
    rules = Rules(rules)
    cell, deals = find_cell(hand, upcard, rules)
    policy, exact = value_exactly(cell, "basic", Odds(rules, deals.column_sights))
    exact = exact[list(deals.legal)]
    advantage = (exact - np.sort(exact)[-2]).clip(min=0)
    points = trials_by_point(deals.chances, 1600)
    is_called = [
        [
            replace(estimate, means=estimate.means - advantage).is_lead_certain(0.05)
            for estimate in run_trials(rules, policy, deals, points, Runner(seed, 1), adjust=True)
        ]
        for seed in range(200)
    ]
    assert np.mean(is_called, axis=0).max() <= 1 - least_share(200)


ROWS = ["hard 5", "hard 11", "hard 16", "hard 20", "soft 18", "pair A", "pair 8", "pair 10"]


@pytest.mark.slow
def test_intervals_cover_the_references_at_few_trials_and_at_many():
    random = np.random.default_rng(1)
    shares = []
    for game in ("default", "6d-s17-ls"):
        for hand in ROWS:
            upcard = str(random.choice(UPCARDS))
            truth = reference_values(game, hand, upcard)
            shares.append(coverage(reference.GAMES[game], hand, upcard, 25_600, 100, truth))
    by_point = np.concatenate(shares, axis=-1).mean(axis=-1)
    assert by_point.min() >= least_share(100 * len(shares))
    assert by_point[:, -1].max() <= 0.97


@pytest.mark.parametrize(
    ("rules", "hand", "upcard"),
    [
        slow("spanish-21", "5-card hard 17", "10"),
        slow("spanish-21", "doubled hard 14", "2"),
        slow("free-bet", "free hard 16", "A"),
        slow("free-bet", "pair 4", "6"),
        slow("8D ENHC LS", "soft 16", "A"),
        slow("double-exposure", "pair 10", "hard 13"),
        slow("double-exposure", "hard 19", "hard 20"),
        slow(Rules(hole_card="2-6,7-A"), "hard 15", "10 with 2-6"),
    ],
    ids=str,
)
def test_intervals_cover_added_rows_and_seen_hole_cards(rules, hand, upcard):
    rules = Rules(rules) if isinstance(rules, str) else rules
    shares = coverage(rules, hand, upcard, 6400, seeds=200)
    assert shares.mean(axis=-1).min() >= least_share(200)
