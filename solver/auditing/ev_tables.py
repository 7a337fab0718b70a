"""Someone else's table of EVs, held to the exact ones.

A row of a chart has a table's value: the mean over its hands, with the chart followed afterwards.
Cards have their value under composition play. Published tables value a split in two ways: with
those strategies, which always resplit, or with the best play after it, as `advise` does. A file may
follow either, but the same one throughout.
"""

import math
import shlex
from functools import cache, cached_property
from itertools import product

import numpy as np

from ...tables import InputError, Rules
from ...tables.auditing.compared_evs import ComparedEvs, Comparison, Splits
from ...tables.auditing.ev_tables import Unread, Value, read_values
from ...tables.errors import note_unused, number
from ...tables.files import PathLike
from ...tables.game.actions import ACTION_NAMES, Action, is_play
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import RANKS, Cards, show_cards
from ...tables.game.dealer import peeks
from ...tables.game.definition import Hand, is_too_long, peek_comes_first
from ...tables.game.sights import NO_COLUMN
from ...tables.read.assumptions import warn_of
from ...tables.results.intervals import z_score
from ...tables.strategy.cell_hands import sight_chances
from ...tables.strategy.cells import columns_of, hands_of
from ...tables.strategy.chart import Chart, best_chart
from ...tables.strategy.policy import chart_policy
from ..exact.odds import Odds
from ..exact.splits import best_split
from ..exact.strategies import Cells, analyse, best_basic, best_composition, plays_after_split

WITHIN = 1e-4
FALSE_ALARMS = 5e-4  # Half of the 1 in 1,000 that is promised, since errors are only nearly normal
_PERFECT_FIT = (0, 0)  # No split fails, and none is out at all.


def check_values(path: PathLike, rules: Rules, within: float | None = None) -> ComparedEvs:
    """Hold each value of a file to its standard error if it has one, and else to `within`."""
    within = WITHIN if within is None else number("within", within, 0, 100)
    values, unread = read_values(path)
    _refuse_other_columns(path, values, rules)
    has_errors = all(value.stderr for value in values)
    note_unused("every value has its own stderr", within=has_errors and within != WITHIN)
    exact = _Exact(rules, values, "always-resplit")
    _refuse_unread_actions(path, unread, exact)
    z = z_score(FALSE_ALARMS / len(values))

    def compare_with(exact: _Exact, place: int = 0) -> list[Comparison]:
        return [
            _compare(value, exact.of(value, place), z * value.stderr or within) for value in values
        ]

    comparisons = compare_with(exact)
    if not any(comparison.is_legal for comparison in comparisons):
        raise InputError(f"{path}: none of its values is for an action that these rules allow")
    has_splits = bool(_splits_in(comparisons))
    if _misfit_of_splits(comparisons) > _PERFECT_FIT:
        with_best_splits = _Exact(rules, values, "best-play")
        if _misfit_of_splits(compare_with(with_best_splits)) < _misfit_of_splits(comparisons):
            exact = with_best_splits
            comparisons = compare_with(exact)

    # The charts differ in what a play falls back to, as Rh and Rs do. Where that changes how many
    # values fail, the report names the plays that were assumed.
    else_plays = {}
    for place, other_chart in enumerate(exact.charts[1:], 1):
        if _count_failures(compare_with(exact, place)) != _count_failures(comparisons):
            else_plays = _plays_that_differ(exact.charts[0], other_chart)

    stated = [each for each in comparisons if each.is_legal or not math.isnan(each.ev)]
    _warn_of_skipped(stated)
    titles = list(dict.fromkeys(column.title for column in unread))
    splits = exact.splits if has_splits else None
    return ComparedEvs(rules, within, stated, titles, splits, else_plays)


def _splits_in(comparisons: list[Comparison]) -> list[Comparison]:
    split = ACTION_NAMES[Action.SPLIT]
    return [each for each in comparisons if each.action == split and each.is_legal]


def _count_failures(comparisons: list[Comparison]) -> int:
    return sum(comparison.fails for comparison in comparisons)


def _misfit_of_splits(comparisons: list[Comparison]) -> tuple[int, float]:
    """Return how many splits fail, and then how far out they are in all, but for rounding."""
    splits = _splits_in(comparisons)
    return _count_failures(splits), round(sum(split.miss for split in splits), 9)


def _plays_that_differ(chart: Chart, other: Chart) -> dict[str, str]:
    return {
        f"{hand} v {upcard}": chart[hand, upcard]
        for hand, upcard in product(chart.hands, chart.upcards)
        if chart[hand, upcard] != other[hand, upcard]
    }


def _warn_of_skipped(comparisons: list[Comparison]) -> None:
    if skipped := [comparison for comparison in comparisons if not comparison.is_legal]:
        first = skipped[0]
        warning = (
            f"values for choices that these rules do not offer were not compared: "
            f"{len(skipped):,}, such as {first.action} on {first.hand} v {first.upcard} "
            f"at line {first.line}."
        )
        warn_of([warning])


