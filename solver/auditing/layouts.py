"""Logs whose rows are not whole rounds. They are refused by name, and not blamed for faults.

A row is *linked* if the next has the same shoe, dealer's cards and first cards, as the rows of one
round would. Rounds are linked by chance too, and often so in a shoe of few ranks.
"""

import math
from enum import Enum
from typing import NamedTuple

import numpy as np

from ...tables.auditing.log import Rounds
from ...tables.auditing.record_batches import zipped
from ...tables.errors import InputError
from .player import Breach
from .tally import Faults

_SIGNIFICANCE = 1e-6
_SIGNIFICANCE_IF_FAULTY = 1e-4  # A log with faults does not pass either way.


class Layout(Enum):
    """What a log has in place of whole rounds, as its refusal says it."""

    UPCARD_ONLY = (
        "line {0}: the log gives only the dealer's upcard. Even with a total that is not enough: "
        "write all the dealer's cards, as in K 6 A"
    )
    EMPTY_ACTIONS = (
        "line {0}: the actions are empty, here and in every round. Fill that column, or leave it "
        "out to have them inferred"
    )
    PAID_OUT = (
        "line {0}: the log's money is no net, since it is never below 0 and has no bet to set it "
        "against. Give the bet, and as net what each round won or lost, so that a push is 0"
    )
    BY_DECISION = (
        "lines {0} and {1} are of one round: the log has a row for each decision. Write one row "
        "for each round, with its final cards and all its actions, as in HHS"
    )
    BY_HAND = (
        "lines {0} and {1} are of one round: the log has a row for each split hand. Write one row "
        "for each round, with hands such as 8 3 10|8 K and the net of them all"
    )


def refuse_other_layouts(rounds: Rounds, faults: Faults, *, stacked: bool) -> None:
    """Judge a log by its first batch, and by the faults that its rows have if read as rounds."""
    if classified := _classify(rounds, faults, stacked=stacked):
        layout, rows = classified
        first = int(rows.argmax())
        raise InputError(layout.value.format(*rounds.line[first : first + 2]))


def _classify(rounds: Rounds, faults: Faults, *, stacked: bool) -> tuple[Layout, np.ndarray] | None:
    """Return the log's layout and a mask of the rows that show it, or None if they are rounds."""
    kinds = np.full(len(rounds.line), "", object)
    for row, fault in faults:
        kinds[row] = fault.kind
    stopped = kinds == Breach.DEALER_STOPPED
    mismatched = kinds == Breach.MISMATCH
    if stopped.sum() > 1 and max(map(len, rounds.dealer.values)) == 1:
        return Layout.UPCARD_ONLY, stopped
    if mismatched.sum() > 1 and rounds.actions.values == [("",)]:
        return Layout.EMPTY_ACTIONS, mismatched
    nets = rounds.net.array()
    unpaid = (kinds == Breach.PAYOUT) & (nets == 0)
    # If the bet were really 1, some payout would be 2 or less, and `explain` would name the cause.
    is_other_money = nets.any() and np.all((nets == 0) | (nets > 2)) and rounds.bet.values == [1]
    if unpaid.any() and is_other_money:
        return Layout.PAID_OUT, unpaid
    return _rows_of_one_round(rounds, kinds, stacked=stacked)


