"""A counter's strategy as look-ups, and the round that a counter plays.

The count depends only on how many cards have been seen and on the sum of their tags. Those two
make a *place* in a look-up, which every card moves by a fixed step. The places of a shoe are summed
once, as it is shuffled, so a decision finds its count by position alone. A *level* is a count less
the lowest that there can be. It picks a *page*: the machine's moves under the chart for that count.
"""

from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.counting.indices import Counted, insurable_upcards
from ...tables.counting.systems import CountingSystem, in_shoe, refuse_infinite
from ...tables.game.cards import RANKS, TEN
from ...tables.game.definition import INSURANCE_STAKE, insurance_ev
from ..engine.dealing import Shoes, is_spent, reshuffle, was_shuffled
from ..engine.guesses import Guesses, guesses_for
from ..engine.insuring import insurance_payoffs
from ..engine.luck import Luck, left_before, shoe_size
from ..engine.machine import Machine, build_machine, showdown
from ..engine.round import Played, Trail, View, last_hand, play_round
from ..engine.shuffling import card_at, pack_of
from ..runtime.jit import inline

MAX_CARDS = 16 * 52  # The look-up grows with the square of the cards.
MAX_COUNT = 300  # Any count further from zero is taken for this one.
_MAX_INITIAL_COUNT = 200
_INSURANCE_STAKE = float(INSURANCE_STAKE)
# With no hole card, fewer than this might run out before the dealer's second card is dealt.
_FEWEST_UNSEEN_A_SEAT = 40

# Spare rows at the start of the look-up. A round that reads cards not yet shuffled subtracts the
# hole card's step from a place that never included it, and must not fall off the start.
_MARGIN = 2


class Scale(NamedTuple):
    """The count of every set of cards that may be seen."""

    levels: np.ndarray  # [place]
    steps: np.ndarray  # [card]: how far it moves the place
    origin: int  # The place of a new shoe
    counts: np.ndarray  # [level]

    @property
    def fresh(self) -> int:
        """The count of a new shoe."""
        return int(self.counts[self.levels[self.origin]])


class Counter(NamedTuple):
    """A counter's whole strategy, as kernels take it."""

    machine: Machine  # Its moves are a page for each chart, end to end.
    scale: Scale
    pages: np.ndarray  # [level]: the start of a page
    hole_steps: np.ndarray  # [card]: zero with no peek, as there is then no hole card
    insures_from: np.ndarray  # [upcard]: a level, which is past the last for never
    insurance: np.ndarray  # [upcard, showdown]: its payoff, or zero if it was not offered


@lru_cache(maxsize=2)
def scale_of(rules: Rules, system: CountingSystem) -> Scale:
    """Work out the count for every number of cards seen and every sum of their tags."""
    system = in_shoe(system, rules)
    _refuse_uncountable(rules, system)
    point = 0.5 if (system.by_rank % 1).any() else 1  # Every tag is a whole number of these.
    points = (system.by_rank / point).astype(int)
    ordered = np.sort(points[pack_of(rules).cards])
    least = np.append(0, np.cumsum(ordered))  # [cards seen]: the least that their points can sum to
    most = np.append(0, np.cumsum(ordered[::-1]))
    sums = np.arange(least.min(), most.max() + 1)
    cards = len(ordered)
    counts = np.empty((_MARGIN + cards + 1, len(sums)), np.int16)
    for row, seen in enumerate([0] * _MARGIN + list(range(cards + 1))):
        running = system.initial_count(cards) + point * sums.clip(least[seen], most[seen])
        counts[row] = system.count(running, cards - seen).clip(-MAX_COUNT, MAX_COUNT)
    return Scale(
        levels=(counts - counts.min()).astype(np.uint16).ravel(),
        steps=len(sums) + points,
        origin=int(_MARGIN * len(sums) - sums[0]),
        counts=np.arange(int(counts.min()), int(counts.max()) + 1),
    )


def _refuse_uncountable(rules: Rules, system: CountingSystem) -> None:
    refuse_infinite(rules)
    cards = sum(rules.counts)
    if cards > MAX_CARDS:
        raise InputError(
            f"a counted shoe holds at most {MAX_CARDS} cards (16 decks), not {cards:,}"
        )
    if abs(system.initial_count(cards)) > _MAX_INITIAL_COUNT:
        raise InputError(
            f"the running count would start at {system.initial_count(cards):+}, past the limit of "
            f"±{_MAX_INITIAL_COUNT}: give another start, or tags that are nearer to balanced"
        )


@lru_cache(maxsize=4)
def build_counter(rules: Rules, strategy: Counted) -> Counter:
    """Build a page of moves for each range of counts between two indices."""
    scale = scale_of(rules, strategy.system)
    changes = sorted({index.index for index in strategy.indices})
    counts = [min(changes, default=0) - 1, *changes]  # One from each range
    machines = [build_machine(rules, strategy.policy_at(count, rules), RANKS) for count in counts]
    pages = len(machines[0].moves) * np.searchsorted(changes, scale.counts, side="right")
    moves = np.concatenate([machine.moves for machine in machines])
    insures_from = np.full(len(RANKS), len(scale.counts))
    if strategy.insurance is not None:
        insures_from[insurable_upcards(rules)] = (scale.counts < strategy.insurance).sum()
    return Counter(
        machine=machines[0]._replace(moves=moves),
        scale=scale,
        pages=pages,
        hole_steps=scale.steps if machines[0].hole_card else np.zeros_like(scale.steps),
        insures_from=insures_from,
        insurance=np.array([insurance_payoffs(rules, upcard) for upcard in RANKS]),
    )


