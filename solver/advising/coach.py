"""A coach for a live game: what each choice is worth, and what the wrong ones have cost.

The coach counts no cards. Its values, in initial bets, are exact with only the hand in play, the
other card of a pair that was split, and what is seen of the dealer out of a full shoe, for a player
who goes on as it teaches: by the very cards, or by the chart.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...sim.live import Round
from ...tables import Chart, Rules
from ...tables.game.actions import EQUAL, Action, actions_of
from ...tables.game.cards import show_cards
from ...tables.game.definition import (
    INSURANCE_STAKE,
    Hand,
    actions,
    insurance_ev,
    surrenders_before_peek,
)
from ...tables.game.sights import sights_of
from ...tables.strategy.cells import NO_ROW, dealt_row, rows_consulted
from ...tables.strategy.policy import chart_policy
from ..exact.best_splits import split_to_best_limit
from ..exact.odds import Odds
from ..exact.strategies import best_basic
from .hand import best_play, hand_values, odds_for

INSURE, DECLINE, SURRENDER, PLAY_ON = "insure", "decline", str(Action.SURRENDER), "play on"


class Counsel(NamedTuple):
    """The chart's choice may not be the one that is worth most with these very cards."""

    values: dict[str, float]  # By the name of the choice
    best: str


class Mistake(NamedTuple):
    situation: str
    chosen: str
    best: str
    cost: float  # In bets
    money: float


@dataclass
class Coach:
    by_chart: bool = False
    choices: int = 0
    mistakes: list[Mistake] = field(default_factory=list)

    def on_action(self, deal: Round) -> Counsel:
        """For the actions that are open to the hand in play, given any peek so far."""
        evs = _action_values(deal.rules, deal.hand.state, deal.sight, deal.peeked, self.by_chart)
        values = {action: float(evs[action]) for action in deal.actions}
        best = max(values, key=values.__getitem__)
        if self.by_chart and not (best == Action.SURRENDER and _was_offered_early(deal)):
            best = _charts_action(_basic_chart(deal.rules), deal)
        named = {name_of(deal, action): value for action, value in values.items()}
        return Counsel(named, name_of(deal, best))

    def on_early_surrender(self, deal: Round) -> Counsel:
        """A hand that leaves now forgoes any insurance that it should take."""
        values, best = self.on_action(deal)
        surrendering = values.pop(SURRENDER)
        both = {SURRENDER: surrendering, PLAY_ON: values.get(best, max(values.values()))}
        if deal.offers_insurance and (insurance := self.on_insurance(deal)).best == INSURE:
            both[PLAY_ON] += insurance.values[INSURE]
            best = max(both, key=both.__getitem__)
        return Counsel(both, SURRENDER if best == SURRENDER else PLAY_ON)

    def on_insurance(self, deal: Round) -> Counsel:
        odds = Odds(deal.rules, [deal.sight])
        natural = odds.chance_of_natural(odds.sets.find(deal.hand.state.cards))[deal.sight]
        insuring = INSURANCE_STAKE * insurance_ev(float(natural))
        return Counsel({INSURE: insuring, DECLINE: 0.0}, INSURE if insuring > 0 else DECLINE)

    def judge(self, deal: Round, counsel: Counsel, chosen: str, bet: Fraction) -> Mistake | None:
        """Record a choice, and return any mistake. Leaving the chart for better costs nothing."""
        self.choices += 1
        values, best = counsel
        if abs(values[best] - values[chosen]) <= EQUAL:
            return None
        cost = max(0.0, values[best] - values[chosen])
        hand = deal.hand.state
        marks = [word for word, is_so in (("free", hand.free), ("doubled", hand.doubled)) if is_so]
        seen = sights_of(deal.rules).name(deal.sight)
        situation = " ".join([*marks, show_cards(hand.cards), "v", seen])
        self.mistakes.append(Mistake(situation, chosen, best, cost, cost * float(bet)))
        return self.mistakes[-1]

    @property
    def cost(self) -> float:
        return sum(mistake.cost for mistake in self.mistakes)

    @property
    def money(self) -> float:
        return sum(mistake.money for mistake in self.mistakes)


def name_of(deal: Round, action: Action) -> str:
    return "rescue" if action == Action.SURRENDER and deal.hand.state.doubled else str(action)


def _charts_action(chart: Chart, deal: Round) -> Action:
    """The first that is open, as a player reads the card. A pair that may split has its row."""
    hand, allowed = deal.hand.state, list(deal.actions)
    rows = rows_consulted(deal.rules, hand)
    if Action.SPLIT in allowed:
        rows = (dealt_row(hand.cards), *rows)
    if Action.SURRENDER in allowed and _was_offered_early(deal):
        allowed.remove(Action.SURRENDER)
    column = sights_of(deal.rules).column_of[deal.sight]
    plays = (chart.plays[row][column] for row in rows if row != NO_ROW)
    wanted = (action for play in plays for action in actions_of(play))
    return next((action for action in wanted if action in allowed), Action.STAND)


def _was_offered_early(deal: Round) -> bool:
    """Whether the peek is over, and the chart's surrender was meant for before it."""
    early = surrenders_before_peek(deal.rules, deal.upcard) and deal.natural_threatens
    return early and deal.peeked and not deal.hand.state.doubled


@lru_cache(maxsize=1024)
def _action_values(
    rules: Rules, hand: Hand, sight: int, peeked: bool, by_chart: bool
) -> np.ndarray:
    """[action]: its value to a player who then follows the chart, or else the best play."""
    odds = odds_for(rules, hand, sight)
    if not by_chart:
        return hand_values(odds, best_play(odds, hand, sight).values, hand, sight, peeked=peeked)
    charted = chart_policy(_basic_chart(rules), rules).by_cards(rules)
    values = odds.work_back(charted, split_hands=hand.is_split)
    if Action.SPLIT in actions(rules, hand, odds.sights.upcards[sight]):
        values[:, odds.game.find(hand), Action.SPLIT] = split_to_best_limit(odds, hand, charted)
    return hand_values(odds, values, hand, sight, peeked=peeked)


@lru_cache(maxsize=8)
def _basic_chart(rules: Rules) -> Chart:
    chart, _ = best_basic(Odds(rules))
    return chart
