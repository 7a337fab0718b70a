"""Blackjack, defined once: what a hand may do, what it becomes, and what it is paid.

    actions(rules, hand, upcard)       what it may do
    step(rules, hand, action, card)    what it becomes
    ending(rules, hand)                all that settlement needs to know of it
    payoff(rules, ending, dealer)      what it is paid

The live game calls these functions, and every other engine reads them as the arrays of `states`.
Money is in initial bets.
"""

import math
from collections.abc import Hashable
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from .actions import Action
from .cards import ACE, EIGHT, SEVEN, SIX, TEN, Cards, Rank, Total, is_pair, total_of
from .dealer import DealerEnding, is_natural, peeks, pushes_every_hand
from .fields import RuleFields, is_infinite

Money = Fraction | int

HALF = Fraction(1, 2)
INSURANCE_STAKE = HALF
INSURANCE_ODDS = 2
STIFF = 16  # The dealer never stands so low, so any lower total fares as this one does.

SUITED_BONUSES = (Fraction(3, 2), 2, 3)  # For 6,7,8 or 7,7,7: mixed, of one suit, and in spades

_LONG_BONUSES = {5: Fraction(3, 2), 6: 2, 7: 3}  # For a 21 of so many cards. More pay as the last.
_DOUBLE_RANGES = {"9-11": (9, 10, 11), "10-11": (10, 11), "none": ()}
_FREE_DOUBLES = (9, 10, 11)


class Hand(NamedTuple):
    """One of the player's hands. The default is a bet that has no cards yet."""

    cards: Cards = ()  # As dealt. After a split, the card that was split comes first.
    hands: int = 1  # How many the player holds, this one included
    first: bool = True  # Whether it keeps the bet that the round began with
    free: bool = False  # Whether the house staked it
    risks: int = 1  # How much of the player's own money is on it
    doubles: int = 0  # How often it has doubled
    surrendered: bool = False

    @property
    def total(self) -> Total:
        return total_of(self.cards)

    @property
    def is_split(self) -> bool:
        return self.hands > 1

    @property
    def doubled(self) -> bool:
        return self.doubles > 0

    @property
    def stake(self) -> int:
        """All the money on it, the player's and the house's."""
        return 2**self.doubles

    @property
    def doubled_for_free(self) -> bool:
        return self.doubled and self.risks == (0 if self.free else 1)

    @property
    def is_split_ace(self) -> bool:
        """Whether it is a split ace that has at most its second card."""
        return self.is_split and len(self.cards) <= 2 and self.cards[:1] == (ACE,)


class Fate(Enum):
    """What has become of a finished hand, before the dealer plays."""

    WAITS = auto()  # For the dealer's hand. No other fate gives the dealer a reason to draw.
    NATURAL = auto()
    BUST = auto()
    SURRENDERED = auto()
    WON = auto()  # At once, whatever the dealer then makes
    RESCUED = auto()  # Given up after a double, also at once


class Ending(NamedTuple):
    """All that settlement needs to know of a finished hand."""

    fate: Fate
    points: int  # Of a hand that waits, and otherwise 0
    wins: Money
    loses: Money
    loses_to_natural: Money
    risks: int
    doubled: bool


# What a hand may do


def actions(rules: RuleFields, hand: Hand, upcard: Rank) -> tuple[Action, ...]:
    """List the legal actions. A finished hand can only stand, and one of one card only hit."""
    usual = actions_against_any(rules, hand)
    return (*usual, Action.SURRENDER) if may_surrender(rules, hand, upcard) else usual


def actions_against_any(rules: RuleFields, hand: Hand) -> tuple[Action, ...]:
    """List the legal actions but for surrender, which alone depends on the upcard."""
    if len(hand.cards) < 2:
        return (Action.HIT,)
    legal = {
        Action.STAND: True,
        Action.HIT: _may_hit(rules, hand),
        Action.DOUBLE: _may_double(rules, hand),
        Action.SPLIT: _may_split(rules, hand),
    }
    return tuple(action for action, allowed in legal.items() if allowed)


