"""All that a view of a chart shows: its blocks with their marks, its legend, advice and notes.

The terminal, the notebook, Markdown, the workbook, the card and the page only draw a `Layout`.

A game may have up to a hundred columns. Those that are shown together are a *panel*:

    hole card    panels
    hidden       one, of the ten upcards
    in groups    one of upcards for each group, without any column that is never played
    shown        the dealer's hard totals, and the soft ones
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...game.hole_groups import HIDDEN, SHOWN
from ...game.rules import Rules
from ...game.sights import WITH, sights_for, sights_labelled, sights_of
from ...lazy import xr
from ...results.schema import rules_of
from ...strategy.cell_hands import cell_hands, choice_chances
from ...strategy.cells import BLOCKS, HANDS, NO_ROW, UPCARDS
from ...strategy.chart import Chart, chart_with_rows
from ...strategy.policy import rules_with_columns, unplayed_columns
from ..labels import row_label
from . import captions
from .compact import Block, Code, Line, blocks_of, codes_in

# In these blocks, a line is left out of a panel in which it has only this play.
_GOES_WITHOUT_SAYING = {"cards": "", "free-cards": "", "doubled": "S"}


class Panel(NamedTuple):
    title: str  # Empty if it is the whole chart
    columns: tuple[int, ...]  # Their places among all the chart's
    heads: tuple[str, ...]  # What stands over each, under the title


_UPCARDS_ALONE = Panel("", tuple(range(len(UPCARDS))), UPCARDS)


class Layout(NamedTuple):
    blocks: list[Block]  # Across all the columns
    keys: dict[Code, str]  # What each play means, and then each mark that some cell has
    notes: list[str]  # How to read the chart
    panels: Sequence[Panel] = (_UPCARDS_ALONE,)
    columns: Sequence[str] = UPCARDS
    advice: Sequence[str] = ()  # What to do that no cell says: insurance, and exceptions

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    @property
    def footer(self) -> list[str]:
        """The sentences under the legend."""
        return [*self.advice, *self.notes]

    def blocks_in(self, panel: Panel) -> list[Block]:
        return _select_columns(self.blocks, panel.columns)


def chart_layout(
    chart: Chart,
    rules: Rules,
    marked: np.ndarray | None = None,
    mark_means: str = "",
    dealt: np.ndarray | None = None,
) -> Layout:
    """Lay out a chart for a game. One that ignores what is seen of the hole card keeps its columns.

    `marked` and `dealt` are [row, column], over all the rows of the game.
    """
    charted = rules_with_columns(rules, chart.upcards)
    blocks = [
        Block(name, [_mark_line(line, marked, dealt) for line in lines])
        for name, lines in blocks_of(chart, charted)
    ]
    panels = panels_of(charted)
    shown = _select_columns(blocks, [column for panel in panels for column in panel.columns])
    keys = captions.legend(shown)
    if any(code.marked for code in codes_in(shown)):
        keys[Code("", marked=True, text="")] = mark_means
    if any(code.undealt for code in codes_in(shown)):
        keys[Code("", undealt=True, text="")] = captions.UNDEALT
    notes = captions.column_notes(charted, rules)
    if chart.upcards == UPCARDS:
        notes += captions.else_notes(chart[captions.SIXTEEN_V_TEN], charted)
    notes += captions.row_notes(shown, charted)
    return Layout(blocks, keys, notes, panels, chart.upcards, captions.advise_on_insurance(rules))


def table_layout(table: xr.Dataset, *, mark_ties: bool = True) -> Layout:
    """Lay out a table's chart with its exceptions, and mark the cells that are never dealt.

    A dataset that was made of a `Chart` will do too. It has no ties or exceptions.
    """
    chart = Chart(table.play)
    rules = rules_of(table)
    if not has_values(table):
        return chart_layout(chart, rules, dealt=_find_dealt_cells(chart, rules))
    ties = table.tie.values if mark_ties else None
    dealt = np.isfinite(table.ev.values).any(axis=-1)
    layout = chart_layout(chart, rules, ties, captions.tie_meaning(table), dealt)
    return layout._replace(advice=[*layout.advice, *captions.advise_on_exceptions(table)])


def has_values(dataset: xr.Dataset) -> bool:
    """Tell a table from a dataset that only has a chart."""
    return "ev" in dataset and "tie" in dataset


def unruled_layout(chart: Chart) -> Layout:
    """Lay out a chart with all its added rows, since no rules say which of them matter."""
    usual = chart_with_rows(HANDS, chart.plays[: len(HANDS)], chart.upcards)
    blocks = blocks_of(usual, rules_with_columns(Rules(), chart.upcards))
    added_lines = [
        Line(hand, hand, tuple(map(Code, chart.plays[row])), (row,))
        for row, hand in enumerate(chart.hands)
        if row >= len(HANDS)
    ]
    if added_lines:
        blocks.append(Block("added", added_lines))
    panels = _split_into_panels(sights_labelled(chart.upcards).hole_card)
    return Layout(blocks, captions.legend(blocks), [], panels, chart.upcards)


def _find_dealt_cells(chart: Chart, rules: Rules) -> np.ndarray:
    """Return [row, column]: whether the shoe can deal that cell of the chart."""
    charted = rules_with_columns(rules, chart.upcards)
    chances = sights_of(charted).by_column(choice_chances(charted).sum(axis=-1))
    chances_by_cell = cell_hands(charted).in_row[:NO_ROW] @ chances.T
    return chances_by_cell > 0


def _mark_line(line: Line, marked: np.ndarray | None, dealt: np.ndarray | None) -> Line:
    """Mark a line by all the rows that it stands for. An added line's empty cells get no mark."""
    rows = list(line.rows)
    codes = list(line.codes)
    for column, code in enumerate(codes):
        if code.play or line.label in HANDS:
            codes[column] = code._replace(
                marked=marked is not None and marked[rows, column].any(),
                undealt=dealt is not None and not dealt[rows, column].any(),
            )
    return line._replace(codes=tuple(codes))


