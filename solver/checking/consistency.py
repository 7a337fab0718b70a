"""Testing a table's figures against each other. Nothing is dealt here.

Errors and trials set the margins of every other test, so none is taken on trust. The error of a
difference lies between the difference and the sum of the two errors, which bounds the leads that
can be ties.

In some stored tables the trials were not adjusted for luck, and their errors have bounds. A payoff
of size up to R, with mean m, has a variance of at most R² - m². If it comes in steps of h, and
d = m mod h, its variance is at least d (h - d).
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...sim.engine import luck
from ...tables import Rules, rules_of
from ...tables.game.actions import ACTION_NAMES, Action, best_actions
from ...tables.game.definition import Fate
from ...tables.game.rules import is_infinite
from ...tables.game.states import states_of
from ...tables.lazy import xr
from ...tables.results.exceptions import three_card_cells
from ...tables.results.intervals import checked_confidence
from ...tables.results.schema import ELSE_ON_TWO_CARDS, LUCK_KEPT
from ...tables.strategy.cells import Cell
from ...tables.strategy.chart import best_chart
from ..exact.strategies import exact_ties
from ..solving.by_trials import FEWEST_TRIALS, FINEST, z_for_lead
from ..solving.table import with_intervals

ROUNDING = 1e-9  # Figures this close are equal. `luck.ROUNDING` is a standard error.
MOST_LOOKS = 32  # A value's trials were doubled at most this often, and could stop at any look.
WHOLE_TABLE = "round"  # Stands for the cell, in a failure that has none

_HALF_BET = 0.5
_CARDS_THAT_MATTER = 10  # More than most trials deal


class Failure(NamedTuple):
    test: str  # "plays", "shoes" or "exact"
    cell: str
    reason: str


def find_inconsistencies(table: xr.Dataset) -> Iterator[Failure]:
    """Yield a failure for every figure that the rest of the table rules out."""
    yield from _test_plays(table)
    yield from _test_intervals(table)
    if fault := _fault_in_settings(table):
        yield Failure("plays", WHOLE_TABLE, fault)
    yield from _test_errors_and_ties(table)
    if (three_cards := three_card_table(table)) is not None:
        yield from _test_errors_and_ties(three_cards)
    elif ELSE_ON_TWO_CARDS not in table.attrs:
        yield Failure("plays", WHOLE_TABLE, "the values of its three-card hands are missing")


def _test_plays(table: xr.Dataset) -> Iterator[Failure]:
    """Each play must be the one that the stored values call for."""
    three_cards = three_card_cells(table)
    else_values = table.ev if three_cards is None else three_cards.ev
    called_for = np.array(best_chart(table.ev.values, else_values.values, rules_of(table)).plays)
    plays = table.play.values
    for row, column in np.argwhere(plays != called_for):
        play = plays[row, column] or "empty"
        reason = f"the play is {play}, but its values call for {called_for[row, column]}"
        yield Failure("plays", cell_name(table, row, column), reason)


def _test_intervals(table: xr.Dataset) -> Iterator[Failure]:
    """Each interval must be the one that its value and error give."""
    values = {"ev": table.ev.values, "stderr": table.stderr.values}
    expected = with_intervals(values, checked_confidence(table.attrs["confidence"]))
    low_fits, high_fits = (
        np.isclose(table[end].values, expected[end], rtol=0, atol=ROUNDING, equal_nan=True)
        for end in ("ci_low", "ci_high")
    )
    for row, column, action in np.argwhere(~(low_fits & high_fits)):
        reason = f"the interval for {ACTION_NAMES[action]} does not fit its value and error"
        yield Failure("plays", cell_name(table, row, column), reason)


def _fault_in_settings(table: xr.Dataset) -> str | None:
    method = str(table.attrs["method"])
    has_seed = str(table.attrs.get("seed")).isdecimal()
    targets = [table.attrs["precision"], table.attrs["tolerance"]]
    if method not in ("exact", "simulate"):
        return f"the method is {method!r}, and neither exact nor simulate"
    if method == "exact" and (has_seed or any(targets)):
        return "the method is exact, but the table has a seed, a precision or a tolerance"
    if method == "simulate" and not (has_seed and min(targets) >= FINEST):
        return "the method is simulate, but the table lacks a seed, a precision or a tolerance"
    return None


def _test_errors_and_ties(table: xr.Dataset) -> Iterator[Failure]:
    """Each cell's widths, trials, errors and tie must be ones that the method could give."""
    ev = table.ev.values
    stderr = table.stderr.values
    trials = table.trials.values
    has_value = ~np.isnan(ev)
    if str(table.attrs["method"]) == "exact":
        trials_fit = trials == 0
        error_fits = stderr == 0
        must_tie = may_tie = exact_ties(ev)
    else:
        trials_fit = np.where(has_value, trials >= FEWEST_TRIALS, trials == 0)
        error_fits = _is_possible_error(table)
        must_tie, may_tie = _bound_ties(table)
    error_fits = np.where(has_value, error_fits, np.isnan(stderr))
    is_too_wide = table.ci_high.values - ev > table.precision + ROUNDING
    cells_by_fault = {
        "an interval is wider than the table's precision": is_too_wide.any(axis=-1),
        "the trials do not fit the table's method": ~trials_fit.all(axis=-1),
        "an error does not fit its trials": ~error_fits.all(axis=-1),
        "the tie does not fit the values": np.where(table.tie.values, ~may_tie, must_tie),
    }
    for reason, has_fault in cells_by_fault.items():
        for row, column in np.argwhere(has_fault):
            yield Failure("plays", cell_name(table, row, column), reason)


