"""The card of a counter: the chart, with each cell that has an index divided by the count."""

from __future__ import annotations

import textwrap
from dataclasses import replace
from typing import TYPE_CHECKING

from ..game.cards import RANK_NAMES, ace_first
from ..lazy import xr
from ..results.rows import signed
from ..results.schema import rules_of
from ..strategy.cells import BLOCKS, Cell, Row
from ..write.charts.compact import HEADINGS, Code
from ..write.charts.layout import keys_for
from ..write.charts.pen import BLOCK_WIDTH, GAP, LINES, MARGIN, RIGHT, Pen
from ..write.labels import row_label, short_percent
from ..write.palette import FAINT, INK, NAVY, PANEL, colours_of
from .index_chart import Tier, added_blocks, how_to_read, insurance_advice, meanings_of, tiers_of
from .kinds import count_in_words, system_in

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_CELL_WIDTH = 0.31
_ADDED_CELL_WIDTH = 0.29  # It leaves room for longer labels.
_CELL_HEIGHT = 0.32
_KEY_HEIGHT = 0.2
_POINTS_PER_INCH = 72


def draw_index_card(figure: Figure, indices: xr.Dataset) -> None:
    pen, tiers = Pen.on(figure, _CELL_HEIGHT, _CELL_WIDTH), tiers_of(indices)
    top = pen.heading("Blackjack indices", rules_of(indices)) + GAP
    below_hard = _block(pen, "hard", tiers, MARGIN, top)
    below_soft = _block(pen, "soft", tiers, RIGHT, top)
    bottom = _block(pen, "pair", tiers, RIGHT, below_soft + GAP)
    _count(pen, indices, below_hard + GAP, bottom)
    bottoms, narrow = {MARGIN: bottom, RIGHT: bottom}, replace(pen, cell_width=_ADDED_CELL_WIDTH)
    for kind, labels in added_blocks(indices).items():  # Each goes under the shorter column.
        left, heading = min(bottoms, key=bottoms.__getitem__), f"{kind.capitalize()} hands"
        bottoms[left] = _rows(narrow, heading, labels, tiers, left, bottoms[left] + GAP)
    bottom = max(bottoms.values())
    keys = keys_for(meanings_of(tiers))
    bottom = replace(pen, cell_height=_KEY_HEIGHT).legend(keys, bottom + GAP)
    pen.finish(figure, _provenance(indices), pen.notes([how_to_read(indices)], bottom))


def _block(pen: Pen, name: str, tiers: dict[Cell, list[Tier]], left: float, top: float) -> float:
    labels = {row: row_label(row) for row in BLOCKS[name]}
    return _rows(pen, HEADINGS[name], labels, tiers, left, top)


def _rows(
    pen: Pen,
    heading: str,
    labels: dict[Row, str],
    tiers: dict[Cell, list[Tier]],
    left: float,
    top: float,
) -> float:
    lefts, tops = pen.frame(heading, list(labels.values()), left, top)
    corners = {
        Cell(row, upcard): (x, y)
        for row, y in zip(labels, tops, strict=True)
        for upcard, x in enumerate(lefts)
    }
    for cell in sorted(corners, key=lambda cell: len(tiers[cell])):  # Borders go on top.
        if len(own := tiers[cell]) == 1:
            pen.cell(*corners[cell], Code(own[0].play))
        else:
            _divided_cell(pen, *corners[cell], own)
    return tops[-1] + pen.cell_height


def _divided_cell(pen: Pen, x: float, y: float, tiers: list[Tier]) -> None:
    width, height = pen.cell_width, pen.cell_height / len(tiers)
    for place, tier in enumerate(tiers):
        (fill, ink), top = colours_of(tier.play), y + place * height
        text = str(tier).replace(" ", "\N{HAIR SPACE}")
        size = min(8, 0.85 * _POINTS_PER_INCH * height, 32 / len(text))
        pen.box(x, top, width, height, fill, LINES)
        pen.text(x + width / 2, top + height / 2, text, size, ink, ha="center")
    pen.box(x, y, width, pen.cell_height, "none", INK, line=1.1)


def _count(pen: Pen, indices: xr.Dataset, top: float, bottom: float) -> None:
    """A panel that says when to insure, and how to count."""
    system, middle = system_in(indices), MARGIN + BLOCK_WIDTH / 2
    pen.box(MARGIN, top, BLOCK_WIDTH, bottom - top, PANEL, "none")
    pen.text(middle, top + 0.22, insurance_advice(indices), 14, NAVY, ha="center", weight="bold")
    words = textwrap.fill(count_in_words(indices), 62)
    pen.text(middle, top + 0.48, words, 7.5, ha="center")
    for place, (name, tag) in enumerate(zip(ace_first(RANK_NAMES), system.tags, strict=True)):
        x = MARGIN + BLOCK_WIDTH * (place + 1) / (len(system.tags) + 1)
        pen.text(x, bottom - 0.3, name, 8, FAINT, ha="center")
        pen.text(x, bottom - 0.15, signed(tag), 8, ha="center", weight="bold")


def _provenance(indices: xr.Dataset) -> str:
    made = indices.attrs
    return (
        f"Simulated by bjlab {made.get('bjlab_version', '')}: {made['rounds']:,} rounds, "
        f"{short_percent(made['penetration'])} penetration, seed {made['seed']}"
    )
