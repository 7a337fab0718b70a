"""A survey of the decisions that a counter meets in whole shoes, by cell and by count.

Shoes are dealt and played to the cut card, which tells how often each decision is met.

Trials tell what its actions are worth. With their luck taken out, a few of them vary less than the
shoes of one count do, so a cell needs many shoes. Few rounds come to any given cell.
Each round therefore lends a copy of its shoe, and its upcard, to a hand of every row.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...tables import Rules
from ...tables.counting.indices import CountedChart, insurable_upcards
from ...tables.counting.systems import in_shoe, unrounded_count
from ...tables.game.actions import Action
from ...tables.game.cards import TEN
from ..engine.dealing import Dealing, Shoes, advance, new_shoes
from ..engine.luck import NEW_SHOE, Luck
from ..engine.machine import DEALT, PER_SIGHT, STRIDE, split_card, strided
from ..engine.round import deal
from ..engine.shuffling import card_at
from ..runtime.batches import Arrays
from ..runtime.jit import inline, kernel, outline
from ..runtime.parts import Vector, load, minus, times, total
from ..runtime.streams import Key, generator
from .counter import (
    Counter,
    build_counter,
    deal_round,
    insurance_worth,
    level_of,
    new_places,
    view_of,
)
from .decisions import (
    TURNS,
    Borrowers,
    Decisions,
    Meeting,
    decisions_of,
    draw_borrowers,
    meet,
    meet_decisions,
)
from .trials import (
    Decision,
    Trials,
    chance_of_peeked_natural,
    new_trials,
    play_trials,
)

# The items of a tally, after MET and STAKED
TRIALS = 2  # The sum of the trials' weights, by which the items below are weighted
UNROUNDED = 3  # The count
PAYOFFS = 4  # One for each action
ITEMS = PAYOFFS + len(Action)

DECLINE, INSURE = range(2)  # The actions of insurance

_ACTIONS = len(Action)
_SPLIT = Action.SPLIT.value
_GOLDEN = (5**0.5 - 1) / 2  # The fractions of its multiples cover 0 to 1 evenly.


class Survey(NamedTuple):
    """What is tried, and the tallies. A band is a level less `lowest`."""

    trials: Trials
    borrowers: Borrowers
    decisions: Decisions
    insurable: np.ndarray  # Upcards
    tags: np.ndarray  # A vector
    last_count: float  # The running count when every card has been seen
    per_point: np.ndarray  # [cards seen]: the unrounded count for a running count of 1
    bets: np.ndarray  # [level]
    lowest: int
    effort: np.ndarray  # [upcard, band, kind of borrower]. One more band is for all other counts.
    due: np.ndarray  # Room for the kinds that a round tries
    cells: np.ndarray  # [stage, row, upcard, band, item]
    insurance: np.ndarray  # [band, item]


class _Round(NamedTuple):
    """One that has just been played."""

    cards: np.ndarray
    places: np.ndarray
    dealt: int  # Cards out before it
    left: Vector  # The others, by rank
    bet: float
    turn: int
    lot: float  # From 0 to 1. A decision is tried if its effort is greater.


@dataclass(frozen=True)
class SurveyBatch:
    """Calling it plays the rounds, and returns the tallies `cells` and `insurance` of a survey."""

    rules: Rules
    dealing: Dealing
    bets: np.ndarray
    lowest: int
    strategy: CountedChart
    effort: np.ndarray  # [stage, row, upcard, band]: the share of rounds that try it
    rounds: int
    key: Key

    def __call__(self) -> Arrays:
        counter = build_counter(self.rules, self.strategy)
        shoes = new_shoes(self.rules, self.dealing, self.rounds, self.key)
        survey = self._survey(counter, shoes)
        _survey_shoes(counter, shoes, new_places(counter, shoes), self.rounds, survey)
        return survey.cells, survey.insurance

    def _survey(self, counter: Counter, shoes: Shoes) -> Survey:
        system, size = in_shoe(self.strategy.system, self.rules), shoes.pack.size
        borrowers = draw_borrowers(self.rules, counter.scale.steps, generator((*self.key, 1)))
        effort = np.moveaxis(np.concatenate(self.effort)[borrowers.rows], 0, -1)
        return Survey(
            trials=new_trials(self.rules, self.strategy.chart, shoes),
            borrowers=borrowers,
            decisions=decisions_of(self.rules),
            insurable=np.array(insurable_upcards(self.rules), np.int64),
            tags=strided(system.by_rank.astype(np.float32)),
            last_count=float(system.initial_count(size) + system.by_rank @ self.rules.counts),
            per_point=unrounded_count(system, np.ones(size), np.arange(size, 0, -1)),
            bets=np.array(self.bets, float),  # Copied, since a worker may get them read-only
            lowest=self.lowest,
            effort=np.ascontiguousarray(np.pad(effort, [(0, 0), (0, 1), (0, 0)]), np.float32),
            due=np.zeros(len(borrowers.rows), np.uint64),
            cells=np.zeros((*self.effort.shape, ITEMS)),
            insurance=np.zeros((self.effort.shape[-1], ITEMS)),
        )


@kernel
def _survey_shoes(
    counter: Counter, shoes: Shoes, places: np.ndarray, rounds: int, survey: Survey
) -> None:
    """Play `rounds` rounds in the first lane, and add their decisions to the survey."""
    lane, cards, luck = shoes.lanes[0], shoes.cards[0], survey.trials.luck
    left = full = load(luck.left, NEW_SHOE)
    for number in range(rounds):
        end = deal_round(counter.machine, counter, shoes, lane, cards, places[0], None).end
        level = level_of(counter, places[0], lane.dealt)
        left, lot = left if lane.dealt else full, number * _GOLDEN - int(number * _GOLDEN)
        played = _Round(cards, places[0], lane.dealt, left, survey.bets[level], number % TURNS, lot)
        if lane.dealt + 3 < shoes.pack.size:
            for upcard in survey.insurable:
                _meet_insurance(counter, survey, played, upcard)
                _value_insurance(counter, survey, played, upcard)
            _meet_decisions(counter, survey, played)
            _lend_shoe(counter, shoes, survey, played)
        for position in range(lane.dealt, end):
            left = _without(luck, left, card_at(cards, position))
        advance(lane, end)


@inline
def _meet_insurance(counter: Counter, survey: Survey, played: _Round, upcard: int) -> None:
    band = level_of(counter, played.places, played.dealt + 3) - survey.lowest
    if card_at(played.cards, played.dealt + 1) == upcard and 0 <= band < len(survey.insurance):
        meet(survey.insurance[band], played.bet)


@inline
def _value_insurance(counter: Counter, survey: Survey, played: _Round, upcard: int) -> None:
    """As if the round's third card were this upcard, weighted by the chance of that.

    It needs no trials: the share of tens among the unseen cards values it.
    """
    luck, scale, seen = survey.trials.luck, counter.scale, played.dealt + 2
    first, second, _, _ = deal(played.cards, played.dealt)
    unseen = _without(luck, _without(luck, played.left, first), second)
    chance = _how_many(luck, unseen, upcard) * luck.inverse[seen]
    if chance > 0:
        band = np.int64(scale.levels[played.places[seen] + scale.steps[upcard]]) - survey.lowest
        if 0 <= band < len(survey.insurance):
            tally, unseen, seen = survey.insurance[band], _without(luck, unseen, upcard), seen + 1
            _weigh(survey, tally, chance, unseen, seen)
            tens = _how_many(luck, unseen, TEN) / (len(luck.inverse) - seen)
            tally[PAYOFFS + INSURE] += chance * insurance_worth(tens)


@inline
def _meet_decisions(counter: Counter, survey: Survey, played: _Round) -> None:
    view = view_of(counter, played.cards, played.places, played.dealt + 3)
    size = len(survey.trials.luck.inverse)
    meeting = Meeting(played.cards, size, view, played.bet, survey.lowest, survey.cells)
    peeks_first = survey.trials.peeks_first
    meet_decisions(counter.machine, survey.decisions, peeks_first, meeting, played.dealt)


@inline
def _lend_shoe(counter: Counter, shoes: Shoes, survey: Survey, played: _Round) -> None:
    """Try the hands that are due, as if each had been dealt in this round."""
    upcard, hands, turn = card_at(played.cards, played.dealt + 1), survey.borrowers, played.turn
    levels = counter.scale.levels[played.places[played.dealt] + counter.scale.steps[upcard] :]
    effort, due = survey.effort[upcard], survey.due
    count = _find_due(levels, hands.steps[turn], survey.lowest, effort, played.lot, due)
    for kind in due[:count]:
        hand = hands.cards[turn, kind, : hands.sizes[turn, kind]]
        actions = hands.actions[turn, kind]
        is_reached, state, level = _replay(counter, survey, levels, upcard, hand, actions)
        if not is_reached:
            continue
        chance, unseen = _chance_of_hand(survey.trials.luck, played, hand)
        if chance > 0:
            peeks = survey.trials.peeks if len(hand) > 2 else survey.trials.peeks_first
            first, seen = card_at(hand, 0), played.dealt + 1 + len(hand)
            decision = Decision(state, peeks[upcard], first, upcard, level, unseen, seen)
            _lay_out(survey.trials.cards, shoes.pack.size, played, hand)
            _try(counter, shoes, survey, decision, chance / hands.chances[turn, kind])


@outline
def _find_due(
    levels: np.ndarray,
    steps: np.ndarray,
    lowest: int,
    effort: np.ndarray,
    lot: float,
    due: np.ndarray,
) -> int:
    """List in `due` the borrowers whose effort, at their count, is more than the lot."""
    count, last_place, last_band = 0, np.uint64(len(levels) - 1), np.uint64(len(effort) - 1)
    for kind in range(len(steps)):
        level = levels[min(np.uint64(steps[kind]), last_place)]
        band = min(np.uint64(level - lowest), last_band)  # One below the lowest becomes huge.
        due[np.uint64(count)] = kind
        count += lot < effort[band, kind]
    return count


@inline
def _chance_of_hand(luck: Luck, played: _Round, hand: np.ndarray) -> tuple[float, Vector]:
    """The chance of these cards, in order, after the round's upcard, and the cards then unseen."""
    seen = played.dealt + 1
    chance, unseen = 1.0, _without(luck, played.left, card_at(played.cards, seen))
    if seen + len(hand) >= len(luck.inverse):  # No card would be left to play on with.
        return 0.0, unseen
    for position in range(len(hand)):
        card = card_at(hand, position)
        chance *= _how_many(luck, unseen, card) * luck.inverse[seen + position]
        unseen = _without(luck, unseen, card)
    return chance, unseen


