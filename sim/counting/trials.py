"""A trial of one decision: every legal action, played on the same cards, less their luck.

The cards that the player has not seen, the hole card among them, are shuffled apart from the shoe.
After its first action a hand follows the chart for the count at which the decision was met.

The hole card is dealt after the player's cards, which changes no chance and lets its luck be taken
out with the rest. A natural that a peek would find then pays nothing in the trial. With p its
chance, and m the trial's mean, an action is worth

    m / (1 - p)                         if the player knows that there is none
    m + p × what the natural takes      if the peek is still to come, as with early surrender

A card's luck is reckoned from a row of guesses at what each next card is worth (`engine/luck.py`).
The rows for a full shoe, r, fit a depleted one badly, and their error would be most of a trial's
variance. So the rows here follow the shoe, to first order. With s(k) the share of rank k among the
unseen cards, and r'(k) the derivative of r as the shoe moves towards that rank alone,

    row = r + Σ s(k) × r'(k) = Σ s(k) × R(k),    where R(k) = r + r'(k)

The row is fixed before its card is drawn, so the luck still has a mean of zero.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...tables import Chart, Rules
from ...tables.game.actions import Action
from ...tables.game.cards import RANKS
from ...tables.game.dealer import ON_NATURAL, is_natural, peeks
from ...tables.game.definition import peek_comes_first
from ...tables.game.states import states_of
from ...tables.strategy.policy import chart_policy
from ..engine.dealing import Shoes
from ..engine.guesses import Guesses, guess
from ..engine.luck import Luck, card_luck, new_luck, node_at, row_place, shoe_size
from ..engine.machine import PEEKING, STRIDE, Machine, build_machine, strided
from ..engine.round import NO_HANDS, Played, other_hands, play_on
from ..engine.shuffling import card_at, shuffle, shuffle_more, unshuffled
from ..runtime.arguments import zeros_apart
from ..runtime.jit import inline
from ..runtime.parts import Vector, filled, load, plus, store, times, total
from .counter import Counter

_ACTIONS = len(Action)
_NATURAL = STRIDE * ON_NATURAL
_RANKS = len(RANKS)
_NO_HOLE = 0
_STEP = 0.02  # Of the finite difference that gives R
_DEPTH = 6  # Cards shuffled for a trial. Few need more.


class Decision(NamedTuple):
    """A hand that is about to act, and what the player knows."""

    state: int
    peeked: bool  # Whether the player knows that there is no natural
    first: int  # The player's first card, which is the one to split
    upcard: int
    level: int  # Of the count
    unseen: Vector  # Cards by rank
    seen: int  # How many cards have been seen


class Trials(NamedTuple):
    """What a batch needs to try decisions."""

    luck: Luck
    legal: np.ndarray  # [upcard, state, action]
    peeks: np.ndarray  # [upcard]
    peeks_first: np.ndarray  # [upcard]: whether that comes before the player's first choice
    naturals: np.ndarray  # [upcard]: a vector that is 1 for a hole card that a peek would find
    stopped: np.ndarray  # [state, action]: its payoff if that happens
    cards: np.ndarray  # Room for a copy of the shoe, with the cards that are seen first
    shares: np.ndarray  # Room for a vector: each rank's share of the unseen cards
    values: np.ndarray  # [action]: room for the results of a trial


def new_trials(rules: Rules, chart: Chart, shoes: Shoes) -> Trials:
    game = states_of(rules)
    naturals = [
        [peeks(rules, upcard) and is_natural(rules, (upcard, hole)) for hole in RANKS]
        for upcard in RANKS
    ]
    return Trials(
        luck=new_luck(_linear_guesses(rules, chart), shoes.pack),
        legal=game.legal,
        peeks=np.array([peeks(rules, upcard) for upcard in RANKS]),
        peeks_first=np.array([peek_comes_first(rules, upcard) for upcard in RANKS]),
        naturals=strided(np.array(naturals, np.float32)),
        stopped=np.ascontiguousarray(game.payoffs[game.stopped, ON_NATURAL]),
        cards=unshuffled(shoes.pack),
        shares=zeros_apart(STRIDE, np.float32),
        values=np.zeros(len(Action)),
    )


@lru_cache(maxsize=2)
def _linear_guesses(rules: Rules, chart: Chart) -> Guesses:
    """Guess what each node is worth in a trial, by the chart without its indices.

    That serves at every count, since each count's page of moves has the same nodes. Where plain
    guesses have a row, these have one for each rank: the R(k) at the head of this file.
    """
    machine = build_machine(rules, chart_policy(chart, rules), RANKS)
    payoffs = machine.payoffs.copy()
    if rules.peek:
        by_endings = payoffs.reshape(-1, STRIDE)  # [the player's, the dealer's]
        by_endings[:, ON_NATURAL] = 0
    machine = machine._replace(payoffs=payoffs, hole_card=False)
    shares = np.array(rules.counts) / sum(rules.counts)
    full_shoe = guess(machine, shares, RANKS, effects=False)
    by_rank = zeros_apart(_RANKS * len(full_shoe.rows), np.float32).reshape(-1, _RANKS, STRIDE)
    for rank, alone in enumerate(np.identity(_RANKS)):
        richer = guess(machine, shares + _STEP * (alone - shares), RANKS, effects=False)
        slopes = (richer.rows - full_shoe.rows) / _STEP
        by_rank[:, rank] = (full_shoe.rows + slopes).reshape(-1, STRIDE)
    return full_shoe._replace(rows=by_rank.ravel())


@inline
def chance_of_peeked_natural(trials: Trials, decision: Decision) -> float:
    holes = total(times(decision.unseen, load(trials.naturals, decision.upcard * STRIDE)))
    return holes / (shoe_size(trials.luck) - decision.seen)


@inline
def play_trial(counter: Counter, shoes: Shoes, trials: Trials, decision: Decision) -> None:
    """Fill `trials.values`. The unseen cards must be the last of `trials.cards`, in any order."""
    machine = _at_level(counter, decision.level)
    at = decision.seen
    ready = shuffle(shoes.pack, trials.cards, at, at + _DEPTH, shoes.stream)
    natural = chance_of_peeked_natural(trials, decision)
    for action in range(_ACTIONS):
        value = 0.0
        if trials.legal[decision.upcard, decision.state, action]:
            value, ready = _play_action(machine, shoes, trials, decision, action, ready)
            if decision.peeked:
                value /= 1 - natural
            else:
                value += natural * trials.stopped[decision.state, action]
        trials.values[action] = value


@inline
def _at_level(counter: Counter, level: int) -> Machine:
    """The machine that plays one count's chart, and deals no hole card."""
    moves, payoffs, events, settled, most_hands, _, block, drawing, starts = counter.machine
    page = moves[counter.pages[level] :]
    return Machine(page, payoffs, events, settled, most_hands, False, block, drawing, starts)


