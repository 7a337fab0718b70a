"""A genetic algorithm over whole charts, after Carrigan's "Evolving a Better Blackjack Strategy".

A chart starts with one bet for each round that it will play, so its fitness, the final bankroll
over the initial one, is 1 plus its mean result. Every generation plays new cards, and the elite
play again with the rest. The best chart so far is therefore the fittest of the latest generation:
a higher fitness in an earlier one may be luckier cards. Exact values are reported, never bred on.
"""

from __future__ import annotations

import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any, Literal, NamedTuple, get_args

import numpy as np

from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.streams import generator, integers_below, uniforms, weighted_picks
from ...sim.studies import play_contest
from ...tables import Chart, Rules
from ...tables.errors import number, one_of, whole_number
from ...tables.game.actions import actions_of
from ...tables.game.rules import checked_rules
from ...tables.game.states import states_of
from ...tables.lazy import xr
from ...tables.strategy.cells import DEALT_ROWS, HANDS, PAIR_ROWS, SHAPE, UPCARDS, refuse_added_rows
from ...tables.strategy.policy import chart_policy
from ...tables.studies.kinds import EVOLUTION
from ..exact.odds import Odds
from ..exact.strategies import ev_of
from ..valuing.grading import grade, wrong_cells

# How one generation of charts gives the next.
#
# A population is an array [chart, row, upcard] of genes, each of which picks one of its cell's
# plays.

Crossover = Literal["uniform", "one-point"]

_PLAYS = np.array(["S", "H", "Dh", "Ds", "Rh", "Rs", "P"])

POPULATION = 40
MUTATION = 0.005
CHART_MUTATION = 0.01
ELITE = 1
MAX_POPULATION = 10**4

_BREEDING_SHARE = 0.3
_EVERY_CELL = tuple(np.indices(SHAPE))


class _GenePool(NamedTuple):
    plays: np.ndarray  # [row, upcard, gene]
    sizes: np.ndarray  # [row, upcard]: how many of them are in use


