"""Rules and a policy, compiled into the look-up tables that kernels deal from.

A hand, the player's or the dealer's, is a state, and `moves[state + card]` is its next state. The
state includes what the hand will do next, so dealing takes no decisions. A finished hand stays as
it is whatever the card, so several cards can be tried at once, with no branch to mispredict.

States are multiples of `STRIDE`, so that adding a card gives an index. They come in this order:

    finished   how a hand ended: its final total, doubled or not, a natural, a surrender, a split
    dealt      the first card against an upcard, waiting for the second
    peeked     the same, when the dealer has peeked at a natural
    split      a split card against an upcard, waiting for its second
    dealer     the dealer's total, drawing
    doubling   a total that takes one more card
    hitting    a hand of the policy's space against an upcard, drawing
"""

from enum import IntFlag
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..tables.actions import Action
from ..tables.cards import RANKS
from ..tables.hands import EMPTY, HandSpace, by_total
from ..tables.policy import Policy
from ..tables.rules import Rules, dealer_peeks, natural_payout, surrenders_early

STRIDE_BITS = 4
STRIDE = 1 << STRIDE_BITS
ENDING_BITS = 5
ENDINGS = 1 << ENDING_BITS

# Finished states. The totals 17 to 21 follow STIFF, which is any lower one.
STIFF, BUSTED, DOUBLED, NATURAL, LATE_SURRENDER, EARLY_SURRENDER, SPLIT = (
    STRIDE * ending for ending in (1, 7, 8, 16, 17, 18, 19)
)

_TOTALS = len(by_total().totals)
AGAINST_UPCARD = STRIDE * len(RANKS)
DEALT = STRIDE * ENDINGS
PEEKED = DEALT + AGAINST_UPCARD * len(RANKS)
AFTER_SPLIT = PEEKED + AGAINST_UPCARD * len(RANKS)
DEALER = AFTER_SPLIT + AGAINST_UPCARD * len(RANKS)
DOUBLING = DEALER + STRIDE * _TOTALS
HITTING = DOUBLING + STRIDE * _TOTALS


class Event(IntFlag):
    """What can happen to a player in a round."""

    LIVE = 1  # A hand is left for the dealer to beat.
    NATURAL = 2
    BUST = 4
    DOUBLE = 8
    SPLIT = 16


class Machine(NamedTuple):
    moves: np.ndarray  # [state + card]: the next state
    dealer: np.ndarray  # [upcard * STRIDE + hole card]: the dealer's first state
    payoffs: np.ndarray  # [player's ending * ENDINGS + dealer's ending]
    events: np.ndarray  # [player's ending]
    most_hands: np.ndarray  # [split card]
    peeks: bool


@lru_cache(maxsize=32)
def build_machine(rules: Rules, policy: Policy) -> Machine:
    dealer_moves, dealer, payoffs = _dealer_tables(rules)
    openings = openings_by_action(rules, policy.space)
    opening = _choose(openings, policy.opening)
    opening[:, _naturals(rules)] = NATURAL
    stood = _ending(policy.space)
    hit_or_stand = np.where(policy.hits, _hitting(policy.space), stood[:-1])
    hit_or_stand = np.pad(hit_or_stand, ((0, 0), (0, 1)), constant_values=BUSTED)
    blocks = (
        np.arange(0, DEALT, STRIDE).repeat(len(RANKS)),
        opening,
        stopped_by_peek(opening),
        _choose(openings, policy.after_split),
        dealer_moves,
        DOUBLED + _ending(by_total())[by_total().grow],
        hit_or_stand[:, policy.space.grow],
    )
    most_hands = np.array([rules.most_hands(rank) for rank in RANKS])
    moves = _strided(np.concatenate([block.ravel() for block in blocks]))
    return Machine(moves, dealer, payoffs, _EVENTS, most_hands, dealer_peeks(rules))


@lru_cache(maxsize=8)
def openings_by_action(rules: Rules, space: HandSpace) -> np.ndarray:
    """[upcard, first, second, action]: the state in which the action leaves a two-card hand."""
    early = np.array([surrenders_early(rules, upcard) for upcard in RANKS])
    states = {
        Action.STAND: _ending(space)[space.two_cards],
        Action.HIT: _hitting(space)[:, space.two_cards],
        Action.DOUBLE: DOUBLING + STRIDE * by_total().two_cards,
        Action.SPLIT: SPLIT,
        Action.SURRENDER: np.where(early, EARLY_SURRENDER, LATE_SURRENDER)[:, None, None],
    }
    return np.stack(np.broadcast_arrays(*states.values()), axis=-1)


def stopped_by_peek(opening: np.ndarray) -> np.ndarray:
    """What openings come to when the dealer shows a natural before anyone draws."""
    return np.where((opening == NATURAL) | (opening == EARLY_SURRENDER), opening, STIFF)


def _choose(states: np.ndarray, actions: np.ndarray) -> np.ndarray:
    return np.take_along_axis(states, actions[..., None], axis=-1)[..., 0]


def _ending(space: HandSpace) -> np.ndarray:
    """[hand]: its state if it stands. The last item is for a bust."""
    return np.append(STIFF + STRIDE * (space.points.astype(int).clip(min=16) - 16), BUSTED)


def _hitting(space: HandSpace) -> np.ndarray:
    """[upcard, hand]: its state if it draws."""
    return HITTING + STRIDE * np.arange(len(RANKS) * len(space.totals)).reshape(len(RANKS), -1)


def _strided(states: np.ndarray) -> np.ndarray:
    """Rows of ten next states, each padded to `STRIDE`."""
    padded = np.zeros((states.size // len(RANKS), STRIDE), np.uint32)
    padded[:, : len(RANKS)] = states.reshape(-1, len(RANKS))
    return padded.ravel()


@lru_cache(maxsize=8)
def _naturals(rules: Rules) -> np.ndarray:
    return np.array([[rules.is_natural((first, second)) for second in RANKS] for first in RANKS])


@lru_cache(maxsize=8)
def _dealer_tables(rules: Rules) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    space = by_total()
    states = _ending(space)
    drawing = np.flatnonzero([rules.dealer_hits(total) for total in space.totals])
    states[drawing] = DEALER + STRIDE * drawing
    first = np.where(_naturals(rules), NATURAL, states[space.grow[space.grow[EMPTY]]])
    endings = range(0, DEALT, STRIDE)
    payoffs = [_payoff(rules, player, dealer) for player in endings for dealer in endings]
    return states[space.grow], _strided(first), np.array(payoffs)


def _payoff(rules: Rules, player: int, dealer: int) -> float:
    if player == EARLY_SURRENDER or (player == LATE_SURRENDER and dealer != NATURAL):
        return -0.5
    if player == NATURAL:
        return 0.0 if dealer == NATURAL else natural_payout(rules)
    bet, player = (2.0, player - DOUBLED) if DOUBLED < player < NATURAL else (1.0, player)
    if player == BUSTED or dealer == NATURAL:
        return -bet
    return bet if dealer == BUSTED else bet * ((player > dealer) - (player < dealer))


def _events(player: int) -> int:
    if player >= NATURAL:
        return Event.NATURAL if player == NATURAL else 0
    ended = Event.BUST if player % DOUBLED == BUSTED else Event.LIVE
    return ended | Event.DOUBLE if player > DOUBLED else ended


_EVENTS = np.array([_events(player) for player in range(0, DEALT, STRIDE)], np.uint8)