@inline
def _play_action(
    machine: Machine, shoes: Shoes, trials: Trials, decision: Decision, action: int, ready: int
) -> tuple[float, int]:
    """Play one action. Returns its payoff less its luck, and how far the cards are now shuffled."""
    luck = trials.luck
    cards = trials.cards
    at = decision.seen
    upcard = decision.upcard
    hand = machine.starts[upcard, decision.state, action]
    while True:  # A hand that read past the shuffled cards is played again.
        played = play_on(
            machine, hand, decision.first, upcard, _NO_HOLE, cards, at, None, luck.trail
        )
        if played.end <= ready:
            break
        ready = shuffle_more(shoes.pack, cards, ready, shoes.lanes[0].dealt, shoes.stream)
    is_void = played.dealer == _NATURAL and trials.peeks[upcard]
    return (0.0 if is_void else played.payoff) - _luck_of_cards(trials, decision, played), ready


@inline
def _luck_of_cards(trials: Trials, decision: Decision, played: Played) -> float:
    """Sum the luck of the cards that a trial took, short of the shoe's last."""
    luck = trials.luck
    unseen = decision.unseen
    sums = filled(0)
    for position in range(decision.seen, min(played.end, shoe_size(luck) - 1)):
        store(trials.shares, 0, times(unseen, filled(luck.inverse[np.uint64(position)])))
        node = node_at(luck, position)
        row = _row_at(trials, row_place(luck.guesses, node, _NO_HOLE, played.hands))
        hands = other_hands(played.hands)
        is_dealers = node < PEEKING
        while hands != NO_HANDS and is_dealers:  # A dealer's card bears on every split hand.
            row = plus(row, _row_at(trials, row_place(luck.guesses, node, _NO_HOLE, hands)))
            hands = other_hands(hands)
        card = card_at(trials.cards, position)
        of_card, unseen = card_luck(luck, row, card, unseen, position)
        sums = plus(sums, of_card)
    return total(sums)


@inline
def _row_at(trials: Trials, at: int) -> Vector:
    """Return Σ s(k) × R(k), for the row of guesses that starts at `at`."""
    row = filled(0)
    for rank in range(_RANKS):
        of_rank = load(trials.luck.guesses.rows, at * _RANKS + rank * STRIDE)
        row = plus(row, times(of_rank, filled(trials.shares[rank])))
    return row
