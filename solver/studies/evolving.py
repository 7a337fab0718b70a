"""A genetic algorithm over whole charts, after Carrigan's "Evolving a Better Blackjack Strategy".

A chart starts with one bet for each round that it will play, so its fitness, the final bankroll
over the initial one, is 1 plus its mean result. Every generation plays new cards, and the elite
play again with the rest. The best chart so far is therefore the fittest of the latest generation:
a higher fitness in an earlier one may be luckier cards. Exact values are reported, never bred on.
"""

from __future__ import annotations

import math
import time
from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal, NamedTuple, get_args

import numpy as np

from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Plan, Progress, Runner
from ...sim.runtime.streams import generator, integers_below, uniforms, weighted_picks
from ...sim.studies import Contest
from ...tables import Chart, Rules
from ...tables.errors import number, one_of, whole_number
from ...tables.game.actions import actions_of
from ...tables.game.rules import checked_rules
from ...tables.game.sights import sights_of
from ...tables.game.states import states_of
from ...tables.lazy import xr
from ...tables.strategy.cells import DEALT_ROWS, HANDS, PAIR_ROWS, SHAPE, UPCARDS, refuse_added_rows
from ...tables.strategy.policy import Policy, chart_policy, rows_of_states
from ...tables.studies.kinds import EVOLUTION
from ..exact.odds import Odds
from ..exact.strategies import ev_of
from ..valuing.grading import grade, wrong_cells

Crossover = Literal["uniform", "one-point"]

POPULATION = 40
ROUNDS = 40_000
MUTATION = 0.005
CHART_MUTATION = 0.01
ELITE = 1
GENERATIONS = 250
MAX_POPULATION = 10**4
MAX_GENERATIONS = 10**9
INTERRUPT = "interrupt"

_BREEDING_SHARE = 0.3
_PLAYS = np.array(["S", "H", "Dh", "Ds", "Rh", "Rs", "P"])


class GenePool:
    """What genes mean in one game.

    A chart is an array [row, upcard] of genes, each of which picks one of the plays that its cell
    allows. A population is an array [chart, row, upcard].
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        is_usable = np.array(
            [[_is_usable(rules, row, play) for play in _PLAYS] for row in range(len(HANDS))]
        ).swapaxes(1, 2)
        self.sizes = is_usable.sum(axis=-1)  # [row, upcard]: how many plays the cell allows
        usable_first = np.argsort(~is_usable, kind="stable")
        self._plays = _PLAYS[usable_first]  # [row, upcard, gene]

        # A state's action depends on two genes at most: that of its pair, and that of its total.
        # So every policy can be put together from those of a few uniform charts.
        genes = range(self.sizes.max())
        self._actions = np.array(  # [pair's gene, total's gene, sight, state]
            [[self._uniform_policy(pair, total).actions for total in genes] for pair in genes]
        )

    def chart(self, genes: np.ndarray) -> Chart:
        return Chart(self._plays[*np.indices(SHAPE), genes])

    def actions(self, population: np.ndarray) -> np.ndarray:
        """Return each chart's policy, [chart, sight, state], far sooner than `chart_policy`."""
        first_rows, fallback_rows = rows_of_states(states_of(self._rules))
        total_rows = np.where(np.isin(first_rows, PAIR_ROWS), fallback_rows, first_rows)
        by_sight = population.swapaxes(1, 2)[:, sights_of(self._rules).upcards]
        sights, states = np.ogrid[: by_sight.shape[1], : len(first_rows)]
        return self._actions[by_sight[..., first_rows], by_sight[..., total_rows], sights, states]

    def _uniform_policy(self, pair_gene: int, total_gene: int) -> Policy:
        genes = np.full(SHAPE, total_gene)
        genes[PAIR_ROWS] = pair_gene
        return chart_policy(self.chart(genes % self.sizes), self._rules)


gene_pool = cache(GenePool)


def _is_usable(rules: Rules, row: int, play: str) -> np.ndarray:
    """Tell by upcard whether the play is legal on a hand as dealt, or is a plain hit or stand."""
    if play in ("S", "H"):
        return np.full(len(UPCARDS), True)
    if row in PAIR_ROWS and play in ("Ds", "Rs"):  # On two cards alone, these repeat Dh and Rh.
        return np.full(len(UPCARDS), False)
    game = states_of(rules)
    states_in_row = game.two_cards[row == DEALT_ROWS]
    first_choice = actions_of(play)[0]
    return np.logical_or.reduce(game.legal[:, states_in_row, first_choice], axis=1)


