"""The parts that every printed strategy card is drawn from. Lengths are inches from top left.

Each part is told where its top is, and returns its bottom.
"""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...game.rules import Rules, rules_in_words
from ...strategy.cells import UPCARDS
from ..palette import FAINT, INK, NAVY, PANEL, colours_of
from .compact import Code

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

WIDTH = 8.2
MARGIN = 0.4
CELL_WIDTH = 0.305
CELL_HEIGHT = 0.255
BLOCK_WIDTH = 0.52 + len(UPCARDS) * CELL_WIDTH  # With the rows' labels
RIGHT = WIDTH - MARGIN - BLOCK_WIDTH  # Where the second column of blocks starts
GAP = 0.16
LINES = "#8a8a8a"

_HATCH = "#d5d5d5"
_LIST_COLUMNS = 3
_LINE = 0.18
_FOOTER_LINE = 0.155
_TYPE_BY_LETTERS = {1: 9.5, 2: 9.5, 3: 8}  # Points. A longer play is smaller still.
_LABEL_POINTS = 98  # A row's label fits if its letters times its type size come to no more.

# The letters that fit on a line, each in its own type
_RULES_LETTERS = 80
_ADVICE_LETTERS = 108
_NOTES_LETTERS = 125
_PROVENANCE_LETTERS = 110
_COLUMN_LETTERS = 40
_COLUMN_DIGITS = 33


