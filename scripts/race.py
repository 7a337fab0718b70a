"""`python -m bjlab.scripts.race OUT.png`: evolving whole charts against solving cell by cell."""

from pathlib import Path

from ..solver.studies.evolving import GENERATIONS
from ..solver.studies.racing import RUNS, race
from . import outputs
from .app import main
from .options import LOCAL_RUN, Count, RunOptions
from .presenting import present


def command(
    output: Path,
    /,
    *,
    runs: Count = RUNS,
    generations: Count = GENERATIONS,
    run: RunOptions = LOCAL_RUN,
) -> int:
    """Measure and draw exact loss against rounds dealt, for both ways of finding a chart.

    Args:
        output: .png, .svg, .pdf or .nc.
        runs: Of each method.
        generations: In each run that evolves.
    """
    outputs.prepare("race", [output])
    with run.working("Racing") as run_arguments:
        result = race(runs=runs, generations=generations, **run_arguments)
    return present(result, [output])


if __name__ == "__main__":
    main(command)
