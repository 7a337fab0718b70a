"""A strategy's mistakes, and their picture: where they lie in the chart, and which cost most."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..game.rules import Rules
from ..strategy.cells import BLOCKS, HANDS, UPCARDS, columns_of, hands_of
from ..write.labels import rules_in_brief
from ..write.palette import NAVY, SHADES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_COST_STEPS = (1e-6, 1e-5, 1e-4, 1e-3)  # Where one shade ends and the next begins
_STEP_NAMES = ("under 0.0001%", "to 0.001%", "to 0.01%", "to 0.1%", "more")
_MOST_RANKED = 15
_RANKING_ROWS = 22  # The ranking is as tall as this many rows of the chart.

# In inches
_CELL_WIDTH = 0.5
_CELL_HEIGHT = 0.2
_BARS_WIDTH = 2.6


@dataclass(frozen=True)
class Mistake:
    """A cell whose play loses against that of basic strategy."""

    hand: str
    upcard: str
    # For a cell with no play of its own, that of its total. For a function, what it does in place
    # of the best, as in "H", or "D/H" if that depends on the cards.
    play: str
    best: str
    cost: float  # In bets per round

    @property
    def cell(self) -> str:
        """Its place in the chart, as in `hard 16 v 10`."""
        return f"{self.hand} v {self.upcard}"


def draw_mistakes(figure: Figure, mistakes: Sequence[Mistake], rules: Rules, title: str) -> None:
    """Draw mistakes, given the costliest first. An added row or column shows only if it has one."""
    wrong_rows = {mistake.hand for mistake in mistakes}
    wrong_columns = {mistake.upcard for mistake in mistakes}
    hands = [hand for hand in hands_of(rules) if hand in HANDS or hand in wrong_rows]
    columns = columns_of(rules)
    if columns != UPCARDS and mistakes:
        columns = [column for column in columns if column in wrong_columns]
    widths = _CELL_WIDTH * max(len(columns), len(UPCARDS)), _BARS_WIDTH
    heights = _RANKING_ROWS, len(hands) - _RANKING_ROWS
    figure.set_size_inches(sum(widths) + 3.4, _CELL_HEIGHT * len(hands) + 1.9)
    figure.suptitle(f"{title}\n{rules_in_brief(rules)}", x=0.01, ha="left", size=11, wrap=True)
    grid = figure.add_gridspec(2, 2, width_ratios=widths, height_ratios=heights)
    chart = figure.add_subplot(grid[:, 0])
    _draw_frame(chart, hands, columns)
    for mistake in mistakes:
        _draw_mistake(chart, columns.index(mistake.upcard), hands.index(mistake.hand), mistake)
    chart.set_title("Mistakes: played → best" if mistakes else "No mistakes")
    if mistakes:
        _draw_ranking(figure.add_subplot(grid[0, 1]), mistakes[:_MOST_RANKED])
        _draw_key(figure.add_subplot(grid[1, 1]))


def _draw_frame(axes: Axes, hands: Sequence[str], columns: Sequence[str]) -> None:
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(hands) - 0.5, -0.5))
    axes.set_xticks(range(len(columns)), [column.replace(" ", "\n") for column in columns])
    axes.set_yticks(range(len(hands)), hands)
    axes.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)
    axes.grid(visible=False)
    axes.spines[:].set(visible=True, color="#777777")
    axes.vlines(np.arange(len(columns)) - 0.5, *axes.get_ylim(), "#dddddd", linewidth=0.5)
    axes.hlines(np.arange(len(hands)) - 0.5, *axes.get_xlim(), "#dddddd", linewidth=0.5)
    axes.hlines([rows.stop - 0.5 for rows in BLOCKS.values()], *axes.get_xlim(), "#777777", lw=0.8)


def _draw_mistake(axes: Axes, column: int, row: int, mistake: Mistake) -> None:
    fill, ink = SHADES[np.searchsorted(_COST_STEPS, mistake.cost)]
    axes.fill_between((column - 0.5, column + 0.5), row - 0.5, row + 0.5, color=fill, lw=0)
    text = f"{mistake.play}→{mistake.best}"
    size = min(7.5, 42 / len(text))  # In points, so that it fits the cell
    axes.text(column, row, text, color=ink, size=size, ha="center", va="center_baseline")


def _draw_ranking(axes: Axes, mistakes: Sequence[Mistake]) -> None:
    costs = [mistake.cost for mistake in mistakes]
    bars = axes.barh([mistake.cell for mistake in mistakes], costs, color=NAVY)
    axes.bar_label(bars, [f"{cost:.4%}" for cost in costs], padding=3, size=8)
    axes.set(title="Costliest, per round", xticks=[], ylim=(_MOST_RANKED - 0.5, -0.7))
    axes.margins(x=0.3)
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)


def _draw_key(axes: Axes) -> None:
    for shade, name in zip(SHADES, _STEP_NAMES, strict=True):
        axes.fill([], [], fc=shade.fill, ec="#777777", lw=0.5, label=name)
    axes.legend(title="Cost per round, in bets", loc="upper left", fontsize=8, alignment="left")
    axes.set_axis_off()
