"""Rounds counted by what happened in them, and by what a casino would have paid.

The machine pays a suited bonus as its mean, which no casino ever pays. A round that has one is
therefore listed apart, and is afterwards shared out among the results that its suits could give.
"""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from ...tables.game.definition import SUITED_BONUSES
from ...tables.game.real_cards import is_mean_over_suits, paid_by_suits
from ..runtime.arguments import zeros_apart
from ..runtime.jit import inline
from .machine import FINISHED, Event, Machine, showdown
from .round import NO_HANDS, NO_SHOWDOWN, Played, last_hand, other_hands

EVENT_SETS = np.arange(2 ** len(Event))  # Every combination of the events' bits

_CENTS = 100  # Net results are told apart to a hundredth of a bet.
_BONUS_BASE = 64  # More than the hands of a round, so no digit carries
_LISTED = np.dtype([("payoff", float), ("bonuses", np.int64)])


class Outcomes(NamedTuple):
    """Counts of rounds, for kernels to add to.

    A round is in `by_showdown`, or else in `by_events` and in one of `by_payoff` and `listed`.
    A round's *bonuses* are one number, with a digit for each suited bonus: how many hands won it.
    """

    by_showdown: np.ndarray
    by_events: np.ndarray
    by_payoff: np.ndarray  # In hundredths of a bet, with zero in the middle
    bonuses: np.ndarray  # [showdown]
    listed: np.ndarray  # The rounds that have bonuses. It has no room if the game has none.
    filled: np.ndarray  # One item: how many are listed


class Counts(NamedTuple):
    """The rounds of an `Outcomes`, each counted once by its events and once by its payoff."""

    by_events: np.ndarray
    by_payoff: np.ndarray  # As in `Outcomes`, but with suits, and so not whole numbers
    suit_squares: np.ndarray  # What suits add to the sum of the squares of the payoffs


def blank_outcomes(machine: Machine, rounds: int, spots: int = 1) -> Outcomes:
    """Return counts of zero, with room for so many rounds and for every net result."""
    bonuses = np.zeros(len(machine.payoffs), np.int64)
    for digit, mean in enumerate(_means_over_suits(machine)):
        bonuses[(machine.payoffs == mean) & ~_is_natural(machine)] = _BONUS_BASE**digit
    most_by_showdown = np.where(bonuses, float(max(SUITED_BONUSES)), np.abs(machine.payoffs))
    most_by_split = machine.most_hands * most_by_showdown[~_is_natural(machine)].max()
    most_for_a_spot = max(most_by_showdown.max(), most_by_split) + 1  # With a bet for insurance
    most_cents = math.ceil(_CENTS * spots * most_for_a_spot)
    return Outcomes(
        by_showdown=zeros_apart(FINISHED, np.int64),
        by_events=zeros_apart(len(EVENT_SETS), np.int64),
        by_payoff=zeros_apart(2 * most_cents + 1, np.int64),
        bonuses=bonuses,
        listed=np.empty(rounds if bonuses.any() else 0, _LISTED),
        filled=zeros_apart(1, np.int64),
    )


def counts_of(machine: Machine, outcomes: Outcomes) -> Counts:
    """Gather all the rounds, wherever they were counted."""
    showdowns = outcomes.by_showdown[: len(machine.payoffs)]
    by_events = outcomes.by_events.copy()
    np.add.at(by_events, machine.events, showdowns)

    # Rounds by (payoff, bonuses), which are yet to be shared out among their suits' results
    unshared = Counter(outcomes.listed[: outcomes.filled[0]].tolist())
    for place in np.flatnonzero(showdowns):
        unshared[machine.payoffs[place], outcomes.bonuses[place]] += showdowns[place]

    by_payoff = outcomes.by_payoff.astype(float)
    suit_squares = 0.0
    means = _means_over_suits(machine)
    for (payoff, bonuses), rounds in unshared.items():
        digits = bonuses // _BONUS_BASE ** np.arange(len(means)) % _BONUS_BASE
        paid = means.repeat(digits)
        for result, chance in paid_by_suits(payoff, paid).items():
            by_payoff[place_of(by_payoff, result)] += rounds * chance
            suit_squares += rounds * chance * (result - payoff) ** 2
    return Counts(by_events, by_payoff, np.array(suit_squares))


def payoff_shares(by_payoff: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each net result that came up, and its share of the rounds."""
    places = np.flatnonzero(by_payoff)
    return (places - len(by_payoff) // 2) / _CENTS, by_payoff[places] / by_payoff.sum()


def _is_natural(machine: Machine) -> np.ndarray:
    return machine.events & Event.NATURAL != 0


def _means_over_suits(machine: Machine) -> np.ndarray:
    """List the machine's payoffs that stand for a suited bonus."""
    return np.unique(machine.payoffs[is_mean_over_suits(machine.payoffs, _is_natural(machine))])


@inline
def place_of(by_payoff: np.ndarray, payoff: float) -> np.uint64:
    """Return where `by_payoff` counts a net result. Its length is odd, so this rounds."""
    return np.uint64(int(_CENTS * payoff + len(by_payoff) / 2))


@inline
def bonuses_of(outcomes: Outcomes, hands: int, dealer: int) -> int:
    """Return the bonuses of one spot's packed hands."""
    bonuses = 0
    while len(outcomes.listed) and hands != NO_HANDS:
        bonuses += outcomes.bonuses[showdown(last_hand(hands), dealer)]
        hands = other_hands(hands)
    return bonuses


@inline
def record_outcome(outcomes: Outcomes, events: int, payoff: float, bonuses: int) -> None:
    """Count a round by its events and its payoff."""
    outcomes.by_events[np.uint64(events)] += 1
    if bonuses:
        entry: Any = outcomes.listed[outcomes.filled[0]]
        entry.payoff = payoff
        entry.bonuses = bonuses
        outcomes.filled[0] += 1
    else:
        outcomes.by_payoff[place_of(outcomes.by_payoff, payoff)] += 1


@inline
def record_played(outcomes: Outcomes, played: Played) -> None:
    bonuses = bonuses_of(outcomes, played.hands, played.dealer)
    record_outcome(outcomes, played.events, played.payoff, bonuses)


@inline
def record_showdown(outcomes: Outcomes, lane: Any, played: Played) -> None:
    """Count an unsplit round by its showdown, one turn late. `filled_tally` adds the last.

    Loads wait until the address of every earlier store is known. Storing by this round's showdown
    would hold the next lane up until the round was over, which costs a quarter of the speed.
    """
    outcomes.by_showdown[np.uint64(lane.showdown)] += 1
    lane.showdown = played.showdown
    if played.showdown == NO_SHOWDOWN:
        record_played(outcomes, played)
