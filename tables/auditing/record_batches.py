"""Rows of text gathered into batches, in which each column holds each of its texts once."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, count, islice
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from ..errors import InputError, a_kind_of
from ..lazy import pd
from ..read.text import csv_rows

T = TypeVar("T", bound=Hashable)
U = TypeVar("U", bound=Hashable)
Row = tuple[int, Sequence[str | None]]  # Its line, and the text of each column that is read
Keys = Callable[[tuple[str, ...]], list[str | None]]  # From a line's keys, that of each column

BATCH = 2**16  # Rows
_MOST_TEXT = 2**23  # Characters in a batch, however wide its rows
_PIECE = 128  # So few rows stay in the processor's cache, and never wake the garbage collector.
_DECODER = json.JSONDecoder()
_AMOUNTS = ("net", "bet", "total_bet")
_BEFORE_COMMA = re.compile(r"[^\w.]*([1-9]\d{0,2})")
_AFTER_COMMA = re.compile(r"(\d{3})(\.\d*)?\W*")
_NUMBER = re.compile(r"\W*?(?P<padding>0(?=\d))?\d+(?P<point>\.\d*)?\W*")


@dataclass(frozen=True)
class Coded(Generic[T]):
    """A column of the items `values[code] for code in codes`, so each value is worked on once."""

    values: list[T]  # No two are equal.
    codes: np.ndarray

    def __getitem__(self, place: int) -> T:
        return self.values[self.codes[place]]

    def __iter__(self) -> Iterator[T]:
        return map(self.values.__getitem__, self.codes.tolist())

    def map(self, function: Callable[[T], U]) -> Coded[U]:
        results = coded(map(function, self.values))
        return Coded(results.values, results.codes[self.codes])

    def array(self) -> np.ndarray:
        return np.array(self.values)[self.codes]


def coded(items: Iterable[T]) -> Coded[T]:
    code_of = defaultdict(count().__next__)
    codes = np.fromiter(map(code_of.__getitem__, items), int)
    return Coded(list(code_of), codes)


def zipped(*columns: Coded[Any]) -> Coded[tuple[Any, ...]]:
    """Zip columns into one of tuples."""
    shape = [len(column.values) for column in columns]
    keys = np.ravel_multi_index([column.codes for column in columns], shape)
    distinct, codes = np.unique(keys, return_inverse=True)
    parts = map(Coded, [column.values for column in columns], np.unravel_index(distinct, shape))
    return Coded(list(zip(*parts, strict=True)), codes)


class Batch(NamedTuple):
    lines: Sequence[int]
    texts: list[Coded[Any]]  # [column that is read]. None is for a key that a line of JSON lacks.


def csv_batches(
    lines: Iterator[str], above: int, delimiter: str, header: list[str], places: list[int]
) -> Iterator[Batch]:
    """Read the columns at `places` of the rows below a header that ends at line `above`."""
    pick = itemgetter(*places)

    def untidy_rows(block: list[str]) -> Iterator[Row]:
        """Yield the rows that start in the block. The last may run on past it."""
        nonlocal above
        last = above + len(block)
        for line, row in csv_rows(chain(block, lines), delimiter, above):
            if any(row) and row != header:  # Files that were joined repeat their header.
                fields = row if len(row) == len(header) else _fitted(line, row, len(header))
                yield line, pick(fields)
            if line >= last:
                above = line
                return

    while block := _next_block(lines):
        if texts := _tidy_columns(block, delimiter, header, places):
            yield Batch(range(above + 1, above + 1 + len(block)), texts)
            above += len(block)
        elif batch := _batch_of(untidy_rows(block)):
            yield batch


def json_batches(lines: Iterator[str], keys: Keys, paths: Sequence[str]) -> Iterator[Batch]:
    numbers = count(1)
    while block := _next_block(lines):
        numbered = zip(block, numbers, strict=False)
        rows = (_json_row(n, text, keys, paths) for text, n in numbered if text.strip())
        if batch := _batch_of(rows):
            yield batch


def dict_batches(dicts: Iterator[Any], keys: Keys, paths: Sequence[str]) -> Iterator[Batch]:
    """Read dicts, numbered as the lines of their JSON would be, from 1."""
    rows = (_dict_row(line, fields, keys, paths) for line, fields in enumerate(dicts, 1))
    while batch := _batch_of(islice(rows, BATCH)):
        yield batch


def frame_batches(frame: pd.DataFrame, places: list[int]) -> Iterator[Batch]:
    """Read a DataFrame, with its rows numbered as the lines of its CSV would be, from 2."""
    for start in range(0, len(frame), BATCH):
        part = frame.iloc[start : start + BATCH, places].astype(object)
        texts = [coded(map(_as_text, cells)) for cells in part.where(part.notna(), "").to_numpy().T]
        yield Batch(range(start + 2, start + 2 + len(part)), texts)


def _next_block(lines: Iterator[str]) -> list[str]:
    block = []
    size = 0
    while len(block) < BATCH and size < _MOST_TEXT and (piece := list(islice(lines, _PIECE))):
        block += piece
        size += sum(map(len, piece))
    return block


def _batch_of(rows: Iterator[Row]) -> Batch | None:
    """Gather rows, and code their texts a piece at a time, while they are still in the cache."""
    lines = []
    codes = defaultdict(list)
    code_of = defaultdict(lambda: defaultdict(count().__next__))
    while piece := list(islice(rows, _PIECE)):
        piece_lines, fields = zip(*piece, strict=True)
        lines += piece_lines
        for column, texts in enumerate(zip(*fields, strict=True)):
            codes[column] += map(code_of[column].__getitem__, texts)
    texts = [Coded(list(code_of[at]), np.array(items)) for at, items in codes.items()]
    return Batch(lines, texts) if lines else None


def _tidy_columns(
    block: list[str], delimiter: str, header: list[str], places: list[int]
) -> list[Coded[str]] | None:
    """Read a block by NumPy, twice as fast as `csv`. Return None if any line is no plain row."""
    if block[0].isspace() or block[-1].count('"') % 2 or f'{delimiter} "' in "".join(block):
        return None
    codes = {place: defaultdict(count().__next__) for place in places}
    try:
        rows = np.loadtxt(
            block,
            [(str(place), int if place in codes else "U1") for place in range(len(header))],
            comments=None,
            delimiter=delimiter,
            converters={place: code_of.__getitem__ for place, code_of in codes.items()},
            ndmin=1,
            quotechar='"',
        )
    except ValueError:
        return None
    # An empty row, or the header again, would show in every column.
    has_only_data = any(
        {"", header[at].strip()}.isdisjoint(map(str.strip, codes[at])) for at in places
    )
    if len(rows) < len(block) or not has_only_data:
        return None
    return [Coded(list(codes[place]), rows[str(place)]) for place in places]


def _fitted(line: int, row: list[str], width: int) -> list[str]:
    """Fit a row to the header's width. Only empty fields may be missing or left over."""
    if any(row[width:]):
        remedy = "quote any field that holds a separator"
        raise InputError(f"line {line}: column {width + 1} is past the header's last: {remedy}")
    return (row + [""] * width)[:width]


