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
from ...sim.runtime.estimates import mean_lead, moments_of, ratio_of
from ...sim.studies import build_scoring, play_thresholds
from ...tables import Rules
from ...tables.errors import number, one_of, whole_number
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import ACE, PIPS, Cards
from ...tables.game.fields import MAX_DECKS
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, checked_confidence, t_score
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
_CARDS_AT_FIRST_LOOK = 25_000 * SHOES * DECKS * 52  # 25,000 experiments of the default size
_CARDS_PER_BATCH = 2**20


@dataclass(frozen=True)
class Design:
    """What a study deals."""

    rules: Rules
    thresholds: np.ndarray
    shoes: int  # In an experiment
    looks: tuple[int, ...]  # The experiments that have been played by each look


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
    """Find what standing at a fixed total wins in the classroom game, and which total is best.

    Args:
        stand_at: Study this one total, below which the player hits. Default: sweep 11 to 20.
        experiments: How many to run. Default: 1000, or for a sweep enough to tell the best.
        shoes: Shoes in an experiment.
        decks: Decks in a shoe, which is dealt to its last card.
        bet: Dollars a round, from 0.01 to 10,000.
        ace_scoring: `"topor"` counts aces as the code of James Topor's article does, A,A as 22.
        confidence: Of each interval, and of the verdict on which total is best.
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
    design = design_study(stand_at, experiments, shoes, decks)
    bet = number("the bet", bet, 0.01, MAX_BET)
    confidence = checked_confidence(confidence)
    runner = Runner(seed, jobs, progress=progress)
    ledger = _Ledger(design, points_of(ace_scoring))
    for look in design.looks:
        ledger.play_up_to(look, runner)
        if ledger.compare_thresholds(bet, confidence)["separated"]:
            break
    return THRESHOLD.build(
        design.rules,
        ledger.summarize(bet, confidence) | ledger.compare_thresholds(bet, confidence),
        coords={"stand_at": design.thresholds, "quantile": list(QUANTILES)},
        seed=runner.seed,
        confidence=confidence,
        bet=bet,
        ace_scoring=ace_scoring,
    )


def design_study(stand_at: int | None, experiments: int | None, shoes: int, decks: int) -> Design:
    """Check the sizes that were asked for, and choose those that were not."""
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
    return Design(rules, np.array(totals), shoes, tuple(looks))


def points_of(ace_scoring: AceScoring) -> np.ndarray:
    """Return what each hand of `by_composition` counts."""
    one_of("ace scoring", ace_scoring, ("correct", "topor"))
    hands = by_composition()
    if ace_scoring == "correct":
        return hands.points
    return np.array([_topor_points(cards) for cards in hands.cards])


def _topor_points(cards: Cards) -> int:
    """Count a hand as the article's code does: A,A is 22, A,2,3 is 6, and A,A,A,9 is 22."""
    aces = cards.count(ACE)
    hard = sum(PIPS[card] for card in cards)
    others = hard - aces
    if len(cards) == 2:
        return hard + 10 * aces
    counts_eleven = (aces == 1 and others == 10) or (aces > 1 and others < 10)
    return hard + 10 if counts_eleven else hard


class _Ledger:
    """The shoes played so far, in bets.

    A shoe is one sample, whose items are 1, each threshold's winnings, and each one's rounds.
    `moments` sums the products of the items, so its first row holds their plain sums.
    """

    def __init__(self, design: Design, points: np.ndarray) -> None:
        self.design = design
        self.scoring = build_scoring(design.rules, points)
        thresholds = len(design.thresholds)
        self.winnings_items = 1 + np.arange(thresholds)
        self.rounds_items = self.winnings_items + thresholds
        self.moments = np.zeros((1 + 2 * thresholds, 1 + 2 * thresholds))
        self.by_experiment = np.zeros((design.looks[-1], thresholds), np.int64)
        self.first_experiment = np.zeros((design.shoes, thresholds), np.int64)

    @property
    def shoes(self) -> int:
        return int(self.moments[0, 0])

    def play_up_to(self, experiments: int, runner: Runner) -> None:
        design = self.design
        stop = experiments * design.shoes
        shoes_per_batch = _CARDS_PER_BATCH // sum(design.rules.counts)
        starts = range(self.shoes, stop, shoes_per_batch)
        play = partial(play_thresholds, design.rules, self.scoring, design.thresholds)
        batches = (
            partial(play, min(shoes_per_batch, stop - start), runner.key(start)) for start in starts
        )
        for winnings, rounds in runner.run(batches, count=len(starts)):
            self._add(winnings, rounds)

    def summarize(self, bet: float, confidence: float) -> dict[str, Any]:
        """Return each threshold's winnings in dollars, with their intervals and their spread."""
        per_shoe = ratio_of(self.moments, self.winnings_items)
        per_round = ratio_of(self.moments, self.winnings_items, self.rounds_items)
        means = bet * self.by_experiment[: self.shoes // self.design.shoes] / self.design.shoes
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

    def compare_thresholds(self, bet: float, confidence: float) -> dict[str, Any]:
        """Find the best threshold, how far each other trails it, and whether all clearly do."""
        items = self.winnings_items
        total_winnings = self.moments[0, items]
        best = total_winnings.argmax()
        shortfall = mean_lead(self.moments, items[best], items)
        comparisons = max(1, math.comb(len(items), 2)) * len(self.design.looks)
        margin = t_score((1 - confidence) / comparisons, self.shoes) * shortfall.stderr
        trails = np.delete(shortfall.mean > margin, best)
        return {
            "best": self.design.thresholds[best],
            "shortfall": bet * shortfall.mean,
            "shortfall_margin": bet * margin,
            "separated": trails.size > 0 and trails.all(),
        }

    def _add(self, winnings: np.ndarray, rounds: np.ndarray) -> None:
        experiment, place = np.divmod(self.shoes + np.arange(len(winnings)), self.design.shoes)
        np.add.at(self.by_experiment, experiment, winnings)
        self.first_experiment[place[experiment == 0]] = winnings[experiment == 0]
        self.moments += moments_of(*winnings.T, *rounds.T)
