"""Guesses at what each position of a round will pay, from which `luck` reckons each card's luck.

The guess is the machine's own value, worked back through its tables as if cards were drawn with
replacement. It takes nothing from the exact engine, and a poor guess only widens the intervals.

A position has a *row*: for each card, what the position is worth after that card, less its worth
before. The player's rows are those of the machine's nodes, in a page for each hole card. The
dealer's are in a page for each ending of the player's.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

from ...tables.game.cards import PIPS, RANKS
from ...tables.game.dealer import FIRST_UPCARD
from ...tables.game.rules import Rules
from ...tables.game.sights import sights_of
from ...tables.strategy.policy import Policy
from ..runtime.arguments import zeros_apart
from ..runtime.jit import inline, kernel
from .machine import (
    DEALER,
    DEALT,
    NODE,
    PEEKING,
    PER_SIGHT,
    SPLIT,
    STRIDE,
    STRIDE_BITS,
    Machine,
    build_machine,
    split_card,
    strided,
)

DEALER_PAGE = PEEKING - DEALER  # The length of one page of the dealer's rows
ZERO_ROW = 0  # Node 0 is an ending, whose worth no card changes.


class Guesses(NamedTuple):
    """The rows of a machine's positions."""

    rows: np.ndarray  # All of them, end to end. The fields below say where each part starts.
    hole_page: int  # A player's row is at hole card × this + node. It is 0 with one page.
    dealers: int  # A dealer's row is at this + (player's ending / STRIDE) × DEALER_PAGE + node.
    upcard: int  # The row for the upcard, which is taken to be dealt first
    holes: int  # Then for the hole card, by upcard
    firsts: int  # Then for the player's first card, by upcard and hole card
    effects: int  # How a round's worth grows with each rank's share of the shoe


@lru_cache(maxsize=16)
def guesses_for(rules: Rules, policy: Policy, tried: Sequence[int] | None = None) -> Guesses:
    """Return the guesses for the machine that `build_machine` makes of the same arguments."""
    shares = np.array(rules.counts) / sum(rules.counts)
    every_sight = range(len(sights_of(rules)))
    sights = every_sight if tried is None else tried
    machine = build_machine(rules, policy, tried)
    return guess(machine, shares, sights, effects=len(sights) == len(every_sight))


def guess(machine: Machine, shares: np.ndarray, sights: Sequence[int], *, effects: bool) -> Guesses:
    """Work out the guesses for rounds against these sights, with ranks drawn in these shares.

    The `effects` of the ranks take ten times as long, and are zero unless they are asked for.
    """
    dealer_worth, dealers_rows = _dealers_part(machine, shares)
    pages = _page_count(machine)
    sizes = [
        pages * len(machine.moves),  # The player's rows
        len(dealers_rows),
        STRIDE,  # The upcard's
        STRIDE * len(RANKS),  # The hole card's
        STRIDE * len(RANKS) ** 2,  # The first card's
        STRIDE,  # The effects
    ]
    dealers, upcard, holes, firsts, of_effects, end = accumulate(sizes)
    rows = zeros_apart(end, np.float32)
    by_deal = _fill_pages(machine, shares, dealer_worth, sights, rows[:dealers].reshape(pages, -1))
    by_hole = (by_deal * shares).sum(axis=-1)
    by_upcard = (by_hole * shares).sum(axis=-1)
    slopes = _effects(machine, shares) if effects else np.zeros_like(shares)
    rows[dealers:upcard] = dealers_rows
    rows[upcard:] = _rows(np.vstack([by_upcard, by_hole, *by_deal, slopes]), shares)
    hole_page = len(machine.moves) if pages > 1 else 0
    dealers_origin = dealers - DEALER  # The dealer's nodes are numbered from DEALER, not from 0.
    return Guesses(rows, hole_page, dealers_origin, upcard, holes, firsts, of_effects)


def _sight_count(machine: Machine) -> int:
    return machine.block // PER_SIGHT


def _page_count(machine: Machine) -> int:
    """Count the pages of the player's rows: one for each hole card, if that is hidden.

    A hole card that is seen has sights of its own, and so needs no page.
    """
    is_seen = _sight_count(machine) == len(RANKS) ** 2
    return len(RANKS) if machine.hole_card and not is_seen else 1


