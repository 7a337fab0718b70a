"""`--sheet` and `--column`, for each command that reads a chart, indices or EVs."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, TypeVar

from cyclopts import Parameter

from ..tables import InputError
from ..tables.read.sheets import Spreadsheet

Source = TypeVar("Source", bound=str | Path | None)


def parse_columns(texts: Iterable[str], example: str = "upcard=Bank") -> dict[str, str]:
    """Parse each `--column`, such as `net=profit`."""
    columns = {}
    for text in texts:
        column, _, title = text.partition("=")
        if not title:
            raise InputError(f"--column takes a column and its name, as in {example}, not {text!r}")
        columns[column.strip().lower()] = title
    return columns


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class SheetOptions:
    """How to read a table.

    Args:
        sheet: A sheet of your workbook to read. May be repeated.
        column: Your title for a column, as in upcard=Bank.
    """

    sheet: Annotated[tuple[str, ...], Parameter(metavar="NAME", show_default=False)] = ()
    column: Annotated[tuple[str, ...], Parameter(metavar="KEY=TITLE", show_default=False)] = ()

    def apply(self, source: Source) -> Source | Spreadsheet:
        """Attach the options to the name of a file."""
        if not (self.sheet or self.column):
            return source
        if source is None or not is_sheet(source):
            raise InputError("--sheet and --column need a chart, indices or EVs in a file of yours")
        return Spreadsheet(source, self.sheet, parse_columns(self.column))


def is_sheet(source: str | Path | None) -> bool:
    """Tell a user's file from a name such as `basic`, and from a stored result."""
    if source is None:
        return False
    suffix = Path(source).suffix.lower()
    return suffix != ".nc" and bool(suffix or os.path.lexists(source))


AS_FOUND = SheetOptions()
