"""All that a view of a chart shows: its blocks with their marks, its panels, keys and notes.

The terminal, the notebook, Markdown, the workbook, the card and the page only draw a `Layout`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...game.rules import Rules
from ...game.sights import sights_labelled, sights_of
from ...lazy import xr
from ...results.schema import rules_of
from ...strategy.cell_hands import cell_hands, choice_chances
from ...strategy.cells import HANDS, NO_ROW, UPCARDS
from ...strategy.chart import Chart, chart_with_rows
from ...strategy.insurance import when_to_insure
from ...strategy.policy import rules_with_columns
from .captions import SIXTEEN_V_TEN, UNDEALT, column_notes, else_notes, legend, notes, tie_meaning
from .compact import Block, Code, Line, blocks_of, codes_in
from .panels import UPCARDS_ALONE, Panel, panels_for, panels_of

_GO_WITHOUT_SAYING = {"cards": {""}, "free-cards": {""}, "doubled": {"S"}}


class Layout(NamedTuple):
    blocks: list[Block]  # Across all the columns
    keys: dict[Code, str]  # What each play means, and then each mark that some cell has
    notes: list[str]
    panels: Sequence[Panel] = (UPCARDS_ALONE,)
    columns: Sequence[str] = UPCARDS

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    def blocks_in(self, panel: Panel) -> list[Block]:
        return _cut(self.blocks, panel.columns)


def chart_layout(
    chart: Chart,
    rules: Rules,
    marked: np.ndarray | None = None,
    mark_means: str = "",
    dealt: np.ndarray | None = None,
) -> Layout:
    """`marked` and `dealt` are [row, column], over all the rows of the game.

    A chart that ignores what the game shows of the hole card keeps its own columns.
    """
    game, rules = rules, rules_with_columns(rules, chart.upcards)
    blocks = [
        Block(name, [_with_marks(line, marked, dealt) for line in lines])
        for name, lines in blocks_of(chart, rules)
    ]
    panels = panels_of(rules)
    shown = _cut(blocks, [column for panel in panels for column in panel.columns])
    keys = legend(shown)
    if any(code.marked for code in codes_in(shown)):
        keys[Code("", marked=True, text="")] = mark_means
    if any(code.undealt for code in codes_in(shown)):
        keys[Code("", undealt=True, text="")] = UNDEALT
    sentences = column_notes(rules, game) + when_to_insure(game) + notes(shown, rules)
    if chart.upcards == UPCARDS:
        sentences += else_notes(chart[SIXTEEN_V_TEN], rules)
    return Layout(blocks, keys, sentences, panels, chart.upcards)


def plain_layout(dataset: xr.Dataset) -> Layout:
    """The chart of any dataset that has one, with no marks."""
    return chart_layout(Chart(dataset.play), rules_of(dataset))


def dealt_layout(dataset: xr.Dataset) -> Layout:
    """With marks for the cells that the shoe never deals, whose plays are guesses."""
    chart, rules = Chart(dataset.play), rules_of(dataset)
    own = rules_with_columns(rules, chart.upcards)
    chances = sights_of(own).by_column(choice_chances(own).sum(axis=-1))
    return chart_layout(chart, rules, dealt=cell_hands(own).in_row[:NO_ROW] @ chances.T > 0)


def table_layout(table: xr.Dataset) -> Layout:
    """With those, and marks for ties."""
    if "ev" not in table:  # It was made of a `Chart`.
        return dealt_layout(table)
    chart, dealt = Chart(table.play), np.isfinite(table.ev.values).any(axis=-1)
    return chart_layout(chart, rules_of(table), table.tie.values, tie_meaning(table), dealt)


def unruled_layout(chart: Chart) -> Layout:
    """With no rules to say which added rows matter, all of them are listed."""
    usual = chart_with_rows(HANDS, chart.plays[: len(HANDS)], chart.upcards)
    blocks = blocks_of(usual, rules_with_columns(Rules(), chart.upcards))
    if added := range(len(HANDS), len(chart.hands)):
        rows = ((chart.hands[row], tuple(map(Code, chart.plays[row])), row) for row in added)
        lines = [Line(hand, hand, codes, (row,)) for hand, codes, row in rows]
        blocks.append(Block("added", lines))
    panels = panels_for(sights_labelled(chart.upcards).hole_card)
    return Layout(blocks, legend(blocks), [], panels, chart.upcards)


def _cut(blocks: list[Block], columns: Sequence[int]) -> list[Block]:
    """Only these columns, and only the added lines that say something in them."""
    cut = []
    for block in blocks:
        lines = [x._replace(codes=tuple(x.codes[at] for at in columns)) for x in block.lines]
        if unsaid := _GO_WITHOUT_SAYING.get(block.name):
            lines = [line for line in lines if any(code.play not in unsaid for code in line.codes)]
        cut += [block._replace(lines=lines)] if lines else []
    return cut


def _with_marks(line: Line, marked: np.ndarray | None, dealt: np.ndarray | None) -> Line:
    """A line may stand for several rows. An added one marks only the plays that it shows."""
    rows, codes = list(line.rows), list(line.codes)
    for column, code in enumerate(codes):
        if code.play or line.label in HANDS:
            codes[column] = code._replace(
                marked=marked is not None and marked[rows, column].any(),
                undealt=dealt is not None and not dealt[rows, column].any(),
            )
    return line._replace(codes=tuple(codes))
