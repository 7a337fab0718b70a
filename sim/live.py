"""Live play, card by card, by the functions that define the game.

A `Round` is one round, with money in initial bets. A `Session` deals rounds from a `LiveShoe`, for
dollars in whole cents.

The deal is player, upcard, player, hole card. Then come early surrender, insurance, the peek, the
player's hands from first to last, and the dealer's. If nobody peeks at the hole card or sees it,
there is none: the dealer's second card comes after the player has acted.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Protocol

import numpy as np

from ..tables.errors import InputError, number
from ..tables.game import definition
from ..tables.game.actions import DRAWS, Action
from ..tables.game.cards import Cards, Rank, total_of
from ..tables.game.dealer import (
    DealerEnding,
    dealer_ending,
    dealer_hits,
    has_hole_card,
    may_have_natural,
    peeks,
)
from ..tables.game.definition import INSURANCE_STAKE, Ending, Fate, Hand, Money
from ..tables.game.real_cards import Card, by_suits, real_shoe
from ..tables.game.rules import Rules, is_infinite
from ..tables.game.sights import sights_of
from .engine.dealing import PENETRATION, to_cut_card
from .runtime.streams import checked_seed, generator, integers_below, random_order

CENT = 0.01
MOST_MONEY = 10**9


@dataclass(eq=False)
class LiveHand:
    """A hand as the rules know it, and its cards as they look."""

    state: Hand = field(default_factory=Hand)
    cards: list[Card] = field(default_factory=list)


class Player(Protocol):
    """Whoever makes a round's choices. A player is asked only when there is a choice."""

    def surrenders_early(self, deal: "Round") -> bool: ...
    def insures(self, deal: "Round") -> bool: ...
    def acts(self, deal: "Round") -> Action: ...


class Round:
    """A round as it is dealt. `funds` is the most that the player can stake in all.

    The dealer's cards come from `draw` too, unless a scripted round gives `draw_for_dealer`.
    """

    def __init__(
        self,
        rules: Rules,
        draw: Callable[[], Card],
        funds: Fraction | float = math.inf,
        *,
        draw_for_dealer: Callable[[], Card] | None = None,
    ) -> None:
        self.rules = rules
        self._funds = funds
        self._draw = draw
        self._draw_for_dealer = draw_for_dealer or draw
        self.hand = LiveHand()  # The one in play
        self.hands = [self.hand]
        self.insured = False
        self.peeked = False
        self._take(Action.HIT)
        self.dealer = [self._draw_for_dealer()]
        self._take(Action.HIT)
        if has_hole_card(rules):
            self.dealer.append(self._draw_for_dealer())

    @property
    def upcard(self) -> Rank:
        return self.dealer[0].rank

    @property
    def sight(self) -> int:
        """What the player sees of the dealer."""
        # With no hole card, any rank gives the same sight.
        hole = self.dealer[1].rank if len(self.dealer) > 1 else self.upcard
        return sights_of(self.rules).of_start.item(self.upcard, hole)

    @property
    def dealer_ranks(self) -> Cards:
        return tuple(card.rank for card in self.dealer)

    @property
    def dealer_ending(self) -> DealerEnding:
        return dealer_ending(self.rules, self.dealer_ranks)

    @property
    def natural_threatens(self) -> bool:
        """Whether the upcard is one that can make a natural."""
        return may_have_natural(self.rules, self.upcard)

    @property
    def actions(self) -> tuple[Action, ...]:
        """What the rules and the player's funds allow the hand in play."""
        legal = definition.actions(self.rules, self.hand.state, self.upcard)
        return tuple(action for action in legal if self._affords(self.price_of(action)))

    @property
    def offers_early_surrender(self) -> bool:
        """Whether to ask about surrender before a peek. Otherwise it is an ordinary action."""
        early = definition.surrenders_before_peek(self.rules, self.upcard)
        return early and self.natural_threatens and Action.SURRENDER in self.actions

    @property
    def offers_insurance(self) -> bool:
        """Whether the rules and the player's funds allow it, once the cards are dealt."""
        offered = definition.may_insure(self.rules, self.ending_of(self.hand), self.upcard)
        return offered and self._affords(INSURANCE_STAKE)

    def play(self, player: Player) -> Fraction:
        """Play the round out, and return its payoff."""
        if self.offers_early_surrender and player.surrenders_early(self):
            self._take(Action.SURRENDER)
        if self.offers_insurance:
            self.insured = player.insures(self)
        self.peeked = peeks(self.rules, self.upcard)
        if not (self.peeked and self.dealer_ending.natural):
            for hand in self.hands:  # A split adds to the list, just after the hand in play.
                self._play_hand(hand, player)
            self._play_dealer()
        return self.payoff

    def ending_of(self, hand: LiveHand) -> Ending:
        """Return how a hand stands to be paid, with any bonus by its suits."""
        return by_suits(self.rules, definition.ending(self.rules, hand.state), hand.cards)

    def payoff_of(self, hand: LiveHand) -> Money:
        return definition.payoff(self.rules, self.ending_of(hand), self.dealer_ending)

    @property
    def insurance_payoff(self) -> Fraction:
        return definition.insurance_payoff(self.dealer_ending) if self.insured else Fraction(0)

    @property
    def payoff(self) -> Fraction:
        return self.insurance_payoff + sum(map(self.payoff_of, self.hands))

    def price_of(self, action: Action) -> int:
        """Return what an action adds to the player's own stakes."""
        hand = self.hand.state
        if action == Action.SPLIT:
            return sum(each.risks for each in definition.split(self.rules, hand)) - hand.risks
        return definition.step(self.rules, hand, action).risks - hand.risks

    def _affords(self, extra: Money) -> bool:
        insurance = INSURANCE_STAKE if self.insured else 0
        return sum(hand.state.risks for hand in self.hands) + insurance + extra <= self._funds

    def _play_hand(self, hand: LiveHand, player: Player) -> None:
        self.hand = hand
        while True:
            allowed = list(self.actions)
            action = player.acts(self) if len(allowed) > 1 else allowed[0]
            if action not in allowed:
                raise ValueError(f"this hand cannot {action!s}")
            if action == Action.STAND:
                return
            self._take(action)

    def _take(self, action: Action) -> None:
        hand = self.hand
        if action == Action.SPLIT:
            hand.state, added = definition.split(self.rules, hand.state)
            self.hands.insert(self.hands.index(hand) + 1, LiveHand(added, [hand.cards.pop()]))
            for each in self.hands:
                each.state = each.state._replace(hands=len(self.hands))
        elif action in DRAWS:
            hand.cards.append(self._draw())
            hand.state = definition.step(self.rules, hand.state, action, hand.cards[-1].rank)
        else:
            hand.state = definition.step(self.rules, hand.state, action)

    def _play_dealer(self) -> None:
        if len(self.dealer) < 2:
            self.dealer.append(self._draw_for_dealer())
        if any(self.ending_of(hand).fate == Fate.WAITS for hand in self.hands):
            while dealer_hits(self.rules, total_of(self.dealer_ranks)):
                self.dealer.append(self._draw_for_dealer())


