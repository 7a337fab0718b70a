"""The strategy card: a table on one page, to print and take to the casino.

It fits A4 and US Letter, unless a game shows many more added rows than any named one. The page then
grows longer, and a printer scales it down.

Lengths are inches from top left. Each part is told where its top is, and returns its bottom.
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
from .captions import Edge, edge_of, provenance, title_of
from .compact import Block, codes_in
from .layout import Layout, Panel, has_values, panels_of, table_layout
from .pen import BLOCK_WIDTH, CELL_HEIGHT, GAP, LINES, MARGIN, RIGHT, WIDTH, Pen

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FRESH_SHOE = "from a fresh shoe"

# With the hole card hidden
_LOW_CELL_HEIGHT = 0.195  # For a crowded page
_ADDED_CELL_WIDTH = 0.265  # It leaves room for longer labels.

# With the hole card seen
_CHART_BOTTOM = 10.45  # Below it, the last line and the margin fill US Letter.
_TITLE_HEIGHT = 0.22
_PANEL_GAP = 0.06  # Between panels, and between their blocks
_LABEL_WIDTH = 0.45
_ADDED_LABEL_WIDTH = 0.95
_SMALLEST_TYPE = 5.5  # Points
_LARGEST_TYPE = 9
_POINTS_PER_HEIGHT = 56  # The type that fits a row, for each inch of its height
_POINTS_PER_WIDTH = 90  # The type that fits a cell, for each inch of width that a letter has
_FEWEST_LETTERS = 2  # As in Dh
_TOO_SMALL = "would be too small to read: write .html, .xlsx or .md, or use fewer hole-card groups"


def draw_card(figure: Figure, table: xr.Dataset) -> None:
    """Draw the card of a table, or of a dataset that has only a chart and its rules."""
    rules = rules_of(table)
    layout = table_layout(table)
    edge = edge_of(table) if has_values(table) else None
    pen = Pen.on(figure, _LOW_CELL_HEIGHT if _is_crowded(layout) else CELL_HEIGHT)
    top = pen.draw_heading(title_of(rules), rules)
    if len(layout.panels) == 1:
        bottom = _draw_in_two_columns(pen, layout, edge, top)
    else:
        bottom = _draw_in_panels(pen, layout, edge, top)
    pen.finish(figure, provenance(table) if has_values(table) else "", bottom)


def refuse_if_too_wide(rules: Rules) -> None:
    """Fail before solving, if a card's columns could not hold even the shortest plays."""
    panels = panels_of(rules)
    cell_width = _cell_width(panels, MARGIN + _LABEL_WIDTH)
    if _POINTS_PER_WIDTH * cell_width / _FEWEST_LETTERS < _SMALLEST_TYPE:
        raise InputError(f"a card of {len(panels)} charts {_TOO_SMALL}")


# With the hole card hidden: hard totals on the left, and soft totals and pairs on the right


def _is_crowded(layout: Layout) -> bool:
    """Tell whether added blocks, a long legend or a long footer need room from the cells."""
    footer_letters = sum(map(len, layout.footer))
    return layout.blocks[-1].is_added or len(layout.keys) > 9 or footer_letters > 450


def _draw_in_two_columns(pen: Pen, layout: Layout, edge: Edge | None, top: float) -> float:
    hard, soft, pair, *added = layout.blocks
    below_hard = _draw_block(pen, hard, MARGIN, top + GAP)
    below_soft = _draw_block(pen, soft, RIGHT, top + GAP)
    bottom = _draw_block(pen, pair, RIGHT, below_soft + GAP)
    if edge:
        _draw_edge(pen, edge, below_hard + GAP, bottom)
    bottom = _draw_added_blocks(replace(pen, cell_width=_ADDED_CELL_WIDTH), added, bottom)
    bottom = pen.draw_legend(layout.keys, bottom + GAP)
    return pen.draw_footer(layout.advice, layout.notes, bottom)


def _draw_block(pen: Pen, block: Block, left: float, top: float) -> float:
    labels = [line.short_label for line in block.lines]
    lefts, tops = pen.draw_frame(block.heading, labels, left, top)
    for y, line in zip(tops, block.lines, strict=True):
        for x, code in zip(lefts, line.codes, strict=True):
            pen.draw_cell(x, y, code)
    return tops[-1] + pen.cell_height


def _draw_added_blocks(pen: Pen, blocks: list[Block], top: float) -> float:
    """Put each block under the shorter column, or share a long one between both."""
    most_lines = 3 if len(blocks) == 1 else 8  # A lone block would leave one column empty.
    bottoms = {MARGIN: top, RIGHT: top}  # Of each column, by its left edge
    for block in blocks:
        if len(block.lines) > most_lines:
            half = math.ceil(len(block.lines) / 2)
            top = max(bottoms.values()) + GAP
            for left, lines in ((MARGIN, block.lines[:half]), (RIGHT, block.lines[half:])):
                bottoms[left] = _draw_block(pen, Block(block.name, lines), left, top)
        else:
            left = min(bottoms, key=bottoms.__getitem__)
            bottoms[left] = _draw_block(pen, block, left, bottoms[left] + GAP)
    return max(bottoms.values())


