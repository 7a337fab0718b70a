"""A counter's chart, in which each cell that has an index is divided by the count.

`index_layout` gives it to a report, and `draw_index_card` draws it as a card to print.
"""

from __future__ import annotations

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product
from typing import TYPE_CHECKING

from ..game.actions import actions_of, describe_play
from ..game.cards import RANK_NAMES, RANKS, ace_first
from ..lazy import xr
from ..results.rows import records, signed
from ..results.schema import rules_of
from ..strategy.cells import BLOCKS, HANDS, UPCARDS, Cell, Row, added_rows, hands_of
from ..strategy.chart import Chart
from ..write.charts.captions import SIXTEEN_V_TEN, SOFT_ROWS, else_notes
from ..write.charts.compact import HEADINGS, NO_PLAY, Block, Code, Line
from ..write.charts.layout import Layout
from ..write.charts.pen import BLOCK_WIDTH, GAP, LINES, MARGIN, RIGHT, Pen
from ..write.labels import row_label, short_percent
from ..write.palette import FAINT, INK, NAVY, PANEL, colours_of
from .kinds import system_in
from .labels import count_in_words

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HOW_TO_READ = (
    "A divided cell is read from the top: make the first play whose count you have reached, "
    "or else the last."
)

# On the card, in inches
_CELL_WIDTH = 0.31
_ADDED_CELL_WIDTH = 0.29  # It leaves room for longer labels.
_CELL_HEIGHT = 0.31
_KEY_HEIGHT = 0.2
_POINTS_PER_INCH = 72


@dataclass(frozen=True)
class Tier:
    """One part of a divided cell: a play, and the count from which it is made."""

    play: str
    index: int | None = None  # The lowest tier has none.

    def __str__(self) -> str:
        return self.play if self.index is None else f"{self.play} {signed(self.index)}"


Tiers = dict[Cell, list[Tier]]  # Each cell's plays, from the highest count down
Labels = dict[Row, str]  # The rows of one block


def tiers_of(indices: xr.Dataset) -> Tiers:
    """List each cell's plays. An added row is listed only if it has an index.

    A result that records no chart has an empty play where it has no index.
    """
    chart = None
    if "chart" in indices:
        chart = Chart(indices["chart"].reset_coords(drop=True).rename(row="hand", column="upcard"))
    entries_of = defaultdict(list)
    for entry in sorted(records(indices, "entry"), key=lambda entry: -entry["index"]):
        entries_of[entry["hand"], entry["upcard"]].append(entry)
    listed_hands = {*HANDS, *indices["hand"].values}
    tiers = {}
    for (row, hand), rank in product(enumerate(hands_of(rules_of(indices))), RANKS):
        if hand not in listed_hands:
            continue
        if entries := entries_of[hand, UPCARDS[rank]]:
            lowest = entries[-1]["below"]
        else:
            lowest = "" if chart is None else chart[hand, UPCARDS[rank]]
        higher = [Tier(entry["play"], entry["index"]) for entry in entries]
        tiers[Cell(row, rank)] = [*higher, Tier(lowest)]
    return tiers


def insurance_advice(indices: xr.Dataset) -> str:
    count = indices["insurance"].item()
    return f"Insure at {signed(count)} or above" if math.isfinite(count) else "Never insure"


def _usual_blocks() -> dict[str, Labels]:
    return {name: {row: row_label(row) for row in rows} for name, rows in BLOCKS.items()}


def _added_blocks(indices: xr.Dataset) -> dict[str, Labels]:
    """Group the added rows that have an index by their kind, such as `4-card`."""
    indexed_hands = set(indices["hand"].values)
    blocks = defaultdict(dict)
    for added, row in added_rows(rules_of(indices)).items():
        if str(added) in indexed_hands:
            blocks[added.kind][row] = str(added.total).ljust(len(added.kind))  # To line up under it
    return blocks


def _notes(indices: xr.Dataset) -> list[str]:
    """Say how to read the chart, and why basic strategy has Rs for 16 against 10."""
    notes = [_how_to_read(indices)]
    if "chart" in indices:
        hand, upcard = SIXTEEN_V_TEN
        basic_play = indices["chart"].sel(row=hand, column=upcard).item()
        for sentence in else_notes(basic_play, rules_of(indices)):
            notes.append(f"Without counting, {sentence[0].lower()}{sentence[1:]}")
    return [*notes, SOFT_ROWS]


def _how_to_read(indices: xr.Dataset) -> str:
    kinds = {
        "doubled" if row.doubled else "free" if row.free else "longer"
        for row in added_rows(rules_of(indices))
    }
    if not kinds:
        return _HOW_TO_READ
    return (
        f"{_HOW_TO_READ} {' or '.join(sorted(kinds)).capitalize()} hands go by their own rows, "
        "or by basic strategy if they have none here."
    )


def _legend(tiers: Tiers) -> dict[Code, str]:
    plays = {tier.play for cell in tiers.values() for tier in cell}
    legend = {Code(play): describe_play(play) for play in sorted(plays - {""}, key=actions_of)}
    if "" in plays:
        legend[Code("")] = "play basic strategy"
    return legend


