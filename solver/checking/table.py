"""Checking a table against itself, against play through whole shoes, and against exact values.

Two figures agree if they differ by at most z standard errors, plus z² R / n for an estimate from n
results of size up to R. That second term, as in Bernstein's inequality, covers events so rare that
the standard error has not seen them. z splits the false alarms over every comparison.
"""

from __future__ import annotations

import math
import os
from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from ...sim.engine.dealing import PENETRATION
from ...sim.engine.tally import Tally
from ...sim.rounds import CHECK_ROUNDS
from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.estimates import Estimate
from ...tables import Chart, InputError, rules_of
from ...tables.files import PathLike, checked_path
from ...tables.game.actions import ACTION_NAMES, Action
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.game.states import states_of
from ...tables.lazy import xr
from ...tables.migration import migrate
from ...tables.results.intervals import CONFIDENCE, t_score, z_score
from ...tables.results.kinds import CHECK, TABLE
from ...tables.store import load_as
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
    cell_name,
    find_inconsistencies,
    is_adjusted,
    largest_deviations,
    largest_payoffs,
    least_variance,
    three_card_table,
)
from .dealing import CheckDeal

FALSE_ALARMS = 5e-4  # The chance that an honest table fails: half the 1 in 1,000 that is promised

_NORMAL_VARIANCE = 0.04  # From here up, the mean of the fewest trials is near enough to normal.
_ABOVE_ROUNDING = 2e-3  # An SD of adjusted trials at which their error is not mostly rounding
_WHOLE_TABLE_TESTS = len(Action) + 6  # A scatter for each action, and those of the round's EV
# A tally has a key for each cell, row by row, and ends with these two.
_NO_CELL = -2  # For a round that starts with no choice
_ALL_ROUNDS = -1


