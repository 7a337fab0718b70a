"""A log's columns of text, streamed in batches from CSV, JSON Lines, a DataFrame or dicts.

It is for files that programs write, which may be gzipped, and far too long for `sheets` to hold.
"""

from __future__ import annotations

import gzip
import io
import math
import os
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from itertools import chain, islice, product
from typing import Any, NamedTuple

from ..errors import InputError
from ..files import PathLike, blaming, checked_path
from ..lazy import pd
from .assumptions import warn_of
from .log_amounts import refuse_parted_amounts
from .log_header import Header
from .record_batches import Batch, Keys, csv_batches, dict_batches, frame_batches, json_batches
from .text import DELIMITERS, as_text, csv_rows, plain_text, quoted

_GZIP = b"\x1f\x8b"
_LINES_TO_HEADER = 20
_LONGEST_LINE = 10**5
_LONGEST_PATH = 4096
_CHUNK = 2**14  # Characters, so few that only a chunk's last line can be too long
_LARGEST_NUMBER = 1e15
_THOUSANDS = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[,. '])\d{3}(?P<rest>(\1\d{3})*((?!\1)[.,]\d*)?)"
)


class Records(NamedTuple):
    titles: dict[str, str]  # What the file calls each column that is read, in the order of a row's
    batches: Iterator[Batch]
    delimiter: str = ""
    share_read: Callable[[Batch], float] = lambda _: 0.0  # Of the whole, once it has given a batch


@contextmanager
def open_records(path: PathLike, header: Header) -> Iterator[Records]:
    """Within this, the message of an `InputError` starts with the name of the file."""
    is_piped = is_standard_input(path)
    name = "standard input" if is_piped else str(path)
    if ("\n" in name or len(name) > _LONGEST_PATH) and not os.path.lexists(path):
        raise InputError(f"{quoted(name)} is not the name of a file: write such text to one")
    try:
        with open(0 if is_piped else path, "rb", closefd=not is_piped) as file, blaming(name):
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            content = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
            with as_text(content, _whole_lines(content.peek(_CHUNK))) as text:
                records = _text_records(_chunks(text), header)
                yield records._replace(share_read=lambda _: file.tell() / size if size else 0.0)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', 0) or error}") from error


def is_standard_input(path: PathLike) -> bool:
    return str(checked_path(path)) == "-"


@contextmanager
def open_dicts(dicts: Iterable[Any], header: Header) -> Iterator[Records]:
    titles, keys = _by_own_keys(header)
    size = len(dicts) if isinstance(dicts, Sized) else math.inf
    batches = dict_batches(iter(dicts), keys, header.paths)
    yield Records(titles, batches, share_read=lambda batch: batch.lines[-1] / size)


@contextmanager
def open_frame(frame: pd.DataFrame, header: Header) -> Iterator[Records]:
    titles = list(map(str, frame.columns))
    places = header.places(titles)
    named = {column: titles[place] for column, place in places.items()}
    batches = frame_batches(frame, list(places.values()))
    yield Records(named, batches, share_read=lambda batch: (batch.lines[-1] - 1) / len(frame))


def parse_number(text: str, doubtful: str = "") -> float:
    """`-1.5`, `-1,5`, `-1,500.0`, `-1.500,0`, `15-` or `($15.00)`.

    In `1,500` the mark is a decimal point, unless it is among the `doubtful`, which are refused.
    """
    digits = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", re.sub(" ?[$€£] ?", "", plain_text(text)))
    if found := _THOUSANDS.fullmatch(digits):
        if found["rest"] or found["mark"] not in ",.":
            digits = digits.replace(found["mark"], "")
        elif found["mark"] in doubtful:
            whole = int(digits.replace(found["mark"], ""))
            raise InputError(
                f"{quoted(text)} could be either of two numbers: write {whole} or {whole / 1000:g}"
            )
    number = math.nan
    with suppress(ValueError):
        number = float(digits.replace(",", "."))
    if not abs(number) <= _LARGEST_NUMBER:
        raise InputError(f"{quoted(text)} is not a plain number, such as -1 or 1.5")
    return number