def _select_columns(blocks: list[Block], columns: Sequence[int]) -> list[Block]:
    """Keep only these columns, and only the added lines that say something in them."""
    selected = []
    for block in blocks:
        unsaid = _GOES_WITHOUT_SAYING.get(block.name)  # None, which is no play, keeps every line.
        lines = []
        for line in block.lines:
            codes = tuple(line.codes[column] for column in columns)
            if any(code.play != unsaid for code in codes):
                lines.append(line._replace(codes=codes))
        if lines:
            selected.append(Block(block.name, lines))
    return selected


def panels_of(rules: Rules) -> list[Panel]:
    return _split_into_panels(rules.hole_card, without=unplayed_columns(rules))


def narrowed(panels: Iterable[Panel]) -> list[Panel]:
    """Halve each panel of over ten columns. The dealer's hard totals part between 11 and 12."""
    parts = []
    for title, columns, heads in panels:
        if len(columns) <= len(UPCARDS):
            parts.append(Panel(title, columns, heads))
        else:
            half = len(columns) // 2
            parts.append(Panel(title, columns[:half], heads[:half]))
            parts.append(Panel(title, columns[half:], heads[half:]))
    return parts


def _split_into_panels(hole_card: str, without: Container[str] = ()) -> list[Panel]:
    if hole_card == HIDDEN:
        return [_UPCARDS_ALONE]
    panels: dict[str, dict[int, str]] = {}  # By title, the head of each column
    for column, label in enumerate(sights_for(hole_card).columns):
        if label not in without:
            title, head = _title_and_head(label, hole_card)
            panels.setdefault(title, {})[column] = head
    return [Panel(title, tuple(heads), tuple(heads.values())) for title, heads in panels.items()]


def _title_and_head(label: str, hole_card: str) -> tuple[str, str]:
    """Split a column's label, such as `soft 17` or `9 with T`, between its panel and its head."""
    if hole_card != SHOWN:
        upcard, _, group = label.partition(WITH)
        return f"Hole card {group}", upcard
    row = HANDS.index(label)
    if row in BLOCKS["hard"]:
        return "Dealer's hard total", row_label(row)
    return "Dealer's soft total", "A,A" if label == "soft 12" else row_label(row)
