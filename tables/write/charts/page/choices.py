"""A table's cells one by one: the actions in order, and how their figures are written."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np

from ....game.actions import Action, actions_of
from ....lazy import xr
from ....results.exceptions import HandException, exceptions_of
from ....results.schema import rules_of
from ....strategy.chart import Chart, spelled_out
from ...labels import digits_for
from ..compact import names_in

_MOST_DIGITS = 8


class Value(NamedTuple):
    action: Action
    ev: float
    reach: float  # Half the width of its interval
    trials: int


class Choice(NamedTuple):
    hand: str
    play: str  # Its own, or else that of the row that it follows
    tie: bool
    values: list[Value]  # The played one, then from the best down. Empty if it is never dealt.
    names: dict[Action, str]  # What its hands call each action
    exceptions: list[HandException]

    @property
    def margin(self) -> float:
        """What the next best action would cost."""
        return self.values[0].ev - self.values[1].ev if len(self.values) > 1 else math.inf

    @property
    def digits(self) -> int:
        """The decimals that show two figures of its narrowest interval."""
        narrowest = min((value.reach for value in self.values if value.reach > 0), default=0)
        return min(digits_for(narrowest) + 2, _MOST_DIGITS)  # Those of a percentage, and two more

    def in_words(self, exception: HandException) -> str:
        """As in `hit beats stand by 0.041`."""
        best, usual = (
            self.names[Action[x.upper()]] for x in (exception.best, exception.instead_of)
        )
        gain = np.format_float_positional(exception.gain, 2, fractional=False)
        return f"{best} beats {usual} by {gain}"


def choices_of(table: xr.Dataset) -> list[list[Choice]]:
    """[row][column]"""
    chart, rules, exceptions = Chart(table.play), rules_of(table), defaultdict(list)
    for each in exceptions_of(table) or ():
        exceptions[each.hand, each.upcard].append(each)
    names = [names_in(rules, row) for row in range(len(chart.hands))]
    plays, ties = spelled_out(chart, chart.hands), table.tie.values.tolist()
    evs, trials = table.ev.values.tolist(), table.trials.values.tolist()
    reaches = ((table.ci_high.values - table.ci_low.values) / 2).tolist()

    def choice(row: int, column: int) -> Choice:
        values = map(Value, Action, evs[row][column], reaches[row][column], trials[row][column])
        legal = [value for value in values if math.isfinite(value.ev)]
        hand, play = chart.hands[row], plays[row, column]
        own = exceptions[hand, chart.upcards[column]]
        return Choice(hand, play, ties[row][column], _ranked(legal, play), names[row], own)

    columns = range(len(chart.upcards))
    return [[choice(row, column) for column in columns] for row in range(len(chart.hands))]


def _ranked(values: list[Value], play: str) -> list[Value]:
    legal = {value.action for value in values}
    played = next((action for action in actions_of(play) if action in legal), None)
    return sorted(values, key=lambda value: (value.action != played, -value.ev))
