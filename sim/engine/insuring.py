"""Insurance for a player who keeps no count, and takes it on the deals that favour it."""

from typing import NamedTuple

import numpy as np

from ...tables.game.cards import ACE, RANKS, TEN
from ...tables.game.dealer import DEALER_ENDINGS, has_hole_card
from ...tables.game.definition import INSURANCE_STAKE, insurance_ev, insurance_payoff, may_insure
from ...tables.game.rules import Rules
from ...tables.game.sights import sights_of
from ...tables.game.states import states_of
from ...tables.strategy.insurance import offers_of
from ..runtime.arguments import apart
from ..runtime.jit import inline
from ..runtime.parts import load, minus, times, total
from .luck import Luck, left_before, shoe_size
from .machine import STRIDE, showdown, strided
from .round import last_hand

Deal = tuple[int, int, int, int]  # The first card, the upcard, the second, and any hole card


class Insuring(NamedTuple):
    """When to insure against an ace, as look-ups."""

    ever: bool  # Whether any deal is insured
    deals: np.ndarray  # [hole card, first card, second card]: whether it is insured
    payoffs: np.ndarray  # [showdown]
    worth: np.ndarray  # [hole card]: a guess at the payoff, by which its luck is taken out


def insuring_of(rules: Rules) -> Insuring:
    """Work out which deals of a game are worth insuring, and what insurance pays."""
    deals = offers_of(rules).pays[sights_of(rules).of_start[ACE]]
    # With no hole card, the dealer's second card has no fixed place, so its luck is left in.
    share_insured = deals.mean(axis=(1, 2)) * has_hole_card(rules)
    worth = share_insured * [float(INSURANCE_STAKE) * insurance_ev(hole == TEN) for hole in RANKS]
    return Insuring(
        ever=bool(deals.any()),
        deals=deals,
        payoffs=insurance_payoffs(rules, ACE),
        worth=apart(strided(worth[None].astype(np.float32))),
    )


def insurance_payoffs(rules: Rules, upcard: int) -> np.ndarray:
    """Return what insurance pays for each showdown, or zero where it is not offered."""
    offered = [may_insure(rules, ending, upcard) for ending in states_of(rules).endings]
    payoffs = [float(insurance_payoff(ending)) for ending in DEALER_ENDINGS]
    return strided(np.outer(offered, payoffs), len(DEALER_ENDINGS))


@inline
def settle_insurance(insuring: Insuring, dealt: Deal, hands: int, dealer: int) -> float:
    """Return what one spot wins by insurance. It is 0 if none was taken."""
    first, upcard, second, hole = dealt
    if (upcard == ACE) & insuring.deals[hole, first, second]:  # `and` would be another branch.
        return insuring.payoffs[showdown(last_hand(hands), dealer)]
    return 0.0


@inline
def insuring_luck(
    luck: Luck, insuring: Insuring, dealt: Deal, start: int, hole_at: int, lane: int
) -> float:
    """Return one spot's luck in being dealt an ace and a hole card that are worth insuring.

    Call it before the round's own luck is reckoned, which takes its cards out of `luck.left`.
    """
    if hole_at + 1 >= shoe_size(luck):  # The deal may run into the discards.
        return 0.0
    left_at = left_before(lane, start)
    aces = luck.left[left_at + ACE]
    hole_cards = minus(load(luck.left, left_at), load(luck.taken, ACE * STRIDE))
    worth_of_holes = total(times(load(insuring.worth, 0), hole_cards))
    mean = worth_of_holes * aces * luck.inverse[start] * luck.inverse[start + 1]
    _, upcard, _, hole = dealt
    worth = insuring.worth[hole]
    return (worth if upcard == ACE else 0.0) - mean
