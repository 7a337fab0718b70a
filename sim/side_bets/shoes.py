"""Shoes of real cards, for side bets: dealt to check a bet's odds, or dealt down to count it.

Every round has a shuffle of its own, so rounds are independent.
"""

import math
from typing import NamedTuple

import numpy as np

from ...tables.side_bets.deals import (
    CARD_PILES,
    INSIDE,
    MOST_CARDS,
    NO_PILE,
    RANK_OF,
    RANK_PILES,
    Deals,
    Growth,
)
from ..engine.shuffling import ENDLESS, Pack, card_at, shuffle, unshuffled
from ..runtime.arguments import apart, zeros_apart
from ..runtime.jit import inline, kernel
from ..runtime.parts import VECTOR_SIZE, larger, minus, over, plus, row, row_of, set_row, times
from ..runtime.streams import Key, generator, integers_below, stream_of


def pack_of_real_cards(shoe: np.ndarray, *, replaced: bool = False) -> Pack:
    """Make a pack from a shoe, [real card]."""
    cards = np.repeat(np.array(CARD_PILES, np.uint32), shoe)
    return Pack(cards, ENDLESS if replaced else len(cards), replaced)


# Dealing a bet


def deal_outcomes(
    pack: Pack, player: Growth, dealer: Growth, outcomes: np.ndarray, rounds: int, key: Key
) -> tuple[np.ndarray]:
    """Deal the rounds, and count each outcome up to the highest in `outcomes` [deal]."""
    tally = zeros_apart(outcomes.max() + 1, np.int64)
    stream = stream_of(generator(key))
    _deal_outcomes(pack, unshuffled(pack), player, dealer, outcomes, stream, rounds, tally)
    return (tally,)


@kernel
def _deal_outcomes(
    pack: Pack,
    cards: np.ndarray,
    player: Growth,
    dealer: Growth,
    outcomes: np.ndarray,
    stream: np.ndarray,
    rounds: int,
    tally: np.ndarray,
) -> None:
    for _ in range(rounds):
        players_hand, dealt = _deal_part(pack, cards, player, 0, stream)
        dealers_hand, dealt = _deal_part(pack, cards, dealer, dealt, stream)
        tally[outcomes[players_hand * dealer.whole + dealers_hand]] += 1


@inline
def _deal_part(
    pack: Pack, cards: np.ndarray, part: Growth, dealt: int, stream: np.ndarray
) -> tuple[int, int]:
    """Deal one part after `dealt` cards. Return its hand, and how many cards are then out."""
    hand = part.start
    shuffled = dealt
    while hand >= part.whole:
        if dealt == shuffled:
            shuffled = shuffle(pack, cards, dealt, dealt + 1, stream)
        hand = part.grow[hand - part.whole, card_at(cards, dealt)]
        dealt += 1
    return hand, dealt


# Valuing a bet in many shoes


class Terms(NamedTuple):
    """A bet's EV in a shoe of N cards, as -1 + Σ weight × Π factors / N(N - 1)…(N - n + 1).

    The sum is over the terms, and n is a term's number of factors.
    """

    piles: np.ndarray  # [factor]: the pile whose size it is,
    taken: np.ndarray  # [factor]: less so many cards
    factors: np.ndarray  # [term, place]
    weights: np.ndarray  # [term]
    first: np.ndarray  # [n]: the first term of n factors or more


def terms_of(deals: Deals, pays: np.ndarray) -> Terms:
    """Write a bet's EV in few terms.

    What a deal gives back is split into the player's share, the dealer's, and a remainder. A share
    needs only its own part's cards, and for most deals the remainder is zero.
    """
    player, dealer = deals.parts
    returns = (pays + 1)[deals.outcomes].reshape(len(player.hands), -1)  # [player's, dealer's hand]
    players_share = returns.min(axis=1)
    dealers_share = np.median(returns - players_share[:, None], axis=0)
    remainders = returns - players_share[:, None] - dealers_share
    shares = (player, players_share), (dealer, dealers_share), (deals, remainders.ravel())
    rows = []
    weights = []
    for cards, share in shares:
        kept = np.flatnonzero(share)
        padding = (0, 0), (0, len(deals.draws) - len(cards.draws))
        draws = np.pad(np.sort(cards.draws.T[kept]), padding, constant_values=NO_PILE * MOST_CARDS)
        rows.append(np.column_stack([cards.sizes[kept], draws]))
        weights.append(cards.orderings[kept] * share[kept])
    return _merge_terms(np.concatenate(rows), np.concatenate(weights))


