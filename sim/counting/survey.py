"""A survey of whole shoes: how often a counter meets each decision, and what its actions are worth.

An index needs two things for each cell and each count c:

    n(c)      how often the cell's decision is met at that count
    v(a, c)   the mean payoff of action a, over the hands and the shoes that meet it there

Shoes are dealt and played to the cut card, and n is simply counted (`decisions.py`).

v could be estimated from the same decisions, but few rounds come to any one cell, and shoes of one
count differ so much that a cell needs many of them. So v is found by importance sampling. Any round
may also try a hand of every row against its upcard, on a copy of its shoe:

1. The hand h comes from a sample that was drawn beforehand, from a full shoe, with a known
   probability q(h) (`sampled_hands.py`).
2. It is tried with a probability that depends only on its cell and on the count once its cards are
   seen. These *rates* move trials between cells and counts, and change no mean within one.
3. p(h) is the probability that this shoe would have dealt h, that the counter would have drawn to
   it, and that no peek would have ended the round. The importance weight is w = p(h) / q(h).
4. Each action a is played on the same shuffled cards, for a payoff x(a) (`trials.py`).

The estimate is then a ratio of two sums, over the hands that were tried in the cell at that count:

    v(a, c) ≈ Σ w × x(a) / Σ w

The survey returns only the sums. Those of one cell and count are a *tally*. Insurance has tallies
too, but needs no trials: the share of tens among the unseen cards gives its value exactly.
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
from ..engine.luck import NEW_SHOE, Luck, shoe_size
from ..engine.machine import STRIDE, strided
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
from .decisions import Decisions, PlayedRound, count_decision, count_decisions, decisions_of
from .sampled_hands import (
    SAMPLE_SIZE,
    SampledHands,
    Selection,
    draw_hands,
    new_selection,
    replay_hand,
    select_strata,
)
from .trials import Decision, Trials, chance_of_peeked_natural, new_trials, play_trial

# The items of a tally. MET and STAKED come first, and give n.
WEIGHT = 2  # Σ w
UNROUNDED = 3  # Σ w × the count before it is rounded
PAYOFFS = 4  # Σ w × x(a), for each action in turn
ITEMS = PAYOFFS + len(Action)

DECLINE, INSURE = range(2)  # The actions of insurance

_ACTIONS = len(Action)
_FACE_UP = 3  # The player's two cards and the upcard
_GOLDEN_RATIO = (5**0.5 - 1) / 2  # The fractional parts of its multiples cover 0 to 1 evenly.


class Survey(NamedTuple):
    """What the kernel samples from, and the tallies that it fills.

    Only a range of counts is tallied. A *band* is a count's position in that range.
    """

    trials: Trials
    hands: SampledHands
    decisions: Decisions
    insurable: np.ndarray  # The upcards that offer insurance
    tags: np.ndarray  # By rank, as a vector
    final_count: float  # The running count when every card has been seen
    per_point: np.ndarray  # [cards seen]: the unrounded count for a running count of 1
    bets: np.ndarray  # [level]
    lowest: int  # The level of the first band
    selection: Selection
    cells: np.ndarray  # [stage, row, upcard, band, item]
    insurance: np.ndarray  # [band, item]


class _Round(NamedTuple):
    """A round that has just been played, and the shoe as it was before the deal."""

    number: int
    cards: np.ndarray
    places: np.ndarray
    start: int  # How many cards earlier rounds took
    unseen: Vector  # The other cards, by rank
    upcard: int
    bet: float


@dataclass(frozen=True)
class SurveyBatch:
    """Rounds to survey. Calling it plays them, and returns the tallies of cells and insurance."""

    rules: Rules
    dealing: Dealing
    bets: np.ndarray  # [level]
    lowest: int  # The level of the first band
    strategy: CountedChart
    rates: np.ndarray  # [stage, row, upcard, band]: the probability that a hand is tried
    rounds: int
    key: Key

    def __call__(self) -> Arrays:
        counter = build_counter(self.rules, self.strategy)
        shoes = new_shoes(self.rules, self.dealing, self.rounds, self.key)
        survey = self._new_survey(counter, shoes)
        _survey_shoes(counter, shoes, new_places(counter, shoes)[0], self.rounds, survey)
        return survey.cells, survey.insurance

    def _new_survey(self, counter: Counter, shoes: Shoes) -> Survey:
        system = in_shoe(self.strategy.system, self.rules)
        size = shoes.pack.size
        hands = draw_hands(self.rules, counter.scale.steps, generator((*self.key, 1)))
        return Survey(
            trials=new_trials(self.rules, self.strategy.chart, shoes),
            hands=hands,
            decisions=decisions_of(self.rules),
            insurable=np.array(insurable_upcards(self.rules), np.int64),
            tags=strided(system.by_rank.astype(np.float32)),
            final_count=float(system.initial_count(size) + system.by_rank @ self.rules.counts),
            per_point=unrounded_count(system, np.ones(size), np.arange(size, 0, -1)),
            bets=np.array(self.bets, float),  # Copied, since a worker may get them read-only
            lowest=self.lowest,
            selection=new_selection(hands, self.rates),
            cells=np.zeros((*self.rates.shape, ITEMS)),
            insurance=np.zeros((self.rates.shape[-1], ITEMS)),
        )


@kernel
def _survey_shoes(
    counter: Counter, shoes: Shoes, places: np.ndarray, rounds: int, survey: Survey
) -> None:
    """Play `rounds` rounds in the first lane, and add to the tallies. Overwrites `places`."""
    lane = shoes.lanes[0]
    cards = shoes.cards[0]
    luck = survey.trials.luck
    unseen = full_shoe = load(luck.left, NEW_SHOE)
    for number in range(rounds):
        end = deal_round(counter.machine, counter, shoes, lane, cards, places, None).end
        start = lane.dealt
        if start == 0:
            unseen = full_shoe
        if start + _FACE_UP < shoes.pack.size:  # The deal leaves a card to play on with.
            bet = survey.bets[level_of(counter, places, start)]
            upcard = card_at(cards, start + 1)
            played = _Round(number, cards, places, start, unseen, upcard, bet)
            _count_round(counter, shoes, survey, played)
            for insurable in survey.insurable:
                _value_insurance(counter, survey, played, insurable)
            _try_hands(counter, shoes, survey, played)
        for position in range(start, end):
            unseen = _without(luck, unseen, card_at(cards, position))
        advance(lane, end)


@inline
def _count_round(counter: Counter, shoes: Shoes, survey: Survey, played: _Round) -> None:
    """Count the decisions that the round really met, insurance among them."""
    seen = played.start + _FACE_UP
    band = level_of(counter, played.places, seen) - survey.lowest
    for upcard in survey.insurable:
        if played.upcard == upcard and 0 <= band < len(survey.insurance):
            count_decision(survey.insurance[band], played.bet)
    view = view_of(counter, played.cards, played.places, seen)
    followed = PlayedRound(
        played.cards, shoes.pack.size, view, played.bet, survey.lowest, survey.cells
    )
    peeks_first = survey.trials.peeks_first
    count_decisions(counter.machine, survey.decisions, peeks_first, followed, played.start)


@inline
def _value_insurance(counter: Counter, survey: Survey, played: _Round, upcard: int) -> None:
    """Tally insurance as if the round's third card were this upcard, weighted by that chance."""
    luck = survey.trials.luck
    scale = counter.scale
    first = card_at(played.cards, played.start)
    second = card_at(played.cards, played.start + 1)
    unseen = _without(luck, _without(luck, played.unseen, first), second)
    seen = played.start + 2
    chance = _how_many(luck, unseen, upcard) * luck.inverse[seen]
    if chance == 0:
        return
    band = np.int64(scale.levels[played.places[seen] + scale.steps[upcard]]) - survey.lowest
    if 0 <= band < len(survey.insurance):
        unseen = _without(luck, unseen, upcard)
        seen += 1
        share_of_tens = _how_many(luck, unseen, TEN) / (shoe_size(luck) - seen)
        tally = survey.insurance[band]
        _add_weight(survey, tally, chance, unseen, seen)
        tally[PAYOFFS + INSURE] += chance * insurance_worth(share_of_tens)


