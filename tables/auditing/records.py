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
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sized
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from difflib import get_close_matches
from functools import lru_cache, partial
from itertools import chain, islice, product
from typing import Any, NamedTuple

from ..errors import InputError, of_kind, one_of
from ..files import PathLike, blaming, checked_path
from ..lazy import pd
from ..read.assumptions import warn_of
from ..read.text import DELIMITERS, as_text, csv_rows, plain_text, plain_title, quoted
from .record_batches import (
    Batch,
    Keys,
    csv_batches,
    dict_batches,
    frame_batches,
    json_batches,
    refuse_parted_amounts,
)

_SPELLINGS = {  # Patterns for a `plain_title`, with spaces between them and the most apt first
    "dealer": "dealer dealerfinal",
    "hands": "hands playerfinal",
    "actions": "actions actionstaken",
    "net": "net win",
    "bet": "bet",
    "shoe": "shoe shoeid",
    "total_bet": "totalbet (total|final)(bet|stake|wager)",
}
_NEARLY = {  # Part of a title that suggests a column which a log may do without
    "actions": "action|move|decision|choice|^plays?$",
    "bet": "bet|wager|stake",
    "shoe": "shoe|shuffle",
}
_REQUIRED = {  # Each with what to say if it is missing
    "dealer": "An upcard and a total are not enough: it needs all the dealer's cards. "
    "If each has a column, give --column dealer=card1+card2+card3",
    "hands": "If each card has a column, give --column hands=card1+card2+card3",
    "net": "The net is what a round won or lost, below 0 for a loss: an amount paid out is no net",
}
_STACKED = "This log has the column 'covers', as deal --cover writes: give --stacked for its cards."

_STDIN = 0  # Its file descriptor
_GZIP = b"\x1f\x8b"
_LINES_TO_HEADER = 20
_LONGEST_LINE = 10**5
_LONGEST_PATH = 4096
_CHUNK = 2**14  # Characters, so few that only a chunk's last line can be too long
_LARGEST_NUMBER = 1e15
# As in `1,500,000.25`: the `rest` has more groups after the same mark, and decimals after another.
_THOUSANDS = re.compile(
    r"[+-]?[1-9]\d{0,2}(?P<mark>[,. '])\d{3}(?P<rest>(\1\d{3})*((?!\1)[.,]\d*)?)"
)


