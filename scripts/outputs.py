"""The files that `-o` names: tried before the work starts, and written after it."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ..tables import InputError, export
from ..tables.schema import Kind
from ..tables.writers import ensure_exportable
from .screen import note

if TYPE_CHECKING:
    import xarray as xr


def prepare(kind: Kind, paths: Sequence[Path], *, inputs: Sequence[str | Path | None] = ()) -> None:
    """Refuse a path that cannot be written, or that is one of the command's own `inputs`."""
    for path in paths:
        ensure_exportable(kind.name, path)
        if any(source and Path(source).resolve() == path.resolve() for source in inputs):
            raise InputError(f"{path} is this command's input: name another file with -o")


def write(dataset: xr.Dataset, paths: Sequence[Path], *, values: bool = False) -> None:
    for path in paths:
        export(dataset, path, values=values)
        note(f"Wrote {path}")
