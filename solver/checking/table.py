"""Checking a table against itself, against play through whole shoes, and against exact values.

Two figures agree if they differ by at most z standard errors, plus z² R / n for an estimate from n
results of size up to R. That second term, as in Bernstein's inequality, covers events so rare that
the standard error has not seen them. z splits the false alarms over every comparison.
"""

from __future__ import annotations

import math
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from ...sim.engine.dealing import PENETRATION
from ...sim.engine.tally import Tally
from ...sim.rounds import CHECK_ROUNDS
from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.estimates import CONFIDENCE, t_score, z_score
from ...tables import Chart, Rules, rules_of
from ...tables.files import PathLike
from ...tables.game.actions import ACTION_NAMES, Action
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.game.states import states_of
from ...tables.lazy import xr
from ...tables.migration import migrate
from ...tables.results.kinds import CHECK, TABLE
from ...tables.strategy.cells import DEALT_ROWS, HANDS, NO_ROW, columns_of, hands_of
from ...tables.strategy.policy import Policy
from ...tables.write.labels import percent
from ..exact.odds import Odds
from ..exact.strategies import Analysis, Cells, analyse, best_basic
from ..solving.by_trials import FEWEST_TRIALS
from .consistency import (
    MOST_LOOKS,
    ROUNDING,
    WHOLE_TABLE,
    Failure,
    inconsistencies,
    is_adjusted,
    largest_payoffs,
    largest_results,
    least_variance,
    name_of,
    three_card_table,
)
from .dealing import CheckDeal

FALSE_ALARMS = 5e-4  # Half of the 1 in 1,000 that is promised

_LIVELY = 0.04  # A variance at which the mean of the fewest trials is near enough to normal
_ABOVE_ROUNDING = 2e-3  # A spread of adjusted trials at which their error is not mostly rounding
# A tally's keys are the cells, row by row, and then these.
_NO_CELL = -2  # For a round that starts with no choice
_ALL_ROUNDS = -1


class _Figure(NamedTuple):
    """Means, with their standard errors and with R / n."""

    mean: np.ndarray
    stderr: np.ndarray | float = 0.0
    grain: np.ndarray | float = 0.0

    def differs_from(self, other: _Figure, z: float) -> np.ndarray:
        """A mean that is missing differs from any that is not."""
        reach = z * np.hypot(self.stderr, other.stderr) + z**2 * (self.grain + other.grain)
        close = np.abs(self.mean - other.mean) <= reach + ROUNDING
        return ~(close | (np.isnan(self.mean) & np.isnan(other.mean)))


