"""Targeted trials of one cell: each action played on the same random cards, less their luck.

A trial starts from a *deal*: one of the cell's hands, an upcard and any hole card. The deals are
strata. Each gets n_d of the trials, and with w_d its chance the estimate and its variance are

    Σ_d w_d mean_d        Σ_d w_d² variance_d / n_d
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..tables.game.actions import Action
from ..tables.game.card_sets import by_composition
from ..tables.game.cards import PIPS, RANKS
from ..tables.game.dealer import has_hole_card, peeks
from ..tables.game.rules import Rules
from ..tables.game.states import states_of
from ..tables.strategy.cell_hands import cell_hands, choice_chances, natural_pairs
from ..tables.strategy.cells import Row
from ..tables.strategy.policy import Policy
from .engine.guesses import guesses_for
from .engine.luck import NEW_SHOE, Luck, draws_luck, new_luck
from .engine.machine import STRIDE, Machine, build_machine
from .engine.round import play_on
from .engine.shuffling import Pack, pack_of, shuffle, shuffle_more, unshuffled
from .runtime.jit import inline, kernel, outline
from .runtime.parts import Vector, load, minus, total
from .runtime.streams import Key, generator, stream_of

# Cards shuffled for a trial. Few need more.
_DEPTH, DEPTH_FOR_SPLITS = 6, 9
_FEWEST_OF_A_DEAL = 2  # For a variance


class Deals(NamedTuple):
    """The ways in which a cell's trials start."""

    tried: tuple[int, ...]  # The sights of its column
    legal: tuple[Action, ...]
    chances: np.ndarray  # [deal]
    sights: np.ndarray  # [deal]
    states: np.ndarray  # [deal]: of the player's hand
    stopped: np.ndarray  # [deal]: whether a peek then finds a natural
    first: np.ndarray  # [deal]: a card of the player's, which is the one to split
    upcard: np.ndarray  # [deal]
    hole: np.ndarray  # [deal]
    out: np.ndarray  # [deal, rank]: all the cards that it takes from the shoe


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
    latest: np.ndarray  # [action tried]: the results of one trial
    results: np.ndarray  # [deal, action tried]
    products: np.ndarray  # [deal, action tried, action tried]


def deals_by_row(rules: Rules, column: int, *, three_cards: bool = False) -> dict[Row, Deals]:
    """For each cell that the shoe can deal. With no hole card, a trial itself deals the second."""
    listed = cell_hands(rules, three_cards=three_cards)
    has_hole = has_hole_card(rules)
    tried = listed.sights.in_column(column)
    weights = choice_chances(rules, three_cards=three_cards)[list(tried)]
    weights = weights if has_hole else weights.sum(axis=-1, keepdims=True)
    places, hands, holes = np.nonzero(weights)
    chances, sights = weights[places, hands, holes], np.array(tried)[places]
    upcards = listed.sights.upcards[sights]
    out = by_composition().counts[listed.sets[hands]].astype(np.int64)
    first = out.argmax(axis=1)
    out[np.arange(len(out)), upcards] += 1
    out[np.arange(len(out)), holes] += has_hole
    stopped = (natural_pairs(rules) & [[peeks(rules, up)] for up in RANKS])[upcards, holes]
    by_deal = sights, listed.states[hands], stopped, first, upcards, holes, out

    def deals_in(row: Row) -> Deals:
        own = np.flatnonzero(listed.rows[hands] == row)
        legal = np.flatnonzero(listed.legal[sights[own], hands[own]].all(axis=0))
        actions, shares = tuple(map(Action, legal.tolist())), chances[own] / chances[own].sum()
        return Deals(tried, actions, shares, *(part[own] for part in by_deal))

    return {row: deals_in(row) for row in set(listed.rows[hands].tolist())}


