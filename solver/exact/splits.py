"""Exact splits and resplits, for any strategy that looks only at its own hand.

Remove the pair and the upcard, leaving n cards of which p have the pair's rank, and let
Q_k = ff(p, k) / ff(n, k), where ff is the falling factorial. With the other pair card and k more of
that rank removed, let X_k be the value of one hand that starts from a single pair card and is not
resplit, and N_k the part of X_k in which its second card is of another rank.

The order of dealing does not change the mean, so deal all the second cards first. Each is a resplit
or not, until every hand has one or the limit of L hands is reached. A sequence with a resplits and
b other cards leaves a + 2 hands and, by inclusion and exclusion, adds

    b Σ_i (-1)^i C(b-1, i) Q_{a+i} N_{a+i}  +  (a+2-b) Σ_i (-1)^i C(b, i) Q_{a+i} X_{a+i}

The rules may treat the first hand otherwise than those added. Its part of that sum is

    Σ_{k<L-2} Q_k N_k  +  Q_{L-2} X_{L-2}

Q_k times the chance of a hand and a dealer's hand with k more removed is the chance of those hands
and then of k more of the rank. So one *walk* through a split hand's states finds its *stops*, where
money is staked or settled, and the dealer is worked out only there, for all k at once. As in
`odds`, a hand is charged for busting when it is staked, and gains that back when it stands.
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from math import comb
from typing import NamedTuple

import numpy as np

from ...sim.runtime.jit import inline, kernel
from ...sim.runtime.parts import VECTOR_SIZE
from ...tables import Rules
from ...tables.game.actions import Action
from ...tables.game.card_sets import BUST
from ...tables.game.cards import RANKS, Rank
from ...tables.game.compositions import Compositions
from ...tables.game.definition import Hand, most_hands
from .dealer import FinalHands, Rows, Shoes, find_chances, rows_for
from .odds import Graph, Odds

_HIT = Action.HIT.value
_DOUBLE = Action.DOUBLE.value


class _Walks(NamedTuple):
    """One walk for each pair, or two if its first hand differs from the others."""

    pair: np.ndarray  # [walk]: the pair's rank
    start: np.ndarray  # [walk]: the state of the split card
    multiples: np.ndarray  # [walk, k, whether the second card is of the rank]: the multiple of Q_k


def split_values(
    odds: Odds, wanted: np.ndarray, actions: np.ndarray, payoffs: np.ndarray
) -> np.ndarray:
    """[sight, pair]: where `wanted`, the value of splitting and then `actions[sight, state]`."""
    return _sum_walks(odds, _walks_of_every_pair(odds.game), wanted, actions, payoffs)


def split_value(odds: Odds, hand: Hand, actions: np.ndarray, limit: int) -> np.ndarray:
    """[sight]: the value of making up to `limit` hands of one pair, which then take `actions`.

    The pair may be a split hand already, with its own stakes.
    """
    pair = hand.cards[0]
    walks = _stack(_walks_of_pair(odds.game, pair, limit, limit, first=hand.first))
    wanted = np.zeros((len(actions), len(RANKS)), bool)
    wanted[:, pair] = True
    return _sum_walks(odds, walks, wanted, actions, odds.game.payoffs)[:, pair]


def _sum_walks(
    odds: Odds, walks: _Walks, wanted: np.ndarray, actions: np.ndarray, payoffs: np.ndarray
) -> np.ndarray:
    """[sight, pair]: the sum of its walks."""
    game = _Game(odds.graph, odds.shoes, odds.final_hands, odds.past_peek(payoffs), actions)
    states = actions.shape[1]
    values = np.zeros(wanted.shape)
    rows = rows_for(odds.final_hands, ks=walks.multiples.shape[1])
    scratch = _Scratch(np.zeros((states, 2)), np.empty(states, np.uint32), rows)
    _add_walks(game, odds.wanted, walks, wanted, scratch, values)
    return values


@lru_cache(maxsize=16)
def _walks_of_every_pair(game: Compositions) -> _Walks:
    limits = [most_hands(game.coarse.rules, pair) for pair in RANKS]
    walks = []
    for pair, limit in enumerate(limits):
        walks += _walks_of_pair(game, pair, limit, max(limits), first=True)
    return _stack(walks)


def _walks_of_pair(
    game: Compositions, pair: Rank, limit: int, highest_limit: int, *, first: bool
) -> list[tuple[Rank, int, np.ndarray]]:
    """List a pair's walks. Only the round's `first` hand can make one unlike those added."""
    every_hand, first_hand = _multiples(limit, highest_limit)
    kept, added = game.split_cards[:, 0, pair]  # 0 is for no room to resplit.
    if kept == added or not first:
        return [(pair, added, every_hand)]
    return [(pair, kept, first_hand), (pair, added, every_hand - first_hand)]


def _stack(walks: list[tuple[Rank, int, np.ndarray]]) -> _Walks:
    return _Walks(*map(np.array, zip(*walks, strict=True)))


@cache
def _multiples(limit: int, highest_limit: int) -> tuple[np.ndarray, np.ndarray]:
    """Find the multiples of Q_k in the module's two sums, as `_Walks.multiples` has them."""
    every_hand, first_hand = np.zeros((2, 2 * highest_limit, 2))
    for (a, b), sequences in _second_cards(limit).items():
        for i in range(b + 1):
            signed = sequences * (-1) ** i
            every_hand[a + i] += signed * (a + 2 - b) * comb(b, i)
            every_hand[a + i, 0] += signed * b * comb(max(b - 1, 0), i)  # The N_k
    first_hand[: limit - 2, 0] = 1  # The N_k
    first_hand[limit - 2] = 1  # X_{L-2}
    used = max(1, 2 * highest_limit - 3)  # Any higher k has no multiple but zero.
    return every_hand[:used], first_hand[:used]


