"""A command's files: tried before the work starts, and written after it.

A file that the user named is replaced. Any other is a `DefaultPath`, whose old file is kept.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from ..tables import InputError
from ..tables.files import DefaultPath, is_same_file
from .terminal import note

if TYPE_CHECKING:
    from ..tables.reporting import Result
    from ..tables.write.report.document import Report

Failures = Mapping[Path, str]  # Why each file could not be written


def prepare(
    kind: str | None, paths: Sequence[Path], *, inputs: Sequence[str | Path | None] = ()
) -> None:
    """Refuse a path that cannot be written, or that is one of the command's own `inputs`.

    `kind` names the dataset that the command makes. It is None for a record.
    """
    for path in paths:
        from ..tables.exporting import ensure_exportable  # Only -o needs the writers.

        ensure_exportable(kind, path)
        refuse_input(path, inputs)


def refuse_input(path: Path, inputs: Sequence[str | Path | None]) -> None:
    if any(source and is_same_file(source, path) for source in inputs):
        raise InputError(f"{path} is this command's input: name another file with -o")


def writing(
    result: Result, paths: Sequence[Path], *, values: bool = False
) -> AbstractContextManager[None]:
    """Write every file that can be, let the block print the result, and only then fail."""
    return writing_each(dict.fromkeys(paths, result), values=values)


def writing_each(
    results: Mapping[Path, Result | Report], *, values: bool = False
) -> AbstractContextManager[None]:
    """Write a result to each file, let the block print, and only then fail."""

    def export_all() -> Failures:
        failures = {}
        for path, result in results.items():
            from ..tables.exporting import export  # Only -o needs the writers.

            try:
                export(result, path, values=values and path.suffix.lower() == ".csv")
            except InputError as error:
                failures[path] = str(error)
        return failures

    return write_now_and_fail_after(export_all, list(results))


@contextmanager
def write_now_and_fail_after(
    write: Callable[[], Failures], paths: Sequence[Path]
) -> Iterator[None]:
    """Call `write`, say what became of each file, let the block print, and only then fail."""
    existed = {path: path.exists() for path in paths}
    failures = write()
    for path in existed:  # After all the writing, since a note fails on a closed pipe
        if path in failures:
            note(f"Could not write {path}")
        else:
            note_written(path, existed=existed[path])
    yield
    if failures:
        raise InputError("; ".join(failures.values()))


def note_written(path: Path, *, existed: bool) -> None:
    """Say that a file was written, and what became of one that `existed` under its name."""
    if not isinstance(path, DefaultPath):
        note(f"Replaced {path}" if existed else f"Wrote {path}")
    elif path.kept_as:
        note(f"Wrote {path}, and kept the old file as {path.kept_as}")
    else:
        note(f"Wrote {path}")