def index_layout(indices: xr.Dataset) -> Layout:
    """Lay out the chart for a report. A row takes as many lines as its fullest cell has plays."""
    tiers = tiers_of(indices)
    blocks = [
        Block(name, [line for row in labels for line in _lines_of_row(row, labels[row], tiers)])
        for name, labels in (_usual_blocks() | _added_blocks(indices)).items()
    ]
    return Layout(blocks, _legend(tiers), _notes(indices))


def _lines_of_row(row: Row, label: str, tiers: Tiers) -> Iterator[Line]:
    cells = [tiers[Cell(row, upcard)] for upcard in RANKS]
    for depth in range(max(map(len, cells))):
        codes = tuple(_code_at(depth, cell) for cell in cells)
        shown = label if depth == 0 else ""
        yield Line(shown, shown, codes, (row,))


def _code_at(depth: int, cell: list[Tier]) -> Code:
    """Return what a cell shows on one line. Below its last play, it keeps only the colour."""
    if depth >= len(cell):
        return Code(cell[-1].play, text="")
    return Code(cell[depth].play, text=str(cell[depth]) or NO_PLAY)


def draw_index_card(figure: Figure, indices: xr.Dataset) -> None:
    """Draw the hard totals and the count on the left, and soft totals and pairs on the right."""
    pen = Pen.on(figure, _CELL_HEIGHT, _CELL_WIDTH)
    tiers = tiers_of(indices)
    blocks = _usual_blocks()
    top = pen.draw_heading("Blackjack indices", rules_of(indices)) + GAP
    below_hard = _draw_block(pen, HEADINGS["hard"], blocks["hard"], tiers, MARGIN, top)
    below_soft = _draw_block(pen, HEADINGS["soft"], blocks["soft"], tiers, RIGHT, top)
    bottom = _draw_block(pen, HEADINGS["pair"], blocks["pair"], tiers, RIGHT, below_soft + GAP)
    _draw_count_panel(pen, indices, below_hard + GAP, bottom)

    bottoms = {MARGIN: bottom, RIGHT: bottom}  # Of each column, by its left edge
    narrow_pen = replace(pen, cell_width=_ADDED_CELL_WIDTH)
    for kind, labels in _added_blocks(indices).items():
        left = min(bottoms, key=lambda edge: bottoms[edge])  # The shorter column
        heading = f"{kind.capitalize()} hands"
        bottoms[left] = _draw_block(narrow_pen, heading, labels, tiers, left, bottoms[left] + GAP)

    legend_pen = replace(pen, cell_height=_KEY_HEIGHT)
    bottom = legend_pen.draw_legend(_legend(tiers), max(bottoms.values()) + GAP)
    bottom = pen.draw_footer([], _notes(indices), bottom)
    pen.finish(figure, _provenance(indices), bottom)


def _draw_block(
    pen: Pen, heading: str, labels: Labels, tiers: Tiers, left: float, top: float
) -> float:
    """Draw some rows under a heading, and return where they end."""
    lefts, tops = pen.draw_frame(heading, list(labels.values()), left, top)
    corners = {
        Cell(row, upcard): (x, y)
        for row, y in zip(labels, tops, strict=True)
        for upcard, x in enumerate(lefts)
    }
    for cell in sorted(corners, key=lambda cell: len(tiers[cell])):  # Borders go on top.
        if len(tiers[cell]) == 1:
            pen.draw_cell(*corners[cell], Code(tiers[cell][0].play))
        else:
            _draw_divided_cell(pen, *corners[cell], tiers[cell])
    return tops[-1] + pen.cell_height


def _draw_divided_cell(pen: Pen, x: float, y: float, tiers: list[Tier]) -> None:
    width = pen.cell_width
    height = pen.cell_height / len(tiers)
    for place, tier in enumerate(tiers):
        fill, ink = colours_of(tier.play)
        top = y + place * height
        text = str(tier).replace(" ", "\N{HAIR SPACE}")
        size = min(8, 0.85 * _POINTS_PER_INCH * height, 32 / len(text))  # To fit both ways
        pen.box(x, top, width, height, fill, LINES)
        pen.text(x + width / 2, top + height / 2, text, size, ink, ha="center")
    pen.box(x, y, width, pen.cell_height, "none", INK, line=1.1)


def _draw_count_panel(pen: Pen, indices: xr.Dataset, top: float, bottom: float) -> None:
    """Draw the panel that says when to insure, and how to count."""
    middle = MARGIN + BLOCK_WIDTH / 2
    pen.box(MARGIN, top, BLOCK_WIDTH, bottom - top, PANEL, "none")
    pen.text(middle, top + 0.22, insurance_advice(indices), 14, NAVY, ha="center", weight="bold")
    pen.text(middle, top + 0.48, textwrap.fill(count_in_words(indices), 62), 7.5, ha="center")
    tags = system_in(indices).tags
    for place, (name, tag) in enumerate(zip(ace_first(RANK_NAMES), tags, strict=True)):
        x = MARGIN + BLOCK_WIDTH * (place + 1) / (len(tags) + 1)
        pen.text(x, bottom - 0.3, name, 8, FAINT, ha="center")
        pen.text(x, bottom - 0.15, signed(tag), 8, ha="center", weight="bold")


def _provenance(indices: xr.Dataset) -> str:
    settings = indices.attrs
    return (
        f"Simulated by bjlab {settings.get('bjlab_version', '')}: {settings['rounds']:,} rounds, "
        f"{short_percent(settings['penetration'])} penetration, seed {settings['seed']}"
    )
