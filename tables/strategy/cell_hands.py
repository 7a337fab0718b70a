"""The hands that make each cell of a chart, and how much each of them counts in it.

A cell is made of two-card hands, or in an added row of that row's hands. With `three_cards`, a
function takes instead each total's three-card hands, on which the play after "else" is chosen.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from ..game.actions import Action
from ..game.card_sets import by_composition
from ..game.cards import RANKS, is_pair
from ..game.dealer import is_natural, peeks
from ..game.definition import Hand, peek_comes_first
from ..game.rules import Rules, is_infinite
from ..game.sights import Sights, sights_of
from ..game.states import States, doubled_hand, free_hand, states_of
from .cells import (
    NO_ROW,
    PAIR_ROWS,
    AddedRow,
    Row,
    added_rows,
    dealt_row,
    hands_of,
    three_card_rows,
    total_row,
)


@dataclass(frozen=True, eq=False)
class CellHands:
    """Arrays over a list of hands, each of which belongs to one row.

    A two-card 21 that is no natural belongs to `NO_ROW`. A pair is listed twice: in its own row,
    and as a spare in its total's, which counts it only if the shoe has no other way to that total.
    """

    sights: Sights
    rows: np.ndarray  # [hand]
    sets: np.ndarray  # [hand]: its cards, as `by_composition` numbers them
    states: np.ndarray  # [hand]
    orderings: np.ndarray  # [hand]: in how many orders its cards can be dealt
    as_dealt: np.ndarray  # [hand]: whether a round can start with it
    spare: np.ndarray  # [hand]: whether it is a pair that is listed in its total's row
    legal: np.ndarray  # [sight, hand, action]: what is legal, and is valued in its row
    in_row: np.ndarray  # [row, hand]: 1 or 0. The last row is NO_ROW.

    def without_spares(self, chances: np.ndarray) -> np.ndarray:
        """Zero `chances[sight, hand]` for the spare hands whose cells have other hands."""
        by_cell = self.sights.by_column((chances * ~self.spare) @ self.in_row.T)  # [column, row]
        has_other_hands = by_cell[self.sights.column_of][:, self.rows] > 0
        return np.where(self.spare & has_other_hands, 0, chances)

    def mean_by_cell(self, figures: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Average `figures[sight, hand, ...]` by `weights[sight, hand]`, into [row, column, ...].

        A mean is NaN where no hand has weight, or where one that has weight has no figure.
        """
        in_row = self.in_row[:NO_ROW]
        weights = weights[..., None]
        flat = figures.reshape(*figures.shape[:2], math.prod(figures.shape[2:]))
        is_known = np.isfinite(flat)
        weighted_sum = self.sights.by_column(in_row @ (weights * np.where(is_known, flat, 0)))
        weight = self.sights.by_column(in_row @ weights)
        unknown_weight = self.sights.by_column(in_row @ (weights * ~is_known))
        means = weighted_sum / np.where((weight > 0) & (unknown_weight == 0), weight, np.nan)
        return means.swapaxes(0, 1).reshape(len(in_row), -1, *figures.shape[2:])

    def frequency(self, weights: np.ndarray) -> np.ndarray:
        """Return the chance that a round starts in each cell: [row, column], ending with NO_ROW."""
        return self.in_row @ self.sights.by_column(weights * (self.as_dealt & ~self.spare)).T


def cell_hands(rules: Rules, *, three_cards: bool = False) -> CellHands:
    """List the hands that make a game's cells."""
    return _list_hands(states_of(rules), sights_of(rules), three_cards=three_cards)


def after_peek(rules: Rules, *, three_cards: bool = False) -> np.ndarray:
    """Mark, as [sight, hand], the choices that are made knowing that the dealer has no natural."""
    upcards = sights_of(rules).upcards
    before_first = np.array([peek_comes_first(rules, upcard) for upcard in RANKS])[upcards]
    before_later = np.array([peeks(rules, upcard) for upcard in RANKS])[upcards]
    as_dealt = cell_hands(rules, three_cards=three_cards).as_dealt
    return np.where(as_dealt, before_first[:, None], before_later[:, None])


@lru_cache(maxsize=8)
def choice_chances(rules: Rules, *, three_cards: bool = False) -> np.ndarray:
    """Return the chance off the top to face each choice: [sight, hand, hole card].

    It is zero for a spare hand that is not needed.
    """
    hands = cell_hands(rules, three_cards=three_cards)
    peeked = after_peek(rules, three_cards=three_cards)
    stopped = peeked[..., None] & natural_pairs(rules)[hands.sights.upcards, None]
    chances = sight_chances(rules, hands.sets) * hands.orderings[:, None] * ~stopped
    return chances * (hands.without_spares(chances.sum(axis=-1)) > 0)[..., None]


