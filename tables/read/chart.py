"""A chart from any file: a stored table, grids, or a row for each cell."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate

from ..errors import InputError
from ..files import PathLike, blaming, checked_path
from ..game.rules import Rules, checked_rules
from ..lazy import xr
from ..results.kinds import CELL
from ..results.schema import rules_of
from ..store import load
from ..strategy.chart import Chart
from . import grids, titled
from .assumptions import warn_of
from .grids import LAYOUT, Entry, count_plays, is_header
from .meaning import Interpreter
from .seen import ENOUGH_COLUMNS, mark_seen_columns, read_column
from .sheets import Field, Line, Sheet, joined, other_lines, read_sheets
from .spellings import SURRENDER, heading_of, label_of, play_of
from .titled import KINDS, UPCARD, Column, Row, Section

_EV = re.compile(r"[+-]?\d?\.\d+")
_MANY_EVS = 7  # With so many, a sheet holds a chart's workings and not the chart.
_LONGEST_PREAMBLE = 2000  # Rows above a grid
_LARGEST_GRID = 50_000  # Cells
_COLUMNS = {  # Of a chart with a row for each cell
    "upcard": UPCARD,
    **KINDS,
    "pair": replace(KINDS["pair"], words=(*KINDS["pair"].words, "rank|^card$")),
    "hand": titled.hand_column(label_of, titles="hand"),
    "play": Column(play_of, "play", ("best|correct|optimal", "play|action"), ".", required=True),
}

Reading = tuple[Chart, list[str]]  # A chart, with what was assumed


def read_chart(path: PathLike, rules: Rules | str | None = None) -> Chart:
    """Read the chart in a CSV, text, Markdown or xlsx file, or in a stored .nc dataset.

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
    sheets = read_sheets(path, _score_split)
    with blaming(path):
        chart, assumed = _choose_chart(_mark_columns(sheets), rules)
    warn_of(assumed)
    return chart


def stored_rules(path: PathLike) -> Rules | None:
    """Read the rules that a chart was stored with. Only a .nc file has any."""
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


# Which sheets of a workbook are the chart. It may be spread over several. It may also stand beside
# the working sheets that it was derived from, whose plays are only a step on the way.


def _choose_chart(sheets: list[Sheet], rules: Rules) -> Reading:
    """Read the chart of all the sheets together, or failing that, of some of them."""
    try:
        return _interpret(sheets, rules)
    except InputError:
        if len(sheets) == 1:
            raise
        if reading := _find_whole_chart(sheets, rules):
            return reading
        finished = [sheet for sheet in sheets if not _holds_workings(sheet)]
        if not any(map(_has_header, finished)):
            raise
    return _interpret_and_name(finished, rules)


def _find_whole_chart(sheets: list[Sheet], rules: Rules) -> Reading | None:
    """Read the sheet that holds a whole chart by itself, if there is such a sheet."""
    supplements = list(filter(_is_supplement, sheets))
    readings: dict[str, Reading] = {}
    for sheet in sheets:
        if sheet not in supplements:
            with suppress(InputError):
                readings[sheet.name] = _interpret_and_name([sheet, *supplements], rules)
    if len({chart for chart, _ in readings.values()}) > 1:
        names = " and ".join(map(repr, readings))
        raise InputError(f"the sheets {names} hold different charts; pick one with --sheet")
    return next(iter(readings.values()), None)


def _holds_workings(sheet: Sheet) -> bool:
    evs = [field for line in sheet.lines for field in line if _EV.fullmatch(field.text)]
    return len(evs) >= _MANY_EVS


def _is_supplement(sheet: Sheet) -> bool:
    """Whether the sheet is a legend or a block of surrenders, which modifies a chart."""
    if _holds_workings(sheet):
        return False
    return heading_of(sheet.name) == SURRENDER or not _has_header(sheet)


def _interpret_and_name(sheets: list[Sheet], rules: Rules) -> Reading:
    chart, assumed = _interpret(sheets, rules)
    names = " and ".join(f"sheet {sheet.name!r}" for sheet in sheets if _has_header(sheet))
    return chart, [f"The chart is that of {names}. Other plays are left out.", *assumed]


# Where the chart lies in its sheets: in grids, or under a header such as `Hand,Upcard,Play`.