def _whole_lines(start: bytes) -> bytes:
    """The bytes as far as their last line break, so that no character is cut in two."""
    end = start.rfind(b"\n") + 1
    return start[: end - end % 2] or start


def _chunks(text: io.TextIOWrapper) -> Iterator[str]:
    """Whole lines, without code fences, or the byte-order marks of files that were joined."""
    while chunk := text.read(_CHUNK) + text.readline(2 * _LONGEST_LINE):
        chunk = chunk.replace("\ufeff", "")
        yield re.sub(r"(?m)^ *`{3,}\w* *$", "", chunk) if "`" in chunk else chunk


def _lines(chunks: Iterable[str]) -> Iterator[list[str]]:
    """Those of each chunk."""
    last = 0
    for lines in (io.StringIO(chunk).readlines() for chunk in chunks if chunk):
        last += len(lines)
        if len(lines[-1]) > _LONGEST_LINE:
            raise InputError(f"line {last} is longer than {_LONGEST_LINE:,} characters")
        yield lines


def _text_records(chunks: Iterator[str], header: Header) -> Records:
    start = next(chunks, "")
    if not start.strip():
        raise InputError("line 1, column 1: the file is empty")
    if "\0" in start:
        raise InputError("this is not text; save it as CSV")
    if re.match(r"\s*\[\s*\{", start):
        raise InputError("line 1, column 1: this is a JSON array; write one object on each line")
    lines = chain.from_iterable(_lines(chain([start], chunks)))
    is_json = re.match(r"(\s*(//|#).*\n)*\s*\{", start)  # Even below comments, which it refuses
    return (_json_records if is_json else _csv_records)(lines, header)


def _csv_records(lines: Iterator[str], header: Header) -> Records:
    """The header is the first line with the columns that are required, or else with the most."""
    top = list(islice(lines, _LINES_TO_HEADER))

    def aptness(choice: tuple[int, str]) -> float:
        line, delimiter = choice
        fields = top[line].replace('"', "").split(delimiter)
        columns = header.find(fields)
        if not header.missing(columns):
            return math.inf
        return 0 if any(map(str.isdigit, fields)) else len(columns)  # A row may hold "Win".

    above, delimiter = max(product(range(len(top)), DELIMITERS), key=aptness)
    lines = chain(top[above:], lines)
    end, titles = next(csv_rows(lines, delimiter, above))
    with blaming(f"line {above + 1}"):
        places = header.places(titles)
    skipped = (line.rstrip(f"{delimiter}\n").split(delimiter) for line in top[:above])
    if any(len(fields) >= len(places) for fields in skipped):  # A title is shorter than a row.
        warn_of([f"What stands above the header in line {above + 1} is not read."])
    named = {column: titles[place].strip() for column, place in places.items()}
    read = partial(csv_batches, lines, end, delimiter, titles)
    if delimiter == ",":
        return Records(named, refuse_parted_amounts(read, places, len(titles)), delimiter)
    return Records(named, read([*places.values()]), delimiter)


def _json_records(lines: Iterator[str], header: Header) -> Records:
    titles, keys = _by_own_keys(header)
    return Records(titles, json_batches(lines, keys, header.paths))


def _by_own_keys(header: Header) -> tuple[dict[str, str], Keys]:
    """Each object is read by its own keys. Only the first must have those that are required."""
    titles = {column: column for column in header.columns}
    seen: set[str] = set()

    @lru_cache(maxsize=256)
    def keys(object_keys: tuple[str, ...]) -> list[str | None]:
        places = header.places(list(map(str, object_keys)), seen)
        key_of = {column: object_keys[place] for column, place in places.items()}
        seen.update(key_of)
        titles.update(key_of)
        return [key_of.get(column) for column in titles]

    return titles, keys
