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

from ...sim.cell_trials import Deals, TrialBatch, deals_by_row
from ...sim.engine.luck import ROUNDING
from ...sim.runtime.batches import Arrays, Plan, Runner
from ...sim.runtime.estimates import checked_confidence, z_score
from ...tables import Rules
from ...tables.errors import number
from ...tables.game.actions import Action, actions_of, best_actions, best_plays, with_else
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import RANKS
from ...tables.game.dealer import ON_NATURAL
from ...tables.game.definition import peek_comes_first
from ...tables.game.states import states_of
from ...tables.results.exceptions import as_three_card
from ...tables.strategy.cell_hands import cell_hands, choice_chances, deal_chances, natural_pairs
from ...tables.strategy.cells import CELLS, NO_ROW, Cell, Row, columns_of, hands_of
from ...tables.strategy.chart import best_chart, undealt_play
from ...tables.strategy.policy import Policy, column_policy, rows_needed

# What a table that is solved by trials promises.

PRECISION = 0.0005
TOLERANCE = 0.0001
FINEST = 1e-6
ROUND_PRECISION = 1 / 25  # The round's EV is held to this share of the precision.
FEWEST_TRIALS = 2**14  # Enough for the normal approximation, however loose the precision

_TYPICAL_SD = 0.05  # Of a trial, with its luck taken out


@dataclass(frozen=True)
class Targets:
    precision: float
    tolerance: float
    confidence: float

    def __post_init__(self) -> None:
        number("precision", self.precision, FINEST, 1)
        number("tolerance", self.tolerance, FINEST, 1)
        checked_confidence(self.confidence)

    @property
    def stderr(self) -> float:
        """The largest that the precision allows."""
        return self.precision / z_score(1 - self.confidence)

    def z_at(self, look: int, cells: int) -> float:
        """Look k gets 1 / (k (k + 1)) of the error, for the 2k - 1 pairs whose later look it is.

        A row that has a three-card cell never splits, which leaves a comparison spare for that.
        """
        comparisons = cells * math.comb(len(Action), 2)
        return z_score((1 - self.confidence) / (comparisons * look * (look + 1) * (2 * look - 1)))

    @property
    def typical_trials(self) -> float:
        """Roughly how many trials a table takes."""
        return len(CELLS) * max(FEWEST_TRIALS, (_TYPICAL_SD / self.stderr) ** 2)


# Solving every cell by its own trials.

_LARGEST_BATCH = 2**19
_MOST_LOOKS = 64  # More than any run could live to take
# A key is read as 32-bit words, so a larger place would run into the actions, and could repeat
# another batch's key. The modulus is odd, so that batches still have places of their own.
_PLACES = 2**32 - 1


class _Lead(NamedTuple):
    """Of an action of the play over one that is ranked below it."""

    action: int
    rival: int
    size: float
    reach: float  # z standard errors


