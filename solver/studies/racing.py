"""Evolving whole charts against solving cells one by one: exact loss for the rounds played.

Both methods share cards, among charts or among a cell's actions. Each chart that plays a deal, and
each action that is tried on one, counts as a round.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...sim.runtime.batches import Progress, Runner
from ...tables import Chart, Rules
from ...tables.errors import whole_number
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE
from ...tables.studies.kinds import RACE
from ..solving.by_trials import Targets, solve_by_trials
from ..valuing.edge import exact_ev
from .evolving import GENERATIONS, INTERRUPT, ROUNDS, Breeding, Limits, Search

RUNS = 5
TRIALS = tuple(4**power for power in range(1, 7))

_RULES = Rules()
# So loose that nearly every cell is settled at its first look
_LOOSE = Targets(precision=1, tolerance=1, confidence=CONFIDENCE)
# The settings of Carrigan's article, which `evolving` follows
_ARTICLE = Breeding(_RULES, 100, mutation=0.05, chart_mutation=0.03, crossover="one-point")
_BREEDINGS = {  # Each with the rounds that a chart plays
    "Evolving, the article's settings": (_ARTICLE, 25_000),
    "Evolving, bjlab's defaults": (Breeding(_RULES), ROUNDS),
}


class _Point(NamedTuple):
    """A chart that a method has found, after so many rounds."""

    method: str
    step: int
    rounds: int
    ev: float


def race(
    *,
    runs: int = RUNS,
    generations: int = GENERATIONS,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Find what each method's chart loses as its rounds grow, in runs on the default game."""
    runs = whole_number("runs", runs, 1, 1000)
    limits = Limits(generations)
    runner = Runner(seed, jobs, progress=progress)
    points = []
    for run in range(runs):
        part = runner.part(f"run {run}", run / runs, (run + 1) / runs)
        points.append([*_cell_by_cell(part), *_evolving(limits, part)])
        part.report(1)
    data = {
        "method": [point.method for point in points[0]],
        "step": [point.step for point in points[0]],
        "rounds": [[point.rounds for point in run] for run in points],
        "cost": exact_ev() - np.array([[point.ev for point in run] for run in points]),
    }
    return RACE.build(_RULES, data, seed=runner.seed)


def _cell_by_cell(runner: Runner) -> Iterator[_Point]:
    for trials in TRIALS:
        part = runner.part(f"{trials} trials", 0, 0)
        (table,) = solve_by_trials([_RULES], _LOOSE, part, first_look=trials)
        ev = exact_ev(_RULES, Chart(table["play"]))
        yield _Point("Solving cell by cell", trials, table["trials"].sum(), ev)


def _evolving(limits: Limits, runner: Runner) -> Iterator[_Point]:
    for method, (breeding, rounds) in _BREEDINGS.items():
        search = Search(breeding, rounds, limits, runner.part(method, 0, 0))
        search.run()
        if search.stopped_by == INTERRUPT:
            raise KeyboardInterrupt
        for step, generation in enumerate(search.history, start=1):
            yield _Point(method, step, step * breeding.population * rounds, generation.ev)
