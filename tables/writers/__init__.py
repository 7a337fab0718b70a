"""Results as files, in the format that the extension names."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from ..files import PathLike, ensure_writable, replacing
from ..schema import kind_of
from ..store import save, validate
from . import busts, charts, counting, studies, sweeps
from .formats import Formats

if TYPE_CHECKING:
    import xarray as xr

NETCDF = ".nc"

_FORMATS: dict[str, Formats] = (
    charts.FORMATS | busts.FORMATS | studies.FORMATS | counting.FORMATS | sweeps.FORMATS
)


def export(dataset: xr.Dataset, path: PathLike, *, values: bool = False) -> None:
    """Write a result in the format that the extension names. `.nc` is the same as `save`.

    Args:
        dataset: A table, or any other result.
        path: If writing fails, a file already there stays whole.
        values: Whether a table's CSV holds its values and intervals, in place of its chart.
    """
    kind = kind_of(dataset)
    validate(dataset)
    ensure_exportable(kind, path)
    if _suffix(path) == NETCDF:
        return save(dataset, path)
    formats = _FORMATS[kind] | (charts.VALUE_FORMATS if values and kind == "table" else {})
    content = formats[_suffix(path)](dataset)
    with replacing(path) as draft:
        draft.write_bytes(content)
    return None


def ensure_exportable(kind: str, path: PathLike) -> None:
    """Fail now, before the work, if a result of this kind could not be exported later."""
    known = (NETCDF, *_FORMATS.get(kind, ()))
    if _suffix(path) not in known:
        raise InputError(f"cannot write {path}: its extension must be one of {' '.join(known)}")
    ensure_writable(path)


def _suffix(path: PathLike) -> str:
    return Path(path).suffix.lower()