class _CellTrials:
    """The trials of one cell so far. Arrays are over all the actions, legal or not."""

    def __init__(
        self,
        table: "_Table",
        policy: Policy,
        cell: Cell,
        deals: Deals,
        *,
        three_cards: bool = False,
    ) -> None:
        self._table, self._policy, self._deals = table, policy, deals
        self.three_cards = three_cards
        self.cell, self._legal = cell, deals.legal
        self.trials = np.zeros(len(Action), int)
        self._looks = [0] * len(Action)
        self._wanted = [int(action in self._legal) for action in Action]  # The look to reach next
        # Sums over batches, weighted by their sizes, and for the covariance by their squares
        self._sizes, self._means = np.zeros((2, len(Action)))
        self._covariance = np.zeros((len(Action), len(Action)))

    def batches(self, runner: Runner) -> Iterator[TrialBatch]:
        """Those that bring each action to its next look. Actions share what trials they can."""
        row, column = self.cell
        if self.three_cards:  # Their streams come after those of all the rows.
            row += len(self._table.frequency)
        game = self._table.rules, self._policy, self._deals
        done, wanted = ([*map(self._table.trials_at, at)] for at in (self._looks, self._wanted))
        for start, stop in pairwise(sorted({*done, *wanted})):
            actions = tuple(a for a in self._legal if done[a] <= start < wanted[a])
            for at in range(start, stop, _LARGEST_BATCH) if actions else ():
                key = runner.key(row - NO_ROW, column, at % _PLACES, *actions)
                yield TrialBatch(*game, actions, min(_LARGEST_BATCH, stop - at), key)

    def add(self, batch: TrialBatch, result: Arrays) -> None:
        (trials, means, covariance), tried = result, np.array(batch.actions)
        self.trials[tried] += trials
        self._sizes[tried] += batch.trials
        self._means[tried] += batch.trials * means
        self._covariance[tried[:, None], tried] += batch.trials**2 * covariance

    def look(self) -> bool:
        """Take stock, once the batches are in. Returns whether the cell is settled."""
        self._looks = self._wanted
        sizes = np.where(self._sizes, self._sizes, np.nan)
        self.ev, covariance = self._means / sizes, self._covariance / (sizes[:, None] * sizes)
        self.stderr = [*map(_with_rounding, Action, covariance.diagonal().tolist())]
        self.play = best_plays(self.ev).item()
        play = actions_of(self.play)
        leads = list(self._leads(play, self.ev.tolist(), covariance.tolist()))
        self.is_tie = any(lead.action == play[0] and lead.size <= lead.reach for lead in leads)

        self._wanted = self._looks.copy()
        for action in self._legal:
            self._wanted[action] += self._looks_short_of_precision(action, action == play[0])
        for action, rival, size, reach in leads:
            if size <= reach and reach > self._table.targets.tolerance:
                noisier = max(action, rival, key=self.stderr.__getitem__)
                self._wanted[noisier] = max(self._wanted[noisier], self._looks[noisier] + 1)
        return self._wanted == self._looks

    def _leads(
        self, play: Sequence[Action], ev: list[float], covariance: list[list[float]]
    ) -> Iterator[_Lead]:
        for place, action in enumerate(play):
            for rival in set(self._legal) - set(play[: place + 1]):
                both = covariance[action][action] + covariance[rival][rival]
                stderr = math.sqrt(max(both - 2 * covariance[action][rival], 0))
                z = self._table.z_at[max(self._looks[action], self._looks[rival])]
                yield _Lead(action, rival, ev[action] - ev[rival], z * stderr)

    def _looks_short_of_precision(self, action: Action, is_played: bool) -> int:
        """How many more times its trials must be doubled.

        If each cell's frequency × variance is within a bound, so is the variance of the round's EV.
        """
        excess = (self.stderr[action] / self._table.largest_stderr) ** 2
        if is_played and not self.three_cards:  # No round starts with three cards.
            if self.stderr[action] < 2 * ROUNDING:  # No trials would help.
                return 0
            excess *= max(1, self._table.frequency[self.cell] / ROUND_PRECISION**2)
        return math.ceil(math.log2(max(1, excess)))


def _with_rounding(action: Action, variance: float) -> float:
    """The standard error. From an infinite shoe, rounding is all that is left of it."""
    is_certain = variance == 0 and action == Action.SURRENDER
    return 0.0 if is_certain else math.sqrt(max(variance, 0) + ROUNDING**2)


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
        self.trials[settled.cell] = settled.trials
        self.tie[settled.cell] = settled.is_tie

    @property
    def variables(self) -> dict[str, np.ndarray]:
        return {name: figures[:NO_ROW] for name, figures in vars(self).items()}


