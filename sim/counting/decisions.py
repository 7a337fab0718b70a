"""The decisions that a survey meets and tries: which states have one, and where it is tallied.

A cell's play may name several actions, as `Dh` does, and the hands of its row differ in which they
may take. So a cell is tallied in two *stages*: hands that have two cards or may double, and the
longer ones. A split hand is surveyed only if it is free, since such hands have rows of their own.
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


class Decisions(NamedTuple):
    rows: np.ndarray  # [state]: or NO_ROW, if it is not surveyed
    stages: np.ndarray  # [state]
    two_cards: np.ndarray  # [first, second]: a state
    split_cards: np.ndarray  # [whether the split added it, card]: a state that may not resplit
    # [state, action, card]. A split leads to the hand that it adds, with its second card.
    after: np.ndarray
    has_free_hands: bool


@lru_cache(maxsize=4)
def decisions_of(rules: Rules) -> Decisions:
    game = states_of(rules)
    has_choice = (game.ever_legal.sum(axis=-1) > 1) & ~game.resplits
    is_surveyed = has_choice & [_is_surveyed(hand) for hand in game.hands]
    is_opening = game.ever_legal[:, Action.DOUBLE] | [len(hand.cards) == 2 for hand in game.hands]
    split_cards = game.split_cards[:, 0].copy()
    after = np.concatenate([game.after, game.after[:, :1]], axis=1)
    after[game.two_cards.diagonal(), Action.SPLIT] = game.after[split_cards[1], Action.HIT]
    return Decisions(
        rows=np.where(is_surveyed, rows_of_states(game)[0], NO_ROW),
        stages=np.where(is_opening, OPENING, LONGER),
        two_cards=game.two_cards,
        split_cards=split_cards,
        after=after,
        has_free_hands=rules.free_bets,
    )


def _is_surveyed(hand: Hand) -> bool:
    return hand.free and not hand.doubled if hand.is_split else not hand.free


def legal_actions(rules: Rules) -> np.ndarray:
    """[stage, row, upcard, action]: whether it is tried."""
    decisions = decisions_of(rules)
    legal = np.zeros((len(STAGES), len(hands_of(rules)) + 1, len(RANKS), len(Action)), bool)
    by_state = states_of(rules).legal.swapaxes(0, 1)
    np.logical_or.at(legal, (decisions.stages, decisions.rows), by_state)
    return legal[:, :NO_ROW]


# The hands to which a survey lends its shoes: for each stage and row, a sample of them.
#
# They are drawn with replacement, and take each card in every way that the rules allow, so any hand
# that a strategy may come to can be among them. A trial makes up for that by its weight: the chance
# that the shoe and the strategy at hand deal those cards, over their chance here.

TURNS = 128  # The hands of a row take turns, a round each.

_DRAWN = 8192  # Enough that each pair comes about fifty times
_LONGEST = 10  # Cards. Fewer than one round in a million has a decision on more.
_TAKING = np.array([Action.HIT, Action.DOUBLE, Action.SPLIT])


class Borrowers(NamedTuple):
    rows: np.ndarray  # [kind]: stage × rows in a chart + row
    steps: np.ndarray  # [turn, kind]: how far the hand's cards move the count's place
    sizes: np.ndarray  # [turn, kind]
    cards: np.ndarray  # [turn, kind, position]
    actions: np.ndarray  # [turn, kind, position]: the one that took the card, from the third on
    chances: np.ndarray  # [turn, kind]: of those cards, in that order


def draw_borrowers(rules: Rules, steps: np.ndarray, source: np.random.Generator) -> Borrowers:
    shares = np.array(rules.counts) / sum(rules.counts)
    cards = source.choice(np.repeat(RANKS, rules.counts), (_DRAWN, _LONGEST))
    decisions, met = decisions_of(rules), _hands_met(rules, cards)
    rows = decisions.rows[met.states] + len(hands_of(rules)) * decisions.stages[met.states]
    order = np.lexsort(np.array([met.draws, rows], np.int16))  # Short keys sort much faster.
    kinds = np.flatnonzero(counts := np.bincount(rows))
    firsts, counts = (counts.cumsum() - counts)[kinds], counts[kinds]
    picks = order[firsts + np.arange(TURNS)[:, None] % counts]
    cards, sizes = cards[met.draws[picks]], met.sizes[picks]
    held = np.arange(_LONGEST) < sizes[..., None]
    return Borrowers(
        rows=kinds,
        steps=steps[cards].sum(axis=-1, where=held).astype(np.uint32),
        sizes=sizes,
        cards=cards.astype(np.uint8),
        actions=met.actions[picks],
        chances=shares[cards].prod(axis=-1, where=held),
    )


class _Hands(NamedTuple):
    draws: np.ndarray  # [hand]: which row of cards it takes
    sizes: np.ndarray  # [hand]: how many of them
    states: np.ndarray  # [hand]
    actions: np.ndarray  # [hand, position]


def _hands_met(rules: Rules, cards: np.ndarray) -> _Hands:
    """Every hand with a decision to survey that `cards[draw, position]` may lead to."""
    decisions, legal = decisions_of(rules), states_of(rules).ever_legal[:, _TAKING]
    draws, states = np.arange(len(cards)), decisions.two_cards[cards[:, 0], cards[:, 1]]
    actions, by_size = np.zeros(cards.shape, np.uint8), []
    for size in range(2, _LONGEST + 1):
        if size > 2:
            hands, ways = np.nonzero(legal[states])
            draws, actions = draws[hands], actions[hands]
            actions[:, size - 1] = _TAKING[ways]
            states = decisions.after[states[hands], _TAKING[ways], cards[draws, size - 1]]
        choosing = decisions.rows[states] != NO_ROW
        draws, states, actions = draws[choosing], states[choosing], actions[choosing]
        by_size.append((draws, np.full(len(draws), size), states, actions))
    return _Hands(*map(np.concatenate, zip(*by_size, strict=True)))


# How often a counter meets each decision: a round that was played is followed again, by state.

# The first items of a tally
MET = 0  # Decisions
STAKED = 1  # The bets on them

_HIT = Action.HIT.value
_DOUBLE = Action.DOUBLE.value


class Meeting(NamedTuple):
    """A round, and where its decisions are counted."""

    cards: np.ndarray
    size: int  # Of the shoe. No decision counts once its last card is out.
    known: View
    bet: float
    lowest: int  # The level of the first band
    cells: np.ndarray  # [stage, row, upcard, band, item]


@inline
def meet(tally: np.ndarray, bet: float) -> None:
    tally[MET] += 1
    tally[STAKED] += bet


@inline
def meet_decisions(
    machine: Machine, decisions: Decisions, peeks_first: np.ndarray, meeting: Meeting, start: int
) -> None:
    """Count those of the round that starts at `start`."""
    first, upcard, second, hole = deal(meeting.cards, start)
    dealt, at = first_node(machine, first, upcard, hole), start + 3 + machine.hole_card
    if dealt >= DEALT + machine.block and peeks_first[upcard]:
        return
    hand, state = (
        move(machine, dealt, second, at, meeting.known),
        decisions.two_cards[first, second],
    )
    _meet_hand(machine, decisions, meeting, upcard, state, hand, at)
    if hand == SPLIT and decisions.has_free_hands:
        _meet_split(machine, decisions, meeting, upcard, first, dealt, at)


@inline
def _meet_hand(
    machine: Machine,
    decisions: Decisions,
    meeting: Meeting,
    upcard: int,
    state: int,
    hand: int,
    at: int,
) -> int:
    """Follow a hand in this state, whose choice led to the node `hand`. Returns the next `at`."""
    while at < meeting.size:
        row, band = decisions.rows[state], np.int64(level_at(meeting.known, at)) - meeting.lowest
        if row != NO_ROW and 0 <= band < meeting.cells.shape[3]:
            meet(meeting.cells[decisions.stages[state], row, upcard, band], meeting.bet)
        if hand < FINISHED:
            break
        action = _HIT if hand == machine.starts[upcard, state, _HIT] else _DOUBLE
        card, at = card_at(meeting.cards, at), at + 1
        state = decisions.after[state, action, card]
        hand = move(machine, hand, card, at, meeting.known)
    return at


@outline
def _meet_split(
    machine: Machine,
    decisions: Decisions,
    meeting: Meeting,
    upcard: int,
    pair: int,
    dealt: int,
    at: int,
) -> None:
    """Follow the hands of a split pair, in the order of `play_split`."""
    made, finished = 2, 0
    while finished < made and at < meeting.size:
        card, at = card_at(meeting.cards, at), at + 1
        waiting = split_card(machine.block, dealt, made, finished)
        hand = move(machine, waiting, card, at, meeting.known)
        if hand == SPLIT:
            made += 1
            continue
        state = decisions.after[decisions.split_cards[min(finished, 1), pair], _HIT, card]
        at = _meet_hand(machine, decisions, meeting, upcard, state, hand, at)
        finished += 1
