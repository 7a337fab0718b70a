"""Charts as people save them.

`sheets` turns a file into rows of text, `layouts` finds in them what is said of each cell, and
`meaning` makes a chart of that. All three take their words from `spellings`.
"""

from __future__ import annotations

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

from ..chart import Chart
from ..errors import AssumptionWarning, InputError
from ..files import PathLike, read_bytes
from ..kinds.table import CELL
from ..rules import Rules
from ..schema import rules_of
from ..store import load
from .layouts import find_chart
from .meaning import Interpreter
from .sheets import MAX_BYTES, readings

if TYPE_CHECKING:
    import xarray as xr


def read_chart(path: PathLike, rules: Rules | None = None) -> Chart:
    """The chart in a CSV, text, Markdown or xlsx file, or in a stored .nc dataset.

    What the file leaves unsaid is reported as an `AssumptionWarning`. What is ambiguous,
    contradictory, missing or unknown raises `InputError`, with its row and column.

    Args:
        rules: The game, for plays such as `Ph` that depend on doubling after a split.
    """
    if _is_stored(path):
        return Chart(_load_with_chart(path).play)
    content = read_bytes(path, MAX_BYTES)
    try:
        interpreter = Interpreter(*find_chart(readings(content)), rules or Rules())
        chart = interpreter.chart()
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    for assumption in interpreter.assumed:
        warnings.warn(assumption, AssumptionWarning, stacklevel=2)
    return chart


def stored_rules(path: PathLike) -> Rules | None:
    """The rules that a chart was stored with. Only a .nc file has any."""
    return rules_of(_load_with_chart(path)) if _is_stored(path) else None


def _is_stored(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".nc"


def _load_with_chart(path: PathLike) -> xr.Dataset:
    dataset = load(path)
    if "play" not in dataset or dataset.play.dims[-len(CELL) :] != CELL:
        kind = dataset.attrs["kind"]
        raise InputError(f"{path} holds no chart: it is of kind {kind!r}; give a table or a chart")
    if dataset.play.dims != CELL:
        raise InputError(f"{path} is a sweep of many games: select one, with .sel in Python")
    return dataset
