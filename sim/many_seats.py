"""Whole shoes dealt to several seats, for a player who counts or one who does not."""

from dataclasses import dataclass

import numpy as np

from ..tables import Rules
from ..tables.strategy.policy import Policy
from .counting.counter import Counter, counters_guesses, insurance_luck, insurance_payoff_of
from .counting.seated import Player, deal_seats, refuse_small_shoe, seat_player
from .counting.wonging import Visits, Wonger, new_wonger, sits_out, time_away
from .engine.dealing import GROUPS, Dealing, Shoes, advance, new_shoes, rounds_to_come
from .engine.guesses import Guesses, guesses_for
from .engine.insuring import insuring_luck
from .engine.luck import Luck, new_luck
from .engine.outcomes import Outcomes, blank_outcomes, bonuses_of, record_outcome
from .engine.seats import Seating, Seats, deal_to, face_up, seats_luck
from .engine.tally import across_keys, blank_sums, filled_tally, pair_moments, record, record_luck
from .runtime.arguments import zeros_apart
from .runtime.batches import Arrays
from .runtime.jit import inline, kernel
from .runtime.parts import plus, total
from .runtime.streams import Key


@dataclass(frozen=True)
class SeatsBatch:
    """Rounds dealt from new shoes. Calling it returns what `play` does."""

    rules: Rules
    player: Player
    seating: Seating
    dealing: Dealing
    adjust: bool
    rounds: int
    key: Key
    visits: Visits | None = None

    def __call__(self) -> Arrays:
        shoes = new_shoes(self.rules, self.dealing, self.rounds, self.key)
        luck = new_luck(self._guesses(), shoes.pack, len(shoes.lanes)) if self.adjust else None
        seats, counter, places = seat_player(self.rules, self.player, self.seating, shoes)
        wonger = new_wonger(self.rules, self.visits, counter, shoes)
        arrays = play(seats, counter, places, shoes, self.rounds, luck, wonger)
        refuse_small_shoe(shoes, self.seating)
        return arrays

    def _guesses(self) -> Guesses:
        if isinstance(self.player, Policy):
            return guesses_for(self.rules, self.player)
        return counters_guesses(self.rules, self.player)


def play(
    seats: Seats,
    counter: Counter | None,
    places: np.ndarray,
    shoes: Shoes,
    rounds: int,
    luck: Luck | None = None,
    wonger: Wonger | None = None,
) -> Arrays:
    """Deal rounds. Return a `Tally`'s arrays, then the `across_keys` and the `pair_moments`."""
    sums = blank_sums(1 if counter is None else len(counter.scale.counts))
    outcomes = blank_outcomes(seats.machine, rounds, seats.spots)
    squares = zeros_apart(GROUPS, float)
    trail = None if luck is None else luck.trail
    _play_shoes_to_seats(
        seats, counter, shoes, places, rounds, sums, outcomes, squares, luck, trail, wonger
    )
    away = time_away(wonger)
    tally = filled_tally(shoes, seats.machine, sums, outcomes, away)
    across = across_keys(sums[: tally.groups], away)
    return *tally, across, pair_moments(sums, squares[: tally.groups])


@kernel
def _play_shoes_to_seats(
    seats: Seats,
    counter: Counter | None,
    shoes: Shoes,
    places: np.ndarray,
    rounds: int,
    sums: np.ndarray,
    outcomes: Outcomes,
    squares: np.ndarray,
    luck: Luck | None,
    trail: np.ndarray | None,
    wonger: Wonger | None,
) -> None:
    """Deal `rounds` rounds, and add those played to `sums`, `outcomes` and `squares[group]`.

    `sums` is keyed by the count's level at the bet, and `squares` sums each spot's squared payoff.
    `places[lane, position]` is the count before each card, as a place in the counter's look-up.
    """
    for rounds_left in range(rounds, 0, -len(shoes.lanes)):
        for turn in range(min(rounds_left, len(shoes.lanes))):
            lane = shoes.lanes[turn]
            cards = shoes.cards[turn]
            lane_places = places[turn]
            if wonger is not None and sits_out(wonger, counter, shoes, turn, lane_places, luck):  # type: ignore
                continue
            level, payoff, spot_squares, events, played = deal_seats(
                seats, counter, shoes, lane, cards, lane_places, trail
            )
            record(sums, level, lane.group, payoff)
            bonuses = 0
            for hands in seats.hands:
                bonuses += bonuses_of(outcomes, hands, played.dealer)
            record_outcome(outcomes, events, payoff, bonuses)
            squares[lane.group] += spot_squares
            if luck is not None:
                level_luck = _insurance_luck(
                    luck, seats, counter, cards, lane_places, lane.dealt, turn, played.dealer
                )
                to_come = rounds_to_come(shoes, lane)
                parts = seats_luck(luck, seats, played, cards, lane.dealt, turn, to_come)
                level_luck += total(plus(parts.deal, parts.draws))
                record_luck(sums, level, lane.group, level_luck, total(parts.later_rounds))
            advance(lane, played.end)


@inline
def _insurance_luck(
    luck: Luck,
    seats: Seats,
    counter: Counter | None,
    cards: np.ndarray,
    places: np.ndarray,
    start: int,
    lane: int,
    dealer: int,
) -> float:
    """Return the luck of all the spots' insurance."""
    seat_count = seats.others + seats.spots
    all_spots = 0.0
    if counter is not None:
        for hands in seats.hands:
            payoff = insurance_payoff_of(counter, cards, places, start, seat_count, hands, dealer)
            all_spots += insurance_luck(luck, counter, cards, start, seat_count, lane, payoff)
    elif seats.insuring.ever:
        dealt = deal_to(seats, cards, start, 0)
        hole_at = start + face_up(seats)
        all_spots = seats.spots * insuring_luck(luck, seats.insuring, dealt, start, hole_at, lane)
    return all_spots
