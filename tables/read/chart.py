"""A chart from any file: a stored table, a sheet or a workbook."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files import PathLike, blaming, checked_path
from ..game.rules import Rules, checked_rules
from ..results.kinds import CELL
from ..results.schema import rules_of
from ..store import load
from ..strategy.chart import Chart
from .assumptions import warn_of
from .layouts import find_chart, find_headers, has_header, sense_as_chart
from .meaning import Interpreter
from .sheets import Sheet, read_sheets
from .spellings import SURRENDER, heading_of

if TYPE_CHECKING:
    import xarray as xr


# Which sheets of a workbook are the chart.
#
# A chart may be spread over several sheets. It may also stand beside the working sheets that it was
# derived from, which hold EVs, and plays that are only a step on the way.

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


# A chart from any file: a stored table, a sheet or a workbook.


def read_chart(path: PathLike, rules: Rules | str | None = None) -> Chart:
    """The chart in a CSV, text, Markdown or xlsx file, or in a stored .nc dataset.

    The hands go down the side and the upcards across the top, or else each cell has a row of its
    own. Where the hole card is seen, the columns are the dealer's totals, or upcards with groups.
    Whatever the file leaves unsaid, such as what a bare `D` does where doubling is not allowed, is
    reported as an `AssumptionWarning`.

    Args:
        path: The file. Its format is told from its content, but a stored dataset ends in .nc.
            A `Spreadsheet` also picks its sheets or names its columns.
        rules: The game or its shorthand, for plays such as `Ph` that depend on doubling after a
            split, and for the added rows that `S4` or `free hard 16` stand for. None is the
            default game.

    Returns:
        The play of every hand against every upcard.

    Raises:
        InputError: If the file cannot be read or is over 50 MB, or if a hand or a play is unknown,
            missing or contradicted. The message gives the row and the column.

    Example:
        >>> from pathlib import Path
        >>> from tempfile import TemporaryDirectory
        >>> rows = {"4-16": "H", "17+": "S", "soft 12-17": "H", "A7+": "S", "2,2-A,A": "-"}
        >>> lines = [";".join([hand, *[play] * 10]) for hand, play in rows.items()]
        >>> with TemporaryDirectory() as folder:
        ...     path = Path(folder, "mine.csv")
        ...     _ = path.write_text("\\n".join(["Hand;2;3;4;5;6;7;8;9;10;A", *lines]))
        ...     chart = read_chart(path)
        >>> chart["soft 18", "6"]
        'S'
    """
    rules = checked_rules(rules)
    if _is_stored(path):
        return Chart(_load_with_chart(path).play)
    sheets = read_sheets(path, sense_as_chart)
    with blaming(path):
        chart, assumed = chart_among(find_headers(sheets), rules)
    warn_of(assumed)
    return chart


def stored_rules(path: PathLike) -> Rules | None:
    """The rules that a chart was stored with. Only a .nc file has any."""
    return rules_of(_load_with_chart(path)) if _is_stored(path) else None


def _is_stored(path: PathLike) -> bool:
    return checked_path(path).suffix.lower() == ".nc"


def _load_with_chart(path: PathLike) -> xr.Dataset:
    dataset = load(path)
    if "play" not in dataset or dataset.play.dims[-len(CELL) :] != CELL:
        kind = dataset.attrs["kind"]
        raise InputError(f"{path} holds no chart: it is of kind {kind!r}; give a table or a chart")
    if dataset.play.dims != CELL:
        raise InputError(f"{path} is a sweep of many games: select one, with .sel in Python")
    return dataset
