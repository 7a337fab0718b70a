"""The chance of each of the dealer's endings, for many sets of cards taken from one shoe.

Order does not change the chance of a set of cards. So the dealer ends with a multiset d with chance

    orderings(d) × Π_r ff(s_r, d_r) / ff(N, n)

where s counts the N cards left by rank, d has n cards, and ff is the falling factorial. A split
needs the chance that k more cards of the pair's rank p then follow, summed over k with weights w.
That changes only the last factor, which still depends on no more of d than its shape, n and d_p:

    tail(n, d_p) = Σ_k w_k ff(s_p - d_p, k) / ff(N, n + k)

The dealer's first draw must fit the sight, so each chance is joint with that. Every step works
on a whole row of shoes, one in each lane.

The multisets d depend on the rules alone, and `final_hands` lays them out once. `find_chances` then
multiplies them out for any shoes.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from ...sim.runtime.arguments import zeros_apart
from ...sim.runtime.jit import inline, kernel, outline
from ...sim.runtime.parts import VECTOR_SIZE, larger, minus, over, plus, row, row_of, set_row, times
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import ACE, RANKS, TEN, Cards
from ...tables.game.dealer import (
    DEALER_ENDINGS,
    FIRST_UPCARD,
    HIGHER_BUST,
    DealerMoves,
    dealer_moves,
)
from ...tables.game.rules import Rules, in_any_shoe, is_infinite
from ...tables.game.sights import Sights, sights_of
from ...tables.game.states import states_of

REMAINDER = DEALER_ENDINGS.index(HIGHER_BUST)  # The ending that takes in those not listed

# A set of cards is coded as one number, with a digit in this base for each rank's count.
_BITS = 4
BASE = 2**_BITS  # The dealer draws fewer cards than this.
_CARD = BASE ** np.array(RANKS, np.int64)  # [rank]: the code of one such card
_TWO = RANKS[0]
_LOW_CARDS = int((BASE - 1) * _CARD[[ACE, _TWO]].sum())  # The digits of aces and twos


class FinalHands(NamedTuple):
    """Every set of draws that the dealer can finish with, in order of sight and then of ending.

    The first draw is the hole card, which must fit the sight. Under `REMAINDER` are those first
    draws alone: together they are all that can happen, and the other endings are taken from that.

    Each set is cut into two parts: its aces and twos, and the rest. There are few such parts, so
    each one's product is worked out once, from that of the part with one card less.
    """

    first_part: np.ndarray  # [sight], and one more for the end
    parts: np.ndarray  # [part]: the shorter part, the rank added, and how many of it that one has
    first_hand: np.ndarray  # [sight, ending], and one more for the end
    # These four are [pair's rank, hand]. Within an ending, hands are in order of their shape,
    # which is coded as BASE × n + d_p.
    low: np.ndarray  # Its aces and twos, as one of the sight's parts, from 1. 0 is no cards.
    high: np.ndarray  # Its other cards, likewise
    orderings: np.ndarray
    closes: np.ndarray  # Its shape if it is the last of that shape, or else 0
    most: np.ndarray  # [rank, sight, cards]: the most of the rank in a hand of that size
    longest: np.ndarray  # [sight]: the most cards


def final_hands(rules: Rules, wanted: Sequence[int]) -> FinalHands:
    """Lay out the dealer's final hands for the `wanted` sights.

    Busts are many, so those that pay alike are left to the remainder.
    """
    payoffs = states_of(rules).payoffs
    differs = (payoffs != payoffs[:, [REMAINDER]]).any(axis=0)
    listed = differs | [not ending.bust for ending in DEALER_ENDINGS]
    moves = dealer_moves(in_any_shoe(rules))
    return _lay_out(moves, tuple(listed.tolist()), sights_of(rules), tuple(wanted))


def draws_ending_in(rules: Rules, listed: np.ndarray) -> tuple[np.ndarray, ...]:
    """List the sight, counts by rank and orderings of each set of draws with a `listed[ending]`."""
    all_sights = sights_of(rules)
    moves = np.array(dealer_moves(rules))
    wanted = np.arange(len(all_sights))
    sights, endings, codes, orderings = _enumerate_draws(moves, all_sights, wanted, listed)
    counts = codes[:, None] // _CARD % BASE
    kept = (endings != REMAINDER) | (counts.sum(axis=1) > 1)  # No first draw alone is a bust.
    return sights[kept], counts[kept], orderings[kept]


@lru_cache(maxsize=32)
def _lay_out(
    moves: DealerMoves, listed: tuple[bool, ...], all_sights: Sights, wanted: tuple[int, ...]
) -> FinalHands:
    sights, endings, codes, orderings = _enumerate_draws(
        np.array(moves), all_sights, np.array(wanted), np.array(listed)
    )
    # Each count stands one place late, so that the running sum gives where each ending starts.
    by_ending = np.zeros((len(all_sights), len(listed) + 1), np.uint32)
    np.add.at(by_ending, (sights, endings + 1), np.uint32(1))
    first_hand = by_ending.cumsum(dtype=np.uint32).reshape(by_ending.shape)

    counts = codes // _CARD[:, None] % BASE  # [rank, hand]
    sizes = counts.sum(axis=0)
    most = np.zeros((len(RANKS), len(first_hand) * BASE), np.int64)
    for rank in RANKS:
        np.maximum.at(most[rank], sights * BASE + sizes, counts[rank])
    longest = np.zeros(len(first_hand), np.int64)
    np.maximum.at(longest, sights, sizes)

    # For each rank, sort the hands into runs that share a sight, an ending and a shape.
    shapes = BASE * sizes + counts
    runs = ((sights * len(listed) + endings) * BASE**2 + shapes).astype(np.uint32)
    order = runs.argsort(kind="stable")
    runs = np.take_along_axis(runs, order, axis=1)
    ends_run = np.diff(runs, append=0) != 0
    sorted_shapes = runs % BASE**2

    codes_by_sight = np.split(codes, first_hand[1:, 0])
    parts, low, high = zip(*map(_cut_into_parts, codes_by_sight), strict=True)
    return FinalHands(
        first_part=np.cumsum([0, *map(len, parts)], dtype=np.uint32),
        parts=np.array([*chain(*parts)], np.uint16),
        first_hand=first_hand,
        low=np.array([*chain(*low)], np.uint16)[order],
        high=np.array([*chain(*high)], np.uint16)[order],
        orderings=orderings[order],
        closes=np.where(ends_run, sorted_shapes, 0).astype(np.uint8),
        most=most.reshape(len(RANKS), -1, BASE),
        longest=longest,
    )


def _enumerate_draws(
    moves: np.ndarray, all_sights: Sights, wanted: np.ndarray, listed: np.ndarray
) -> tuple[np.ndarray, ...]:
    """List the sight, ending, code and orderings of each hand whose ending is `listed`, in order.

    Each pass of the loop merges the orderings of equal hands, and deals every card to those that
    must draw.
    """
    # A hand is one number: its place in an array [sight, state, code], which is never made.
    shape = len(all_sights), len(moves), BASE ** len(RANKS)
    places, holes = np.nonzero(all_sights.holes[wanted])
    sights = wanted[places]
    orderings = np.ones(len(holes))
    first_draws = np.ravel_multi_index((sights, REMAINDER, _CARD[holes]), shape)
    finished: list[tuple[np.ndarray, np.ndarray]] = [(first_draws, orderings)]

    states = moves[FIRST_UPCARD + all_sights.upcards[sights], holes]
    hands = np.ravel_multi_index((sights, states, _CARD[holes]), shape)
    while len(hands):
        hands, merged_into = np.unique(hands, return_inverse=True)
        orderings = np.bincount(merged_into, orderings)
        states = np.unravel_index(hands, shape)[1]
        draws = states >= FIRST_UPCARD  # The lower states are the endings.
        kept = ~draws & listed.take(states, mode="clip")  # Those that draw lie past its end.
        finished.append((hands[kept], orderings[kept]))
        sight, state, code = (part[:, None] for part in np.unravel_index(hands[draws], shape))
        hands = np.ravel_multi_index((sight, moves[state[:, 0]], code + _CARD), shape).ravel()
        orderings = orderings[draws].repeat(len(RANKS))

    hands, orderings = map(np.concatenate, zip(*finished, strict=True))
    order = hands.argsort()
    return *np.unravel_index(hands[order], shape), orderings[order]


def _cut_into_parts(codes: np.ndarray) -> tuple[list[tuple[int, int, int]], list[int], list[int]]:
    """Make the `parts`, `low` and `high` of `FinalHands`, for the hands of one sight."""
    numbers = {0: 0}  # By the part's code
    parts = []

    def number(code: int) -> int:
        if code not in numbers:
            rank = (code.bit_length() - 1) // _BITS
            shorter = code - BASE**rank
            parts.append((number(shorter), rank, shorter // BASE**rank))
            numbers[code] = len(parts)
        return numbers[code]

    low = [number(code) for code in (codes & _LOW_CARDS).tolist()]
    high = [number(code) for code in (codes & ~_LOW_CARDS).tolist()]
    return parts, low, high


class Shoes(NamedTuple):
    """The cards left once the upcard is dealt."""

    counts: np.ndarray  # [sight, rank]
    taken: float  # How much a dealt card takes from its count: 1, or 0 from an infinite shoe


class Rows(NamedTuple):
    """What `find_chances` reads and writes. Each array is [..., lane], with a lane for a shoe."""

    removed: np.ndarray  # [rank]: the cards out besides the upcard
    weights: np.ndarray  # [k]
    chances: np.ndarray  # [ending]
    left: np.ndarray  # [rank]: s
    inverses: np.ndarray  # [i]: 1 / (N - i)
    products: np.ndarray  # [part]
    tails: np.ndarray  # [shape]


def shoes_of(rules: Rules, out: Cards = ()) -> Shoes:
    """Count the shoe against each sight, less its upcard and the cards that are `out`."""
    taken = 0.0 if is_infinite(rules) else 1.0
    cards = np.eye(len(RANKS))
    removed = cards[sights_of(rules).upcards] + cards[list(out)].sum(axis=0)
    return Shoes((np.array(rules.counts) - taken * removed).clip(min=0), taken)


def rows_for(hands: FinalHands, ks: int) -> Rows:
    """Allocate the rows in one block, with room for the weights of `ks` values of k."""
    parts = 1 + int(np.diff(hands.first_part).max())
    sizes = len(RANKS), ks, len(DEALER_ENDINGS), len(RANKS), BASE + ks, parts, BASE**2
    rows = zeros_apart(sum(sizes) * VECTOR_SIZE, float).reshape(-1, VECTOR_SIZE)
    return Rows(*np.split(rows, np.cumsum(sizes[:-1])))


def dealer_chances(hands: FinalHands, shoes: Shoes, sights: np.ndarray, held: Cards) -> np.ndarray:
    """[sight, dealer's ending, set]: its chance with that set out.

    Only these `sights` are filled in, and only the sets that have the ranks that are `held`.
    """
    removed = _sets_in_rows(held)
    rows = rows_for(hands, ks=1)
    rows.weights[:] = 1
    chances = np.zeros((len(shoes.counts), len(DEALER_ENDINGS), len(removed) * VECTOR_SIZE))
    any_pair = TEN  # With k = 0 alone, any will do. Tens give the fewest shapes.
    _find_for_all_sets(hands, shoes, sights, any_pair, removed, rows, chances)
    if not held:
        return chances
    holds = sets_holding(held)
    by_set = np.zeros((*chances.shape[:2], len(holds)))
    by_set[..., holds] = chances[..., : holds.sum()]
    return by_set


def sets_holding(ranks: Cards) -> np.ndarray:
    """[set]: whether it has a card of each of these ranks."""
    return np.asarray(by_composition().counts[:, list(ranks)].all(axis=1))


@cache
def _sets_in_rows(held: Cards) -> np.ndarray:
    """[row, rank, lane]: the counts of each set that has these ranks."""
    counts = by_composition().counts[sets_holding(held)]
    spare_lanes = -len(counts) % VECTOR_SIZE  # They repeat the last set.
    counts = counts.take(np.arange(len(counts) + spare_lanes), axis=0, mode="clip")
    return counts.reshape(-1, VECTOR_SIZE, len(RANKS)).swapaxes(1, 2).astype(float, order="C")


@kernel
def _find_for_all_sets(
    hands: FinalHands,
    shoes: Shoes,
    sights: np.ndarray,
    pair: int,
    removed: np.ndarray,
    rows: Rows,
    chances: np.ndarray,
) -> None:
    """Fill `chances` for each row of `removed`. Overwrites `rows`."""
    for sight in sights:
        for place in range(len(removed)):
            for rank in range(len(rows.removed)):
                set_row(rows.removed, rank, row(removed[place], rank))
            find_chances(hands, shoes, sight, pair, rows)
            for ending in range(len(rows.chances)):
                set_row(chances[sight, ending], place, row(rows.chances, ending))


@outline
def find_chances(hands: FinalHands, shoes: Shoes, sight: int, pair: int, rows: Rows) -> None:
    """Fill `rows.chances`, from `rows.removed` and `rows.weights`. Overwrites the other rows."""
    _count_cards_left(shoes, sight, hands.longest[sight], rows)
    parts = hands.parts[hands.first_part[sight] : hands.first_part[sight + 1]]
    _multiply_parts(parts, shoes.taken, rows.left, rows.products)
    _find_tails(hands.most[pair, sight], hands.longest[sight], shoes.taken, pair, rows)
    low = hands.low[pair]
    high = hands.high[pair]
    orderings = hands.orderings[pair]
    closes = hands.closes[pair]
    remainder = row_of(0.0)
    for ending in range(len(rows.chances)):
        chance = row_of(0.0)
        ways = row_of(0.0)  # Summed over the hands of one shape, which share a tail
        for hand in range(hands.first_hand[sight, ending], hands.first_hand[sight, ending + 1]):
            product = times(row(rows.products, low[hand]), row(rows.products, high[hand]))
            ways = plus(ways, times(product, row_of(orderings[hand])))
            if closes[hand]:
                chance = plus(chance, times(ways, row(rows.tails, closes[hand])))
                ways = row_of(0.0)
        set_row(rows.chances, ending, chance)
        remainder = plus(remainder, chance) if ending == REMAINDER else minus(remainder, chance)
    set_row(rows.chances, REMAINDER, remainder)


@inline
def _count_cards_left(shoes: Shoes, sight: int, longest: int, rows: Rows) -> None:
    """Fill `rows.left` and `rows.inverses`."""
    taken = row_of(shoes.taken)
    one = row_of(1.0)
    size = row_of(0.0)
    for rank in range(len(rows.left)):
        left = minus(row_of(shoes.counts[sight, rank]), times(taken, row(rows.removed, rank)))
        left = larger(left, row_of(0.0))
        set_row(rows.left, rank, left)
        size = plus(size, left)
    for i in range(longest + len(rows.weights)):
        # With no card left to draw, what this divides is zero.
        set_row(rows.inverses, i, over(one, larger(size, one)))
        size = minus(size, taken)


@inline
def _multiply_parts(parts: np.ndarray, taken: float, left: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` with Π_r ff(s_r, d_r) for each part d."""
    set_row(out, 0, row_of(1.0))
    for part in range(len(parts)):
        shorter, rank, held = parts[part, 0], parts[part, 1], parts[part, 2]
        factor = minus(row(left, rank), row_of(taken * held))
        set_row(out, part + 1, times(row(out, shorter), factor))


@inline
def _find_tails(most: np.ndarray, longest: int, taken: float, pair: int, rows: Rows) -> None:
    """Fill `rows.tails` with tail(n, d_p) for each shape, by Horner's rule."""
    last = len(rows.weights) - 1
    inverse = row_of(1.0)  # 1 / ff(N, n)
    for n in range(longest + 1):
        for of_rank in range(most[n] + 1):
            tail = row(rows.weights, last)
            for k in range(last - 1, -1, -1):
                left = minus(row(rows.left, pair), row_of(taken * (of_rank + k)))
                follows = times(left, row(rows.inverses, n + k))
                tail = plus(row(rows.weights, k), times(follows, tail))
            set_row(rows.tails, BASE * n + of_rank, times(tail, inverse))
        inverse = times(inverse, row(rows.inverses, n))
