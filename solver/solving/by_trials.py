"""Solving every cell by its own trials.

A cell waits until the cells that a draw can lead to are settled. Each of its actions is then looked
at after n, 2n, 4n, ... trials, and gets more only while it needs them. The cell is settled once

- every action's interval is within the precision,
- the played action is known well enough for its share of the round's EV, and
- each action of its play leads each action ranked below it by more than z standard errors of their
  difference, or else z standard errors are within the tolerance.

Either way the leader is no worse than its rival by more than the tolerance, unless a difference has
strayed by z standard errors. The allowed error is split over every cell, pair of actions and pair
of looks, so the promise holds for the whole table at once.

A row's three-card hands are a cell like any other, which is settled beside the row's own cell. It
gives the play its hit or stand after "else".
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...sim.cell_trials import Deals, TrialBatch, TrialTotals, deals_by_row
from ...sim.engine.luck import ROUNDING
from ...sim.runtime.batches import Plan, Runner
from ...tables import Rules
from ...tables.errors import number
from ...tables.game.actions import Action, actions_of, best_actions, best_plays, with_else
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import RANKS
from ...tables.game.dealer import ON_NATURAL
from ...tables.game.definition import peek_comes_first
from ...tables.game.states import states_of
from ...tables.results.exceptions import as_three_card
from ...tables.results.intervals import checked_confidence, z_score
from ...tables.strategy.cell_hands import cell_hands, choice_chances, deal_chances, natural_pairs
from ...tables.strategy.cells import NO_ROW, Cell, Row, columns_of, hands_of
from ...tables.strategy.chart import best_chart, undealt_play
from ...tables.strategy.policy import Policy, column_policy, rows_needed

PRECISION = 0.0005
TOLERANCE = 0.0001
FINEST = 1e-6  # The least precision or tolerance that can be asked for
ROUND_PRECISION = 1 / 25  # The round's EV is held to this share of the precision.
FEWEST_TRIALS = 2**14  # Enough for the normal approximation, however loose the precision

_LARGEST_BATCH = 2**19
_MOST_LOOKS = 64  # More than any run could live to take
# A batch's key holds the number of its first trial, modulo this. Keys are read as 32-bit words, so
# a larger number could repeat another batch's key. The modulus is odd, so no two batches share one.
_KEY_MODULUS = 2**32 - 1

Variables = dict[str, Any]  # A table's arrays, by their names in the dataset


@dataclass(frozen=True)
class Targets:
    """What a table that is solved by trials promises. `solve` describes each."""

    precision: float
    tolerance: float
    confidence: float

    def __post_init__(self) -> None:
        number("precision", self.precision, FINEST, 1)
        number("tolerance", self.tolerance, FINEST, 1)
        checked_confidence(self.confidence)


def z_for_lead(confidence: float, cell_count: int, look: int) -> float:
    """Return the z that makes a lead certain at this look, in a table of so many cells.

    Look k gets 1 / (k (k + 1)) of the error, for the 2k - 1 pairs of looks in which it is the
    later. A three-card cell takes the comparisons of its row's split, which is never legal.
    """
    comparisons = cell_count * math.comb(len(Action), 2)
    return z_score((1 - confidence) / (comparisons * look * (look + 1) * (2 * look - 1)))


def solve_by_trials(
    games: Sequence[Rules], targets: Targets, runner: Runner, first_look: int = FEWEST_TRIALS
) -> list[Variables]:
    """Solve each game, and return its table's variables but for the intervals.

    Games and columns never depend on each other, so they are settled side by side.
    """
    tables = [_TableTrials(rules, targets, runner, first_look) for rules in games]
    plans = [table.settle_column(column) for table in tables for column in table.columns]
    runner.follow(plans, lambda: sum(table.share_settled() for table in tables) / len(tables))
    runner.report(1)
    return [table.variables() for table in tables]


class _TableTrials:
    """The trials of one game: the order of its cells, and the figures of those that are settled."""

    def __init__(self, rules: Rules, targets: Targets, runner: Runner, first_look: int) -> None:
        self.rules = rules
        self.runner = runner
        self.columns = range(len(columns_of(rules)))
        self.frequency = cell_hands(rules).frequency(choice_chances(rules).sum(axis=-1))

        self.tolerance = targets.tolerance
        self.largest_stderr = targets.precision / z_score(1 - targets.confidence)
        cell_count = len(hands_of(rules)) * len(self.columns)
        looks = range(1, _MOST_LOOKS)
        self.z_at = {look: z_for_lead(targets.confidence, cell_count, look) for look in looks}
        self.trials_at = [0, *(first_look * 2**doublings for doublings in range(_MOST_LOOKS))]

        self._stages = _order_in_stages(rows_needed(states_of(rules)))
        self._figures = _Figures(self.frequency.shape)
        self._three_card_figures = _Figures(self.frequency.shape)
        self._settled_by_column = [0.0] * len(self.columns)

    def settle_column(self, column: int) -> Plan:
        """Settle a column's cells, stage by stage. One that the shoe cannot deal has no trials."""
        deals = deals_by_row(self.rules, column)
        three_card_deals = deals_by_row(self.rules, column, three_cards=True)
        plays = [undealt_play(hand) for hand in hands_of(self.rules)] + ["S"]  # NO_ROW stands.
        for rows in self._stages:
            policy = column_policy(plays[:NO_ROW], column, self.rules)
            cells = [
                _CellTrials(self, Cell(row, column), policy, deals[row])
                for row in rows
                if row in deals
            ]
            three_card_cells = [
                _CellTrials(
                    self, Cell(row, column), policy, three_card_deals[row], three_cards=True
                )
                for row in rows
                if row in three_card_deals
            ]
            yield from _settle(cells + three_card_cells)
            for settled in cells:
                plays[settled.cell.row] = settled.play
                self._figures.record(settled)
            for settled in three_card_cells:
                plays[settled.cell.row] = with_else(plays[settled.cell.row], settled.play)
                self._three_card_figures.record(settled)
            if cells:
                self._settled_by_column[column] += len(cells) / len(deals)

    def share_settled(self) -> float:
        return min(1, sum(self._settled_by_column) / len(self.columns))

    def variables(self) -> Variables:
        """Collect the table's variables, once every cell is settled."""
        played = best_actions(self._figures.ev)[..., None]
        played_ev = np.take_along_axis(self._figures.ev, played, -1)[..., 0]
        played_stderr = np.take_along_axis(self._figures.stderr, played, -1)[..., 0]
        figures = self._figures.variables() | as_three_card(self._three_card_figures.variables())
        return figures | {
            "play": best_chart(figures["ev"], figures["three_card_ev"], self.rules).plays,
            "frequency": self.frequency[:NO_ROW],
            "round_ev": np.nansum(self.frequency * played_ev) + _ev_of_naturals(self.rules),
            "round_stderr": np.sqrt(np.nansum((self.frequency * played_stderr) ** 2)),
        }


