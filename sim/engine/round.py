"""One round of blackjack, as a function of its cards, played by the machine.

The head of `machine` traces a round through its look-ups. Here the same steps are taken in order:
`first_node` and `move` for the deal, `play_hand` or `play_split`, `end_round`, and the showdown.

`at` is the position of the next card. A `view` is None unless the player counts cards: it then
picks, from the cards seen so far, the page of `moves` that holds the strategy for that count. Given
a `trail`, the node to which each card after the deal goes is written there, at its position.
"""

from typing import NamedTuple

import numpy as np

from ..runtime.jit import inline
from .machine import (
    DEALER,
    ENDING_BITS,
    FINISHED,
    PEEKING,
    SPLIT,
    STRIDE,
    STRIDE_BITS,
    Event,
    Machine,
    showdown,
    split_card,
)
from .shuffling import card_at

# Cards tried at a time. A hand seldom takes more, so the branch after them is predicted well.
PLAYER_LOOKAHEAD = 2
DEALER_LOOKAHEAD = 3

# Finished hands travel as one integer, a stack: this leading 1, then ENDING_BITS for the number of
# each hand's ending. `with_hand` pushes one, `last_hand` reads the top, and `other_hands` pops it.
NO_HANDS = 1

NO_SHOWDOWN = SPLIT  # No hand ends so.

Trail = np.ndarray | None


class View(NamedTuple):
    """What a counter knows as a round is dealt."""

    places: np.ndarray  # [position]: where the count of the cards before it is found in `levels`
    hidden: int  # How far the hole card, which is among them but unseen, has moved that place
    levels: np.ndarray  # [place]: the count, less the lowest that there can be
    pages: np.ndarray  # [level]: the start of a page of moves


class Played(NamedTuple):
    """A finished round."""

    payoff: float
    events: int
    hands: int  # The player's endings, packed
    dealer: int  # The dealer's ending
    end: int  # The position of the next card
    showdown: int  # Or NO_SHOWDOWN, after a split


@inline
def play_round(
    machine: Machine, cards: np.ndarray, at: int, view: View | None, trail: Trail
) -> Played:
    """Deal and settle the round that starts at `at`."""
    first, upcard, second, hole = deal(cards, at)
    at += 3 + machine.hole_card
    hand = move(machine, first_node(machine, first, upcard, hole), second, at, view)
    return play_on(machine, hand, first, upcard, hole, cards, at, view, trail)


@inline
def play_on(
    machine: Machine,
    hand: int,
    first: int,
    upcard: int,
    hole: int,
    cards: np.ndarray,
    at: int,
    view: View | None,
    trail: Trail,
) -> Played:
    """Finish a round from the node of the player's hand, whose first card is given too."""
    if hand == SPLIT:
        dealt = first_node(machine, first, upcard, hole)
        hands, live, at = play_split(machine, dealt, cards, at, view, trail)
        dealer, at = end_round(machine, upcard, hole, live, cards, at, trail)
        payoff, events = settle_split(machine, hands, dealer)
        return Played(payoff, events, hands, dealer, at, NO_SHOWDOWN)
    hand, at = play_hand(machine, hand, cards, at, view, trail)
    dealer, at = end_round(machine, upcard, hole, hand < machine.settled, cards, at, trail)
    result = showdown(hand, dealer)
    events = np.int64(machine.events[result])
    hands = with_hand(NO_HANDS, hand)
    return Played(machine.payoffs[result], events, hands, dealer, at, np.int64(result))  # type: ignore


@inline
def deal(cards: np.ndarray, at: int) -> tuple[int, int, int, int]:
    """Return the player's first card, the upcard, the player's second, and any hole card."""
    return (
        card_at(cards, at),
        card_at(cards, at + 1),
        card_at(cards, at + 2),
        card_at(cards, at + 3),
    )


@inline
def first_node(machine: Machine, first: int, upcard: int, hole: int) -> int:
    """Return the node, in DEALT or the peeked block, that waits for the player's second card."""
    return move(machine, PEEKING + upcard * STRIDE, hole, 0, None) + first * STRIDE


@inline
def play_hand(
    machine: Machine, hand: int, cards: np.ndarray, at: int, view: View | None, trail: Trail
) -> tuple[int, int]:
    """Draw to a player's hand, and return its ending and the next `at`."""
    return _draw_out(machine, hand, cards, at, view, PLAYER_LOOKAHEAD, trail)


