"""Finding indices: surveys of whole shoes, each aimed by the one before it.

A survey plays by the indices found so far, and spends its trials on the cells and counts whose
best action is in doubt. Only the last and largest gives the result, so its aim biases nothing.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...sim.counting.counter import scale_of
from ...sim.counting.decisions import MET, STAGES, legal_actions
from ...sim.counting.survey import ITEMS, SurveyBatch
from ...sim.engine.dealing import PENETRATION, to_cut_card
from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Progress, Runner
from ...tables import Rules
from ...tables.counting.betting import FLAT, Ramp
from ...tables.counting.indices import CountedChart, Index, insurable_upcards
from ...tables.counting.kinds import INDICES, system_settings
from ...tables.counting.systems import (
    CountingSystem,
    in_shoe,
    note_unused_reckoning,
    system_of,
    unrounded_count,
)
from ...tables.errors import whole_number
from ...tables.files import PathLike
from ...tables.game.rules import checked_rules
from ...tables.game.sights import refuse_seen_hole_card
from ...tables.lazy import xr
from ...tables.strategy.cells import UPCARDS, hands_of
from ..strategy import BASIC, chart_of
from .curves import Fit, fit, stderr_of
from .entries import Entry, Insurance, best_entries, cell_entries, insurance_of

# Where the next survey should spend its trials, from what the last one found.

_LENT = 0.12  # The share of rounds that would try a doubtful cell, were all at one count
_LEAST_DOUBT = 0.01  # Clear decisions get a few trials too, for the gains.
_RARE = 3e-4  # A share of all decisions. That of a pair against one upcard is about as much.
_AIM = 0.8  # The spread of trials about a break-even count, as a share of the window


def doubt_of(fitted: Fit, legal: np.ndarray, width: float) -> np.ndarray:
    """[..., count]: near 1 where the best two actions may be equal, at this count or close by."""
    values = np.where(legal[..., None, :], fitted.values, -np.inf)
    second, best = np.moveaxis(values.argsort(kind="stable")[..., -2:], -1, 0)
    signs = np.identity(values.shape[-1])[best] - np.identity(values.shape[-1])[second]

    def lead_in(by_action: np.ndarray) -> np.ndarray:
        return np.einsum("...a,...a->...", by_action, signs)

    slope = lead_in(np.diff(fitted.values, axis=-2, append=fitted.values[..., -1:, :]))
    reach = _AIM * width * np.abs(slope) + stderr_of(lead_in(fitted.errors))
    return np.exp(-((lead_in(fitted.values) / reach.clip(min=1e-9)) ** 2) / 2)


def nearness(entries: list[Entry], middles: np.ndarray, width: float) -> np.ndarray:
    """[count]: 1 at a cell's break-even counts. Each stage alone may break even elsewhere."""
    scores = [(middles - entry.crossing) / (_AIM * width + entry.stderr) for entry in entries]
    return np.exp(-np.square([np.inf + middles, *scores]).min(axis=0) / 2)


def effort_for(doubt: np.ndarray, met: np.ndarray) -> np.ndarray:
    """[stage, row, upcard, count]: the share of rounds in which to try it.

    A misplaced index costs in proportion to frequency / trials, whose sum is least when the
    trials of a count go as the root of its frequency. So do those of a stage, within its cell,
    and those of a rare cell, such as a six-card hand's.
    """
    by_count, by_stage = met.sum(axis=(0, 1, 2)) + 1, met.sum(axis=-1, keepdims=True) + 1
    weights = by_stage / by_stage.sum(axis=0) * by_count.sum() / by_count
    by_cell = by_stage.sum(axis=0)
    weights = weights * (by_cell / (_RARE * by_cell.sum())).clip(max=1)
    return (_LENT * doubt.clip(min=_LEAST_DOUBT) * np.sqrt(weights)).clip(max=1)


# Finding indices: surveys of whole shoes, each aimed by the one before it.

ROUNDS = 2 * 10**7

_SURVEY_ENDS = (0, 0.04, 0.2, 1)  # As shares of the rounds
_GROUPS = 20
_BATCH_ROUNDS = 2**19
_FIRST_EFFORT = 0.1
_WIDTH = 0.35  # Of the smoothing window, in standard deviations of the count
_MOST_REACH = 80
_TOO_RARE = 3  # A row that is met less often at every count is not worth fitting.