def check(
    table: xr.Dataset | PathLike,
    *,
    rounds: float = CHECK_ROUNDS,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Test that a table is what it claims to be. An honest one fails under once in 1,000 checks.

    Args:
        table: From `solve` or `load`, one game of a sweep, or the name of a stored table.
        rounds: How many to compare with. A quarter as many more are dealt to a cut card.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset that is true only if its `passed` is. Its dimension `failure` lists the faults.
        The variables `cell_*` hold each value by the table, by whole shoes and exactly.

    Raises:
        InputError: If the table is not whole, or an argument is of the wrong kind or out of range.

    Example:
        >>> from bjlab import check, solve
        >>> bool(check(solve(method="exact"), rounds=1e4, seed=1))
        True
    """
    table = _read_table(table)
    runner = Runner(seed, jobs, checkpoint, progress)
    with closing(CheckDeal(rules_of(table), Chart(table.play), rounds, runner)) as deal:
        return judge_table(table, deal)


def _read_table(table: xr.Dataset | PathLike) -> xr.Dataset:
    """Load and validate a table, or else say where to take a chart or a sheet of EVs."""
    advice = "check takes a table from solve, or its .nc file. For a chart, use grade(chart, rules)"
    if isinstance(table, Chart | xr.DataArray):
        raise InputError(advice)
    if not isinstance(table, str | os.PathLike):
        return migrate(TABLE.checked(table))
    try:
        return load_as(TABLE, table)
    except InputError as error:
        if checked_path(table).suffix.lower() == ".nc":
            raise
        raise InputError(
            f"{error}. {advice}. For a sheet of EVs, run `bjlab check FILE --rules RULES`"
        ) from error


def judge_table(table: xr.Dataset, deal: CheckDeal, progress: Progress | None = None) -> xr.Dataset:
    """Run every test of a table, and build the verdict."""
    # What needs no shoes comes first, while they are still being dealt.
    odds = Odds(deal.rules)
    cells = Cells(odds)
    exact = analyse(odds, deal.policy, every_action=True)
    exact_values = cells.values(exact.values)
    _, basic = best_basic(odds)
    inconsistencies = [*find_inconsistencies(table), *_test_sums(table, cells, exact)]
    exact_failures = [
        *_test_exact_values(table, exact_values),
        *_test_frequencies(table, cells.frequency),
        *_test_exact_ev(table, exact.ev),
    ]
    values_compared = table.ev.count()
    if (three_cards := three_card_table(table)) is not None:
        three_card_values = Cells(odds, three_cards=True).values(exact.values)
        exact_failures += _test_exact_values(three_cards, three_card_values)
        values_compared += three_cards.ev.count()

    shoes, cut_card = deal.tallies(progress)
    dealt_values = _values_through_shoes(table, deal.policy, shoes)
    failures = [
        *inconsistencies,
        *_test_dealt_values(table, dealt_values, shoes),
        *_test_dealt_ev(table, shoes),
        *_test_shuffle(table, shoes),
        *_test_shuffle(table, cut_card),
        *exact_failures,
    ]
    variables = {
        "passed": not failures,
        "table_ev": table.round_ev,
        "table_stderr": table.round_stderr,
        "exact_ev": exact.ev,
        "cost": basic.ev - exact.ev,
        "ev": shoes.adjusted_ev.mean[_ALL_ROUNDS],
        "stderr": shoes.adjusted_ev.stderr[_ALL_ROUNDS],
        "cut_card_ev": cut_card.adjusted_ev.mean[_ALL_ROUNDS],
        "cut_card_stderr": cut_card.adjusted_ev.stderr[_ALL_ROUNDS],
        "cells_compared": np.isfinite(dealt_values.stderr).sum(),
        "values_compared": values_compared,
        "failed_test": [failure.test for failure in failures],
        "failed_cell": [failure.cell for failure in failures],
        "reason": [failure.reason for failure in failures],
        "cell_ev": table.ev.values.copy(),
        "cell_stderr": table.stderr.values.copy(),
        "cell_shoes_ev": dealt_values.mean,
        "cell_shoes_stderr": dealt_values.stderr,
        "cell_exact_ev": exact_values,
    }
    return CHECK.build(
        deal.rules,
        variables,
        coords={"hand": list(hands_of(deal.rules))},
        seed=deal.runner.seed,
        confidence=CONFIDENCE,
        rounds=deal.rounds,
        rounds_per_shoe=deal.per_shoe,
        penetration=PENETRATION,
    )


# When two figures agree


class _Figure(NamedTuple):
    """One mean or an array of them, with their errors. Exact ones have none."""

    mean: np.ndarray
    stderr: np.ndarray = np.zeros(())
    influence: np.ndarray = np.zeros(())  # R / n: the most that one result can move the mean

    def differs_from(self, other: _Figure, z: float) -> np.ndarray:
        """Tell where the two disagree. A mean that is missing differs from any that is not."""
        stderr = np.hypot(self.stderr, other.stderr)
        allowed = z * stderr + z**2 * (self.influence + other.influence)
        is_close = np.abs(self.mean - other.mean) <= allowed + ROUNDING
        return ~(is_close | (np.isnan(self.mean) & np.isnan(other.mean)))


def _false_alarm_rate(table: xr.Dataset) -> float:
    """Divide `FALSE_ALARMS` among the comparisons, and the looks at which each could have stopped.

    Three-card values need no more: they take the shares of illegal actions, like a total's split.
    """
    rules = rules_of(table)
    columns = len(columns_of(rules))
    with_exact = len(hands_of(rules)) * columns * len(Action)
    with_shoes = 2 * len(HANDS) * columns  # A cell's value, and its luck
    return FALSE_ALARMS / ((with_exact + with_shoes + _WHOLE_TABLE_TESTS) * MOST_LOOKS)


def _stored_values(table: xr.Dataset) -> _Figure:
    """Return the table's values, by [row, column, action]."""
    trials = table.trials.values
    influence = np.where(trials > 0, largest_deviations(table) / trials.clip(1), 0)
    return _Figure(table.ev.values, table.stderr.values, influence)


def _stored_ev(table: xr.Dataset) -> _Figure:
    """Return the table's EV of a round."""
    influence_by_cell = table.frequency.values * _stored_values(table).influence.max(axis=-1)
    return _Figure(table.round_ev.values, table.round_stderr.values, influence_by_cell.max())


def _is_opening(table: xr.Dataset, policy: Policy) -> np.ndarray:
    """Mark the action that opens a round in each cell: [row, column, action].

    All the hands of a cell open alike.
    """
    rules = rules_of(table)
    openings = policy.actions[:, states_of(rules).two_cards]
    # The extra row and column are NO_ROW and NO_COLUMN.
    actions = np.zeros((table.sizes["hand"] + 1, table.sizes["upcard"] + 1), int)
    actions[DEALT_ROWS, sights_of(rules).column_of[:, None, None]] = openings
    return actions[:NO_ROW, :NO_COLUMN, None] == np.arange(len(Action))


# Against the table's own cells


def _test_sums(table: xr.Dataset, cells: Cells, exact: Analysis) -> Iterator[Failure]:
    """The round's EV and error must be sums over the cells, and over 21s that are no naturals.

    Those 21s were tried as a cell is, but are not stored, so their error is taken at its greatest.
    """
    frequency = cells.hands.frequency(cells.weights)
    unstored_error = 0.0
    if str(table.attrs["method"]) != "exact":
        unstored_error = np.linalg.norm(frequency[NO_ROW]) / math.sqrt(FEWEST_TRIALS - 1)
    weights = frequency[:NO_ROW, :, None] * _is_opening(table, exact.policy)
    # Starting from the exact EV supplies the rounds that have no cell.
    off_exact = table.ev.values - cells.values(exact.values)
    ev = exact.ev + np.nan_to_num(weights * off_exact).sum()
    stderr = float(np.linalg.norm(np.nan_to_num(weights * table.stderr.values)))

    z = z_score(_false_alarm_rate(table))
    if _Figure(table.round_ev.values).differs_from(_Figure(ev, np.array(unstored_error)), z):
        stored, summed = _format_percentages(table.round_ev.item(), ev)
        reason = f"the EV is stored as {stored}, but its cells give {summed}"
        yield Failure("plays", WHOLE_TABLE, reason)
    claimed = table.round_stderr.item()
    most = math.hypot(stderr, unstored_error)
    if not stderr * (1 - ROUNDING) <= claimed <= most * (1 + ROUNDING):
        stored, summed = (text.removeprefix("+") for text in _format_percentages(claimed, stderr))
        reason = f"the EV's error is stored as {stored}, but its cells give {summed}"
        yield Failure("plays", WHOLE_TABLE, reason)


# Against the exact engine


def _test_exact_values(table: xr.Dataset, exact_values: np.ndarray) -> Iterator[Failure]:
    z = z_score(_false_alarm_rate(table))
    stored_values = _stored_values(table)
    for row, column, action in np.argwhere(stored_values.differs_from(_Figure(exact_values), z)):
        place = row, column, action
        stored, exact = _format_values(stored_values.mean.item(place), exact_values.item(place))
        reason = f"{ACTION_NAMES[action]} is stored as {stored}, but is exactly {exact}"
        yield Failure("exact", cell_name(table, row, column), reason)
    yield from _test_scatter(table, exact_values)


def _test_scatter(table: xr.Dataset, exact_values: np.ndarray) -> Iterator[Failure]:
    """Cells are independent, so the squares of an action's z-scores must sum to a likely χ²."""
    from scipy.special import chdtri  # The upper quantile of χ². It is slow to import.

    rate = _false_alarm_rate(table)
    with np.errstate(divide="ignore", invalid="ignore"):
        z_scores = (table.ev.values - exact_values) / table.stderr.values
    # A value that is far out has failed by itself, and need not fail here too.
    is_usable = (abs(z_scores) < z_score(rate)) & _is_near_normal(table, exact_values)
    for action in Action:
        squares = z_scores[..., action][is_usable[..., action]] ** 2
        most, least = chdtri(len(squares), [rate / 2, 1 - rate / 2])
        if len(squares) and not least <= squares.sum() <= most:
            scatter = f"{math.sqrt(squares.mean()):.2f} times their stored errors"
            yield Failure("exact", WHOLE_TABLE, f"the values of {action} scatter by {scatter}")


def _is_near_normal(table: xr.Dataset, exact_values: np.ndarray) -> np.ndarray:
    """Tell whether the trials of each value vary enough for their mean to be near normal."""
    if not is_adjusted(table):
        return least_variance(exact_values) > _NORMAL_VARIANCE
    sd = table.stderr.values * np.sqrt(table.trials.values)
    return sd > np.maximum(_NORMAL_VARIANCE * largest_deviations(table), _ABOVE_ROUNDING)


def _test_frequencies(table: xr.Dataset, exact: np.ndarray) -> Iterator[Failure]:
    stored = table.frequency.values
    for row, column in np.argwhere(_Figure(stored).differs_from(_Figure(exact), z=0)):
        cell = row, column
        reason = f"its frequency is stored as {stored[cell]:.6g}, but is exactly {exact[cell]:.6g}"
        yield Failure("exact", cell_name(table, row, column), reason)


def _test_exact_ev(table: xr.Dataset, exact_ev: float) -> Iterator[Failure]:
    z = z_score(_false_alarm_rate(table))
    if _stored_ev(table).differs_from(_Figure(np.array(exact_ev)), z):
        stored, exact = _format_percentages(table.round_ev.item(), exact_ev)
        yield Failure("exact", WHOLE_TABLE, f"the EV is stored as {stored}, but is exactly {exact}")


# Against whole shoes. A figure is compared only if enough shoes dealt it to give it an error.


def _values_through_shoes(table: xr.Dataset, policy: Policy, shoes: Tally) -> _Figure:
    """Lay out what the rounds from each cell paid as the table's values are, with NaN elsewhere."""
    is_opening = _is_opening(table, policy)

    def lay_out(by_key: np.ndarray) -> np.ndarray:
        by_cell = np.full(table.play.shape, np.nan)  # No round starts in a row that a game adds.
        by_cell[: len(HANDS)] = by_key[:_NO_CELL].reshape(len(HANDS), -1)
        return np.where(is_opening, by_cell[..., None], np.nan)

    return _Figure(*map(lay_out, _dealt_figure(table, shoes, shoes.adjusted_ev)))


def _dealt_figure(table: xr.Dataset, shoes: Tally, by_key: Estimate) -> _Figure:
    rules = rules_of(table)
    largest_round = max(largest_payoffs(rules).max(), float(rules.blackjack_pays))
    return _Figure(by_key.mean, by_key.stderr, largest_round / shoes.rounds.clip(1))


def _test_dealt_values(table: xr.Dataset, dealt: _Figure, shoes: Tally) -> Iterator[Failure]:
    stored = _stored_values(table)
    differs = stored.differs_from(dealt, t_score(_false_alarm_rate(table), shoes.groups))
    for row, column, action in np.argwhere(differs & np.isfinite(dealt.stderr)):
        place = row, column, action
        reason = _describe_gap(
            stored.mean.item(place), dealt.mean.item(place), dealt.stderr.item(place)
        )
        yield Failure("shoes", cell_name(table, row, column), f"{ACTION_NAMES[action]} {reason}")


def _test_dealt_ev(table: xr.Dataset, shoes: Tally) -> Iterator[Failure]:
    by_key = _dealt_figure(table, shoes, shoes.adjusted_ev)
    dealt = _Figure(*(part[_ALL_ROUNDS] for part in by_key))
    differs = _stored_ev(table).differs_from(dealt, t_score(_false_alarm_rate(table), shoes.groups))
    if differs and np.isfinite(dealt.stderr):
        reason = _describe_gap(table.round_ev.item(), dealt.mean.item(), dealt.stderr.item())
        yield Failure("shoes", WHOLE_TABLE, f"the EV {reason}")


def _test_shuffle(table: xr.Dataset, shoes: Tally) -> Iterator[Failure]:
    """The cards' luck must average zero. Adjusted figures alone would hide a bad shuffle."""
    luck = _dealt_figure(table, shoes, shoes.luck)
    t = t_score(_false_alarm_rate(table), shoes.groups)
    differs = luck.differs_from(_Figure(mean=np.zeros(())), t)
    cell_count = len(differs[:_NO_CELL])
    for key in np.flatnonzero(differs & np.isfinite(shoes.adjusted_ev.stderr)).tolist():
        row, column = divmod(key, table.sizes["upcard"])
        cell = cell_name(table, row, column) if key < cell_count else WHOLE_TABLE
        gap = f"{luck.mean[key]:+.6f} (standard error {_format_error(luck.stderr[key])})"
        reason = f"the plain mean is {gap} from the adjusted one: the shuffle is not fair"
        yield Failure("shoes", cell, reason)


# Figures in a failure's reason


def _describe_gap(stored: float, dealt: float, stderr: float) -> str:
    claimed, seen = _format_values(stored, dealt)
    return f"is stored as {claimed}, but shoes gave {seen} (standard error {_format_error(stderr)})"


def _decimals_to_tell_apart(one: float, other: float) -> int:
    """Return enough decimals to show two figures of the difference, and at least six."""
    gap = abs(one - other)
    return max(6, 1 - math.floor(math.log10(gap))) if 0 < gap < math.inf else 6


def _format_values(one: float, other: float) -> list[str]:
    decimals = _decimals_to_tell_apart(one, other)
    return ["nothing" if np.isnan(value) else f"{value:+.{decimals}f}" for value in (one, other)]


def _format_percentages(one: float, other: float) -> list[str]:
    decimals = _decimals_to_tell_apart(one, other) - 2
    return [percent(one, decimals), percent(other, decimals)]


def _format_error(stderr: float) -> str:
    return np.format_float_positional(stderr, precision=2, fractional=False, trim="-")