class LiveShoe:
    """A shoe of real cards that lasts from round to round."""

    def __init__(self, rules: Rules, penetration: float, random: np.random.Generator) -> None:
        self._pack = real_shoe(rules)
        self._random = random
        self._is_infinite = is_infinite(rules)
        self._cut = to_cut_card(rules, penetration).cut
        self.cards = self._shuffled(self._pack)
        self.dealt = 0
        self._discarded = 0  # The cards dealt before this round

    @property
    def is_spent(self) -> bool:
        """Whether the cut card is out."""
        return self.dealt >= self._cut

    def start_round(self) -> None:
        if self.is_spent:
            self.cards = self._shuffled(self._pack)
            self.dealt = 0
        self._discarded = self.dealt

    def draw(self) -> Card:
        """Deal a card. If they run out inside a round, the discards are shuffled to finish it."""
        if self._is_infinite:
            return self._pack[integers_below(self._random, len(self._pack), 1).item()]
        if self.dealt == len(self.cards):
            self.cards += self._shuffled(self.cards[: self._discarded])
        self.dealt += 1
        return self.cards[self.dealt - 1]

    def _shuffled(self, cards: list[Card]) -> list[Card]:
        return [cards[place] for place in random_order(self._random, len(cards))]


class Session:
    """Rounds from one shoe, played for money."""

    def __init__(
        self,
        rules: Rules,
        *,
        bankroll: float,
        bet: float,
        penetration: float = PENETRATION,
        seed: int | None = None,
    ) -> None:
        self.rules = rules
        self.seed = checked_seed(seed)
        self.rounds = 0
        self.shoe = LiveShoe(rules, penetration, generator((self.seed,)))
        self.bankroll = _checked_amount("the bankroll", bankroll, MOST_MONEY)
        self._starting_bankroll = self.bankroll
        self.bet = _checked_amount("the bet", bet, MOST_MONEY)

    @property
    def winnings(self) -> Fraction:
        return self.bankroll - self._starting_bankroll

    @property
    def next_bet(self) -> Fraction:
        """The last bet again, or all that is left."""
        return min(self.bet, self.bankroll)

    def set_bet(self, bet: float) -> None:
        self.bet = _checked_amount("the bet", bet, float(self.bankroll))

    def play_round(self, player: Player) -> Round:
        """Play for `next_bet`. If the player raises an exception, no money changes hands."""
        self.bet = self.next_bet
        self.shoe.start_round()
        deal = Round(self.rules, self.shoe.draw, funds=self.bankroll / self.bet)
        self.bankroll += self.worth(deal.play(player))
        self.rounds += 1
        return deal

    def worth(self, bets: Fraction) -> Fraction:
        """Turn initial bets into dollars, to the cent."""
        return round(self.bet * bets, 2)


def _checked_amount(name: str, value: float, most: float) -> Fraction:
    amount = Fraction(str(number(name, value, CENT, most)))
    if amount != round(amount, 2):
        raise InputError(f"{name} must be in whole cents, not {value}")
    return amount
