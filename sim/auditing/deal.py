"""Rounds through whole shoes, each written down as a log of play has it.

The kernel plays the simulator's own round, and keeps each card with the node that it was dealt to.
The node tells whose card it was, and which action asked for it.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ...tables.game import definition
from ...tables.game.actions import DRAWS, LETTERS, Action
from ...tables.game.cards import RANK_NAMES, RANKS, Cards, Rank
from ...tables.game.dealer import dealer_ending
from ...tables.game.definition import Ending, Fate, surrenders_before_peek
from ...tables.game.real_cards import PACK, Card, by_suits, real_shoe
from ...tables.game.rules import Rules, is_infinite
from ...tables.strategy.policy import Policy
from ..engine.dealing import Dealing, Shoes, advance, is_spent, new_shoes, reshuffle, was_shuffled
from ..engine.machine import DEALER, DEALT, FINISHED, PEEKING, SPLIT, STRIDE, Machine, build_machine
from ..engine.round import deal, first_node, play_round
from ..engine.shuffling import LONGEST_ROUND
from ..runtime.batches import Runner
from ..runtime.jit import kernel
from ..runtime.streams import generator, uniforms

# Faces and suits for cards that a kernel dealt as ranks.
#
# In a shuffled shoe the real cards of one rank lie in a random order, wherever the ranks lie.
# So each card is drawn from those of its rank that are left, and the deal is one of real cards.


class Piles:
    """A shoe's real cards, in a pile for each rank. Those that are out lie first, as drawn."""

    def __init__(self, rules: Rules, random: np.random.Generator) -> None:
        pack = real_shoe(rules)
        self._piles = [[card for card in pack if card.rank == rank] for rank in RANKS]
        self._random, self._is_endless = random, is_infinite(rules)
        self._shoe, self._out = 0, [0] * len(RANKS)

    def deal(self, shoe: int, ranks: list[Rank]) -> list[Card]:
        """The cards of the next round, which comes from the shoe of this number."""
        if shoe != self._shoe:
            self._shoe, self._out = shoe, [0] * len(RANKS)
        cards = []
        for rank, share in zip(ranks, uniforms(self._random, len(ranks)).tolist(), strict=True):
            pile, out = self._piles[rank], 0 if self._is_endless else self._out[rank]
            if out == len(pile):  # The shoe has run out. All but this round's cards come back.
                pile.reverse()
                out = ranks[: len(cards)].count(rank)
            pick = out + int(share * (len(pile) - out))
            pile[out], pile[pick] = pile[pick], pile[out]
            self._out[rank] = out + 1
            cards.append(pile[out])
        return cards


# Rounds through whole shoes, each written down as a log of play has it.

_BATCH = 4096
_SURRENDER = LETTERS[Action.SURRENDER]
_IN_LETTERS = {card: card.in_letters for card in PACK}
_ROUND = np.dtype([("shoe", np.int64), ("cards", np.int64), ("payoff", float)])


class Logged(NamedTuple):
    shoe: int
    cards: str  # In the order dealt
    dealer: str
    hands: str
    actions: str
    net: float


class _Batch(NamedTuple):
    rounds: np.ndarray  # [round], of _ROUND
    cards: np.ndarray  # Those of all the rounds, end to end
    nodes: np.ndarray  # The same


def deal_rounds(
    rules: Rules, policy: Policy, dealing: Dealing, rounds: int, runner: Runner, *, suits: bool
) -> Iterator[Logged]:
    """Rounds from one shoe after another. A shorter run with the same seed is its beginning."""
    machine, shoes = build_machine(rules, policy), new_shoes(rules, dealing, 1, runner.key())
    piles = Piles(rules, generator(runner.key(0))) if suits else None
    scribe = _Scribe(rules, policy, machine, piles)
    trail = np.zeros(shoes.cards.shape[1], np.int64)
    for start in range(0, rounds, _BATCH):
        size = min(_BATCH, rounds - start)
        batch = _Batch(np.empty(size, _ROUND), *np.empty((2, size * LONGEST_ROUND), np.int64))
        _deal(machine, shoes, trail, batch)
        yield from scribe.write(batch)
        runner.report((start + size) / rounds)


