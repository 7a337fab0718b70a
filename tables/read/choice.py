"""Which sheets of a workbook are the chart.

A chart may be spread over several sheets. It may also stand beside the working sheets that it was
derived from, which hold EVs, and plays that are only a step on the way.
"""

import re
from contextlib import suppress

from ..errors import InputError
from ..game.rules import Rules
from ..strategy.chart import Chart
from .layouts import find_chart, has_header
from .meaning import Interpreter
from .sheets import Sheet
from .spellings import SURRENDER, heading_of

_EV = re.compile(r"[+-]?\d?\.\d+")
_MANY_EVS = 7  # So many make a working sheet.

Reading = tuple[Chart, list[str]]  # A chart, with what was assumed


def chart_among(sheets: list[Sheet], rules: Rules) -> Reading:
    """The chart of all the sheets together, or failing that, of some of them, which it names."""
    try:
        return _chart_of(sheets, rules)
    except InputError:
        if len(sheets) == 1:
            raise
        if whole := _one_whole_chart(sheets, rules):
            return whole
        finished = [sheet for sheet in sheets if not _is_working(sheet)]
        if not any(map(has_header, finished)):
            raise
    return _named_chart_of(finished, rules)


def _one_whole_chart(sheets: list[Sheet], rules: Rules) -> Reading | None:
    """The chart of the sheet that holds a whole one by itself, if there is such a sheet."""
    supplements = list(filter(_is_supplement, sheets))
    whole: dict[str, Reading] = {}
    for sheet in sheets:
        if sheet not in supplements:
            with suppress(InputError):
                whole[sheet.name] = _named_chart_of([sheet, *supplements], rules)
    if len({chart for chart, _ in whole.values()}) > 1:
        names = " and ".join(map(repr, whole))
        raise InputError(f"the sheets {names} hold different charts; pick one with --sheet")
    return next(iter(whole.values()), None)


def _is_working(sheet: Sheet) -> bool:
    evs = [field for line in sheet.lines for field in line if _EV.fullmatch(field.text)]
    return len(evs) >= _MANY_EVS


def _is_supplement(sheet: Sheet) -> bool:
    """Whether it is a legend or a block of surrenders, which changes what a chart says."""
    return not _is_working(sheet) and (heading_of(sheet.name) == SURRENDER or not has_header(sheet))


def _chart_of(sheets: list[Sheet], rules: Rules) -> Reading:
    entries, prose, notes = find_chart(sheets)
    interpreter = Interpreter(entries, prose, rules)
    return interpreter.chart(), notes + interpreter.assumed


def _named_chart_of(sheets: list[Sheet], rules: Rules) -> Reading:
    chart, assumed = _chart_of(sheets, rules)
    names = " and ".join(f"sheet {sheet.name!r}" for sheet in sheets if has_header(sheet))
    return chart, [f"The chart is that of {names}. Other plays are left out.", *assumed]
