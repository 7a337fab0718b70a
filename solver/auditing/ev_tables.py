"""Someone else's table of EVs, held to the exact ones.

A row of a chart has a table's value: the mean over its hands, with the chart followed afterwards.
Cards have their value under composition play. Published tables value a split in two ways: with
those strategies, which always resplit, or with the best play after it, as `advise` does. A file may
follow either, but the same one throughout.
"""

import math
import shlex
from functools import cache, cached_property
from typing import Literal, NamedTuple

import numpy as np

from ...sim.runtime.estimates import z_score
from ...tables import InputError, Rules
from ...tables.auditing.ev_tables import Unread, Value, read_values
from ...tables.errors import note_unused, number
from ...tables.files import PathLike
from ...tables.game.actions import Action, is_play
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import RANKS, Cards, show_cards
from ...tables.game.dealer import peeks
from ...tables.game.definition import Hand, is_too_long, peek_comes_first
from ...tables.strategy.cell_hands import sight_chances
from ...tables.strategy.cells import columns_of, hands_of
from ...tables.strategy.chart import Chart, best_chart
from ...tables.strategy.policy import chart_policy
from ..exact.best_splits import best_split
from ..exact.odds import Odds
from ..exact.strategies import Cells, analyse, best_basic, best_composition, plays_after_split

WITHIN = 1e-4
FALSE_ALARMS = 5e-4  # Half of the 1 in 1,000 that is promised, since errors are only nearly normal

_ROUNDING = 1e-9

Splits = Literal["always-resplit", "best-play"]


class Comparison(NamedTuple):
    line: int
    hand: str
    upcard: str
    action: str
    ev: float
    exact_ev: float  # NaN if the rules or the shoe do not allow the action
    allowed: float

    @property
    def is_made(self) -> bool:
        return not math.isnan(self.exact_ev)

    @property
    def miss(self) -> float:
        return abs(self.exact_ev - (math.inf if math.isnan(self.ev) else self.ev))

    @property
    def fails(self) -> bool:
        return self.miss > self.allowed + _ROUNDING


class ComparedFile(NamedTuple):
    comparisons: list[Comparison]
    unread: list[str]  # The titles of the columns of numbers that were not read
    splits: Splits | None  # The convention that its splits fit best, if it has any


def compare_values(path: PathLike, rules: Rules, within: float = WITHIN) -> ComparedFile:
    """Hold each value of the file to its standard error if it has one, and else to `within`."""
    within = number("within", within, 0, 100)
    values, unread = read_values(path)
    _refuse_other_columns(path, values, rules)
    has_errors = all(value.stderr for value in values)
    note_unused("every value has its own stderr", within=has_errors and within != WITHIN)
    exact = _Exact(rules, values, "always-resplit")
    _refuse_unread_actions(path, unread, exact)
    z = z_score(FALSE_ALARMS / len(values))

    def compare_with(exact: _Exact) -> list[Comparison]:
        return [_compared(value, exact.of(value), z * value.stderr or within) for value in values]

    comparisons = compare_with(exact)
    if not any(each.is_made for each in comparisons):
        raise InputError(f"{path}: none of its values is for an action that these rules allow")
    splits: Splits | None = None
    if _splits_in(comparisons):
        splits = "always-resplit"
        with_best_play = compare_with(_Exact(rules, values, "best-play"))
        if _misfit(with_best_play) < _misfit(comparisons):
            splits = "best-play"
            comparisons = with_best_play
    stated = [each for each in comparisons if each.is_made or not math.isnan(each.ev)]
    return ComparedFile(stated, list(dict.fromkeys(column.title for column in unread)), splits)


def _splits_in(comparisons: list[Comparison]) -> list[Comparison]:
    return [each for each in comparisons if each.is_made and each.action == str(Action.SPLIT)]


def _misfit(comparisons: list[Comparison]) -> tuple[int, float]:
    """How many splits fail, and then how far out they are in all, but for rounding."""
    splits = _splits_in(comparisons)
    return sum(each.fails for each in splits), round(sum(each.miss for each in splits), 9)


def _refuse_unread_actions(path: PathLike, unread: list[Unread], exact: "_Exact") -> None:
    """A column that is not read must not be the values of a legal action that has none."""
    suspects: dict[str, list[Action]] = {}
    for column in unread:
        legal = {value.action for value in column.stand_ins if not math.isnan(exact.of(value))}
        if legal:
            suspects[column.title] = sorted(legal)
    if not suspects:
        return
    title, actions = suspects.popitem()
    titles = " or ".join(map(repr, [*suspects, title]))
    raise InputError(
        f"{path}: no column is read for {' or '.join(map(str, actions))}, and {titles} could be "
        f"it. Name it, as in --column {shlex.quote(f'{actions[0]}={title}')}, "
        f"or give --column {actions[0]}=none"
    )


