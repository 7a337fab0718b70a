"""The hands that a survey tries: a stratified sample, and the choice of those that a round tries.

A *stratum* is one stage of one row, such as the hard 16s that can no longer double. Its hands come
from sequences of cards that are drawn with replacement from a full shoe. A sequence is followed
through every action that takes a card, so any hand that a strategy may come to can be sampled.

Within a stratum, a hand is thus sampled in proportion to the product of its cards' shares of the
shoe. That is q in the importance weight of `survey.py`, but for a factor that cancels in its ratio.
"""

from typing import NamedTuple

import numpy as np

from ...tables import Rules
from ...tables.game.actions import Action
from ...tables.game.cards import RANKS
from ...tables.game.states import states_of
from ...tables.strategy.cells import NO_ROW, hands_of
from ..engine.machine import DEALT, PER_SIGHT, STRIDE, split_card
from ..engine.shuffling import card_at
from ..runtime.jit import inline
from ..runtime.streams import integers_below
from .counter import Counter
from .decisions import Decisions, decisions_of

SAMPLE_SIZE = 128  # Hands in each stratum. Rounds take them in turn.

_SEQUENCES = 8192  # Enough that each pair comes about fifty times
_LONGEST = 10  # Cards. Fewer than one round in a million has a decision on more.
_TAKING_A_CARD = np.array([Action.HIT, Action.DOUBLE, Action.SPLIT])
_SPLIT = Action.SPLIT.value


class SampledHands(NamedTuple):
    """The sample. A `draw` numbers the hands of a stratum."""

    stages: np.ndarray  # [stratum]
    rows: np.ndarray  # [stratum]
    steps: np.ndarray  # [draw, stratum]: how far the hand's cards move the count's place
    sizes: np.ndarray  # [draw, stratum]: how many cards it has
    cards: np.ndarray  # [draw, stratum, position]
    actions: np.ndarray  # [draw, stratum, position]: the one that took the card, from the third on
    chances: np.ndarray  # [draw, stratum]: q, the chance of those cards in that order


def draw_hands(rules: Rules, steps: np.ndarray, source: np.random.Generator) -> SampledHands:
    """Draw a sample of hands. `steps[card]` is how far a card moves the count's place."""
    shoe = np.repeat(RANKS, rules.counts)
    sequences = shoe[integers_below(source, len(shoe), (_SEQUENCES, _LONGEST))]
    hands = _hands_along(rules, sequences)
    decisions = decisions_of(rules)
    rows_in_chart = len(hands_of(rules))
    stratum_of_hand = decisions.stages[hands.states] * rows_in_chart + decisions.rows[hands.states]

    # Take the first hands of each stratum, and go round again if it has too few.
    order = np.lexsort(np.array([hands.sequences, stratum_of_hand], np.int16))  # int16 for speed
    strata, firsts, totals = np.unique(
        stratum_of_hand[order], return_index=True, return_counts=True
    )
    picks = order[firsts + np.arange(SAMPLE_SIZE)[:, None] % totals]

    cards = sequences[hands.sequences[picks]]
    sizes = hands.sizes[picks]
    is_held = np.arange(_LONGEST) < sizes[..., None]
    shares = np.array(rules.counts) / sum(rules.counts)
    return SampledHands(
        stages=strata // rows_in_chart,
        rows=strata % rows_in_chart,
        steps=steps[cards].sum(axis=-1, where=is_held).astype(np.uint32),
        sizes=sizes,
        cards=cards.astype(np.uint8),
        actions=hands.actions[picks],
        chances=shares[cards].prod(axis=-1, where=is_held),
    )


class _Hands(NamedTuple):
    sequences: np.ndarray  # [hand]: which sequence its cards come from
    sizes: np.ndarray  # [hand]: how many of them it has taken
    states: np.ndarray  # [hand]
    actions: np.ndarray  # [hand, position]


