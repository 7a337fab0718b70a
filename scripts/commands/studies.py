"""`bjlab threshold`, `bjlab hit-until-bust` and `bjlab evolve`."""

from __future__ import annotations

import signal
from contextlib import ExitStack
from importlib import import_module

from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Runner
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
    Search,
)
from ...solver.studies.hitting_until_bust import hit_until_bust
from ...solver.studies.thresholds import threshold
from ...tables.files import DefaultPath
from ...tables.write.formats import PICTURES
from .. import outputs
from ..app import INTERRUPTED
from ..deriving import Command
from ..options import LOCAL_RUN, NO_RULES, Count, Json, Number, Outputs, RuleOptions, RunOptions
from ..presenting import present
from ..terminal import note

threshold_command = Command(threshold, kind="threshold")
hit_until_bust_command = Command(hit_until_bust, kind="hit-until-bust")

_OUTPUT = DefaultPath("evolved.nc")


def evolve_command(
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
    breeding = Breeding(game.resolve(), population, mutation, chart_mutation, elite, crossover)
    rounds = checked_rounds(rounds)
    limits = Limits(generations, seconds, stagnation, target_fitness)
    outputs.prepare("evolution", output)
    pictures = [path for path in output if path.suffix.lower() in PICTURES]
    if len(pictures) == len(output):
        note("The chart will only be printed. To keep it, add -o evolved.nc.")
    if not (limits.generations or limits.seconds or limits.stagnation):
        note("This runs until a chart reaches the target. Ctrl-C keeps the best so far.")
    _import_writers(with_pictures=bool(pictures))
    with ExitStack() as until_saved:
        with run.working("Evolving") as run_arguments:
            search = Search(breeding, rounds, limits, Runner(**run_arguments))
            search.run()
            # From here on, Ctrl-C would only lose the chart.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            until_saved.callback(signal.signal, signal.SIGINT, handler)
        is_interrupted = search.stopped_by == INTERRUPT
        if is_interrupted:
            note("Interrupted. Grading the best chart so far.")
        present(search.result(), output, as_json=json)
    return INTERRUPTED if is_interrupted else 0


def _import_writers(*, with_pictures: bool) -> None:
    """Import the slow libraries now, so that Ctrl-C need not wait a second for them."""
    import_module("xarray").DataArray([0])  # Its first array imports more.
    if with_pictures:
        import_module("matplotlib.figure")