class Header:
    """The columns of a log, once the user has `renamed` some.

    A hand that is named as `card1+card2` has `parts`, which are the columns `hands 1` and so on.
    """

    def __init__(self, renamed: Mapping[str, str], *, stacked: bool) -> None:
        for column in renamed:
            one_of("a column to rename", column, _SPELLINGS)
        self._required = [*renamed, *_REQUIRED]
        self._stacked = stacked
        self.names = {column: str(name) for column, name in renamed.items()}
        self.parts: dict[str, list[str]] = {}
        for column in ("dealer", "hands"):
            cards = [name.strip() for name in self.names.get(column, "").split("+")]
            if len(cards) > 1 and all(cards):
                self.parts[column] = [f"{column} {n}" for n in range(1, len(cards) + 1)]
                self.names.update(zip(self.parts[column], cards, strict=True))
        named = {column: re.escape(plain_title(name)) for column, name in self.names.items()}
        if len(set(named.values())) < len(named):
            raise InputError("--column names one of the log's columns twice")
        self.paths = [name for name in self.names.values() if "." in name]  # Into nested JSON
        usual = {column: titles for column, titles in _SPELLINGS.items() if column not in named}
        self.columns = named | usual  # The user's names are tried first.
        self._patterns = [
            (column, one) for column, several in self.columns.items() for one in several.split()
        ]
        self._match = lru_cache(maxsize=4096)(self._first_match)

    def find(self, titles: Iterable[str]) -> dict[str, list[int]]:
        """For each column that is there, find the titles that spell it most aptly."""
        matches = [(*match, at) for at, match in enumerate(map(self._match, titles)) if match]
        # A name's lowest rank comes last, and so is the one that stays.
        best = {name: rank for rank, name, _ in sorted(matches, reverse=True)}
        return {name: [at for rank, _, at in matches if rank == best[name]] for name in best}

    def missing(self, present: Collection[str]) -> list[str]:
        """List the columns, or parts of them, that are required or renamed but not `present`."""
        absent = [column for column in self._required if column not in present]
        return [part for c in absent for part in self.parts.get(c, [c]) if part not in present]

    def places(self, titles: list[str], seen: Collection[str] = ()) -> dict[str, int]:
        """Place each column, from left to right. Any that was `seen` before may be missing."""
        places = self.find(titles)
        for name, (_, *others) in places.items():
            if others:
                second = others[0] + 1
                raise InputError(f"column {second}: this is a second {name} column; keep one")
        if missing := self.missing({*places, *seen}):
            part = missing[0]
            column = part.split()[0]
            hint = "" if column in self.names else f". {_REQUIRED[column]}"
            raise InputError(
                f"there is no column {quoted(self.names.get(part, part))}. A log has "
                f"{', '.join(_REQUIRED)}; for another name, or a path in JSON such as "
                f"final.{column}, give --column {column}=NAME{hint}"
            )
        warn_of(self._near_misses(titles, [name for name in _NEARLY if name not in places]))
        if "covers" in titles and not self._stacked:
            warn_of([_STACKED])
        return {name: places[name][0] for name in sorted(places, key=places.__getitem__)}

    def _near_misses(self, titles: list[str], absent: list[str]) -> list[str]:
        """Make a note for each title that is not read, but may be meant for an `absent` column."""
        return [
            not_read(title, name)
            for title in titles
            if not self._match(title)
            for name in absent
            if re.search(_NEARLY[name], plain_title(title))
            or get_close_matches(plain_title(title), [name], n=1, cutoff=0.75)
        ]

    def _first_match(self, title: str) -> tuple[int, str] | None:
        for rank, (column, pattern) in enumerate(self._patterns):
            if re.fullmatch(pattern, plain_title(title)):
                return rank, column
        return None


def not_read(title: str, name: str) -> str:
    return f"The column {quoted(title.strip())} is not read. If it is meant as {name!r}, rename it."


class Records(NamedTuple):
    titles: dict[str, str]  # What the file calls each column that is read, in the order of a row's
    batches: Iterator[Batch]
    delimiter: str = ""
    share_read: Callable[[Batch], float] = lambda _: 0.0  # Of the whole, once it has given a batch


def open_log(log: Any, header: Header) -> AbstractContextManager[Records]:
    """Open a path, a DataFrame, or a list or an iterator of dicts."""
    if isinstance(log, str | os.PathLike):
        return _open_file(log, header)
    if isinstance(log, list | tuple | Iterator):
        titles, keys = _keys_by_line(header)
        size = len(log) if isinstance(log, Sized) else math.inf
        batches = dict_batches(iter(log), keys, header.paths)
        return nullcontext(Records(titles, batches, "", lambda batch: batch.lines[-1] / size))
    of_kind("a log", log, pd.DataFrame, "a path, a DataFrame or a list of dicts")
    places = header.places(list(map(str, log.columns)))
    titles = {column: str(log.columns[place]) for column, place in places.items()}
    batches = frame_batches(log, list(places.values()))  # Its first row is line 2, as in a CSV.
    return nullcontext(Records(titles, batches, "", lambda batch: (batch.lines[-1] - 1) / len(log)))