def most_hands(rules: RuleFields, pair: Rank) -> int:
    """Return the most hands that splitting this rank may make."""
    splits_once = pair == ACE and not rules.resplit_aces
    return min(rules.split_hands, 2) if splits_once else rules.split_hands


def _is_over(rules: RuleFields, hand: Hand) -> bool:
    return hand.total.points >= 21 or hand.surrendered or is_charlie(rules, hand)


def is_charlie(rules: RuleFields, hand: Hand) -> bool:
    return len(hand.cards) == rules.charlie


def is_too_long(rules: RuleFields, cards: Cards) -> bool:
    """Whether no hand can hold so many cards, since it would have won as a Charlie before."""
    return rules.charlie is not None and len(cards) > rules.charlie


def _may_hit(rules: RuleFields, hand: Hand) -> bool:
    gets_one_card = hand.doubled or (hand.is_split_ace and not rules.hit_split_aces)
    return not gets_one_card and not _is_over(rules, hand)


def _may_double(rules: RuleFields, hand: Hand) -> bool:
    if hand.doubled:
        return hand.doubles < rules.doubles and not _is_over(rules, hand)
    too_long = len(hand.cards) > 2 and not rules.double_any_cards
    if too_long or (hand.is_split and not rules.das):
        return False
    return _is_in_doubling_range(rules, hand.total) and _may_hit(rules, hand)


def _is_in_doubling_range(rules: RuleFields, total: Total) -> bool:
    """Whether the rules allow a double on this total."""
    if rules.double == "9-11-soft":
        return total.pips in _DOUBLE_RANGES["9-11"]
    # A soft total is at least 12, so it is in no other range.
    return rules.double == "any" or total.points in _DOUBLE_RANGES[rules.double]


def _may_split(rules: RuleFields, hand: Hand) -> bool:
    return is_pair(hand.cards) and _has_room_to_split(rules, hand) and not hand.surrendered


def _has_room_to_split(rules: RuleFields, hand: Hand) -> bool:
    return hand.hands < most_hands(rules, hand.cards[0])


def may_surrender(rules: RuleFields, hand: Hand, upcard: Rank) -> bool:
    if hand.doubled:
        return rules.rescue and not _is_over(rules, hand)
    if rules.surrender == "none" or (rules.surrender == "early-ten" and upcard == ACE):
        return False
    return len(hand.cards) == 2 and not hand.is_split and not _is_over(rules, hand)


# What it becomes


def step(rules: RuleFields, hand: Hand, action: Action, card: Rank | None = None) -> Hand:
    """Return the hand after any action but a split. A hit or a double takes the `card`."""
    if action == Action.DOUBLE:
        is_free = rules.free_bets and len(hand.cards) == 2 and hand.total.points in _FREE_DOUBLES
        risks = hand.risks if is_free else hand.risks + hand.stake
        hand = hand._replace(risks=risks, doubles=hand.doubles + 1)
    if action == Action.SURRENDER:
        hand = hand._replace(surrendered=True)
    if card is None:
        return hand
    return Hand((*hand.cards, card), *hand[1:])  # As `_replace(cards=...)`, which is slower


def split(rules: RuleFields, hand: Hand) -> tuple[Hand, Hand]:
    """Split a pair into the hand that keeps its bet and the one that is added, of one card each."""
    kept = hand._replace(cards=hand.cards[:1], hands=hand.hands + 1)
    free = rules.free_bets and hand.cards[0] != TEN
    return kept, kept._replace(first=False, free=free, risks=0 if free else 1)


# What it is paid


def ending(rules: RuleFields, hand: Hand) -> Ending:
    """Say how the hand ends if it takes no more cards."""
    return _ending(rules, hand, _fate(rules, hand))