def _merge_terms(rows: np.ndarray, weights: np.ndarray) -> Terms:
    """Add up the weights of equal rows. A row is a number of cards, and then their draws."""
    merged, term_of = np.unique(rows, axis=0, return_inverse=True)
    sizes = merged[:, 0]
    draws = merged[:, 1:]
    used, factors = np.unique(draws, return_inverse=True)
    return Terms(
        piles=used // MOST_CARDS,
        taken=(used % MOST_CARDS).astype(float),
        factors=factors.reshape(draws.shape).astype(np.uint16),
        weights=np.bincount(term_of.ravel(), weights).astype(float),
        first=sizes.searchsorted(np.arange(sizes.max(initial=0) + 2)),
    )


def evs_after(terms: Terms, shoe: np.ndarray, cards: np.ndarray) -> np.ndarray:
    """Find the EV with each of these real cards, alone, out of the shoe."""
    piles = _full_piles(shoe, len(cards))
    block, lane = divmod(np.arange(len(cards)), VECTOR_SIZE)
    piles[block, :, lane] -= INSIDE[cards]
    piles[block, NO_PILE, lane] -= 1
    return _evs_in(terms, piles)[: len(cards)]


def deal_down(
    terms: Terms, shoe: np.ndarray, tags: np.ndarray, cut: int, rounds: int, key: Key
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Deal a shoe down to a random depth short of the cut, once for each round.

    Returns each round's EV, how many cards are unseen, and the sum of their tags.
    """
    source = generator(key)
    pack = pack_of_real_cards(shoe)
    piles = _full_piles(shoe, rounds)
    depths = integers_below(source, cut, rounds)
    rank_piles = RANK_PILES.start + RANK_OF
    _deal_down(pack, unshuffled(pack), rank_piles, depths, stream_of(source), piles)
    tags_left = np.einsum("c,bcl->bl", tags, piles[:, : len(CARD_PILES)]).ravel()
    return _evs_in(terms, piles)[:rounds], pack.size - depths, tags_left[:rounds]


def _full_piles(shoe: np.ndarray, shoes: int) -> np.ndarray:
    """Lay out full shoes as [block, pile, lane], one to a lane. `NO_PILE` counts all the cards."""
    full = (shoe @ INSIDE[CARD_PILES]).astype(float)
    full[NO_PILE] = shoe.sum()
    blocks = math.ceil(shoes / VECTOR_SIZE)
    return apart(np.broadcast_to(full[:, None], (blocks, len(full), VECTOR_SIZE)))


def _evs_in(terms: Terms, piles: np.ndarray) -> np.ndarray:
    factors = zeros_apart(len(terms.piles) * VECTOR_SIZE, float)
    returns = zeros_apart(len(piles) * VECTOR_SIZE, float)
    _find_returns(terms, piles, factors, returns)
    return returns - 1


@kernel
def _deal_down(
    pack: Pack,
    cards: np.ndarray,
    rank_piles: np.ndarray,
    depths: np.ndarray,
    stream: np.ndarray,
    piles: np.ndarray,
) -> None:
    """Take `depths[shoe]` random cards from the piles of each shoe."""
    for shoe in range(len(depths)):
        block, lane = shoe // VECTOR_SIZE, shoe % VECTOR_SIZE
        shuffle(pack, cards, 0, depths[shoe], stream)
        for position in range(depths[shoe]):
            piles[block, card_at(cards, position), lane] -= 1
        for card in range(len(rank_piles)):
            piles[block, rank_piles[card], lane] = 0
        for card in range(len(rank_piles)):
            piles[block, rank_piles[card], lane] += piles[block, card, lane]
        piles[block, NO_PILE, lane] -= depths[shoe]


@kernel
def _find_returns(
    terms: Terms, piles: np.ndarray, factors: np.ndarray, returns: np.ndarray
) -> None:
    """Fill `returns` by Horner's rule, from the longest terms down. Overwrites `factors`."""
    for block in range(len(piles)):
        for factor in range(len(terms.piles)):
            pile = row(piles[block], terms.piles[factor])
            set_row(factors, factor, minus(pile, row_of(terms.taken[factor])))
        total = row_of(0.0)
        for size in range(len(terms.first) - 2, -1, -1):
            left = minus(row(piles[block], NO_PILE), row_of(1.0 * size))
            total = over(total, larger(left, row_of(1.0)))  # With none left, the total is zero.
            for term in range(terms.first[size], terms.first[size + 1]):
                product = row_of(terms.weights[term])
                for place in range(size):
                    product = times(product, row(factors, terms.factors[term, place]))
                total = plus(total, product)
        set_row(returns, block, total)