@dataclass
class Breeding:
    """The settings are those of `evolve`."""

    rules: Rules
    population: int = POPULATION
    mutation: float = MUTATION
    chart_mutation: float = CHART_MUTATION
    elite: int = ELITE
    crossover: Crossover = "uniform"

    def __post_init__(self) -> None:
        refuse_added_rows(self.rules, "evolve")
        self.population = whole_number("the population", self.population, 2, MAX_POPULATION)
        self.mutation = number("mutation", self.mutation, 0, 1)
        self.chart_mutation = number("chart mutation", self.chart_mutation, 0, 1)
        one_of("crossover", self.crossover, get_args(Crossover))
        self.elite = whole_number("elite, for this population,", self.elite, 0, self.population - 1)

    def random_charts(self, count: int, source: np.random.Generator) -> np.ndarray:
        return integers_below(source, _gene_pool(self.rules).sizes, (count, *SHAPE))

    def chart(self, genes: np.ndarray) -> Chart:
        return Chart(_gene_pool(self.rules).plays[*_EVERY_CELL, genes])

    def next_generation(
        self, genes: np.ndarray, fitness: np.ndarray, source: np.random.Generator
    ) -> np.ndarray:
        """The elite as they are, and then mutated children of the fitter charts."""
        elite = genes[np.argsort(-fitness, kind="stable")[: self.elite]]
        couples = weighted_picks(source, chances_to_breed(fitness), (2, (len(genes) + 1) // 2))
        mothers, fathers = genes[couples]
        children = self.crossed(mothers, fathers, source)[: len(genes) - len(elite)]
        return np.concatenate([elite, self.mutated(children, source)])

    def crossed(
        self, mothers: np.ndarray, fathers: np.ndarray, source: np.random.Generator
    ) -> np.ndarray:
        """Two children of each couple, who share out their parents' rows."""
        if self.crossover == "one-point":
            cuts = 1 + integers_below(source, len(HANDS) - 1, (len(mothers), 1, 1))
            kept = np.arange(len(HANDS))[:, None] < cuts
        else:
            kept = uniforms(source, (len(mothers), len(HANDS), 1)) < 0.5
        return np.concatenate([np.where(kept, mothers, fathers), np.where(kept, fathers, mothers)])

    def mutated(self, genes: np.ndarray, source: np.random.Generator) -> np.ndarray:
        """Some cells change to another play, and some whole charts are drawn again at random."""
        sizes = _gene_pool(self.rules).sizes
        others = (genes + 1 + integers_below(source, sizes - 1, genes.shape)) % sizes
        genes = np.where(uniforms(source, genes.shape) < self.mutation, others, genes)
        redrawn = uniforms(source, (len(genes), 1, 1)) < self.chart_mutation
        return np.where(redrawn, self.random_charts(len(genes), source), genes)


def chances_to_breed(fitness: np.ndarray) -> np.ndarray:
    """In proportion to a chart's lead over the bar that the fittest 30% clear.

    Fitness itself would hardly select: a chart at 0.99 would breed 4% more than one at 0.95.
    """
    weights = (fitness - np.quantile(fitness, 1 - _BREEDING_SHARE)).clip(min=0)
    weights = weights if weights.any() else fitness == fitness.max()
    return weights / weights.sum()


@cache
def _gene_pool(rules: Rules) -> _GenePool:
    usable = np.array(
        [[_is_usable(rules, row, play) for play in _PLAYS] for row in range(len(HANDS))]
    )
    order = np.argsort(~usable, axis=1, kind="stable").swapaxes(1, 2)
    return _GenePool(_PLAYS[order], usable.sum(axis=1))


def _is_usable(rules: Rules, row: int, play: str) -> np.ndarray:
    """[upcard]: whether the play is legal on a hand as dealt, or is a plain hit or stand."""
    if play in ("S", "H"):
        return np.full(len(UPCARDS), True)
    if row in PAIR_ROWS and play in ("Ds", "Rs"):  # On two cards alone, these repeat Dh and Rh.
        return np.full(len(UPCARDS), False)
    game = states_of(rules)
    legal = game.legal[:, game.two_cards[row == DEALT_ROWS], actions_of(play)[0]]
    return np.logical_or.reduce(legal, axis=1)


# A genetic algorithm over whole charts, after Carrigan's "Evolving a Better Blackjack Strategy".

ROUNDS = 40_000
GENERATIONS = 250
MAX_GENERATIONS = 10**9
INTERRUPT = "interrupt"


class Generation(NamedTuple):
    """The fittest chart of a generation, and the mean fitness of all."""

    chart: Chart
    fitness: float
    stderr: float
    ev: float
    mean_fitness: float


class Run(NamedTuple):
    """A search that has ended."""

    rules: Rules
    settings: dict[str, Any]
    history: list[Generation]
    stopped_by: str


@dataclass
class Limits:
    """When to stop. The settings are those of `evolve`."""

    generations: int | None = None
    seconds: float | None = None
    stagnation: int | None = None
    target_fitness: float | None = None

    def __post_init__(self) -> None:
        if all(limit is None for limit in vars(self).values()):
            self.generations = GENERATIONS
        if self.generations is not None:
            self.generations = whole_number("generations", self.generations, 1, MAX_GENERATIONS)
        if self.seconds is not None:
            self.seconds = number("seconds", self.seconds, 0.001, 10**9)
        if self.stagnation is not None:
            self.stagnation = whole_number("stagnation", self.stagnation, 1, MAX_GENERATIONS)
        if self.target_fitness is not None:
            self.target_fitness = number("the target fitness", self.target_fitness, 0.001, 10)

    def shares(self, history: list[Generation], seconds: float) -> dict[str, float]:
        """How near each condition is to being met, as it is at 1."""
        record = np.argmax([generation.fitness for generation in history])
        return {
            "target-fitness": history[-1].fitness >= (self.target_fitness or math.inf),
            "generations": len(history) / (self.generations or math.inf),
            "stagnation": (len(history) - 1 - record) / (self.stagnation or math.inf),
            "time": seconds / (self.seconds or math.inf),
        }


def evolve(
    rules: Rules | str | None = None,
    *,
    population: int = POPULATION,
    rounds: float = ROUNDS,
    mutation: float = MUTATION,
    chart_mutation: float = CHART_MUTATION,
    elite: int = ELITE,
    crossover: Crossover = "uniform",
    generations: int | None = None,
    seconds: float | None = None,
    stagnation: int | None = None,
    target_fitness: float | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Breed a chart from random ones. The result serves as a strategy.

    It stops after the first generation that meets a condition, or after 250 if none is given. On
    Ctrl-C it returns the best chart so far, and `stopped_by` is `"interrupt"`.

    Args:
        rules: The game, or its shorthand. None is the default two-deck game.
        population: Charts in a generation.
        rounds: Played by each chart in each generation.
        mutation: The chance that a child's cell changes to another play.
        chart_mutation: The chance that a whole child is drawn again at random.
        elite: How many of the fittest charts go on unchanged.
        crossover: Parents swap each row by the toss of a coin, or all the rows below one point.
        generations: Stop after this many.
        seconds: Stop after this long.
        stagnation: Stop after this many generations with no new record of fitness.
        target_fitness: Stop when a chart is this fit.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with the chart's `play`, its exact `ev` and `cost`, the cells that are `wrong`,
        and the fitness of each `generation`.

    Raises:
        InputError: If the game adds rows to a chart, or an argument is of the wrong kind or out of
            range.

    Example:
        >>> evolve(population=4, rounds=100, generations=2, seed=1).stopped_by.item()
        'generations'
    """
    rules, rounds = checked_rules(rules), checked_rounds(rounds)
    breeding = Breeding(rules, population, mutation, chart_mutation, elite, crossover)
    limits = Limits(generations, seconds, stagnation, target_fitness)
    return graded(breed(breeding, rounds, limits, Runner(seed, jobs, progress=progress)))


def breed(breeding: Breeding, rounds: int, limits: Limits, runner: Runner) -> Run:
    """Go on until a limit is met, or until Ctrl-C."""
    history, stopped_by = _run(generations_of(breeding, rounds, runner), limits, runner)
    settings = {name: value for name, value in vars(breeding).items() if name != "rules"}
    settings |= {"seed": runner.seed, "rounds": rounds, **vars(limits)}
    return Run(breeding.rules, settings, history, stopped_by)


def graded(run: Run) -> xr.Dataset:
    """The run's history, and its last chart with that chart's mistakes."""
    data = _verdict(run.rules, run.history[-1]) | {
        "stopped_by": run.stopped_by,
        "best_fitness": [generation.fitness for generation in run.history],
        "mean_fitness": [generation.mean_fitness for generation in run.history],
        "best_ev": [generation.ev for generation in run.history],
    }
    coords = {"generation": 1 + np.arange(len(run.history))}
    return EVOLUTION.build(run.rules, data, coords=coords, **run.settings)


def generations_of(breeding: Breeding, rounds: int, runner: Runner) -> Iterator[Generation]:
    """One generation after another, without end."""
    rules, odds, source = breeding.rules, Odds(breeding.rules), generator(runner.key())
    genes = breeding.random_charts(breeding.population, source)
    for place in count():
        charts = list(map(breeding.chart, genes))
        results = play_contest(rules, charts, rounds, runner.part(f"generation {place}"))
        fitness, best = 1 + results.mean, results.mean.argmax()
        ev = ev_of(odds, chart_policy(charts[best], rules))
        yield Generation(charts[best], fitness[best], results.stderr[best], ev, fitness.mean())
        genes = breeding.next_generation(genes, fitness, source)


def _run(
    generations: Iterator[Generation], limits: Limits, runner: Runner
) -> tuple[list[Generation], str]:
    """The generations that were finished, and what stopped them."""
    history, start = [], time.monotonic()
    try:
        while True:
            history.append(next(generations))
            shares = limits.shares(history, time.monotonic() - start)
            runner.report(min(1, max(shares.values())))
            if met := [condition for condition, share in shares.items() if share >= 1]:
                return history, met[0]
    except KeyboardInterrupt:
        if not history:
            raise
        return history, INTERRUPT


def _verdict(rules: Rules, best: Generation) -> dict[str, Any]:
    worth = grade(best.chart, rules)
    return {
        "play": best.chart.plays,
        "wrong": wrong_cells(worth),
        "fitness": best.fitness,
        "fitness_stderr": best.stderr,
        "ev": worth.ev,
        "cost": worth.cost,
    }
