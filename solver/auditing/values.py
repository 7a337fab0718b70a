"""What positions are worth, and what each action costs, with a full shoe behind them.

Costs are those of composition play, given only the hand and the sight. Worths need only be guesses:
a poor one makes the tests of luck less keen, and no less honest.

A player who sees something of the hole card should sometimes insure. The edge of such a game has
what that gains, so to decline is then a mistake.
"""

from collections import Counter, defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...sim.auditing.ranks import Positions
from ...tables.game.actions import ACTION_NAMES, EQUAL, Action, best_actions
from ...tables.game.card_sets import BUST
from ...tables.game.cards import RANKS, Total, is_pair, show_cards
from ...tables.game.dealer import DEALER_ENDINGS, FIRST_UPCARD, dealer_moves
from ...tables.game.definition import INSURANCE_STAKE, insurance_ev, peek_comes_first
from ...tables.game.hole_groups import HIDDEN
from ...tables.game.rules import Rules
from ...tables.strategy.cell_hands import natural_pairs
from ..advising.coach import DECLINE, INSURE
from ..exact.odds import Odds
from ..exact.strategies import best_composition
from ..strategy import COMPOSITION
from ..valuing.edge import returns_of
from .player import DECLINES, INSURES


class Mistake(NamedTuple):
    situation: str
    chosen: str
    best: str


class Values:
    """One game's edge, positions and costs."""

    def __init__(self, rules: Rules) -> None:
        odds = Odds(rules)
        best = best_composition(odds, split_hands=True)
        self.game = odds.game
        self.edge = best.ev
        self._sights = odds.sights
        if rules.hole_card != HIDDEN and rules.insurance:
            self.edge += returns_of(rules, COMPOSITION).insurance_gain
        by_action = _as_the_player_knows_them(odds, best.values)
        self.positions = _positions(odds, by_action, best.ev_by_sight)
        by_action = _with_resplits(odds, _with_wrong_splits_made_once(odds, by_action))
        self._by_action = by_action
        self._best = best_actions(by_action)
        self._two_cards: dict[Total, list[int]] = defaultdict(list)  # Their states
        for state in np.unique(self.game.two_cards).tolist():
            self._two_cards[self.game.hand(state).total].append(state)
        self.costs = _costs(odds, by_action)  # [sight, state, action or INSURES or DECLINES]

    def name(self, sight: int, state: int, action: int) -> Mistake:
        """Name a mistake in players' words, which many hands share."""
        seen = self._sights.name(sight)
        if action == INSURES:
            return Mistake(f"any hand v {seen}", INSURE, DECLINE)
        if action == DECLINES:
            return Mistake(f"any hand v {seen}", DECLINE, INSURE)
        hand = self.game.hand(state)
        best = self._best[sight, state]
        as_pair = is_pair(hand.cards) and Action.SPLIT in (action, best)
        by_cards = as_pair or (not hand.doubled and self._is_right_for_total(sight, state, action))
        held = show_cards(sorted(hand.cards, reverse=True)) if by_cards else str(hand.total)
        situation = f"{'doubled ' if hand.doubled else ''}{held} v {seen}"
        return Mistake(situation, ACTION_NAMES[action], ACTION_NAMES[best])

    def _is_right_for_total(self, sight: int, state: int, action: int) -> bool:
        """Whether the action is right for some two cards of this total, as hitting 16 v 10 is."""
        others = self._by_action[sight, self._two_cards[self.game.hand(state).total]]
        offered = np.where(self.game.legal[self._sights.upcards[sight], state], others, np.nan)
        return bool((offered[:, action] == np.fmax.reduce(offered, axis=-1)).any())


@lru_cache(maxsize=2)
def values_of(rules: Rules) -> Values:
    return Values(rules)


class Mistakes:
    """How often each mistake was made, and what it cost in the log's own money."""

    def __init__(self, values: Values) -> None:
        self._values = values
        self._times = np.zeros(values.costs.shape, np.int64)
        self._staked = np.zeros(values.costs.shape)

    def add(
        self, sights: np.ndarray, states: np.ndarray, actions: np.ndarray, bets: np.ndarray
    ) -> None:
        """Count some choices, right or wrong. Each argument has an item for every one."""
        choices = np.ravel_multi_index((sights, states, actions), self._times.shape)
        np.add.at(self._times.reshape(-1), choices, 1)  # Flat indices are several times as fast.
        np.add.at(self._staked.reshape(-1), choices, bets)

    def costliest_first(self) -> list[tuple[Mistake, int, float]]:
        """List each mistake, with how often it was made and what that cost in all."""
        times: Counter[Mistake] = Counter()
        money: dict[Mistake, float] = {}
        for choice in map(tuple, np.argwhere((self._times > 0) & (self._values.costs > 0))):
            mistake = self._values.name(*choice)
            cost = self._values.costs[choice]
            times[mistake] += int(self._times[choice])
            money[mistake] = money.get(mistake, 0) + float(cost * self._staked[choice])
        ranked = sorted(money, key=money.__getitem__, reverse=True)
        return [(mistake, times[mistake], money[mistake]) for mistake in ranked]


def _as_the_player_knows_them(odds: Odds, values: np.ndarray) -> np.ndarray:
    """Condition the values on the sight, and on no natural wherever a peek comes first."""
    states = np.arange(values.shape[1])
    return odds.as_seen(values, states, _peeked(odds)[:, states])


