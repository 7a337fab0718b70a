"""Solving a game into a table, by either method."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from typing import Any, Literal

from ...sim.runtime.batches import Progress, Runner
from ...tables import Rules
from ...tables.errors import note_unused, one_of
from ...tables.files import PathLike
from ...tables.game.rules import checked_rules
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, z_score
from ...tables.results.kinds import TABLE
from ...tables.strategy.cells import columns_of, hands_of
from ...tables.strategy.chart import Chart, chart_with_rows
from ..exact.odds import Odds
from ..exact.strategies import compare_hands_exactly, solve_exactly
from .by_trials import PRECISION, TOLERANCE, Targets, Variables, solve_by_trials

Method = Literal["simulate", "exact"]


def solve(
    rules: Rules | str | None = None,
    *,
    method: Method = "simulate",
    precision: float = PRECISION,
    tolerance: float = TOLERANCE,
    confidence: float = CONFIDENCE,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Find the best play of every cell, with the value of every action.

    Args:
        rules: The game, or its shorthand. None is the default two-deck game.
        method: Targeted trials of each cell, or exact enumeration.
        precision: The largest half-width of any action's interval.
        tolerance: The most by which any play may be worse than its cell's best.
        confidence: Of each interval, and of the tolerance for the whole table at once.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A table: the play of each cell, and each action's value and interval.

    Raises:
        InputError: If an argument is of the wrong kind or out of range.

    Example:
        >>> solve(method="exact").play.sel(hand="soft 18", upcard="6").item()
        'Ds'
    """
    rules = checked_rules(rules)
    targets = Targets(precision, tolerance, confidence)
    runner = Runner(seed, jobs, checkpoint, progress)
    return solve_game(rules, method, targets, runner).table()


@dataclass(frozen=True)
class Solution:
    """A solved game, as plain arrays. A check can play its chart while its table is being built."""

    rules: Rules
    variables: Variables
    settings: dict[str, Any]

    def chart(self) -> Chart:
        return chart_with_rows(hands_of(self.rules), self.variables["play"], columns_of(self.rules))

    def table(self) -> xr.Dataset:
        variables = with_intervals(self.variables, self.settings["confidence"])
        if self.settings["method"] == "simulate":
            variables = with_hands_compared(variables, self.rules)
        coords = {"hand": list(hands_of(self.rules))}
        return TABLE.build(self.rules, variables, coords=coords, **self.settings)


def solve_game(rules: Rules, method: Method, targets: Targets, runner: Runner) -> Solution:
    settings = table_settings(method, targets, runner)
    if method == "exact":
        note_unused("one exact table is a single step", **runner.given)
        variables = solve_exactly(Odds(rules))
    else:
        (variables,) = solve_by_trials([rules], targets, runner)
    return Solution(rules, variables, settings)


def table_settings(method: Method, targets: Targets, runner: Runner) -> dict[str, Any]:
    """Return a table's attributes. An exact one has no seed, precision or tolerance."""
    one_of("method", method, ("simulate", "exact"))
    settings = {"method": method, "seed": runner.seed, **asdict(targets)}
    if method == "simulate":
        return settings
    note_unused(
        "the exact method deals no cards",
        seed=runner.is_seeded,
        precision=targets.precision != PRECISION,
        tolerance=targets.tolerance != TOLERANCE,
        confidence=targets.confidence != CONFIDENCE,
    )
    return settings | {"seed": "", "precision": 0.0, "tolerance": 0.0}


def with_intervals(variables: Variables, confidence: float) -> Variables:
    """Add `ci_low` and `ci_high`, from `ev` and `stderr`."""
    ev = variables["ev"]
    half_width = z_score(1 - float(confidence)) * variables["stderr"]
    return variables | {"ci_low": ev - half_width, "ci_high": ev + half_width}


def with_hands_compared(variables: Variables, rules: Rules) -> Variables:
    """Add how the hands within each cell differ, which only the exact engine can tell."""
    return variables | compare_hands_exactly(Odds(rules), variables["ev"])
