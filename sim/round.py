"""One round of blackjack, as a function of its cards. Every simulation plays these functions.

`at` is the position of the next card. The player's finished hands travel as one integer,
`ENDING_BITS` bits to a hand. A `view` is None unless the player counts cards: it then picks, from
the cards seen so far, the page of `moves` that holds the strategy for that count.
"""

from typing import NamedTuple

import numpy as np

from .jit import inline, outline
from .machine import (
    AFTER_SPLIT,
    AGAINST_UPCARD,
    DEALT,
    ENDING_BITS,
    ENDINGS,
    NATURAL,
    PEEKED,
    SPLIT,
    STIFF,
    STRIDE,
    STRIDE_BITS,
    Event,
    Machine,
)
from .shoe import card_at

# Cards tried at a time. A hand seldom takes more, so the branch after them is predicted well.
PLAYER_LOOKAHEAD = 2
DEALER_LOOKAHEAD = 3

_LIVE, _SPLIT = int(Event.LIVE), int(Event.SPLIT)


class View(NamedTuple):
    """What a counter knows as a round is dealt."""

    places: np.ndarray  # [position]: where the count of the cards before it is found in `pages`
    hidden: int  # How far the hole card, which is among them but unseen, has moved that place
    pages: np.ndarray  # [place]: the start of a page of moves


@inline
def play_round(
    machine: Machine, cards: np.ndarray, at: int, view: View | None
) -> tuple[float, int, int]:
    """Deal and settle a round. Returns its payoff, its events, and the next `at`."""
    first, upcard, second = card_at(cards, at), card_at(cards, at + 1), card_at(cards, at + 2)
    dealer = dealer_state(machine, upcard, card_at(cards, at + 3))
    at += 3 + machine.peeks
    opening = PEEKED if machine.peeks & (dealer == NATURAL) else DEALT
    hand = move(machine, opening + upcard * AGAINST_UPCARD + first * STRIDE, second, at, view)
    hands, events, at = player_turn(machine, hand, first, upcard, cards, at, view)
    if not machine.peeks:
        dealer = dealer_state(machine, upcard, card_at(cards, at))
        at += 1
    draws_on = (events & _LIVE != 0) | (dealer == NATURAL)
    dealer, at = dealer_turn(machine, dealer if draws_on else STIFF, cards, at)
    return settle(machine, hands, dealer), events, at


@inline
def dealer_state(machine: Machine, upcard: int, hole: int) -> int:
    return np.int64(machine.dealer[upcard * STRIDE + hole])  # type: ignore


@inline
def player_turn(
    machine: Machine,
    hand: int,
    first: int,
    upcard: int,
    cards: np.ndarray,
    at: int,
    view: View | None,
) -> tuple[int, int, int]:
    """Play on from the opening state `hand`. Returns the finished hands, their events, and `at`."""
    if hand == SPLIT:
        return _play_split(machine, first, upcard, cards, at, view)
    hand, at = _draw_out(machine, hand, cards, at, view, PLAYER_LOOKAHEAD)
    return hand >> STRIDE_BITS, _events_of(machine, hand), at


@inline
def dealer_turn(machine: Machine, dealer: int, cards: np.ndarray, at: int) -> tuple[int, int]:
    return _draw_out(machine, dealer, cards, at, None, DEALER_LOOKAHEAD)


@inline
def settle(machine: Machine, hands: int, dealer: int) -> float:
    payoff = 0.0
    while True:
        payoff += machine.payoffs[np.uint64(hands % ENDINGS * ENDINGS + (dealer >> STRIDE_BITS))]
        hands >>= ENDING_BITS
        if not hands:
            return payoff


@inline
def move(machine: Machine, state: int, card: int, at: int, view: View | None) -> int:
    """The state after a card, for a player who has seen the cards before `at`."""
    if view is not None:
        state += view.pages[np.uint64(view.places[np.uint64(at)] - view.hidden)]
    return np.int64(machine.moves[np.uint64(state + card)])  # type: ignore


@inline
def _draw_out(
    machine: Machine, hand: int, cards: np.ndarray, at: int, view: View | None, lookahead: int
) -> tuple[int, int]:
    """Deal to a hand until it is finished."""
    while True:
        start = at
        for step in range(lookahead):
            at += hand >= DEALT
            hand = move(machine, hand, card_at(cards, start + step), start + step + 1, view)
        if hand < DEALT:
            return hand, at


@inline
def _play_split(
    machine: Machine, pair: int, upcard: int, cards: np.ndarray, at: int, view: View | None
) -> tuple[int, int, int]:
    """Finish each split hand before the next gets its second card, resplitting while allowed."""
    split_card = AFTER_SPLIT + upcard * AGAINST_UPCARD + pair * STRIDE
    hands, events, made, finished = 0, _SPLIT, 2, 0
    while finished < made:
        second = card_at(cards, at)
        at += 1
        if second == pair and made < machine.most_hands[pair]:
            made += 1
            continue
        hand = move(machine, split_card, second, at, view)
        hand, at = _draw_out(machine, hand, cards, at, view, PLAYER_LOOKAHEAD)
        hands = hands << ENDING_BITS | hand >> STRIDE_BITS
        events |= _events_of(machine, hand)
        finished += 1
    return hands, events, at


@inline
def _events_of(machine: Machine, hand: int) -> int:
    return np.int64(machine.events[np.uint64(hand >> STRIDE_BITS)])  # type: ignore