class _Lead(NamedTuple):
    """By how much an action of the play beats one that is ranked below it."""

    action: Action
    rival: Action
    size: float
    half_width: float  # z standard errors of the difference


class _CellTrials:
    """The trials of one cell so far, and how many more each action needs.

    After a `look`, it has each action's `ev` and `stderr`, the `play`, and whether that `is_tie`.
    """

    def __init__(
        self,
        table: _TableTrials,
        cell: Cell,
        policy: Policy,
        deals: Deals,
        *,
        three_cards: bool = False,
    ) -> None:
        self.cell = cell
        self.totals = TrialTotals()
        self._table = table
        self._policy = policy
        self._deals = deals
        self._three_cards = three_cards
        # For each legal action, the look that it has reached, and the one to reach next
        self._looks = dict.fromkeys(deals.legal, 0)
        self._next_looks = dict.fromkeys(deals.legal, 1)

    def next_batches(self) -> Iterator[TrialBatch]:
        """Yield the batches that bring each action to its next look.

        Actions that need the same trials share a batch, and so are played on the same cards.
        """
        table = self._table
        row, column = self.cell
        stream_row = row - NO_ROW  # NO_ROW is negative, and a key cannot be.
        if self._three_cards:  # Their streams come after those of all the rows.
            stream_row += len(table.frequency)
        looks = sorted({*self._looks.values(), *self._next_looks.values()})
        for look, next_look in pairwise(looks):
            actions = tuple(
                action
                for action in self._deals.legal
                if self._looks[action] <= look < self._next_looks[action]
            )
            if not actions:
                continue
            stop = table.trials_at[next_look]
            for start in range(table.trials_at[look], stop, _LARGEST_BATCH):
                trials = min(_LARGEST_BATCH, stop - start)
                key = table.runner.key(stream_row, column, start % _KEY_MODULUS, *actions)
                yield TrialBatch(table.rules, self._policy, self._deals, actions, trials, key)

    def look(self) -> None:
        """Update the estimates once the batches are in, and decide which actions need more."""
        self._looks = self._next_looks.copy()
        self.ev, self.stderr, covariance = self.totals.estimate()
        self.play = best_plays(self.ev).item()
        ranked = actions_of(self.play)
        best = ranked[0]
        leads = list(self._leads(ranked, self.ev.tolist(), covariance.tolist()))
        uncertain = [lead for lead in leads if lead.size <= lead.half_width]
        self.is_tie = any(lead.action == best for lead in uncertain)

        for action in self._deals.legal:
            self._next_looks[action] += self._doublings_for_precision(action, action == best)
        for lead in uncertain:
            if lead.half_width > self._table.tolerance:
                noisier = max(lead.action, lead.rival, key=lambda action: self.stderr[action])
                self._next_looks[noisier] = max(self._next_looks[noisier], self._looks[noisier] + 1)

    @property
    def is_settled(self) -> bool:
        return self._next_looks == self._looks

    def _leads(
        self, ranked: Sequence[Action], ev: list[float], covariance: list[list[float]]
    ) -> Iterator[_Lead]:
        """Yield the lead of each of the play's actions over each legal one that comes after it."""
        rivals = list(self._deals.legal)
        for action in ranked:
            rivals.remove(action)
            for rival in rivals:
                variances = covariance[action][action] + covariance[rival][rival]
                stderr = math.sqrt(max(variances - 2 * covariance[action][rival], 0))
                z = self._table.z_at[max(self._looks[action], self._looks[rival])]
                yield _Lead(action, rival, ev[action] - ev[rival], z * stderr)

    def _doublings_for_precision(self, action: Action, is_played: bool) -> int:
        """Return how many more times an action's trials must be doubled to be precise enough.

        If each cell's frequency × variance is within a bound, so is the variance of the round's EV.
        """
        stderr = self.stderr[action]
        excess_variance = (stderr / self._table.largest_stderr) ** 2
        if is_played and not self._three_cards:  # No round starts with three cards.
            if stderr < 2 * ROUNDING:  # No trials would help.
                return 0
            excess_variance *= max(1, self._table.frequency[self.cell] / ROUND_PRECISION**2)
        return math.ceil(math.log2(max(1, excess_variance)))