def bust_ending(rules: RuleFields, hand: Hand) -> Ending:
    """Say how a hand with these stakes ends if it busts."""
    return _ending(rules, hand, Fate.BUST)


def _ending(rules: RuleFields, hand: Hand, fate: Fate) -> Ending:
    return Ending(
        fate=fate,
        points=max(hand.total.points, STIFF) if fate == Fate.WAITS else 0,
        wins=_wins(rules, hand, fate),
        loses=_loses(hand, fate),
        loses_to_natural=_loses_to_natural(rules, hand, fate),
        risks=hand.risks,
        doubled=hand.doubled,
    )


def payoff(rules: RuleFields, hand: Ending, dealer: DealerEnding) -> Money:
    """Return what the hand wins against the dealer's ending. A loss is negative."""
    natural_wins = rules.natural_wins or rules.twenty_one_wins
    if hand.fate == Fate.WON or (hand.fate == Fate.NATURAL and natural_wins):
        return hand.wins
    if dealer.natural:
        return -hand.loses_to_natural
    if hand.fate == Fate.NATURAL:
        return hand.wins
    if hand.fate != Fate.WAITS:
        return -hand.loses
    if pushes_every_hand(rules, dealer):
        return 0
    if dealer.bust or hand.points > dealer.points:
        return hand.wins
    return 0 if hand.points == dealer.points and not rules.ties_lose else -hand.loses


def as_if_paid_for(hand: Ending) -> Ending:
    """Give a free hand a bet to lose, so that its payoff tells a loss from a push."""
    return hand if hand.risks else hand._replace(loses=1, loses_to_natural=1)


def _fate(rules: RuleFields, hand: Hand) -> Fate:
    if hand.surrendered:
        return Fate.RESCUED if hand.doubled else Fate.SURRENDERED
    if hand.total.bust:
        return Fate.BUST
    if not hand.is_split and is_natural(rules, hand.cards):
        return Fate.NATURAL
    if is_charlie(rules, hand) or (hand.total.points == 21 and rules.twenty_one_wins):
        return Fate.WON
    return Fate.WAITS


def has_bonus(rules: RuleFields, ending: Ending) -> bool:
    """Whether a hand that is no natural wins more than its bet by a bonus."""
    return rules.bonuses and not ending.doubled and ending.wins > 1


def _wins(rules: RuleFields, hand: Hand, fate: Fate) -> Money:
    if fate == Fate.NATURAL:
        return Fraction(rules.blackjack_pays)
    if hand.doubled or fate == Fate.BUST:
        return hand.stake
    return _bonus(rules, hand) if rules.bonuses and hand.total.points == 21 else 1


def _bonus(rules: RuleFields, hand: Hand) -> Money:
    """Return what an undoubled 21 pays. Suits are not dealt, so a suited bonus pays its mean."""
    length = min(len(hand.cards), max(_LONG_BONUSES))
    if length in _LONG_BONUSES:
        return _LONG_BONUSES[length]
    if not may_make_suited_bonus(hand):
        return 1
    spades = chance_of_spades(rules, hand.cards)
    chances = (1 - 4 * spades, 3 * spades, spades)  # Mixed, in another suit, and in spades
    return sum(chance * pays for chance, pays in zip(chances, SUITED_BONUSES, strict=True))


def may_make_suited_bonus(hand: Hand) -> bool:
    """Whether the hand is at most three 6s, 7s and 8s. As a 21, that is 6,7,8 or 7,7,7."""
    return len(hand.cards) <= 3 and set(hand.cards) <= {SIX, SEVEN, EIGHT}


def chance_of_spades(rules: RuleFields, cards: Cards) -> Fraction:
    """Return the chance that a 6,7,8 or 7,7,7 is all spades, as a quarter of each rank is."""
    sevens = rules.counts[SEVEN]
    if cards != (SEVEN,) * 3 or is_infinite(rules):
        return Fraction(1, 4) ** 3
    spades = Fraction(sevens, 4)
    if spades <= 2:
        return Fraction(0)
    return spades * (spades - 1) * (spades - 2) / math.perm(sevens, 3)


