"""A lane's next round dealt to several seats, for a player who counts or one who does not."""

from typing import Any, NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.counting.indices import Counted
from ...tables.strategy.policy import Policy
from ..engine.dealing import Shoes, is_spent, reshuffle, was_shuffled
from ..engine.insuring import settle_insurance
from ..engine.machine import build_machine
from ..engine.round import Trail
from ..engine.seats import (
    Seating,
    Seats,
    SeatsRound,
    deal_to,
    face_up,
    new_seats,
    play_seats,
    settle_spot,
)
from ..runtime.jit import inline
from .counter import (
    Counter,
    build_counter,
    count_more,
    count_new_shoe,
    insurance_payoff_of,
    level_of,
    new_places,
    view_of,
)

Player = Policy | Counted


class Settled(NamedTuple):
    """What the player's spots come to in a round, each with a bet of 1."""

    level: int  # Of the count before the deal, or 0 if none is kept
    payoff: float  # With any insurance
    squares: float  # The sum of the squares of the spots' own payoffs
    events: int
    played: SeatsRound


def seat_player(
    rules: Rules, player: Player, seating: Seating, shoes: Shoes
) -> tuple[Seats, Counter | None, np.ndarray]:
    """Seat the player. Returns the seats, any counter, and its places by lane."""
    if isinstance(player, Policy):
        counter = None
        machine = build_machine(rules, player)
    else:
        counter = build_counter(rules, player)
        machine = counter.machine
    return new_seats(rules, machine, seating), counter, new_places(counter, shoes)


def refuse_small_shoe(shoes: Shoes, seating: Seating) -> None:
    if shoes.totals["too_small"].any():
        raise InputError(
            f"one round for {seating.seats} seats took more than the shoe's {shoes.pack.size} "
            "cards: seat fewer, or give a larger shoe"
        )


@inline
def deal_seats(
    seats: Seats,
    counter: Counter | None,
    shoes: Shoes,
    lane: Any,
    cards: np.ndarray,
    places: np.ndarray,
    trail: Trail,
) -> Settled:
    """Play a lane's next round, shuffling first if that is due."""
    if is_spent(shoes, lane):
        reshuffle(shoes, lane, cards)
        if counter is not None:
            count_new_shoe(counter, lane, cards, places)
    while True:
        ready = lane.ready
        if counter is None:
            played = play_seats(seats, cards, lane.dealt, None, trail)
        else:
            view = view_of(counter, cards, places, lane.dealt + face_up(seats))
            played = play_seats(seats, cards, lane.dealt, view, trail)
        has_all_discards = ready >= shoes.pack.size + lane.dealt
        if has_all_discards and played.end > ready:
            shoes.totals[0].too_small = True
            break
        if was_shuffled(shoes, lane, cards, played.end):
            break
        if counter is not None:
            count_more(counter, shoes, lane, cards, places, ready)
    return _settle(seats, counter, cards, places, lane.dealt, played)


@inline
def _settle(
    seats: Seats,
    counter: Counter | None,
    cards: np.ndarray,
    places: np.ndarray,
    start: int,
    played: SeatsRound,
) -> Settled:
    """Add up the player's spots, with any insurance."""
    payoff = 0.0
    squares = 0.0
    events = 0
    taken = seats.others + seats.spots
    for spot in range(seats.spots):
        hands = seats.hands[spot]
        won, spot_events = settle_spot(seats.machine, hands, played.dealer)
        if counter is not None:
            won += insurance_payoff_of(counter, cards, places, start, taken, hands, played.dealer)
        elif seats.insuring.ever:
            dealt = deal_to(seats, cards, start, seats.others + spot)
            won += settle_insurance(seats.insuring, dealt, hands, played.dealer)
        payoff += won
        squares += won * won
        events |= spot_events
    level = 0
    if counter is not None:
        level = level_of(counter, places, start)
    return Settled(level, payoff, squares, events, played)
