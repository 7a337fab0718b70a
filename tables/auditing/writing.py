"""A log of play as CSV or JSON Lines, either of which may be gzipped. It is written in parts."""

import csv
import errno
import gzip
import io
import sys
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing, nullcontext, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..files import ensure_writable, replacing
from ..lazy import pd
from ..write.text import csv_text

Columns = Mapping[str, Sequence[Any]]  # Some rows of a log, by the title of each column

STANDARD_OUTPUT = Path("-")

_EXTENSIONS = (".csv", ".jsonl", ".csv.gz", ".jsonl.gz")
_COMPRESSION_LEVEL = 6


def write_logs(
    parts: Iterable[Columns], paths: Sequence[Path], *, has_users_text: bool = True
) -> dict[Path, str]:
    """Add each part to every file as it comes, and return why any file could not be written.

    Without `has_users_text`, no field is made safe for a spreadsheet, which saves time.
    """
    failures = {}
    with ExitStack() as stack:
        writers = {
            path: stack.enter_context(closing(_writer(path, has_users_text))) for path in paths
        }
        for part in chain([None], parts, [None]):  # None opens a writer, and then ends it.
            for path, writer in writers.items():
                try:
                    with suppress(StopIteration):  # It has just finished, or it failed earlier.
                        writer.send(part)
                except InputError as error:
                    failures[path] = str(error)
                except OSError as error:  # Of the standard output. The files are still written.
                    if len(writers) == 1:
                        raise
                    # A reader that has left is no failure. Windows may report that as EINVAL.
                    if not (isinstance(error, BrokenPipeError) or error.errno == errno.EINVAL):
                        failures[path] = f"cannot write the standard output: {error.strerror}"
    return failures


def ensure_log_writable(path: Path) -> None:
    """Fail now, before the work, if `write_logs` would fail later."""
    _extension_of(path)
    ensure_writable(path)


def _writer(path: Path, has_users_text: bool) -> Generator[None, Columns | None, None]:
    """Write one file. Send None to open it, then each part, and None to put it in place."""
    is_piped = path == STANDARD_OUTPUT
    extension = ".csv" if is_piped else _extension_of(path)
    opened = nullcontext(sys.stdout.buffer) if is_piped else replacing(path)
    with opened as file, ExitStack() as stack:
        if extension.endswith(".gz"):
            file = stack.enter_context(gzip.GzipFile("", "wb", _COMPRESSION_LEVEL, file, mtime=0))
        is_first = True
        while (part := (yield)) is not None:
            if extension.startswith(".csv"):
                text = _as_csv(part, header=is_first, has_users_text=has_users_text)
            else:
                text = pd.DataFrame(part).to_json(orient="records", lines=True, double_precision=15)
            file.write(str(text).encode())
            is_first = False


def _as_csv(part: Columns, *, header: bool, has_users_text: bool) -> str:
    """Spell out rows without pandas, which takes longer to import than a log takes to deal."""
    rows = zip(*(part[title] for title in part), strict=True)
    if has_users_text:
        rows = (map(_safe_field, row) for row in rows)
    text = io.StringIO()
    csv.writer(text).writerows(chain([list(part)], rows) if header else rows)
    return text.getvalue()


def _safe_field(value: object) -> object:
    return csv_text(value) if isinstance(value, str) else value


def _extension_of(path: Path) -> str:
    for extension in _EXTENSIONS:
        if path.name.lower().endswith(extension):
            return extension
    raise InputError(f"cannot write {path}: its extension must be one of {' '.join(_EXTENSIONS)}")
