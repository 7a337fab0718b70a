"""Finding indices: the counts at which the best play of a cell changes.

The method has four parts, each with its derivation at the head of its file:

    sim/counting/survey.py   deals shoes, and tallies each action's payoffs by cell and count
    curves.py                smooths those over the counts, and finds where two plays break even
    entries.py               turns a cell's break-even counts into indices, and ranks them
    allocation.py            decides where the next survey should spend its trials

The design is adaptive. Two pilot surveys come before the main one, and each hands on the indices
that the next is to play by and the allocation of its trials. Only the main survey gives the result,
so the allocation is independent of the data that it is used on, and biases nothing.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from ...sim.counting.counter import scale_of
from ...sim.counting.decisions import MET, STAGES, legal_actions
from ...sim.counting.survey import ITEMS, SurveyBatch
from ...sim.engine.dealing import PENETRATION, Dealing, to_cut_card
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
from .allocation import closeness_of_actions, closeness_to_index, sampling_rates
from .curves import fit
from .entries import Entry, Insurance, best_entries, cell_entries, insurance_index

ROUNDS = 2 * 10**7

_BATCH_ROUNDS = 2**19
_FIRST_RATE = 0.03  # The chance that the first pilot tries a hand, in any cell and at any count
_BANDWIDTH = 0.35  # Of the smoothing kernel, in standard deviations of the count
_MARGIN_IN_TAGS = 24  # True counts are surveyed to so many root-mean-square tags beyond the mean.
_WIDEST_MARGIN = 80
_TOO_RARE = 3  # A row that is met less often at every count is not worth fitting.


class _Phase(NamedTuple):
    """One of the three surveys."""

    name: str
    start: float  # Where its share of the rounds begins
    stop: float
    groups: int  # Independent groups of shoes, over which its errors are taken


_FIRST_PILOT = _Phase("first pilot", 0, 0.02, groups=10)
_SECOND_PILOT = _Phase("second pilot", 0.02, 0.12, groups=10)
_MAIN = _Phase("main", 0.12, 1, groups=20)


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
        system: A `CountingSystem` or its name. Default: Hi-Lo.
        rounds: How many to deal, as in 1e8. Four times as many halve the errors.
        penetration: The share of the shoe before the cut card.
        top: Keep only so many, those that gain most. Insurance is always kept, and is not one of
            them.
        ramp: Reckon the gains under these bets, as in `"0:1,2:4,4:12"`. It moves no index. In
            Python it may be `{0: 1, 2: 4, 4: 12}`.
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
    rules = checked_rules(rules)
    system = system_of(system)
    bets = Ramp.of(ramp)
    refuse_seen_hole_card(rules, "counting")
    note_unused_reckoning(system, rules)
    top = None if top is None else whole_number("top", top, 0, 10**6)
    rounds = checked_rounds(rounds)
    dealing = to_cut_card(rules, penetration)
    counts = _counts_to_survey(rules, system)
    runner = Runner(seed, jobs, checkpoint, progress)

    basic = CountedChart(system, chart_of(BASIC, rules))
    findings = _Study(rules, basic, dealing, bets, counts, rounds).run(runner)
    data = _variables(findings, top) | {"chart": basic.chart.plays}
    labels = {"row": list(hands_of(rules)), "column": list(UPCARDS)}
    settings = {"rounds": rounds, "penetration": penetration, "ramp": str(bets)}
    settings |= system_settings(system, rules)
    return INDICES.build(rules, data, coords=labels, seed=runner.seed, **settings)


def _counts_to_survey(rules: Rules, system: CountingSystem) -> np.ndarray:
    """List all but the rarest counts. A system with larger tags has a wider range."""
    possible = scale_of(rules, system).counts
    system = in_shoe(system, rules)
    cards = sum(rules.counts)
    # The mean count at the shoe's start and end. A true count may run away in the last cards, so
    # its end is the usual cut card.
    depths = np.array([0, PENETRATION if system.true_count else 1])
    running = system.initial_count(cards) + depths * (system.by_rank @ rules.counts)
    means = unrounded_count(system, running, cards * (1 - depths)).clip(possible[0], possible[-1])

    rms_tag = np.sqrt(np.average(system.by_rank**2, weights=rules.counts))
    # A running count's SD is at most half of rms_tag × √cards, so its margin is four SDs.
    margin = _MARGIN_IN_TAGS * rms_tag if system.true_count else 2 * rms_tag * math.sqrt(cards)
    margin = min(margin, _WIDEST_MARGIN)
    return possible[(possible >= means.min() - margin) & (possible <= means.max() + margin)]


class _Findings(NamedTuple):
    """What a survey shows."""

    entries: list[Entry]
    insurance: Insurance
    met: np.ndarray  # [stage, row, upcard, count]: the number of decisions
    closeness: np.ndarray  # In that shape: how close their best two actions are
    bandwidth: float
    rounds: int


@dataclass(frozen=True)
class _Study:
    """The surveys of one game."""

    rules: Rules
    basic: CountedChart  # With no indices
    dealing: Dealing
    ramp: Ramp
    counts: np.ndarray  # The range that is tallied
    rounds: int  # Of all the surveys together

    @cached_property
    def middles(self) -> np.ndarray:
        """The middle of the unrounded counts that each whole count stands for."""
        return in_shoe(self.basic.system, self.rules).middles(self.counts)

    def run(self, runner: Runner) -> _Findings:
        """Run the two pilot surveys and the main one, and return the main one's findings."""
        shape = len(STAGES), len(hands_of(self.rules)), len(UPCARDS), len(self.counts)
        first = self.survey(_FIRST_PILOT, runner, [], np.full(shape, _FIRST_RATE))
        second = self.survey(_SECOND_PILOT, runner, first.entries, self.rates_after(first))
        runner = runner.importing("xarray")  # For the result, while the workers deal
        return self.survey(_MAIN, runner, second.entries, self.rates_after(second))

    def survey(
        self, phase: _Phase, runner: Runner, entries: list[Entry], rates: np.ndarray
    ) -> _Findings:
        """Deal a phase's share of the rounds to a counter who plays by these entries."""
        rounds = math.ceil(self.rounds * (phase.stop - phase.start))
        runner = runner.part(phase.name, phase.start, phase.stop)
        possible = scale_of(self.rules, self.basic.system).counts
        batch = partial(
            SurveyBatch,
            rules=self.rules,
            dealing=self.dealing,
            bets=self.ramp.at(possible),
            lowest=int(self.counts[0] - possible[0]),  # As a position in `possible`
            strategy=replace(self.basic, indices=tuple(entry.rule for entry in entries)),
            rates=rates,
        )
        # Each group gets equally many batches, whose sizes differ by at most 1.
        total = phase.groups * math.ceil(rounds / (phase.groups * _BATCH_ROUNDS))
        batches = (
            batch(rounds=(rounds + number) // total, key=runner.key(number))
            for number in range(total)
        )
        cells = np.zeros((phase.groups, *rates.shape, ITEMS))
        insurance = np.zeros((phase.groups, len(self.counts), ITEMS))
        for number, (batch_cells, batch_insurance) in enumerate(runner.run(batches, count=total)):
            cells[number % phase.groups] += batch_cells
            insurance[number % phase.groups] += batch_insurance
        return self.analyse(cells, insurance, rounds)

    def analyse(self, cells: np.ndarray, insurance: np.ndarray, rounds: int) -> _Findings:
        """Smooth a survey's tallies, which are by group, and find the indices that they show."""
        met = cells[..., MET].sum(axis=0)
        bandwidth = _bandwidth(self.counts, met.sum(axis=(0, 1, 2)))
        legal = legal_actions(self.rules)
        closeness = np.zeros(met.shape)
        entries = []
        for row, hand in enumerate(hands_of(self.rules)):
            if met[:, row].max() < _TOO_RARE:
                continue
            row_fit = fit(cells[:, :, row], self.middles, bandwidth)
            closeness[:, row] = closeness_of_actions(row_fit, legal[:, row], bandwidth)
            for column, upcard in enumerate(UPCARDS):
                basic_play = self.basic.chart.plays[row][column]
                cell_fit = row_fit.against(column)
                entries += cell_entries(
                    (hand, upcard), basic_play, legal[:, row, column], cell_fit, self.counts
                )
        insured = Insurance()
        if insurable_upcards(self.rules):
            insured = insurance_index(fit(insurance, self.middles, bandwidth), self.counts)
        return _Findings(entries, insured, met, closeness, bandwidth, rounds)

    def rates_after(self, pilot: _Findings) -> np.ndarray:
        """Aim the next trials at the counts at which the pilot found two plays to be close."""
        hands = hands_of(self.rules)
        closeness = pilot.closeness.copy()
        for entry in pilot.entries:
            cell = np.s_[:, hands.index(entry.rule.hand), UPCARDS.index(entry.rule.upcard)]
            near_index = closeness_to_index(entry, self.middles, pilot.bandwidth)
            closeness[cell] = np.maximum(closeness[cell], near_index)
        growth = self.rounds / pilot.rounds
        return sampling_rates(closeness, pilot.met, growth, sum(self.rules.counts))


def _bandwidth(counts: np.ndarray, met: np.ndarray) -> float:
    """Choose the smoothing kernel's standard deviation, from how often each count is met."""
    shares = met / max(met.sum(), 1)
    variance = shares @ (counts - shares @ counts) ** 2
    return max(_BANDWIDTH * math.sqrt(variance), 0.5)


def _variables(findings: _Findings, top: int | None) -> dict[str, Any]:
    entries = best_entries(findings.entries, top)
    insurance = findings.insurance
    return {
        **{name: [getattr(entry.rule, name) for entry in entries] for name in Index._fields},
        "crossing": [entry.crossing for entry in entries],
        "stderr": [entry.error for entry in entries],
        "gain": [entry.winnings / findings.rounds for entry in entries],
        "insurance": math.nan if insurance.start is None else insurance.start,
        "insurance_crossing": insurance.crossing,
        "insurance_stderr": insurance.stderr,
        "insurance_gain": insurance.winnings / findings.rounds,
    }
