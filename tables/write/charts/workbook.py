"""A chart as a coloured workbook, which `read_chart` reads back. It imports openpyxl."""

from __future__ import annotations

import io
from typing import Any

from openpyxl import Workbook
from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.worksheet import Worksheet

from ...game.rules import Rules, rules_in_words
from ...lazy import xr
from ...results.schema import rules_of
from ..palette import UNDEALT_COLOURS, colours_of
from ..text import set_cell_text
from .captions import title_of
from .compact import Block, Code
from .layout import Layout, Panel, table_layout
from .sheets import CORNER

_HEADER_ROW = 5
_PARAGRAPH_COLUMNS = 11
_LETTERS_PER_LINE = 70
_THIN = Side("thin", color="999999")
_THICK = Side("medium", color="111111")


def workbook(dataset: xr.Dataset) -> bytes:
    """Write a chart on one worksheet, under its rules, with its legend and footer."""
    rules = rules_of(dataset)
    layout = table_layout(dataset, mark_ties=False)
    book = Workbook()
    book.properties.title = title_of(rules)
    book.properties.creator = "bjlab"
    sheet = book.worksheets[0]
    _write_heading(sheet, rules)
    for panel in layout.panels:
        _write_chart(sheet, panel, layout.blocks_in(panel))
    _write_legend(sheet, layout)
    _lay_out(sheet, layout)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _write_heading(sheet: Worksheet, rules: Rules) -> None:
    _write(sheet, 1, 1, title_of(rules), bold=True, size=14)
    _write_paragraph(sheet, 2, f"Rules: {rules}")
    _write_paragraph(sheet, 3, ". ".join(rules_in_words(rules)) + ".")


def _write_paragraph(sheet: Worksheet, row: int, text: str) -> None:
    _write(sheet, row, 1, text, size=10).alignment = Alignment(wrap_text=True, vertical="top")
    sheet.merge_cells(start_row=row, end_row=row, start_column=1, end_column=_PARAGRAPH_COLUMNS)
    lines = 1 + len(text) // _LETTERS_PER_LINE
    sheet.row_dimensions[row].height = 14 * lines  # Merged cells do not grow by themselves.


def _write_chart(sheet: Worksheet, panel: Panel, blocks: list[Block]) -> None:
    row = sheet.max_row + 2
    if panel.title:
        _write(sheet, row, 1, panel.title, bold=True, size=12)
        row += 1
    for column, label in enumerate((CORNER, *panel.heads), 1):
        cell = _write(sheet, row, column, label, bold=True)
        cell.alignment = Alignment(horizontal="left" if label == CORNER else "center")
    for block in blocks:
        for row, line in enumerate(block.lines, sheet.max_row + 1):
            top = _THICK if line is block.lines[0] else _THIN
            border = Border(left=_THIN, right=_THIN, top=top, bottom=_THIN)
            _write(sheet, row, 1, line.label, bold=True).border = border
            for column, code in enumerate(line.codes, 2):
                _write_play(sheet, row, column, code).border = border


def _write_legend(sheet: Worksheet, layout: Layout) -> None:
    for row, (code, meaning) in enumerate(layout.keys.items(), sheet.max_row + 2):
        _write_play(sheet, row, 1, code)
        _write(sheet, row, 2, meaning)
    for row, sentence in enumerate(layout.footer, sheet.max_row + 2):
        _write_paragraph(sheet, row, sentence)


def _lay_out(sheet: Worksheet, layout: Layout) -> None:
    """Size and freeze the columns for the screen, and print on one page."""
    sheet.title = "Strategy"
    sheet.column_dimensions["A"].width = max(len(line.label) for line in layout.lines) + 3
    for column in range(2, 2 + max(len(panel.heads) for panel in layout.panels)):
        sheet.column_dimensions[get_column_letter(column)].width = 6.5
    # With several panels only the labels freeze: one's header would mislead above another's plays.
    sheet.freeze_panes = f"B{_HEADER_ROW + 1}" if len(layout.panels) == 1 else "B1"
    sheet.sheet_view.showGridLines = False
    sheet.page_setup.fitToPage = True


def _write_play(sheet: Worksheet, row: int, column: int, code: Code) -> Any:
    colours = UNDEALT_COLOURS if code.undealt else colours_of(code.play)
    fill, ink = (colour.replace("#", "FF").upper() for colour in colours)
    cell = _write(sheet, row, column, code.written, color=ink, italic=code.undealt)
    cell.fill = PatternFill("solid", fgColor=fill)
    cell.alignment = Alignment(horizontal="center")
    return cell


def _write(sheet: Worksheet, row: int, column: int, text: str, size: int = 11, **font: Any) -> Any:
    cell = sheet.cell(row, column)
    set_cell_text(cell, text)
    cell.font = Font(name="Calibri", size=size, **font)
    return cell
