"""What a strategy costs against basic strategy, and which of its cells are to blame.

A cell's cost is the loss from putting that one play into the basic chart. A play matters only in
rounds of its own column, so one analysis prices a cell in each column at once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import astuple, dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from ...tables import Chart, Rules
from ...tables.game.actions import EQUAL, LETTERS
from ...tables.game.compositions import compositions_of
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.game.states import states_of
from ...tables.lazy import figures
from ...tables.strategy.cells import HANDS, NO_ROW, Cell, columns_of, hands_of
from ...tables.strategy.chart import chart_with_rows, spelled_out
from ...tables.strategy.insurance import insurance_of
from ...tables.strategy.policy import Policy, chart_policy, rows_acting_otherwise, rows_of_states
from ...tables.write.charts.captions import SIXTEEN_V_TEN, else_notes
from ...tables.write.charts.layout import Layout, chart_layout
from ...tables.write.labels import percent
from ..exact.odds import Odds
from ..exact.strategies import Analysis, analyse, best_basic, ev_of
from ..strategy import Strategy, chart_of, policy_of, rules_for

HEADER = ("Cell", "Play", "Best", "Cost per round")

_SHOWN = 10  # Mistakes, in a notebook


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


@dataclass(frozen=True, repr=False)
class Grade:
    """A strategy's worth in one game. The costs of its mistakes need not add up to its own."""

    rules: Rules
    chart: Chart | None  # A function has none.
    ev: float
    basic_ev: float
    mistakes: tuple[Mistake, ...]  # The costliest first
    insurance_gain: float = 0.0  # From insuring whenever the cards seen favour it. No EV has it.

    @property
    def cost(self) -> float:
        """Basic's EV less the strategy's. It may be a little below zero."""
        return self.basic_ev - self.ev

    def costs_more_than(self, limit: float) -> bool:
        return self.cost > limit + EQUAL

    def __repr__(self) -> str:
        return (
            f"<Grade under {self.rules}: ev={self.ev:z.6f}, basic_ev={self.basic_ev:z.6f}, "
            f"cost={self.cost:z.6f}, mistakes: {len(self.mistakes)}>"
        )

    def _repr_html_(self) -> str:
        from ...tables.write import notebook  # The command has no use for it.

        layout = None if self.chart is None else layout_of(self)
        rows = [
            [cell, notebook.play(play), notebook.play(best), cost]
            for cell, play, best, cost in rows_of(self)[:_SHOWN]
        ]
        unlisted = len(self.mistakes) - len(rows)
        notes = [f"And {unlisted} more, in .mistakes."] if unlisted else []
        return notebook.report(summary_of(self), layout, header=HEADER, rows=rows, notes=notes)

    def _draw(self, figure: figures.Figure) -> None:
        from ...tables.reports.mistakes import Marked, draw_mistakes

        title = f"EV {percent(self.ev, 4)} per round. Cost against basic strategy: {self.cost:z.4%}"
        marked = [Marked(*astuple(mistake)) for mistake in self.mistakes]
        draw_mistakes(figure, marked, self.rules, title)


def grade(strategy: Strategy, rules: Rules | str | None = None) -> Grade:
    """The exact EV of a strategy, its cost against basic strategy, and its mistakes.

    Only the plays are read, and not any EVs that stand beside them.

    Args:
        strategy: A chart, a table, the path of either, `"stand-at-N"`, or a function
            `f(cards, upcard, legal)` that names an action.
        rules: The game, or its shorthand. By default a table's own, and otherwise `Rules()`.

    Returns:
        A record with `ev`, `basic_ev`, `cost` and `mistakes`, the costliest first. `plot` draws it.

    Raises:
        InputError: If the strategy is no chart or function, its file cannot be read, or its
            function names an action that is not legal.

    Example:
        >>> f"{grade('stand-at-17').cost:.0%}"
        '5%'
    """
    rules = rules_for(strategy, rules)
    odds = Odds(rules)
    basic, best = best_basic(odds)
    if callable(strategy):
        chart, policy = None, policy_of(strategy, rules, best.policy)
        departures = _departures_of_policy(policy, best, rules)
    else:
        chart = chart_of(strategy, rules)
        policy = chart_policy(chart, rules)
        if chart.upcards == basic.upcards:
            departures = _departures_of_chart(chart, basic, rules)
        else:  # It ignores something that the game shows, so a cell may have several of its plays.
            departures = _departures_of_policy(policy, best, rules)
    mistakes = sorted(_mistakes(odds, departures, basic, best), key=lambda m: -m.cost)
    gain = insurance_of(rules, policy).gain
    return Grade(rules, chart, ev_of(odds, policy), best.ev, tuple(mistakes), gain)


