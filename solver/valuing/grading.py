"""What a strategy costs against basic strategy, and which of its cells are to blame.

A cell's cost is the loss from putting that one play into the basic chart. A play matters only in
rounds of its own column, so one analysis prices a cell in each column at once.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np

from ...tables import Chart, Rules, errors
from ...tables.game.actions import EQUAL, LETTERS
from ...tables.game.compositions import compositions_of
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.game.states import states_of
from ...tables.lazy import figures
from ...tables.reports.mistakes import Mistake, draw_mistakes
from ...tables.strategy.cells import HANDS, NO_ROW, Cell, columns_of, hands_of
from ...tables.strategy.chart import chart_with_rows, spelled_out
from ...tables.strategy.insurance import insurance_of
from ...tables.strategy.policy import Policy, chart_policy, rows_acting_otherwise, rows_of_states
from ...tables.write.charts.captions import SIXTEEN_V_TEN, else_notes
from ...tables.write.charts.compact import NO_PLAY, Code
from ...tables.write.charts.layout import Layout, chart_layout
from ...tables.write.labels import counted, per_100_bet, percent, rules_in_brief
from ...tables.write.report.document import Record, Report
from ...tables.write.report.parts import TOP_ROWS, Block, Facts, Grid, Outcome, number
from ..exact.odds import Odds
from ..exact.strategies import Analysis, analyse, best_basic, ev_of
from ..strategy import Strategy, chart_of, policy_of, rules_for


@dataclass(frozen=True, repr=False)
class Grade(Record):
    """A strategy's worth in one game. Its mistakes' costs need not add up to its `cost`."""

    rules: Rules
    chart: Chart | None  # A function has none.
    ev: float
    basic_ev: float
    mistakes: tuple[Mistake, ...]  # The costliest first
    insurance_gain: float = 0.0  # From insuring when the cards seen favour it. It is in neither EV.
    max_cost: float | None = None  # The most that it may cost and still pass

    @property
    def cost(self) -> float:
        """Basic's EV less the strategy's. It may be a little below zero."""
        return self.basic_ev - self.ev

    @property
    def passed(self) -> bool | None:
        """Whether the cost is within `max_cost`, or None if there is no such limit."""
        return None if self.max_cost is None else not self.costs_more_than(self.max_cost)

    def costs_more_than(self, limit: float) -> bool:
        """Tell whether the cost is over a limit, by more than rounding."""
        return self.cost > limit + EQUAL

    def report(self) -> Report:
        """Describe it, as `bjlab grade` does."""
        blocks: list[Block] = [self._answer(), self._facts()]
        if self.mistakes:
            blocks.append(self._mistake_grid())
        if self.chart is not None:
            blocks.append(self._layout(self.chart))
        return Report("Grade against basic strategy", blocks)

    def json_fields(self) -> dict[str, Any]:
        """Return what `bjlab grade` prints for `--json`."""
        fields = {
            "rules": self.rules.to_dict(),
            "ev": self.ev,
            "basic_ev": self.basic_ev,
            "cost": self.cost,
        }
        if self.max_cost is not None:
            fields |= {"max_cost": self.max_cost, "passed": self.passed}
        fields["mistakes"] = [asdict(mistake) for mistake in self.mistakes]
        if self.chart is not None:
            fields["chart"] = {
                hand: dict(zip(self.chart.upcards, plays, strict=True))
                for hand, plays in zip(self.chart.hands, self.chart.plays, strict=True)
            }
        return fields

    def __repr__(self) -> str:
        return (
            f"<Grade under {self.rules}: ev={self.ev:z.6f}, basic_ev={self.basic_ev:z.6f}, "
            f"cost={self.cost:z.6f}, mistakes: {len(self.mistakes)}>"
        )

    def _draw(self, figure: figures.Figure) -> None:
        title = f"EV {percent(self.ev, 4)} per round. Cost against basic strategy: {self.cost:z.4%}"
        draw_mistakes(figure, self.mistakes, self.rules, title)

    def _answer(self) -> str | Outcome:
        subject = "This strategy" if self.chart is None else "This chart"
        mistakes = counted(len(self.mistakes), "mistake")
        summary = f"{subject} has {mistakes}, and {self._cost_in_words()}."
        if self.max_cost is None:
            return summary
        side = "within" if self.passed else "over"
        against_limit = f"Its cost of {self.cost:z.6%} is {side} the limit of {self.max_cost:.6%}."
        verdict = "Passed." if self.passed else "Failed."
        return Outcome(bool(self.passed), verdict, f"{summary} {against_limit}")

    def _cost_in_words(self) -> str:
        if abs(self.cost) <= EQUAL:
            return "does just as well as basic strategy"
        if self.cost < 0:
            return f"beats basic strategy by {per_100_bet(self.cost)}"
        return f"does worse than basic strategy by {per_100_bet(self.cost)}"

    def _facts(self) -> Facts:
        ev = f"{percent(self.ev + self.insurance_gain, 4)} (exact)"
        basic_ev = percent(self.basic_ev, 4)
        if self.insurance_gain:
            ev += f" with insurance, and {percent(self.ev, 4)} without"
            basic_ev += " without insurance"
        return Facts(
            {
                "Rules": rules_in_brief(self.rules),
                "EV per round": ev,
                "Basic's EV": basic_ev,
                "Cost": f"{self.cost:z.4%} of a bet per round",
            }
        )

    def _mistake_grid(self) -> Grid:
        rows = [
            [mistake.cell, _code(mistake.play), _code(mistake.best), number(mistake.cost, ".6%")]
            for mistake in self.mistakes
        ]
        return Grid(["Cell", "Play", "Best", "Cost per round"], rows, left=3, top=TOP_ROWS)

    def _layout(self, chart: Chart) -> Layout:
        """Lay out the chart, and mark its mistakes if it has the game's own columns."""
        marked = wrong_cells(self) if chart.upcards == columns_of(self.rules) else None
        layout = chart_layout(chart, self.rules, marked, "a mistake")
        # Published charts play hard 16 v 10 as Rh, so say why that may count as a mistake.
        best = {(mistake.hand, mistake.upcard): mistake.best for mistake in self.mistakes}
        explanation = else_notes(best.get(SIXTEEN_V_TEN, ""), self.rules)
        return layout._replace(notes=[*layout.notes, *explanation])