def _rows_of_one_round(
    rounds: Rounds, kinds: np.ndarray, *, stacked: bool
) -> tuple[Layout, np.ndarray] | None:
    """Look for a row for each decision or split hand. `kinds` has each row's fault, if any."""
    is_split = rounds.hands.map(len).array() > 1
    says_split = rounds.actions.map(lambda actions: "P" in "".join(actions or ())).array()
    lone_split_hand = says_split & ~is_split

    # The rows of a round's decisions share two cards, and those of its split hands share one.
    by_decision = _links(rounds, shared_cards=2)
    by_hand = _links(rounds, shared_cards=1)
    most_share_two = by_decision.linked.sum() > 0.75 * by_hand.linked.sum()
    if is_split.any() or most_share_two:
        layout = Layout.BY_DECISION
        linked, p_value = by_decision
        incomplete = (kinds == Breach.MISMATCH) & ~lone_split_hand
    else:
        layout = Layout.BY_HAND
        linked, p_value = by_hand
        incomplete = lone_split_hand

    if _links_explain(linked, incomplete):
        return layout, linked
    if stacked or (layout is Layout.BY_DECISION and _repeats_itself(rounds, linked)):
        return None
    is_shown = (
        p_value < _SIGNIFICANCE
        or _faults_follow_links(linked, faulty=kinds != "")
        or _copies_every_long_round(rounds, linked)
    )
    return (layout, linked) if is_shown else None


class _Links(NamedTuple):
    linked: np.ndarray  # [row]
    p_value: float  # The chance of so many, if the rows are rounds


def _links(rounds: Rounds, *, shared_cards: int) -> _Links:
    """Find the linked rows, and how surprising their number is.

    Only the player's cards count as evidence, since a log may have been sorted by the dealer's.
    """
    same_dealer = _equals_next(rounds.named_dealer.codes)
    if isinstance(rounds.shoe[0], str):  # The log names its shoes.
        same_dealer &= _equals_next(rounds.shoe.codes)
    first_cards = rounds.hands.map(lambda hands: hands[0][:shared_cards]).codes
    linked = same_dealer & _equals_next(first_cards)
    chances = np.bincount(first_cards)[first_cards] / len(first_cards)  # Of a match, by row
    return _Links(linked, _p_value(linked[same_dealer], chances[same_dealer].sum()))


def _links_explain(linked: np.ndarray, incomplete: np.ndarray) -> bool:
    """Whether links go together with rows that cannot be whole rounds."""
    explained = linked & (incomplete | np.roll(incomplete, -1))
    return explained.sum() >= max(1, linked.sum() / 4, incomplete.sum() / 4)


def _faults_follow_links(linked: np.ndarray, faulty: np.ndarray) -> bool:
    """Whether faults gather on linked rows, as when each split hand has the whole round's net."""
    in_link = _with_next_rows(linked)
    return _p_value(in_link[faulty], in_link.mean() * faulty.sum()) < _SIGNIFICANCE_IF_FAULTY


def _copies_every_long_round(rounds: Rounds, linked: np.ndarray) -> bool:
    """Whether each round of several actions comes whole, more than once. A short log shows it."""
    is_long = _has_several_actions(rounds)
    is_copied = _with_next_rows(linked & _equals_next(zipped(rounds.hands, rounds.actions).codes))
    return bool(is_long.any() and np.array_equal(is_long, is_copied) and not is_long.all())


def _repeats_itself(rounds: Rounds, linked: np.ndarray) -> bool:
    """Whether many links are copies of one-decision rounds, which no layout would write twice."""
    has_two_cards = rounds.hands.map(lambda hands: sum(map(len, hands))).array() == 2
    is_short = has_two_cards & ~_has_several_actions(rounds)
    copies = linked & is_short & _equals_next(rounds.hands.codes)
    return copies.sum() > linked.sum() / 3


def _has_several_actions(rounds: Rounds) -> np.ndarray:
    return rounds.actions.map(lambda actions: len("".join(actions or ())) > 1).array()


def _equals_next(codes: np.ndarray) -> np.ndarray:
    return np.append(codes[:-1] == codes[1:], False)


def _with_next_rows(marked: np.ndarray) -> np.ndarray:
    return marked | np.roll(marked, 1)


def _p_value(successes: np.ndarray, expected: float) -> float:
    """Bound the chance of so many successes in these trials, by Chernoff's binomial bound."""
    trials = len(successes)
    seen = successes.sum()
    if seen <= expected:
        return 1.0
    exponent = seen * math.log(seen / expected)
    if seen < trials:
        exponent += (trials - seen) * math.log((trials - seen) / (trials - expected))
    return math.exp(-exponent)