def _rows(worth: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Make rows from `worth[..., card]`, by taking away its mean."""
    return strided((worth - (worth * shares).sum(axis=-1, keepdims=True)).astype(np.float32))


def _dealers_part(machine: Machine, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the worth of [the player's ending, the dealer's node / STRIDE], and its rows."""
    dealers_moves = machine.moves[:PEEKING]
    return _solve_dealer(dealers_moves.tobytes(), machine.payoffs.tobytes(), shares.tobytes())


@lru_cache(maxsize=16)  # It is the same for every policy. Arrays cannot be keys, but bytes can.
def _solve_dealer(*arrays: bytes) -> tuple[np.ndarray, np.ndarray]:
    moves, payoffs, shares = map(np.frombuffer, arrays, (NODE, float, float))
    payoffs = payoffs.reshape(-1, STRIDE)[:, :FIRST_UPCARD]  # The dealer's endings come first.
    worth = np.zeros((len(payoffs), PEEKING // STRIDE))
    worth[:, :FIRST_UPCARD] = payoffs
    _work_back_dealer(moves, shares, worth)
    next_nodes = moves[DEALER:].reshape(-1, STRIDE)[:, : len(RANKS)] // STRIDE
    return worth, _rows(worth[:, next_nodes], shares)


def _fill_pages(
    machine: Machine,
    shares: np.ndarray,
    dealer_worth: np.ndarray,
    sights: Sequence[int],
    pages: np.ndarray,
) -> np.ndarray:
    """Write the player's rows, and return the worth of [upcard, hole card, the first card]."""
    by_deal = np.zeros((len(RANKS),) * 3)
    worth = np.zeros(len(machine.moves) // STRIDE)
    wanted = np.zeros(_sight_count(machine), bool)
    wanted[list(sights)] = True
    _work_back(machine, shares, dealer_worth, wanted, worth, pages, by_deal)
    return by_deal if machine.hole_card else by_deal[:, :1].repeat(len(RANKS), axis=1)


def _effects(machine: Machine, shares: np.ndarray) -> np.ndarray:
    """Return the slope of a round's worth as each rank's share grows, at the others' cost."""
    scratch = np.zeros((_page_count(machine), len(machine.moves)), np.float32)
    sights = range(_sight_count(machine))

    def worth(shares: np.ndarray) -> float:
        by_deal = _fill_pages(machine, shares, _dealers_part(machine, shares)[0], sights, scratch)
        return float(np.einsum("uhf,u,h,f->", by_deal, shares, shares, shares))

    step = 1e-3
    baseline = worth(shares)
    tilted_shares = (1 - step) * shares + step * np.identity(len(RANKS))
    return np.array([worth(tilted) - baseline for tilted in tilted_shares]) / step


@kernel
def _work_back_dealer(moves: np.ndarray, shares: np.ndarray, worth: np.ndarray) -> None:
    """Fill `worth[ending, node]` for the dealer's nodes. Each pass settles one more draw."""
    changed = True
    while changed:
        changed = False
        for node in range(PEEKING - STRIDE, DEALER - 1, -STRIDE):
            for by_node in worth:
                mean = _mean_after(moves, node, shares, by_node)
                changed |= mean != by_node[node >> STRIDE_BITS]
                by_node[node >> STRIDE_BITS] = mean


class _Page(NamedTuple):
    """The work for one upcard and hole card."""

    moves: np.ndarray
    shares: np.ndarray
    worth: np.ndarray  # [node]
    rows: np.ndarray


@kernel
def _work_back(
    machine: Machine,
    shares: np.ndarray,
    dealer_worth: np.ndarray,
    wanted: np.ndarray,
    worth: np.ndarray,
    pages: np.ndarray,
    by_deal: np.ndarray,
) -> None:
    """Fill `pages` and `by_deal`, where the sight is `wanted`. Overwrites `worth`."""
    for upcard in range(len(PIPS)):
        for hole in range(len(PIPS) if machine.hole_card else 1):
            dealt: Any = machine.moves[PEEKING + upcard * STRIDE + hole]
            in_block = (dealt - DEALT) % machine.block  # Whether or not a peek stops the round
            sight = in_block // PER_SIGHT
            if not wanted[sight]:
                continue
            page = _Page(machine.moves, shares, worth, pages[hole % len(pages)])
            dealer = DEALER + upcard * STRIDE
            if machine.hole_card:
                dealer = machine.moves[dealer + hole]
            for ending in range(len(dealer_worth)):
                worth[ending] = dealer_worth[ending, dealer >> STRIDE_BITS]
            for node in range(machine.drawing[sight], machine.drawing[sight + 1], STRIDE):
                _fill_row(page, node)
            for first in range(len(PIPS)):
                pair = DEALT + in_block + first * STRIDE
                worth[SPLIT >> STRIDE_BITS] = _split_worth(
                    page, machine.most_hands, machine.block, pair
                )
                by_deal[upcard, hole, first] = _fill_row(page, dealt + first * STRIDE)


@inline
def _split_worth(page: _Page, most_hands: int, block: int, pair: int) -> float:
    """Return a split's worth, and fill its cards' rows. Each counts its hand and the later ones."""
    worth = page.worth
    for hands in range(most_hands, 1, -1):
        later_hands = 0.0
        for finished in range(hands - 1, -1, -1):
            if hands < most_hands:
                resplit = worth[split_card(block, pair, hands + 1, finished) >> STRIDE_BITS]
                # A resplit's worth includes the later hands, which are added again below.
                worth[SPLIT >> STRIDE_BITS] = resplit - later_hands
            node = split_card(block, pair, hands, finished)
            later_hands += _fill_row(page, node)
            worth[node >> STRIDE_BITS] = later_hands
    return worth[split_card(block, pair, 2, 0) >> STRIDE_BITS]


@inline
def _fill_row(page: _Page, node: int) -> float:
    """Work out a node's row and its worth, and return the worth."""
    mean = page.worth[node >> STRIDE_BITS] = _mean_after(page.moves, node, page.shares, page.worth)
    for card in range(len(PIPS)):
        page.rows[node + card] = page.worth[page.moves[node + card] >> STRIDE_BITS] - mean
    return mean


@inline
def _mean_after(moves: np.ndarray, node: int, shares: np.ndarray, worth: np.ndarray) -> float:
    """Return the mean worth of a node after one more card."""
    mean = 0.0
    for card in range(len(PIPS)):
        mean += shares[card] * worth[moves[node + card] >> STRIDE_BITS]
    return mean