def _code(play: str) -> Code:
    """Give a play, or several such as `D/H`, the colours of the first."""
    return Code(play[:1], text=play or NO_PLAY)


def grade(
    strategy: Strategy, rules: Rules | str | None = None, *, max_cost: float | None = None
) -> Grade:
    """Give a chart's exact EV, its cost against basic strategy, and its mistakes by cost.

    Only the plays are read, and not any EVs that stand beside them.

    Args:
        strategy: A chart as CSV, text, Markdown or xlsx, a stored table, or `"stand-at-N"`.
            In Python it may be a `Chart`, a dataset or a function `f(cards, upcard, legal)`.
        rules: The game, or its shorthand. Default: a table's own, or else two decks.
        max_cost: Fail, with exit code 1, if the chart costs more bets per round: 0.0005 or 0.05%.
            In Python it is a float, and sets `passed`.

    Returns:
        A record with `ev`, `basic_ev`, `cost`, `passed` and `mistakes`, the costliest first.
        `plot` draws it.

    Raises:
        InputError: If the strategy is no chart or function, its file cannot be read, or its
            function names an action that is not legal.

    Example:
        >>> f"{grade('stand-at-17').cost:.0%}"
        '5%'
    """
    if max_cost is not None:
        max_cost = errors.number("max cost", max_cost, 0, 100)
    rules = rules_for(strategy, rules)
    odds = Odds(rules)
    basic_chart, basic = best_basic(odds)
    if callable(strategy):
        chart = None
        policy = policy_of(strategy, rules, basic.policy)
    else:
        chart = chart_of(strategy, rules)
        policy = chart_policy(chart, rules)

    # A chart that ignores something that the game shows may have several plays in one cell.
    if chart is not None and chart.upcards == basic_chart.upcards:
        departures = _departures_of_chart(chart, basic_chart, rules)
    else:
        departures = _departures_of_policy(policy, basic, rules)
    mistakes = _price_departures(odds, departures, basic_chart, basic)
    return Grade(
        rules=rules,
        chart=chart,
        ev=ev_of(odds, policy),
        basic_ev=basic.ev,
        mistakes=tuple(sorted(mistakes, key=lambda mistake: -mistake.cost)),
        insurance_gain=insurance_of(rules, policy).gain,
        max_cost=max_cost,
    )