@dataclass(frozen=True)
class Pen:
    """A page to draw on, and the size of the cells to draw."""

    axes: Axes
    cell_height: float
    cell_width: float = CELL_WIDTH
    type_size: float | None = None  # Of every play. None goes by its number of letters.

    @classmethod
    def on(cls, figure: Figure, cell_height: float, cell_width: float = CELL_WIDTH) -> Pen:
        """Take a whole figure as the page."""
        figure.set_layout_engine(None)  # With "none", saving would draw it twice.
        return cls(figure.add_axes((0, 0, 1, 1)), cell_height, cell_width)

    def text(
        self, x: float, y: float, text: str, size: float, ink: str = INK, **style: Any
    ) -> None:
        """Write at a size in points, centred on the height `y`."""
        self.axes.text(x, y, text, size=size, color=ink, va="center_baseline", **style)

    def box(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        fill: str,
        edge: str,
        line: float = 0.4,
    ) -> None:
        """Draw a rectangle from its top left corner."""
        from matplotlib.patches import Rectangle

        self.axes.add_artist(Rectangle((x, y), width, height, fc=fill, ec=edge, linewidth=line))

    def draw_cell(self, x: float, y: float, code: Code) -> None:
        """Draw a play in its colours. A marked cell has its top right corner turned down."""
        text = str(code)
        if code.undealt:
            self._draw_undealt_cell(x, y, text)
            return
        fill, ink = colours_of(code.play)
        size = self.type_size or _TYPE_BY_LETTERS.get(len(text), 6.5)
        self.box(x, y, self.cell_width, self.cell_height, fill, LINES)
        self.text(x + self.cell_width / 2, y + self.cell_height / 2, text, size, ink, ha="center")
        if code.marked:
            right = x + self.cell_width
            fold = 0.06 if self.type_size else 0.09  # Cells with a set type size may be small.
            self.axes.fill([right - fold, right, right], [y, y, y + fold], fc=ink, gid="tie")

    def _draw_undealt_cell(self, x: float, y: float, text: str) -> None:
        """Hatch a cell and give it no colour, so that its play is not taken for advice."""
        from matplotlib.patches import Rectangle

        width, height = self.cell_width, self.cell_height
        hatching = Rectangle((x, y), width, height, fc="white", ec=_HATCH, lw=0, hatch="//////")
        self.axes.add_artist(hatching)
        self.box(x, y, width, height, "none", LINES)
        size = min(7, self.type_size or 7)
        self.text(x + width / 2, y + height / 2, text, size, LINES, ha="center", style="italic")

    def draw_heading(self, title: str, rules: Rules) -> float:
        """Start the page with its title, and the rules in shorthand and in words."""
        self.text(MARGIN, MARGIN + 0.12, title, 22, NAVY, weight="bold")
        top = MARGIN + 0.36
        for line in textwrap.wrap(str(rules), _RULES_LETTERS):
            self.text(MARGIN, top + _LINE / 2, line, 10, NAVY, weight="bold")
            top += _LINE
        phrases = [line for phrase in rules_in_words(rules) for line in _fit_to_column(phrase)]
        places = _list_places(len(phrases), top + 0.08, _LINE)
        for phrase, (x, y) in zip(phrases, places, strict=True):
            self.text(x, y + _LINE / 2, phrase, 8.5)
        return max(y for _, y in places) + _LINE

    def draw_frame(
        self, heading: str, labels: Sequence[str], left: float, top: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Draw a block without its cells, and return each column's left and each row's top."""
        self.text(left, top + 0.08, heading, 11, NAVY, weight="bold")
        self.text(left + BLOCK_WIDTH, top + 0.1, "Dealer's upcard", 7.5, FAINT, ha="right")
        top += 0.21

        row_height = self.cell_height
        header_height = min(row_height, CELL_HEIGHT)
        label_width = BLOCK_WIDTH - len(UPCARDS) * self.cell_width
        lefts = left + label_width + self.cell_width * np.arange(len(UPCARDS))
        tops = top + header_height + row_height * np.arange(len(labels))

        bold = {"ha": "center", "weight": "bold"}
        self.box(left, top, BLOCK_WIDTH, header_height + row_height * len(labels), PANEL, LINES)
        for x, upcard in zip(lefts, UPCARDS, strict=True):
            self.text(x + self.cell_width / 2, top + header_height / 2, upcard, 9, **bold)
        label_size = min(9, _LABEL_POINTS / max(map(len, labels)))
        for y, label in zip(tops, labels, strict=True):
            self.box(left, y, label_width, row_height, PANEL, LINES)
            self.text(left + label_width / 2, y + row_height / 2, label, label_size, **bold)
        return lefts, tops

    def draw_legend(self, keys: dict[Code, str], top: float) -> float:
        step = self.cell_height + 0.05
        places = _list_places(len(keys), top, step)
        for (code, meaning), (x, y) in zip(keys.items(), places, strict=True):
            self.draw_cell(x, y, code)
            self.text(x + CELL_WIDTH + 0.08, y + self.cell_height / 2, meaning, 8.5)
        return max(y for _, y in places) + step

    def draw_footer(self, advice: Sequence[str], notes: Sequence[str], top: float) -> float:
        """Start each piece of advice on its own line, in bold. The notes follow as a paragraph."""
        for sentence in advice:
            for line in textwrap.wrap(sentence, _ADVICE_LETTERS):
                self.text(MARGIN, top + _LINE / 2, line, 8, NAVY, weight="bold")
                top += _FOOTER_LINE
        for line in textwrap.wrap(" ".join(notes), _NOTES_LETTERS):
            self.text(MARGIN, top + _LINE / 2, line, 8)
            top += _FOOTER_LINE
        return top

    def finish(self, figure: Figure, provenance: str, top: float) -> None:
        """Write the last line, and cut the page below it."""
        self.text(MARGIN, top + 0.14, textwrap.shorten(provenance, _PROVENANCE_LETTERS), 7, FAINT)
        height = top + 0.14 + MARGIN
        figure.set_size_inches(WIDTH, height)
        self.axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        self.axes.set_axis_off()


def _fit_to_column(phrase: str) -> list[str]:
    """Wrap a long phrase, such as a shoe's counts. Its digits are wider than most letters."""
    return [phrase] if len(phrase) <= _COLUMN_LETTERS else textwrap.wrap(phrase, _COLUMN_DIGITS)


def _list_places(items: int, top: float, step: float) -> list[tuple[float, float]]:
    """Return the top left corner of each item of a list that runs down three columns."""
    lines = math.ceil(items / _LIST_COLUMNS)
    width = (WIDTH - 2 * MARGIN) / _LIST_COLUMNS
    return [(MARGIN + item // lines * width, top + item % lines * step) for item in range(items)]
