"""The chance of each net result of a round off the top.

For rounds with no split it is exact: the chance of a result is the EV of a game that pays 1 for it.
Split hands share one dealer, so their sum has no such formula, and gets trials. Only the chance of
a split and its mean μ are exact. The trials' shares q, of mean m and variance v, are then tilted to

    q(x) × (1 + (x - m) (μ - m) / v)

which has the mean μ. That is regression on x as a control variate, so the error of any figure f is
that of the residual f(x) - x cov(f, x) / v. It allows too for one more trial, of a result that the
others did not meet, so an error of 0 always means that the figure is exact.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...sim.engine.outcomes import Counts, payoff_shares
from ...sim.rounds import run_rounds
from ...sim.runtime.batches import Runner, sum_of
from ...sim.runtime.estimates import Estimate
from ...sim.side_bets.split_trials import SplitBatch, split_chances
from ...tables.game.actions import DRAWS, Action
from ...tables.game.card_sets import EMPTY
from ...tables.game.cards import RANKS, Rank
from ...tables.game.dealer import ON_NATURAL
from ...tables.game.definition import SUITED_BONUSES, Fate, most_hands
from ...tables.game.real_cards import is_mean_over_suits, paid_by_suits
from ..exact.odds import Odds
from ..exact.strategies import Analysis, ev_by_sight

ROUNDING = 1e-14  # A smaller chance is what is left of a difference of equal ones.


@dataclass(frozen=True, eq=False)
class Distribution:
    """A round's net results: exact without splits, and from trials with them."""

    payoffs: np.ndarray  # Rising
    unsplit: np.ndarray  # [payoff]: its chance with no split
    split: float  # The chance of a split
    split_ev: float  # μ, the exact mean result of a split
    tried: np.ndarray  # [payoff]: q, the share of the trials, or zeros if nothing is split
    trials: int
    may_be_split_result: np.ndarray  # [payoff]: whether split hands might add up to it

    @property
    def chances(self) -> Estimate:
        """The chance of each payoff."""
        return self.mean_of(np.identity(len(self.payoffs)))

    @property
    def variance(self) -> Estimate:
        return self.mean_of((self.payoffs - self.mean_of(self.payoffs).mean) ** 2)

    @property
    def tried_ev(self) -> Estimate:
        """The mean result m of a split, as the trials gave it."""
        mean = self.tried @ self.payoffs
        return Estimate(mean, self._stderr(self.payoffs - mean))

    def mean_of(self, figures: np.ndarray) -> Estimate:
        """Estimate the mean of `figures[..., payoff]` over all rounds."""
        deviations = self.payoffs - self.tried_ev.mean
        slopes = self._slopes(deviations)
        tilted = self.tried + slopes * (self.split_ev - self.tried_ev.mean)
        fitted = (figures @ self.tried)[..., None] + (figures @ slopes)[..., None] * deviations
        mean = figures @ (self.unsplit + self.split * tilted)
        largest = np.abs(figures * self.may_be_split_result).max(axis=-1)
        one_more_trial = largest / max(1, self.trials)
        return Estimate(mean, self.split * np.hypot(self._stderr(figures - fitted), one_more_trial))

    def _slopes(self, deviations: np.ndarray) -> np.ndarray:
        """Return q (x - m) / v by payoff, or zeros if the trials vary too little to be tilted."""
        variance = self.tried @ deviations**2
        shift = self.split_ev - self.tried_ev.mean
        if variance > 0 and (variance + shift * deviations[self.tried > 0] > 0).all():
            return self.tried * deviations / variance
        return np.zeros(len(deviations))

    def _stderr(self, residuals: np.ndarray) -> np.ndarray:
        return np.sqrt(residuals**2 @ self.tried / max(1, self.trials))