@inline
def _try_hands(counter: Counter, shoes: Shoes, survey: Survey, played: _Round) -> None:
    """Try some sampled hands, as if each had been dealt in this round: steps 1 to 4 above."""
    hands = survey.hands
    trials = survey.trials
    upcard = played.upcard
    draw = played.number % SAMPLE_SIZE
    # Systematic sampling: it spreads a cell's trials over the shoes more evenly than chance would.
    uniform = played.number * _GOLDEN_RATIO - int(played.number * _GOLDEN_RATIO)
    levels = counter.scale.levels[played.places[played.start] + counter.scale.steps[upcard] :]
    steps = hands.steps[draw]
    strata = select_strata(survey.selection, upcard, levels, steps, survey.lowest, uniform)
    if len(strata) > 0:  # Trials only reorder the unseen cards, so one copy serves all the hands.
        _copy(played.cards, trials.cards, shoes.pack.size)
        _bring_forward(trials.cards, upcard, played.start)
    for stratum in strata:
        hand = hands.cards[draw, stratum, : hands.sizes[draw, stratum]]
        is_reached, state, level = replay_hand(
            counter, survey.decisions, levels, upcard, hand, hands.actions[draw, stratum]
        )
        if not is_reached:
            continue
        chance, unseen = _chance_of_hand(trials.luck, played, hand)
        peeked = trials.peeks[upcard] if len(hand) > 2 else trials.peeks_first[upcard]
        seen = played.start + 1 + len(hand)
        decision = Decision(state, peeked, card_at(hand, 0), upcard, level, unseen, seen)
        weight = chance / hands.chances[draw, stratum]
        if peeked and weight > 0:
            weight *= 1 - chance_of_peeked_natural(trials, decision)
        if weight > 0:
            for position in range(len(hand)):
                _bring_forward(trials.cards, hand[position], played.start + 1 + position)
            play_trial(counter, shoes, trials, decision)
            _add_trial(survey, decision, weight)