@inline
def _replay(
    counter: Counter,
    survey: Survey,
    levels: np.ndarray,
    upcard: int,
    hand: np.ndarray,
    actions: np.ndarray,
) -> tuple[bool, int, int]:
    """Whether the counter would take the hand's cards by these actions, and its state and level.

    `levels` starts at the upcard's place. Cards that the shoe cannot deal may lead past its end.
    """
    machine, steps, last_place = counter.machine, counter.scale.steps, len(levels) - 1
    first, card, decisions = card_at(hand, 0), card_at(hand, 1), survey.decisions
    node, state = DEALT + upcard * PER_SIGHT + first * STRIDE, decisions.two_cards[first, card]
    place = min(steps[first] + steps[card], last_place)
    for position in range(2, len(hand)):
        action = actions[position]
        taken = np.int64(machine.moves[counter.pages[levels[place]] + node + card])
        if taken != machine.starts[upcard, state, action]:
            return False, state, 0
        node = split_card(machine.block, node, 2, 1) if action == _SPLIT else taken  # type: ignore
        card = card_at(hand, position)
        place, state = min(place + steps[card], last_place), decisions.after[state, action, card]
    return True, state, np.int64(levels[place])  # type: ignore


@inline
def _lay_out(cards: np.ndarray, size: int, played: _Round, hand: np.ndarray) -> None:
    """Copy the shoe, with the upcard and the hand just after the cards of earlier rounds."""
    _copy(played.cards, cards, size)
    _bring_forward(cards, card_at(played.cards, played.dealt + 1), played.dealt)
    for position in range(len(hand)):
        _bring_forward(cards, hand[position], played.dealt + 1 + position)


