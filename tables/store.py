"""Datasets on disk, as NetCDF-4 that any NetCDF tool reads.

HDF5's own checksums skip scalars and its index of chunks, and it can crash on a damaged file. So
a seal, the SHA-256 of all that precedes it, follows the HDF5 data, where other readers ignore it.
A tool that rewrites the file drops the seal, which tells an edit from damage.

netCDF-C never sees the user's path. It reads from memory, and it writes in a temporary folder,
since it cannot later edit a file that it built in memory.
"""

from __future__ import annotations

import hashlib
import os
import sys
import threading
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import numpy as np

from .errors import InputError
from .files import PathLike, blaming, checked_path, read_bytes, write_bytes, writing_to
from .lazy import xr
from .registry import views_of
from .results.schema import FORMAT_VERSION, Kind, kind_of

MAX_BYTES = 8 * 10**9

_HDF5 = b"\x89HDF\r\n\x1a\n"  # The signature that every HDF5 file starts with
_SEAL = b"bjlab-sha256:"
_DIGEST_BYTES = hashlib.sha256().digest_size
_OTHER_FORMATS = {".csv", ".md", ".xlsx", ".html", ".png", ".svg", ".pdf"}  # `export` writes these.
_OTHER_FORMATS |= {".tsv", ".txt", ".xls", ".json", ".jsonl", ".gz"}
_NETCDF_C = threading.Lock()  # It is not safe in threads, even under xarray's own locks.


def save(dataset: xr.Dataset, path: PathLike) -> None:
    """Store a result. If that fails, a file already at `path` stays whole.

    Args:
        dataset: A table, or any other result. It is stored with its labels in their usual order.
        path: The NetCDF file to write, such as `table.nc`. For any other format, use `export`.

    Raises:
        InputError: If the dataset is no whole result, the extension is another format's, or the
            file cannot be written.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> from bjlab import bust_odds, save
        >>> with TemporaryDirectory() as folder:
        ...     save(bust_odds(), f"{folder}/odds.nc")
    """
    if checked_path(path).suffix.lower() in _OTHER_FORMATS:
        raise InputError(
            f"cannot save {path}: save writes only NetCDF. Name the file .nc, or use export"
        )
    with writing_to(path):
        content = _encode(checked(dataset))
    write_bytes(path, content + _SEAL + hashlib.sha256(content).digest())


def load(path: PathLike) -> xr.Dataset:
    """Read a stored result into memory.

    Args:
        path: A file that this or any earlier release stored.

    Returns:
        The dataset as it was saved, in the current format.

    Raises:
        InputError: If the file is missing, truncated, damaged, foreign or of a newer format.

    Example:
        >>> from tempfile import TemporaryDirectory
        >>> from bjlab import bust_odds, load, save
        >>> with TemporaryDirectory() as folder:
        ...     save(bust_odds(), f"{folder}/odds.nc")
        ...     load(f"{folder}/odds.nc").kind
        'bust'
    """
    content = read_bytes(path, MAX_BYTES)
    with blaming(path):
        _verify(content)
        return checked(_decode(content))


def load_as(kind: Kind, path: PathLike) -> xr.Dataset:
    """Load a file that must be of one kind."""
    dataset = load(path)
    with blaming(path):
        return kind.checked(dataset)


def _encode(dataset: xr.Dataset) -> bytes:
    encoding = {name: _encoding(variable) for name, variable in dataset.variables.items()}
    with _NETCDF_C, TemporaryDirectory(dir=drafts_folder(), ignore_cleanup_errors=True) as folder:
        draft = Path(folder, "draft.nc")
        try:
            dataset.drop_encoding().to_netcdf(draft, engine="netcdf4", encoding=encoding)
        except (TypeError, ValueError, AttributeError, NotImplementedError) as error:
            raise InputError(f"NetCDF cannot hold what was added to this: {error}") from error
        except (OSError, RuntimeError) as error:  # netCDF-C does not pass on the system's reason.
            raise OSError(f"{error}, in {draft.parent.parent}: is that disk full?") from error
        return draft.read_bytes()


def drafts_folder() -> Path:
    """Return the user's temporary folder, or else Windows' own, in which any user can write.

    On Windows, netCDF4 cannot write in a folder whose path is not ASCII, such as a user José's
    (Unidata/netcdf4-python, issue 1482).
    """
    if sys.platform == "win32" and not gettempdir().isascii():
        return Path(os.environ["SYSTEMROOT"], "Temp")
    return Path(gettempdir())


def _encoding(variable: xr.Variable) -> dict[str, Any]:
    packed = {"fletcher32": True, "zlib": True, "complevel": 1}
    if variable.dtype.kind in "UO":
        return packed | {"dtype": "S1"}  # Checksums cover text only as characters.
    return packed if variable.ndim else {}


def _verify(content: bytes) -> None:
    """Refuse a damaged file before HDF5 sees it: by its seal, or else its header."""
    seal_at = len(content) - _DIGEST_BYTES - len(_SEAL)
    if seal_at > 0 and content.startswith(_SEAL, seal_at):
        if hashlib.sha256(memoryview(content)[:seal_at]).digest() != content[-_DIGEST_BYTES:]:
            raise InputError("the file is damaged (its checksum is wrong); make it again")
    elif not _HDF5.startswith(content[: len(_HDF5)]):  # A shorter start of it is a truncated file.
        raise InputError("not a bjlab file: it is not NetCDF-4")
    elif len(content) < _promised_length(content):
        raise InputError(f"the file is truncated, at {len(content):,} bytes; copy or make it again")


def _promised_length(content: bytes) -> int:
    """Read the end-of-file address from the HDF5 superblock. Its place depends on the version."""
    is_version_0 = content.startswith(b"\x00", len(_HDF5))
    start = 40 if is_version_0 else 28
    end = start + 8
    return max(end, int.from_bytes(content[start:end], "little"))


def _decode(content: bytes) -> xr.Dataset:
    import netCDF4  # Slow to import, and many commands never need it.
    from xarray.backends import NetCDF4DataStore

    try:
        with _NETCDF_C, netCDF4.Dataset("stored.nc", memory=content) as file:
            dataset = xr.open_dataset(NetCDF4DataStore(file)).load()
            dataset.set_close(None)
    except (OSError, RuntimeError, ValueError, AttributeError, LookupError, TypeError) as error:
        raise InputError(f"the file is damaged ({error}); make it again") from error
    text = {name: v.astype(str) for name, v in dataset.variables.items() if v.dtype == object}
    dataset = dataset.assign(text).drop_encoding()
    dataset.attrs = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in dataset.attrs.items()
    }
    return dataset


def checked(dataset: xr.Dataset) -> xr.Dataset:
    """Validate a result of any kind, and return it in the current format and its usual order."""
    kind = kind_of(dataset)
    version = dataset.attrs.get("format_version")
    if not isinstance(version, int | np.integer):
        raise InputError("not a bjlab dataset: it has no format_version")
    if version > FORMAT_VERSION:
        raise InputError(
            f"its format {version} is newer than this bjlab's, {FORMAT_VERSION}; upgrade bjlab"
        )
    from .migration import migrate  # It imports counting, which quick commands need not wait for.

    return views_of(kind).kind.checked(migrate(dataset))
