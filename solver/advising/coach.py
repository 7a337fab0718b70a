"""A coach for a live game: what each choice is worth, and what the wrong ones have cost.

The coach counts no cards. It takes from a full shoe only the hand in play, the other card of a
split pair, and what is seen of the dealer. Its values are exact, in initial bets, for a player who
goes on as it teaches: by composition, or by the chart.

To follow the printed strategy card is never a mistake. It has the basic chart, and its exceptions
for three or more cards. Where composition play would have done better, the coach only says so.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...sim.live import Round
from ...tables import Chart, Rules
from ...tables.game.actions import EQUAL, Action, actions_of, best_actions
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
from ..exact.odds import Odds
from ..exact.splits import split_to_best_limit
from ..exact.strategies import Cells, best_basic
from .hand import best_play, hand_values, odds_for

# The choices that come before a hand's actions
INSURE = "insure"
DECLINE = "decline"
SURRENDER = str(Action.SURRENDER)
PLAY_ON = "play on"


class Counsel(NamedTuple):
    """What each choice is worth, and the one that the coach teaches."""

    values: dict[str, float]  # By the name of the choice
    best: str  # The chart's coach may teach one that is not worth most with these very cards.


class Shortfall(NamedTuple):
    """A choice that was not the best one, and what it cost."""

    situation: str
    chosen: str
    best: str
    cost: float  # In bets
    money: float
    is_mistake: bool  # False if the printed card calls for it


@dataclass
class Coach:
    """Advises on each choice of a live game, and keeps a record of those that fell short."""

    by_chart: bool = False
    choices: int = 0
    mistakes: list[Shortfall] = field(default_factory=list)
    finer_plays: list[Shortfall] = field(default_factory=list)  # Missed by following the card

    def on_action(self, deal: Round) -> Counsel:
        """Advise on the actions that are open to the hand in play, given any peek so far."""
        evs = _action_values(deal.rules, deal.hand.state, deal.sight, deal.peeked, self.by_chart)
        values = {action: float(evs[action]) for action in deal.actions}
        best = max(values, key=values.__getitem__)
        # A chart with early surrender does not say when to surrender after the peek.
        if self.by_chart and not (best == Action.SURRENDER and _was_offered_early(deal)):
            best = _actions_on_card(deal)[0]
        named = {name_of(deal, action): value for action, value in values.items()}
        return Counsel(named, name_of(deal, best))

    def on_early_surrender(self, deal: Round) -> Counsel:
        """Advise on surrendering before the peek, which gives up any insurance that pays."""
        values, best = self.on_action(deal)
        surrendering = values.pop(SURRENDER)
        surrenders = best == SURRENDER
        playing_on = max(values.values()) if surrenders else values[best]
        if deal.offers_insurance and (insurance := self.on_insurance(deal)).best == INSURE:
            playing_on += insurance.values[INSURE]
            surrenders = surrendering >= playing_on
        both = {SURRENDER: surrendering, PLAY_ON: playing_on}
        return Counsel(both, SURRENDER if surrenders else PLAY_ON)

    def on_insurance(self, deal: Round) -> Counsel:
        """Advise on insurance. The printed card, too, takes it if the cards seen favour it."""
        odds = Odds(deal.rules, [deal.sight])
        natural = odds.chance_of_natural(odds.sets.find(deal.hand.state.cards))[deal.sight]
        insuring = INSURANCE_STAKE * insurance_ev(float(natural))
        return Counsel({INSURE: insuring, DECLINE: 0.0}, INSURE if insuring > 0 else DECLINE)

    def judge(self, deal: Round, counsel: Counsel, chosen: str, bet: Fraction) -> Shortfall | None:
        """Record a choice, and return how it fell short, if it did.

        When the chart is taught, to depart from it for a better play is a mistake that costs 0.
        """
        self.choices += 1
        values, taught = counsel
        finest = max(values, key=values.__getitem__)
        is_as_taught = abs(values[taught] - values[chosen]) <= EQUAL
        is_finest = values[finest] - values[chosen] <= EQUAL
        is_mistake = not (is_as_taught or _follows_card(deal, chosen))
        if is_finest and not is_mistake:
            return None
        better = taught if is_mistake else finest
        cost = max(0.0, values[better] - values[chosen])
        shortfall = Shortfall(_situation(deal), chosen, better, cost, cost * float(bet), is_mistake)
        (self.mistakes if is_mistake else self.finer_plays).append(shortfall)
        return shortfall


def name_of(deal: Round, action: Action) -> str:
    """Name an action as the hand in play knows it: a doubled hand's surrender is a rescue."""
    return "rescue" if action == Action.SURRENDER and deal.hand.state.doubled else str(action)


def _situation(deal: Round) -> str:
    """Describe the hand in play and what it faces, as in `doubled 6,5,4 v 10`."""
    hand = deal.hand.state
    situation = f"{show_cards(hand.cards)} v {sights_of(deal.rules).name(deal.sight)}"
    if hand.doubled:
        situation = f"doubled {situation}"
    return f"free {situation}" if hand.free else situation


def _follows_card(deal: Round, chosen: str) -> bool:
    on_card = [name_of(deal, action) for action in _actions_on_card(deal)]
    return SURRENDER not in on_card if chosen == PLAY_ON else chosen in on_card


def _actions_on_card(deal: Round) -> list[Action]:
    """List what the printed card allows the hand in play: any exception, then the chart's play."""
    printed = _solve_card(deal.rules)
    hand = deal.hand.state
    allowed = list(deal.actions)
    if Action.SURRENDER in allowed and _was_offered_early(deal):
        allowed.remove(Action.SURRENDER)
    rows = [row for row in rows_consulted(deal.rules, hand) if row != NO_ROW]
    if Action.SPLIT in allowed:  # A player reads the pair's row before a resplit too.
        rows.insert(0, dealt_row(hand.cards))
    column = sights_of(deal.rules).column_of[deal.sight]

    wanted = (action for row in rows for action in actions_of(printed.chart.plays[row][column]))
    charted = next((action for action in wanted if action in allowed), Action.STAND)
    if len(hand.cards) >= 3 and rows:
        values = printed.three_card_values[rows[0], column]
        best = Action(best_actions(values))
        if best in allowed and values[best] > values[charted] + EQUAL:
            return [best, charted]
    return [charted]


def _was_offered_early(deal: Round) -> bool:
    """Tell whether the peek is over, and the chart's surrender was meant for before it."""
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
    charted = chart_policy(_solve_card(rules).chart, rules).by_cards(rules)
    values = odds.work_back(charted, split_hands=hand.is_split)
    if Action.SPLIT in actions(rules, hand, odds.sights.upcards[sight]):
        values[:, odds.game.find(hand), Action.SPLIT] = split_to_best_limit(odds, hand, charted)
    return hand_values(odds, values, hand, sight, peeked=peeked)


class _PrintedCard(NamedTuple):
    """What the printed card of an exact table is made from."""

    chart: Chart
    three_card_values: np.ndarray  # [row, column, action], or NaN in a row that has no such cells


@lru_cache(maxsize=8)
def _solve_card(rules: Rules) -> _PrintedCard:
    odds = Odds(rules)
    chart, basic = best_basic(odds)
    return _PrintedCard(chart, Cells(odds, three_cards=True).values(basic.values))