@kernel
def _deal(machine: Machine, shoes: Shoes, trail: np.ndarray, batch: _Batch) -> None:
    """Fill the batch, from the first lane of the shoes. Overwrites `trail`."""
    lane, cards, kept = shoes.lanes[0], shoes.cards[0], 0
    for each in batch.rounds:
        if is_spent(shoes, lane):
            reshuffle(shoes, lane, cards)
        played = play_round(machine, cards, lane.dealt, None, trail)
        while not was_shuffled(shoes, lane, cards, played.end):
            played = play_round(machine, cards, lane.dealt, None, trail)
        first, upcard, _, hole = deal(cards, lane.dealt)
        trail[lane.dealt + 2] = first_node(machine, first, upcard, hole)
        for at in range(lane.dealt, played.end):
            batch.cards[kept], batch.nodes[kept] = cards[at], trail[at]
            kept += 1
        each.shoe, each.payoff = shoes.totals[0].shoes, played.payoff
        each.cards = played.end - lane.dealt
        advance(lane, played.end)


class _Scribe:
    """Turns cards and nodes into the text of a log. Given `piles`, its cards are real ones."""

    def __init__(self, rules: Rules, policy: Policy, machine: Machine, piles: Piles | None) -> None:
        self._rules, self._machine, self._endings = rules, machine, policy.moves(rules).endings
        self._piles, self._spelled = piles, in_letters if piles else _ranks_spelled
        self._drawn_by = {
            node: LETTERS[action]
            for action in DRAWS
            for node in np.unique(machine.starts[..., action]).tolist()
            if node >= machine.drawing[0]
        }

    def write(self, batch: _Batch) -> Iterator[Logged]:
        used, start = batch.rounds["cards"].sum(), 0
        ranks, nodes = batch.cards[:used].tolist(), batch.nodes[:used].tolist()
        for shoe, length, payoff in batch.rounds.tolist():
            own = slice(start, start + length)
            yield self._round(shoe, ranks[own], nodes[own], payoff)
            start += length

    def _round(self, shoe: int, ranks: list[Rank], nodes: list[int], payoff: float) -> Logged:
        cards: list[Any] = self._piles.deal(shoe, ranks) if self._piles else ranks
        dealt = 3 + self._machine.hole_card
        later = range(dealt, len(cards))
        dealer = (
            cards[1],
            *cards[3:dealt],
            *[cards[at] for at in later if DEALER <= nodes[at] < PEEKING],
        )
        moves = [(cards[at], nodes[at], ranks[at]) for at in (2, *later) if nodes[at] >= DEALT]
        hands, actions, endings = self._hands(cards[0], moves)
        if nodes[2] >= DEALT + self._machine.block:  # The peek finds a natural.
            has_left = surrenders_before_peek(self._rules, ranks[1]) and actions == [_SURRENDER]
            actions = actions if has_left else [""]
        if self._piles and self._rules.bonuses:
            payoff = self._by_suits(payoff, hands, endings, dealer)
        spelled = self._spelled
        texts = spelled(tuple(cards)), spelled(dealer), "|".join(map(spelled, hands))
        return Logged(shoe, *texts, "|".join(actions), payoff)

    def _hands(
        self, first: Any, moves: list[tuple[Any, int, Rank]]
    ) -> tuple[list[tuple], list[str], list[Ending]]:
        """Each hand's cards, actions and ending. The last card split off is played next."""
        hands, actions, endings = [], [], []
        waiting, drawn, letters = [first], (), ""
        for card, node, rank in moves:
            after = self._machine.moves.item(node + rank)
            if after == SPLIT:
                waiting.insert(-1, card)
                letters += LETTERS[Action.SPLIT]
                continue
            drawn, letters = (*drawn, card), letters + self._drawn_by.get(node, "")
            if after < FINISHED:
                hands.append((waiting.pop(), *drawn))
                endings.append(self._endings[after // STRIDE])
                actions.append(letters + last_letter(endings[-1]))
                drawn, letters = (), ""
        return hands, actions, endings

    def _by_suits(
        self, payoff: float, hands: list[tuple], endings: list[Ending], dealer: tuple[Card, ...]
    ) -> float:
        """The kernel's payoff has the mean of a suited bonus, so such a round is settled again."""
        real = [by_suits(self._rules, *each) for each in zip(endings, hands, strict=True)]
        if real == endings:
            return payoff
        faced = dealer_ending(self._rules, tuple(card.rank for card in dealer))
        return float(sum(definition.payoff(self._rules, ending, faced) for ending in real))


def last_letter(ending: Ending) -> str:
    """What a log has after the splits and the draws of a hand that ends so."""
    if ending.fate in (Fate.SURRENDERED, Fate.RESCUED):
        return _SURRENDER
    return LETTERS[Action.STAND] if ending.fate == Fate.WAITS and not ending.doubled else ""


def in_letters(cards: Iterable[Card]) -> str:
    return " ".join([_IN_LETTERS[card] for card in cards])


@lru_cache(maxsize=2**16)
def _ranks_spelled(cards: Cards) -> str:
    return " ".join([RANK_NAMES[card] for card in cards])