def _refuse_unread_actions(path: PathLike, unread: list[Unread], exact: "_Exact") -> None:
    """Refuse a file in which an unread column could hold a legal action that has no column."""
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


def _compare(value: Value, exact_ev: float, allowed: float) -> Comparison:
    hand = value.hand if isinstance(value.hand, str) else show_cards(value.hand)
    action = ACTION_NAMES[value.action]
    return Comparison(value.line, hand, value.upcard, action, value.ev, exact_ev, allowed)


class _Exact:
    """The exact values of cards and of a chart's rows. Each is worked out only if it is needed."""

    def __init__(self, rules: Rules, values: list[Value], splits: Splits) -> None:
        self.splits: Splits = splits
        self._rules = rules
        self._odds = Odds(rules)
        self._rows = {label: row for row, label in enumerate(hands_of(rules))}
        self._columns = {label: column for column, label in enumerate(columns_of(rules))}
        self._row_values = [value for value in values if value.hand in self._rows]
        self._of_cards = cache(self._value_cards)

    def of(self, value: Value, place: int = 0) -> float:
        """Return what a value should be. A row is played by `charts[place]`."""
        if not isinstance(value.hand, str):
            return self._of_cards(value.hand).item(self._columns[value.upcard], value.action)
        if value.hand not in self._rows:
            return math.nan
        return self._of_row(value, self._by_place[place])

    @cached_property
    def charts(self) -> list[Chart]:
        """The charts that the file's rows may follow, with the one that fits them best first."""
        return sorted(self._by_chart, key=self._total_miss) if self._row_values else []

    @cached_property
    def _by_place(self) -> list[np.ndarray]:
        """The cells' values under each of `charts`. A chart is too slow to hash for every value."""
        return [self._by_chart[chart] for chart in self.charts]

    def _of_row(self, value: Value, by_cell: np.ndarray) -> float:
        return by_cell.item(self._rows[str(value.hand)], self._columns[value.upcard], value.action)

    def _value_cards(self, cards: Cards) -> np.ndarray:
        """[column, action]: the mean over a column's sights, of which a shown total has several."""
        rules = self._rules
        sights = self._odds.sights
        by_column = np.full((len(self._columns), len(Action)), math.nan)
        chances = sight_chances(rules, np.array([by_composition().find(cards)])).sum(axis=(1, 2))
        dealt = np.flatnonzero((chances > 0) & (sights.column_of != NO_COLUMN))
        if not len(dealt) or is_too_long(rules, cards):
            return by_column
        # An early surrender is chosen before the peek, but a third card always comes after it.
        has_peeked = peek_comes_first if len(cards) == 2 else peeks
        state = self._odds.game.find(Hand(cards))
        values = [self._by_state[has_peeked(rules, sights.upcards[s])][s, state] for s in dealt]
        columns = sights.column_of[dealt]
        shares = chances[dealt] / np.bincount(columns, chances[dealt])[columns]
        by_column[columns] = 0
        np.add.at(by_column, columns, shares[:, None] * values)
        return by_column

    @cached_property
    def _by_state(self) -> dict[bool, np.ndarray]:
        """By whether the dealer has peeked: [sight, state, action]."""
        values = self._with_splits(best_composition(self._odds).values)
        states = np.arange(values.shape[1])
        return {peeked: self._odds.as_seen(values, states, peeked) for peeked in (False, True)}

    @cached_property
    def _by_chart(self) -> dict[Chart, np.ndarray]:
        """For each chart that the file may follow: [row, column, action]."""
        cells = Cells(self._odds)
        by_chart = {}
        for chart in self._possible_charts(cells):
            analysis = analyse(self._odds, chart_policy(chart, self._rules), every_action=True)
            by_chart[chart] = cells.values(self._with_splits(analysis.values))
        return by_chart

    def _with_splits(self, values: np.ndarray) -> np.ndarray:
        """Overwrite the splits in `values[sight, state, action]`, if the convention asks."""
        if self.splits == "always-resplit":
            return values
        rivals = plays_after_split(self._odds)
        for rank in RANKS:
            pair = Hand((rank, rank))
            splits = values[:, self._odds.game.find(pair), Action.SPLIT]
            if (is_legal := ~np.isnan(splits)).any():
                splits[is_legal] = best_split(self._odds, pair, rivals)[is_legal]
        return values

    def _possible_charts(self, cells: Cells) -> list[Chart]:
        """Return basic strategy, and then its published form, which chooses "else" on two cards.

        Both take any plays that the file gives, since a table's may differ in ties.
        """
        basic, analysis = best_basic(self._odds)
        two_card_values = cells.values(analysis.values)
        published = best_chart(two_card_values, two_card_values, self._rules)
        plays = {
            (str(value.hand), value.upcard): value.play
            for value in self._row_values
            if is_play(value.play)
        }
        return list(dict.fromkeys(chart.replace(plays) for chart in (basic, published)))

    def _total_miss(self, chart: Chart) -> float:
        by_cell = self._by_chart[chart]
        misses = [value.ev - self._of_row(value, by_cell) for value in self._row_values]
        return float(np.nansum(np.abs(misses)))
