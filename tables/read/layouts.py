"""Where a chart lies in rows of text: in blocks under upcards, or in a row for each cell.

Blocks that stand side by side are cut apart, and hands that follow their plays are moved in front.
Then `lines` says what each line is. A row for each cell has a header such as `Hand,Upcard,Play`.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ..errors import InputError
from ..game.cards import RANK_NAMES
from ..strategy.cells import BLOCKS
from . import titled
from .lines import (
    LAYOUT,
    HandRow,
    Title,
    Upcards,
    is_header,
    is_seen,
    plays_in,
    upcards_in,
    what_is,
)
from .seen import COLUMN_WANTED, MOST, column_of, with_seen_heads
from .sheets import Field, Line, Sheet, field_at, joined
from .spellings import SURRENDER, heading_of, kind_of, label_of, play_of
from .text import plain_title
from .titled import KIND, NUMBER, PAIR_RANK, UPCARD, Column, Table

_LONGEST_PREAMBLE = 2000  # Rows above a grid
_LARGEST_GRID = 50_000  # Cells
_COLUMNS = {  # Of a chart with a row for each cell
    "kind": KIND,
    "upcard": UPCARD,
    "pair": replace(PAIR_RANK, words=(*PAIR_RANK.words, "rank|^card$")),
    "hand": titled.hand_column(label_of, titles="hand"),
    "play": Column(play_of, "play", ("best|correct|optimal", "play|action"), ".", required=True),
    "ev": Column(NUMBER.fullmatch, "ev"),
}


class Entry(NamedTuple):
    """What the file says of a row and a column."""

    label: Field
    kind: str | None  # By the title, the sheet's name or a field beside the label
    column: str
    play: Field


def sense_as_chart(sheet: Sheet) -> float:
    """How much of a chart a sheet has. A grid of plays counts for more than a row per cell."""
    headers = sum(map(is_header, _with_heads([sheet])[0].lines))
    if headers and any(plays_in(line) >= MOST for line in sheet.lines):
        return headers * _LARGEST_GRID
    return headers + titled.sense_of(sheet, _COLUMNS)


def find_headers(sheets: list[Sheet]) -> list[Sheet]:
    """Label the heads of the grids. A file with neither a grid nor a row per cell is refused."""
    sheets = _with_heads(sheets)
    if not any(map(has_header, sheets)):
        tables = [
            table for table in titled.find_tables(sheets, _COLUMNS) if plays_in(table.header) < MOST
        ]
        if any(len(table.places) > 1 or table.sheet.renamed for table in tables):
            titled.whole_tables(tables, f"for a grid, {LAYOUT}")
        per_cell = "give each cell a row under Hand,Upcard,Play"
        raise InputError(f"found no row of upcards; {LAYOUT}, or {per_cell}")
    return sheets


def has_header(sheet: Sheet) -> bool:
    return _has_grid(sheet) or bool(_cell_tables(sheet))


def find_chart(sheets: list[Sheet]) -> tuple[list[Entry], list[Field], list[str]]:
    """Find the entries, the lines of prose, and notes on what is left out."""
    in_grids: list[Entry] = []
    tables: list[Table] = []
    for sheet in list(filter(_has_plays, sheets)) or sheets:
        if in_sheet := _cell_tables(sheet):
            tables += titled.whole_tables(in_sheet, LAYOUT)
        elif _is_large(sheet):
            raise InputError(f"it has more than {_LARGEST_GRID:,} cells; save the chart by itself")
        else:
            in_grids += [entry for part in _strips(sheet) for entry in _blocks(_hands_first(part))]
    in_rows = [entry for t in tables for line in t.lines if (entry := _cell_row(line, t))]
    # A table of EVs repeats a cell's play for each action.
    distinct = {(e.label.text, e.kind, e.column, e.play.text): e for e in reversed(in_rows)}
    entries = in_grids + sorted(distinct.values(), key=lambda entry: entry.play.row)
    return entries, _prose(sheets, in_grids, in_rows), _notes(sheets, tables)


def _prose(sheets: list[Sheet], in_grids: list[Entry], in_rows: list[Entry]) -> list[Field]:
    """What is left of each line. A legend may stand beside the plays of a grid."""
    plays = {entry.play for entry in in_grids}
    rows = {(entry.play.sheet, entry.play.row) for entry in in_rows}
    lines = (line for sheet in sheets for line in sheet.lines if line)
    others = (line for line in lines if (line[0].sheet, line[0].row) not in rows)
    rests = ([field for field in line if field not in plays] for line in others)
    return [joined(rest) for rest in rests if rest]


def _notes(sheets: list[Sheet], tables: list[Table]) -> list[str]:
    if any("ev" in table.places for table in tables):
        return ["Only the plays are read. For the EVs, use `bjlab check`."]
    if sheets[0].renamed and not tables:
        return ["Naming a column has no effect, as the chart is a grid."]
    return titled.notes_on_columns(tables)


def _cell_tables(sheet: Sheet) -> list[Table]:
    """The sheet's tables with a row for each cell. Beside a grid, they are working."""
    if _has_grid(sheet):
        return []
    return [table for table in titled.find_tables([sheet], _COLUMNS) if not table.missing]


