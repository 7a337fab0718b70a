"""Reading and writing files so that a failure names its cause and destroys nothing."""

import filecmp
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from .errors import InputError, of_kind

PathLike = str | os.PathLike[str]


class DefaultPath(type(Path())):  # `Path` itself cannot be subclassed before Python 3.12.
    """An output that the user did not name. Writing it never destroys a file with other content."""

    kept_as: Path | None = None  # Where the last write moved the file that had this name


def checked_path(path: PathLike) -> Path:
    of_kind("a path", path, str | os.PathLike, "text or a Path")
    return Path(path)


def is_same_file(path: PathLike, other: PathLike) -> bool:
    """Whether both lead to one file that exists, by any spelling or link."""
    try:
        return checked_path(path).samefile(checked_path(other))
    except OSError:
        return False


def read_bytes(path: PathLike, limit: int) -> bytes:
    """Read a whole file, or refuse it if it has more than `limit` bytes."""
    content = bytearray()
    try:
        with checked_path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size  # A pipe claims none, and is measured as read.
            while size <= limit and (chunk := file.read(2**20)):
                content += chunk
                size = max(size, len(content))
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    if size > limit:
        raise InputError(f"{path} is larger than the limit of {limit // 10**6:,} MB")
    return bytes(content)


def ensure_writable(path: PathLike) -> None:
    """Fail now, before the work, if `write_bytes` would fail later."""
    with _draft_beside(path) as (_, target):
        if target.exists():
            target.open("r+b").close()  # Windows refuses this while Excel, say, holds the file.


def write_bytes(path: PathLike, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """Open a file to write, which takes the place of `path` only once it is whole.

    The old file at a `DefaultPath` is kept beside it, unless the new one is the same.
    """
    with _draft_beside(path) as (draft, target):
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        try:
            if isinstance(path, DefaultPath):
                path.kept_as = _move_aside(Path(path)) if _differs(target, draft) else None
            draft.replace(target)
        except PermissionError as error:  # Another program opened the target during the work.
            kept = draft.rename(target.with_name(f"new-{secrets.token_hex(3)}-{target.name}"))
            raise InputError(
                f"cannot write {path}: {_reason(error)}. The result is kept in {kept}"
            ) from error


@contextmanager
def writing_to(path: PathLike) -> Iterator[None]:
    """Turn any `OSError` in the block into an `InputError` that names the file."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot write {path}: {_reason(error)}") from error


@contextmanager
def blaming(path: PathLike) -> Iterator[None]:
    """Put the file's name before the message of any `InputError` in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


@contextmanager
def _draft_beside(path: PathLike) -> Iterator[tuple[Path, Path]]:
    """Yield a new empty file, and the one that `path` leads to. The first is deleted afterwards."""
    # A link with a default name is itself moved aside, and what it leads to is left alone.
    target = Path(path if isinstance(path, DefaultPath) else os.path.realpath(checked_path(path)))
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    with writing_to(path):
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {Path(path).parent}")
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise InputError(f"cannot write {path}: it is read-only or not an ordinary file")
        try:
            draft.touch()
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)


def _differs(old: Path, new: Path) -> bool:
    """Whether there is something at `old` that would be lost if `new` took its name."""
    return old.is_symlink() or (old.exists() and not filecmp.cmp(old, new, shallow=False))


def _move_aside(path: Path) -> Path:
    """Rename `hands.csv` to `hands.old-1.csv`, or to the first such name that is free."""
    spare = _reserve_name_beside(path)
    try:
        return path.replace(spare)
    except OSError:
        spare.unlink()
        raise


def _reserve_name_beside(path: Path) -> Path:
    """Make an empty file under a free name, so that no other run can take that name."""
    number = 1
    while True:
        spare = path.with_stem(f"{path.stem}.old-{number}")
        try:
            spare.touch(exist_ok=False)
            return spare
        except FileExistsError:
            number += 1


def _reason(error: OSError) -> str:
    hint = " (is it open in another program?)" if isinstance(error, PermissionError) else ""
    return f"{error.strerror or error}{hint}"
