"""The chance of each of the dealer's endings, for many sets of cards taken from one shoe.

Order does not change the chance of a set of cards. So the dealer ends with a multiset d with chance

    orderings(d) × Π_r ff(s_r, d_r) / ff(N, n)

where s counts the N cards left by rank, d has n cards, and ff is the falling factorial. A split
needs the chance that k more cards of the pair's rank p then follow, summed over k with weights w.
That changes only the last factor, which still depends on no more of d than its shape, n and d_p:

    tail(n, d_p) = Σ_k w_k ff(s_p - d_p, k) / ff(N, n + k)

The dealer's first draw must fit the sight, so each chance is joint with that. Every step works
on a whole row of shoes.
"""

from functools import cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from ...sim.runtime.cache_lines import zeros_apart
from ...sim.runtime.jit import inline, kernel, outline
from ...sim.runtime.vectors import LANES, larger, minus, over, plus, row, row_of, set_row, times
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import RANKS, TEN, Cards
from ...tables.game.dealer import DEALER_ENDINGS
from ...tables.game.rules import Rules, is_infinite
from ...tables.game.sights import sights_of
from .final_hands import BASE, REMAINDER, FinalHands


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
    """The shoe against each sight, less its upcard and the cards that are `out`."""
    taken = 0.0 if is_infinite(rules) else 1.0
    cards = np.eye(len(RANKS))
    removed = cards[sights_of(rules).upcards] + cards[list(out)].sum(axis=0)
    return Shoes((np.array(rules.counts) - taken * removed).clip(min=0), taken)


def rows_for(hands: FinalHands, ks: int) -> Rows:
    parts = 1 + int(np.diff(hands.first_part).max())
    sizes = len(RANKS), ks, len(DEALER_ENDINGS), len(RANKS), BASE + ks, parts, BASE**2
    rows = zeros_apart(sum(sizes) * LANES, float).reshape(-1, LANES)
    return Rows(
        *(rows[end - size : end] for size, end in zip(sizes, accumulate(sizes), strict=True))
    )


def dealer_chances(hands: FinalHands, shoes: Shoes, sights: np.ndarray) -> np.ndarray:
    """[sight, ending, set of `by_composition`]. Only these `sights` have more than zeros."""
    removed, rows = _sets_in_rows(), rows_for(hands, ks=1)
    rows.weights[:] = 1
    chances = np.zeros((len(shoes.counts), len(DEALER_ENDINGS), len(removed) * LANES))
    any_pair = TEN  # With k = 0 alone, any will do. Tens give the fewest shapes.
    _find_for_all_sets(hands, shoes, sights, any_pair, removed, rows, chances)
    return chances


@cache
def _sets_in_rows() -> np.ndarray:
    """[row, rank, lane]. The last set is repeated to fill its row."""
    counts = by_composition().counts
    counts = counts.take(np.arange(len(counts) + -len(counts) % LANES), axis=0, mode="clip")
    return counts.reshape(-1, LANES, len(RANKS)).swapaxes(1, 2).astype(float, order="C")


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
    first, stop = hands.first_part[sight], hands.first_part[sight + 1]
    _multiply_parts(hands.parts[first:stop], shoes.taken, rows.left, rows.products)
    _find_tails(hands.most[pair, sight], hands.longest[sight], shoes.taken, pair, rows)
    remainder, low, high = row_of(0.0), hands.low[pair], hands.high[pair]
    orderings, closes = hands.orderings[pair], hands.closes[pair]
    for ending in range(len(rows.chances)):
        chance = ways = row_of(0.0)
        for hand in range(hands.first_hand[sight, ending], hands.first_hand[sight, ending + 1]):
            product = times(row(rows.products, low[hand]), row(rows.products, high[hand]))
            ways = plus(ways, times(product, row_of(orderings[hand])))
            if closes[hand]:
                chance, ways = plus(chance, times(ways, row(rows.tails, closes[hand]))), row_of(0.0)
        set_row(rows.chances, ending, chance)
        remainder = plus(remainder, chance) if ending == REMAINDER else minus(remainder, chance)
    set_row(rows.chances, REMAINDER, remainder)


@inline
def _count_cards_left(shoes: Shoes, sight: int, longest: int, rows: Rows) -> None:
    size, taken, one = row_of(0.0), row_of(shoes.taken), row_of(1.0)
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
    """Π_r ff(s_r, d_r) for each part d."""
    set_row(out, 0, row_of(1.0))
    for part in range(len(parts)):
        factor = minus(row(left, parts[part, 1]), row_of(taken * parts[part, 2]))
        set_row(out, part + 1, times(row(out, parts[part, 0]), factor))


@inline
def _find_tails(most: np.ndarray, longest: int, taken: float, pair: int, rows: Rows) -> None:
    """By Horner's rule."""
    last, inverse = len(rows.weights) - 1, row_of(1.0)  # 1 / ff(N, n)
    for n in range(longest + 1):
        for of_rank in range(most[n] + 1):
            tail = row(rows.weights, last)
            for k in range(last - 1, -1, -1):
                left = minus(row(rows.left, pair), row_of(taken * (of_rank + k)))
                follows = times(left, row(rows.inverses, n + k))
                tail = plus(row(rows.weights, k), times(follows, tail))
            set_row(rows.tails, BASE * n + of_rank, times(tail, inverse))
        inverse = times(inverse, row(rows.inverses, n))
