"""A round at a table of several seats, which all face one dealer's hand.

Each seat gets a card, then the dealer the upcard, then each seat its second, and last comes any
hole card. All but that one are face up. The other players sit ahead, and so draw first. With one
seat this is the round of `round.py`, card for card.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...tables.game.cards import ACE, RANKS, TEN
from ...tables.game.definition import (
    surrenders_before_peek,
)
from ...tables.game.rules import Rules
from ...tables.strategy.policy import Policy
from ..runtime.cache_lines import apart
from ..runtime.jit import inline
from .insuring import Insuring, insuring_of
from .machine import SPLIT, Machine, build_machine, showdown
from .round import (
    NO_HANDS,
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


class Table(NamedTuple):
    machine: Machine  # The player's
    others_machine: Machine
    spots: int
    others: int
    chooses_early: np.ndarray  # [upcard]: whether a first choice comes before a peek that matters
    hands: np.ndarray  # [spot]: its packed endings in the last round
    insuring: Insuring


class TableRound(NamedTuple):
    """The positions at which a round's draws start, and how the dealer ends."""

    players_draws: int
    dealers_draws: int
    end: int
    dealer: int


def new_table(rules: Rules, machine: Machine, seating: Seating) -> Table:
    policy = seating.others_policy
    early = [upcard in (ACE, TEN) and surrenders_before_peek(rules, upcard) for upcard in RANKS]
    return Table(
        machine=machine,
        others_machine=machine if policy is None else build_machine(rules, policy),
        spots=seating.spots,
        others=seating.others,
        chooses_early=np.array(early),
        hands=apart(np.zeros(seating.spots, np.int64)),
        insuring=insuring_of(rules),
    )


@inline
def play_table(
    table: Table, cards: np.ndarray, start: int, view: View | None, trail: Trail
) -> TableRound:
    """Deal the round that starts at `start`, and fill `table.hands`."""
    machine, basic = table.machine, table.others_machine
    at = dealt = start + face_up(table) + machine.hole_card
    live = False
    for seat in range(table.others):
        first, upcard, second, hole = deal_to(table, cards, start, seat)
        node = first_node(basic, first, upcard, hole)
        hand = move(basic, node, second, at, None)
        _, waits, at = _play_seat(basic, hand, node, cards, at, None, None)
        live |= waits
    players_draws = at
    for spot in range(table.spots):
        first, upcard, second, hole = deal_to(table, cards, start, table.others + spot)
        # No seat draws before the peek, so an early surrender cannot go by another's draws.
        seen = dealt if table.chooses_early[upcard] else at
        node = first_node(machine, first, upcard, hole)
        hand = move(machine, node, second, seen, view)
        hands, waits, at = _play_seat(machine, hand, node, cards, at, view, trail)
        table.hands[spot] = hands
        live |= waits
    _, upcard, _, hole = deal_to(table, cards, start, 0)
    dealer, end = end_round(machine, upcard, hole, live, cards, at, trail)
    return TableRound(players_draws, at, end, dealer)


@inline
def face_up(table: Table) -> int:
    """How many cards of the deal are shown. Any hole card is the next."""
    return 2 * (table.others + table.spots) + 1


@inline
def deal_to(table: Table, cards: np.ndarray, start: int, seat: int) -> tuple[int, int, int, int]:
    """A seat's first card, the upcard, the seat's second, and any hole card."""
    upcard_at = start + table.others + table.spots
    return (
        card_at(cards, start + seat),
        card_at(cards, upcard_at),
        card_at(cards, upcard_at + 1 + seat),
        card_at(cards, start + face_up(table)),
    )


@inline
def settle_spot(machine: Machine, hands: int, dealer: int) -> tuple[float, int]:
    """The payoff and the events of one spot, split or not."""
    if other_hands(hands) != NO_HANDS:
        return settle_split(machine, hands, dealer)
    result = showdown(last_hand(hands), dealer)
    return machine.payoffs[result], np.int64(machine.events[result])  # type: ignore


@inline
def _play_seat(
    machine: Machine,
    hand: int,
    dealt: int,
    cards: np.ndarray,
    at: int,
    view: View | None,
    trail: Trail,
) -> tuple[int, bool, int]:
    """The seat's hands, whether any waits for the dealer, and the next `at`."""
    if hand == SPLIT:
        return play_split(machine, dealt, cards, at, view, trail)
    hand, at = play_hand(machine, hand, cards, at, view, trail)
    return with_hand(NO_HANDS, hand), hand < machine.settled, at
