"""Finding basic strategy and the best composition play, and valuing any strategy, exactly."""

from typing import Any, NamedTuple

import numpy as np

from ...tables.game.actions import DRAWS, EQUAL, Action, best_actions
from ...tables.results.exceptions import as_three_card
from ...tables.results.hand_costs import split_card
from ...tables.strategy.cell_hands import after_peek, cell_hands, choice_chances
from ...tables.strategy.cells import NO_ROW, added_rows
from ...tables.strategy.chart import Chart, best_chart
from ...tables.strategy.policy import Policy, chart_policy, with_resplits
from .exceptions import compare_hands
from .odds import Odds
from .splits import split_values

_CLOSE_SPLIT = 0.02  # In bets. The tests hold that composition play overturns no wider margin.


class Analysis(NamedTuple):
    """A policy and its exact values in one game. States are those of `Compositions`."""

    policy: Policy
    actions: np.ndarray  # [sight, state]
    values: np.ndarray  # [sight, state, action], as `Odds.work_back` gives them, with splits
    ev_by_sight: np.ndarray  # Each sight's part of the EV of a round

    @property
    def ev(self) -> float:
        return float(self.ev_by_sight.sum())


def analyse(
    odds: Odds,
    policy: Policy,
    *,
    every_action: bool = False,
    payoffs: np.ndarray | None = None,
) -> Analysis:
    """Find the value of each action, when `policy` is followed after it.

    Splits that the policy never makes are slow to value, and are NaN unless `every_action` is asked
    for. That adds the states of split hands too. Other `payoffs` may stand in for the game's.
    """
    actions = policy.by_cards(odds.rules)
    values = odds.work_back(actions, split_hands=every_action, payoffs=payoffs)
    splits = actions[:, odds.game.two_cards.diagonal()] == Action.SPLIT
    _add_splits(odds, actions, values, splits | every_action, payoffs)
    return Analysis(policy, actions, values, ev_by_sight(odds, actions, values, payoffs))


def ev_of(odds: Odds, policy: Policy) -> float:
    """Find the EV of a round under a policy."""
    return analyse(odds, policy).ev


def best_composition(odds: Odds, *, split_hands: bool = False, splits: bool = True) -> Analysis:
    """Find each hand's best play. After a split, that is the best for the same cards unsplit.

    Without `splits`, no pair is split, which changes the values of no other hand.
    """
    actions, values = _best_but_for_splits(odds, split_hands=split_hands)
    _add_splits(odds, actions, values, wanted=splits)
    dealt = odds.game.two_cards
    actions[:, dealt] = best_actions(odds.before_peek(values, dealt))
    policy = Policy(with_resplits(odds.game, actions), by_composition=True)
    return Analysis(policy, policy.actions, values, ev_by_sight(odds, actions, values))


def _best_but_for_splits(odds: Odds, *, split_hands: bool) -> tuple[np.ndarray, np.ndarray]:
    """Find the actions and values of composition play, if no pair is split."""
    actions = np.zeros((len(odds.sights), len(odds.game.sets)), np.uint8)
    return actions, odds.work_back(actions, choose=True, split_hands=split_hands)


def best_basic(odds: Odds) -> tuple[Chart, Analysis]:
    """Find the chart whose every play is best on its cell's hands, given the rest of the chart.

    The hit or stand after "else" is best on the three-card hands of the cell's total.

    It starts from the values of composition play, and is improved until it stays the same. That
    must come, since no cell's values depend on its own play, however indirectly.
    """
    cells = Cells(odds)
    _, values = _best_but_for_splits(odds, split_hands=cells.has_split_hands)
    return _best_basic(odds, cells, Cells(odds, three_cards=True), values)


def _best_basic(
    odds: Odds, cells: "Cells", three_card_cells: "Cells", values: np.ndarray
) -> tuple[Chart, Analysis]:
    """Find the basic chart and its analysis, from the `values` of composition play."""
    actions, values = _basic_but_for_splits(odds, cells, three_card_cells, values)
    _add_splits(odds, actions, values, wanted=True)
    chart = best_chart(cells.values(values), three_card_cells.values(values), odds.rules)
    policy = chart_policy(chart, odds.rules)
    actions = policy.by_cards(odds.rules)
    return chart, Analysis(policy, actions, values, ev_by_sight(odds, actions, values))