def _json_row(line: int, text: str, keys: Keys, paths: Sequence[str]) -> Row:
    try:
        fields = _DECODER.decode(text)
        if isinstance(fields, dict):
            return line, _texts(fields, keys, paths)
    except json.JSONDecodeError as error:
        place = f"line {line}, column {error.pos + 1}"
        raise InputError(f"{place}: this is not one whole JSON object") from error
    except RecursionError:
        raise InputError(f"line {line}: a value is nested too deeply") from None
    except ValueError as error:  # Of its keys, or of a number with thousands of digits
        raise InputError(f"line {line}: {error}") from error
    raise InputError(f"line {line}, column 1: this is not a JSON object")


def _dict_row(line: int, fields: object, keys: Keys, paths: Sequence[str]) -> Row:
    if not isinstance(fields, Mapping):
        raise InputError(f"line {line}: a round is a dict, not {a_kind_of(fields)}")
    try:
        return line, _texts(fields, keys, paths)
    except InputError as error:
        raise InputError(f"line {line}: {error}") from error


def _texts(fields: Mapping[str, Any], keys: Keys, paths: Sequence[str]) -> list[str | None]:
    for path in paths:
        with suppress(LookupError):
            fields = {path: _nested(fields, path.split(".")), **fields}
    return [key and _as_text(fields[key]) for key in keys(tuple(fields))]


