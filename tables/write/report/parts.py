"""The blocks that a report is made of, whatever it is drawn on."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ..charts.compact import Code
from ..charts.layout import Layout

TOP_ROWS = 20  # Of a ranked list, unless the reader asks for another number


@dataclass(frozen=True)
class Number:
    """A number as it is printed, with its full value for a spreadsheet."""

    text: str
    value: float

    def __str__(self) -> str:
        return self.text


Entry = str | Number | Code  # What one place in a grid holds. A code is drawn in its play's colour.


@dataclass(frozen=True)
class Heading:
    """The title of a section, which runs to the next heading."""

    text: str


@dataclass(frozen=True)
class Outcome:
    """A test's verdict, such as "Check passed.", and the sentences that follow it."""

    passed: bool
    verdict: str
    detail: str = ""


@dataclass(frozen=True)
class Facts:
    """Labels, each with its value beside it."""

    values: Mapping[str, Entry]


@dataclass(frozen=True)
class Grid:
    """Rows under a header, which may be blank.

    Attributes:
        left: How many columns, from the first, are aligned left. The rest are aligned right.
        has_total: Whether the last row sums up the others.
        top: For a ranked list, how many of its rows are shown.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[Entry]]
    left: int = 1
    has_total: bool = False
    top: int | None = None

    @property
    def has_header(self) -> bool:
        return any(self.header)


@dataclass(frozen=True)
class Bullets:
    """Short statements, each on a line of its own."""

    items: Sequence[str]


@dataclass(frozen=True)
class CommandLine:
    """A command for the reader to copy."""

    text: str


# Text is a paragraph, and a `Layout` is a chart.
Block = str | Heading | Outcome | Facts | Grid | Bullets | CommandLine | Layout


def number(value: float, spec: str) -> Entry:
    """Format a value by a spec such as `.4%`. NaN, for what cannot be dealt, is a dash."""
    return "-" if math.isnan(value) else Number(format(value, spec), float(value))


def cut_to_top(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the blocks, with each ranked list cut to its top rows and a count of the rest."""
    for block in blocks:
        if isinstance(block, Grid) and block.top is not None and len(block.rows) > block.top:
            yield replace(block, rows=block.rows[: block.top])
            yield f"And {len(block.rows) - block.top:,} more, which --json lists too."
        else:
            yield block


def charts_as_grids(blocks: Sequence[Block]) -> Iterator[Block]:
    """Yield the blocks, with each chart spelled out for a medium that has no drawing of its own."""
    for block in blocks:
        if isinstance(block, Layout):
            yield from _spell_out(block)
        else:
            yield block


def _spell_out(chart: Layout) -> Iterator[Block]:
    for panel in chart.panels:
        if panel.title:
            yield Heading(panel.title)
        for block in chart.blocks_in(panel):
            rows = [[line.short_label, *map(_with_mark, line.codes)] for line in block.lines]
            yield Grid([block.heading, *panel.heads], rows)
    yield Bullets([f"{_with_mark(code)}: {meaning}" for code, meaning in chart.keys.items()])
    yield from chart.footer


def _with_mark(code: Code) -> Code:
    return code._replace(text=code.with_marks)
