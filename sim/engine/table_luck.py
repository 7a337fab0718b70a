"""The luck of a round at a table of several seats.

A spot's luck is reckoned as if it sat alone. Any four cards of the deal are as random as the first
four, and other seats' cards only change which are left for the draws.
"""

import numpy as np

from ..runtime.jit import inline
from ..runtime.vectors import Vector, filled, load, minus, plus, store
from .luck import Luck, RoundLuck, deal_luck, draws_luck, later_luck, left_before
from .machine import STRIDE
from .round import NO_SHOWDOWN, Played
from .shuffling import card_at
from .table import Table, TableRound, deal_to, face_up


@inline
def table_luck(
    luck: Luck,
    table: Table,
    played: TableRound,
    cards: np.ndarray,
    start: int,
    lane: int,
    rounds_to_come: float,
) -> RoundLuck:
    """Of all the player's spots together. Call it for each round of the lane, in turn."""
    if start + face_up(table) + 1 >= len(luck.inverse):  # The deal may run into the discards.
        return RoundLuck(filled(0), filled(0), filled(0))
    before, of_deal = load(luck.left, left_before(lane, start)), filled(0)
    for seat in range(table.others, table.others + table.spots):
        own, _ = deal_luck(luck, table.machine, deal_to(table, cards, start, seat), before, start)
        of_deal = plus(of_deal, own)
    left = _without(luck, before, cards, start, played.players_draws)
    of_draws, left = _draws_luck(luck, table, played, cards, start, left)
    store(luck.left, left_before(lane, played.end), left)
    later = later_luck(luck, before, start, left, played.end, rounds_to_come * table.spots)
    return RoundLuck(of_deal, of_draws, later)


@inline
def pass_over(luck: Luck, cards: np.ndarray, start: int, end: int, lane: int) -> None:
    """In place of `table_luck`, for a round in which the player had no spot."""
    before = load(luck.left, left_before(lane, start))
    store(luck.left, left_before(lane, end), _without(luck, before, cards, start, end))


@inline
def _draws_luck(
    luck: Luck, table: Table, played: TableRound, cards: np.ndarray, start: int, left: Vector
) -> tuple[Vector, Vector]:
    """The player's draws, then the dealer's once for each spot, and the cards left after all."""
    hole, at = card_at(cards, start + face_up(table)), played.players_draws
    own = Played(0.0, 0, table.hands[0], played.dealer, played.dealers_draws, NO_SHOWDOWN)
    sums, before_dealer = draws_luck(luck, own, hole, cards, at, left, at)
    at = played.dealers_draws
    for hands in table.hands:
        against = Played(0.0, 0, hands, played.dealer, played.end, NO_SHOWDOWN)
        of_dealer, left = draws_luck(luck, against, hole, cards, at, before_dealer, at)
        sums = plus(sums, of_dealer)
    return sums, left


@inline
def _without(luck: Luck, left: Vector, cards: np.ndarray, start: int, stop: int) -> Vector:
    """The cards left once those from `start` to `stop` are out, short of the shoe's last."""
    for position in range(start, min(stop, len(luck.inverse) - 1)):
        left = minus(left, load(luck.taken, card_at(cards, position) * STRIDE))
    return left
