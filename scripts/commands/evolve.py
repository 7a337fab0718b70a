"""`bjlab evolve`."""

from __future__ import annotations

import signal
from contextlib import ExitStack
from importlib import import_module

from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Runner
from ...sim.runtime.estimates import CONFIDENCE, z_score
from ...solver.studies.evolving import (
    CHART_MUTATION,
    ELITE,
    INTERRUPT,
    MUTATION,
    POPULATION,
    ROUNDS,
    Breeding,
    Crossover,
    Limits,
    breed,
    graded,
)
from ...tables import Chart
from ...tables.files import DefaultPath
from ...tables.lazy import xr
from ...tables.studies.kinds import EVOLUTION
from ...tables.studies.reports import FITNESS_PICTURES, plus_or_minus
from ...tables.write.charts.layout import chart_layout
from ...tables.write.labels import percent
from .. import outputs
from ..app import INTERRUPTED
from ..options import LOCAL_RUN, NO_RULES, Count, Json, Number, Outputs, RuleOptions, RunOptions
from ..terminal.charts import by_cell, cells_where
from ..terminal.grid import chart_view
from ..terminal.results import fields_of, heading
from ..terminal.screen import facts, note, print_json, show

_SETUP_IN_ROUNDS = 20_000  # About what it costs to make a chart ready to play
_LIMITS = ("generations", "seconds", "stagnation", "target_fitness")  # Settings that JSON omits
_OUTPUT = DefaultPath("evolved.nc")


def command(
    *,
    population: Count = POPULATION,
    rounds: Count = ROUNDS,
    mutation: Number = MUTATION,
    chart_mutation: Number = CHART_MUTATION,
    elite: Count = ELITE,
    crossover: Crossover = "uniform",
    generations: Count | None = None,
    seconds: Number | None = None,
    stagnation: Count | None = None,
    target_fitness: Number | None = None,
    output: Outputs = (_OUTPUT,),
    json: Json = False,
    game: RuleOptions = NO_RULES,
    run: RunOptions = LOCAL_RUN,
) -> int:
    """Breed a chart with a genetic algorithm. Ctrl-C reports and saves the best so far.

    Args:
        population: Charts in a generation.
        rounds: Rounds that each chart plays in each generation.
        mutation: The chance that a child's cell changes to another play, as in 5%.
        chart_mutation: The chance that a whole child is drawn again at random.
        elite: How many of the fittest charts go on unchanged.
        crossover: Parents swap each row by the toss of a coin, or all the rows below one point.
        generations: Stop after this many. [default: 250, if no other stop is given]
        seconds: Stop at the end of the generation in which this time has passed.
        stagnation: Stop after this many generations with no new record of fitness.
        target_fitness: Stop when a chart keeps this share of its bankroll, as in 96%.
        output: The chart (.nc, .csv, .md, .xlsx) or a plot (.png, .svg, .pdf). May be repeated.
            [default: evolved.nc]
    """
    rules, rounds = game.resolve(), checked_rounds(rounds)
    breeding = Breeding(rules, population, mutation, chart_mutation, elite, crossover)
    limits = Limits(generations, seconds, stagnation, target_fitness)
    outputs.prepare(EVOLUTION.name, output)
    pictures = [path for path in output if path.suffix.lower() in FITNESS_PICTURES]
    if len(pictures) == len(output):
        note("The chart will only be printed. To keep it, add -o evolved.nc.")
    _say_how_long(breeding.population * (rounds + _SETUP_IN_ROUNDS), limits, run)
    _load_writers(drawing=bool(pictures))
    with ExitStack() as until_saved:
        with run.working("Evolving") as how:
            search = breed(breeding, rounds, limits, Runner(**how))
            # From here on, Ctrl-C would only lose the chart.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            until_saved.callback(signal.signal, signal.SIGINT, handler)
        if search.stopped_by == INTERRUPT:
            note("Interrupted. Grading the best chart so far.")
        result = graded(search)
        with outputs.writing(result, output):
            if json:
                print_json(
                    rules,
                    **fields_of(result, without=_LIMITS),
                    generations=result.sizes["generation"],
                    chart=by_cell(result.play.values),
                    wrong=cells_where(result.wrong.values),
                    **{name: result[name] for name in ("best_fitness", "mean_fitness", "best_ev")},
                )
            else:
                wrong = "wrong: it loses against the play of basic strategy"
                layout = chart_layout(Chart(result.play), rules, result.wrong.values, wrong)
                show(chart_view(layout), "", facts(_summary(result)))
    return INTERRUPTED if result.stopped_by == INTERRUPT else 0


def _load_writers(*, drawing: bool) -> None:
    """They take over a second to import, which would otherwise come after Ctrl-C."""
    import_module("xarray").DataArray([0])  # Its first array imports more.
    if drawing:
        import_module("matplotlib.figure")


def _say_how_long(rounds_per_generation: int, limits: Limits, run: RunOptions) -> None:
    if not (limits.generations or limits.seconds or limits.stagnation):
        note("This runs until a chart reaches the target. Ctrl-C keeps the best so far.")


def _summary(result: xr.Dataset) -> dict[str, str]:
    margin = z_score(1 - CONFIDENCE) * result.fitness_stderr.item()
    fitness = plus_or_minus(result.fitness.item(), margin, 4).removeprefix("+")
    ev = result.ev.item()
    size = f"{result.population:,} charts × {result.rounds:,} rounds"
    return heading(result) | {
        "Evolved": f"{result.sizes['generation']:,} generations of {size}, seed {result.seed}",
        "Stopped by": result.stopped_by.item(),
        "Fitness": f"{fitness} ({CONFIDENCE:.0%} confidence), luck included",
        "EV per round": f"{percent(ev, 4)} (exact), a true fitness of {1 + ev:.4f}",
        "Cost": f"{result.cost.item():z.4%} against basic strategy, "
        f"with {result.wrong.sum().item()} cells wrong",
    }