def _interpret(sheets: list[Sheet], rules: Rules) -> Reading:
    """Make one chart of everything in these sheets."""
    with_plays = list(filter(_has_plays, sheets)) or sheets
    sections = _find_sections(with_plays)
    in_grids: list[Entry] = []
    for sheet in with_plays:
        if any(section.sheet is sheet for section in sections):
            continue
        if _is_large(sheet):
            raise InputError(f"it has more than {_LARGEST_GRID:,} cells; save the chart by itself")
        in_grids += grids.find_entries(sheet)
    rows = [row for section in sections for row in section.rows(_is_cell)]
    prose = _without_plays(other_lines(sheets, (row.line for row in rows)), in_grids)
    interpreter = Interpreter([*in_grids, *_distinct_entries(rows)], prose, rules)
    notes = titled.notes_on_columns(sections)
    if sheets[0].renamed and not sections:
        notes.append("Naming a column has no effect, as the chart is a grid.")
    return interpreter.chart(), notes + interpreter.assumed


def _find_sections(sheets: list[Sheet]) -> list[Section]:
    """Find the sections with a row for each cell, or refuse sheets that have no grid either."""
    # On a sheet that has a grid, such rows are only the workings behind it.
    gridless = [sheet for sheet in sheets if not _has_grid(sheet)]
    sections = titled.find_sections(gridless, _COLUMNS)
    sections = [each for each in sections if count_plays(each.header) < ENOUGH_COLUMNS]
    if all(section.missing for section in sections):
        if len(gridless) < len(sheets):
            return []
        if not any(len(section.places) > 1 or section.sheet.renamed for section in sections):
            per_cell = "give each cell a row under Hand,Upcard,Play"
            raise InputError(f"found no row of upcards; {LAYOUT}, or {per_cell}")
    return titled.whole_sections(sections, f"for a grid, {LAYOUT}")


def _is_cell(row: Row) -> bool:
    """Tell a cell's row from prose: two of its hand, its upcard and its play make sense."""
    return len(row.understood) >= 2


def _distinct_entries(rows: list[Row]) -> list[Entry]:
    """List each entry once, though a file of EVs repeats a cell's play for each action."""
    entries: dict[tuple[str | None, ...], Entry] = {}
    for row in rows:
        entry = Entry(row["hand"], row["kind"].text, read_column(row["upcard"]), row["play"])
        entries.setdefault((entry.label.text, entry.kind, entry.column, entry.play.text), entry)
    return list(entries.values())


def _without_plays(lines: list[Line], entries: list[Entry]) -> list[Field]:
    """Join what is left of each line, since a legend may stand beside the plays of a grid."""
    plays = {entry.play for entry in entries}
    rests = ([field for field in line if field not in plays] for line in lines)
    return [joined(rest) for rest in rests if rest]


def _score_split(sheet: Sheet) -> float:
    """Measure how much of a chart a sheet has. A grid counts for more than a row per cell."""
    headers = sum(map(is_header, _mark_columns([sheet])[0].lines))
    if headers and any(count_plays(line) >= ENOUGH_COLUMNS for line in sheet.lines):
        return headers * _LARGEST_GRID
    return headers + titled.score_split(sheet, _COLUMNS)


def _mark_columns(sheets: list[Sheet]) -> list[Sheet]:
    """Mark the columns for a seen hole card. That is slow, and a large sheet is no grid."""
    large = list(filter(_is_large, sheets))
    return mark_seen_columns([sheet for sheet in sheets if sheet not in large]) + large


def _has_header(sheet: Sheet) -> bool:
    return _has_grid(sheet) or any(
        not section.missing for section in titled.find_sections([sheet], _COLUMNS)
    )


def _has_grid(sheet: Sheet) -> bool:
    return any(map(is_header, sheet.lines[:_LONGEST_PREAMBLE]))


def _has_plays(sheet: Sheet) -> bool:
    return heading_of(sheet.name) == SURRENDER or any(map(count_plays, sheet.lines))


def _is_large(sheet: Sheet) -> bool:
    filled = accumulate(len([field for field in line if field.text]) for line in sheet.lines)
    return any(count > _LARGEST_GRID for count in filled)
