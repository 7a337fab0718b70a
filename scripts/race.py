"""`python -m bjlab.scripts.race OUT.png`: evolving whole charts against solving cell by cell."""

from pathlib import Path

from ..solver.studies.evolving import GENERATIONS
from ..solver.studies.racing import RUNS, TRIALS, race
from ..tables.studies.kinds import RACE
from . import outputs
from .app import main
from .options import LOCAL_RUN, Count, RunOptions
from .terminal.screen import columns, show

_LISTED_GENERATIONS = (1, 4, 16)


def command(
    output: Path,
    /,
    *,
    runs: Count = RUNS,
    generations: Count = GENERATIONS,
    run: RunOptions = LOCAL_RUN,
) -> None:
    """Measure and draw exact loss against rounds dealt, for both ways of finding a chart.

    Args:
        output: .png, .svg, .pdf or .nc.
        runs: Of each method.
        generations: In each run that evolves.
    """
    outputs.prepare(RACE.name, [output])
    with run.working("Racing") as how:
        result = race(runs=runs, generations=generations, **how)
    with outputs.writing(result, [output]):
        listed = result.isel(point=result.step.isin([*TRIALS, *_LISTED_GENERATIONS, generations]))
        medians = listed.median("run")
        rows = zip(listed.method.values, medians.rounds.values, medians.cost.values, strict=True)
        lines = ([method, f"{rounds:.2e}", f"{cost:z.4%}"] for method, rounds, cost in rows)
        show(
            columns(["Method", "Rounds", "Loss"], lines),
            "",
            f"Medians of {runs}, seed {result.seed}",
        )


if __name__ == "__main__":
    main(command)
