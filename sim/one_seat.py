"""Whole shoes dealt to one seat. Several seats have their own kernel, which is slower.

Rounds are tallied by a key: a counter's is the count before the deal, and anyone else's is looked
up from the cards dealt. The loop is compiled apart for each, with only the branches that it takes.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..tables import Rules
from ..tables.counting.indices import Counted
from ..tables.game.cards import RANKS
from ..tables.strategy.policy import Policy
from .counting.counter import (
    Counter,
    build_counter,
    counters_guesses,
    deal_round,
    insurance_luck,
    insurance_payoff_of,
    level_of,
    new_places,
)
from .counting.wonging import Visits, Wonger, new_wonger, sits_out, time_away
from .engine.dealing import (
    PENETRATION,
    Dealing,
    Shoes,
    advance,
    new_shoes,
    rounds_to_come,
    to_cut_card,
)
from .engine.guesses import guesses_for
from .engine.insuring import Insuring, insuring_luck, insuring_of, settle_insurance
from .engine.luck import Luck, new_luck, round_luck
from .engine.machine import DEALT, PER_SIGHT, Machine, build_machine, strided
from .engine.outcomes import Outcomes, blank_outcomes, bonuses_of, record_outcome, record_showdown
from .engine.round import Played, deal, first_node
from .engine.shuffling import Pack, new_spares, pack_of, shuffle_anew, unshuffled
from .engine.tally import Tally, across_keys, blank_sums, filled_tally, record, record_luck
from .runtime.batches import Arrays
from .runtime.jit import inline, kernel
from .runtime.parts import plus, total
from .runtime.streams import Key, generator, stream_of

# Keys are [whether a peek finds a natural, sight, first, second]. These put every round under one.
ONE_KEY = np.zeros((1, 1, 1, 1), int)


@dataclass(frozen=True)
class ShoeBatch:
    """Rounds dealt from new shoes. Calling it plays them and returns the arrays of a `Tally`."""

    rules: Rules
    policy: Policy
    dealing: Dealing
    keys: np.ndarray
    adjust: bool
    rounds: int
    key: Key
    insures: bool = False  # On the deals that favour it

    def __call__(self) -> Tally:
        shoes = new_shoes(self.rules, self.dealing, self.rounds, self.key)
        luck = None
        if self.adjust:
            luck = new_luck(guesses_for(self.rules, self.policy), shoes.pack, len(shoes.lanes))
        machine = build_machine(self.rules, self.policy)
        insuring = insuring_of(self.rules) if self.insures else None
        return play(machine, shoes, self.keys, self.rounds, luck, insuring)


@dataclass(frozen=True)
class CountedBatch:
    """A counter's rounds dealt from new shoes. Calling it returns what `play_by_count` does."""

    rules: Rules
    strategy: Counted
    dealing: Dealing
    adjust: bool
    rounds: int
    key: Key
    visits: Visits | None = None

    def __call__(self) -> Arrays:
        shoes = new_shoes(self.rules, self.dealing, self.rounds, self.key)
        luck = None
        if self.adjust:
            guesses = counters_guesses(self.rules, self.strategy)
            luck = new_luck(guesses, shoes.pack, len(shoes.lanes))
        counter = build_counter(self.rules, self.strategy)
        wonger = new_wonger(self.rules, self.visits, counter, shoes)
        return play_by_count(counter, shoes, self.rounds, luck, wonger)


def play(
    machine: Machine,
    shoes: Shoes,
    keys: np.ndarray,
    rounds: int,
    luck: Luck | None = None,
    insuring: Insuring | None = None,
) -> Tally:
    """Deal rounds to a player who keeps no count, and tally them by the keys of their deals."""
    sums = blank_sums(int(keys.max()) + 1)
    outcomes = blank_outcomes(machine, rounds)
    places = new_places(None, shoes)
    trail = None if luck is None else luck.trail
    # Adjusted rounds share a kernel, whatever their keys. Plain ones are quicker with none.
    laid_out = _laid_out(keys, machine) if keys.any() or luck is not None else None
    _play_shoes(
        machine, None, shoes, places, rounds, laid_out, sums, outcomes, luck, trail, None, insuring
    )
    return filled_tally(shoes, machine, sums, outcomes)


def play_by_count(
    counter: Counter,
    shoes: Shoes,
    rounds: int,
    luck: Luck | None = None,
    wonger: Wonger | None = None,
) -> Arrays:
    """Deal rounds to a counter, and return a `Tally`'s arrays by level, and its `across_keys`."""
    machine = counter.machine
    sums = blank_sums(len(counter.scale.counts))
    outcomes = blank_outcomes(machine, rounds)
    places = new_places(counter, shoes)
    trail = None if luck is None else luck.trail
    _play_shoes(
        machine, counter, shoes, places, rounds, None, sums, outcomes, luck, trail, wonger, None
    )
    away = time_away(wonger)
    tally = filled_tally(shoes, machine, sums, outcomes, away)
    return *tally, across_keys(sums[: tally.groups], away)