def _second_cards(limit: int, resplits: int = 0, others: int = 0) -> Counter[tuple[int, int]]:
    """Count the sequences of second cards, by their numbers of resplits and of other cards."""
    if limit < 2:
        return Counter()
    hands = resplits + 2
    has_room = hands < limit
    one_lacks_a_card = others < hands
    if not (has_room and one_lacks_a_card):
        return Counter({(resplits, others): 1})
    return _second_cards(limit, resplits + 1, others) + _second_cards(limit, resplits, others + 1)


class _Game(NamedTuple):
    """What a walk reads."""

    graph: Graph
    shoes: Shoes
    final_hands: FinalHands
    payoffs: np.ndarray  # [sight, ending, dealer's ending]
    actions: np.ndarray  # [sight, state]


class _Shoe(NamedTuple):
    """The shoe against one sight. Its counts still have both cards of the pair."""

    counts: np.ndarray  # [rank]
    taken: float
    pair: int


class _Scratch(NamedTuple):
    """What a walk overwrites."""

    reached: np.ndarray  # [state, whether the second card is of the rank]: the chance of that
    stops: np.ndarray  # The states in which money is staked or settled
    rows: Rows


@kernel
def _add_walks(
    game: _Game,
    sights: np.ndarray,
    walks: _Walks,
    wanted: np.ndarray,
    scratch: _Scratch,
    values: np.ndarray,
) -> None:
    """Add each `wanted` walk to `values`. `scratch.reached` is zeros before and after."""
    graph = game.graph
    reached = scratch.reached
    rows = scratch.rows
    for sight in sights:
        actions = game.actions[sight]
        payoffs = game.payoffs[sight]
        for walk in range(len(walks.pair)):
            pair = walks.pair[walk]
            multiples = walks.multiples[walk]
            if not wanted[sight, pair]:
                continue
            shoe = _Shoe(game.shoes.counts[sight], game.shoes.taken, pair)
            count = _walk(graph, shoe, walks.start[walk], actions, reached, scratch.stops)
            for first in range(0, count, VECTOR_SIZE):
                stops = scratch.stops[first : min(first + VECTOR_SIZE, count)]
                _load_lanes(graph, pair, multiples, stops, reached, rows.removed, rows.weights)
                find_chances(game.final_hands, game.shoes, sight, pair, rows)
                values[sight, pair] += _settle(graph, payoffs, actions, stops, rows.chances)


@inline
def _walk(
    graph: Graph,
    shoe: _Shoe,
    start: int,
    actions: np.ndarray,
    reached: np.ndarray,
    stops: np.ndarray,
) -> int:
    """Play a split card out, and count the `stops`. Only they are left in `reached`."""
    reached[start, 0] = reached[start, 1] = 1.0
    count = 0
    for state in range(start, graph.unsplit - 1, -1):
        other, same = reached[state, 0], reached[state, 1]  # By the rank of the second card
        action = actions[state]
        if other + same == 0:
            continue
        if action != _HIT or graph.sizes[graph.sets[state]] == 2:
            stops[count] = state
            count += 1
        else:
            reached[state, 0] = reached[state, 1] = 0.0
        if _HIT <= action <= _DOUBLE:
            held = graph.counts[graph.sets[state]]
            after = graph.after[state, action]
            _draw(shoe, held, after, graph.sets, other, same, state == start, reached)
    return count


