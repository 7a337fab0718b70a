"""The rows of text in an xlsx workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from typing import Any

from ..errors import InputError
from .text import MAX_BYTES, MAX_COLUMNS, MAX_ROWS

Rows = dict[int, list[str]]  # The texts of each row, by its number

_MAX_ELEMENTS = 10**6  # Of XML: one for a cell, even an empty one, and one for its value
_LAST_ROW = 2**20  # Of any xlsx sheet
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)"')


def read_workbook(content: bytes, names: Sequence[str]) -> dict[str, Rows]:
    """Read the sheets with these names, or with no names, all that are visible."""
    from openpyxl import load_workbook

    try:
        _refuse_if_large(zipfile.ZipFile(io.BytesIO(content)))
        with warnings.catch_warnings(action="ignore"):  # They are about styles and extensions.
            values = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            formulas = load_workbook(io.BytesIO(content), read_only=True)
            chosen = _choose_sheets(values.worksheets, names)
            return {name: _read_worksheet(values[name], formulas[name]) for name in chosen}
    except InputError:
        raise
    except Exception as error:  # openpyxl lets out whatever a damaged part happens to raise.
        raise InputError("this is not a whole xlsx workbook; save it as xlsx or CSV") from error


def _choose_sheets(sheets: list[Any], names: Sequence[str]) -> list[str]:
    if not names:
        return [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
    titles = {sheet.title.strip().lower(): sheet.title for sheet in sheets}
    for name in names:
        if name.strip().lower() not in titles:
            listed = ", ".join(map(repr, titles.values()))
            raise InputError(f"there is no sheet {name!r}; it has {listed}")
    return [titles[name.strip().lower()] for name in names]


def _refuse_if_large(book: zipfile.ZipFile) -> None:
    """Refuse a large workbook unopened, since openpyxl would build even its empty cells."""
    if sum(part.file_size for part in book.infolist()) > MAX_BYTES:
        raise InputError(f"it unpacks to over the limit of {MAX_BYTES // 10**6} MB")
    parts = map(book.read, book.infolist())
    if sum(xml.count(b"<") - xml.count(b"</") for xml in parts) > _MAX_ELEMENTS:
        raise InputError("it has too many cells, counting empty ones; save the table by itself")


def _read_worksheet(values: Any, formulas: Any) -> Rows:
    """Read each cell's saved value, or its formula if no program has worked that out yet."""
    as_typed = _rows(formulas, values_only=True)
    rows = {row: _texts(cells) for row, cells in as_typed if cells.count(None) < len(cells)}
    for row, cells in _rows(values, values_only=False):
        for at, cell in enumerate(cells[: len(rows.get(row, ()))]):
            if cell.value is not None or cell.data_type == "str":  # A formula may come to "".
                rows[row][at] = "" if cell.value is None else str(cell.value)
    _spread_merged(values, rows)
    return rows


def _rows(sheet: Any, *, values_only: bool) -> Iterator[tuple[int, tuple[Any, ...]]]:
    sheet.reset_dimensions()  # Some programs state them wrongly.
    return enumerate(sheet.iter_rows(1, _LAST_ROW, 1, MAX_COLUMNS, values_only), 1)


def _texts(cells: tuple[Any, ...]) -> list[str]:
    width = max(at for at, cell in enumerate(cells, 1) if cell is not None)
    return ["" if cell is None else str(cell) for cell in cells[:width]]


def _spread_merged(sheet: Any, rows: Rows) -> None:
    """Give each cell of a merged range the text that the range shows."""
    from openpyxl.worksheet.cell_range import CellRange

    with sheet._get_source() as source:  # A read-only sheet does not list its merged ranges.
        ranges = _MERGED.findall(source.read())
    for merged in ranges:
        left, top, right, bottom = CellRange(merged.decode()).bounds
        right = min(right, MAX_COLUMNS)
        shown = rows.get(top, [])[left - 1 : left]  # Its first cell's text, if it has any
        if not shown:
            continue
        for row in rows.keys() & range(top, min(bottom, MAX_ROWS) + 1):
            rows[row] += [""] * (right - len(rows[row]))
            rows[row][left - 1 : right] = shown * (right - left + 1)
