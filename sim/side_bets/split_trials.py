"""Targeted trials of the rounds that split, for the chance of each net result.

A trial starts from a *deal*: a pair that the policy splits, an upcard and a hole card. Dealing the
hole card first changes no chance, even in a game that deals it last. Each deal gets its share of
the trials, rounded at random so that its mean is exact, and so every trial counts alike.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ...tables.game.actions import Action
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import RANKS
from ...tables.game.dealer import peeks
from ...tables.game.rules import Rules
from ...tables.game.sights import sights_of
from ...tables.strategy.cell_hands import deal_chances, natural_pairs
from ...tables.strategy.policy import Policy
from ..cell_trials import DEPTH_FOR_SPLITS, set_aside
from ..engine.machine import SPLIT, Machine, build_machine
from ..engine.outcomes import Counts, Outcomes, blank_outcomes, counts_of, record_played
from ..engine.round import play_on
from ..engine.shuffling import Pack, pack_of, shuffle, shuffle_more, unshuffled
from ..runtime.jit import kernel
from ..runtime.streams import Key, generator, stream_of, uniforms


class _Deals(NamedTuple):
    upcard: np.ndarray
    pair: np.ndarray
    hole: np.ndarray
    out: np.ndarray  # [deal, rank]: all the cards that it takes from the shoe
    trials: np.ndarray


def split_chances(rules: Rules, policy: Policy) -> np.ndarray:
    """Find the chance that a round starts with each [upcard, pair, hole card], and is split."""
    pair_states = policy.moves(rules).two_cards.diagonal()
    actions = policy.actions[:, pair_states]  # [sight, pair]
    splits = (actions[sights_of(rules).of_start] == Action.SPLIT).swapaxes(1, 2)
    ends_at_peek = natural_pairs(rules) & [[peeks(rules, upcard)] for upcard in RANKS]
    chances = deal_chances(rules, by_composition().two_cards.diagonal())
    return chances * splits * ~ends_at_peek[:, None]


@dataclass(frozen=True)
class SplitBatch:
    """A batch of trials. The policy must split some hand that can be dealt."""

    rules: Rules
    policy: Policy
    trials: int
    key: Key

    def __call__(self) -> Counts:
        source = generator(self.key)
        pack = pack_of(self.rules)
        deals = self._deals(offset=uniforms(source, 1).item())
        machine = build_machine(self.rules, self.policy)._replace(hole_card=True)
        outcomes = blank_outcomes(machine, self.trials)
        _play_splits(machine, pack, deals, unshuffled(pack, seats=1), stream_of(source), outcomes)
        return counts_of(machine, outcomes)

    def _deals(self, offset: float) -> _Deals:
        """Share the trials among the deals by systematic sampling, from an offset below 1."""
        chances = split_chances(self.rules, self.policy)
        upcard, pair, hole = np.array(np.nonzero(chances))
        cumulative = np.cumsum(chances[upcard, pair, hole])
        ends = np.floor(self.trials * cumulative / cumulative[-1] + offset).clip(max=self.trials)
        one_hot = np.identity(len(RANKS), np.int64)
        out = one_hot[upcard] + 2 * one_hot[pair] + one_hot[hole]
        return _Deals(upcard, pair, hole, out, np.diff(ends, prepend=0).astype(np.int64))


@kernel
def _play_splits(
    machine: Machine,
    whole: Pack,
    deals: _Deals,
    cards: np.ndarray,
    stream: np.ndarray,
    outcomes: Outcomes,
) -> None:
    """Add to `outcomes`. Overwrites `cards` and `stream`."""
    for deal in range(len(deals.trials)):
        pack = set_aside(whole, deals.out[deal], cards)
        pair = deals.pair[deal]
        upcard = deals.upcard[deal]
        hole = deals.hole[deal]
        for _ in range(deals.trials[deal]):
            ready = shuffle(pack, cards, 0, DEPTH_FOR_SPLITS, stream)
            while True:  # A round that runs past the shuffled cards is played again, with more.
                played = play_on(machine, SPLIT, pair, upcard, hole, cards, 0, None, None)
                if played.end <= ready:
                    break
                ready = shuffle_more(pack, cards, ready, 0, stream)
            record_played(outcomes, played)
