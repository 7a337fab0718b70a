"""The states of a game and a policy, composed into the look-ups that kernels deal from.

A hand, the player's or the dealer's, is a *node*, and `moves[node + card]` is its next node. A node
includes what the hand will do next, so dealing takes no decisions. Here is 10,3 against a 7 with a
9 in the hole. The player hits and draws a 5, and the dealer draws a 10:

    moves[PEEKING + 7 × STRIDE + 9]  = the part of DEALT for a 7, as there is no natural
    moves[that + 10 × STRIDE + 3]    = hard 13 against a 7, about to hit
    moves[that + 5]                  = the player's ending "18, for one bet"
    moves[DEALER + 7 × STRIDE + 9]   = the dealer's hard 16
    moves[that + 10]                 = the dealer's ending "bust"
    payoffs[showdown(both endings)]  = +1

There a card stands for its rank, from 0 to 9. Each node owns a row of `STRIDE` items, one for each
card, and is numbered by where that row starts: so a move is one addition and one look-up. An ending
leads to itself whatever the card, so several cards can be tried with no branch to mispredict.

The rows come in blocks, and a node's number tells its block:

    0            endings, the player's or the dealer's, all below FINISHED; the last is SPLIT
    DEALER       [upcard], waiting for the second card; then the dealer's drawing totals
    PEEKING      [upcard], waiting for the hole card, which leads to a sight in DEALT or peeked
    DEALT        [sight, the player's first card], waiting for the second
    peeked       the same, when the peek will find a natural
    split cards  [situation, sight, split card], waiting for its second: see `split_card`
    the rest     [sight, state], for each state that hits or doubles
"""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...tables.game.actions import DRAWS, Action
from ...tables.game.cards import RANKS
from ...tables.game.dealer import DEALER_ENDINGS, FIRST_UPCARD, dealer_moves, has_hole_card, peeks
from ...tables.game.definition import Ending, Fate, most_hands
from ...tables.game.rules import Rules
from ...tables.game.sights import sights_of
from ...tables.game.states import Moves, States, states_of
from ...tables.strategy.cell_hands import natural_pairs
from ...tables.strategy.policy import Policy
from ..runtime.jit import inline

STRIDE_BITS = 4
STRIDE = 1 << STRIDE_BITS  # Room for the ten cards, or for the dealer's endings
PER_SIGHT = STRIDE * len(RANKS)  # A node for each of ten cards

ENDING_BITS = 7  # Enough to number the endings of any game
_PACKED_HANDS = (63 - 1) // ENDING_BITS  # The endings that fit an int64, after a leading 1
FINISHED = STRIDE << ENDING_BITS
SPLIT = FINISHED - STRIDE

DEALER = FINISHED
PEEKING = DEALER + 4 * PER_SIGHT  # Room for the upcards and 30 drawing totals
DEALT = PEEKING + PER_SIGHT

NODE = np.uint32


class Event(IntEnum):
    """What can happen to the player in a round, a bit each."""

    NATURAL = 1
    BUST = 2
    DOUBLE = 4
    SPLIT = 8


class Machine(NamedTuple):
    """A game and a policy, as the look-ups that the head of this file describes."""

    moves: np.ndarray  # [node + card]: the next node
    payoffs: np.ndarray  # [showdown]
    events: np.ndarray  # [showdown]
    settled: int  # The endings from this node on leave the dealer nothing to beat.
    most_hands: int
    hole_card: bool
    block: int  # The length of DEALT, of the peeked block, and of each situation's split cards
    drawing: np.ndarray  # [sight]: the first of its nodes that draw. The last item ends them all.
    starts: np.ndarray  # [sight, state, action]: the node of a hand that takes this action


@inline
def showdown(player: int, dealer: int) -> np.uint64:
    """Return the place in `payoffs` and `events` of the player's ending against the dealer's."""
    return np.uint64(player + (dealer >> STRIDE_BITS))


