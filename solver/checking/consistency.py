"""What a table's figures say of each other. Nothing is dealt here.

Errors and trials set the margins of every other test, so none is taken on trust. The error of a
difference lies between the difference and the sum of the two errors, which bounds the leads that
can be ties.

Trials that keep their luck have bounded errors too. A payoff of size up to R, with
mean m, has a variance of at most R² - m². If it comes in steps of h, and m is a above a step, its
variance is at least a (h - a).
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...sim.engine import luck
from ...sim.runtime.estimates import checked_confidence
from ...tables import Rules, rules_of
from ...tables.game.actions import ACTION_NAMES, Action, best_actions
from ...tables.game.definition import Fate
from ...tables.game.rules import is_infinite
from ...tables.game.states import states_of
from ...tables.results.exceptions import three_card_cells
from ...tables.results.schema import ELSE_ON_TWO_CARDS, LUCK_KEPT
from ...tables.strategy.cells import Cell
from ...tables.strategy.chart import best_chart
from ..exact.strategies import exact_ties
from ..solving.by_trials import FEWEST_TRIALS, FINEST, Targets
from ..solving.table import with_intervals

if TYPE_CHECKING:
    import xarray as xr

ROUNDING = 1e-9
MOST_LOOKS = 32  # A stored value was taken at one of these, chosen by the trials themselves.
WHOLE_TABLE = "round"

_HALF_BET = 0.5
_CARDS_THAT_MATTER = 10  # More than most trials deal


class Failure(NamedTuple):
    test: str
    cell: str
    reason: str


def inconsistencies(table: xr.Dataset) -> Iterator[Failure]:
    """Every figure that the rest of the table rules out."""
    yield from _plays(table)
    yield from _intervals(table)
    if fault := _fault_of_settings(table):
        yield Failure("plays", WHOLE_TABLE, fault)
    yield from _cell_failures(table)
    if (three_cards := three_card_table(table)) is not None:
        yield from _cell_failures(three_cards)
    elif ELSE_ON_TWO_CARDS not in table.attrs:
        yield Failure("plays", WHOLE_TABLE, "the values of its three-card hands are missing")


def three_card_table(table: xr.Dataset) -> xr.Dataset | None:
    """The table's three-card cells, if it has them, in a form that takes the same tests."""
    cells = three_card_cells(table)
    if cells is None:
        return None
    figures = {"ev": cells.ev, "stderr": cells.stderr}
    cells = cells.assign(with_intervals(figures, checked_confidence(table.attrs["confidence"])))
    return cells.assign_coords(hand=[f"3-card {hand}" for hand in cells.hand.values])


def name_of(table: xr.Dataset, row: int, column: int) -> str:
    return Cell(row, column).label(table.hand.values, table.upcard.values)


def is_adjusted(table: xr.Dataset) -> bool:
    """Whether any trials behind it had their luck taken out."""
    return LUCK_KEPT not in table.attrs


def largest_payoffs(rules: Rules) -> np.ndarray:
    """[action]: the most that it can win or lose."""
    game, doubled = states_of(rules), _largest_double(rules)
    hands = [ending.fate != Fate.NATURAL and not ending.doubled for ending in game.endings]
    has_hit = [len(hand.cards) > 2 and not hand.doubled for hand in game.hands]
    doubles_later = game.ever_legal[has_hit, Action.DOUBLE].any()
    one_hand = max(doubled if doubles_later else 1, abs(game.payoffs[hands]).max())
    staked = {
        Action.HIT: one_hand,
        Action.DOUBLE: doubled,
        Action.SPLIT: rules.split_hands * max(doubled, one_hand),
    }
    return np.array([staked.get(action, 1) for action in Action])


def _largest_double(rules: Rules) -> int:
    return max(hand.stake for hand in states_of(rules).hands)


def largest_results(table: xr.Dataset) -> np.ndarray:
    """[action]: about how far one trial can stray from the mean.

    With its luck out, a trial strays only as its own cards change the shares of those left.
    """
    rules = rules_of(table)
    if not is_adjusted(table):
        return largest_payoffs(rules)
    change = 0 if is_infinite(rules) else min(1, _CARDS_THAT_MATTER / sum(rules.counts))
    return change * largest_payoffs(rules).clip(max=2 * _largest_double(rules))


def least_variance(means: np.ndarray) -> np.ndarray:
    """[..., action]: of payoffs with these means. Only a surrender pays less than whole bets."""
    steps = np.array([_HALF_BET if action == Action.SURRENDER else 1 for action in Action])
    return _variance_between_steps(means, steps)


def _variance_between_steps(means: np.ndarray, steps: np.ndarray | float) -> np.ndarray:
    above = means % steps
    return above * (steps - above)


