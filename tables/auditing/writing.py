"""A log of play as CSV or JSON Lines, either of which may be gzipped. It is written in parts."""

from __future__ import annotations

import errno
import gzip
import sys
from collections.abc import Generator, Iterable, Sequence
from contextlib import ExitStack, closing, nullcontext, suppress
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..files import ensure_writable, replacing
from ..lazy import pd
from ..write.formats import csv_bytes

STANDARD_OUTPUT = Path("-")

_ENDINGS = (".csv", ".jsonl", ".csv.gz", ".jsonl.gz")


def write_logs(
    parts: Iterable[pd.DataFrame], paths: Sequence[Path], *, is_trusted: bool = False
) -> dict[Path, str]:
    """Add each part to every file as it comes. Returns why any could not be written.

    `is_trusted` says that the parts hold no user's text, which saves a look at every field.
    """
    failures = {}
    with ExitStack() as stack:
        writers = {path: stack.enter_context(closing(_writer(path, is_trusted))) for path in paths}
        for part in chain([None], parts, [None]):
            for path, writer in writers.items():
                try:
                    with suppress(StopIteration):  # It has just finished, or it failed earlier.
                        writer.send(part)
                except InputError as error:
                    failures[path] = str(error)
                except OSError as error:  # Of the standard output, which must cost no file
                    if len(writers) == 1:
                        raise
                    # A reader that has left is no failure. Windows may report that as EINVAL.
                    if not (isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL):
                        failures[path] = f"cannot write the standard output: {error.strerror}"
    return failures


def ensure_log_writable(path: Path) -> None:
    """Fail now, before the work, if `write_logs` would fail later."""
    _ending_of(path)
    ensure_writable(path)


def _writer(path: Path, is_trusted: bool) -> Generator[None, pd.DataFrame | None, None]:
    """It is sent None to open the file, then each part, and None to put the file in place."""
    is_piped, is_first = path == STANDARD_OUTPUT, True
    ending = ".csv" if is_piped else _ending_of(path)
    opened = nullcontext(sys.stdout.buffer) if is_piped else replacing(path)
    with opened as file, ExitStack() as stack:
        if ending.endswith(".gz"):
            file = stack.enter_context(gzip.GzipFile("", "wb", 6, file, mtime=0))
        while (part := (yield)) is not None:
            if ending.startswith(".csv"):
                file.write(csv_bytes(part, header=is_first, is_trusted=is_trusted))
            else:
                text = part.to_json(orient="records", lines=True, double_precision=15)
                file.write(str(text).encode())
            is_first = False


def _ending_of(path: Path) -> str:
    for ending in _ENDINGS:
        if path.name.lower().endswith(ending):
            return ending
    raise InputError(f"cannot write {path}: its extension must be one of {' '.join(_ENDINGS)}")