def _peeked(odds: Odds) -> np.ndarray:
    """Return [sight, state]: whether the dealer has peeked by then."""
    peeked = np.repeat(odds.peeks[:, None], len(odds.game.sets), axis=1)
    at_once = [[peek_comes_first(odds.rules, upcard)] for upcard in odds.sights.upcards]
    peeked[:, odds.game.two_cards.ravel()] = at_once
    return peeked


def _with_wrong_splits_made_once(odds: Odds, values: np.ndarray) -> np.ndarray:
    """Raise the value of a wrong split, so that it is not charged for resplits in advance."""
    if odds.rules.split_hands <= 2:
        return values
    once = Odds(odds.rules.replace(split_hands=2, resplit_aces=False))
    with_no_resplit = _as_the_player_knows_them(once, best_composition(once).values)
    split_once = with_no_resplit[:, once.game.two_cards.diagonal(), Action.SPLIT]
    pairs = odds.game.two_cards.diagonal()
    values = values.copy()
    best = np.fmax.reduce(values[:, pairs], axis=-1)
    values[:, pairs, Action.SPLIT] = split_once.clip(values[:, pairs, Action.SPLIT], best)
    return values


def _with_resplits(odds: Odds, values: np.ndarray) -> np.ndarray:
    """Value a pair that may split again as if it had just been dealt."""
    game = odds.game
    values = values.copy()
    as_dealt = values[:, game.twins[game.resplits]]
    values[:, game.resplits] = np.where(odds.legal(game.resplits), as_dealt, np.nan)
    return values


def _costs(odds: Odds, values: np.ndarray) -> np.ndarray:
    """Return how far each action is below the best, and what insuring or declining costs."""
    costs = np.nan_to_num(np.fmax.reduce(values, axis=-1, keepdims=True) - values)
    costs[:, odds.game.sets == BUST] = 0
    costs[:, odds.game.dealt] = costs[:, odds.game.split_cards] = 0  # One card is no choice.
    naturals = np.nan_to_num(odds.chance_of_natural(odds.game.sets))
    # A choice made before the peek shows only in the rounds that pass it, which pay for the rest.
    passes = 1 - naturals * odds.peeks[:, None] * ~_peeked(odds)
    costs /= passes.clip(min=EQUAL)[..., None]
    insurance_gain = float(INSURANCE_STAKE) * insurance_ev(naturals)  # type: ignore
    costs = np.dstack([costs, -insurance_gain, insurance_gain])
    return np.where(costs > EQUAL, costs, 0)


def _positions(odds: Odds, values: np.ndarray, ev_by_sight: np.ndarray) -> Positions:
    game = odds.game
    dealer_after = np.array(dealer_moves(odds.rules))
    chances = np.array(odds.rules.counts) / sum(odds.rules.counts)
    dealer_bust = np.zeros(len(dealer_after))
    dealer_bust[:FIRST_UPCARD] = [ending.bust for ending in DEALER_ENDINGS]
    worth = np.ascontiguousarray(np.nan_to_num(np.fmax.reduce(values, axis=-1)))
    dealer_worth = _dealer_worth(game.payoffs, dealer_after, chances)
    standing = dealer_worth[:, dealer_after[FIRST_UPCARD:][: len(RANKS)]]
    return Positions(
        sees_hole_card=odds.rules.hole_card != HIDDEN,
        sight_of=odds.sights.of_start,
        upcard_worth=np.bincount(odds.sights.upcards, ev_by_sight) / chances.clip(min=EQUAL),
        start_worth=_start_worth(odds, worth, standing, chances),
        dealt=game.dealt,
        after=game.after,
        ends=np.ascontiguousarray(game.ends),
        worth=worth,
        bust=(game.sets == BUST).astype(float),
        dealer_after=dealer_after,
        dealer_worth=dealer_worth,
        dealer_bust=dealer_bust,
    )


def _start_worth(
    odds: Odds, worth: np.ndarray, standing: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """Value each [upcard, hole card] as its sight, plus how far it beats that sight's mean.

    The lead is for a player who stands at once, by `standing[ending, upcard, hole card]`.
    """
    dealt = odds.game.two_cards
    endings = odds.game.ends[dealt, Action.STAND]
    by_sight = worth[:, dealt] @ chances @ chances
    by_start = np.einsum("f,s,fsuh->uh", chances, chances, standing[endings])
    natural = natural_pairs(odds.rules)
    weights = odds.sights.holes * (chances * ~natural)[odds.sights.upcards]  # [sight, hole card]
    usual = (weights * by_start[odds.sights.upcards]).sum(axis=1) / weights.sum(axis=1).clip(EQUAL)
    return np.where(natural, by_start, by_start + (by_sight - usual)[odds.sights.of_start])


def _dealer_worth(payoffs: np.ndarray, after: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """Average the payoffs over a dealer who draws with replacement, a card further each pass."""
    worth = np.zeros((len(payoffs), len(after)))
    worth[:, :FIRST_UPCARD] = payoffs
    for _ in range(len(after)):  # No hand passes through more states than there are.
        worth = worth[:, after] @ chances
    return np.ascontiguousarray(worth)
