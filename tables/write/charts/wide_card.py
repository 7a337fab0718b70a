"""The card of a game whose hole card is seen: its panels side by side, and each row across them.

Cells shrink until the chart fits A4 and US Letter. Lengths are inches from top left.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ...errors import InputError
from ...game.rules import Rules
from ..palette import NAVY, PANEL
from .compact import Block, codes_in
from .layout import Layout
from .panels import Panel, panels_of
from .pen import CELL_HEIGHT, LINES, MARGIN, WIDTH, Pen

_LOWEST = 10.45  # Below it, the last line and the margin fill US Letter.
_TITLE_HEIGHT = 0.22
_GAP = 0.06  # Between panels, and between blocks
_LABEL_WIDTH, _ADDED_LABEL_WIDTH = 0.45, 0.95
_LEAST_LEGIBLE, _LARGEST = 5.5, 9  # Points
# The points of type that fit an inch of a row's height, and an inch of a cell for each letter
_PER_HEIGHT, _PER_WIDTH = 56, 90
_FEWEST_LETTERS = 2  # As in Dh
_TOO_SMALL = "would be too small to read: write .html, .xlsx or .md, or use fewer hole-card groups"


def draw_panels(pen: Pen, layout: Layout, top: float) -> float:
    """Returns where the chart's bottom is."""
    left = MARGIN + (_ADDED_LABEL_WIDTH if layout.blocks[-1].is_added else _LABEL_WIDTH)
    pen = _fitted(pen, layout, _cell_width(layout.panels, left), _LOWEST - top - _TITLE_HEIGHT)
    lefts = {}
    for panel in layout.panels:
        lefts[panel], width = left, pen.cell_width * len(panel.columns)
        pen.box(left, top, width, _TITLE_HEIGHT, NAVY, NAVY)
        middle = left + width / 2, top + _TITLE_HEIGHT / 2
        size = min(_LARGEST, _PER_WIDTH * width / len(panel.title))
        pen.text(*middle, panel.title, size, "white", ha="center", weight="bold")
        left += width + _GAP
    top += _TITLE_HEIGHT
    for block in layout.blocks:
        top = _block(pen, block, lefts, top) + _GAP
    return top - _GAP


def refuse_if_too_wide(rules: Rules) -> None:
    """What is known before solving: whether the columns could hold even the shortest plays."""
    panels = panels_of(rules)
    if _PER_WIDTH * _cell_width(panels, MARGIN + _LABEL_WIDTH) / _FEWEST_LETTERS < _LEAST_LEGIBLE:
        raise InputError(f"a card of {len(panels)} charts {_TOO_SMALL}")


def _cell_width(panels: Sequence[Panel], left: float) -> float:
    columns = sum(len(panel.columns) for panel in panels)
    return (WIDTH - MARGIN - left - _GAP * (len(panels) - 1)) / columns


def _fitted(pen: Pen, layout: Layout, width: float, height: float) -> Pen:
    """With cells of this width, and the tallest that fit in this height."""
    rows = len(layout.lines) + len(layout.blocks)
    height = min(CELL_HEIGHT, (height - _GAP * (len(layout.blocks) - 1)) / rows)
    letters = max(_FEWEST_LETTERS, *(len(str(code)) for code in codes_in(layout.blocks)))
    size = min(_LARGEST, _PER_HEIGHT * height, _PER_WIDTH * width / letters)
    if size < _LEAST_LEGIBLE:
        raise InputError(
            f"a card of {len(layout.panels)} charts of {len(layout.lines)} rows {_TOO_SMALL}"
        )
    return replace(pen, cell_width=width, cell_height=height, size=size)


def _block(pen: Pen, block: Block, lefts: dict[Panel, float], top: float) -> float:
    labels = [block.corner, *(line.short_label for line in block.lines)]
    tops = [top + row * pen.cell_height for row in range(len(labels))]
    for y, label in zip(tops, labels, strict=True):
        _heads(replace(pen, cell_width=min(lefts.values()) - MARGIN), [label], MARGIN, y)
    for panel, left in lefts.items():
        _heads(pen, panel.heads, left, top)
        for y, line in zip(tops[1:], block.lines, strict=True):
            for place, column in enumerate(panel.columns):
                pen.cell(left + place * pen.cell_width, y, line.codes[column])
    return tops[-1] + pen.cell_height


def _heads(pen: Pen, texts: Sequence[str], left: float, top: float) -> None:
    width, height = pen.cell_width, pen.cell_height
    size = min(pen.size or _LARGEST, _PER_WIDTH * width / max(map(len, texts)))
    for place, text in enumerate(texts):
        x = left + place * width
        pen.box(x, top, width, height, PANEL, LINES)
        pen.text(x + width / 2, top + height / 2, text, size, ha="center", weight="bold")
