"""A round dealt to several seats, which all face one dealer's hand.

Each seat gets a card, then the dealer the upcard, then each seat its second, and last comes any
hole card. All but that one are face up. The other players sit ahead, and so draw first. With one
seat this is the round of `round.py`, card for card.

A spot's luck is reckoned as if it sat alone. Any four cards of the deal are as random as the first
four, and other seats' cards only change which are left for the draws.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...tables.game.cards import ACE, RANKS, TEN
from ...tables.game.definition import surrenders_before_peek
from ...tables.game.rules import Rules
from ...tables.strategy.policy import Policy
from ..runtime.arguments import apart
from ..runtime.jit import inline
from ..runtime.parts import Vector, filled, load, minus, plus, store
from .insuring import Insuring, insuring_of
from .luck import Luck, RoundLuck, deal_luck, draws_luck, later_luck, left_before, shoe_size
from .machine import SPLIT, STRIDE, Machine, build_machine, showdown
from .round import (
    NO_HANDS,
    NO_SHOWDOWN,
    Played,
    Trail,
    View,
    end_round,
    first_node,
    last_hand,
    move,
    other_hands,
    play_hand,
    play_split,
    settle_split,
    with_hand,
)
from .shuffling import card_at


@dataclass(frozen=True)
class Seating:
    """Who is dealt in."""

    spots: int = 1  # The player's own hands
    others: int = 0
    others_policy: Policy | None = None

    @property
    def seats(self) -> int:
        return self.spots + self.others


ALONE = Seating()

TIE = 1e-9  # Sums of payoffs such as 1.2 are not exact, so amounts this close are taken as equal.


class Seats(NamedTuple):
    """A `Seating`, as kernels take it."""

    machine: Machine  # The player's
    others_machine: Machine
    spots: int
    others: int
    chooses_early: np.ndarray  # [upcard]: whether a first choice comes before a peek that matters
    hands: np.ndarray  # [spot]: its packed endings in the last round
    insuring: Insuring


class SeatsRound(NamedTuple):
    """The positions at which a round's draws start, and how the dealer ends."""

    players_draws: int
    dealers_draws: int
    end: int
    dealer: int


def new_seats(rules: Rules, machine: Machine, seating: Seating) -> Seats:
    policy = seating.others_policy
    early = [upcard in (ACE, TEN) and surrenders_before_peek(rules, upcard) for upcard in RANKS]
    return Seats(
        machine=machine,
        others_machine=machine if policy is None else build_machine(rules, policy),
        spots=seating.spots,
        others=seating.others,
        chooses_early=np.array(early),
        hands=apart(np.zeros(seating.spots, np.int64)),
        insuring=insuring_of(rules),
    )


@inline
def play_seats(
    seats: Seats, cards: np.ndarray, start: int, view: View | None, trail: Trail
) -> SeatsRound:
    """Deal the round that starts at `start`, and fill `seats.hands`."""
    machine = seats.machine
    others_machine = seats.others_machine
    after_deal = start + face_up(seats) + machine.hole_card
    at = after_deal
    live = False
    for seat in range(seats.others):
        first, upcard, second, hole = deal_to(seats, cards, start, seat)
        node = first_node(others_machine, first, upcard, hole)
        hand = move(others_machine, node, second, at, None)
        _, waits, at = _play_seat(others_machine, hand, node, cards, at, None, None)
        live |= waits
    players_draws = at
    for spot in range(seats.spots):
        first, upcard, second, hole = deal_to(seats, cards, start, seats.others + spot)
        # No seat draws before the peek, so an early surrender cannot go by another's draws.
        seen_up_to = after_deal if seats.chooses_early[upcard] else at
        node = first_node(machine, first, upcard, hole)
        hand = move(machine, node, second, seen_up_to, view)
        hands, waits, at = _play_seat(machine, hand, node, cards, at, view, trail)
        seats.hands[spot] = hands
        live |= waits
    _, upcard, _, hole = deal_to(seats, cards, start, 0)
    dealer, end = end_round(machine, upcard, hole, live, cards, at, trail)
    return SeatsRound(players_draws, at, end, dealer)


@inline
def face_up(seats: Seats) -> int:
    """Count the cards of the deal that are shown. Any hole card is the next."""
    return 2 * (seats.others + seats.spots) + 1