def _has_grid(sheet: Sheet) -> bool:
    return any(map(is_header, sheet.lines[:_LONGEST_PREAMBLE]))


def _with_heads(sheets: list[Sheet]) -> list[Sheet]:
    """Seeking heads is slow, and only a table with a row for each cell is long."""
    short = [sheet for sheet in sheets if not _is_large(sheet)]
    return with_seen_heads(short) + [sheet for sheet in sheets if _is_large(sheet)]


def _is_large(sheet: Sheet) -> bool:
    return sum(bool(field.text) for line in sheet.lines for field in line) > _LARGEST_GRID


def _has_plays(sheet: Sheet) -> bool:
    return heading_of(sheet.name) == SURRENDER or any(map(plays_in, sheet.lines))


def _blocks(sheet: Sheet) -> Iterator[Entry]:
    """The entries of stacked blocks. A title is for the next header, unless a row comes first."""
    above, title = Upcards({}, None), None
    for line in sheet.lines:
        match what_is(line, above, title or heading_of(sheet.name), spaced=sheet.spaced):
            case Upcards() as upcards:
                above = upcards
            case Title(kind):
                above, title = above._replace(kind=kind), kind
            case HandRow(label, plays):
                beside = [] if sheet.spaced else line[: min(above.places)]
                kinds = filter(None, (kind_of(field.text) for field in beside if field != label))
                above, title = above._replace(kind=next(kinds, above.kind)), None
                for upcard, play in zip(above.places.values(), plays, strict=True):
                    yield Entry(label, above.kind, upcard, play)


def _strips(sheet: Sheet) -> Iterator[Sheet]:
    """The sheet, cut between any blocks that stand side by side."""
    slack = 2 if sheet.spaced else 0  # A play may start to the right of its upcard.
    ends = (_seen_ends(x, sheet) if is_seen(x) else _block_ends(x) for x in sheet.lines)
    cuts = max(ends, key=len, default=[])[:-1]
    for left, right in pairwise([0, *(cut + slack for cut in cuts), inf]):
        lines = [[field for field in line if left < field.column <= right] for line in sheet.lines]
        yield sheet._replace(lines=[line for line in lines if any(field.text for field in line)])


def _block_ends(line: Line) -> list[int]:
    """The last column of each whole set of upcards in the line."""
    upcards = upcards_in(line)
    counts = Counter(upcards.values())
    if not (sets := min(counts[upcard] for upcard in RANK_NAMES)):
        return []
    width = len(upcards) // sets
    return [line[at].column for at in list(upcards)[width - 1 :: width]]


def _seen_ends(header: Line, sheet: Sheet) -> list[int]:
    """The last column of each run of heads that has hands of its own before it."""

    def has_hands(gap: slice) -> bool:
        lines = [header] if sheet.spaced else sheet.lines
        return any(sheet.spaced or label_of(field.text) for line in lines for field in line[gap])

    places = list(upcards_in(header))
    ends = [at for at, following in pairwise(places) if has_hands(slice(at + 1, following))]
    return [header[at].column for at in (*ends, places[-1])]


def _hands_first(sheet: Sheet) -> Sheet:
    """The sheet, with any hands that follow the plays moved in front of them."""
    header = next(filter(is_header, sheet.lines), None)
    row = next((line for line in sheet.lines if plays_in(line) >= MOST), None)
    if not (header and row and (late := _late_labels(header, row))):
        return sheet
    start, width = min(upcards_in(header)), max(map(len, sheet.lines))
    order = [*range(start), *late, *(at for at in range(start, width) if at not in late)]
    lines = [[field_at(line, at) for at in order] for line in sheet.lines]
    if sheet.spaced:
        lines = [[field for field in line if field.text] for line in lines]
    return sheet._replace(lines=lines)


def _late_labels(header: Line, row: Line) -> list[int]:
    """The places of the hand and its kind, if they come after the first play of the row."""
    upcards = upcards_in(header)
    start = min(upcards)
    titles = [plain_title(field.text) for field in header]
    named = [at for at, title in enumerate(titles) if re.search("hand|player|total", title)]
    # A number before the plays is the hand, unless the header gives that name to a later column.
    named_later = named and min(named) >= start
    if not named_later and any(label_of(field.text) for field in row[: start + 1]):
        return []
    hands = [at for at in range(start, len(row)) if at not in upcards and label_of(row[at].text)]
    kinds = [at for at in range(start, len(row)) if row[at].text.lower() in BLOCKS]
    return [*kinds, hands[0]] if hands and play_of(field_at(row, start).text) else []


def _cell_row(line: Line, table: Table) -> Entry | None:
    """The line's entry. It is prose if two of its hand, upcard and play make no sense."""
    row = table.row(line)
    label, kind = titled.hand_in(row, table.sheet)
    upcard = column_of(row["upcard"].text)
    if [label_of(label.text), upcard, play_of(row["play"].text)].count(None) > 1:
        return None
    if upcard is None:
        raise row["upcard"].unknown(COLUMN_WANTED)
    if "kind" in row and kind is None:
        raise row["kind"].unknown("hard, soft or pair")
    return Entry(label, kind, upcard, row["play"])
