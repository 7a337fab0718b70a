"""A file of someone's own, with what its reader cannot tell alone."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..errors import of_kind
from ..files import PathLike, checked_path


@dataclass(frozen=True)
class TableFile(os.PathLike[str]):
    """The path of a chart, a list of indices or a table of EVs, with its sheet or its columns.

    It may be given wherever such a path may.

    Args:
        path: The file.
        sheet: The sheet of a workbook to read, or several. By default, all that are visible.
        columns: The file's title for a column, as in `{"index": "H17"}`. `"none"` says that the
            file has no such column.

    Raises:
        InputError: If an argument is of the wrong kind.

    Example:
        >>> str(TableFile("charts.xlsx", sheet="Six decks"))
        'charts.xlsx'
    """

    path: PathLike
    sheet: str | Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        checked_path(self.path)
        of_kind("sheet", self.sheet, Sequence, "the name of a sheet, or a list of names")
        of_kind("columns", self.columns, Mapping, "a dict such as {'index': 'H17'}")

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    __str__ = __fspath__
