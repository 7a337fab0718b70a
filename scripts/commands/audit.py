"""`bjlab audit`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from ...solver import audit
from ...tables.auditing.kinds import AUDIT
from .. import outputs
from ..checks import exit_code
from ..options import NO_RULES, Count, Json, Number, Outputs, RuleOptions
from ..sheet_options import parse_columns
from ..terminal.audit import audit_fields, show_audit
from ..terminal.screen import print_json, progress_bar


def command(
    log: Annotated[Path, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    column: Annotated[tuple[str, ...], Parameter(metavar="COLUMN=NAME", show_default=False)] = (),
    max_cost: Number | None = None,
    min_rounds: Count | None = None,
    round_to: Number | None = None,
    stacked: Annotated[bool, Parameter(show_default=False)] = False,
    faults: Annotated[Path | None, Parameter(metavar="FILE")] = None,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
) -> int:
    """Audit a log of play: its rules, its cards and its mistakes. Exit with 1 if it fails.

    An honest log fails less than once in 1,000.

    Args:
        log: CSV or JSON Lines, which may be gzipped, or - for standard input.
            Each row is a round, with dealer, hands and net, and perhaps actions, bet and shoe.
        column: The log's own name for a column, as in net=profit or hands=card1+card2.
            In nested JSON it is a path, as in dealer=final.dealer.
        max_cost: Fail if mistakes cost more than this share of the money bet, as in 0.1%.
        min_rounds: Fail if the log has fewer rounds.
        round_to: Allow payouts that are rounded to this chip, as in 0.01 or 1.
        stacked: The cards were chosen, as by deal --cover: do not test whether they were fair.
        faults: A .csv or .jsonl file for every faulty round, with its line and reason.
        output: A .nc file for the result.
    """
    rules = game.resolve()
    columns = parse_columns(column, example="net=profit")
    outputs.prepare(AUDIT.name, output, inputs=[log])
    faults_existed = faults is not None and faults.exists()
    with progress_bar("Auditing") as progress:
        result = audit(
            log,
            rules,
            columns=columns,
            max_cost=max_cost,
            min_rounds=min_rounds,
            round_to=round_to,
            stacked=stacked,
            faults=faults,
            progress=progress,
        )
    if faults:
        outputs.note_written(faults, existed=faults_existed)
    with outputs.writing(result, output):
        if json:
            print_json(rules, **audit_fields(result))
        else:
            show_audit(result)
    return exit_code(result)