@inline
def _try(counter: Counter, shoes: Shoes, survey: Survey, decision: Decision, weight: float) -> None:
    if decision.peeked:
        weight *= 1 - chance_of_peeked_natural(survey.trials, decision)
    if weight > 0:
        play_trials(counter, shoes, survey.trials, decision)
        band = decision.level - survey.lowest
        stage, row = survey.decisions.stages[decision.state], survey.decisions.rows[decision.state]
        tally = survey.cells[stage, row, decision.upcard, band]
        _weigh(survey, tally, weight, decision.unseen, decision.seen)
        for action in range(_ACTIONS):
            tally[PAYOFFS + action] += weight * survey.trials.values[action]


@inline
def _weigh(survey: Survey, tally: np.ndarray, weight: float, unseen: Vector, seen: int) -> None:
    running = survey.last_count - total(times(unseen, load(survey.tags, 0)))
    tally[TRIALS] += weight
    tally[UNROUNDED] += weight * running * survey.per_point[seen]


@inline
def _how_many(luck: Luck, left: Vector, card: int) -> float:
    return total(times(left, load(luck.one_card, card * STRIDE)))


@inline
def _without(luck: Luck, left: Vector, card: int) -> Vector:
    return minus(left, load(luck.one_card, card * STRIDE))


@inline
def _bring_forward(cards: np.ndarray, card: int, to: int) -> None:
    """Swap the next card of this rank into position."""
    at = to
    while card_at(cards, at) != card:
        at += 1
    cards[np.uint64(at)], cards[np.uint64(to)] = card_at(cards, to), card


@outline
def _copy(source: np.ndarray, target: np.ndarray, size: int) -> None:
    for position in range(size):
        target[np.uint64(position)] = card_at(source, position)