def _nested(value: Any, path: list[str]) -> Any:
    """Follow a path. In a list, a number picks one item, and a key is looked up in every item."""
    if not path:
        return value
    if isinstance(value, Mapping):
        return _nested(value[path[0]], path[1:])
    if not isinstance(value, list | tuple):
        raise KeyError(path[0])
    if path[0].isdecimal():
        return _nested(value[int(path[0])], path[1:])
    return [_nested(item, path) for item in value]


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, (list, tuple, np.ndarray)):
        return f"[{','.join(map(_as_text, value))}]"
    return "" if value is None else str(value)


def refuse_parted_amounts(
    read: Callable[[list[int]], Iterator[Batch]], places: Mapping[str, int], width: int
) -> Iterator[Batch]:
    """`read` the columns at `places`, and refuse a row in which `-1,500.0` became two fields.

    If the row omits its last field too, counting fields is not enough. But then one of the two
    fields, or the last, has a kind of number (whole, decimal, padded) that other rows lack there.
    """
    amounts = [places[column] for column in _AMOUNTS if column in places]
    heads = [place for place in amounts if place < width - 1]  # Where a parted one could start
    watched = {other for place in heads for other in (place, place + 1, width - 1)}
    wanted = list(dict.fromkeys([*places.values(), *watched]))
    usual = defaultdict(lambda: {""})  # [place]: the kinds of number in rows that are not suspect
    for batch in read(wanted):
        columns = dict(zip(wanted, batch.texts, strict=True))
        parted_at = np.full(len(batch.lines), -1)  # [row]: the suspect amount's place, or -1
        for place in sorted(heads, reverse=True):
            pair = columns[place], columns[place + 1]
            parted_at[_may_be_one_number(*pair, both_amounts=place + 1 in amounts)] = place
        is_suspect = parted_at >= 0
        if is_suspect.any() or not usual:
            unusual = [_unusual_rows(columns[at], is_suspect, usual[at]) for at in watched]
            if (row := min(chain(*unusual), default=None)) is not None:
                place = int(parted_at[row])
                head = columns[place][row]
                tail = columns[place + 1][row]
                raise InputError(
                    f"line {batch.lines[row]}, column {place + 1}: {head},{tail} fills two fields: "
                    f"quote it, or leave out its comma. If it is two numbers, write {head}.0,{tail}"
                )
        yield Batch(batch.lines, batch.texts[: len(places)])


def _may_be_one_number(heads: Coded[str], tails: Coded[str], *, both_amounts: bool) -> np.ndarray:
    """Mark each row whose two fields could be the thousands and the rest of one number."""

    def digits(column: Coded[str], pattern: re.Pattern[str]) -> np.ndarray:
        matches = map(pattern.fullmatch, column.values)
        return np.array([int(match[1]) if match else -1 for match in matches])[column.codes]

    thousands = digits(heads, _BEFORE_COMMA)
    rest = digits(tails, _AFTER_COMMA)
    alike_in_size = (rest >= 100) & (rest <= 10 * thousands)  # As are a bet and its net: 100,150
    return (thousands > 0) & (rest >= 0) & ~(both_amounts & alike_in_size)


def _unusual_rows(column: Coded[str], is_suspect: np.ndarray, usual: set[str]) -> np.ndarray:
    """Find suspect rows with a kind of number that no other has, and add to the `usual` kinds."""
    kinds = column.map(_kind_of_number)
    usual.update(Coded(kinds.values, np.unique(kinds.codes[~is_suspect])))
    return np.flatnonzero(~kinds.map(usual.__contains__).array())


def _kind_of_number(text: str) -> str:
    if not (number := _NUMBER.fullmatch(text)):
        return ""
    return "padded" if number["padding"] else "decimal" if number["point"] else "whole"
