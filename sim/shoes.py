"""Play through whole shoes."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ..tables.cards import RANKS
from ..tables.errors import InputError, number, whole_number
from ..tables.policy import Policy
from ..tables.rules import Rules
from .jit import inline, kernel
from .machine import ENDINGS, STRIDE, Machine, build_machine
from .moments import moments_of
from .round import play_round
from .shoe import Pack, card_at, pack_of, shuffle, shuffle_more, unshuffled
from .streams import Key, generator, stream_of

PENETRATION = 0.75
CARDS_PER_ROUND = 5.4  # About, from a standard shoe
FEWEST_CARDS_PER_ROUND = 4

# Shoes are dealt in turn, a round from each, so that the processor can overlap their rounds.
LANES = 4
# Rounds of one shoe are correlated, so a sample is a group of whole shoes.
GROUPS = 128

# The items of a sample, for one key: 1, the group's rounds, and then those of its rounds that have
# the key, their total payoff, and the total of their squared payoffs.
SAMPLES, ALL_ROUNDS, ROUNDS, PAYOFF, SQUARES = np.eye(5)
# The axes of a count of outcomes
LOST, PUSHED, WON = range(3)

_LANE = np.dtype([(name, np.int64) for name in ("dealt", "ready", "rounds", "group")])
_TOTALS = np.dtype([("shoes", np.int64), ("ran_out", np.int64)])


class Dealing(NamedTuple):
    """When to shuffle: once `cut` cards are out or `rounds` are played."""

    cut: int
    rounds: int
    depth: int  # Cards to shuffle at first: about as many as will be dealt


class Shoes(NamedTuple):
    pack: Pack
    dealing: Dealing
    cards: np.ndarray  # [lane, position]
    lanes: np.ndarray  # [lane]: cards dealt, cards shuffled, rounds played, and the shoe's group
    totals: np.ndarray  # One record: shoes begun, and shoes that ran out inside a round
    stream: np.ndarray


def dealing_of(rules: Rules, penetration: float | None, rounds_per_shoe: int | None) -> Dealing:
    pack = pack_of(rules)
    if rounds_per_shoe is not None and penetration is not None:
        raise InputError("penetration and rounds per shoe both say when to shuffle: give one")
    share = number("penetration", PENETRATION if penetration is None else penetration, 0.001, 1)
    if rounds_per_shoe is not None:
        most = math.inf if pack.replaced else max(1, pack.size // FEWEST_CARDS_PER_ROUND)
        rounds = whole_number("rounds per shoe, for this shoe,", rounds_per_shoe, 1, most)
    if pack.replaced:
        return Dealing(pack.size // 2, pack.size, pack.size // 2)
    if rounds_per_shoe is None:
        cut = max(1, round(share * pack.size))
        return Dealing(cut, pack.size, cut + FEWEST_CARDS_PER_ROUND)
    return Dealing(pack.size, rounds, round(CARDS_PER_ROUND * rounds + 2 * math.sqrt(rounds)))


def new_shoes(rules: Rules, dealing: Dealing, key: Key, lanes: int = LANES) -> Shoes:
    """Shoes that are due to be shuffled."""
    pack = pack_of(rules)
    marks = np.zeros(lanes, _LANE)
    marks["dealt"] = dealing.cut
    cards = np.tile(unshuffled(pack), (lanes, 1))
    return Shoes(pack, dealing, cards, marks, np.zeros(1, _TOTALS), stream_of(generator(key)))


@dataclass(frozen=True)
class ShoeBatch:
    """Rounds dealt from new shoes, and tallied under `keys[upcard, first, second]`."""

    rules: Rules
    policy: Policy
    dealing: Dealing
    keys: np.ndarray
    rounds: int
    key: Key

    def __call__(self) -> tuple[np.ndarray, ...]:
        shoes = new_shoes(self.rules, self.dealing, self.key)
        return play(build_machine(self.rules, self.policy), shoes, self.keys, self.rounds)


def play(machine: Machine, shoes: Shoes, keys: np.ndarray, rounds: int) -> tuple[np.ndarray, ...]:
    """Returns the moments by key, the outcomes [lost/pushed/won, events], and the two totals."""
    tally = np.zeros((GROUPS, keys.max() + 1, 3))
    outcomes = np.zeros((3, ENDINGS), np.int64)
    strided = np.pad(keys, ((0, 0), *[(0, STRIDE - len(RANKS))] * 2)).astype(np.uint16).ravel()
    _play_shoes(machine, shoes, rounds, strided, tally, outcomes)
    return moments_by_key(tally), outcomes, np.array(shoes.totals[0].item())


def moments_by_key(tally: np.ndarray) -> np.ndarray:
    """[key, item, item] from `tally[group, key]`. The last key is for all rounds together."""
    tally = tally[tally[..., 0].any(axis=1)]
    tally = np.concatenate([tally, tally.sum(axis=1, keepdims=True)], axis=1)
    return moments_of(tally[:, -1:, 0], *np.moveaxis(tally, -1, 0))


@kernel
def _play_shoes(
    machine: Machine,
    shoes: Shoes,
    rounds: int,
    keys: np.ndarray,
    tally: np.ndarray,
    outcomes: np.ndarray,
) -> None:
    """Play `rounds` rounds, and add them to `tally` and `outcomes`."""
    for played in range(rounds):
        turn = whose_turn(shoes, played)
        lane, cards = shoes.lanes[turn], shoes.cards[turn]
        if is_spent(shoes, lane):
            reshuffle(shoes, lane, cards)
        while True:
            payoff, events, end = play_round(machine, cards, lane.dealt, None)
            if was_shuffled(shoes, lane, cards, end):
                break
        first, upcard = card_at(cards, lane.dealt), card_at(cards, lane.dealt + 1)
        key = keys[(upcard * STRIDE + first) * STRIDE + card_at(cards, lane.dealt + 2)]
        finish_round(lane, end, tally, key, payoff)
        outcomes[(payoff >= 0) + (payoff > 0), np.uint64(events)] += 1


@inline
def whose_turn(shoes: Shoes, played: int) -> np.uint64:
    return np.uint64(played & (len(shoes.lanes) - 1))  # The number of lanes is a power of two.


@inline
def is_spent(shoes: Shoes, lane: Any) -> bool:
    return (lane.dealt >= shoes.dealing.cut) | (lane.rounds == shoes.dealing.rounds)


@inline
def reshuffle(shoes: Shoes, lane: Any, cards: np.ndarray) -> None:
    totals = shoes.totals[0]
    lane.ready = shuffle(shoes.pack, cards, 0, shoes.dealing.depth, shoes.stream)
    lane.group = totals.shoes % GROUPS
    lane.dealt = lane.rounds = 0
    totals.shoes += 1


@inline
def was_shuffled(shoes: Shoes, lane: Any, cards: np.ndarray, end: int) -> bool:
    """Whether a round that ended at `end` stands. If not, shuffle more, to play it again."""
    if end <= lane.ready:
        return True
    shoes.totals[0].ran_out += lane.ready == shoes.pack.size
    lane.ready = shuffle_more(shoes.pack, cards, lane.ready, lane.dealt, shoes.stream)
    return False


@inline
def finish_round(lane: Any, end: int, tally: np.ndarray, key: int, payoff: float) -> None:
    sums = tally[np.uint64(lane.group), key]
    sums[0] += 1
    sums[1] += payoff
    sums[2] += payoff * payoff
    lane.dealt = end
    lane.rounds += 1
