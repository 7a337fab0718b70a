"""Taking the luck out of a round.

With any guess at what positions are worth, a card's luck is

    worth[after this card] - Σ_rank P(rank | the cards left) × worth[after that rank]

Its mean is zero whatever the guess. So a payoff less the luck of its cards has the payoff's own
mean, and with a good guess it hardly varies: it is a martingale control variate.

With a row of `guesses`, that is row · (1 for the card - the shares of the ranks left). The products
are added up rank by rank in a vector, whose items are summed once at the end.
"""

from typing import NamedTuple

import numpy as np

from ...tables.game.cards import PIPS, RANKS
from ..runtime.arguments import apart
from ..runtime.jit import inline
from ..runtime.parts import Vector, filled, load, minus, plus, store, times
from .guesses import DEALER_PAGE, ZERO_ROW, Guesses
from .machine import PEEKING, STRIDE, STRIDE_BITS, Machine, strided
from .round import NO_HANDS, Played, deal, first_node, last_hand, other_hands
from .shuffling import Pack, card_at, room_for

ROUNDING = 1e-7  # An allowance for the bias of float32 luck, as a standard error

NEW_SHOE = 0  # The place in `Luck.left` of a full shoe's cards

_USUAL_DRAWS = 3  # Nine rounds in ten draw no more cards than this after the deal.
_NO_CARD = len(RANKS)  # In place of a card that was not dealt. Its vectors are zeros.


class Luck(NamedTuple):
    """What a batch needs to reckon luck."""

    guesses: Guesses
    one_card: np.ndarray  # [card]: a vector that is 1 for its rank
    taken: np.ndarray  # [card]: the same, or zeros if cards are put back
    inverse: np.ndarray  # [position]: 1 over the number of cards left
    # Vectors of cards by rank: a new shoe's, then for each lane those left by its last round
    left: np.ndarray
    trail: np.ndarray  # [position]: the node to which the card was dealt


_ONE_CARD = apart(strided(np.eye(_NO_CARD + 1, len(RANKS), dtype=np.float32)))
_NONE_TAKEN = apart(np.zeros_like(_ONE_CARD))


def new_luck(guesses: Guesses, pack: Pack, lanes: int = 1) -> Luck:
    full_shoe = np.bincount(pack.cards, minlength=STRIDE).astype(np.float32)
    if pack.replaced:
        cards_left = np.full(pack.size, len(pack.cards))
    else:
        cards_left = np.arange(pack.size, 0, -1)
    return Luck(
        guesses=guesses,
        one_card=_ONE_CARD,
        taken=_NONE_TAKEN if pack.replaced else _ONE_CARD,
        inverse=(1 / cards_left).astype(np.float32),
        left=apart(full_shoe[None].repeat(1 + lanes, axis=0).ravel()),
        trail=room_for(pack),
    )


@inline
def shoe_size(luck: Luck) -> int:
    return len(luck.inverse)  # It has an item for each card.


@inline
def node_at(luck: Luck, position: int) -> int:
    """Return the node to which the card at this position was dealt."""
    return luck.trail[np.uint64(position)]


@inline
def card_luck(luck: Luck, row: Vector, card: int, left: Vector, out: int) -> tuple[Vector, Vector]:
    """Return the luck of a card that is dealt with `out` cards gone, and the cards then left."""
    place = card * STRIDE
    surprise = minus(load(luck.one_card, place), _shares(luck, left, out))
    return times(row, surprise), minus(left, load(luck.taken, place))


@inline
def draws_luck(
    luck: Luck, played: Played, hole: int, cards: np.ndarray, start: int, left: Vector, out: int
) -> tuple[Vector, Vector]:
    """Return the luck of the cards from `start` to the round's end, and the cards then left.

    `out` cards are gone before the first. The shoe's last card is certain, so it has no luck.
    """
    return _add_draws(luck, played, hole, cards, start, left, out, filled(0))


@inline
def _add_draws(
    luck: Luck,
    played: Played,
    hole: int,
    cards: np.ndarray,
    start: int,
    left: Vector,
    out: int,
    sums: Vector,
) -> tuple[Vector, Vector]:
    """Add `draws_luck` to `sums`. A card of the dealer's bears on every hand of the player's."""
    guesses = luck.guesses
    others = other_hands(played.hands)
    for drawn in range(min(played.end - start, shoe_size(luck) - 1 - out)):
        node = node_at(luck, start + drawn)
        row = load(guesses.rows, row_place(guesses, node, hole, played.hands))
        if others != NO_HANDS and node < PEEKING:  # The dealer's card, after a split
            row = plus(row, _dealers_rows(guesses, others, node))
        of_card, left = card_luck(luck, row, card_at(cards, start + drawn), left, out + drawn)
        sums = plus(sums, of_card)
    return sums, left


