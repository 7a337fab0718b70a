"""The parts that every card is drawn from. Lengths are inches from top left.

Each part is told where its top is, and returns where its bottom is.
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


@dataclass(frozen=True)
class Pen:
    axes: Axes
    cell_height: float
    cell_width: float = CELL_WIDTH
    size: float | None = None  # Of every play's letters, where that does not go by their number

    @classmethod
    def on(cls, figure: Figure, cell_height: float, cell_width: float = CELL_WIDTH) -> Pen:
        figure.set_layout_engine("none")
        return cls(figure.add_axes((0, 0, 1, 1)), cell_height, cell_width)

    def text(
        self, x: float, y: float, text: str, size: float, ink: str = INK, **style: Any
    ) -> None:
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
        from matplotlib.patches import Rectangle

        self.axes.add_artist(Rectangle((x, y), width, height, fc=fill, ec=edge, linewidth=line))

    def cell(self, x: float, y: float, code: Code) -> None:
        """A marked cell has its top right corner turned down."""
        if code.undealt:
            self._undealt_cell(x, y, str(code))
            return
        text, (fill, ink) = str(code), colours_of(code.play)
        right = x + self.cell_width
        self.box(x, y, self.cell_width, self.cell_height, fill, LINES)
        size = self.size or {1: 9.5, 2: 9.5, 3: 8}.get(len(text), 6.5)
        self.text(x + self.cell_width / 2, y + self.cell_height / 2, text, size, ink, ha="center")
        if code.marked:
            fold = 0.06 if self.size else 0.09
            self.axes.fill([right - fold, right, right], [y, y, y + fold], fc=ink, gid="tie")

    def _undealt_cell(self, x: float, y: float, text: str) -> None:
        """Hatched and without colour, so that its play is not taken for advice."""
        from matplotlib.patches import Rectangle

        width, height = self.cell_width, self.cell_height
        hatching = Rectangle((x, y), width, height, fc="white", ec=_HATCH, lw=0, hatch="//////")
        self.axes.add_artist(hatching)
        self.box(x, y, width, height, "none", LINES)
        self.text(
            x + width / 2,
            y + height / 2,
            text,
            min(7, self.size or 7),
            LINES,
            ha="center",
            style="italic",
        )

    def heading(self, title: str, rules: Rules) -> float:
        self.text(MARGIN, MARGIN + 0.12, title, 22, NAVY, weight="bold")
        top = MARGIN + 0.36
        for line in textwrap.wrap(str(rules), 80):
            self.text(MARGIN, top + _LINE / 2, line, 10, NAVY, weight="bold")
            top += _LINE
        phrases = rules_in_words(rules)
        places = _list_places(len(phrases), top + 0.08, _LINE)
        for phrase, (x, y) in zip(phrases, places, strict=True):
            self.text(x, y + _LINE / 2, phrase, 8.5)
        return max(y for _, y in places) + _LINE

    def frame(
        self, heading: str, labels: Sequence[str], left: float, top: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """A block without its cells. Returns the left of each column, and the top of each row."""
        self.text(left, top + 0.08, heading, 11, NAVY, weight="bold")
        self.text(left + BLOCK_WIDTH, top + 0.1, "Dealer's upcard", 7.5, FAINT, ha="right")
        label_width, height = BLOCK_WIDTH - len(UPCARDS) * self.cell_width, self.cell_height
        lefts = left + label_width + self.cell_width * np.arange(len(UPCARDS))
        top, header, bold = top + 0.21, min(height, CELL_HEIGHT), {"ha": "center", "weight": "bold"}
        self.box(left, top, BLOCK_WIDTH, header + height * len(labels), PANEL, LINES)
        for x, upcard in zip(lefts, UPCARDS, strict=True):
            self.text(x + self.cell_width / 2, top + header / 2, upcard, 9, **bold)
        size, tops = (
            min(9, 98 / max(map(len, labels))),
            top + header + height * np.arange(len(labels)),
        )
        for y, label in zip(tops, labels, strict=True):
            self.box(left, y, label_width, height, PANEL, LINES)
            self.text(left + label_width / 2, y + height / 2, label, size, **bold)
        return lefts, tops

    def legend(self, keys: dict[Code, str], top: float) -> float:
        places = _list_places(len(keys), top, self.cell_height + 0.05)
        for (code, meaning), (x, y) in zip(keys.items(), places, strict=True):
            self.cell(x, y, code)
            self.text(x + CELL_WIDTH + 0.08, y + self.cell_height / 2, meaning, 8.5)
        return max(y for _, y in places) + self.cell_height + 0.05

    def notes(self, sentences: Sequence[str], top: float) -> float:
        for line in textwrap.wrap(" ".join(sentences), 125):
            self.text(MARGIN, top + _LINE / 2, line, 8)
            top += _LINE
        return top

    def finish(self, figure: Figure, provenance: str, top: float) -> None:
        """Write the last line, and cut the page below it."""
        self.text(MARGIN, top + 0.14, textwrap.shorten(provenance, 110), 7, FAINT)
        height = top + 0.14 + MARGIN
        figure.set_size_inches(WIDTH, height)
        self.axes.set(xlim=(0, WIDTH), ylim=(height, 0))
        self.axes.set_axis_off()


def _list_places(items: int, top: float, step: float) -> list[tuple[float, float]]:
    """The top left corner of each item of a list that runs down columns of equal length."""
    lines, width = math.ceil(items / _LIST_COLUMNS), (WIDTH - 2 * MARGIN) / _LIST_COLUMNS
    return [(MARGIN + item // lines * width, top + item % lines * step) for item in range(items)]
