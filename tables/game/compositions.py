"""The states of a game, divided further by which cards each hand holds.

Composition play tells these apart, and the exact engine needs them to know what the shoe has left.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from .actions import DRAWS
from .card_sets import BUST, EMPTY, by_composition
from .cards import RANKS
from .definition import Hand
from .rules import Rules
from .states import Moves, States, as_if_unsplit, states_of

_NO_STATE = -1


@dataclass(frozen=True, eq=False)
class Compositions(Moves):
    """The states of a game, each divided by the cards held.

    Unsplit hands come first. A draw leads only to an earlier state.
    """

    coarse: States  # The undivided states
    coarse_states: np.ndarray  # [state]: the coarse state that it is a part of
    sets: np.ndarray  # [state]: its cards, as `by_composition` numbers them, or BUST
    numbers: np.ndarray  # [card set, coarse state]: the state
    twins: np.ndarray  # [state]: the one with the same cards and stakes, unsplit
    unsplit: int  # How many states are not split

    def find(self, hand: Hand) -> int:
        """Return the state of a hand that is not bust. `KeyError` means no play leads to it."""
        state = int(self.numbers[by_composition().find(hand.cards), self.coarse.find(hand)])
        if state == _NO_STATE:
            raise KeyError(f"no play leads to {hand}")
        return state

    def hand(self, state: int) -> Hand:
        """Return one of the hands of a state that is not bust, with its cards in order of rank."""
        cards = by_composition().cards[self.sets[state]]
        return self.coarse.hands[self.coarse_states[state]]._replace(cards=cards)


def compositions_of(rules: Rules) -> Compositions:
    return _divide(states_of(rules))


@lru_cache(maxsize=16)
def _divide(coarse: States) -> Compositions:
    """Make a state of each card set and coarse state that play can bring together."""
    grow = np.vstack([by_composition().grow, [BUST] * len(RANKS)])
    bust_set = len(grow) - 1  # The added row, which stands for any bust
    is_reachable = _find_reachable(coarse, grow)
    sets, coarse_states = _nonzero(is_reachable)
    # Unsplit hands come first, and then the longest first, so that draws lead to earlier states.
    longest_first = np.arange(len(sets))[::-1]
    order = longest_first[coarse.is_split[coarse_states[longest_first]].argsort(kind="stable")]
    sets = sets[order]
    coarse_states = coarse_states[order]
    states = np.arange(len(sets))
    numbers = np.full(is_reachable.shape, _NO_STATE, np.int32)
    numbers[sets, coarse_states] = states

    after = np.empty((len(states), *coarse.after.shape[1:]), np.int32)
    after[:] = states[:, None, None]
    for action in DRAWS:
        drawing = np.flatnonzero(coarse.ever_legal[coarse_states, action])
        drawn = _draw_each_card(coarse, grow, sets[drawing], coarse_states[drawing], action)
        after[drawing, action] = numbers.take(drawn)

    coarse_twins = np.arange(len(coarse.hands))
    split_hands = [hand for hand in coarse.hands if hand.is_split]
    coarse_twins[coarse.is_split] = [coarse.find(as_if_unsplit(hand)) for hand in split_hands]
    single_cards = grow[EMPTY]
    is_split = coarse.is_split[coarse_states]
    return Compositions(
        legal=coarse.legal.take(coarse_states, axis=1),
        after=after,
        ends=coarse.ends.take(coarse_states, axis=0),
        endings=coarse.endings,
        payoffs=coarse.payoffs,
        dealt=numbers[single_cards, coarse.dealt],
        split_cards=numbers[single_cards, coarse.split_cards],
        is_split=is_split,
        coarse=coarse,
        coarse_states=coarse_states,
        sets=np.where(sets == bust_set, BUST, sets),
        numbers=numbers,
        twins=numbers[sets, coarse_twins[coarse_states]],
        unsplit=int(np.count_nonzero(~is_split)),
    )


def _find_reachable(coarse: States, grow: np.ndarray) -> np.ndarray:
    """Mark, as [card set, coarse state], the pairs that play can lead to."""
    card_sets = by_composition()
    is_reachable = np.zeros((len(grow), len(coarse.hands)), bool)
    for hand, coarse_state in coarse.roots.items():
        is_reachable[card_sets.find(hand.cards), coarse_state] = True
    first_of_size = card_sets.sizes.searchsorted(np.arange(card_sets.sizes[-1] + 2))
    for start, stop in pairwise(first_of_size.tolist()):  # The sets of each size, shortest first
        offsets, coarse_states = _nonzero(is_reachable[start:stop])
        sets = start + offsets
        for action in DRAWS:
            is_legal = coarse.ever_legal[coarse_states, action]
            drawn = _draw_each_card(coarse, grow, sets[is_legal], coarse_states[is_legal], action)
            is_reachable.put(drawn, True)
    return is_reachable


def _draw_each_card(
    coarse: States, grow: np.ndarray, sets: np.ndarray, coarse_states: np.ndarray, action: int
) -> np.ndarray:
    """Find where each card leads: [hand, card], as flat indices into [card set, coarse state]."""
    next_sets = grow.take(sets, axis=0)
    next_states = coarse.after[:, action].take(coarse_states, axis=0)
    return next_sets * len(coarse.hands) + next_states


def _nonzero(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Do as `np.nonzero` does on two axes, many times faster."""
    return np.divmod(np.flatnonzero(mask), mask.shape[1])
