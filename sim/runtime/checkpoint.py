"""A folder of finished batches, from which an interrupted run goes on.

Each result is a file named by the hash of bjlab's version and of the batch, which holds its rules,
settings and random key. Other work therefore has other names, and can share the folder.
"""

import io
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from ...tables.errors import InputError
from ...tables.files import PathLike, checked_path, ensure_writable, write_bytes
from ...tables.lazy import joblib
from ...tables.results.schema import version

Arrays = tuple[np.ndarray, ...]
Batch = Callable[[], Arrays]


class Checkpoint:
    """A folder in which batches' results are kept, and looked for."""

    def __init__(self, folder: PathLike) -> None:
        self._folder = checked_path(folder)
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot keep a checkpoint in {folder}: {error.strerror}") from error
        # The folder may hold the user's own files, so the name is one that only bjlab would give.
        self._seed_file = self._folder / "bjlab-seed.txt"
        ensure_writable(self._seed_file)

    def keep_seed(self, new: int) -> int:
        """Return the folder's seed, storing `new` if it has none, so that a rerun needs no seed."""
        try:
            return abs(int(self._seed_file.read_text()))
        except (OSError, ValueError):
            write_bytes(self._seed_file, f"{new}\n".encode())
            return new

    def resume(
        self, batches: Iterable[Batch], run: Callable[[Iterable[Batch]], Iterable[Arrays]]
    ) -> Generator[Arrays, None, None]:
        """Yield the results of `run(batches)`, reading those that are kept and keeping the rest."""
        unsaved: deque[Path | None] = deque()  # For each batch, the file to write, if any

        def recall(batch: Batch) -> Batch:
            path = self._path_of(batch)
            result = _read(path)
            if result is None:
                unsaved.append(path)
                return batch
            unsaved.append(None)
            return partial(tuple, result)  # A batch that only hands back the kept result

        for result in run(map(recall, batches)):
            if path := unsaved.popleft():
                _write(path, result)
            yield result

    @contextmanager
    def recalling(self, run: Callable[[Batch], Arrays]) -> Iterator[Callable[[Batch], Arrays]]:
        """Yield a `run` that reads and keeps results, for threads that take one batch at a time.

        None of them writes after the block, since the process may then end in the middle of a file.
        """
        writing = threading.Lock()
        has_ended = threading.Event()

        def recall_or_run(batch: Batch) -> Arrays:
            path = self._path_of(batch)
            if (result := _read(path)) is None:
                result = run(batch)
                with writing:
                    if not has_ended.is_set():
                        _write(path, result)
            return result

        try:
            yield recall_or_run
        finally:
            has_ended.set()
            with writing:  # Wait for any file that is being written.
                pass

    def _path_of(self, batch: Batch) -> Path:
        return self._folder / f"{joblib.hash((version(), batch), 'sha1')}.npz"


def _write(path: Path, result: Arrays) -> None:
    archive = io.BytesIO()
    np.savez_compressed(archive, *result)
    write_bytes(path, archive.getvalue())


def _read(path: Path) -> Arrays | None:
    """Read the arrays in a file, or return None if it is missing or not whole."""
    try:
        with path.open("rb") as file, np.load(file) as archive:
            return tuple(archive[name] for name in archive.files) or None
    except Exception:  # zipfile, zlib and numpy each have their own errors for damage.
        return None