@dataclass
class Breeding:
    """How one generation of charts gives the next. `evolve` explains the settings."""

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
        return integers_below(source, gene_pool(self.rules).sizes, (count, *SHAPE))

    def next_generation(
        self, genes: np.ndarray, fitness: np.ndarray, source: np.random.Generator
    ) -> np.ndarray:
        """Return the elite as they are, and then mutated children of the fitter charts."""
        elite = genes[np.argsort(-fitness, kind="stable")[: self.elite]]
        couples = weighted_picks(source, chances_to_breed(fitness), (2, (len(genes) + 1) // 2))
        mothers, fathers = genes[couples]
        children = self.crossed(mothers, fathers, source)[: len(genes) - len(elite)]
        return np.concatenate([elite, self.mutated(children, source)])

    def crossed(
        self, mothers: np.ndarray, fathers: np.ndarray, source: np.random.Generator
    ) -> np.ndarray:
        """Return two children of each couple, who share out their parents' rows."""
        if self.crossover == "one-point":
            cuts = 1 + integers_below(source, len(HANDS) - 1, (len(mothers), 1, 1))
            kept = np.arange(len(HANDS))[:, None] < cuts
        else:
            kept = uniforms(source, (len(mothers), len(HANDS), 1)) < 0.5
        return np.concatenate([np.where(kept, mothers, fathers), np.where(kept, fathers, mothers)])

    def mutated(self, genes: np.ndarray, source: np.random.Generator) -> np.ndarray:
        """Change some cells to another play, and draw some whole charts again at random."""
        sizes = gene_pool(self.rules).sizes
        others = (genes + 1 + integers_below(source, sizes - 1, genes.shape)) % sizes
        genes = np.where(uniforms(source, genes.shape) < self.mutation, others, genes)
        redrawn = uniforms(source, (len(genes), 1, 1)) < self.chart_mutation
        return np.where(redrawn, self.random_charts(len(genes), source), genes)


def chances_to_breed(fitness: np.ndarray) -> np.ndarray:
    """Weigh each chart by its lead over the bar that the fittest 30% clear.

    Fitness itself would hardly select: a chart at 0.99 would breed 4% more than one at 0.95.
    """
    weights = (fitness - np.quantile(fitness, 1 - _BREEDING_SHARE)).clip(min=0)
    weights = weights if weights.any() else fitness == fitness.max()
    return weights / weights.sum()


@dataclass
class Limits:
    """When to stop. `evolve` explains the settings."""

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


class Generation(NamedTuple):
    """The fittest chart of a generation, and the mean fitness of all."""

    genes: np.ndarray
    fitness: float
    stderr: float
    ev: float
    mean_fitness: float


class Search:
    """One run of the algorithm, from random charts to the first limit that is met."""

    def __init__(self, breeding: Breeding, rounds: int, limits: Limits, runner: Runner) -> None:
        self._breeding = breeding
        self._rounds = rounds
        self._limits = limits
        self._runner = runner
        self._share_done = 0.0
        self.history: list[Generation] = []
        self.stopped_by = INTERRUPT  # Until a limit is met

    def run(self) -> None:
        """Breed until a limit is met. Ctrl-C ends it quietly, once a generation is finished."""
        try:
            self._runner.follow([self._plan()], lambda: self._share_done)
        except KeyboardInterrupt:
            if not self.history:
                raise

    def result(self) -> xr.Dataset:
        """Return the history, and the last generation's fittest chart with its mistakes."""
        history = self.history.copy()  # After Ctrl-C, a worker may yet finish a generation.
        best = history[-1]
        rules = self._breeding.rules
        chart = gene_pool(rules).chart(best.genes)
        graded = grade(chart, rules)
        data = {
            "play": chart.plays,
            "wrong": wrong_cells(graded),
            "fitness": best.fitness,
            "fitness_stderr": best.stderr,
            "ev": graded.ev,
            "cost": graded.cost,
            "stopped_by": self.stopped_by,
            "best_fitness": [generation.fitness for generation in history],
            "mean_fitness": [generation.mean_fitness for generation in history],
            "best_ev": [generation.ev for generation in history],
        }
        settings = {name: value for name, value in vars(self._breeding).items() if name != "rules"}
        settings |= {"seed": self._runner.seed, "rounds": self._rounds, **asdict(self._limits)}
        coords = {"generation": 1 + np.arange(len(history))}
        return EVOLUTION.build(rules, data, coords=coords, **settings)

    def _plan(self) -> Plan:
        start = time.monotonic()
        breeding = self._breeding
        odds = Odds(breeding.rules)
        pool = gene_pool(breeding.rules)
        contest = Contest(breeding.rules, self._rounds, self._runner)
        source = generator(self._runner.key())
        genes = breeding.random_charts(breeding.population, source)
        record = -math.inf
        stagnation = 0
        while True:
            actions = pool.actions(genes)
            results = yield from contest.play(actions)
            fitness = 1 + results.mean
            best = results.mean.argmax()
            generation = Generation(
                genes=genes[best].copy(),
                fitness=fitness[best],
                stderr=results.stderr[best],
                ev=ev_of(odds, Policy(actions[best])),
                mean_fitness=fitness.mean(),
            )
            self.history.append(generation)
            stagnation = 0 if generation.fitness > record else stagnation + 1
            record = max(record, generation.fitness)
            shares = self._shares_of_limits(stagnation, time.monotonic() - start)
            self._share_done = min(1, max(shares.values()))
            if self._share_done == 1:
                self.stopped_by = next(limit for limit, share in shares.items() if share >= 1)
                return
            genes = breeding.next_generation(genes, fitness, source)

    def _shares_of_limits(self, stagnation: int, seconds: float) -> dict[str, float]:
        """Return the share of each limit that is used up. At 1 the limit is met."""
        limits = self._limits
        return {
            "target-fitness": self.history[-1].fitness >= (limits.target_fitness or math.inf),
            "generations": len(self.history) / (limits.generations or math.inf),
            "stagnation": stagnation / (limits.stagnation or math.inf),
            "time": seconds / (limits.seconds or math.inf),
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
    rules = checked_rules(rules)
    breeding = Breeding(rules, population, mutation, chart_mutation, elite, crossover)
    limits = Limits(generations, seconds, stagnation, target_fitness)
    search = Search(breeding, checked_rounds(rounds), limits, Runner(seed, jobs, progress=progress))
    search.run()
    return search.result()