def _is_possible_error(table: xr.Dataset) -> np.ndarray:
    """Tell whether so many trials could give each standard error: [row, column, action]."""
    ev = table.ev.values
    stderr = table.stderr.values
    trials = table.trials.values
    if is_adjusted(table):  # Loose bounds. The values' scatter about the exact ones tests the rest.
        least = np.where(np.arange(len(Action)) == Action.SURRENDER, 0, luck.ROUNDING)
        most = 2 * (largest_deviations(table) / np.sqrt(trials.clip(1)) + luck.ROUNDING)
        return (least <= stderr) & (stderr <= most)
    variance = stderr**2 * (trials - 1)
    least = least_variance(ev) - ROUNDING
    most = largest_payoffs(rules_of(table)) ** 2 - ev**2 + ROUNDING
    return (stderr >= 0) & (least <= variance) & (variance <= most)


def _bound_ties(table: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Tell whether each simulated cell must be a tie, and whether it may be one: [row, column]."""
    ev = table.ev.values
    stderr = table.stderr.values
    best = best_actions(ev)[..., None]
    best_stderr = np.take_along_axis(stderr, best, -1)
    # The best action's lead over each other one, and the least and most that its error can be
    lead = np.where(np.arange(len(Action)) == best, np.nan, np.take_along_axis(ev, best, -1) - ev)
    most_error = best_stderr + stderr
    least_error = abs(best_stderr - stderr)
    if is_adjusted(table):
        least_error = (least_error - 2 * luck.ROUNDING).clip(min=0)
    else:
        variance = _variance_between_steps(lead, _HALF_BET) / table.trials.values.clip(min=1)
        least_error = np.maximum(least_error, np.sqrt(variance))

    confidence = checked_confidence(table.attrs["confidence"])
    narrowest = z_for_lead(confidence, table.tie.size, look=1) * least_error
    widest = z_for_lead(confidence, table.tie.size, look=MOST_LOOKS) * most_error
    must_tie = lead <= narrowest * (1 - ROUNDING)
    may_tie = np.maximum(lead, narrowest) <= np.minimum(widest, table.tolerance) + ROUNDING
    return must_tie.any(axis=-1), may_tie.any(axis=-1)


# What the other tests need to know of a table too


def cell_name(table: xr.Dataset, row: int, column: int) -> str:
    return Cell(row, column).label(table.hand.values, table.upcard.values)


def three_card_table(table: xr.Dataset) -> xr.Dataset | None:
    """Return the table's three-card cells, if it has them, in a form that takes the same tests."""
    cells = three_card_cells(table)
    if cells is None:
        return None
    figures = {"ev": cells.ev, "stderr": cells.stderr}
    cells = cells.assign(with_intervals(figures, checked_confidence(table.attrs["confidence"])))
    return cells.assign_coords(hand=[f"3-card {hand}" for hand in cells.hand.values])


def is_adjusted(table: xr.Dataset) -> bool:
    """Tell whether the table's trials, if it has any, had their luck taken out."""
    return LUCK_KEPT not in table.attrs


def largest_payoffs(rules: Rules) -> np.ndarray:
    """Return the most that each action can win or lose."""
    game = states_of(rules)
    double_stake = _largest_double(rules)
    is_plain_ending = [
        ending.fate != Fate.NATURAL and not ending.doubled for ending in game.endings
    ]
    has_hit = [len(hand.cards) > 2 and not hand.doubled for hand in game.hands]
    may_double_later = game.ever_legal[has_hit, Action.DOUBLE].any()
    undoubled = abs(game.payoffs[is_plain_ending]).max()
    after_hit = max(double_stake if may_double_later else 1, undoubled)
    largest = {
        Action.HIT: after_hit,
        Action.DOUBLE: double_stake,
        Action.SPLIT: rules.split_hands * max(double_stake, after_hit),
    }
    return np.array([largest.get(action, 1) for action in Action])


def largest_deviations(table: xr.Dataset) -> np.ndarray:
    """Estimate how far one trial of each action can be from the mean.

    With its luck out, a trial deviates only as its own cards change the shares of those left.
    """
    rules = rules_of(table)
    if not is_adjusted(table):
        return largest_payoffs(rules)
    share_dealt = 0 if is_infinite(rules) else min(1, _CARDS_THAT_MATTER / sum(rules.counts))
    return share_dealt * largest_payoffs(rules).clip(max=2 * _largest_double(rules))


def least_variance(means: np.ndarray) -> np.ndarray:
    """Return the least variance of payoffs with `means[..., action]`, which come in whole bets.

    A surrender's come in halves.
    """
    steps = np.array([_HALF_BET if action == Action.SURRENDER else 1 for action in Action])
    return _variance_between_steps(means, steps)


def _variance_between_steps(means: np.ndarray, steps: np.ndarray | float) -> np.ndarray:
    remainder = means % steps
    return remainder * (steps - remainder)


def _largest_double(rules: Rules) -> int:
    return max(hand.stake for hand in states_of(rules).hands)
