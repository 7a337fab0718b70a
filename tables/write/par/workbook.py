"""A sheet as a workbook, whose figures are numbers at full precision. It imports openpyxl."""

import io
import math
import re
from collections.abc import Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from ..palette import NAVY
from ..text import set_cell_text
from .parts import Block, Cell, Command, Figure, Phrases, Sheet, Table

_WIDTHS = (44, *[15] * 8)  # Of the columns, in letters
_PROSE_COLUMNS = 6
_LINE = 15  # Points
_NAVY = NAVY.replace("#", "FF").upper()
_NUMBER = re.compile(r"(?P<sign>[+-]?)[\d,]+(?P<decimals>\.\d+)?(?P<percent>%?)(?P<words> .*)?")


def workbook(sheet: Sheet) -> bytes:
    book = Workbook()
    book.properties.title, book.properties.creator = sheet.title, "bjlab"
    page = book.worksheets[0]
    _write(page, 1, 1, sheet.title, bold=True, size=16, color=_NAVY)
    _write_prose(page, 2, sheet.subtitle)
    for title, blocks in sheet.sections:
        _write(page, page.max_row + 2, 1, title, bold=True, size=13, color=_NAVY)
        for place, block in enumerate(blocks):
            _write_block(page, page.max_row + (2 if place else 1), block)
    _lay_out(page)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _write_block(page: Worksheet, top: int, block: Block) -> None:
    match block:
        case Table(header, rows, has_total):
            _write_row(page, top, header, Border(bottom=Side("thin")))
            for row, cells in enumerate(rows, top + 1):
                is_total = has_total and row == top + len(rows)
                _write_row(page, row, cells, Border(top=Side("thin")) if is_total else None)
        case Phrases(items):
            for row, item in enumerate(items, top):
                _write(page, row, 1, item)
        case Command(text) | text:
            _write_prose(page, top, str(text))


def _write_row(page: Worksheet, row: int, cells: Sequence[Cell], border: Border | None) -> None:
    """A row with a border is a header or a total, and is bold too."""
    for column, content in enumerate(cells, 1):
        cell = _write(page, row, column, content, bold=border is not None)
        cell.alignment = Alignment(horizontal="right" if column > 1 else "left")
        cell.border = border or Border()


def _write_prose(page: Worksheet, row: int, text: str) -> None:
    _write(page, row, 1, text).alignment = Alignment(wrap_text=True, vertical="top")
    page.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_PROSE_COLUMNS)
    lines = math.ceil(len(text) / sum(_WIDTHS[:_PROSE_COLUMNS]))
    page.row_dimensions[row].height = _LINE * lines  # Merged cells do not grow by themselves.


def _write(
    page: Worksheet, row: int, column: int, content: Cell, size: int = 11, **font: Any
) -> Any:
    cell: Any = page.cell(row, column)
    cell.font = Font(name="Calibri", size=size, **font)
    if isinstance(content, Figure) and (printed := _NUMBER.fullmatch(content.text)):
        cell.value, cell.number_format = content.value, _number_format(printed)
    elif isinstance(content, Figure) and content.text.startswith("<"):
        cell.value, cell.number_format = content.value, f'"{content.text}"'
    else:
        set_cell_text(cell, content)
    return cell


def _number_format(printed: re.Match[str]) -> str:
    """The one that shows a number as it was printed."""
    sign, decimals, percent, words = printed.groups("")
    plain = "#,##0" + re.sub(r"\d", "0", decimals) + percent + (words and f'"{words}"')
    return f"+{plain};-{plain};{plain}" if sign == "+" else plain


def _lay_out(page: Worksheet) -> None:
    """For the screen, and for printed pages that are as wide as the tables."""
    page.title = "Par sheet"
    for column, width in enumerate(_WIDTHS, 1):
        page.column_dimensions[get_column_letter(column)].width = width
    page.sheet_view.showGridLines = False
    page.page_setup.fitToPage, page.page_setup.fitToHeight = True, 0
