"""The trials of one decision: every legal action, played on the same cards, less their luck.

The cards that the player has not seen, the hole card among them, are shuffled apart from the shoe.
After its first action a hand follows the chart for the count at which the decision was met.

The hole card is dealt after the player's cards, which changes no chance and lets its luck be taken
out with the rest. A natural that a peek would find then pays nothing in the trial. With p its
chance, and m the trial's mean, an action is worth

    m / (1 - p)                         if the player knows that there is none
    m + p × what the natural takes      if the peek is still to come, as with early surrender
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
from ..engine.luck import Luck, draws_luck, new_luck
from ..engine.machine import STRIDE, Machine, build_machine, strided
from ..engine.round import play_on
from ..engine.shuffling import shuffle, shuffle_more, unshuffled
from ..runtime.jit import inline
from ..runtime.parts import Vector, load, times, total
from .counter import Counter

_ACTIONS = len(Action)
_NATURAL = STRIDE * ON_NATURAL
_NO_HOLE = 0
_REPEATS = 3  # Trials in one shoe. Beyond this, another shoe tells more for its time.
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
    values: np.ndarray  # [action]: room for the mean results of the trials


def new_trials(rules: Rules, chart: Chart, shoes: Shoes) -> Trials:
    game = states_of(rules)
    naturals = [
        [peeks(rules, upcard) and is_natural(rules, (upcard, hole)) for hole in RANKS]
        for upcard in RANKS
    ]
    return Trials(
        luck=new_luck(_guesses(rules, chart), shoes.pack),
        legal=game.legal,
        peeks=np.array([peeks(rules, upcard) for upcard in RANKS]),
        peeks_first=np.array([peek_comes_first(rules, upcard) for upcard in RANKS]),
        naturals=strided(np.array(naturals, np.float32)),
        stopped=np.ascontiguousarray(game.payoffs[game.stopped, ON_NATURAL]),
        cards=unshuffled(shoes.pack),
        values=np.zeros(len(Action)),
    )


@lru_cache(maxsize=2)
def _guesses(rules: Rules, chart: Chart) -> Guesses:
    """Guess what each node is worth in a trial, by the chart without its indices.

    That serves at every count, since all the pages have the same nodes.
    """
    machine = build_machine(rules, chart_policy(chart, rules), RANKS)
    payoffs = machine.payoffs.copy()
    if rules.peek:
        payoffs[ON_NATURAL::STRIDE] = 0
    shares = np.array(rules.counts) / sum(rules.counts)
    return guess(machine._replace(payoffs=payoffs, hole_card=False), shares, RANKS)


@inline
def chance_of_peeked_natural(trials: Trials, decision: Decision) -> float:
    holes = total(times(decision.unseen, load(trials.naturals, decision.upcard * STRIDE)))
    return holes / (len(trials.luck.inverse) - decision.seen)


@inline
def play_trials(counter: Counter, shoes: Shoes, trials: Trials, decision: Decision) -> None:
    """Fill `trials.values`. The unseen cards must be the last of `trials.cards`, in any order."""
    machine = _at_level(counter, decision.level)
    at = decision.seen
    values = trials.values
    for action in range(_ACTIONS):
        values[action] = 0
    for _ in range(_REPEATS):
        ready = shuffle(shoes.pack, trials.cards, at, at + _DEPTH, shoes.stream)
        for action in range(_ACTIONS):
            if trials.legal[decision.upcard, decision.state, action]:
                value, ready = _play_action(machine, shoes, trials, decision, action, ready)
                values[action] += value / _REPEATS
    natural = chance_of_peeked_natural(trials, decision)
    for action in range(_ACTIONS):
        if decision.peeked:
            values[action] /= 1 - natural
        else:
            values[action] += natural * trials.stopped[decision.state, action]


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
    while True:
        played = play_on(
            machine, hand, decision.first, upcard, _NO_HOLE, cards, at, None, luck.trail
        )
        if played.end <= ready:
            break
        ready = shuffle_more(shoes.pack, cards, ready, shoes.lanes[0].dealt, shoes.stream)
    is_void = played.dealer == _NATURAL and trials.peeks[upcard]
    cards_luck, _ = draws_luck(luck, played, _NO_HOLE, cards, at, decision.unseen, at)
    return (0.0 if is_void else played.payoff) - total(cards_luck), ready
