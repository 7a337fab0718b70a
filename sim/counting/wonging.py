"""Wonging: a counter watches some rounds, and walks out on some shoes.

Kernels take a `Wonger` or None, and numba compiles each case separately, so a player who plays
every round is no slower for it. Lanes are dealt in turn, and `turn` is the number of one.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...tables import Rules
from ...tables.counting.betting import Wonging
from ..engine.dealing import GROUPS, Shoes, advance, is_spent
from ..engine.luck import Luck
from ..engine.seats import Seating, Seats, new_seats, pass_over
from ..runtime.arguments import zeros_apart
from ..runtime.jit import inline, outline
from .counter import Counter, level_of
from .seated import deal_seats

_NEVER = -1  # No level is so low.


class Wonger(NamedTuple):
    """When the player comes and goes, as kernels take it, and the time that this has taken."""

    watched: Seats  # The seats of a round that the player sits out
    enter: int  # The level from which to sit in
    leave: int  # The level at which a seated player walks to a fresh shoe
    give_up: int  # The level at which a watcher walks to one
    walk: int  # The time of a walk, in rounds
    starts_seated: bool
    is_seated: np.ndarray  # [lane]
    away: np.ndarray  # [group]: the time of the watching and walking, in rounds


@dataclass(frozen=True)
class Visits:
    """When the player comes and goes, and who is dealt in meanwhile."""

    wonging: Wonging
    watched: Seating


def new_wonger(
    rules: Rules, visits: Visits | None, counter: Counter | None, shoes: Shoes
) -> Wonger | None:
    if visits is None or counter is None:
        return None
    wonging = visits.wonging
    lowest = counter.scale.counts[0]
    fresh = counter.scale.fresh
    enter = fresh if wonging.enter is None else wonging.enter
    leave = _NEVER if wonging.leave is None else wonging.leave - lowest
    return Wonger(
        watched=new_seats(rules, counter.machine, visits.watched),
        enter=int(enter - lowest),
        leave=int(leave),
        # No shoe is worth leaving for a fresh one whose count is as low.
        give_up=int(leave) if leave < fresh - lowest else _NEVER,
        walk=wonging.walk,
        starts_seated=enter <= fresh,
        is_seated=zeros_apart(len(shoes.lanes), np.bool_),
        away=zeros_apart(GROUPS, np.float64),
    )


def time_away(wonger: Wonger | None) -> np.ndarray:
    """The time spent watching and walking, in rounds, for each group of shoes."""
    return np.zeros(GROUPS) if wonger is None else wonger.away


@inline
def walks_away(
    wonger: Wonger, counter: Counter, shoes: Shoes, turn: int, places: np.ndarray
) -> bool:
    """Whether the player leaves a lane's shoe now. It also sets `is_seated` for the next round."""
    lane = shoes.lanes[turn]
    is_seated = wonger.is_seated
    walks = False
    if not is_spent(shoes, lane):
        level = level_of(counter, places, lane.dealt)
        walks = level <= (wonger.leave if is_seated[turn] else wonger.give_up)
        is_seated[turn] |= level >= wonger.enter
    if walks:
        lane.dealt = shoes.dealing.cut  # So that it is shuffled
    if is_spent(shoes, lane):
        is_seated[turn] = wonger.starts_seated
    return walks


@outline
def watch(wonger: Wonger, counter: Counter, shoes: Shoes, turn: int, places: np.ndarray) -> int:
    """Deal a lane's next round without the player, and return where it started."""
    lane = shoes.lanes[turn]
    cards = shoes.cards[turn]
    end = deal_seats(wonger.watched, counter, shoes, lane, cards, places, None).played.end
    start = lane.dealt
    advance(lane, end)
    return start


@inline
def sits_out(
    wonger: Wonger, counter: Counter, shoes: Shoes, turn: int, places: np.ndarray, luck: Luck | None
) -> bool:
    """Deal a lane's next round if it is only watched, and return whether it was. Adds to `away`."""
    lane = shoes.lanes[turn]
    if walks_away(wonger, counter, shoes, turn, places):
        wonger.away[lane.group] += wonger.walk
    if wonger.is_seated[turn]:
        return False
    start = watch(wonger, counter, shoes, turn, places)
    wonger.away[lane.group] += 1
    if luck is not None:
        pass_over(luck, shoes.cards[turn], start, lane.dealt, turn)
    return True
