"""Solving by trials, against exact figures."""

import itertools
import math
from functools import cache
from unittest import mock

import numpy as np
import pytest
import xarray as xr

from bjlab.sim.cell_trials import TrialBatch, TrialTotals, deals_by_row
from bjlab.sim.runtime.batches import Runner
from bjlab.sim.runtime.streams import generator
from bjlab.solver import solve
from bjlab.solver.exact.odds import Odds
from bjlab.solver.exact.strategies import Cells, analyse
from bjlab.solver.solving.by_trials import Targets, _CellTrials, _TableTrials
from bjlab.tables import Chart, InputError, Rules, rules_of
from bjlab.tables.game.actions import Action, actions_of
from bjlab.tables.results.intervals import z_score
from bjlab.tables.strategy.cells import HANDS, UPCARDS, Cell
from bjlab.tables.strategy.policy import chart_policy
from support import reference
from support.reference import CASINO_GAMES, GAMES
from support.slow import slow, slow_but

QUICK = {"precision": 0.02, "tolerance": 0.004}
QUICK_GAMES = ("default", "1d-6to5", "depleted", "infinite", "enhc-ls", "8d-early", "classroom")
FEWEST_GAMES = ("default", "infinite")
FEW_RANKS = Rules(shoe=(8, 0, 0, 0, 0, 8, 0, 8, 0, 32))
SEEN = [game for game, rules in CASINO_GAMES.items() if rules.hole_card != "hidden"]


def assert_keeps_its_promises(game, table):
    _, truth = reference.cells(game)
    assert (np.isnan(table.ev.values) == np.isnan(truth)).all()
    assert np.nanmax(table.ci_high - table.ev) <= table.precision
    for cell in map(tuple, np.argwhere(~np.isnan(truth).all(axis=-1))):
        played = actions_of(table.play.values[cell])[0]
        assert np.nanmax(truth[cell]) - truth[cell][played] <= table.tolerance
    assert abs(table.round_ev - reference.game_ev(game, "basic")) < 4 * table.round_stderr


def misses(table, actions):
    """[cell, action]: how far each value is from the exact one, in errors. Some are NaN."""
    odds = Odds(rules_of(table))
    exact = analyse(odds, chart_policy(Chart(table.play), odds.rules), every_action=True)
    truth = Cells(odds).values(exact.values)
    found = ((table.ev - truth) / table.stderr).sel(action=actions).values.reshape(-1, len(actions))
    return found[~np.isnan(found).all(axis=-1)]


def assert_95_in_100_cover(tables):
    """Cells are independent, though the actions of one are not. Bounds are 4 SDs."""
    finite = [table for table in tables if rules_of(table).decks != math.inf]
    for actions in (["stand", "hit", "double"], ["split"]):
        found = np.concatenate([misses(table, actions) for table in finite])
        cells, found = len(found), found[~np.isnan(found)]
        covered = np.mean(abs(found) <= z_score(0.05))
        print(f"{actions}: {covered:.2%} of {len(found):,}")
        assert covered == pytest.approx(0.95, abs=4 * np.sqrt(0.95 * 0.05 / cells))
        assert np.mean(found**2) == pytest.approx(1, abs=4 * np.sqrt(2 / cells))


@cache
def quick_table(game):
    return solve(GAMES[game], **QUICK, seed=2)


class TestFromFewTrials:
    @pytest.mark.parametrize("game", slow_but(QUICK_GAMES, *FEWEST_GAMES))
    def test_plays_are_within_tolerance(self, game):
        assert_keeps_its_promises(game, quick_table(game))

    @pytest.mark.parametrize("games", [FEWEST_GAMES, slow(QUICK_GAMES)])
    def test_unsplit_and_split_values_are_each_covered(self, games):
        assert_95_in_100_cover(map(quick_table, games))

    @pytest.mark.parametrize("actions", [["stand", "hit", "double"], ["split"]])
    def test_from_an_infinite_shoe_at_least_as_many_are(self, actions):
        found = misses(quick_table("infinite"), actions)
        assert np.mean(abs(found[~np.isnan(found)]) <= z_score(0.05)) >= 0.95


@pytest.mark.slow
def test_the_same_for_every_reference_game_at_the_default_settings():
    games = {game: rules for game, rules in (GAMES | CASINO_GAMES).items() if game not in SEEN}
    tables = {game: solve(rules, seed=3) for game, rules in games.items()}
    for game in GAMES:
        assert_keeps_its_promises(game, tables[game])
    assert_95_in_100_cover(tables.values())