def check(
    table: xr.Dataset,
    *,
    rounds: float = CHECK_ROUNDS,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Whether a table is what it claims to be. An honest one fails under once in 1,000 checks.

    Args:
        table: From `solve` or `load`, or one game of a sweep.
        rounds: How many to compare with. A quarter as many more are dealt to a cut card.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset that is true only if its `passed` is. Its dimension `failure` lists the faults.

    Raises:
        InputError: If the table is not whole, or an argument is of the wrong kind or out of range.

    Example:
        >>> from bjlab.solver import solve
        >>> bool(check(solve(method="exact"), rounds=1e4, seed=1))
        True
    """
    table = migrate(TABLE.checked(table))
    runner = Runner(seed, jobs, checkpoint, progress)
    with closing(CheckDeal(rules_of(table), Chart(table.play), rounds, runner)) as deal:
        return verdict_on(table, deal)


def verdict_on(table: xr.Dataset, deal: CheckDeal) -> xr.Dataset:
    """What needs no shoes comes first, while they are still being dealt."""
    rules, odds = deal.rules, Odds(deal.rules)
    cells, exact = Cells(odds), analyse(odds, deal.policy, every_action=True)
    cost = best_basic(odds)[1].ev - exact.ev
    of_itself = [*inconsistencies(table), *_against_its_cells(table, cells, exact)]
    of_exact = list(_against_exact(table, cells, exact))
    values_compared = table.ev.count()
    if (three_cards := three_card_table(table)) is not None:
        exact_values = Cells(odds, three_cards=True).values(exact.values)
        of_exact += _against_exact_values(three_cards, exact_values)
        values_compared += three_cards.ev.count()
    shoes, cut = deal.tallies()
    failures = [
        *of_itself,
        *_cells_against_shoes(table, deal.policy, shoes),
        *_round_against_shoes(table, shoes),
        *_against_its_luck(table, shoes, cut),
        *of_exact,
    ]
    data = {
        "passed": not failures,
        "table_ev": table.round_ev,
        "table_stderr": table.round_stderr,
        "exact_ev": exact.ev,
        "cost": cost,
        "ev": shoes.adjusted_ev.mean[-1],
        "stderr": shoes.adjusted_ev.stderr[-1],
        "cut_card_ev": cut.adjusted_ev.mean[-1],
        "cut_card_stderr": cut.adjusted_ev.stderr[-1],
        "cells_compared": np.count_nonzero(_is_compared(shoes)[:_NO_CELL]),
        "values_compared": values_compared,
        "failed_test": [failure.test for failure in failures],
        "failed_cell": [failure.cell for failure in failures],
        "reason": [failure.reason for failure in failures],
    }
    settings = {"rounds": deal.rounds, "rounds_per_shoe": deal.per_shoe, "penetration": PENETRATION}
    return CHECK.build(rules, data, seed=deal.runner.seed, confidence=CONFIDENCE, **settings)


def _name_of_key(table: xr.Dataset, key: int) -> str:
    return name_of(table, *divmod(key, table.sizes["upcard"]))


def _stored(table: xr.Dataset) -> _Figure:
    largest, trials = largest_results(table), table.trials.values
    return _Figure(table.ev.values, table.stderr.values, (trials > 0) * largest / trials.clip(1))


def _first_actions(table: xr.Dataset, policy: Policy) -> np.ndarray:
    """[row, column]: how a round that starts in the cell opens. All its hands open alike."""
    rules = rules_of(table)
    openings = policy.actions[:, states_of(rules).two_cards]
    actions = np.zeros((table.sizes["hand"] + 1, table.sizes["upcard"] + 1), int)
    actions[DEALT_ROWS, sights_of(rules).column_of[:, None, None]] = openings
    return actions[:NO_ROW, :NO_COLUMN]


def _played(values: np.ndarray, actions: np.ndarray) -> np.ndarray:
    """[row, column], from [row, column, action]."""
    return np.take_along_axis(values, actions[..., None], -1)[..., 0]


def _against_its_cells(table: xr.Dataset, cells: Cells, exact: Analysis) -> Iterator[Failure]:
    """The round's EV and error are sums over the cells, and over two-card 21s that are no naturals.

    Those 21s were tried as a cell is, but are not stored, so their error is taken at its greatest.
    """
    frequency = cells.hands.frequency(cells.weights)
    simulated = str(table.attrs["method"]) != "exact"
    unstored = np.linalg.norm(frequency[NO_ROW]) / math.sqrt(FEWEST_TRIALS - 1) if simulated else 0
    gaps, errors = (
        np.nan_to_num(frequency[:NO_ROW] * _played(values, _first_actions(table, exact.policy)))
        for values in (table.ev.values - cells.values(exact.values), table.stderr.values)
    )
    ev, stderr = exact.ev + gaps.sum(), float(np.linalg.norm(errors))
    z = z_score(_error(rules_of(table)))
    if _Figure(table.round_ev.values).differs_from(_Figure(ev, float(unstored)), z):
        stored, summed = _percentages(table.round_ev.item(), ev)
        reason = f"the EV is stored as {stored}, but its cells give {summed}"
        yield Failure("plays", WHOLE_TABLE, reason)
    claimed = table.round_stderr.item()
    if not stderr * (1 - ROUNDING) <= claimed <= math.hypot(stderr, unstored) * (1 + ROUNDING):
        stored, summed = (text.removeprefix("+") for text in _percentages(claimed, stderr))
        reason = f"the EV's error is stored as {stored}, but its cells give {summed}"
        yield Failure("plays", WHOLE_TABLE, reason)


def _against_its_scatter(table: xr.Dataset, values: np.ndarray) -> Iterator[Failure]:
    """Cells are independent, so an action's misses of the exact values, in errors, give a χ²."""
    from scipy.special import chdtri  # Slow to import

    error = _error(rules_of(table))
    with np.errstate(divide="ignore", invalid="ignore"):
        misses = (table.ev.values - values) / table.stderr.values
    # A value that is far out is named alone, and one that hardly varies is far from normal.
    usable = (abs(misses) < z_score(error)) & _is_lively(table, values)
    for action in Action:
        squares = misses[..., action][usable[..., action]] ** 2
        most, least = chdtri(len(squares), [error / 2, 1 - error / 2])
        if len(squares) and not least <= squares.sum() <= most:
            found = f"{math.sqrt(squares.mean()):.2f} times their stored errors"
            yield Failure("exact", WHOLE_TABLE, f"the values of {action} scatter by {found}")


def _is_lively(table: xr.Dataset, values: np.ndarray) -> np.ndarray:
    """Whether the trials of each value vary enough for their mean to be near normal."""
    if not is_adjusted(table):
        return least_variance(values) > _LIVELY
    spread = table.stderr.values * np.sqrt(table.trials.values)
    return spread > np.maximum(_LIVELY * largest_results(table), _ABOVE_ROUNDING)


def _cells_against_shoes(table: xr.Dataset, policy: Policy, shoes: Tally) -> Iterator[Failure]:
    """The value that is played in each of the usual cells, against the rounds that began there."""
    actions = _first_actions(table, policy)
    stored = _Figure(
        *(_played(np.asarray(p), actions)[: len(HANDS)].ravel() for p in _stored(table))
    )
    played, z = _dealt(table, shoes, slice(_NO_CELL))
    fails = stored.differs_from(played, z) & _is_compared(shoes)[:_NO_CELL]
    for key in np.flatnonzero(fails).tolist():
        what = ACTION_NAMES[actions.flat[key]]
        yield Failure(
            "shoes", _name_of_key(table, key), _disagreement(what, stored.mean[key], shoes, key)
        )


def _round_against_shoes(table: xr.Dataset, shoes: Tally) -> Iterator[Failure]:
    stored, (played, z) = _round_figure(table), _dealt(table, shoes, _ALL_ROUNDS)
    if stored.differs_from(played, z) and _is_compared(shoes)[_ALL_ROUNDS]:
        reason = _disagreement("the EV", float(stored.mean), shoes, _ALL_ROUNDS)
        yield Failure("shoes", WHOLE_TABLE, reason)


def _dealt(table: xr.Dataset, shoes: Tally, keys: slice | int) -> tuple[_Figure, float]:
    """What the shoes gave under these keys, and by how many errors that may stray."""
    rules, (mean, stderr) = rules_of(table), shoes.adjusted_ev
    grain = _largest_round(rules) / shoes.rounds.clip(1)
    return _Figure(mean[keys], stderr[keys], grain[keys]), t_score(_error(rules), shoes.groups)


def _disagreement(what: str, stored: float, shoes: Tally, key: int) -> str:
    claimed, found = _values(stored, shoes.adjusted_ev.mean[key])
    error = _two_figures(shoes.adjusted_ev.stderr[key])
    return f"{what} is stored as {claimed}, but shoes gave {found} (standard error {error})"


def _against_its_luck(table: xr.Dataset, *runs: Tally) -> Iterator[Failure]:
    """Adjusted figures would hide a bad shuffle, but the plain ones would then stray from them."""
    rules = rules_of(table)
    for run in runs:
        luck = _Figure(*run.luck, _largest_round(rules) / run.rounds.clip(1))
        strays = luck.differs_from(_Figure(np.zeros(())), t_score(_error(rules), run.groups))
        for key in np.flatnonzero(strays & _is_compared(run)).tolist():
            cell = _name_of_key(table, key) if key < len(strays) + _NO_CELL else WHOLE_TABLE
            found = f"{luck.mean[key]:+.6f} (standard error {_two_figures(run.luck.stderr[key])})"
            reason = f"the plain mean is {found} from the adjusted one: the shuffle is not fair"
            yield Failure("shoes", cell, reason)


def _largest_round(rules: Rules) -> float:
    return max(largest_payoffs(rules).max(), float(rules.blackjack_pays))


def _error(rules: Rules) -> float:
    """Each comparison's share of the false alarms, at each look that a value may have come from.

    Three-card values take the shares of actions that are never legal, such as a total's split.
    """
    columns = len(columns_of(rules))
    values, by_shoes = len(hands_of(rules)) * columns * len(Action), 2 * len(HANDS) * columns
    return FALSE_ALARMS / ((values + by_shoes + len(Action) + 6) * MOST_LOOKS)


def _is_compared(shoes: Tally) -> np.ndarray:
    """[key]: whether it was dealt, in enough shoes to have an error."""
    return np.isfinite(shoes.adjusted_ev.stderr)


def _against_exact_values(table: xr.Dataset, values: np.ndarray) -> Iterator[Failure]:
    z = z_score(_error(rules_of(table)))
    for row, column, action in np.argwhere(_stored(table).differs_from(_Figure(values), z)):
        stored, true = _values(*(x.item(row, column, action) for x in (table.ev.values, values)))
        reason = f"{ACTION_NAMES[action]} is stored as {stored}, but is exactly {true}"
        yield Failure("exact", name_of(table, row, column), reason)
    yield from _against_its_scatter(table, values)


def _against_exact(table: xr.Dataset, cells: Cells, exact: Analysis) -> Iterator[Failure]:
    yield from _against_exact_values(table, cells.values(exact.values))
    z = z_score(_error(rules_of(table)))
    stored, true = table.frequency.values, cells.frequency
    for at in map(tuple, np.argwhere(_Figure(stored).differs_from(_Figure(true), z))):
        reason = f"its frequency is stored as {stored[at]:.6g}, but is exactly {true[at]:.6g}"
        yield Failure("exact", name_of(table, *at), reason)
    if _round_figure(table).differs_from(_Figure(np.array(exact.ev)), z):
        stored, true = _percentages(table.round_ev.item(), exact.ev)
        yield Failure("exact", WHOLE_TABLE, f"the EV is stored as {stored}, but is exactly {true}")


def _round_figure(table: xr.Dataset) -> _Figure:
    grain = (table.frequency.values * np.max(_stored(table).grain, axis=-1)).max()
    return _Figure(table.round_ev.values, table.round_stderr.values, grain)


def _decimals(one: float, other: float) -> int:
    """Six, or as many as show two figures of the difference."""
    gap = abs(one - other)
    return max(6, 1 - math.floor(math.log10(gap))) if 0 < gap < math.inf else 6


def _values(*pair: float) -> Iterator[str]:
    return ("nothing" if np.isnan(ev) else f"{ev:+.{_decimals(*pair)}f}" for ev in pair)


def _percentages(*pair: float) -> Iterator[str]:
    return (percent(share, _decimals(*pair) - 2) for share in pair)


def _two_figures(stderr: float) -> str:
    return np.format_float_positional(stderr, 2, fractional=False, trim="-")