def _hands_along(rules: Rules, cards: np.ndarray) -> _Hands:
    """List every hand with a surveyed decision that `cards[sequence, position]` can lead to."""
    decisions = decisions_of(rules)
    is_legal = states_of(rules).ever_legal[:, _TAKING_A_CARD]
    sequences = np.arange(len(cards))
    states = decisions.two_cards[cards[:, 0], cards[:, 1]]
    actions = np.zeros(cards.shape, np.uint8)
    by_size = []
    for size in range(2, _LONGEST + 1):
        if size > 2:  # Each hand takes its next card, once by each legal action.
            parents, choices = np.nonzero(is_legal[states])
            taken = _TAKING_A_CARD[choices]
            sequences = sequences[parents]
            actions = actions[parents]
            actions[:, size - 1] = taken
            states = decisions.after[states[parents], taken, cards[sequences, size - 1]]
        is_surveyed = decisions.rows[states] != NO_ROW
        sequences = sequences[is_surveyed]
        states = states[is_surveyed]
        actions = actions[is_surveyed]
        by_size.append(_Hands(sequences, np.full(len(states), size), states, actions))
    return _Hands(*map(np.concatenate, zip(*by_size, strict=True)))


class Selection(NamedTuple):
    """The rates at which the strata are tried, arranged so that a round looks at few of them."""

    rates: np.ndarray  # [upcard, band, stratum]. A last band of zeros is for all other counts.
    highest: np.ndarray  # [upcard, stratum]: its highest rate
    order: np.ndarray  # [upcard]: the strata, in falling order of their highest rates
    selected: np.ndarray  # Room for the strata that a round tries


def new_selection(hands: SampledHands, rates: np.ndarray) -> Selection:
    """Arrange `rates[stage, row, upcard, band]` by the sample's strata."""
    by_stratum = np.moveaxis(rates[hands.stages, hands.rows], 0, -1)
    padded = np.ascontiguousarray(np.pad(by_stratum, [(0, 0), (0, 1), (0, 0)]), np.float32)
    highest = padded.max(axis=1)
    order = np.argsort(-highest, kind="stable").astype(np.uint64)
    return Selection(padded, highest, order, np.zeros(len(hands.rows), np.uint64))


# Below, `levels` is a slice that starts at the place after the round's upcard, so that a hand's
# steps index it. A hand with cards that the shoe no longer holds may pass its end, so it is capped.


@inline
def select_strata(
    selection: Selection,
    upcard: int,
    levels: np.ndarray,
    steps: np.ndarray,
    lowest: int,
    uniform: float,
) -> np.ndarray:
    """Return the strata whose rate, at their hand's count, is above `uniform`."""
    rates = selection.rates[upcard]
    last_place = np.uint64(len(levels) - 1)
    last_band = np.uint64(len(rates) - 1)
    taken = 0
    for stratum in selection.order[upcard]:
        if selection.highest[upcard, stratum] <= uniform:
            break
        level = levels[min(np.uint64(steps[stratum]), last_place)]
        band = min(np.uint64(level - lowest), last_band)  # A negative band wraps round to huge.
        if uniform < rates[band, stratum]:
            selection.selected[np.uint64(taken)] = stratum
            taken += 1
    return selection.selected[:taken]


@inline
def replay_hand(
    counter: Counter,
    decisions: Decisions,
    levels: np.ndarray,
    upcard: int,
    hand: np.ndarray,
    actions: np.ndarray,
) -> tuple[bool, int, int]:
    """Return whether the counter would take the hand's cards by these actions.

    If so, the hand's state and the level of the count follow.
    """
    machine = counter.machine
    steps = counter.scale.steps
    last_place = len(levels) - 1
    first = card_at(hand, 0)
    card = card_at(hand, 1)
    node = DEALT + upcard * PER_SIGHT + first * STRIDE
    state = decisions.two_cards[first, card]
    place = min(steps[first] + steps[card], last_place)
    for position in range(2, len(hand)):
        action = actions[position]
        chosen = np.int64(machine.moves[counter.pages[levels[place]] + node + card])
        if chosen != machine.starts[upcard, state, action]:
            return False, state, 0
        # After a split, follow the hand that it adds: one of the two is finished.
        node = split_card(machine.block, node, 2, 1) if action == _SPLIT else chosen  # type: ignore
        card = card_at(hand, position)
        place = min(place + steps[card], last_place)
        state = decisions.after[state, action, card]
    return True, state, np.int64(levels[place])  # type: ignore