def sight_chances(rules: Rules, sets: np.ndarray) -> np.ndarray:
    """Return `deal_chances` by sight in place of upcard: [sight, set, hole card]."""
    sights = sights_of(rules)
    return deal_chances(rules, sets)[sights.upcards] * sights.holes[:, None]


def deal_chances(rules: Rules, sets: np.ndarray) -> np.ndarray:
    """Return each deal's chance off the top, in one order of cards: [upcard, set, hole card]."""
    counts = np.array(rules.counts)
    held = by_composition().counts[sets].astype(int)  # [set, rank]
    if is_infinite(rules):
        shares = counts / counts.sum()
        return shares[:, None, None] * (shares**held).prod(axis=1)[:, None] * shares
    # The ways to deal the hand, times the upcards left, times the hole cards left, over all deals
    all_deals = _permutations(counts.sum(), held.sum(axis=1) + 2).clip(min=1)
    share = _permutations(counts, held).prod(axis=1) / all_deals
    left = (counts - held).clip(min=0)
    is_upcard = np.equal.outer(RANKS, RANKS)[:, None]  # [upcard, 1, hole card]
    holes = (left - is_upcard).clip(min=0)
    return (share * left.T)[..., None] * holes


def natural_pairs(rules: Rules) -> np.ndarray:
    """Mark, as [first, second], the two cards that are a natural as first dealt."""
    return np.array([[is_natural(rules, (first, second)) for second in RANKS] for first in RANKS])


@lru_cache(maxsize=128)
def _list_hands(states: States, sights: Sights, *, three_cards: bool) -> CellHands:
    if three_cards:
        return _as_arrays(states, sights, [], [], three_card_rows(states.rules))
    dealt = [
        Hand(cards)
        for cards in combinations_with_replacement(RANKS, 2)
        if not is_natural(states.rules, cards)
    ]
    spares = [hand for hand in dealt if is_pair(hand.cards)]
    return _as_arrays(states, sights, dealt, spares, added_rows(states.rules))


def _as_arrays(
    states: States,
    sights: Sights,
    dealt: list[Hand],
    spares: list[Hand],
    longer_rows: dict[AddedRow, Row],
) -> CellHands:
    """List the hands as dealt, then the spare pairs, then the hands of the `longer_rows`."""
    added = [(row, hand) for added_row, row in longer_rows.items() for hand in _hands_in(added_row)]
    hands = dealt + spares + [hand for _, hand in added]
    rows = np.array(
        [dealt_row(hand.cards) for hand in dealt]
        + [total_row(hand.total) for hand in spares]
        + [row for row, _ in added],
        int,
    )
    hand_states = np.array([states.find(hand) for hand in hands], int)
    legal = states.legal[:, hand_states][sights.upcards]
    legal[..., Action.SPLIT] &= np.isin(rows, PAIR_ROWS)
    every_row = [*range(len(hands_of(states.rules))), NO_ROW]
    places = np.arange(len(hands))
    as_dealt = places < len(dealt) + len(spares)
    return CellHands(
        sights=sights,
        rows=rows,
        sets=np.array([by_composition().find(hand.cards) for hand in hands], int),
        states=hand_states,
        orderings=np.array([_orderings(hand) for hand in hands]),
        as_dealt=as_dealt,
        spare=as_dealt & (places >= len(dealt)),
        legal=legal,
        in_row=np.equal.outer(every_row, rows).astype(float),
    )


def _hands_in(row: AddedRow) -> list[Hand]:
    """List the hands on which an added row is judged, with the stakes that the row is for."""
    if row.free:
        return [free_hand(cards) for cards in row.card_sets]
    if row.doubled:
        return [doubled_hand(cards) for cards in row.card_sets]
    return [Hand(cards) for cards in row.card_sets]


def _orderings(hand: Hand) -> int:
    """Count the different orders of a hand's cards."""
    repeats = (math.factorial(hand.cards.count(rank)) for rank in RANKS)
    return math.factorial(len(hand.cards)) // math.prod(repeats)


def _permutations(cards: np.ndarray, drawn: np.ndarray) -> np.ndarray:
    """Count the ways to draw so many cards in order. scipy's `perm` is slow to import."""
    steps = np.arange(drawn.max(initial=0))
    factors = (np.expand_dims(cards, -1) - steps).clip(min=0).astype(float)
    return np.where(steps < drawn[..., None], factors, 1).prod(axis=-1)