@inline
def split_card(block: int, dealt: int, hands: int, finished: int) -> int:
    """Return a split card's node, from its node in DEALT, when `finished` of `hands` are done."""
    # Situations come in the order (2, 0), (2, 1), (3, 0), (3, 1), (3, 2), (4, 0), ...
    # so 2 + 3 + ... + (hands - 1) of them have fewer hands.
    situation = hands * (hands - 1) // 2 - 1 + finished
    return dealt + (2 + situation) * block  # The 2 are DEALT and the peeked block.


@lru_cache(maxsize=32)
def build_machine(rules: Rules, policy: Policy, tried: Sequence[int] | None = None) -> Machine:
    """Build the machine that plays a policy.

    Given the sights to be `tried`, it plays against those alone, and has a node for every legal
    draw, whether the policy takes it or not. Its nodes are then the same for every policy.
    """
    game = policy.moves(rules)
    if tried is None:
        wiring = _wiring(rules, game, policy.actions[..., None] == np.arange(len(Action)))
    else:
        wiring = _wiring_for_trials(rules, game, tuple(tried))
    taken = wiring.first_actions + policy.actions
    nodes = np.concatenate([wiring.machine.starts.take(taken), wiring.stops.take(taken)], axis=None)
    moves = wiring.machine.moves.copy()
    moves[DEALT:] = nodes.take(wiring.leads_to)
    return wiring.machine._replace(moves=moves)


def deciding_states(rules: Rules) -> np.ndarray:
    """For each move from DEALT on, return the state whose action picks its next node.

    The moves are those of a machine that is tried on every sight. A state is given as its place in
    a policy's `actions`, flattened.
    """
    wiring = _wiring_for_trials(rules, states_of(rules), tuple(range(len(sights_of(rules)))))
    return wiring.leads_to % wiring.first_actions.size


class _Wiring(NamedTuple):
    """A machine whose player's moves lead to states, until a policy gives each state its node."""

    machine: Machine
    stops: np.ndarray  # [sight, state, action]: as `starts`, if a peek finds a natural
    first_actions: np.ndarray  # [sight, state]: the place of its first action in `stops.ravel()`
    leads_to: np.ndarray  # [move from DEALT on]: a place in [whether a peek stops it, sight, state]


@lru_cache(maxsize=16)
def _wiring_for_trials(rules: Rules, game: Moves, tried: tuple[int, ...]) -> _Wiring:
    """Wire every legal draw against the sights that are `tried`."""
    upcards = sights_of(rules).upcards
    is_tried = np.isin(range(len(upcards)), tried)
    return _wiring(rules, game, game.legal[upcards] & is_tried[:, None, None])


def _wiring(rules: Rules, game: Moves, taken: np.ndarray) -> _Wiring:
    """Wire a machine, with a node for each draw that may be `taken[sight, state, action]`."""
    require_room("split hands", rules.split_hands, _PACKED_HANDS)
    split_cards = _split_cards(rules, game)
    block = PER_SIGHT * len(taken)
    first_drawing = DEALT + block * (2 + len(split_cards))
    sights, states, actions = drawing = np.nonzero(taken & np.isin(list(Action), DRAWS))
    starts = np.repeat(STRIDE * game.ends[None], len(taken), axis=0)
    highest = min(np.iinfo(starts.dtype).max, np.iinfo(NODE).max)
    require_room("moves", first_drawing + STRIDE * len(states), highest)
    starts[..., Action.SPLIT] = SPLIT
    starts[drawing] = first_drawing + STRIDE * np.arange(len(states))

    # The places in [whether a peek stops the round, sight, state], which `leads_to` holds
    by_state = starts.shape[:2]
    going, stopped = np.arange(2 * np.prod(by_state)).reshape(2, *by_state)
    blocks = {
        0: np.arange(0, FINISHED, STRIDE).repeat(len(RANKS)),
        DEALER: _dealer_block(rules),
        PEEKING: _peeking_block(rules),
        DEALT: going[:, game.two_cards],
        DEALT + block: stopped[:, game.two_cards],
        DEALT + 2 * block: np.moveaxis(going[:, game.after[split_cards, Action.HIT]], 0, 1),
        first_drawing: going[sights[:, None], game.after[states, actions]],
    }
    moves = _laid_out(blocks)
    payoffs, events, settled = _showdowns(states_of(rules))
    machine = Machine(
        moves=moves,
        payoffs=payoffs,
        events=events,
        settled=settled,
        most_hands=max(2, rules.split_hands),
        hole_card=has_hole_card(rules),
        block=block,
        drawing=first_drawing + STRIDE * np.searchsorted(sights, range(len(taken) + 1)),
        starts=starts,
    )
    stops = np.repeat(STRIDE * game.stopped[None], len(taken), axis=0)
    return _Wiring(machine, stops, len(Action) * going, moves[DEALT:].astype(np.intp))