@inline
def _draw(
    shoe: _Shoe,
    held: np.ndarray,
    after: np.ndarray,
    sets: np.ndarray,
    other: float,
    same: float,
    is_second: bool,
    reached: np.ndarray,
) -> None:
    """Pass a state's two chances on to each state `after[card]` that is not bust."""
    size = -shoe.taken  # The pair's other card is out too.
    for card in range(len(held)):
        size += shoe.counts[card] - shoe.taken * held[card]
    other /= max(size, 1.0)
    same /= max(size, 1.0)
    for card in range(len(held)):
        longer = np.uint64(after[card])
        of_rank = card == shoe.pair
        if sets[longer] != BUST:
            left = shoe.counts[card] - shoe.taken * (held[card] + of_rank)
            reached[longer, 0] += 0.0 if is_second and of_rank else left * other
            reached[longer, 1] += 0.0 if is_second and not of_rank else left * same


@inline
def _load_lanes(
    graph: Graph,
    pair: int,
    multiples: np.ndarray,
    stops: np.ndarray,
    reached: np.ndarray,
    removed: np.ndarray,
    weights: np.ndarray,
) -> None:
    """Give each stop a lane of the dealer's rows, and take it out of `reached`."""
    for lane in range(len(stops)):
        state = stops[lane]
        cards = graph.sets[state]
        other, same = reached[state, 0], reached[state, 1]
        for rank in range(len(removed)):
            removed[rank, lane] = graph.counts[cards, rank] + (rank == pair)
        for k in range(len(multiples)):
            weights[k, lane] = multiples[k, 0] * other + multiples[k, 1] * same
        reached[state, 0] = reached[state, 1] = 0.0


@inline
def _settle(
    graph: Graph, payoffs: np.ndarray, actions: np.ndarray, stops: np.ndarray, chances: np.ndarray
) -> float:
    """Sum what these stops add, given `chances[dealer's ending, lane]`."""
    total = 0.0
    for lane in range(len(stops)):
        state = stops[lane]
        paid = graph.ends[state, actions[state]]
        charged = graph.ends[state, _HIT]
        # The first charge falls on the two cards. Any later stop gains back the one before it.
        refund = 0.0 if graph.sizes[graph.sets[state]] == 2 else 1.0
        mean = 0.0
        for dealer in range(len(chances)):
            net = payoffs[paid, dealer] - refund * payoffs[charged, dealer]
            mean += chances[dealer, lane] * net
        total += mean
    return total


# What a split is worth to a player who makes the best of it, as `advise` and the coach value it.
#
# A chart and composition play resplit whenever they may, and overlook that the pair's other card
# has left the shoe. Here each split hand plays as is best with that card out (known as CDP1), and
# the player stops resplitting at whichever number of hands is best.


def best_split(odds: Odds, pair: Hand, rivals: Sequence[np.ndarray] = ()) -> np.ndarray:
    """[sight]: the value of splitting, joint with the sight as those of `Odds.work_back` are.

    Resplits take more of the pair's cards out, which in a short shoe may happen to suit another
    strategy better. So the value is no less than that of any of the `rivals`' actions.
    """
    after_split = Odds(odds.rules, odds.wanted.tolist(), out=(*odds.out, pair.cards[0]))
    actions = np.zeros((len(odds.sights), len(odds.game.sets)), np.uint8)
    after_split.work_back(actions, choose=True, split_hands=True)
    by_rivals = [split_value(odds, pair, rival, _room_for(odds.rules, pair)) for rival in rivals]
    return np.max([split_to_best_limit(odds, pair, actions), *by_rivals], axis=0)


def split_to_best_limit(odds: Odds, pair: Hand, actions: np.ndarray) -> np.ndarray:
    """[sight]: the value of splitting into the best number of hands, which then take `actions`."""
    limits = range(2, _room_for(odds.rules, pair) + 1)
    return np.max([split_value(odds, pair, actions, limit) for limit in limits], axis=0)


def _room_for(rules: Rules, pair: Hand) -> int:
    """Count the most hands that this pair may still become."""
    return most_hands(rules, pair.cards[0]) - pair.hands + 1
