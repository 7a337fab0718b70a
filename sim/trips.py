"""Trips: a number of rounds from a new shoe, on a bankroll that may run out. Money is in units."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..tables import Rules
from ..tables.counting.betting import Ramp
from .counting.counter import Counter
from .counting.seated import Player, deal_seats, refuse_small_shoe, seat_player
from .counting.wonging import Visits, Wonger, new_wonger, walks_away, watch
from .engine.dealing import Dealing, Shoes, advance, new_shoes
from .engine.seats import TIE, Seating, Seats
from .runtime.batches import Arrays
from .runtime.jit import inline, kernel
from .runtime.streams import Key


class Stakes(NamedTuple):
    bets: np.ndarray  # [level]: on each spot
    bankroll: float  # It may be infinite.


def is_ruined(money: np.ndarray) -> np.ndarray:
    """Whether the money no longer covers one unit."""
    return money < 1 - TIE


_is_ruined = inline(is_ruined)


@dataclass(frozen=True)
class TripBatch:
    """Trips that are played when this is called.

    It returns `won[trip, stop]`, the net result by each stop, and `has_bet[trip]`.
    """

    rules: Rules
    player: Player
    seating: Seating
    dealing: Dealing
    ramp: Ramp
    bankroll: float
    stops: tuple[int, ...]  # Numbers of rounds, rising to the whole trip's
    trips: int
    key: Key
    visits: Visits | None = None

    def __call__(self) -> Arrays:
        shoes = new_shoes(self.rules, self.dealing, 1, self.key)
        seats, counter, places = seat_player(self.rules, self.player, self.seating, shoes)
        bets = self.ramp.at(np.zeros(1) if counter is None else counter.scale.counts)
        stakes = Stakes(bets, self.bankroll)
        wonger = new_wonger(self.rules, self.visits, counter, shoes)
        stops = np.array(self.stops)
        won = np.zeros((self.trips, len(stops)))
        has_bet = np.zeros(self.trips, np.bool_)
        _play_trips(seats, counter, wonger, shoes, places[0], stakes, stops, won, has_bet)
        refuse_small_shoe(shoes, self.seating)
        return won, has_bet


@kernel
def _play_trips(
    seats: Seats,
    counter: Counter | None,
    wonger: Wonger | None,
    shoes: Shoes,
    places: np.ndarray,
    stakes: Stakes,
    stops: np.ndarray,
    won: np.ndarray,
    has_bet: np.ndarray,
) -> None:
    """Fill `won` and `has_bet`, dealing from the first lane. Overwrites the counter's `places`."""
    lane = shoes.lanes[0]
    cards = shoes.cards[0]
    for trip in range(len(won)):
        lane.dealt = shoes.dealing.cut  # So that it is shuffled
        net = 0.0
        rounds = 0
        for stop in range(len(stops)):
            while rounds < stops[stop] and not _is_ruined(stakes.bankroll + net):  # type: ignore
                if wonger is not None:
                    if walks_away(wonger, counter, shoes, 0, places):  # type: ignore
                        rounds += wonger.walk
                        continue
                    if not wonger.is_seated[0]:
                        watch(wonger, counter, shoes, 0, places)  # type: ignore
                        rounds += 1
                        continue
                settled = deal_seats(seats, counter, shoes, lane, cards, places, None)
                advance(lane, settled.played.end)
                bet = min(stakes.bets[settled.level], (stakes.bankroll + net) / seats.spots)
                net += bet * settled.payoff
                has_bet[trip] |= bet > 0
                rounds += 1
            won[trip, stop] = net