@inline
def _shoe_draws_luck(
    luck: Luck, played: Played, hole: int, cards: np.ndarray, start: int, left: Vector
) -> tuple[Vector, Vector]:
    """Return `draws_luck` for a round through a shoe, with fewer branches to mispredict.

    The usual number of draws is always reckoned, and one that was not dealt adds zeros.
    """
    sums = filled(0)
    if other_hands(played.hands) == NO_HANDS and start + _USUAL_DRAWS < shoe_size(luck):
        for _ in range(_USUAL_DRAWS):
            is_dealt = start < played.end
            place = row_place(luck.guesses, node_at(luck, start), hole, played.hands)
            row = load(luck.guesses.rows, place if is_dealt else ZERO_ROW)
            card = card_at(cards, start)
            of_card, left = card_luck(luck, row, card if is_dealt else _NO_CARD, left, start)
            sums = plus(sums, of_card)
            start += 1
    return _add_draws(luck, played, hole, cards, start, left, start, sums)


class RoundLuck(NamedTuple):
    """A round's luck, in parts that each have a mean of zero, whatever the earlier rounds were."""

    deal: Vector
    draws: Vector  # This part's mean is zero whatever the deal was, too.
    later_rounds: Vector  # The effect of the round's cards on the rest of the shoe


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
    """Return the luck of a round through a shoe. Call it for each round of the lane, in turn."""
    out = start + 3 + machine.hole_card  # Cards gone after the deal
    if out >= shoe_size(luck):  # The deal itself may run into the discards.
        return RoundLuck(filled(0), filled(0), filled(0))
    before = load(luck.left, left_before(lane, start))
    of_deal, left = deal_luck(luck, machine, deal(cards, start), before, start)
    hole = card_at(cards, start + 3)
    of_draws, left = _shoe_draws_luck(luck, played, hole, cards, out, left)
    store(luck.left, left_before(lane, played.end), left)  # For the lane's next round
    later = later_luck(luck, before, start, left, played.end, rounds_to_come)
    return RoundLuck(of_deal, of_draws, later)


@inline
def later_luck(
    luck: Luck, before: Vector, start: int, left: Vector, end: int, bets_to_come: float
) -> Vector:
    """Return what a round's cards do to the worth of later bets.

    Its mean is zero, since the shares of the ranks left are a martingale too.
    """
    after = _shares(luck, left, min(end, shoe_size(luck) - 1))
    effects = times(load(luck.guesses.rows, luck.guesses.effects), filled(bets_to_come))
    return times(effects, minus(after, _shares(luck, before, start)))


@inline
def left_before(lane: int, start: int) -> int:
    """Return where `Luck.left` has the cards for the lane's round that starts at `start`."""
    return (1 + lane) * STRIDE if start else NEW_SHOE


@inline
def deal_luck(
    luck: Luck, machine: Machine, dealt: tuple[int, int, int, int], left: Vector, out: int
) -> tuple[Vector, Vector]:
    """Return the luck of a round's deal, and the cards left after it.

    No choice comes between these cards, so they may be taken in the machine's order.
    """
    guesses = luck.guesses
    rows = guesses.rows
    first, upcard, second, hole = dealt
    sums, left = card_luck(luck, load(rows, guesses.upcard), upcard, left, out)
    if machine.hole_card:
        out += 1
        place = guesses.holes + upcard * STRIDE
        of_hole, left = card_luck(luck, load(rows, place), hole, left, out)
        sums = plus(sums, of_hole)
    place = guesses.firsts + (upcard * len(PIPS) + hole) * STRIDE
    of_first, left = card_luck(luck, load(rows, place), first, left, out + 1)
    place = hole * guesses.hole_page + first_node(machine, first, upcard, hole)
    of_second, left = card_luck(luck, load(rows, place), second, left, out + 2)
    return plus(sums, plus(of_first, of_second)), left


@inline
def _shares(luck: Luck, left: Vector, out: int) -> Vector:
    """Return each rank's share of the cards left."""
    return times(left, filled(luck.inverse[np.uint64(out)]))


@inline
def row_place(guesses: Guesses, node: int, hole: int, hands: int) -> int:
    """Return where a node's row is. The dealer's nodes are below PEEKING."""
    dealers_page = _dealers_page(guesses, hands)
    players_page = hole * guesses.hole_page
    return node + (dealers_page if node < PEEKING else players_page)


@inline
def _dealers_page(guesses: Guesses, hands: int) -> int:
    """Return where the dealer's rows start, against the last of these hands."""
    return guesses.dealers + (last_hand(hands) >> STRIDE_BITS) * DEALER_PAGE


@inline
def _dealers_rows(guesses: Guesses, hands: int, node: int) -> Vector:
    """Sum the rows that one of the dealer's nodes has against each of these hands."""
    row = filled(0)
    while hands != NO_HANDS:
        row = plus(row, load(guesses.rows, _dealers_page(guesses, hands) + node))
        hands = other_hands(hands)
    return row
