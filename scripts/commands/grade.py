"""`bjlab grade`."""

from dataclasses import asdict

import numpy as np

from ...solver.valuing.grading import (
    HEADER,
    Grade,
    grade,
    layout_of,
    rows_of,
    summary_of,
)
from ...tables.errors import note_unused, number, whole_number
from ..options import NO_RULES, Count, Json, Number, RuleOptions
from ..sheet_options import AS_FOUND, SheetOptions
from ..terminal.charts import by_cell
from ..terminal.grid import chart_view
from ..terminal.screen import columns, facts, note, print_json, show

_TOP = 20


def command(
    file: str,
    /,
    *,
    max_cost: Number | None = None,
    top: Count = _TOP,
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
) -> int:
    """Give a chart's exact EV, its cost against basic strategy, and its mistakes by cost.

    Args:
        file: A chart as CSV, text, Markdown or xlsx, a stored table, or stand-at-N.
        max_cost: Exit with 1 if the chart costs more bets per round than this: 0.0005 or 0.05%.
        top: How many mistakes to list. JSON has them all.
    """
    top = whole_number("top", top, 1, 10**6)
    note_unused("JSON has every mistake", top=json and top != _TOP)
    limit = None if max_cost is None else number("max cost", max_cost, 0, 100)
    result = grade(reading.apply(file), game.resolve(file))
    assert result.chart is not None  # Only a function has none.
    failed = limit is not None and result.costs_more_than(limit)
    if json:
        verdict = {} if limit is None else {"max_cost": limit, "passed": not failed}
        print_json(
            result.rules,
            ev=result.ev,
            basic_ev=result.basic_ev,
            cost=result.cost,
            **verdict,
            mistakes=list(map(asdict, result.mistakes)),
            chart=by_cell(np.array(result.chart.plays), result.chart.hands, result.chart.upcards),
        )
    else:
        _show(result, top)
    if failed:
        note(f"Failed: the chart costs {result.cost:.6%} a round, over the limit of {limit:.6%}.")
    return int(failed)


def _show(result: Grade, top: int) -> None:
    show(chart_view(layout_of(result)), "", facts(summary_of(result)))
    if rows := rows_of(result):
        show("", columns(HEADER, rows[:top], left=3))
    if len(rows) > top:
        show(f"And {len(rows) - top} more, which --top {len(rows)} lists too.")
