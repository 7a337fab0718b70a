"""A chart from any file: a stored table, a sheet or a workbook."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..errors import InputError
from ..files import PathLike, blaming, checked_path
from ..game.rules import Rules, checked_rules
from ..results.kinds.table import CELL
from ..results.schema import rules_of
from ..results.store import load
from ..strategy.chart import Chart
from .assumptions import warn_of
from .choice import chart_among
from .layouts import find_headers, sense_as_chart
from .sheets import read_sheets

if TYPE_CHECKING:
    import xarray as xr


def read_chart(path: PathLike, rules: Rules | str | None = None) -> Chart:
    """The chart in a CSV, text, Markdown or xlsx file, or in a stored .nc dataset.

    The hands go down the side and the upcards across the top, or else each cell has a row of its
    own. Where the hole card is seen, the columns are the dealer's totals, or upcards with groups.
    Whatever the file leaves unsaid, such as what a bare `D` does where doubling is not allowed, is
    reported as an `AssumptionWarning`.

    Args:
        path: The file. Its format is told from its content, but a stored dataset ends in .nc.
            A `TableFile` also picks its sheets or names its columns.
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
