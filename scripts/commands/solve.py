"""`bjlab solve`, and `bjlab check`, which `solve` ends with."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ...sim.rounds import CHECK_ROUNDS, rounds_for_a_check
from ...sim.runtime.batches import Runner
from ...solver.checking.dealing import CheckDeal
from ...solver.checking.table import check, judge_table
from ...solver.solving.by_trials import PRECISION, TOLERANCE, Targets
from ...solver.solving.table import Method, Solution, solve_game
from ...tables import InputError, Rules
from ...tables.errors import note_unused
from ...tables.files import DefaultPath
from ...tables.reporting import json_fields, report
from ...tables.reports.check import check_fields, report_after_table
from ...tables.results.intervals import CONFIDENCE
from ...tables.results.kinds import CHECK, TABLE
from ...tables.write.formats import PICTURES
from .. import outputs
from ..options import (
    AS_FOUND,
    LONG_RUN,
    NO_RULES,
    Count,
    Json,
    LongRunOptions,
    Number,
    Outputs,
    RuleOptions,
    SheetOptions,
)
from ..presenting import exit_code, present, print_json
from ..terminal import progress_bar

_DEFAULT_OUTPUT = DefaultPath("strategy.nc")
_NETCDF_SIGNATURE = b"\x89HDF"


def solve_command(
    *,
    method: Method = "simulate",
    precision: Number = PRECISION,
    tolerance: Number = TOLERANCE,
    confidence: Number = CONFIDENCE,
    check: Annotated[bool, Parameter(negative="--no-check")] = True,
    rounds: Count = CHECK_ROUNDS,
    values: bool = False,
    output: Outputs = (_DEFAULT_OUTPUT,),
    json: Json = False,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> int:
    """Solve every cell of the chart, store the table and check it.

    Args:
        method: Targeted trials of each cell, or exact enumeration.
        precision: The largest half-width of any action's interval.
        tolerance: The most by which any play may be worse than its cell's best.
        confidence: Of each interval, and of the tolerance for the whole table at once.
        check: Check the table against whole shoes and exact values, and exit with 1 if it fails.
        rounds: How many rounds the check plays.
        values: Also print each action's EV and interval, and put them in a CSV output.
        output: .nc, .csv, .md, .xlsx, .html, .png, .svg or .pdf. May be repeated.
            [default: strategy.nc]
    """
    rules = game.resolve()
    targets = Targets(precision, tolerance, confidence)
    rounds = rounds_for_a_check(rounds)
    _prepare_outputs(output, rules)
    if not check:
        is_cluster_idle = method == "exact" and run.scheduler is not None
        note_unused("there is no check", rounds=rounds != CHECK_ROUNDS, scheduler=is_cluster_idle)

    with run.with_workers() as run_arguments:
        runner = Runner(**run_arguments)
        # An exact table needs no seed or cores, so any that were given are for its check alone.
        solving_runner = Runner() if method == "exact" and check else runner
        with progress_bar("Solving") as progress:
            solution = solve_game(rules, method, targets, solving_runner.reporting_to(progress))
        if check:
            return _present_and_check(solution, runner, rounds, output, values=values, as_json=json)
    return _present_unchecked(solution, output, values=values, as_json=json)


def _prepare_outputs(paths: Sequence[Path], rules: Rules) -> None:
    """Refuse now, before the work, any file that could not be written after it."""
    outputs.prepare(TABLE.name, paths)
    if any(path.suffix.lower() in PICTURES for path in paths):
        from ...tables.write.charts.card import refuse_if_too_wide  # Only a card needs it.

        refuse_if_too_wide(rules)


def _present_unchecked(
    solution: Solution, paths: Sequence[Path], *, values: bool, as_json: bool
) -> int:
    table = solution.table()
    if not as_json:
        return present(table, paths, values=values)
    with outputs.writing(table, paths, values=values):
        print_json(json_fields(table, values=values) | {"passed": None, "check": None})
    return 0


def _present_and_check(
    solution: Solution,
    runner: Runner,
    rounds: int,
    paths: Sequence[Path],
    *,
    values: bool,
    as_json: bool,
) -> int:
    """Store and print the table while the workers deal the check's shoes, then give the verdict."""
    with ExitStack() as stack:
        try:
            deal = CheckDeal(solution.rules, solution.chart(), rounds, runner)
            stack.enter_context(closing(deal))
        finally:  # The trials may have taken hours, so the table is stored even after Ctrl-C.
            table = solution.table()
            stack.enter_context(outputs.writing(table, paths, values=values))
        if not as_json:
            report(table, values=values).show()

        with progress_bar("Checking") as progress:
            verdict = judge_table(table, deal, progress)
        if as_json:
            checked = {"passed": verdict.passed, "check": check_fields(verdict)}
            print_json(json_fields(table, values=values) | checked)
        else:
            print()
            report_after_table(verdict).show()
    return exit_code(verdict)


def check_command(
    file: Path,
    /,
    *,
    rounds: Count = CHECK_ROUNDS,
    within: Number | None = None,
    output: Outputs = (),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> int:
    """Check a stored table, or anyone's EVs, against exact values. Exit with 1 if it fails.

    A stored table is checked against whole shoes too. An honest one fails less than once in 1,000.

    Args:
        file: A stored table; or EVs for the game of --rules, as CSV, text, Markdown or xlsx.
        rounds: How many rounds to compare a stored table with.
        within: How far out one of those EVs may be, if it has no stderr. [default: 0.0001]
        output: .md .xlsx for the report. May be repeated.
            For a stored table's cells, .png .svg .pdf for a picture; .csv .nc for the figures.
    """
    if not _is_stored_table(file):
        from ...solver.auditing.ev_tables import check_values  # Only a table of EVs needs it.

        is_given = {name: value is not None for name, value in vars(run).items()}
        note_unused(
            "no cards are dealt for a table of EVs", rounds=rounds != CHECK_ROUNDS, **is_given
        )
        outputs.prepare(kind=None, paths=output, inputs=[file])
        comparison = check_values(reading.apply(file), game.resolve(), within)
        return present(comparison, output, as_json=json)

    if game != NO_RULES or reading != AS_FOUND or within is not None:
        raise InputError(
            "--rules, --decks and the like, --within, --sheet and --column are for a table of EVs: "
            "a stored table has its own"
        )
    outputs.prepare(CHECK.name, output, inputs=[file])
    with run.working("Checking") as run_arguments:
        verdict = check(file, rounds=rounds, **run_arguments)
    return present(verdict, output, as_json=json)


def _is_stored_table(file: Path) -> bool:
    if file.suffix.lower() == ".nc":
        return True
    if not (file.is_file() and os.access(file, os.R_OK)):  # A pipe can be read only once.
        return False
    with file.open("rb") as content:
        return content.read(len(_NETCDF_SIGNATURE)) == _NETCDF_SIGNATURE
