"""Targeted trials of one cell: each action played on the same random cards, less their luck.

A trial starts from a *deal*: one of the cell's hands, an upcard and any hole card. The deals are
strata. Each gets n_d of the trials, and with w_d its chance the estimate and its variance are

    Σ_d w_d mean_d        Σ_d w_d² variance_d / n_d

`solve` adds up a `TrialBatch` at a time, and `simulate_cell` the sums of `play_trials` itself.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..tables.game.actions import Action
from ..tables.game.card_sets import by_composition
from ..tables.game.cards import PIPS, RANKS
from ..tables.game.compositions import compositions_of
from ..tables.game.dealer import has_hole_card, peeks
from ..tables.game.rules import Rules
from ..tables.game.states import states_of
from ..tables.strategy.cell_hands import cell_hands, choice_chances, natural_pairs
from ..tables.strategy.cells import Row
from ..tables.strategy.policy import Policy
from .engine.guesses import Guesses, guesses_for
from .engine.luck import NEW_SHOE, ROUNDING, Luck, draws_luck, new_luck
from .engine.machine import STRIDE, Machine, build_machine
from .engine.round import play_on
from .engine.shuffling import Pack, pack_of, shuffle, shuffle_more, unshuffled
from .runtime.arguments import zeros_apart
from .runtime.jit import inline, kernel, outline
from .runtime.parts import Vector, load, minus, total
from .runtime.streams import Key, generator, stream_of

# Cards shuffled for a trial. Few need more.
_DEPTH = 6
DEPTH_FOR_SPLITS = 9
FEWEST_OF_A_DEAL = 2  # For a variance
_MOST_ACTIONS = len(Action)
_TOP = 0  # The position of a trial's first draw
_NO_DISCARDS = 0


class Deals(NamedTuple):
    """The ways in which a cell's trials start."""

    column_sights: tuple[int, ...]
    legal: tuple[Action, ...]  # The actions that every deal allows
    chances: np.ndarray  # [deal]
    sights: np.ndarray  # [deal]
    states: np.ndarray  # [deal]: of the player's hand
    sets: np.ndarray  # [deal]: its cards, as `by_composition` numbers them
    is_stopped: np.ndarray  # [deal]: whether a peek then finds a natural
    endings: np.ndarray  # [deal, action]: the node in which the hand ends if it does
    first: np.ndarray  # [deal]: a card of the player's, which is the one to split
    upcard: np.ndarray  # [deal]
    hole: np.ndarray  # [deal]
    out: np.ndarray  # [deal, rank]: all the cards that it takes from the shoe


def deals_by_row(rules: Rules, column: int, *, three_cards: bool = False) -> dict[Row, Deals]:
    """List the deals of each of a column's cells, but for any that the shoe cannot deal."""
    listed = cell_hands(rules, three_cards=three_cards)
    column_sights = listed.sights.in_column(column)
    weights = choice_chances(rules, three_cards=three_cards)[list(column_sights)]
    if not has_hole_card(rules):  # Then the trial itself deals the dealer's second card.
        weights = weights.sum(axis=-1, keepdims=True)

    # These arrays run over all the deals of the column.
    sights_in_column, hands, holes = np.nonzero(weights)
    chances = weights[sights_in_column, hands, holes]
    sights = np.array(column_sights)[sights_in_column]
    upcards = listed.sights.upcards[sights]
    is_peeked = np.array([[peeks(rules, upcard)] for upcard in RANKS])
    is_stopped = (natural_pairs(rules) & is_peeked)[upcards, holes]
    sets = listed.sets[hands]
    out = by_composition().counts[sets].astype(np.int64)
    first = out.argmax(axis=1)  # So far only the player's cards are out, so this is a pair's rank.
    out[np.arange(len(out)), upcards] += 1
    if has_hole_card(rules):
        out[np.arange(len(out)), holes] += 1
    rows = listed.rows[hands]
    states = listed.states[hands]
    endings = STRIDE * states_of(rules).stopped[states]
    is_legal = listed.legal[sights, hands]

    def select(in_row: np.ndarray) -> Deals:
        return Deals(
            column_sights=column_sights,
            legal=tuple(map(Action, np.flatnonzero(is_legal[in_row].all(axis=0)).tolist())),
            chances=chances[in_row] / chances[in_row].sum(),
            sights=sights[in_row],
            states=states[in_row],
            sets=sets[in_row],
            is_stopped=is_stopped[in_row],
            endings=endings[in_row],
            first=first[in_row],
            upcard=upcards[in_row],
            hole=holes[in_row],
            out=out[in_row],
        )

    return {row: select(np.flatnonzero(rows == row)) for row in set(rows.tolist())}