@inline
def _chance_of_hand(luck: Luck, played: _Round, hand: np.ndarray) -> tuple[float, Vector]:
    """The chance of these cards, in order, after the round's upcard, and the cards then unseen."""
    seen = played.start + 1
    unseen = _without(luck, played.unseen, played.upcard)
    if seen + len(hand) >= shoe_size(luck):  # No card would be left to play on with.
        return 0.0, unseen
    chance = 1.0
    for position in range(len(hand)):
        card = card_at(hand, position)
        chance *= _how_many(luck, unseen, card) * luck.inverse[seen + position]
        unseen = _without(luck, unseen, card)
    return chance, unseen


@inline
def _add_trial(survey: Survey, decision: Decision, weight: float) -> None:
    """Add the payoffs that `play_trial` has just found to the decision's tally."""
    stage = survey.decisions.stages[decision.state]
    row = survey.decisions.rows[decision.state]
    tally = survey.cells[stage, row, decision.upcard, decision.level - survey.lowest]
    _add_weight(survey, tally, weight, decision.unseen, decision.seen)
    for action in range(_ACTIONS):
        tally[PAYOFFS + action] += weight * survey.trials.values[action]


@inline
def _add_weight(
    survey: Survey, tally: np.ndarray, weight: float, unseen: Vector, seen: int
) -> None:
    """Add to a tally's WEIGHT and UNROUNDED."""
    running_count = survey.final_count - total(times(unseen, load(survey.tags, 0)))
    tally[WEIGHT] += weight
    tally[UNROUNDED] += weight * running_count * survey.per_point[seen]


@inline
def _how_many(luck: Luck, cards: Vector, rank: int) -> float:
    return total(times(cards, load(luck.one_card, rank * STRIDE)))


@inline
def _without(luck: Luck, cards: Vector, rank: int) -> Vector:
    return minus(cards, load(luck.one_card, rank * STRIDE))


@inline
def _bring_forward(cards: np.ndarray, rank: int, position: int) -> None:
    """Swap the next card of this rank into the position."""
    at = position
    while card_at(cards, at) != rank:
        at += 1
    cards[np.uint64(at)] = card_at(cards, position)
    cards[np.uint64(position)] = rank


@outline
def _copy(source: np.ndarray, target: np.ndarray, size: int) -> None:
    for position in range(size):
        target[np.uint64(position)] = card_at(source, position)