def _laid_out(keys: np.ndarray, machine: Machine) -> np.ndarray:
    """Lay the keys out as the machine's moves are, from DEALT on."""
    return strided(np.broadcast_to(keys, (2, machine.block // PER_SIGHT, len(RANKS), len(RANKS))))


@kernel
def _play_shoes(
    machine: Machine,
    counter: Counter | None,
    shoes: Shoes,
    places: np.ndarray,
    rounds: int,
    keys: np.ndarray | None,
    sums: np.ndarray,
    outcomes: Outcomes,
    luck: Luck | None,
    trail: np.ndarray | None,
    wonger: Wonger | None,
    insuring: Insuring | None,
) -> None:
    """Deal `rounds` rounds, and add those played to `sums` and `outcomes`. Overwrites `places`."""
    for rounds_left in range(rounds, 0, -len(shoes.lanes)):
        for turn in range(min(rounds_left, len(shoes.lanes))):
            lane = shoes.lanes[turn]
            cards = shoes.cards[turn]
            lane_places = places[turn]
            if wonger is not None and sits_out(wonger, counter, shoes, turn, lane_places, luck):  # type: ignore
                continue
            played = deal_round(machine, counter, shoes, lane, cards, lane_places, trail)
            start = lane.dealt
            payoff = played.payoff
            side_luck = 0.0  # The luck of the insurance bet

            if counter is None:
                key = 0
                if keys is not None and sums.shape[1] > 1:
                    key = _key_of_deal(machine, keys, cards, start)
                payoff = _record_insured(outcomes, insuring, lane, cards, played)
                if insuring is not None and luck is not None:
                    dealt = deal(cards, start)
                    side_luck = insuring_luck(luck, insuring, dealt, start, start + 3, turn)
            else:
                key = level_of(counter, lane_places, start)
                insurance = insurance_payoff_of(
                    counter, cards, lane_places, start, 1, played.hands, played.dealer
                )
                payoff += insurance
                if luck is not None:
                    side_luck = insurance_luck(luck, counter, cards, start, 1, turn, insurance)

            if luck is not None:
                to_come = rounds_to_come(shoes, lane)
                parts = round_luck(luck, machine, played, cards, start, turn, to_come)
                if counter is None:  # The deal sets the key, so its luck has no mean of 0 by key.
                    key_luck = parts.draws
                    shared_luck = plus(parts.deal, parts.later_rounds)
                else:
                    key_luck = plus(parts.deal, parts.draws)
                    shared_luck = parts.later_rounds
                record_luck(sums, key, lane.group, side_luck + total(key_luck), total(shared_luck))
            advance(lane, played.end)
            record(sums, key, lane.group, payoff)


@inline
def _key_of_deal(machine: Machine, keys: np.ndarray, cards: np.ndarray, start: int) -> int:
    first, upcard, second, hole = deal(cards, start)
    return keys[np.uint64(first_node(machine, first, upcard, hole) + second - DEALT)]


@inline
def _record_insured(
    outcomes: Outcomes, insuring: Insuring | None, lane: Any, cards: np.ndarray, played: Played
) -> float:
    """Count a round among the outcomes, and return its payoff with that of any insurance."""
    if insuring is not None:
        insurance = settle_insurance(insuring, deal(cards, lane.dealt), played.hands, played.dealer)
        if insurance:
            bonuses = bonuses_of(outcomes, played.hands, played.dealer)
            record_outcome(outcomes, played.events, played.payoff + insurance, bonuses)
            return played.payoff + insurance
    record_showdown(outcomes, lane, played)
    return played.payoff


def draw_cards(rules: Rules, cards: int) -> int:
    """Shuffle about this many cards, shoe by shoe as far as the cut card, and return how many.

    It does nothing else, so its time is the floor under every simulation's.
    """
    pack = pack_of(rules)
    drawn = np.zeros(1, np.int64)
    depth = to_cut_card(rules, PENETRATION).depth
    spares = new_spares(pack, depth)
    _draw(pack, unshuffled(pack), depth, spares, cards, stream_of(generator((0,))), drawn)
    return drawn.item()


@kernel
def _draw(
    pack: Pack,
    cards: np.ndarray,
    depth: int,
    spares: np.ndarray,
    wanted: int,
    stream: np.ndarray,
    drawn: np.ndarray,
) -> None:
    shoes = 0
    while drawn[0] < wanted:
        drawn[0] += shuffle_anew(pack, cards, depth, spares, shoes, stream)
        shoes += 1
