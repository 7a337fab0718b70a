"""The card: a table on one page. Lengths are inches from top left.

It fits A4 and US Letter, unless a game shows many more added rows than any named one. The page then
grows longer, and a printer scales it down. A seen hole card's chart is drawn by `wide_card`.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ...errors import InputError
from ...game.rules import Rules
from ...lazy import xr
from ...results.schema import rules_of
from ..palette import FAINT, NAVY, PANEL
from .captions import Edge, edge_of, exceptions_note, provenance, title_of
from .compact import Block, codes_in
from .layout import Layout, table_layout
from .panels import Panel, panels_of
from .pen import BLOCK_WIDTH, CELL_HEIGHT, GAP, LINES, MARGIN, RIGHT, WIDTH, Pen

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# The card of a game whose hole card is seen: its panels side by side, and each row across them.
#
# Cells shrink until the chart fits A4 and US Letter. Lengths are inches from top left.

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
        top = _draw_panel_block(pen, block, lefts, top) + _GAP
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


def _draw_panel_block(pen: Pen, block: Block, lefts: dict[Panel, float], top: float) -> float:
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


# The card: a table on one page. Lengths are inches from top left.

_LOW_CELL_HEIGHT = 0.205  # It leaves room for added blocks.
_ADDED_CELL_WIDTH = 0.265  # It leaves room for longer labels.
_PER_BET = "per initial bet, off the top of the shoe"


def draw_card(figure: Figure, table: xr.Dataset) -> None:
    """Each part is told where its top is, and returns where its bottom is."""
    has_values = "ev" in table  # What is made of a `Chart` has none.
    rules, layout = rules_of(table), table_layout(table)
    pen = Pen.on(figure, _LOW_CELL_HEIGHT if layout.notes else CELL_HEIGHT)
    if has_values:
        layout = layout._replace(notes=[*layout.notes, exceptions_note(table)])
    draw = _upcards_alone if len(layout.panels) == 1 else _wide
    top = pen.heading(title_of(rules), rules)
    bottom = draw(pen, layout, edge_of(table) if has_values else None, top)
    pen.finish(figure, provenance(table) if has_values else "", bottom)


def _upcards_alone(pen: Pen, layout: Layout, edge: Edge | None, top: float) -> float:
    hard, soft, pair, *added = layout.blocks
    below_hard = _block(pen, hard, MARGIN, top + 0.2)
    below_soft = _block(pen, soft, RIGHT, top + 0.2)
    bottom = _block(pen, pair, RIGHT, below_soft + GAP)
    if edge:
        _edge(pen, edge, below_hard + GAP, bottom)
    bottom = _added_blocks(replace(pen, cell_width=_ADDED_CELL_WIDTH), added, bottom)
    return pen.notes(layout.notes, pen.legend(layout.keys, bottom + 0.2))


def _wide(pen: Pen, layout: Layout, edge: Edge | None, top: float) -> float:
    """The chart comes last, to take all the room that is left."""
    if edge:
        pen.text(MARGIN, top + 0.16, f"{edge.whose} {edge.size}", 12, NAVY, weight="bold")
        pen.text(WIDTH - MARGIN, top + 0.17, f"{edge.certainty}, {_PER_BET}", 8, FAINT, ha="right")
        top += 0.26
    top = replace(pen, cell_height=0.16, size=8).legend(layout.keys, top + 0.08)
    return draw_panels(pen, layout, pen.notes(layout.notes, top) + 0.06)


def _block(pen: Pen, block: Block, left: float, top: float) -> float:
    lefts, tops = pen.frame(block.heading, [line.short_label for line in block.lines], left, top)
    for y, line in zip(tops, block.lines, strict=True):
        for x, code in zip(lefts, line.codes, strict=True):
            pen.cell(x, y, code)
    return tops[-1] + pen.cell_height


def _added_blocks(pen: Pen, blocks: list[Block], top: float) -> float:
    """Each goes under the shorter column, and a long one under both."""
    bottoms = {MARGIN: top, RIGHT: top}
    for block in blocks:
        if len(block.lines) > (3 if len(blocks) == 1 else 8):
            half, top = math.ceil(len(block.lines) / 2), max(bottoms.values()) + GAP
            for left, lines in ((MARGIN, block.lines[:half]), (RIGHT, block.lines[half:])):
                bottoms[left] = _block(pen, block._replace(lines=lines), left, top)
        else:
            left = min(bottoms, key=bottoms.__getitem__)
            bottoms[left] = _block(pen, block, left, bottoms[left] + GAP)
    return max(bottoms.values())


def _edge(pen: Pen, edge: Edge, top: float, bottom: float) -> None:
    pen.box(MARGIN, top, BLOCK_WIDTH, bottom - top, PANEL, "none")
    x, y = MARGIN + BLOCK_WIDTH / 2, (top + bottom) / 2
    pen.text(x, y - 0.2, f"{edge.whose} {edge.size}", 16, NAVY, ha="center", weight="bold")
    pen.text(x, y + 0.09, edge.certainty, 9, ha="center")
    pen.text(x, y + 0.29, _PER_BET, 8, FAINT, ha="center")