@inline
def play_dealer(
    machine: Machine, upcard: int, hole: int, cards: np.ndarray, at: int, trail: Trail
) -> tuple[int, int]:
    """Draw to the dealer's hand, and return its ending and the next `at`."""
    dealer = move(machine, DEALER + upcard * STRIDE, hole, at, None)
    return _draw_out(machine, dealer, cards, at, None, DEALER_LOOKAHEAD, trail)


@inline
def play_split(
    machine: Machine,
    dealt: int,
    cards: np.ndarray,
    at: int,
    view: View | None,
    trail: Trail,
) -> tuple[int, bool, int]:
    """Finish each split hand before the next gets its second card. `dealt` is the `first_node`.

    Returns the hands, whether any waits for the dealer, and the next `at`.
    """
    hands = NO_HANDS
    live = False
    begun = 2
    finished = 0
    while finished < begun:
        hand = split_card(machine.block, dealt, begun, finished)
        _mark(trail, at, hand)
        hand = move(machine, hand, card_at(cards, at), at + 1, view)
        at += 1
        if hand == SPLIT:
            begun += 1
            continue
        hand, at = play_hand(machine, hand, cards, at, view, trail)
        hands = with_hand(hands, hand)
        live |= hand < machine.settled
        finished += 1
    return hands, live, at


@inline
def settle_split(machine: Machine, hands: int, dealer: int) -> tuple[float, int]:
    """Return the payoff and the events of all the hands together."""
    payoff = 0.0
    events = Event.SPLIT.value
    while hands != NO_HANDS:
        result = showdown(last_hand(hands), dealer)
        payoff += machine.payoffs[result]
        events |= machine.events[result] & (Event.BUST.value | Event.DOUBLE.value)
        hands = other_hands(hands)
    return payoff, events


@inline
def with_hand(hands: int, ending: int) -> int:
    return (hands << ENDING_BITS) | (ending >> STRIDE_BITS)  # A node is its number × STRIDE.


@inline
def last_hand(hands: int) -> int:
    return (hands << STRIDE_BITS) & (FINISHED - 1)


@inline
def other_hands(hands: int) -> int:
    return hands >> ENDING_BITS


@inline
def end_round(
    machine: Machine, upcard: int, hole: int, live: bool, cards: np.ndarray, at: int, trail: Trail
) -> tuple[int, int]:
    """Play the dealer's turn, and return the dealer's ending and the next `at`.

    A hand is `live` if it waits for the dealer. If none is, the dealer's draws stay in the shoe.
    """
    if not machine.hole_card:
        _mark(trail, at, DEALER + upcard * STRIDE)
        hole = card_at(cards, at)
        at += 1
    dealer, end = play_dealer(machine, upcard, hole, cards, at, trail)
    return dealer, at + (end - at) * live  # `end if live else at`, with no branch


@inline
def move(machine: Machine, node: int, card: int, at: int, view: View | None) -> int:
    """Return the node after a card, for a player who has seen the cards before `at`."""
    if view is not None:
        node += view.pages[level_at(view, at)]
    return np.int64(machine.moves[np.uint64(node + card)])  # type: ignore


@inline
def level_at(view: View, at: int) -> int:
    """Return the count's level, from the cards before `at` but for the hole card."""
    return view.levels[np.uint64(view.places[np.uint64(at)] - view.hidden)]


@inline
def _mark(trail: Trail, at: int, node: int) -> None:
    """Write in the trail which node a card goes to.

    A card that is looked ahead at is marked too, and marked again by the hand that takes it.
    """
    if trail is not None:
        trail[np.uint64(at)] = node


@inline
def _draw_out(
    machine: Machine,
    hand: int,
    cards: np.ndarray,
    at: int,
    view: View | None,
    lookahead: int,
    trail: Trail,
) -> tuple[int, int]:
    """Deal to a hand until it is finished. Cards tried after that leave it, and `at`, unchanged."""
    while True:
        start = at
        for step in range(lookahead):
            at += hand >= FINISHED
            _mark(trail, start + step, hand)
            hand = move(machine, hand, card_at(cards, start + step), start + step + 1, view)
        if hand < FINISHED:
            return hand, at