def summary_of(result: Grade) -> dict[str, str]:
    """What a screen or a notebook says of it."""
    ev = f"{percent(result.ev + result.insurance_gain, 4)} (exact)"
    basic_ev = percent(result.basic_ev, 4)
    if result.insurance_gain:
        ev += f" with insurance, and {percent(result.ev, 4)} without"
        basic_ev += " without insurance"
    return {
        "Rules": str(result.rules),
        "EV per round": ev,
        "Basic's EV": basic_ev,
        "Cost": f"{result.cost:z.4%} of a bet per round",
        "Mistakes": str(len(result.mistakes) or "none"),
    }


def rows_of(result: Grade) -> list[tuple[str, str, str, str]]:
    """Under `HEADER`, for each mistake."""
    return [(f"{m.hand} v {m.upcard}", m.play, m.best, f"{m.cost:.6%}") for m in result.mistakes]


def layout_of(result: Grade) -> Layout:
    """Its chart, with the mistakes marked if it has the game's columns, by which they go."""
    assert result.chart is not None
    wrong = wrong_cells(result) if result.chart.upcards == columns_of(result.rules) else None
    layout = chart_layout(result.chart, result.rules, wrong, "a mistake")
    # A published chart has one mistake that needs explaining.
    best = {(mistake.hand, mistake.upcard): mistake.best for mistake in result.mistakes}
    why = else_notes(best.get(SIXTEEN_V_TEN, ""), result.rules)
    return layout._replace(notes=[*layout.notes, *why])


def wrong_cells(result: Grade) -> np.ndarray:
    """[row, column]: whether that cell of the game's chart is one of the mistakes."""
    hands, columns = hands_of(result.rules), columns_of(result.rules)
    wrong = np.zeros((len(hands), len(columns)), bool)
    for mistake in result.mistakes:
        wrong[hands.index(mistake.hand), columns.index(mistake.upcard)] = True
    return wrong


class _Departures(NamedTuple):
    """Where a strategy may play otherwise than basic strategy."""

    plays: dict[Cell, str]
    policy_with: Callable[[list[Cell]], Policy]  # Basic strategy, but for these cells


def _mistakes(
    odds: Odds, departures: _Departures, basic: Chart, best: Analysis
) -> Iterator[Mistake]:
    columns = range(len(basic.upcards))
    for batch in zip_longest(*([c for c in departures.plays if c.column == n] for n in columns)):
        cells = list(filter(None, batch))
        changed = analyse(odds, departures.policy_with(cells))
        costs = odds.sights.by_column(best.ev_by_sight - changed.ev_by_sight)
        for cell in cells:
            if (cost := float(costs[cell.column])) > EQUAL:
                hand, upcard = basic.hands[cell.row], basic.upcards[cell.column]
                yield Mistake(hand, upcard, departures.plays[cell], basic[hand, upcard], cost)


def _departures_of_chart(chart: Chart, basic: Chart, rules: Rules) -> _Departures:
    plays = spelled_out(chart, basic.hands)

    def policy_with(cells: list[Cell]) -> Policy:
        changed = np.array(basic.plays, object)
        for cell in cells:
            changed[cell] = plays[cell]
        return chart_policy(chart_with_rows(basic.hands, changed, basic.upcards), rules)

    cells = map(Cell._make, np.argwhere(_may_matter(rules, plays, basic)).tolist())
    return _Departures({cell: plays[cell] for cell in cells}, policy_with)


def _departures_of_policy(policy: Policy, best: Analysis, rules: Rules) -> _Departures:
    """A cell's hands are those that consult it first. Its play is all that is done differently."""
    rows = rows_of_states(states_of(rules))[0][compositions_of(rules).kinds]
    sights, own = sights_of(rules), policy.by_cards(rules)

    def policy_with(cells: list[Cell]) -> Policy:
        in_cells = np.zeros(own.shape, bool)
        for row, column in cells:
            in_cells[sights.column_of == column] = rows == row
        return Policy(np.where(in_cells, own, best.actions), by_composition=True)

    letters: dict[Cell, set[str]] = defaultdict(set)
    differs = (own != best.actions) & (rows != NO_ROW) & (sights.column_of != NO_COLUMN)[:, None]
    at_sight, at_state = np.nonzero(differs)
    found = rows[at_state], sights.column_of[at_sight], own[differs]
    for row, column, action in set(zip(*(part.tolist() for part in found), strict=True)):
        letters[Cell(row, column)].add(LETTERS[action])
    plays = {cell: "/".join(sorted(letters[cell])) for cell in sorted(letters)}
    return _Departures(plays, policy_with)


def _may_matter(rules: Rules, plays: np.ndarray, basic: Chart) -> np.ndarray:
    """[row, column]: whether the play is not basic's. An added one must change some action too."""
    otherwise = rows_acting_otherwise(
        chart_with_rows(basic.hands, plays, basic.upcards), basic, rules
    )
    otherwise[: len(HANDS)] = True  # A total's play also serves the rows that fall back on it.
    return otherwise & (plays != np.array(basic.plays, object))