class _Table:
    """A game's values, as far as its cells are settled."""

    def __init__(self, rules: Rules, targets: Targets, first_look: int) -> None:
        self.rules, self.targets, self._first_look = rules, targets, first_look
        self.frequency = cell_hands(rules).frequency(choice_chances(rules).sum(axis=-1))
        cells = len(hands_of(rules)) * len(columns_of(rules))
        self.z_at = {look: targets.z_at(look, cells) for look in range(1, _MOST_LOOKS)}
        self.largest_stderr = targets.stderr
        self._stages = _in_stages(rows_needed(states_of(rules)))
        self._figures = _Figures(self.frequency.shape)
        self._three_card_figures = _Figures(self.frequency.shape)
        self._settled = [0.0] * len(columns_of(rules))  # The share of each column

    def trials_at(self, look: int) -> int:
        return self._first_look * 2**look // 2 if look else 0

    def plan(self, column: int, runner: Runner) -> Plan:
        """Settle a column's cells, stage by stage. One that the shoe cannot deal has no trials."""
        deals = deals_by_row(self.rules, column)
        three_card_deals = deals_by_row(self.rules, column, three_cards=True)
        plays = [undealt_play(hand) for hand in hands_of(self.rules)] + ["S"]  # And NO_ROW
        for rows in self._stages:
            policy = column_policy(plays[:NO_ROW], column, self.rules)
            cells = [
                _CellTrials(self, policy, Cell(row, column), by_row[row], three_cards=three_cards)
                for three_cards, by_row in ((False, deals), (True, three_card_deals))
                for row in rows
                if row in by_row
            ]
            yield from _settle(cells, runner)
            for cell in cells:
                row = cell.cell.row
                if cell.three_cards:  # It comes after the row's own cell.
                    plays[row] = with_else(plays[row], cell.play)
                    self._three_card_figures.record(cell)
                else:
                    plays[row] = cell.play
                    self._figures.record(cell)
                    self._settled[column] += 1 / len(deals)

    @property
    def share_settled(self) -> float:
        return min(1, sum(self._settled) / len(self._settled))

    @property
    def variables(self) -> dict[str, Any]:
        frequency = self.frequency
        played = best_actions(self._figures.ev)[..., None]
        ev = np.take_along_axis(self._figures.ev, played, -1)[..., 0]
        stderr = np.take_along_axis(self._figures.stderr, played, -1)[..., 0]
        figures = self._figures.variables | as_three_card(self._three_card_figures.variables)
        return {
            **figures,
            "play": best_chart(figures["ev"], figures["three_card_ev"], self.rules).plays,
            "frequency": frequency[:NO_ROW],
            "round_ev": np.nansum(frequency * ev) + _worth_of_naturals(self.rules),
            "round_stderr": np.sqrt(np.nansum((frequency * stderr) ** 2)),
        }


def solve_by_trials(
    games: Sequence[Rules], targets: Targets, runner: Runner, first_look: int = FEWEST_TRIALS
) -> list[dict[str, Any]]:
    """The variables of each game's table, but for its intervals.

    Games and columns never depend on each other, so they are settled side by side.
    """
    tables = [_Table(rules, targets, first_look) for rules in games]
    plans = [t.plan(column, runner) for t in tables for column in range(len(columns_of(t.rules)))]
    runner.follow(plans, lambda: sum(table.share_settled for table in tables) / len(tables))
    runner.report(1)
    return [table.variables for table in tables]


def _settle(cells: list[_CellTrials], runner: Runner) -> Plan:
    """Give these cells trials, side by side, until each is settled."""
    while cells:
        work = [(cell, batch) for cell in cells for batch in cell.batches(runner)]
        results = yield [batch for _, batch in work]
        for (cell, batch), result in zip(work, results, strict=True):
            cell.add(batch, result)
        cells = [cell for cell in cells if not cell.look()]


def _in_stages(needed: dict[Row, set[Row]]) -> list[list[Row]]:
    """The rows, each in the first stage that comes after all those that it needs."""
    order, stages = TopologicalSorter(needed), []
    order.prepare()
    while rows := sorted(order.get_ready()):
        stages.append(rows)
        order.done(*rows)
    return stages


def _worth_of_naturals(rules: Rules) -> float:
    """What the deals that a natural settles, the player's or the dealer's, add to a round's EV."""
    game, naturals = states_of(rules), natural_pairs(rules)
    deals = deal_chances(rules, by_composition().two_cards.ravel())  # [upcard, hand, hole card]
    stopped = np.array([[peek_comes_first(rules, upcard)] for upcard in RANKS])
    settled = naturals.reshape(-1, 1) | (naturals & stopped)[:, None]
    # A natural is paid alike against all of the dealer's other endings, so the first serves.
    against = np.where(naturals, ON_NATURAL, 0)[:, None]
    payoffs = game.payoffs[game.ends[game.two_cards.reshape(-1, 1), Action.STAND], against]
    return float((deals * payoffs).sum(where=settled))
