"""A strategy's mistakes as a picture: where they lie in the chart, and which cost most."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..game.rules import Rules
from ..strategy.cells import BLOCKS, HANDS, UPCARDS, columns_of, hands_of
from ..write.palette import NAVY, SHADES

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_STEPS = (1e-6, 1e-5, 1e-4, 1e-3)  # Of cost, between the shades
_STEP_NAMES = ("under 0.0001%", "to 0.001%", "to 0.01%", "to 0.1%", "more")
_RANKED = 15
_CELL_WIDTH, _CELL_HEIGHT, _BARS_WIDTH = 0.5, 0.2, 2.6  # Inches


class Marked(NamedTuple):
    hand: str
    upcard: str
    play: str
    best: str
    cost: float


def draw_mistakes(figure: Figure, mistakes: Sequence[Marked], rules: Rules, title: str) -> None:
    """The costliest comes first. Beyond the usual rows and columns, only theirs are shown."""
    wrong_rows, wrong_columns = {m.hand for m in mistakes}, {m.upcard for m in mistakes}
    hands = [hand for hand in hands_of(rules) if hand in HANDS or hand in wrong_rows]
    columns = columns_of(rules)
    if columns != UPCARDS and mistakes:
        columns = [column for column in columns if column in wrong_columns]
    widths = _CELL_WIDTH * max(len(columns), len(UPCARDS)), _BARS_WIDTH
    figure.set_size_inches(sum(widths) + 3.4, _CELL_HEIGHT * len(hands) + 1.9)
    figure.suptitle(f"{title}\n{rules}", x=0.01, ha="left", size=11)
    grid = figure.add_gridspec(2, 2, width_ratios=widths, height_ratios=(22, len(hands) - 22))
    chart = figure.add_subplot(grid[:, 0])
    _frame(chart, hands, columns)
    for mistake in mistakes:
        _mark(chart, columns.index(mistake.upcard), hands.index(mistake.hand), mistake)
    chart.set_title("Mistakes: played → best" if mistakes else "No mistakes")
    if mistakes:
        _ranking(figure.add_subplot(grid[0, 1]), mistakes[:_RANKED])
        _key(figure.add_subplot(grid[1, 1]))


def _frame(axes: Axes, hands: Sequence[str], columns: Sequence[str]) -> None:
    axes.set(xlim=(-0.5, len(columns) - 0.5), ylim=(len(hands) - 0.5, -0.5))
    axes.set_xticks(range(len(columns)), [column.replace(" ", "\n") for column in columns])
    axes.set_yticks(range(len(hands)), hands)
    axes.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)
    axes.grid(visible=False)
    axes.spines[:].set(visible=True, color="#777777")
    axes.vlines(np.arange(len(columns)) - 0.5, *axes.get_ylim(), "#dddddd", linewidth=0.5)
    axes.hlines(np.arange(len(hands)) - 0.5, *axes.get_xlim(), "#dddddd", linewidth=0.5)
    axes.hlines([rows.stop - 0.5 for rows in BLOCKS.values()], *axes.get_xlim(), "#777777", lw=0.8)


def _mark(axes: Axes, column: int, row: int, mistake: Marked) -> None:
    fill, ink = SHADES[np.searchsorted(_STEPS, mistake.cost)]
    axes.fill_between((column - 0.5, column + 0.5), row - 0.5, row + 0.5, color=fill, lw=0)
    text = f"{mistake.play}→{mistake.best}"
    size = min(7.5, 42 / len(text))
    axes.text(column, row, text, color=ink, size=size, ha="center", va="center_baseline")


def _ranking(axes: Axes, mistakes: Sequence[Marked]) -> None:
    bars = axes.barh(
        [f"{m.hand} v {m.upcard}" for m in mistakes], [m.cost for m in mistakes], color=NAVY
    )
    axes.bar_label(bars, [f"{m.cost:.4%}" for m in mistakes], padding=3, size=8)
    axes.set(title="Costliest, per round", xticks=[], ylim=(_RANKED - 0.5, -0.7))
    axes.margins(x=0.3)
    axes.tick_params(length=0, labelsize=8)
    axes.spines[:].set_visible(False)
    axes.grid(visible=False)


def _key(axes: Axes) -> None:
    for shade, name in zip(SHADES, _STEP_NAMES, strict=True):
        axes.fill([], [], fc=shade.fill, ec="#777777", lw=0.5, label=name)
    axes.legend(title="Cost per round, in bets", loc="upper left", fontsize=8, alignment="left")
    axes.set_axis_off()
