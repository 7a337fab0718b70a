"""What a sheet is made of, whatever it is drawn on."""

import math
from collections.abc import Sequence
from typing import NamedTuple


class Figure(NamedTuple):
    """A number as it is printed, with its full value for a spreadsheet."""

    text: str
    value: float

    def __str__(self) -> str:
        return self.text


Cell = str | Figure


class Table(NamedTuple):
    """Its first column is aligned left, and the rest right."""

    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    has_total: bool = False  # Whether the last row sums up the others


class Phrases(NamedTuple):
    items: Sequence[str]


class Command(NamedTuple):
    line: str


Block = str | Table | Phrases | Command  # Text is a paragraph.


class Section(NamedTuple):
    title: str
    blocks: Sequence[Block]


class Sheet(NamedTuple):
    title: str
    subtitle: str
    sections: Sequence[Section]
    maker: str  # The version and the seed


def figure(value: float, form: str) -> Cell:
    """`form` is as `format` takes it. NaN is for what cannot be dealt."""
    return "-" if math.isnan(value) else Figure(format(value, form), float(value))
