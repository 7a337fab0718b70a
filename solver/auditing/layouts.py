"""Logs whose rows are not whole rounds. They are refused by name, and not blamed for faults.

A row is *linked* if the next has the same shoe, dealer's cards and first cards, as the rows of one
round would. Rounds are linked by chance too, and often so in a shoe of few ranks.
"""

import math
from enum import Enum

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
    """The log's layout and a mask of the rows that show it, or None if its rows are rounds."""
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
    # On a bet of 1, what is paid out is soon 2 or less, which an explanation can name.
    is_other_money = nets.any() and np.all((nets == 0) | (nets > 2)) and rounds.bet.values == [1]
    if unpaid.any() and is_other_money:
        return Layout.PAID_OUT, unpaid

    is_split = rounds.hands.map(len).array() > 1
    says_split = rounds.actions.map(lambda actions: "P" in "".join(actions or ())).array()
    lone_split_hand = says_split & ~is_split
    faulty = kinds != ""
    # Each layout, with how many cards its rows share, and the rows that it would leave incomplete
    candidates = [(Layout.BY_DECISION, 2, mismatched & ~lone_split_hand)]
    if not is_split.any():
        candidates.append((Layout.BY_HAND, 1, lone_split_hand))
    for layout, shared_cards, incomplete in candidates:
        linked, chance = _links(rounds, shared_cards)
        if _links_explain(linked, incomplete):
            return layout, linked
        if stacked or _repeats_itself(rounds, linked):
            continue
        # A few links are lost among all the rows, but stand out among the faulty ones.
        if (
            _p_value(linked, chance) < _SIGNIFICANCE
            or _p_value(linked[faulty], chance[faulty]) < _SIGNIFICANCE_IF_FAULTY
        ):
            return layout, linked
    return None


def _links(rounds: Rounds, shared_cards: int) -> tuple[np.ndarray, np.ndarray]:
    """[row]: whether it is linked, and the chance of that if the rows were in a random order."""
    first_cards = rounds.hands.map(lambda hands: hands[0][:shared_cards])
    keys = zipped(rounds.named_dealer, first_cards).codes
    linked = _equals_next(keys)
    if isinstance(rounds.shoe[0], str):
        linked &= _equals_next(rounds.shoe.codes)
    return linked, (np.bincount(keys)[keys] - 1) / len(keys)


def _equals_next(codes: np.ndarray) -> np.ndarray:
    return np.append(codes[:-1] == codes[1:], False)


def _links_explain(linked: np.ndarray, incomplete: np.ndarray) -> bool:
    """Whether links go together with rows that cannot be whole rounds."""
    explained = linked & (incomplete | np.roll(incomplete, -1))
    return explained.sum() >= max(1, linked.sum() / 4, incomplete.sum() / 4)


def _repeats_itself(rounds: Rounds, linked: np.ndarray) -> bool:
    """Whether many links are copies of two-card rounds, which any layout gives a single row."""
    has_two_cards = rounds.hands.map(lambda hands: sum(map(len, hands))).array() == 2
    copies = linked & has_two_cards & _equals_next(rounds.hands.codes)
    return copies.sum() > linked.sum() / 3


def _p_value(linked: np.ndarray, chance: np.ndarray) -> float:
    """Chernoff's bound on the chance of so many links, taken as a Poisson count."""
    seen, expected = linked.sum(), chance.sum()
    return math.exp(seen - expected - seen * math.log(seen / expected)) if seen > expected else 1.0