@contextmanager
def _open_file(path: PathLike, header: Header) -> Iterator[Records]:
    """Open a file. Within this, the message of an `InputError` starts with its name."""
    is_piped = is_standard_input(path)
    name = "standard input" if is_piped else str(path)
    if ("\n" in name or len(name) > _LONGEST_PATH) and not os.path.lexists(path):
        raise InputError(f"{quoted(name)} is not the name of a file: write such text to one")
    try:
        with open(_STDIN if is_piped else path, "rb", closefd=not is_piped) as file, blaming(name):
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0
            content = gzip.GzipFile(fileobj=file) if file.peek().startswith(_GZIP) else file
            with as_text(content, _whole_lines(content.peek(_CHUNK))) as text:
                records = _text_records(_chunks(text), header)
                yield records._replace(share_read=lambda _: file.tell() / size if size else 0.0)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', 0) or error}") from error


def is_standard_input(path: PathLike) -> bool:
    return str(checked_path(path)) == "-"


def parse_number(text: str, ambiguous: str = "") -> float:
    """Parse `-1.5`, `-1,5`, `-1,500.0`, `-1.500,0`, `15-` or `($15.00)`.

    In `1,500` the mark is a decimal point, unless it is among the `ambiguous`, which are refused.
    """
    amount = re.sub(" ?[$€£] ?", "", plain_text(text))
    digits = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", amount)  # `(15)` and `15-` are -15.
    if grouped := _THOUSANDS.fullmatch(digits):
        if grouped["rest"] or grouped["mark"] not in ",.":
            digits = digits.replace(grouped["mark"], "")
        elif grouped["mark"] in ambiguous:
            whole = int(digits.replace(grouped["mark"], ""))
            raise InputError(
                f"{quoted(text)} could be either of two numbers: write {whole} or {whole / 1000:g}"
            )
    number = math.nan
    with suppress(ValueError):
        number = float(digits.replace(",", "."))
    if math.isnan(number) or abs(number) > _LARGEST_NUMBER:
        raise InputError(f"{quoted(text)} is not a plain number, such as -1 or 1.5")
    return number


def _whole_lines(start: bytes) -> bytes:
    """Cut bytes at their last line break, so that no character is cut in two."""
    end = start.rfind(b"\n") + 1
    return start[: end - end % 2] or start  # An even length, in case it is UTF-16


def _chunks(text: io.TextIOWrapper) -> Iterator[str]:
    """Yield whole lines, without code fences, or the byte-order marks of files that were joined."""
    while chunk := text.read(_CHUNK) + text.readline(2 * _LONGEST_LINE):
        chunk = chunk.replace("\ufeff", "")
        yield re.sub(r"(?m)^ *`{3,}\w* *$", "", chunk) if "`" in chunk else chunk


def _lines(chunks: Iterable[str]) -> Iterator[list[str]]:
    """Yield the lines of each chunk, and refuse one that is too long."""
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
    if re.match(r"(\s*(//|#).*\n)*\s*\{", start):  # JSON, even below comments, which it refuses
        titles, keys = _keys_by_line(header)
        return Records(titles, json_batches(lines, keys, header.paths))
    return _csv_records(lines, header)


def _csv_records(lines: Iterator[str], header: Header) -> Records:
    """Read CSV. Its header is the first line with the required columns, or else with the most."""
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
    header_end, titles = next(csv_rows(lines, delimiter, above))
    with blaming(f"line {above + 1}"):
        places = header.places(titles)
    skipped = (line.rstrip(f"{delimiter}\n").split(delimiter) for line in top[:above])
    if any(len(fields) >= len(places) for fields in skipped):  # A title is shorter than a row.
        warn_of([f"What stands above the header in line {above + 1} is not read."])
    named = {column: titles[place].strip() for column, place in places.items()}
    read = partial(csv_batches, lines, header_end, delimiter, titles)
    if delimiter == ",":
        return Records(named, refuse_parted_amounts(read, places, len(titles)), delimiter)
    return Records(named, read([*places.values()]), delimiter)


def _keys_by_line(header: Header) -> tuple[dict[str, str], Keys]:
    """Match each object's own keys to the columns. Only the first must have the required ones."""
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
