"""Shoes dealt round by round: when each is shuffled, and the steps that every such loop takes."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...tables.errors import InputError, note_unused, number, whole_number
from ...tables.game.rules import Rules
from ..runtime.arguments import apart, zeros_apart
from ..runtime.jit import inline
from ..runtime.streams import Key, generator, stream_of
from .round import NO_SHOWDOWN
from .shuffling import Pack, new_spares, pack_of, shuffle_anew, shuffle_more, unshuffled

PENETRATION = 0.75
CARDS_PER_ROUND = 5.4  # About, for one seat and a standard shoe
FEWEST_CARDS_PER_ROUND = 4
_NEVER_SHUFFLED = "an infinite shoe is never shuffled"

# Rounds of one shoe are correlated, so a sample is a group of whole shoes.
GROUPS = 128
# Shoes are dealt in turn, a round from each lane, so that the processor can overlap their rounds.
_MOST_LANES = 8
# A run ends in the middle of a shoe in every lane, so a short run gets fewer lanes.
_ROUNDS_PER_LANE_AND_CARD = 16

_LANE = np.dtype(
    [
        ("dealt", np.int64),  # Cards that are out of its shoe
        ("ready", np.int64),  # Cards that are shuffled
        ("rounds", np.int64),  # Rounds played from its shoe
        ("group", np.int64),  # The group to which its shoe's rounds are added
        ("showdown", np.int64),  # Its last round's, which is not yet counted
    ]
)
_TOTALS = np.dtype(
    [
        ("shoes", np.int64),  # Shoes begun
        ("ran_out", np.int64),  # Shoes whose cards ran out inside a round
        ("too_small", np.int64),  # Not 0 if the discards ever ran out too
    ]
)


class Dealing(NamedTuple):
    """When to shuffle: once `cut` cards are out or `rounds` are played."""

    cut: int
    rounds: int
    depth: int  # Cards to shuffle at first: about as many as will be dealt
    rounds_per_card: float  # On average, roughly
    seats: int


class Shoes(NamedTuple):
    """The shoes that a batch deals from, one in each lane."""

    pack: Pack
    dealing: Dealing
    cards: np.ndarray  # [lane, position]
    spares: np.ndarray  # [spare, position]: shoes that are shuffled ahead, for the lanes to take
    lanes: np.ndarray  # [lane]: a record of `_LANE`
    totals: np.ndarray  # One record of `_TOTALS`
    in_a_row: int  # Shoes that go to one group before the next has its turn
    stream: np.ndarray


def to_cut_card(rules: Rules, penetration: float, seats: int = 1) -> Dealing:
    """Deal this share of each shoe, and finish the round."""
    penetration = number("penetration", penetration, 0.001, 1)
    pack = pack_of(rules)
    note_unused(_NEVER_SHUFFLED, penetration=pack.replaced and penetration != PENETRATION)
    cut = max(1, round((0.5 if pack.replaced else penetration) * pack.size))
    _, usual = _cards_per_round(seats)
    return Dealing(cut, pack.size, cut + math.ceil(usual), 1 / usual, seats)


def for_rounds(rules: Rules, rounds: int, seats: int = 1) -> Dealing:
    """Deal a fixed number of rounds from each shoe."""
    pack = pack_of(rules)
    fewest, usual = _cards_per_round(seats)
    most = 10**9 if pack.replaced else max(1, pack.size // fewest)
    rounds = whole_number("rounds per shoe, for this shoe,", rounds, 1, most)
    if pack.replaced:
        return to_cut_card(rules, PENETRATION, seats)
    depth = round(usual * rounds + 2 * math.sqrt(rounds))  # With a margin for long rounds
    return Dealing(pack.size, rounds, depth, 1 / usual, seats)


def dealing_of(
    rules: Rules, penetration: float | None, rounds_per_shoe: int | None, seats: int = 1
) -> Dealing:
    """Deal by whichever option is set, or else to the usual cut card."""
    if rounds_per_shoe is None:
        return to_cut_card(rules, PENETRATION if penetration is None else penetration, seats)
    if penetration is not None:
        raise InputError("penetration and rounds per shoe both say when to shuffle: give one")
    note_unused(_NEVER_SHUFFLED, rounds_per_shoe=pack_of(rules).replaced)
    return for_rounds(rules, rounds_per_shoe, seats)


def _cards_per_round(seats: int) -> tuple[int, float]:
    """Return the fewest cards of a round, and the usual number."""
    hands = seats + 1  # The dealer takes about as many as a seat.
    return FEWEST_CARDS_PER_ROUND * hands // 2, CARDS_PER_ROUND * hands / 2


def new_shoes(rules: Rules, dealing: Dealing, rounds: int, key: Key) -> Shoes:
    """Return shoes for a run of `rounds` rounds, all due to be shuffled."""
    pack = pack_of(rules)
    lane_count = min(_MOST_LANES, 1 + rounds // (_ROUNDS_PER_LANE_AND_CARD * pack.size))
    lanes = zeros_apart(lane_count, _LANE)
    lanes["dealt"] = dealing.cut  # As if spent
    lanes["showdown"] = NO_SHOWDOWN
    cards = apart(np.tile(unshuffled(pack, dealing.seats), (lane_count, 1)))
    spares = new_spares(pack, dealing.depth)
    totals = zeros_apart(1, _TOTALS)
    # A group's sums stay in the processor's cache during its turn. Each gets at least two turns.
    most_per_shoe = min(dealing.rounds, dealing.cut // FEWEST_CARDS_PER_ROUND + 1)
    in_a_row = max(1, rounds // (2 * GROUPS * most_per_shoe))
    return Shoes(pack, dealing, cards, spares, lanes, totals, in_a_row, stream_of(generator(key)))


@inline
def is_spent(shoes: Shoes, lane: Any) -> bool:
    return lane.dealt >= shoes.dealing.cut or lane.rounds == shoes.dealing.rounds


@inline
def reshuffle(shoes: Shoes, lane: Any, cards: np.ndarray) -> None:
    """Start a new shoe in a lane."""
    totals = shoes.totals[0]
    depth = shoes.dealing.depth
    lane.ready = shuffle_anew(shoes.pack, cards, depth, shoes.spares, totals.shoes, shoes.stream)
    lane.group = totals.shoes // shoes.in_a_row % GROUPS
    lane.dealt = lane.rounds = 0
    totals.shoes += 1


@inline
def was_shuffled(shoes: Shoes, lane: Any, cards: np.ndarray, end: int) -> bool:
    """Tell whether a round that ended at `end` stands. If not, shuffle more, to play it again."""
    if end <= lane.ready:
        return True
    shoes.totals[0].ran_out += lane.ready == shoes.pack.size
    lane.ready = shuffle_more(shoes.pack, cards, lane.ready, lane.dealt, shoes.stream)
    return False


@inline
def rounds_to_come(shoes: Shoes, lane: Any) -> float:
    """Estimate how many rounds of this shoe will follow the lane's next."""
    to_the_cut = (shoes.dealing.cut - lane.dealt) * shoes.dealing.rounds_per_card - 0.5
    return max(0.0, min(to_the_cut, shoes.dealing.rounds - lane.rounds - 1.0))


@inline
def advance(lane: Any, end: int) -> None:
    """Move a lane past a round that ended at `end`."""
    lane.dealt = end
    lane.rounds += 1
