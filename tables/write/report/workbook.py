"""A report as a workbook, whose figures are numbers at full precision."""

import io
import math
import re
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from ..charts.compact import Code
from ..palette import INK, NAVY, colours_of
from ..text import printable, set_cell_text
from .parts import (
    Block,
    Bullets,
    CommandLine,
    Entry,
    Facts,
    Grid,
    Heading,
    Number,
    Outcome,
    charts_as_grids,
)

_LEAST_WIDTH = 12  # Of a column, in letters
_PADDING = 3  # Letters, which also allow for bold type
_PROSE_COLUMNS = 7  # A paragraph is merged across so many.
_LINE_HEIGHT = 15  # In points
_NUMBER = re.compile(
    r"(?P<sign>[+-]?)(?P<dollar>\$?)[\d,]+(?P<decimals>\.\d+)?(?P<percent>%?)(?P<words> .*)?"
)


def workbook(title: str, blocks: Sequence[Block], tab: str) -> bytes:
    """Write the blocks under the title, on one worksheet that is named `tab`."""
    book = Workbook()
    book.properties.title = printable(title)
    book.properties.creator = "bjlab"
    sheet = book.worksheets[0]
    sheet.title = tab
    blocks = list(map(_facts_as_grid, charts_as_grids(blocks)))
    _lay_out(sheet, [block for block in blocks if isinstance(block, Grid)])
    _write(sheet, 1, 1, title, bold=True, size=16, colour=NAVY)
    follows_heading = True
    for block in blocks:
        gap = 0 if follows_heading and not isinstance(block, Heading) else 1
        _write_block(sheet, sheet.max_row + 1 + gap, block)
        follows_heading = isinstance(block, Heading)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _facts_as_grid(block: Block) -> Block:
    if isinstance(block, Facts):
        return Grid(("", ""), list(block.values.items()), left=2)
    return block


def _write_block(sheet: Worksheet, top: int, block: Block) -> None:
    match block:
        case Heading(text):
            _write(sheet, top, 1, text, bold=True, size=13, colour=NAVY)
        case Outcome(_, verdict, detail):
            _write_prose(sheet, top, f"{verdict} {detail}", bold=True)
        case Grid():
            _write_grid(sheet, top, block)
        case Bullets(items):
            for row, item in enumerate(items, top):
                _write(sheet, row, 1, item)
        case CommandLine(text):
            _write_prose(sheet, top, text)
        case _:
            _write_prose(sheet, top, str(block))


def _write_grid(sheet: Worksheet, top: int, grid: Grid) -> None:
    rows = [grid.header, *grid.rows] if grid.has_header else grid.rows
    borders = {}  # The header and the total have one, and are bold too.
    if grid.has_header:
        borders[top] = Border(bottom=Side("thin"))
    if grid.has_total:
        borders[top + len(rows) - 1] = Border(top=Side("thin"))
    for row, entries in enumerate(rows, top):
        for column, entry in enumerate(entries, 1):
            cell = _write(sheet, row, column, entry, bold=row in borders)
            cell.alignment = Alignment(horizontal="left" if column <= grid.left else "right")
            cell.border = borders.get(row, Border())


def _write_prose(sheet: Worksheet, row: int, text: str, *, bold: bool = False) -> None:
    _write(sheet, row, 1, text, bold=bold).alignment = Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_PROSE_COLUMNS)
    letters = map(get_column_letter, range(1, _PROSE_COLUMNS + 1))
    lines = math.ceil(len(text) / sum(sheet.column_dimensions[letter].width for letter in letters))
    sheet.row_dimensions[row].height = _LINE_HEIGHT * lines  # Merged cells do not grow.


def _write(
    sheet: Worksheet,
    row: int,
    column: int,
    entry: Entry,
    *,
    bold: bool = False,
    size: int = 11,
    colour: str = INK,
) -> Any:
    cell: Any = sheet.cell(row, column)
    if isinstance(entry, Code):
        fill, colour = colours_of(entry.play)
        cell.fill = PatternFill("solid", fgColor=_opaque(fill))
    cell.font = Font(name="Calibri", size=size, bold=bold, color=_opaque(colour))
    if isinstance(entry, Number) and (number_format := _number_format(entry.text)):
        cell.value = entry.value
        cell.number_format = number_format
    else:
        set_cell_text(cell, entry)
    return cell


def _opaque(colour: str) -> str:
    """Turn `#rrggbb` into the ARGB that a workbook takes."""
    return colour.replace("#", "FF").upper()


def _number_format(text: str) -> str | None:
    """Return the format that shows a number as it was printed, if there is one."""
    if text.startswith("<"):  # A bound, such as <0.001, is shown as it stands.
        return f'"{text}"'
    printed = _NUMBER.fullmatch(text)
    if not printed:
        return None
    sign, dollar, decimals, percent, words = printed.groups("")
    quoted_words = f'"{words}"' if words else ""
    plain = dollar + "#,##0" + re.sub(r"\d", "0", decimals) + percent + quoted_words
    return f"+{plain};-{plain};{plain}" if sign == "+" else plain


def _column_widths(grids: Sequence[Grid]) -> dict[int, int]:
    """Give each column, from 1, the width of its longest entry in any grid."""
    widths = dict.fromkeys(range(1, _PROSE_COLUMNS + 1), _LEAST_WIDTH)
    for grid in grids:
        for column, entries in enumerate(zip(grid.header, *grid.rows, strict=True), 1):
            is_last = column == len(grid.header)
            if is_last and column <= grid.left:  # Its text runs on over empty cells.
                entries = [entry for entry in entries if isinstance(entry, Number)]
            needed = [len(str(entry)) + _PADDING for entry in entries]
            widths[column] = max([widths.get(column, _LEAST_WIDTH), *needed])
    return widths


def _lay_out(sheet: Worksheet, grids: Sequence[Grid]) -> None:
    """Set the sheet up for the screen, and for printed pages that are as wide as the grids."""
    for column, width in _column_widths(grids).items():
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.sheet_view.showGridLines = False
    sheet.page_setup.fitToPage = True
    sheet.page_setup.fitToHeight = 0
