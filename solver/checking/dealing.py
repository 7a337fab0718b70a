"""Dealing the shoes that a table is checked against. They need only its chart."""

import math
from functools import partial
from itertools import chain, islice

import numpy as np

from ...sim.engine.dealing import (
    CARDS_PER_ROUND,
    GROUPS,
    PENETRATION,
    Dealing,
    for_rounds,
    to_cut_card,
)
from ...sim.engine.tally import Tally
from ...sim.one_seat import ONE_KEY, ShoeBatch
from ...sim.rounds import rounds_for_a_check, split_rounds
from ...sim.runtime.batches import Progress, Results, Runner, sum_of
from ...sim.runtime.streams import Key
from ...tables import Chart, Rules
from ...tables.game.definition import peek_comes_first
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.strategy.cells import DEALT_ROWS, HANDS, NO_ROW
from ...tables.strategy.policy import Policy, chart_policy


class CheckDeal:
    """A check's shoes, which the workers start on at once and deal while the caller works.

    There are two runs. In the first, each shoe has a fixed number of rounds, so each cell's mean is
    exactly its value off the top. In the second, a quarter as many rounds go to a cut card.
    """

    def __init__(self, rules: Rules, play: Chart | Policy, rounds: float, runner: Runner) -> None:
        self.rules = rules
        self.rounds = rounds_for_a_check(rounds)
        self.policy = chart_policy(play, rules) if isinstance(play, Chart) else play
        self.runner = runner.part("check")
        self.per_shoe = self._find_rounds_per_shoe()

        fixed = partial(self._batch, for_rounds(rules, self.per_shoe), _cell_keys(rules))
        cut = partial(self._batch, to_cut_card(rules, PENETRATION), ONE_KEY)
        fixed_runner = self.runner.part("fixed")
        fixed_batches, self._fixed_count = split_rounds(fixed_runner, fixed, self.rounds)
        cut_batches, self._cut_count = split_rounds(self.runner.part("cut"), cut, self.rounds // 4)
        self._results = self.runner.run(chain(fixed_batches, cut_batches))
        self._first_result = next(self._results)  # Asking for it is what starts the workers.

    def tallies(self, progress: Progress | None = None) -> tuple[Tally, Tally]:
        """Wait for both runs. Return the fixed rounds' tally, by cell, and the cut card's."""
        results = self._report_each(progress or self.runner.report)
        fixed = Tally(*sum_of(islice(results, self._fixed_count)))
        return fixed, Tally(*sum_of(results))

    def close(self) -> None:
        """Stop the workers, which after an error or Ctrl-C would deal on."""
        self._results.close()

    def _report_each(self, progress: Progress) -> Results:
        for done, result in enumerate(chain([self._first_result], self._results), start=1):
            progress(done / (self._fixed_count + self._cut_count))
            yield result

    def _batch(self, dealing: Dealing, keys: np.ndarray, rounds: int, key: Key) -> ShoeBatch:
        return ShoeBatch(
            self.rules, self.policy, dealing, keys, adjust=True, rounds=rounds, key=key
        )

    def _find_rounds_per_shoe(self) -> int:
        """Take about two thirds of the shoe, or less if cards run out in a pilot run."""
        two_thirds = round(2 / 3 * sum(self.rules.counts) / CARDS_PER_ROUND)
        per_shoe = min(two_thirds, self.rounds // GROUPS)  # Every group needs a shoe.
        # If so long a pilot never runs out, that is too rare to move the mean by much of its error.
        pilot_rounds = 30 * math.isqrt(self.rounds)
        while per_shoe > 1:
            dealing = for_rounds(self.rules, per_shoe)
            pilot = self._batch(dealing, ONE_KEY, pilot_rounds, self.runner.key(per_shoe))
            if not pilot().ran_out:
                break
            per_shoe = per_shoe * 4 // 5
        return max(1, per_shoe)


def _cell_keys(rules: Rules) -> np.ndarray:
    """Number the cell in which each deal starts: [whether a peek stops it, sight, first, second].

    Cells are numbered row by row. The number after the last is for a round that has no choice.
    """
    sights = sights_of(rules)
    columns = sights.column_of[:, None, None]
    no_cell = len(HANDS) * len(sights.columns)
    has_cell = (DEALT_ROWS != NO_ROW) & (columns != NO_COLUMN)
    keys = np.where(has_cell, DEALT_ROWS * len(sights.columns) + columns, no_cell)
    peeks_first = np.array([peek_comes_first(rules, upcard) for upcard in sights.upcards])
    return np.stack([keys, np.where(peeks_first[:, None, None], no_cell, keys)])