def _basic_but_for_splits(
    odds: Odds, cells: "Cells", three_card_cells: "Cells", values: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Improve on composition play's `values` until the chart stays the same. No pair is split."""

    def chart_for(values: np.ndarray) -> Chart:
        return best_chart(cells.values(values), three_card_cells.values(values), odds.rules)

    chart = chart_for(values)
    while True:
        actions = chart_policy(chart, odds.rules).by_cards(odds.rules)
        values = odds.work_back(actions, split_hands=cells.has_split_hands)
        improved = chart_for(values)
        if improved == chart:
            return actions, values
        chart = improved


def plays_after_split(odds: Odds) -> list[np.ndarray]:
    """Find the actions that split hands take under the basic chart, and under composition play."""
    cells = Cells(odds)
    composition_actions, values = _best_but_for_splits(odds, split_hands=cells.has_split_hands)
    basic_actions, _ = _basic_but_for_splits(odds, cells, Cells(odds, three_cards=True), values)
    return [basic_actions, composition_actions]


class Cells:
    """The cells of a game's chart, as means over their hands, or over their three-card hands."""

    def __init__(self, odds: Odds, *, three_cards: bool = False) -> None:
        self._odds = odds
        self.hands = cell_hands(odds.rules, three_cards=three_cards)
        self.states = odds.game.numbers[self.hands.sets, self.hands.states]
        self.has_split_hands = bool(odds.game.is_split[self.states].any())
        self.peeked = after_peek(odds.rules, three_cards=three_cards)
        self.weights = choice_chances(odds.rules, three_cards=three_cards).sum(axis=-1)

    @property
    def frequency(self) -> np.ndarray:
        """[row, column]: how often each cell is dealt."""
        return self.hands.frequency(self.weights)[:NO_ROW]

    def values(self, by_state: np.ndarray, payoffs: np.ndarray | None = None) -> np.ndarray:
        """[row, column, action]: a table's values. NaN is for what is illegal or never dealt."""
        return self.hands.mean_by_cell(self.by_hand(by_state, payoffs), self.weights)

    def by_hand(self, by_state: np.ndarray, payoffs: np.ndarray | None = None) -> np.ndarray:
        """[sight, hand, action]: the values of the hands that a cell's are the means of."""
        seen = self._odds.as_seen(by_state, self.states, self.peeked, payoffs)
        return np.where(self.hands.legal, seen, np.nan)


def reach_chances(odds: Odds, actions: np.ndarray) -> np.ndarray:
    """[sight, state]: the chance that the sight's upcard is dealt and a hand comes to the state.

    Split hands are not followed, and no peek ends a round.
    """
    game = odds.game
    reached = np.zeros(actions.shape)

    def arrive(states: np.ndarray, chances: np.ndarray) -> None:
        """Add `chances[sight, ...]` to `states[...]`, among which one may come many times."""
        np.add.at(reached.T, states, np.moveaxis(chances, 0, -1))

    arrive(game.two_cards, odds.deals)
    sizes = odds.sets.sizes[game.sets[: game.unsplit]]
    for size in range(2, sizes.max()):
        states = np.flatnonzero(sizes == size)
        for action in DRAWS:
            drawing = np.where(actions[:, states] == action, reached[:, states], 0)
            drawn = drawing[..., None] * odds.next_card(game.sets[states])
            arrive(game.after[states, action], drawn)
    return reached


def exact_ties(values: np.ndarray) -> np.ndarray:
    """[row, column]: whether the best two of `values[row, column, action]` are equal."""
    ranked = np.sort(np.nan_to_num(values, nan=-np.inf))
    best = ranked[..., -1]
    runner_up = ranked[..., -2]
    return np.isfinite(runner_up) & (runner_up >= best - EQUAL)


def solve_exactly(odds: Odds) -> dict[str, Any]:
    """Work out the variables of a table, but for its intervals."""
    cells = Cells(odds)
    three_card_cells = Cells(odds, three_cards=True)
    actions, composition_values = _best_but_for_splits(odds, split_hands=cells.has_split_hands)
    chart, analysis = _best_basic(odds, cells, three_card_cells, composition_values)
    ev = cells.values(analysis.values)
    _add_close_splits(odds, actions, composition_values, analysis.values)
    return {
        **_exact_figures(ev),
        **as_three_card(_exact_figures(three_card_cells.values(analysis.values))),
        "play": chart.plays,
        "frequency": cells.frequency,
        "round_ev": analysis.ev,
        "round_stderr": 0.0,
        **compare_hands(ev, _values_by_hand(odds, cells, composition_values), odds.rules),
    }


def _exact_figures(ev: np.ndarray) -> dict[str, np.ndarray]:
    return {
        "ev": ev,
        "stderr": np.where(np.isnan(ev), np.nan, 0),
        "trials": np.zeros(ev.shape, int),
        "tie": exact_ties(ev),
    }


def compare_hands_exactly(odds: Odds, ev: np.ndarray) -> dict[str, str]:
    """Make the `exceptions` and `hand_costs` of a table whose `ev` was simulated."""
    cells = Cells(odds)
    composition_values = best_composition(odds, split_hands=cells.has_split_hands).values
    return compare_hands(ev, _values_by_hand(odds, cells, composition_values), odds.rules)


def _values_by_hand(odds: Odds, cells: Cells, composition_values: np.ndarray) -> np.ndarray:
    """[sight, hand, action]: composition play's values.

    A free hand, which the house stakes, comes of a split. So the pair's other card is out too.
    """
    by_hand = cells.by_hand(composition_values)
    free_rows = [row for kind, row in added_rows(odds.rules).items() if kind.free]
    free_hands = np.flatnonzero(np.isin(cells.hands.rows, free_rows))
    split_cards = [split_card(odds.sets.cards[each]) for each in cells.hands.sets[free_hands]]
    for card in set(split_cards):
        after_split = Odds(odds.rules, out=(card,))
        _, values = _best_but_for_splits(after_split, split_hands=True)
        from_card = free_hands[np.equal(split_cards, card)]
        by_hand[:, from_card] = Cells(after_split).by_hand(values)[:, from_card]
    return by_hand


def _add_close_splits(
    odds: Odds, actions: np.ndarray, values: np.ndarray, basic_values: np.ndarray
) -> None:
    """Write the splits into composition play's `values`.

    They are slow to value, so one that is plainly right or wrong is copied from `basic_values`.
    """
    pairs = odds.game.two_cards.diagonal()
    values[:, pairs, Action.SPLIT] = basic_values[:, pairs, Action.SPLIT]
    seen = odds.as_seen(values, pairs, peeked=True)
    rivals = np.fmax.reduce(np.delete(seen, Action.SPLIT, axis=-1), axis=-1)
    _add_splits(odds, actions, values, abs(seen[..., Action.SPLIT] - rivals) < _CLOSE_SPLIT)


def _add_splits(
    odds: Odds,
    actions: np.ndarray,
    values: np.ndarray,
    wanted: np.ndarray | bool,
    payoffs: np.ndarray | None = None,
) -> None:
    """Value each legal split that is `wanted[sight, pair]`, and write it into `values`."""
    pairs = odds.game.two_cards.diagonal()
    dealt = odds.deals.diagonal(axis1=1, axis2=2) > 0
    paid = odds.game.payoffs if payoffs is None else payoffs
    wanted = np.ascontiguousarray(wanted & dealt & odds.legal(pairs)[..., Action.SPLIT])
    sights, ranks = np.nonzero(wanted)
    if len(sights):
        by_pair = split_values(odds, wanted, actions, paid)
        values[sights, pairs[ranks], Action.SPLIT] = by_pair[sights, ranks]


def ev_by_sight(
    odds: Odds, actions: np.ndarray, values: np.ndarray, payoffs: np.ndarray | None = None
) -> np.ndarray:
    """[sight]: its part of the EV of a round."""
    dealt = odds.game.two_cards
    openings = odds.before_peek(values, dealt, payoffs)
    played = np.take_along_axis(openings, actions[:, dealt, None], axis=-1)[..., 0]
    return (odds.deals * played).sum(axis=(1, 2), where=odds.deals > 0)