def _plays(table: xr.Dataset) -> Iterator[Failure]:
    three_cards = three_card_cells(table)
    else_chosen_on = table if three_cards is None else three_cards
    chart = best_chart(table.ev.values, else_chosen_on.ev.values, rules_of(table))
    plays = table.play.values
    called_for = np.array(chart.plays)
    for at in map(tuple, np.argwhere(plays != called_for)):
        reason = f"the play is {plays[at] or 'empty'}, but its values call for {called_for[at]}"
        yield Failure("plays", name_of(table, *at), reason)


def _intervals(table: xr.Dataset) -> Iterator[Failure]:
    values = {"ev": table.ev.values, "stderr": table.stderr.values}
    ends = with_intervals(values, checked_confidence(table.attrs["confidence"]))
    fits = [
        np.isclose(table[end].values, ends[end], rtol=0, atol=ROUNDING, equal_nan=True)
        for end in ("ci_low", "ci_high")
    ]
    for row, column, action in np.argwhere(~np.all(fits, axis=0)):
        reason = f"the interval for {ACTION_NAMES[action]} does not fit its value and error"
        yield Failure("plays", name_of(table, row, column), reason)


def _fault_of_settings(table: xr.Dataset) -> str | None:
    method, seeded = str(table.attrs["method"]), str(table.attrs.get("seed")).isdecimal()
    targets = table.attrs["precision"], table.attrs["tolerance"]
    if method not in ("exact", "simulate"):
        return f"the method is {method!r}, and neither exact nor simulate"
    if method == "exact" and (seeded or any(targets)):
        return "the method is exact, but the table has a seed, a precision or a tolerance"
    if method == "simulate" and not (seeded and min(targets) >= FINEST):
        return "the method is simulate, but the table lacks a seed, a precision or a tolerance"
    return None


def _cell_failures(table: xr.Dataset) -> Iterator[Failure]:
    for reason, wrong in _faults_by_cell(table).items():
        yield from (Failure("plays", name_of(table, *at), reason) for at in np.argwhere(wrong))


def _faults_by_cell(table: xr.Dataset) -> dict[str, np.ndarray]:
    """[row, column] for each fault: whether the cell has it."""
    exact = str(table.attrs["method"]) == "exact"
    ev, stderr, trials = table.ev.values, table.stderr.values, table.trials.values
    valued, reach = ~np.isnan(ev), table.ci_high.values - ev
    trials_fit = trials == 0 if exact else np.where(valued, trials >= FEWEST_TRIALS, trials == 0)
    errors_fit = stderr == 0 if exact else _errors_are_possible(table)
    by_action = {
        "an interval is wider than the table's precision": reach > table.precision + ROUNDING,
        "the trials do not fit the table's method": ~trials_fit,
        "an error does not fit its trials": ~np.where(valued, errors_fit, np.isnan(stderr)),
    }
    must_tie, may_tie = (exact_ties(ev), exact_ties(ev)) if exact else _bounds_on_ties(table)
    return {
        **{reason: wrong.any(axis=-1) for reason, wrong in by_action.items()},
        "the tie does not fit the values": np.where(table.tie.values, ~may_tie, must_tie),
    }


def _errors_are_possible(table: xr.Dataset) -> np.ndarray:
    ev, stderr = table.ev.values, table.stderr.values
    if is_adjusted(table):  # The rest is left to the scatter of the values about the exact ones.
        least = np.where(np.arange(len(Action)) == Action.SURRENDER, 0, luck.ROUNDING)
        most = 2 * (largest_results(table) / np.sqrt(table.trials.values.clip(1)) + luck.ROUNDING)
        return (least <= stderr) & (stderr <= most)
    variance = stderr**2 * (table.trials.values - 1)
    least, most = least_variance(ev), largest_payoffs(rules_of(table)) ** 2 - ev**2
    return (stderr >= 0) & (least - ROUNDING <= variance) & (variance <= most + ROUNDING)


def _bounds_on_ties(table: xr.Dataset) -> tuple[np.ndarray, np.ndarray]:
    """[row, column]: whether a simulated cell must be a tie, and whether it may be one."""
    ev, stderr, trials = table.ev.values, table.stderr.values, table.trials.values.clip(min=1)
    best = best_actions(ev)[..., None]
    lead = np.where(np.arange(len(Action)) == best, np.nan, np.take_along_axis(ev, best, -1) - ev)
    own = np.take_along_axis(stderr, best, -1)
    if is_adjusted(table):
        least = (abs(own - stderr) - 2 * luck.ROUNDING).clip(min=0)
    else:
        between_steps = _variance_between_steps(lead, _HALF_BET) / trials
        least = np.maximum(abs(own - stderr), np.sqrt(between_steps))
    cells = table.tie.size
    targets = Targets(1, 1, table.attrs["confidence"])  # z depends on the confidence alone.
    shortest, longest = (
        targets.z_at(1, cells) * least,
        targets.z_at(MOST_LOOKS, cells) * (own + stderr),
    )
    may = np.maximum(lead, shortest) <= np.minimum(longest, table.tolerance) + ROUNDING
    return (lead <= shortest * (1 - ROUNDING)).any(axis=-1), may.any(axis=-1)
