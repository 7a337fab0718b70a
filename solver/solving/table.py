"""Solving a game into a table, by either method."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.estimates import CONFIDENCE, z_score
from ...tables import Rules
from ...tables.errors import note_unused, one_of
from ...tables.files import PathLike
from ...tables.game.rules import checked_rules
from ...tables.lazy import xr
from ...tables.results.kinds import TABLE
from ...tables.strategy.cells import columns_of, hands_of
from ...tables.strategy.chart import Chart, chart_with_rows
from ..exact.odds import Odds
from ..exact.strategies import compare_hands_exactly, solve_exactly
from .by_trials import PRECISION, TOLERANCE, Targets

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
    """The best play of every cell, with the value of every action.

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
    rules, targets = checked_rules(rules), Targets(precision, tolerance, confidence)
    runner = Runner(seed, jobs, checkpoint, progress)
    return solution_of(rules, method, targets, runner).table()


class Solution(NamedTuple):
    """A table's contents, whose chart can be played before xarray has been imported."""

    rules: Rules
    data: dict[str, Any]
    settings: dict[str, Any]

    def chart(self) -> Chart:
        return chart_with_rows(hands_of(self.rules), self.data["play"], columns_of(self.rules))

    def table(self) -> xr.Dataset:
        coords = {"hand": list(hands_of(self.rules))}
        return TABLE.build(self.rules, self.data, coords=coords, **self.settings)


def solution_of(rules: Rules, method: Method, targets: Targets, runner: Runner) -> Solution:
    settings = settings_of(method, targets, runner)
    if method == "exact":
        note_unused("one exact table is a single step", **runner.given)
        data = solve_exactly(Odds(rules))
    else:
        (data,) = simulated([rules], targets, runner)
    return Solution(rules, with_intervals(data, targets.confidence), settings)


def simulated(games: list[Rules], targets: Targets, runner: Runner) -> list[dict[str, Any]]:
    """The variables of each game's table. Trials are of whole cells, so exceptions are exact."""
    from .by_trials import solve_by_trials  # The exact method needs none of the simulator.

    solved = zip(games, solve_by_trials(games, targets, runner), strict=True)
    return [data | compare_hands_exactly(Odds(game), data["ev"]) for game, data in solved]


def settings_of(method: Method, targets: Targets, runner: Runner) -> dict[str, Any]:
    """A table's attributes. An exact one has no seed, and neither width nor tolerance."""
    one_of("method", method, ("simulate", "exact"))
    if method == "exact":
        note_unused(
            "the exact method deals no cards",
            seed=runner.is_seeded,
            precision=targets.precision != PRECISION,
            tolerance=targets.tolerance != TOLERANCE,
            confidence=targets.confidence != CONFIDENCE,
        )
        return {"method": method, "seed": "", **vars(targets), "precision": 0.0, "tolerance": 0.0}
    return {"method": method, "seed": runner.seed, **vars(targets)}


def with_intervals(data: dict[str, Any], confidence: float) -> dict[str, Any]:
    reach = z_score(1 - float(confidence)) * data["stderr"]
    return data | {"ci_low": data["ev"] - reach, "ci_high": data["ev"] + reach}