def distribution_of(odds: Odds, analysis: Analysis, trials: int, runner: Runner) -> Distribution:
    """Find the chance of each net result, with so many `trials` of the rounds that split."""
    unsplit = _unsplit_chances(odds, analysis.actions)
    tried = {}
    split = float(split_chances(odds.rules, analysis.policy).sum())
    if split:
        work = partial(SplitBatch, odds.rules, analysis.policy)
        counts = Counts(*sum_of(run_rounds(runner, work, trials)))
        tried = dict(zip(*payoff_shares(counts.by_payoff), strict=True))
    payoffs = np.array(sorted(unsplit.keys() | tried.keys()))
    unsplit_ev = sum(payoff * chance for payoff, chance in unsplit.items())
    return Distribution(
        payoffs=payoffs,
        unsplit=np.array([unsplit.get(payoff, 0.0) for payoff in payoffs]),
        split=split,
        split_ev=(analysis.ev - unsplit_ev) / split if split else 0.0,
        tried=np.array([tried.get(payoff, 0.0) for payoff in payoffs]),
        trials=trials if split else 0,
        may_be_split_result=payoffs % (0.5 if odds.rules.bonuses else 1) == 0,
    )


def _unsplit_chances(odds: Odds, actions: np.ndarray) -> dict[float, float]:
    """Find the chance that a round is not split, and has each result."""
    payoffs = odds.game.payoffs
    suited = _is_suited(odds)
    chances: dict[float, float] = defaultdict(float)
    for payoff, is_suited in sorted(set(zip(payoffs.flat, suited.flat, strict=True))):
        chance = _chance_unsplit(odds, actions, (payoffs == payoff) & (suited == is_suited))
        for result, share in paid_by_suits(payoff, [payoff] if is_suited else []).items():
            chances[result] += chance * share
    return {result: chance for result, chance in chances.items() if chance > ROUNDING}


def _is_suited(odds: Odds) -> np.ndarray:
    """Tell whether each payoff, [ending, dealer's ending], is a mean over suits."""
    is_natural = np.array([[ending.fate == Fate.NATURAL] for ending in odds.game.endings])
    return is_mean_over_suits(odds.game.payoffs, is_natural)


def _chance_unsplit(odds: Odds, actions: np.ndarray, happens: np.ndarray) -> float:
    """Find the chance of an event, [ending, dealer's ending], in a round that is not split."""
    payoffs = happens.astype(float)
    values = odds.work_back(actions, payoffs=payoffs)
    values[..., Action.SPLIT] = 0
    return float(ev_by_sight(odds, actions, values, payoffs).sum())


def split_extremes(odds: Odds, analysis: Analysis) -> Iterator[float]:
    """Yield net results, among which are the most that a split can win and lose.

    Those are too rare for trials to meet. Each hand is taken at its extreme against one ending of
    the dealer's. That is a bound, since a small shoe may lack the cards for all those hands.
    """
    payoffs = np.where(_is_suited(odds), float(max(SUITED_BONUSES)), odds.game.payoffs)
    upcards, pairs, holes = np.nonzero(split_chances(odds.rules, analysis.policy))
    for sight, pair in set(zip(odds.sights.of_start[upcards, holes], pairs.tolist(), strict=True)):
        dealers = odds.dealer[sight, :, EMPTY] > ROUNDING  # The endings that can happen
        dealers[ON_NATURAL] &= not odds.peeks[sight]
        first_hand, added_hand = (
            payoffs[_endings(odds, analysis.actions, sight, pair, start)][:, dealers]
            for start in odds.game.split_cards[:, 0, pair]
        )
        in_shoe = odds.shoes.counts[sight, pair] if odds.shoes.taken else np.inf
        for hands in (2, min(most_hands(odds.rules, pair), in_shoe)):
            for extreme in (np.min, np.max):
                by_dealer = extreme(first_hand, axis=0) + (hands - 1) * extreme(added_hand, axis=0)
                yield extreme(by_dealer)


def _endings(odds: Odds, actions: np.ndarray, sight: int, pair: Rank, start: int) -> np.ndarray:
    """List the endings that a split card can come to, from the state `start`."""
    game = odds.game
    taken = odds.shoes.taken
    states = np.array([start])
    endings = []
    shoe = odds.shoes.counts[sight] - taken * np.equal(RANKS, pair)
    while len(states):
        chosen = actions[sight, states]
        draws = np.isin(chosen, DRAWS)
        endings.append(game.ends[states[~draws], chosen[~draws]])
        left = shoe - taken * odds.sets.counts[game.sets[states[draws]]]
        states = np.unique(game.after[states[draws], chosen[draws]][left > 0])
    return np.concatenate(endings)