def _refuse_other_columns(path: PathLike, values: list[Value], rules: Rules) -> None:
    columns = columns_of(rules)
    if stray := next((value for value in values if value.upcard not in columns), None):
        raise InputError(
            f"{path}: line {stray.line}: this game's columns are such as {columns[0]}, "
            f"not {stray.upcard}: give the --hole-card that the values are for"
        )


def _compared(value: Value, exact: float, allowed: float) -> Comparison:
    hand = value.hand if isinstance(value.hand, str) else show_cards(value.hand)
    where = value.line, hand, value.upcard, str(value.action)
    return Comparison(*where, value.ev, exact, allowed)


class _Exact:
    """Exact values, of which each sort is worked out only if the file has it."""

    def __init__(self, rules: Rules, values: list[Value], splits: Splits) -> None:
        self._splits = splits
        self._rules, self._odds, self._values = rules, Odds(rules), values
        self._rows = {label: row for row, label in enumerate(hands_of(rules))}
        self._columns = {label: column for column, label in enumerate(columns_of(rules))}
        self._chances = cache(self._chances_by_sight)

    def of(self, value: Value) -> float:
        column = self._columns[value.upcard]
        if not isinstance(value.hand, str):
            return self._of_cards(value.hand, column)[value.action].item()
        if value.hand not in self._rows:
            return math.nan
        return self._by_cell.item(self._rows[value.hand], column, value.action)

    def _of_cards(self, cards: Cards, column: int) -> np.ndarray:
        """[action]: the mean over the column's sights, of which a shown total has several."""
        rules, sights, chances = self._rules, self._odds.sights, self._chances(cards)
        dealt = [sight for sight in sights.in_column(column) if chances[sight] > 0]
        if not dealt or is_too_long(rules, cards):
            return np.full(len(Action), math.nan)
        has_peeked = peek_comes_first if len(cards) == 2 else peeks
        state = self._odds.game.find(Hand(cards))
        values = [self._by_state[has_peeked(rules, sights.upcards[s])][s, state] for s in dealt]
        return chances[dealt] / chances[dealt].sum() @ np.array(values)

    def _chances_by_sight(self, cards: Cards) -> np.ndarray:
        return sight_chances(self._rules, np.array([by_composition().find(cards)])).sum(axis=(1, 2))

    @cached_property
    def _by_state(self) -> dict[bool, np.ndarray]:
        """By whether the dealer has peeked: [sight, state, action]."""
        values = self._with_splits(best_composition(self._odds).values)
        states = np.arange(values.shape[1])
        return {peeked: self._odds.as_seen(values, states, peeked) for peeked in (False, True)}

    @cached_property
    def _by_cell(self) -> np.ndarray:
        """[row, column, action], under the chart that is nearest to the file's values."""
        cells = Cells(self._odds)
        policies = (chart_policy(chart, self._rules) for chart in self._charts(cells))
        analyses = (analyse(self._odds, policy, every_action=True) for policy in policies)
        by_chart = (cells.values(self._with_splits(each.values)) for each in analyses)
        return min(by_chart, key=self._total_miss)

    def _with_splits(self, values: np.ndarray) -> np.ndarray:
        """Overwrite the splits in `values[sight, state, action]`, if the convention asks."""
        if self._splits == "always-resplit":
            return values
        rivals = plays_after_split(self._odds)
        for rank in RANKS:
            pair = Hand((rank, rank))
            splits = values[:, self._odds.game.find(pair), Action.SPLIT]
            if (is_legal := ~np.isnan(splits)).any():
                splits[is_legal] = best_split(self._odds, pair, rivals)[is_legal]
        return values

    def _charts(self, cells: Cells) -> list[Chart]:
        """Basic strategy, and then its published form, which chooses "else" on two cards.

        Both take any plays that the file gives, since a table's may differ in ties.
        """
        basic, analysis = best_basic(self._odds)
        two_card_values = cells.values(analysis.values)
        published = best_chart(two_card_values, two_card_values, self._rules)
        plays = {
            (str(value.hand), value.upcard): value.play
            for value in self._of_rows()
            if is_play(value.play)
        }
        return list(dict.fromkeys(chart.replace(plays) for chart in (basic, published)))

    def _total_miss(self, by_cell: np.ndarray) -> float:
        misses = [
            value.ev
            - by_cell[self._rows[str(value.hand)], self._columns[value.upcard], value.action]
            for value in self._of_rows()
        ]
        return float(np.nansum(np.abs(misses)))

    def _of_rows(self) -> list[Value]:
        """The file's values that are for rows of the game's chart."""
        return [value for value in self._values if value.hand in self._rows]
