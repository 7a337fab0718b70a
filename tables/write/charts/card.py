"""The card: a table on one page. Lengths are inches from top left.

It fits A4 and US Letter, unless a game shows many more added rows than any named one. The page then
grows longer, and a printer scales it down. A seen hole card's chart is drawn by `wide_card`.
"""

from __future__ import annotations

import math
from dataclasses import replace
from typing import TYPE_CHECKING

from ...lazy import xr
from ...results.schema import rules_of
from ..palette import FAINT, NAVY, PANEL
from .captions import Edge, edge_of, exceptions_note, provenance, title_of
from .compact import Block
from .layout import Layout, table_layout
from .pen import BLOCK_WIDTH, CELL_HEIGHT, GAP, MARGIN, RIGHT, WIDTH, Pen
from .wide_card import draw_panels

if TYPE_CHECKING:
    from matplotlib.figure import Figure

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
