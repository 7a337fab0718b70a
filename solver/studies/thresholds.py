"""The best total to stand at in the classroom game (Giordano, Fox and Horton's project).

Every threshold plays the same shoes, and thresholds are compared by their paired differences.
Unless its size is given, a sweep is looked at after n, 2n, 4n, ... experiments, until the best
stands clear. The allowed error is split over those looks and over every pair of thresholds.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.estimates import (
    CONFIDENCE,
    checked_confidence,
    mean_lead,
    moments_of,
    ratio_of,
    t_score,
)
from ...sim.studies import play_thresholds, scoring_of
from ...tables import Rules
from ...tables.errors import number, one_of, whole_number
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import ACE, PIPS, Cards
from ...tables.game.fields import MAX_DECKS
from ...tables.lazy import xr
from ...tables.studies.kinds import THRESHOLD

AceScoring = Literal["correct", "topor"]

SWEPT = range(11, 21)
DECKS = 2
BET = 2
SHOES = 12
EXPERIMENTS = 1000
MAX_BET = 10**4
MAX_SHOES = 10**4
MAX_EXPERIMENTS = 10**6
QUANTILES = (0, 0.25, 0.5, 0.75, 1)

_LOOKS = 6
_CARDS_AT_FIRST_LOOK = 25_000 * SHOES * 104
_CARDS_PER_BATCH = 2**20


@dataclass(frozen=True)
class Plan:
    """What a study deals."""

    rules: Rules
    thresholds: np.ndarray
    shoes: int  # In an experiment
    looks: tuple[int, ...]  # The experiments that have been played by each look

    @property
    def fewest_cards(self) -> int:
        return self.looks[0] * self.shoes * sum(self.rules.counts) * len(self.thresholds)


def threshold(
    stand_at: int | None = None,
    *,
    experiments: int | None = None,
    shoes: int = SHOES,
    decks: int = DECKS,
    bet: float = BET,
    ace_scoring: AceScoring = "correct",
    confidence: float = CONFIDENCE,
    seed: int | None = None,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """What standing at a fixed total wins, per shoe and per round, and which total is best.

    Args:
        stand_at: The player hits below this total. None sweeps 11 to 20.
        experiments: None is 1,000 for one total, and for a sweep enough to tell which is best.
        shoes: In an experiment.
        decks: In a shoe, which is dealt to its last card.
        bet: Dollars a round, from 0.01 to 10,000.
        ace_scoring: `"topor"` counts aces as the code of James Topor's 2016 article does.
        confidence: Of each interval, and that a best which stands clear is truly the best.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset of winnings by `stand_at`, with the `best` total and whether it is `separated`
        from the rest.

    Raises:
        InputError: If an argument is of the wrong kind or out of range.

    Example:
        >>> threshold(17, experiments=5, seed=1).experiment_mean.shape
        (5, 1)
    """
    plan = plan_of(stand_at, experiments, shoes, decks)
    bet, confidence = number("the bet", bet, 0.01, MAX_BET), checked_confidence(confidence)
    runner, ledger = Runner(seed, jobs, progress=progress), _Ledger(plan, points_of(ace_scoring))
    for look in plan.looks:
        ledger.play_up_to(look, runner)
        if ledger.comparison(confidence)["separated"]:
            break
    return THRESHOLD.build(
        plan.rules,
        ledger.figures(bet, confidence) | ledger.comparison(confidence, bet),
        coords={"stand_at": plan.thresholds, "quantile": list(QUANTILES)},
        seed=runner.seed,
        confidence=confidence,
        bet=bet,
        ace_scoring=ace_scoring,
    )


def plan_of(stand_at: int | None, experiments: int | None, shoes: int, decks: int) -> Plan:
    rules = Rules.parse("classroom").replace(decks=whole_number("decks", decks, 1, MAX_DECKS))
    shoes = whole_number("shoes per experiment", shoes, 1, MAX_SHOES)
    totals = SWEPT if stand_at is None else [whole_number("the total to stand at", stand_at, 4, 21)]
    if experiments is not None:
        looks = [whole_number("experiments", experiments, 1, MAX_EXPERIMENTS)]
    elif stand_at is not None:
        looks = [EXPERIMENTS]
    else:
        first = math.ceil(_CARDS_AT_FIRST_LOOK / (shoes * sum(rules.counts)))
        looks = sorted({min(first * 2**look, MAX_EXPERIMENTS) for look in range(_LOOKS)})
    return Plan(rules, np.array(totals), shoes, tuple(looks))


def points_of(ace_scoring: AceScoring) -> np.ndarray:
    """[hand]: what each hand of `by_composition` counts."""
    one_of("ace scoring", ace_scoring, ("correct", "topor"))
    space = by_composition()
    if ace_scoring == "correct":
        return space.points
    return np.array([_topor_points(cards) for cards in space.cards])


def _topor_points(cards: Cards) -> int:
    """So A,A is 22; A,2,3 is 6; and A,A,A,9 is 22."""
    aces, hard = cards.count(ACE), sum(PIPS[card] for card in cards)
    others = hard - aces
    if len(cards) == 2:
        return hard + 10 * aces
    counts_eleven = (aces == 1 and others == 10) or (aces > 1 and others < 10)
    return hard + 10 if counts_eleven else hard


class _Ledger:
    """The shoes played so far, in bets. A sample is 1, then a shoe's winnings, then its rounds."""

    def __init__(self, plan: Plan, points: np.ndarray) -> None:
        self.plan, self.scoring = plan, scoring_of(plan.rules, points)
        totals = len(plan.thresholds)
        self.winnings = 1 + np.arange(totals)  # [threshold]: the number of its item in a sample
        self.rounds = self.winnings + totals
        self.moments = np.zeros((1 + 2 * totals, 1 + 2 * totals))
        self.totals = np.zeros((plan.looks[-1], len(plan.thresholds)), np.int64)  # By experiment
        self.first_experiment = np.zeros((plan.shoes, len(plan.thresholds)), np.int64)

    @property
    def shoes(self) -> int:
        return int(self.moments[0, 0])

    def play_up_to(self, experiments: int, runner: Runner) -> None:
        plan, stop = self.plan, experiments * self.plan.shoes
        starts = range(self.shoes, stop, _CARDS_PER_BATCH // sum(plan.rules.counts))
        game = plan.rules, self.scoring, plan.thresholds
        batches = (
            partial(play_thresholds, *game, min(starts.step, stop - start), runner.key(start))
            for start in starts
        )
        for winnings, rounds in runner.run(batches, count=len(starts)):
            self._add(winnings, rounds)

    def figures(self, bet: float, confidence: float) -> dict[str, Any]:
        per_shoe = ratio_of(self.moments, self.winnings)
        per_round = ratio_of(self.moments, self.winnings, self.rounds)
        means = bet * self.totals[: self.shoes // self.plan.shoes] / self.plan.shoes
        t = t_score(1 - confidence, self.shoes)
        return {
            "per_shoe": bet * per_shoe.mean,
            "stderr": bet * per_shoe.stderr,
            "margin": t * bet * per_shoe.stderr,
            "per_round": bet * per_round.mean,
            "per_round_margin": t * bet * per_round.stderr,
            "first_experiment": bet * self.first_experiment,
            "experiment_mean": means,
            "quartiles": np.quantile(means, QUANTILES, axis=0),
        }

    def comparison(self, confidence: float, bet: float = 1) -> dict[str, Any]:
        best = self.moments[0, self.winnings].argmax()
        shortfall = mean_lead(self.moments, self.winnings[best], self.winnings)
        comparisons = max(1, math.comb(len(self.winnings), 2)) * len(self.plan.looks)
        margin = t_score((1 - confidence) / comparisons, self.shoes) * shortfall.stderr
        clear = np.delete(shortfall.mean > margin, best)
        return {
            "best": self.plan.thresholds[best],
            "shortfall": bet * shortfall.mean,
            "shortfall_margin": bet * margin,
            "separated": clear.size > 0 and clear.all(),
        }

    def _add(self, winnings: np.ndarray, rounds: np.ndarray) -> None:
        experiment, place = np.divmod(self.shoes + np.arange(len(winnings)), self.plan.shoes)
        np.add.at(self.totals, experiment, winnings)
        self.first_experiment[place[experiment == 0]] = winnings[experiment == 0]
        self.moments += moments_of(*winnings.T, *rounds.T)