def wrong_cells(result: Grade) -> np.ndarray:
    """[row, column]: whether that cell of the game's chart is one of the mistakes."""
    hands = hands_of(result.rules)
    columns = columns_of(result.rules)
    wrong = np.zeros((len(hands), len(columns)), bool)
    for mistake in result.mistakes:
        wrong[hands.index(mistake.hand), columns.index(mistake.upcard)] = True
    return wrong


class _Departures(NamedTuple):
    """Where a strategy may play otherwise than basic strategy."""

    plays: dict[Cell, str]
    policy_with: Callable[[list[Cell]], Policy]  # Basic strategy, but for these cells


def _price_departures(
    odds: Odds, departures: _Departures, basic_chart: Chart, basic: Analysis
) -> Iterator[Mistake]:
    """Yield each departure that loses. Every analysis takes one from each column."""
    by_column: list[list[Cell]] = [[] for _ in basic_chart.upcards]
    for cell in departures.plays:
        by_column[cell.column].append(cell)
    for one_from_each in zip_longest(*by_column):
        cells = [cell for cell in one_from_each if cell is not None]
        changed = analyse(odds, departures.policy_with(cells))
        costs = odds.sights.by_column(basic.ev_by_sight - changed.ev_by_sight)
        for cell in cells:
            cost = float(costs[cell.column])
            if cost > EQUAL:
                hand = basic_chart.hands[cell.row]
                upcard = basic_chart.upcards[cell.column]
                yield Mistake(hand, upcard, departures.plays[cell], basic_chart[hand, upcard], cost)


def _departures_of_chart(chart: Chart, basic: Chart, rules: Rules) -> _Departures:
    """Find the cells where a chart's play is not that of the basic chart."""
    plays = spelled_out(chart, basic.hands)

    def policy_with(cells: list[Cell]) -> Policy:
        changed = np.array(basic.plays, object)
        for cell in cells:
            changed[cell] = plays[cell]
        return chart_policy(chart_with_rows(basic.hands, changed, basic.upcards), rules)

    cells = map(Cell._make, np.argwhere(_may_matter(rules, plays, basic)).tolist())
    return _Departures({cell: plays[cell] for cell in cells}, policy_with)


def _departures_of_policy(policy: Policy, basic: Analysis, rules: Rules) -> _Departures:
    """Find the cells on some of whose hands a policy does not act as basic strategy does.

    A cell's hands are those that consult it first. Its play lists their differing actions: `D/H`.
    """
    row_of_state = rows_of_states(states_of(rules)).first[compositions_of(rules).coarse_states]
    column_of_sight = sights_of(rules).column_of
    actions = policy.by_cards(rules)

    def policy_with(cells: list[Cell]) -> Policy:
        in_cells = np.zeros(actions.shape, bool)
        for row, column in cells:
            in_cells[column_of_sight == column] = row_of_state == row
        return Policy(np.where(in_cells, actions, basic.actions), by_composition=True)

    has_cell = (row_of_state != NO_ROW) & (column_of_sight != NO_COLUMN)[:, None]
    sights, states = np.nonzero(has_cell & (actions != basic.actions))
    rows = row_of_state[states].tolist()
    columns = column_of_sight[sights].tolist()
    letters: dict[Cell, set[str]] = defaultdict(set)
    for row, column, action in set(zip(rows, columns, actions[sights, states], strict=True)):
        letters[Cell(row, column)].add(LETTERS[action])
    plays = {cell: "/".join(sorted(letters[cell])) for cell in sorted(letters)}
    return _Departures(plays, policy_with)


def _may_matter(rules: Rules, plays: np.ndarray, basic: Chart) -> np.ndarray:
    """[row, column]: whether the play is not basic's and, in an added row, changes an action."""
    chart = chart_with_rows(basic.hands, plays, basic.upcards)
    acts_otherwise = rows_acting_otherwise(chart, basic, rules)
    acts_otherwise[: len(HANDS)] = True  # A total's play also serves the rows that fall back on it.
    return acts_otherwise & (plays != np.array(basic.plays, object))
