"""`bjlab check`."""

import os
from pathlib import Path

from ...sim.rounds import CHECK_ROUNDS
from ...solver import check
from ...solver.auditing.ev_tables import WITHIN, compare_values
from ...tables import InputError, Rules, rules_of
from ...tables.errors import note_unused
from ...tables.files import PathLike
from ...tables.results.kinds import TABLE
from ...tables.store import load_as
from ..checks import FAILED, exit_code
from ..options import LONG_RUN, NO_RULES, Count, Json, LongRunOptions, Number, RuleOptions
from ..sheet_options import AS_FOUND, SheetOptions
from ..terminal.charts import table_ev
from ..terminal.comparison import (
    comparison_fields,
    note_skipped,
    show_comparisons,
    show_splits,
    show_unread,
)
from ..terminal.screen import facts, print_json, show
from ..terminal.verdict import check_fields, show_check

_STORED = b"\x89HDF"  # How a stored table starts


def command(
    file: Path,
    /,
    *,
    rounds: Count = CHECK_ROUNDS,
    within: Number | None = None,
    json: Json = False,
    table: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> int:
    """Check a stored table, or anyone's EVs, against exact values. Exit with 1 if it fails.

    A stored table is checked against whole shoes too. An honest one fails less than once in 1,000.

    Args:
        file: A table that `bjlab solve` stored, or EVs for the game that --rules gives,
            as CSV, text, Markdown or xlsx.
        rounds: How many rounds to compare a stored table with.
        within: How far out one of those EVs may be, if it has no stderr. [default: 0.0001]
    """
    if not _is_stored(file):
        given = {name: value is not None for name, value in vars(run).items()}
        note_unused("no cards are dealt for a table of EVs", rounds=rounds != CHECK_ROUNDS, **given)
        within = WITHIN if within is None else within
        return _check_values(table.apply(file), game.resolve(), within, json=json)
    if game != NO_RULES or table != AS_FOUND or within is not None:
        raise InputError(
            "--rules, --decks and the like, --within, --sheet and --column are for a table of EVs: "
            "a stored table has its own"
        )
    return _check_table(file, rounds, run, json=json)


def _is_stored(file: Path) -> bool:
    if file.suffix.lower() == ".nc":
        return True
    if not (file.is_file() and os.access(file, os.R_OK)):  # A pipe can be read only once.
        return False
    with file.open("rb") as content:
        return content.read(len(_STORED)) == _STORED


def _check_table(file: Path, rounds: int, run: LongRunOptions, *, json: bool) -> int:
    table = load_as(TABLE, file)
    with run.working("Checking") as how:
        result = check(table, rounds=rounds, **how)
    if json:
        print_json(rules_of(table), **check_fields(result))
    else:
        show(facts({"Rules": str(rules_of(table)), "Stored EV": table_ev(table)}))
        show_check(result)
    return exit_code(result)


def _check_values(file: PathLike, rules: Rules, within: float, *, json: bool) -> int:
    compared = compare_values(file, rules, within)
    comparisons = compared.comparisons
    note_skipped(comparisons)
    if json:
        print_json(rules, within=within, **comparison_fields(compared))
    else:
        show(facts({"Rules": str(rules)}), "")
        show_comparisons(comparisons)
        show_splits(compared.splits)
        show_unread(compared.unread)
    return FAILED if any(each.fails for each in comparisons) else 0
