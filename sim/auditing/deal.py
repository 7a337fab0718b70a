"""Rounds through whole shoes, written down as a log of play has them.

The kernel plays the simulator's own round, and keeps each card with the node of the machine that it
was dealt to. The node tells whose card it was, and which action asked for it. The text of a whole
batch of rounds is then put together at once, from a piece for each card.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ...tables.auditing.writing import Columns
from ...tables.game import definition
from ...tables.game.actions import DRAWS, LETTERS, Action
from ...tables.game.cards import RANK_NAMES, RANKS, Rank
from ...tables.game.dealer import dealer_ending
from ...tables.game.definition import Ending, Fate, has_bonus, surrenders_before_peek
from ...tables.game.real_cards import PACK, by_suits, parse_real_cards, real_shoe
from ...tables.game.rules import Rules, is_infinite
from ...tables.strategy.policy import Policy
from ..engine.dealing import Dealing, Shoes, advance, is_spent, new_shoes, reshuffle, was_shuffled
from ..engine.machine import DEALER, DEALT, FINISHED, PEEKING, SPLIT, STRIDE, Machine, build_machine
from ..engine.round import deal, first_node, play_round
from ..engine.shuffling import LONGEST_ROUND
from ..runtime.batches import Runner
from ..runtime.jit import kernel
from ..runtime.streams import generator, uniforms

_BATCH_ROUNDS = 4096
_ROUND = np.dtype([("shoe", np.int64), ("cards", np.int64), ("payoff", float)])
_FIRST_CARD, _UPCARD, _SECOND_CARD, _HOLE_CARD = range(4)  # Their places in a round
_SURRENDER = LETTERS[Action.SURRENDER]
_SEPARATORS = (" ", "|", "\n")  # After a card: within a hand, at a hand's end, and at a round's
_AFTER_LETTERS = np.array(["", "|", "\n"], object)  # Likewise, after an action's letter
_ROUND_ENDS = _SEPARATORS.index("\n")


class _Batch(NamedTuple):
    rounds: np.ndarray  # [round], of _ROUND
    ranks: np.ndarray  # [card]: the cards of all the rounds, end to end
    nodes: np.ndarray  # [card]: the node that it was dealt to


def deal_rounds(
    rules: Rules, policy: Policy, dealing: Dealing, rounds: int, runner: Runner, *, suits: bool
) -> Iterator[Columns]:
    """Yield a log in batches. A shorter run with the same seed is the beginning of a longer one."""
    machine = build_machine(rules, policy)
    shoes = new_shoes(rules, dealing, 1, runner.key())
    piles = _Piles(rules, generator(runner.key(0))) if suits else None
    writer = _LogWriter(rules, policy, machine, piles)
    trail = np.zeros(shoes.cards.shape[1], np.int64)
    ranks, nodes = np.empty((2, _BATCH_ROUNDS * LONGEST_ROUND), np.int64)
    for start in range(0, rounds, _BATCH_ROUNDS):
        dealt = np.empty(min(_BATCH_ROUNDS, rounds - start), _ROUND)
        _deal(machine, shoes, trail, _Batch(dealt, ranks, nodes))
        used = dealt["cards"].sum()
        yield writer.write(_Batch(dealt, ranks[:used], nodes[:used]))
        runner.report((start + len(dealt)) / rounds)


@kernel
def _deal(machine: Machine, shoes: Shoes, trail: np.ndarray, batch: _Batch) -> None:
    """Fill the batch, from the first lane of the shoes. Overwrites `trail`."""
    lane = shoes.lanes[0]
    cards = shoes.cards[0]
    kept = 0
    for record in batch.rounds:
        if is_spent(shoes, lane):
            reshuffle(shoes, lane, cards)
        while True:  # A round that ran past the shuffled cards is played again.
            played = play_round(machine, cards, lane.dealt, None, trail)
            if was_shuffled(shoes, lane, cards, played.end):
                break
        first, upcard, _, hole = deal(cards, lane.dealt)
        trail[lane.dealt + _SECOND_CARD] = first_node(machine, first, upcard, hole)
        for at in range(lane.dealt, played.end):
            batch.ranks[kept] = cards[at]
            batch.nodes[kept] = trail[at]
            kept += 1
        record.shoe = shoes.totals[0].shoes
        record.cards = played.end - lane.dealt
        record.payoff = played.payoff
        advance(lane, played.end)


class _LogWriter:
    """Turns cards and nodes into the columns of a log. Given `piles`, its cards are real ones."""

    def __init__(
        self, rules: Rules, policy: Policy, machine: Machine, piles: _Piles | None
    ) -> None:
        self._rules = rules
        self._machine = machine
        self._piles = piles
        self._endings = policy.moves(rules).endings
        self._last_letters = np.array(list(map(last_letter, self._endings)), object)  # [ending]
        self._has_bonus = np.array([has_bonus(rules, ending) for ending in self._endings])
        self._leaves_early = np.array([surrenders_before_peek(rules, up) for up in RANKS])
        self._draw_letters = np.full(machine.moves.size, "", object)  # [node]: H or D, if either
        for action in DRAWS:
            nodes = machine.starts[..., action]
            self._draw_letters[nodes[nodes >= machine.drawing[0]]] = LETTERS[action]
        names = [card.in_letters for card in PACK] if piles else RANK_NAMES
        self._spelled = np.array([[name + end for end in _SEPARATORS] for name in names], object)

    def write(self, batch: _Batch) -> Columns:
        rounds, ranks, nodes = batch
        lengths = rounds["cards"]
        round_of = np.arange(len(rounds)).repeat(lengths)  # [card]
        place = np.arange(len(ranks)) - (lengths.cumsum() - lengths)[round_of]  # [card]
        is_dealers = np.where(
            place < _HOLE_CARD + self._machine.hole_card,
            (place == _UPCARD) | (place == _HOLE_CARD),
            (nodes >= DEALER) & (nodes < PEEKING),
        )
        cards = self._piles.deal(rounds, ranks) if self._piles else ranks

        # From here on, an array has an item for each of the player's cards.
        held = ~is_dealers
        is_first = place[held] == _FIRST_CARD
        dealt_to = np.where(is_first, DEALT, nodes[held])  # The first has no node: any will do.
        led_to = np.where(is_first, DEALT, self._machine.moves.ravel()[dealt_to + ranks[held]])
        splits = led_to == SPLIT
        finishes = (led_to < FINISHED) & ~splits
        endings = led_to[finishes] // STRIDE  # [hand]
        hand_of = _hands_of(splits, finishes)
        by_hand = np.argsort(hand_of, kind="stable")

        letters = np.where(splits, LETTERS[Action.SPLIT], self._draw_letters[dealt_to])
        letters[finishes] += self._last_letters[endings]
        # Where a peek finds a natural there is no action, unless the hand had left before it.
        is_stopped = (place[held] == _SECOND_CARD) & (dealt_to >= DEALT + self._machine.block)
        upcards = ranks[place == _UPCARD][round_of[held]]
        has_left = self._leaves_early[upcards] & (letters == _SURRENDER)
        letters[is_stopped & ~has_left] = ""
        after_letters = _AFTER_LETTERS[_separators_after(round_of[held], finishes)]

        after_cards = _separators_after(round_of[held], _is_last(hand_of[by_hand]))
        columns = {
            "shoe": rounds["shoe"].tolist(),
            "cards": self._spell(cards, _separators_after(round_of)),
            "dealer": self._spell(cards[is_dealers], _separators_after(round_of[is_dealers])),
            "hands": self._spell(cards[held][by_hand], after_cards),
            "actions": _lines(letters + after_letters),
            "net": rounds["payoff"].tolist(),
        }
        if self._piles:
            self._pay_by_suits(columns, endings, round_of[held][finishes])
        return columns

    def _spell(self, cards: np.ndarray, separators: np.ndarray) -> list[str]:
        return _lines(self._spelled[cards, separators])

    def _pay_by_suits(self, log: dict[str, Any], endings: np.ndarray, round_of: np.ndarray) -> None:
        """Settle a round again if it has a suited bonus, of which the kernel pays the mean.

        `endings` and `round_of` have an item for each hand. Overwrites the log's `net`.
        """
        for row in np.unique(round_of[self._has_bonus[endings]]).tolist():
            hands = map(parse_real_cards, log["hands"][row].split("|"))
            unsuited = [self._endings[ending] for ending in endings[round_of == row]]
            suited = [by_suits(self._rules, *hand) for hand in zip(unsuited, hands, strict=True)]
            if suited != unsuited:
                ranks = tuple(card.rank for card in parse_real_cards(log["dealer"][row]))
                dealer = dealer_ending(self._rules, ranks)
                payoffs = [definition.payoff(self._rules, ending, dealer) for ending in suited]
                log["net"][row] = float(sum(payoffs))


def last_letter(ending: Ending) -> str:
    """Return what a log has after the splits and the draws of a hand with this ending."""
    if ending.fate in (Fate.SURRENDERED, Fate.RESCUED):
        return _SURRENDER
    return LETTERS[Action.STAND] if ending.fate == Fate.WAITS and not ending.doubled else ""


def _hands_of(splits: np.ndarray, finishes: np.ndarray) -> np.ndarray:
    """Number the hand that each of the player's cards ends up in, counting through the batch.

    A card that is split off waits for the hand in play, and for any that are split off that later.
    """
    hand_of = finishes.cumsum() - finishes
    changes = (splits.astype(int) - finishes).tolist()  # To the number of unfinished hands
    for split_off in np.flatnonzero(splits).tolist():
        card = split_off
        unfinished = 1
        while unfinished:
            card += 1
            unfinished += changes[card]
        hand_of[split_off] = hand_of[card] + 1
    return hand_of


def _is_last(groups: np.ndarray) -> np.ndarray:
    """Mark the last item of each run of equal ones."""
    return np.append(groups[:-1] != groups[1:], True)


def _separators_after(round_of: np.ndarray, ends_hand: np.ndarray | bool = False) -> np.ndarray:
    """Choose which of `_SEPARATORS` follows each card."""
    return np.where(_is_last(round_of), _ROUND_ENDS, ends_hand)


def _lines(pieces: np.ndarray) -> list[str]:
    return "".join(pieces.tolist()).splitlines()


class _Piles:
    """Faces and suits for cards that the kernel dealt as ranks.

    In a shuffled shoe the real cards of one rank lie in a random order, wherever the ranks lie.
    So each card is drawn from a pile of its rank, in which those that are out lie first.
    """

    def __init__(self, rules: Rules, random: np.random.Generator) -> None:
        cards = real_shoe(rules)
        self._piles = [[PACK.index(card) for card in cards if card.rank == rank] for rank in RANKS]
        self._random = random
        self._is_infinite = is_infinite(rules)
        self._shoe = 0
        self._out = [0] * len(RANKS)  # [rank]: how many have been dealt from this shoe

    def deal(self, rounds: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        """Return the place in `PACK` of each card of a batch."""
        all_ranks = ranks.tolist()
        draws = iter(uniforms(self._random, len(ranks)).tolist())
        cards: list[int] = []
        for shoe, length, _ in rounds.tolist():
            if shoe != self._shoe:
                self._shoe = shoe
                self._out = [0] * len(RANKS)
            cards += self._deal_round(all_ranks[len(cards) : len(cards) + length], draws)
        return np.array(cards)

    def _deal_round(self, ranks: list[Rank], draws: Iterator[float]) -> list[int]:
        cards = []
        for rank in ranks:
            pile = self._piles[rank]
            out = 0 if self._is_infinite else self._out[rank]
            if out == len(pile):  # The shoe has run out. All but this round's cards come back.
                pile.reverse()
                out = ranks[: len(cards)].count(rank)
            pick = out + int(next(draws) * (len(pile) - out))
            pile[out], pile[pick] = pile[pick], pile[out]
            self._out[rank] = out + 1
            cards.append(pile[out])
        return cards
