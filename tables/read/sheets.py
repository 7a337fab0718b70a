"""Any file as rows of text, in which every field knows its place.

A text does not say what separates its fields. So its start is split in each way, and the reader
says which makes most sense.
"""

import gzip
import io
import json
import os
import re
import warnings
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from ..errors import InputError, of_kind
from ..files import PathLike, blaming, checked_path, read_bytes
from .text import (
    DELIMITERS,
    MAX_BYTES,
    MAX_COLUMNS,
    MAX_ROWS,
    PLAIN,
    as_text,
    csv_rows,
    plain_text,
    quoted,
)
from .workbook import read_workbook

_MAX_FIELDS = 3 * 10**6
_SAMPLE = 3000  # Characters
_LONG_SAMPLE = 200_000
_CLEAR_SCORE = 30  # A sample with less may hold only the prose above the rows.
_ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_COLOUR = re.compile(r"\x1b\[[\d;]*m")  # In what was captured from a terminal
_WORD = re.compile(r"[^\s|]+")
_PHRASE = re.compile(r"[^\s|]+(?: [^\s|]+)*")  # Two spaces end it.


@dataclass(frozen=True)
class Spreadsheet(os.PathLike[str]):
    """The path of a chart, a list of indices or a table of EVs, with its sheet or its columns.

    It may be given wherever such a path may.

    Args:
        path: The file.
        sheet: The sheet of a workbook to read, or several. By default, all that are visible.
        columns: The file's title for a column, as in `{"index": "H17"}`. `"none"` says that the
            file has no such column.

    Raises:
        InputError: If an argument is of the wrong kind.

    Example:
        >>> str(Spreadsheet("charts.xlsx", sheet="Six decks"))
        'charts.xlsx'
    """

    path: PathLike
    sheet: str | Sequence[str] = ()
    columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        checked_path(self.path)
        of_kind("sheet", self.sheet, Sequence, "the name of a sheet, or a list of names")
        of_kind("columns", self.columns, Mapping, "a dict such as {'index': 'H17'}")

    def __fspath__(self) -> str:
        return os.fspath(self.path)

    __str__ = __fspath__


class Field(NamedTuple):
    """The text of a cell, and its place in the file."""

    text: str
    row: int
    column: int  # In space-aligned text, that of its first character
    sheet: str = ""
    seen_column: str = ""  # In a header that tells of the hole card too, its column's label

    @property
    def place(self) -> str:
        place = f"row {self.row}, column {self.column}"
        return f"sheet {self.sheet!r}, {place}" if self.sheet else place

    def saying(self, text: str) -> "Field":
        """Copy this field, with other text in it."""
        return Field(text, *self[1:])

    def fault(self, message: str) -> InputError:
        return InputError(f"{self.place}: {message}")

    def unknown(self, wanted: str) -> InputError:
        """Make the error for a text that is not what is `wanted`."""
        if self.text.startswith("="):
            return self.fault(f"the formula {self} has no value; save it in a spreadsheet program")
        return self.fault(f"{quoted(self.text)} is not {wanted}")

    def __str__(self) -> str:
        return quoted(self.text)


Line = list[Field]


class Sheet(NamedTuple):
    """A sheet of a workbook, or the whole of a text."""

    lines: list[Line]
    name: str = ""
    separator: str = ""  # Set only for a comma or a space, which may also cut a hand such as A,7
    renamed: Mapping[str, str] = {}  # The title that the user has given for a column

    @property
    def spaced(self) -> bool:
        """Whether spaces separate the fields, so that none is empty."""
        return self.separator == " "


def is_filled(fields: Line) -> bool:
    return any(field.text for field in fields)


def joined(fields: Line, between: str = " ") -> Field:
    """Join fields into one, in the place of the first that holds anything."""
    filled = [field for field in fields if field.text] or fields[:1]
    return filled[0].saying(between.join(field.text for field in filled))


def other_lines(sheets: list[Sheet], lines: Iterable[Line]) -> list[Line]:
    """List the lines of the sheets that are not among these."""
    taken = {(line[0].sheet, line[0].row) for line in lines}
    every_line = (line for sheet in sheets for line in sheet.lines if line)
    return [line for line in every_line if (line[0].sheet, line[0].row) not in taken]


def field_at(line: Line, at: int) -> Field:
    """Get a field. Past the end of a short line, they are empty."""
    if at < len(line):
        return line[at]
    return line[-1]._replace(text="", column=line[-1].column + at + 1 - len(line))


