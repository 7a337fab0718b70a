"""Taking the luck out of a round.

With any guess at what positions are worth, a card's luck is

    worth[after this card] - Σ_rank P(rank | the cards left) × worth[after that rank]

Its mean is zero whatever the guess. So a payoff less the luck of its cards has the payoff's own
mean, and with a good guess it hardly varies: it is a martingale control variate.

With a row of `guesses`, that is row · (1 for the card - the shares of the ranks left). The products
are added up lane by lane in a vector, whose lanes are summed once at the end.
"""

from typing import NamedTuple

import numpy as np

from ...tables.game.cards import PIPS, RANKS
from ..runtime.arguments import apart
from ..runtime.jit import inline
from ..runtime.parts import Vector, filled, load, minus, plus, store, times
from .guesses import DEALER_PAGE, Guesses
from .machine import PEEKING, STRIDE, STRIDE_BITS, Machine, strided
from .round import NO_HANDS, Played, deal, first_node, last_hand, other_hands
from .shuffling import Pack, card_at, room_for

ROUNDING = 1e-7  # An allowance for the bias of float32 luck, as a standard error

NEW_SHOE = 0


class Luck(NamedTuple):
    """What a batch needs to reckon luck."""

    guesses: Guesses
    one_card: np.ndarray  # [card]: a vector that is 1 for its rank
    taken: np.ndarray  # [card]: the same, or zeros if cards are put back
    inverse: np.ndarray  # [position]: 1 over the number of cards left
    # Vectors of cards by rank: a new shoe's, then for each lane those left by its last round
    left: np.ndarray
    trail: np.ndarray  # [position]: the node to which the card was dealt


_ONE_CARD = apart(strided(np.identity(len(RANKS), np.float32)))
_NO_CARD = apart(np.zeros_like(_ONE_CARD))


def new_luck(guesses: Guesses, pack: Pack, lanes: int = 1) -> Luck:
    full = np.bincount(pack.cards, minlength=STRIDE).astype(np.float32)
    cards_left = (
        np.full(pack.size, len(pack.cards)) if pack.replaced else np.arange(pack.size, 0, -1)
    )
    return Luck(
        guesses=guesses,
        one_card=_ONE_CARD,
        taken=_NO_CARD if pack.replaced else _ONE_CARD,
        inverse=(1 / cards_left).astype(np.float32),
        left=apart(full[None].repeat(1 + lanes, axis=0).ravel()),
        trail=room_for(pack),
    )


@inline
def card_luck(luck: Luck, row: Vector, card: int, left: Vector, out: int) -> tuple[Vector, Vector]:
    """The luck of a card that is dealt with `out` cards gone, and the cards left after it."""
    lanes = card * STRIDE
    surprise = minus(load(luck.one_card, lanes), _shares(luck, left, out))
    return times(row, surprise), minus(left, load(luck.taken, lanes))


@inline
def draws_luck(
    luck: Luck, played: Played, hole: int, cards: np.ndarray, start: int, left: Vector, out: int
) -> tuple[Vector, Vector]:
    """The same for the cards from `start` to the round's end, short of the shoe's last.

    A card of the dealer's bears on every hand of the player's.
    """
    guesses, sums = luck.guesses, filled(0)
    players_page, dealers_page = hole * guesses.hole_page, _dealers_page(guesses, played.hands)
    others = other_hands(played.hands)
    for drawn in range(min(played.end - start, len(luck.inverse) - 1 - out)):
        node = card_at(luck.trail, start + drawn)
        row = load(guesses.rows, node + (dealers_page if node < PEEKING else players_page))
        if others != NO_HANDS and node < PEEKING:
            row = plus(row, _dealers_rows(guesses, others, node))
        own, left = card_luck(luck, row, card_at(cards, start + drawn), left, out + drawn)
        sums = plus(sums, own)
    return sums, left


class RoundLuck(NamedTuple):
    """Each part has a mean of zero, given the rounds before and the parts before it."""

    deal: Vector
    draws: Vector
    later_rounds: Vector  # What the cards that left the shoe do to those; not given the others


@inline
def round_luck(
    luck: Luck,
    machine: Machine,
    played: Played,
    cards: np.ndarray,
    start: int,
    lane: int,
    rounds_to_come: float,
) -> RoundLuck:
    """Of a round through a shoe. Call it for each round of the lane, in turn."""
    out = start + 3 + machine.hole_card
    if out >= len(luck.inverse):  # The deal itself may run into the discards.
        return RoundLuck(filled(0), filled(0), filled(0))
    before = load(luck.left, left_before(lane, start))
    of_deal, left = deal_luck(luck, machine, deal(cards, start), before, start)
    of_draws, left = draws_luck(luck, played, card_at(cards, start + 3), cards, out, left, out)
    store(luck.left, left_before(lane, played.end), left)
    later = later_luck(luck, before, start, left, played.end, rounds_to_come)
    return RoundLuck(of_deal, of_draws, later)


@inline
def later_luck(
    luck: Luck, before: Vector, start: int, left: Vector, end: int, bets_to_come: float
) -> Vector:
    """What a round's cards do to later bets. The shares of the ranks left are a martingale too."""
    after = _shares(luck, left, min(end, len(luck.inverse) - 1))
    effects = times(load(luck.guesses.rows, luck.guesses.effects), filled(bets_to_come))
    return times(effects, minus(after, _shares(luck, before, start)))


@inline
def left_before(lane: int, start: int) -> int:
    """Where `left` has the cards for the lane's round that starts at `start`."""
    return (1 + lane) * STRIDE if start else NEW_SHOE


@inline
def deal_luck(
    luck: Luck, machine: Machine, dealt: tuple[int, int, int, int], left: Vector, out: int
) -> tuple[Vector, Vector]:
    """No choice comes between these cards, so they may be taken in the machine's order."""
    guesses, rows = luck.guesses, luck.guesses.rows
    first, upcard, second, hole = dealt
    sums, left = card_luck(luck, load(rows, guesses.upcard), upcard, left, out)
    if machine.hole_card:
        out += 1
        own, left = card_luck(luck, load(rows, guesses.holes + upcard * STRIDE), hole, left, out)
        sums = plus(sums, own)
    row = guesses.firsts + (upcard * len(PIPS) + hole) * STRIDE
    of_first, left = card_luck(luck, load(rows, row), first, left, out + 1)
    row = hole * guesses.hole_page + first_node(machine, first, upcard, hole)
    of_second, left = card_luck(luck, load(rows, row), second, left, out + 2)
    return plus(sums, plus(of_first, of_second)), left


@inline
def _shares(luck: Luck, left: Vector, out: int) -> Vector:
    return times(left, filled(luck.inverse[np.uint64(out)]))


@inline
def _dealers_page(guesses: Guesses, hands: int) -> int:
    return guesses.dealers + (last_hand(hands) >> STRIDE_BITS) * DEALER_PAGE


@inline
def _dealers_rows(guesses: Guesses, hands: int, node: int) -> Vector:
    row = filled(0)
    while hands != NO_HANDS:
        row = plus(row, load(guesses.rows, _dealers_page(guesses, hands) + node))
        hands = other_hands(hands)
    return row