def find_indices(
    rules: Rules | str | None = None,
    system: CountingSystem | str | None = None,
    *,
    rounds: float = ROUNDS,
    penetration: float = PENETRATION,
    top: int | None = None,
    ramp: str | Mapping[int, float] = FLAT,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """The counts at which each cell's best play changes, and insurance's, ranked by their gain.

    Args:
        rules: The game, or its shorthand. None takes the defaults.
        system: A `CountingSystem`, or the name of one. None takes Hi-Lo.
        rounds: How many to deal. Four times as many halve the errors.
        penetration: The share of the shoe before the cut card.
        top: Keep only this many. Insurance is always kept, and is not one of them.
        ramp: The bets under which gains are reckoned, from each count upward, as
            `"0:1,2:4,4:12"` or `{0: 1, 2: 4, 4: 12}`. It moves no index.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with an `entry` for each index, the count for `insurance`, and the basic `chart`.

    Raises:
        InputError: If the shoe is infinite, the hole card is seen, or an argument is of the
            wrong kind or out of range.

    Example:
        >>> find_indices(rounds=2e6, top=1, seed=1).sizes["entry"]
        1
    """
    rules, system, bets = checked_rules(rules), system_of(system), Ramp.of(ramp)
    refuse_seen_hole_card(rules, "counting")
    note_unused_reckoning(system, rules)
    top = None if top is None else whole_number("top", top, 0, 10**6)
    rounds, dealing = checked_rounds(rounds), to_cut_card(rules, penetration)
    possible, counts = scale_of(rules, system).counts, _counts_surveyed(rules, system)
    work = partial(SurveyBatch, rules, dealing, bets.at(possible), int(counts[0] - possible[0]))
    runner = Runner(seed, jobs, checkpoint, progress)
    strategy = CountedChart(system, chart_of(BASIC, rules))
    reader = _Reader(rules, strategy, counts)
    effort = np.full((len(STAGES), len(hands_of(rules)), len(UPCARDS), len(counts)), _FIRST_EFFORT)
    found = _Findings([], Insurance(), effort, 0)
    for start, stop in pairwise(_SURVEY_ENDS):
        strategy = replace(strategy, indices=tuple(entry.rule for entry in found.entries))
        batch, size = partial(work, strategy, found.effort), math.ceil(rounds * (stop - start))
        found = reader.read(
            *_survey(runner.part(f"{stop}", start, stop), batch, size, effort.shape), size
        )
    settings = {"rounds": rounds, "penetration": penetration, "ramp": str(bets)}
    data = _variables(found, top) | {"chart": strategy.chart.plays}
    labels = {"row": list(hands_of(rules)), "column": list(UPCARDS)}
    settings |= system_settings(system, rules)
    return INDICES.build(rules, data, coords=labels, seed=runner.seed, **settings)


def _counts_surveyed(rules: Rules, system: CountingSystem) -> np.ndarray:
    """All but the rarest counts. A system with larger tags reaches further."""
    counts, system = scale_of(rules, system).counts, in_shoe(system, rules)
    cards, size = sum(rules.counts), np.sqrt(np.average(system.by_rank**2, weights=rules.counts))
    # A true count that does not end at zero runs away in the last cards.
    depths = np.array([0, PENETRATION if system.true_count else 1])
    running = system.initial_count(cards) + depths * (system.by_rank @ rules.counts)
    ends = unrounded_count(system, running, cards * (1 - depths)).clip(counts[0], counts[-1])
    reach = min(24 * size if system.true_count else 2 * size * math.sqrt(cards), _MOST_REACH)
    return counts[(counts >= ends.min() - reach) & (counts <= ends.max() + reach)]


def _survey(
    runner: Runner, batch: Callable[..., SurveyBatch], rounds: int, shape: tuple[int, ...]
) -> tuple[np.ndarray, np.ndarray]:
    """The tallies of the cells and of insurance, by group of batches."""
    number = _GROUPS * math.ceil(rounds / (_GROUPS * _BATCH_ROUNDS))
    batches = (batch((rounds + place) // number, runner.key(place)) for place in range(number))
    cells = np.zeros((_GROUPS, *shape, ITEMS))
    insurance = np.zeros((_GROUPS, shape[-1], ITEMS))
    for place, (own_cells, own_insurance) in enumerate(runner.run(batches, count=number)):
        cells[place % _GROUPS] += own_cells
        insurance[place % _GROUPS] += own_insurance
    return cells, insurance


class _Findings(NamedTuple):
    entries: list[Entry]
    insurance: Insurance
    effort: np.ndarray  # [stage, row, upcard, count]: the share to try, in the next survey
    rounds: int


@dataclass(frozen=True)
class _Reader:
    """Reads the findings of a survey from its tallies."""

    rules: Rules
    basic: CountedChart
    counts: np.ndarray

    def read(self, cells: np.ndarray, insurance: np.ndarray, rounds: int) -> _Findings:
        met = cells[..., MET].sum(axis=0)
        width = _width(self.counts, met.sum(axis=(0, 1, 2)))
        middles = in_shoe(self.basic.system, self.rules).middles(self.counts)
        smooth = partial(fit, middles=middles, width=width)
        legal, entries, doubt = legal_actions(self.rules), [], np.zeros(met.shape)
        for row, hand in enumerate(hands_of(self.rules)):
            if met[:, row].max() < _TOO_RARE:
                continue
            fitted = smooth(cells[:, :, row])
            doubt[:, row] = doubt_of(fitted, legal[:, row], width)
            for column, upcard in enumerate(UPCARDS):
                own, usual = np.s_[:, row, column], self.basic.chart.plays[row][column]
                cell, in_cell = (hand, upcard), fitted.against(column)
                if found := list(cell_entries(cell, usual, legal[own], in_cell, self.counts)):
                    doubt[own] = np.maximum(doubt[own], nearness(found, middles, width))
                    entries += found
        is_offered = insurable_upcards(self.rules)
        insured = insurance_of(smooth(insurance), self.counts) if is_offered else Insurance()
        return _Findings(entries, insured, effort_for(doubt, met), rounds)


def _width(counts: np.ndarray, met: np.ndarray) -> float:
    shares = met / max(met.sum(), 1)
    return max(_WIDTH * math.sqrt(shares @ (counts - shares @ counts) ** 2), 0.5)


def _variables(found: _Findings, top: int | None) -> dict[str, Any]:
    entries, insurance = best_entries(found.entries, top), found.insurance
    return {
        **{name: [getattr(entry.rule, name) for entry in entries] for name in Index._fields},
        "crossing": [entry.crossing for entry in entries],
        "stderr": [entry.error for entry in entries],
        "gain": [entry.winnings / found.rounds for entry in entries],
        "insurance": math.nan if insurance.start is None else insurance.start,
        "insurance_crossing": insurance.crossing,
        "insurance_stderr": insurance.stderr,
        "insurance_gain": insurance.winnings / found.rounds,
    }