def _loses(hand: Hand, fate: Fate) -> Money:
    if fate == Fate.RESCUED:
        return 0 if hand.free else hand.stake // 2
    return HALF if fate == Fate.SURRENDERED else hand.risks


def _loses_to_natural(rules: RuleFields, hand: Hand, fate: Fate) -> Money:
    """Return what the hand loses if the dealer turns out to have a natural."""
    if fate in (Fate.NATURAL, Fate.WON):
        return 0
    if fate == Fate.RESCUED or (fate == Fate.SURRENDERED and rules.surrender != "late"):
        return _loses(hand, fate)
    if rules.natural_takes == "original":
        return 1 if hand.first and not hand.free else 0
    if rules.natural_takes == "original-and-busted" and fate != Fate.BUST:
        return min(hand.risks, 1)
    return hand.risks


# Before the hands are played: early surrender, then insurance, then the peek


def surrenders_before_peek(rules: RuleFields, upcard: Rank) -> bool:
    """Whether a hand may be given up before the dealer looks for a natural."""
    early = rules.surrender == "early" or (rules.surrender == "early-ten" and upcard != ACE)
    return early and peeks(rules, upcard)


def peek_comes_first(rules: RuleFields, upcard: Rank) -> bool:
    """Whether the player's first choice is made knowing that the dealer has no natural."""
    return peeks(rules, upcard) and not surrenders_before_peek(rules, upcard)


def offers_insurance(rules: RuleFields, upcard: Rank) -> bool:
    return rules.insurance and rules.naturals and upcard == ACE


def may_insure(rules: RuleFields, hand: Ending, upcard: Rank) -> bool:
    """Whether a hand that ends so was offered insurance. An early surrender has left by then."""
    has_left = hand.fate == Fate.SURRENDERED and surrenders_before_peek(rules, upcard)
    return offers_insurance(rules, upcard) and not has_left


def insurance_payoff(dealer: DealerEnding) -> Fraction:
    return INSURANCE_STAKE * INSURANCE_ODDS if dealer.natural else -INSURANCE_STAKE


def insurance_ev(chance_of_natural: float) -> float:
    """Return the mean result of insurance, per unit staked."""
    return INSURANCE_ODDS * chance_of_natural - (1 - chance_of_natural)


# Which hands are alike


def longest_told_apart(rules: RuleFields) -> int:
    """Return the most cards at which a hand's length can still change its play, or 0 if none."""
    if rules.charlie:
        return rules.charlie - 1
    return 6 if rules.bonuses or rules.double_any_cards else 0


def has_choice_once_doubled(rules: RuleFields) -> bool:
    return rules.rescue or rules.doubles > 1


def likeness(rules: RuleFields, hand: Hand) -> Hashable:
    """Return all that the functions above ask of a hand. Hands that share it are one state.

    A rule that looks at anything more must add it here.
    """
    loses_the_original = hand.first and rules.natural_takes == "original"
    stakes = hand.risks, hand.free, hand.doubles, hand.is_split, loses_the_original
    total = hand.total
    if total.bust:
        return stakes
    # Lengths 1, 2 and 3 always differ. All lengths past `longest_told_apart` count as one.
    length = min(len(hand.cards), max(3, longest_told_apart(rules) + 1))
    is_or_may_be_pair = length == 1 or is_pair(hand.cards)
    may_split = is_or_may_be_pair and _has_room_to_split(rules, hand)
    may_make_bonus = rules.bonuses and may_make_suited_bonus(hand)
    bonus_cards = tuple(sorted(hand.cards)) if may_make_bonus else None
    return stakes, total, length, is_or_may_be_pair, may_split, hand.is_split_ace, bonus_cards
