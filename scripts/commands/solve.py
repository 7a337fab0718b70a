"""`bjlab solve`."""

from contextlib import ExitStack, nullcontext
from dataclasses import replace
from typing import Annotated

from cyclopts import Parameter

from ...sim.rounds import CHECK_ROUNDS, checked_check_rounds
from ...sim.runtime.batches import Runner
from ...sim.runtime.estimates import CONFIDENCE
from ...solver.solving.by_trials import PRECISION, TOLERANCE, Targets
from ...solver.solving.table import Method, solution_of
from ...tables.errors import note_unused
from ...tables.files import DefaultPath
from ...tables.results.kinds import TABLE
from ...tables.write.formats import PICTURES
from .. import outputs
from ..checks import checking, compiling_the_check, exit_code
from ..options import LONG_RUN, NO_RULES, Count, Json, LongRunOptions, Number, Outputs, RuleOptions
from ..terminal.charts import show_table, show_values, table_fields
from ..terminal.screen import print_json
from ..terminal.verdict import check_fields, show_check

_OUTPUT = DefaultPath("strategy.nc")


def command(
    *,
    method: Method = "simulate",
    precision: Number = PRECISION,
    tolerance: Number = TOLERANCE,
    confidence: Number = CONFIDENCE,
    check: Annotated[bool, Parameter(negative="--no-check")] = True,
    rounds: Count = CHECK_ROUNDS,
    values: bool = False,
    output: Outputs = (_OUTPUT,),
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
    rules, targets = game.resolve(), Targets(precision, tolerance, confidence)
    rounds = checked_check_rounds(rounds)
    outputs.prepare(TABLE.name, output)
    if any(path.suffix.lower() in PICTURES for path in output):
        from ...tables.write.charts.card import refuse_if_too_wide  # Only a card needs it.

        refuse_if_too_wide(rules)
    if not check:
        unused_cluster = method == "exact" and run.scheduler
        note_unused("there is no check", rounds=rounds != CHECK_ROUNDS, scheduler=unused_cluster)
    # An exact table needs no seed or cores, but its check does.
    solving = LONG_RUN if method == "exact" and check else run
    compiling = compiling_the_check(run) if check and method == "simulate" else nullcontext()
    with compiling, solving.working("Solving") as how:
        solution = solution_of(rules, method, targets, Runner(**how))
    run = run if method == "exact" else replace(run, seed=solution.settings["seed"])
    with ExitStack() as stack:
        try:
            judge = check and stack.enter_context(checking(rules, solution.chart(), rounds, run))
        except BaseException:
            if method == "simulate":  # The trials may have taken hours.
                stack.enter_context(outputs.writing(solution.table(), output, values=values))
            raise
        table = solution.table()
        stack.enter_context(outputs.writing(table, output, values=values))
        fields = table_fields(table, values=values)
        if not json:
            show_table(table)
            if values:
                show_values(table)
        result = judge(table) if judge else None
        if json:
            verdict = None if result is None else check_fields(result)
            print_json(rules, **fields, passed=verdict and verdict["passed"], check=verdict)
        elif result is not None:
            show_check(result)
        return exit_code(result)