@pytest.mark.slow
def test_and_for_those_with_a_seen_hole_card():
    """Many values, as of standing against a 19, hold no luck. Their errors allow for rounding."""
    tables = [solve(CASINO_GAMES[game], seed=3) for game in SEEN]
    assert_95_in_100_cover(t.assign(stderr=t.stderr.where(t.stderr > 1e-6)) for t in tables)
    rest = (t.assign(stderr=t.stderr.where(t.stderr <= 1e-6)) for t in tables)
    found = np.concatenate([misses(t, ["stand", "hit", "double", "split"]) for t in rest])
    covered = abs(found[~np.isnan(found)]) <= z_score(0.05)
    print(f"With no luck: {covered.mean():.2%} of {len(covered):,}")
    assert covered.mean() >= 0.95


def test_a_close_cell_is_a_tie_unless_the_tolerance_asks_for_more_trials(rough_table):
    close, clear = ({"hand": hand, "upcard": "A"} for hand in ("soft 18", "hard 20"))
    assert rough_table.tie.sel(close) and not rough_table.tie.sel(clear)
    finer = solve(precision=0.02, tolerance=1e-5, seed=1)
    assert not finer.tie.sel(close)
    assert finer.trials.sel(close).max() >= 4 * finer.trials.sel(clear).max()


def test_another_seed_gives_another_result():
    one, other = (solve(FEW_RANKS, precision=0.1, tolerance=0.1, seed=seed) for seed in (1, 2))
    assert one.round_ev != other.round_ev


def test_no_two_batches_share_a_stream_even_after_billions_of_trials():
    table = _TableTrials(Rules(), Targets(1, 1, 0.95), Runner(seed=1), first_look=2**14)
    policy = chart_policy(Chart.stand_at(17), Rules())
    cell = _CellTrials(table, Cell(0, 0), policy, deals_by_row(Rules(), 0)[0])
    cell._looks = {Action.STAND: 0, Action.HIT: 6, Action.DOUBLE: 6}
    cell._next_looks = {Action.STAND: 0, Action.HIT: 10, Action.DOUBLE: 20}
    keys = [batch.key for batch in cell.next_batches()]
    assert len({generator(key).random() for key in keys}) == len(keys) > 2**13


def test_one_cell_can_be_tried_on_its_own(exact_table):
    rules = Rules()
    deals = deals_by_row(rules, UPCARDS.index("10"))[HANDS.index("hard 16")]
    policy = chart_policy(Chart(exact_table.play), rules)
    batch = TrialBatch(rules, policy, deals, deals.legal, 50_000, key=(1,))
    totals = TrialTotals()
    totals.add(batch, batch())
    ev, stderr, _ = totals.estimate()
    exact = exact_table.ev.sel(hand="hard 16", upcard="10").values
    assert deals.legal == (Action.STAND, Action.HIT, Action.DOUBLE)
    for action in deals.legal:
        assert abs(ev[action] - exact[action]) < 4 * stderr[action] < 0.002


def test_both_methods_give_the_same_dataset(rough_table, exact_table):
    assert rough_table.attrs.keys() == exact_table.attrs.keys()
    assert dict(rough_table.dtypes) == dict(exact_table.dtypes)
    xr.testing.assert_allclose(rough_table.frequency, exact_table.frequency, atol=1e-14)
    assert not exact_table.trials.any()
    assert (exact_table.ci_high - exact_table.ci_low).max() == 0


def test_a_cell_that_cannot_be_dealt_has_no_values():
    table = solve(Rules(shoe=(0, 4, 4, 4, 4, 4, 4, 4, 4, 16)), precision=0.1, tolerance=0.1, seed=1)
    assert table.ev.sel(upcard="A").isnull().all()
    assert table.play.sel(hand=["soft 17", "soft 18", "pair A"], upcard="5").values.tolist() == [
        "H",
        "S",
        "",
    ]


def test_progress_rises_to_one(monkeypatch):
    clock = itertools.count(step=0.03)  # So that each turn of a worker is one batch
    monkeypatch.setattr("bjlab.sim.runtime.batches.time", mock.Mock(monotonic=clock.__next__))
    shares = []
    solve(precision=0.1, tolerance=0.1, seed=1, jobs=1, progress=shares.append)
    assert shares == sorted(shares) and shares[0] <= 1 / 36 and shares[-1] == 1


@pytest.mark.parametrize(
    "settings",
    [
        {"precision": 0},
        {"tolerance": -1},
        {"confidence": 1},
        {"method": "guess"},
        {"jobs": 0},
        {"seed": -1},
    ],
)
def test_bad_settings_are_refused_by_name(settings):
    with pytest.raises(InputError, match=next(iter(settings))):
        solve(**settings)