def read_sheets(path: PathLike, score: Callable[[Sheet], float]) -> list[Sheet]:
    """Read CSV, aligned text, Markdown, JSON Lines or a workbook, which may be gzipped.

    Args:
        path: The file. A `Spreadsheet` also picks sheets and names columns.
        score: About how many cells the reader understands, in a text that is split in some way.
    """
    file = path if isinstance(path, Spreadsheet) else Spreadsheet(path)
    names = [file.sheet] if isinstance(file.sheet, str) else list(map(str, file.sheet))
    content = read_bytes(path, MAX_BYTES)
    with blaming(path):
        content = _gunzip(content) if content.startswith(_GZIP) else content
        if content.startswith(_ZIP):
            book = read_workbook(content, names)
            sheets = [Sheet(_make_lines(rows.items(), name), name) for name, rows in book.items()]
        elif names:
            raise InputError(f"there is no sheet {names[0]!r}, as this is not an xlsx workbook")
        else:
            sheets = _split_text(content, lambda sheet: score(sheet._replace(renamed=file.columns)))
    return [sheet._replace(renamed=file.columns) for sheet in sheets]


def _gunzip(content: bytes) -> bytes:
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"it cannot be unpacked: {error}") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"it unpacks to over the limit of {MAX_BYTES // 10**6} MB")
    return content


def _split_text(content: bytes, score: Callable[[Sheet], float]) -> list[Sheet]:
    text = as_text(io.BytesIO(content), content).read()
    text = _COLOUR.sub("", text).translate(PLAIN).rstrip(",; \t\n")
    if "\0" in text:
        raise InputError("this is not text, xlsx or a .nc table; save it as CSV or xlsx")
    if not text:
        raise InputError("the file is empty")
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"it has more than {MAX_ROWS:,} rows; save the table by itself")
    if re.match(r"\s*\[\s*\{", text):
        raise InputError("this is a JSON array; write one object on each line")
    if re.match(r'\s*\{\s*"', text):
        return _split_json(text)
    splitters = [partial(_split_csv, delimiter) for delimiter in DELIMITERS]
    splitters += [_split_markdown, partial(_split_spaced, _WORD), partial(_split_spaced, _PHRASE)]
    scores = [score(_split_sample(split, text, _SAMPLE)) for split in splitters]
    if max(scores) < _CLEAR_SCORE and len(text) > _SAMPLE:
        scores = [score(_split_sample(split, text, _LONG_SAMPLE)) for split in splitters]
    return [splitters[scores.index(max(scores))](text)] if any(scores) else []


def _split_sample(split: Callable[[str], Sheet], text: str, size: int) -> Sheet:
    """Split the start of a text, in which a quote that is not closed is no fault."""
    line_end = text.find("\n", size)
    sample = text[:_LONG_SAMPLE] if line_end == -1 else text[: line_end + 1]
    with warnings.catch_warnings(action="ignore"):
        try:
            return split(sample)
        except InputError:
            return split(sample.replace('"', ""))


def _split_csv(delimiter: str, text: str) -> Sheet:
    lines = _make_lines(csv_rows(io.StringIO(text), delimiter, above=0))
    return Sheet(lines, separator="," if delimiter == "," else "")


def _split_markdown(text: str) -> Sheet:
    rows = (line.strip().removeprefix("|").split("|") for line in text.split("\n"))
    return Sheet(_make_lines(enumerate(rows, 1)))


def _split_spaced(pattern: re.Pattern[str], text: str) -> Sheet:
    lines = []
    for row, line in enumerate(text.split("\n"), 1):
        words = islice(pattern.finditer(line.expandtabs()), MAX_COLUMNS)
        lines.append(
            [Field(plain_text(word[0].strip('"')), row, word.start() + 1) for word in words]
        )
    return Sheet(lines, separator=" ")


def _split_json(text: str) -> list[Sheet]:
    """Make a sheet of the objects that have the same keys, with those as its header."""
    by_keys: dict[tuple[str, ...], list[tuple[int, list[str]]]] = {}
    for row, line in enumerate(text.split("\n"), 1):
        if not line.strip():
            continue
        try:
            entries = json.loads(line).items()
        except (ValueError, AttributeError, RecursionError) as error:
            raise InputError(f"line {row}: this is not one whole JSON object") from error
        keys = [key for key, _ in entries]
        rows = by_keys.setdefault(tuple(keys), [(row, keys)])
        rows.append((row, [str(value) for _, value in entries]))
    return [Sheet(_make_lines(rows)) for rows in by_keys.values()]


def _make_lines(rows: Iterable[tuple[int, list[str]]], sheet: str = "") -> list[Line]:
    rows = [(row, texts[:MAX_COLUMNS]) for row, texts in rows]
    if sum(len(texts) for _, texts in rows) > _MAX_FIELDS:
        raise InputError(f"it has more than {_MAX_FIELDS:,} cells; save the table by itself")
    return [
        [Field(plain_text(text), row, column, sheet) for column, text in enumerate(texts, 1)]
        for row, texts in rows
    ]