def strided(rows: np.ndarray, width: int = len(RANKS)) -> np.ndarray:
    """Lay rows of `width` items `STRIDE` apart, in one flat array."""
    padded = np.zeros((rows.size // width, STRIDE), rows.dtype)
    padded[:, :width] = rows.reshape(-1, width)
    return padded.ravel()


def require_room(what: str, needed: int, room: int) -> None:
    """Refuse what would not fit its packed width, since kernels check no bounds."""
    if needed > room:
        raise OverflowError(f"the machine has room for {room} {what}, but needs {needed}")


def _split_cards(rules: Rules, game: Moves) -> np.ndarray:
    """Return the state of a split card by [situation, card], in the order of `split_card`."""
    limits = np.array([most_hands(rules, rank) for rank in RANKS])
    return np.array(
        [
            game.split_cards[int(finished > 0), (hands < limits).astype(int), RANKS]
            for hands in range(2, max(2, rules.split_hands) + 1)
            for finished in range(hands)
        ]
    )


def _laid_out(blocks: dict[int, np.ndarray]) -> np.ndarray:
    """Lay out the moves, from each block's first node and its rows of ten next nodes."""
    starts = list(blocks)
    rows = [strided(block) for block in blocks.values()]
    ends = [*starts[1:], starts[-1] + len(rows[-1])]
    moves = np.zeros(ends[-1], NODE)
    for block, start, end in zip(rows, starts, ends, strict=True):
        require_room("moves in a block", len(block), end - start)
        moves[start : start + len(block)] = block
    return moves


@lru_cache(maxsize=8)
def _dealer_block(rules: Rules) -> np.ndarray:
    """Return the next node of each of the dealer's nodes, for each card."""
    states = np.array(dealer_moves(rules)[FIRST_UPCARD:])
    drawing = DEALER + STRIDE * (states - FIRST_UPCARD)
    return np.where(states < FIRST_UPCARD, STRIDE * states, drawing)


@lru_cache(maxsize=8)
def _peeking_block(rules: Rules) -> np.ndarray:
    """Return where [upcard, hole card] leads: to a sight's part of DEALT or of the peeked block."""
    finds_natural = natural_pairs(rules) & [[peeks(rules, upcard)] for upcard in RANKS]
    sights = sights_of(rules)
    return DEALT + PER_SIGHT * (sights.of_start + len(sights) * finds_natural)


@lru_cache(maxsize=8)
def _showdowns(game: States) -> tuple[np.ndarray, np.ndarray, int]:
    """Return a machine's `payoffs`, `events` and `settled`."""
    require_room("endings", len(game.endings), SPLIT // STRIDE)
    require_room("endings of the dealer's", len(DEALER_ENDINGS), STRIDE)
    require_room("sets of events", 2 ** len(Event), np.iinfo(np.uint8).max + 1)
    events = np.repeat(list(map(_events_of, game.endings)), len(DEALER_ENDINGS))
    waiting = sum(ending.fate == Fate.WAITS for ending in game.endings)
    payoffs = strided(game.payoffs, len(DEALER_ENDINGS))
    return payoffs, strided(events, len(DEALER_ENDINGS)).astype(np.uint8), STRIDE * waiting


def _events_of(ending: Ending) -> int:
    happened = {
        Event.NATURAL: ending.fate == Fate.NATURAL,
        Event.BUST: ending.fate == Fate.BUST,
        Event.DOUBLE: ending.doubled,
    }
    return sum(event for event, has_happened in happened.items() if has_happened)
