"""The cells of the page's chart, and the details that it gives of a chosen one.

A `Choice` is one cell of the solved table. A `PageCell` is one that the page draws, which may stand
for several of those: `doubled hard 6-16` for eleven totals, or `S4` for hands of each length.
"""

from __future__ import annotations

import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from ....game.actions import Action, actions_of
from ....lazy import xr
from ....results.exceptions import HandException, exceptions_of
from ....results.schema import rules_of
from ....strategy.chart import Chart, spelled_out
from ...labels import digits_for
from .. import captions
from ..compact import Code, Line, action_names
from ..layout import Panel

MARGIN_STEPS = (0.01, 0.03, 0.1, 0.3)  # In bets: where one shade ends and the next begins
_MOST_DIGITS = 8


class ActionValue(NamedTuple):
    action: Action
    ev: float
    half_width: float
    trials: int


class Choice(NamedTuple):
    """One cell of the solved table, with its actions ranked."""

    hand: str
    play: str  # For a cell that has none, that of the row that it follows
    tie: bool
    values: list[ActionValue]  # The played one, then from the best down. Empty if never dealt.
    names: dict[Action, str]  # What its hands call each action, such as `rescue`
    exceptions: list[HandException]

    @property
    def margin(self) -> float:
        """What the next best action would cost."""
        return self.values[0].ev - self.values[1].ev if len(self.values) > 1 else math.inf

    @property
    def digits(self) -> int:
        """The decimals that show two figures of its narrowest interval."""
        half_widths = [value.half_width for value in self.values if value.half_width > 0]
        percent_digits = digits_for(min(half_widths, default=0))
        return min(percent_digits + 2, _MOST_DIGITS)


class PageCell(NamedTuple):
    """A cell that the page draws."""

    upcard: str  # The label of its column
    code: Code
    choice: Choice  # The one whose values the details give
    choices: list[Choice]  # One for each row that it is named for, the highest total first
    longer: list[Choice]  # For the same hands with more cards

    @property
    def shade(self) -> int:
        """The step of `MARGIN_STEPS` in which its smallest margin lies."""
        return bisect_right(MARGIN_STEPS, min(choice.margin for choice in self.choices))

    @property
    def words(self) -> str:
        """Its play in words, as in `stand; hit with 4 cards or more`."""
        if self.code.undealt:
            return "never dealt"
        words = self.code.words or "as its total"
        if self.code.hits_from:
            words += f"; hit with {self.code.hits_from} cards or more"
        return words


def read_choices(table: xr.Dataset) -> list[list[Choice]]:
    """Read every cell of a table, as [row][column]."""
    chart = Chart(table.play)
    rules = rules_of(table)
    exceptions = defaultdict(list)
    for exception in exceptions_of(table) or ():
        exceptions[exception.hand, exception.upcard].append(exception)
    plays = spelled_out(chart, chart.hands)
    ties = table.tie.values.tolist()
    evs = table.ev.values.tolist()
    trials = table.trials.values.tolist()
    half_widths = ((table.ci_high.values - table.ci_low.values) / 2).tolist()

    choices = []
    for row, hand in enumerate(chart.hands):
        names = action_names(rules, row)
        in_row = []
        for column, upcard in enumerate(chart.upcards):
            figures = evs[row][column], half_widths[row][column], trials[row][column]
            play = plays[row, column]
            values = _rank_legal(list(map(ActionValue, Action, *figures)), play)
            tie = ties[row][column]
            in_row.append(Choice(hand, play, tie, values, names, exceptions[hand, upcard]))
        choices.append(in_row)
    return choices


def _rank_legal(values: list[ActionValue], play: str) -> list[ActionValue]:
    legal = {value.action: value for value in values if math.isfinite(value.ev)}
    played = next((action for action in actions_of(play) if action in legal), None)
    return sorted(legal.values(), key=lambda value: (value.action != played, -value.ev))


def cells_in_line(
    line: Line, panel: Panel, upcards: Sequence[str], choices: list[list[Choice]]
) -> list[PageCell]:
    """Make the cells of a line that is cut to the panel. `upcards` labels all the columns."""
    cells = []
    for column, code in zip(panel.columns, line.codes, strict=True):
        named = [choices[row][column] for row in reversed(line.rows)]
        longer = [choices[row][column] for row in line.longer]
        first_dealt = next((choice for choice in named if choice.values), named[0])
        cells.append(PageCell(upcards[column], code, first_dealt, named, longer))
    return cells


def describe_cell(cell: PageCell, table: xr.Dataset) -> dict[str, Any]:
    """Gather what the script needs to show the details, and to compare the cell across games."""
    return {
        "rows": [choice.hand for choice in cell.choices],
        "upcard": cell.upcard,
        "words": cell.words,
        "headline": f"{cell.choice.hand} against {cell.upcard}: {cell.words}",
        "values": [_format_value(value, cell.choice, table) for value in cell.choice.values],
        "verdict": "\n".join([*_verdict(cell, table), *_other_rows(cell), *_exceptions(cell)]),
    }


def _format_value(value: ActionValue, choice: Choice, table: xr.Dataset) -> list[str]:
    """Write a row of the details: action and EV, and if simulated, interval and trials."""
    digits = choice.digits
    figures = [choice.names[value.action], f"{value.ev:+z.{digits}f}"]
    if captions.is_exact(table):
        return figures
    if not value.trials:
        return [*figures, "exact", ""]
    return [*figures, f"± {value.half_width:.{digits}f}", f"{value.trials:,}"]


def _verdict(cell: PageCell, table: xr.Dataset) -> Iterator[str]:
    """Say how clear the cell's play is."""
    choice = cell.choice
    if not choice.values:
        yield "This shoe never deals this choice, so it has no values."
        if not choice.hand.startswith("pair"):
            guess = cell.code._replace(play=choice.play).words
            yield f"Should a longer hand come to it, the chart's guess is to {guess}."
    elif len(choice.values) == 1:
        yield "There is no other action."
    else:
        rival = choice.names[choice.values[1].action]
        yield f"Margin over {rival}, the next best: {_format_margin(choice)}."
    if choice.tie:
        yield f"This is {captions.tie_meaning(table)}."


def _other_rows(cell: PageCell) -> Iterator[str]:
    """Give the play and the margin of each further row that the cell stands for."""
    for other in (*cell.choices, *cell.longer):
        if other is not cell.choice and len(other.values) > 1:
            action = other.names[other.values[0].action]
            tie = ", a tie" if other.tie else ""
            yield f"{other.hand.capitalize()}: {action}, by {_format_margin(other)}{tie}."


def _exceptions(cell: PageCell) -> list[str]:
    """List the cell's two-card hands that are best played otherwise, under a line that says so."""
    sentences = []
    for choice in cell.choices:
        for exception in choice.exceptions:
            if exception.has_two_cards:
                deal = " against ".join(filter(None, [exception.cards, exception.dealer]))
                best = choice.names[Action[exception.best.upper()]]
                usual = choice.names[Action[exception.instead_of.upper()]]
                gain = np.format_float_positional(exception.gain, precision=2, fractional=False)
                sentences.append(f"With {deal}, {best} beats {usual} by {gain}.")
    return ["Exceptions among this cell's two-card hands:", *sentences] if sentences else []


def _format_margin(choice: Choice) -> str:
    return f"{choice.margin:z.{choice.digits}f}"