def _settle(cells: list[_CellTrials]) -> Plan:
    """Give these cells trials, side by side, until each is settled."""
    while cells:
        work = [(cell, batch) for cell in cells for batch in cell.next_batches()]
        results = yield [batch for _, batch in work]
        for (cell, batch), result in zip(work, results, strict=True):
            cell.totals.add(batch, result)
        for cell in cells:
            cell.look()
        cells = [cell for cell in cells if not cell.is_settled]


class _Figures:
    """The figures of the cells that are settled, by row and column. The last row is `NO_ROW`."""

    def __init__(self, shape: tuple[int, ...]) -> None:
        self.ev = np.full((*shape, len(Action)), np.nan)
        self.stderr = np.full(self.ev.shape, np.nan)
        self.trials = np.zeros(self.ev.shape, int)
        self.tie = np.zeros(shape, bool)

    def record(self, settled: _CellTrials) -> None:
        self.ev[settled.cell] = settled.ev
        self.stderr[settled.cell] = settled.stderr
        self.trials[settled.cell] = settled.totals.trials
        self.tie[settled.cell] = settled.is_tie

    def variables(self) -> Variables:
        return {name: figures[:NO_ROW] for name, figures in vars(self).items()}


def _order_in_stages(needed: dict[Row, set[Row]]) -> list[list[Row]]:
    """Put each row in the first stage that comes after all the rows that it needs."""
    order = TopologicalSorter(needed)
    order.prepare()
    stages = []
    while rows := sorted(order.get_ready()):
        stages.append(rows)
        order.done(*rows)
    return stages


def _ev_of_naturals(rules: Rules) -> float:
    """Return what the deals that a natural ends, before any choice, add to a round's EV."""
    game = states_of(rules)
    naturals = natural_pairs(rules)
    chances = deal_chances(rules, by_composition().two_cards.ravel())  # [upcard, hand, hole card]
    player_has_natural = naturals.reshape(-1, 1)
    peeks_first = np.array([[peek_comes_first(rules, upcard)] for upcard in RANKS])
    peek_finds_natural = (naturals & peeks_first)[:, None]
    # A natural is paid alike against all of the dealer's other endings, so the first serves.
    dealer_endings = np.where(naturals, ON_NATURAL, 0)[:, None]
    player_endings = game.ends[game.two_cards.reshape(-1, 1), Action.STAND]
    payoffs = game.payoffs[player_endings, dealer_endings]
    return float((chances * payoffs).sum(where=player_has_natural | peek_finds_natural))