@lru_cache(maxsize=2)
def counters_guesses(rules: Rules, strategy: Counted) -> Guesses:
    """Guess what each node is worth, by the chart without its indices.

    That serves at every count, since all the pages have the same nodes.
    """
    return guesses_for(rules, strategy.plain_policy(rules), RANKS)


def new_places(counter: Counter | None, shoes: Shoes) -> np.ndarray:
    """Return the place of the cards before each [lane, position]. With no counter it is empty."""
    if counter is None:
        return np.zeros((len(shoes.lanes), 0), np.int32)
    places = np.full(shoes.cards.shape, counter.scale.origin, np.int32)
    size = shoes.pack.size
    places[:, 1 : size + 1] += counter.scale.steps[shoes.cards[:, :size]].cumsum(axis=1)
    return places


@inline
def deal_round(
    machine: Machine,
    counter: Counter | None,
    shoes: Shoes,
    lane: Any,
    cards: np.ndarray,
    places: np.ndarray,
    trail: Trail,
) -> Played:
    """Play a lane's next round, shuffling first if that is due. Any counter keeps the count."""
    if is_spent(shoes, lane):
        reshuffle(shoes, lane, cards)
        if counter is not None:
            count_new_shoe(counter, lane, cards, places)
    while True:
        ready = lane.ready
        if counter is None:
            played = play_round(machine, cards, lane.dealt, None, trail)
        else:
            view = view_of(counter, cards, places, lane.dealt + 3)
            played = play_round(machine, cards, lane.dealt, view, trail)
        if was_shuffled(shoes, lane, cards, played.end):
            return played
        if counter is not None:
            count_more(counter, shoes, lane, cards, places, ready)


@inline
def count_new_shoe(counter: Counter, lane: Any, cards: np.ndarray, places: np.ndarray) -> None:
    _count_cards(counter.scale, cards, places, 0, lane.ready, places[0])


@inline
def count_more(
    counter: Counter, shoes: Shoes, lane: Any, cards: np.ndarray, places: np.ndarray, ready: int
) -> None:
    """Count the cards that have been shuffled since `ready` of them were."""
    # Discards that are shuffled in are unseen again, and only this round's cards still count.
    forgotten = places[lane.dealt] - places[0] if ready == shoes.pack.size else 0
    _count_cards(counter.scale, cards, places, ready, lane.ready, places[ready] - forgotten)


@inline
def view_of(counter: Counter, cards: np.ndarray, places: np.ndarray, hole_at: int) -> View:
    """What the counter knows during a round whose hole card is at `hole_at`."""
    hidden = counter.hole_steps[card_at(cards, hole_at)]
    return View(places, hidden, counter.scale.levels, counter.pages)


@inline
def insurance_payoff_of(
    counter: Counter,
    cards: np.ndarray,
    places: np.ndarray,
    dealt: int,
    seats: int,
    hands: int,
    dealer: int,
) -> float:
    """Settle one spot's insurance, or return 0 if none was taken. The round starts at `dealt`."""
    upcard = np.uint64(card_at(cards, dealt + seats))
    if level_of(counter, places, dealt + 2 * seats + 1) >= counter.insures_from[upcard]:
        return counter.insurance[upcard, showdown(last_hand(hands), dealer)]
    return 0.0


@inline
def insurance_luck(
    luck: Luck,
    counter: Counter,
    cards: np.ndarray,
    dealt: int,
    seats: int,
    lane: int,
    payoff: float,
) -> float:
    """Return insurance's payoff, less its mean given the cards on which it was taken."""
    seen = dealt + 2 * seats + 1
    unseen = shoe_size(luck) - seen
    fewest_unseen = 2 if counter.machine.hole_card else _FEWEST_UNSEEN_A_SEAT * seats
    if not payoff or unseen < fewest_unseen:
        return 0.0
    tens = np.float64(luck.left[left_before(lane, dealt) + TEN])
    for position in range(dealt, seen):
        tens -= card_at(cards, position) == TEN
    return payoff - insurance_worth(tens / unseen)


_insurance_ev = inline(insurance_ev)


@inline
def insurance_worth(chance_of_ten: float) -> float:
    """The EV of taking insurance, in initial bets."""
    return _INSURANCE_STAKE * _insurance_ev(chance_of_ten)


@inline
def level_of(counter: Counter, places: np.ndarray, at: int) -> int:
    """The level of the count when all the cards before `at` have been seen."""
    return np.int64(counter.scale.levels[np.uint64(places[np.uint64(at)])])  # type: ignore


@inline
def _count_cards(
    scale: Scale, cards: np.ndarray, places: np.ndarray, start: int, stop: int, place: int
) -> None:
    """Record the place after each card from `start` to `stop`, going on from `place`."""
    for position in range(start, stop):
        place += scale.steps[card_at(cards, position)]
        places[np.uint64(position + 1)] = place