@inline
def deal_to(seats: Seats, cards: np.ndarray, start: int, seat: int) -> tuple[int, int, int, int]:
    """Return a seat's first card, the upcard, the seat's second, and any hole card."""
    upcard_at = start + seats.others + seats.spots
    return (
        card_at(cards, start + seat),
        card_at(cards, upcard_at),
        card_at(cards, upcard_at + 1 + seat),
        card_at(cards, start + face_up(seats)),
    )


@inline
def settle_spot(machine: Machine, hands: int, dealer: int) -> tuple[float, int]:
    """Return the payoff and the events of one spot, split or not."""
    if other_hands(hands) != NO_HANDS:
        return settle_split(machine, hands, dealer)
    result = showdown(last_hand(hands), dealer)
    return machine.payoffs[result], np.int64(machine.events[result])  # type: ignore


@inline
def _play_seat(
    machine: Machine,
    hand: int,
    node: int,
    cards: np.ndarray,
    at: int,
    view: View | None,
    trail: Trail,
) -> tuple[int, bool, int]:
    """Play a seat, and return its hands, whether any waits for the dealer, and the next `at`.

    `node` is the seat's `first_node`, from which a split starts again.
    """
    if hand == SPLIT:
        return play_split(machine, node, cards, at, view, trail)
    hand, at = play_hand(machine, hand, cards, at, view, trail)
    return with_hand(NO_HANDS, hand), hand < machine.settled, at


@inline
def seats_luck(
    luck: Luck,
    seats: Seats,
    played: SeatsRound,
    cards: np.ndarray,
    start: int,
    lane: int,
    rounds_to_come: float,
) -> RoundLuck:
    """Return the luck of all the player's spots. Call it for each round of the lane, in turn."""
    if start + face_up(seats) + 1 >= shoe_size(luck):  # The deal may run into the discards.
        return RoundLuck(filled(0), filled(0), filled(0))
    before = load(luck.left, left_before(lane, start))
    of_deal = filled(0)
    for seat in range(seats.others, seats.others + seats.spots):
        dealt = deal_to(seats, cards, start, seat)
        of_spot, _ = deal_luck(luck, seats.machine, dealt, before, start)
        of_deal = plus(of_deal, of_spot)
    left = _without(luck, before, cards, start, played.players_draws)
    of_draws, left = _draws_luck(luck, seats, played, cards, start, left)
    store(luck.left, left_before(lane, played.end), left)
    later = later_luck(luck, before, start, left, played.end, rounds_to_come * seats.spots)
    return RoundLuck(of_deal, of_draws, later)


@inline
def pass_over(luck: Luck, cards: np.ndarray, start: int, end: int, lane: int) -> None:
    """Take a round's cards out of `luck.left`, when the player had no spot in it."""
    before = load(luck.left, left_before(lane, start))
    store(luck.left, left_before(lane, end), _without(luck, before, cards, start, end))


@inline
def _draws_luck(
    luck: Luck, seats: Seats, played: SeatsRound, cards: np.ndarray, start: int, left: Vector
) -> tuple[Vector, Vector]:
    """Return the luck of the spots' draws and of the dealer's, and the cards then left."""
    hole = card_at(cards, start + face_up(seats))
    at = played.players_draws
    # Endings matter only to the dealer's cards, so any spot's will do for the player's.
    players_part = _unsettled(seats.hands[0], played.dealer, played.dealers_draws)
    sums, before_dealer = draws_luck(luck, players_part, hole, cards, at, left, at)
    at = played.dealers_draws
    for hands in seats.hands:  # The dealer's cards bear on each spot.
        against = _unsettled(hands, played.dealer, played.end)
        of_dealer, left = draws_luck(luck, against, hole, cards, at, before_dealer, at)
        sums = plus(sums, of_dealer)
    return sums, left


@inline
def _unsettled(hands: int, dealer: int, end: int) -> Played:
    """Return a round with no payoff, events or showdown, which its luck does not need."""
    return Played(0.0, 0, hands, dealer, end, NO_SHOWDOWN)


@inline
def _without(luck: Luck, left: Vector, cards: np.ndarray, start: int, stop: int) -> Vector:
    """Take the cards from `start` to `stop` out of those left, but never the shoe's last."""
    for position in range(start, min(stop, shoe_size(luck) - 1)):
        left = minus(left, load(luck.taken, card_at(cards, position) * STRIDE))
    return left
