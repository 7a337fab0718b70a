"""The exact worth of a strategy, and the hands on which composition play would beat it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...tables import Rules
from ...tables.game.actions import ACTION_NAMES, EQUAL
from ...tables.game.cards import RANK_NAMES, show_cards
from ...tables.game.dealer import DEALER_ENDINGS
from ...tables.strategy.insurance import insurance_of
from ..exact.odds import Odds
from ..exact.strategies import Analysis, analyse, best_basic, best_composition, reach
from ..strategy import BASIC, COMPOSITION, Strategy, name_of, policy_of, rules_for


@dataclass(frozen=True)
class CompositionException:
    """A hand whose cards call for another action than its total does."""

    cards: str
    upcard: str
    best: str
    instead_of: str
    gain: float  # Per round, from learning this one alone and using it on unsplit hands
    doubled: bool = False  # Whether the hand has doubled, so that to surrender is to rescue it
    hole: str | None = None  # The hole card or its group, if the game shows that


class Returns(NamedTuple):
    """Means over a round, in initial bets."""

    ev: float
    total_bet: float  # The player's own stakes, with doubles and splits
    insurance_gain: float  # From insuring whenever the cards seen favour it. `ev` has none of it.
    insurance_stake: float  # Nor has `total_bet` any of this.

    @property
    def with_insurance(self) -> "Returns":
        """The same figures, for a player who takes that insurance."""
        return Returns(self.ev + self.insurance_gain, self.total_bet + self.insurance_stake, 0, 0)

    @property
    def rtp(self) -> float:
        return 1 + self.ev

    @property
    def rtp_of_total(self) -> float:
        return 1 + self.ev / self.total_bet


def exact_ev(rules: Rules | str | None = None, strategy: Strategy = BASIC) -> float:
    """The mean result of a round off the top of the shoe. The house edge is its negative.

    Args:
        rules: The game, or its shorthand. None takes a table's own, or else the defaults.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a file, a table, a `Chart`, or a
            function `f(cards, upcard, legal)` that names an action.

    Returns:
        The EV of the hands, per initial bet, without any insurance.

    Raises:
        InputError: If the strategy is unknown, its file cannot be read, or its function names an
            action that is not legal.

    Example:
        >>> f"{exact_ev('6D'):.3%}"
        '-0.406%'
        >>> def never_bust(cards, upcard, legal):
        ...     return "hit" if sum(cards) < 12 else "stand"
        >>> exact_ev("6D", never_bust) < -0.05
        True
    """
    return analysis_of(Odds(rules_for(strategy, rules)), strategy).ev


def returns_of(rules: Rules, strategy: Strategy) -> Returns:
    odds = Odds(rules)
    return returns_from(odds, analysis_of(odds, strategy))


def returns_from(odds: Odds, analysis: Analysis) -> Returns:
    """The total bet is the EV of a game in which every hand is paid what it risks."""
    risks = np.array([[ending.risks] * len(DEALER_ENDINGS) for ending in odds.game.endings], float)
    total_bet = analyse(odds, analysis.policy, payoffs=risks).ev
    insurance = insurance_of(odds.rules, analysis.policy)
    return Returns(analysis.ev, total_bet, insurance.gain, insurance.stake)


def analysis_of(odds: Odds, strategy: Strategy) -> Analysis:
    if name_of(strategy) == BASIC:
        return best_basic(odds)[1]
    if name_of(strategy) == COMPOSITION:
        return best_composition(odds)
    return analyse(odds, policy_of(strategy, odds.rules))


def composition_exceptions(
    rules: Rules | str | None = None, strategy: Strategy = BASIC
) -> list[CompositionException]:
    """The hands where composition play beats a strategy.

    Args:
        rules: The game, or its shorthand. None takes a table's own, or else the defaults.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a file, a table, a `Chart`, or a
            function `f(cards, upcard, legal)` that names an action.

    Returns:
        A record for each, with the `best` action and its `gain`, the most valuable first.

    Raises:
        InputError: If the strategy is unknown, its file cannot be read, or its function names an
            action that is not legal.

    Example:
        >>> first = composition_exceptions()[0]
        >>> first.cards, first.upcard, first.best
        ('10,2', '4', 'hit')
    """
    odds = Odds(rules_for(strategy, rules))
    best = best_composition(odds)
    own = analyse(odds, policy_of(strategy, odds.rules, best.policy), every_action=True)
    unsplit, dealt = np.arange(odds.game.unsplit), odds.game.two_cards
    usual, better = own.actions[:, unsplit], best.actions[:, unsplit]
    values = own.values[:, unsplit]
    values[:, dealt] = odds.before_peek(own.values, dealt)
    lead = _value_of(better, values) - _value_of(usual, values)
    reached = reach(odds, own.actions)[:, unsplit]
    found = [
        CompositionException(
            cards=show_cards(odds.game.hand(state).cards[::-1]),
            upcard=RANK_NAMES[odds.sights.upcards[sight]],
            best=ACTION_NAMES[better[sight, state]],
            instead_of=ACTION_NAMES[usual[sight, state]],
            gain=float(reached[sight, state] * lead[sight, state]),
            doubled=odds.game.hand(state).doubled,
            hole=odds.sights.hole_name(sight),
        )
        for sight, state in np.argwhere((lead > EQUAL) & (reached > 0))
    ]
    return sorted(found, key=lambda exception: -exception.gain)


def _value_of(actions: np.ndarray, values: np.ndarray) -> np.ndarray:
    """[sight, state]: of `values[sight, state, action]`, that of the action taken."""
    return np.take_along_axis(values, actions[..., None], axis=-1)[..., 0]