@dataclass(frozen=True)
class TrialBatch:
    """Calling it plays about so many trials, and returns their number, means and covariance."""

    rules: Rules
    policy: Policy  # How to go on after the first action
    deals: Deals
    actions: tuple[Action, ...]
    trials: int
    key: Key

    def __call__(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        pack, tried = pack_of(self.rules), self.deals.tried
        machine = build_machine(self.rules, self.policy, tried)
        luck = new_luck(guesses_for(self.rules, self.policy, tried), pack)
        starts = self._starts(machine)
        shape = starts.openings.shape
        sums = _Sums(np.zeros(shape[1]), np.zeros(shape), np.zeros((*shape, shape[1])))
        stream = stream_of(generator(self.key))
        _play_trials(machine, luck, pack, starts, unshuffled(pack, seats=1), stream, sums)
        return np.array(starts.trials.sum()), *_stratified(self.deals.chances, starts.trials, sums)

    def _starts(self, machine: Machine) -> _Starts:
        deals = self.deals
        endings = STRIDE * states_of(self.rules).stopped[deals.states]
        nodes = machine.starts[deals.sights, deals.states]
        openings = np.where(deals.stopped[:, None], endings, nodes).take(self.actions, axis=1)
        trials = np.maximum(np.ceil(self.trials * deals.chances), _FEWEST_OF_A_DEAL)
        return _Starts(
            upcard=deals.upcard,
            first=deals.first,
            hole=deals.hole,
            out=deals.out,
            trials=trials.astype(np.int64),
            openings=openings.astype(np.int64),
            depth=DEPTH_FOR_SPLITS if Action.SPLIT in self.actions else _DEPTH,
        )


def _stratified(
    chances: np.ndarray, trials: np.ndarray, sums: _Sums
) -> tuple[np.ndarray, np.ndarray]:
    """The means of the actions, and the covariance of their errors."""
    means = sums.results / trials[:, None]
    spreads = sums.products / trials[:, None, None] - means[:, :, None] * means[:, None]
    covariance = ((chances**2 / (trials - 1))[:, None, None] * spreads).sum(axis=0)
    # Reckoned from the first deal's means, so that a certain result keeps its exact value
    return means[0] + (chances[:, None] * (means - means[0])).sum(axis=0), covariance


@kernel
def _play_trials(
    machine: Machine,
    luck: Luck,
    whole: Pack,
    deals: _Starts,
    cards: np.ndarray,
    stream: np.ndarray,
    sums: _Sums,
) -> None:
    """Add to `sums`. Overwrites `cards` and `stream`."""
    for deal in range(len(deals.trials)):
        pack, left = set_aside(whole, deals.out[deal], cards), _left(luck, deals.out[deal])
        out = whole.size - pack.size
        first, upcard, hole = deals.first[deal], deals.upcard[deal], deals.hole[deal]
        for _ in range(deals.trials[deal]):
            ready = shuffle(pack, cards, 0, deals.depth, stream)
            for action in range(len(sums.latest)):
                hand = deals.openings[deal, action]
                while True:
                    played = play_on(machine, hand, first, upcard, hole, cards, 0, None, luck.trail)
                    if played.end <= ready:
                        break
                    ready = shuffle_more(pack, cards, ready, 0, stream)
                own_luck, _ = draws_luck(luck, played, hole, cards, 0, left, out)
                sums.latest[action] = played.payoff - total(own_luck)
            _add_latest(sums.latest, sums.results[deal], sums.products[deal])


@inline
def _add_latest(latest: np.ndarray, results: np.ndarray, products: np.ndarray) -> None:
    for i in range(len(latest)):
        results[i] += latest[i]
        for j in range(i + 1):
            products[j, i] = products[i, j] = products[i, j] + latest[i] * latest[j]


@inline
def _left(luck: Luck, out: np.ndarray) -> Vector:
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
            position, size = 0, size - 1
            while cards[position] != card:
                position += 1
            cards[position], cards[size] = cards[size], card
    return Pack(whole.cards, size, whole.replaced)
