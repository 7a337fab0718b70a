"""The decisions that a survey covers, and the counting of those that a played round met.

A cell's play may name several actions, as `Dh` does, and the hands of its row differ in which they
may take. So a cell is tallied in two *stages*: opening hands, which have two cards or may double,
and longer ones. A split hand is surveyed only if it is *free*, that is, staked by the house as in
Free Bet, since such hands have their own rows.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...tables import Rules
from ...tables.game.actions import Action
from ...tables.game.cards import RANKS
from ...tables.game.definition import Hand
from ...tables.game.states import states_of
from ...tables.strategy.cells import NO_ROW, hands_of
from ...tables.strategy.policy import rows_of_states
from ..engine.machine import DEALT, FINISHED, SPLIT, Machine, split_card
from ..engine.round import View, deal, first_node, level_at, move
from ..engine.shuffling import card_at
from ..runtime.jit import inline, outline

STAGES = OPENING, LONGER = range(2)

# The first items of a tally, which `survey.py` defines
MET = 0  # The number of decisions
STAKED = 1  # The sum of the bets on them

_HIT = Action.HIT.value
_DOUBLE = Action.DOUBLE.value


class Decisions(NamedTuple):
    """Where each state is tallied, and how cards lead from state to state."""

    rows: np.ndarray  # [state]: its row, or NO_ROW if it is not surveyed
    stages: np.ndarray  # [state]
    two_cards: np.ndarray  # [first, second]: a state
    split_cards: np.ndarray  # [0 for the first hand or 1 for an added one, card]: its state
    # [state, action, card]. A split leads to the hand that it adds, with its second card.
    after: np.ndarray
    has_free_hands: bool


@lru_cache(maxsize=4)
def decisions_of(rules: Rules) -> Decisions:
    game = states_of(rules)
    has_choice = (game.ever_legal.sum(axis=-1) > 1) & ~game.resplits
    is_surveyed = has_choice & [_is_surveyed(hand) for hand in game.hands]
    is_opening = game.ever_legal[:, Action.DOUBLE] | [len(hand.cards) == 2 for hand in game.hands]
    split_cards = game.split_cards[:, 0].copy()  # With no room to resplit
    after = np.concatenate([game.after, game.after[:, :1]], axis=1)  # With room for a split
    after[game.two_cards.diagonal(), Action.SPLIT] = game.after[split_cards[1], Action.HIT]
    return Decisions(
        rows=np.where(is_surveyed, rows_of_states(game).first, NO_ROW),
        stages=np.where(is_opening, OPENING, LONGER),
        two_cards=game.two_cards,
        split_cards=split_cards,
        after=after,
        has_free_hands=rules.free_bets,
    )


def _is_surveyed(hand: Hand) -> bool:
    if hand.is_split:
        return hand.free and not hand.doubled
    return not hand.free


def legal_actions(rules: Rules) -> np.ndarray:
    """Return whether some surveyed hand may take each [stage, row, upcard, action]."""
    decisions = decisions_of(rules)
    legal = np.zeros((len(STAGES), len(hands_of(rules)) + 1, len(RANKS), len(Action)), bool)
    by_state = states_of(rules).legal.swapaxes(0, 1)
    np.logical_or.at(legal, (decisions.stages, decisions.rows), by_state)
    return legal[:, :-1]  # The last row took the states that have NO_ROW.


class PlayedRound(NamedTuple):
    """A round that has been played, and the tallies in which its decisions are counted."""

    cards: np.ndarray
    size: int  # Of the shoe. No decision counts once its last card is out.
    view: View
    bet: float
    lowest: int  # The level of the first band
    cells: np.ndarray  # [stage, row, upcard, band, item]


@inline
def count_decision(tally: np.ndarray, bet: float) -> None:
    tally[MET] += 1
    tally[STAKED] += bet


@inline
def count_decisions(
    machine: Machine, decisions: Decisions, peeks_first: np.ndarray, played: PlayedRound, start: int
) -> None:
    """Follow the round that starts at `start` again, by state, and count each of its decisions."""
    first, upcard, second, hole = deal(played.cards, start)
    dealt = first_node(machine, first, upcard, hole)
    has_peeked_natural = dealt >= DEALT + machine.block
    if has_peeked_natural and peeks_first[upcard]:
        return
    at = start + 3 + machine.hole_card
    node = move(machine, dealt, second, at, played.view)
    _follow_hand(machine, decisions, played, upcard, decisions.two_cards[first, second], node, at)
    if node == SPLIT and decisions.has_free_hands:
        _follow_split(machine, decisions, played, upcard, first, dealt, at)


@inline
def _follow_hand(
    machine: Machine,
    decisions: Decisions,
    played: PlayedRound,
    upcard: int,
    state: int,
    node: int,
    at: int,
) -> int:
    """Count the decisions of a hand in this state, whose choice led to `node`.

    `at` is the position of the next card, and the position after the hand is returned.
    """
    bands = played.cells.shape[3]
    while at < played.size:
        row = decisions.rows[state]
        band = np.int64(level_at(played.view, at)) - played.lowest
        if row != NO_ROW and 0 <= band < bands:
            count_decision(played.cells[decisions.stages[state], row, upcard, band], played.bet)
        if node < FINISHED:  # The nodes below it are endings.
            break
        action = _HIT if node == machine.starts[upcard, state, _HIT] else _DOUBLE
        card = card_at(played.cards, at)
        at += 1
        state = decisions.after[state, action, card]
        node = move(machine, node, card, at, played.view)
    return at


@outline
def _follow_split(
    machine: Machine,
    decisions: Decisions,
    played: PlayedRound,
    upcard: int,
    pair: int,
    dealt: int,
    at: int,
) -> None:
    """Count the decisions of a split pair's hands, in the order of `play_split`."""
    hands = 2
    finished = 0
    while finished < hands and at < played.size:
        card = card_at(played.cards, at)
        at += 1
        waiting = split_card(machine.block, dealt, hands, finished)
        node = move(machine, waiting, card, at, played.view)
        if node == SPLIT:
            hands += 1
            continue
        state = decisions.after[decisions.split_cards[min(finished, 1), pair], _HIT, card]
        at = _follow_hand(machine, decisions, played, upcard, state, node, at)
        finished += 1