class _Starts(NamedTuple):
    """What the kernel needs of the deals, for one batch."""

    first: np.ndarray
    upcard: np.ndarray
    hole: np.ndarray
    out: np.ndarray
    trials: np.ndarray  # [deal]: how many start so
    openings: np.ndarray  # [deal, action tried]: the node in which the action leaves the hand
    depth: int


class _Sums(NamedTuple):
    """What the kernel adds up."""

    latest: np.ndarray  # [action tried]: the results of one trial
    results: np.ndarray  # [deal, action tried]
    products: np.ndarray  # [deal, action tried, action tried]


@dataclass(frozen=True)
class TrialBatch:
    """Trials of some of a cell's actions. Calling it returns their number, means and covariance.

    Each deal's share of `trials` is rounded up, so a few more are played.
    """

    rules: Rules
    policy: Policy  # How to go on after the first action
    deals: Deals
    actions: tuple[Action, ...]
    trials: int
    key: Key

    def __call__(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        chances = self.deals.chances
        trials = np.maximum(np.ceil(self.trials * chances), FEWEST_OF_A_DEAL).astype(np.int64)
        sums = play_trials(self.rules, self.policy, self.deals, self.actions, trials, self.key)
        means, covariance = combine_strata(chances, trials, *sums)
        return np.array(trials.sum()), means, covariance


def play_trials(
    rules: Rules,
    policy: Policy,
    deals: Deals,
    actions: tuple[Action, ...],
    trials: np.ndarray,
    key: Key,
    *,
    adjust: bool = True,
) -> tuple[np.ndarray, np.ndarray]:
    """Play `trials[deal]` of each deal. Return the sums of their results, and of their products.

    A key deals the same cards, whether or not their luck is taken out to `adjust` the results.
    """
    pack, machine, guesses = _prepare_column(rules, policy, deals.column_sights)
    if not adjust:  # If every position is guessed to be worth the same, no card is lucky.
        guesses = guesses._replace(rows=zeros_apart(len(guesses.rows), np.float32))
    states = deals.states
    if policy.by_composition:
        states = compositions_of(rules).numbers[deals.sets, states]
    nodes = machine.starts[deals.sights, states]
    openings = np.where(deals.is_stopped[:, None], deals.endings, nodes)
    starts = _Starts(
        upcard=deals.upcard,
        first=deals.first,
        hole=deals.hole,
        out=deals.out,
        trials=trials,
        openings=openings.take(actions, axis=1).astype(np.int64),
        depth=DEPTH_FOR_SPLITS if Action.SPLIT in actions else _DEPTH,
    )
    sums = _Sums(
        latest=zeros_apart(len(actions), float),
        results=np.zeros((len(trials), len(actions))),
        products=np.zeros((len(trials), len(actions), len(actions))),
    )
    luck = new_luck(guesses, pack)
    stream = stream_of(generator(key))
    _play_trials(machine, luck, pack, starts, unshuffled(pack, seats=1), stream, sums)
    return sums.results, sums.products


@lru_cache(maxsize=16)
def _prepare_column(
    rules: Rules, policy: Policy, sights: tuple[int, ...]
) -> tuple[Pack, Machine, Guesses]:
    """Build what all the batches of one column share, under one policy."""
    return pack_of(rules), build_machine(rules, policy, sights), guesses_for(rules, policy, sights)


def combine_strata(
    chances: np.ndarray, trials: np.ndarray, results: np.ndarray, products: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the actions' means, and the covariance of their errors, by the formulas above."""
    means = results / trials[:, None]
    covariances = products / trials[:, None, None] - means[:, :, None] * means[:, None]
    covariance = ((chances**2 / (trials - 1))[:, None, None] * covariances).sum(axis=0)
    # Reckoned from the first deal's means, so that a certain result keeps its exact value
    return means[0] + (chances[:, None] * (means - means[0])).sum(axis=0), covariance


class TrialTotals:
    """A cell's batches, added up. Arrays are over all the actions, tried or not."""

    def __init__(self) -> None:
        self.trials = np.zeros(len(Action), int)
        # A batch is weighted by the trials that it asked for, and its covariance by their square.
        self._weights = np.zeros(len(Action))
        self._means = np.zeros(len(Action))
        self._covariance = np.zeros((len(Action), len(Action)))

    def add(self, batch: TrialBatch, result: Sequence[np.ndarray]) -> None:
        trials, means, covariance = result
        tried = np.array(batch.actions)
        self.trials[tried] += trials
        self._weights[tried] += batch.trials
        self._means[tried] += batch.trials * means
        self._covariance[tried[:, None], tried] += batch.trials**2 * covariance

    def estimate(self) -> tuple[np.ndarray, list[float], np.ndarray]:
        """Return the actions' means, their standard errors and their covariance. NaN is untried."""
        weights = np.where(self._weights, self._weights, np.nan)
        covariance = self._covariance / (weights[:, None] * weights)
        variances = covariance.diagonal().tolist()
        # From an infinite shoe, rounding is all the error that is left.
        stderr = [math.sqrt(max(variance, 0) + ROUNDING**2) for variance in variances]
        if variances[Action.SURRENDER] == 0:  # It drew no card, so not even that.
            stderr[Action.SURRENDER] = 0.0
        return self._means / weights, stderr, covariance


@kernel
def _play_trials(
    machine: Machine,
    luck: Luck,
    whole: Pack,
    starts: _Starts,
    cards: np.ndarray,
    stream: np.ndarray,
    sums: _Sums,
) -> None:
    """Play each deal's trials, and add their results to `sums`. Overwrites `cards` and `stream`."""
    for deal in range(len(starts.trials)):
        pack = set_aside(whole, starts.out[deal], cards)
        left = _cards_left(luck, starts.out[deal])
        cards_gone = whole.size - pack.size
        first = starts.first[deal]
        upcard = starts.upcard[deal]
        hole = starts.hole[deal]
        for _ in range(starts.trials[deal]):
            ready = shuffle(pack, cards, _TOP, starts.depth, stream)
            for action in range(len(sums.latest)):
                hand = starts.openings[deal, action]
                while True:  # A hand that read past the shuffled cards is played again.
                    played = play_on(
                        machine, hand, first, upcard, hole, cards, _TOP, None, luck.trail
                    )
                    if played.end <= ready:
                        break
                    ready = shuffle_more(pack, cards, ready, _NO_DISCARDS, stream)
                trial_luck, _ = draws_luck(luck, played, hole, cards, _TOP, left, cards_gone)
                sums.latest[action] = played.payoff - total(trial_luck)
            _add_latest(sums.latest, sums.results[deal], sums.products[deal])


@inline
def _add_latest(latest: np.ndarray, results: np.ndarray, products: np.ndarray) -> None:
    """Add one trial's results, and their products in pairs, to a deal's sums."""
    for i in range(_MOST_ACTIONS):  # A constant, so that the compiler unrolls both loops
        if i < len(latest):
            results[i] += latest[i]
            for j in range(i + 1):
                products[j, i] = products[i, j] = products[i, j] + latest[i] * latest[j]


@inline
def _cards_left(luck: Luck, out: np.ndarray) -> Vector:
    """Count the cards of each rank that a shoe has once `out[rank]` are gone."""
    left = load(luck.left, NEW_SHOE)
    for card in range(len(PIPS)):
        for _ in range(out[card]):
            left = minus(left, load(luck.taken, card * STRIDE))
    return left


@outline
def set_aside(whole: Pack, out: np.ndarray, cards: np.ndarray) -> Pack:
    """Move the cards that are `out[rank]` to the end of the shoe. Returns the pack without them."""
    if whole.replaced:
        return whole
    size = whole.size
    for card in range(len(PIPS)):
        for _ in range(out[card]):
            size -= 1
            position = 0
            while cards[position] != card:
                position += 1
            cards[position], cards[size] = cards[size], card
    return Pack(whole.cards, size, whole.replaced)