def _draw_edge(pen: Pen, edge: Edge, top: float, bottom: float) -> None:
    pen.box(MARGIN, top, BLOCK_WIDTH, bottom - top, PANEL, "none")
    x = MARGIN + BLOCK_WIDTH / 2
    y = (top + bottom) / 2
    pen.text(x, y - 0.22, edge.headline, 16, NAVY, ha="center", weight="bold")
    pen.text(x, y + 0.02, edge.certainty, 8, FAINT, ha="center")
    pen.text(x, y + 0.24, f"{edge.in_money}, {_FRESH_SHOE}", 8.5, ha="center")


# With the hole card seen: the panels side by side, in cells that shrink until the chart fits


def _draw_in_panels(pen: Pen, layout: Layout, edge: Edge | None, top: float) -> float:
    """Draw the words first, and then the chart in all the room that is left."""
    if edge:
        pen.text(MARGIN, top + 0.2, edge.headline, 12, NAVY, weight="bold")
        pen.text(WIDTH - MARGIN, top + 0.12, edge.certainty, 8, FAINT, ha="right")
        pen.text(WIDTH - MARGIN, top + 0.26, f"{edge.in_money}, {_FRESH_SHOE}", 8, ha="right")
        top += 0.3
    top = replace(pen, cell_height=0.16, type_size=8).draw_legend(layout.keys, top + 0.08)
    top = pen.draw_footer(layout.advice, layout.notes, top)
    return _draw_panels(pen, layout, top + _PANEL_GAP)


def _draw_panels(pen: Pen, layout: Layout, top: float) -> float:
    left = MARGIN + (_ADDED_LABEL_WIDTH if layout.blocks[-1].is_added else _LABEL_WIDTH)
    pen = _fit_pen(
        pen, layout, _cell_width(layout.panels, left), _CHART_BOTTOM - top - _TITLE_HEIGHT
    )
    lefts = {}
    for panel in layout.panels:
        lefts[panel] = left
        width = pen.cell_width * len(panel.columns)
        middle = left + width / 2, top + _TITLE_HEIGHT / 2
        size = min(_LARGEST_TYPE, _POINTS_PER_WIDTH * width / len(panel.title))
        pen.box(left, top, width, _TITLE_HEIGHT, NAVY, NAVY)
        pen.text(*middle, panel.title, size, "white", ha="center", weight="bold")
        left += width + _PANEL_GAP
    top += _TITLE_HEIGHT
    for block in layout.blocks:
        top = _draw_block_across(pen, block, lefts, top) + _PANEL_GAP
    return top - _PANEL_GAP


def _cell_width(panels: Sequence[Panel], left: float) -> float:
    """Share the page, from `left` to the margin, among the panels' columns."""
    columns = sum(len(panel.columns) for panel in panels)
    return (WIDTH - MARGIN - left - _PANEL_GAP * (len(panels) - 1)) / columns


def _fit_pen(pen: Pen, layout: Layout, cell_width: float, chart_height: float) -> Pen:
    """Choose the tallest cells and the largest type with which the chart fits."""
    rows = len(layout.lines) + len(layout.blocks)
    gaps = _PANEL_GAP * (len(layout.blocks) - 1)
    cell_height = min(CELL_HEIGHT, (chart_height - gaps) / rows)
    letters = max(_FEWEST_LETTERS, *(len(str(code)) for code in codes_in(layout.blocks)))
    size = min(
        _LARGEST_TYPE, _POINTS_PER_HEIGHT * cell_height, _POINTS_PER_WIDTH * cell_width / letters
    )
    if size < _SMALLEST_TYPE:
        raise InputError(
            f"a card of {len(layout.panels)} charts of {len(layout.lines)} rows {_TOO_SMALL}"
        )
    return replace(pen, cell_width=cell_width, cell_height=cell_height, type_size=size)


def _draw_block_across(pen: Pen, block: Block, lefts: dict[Panel, float], top: float) -> float:
    """Draw a block's labels once, and its cells in each panel."""
    labels = [block.corner, *(line.short_label for line in block.lines)]
    tops = [top + row * pen.cell_height for row in range(len(labels))]
    label_pen = replace(pen, cell_width=min(lefts.values()) - MARGIN)
    for y, label in zip(tops, labels, strict=True):
        _draw_labels(label_pen, [label], MARGIN, y)
    for panel, left in lefts.items():
        _draw_labels(pen, panel.heads, left, top)
        for y, line in zip(tops[1:], block.lines, strict=True):
            for place, column in enumerate(panel.columns):
                pen.draw_cell(left + place * pen.cell_width, y, line.codes[column])
    return tops[-1] + pen.cell_height


def _draw_labels(pen: Pen, labels: Sequence[str], left: float, top: float) -> None:
    """Draw a row of grey cells, in type that fits the longest label."""
    width = pen.cell_width
    height = pen.cell_height
    size = min(pen.type_size or _LARGEST_TYPE, _POINTS_PER_WIDTH * width / max(map(len, labels)))
    for place, label in enumerate(labels):
        x = left + place * width
        pen.box(x, top, width, height, PANEL, LINES)
        pen.text(x + width / 2, top + height / 2, label, size, ha="center", weight="bold")
