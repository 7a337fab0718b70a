"""Bytes as text, and text as rows of fields, for every reader."""

import csv
import html
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, islice, tee
from math import inf
from typing import Any

from ..errors import InputError, warn

MAX_BYTES = 50 * 10**6  # Of a file, packed or unpacked
MAX_ROWS = 200_000  # Room for 3,072 compositions of a hand, by ten upcards and a few actions
MAX_COLUMNS = 120

DELIMITERS = ",;\t"
PLAIN = str.maketrans("‐‑‒–—―−〜∼’│┃", "-------~~'||", "\ufeff\u200b\u200e\u200f`")

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
_ALREADY_PLAIN = re.compile(r"[A-Za-z0-9.,+-]{0,30}")
_EMPHASIS = re.compile(r"\*\*|__|</?(?:b|i|em|strong|br ?/?)>|\\(?=\*)")


def as_text(file: Any, sample: bytes) -> io.TextIOWrapper:
    """Open a binary file as text, in the first encoding that fits a sample of it."""
    from charset_normalizer import from_bytes

    # A grid of letters looks like noise, so the library is asked not to rank the encodings by that.
    best = from_bytes(sample, steps=1, chunk_size=1, threshold=inf, cp_isolation=_ENCODINGS).best()
    assert best is not None  # Latin-1 fits anything.
    return io.TextIOWrapper(file, best.encoding, errors="replace")


def csv_rows(lines: Iterable[str], delimiter: str, above: int) -> Iterator[tuple[int, list[str]]]:
    """Yield each row, with the line on which it ends. The lines are numbered from `above + 1`.

    A row of several lines is read again strictly, to see that its quote is closed. For the others
    that would refuse the harmless `"a" ,b`.
    """
    rows_of = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    # With a line added, a quote that is left open on the last line spans two lines too.
    once, again = tee(chain(lines, ["\n"]))
    reader = rows_of(once)
    end = 0  # The line on which the last row ended
    checked = 0  # The lines that were taken from `again`
    try:
        for row in reader:
            if reader.line_num > end + 1:
                next(rows_of(islice(again, end - checked, None), strict=True))
                checked = reader.line_num
                _note_quoted_rows(row, delimiter)
            end = reader.line_num
            yield above + end, row
    except csv.Error as error:
        raise InputError(f"line {above + end + 1}: a quote is not closed; close it") from error


def _note_quoted_rows(row: list[str], delimiter: str) -> None:
    """Warn where two stray quotes, such as ditto marks, make one field of several rows."""
    delimiters = len(row) - 1
    if delimiters > 1 and any("\n" in text and text.count(delimiter) >= delimiters for text in row):
        warn("Lines that look like rows stand between two quotes, and are read as one field.")


@lru_cache(maxsize=4096)
def plain_text(text: str) -> str:
    """Remove emphasis, stray spaces and typographic forms."""
    if _ALREADY_PLAIN.fullmatch(text):
        return text
    text = unicodedata.normalize("NFKC", html.unescape(text[:1000])).translate(PLAIN)
    return " ".join(_EMPHASIS.sub(" ", text).split())


@lru_cache(maxsize=4096)
def plain_title(title: str) -> str:
    """Put a title in lower case, without spaces, dashes, points, apostrophes or underscores."""
    return re.sub(r"[\s_.'-]", "", title.lower())


def quoted(text: str) -> str:
    """Show a field in a message."""
    if not text.strip():
        return "an empty cell"
    return repr(text if len(text) <= 30 else f"{text[:27]}...")
