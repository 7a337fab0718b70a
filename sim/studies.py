"""The loops of the three studies: standing at a threshold, hitting until bust, and evolving."""

from collections.abc import Generator, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from ..tables import Rules
from ..tables.game.actions import Action
from ..tables.game.card_sets import BUST, EMPTY, by_composition, by_total
from ..tables.game.cards import TEN, Total
from ..tables.game.dealer import DealerEnding, dealer_hits
from ..tables.game.definition import Ending, Hand, ending, payoff
from ..tables.strategy.policy import Policy
from .engine.dealing import FEWEST_CARDS_PER_ROUND
from .engine.machine import DEALT, NODE, Machine, build_machine, deciding_states
from .engine.round import DEALER_LOOKAHEAD, deal, first_node, play_round
from .engine.shuffling import LONGEST_ROUND, Pack, card_at, pack_of, shuffle, unshuffled
from .runtime.batches import Arrays, Batch, Runner
from .runtime.estimates import Estimate, ratio_of
from .runtime.jit import inline, kernel
from .runtime.streams import Key, generator, stream_of

# The classroom game, dealt to the shoe's last card, for a player who stands at a fixed total.
#
# The player gets two cards, then the dealer two. A round starts while four cards remain, and when
# the cards run out the hands stand as they are. `at` is the position of the next card.

_BUSTED = 22


class Scoring(NamedTuple):
    """The game as look-ups. Hands are numbered as in `by_composition`, with one more for a bust."""

    grow: np.ndarray  # [hand, card]: the hand with that card added
    points: np.ndarray  # [hand]
    dealer_stands_at: int
    payoffs: np.ndarray  # [the player's points, the dealer's]


class ShoeResults(NamedTuple):
    """What each shoe came to. Arrays are [shoe, threshold]."""

    winnings: np.ndarray  # In bets
    rounds: np.ndarray


def build_scoring(rules: Rules, points: np.ndarray) -> Scoring:
    """Build the look-ups, given the `points` that each hand of `by_composition` counts."""
    grow = by_composition().grow
    totals = range(_BUSTED + 1)
    hands = [_finished_on(rules, total) for total in totals]
    payoffs = [[payoff(rules, hand, DealerEnding(dealer)) for dealer in totals] for hand in hands]
    return Scoring(
        grow=np.where(grow == BUST, len(grow), grow).astype(np.uint32),
        points=np.append(points, _BUSTED).clip(max=_BUSTED).astype(np.uint8),
        dealer_stands_at=next(total for total in totals if not dealer_hits(rules, Total(total))),
        payoffs=np.array(payoffs, np.int64),
    )


def _finished_on(rules: Rules, points: int) -> Ending:
    """Return the ending of a hand that stands on these points.

    When the cards run out the dealer may have under 17, so low totals are told apart too.
    """
    if points == _BUSTED:
        return ending(rules, Hand((TEN, TEN, TEN)))
    return ending(rules, Hand((TEN, TEN)))._replace(points=points)


def play_thresholds(
    rules: Rules, scoring: Scoring, thresholds: np.ndarray, shoes: int, key: Key
) -> ShoeResults:
    """Shuffle `shoes` shoes, and play each of them through once for every threshold."""
    pack = pack_of(rules)
    stream = stream_of(generator(key))
    results = ShoeResults(*np.zeros((2, shoes, len(thresholds)), np.int64))
    _play_thresholds(scoring, thresholds, pack, pack.cards.copy(), stream, results)
    return results


@kernel
def _play_thresholds(
    scoring: Scoring,
    thresholds: np.ndarray,
    pack: Pack,
    cards: np.ndarray,
    stream: np.ndarray,
    results: ShoeResults,
) -> None:
    """Fill `results`. Overwrites `cards` and `stream`."""
    for shoe in range(len(results.rounds)):
        shuffle(pack, cards, 0, pack.size, stream)
        for place in range(len(thresholds)):
            winnings, rounds = play_shoe(scoring, thresholds[place], cards)
            results.winnings[shoe, place] = winnings
            results.rounds[shoe, place] = rounds


@inline
def play_shoe(scoring: Scoring, stand_at: int, cards: np.ndarray) -> tuple[int, int]:
    """Play a shoe through. Return the bets won, less those lost, and the rounds played."""
    winnings = rounds = at = 0
    while at + FEWEST_CARDS_PER_ROUND <= len(cards):
        won, at = _play_round(scoring, stand_at, cards, at)
        winnings += won
        rounds += 1
    return winnings, rounds


@inline
def _play_round(scoring: Scoring, stand_at: int, cards: np.ndarray, start: int) -> tuple[int, int]:
    """Return the payoff, and the next `at`. The dealer does not draw against a bust."""
    player, at = _play_hand(scoring, stand_at, cards, start, start + FEWEST_CARDS_PER_ROUND)
    dealer_stands_at = scoring.dealer_stands_at if player < _BUSTED else 0
    dealer, at = _play_hand(scoring, dealer_stands_at, cards, start + 2, at)
    return scoring.payoffs[player, dealer], at


@inline
def _play_hand(
    scoring: Scoring, stand_at: int, cards: np.ndarray, dealt: int, at: int
) -> tuple[int, int]:
    """Play the two cards at `dealt`, drawing from `at`. Return the points, and the next `at`."""
    hand = scoring.grow[scoring.grow[EMPTY, card_at(cards, dealt)], card_at(cards, dealt + 1)]
    while scoring.points[hand] < stand_at and at < len(cards):
        hand = scoring.grow[hand, card_at(cards, at)]
        at += 1
    return scoring.points[hand], at  # type: ignore


# Hands that are dealt from a fresh shoe and hit until they bust.


def play_to_bust(rules: Rules, games: int, key: Key) -> tuple[np.ndarray, np.ndarray]:
    """Count how often each hand of `by_total` is held, and how often its next card busts it."""
    pack = pack_of(rules)
    grow = by_total().grow
    visits, busts = np.zeros((2, len(grow)), np.int64)
    _play_to_bust(grow, pack, unshuffled(pack), stream_of(generator(key)), games, visits, busts)
    return visits, busts


@kernel
def _play_to_bust(
    grow: np.ndarray,
    pack: Pack,
    cards: np.ndarray,
    stream: np.ndarray,
    games: int,
    visits: np.ndarray,
    busts: np.ndarray,
) -> None:
    """Add to `visits` and `busts`. A single card is not yet a hand, and is not counted."""
    for _ in range(games):
        hand = EMPTY
        at = shuffled = 0
        while hand != BUST:
            if at == shuffled:
                shuffled = shuffle(pack, cards, at, at + 1, stream)
            longer = grow[hand, card_at(cards, at)]
            visits[hand] += at >= 2
            busts[hand] += longer == BUST
            hand = longer
            at += 1


# Many charts, played on the very same rounds.
#
# Each round comes off the top of a shoe of its own. So a chart's mean estimates its exact EV,
# and two charts that draw different cards in one round still start the next with the same ones.
#
# Charts of one population mostly agree, so a round is not played once for each. One machine plays
# it, and the result goes to every chart that would have taken the same actions. While any chart is
# left, the moves that were made are set as that chart has them, and the round is played again.

_ROUNDS_AT_A_TIME = 2**17
_CHARTS_PER_BATCH = 63  # A set of charts is an int64, with a bit for each.
_SECOND_CARD = 2  # The position of the player's, in a round

_PAYOFF = 1  # Its place in a round's sample, (1, payoff), whose moments are summed


class Contest:
    """Deals new rounds for each generation of charts, while the rounds before them are played."""

    def __init__(self, rules: Rules, rounds: int, runner: Runner) -> None:
        self._rules = rules
        self._rounds = rounds
        self._starts = range(0, rounds, _ROUNDS_AT_A_TIME)
        self._dealing = self._dealing_batches(runner)
        self._deals: np.ndarray | None = None

    def play(self, actions: np.ndarray) -> Generator[Sequence[Batch], list[Arrays], Estimate]:
        """Find each chart's mean result of a round, as steps of a plan.

        `actions` are the charts' policies, [chart, sight, state].
        """
        if self._deals is None:
            [(self._deals,)] = yield [next(self._dealing)]
        groups = np.split(actions, range(_CHARTS_PER_BATCH, len(actions), _CHARTS_PER_BATCH))
        moments = np.zeros((len(actions), 2, 2))
        for _ in self._starts:
            playing = [partial(_play_charts, self._rules, group, self._deals) for group in groups]
            (self._deals,), *results = yield [next(self._dealing), *playing]
            moments += np.concatenate([of_group for (of_group,) in results])
        return ratio_of(moments, _PAYOFF)

    def _dealing_batches(self, runner: Runner) -> Iterator[Batch]:
        for generation in count():
            for start in self._starts:
                size = min(_ROUNDS_AT_A_TIME, self._rounds - start)
                key = runner.part(f"generation {generation}").key(start)
                yield partial(_deal, self._rules, size, key)


def _deal(rules: Rules, rounds: int, key: Key) -> tuple[np.ndarray]:
    """Deal [round, position]: as many cards as any chart can use, and room to look ahead."""
    pack = pack_of(rules)
    deals = np.zeros((rounds, min(pack.size, LONGEST_ROUND) + DEALER_LOOKAHEAD), np.uint8)
    _deal_rounds(pack, unshuffled(pack), stream_of(generator(key)), deals)
    return (deals,)


class _Switches(NamedTuple):
    """How a machine's moves follow from a policy. Sights and states are flattened into one."""

    states: np.ndarray  # [move - DEALT]: the state whose action picks the next node
    nodes: np.ndarray  # [move - DEALT, action]: that node
    set_to: np.ndarray  # [move - DEALT]: the action that the machine now takes there


class _Charts(NamedTuple):
    actions: np.ndarray  # [chart, state]
    takers: np.ndarray  # [state, action]: the set of the charts that take it
    payoffs: np.ndarray  # [chart]: their sum
    squares: np.ndarray  # [chart]: the sum of their squares


def _play_charts(rules: Rules, actions: np.ndarray, deals: np.ndarray) -> tuple[np.ndarray]:
    """Play each chart on the deals, and return the moments of its payoffs, [chart, 2, 2]."""
    machine, switches = _switchable_machine(rules, actions.shape[1:])
    actions = actions.reshape(len(actions), -1).copy()  # A worker may get it read-only.
    takers = np.zeros((actions.shape[1], len(Action)), np.int64)
    charts = _Charts(actions, takers, np.zeros(len(actions)), np.zeros(len(actions)))
    _play_deals(
        machine._replace(moves=machine.moves.copy()),
        switches._replace(set_to=switches.set_to.copy()),
        deals,
        np.zeros(deals.shape[1], NODE),
        charts,
    )
    rounds = np.full(len(actions), len(deals))
    return (np.transpose([[rounds, charts.payoffs], [charts.payoffs, charts.squares]]),)


@lru_cache(maxsize=4)
def _switchable_machine(rules: Rules, shape: tuple[int, int]) -> tuple[Machine, _Switches]:
    """Build a machine that has a node for every legal draw, and is set to the first action."""
    sights, _ = shape
    every_sight = tuple(range(sights))
    machines = [
        build_machine(rules, Policy(np.full(shape, action, np.uint8)), every_sight)
        for action in Action
    ]
    nodes = np.stack([machine.moves[DEALT:] for machine in machines], axis=1)
    return machines[0], _Switches(deciding_states(rules), nodes, np.zeros(len(nodes), np.uint8))


@kernel
def _deal_rounds(pack: Pack, cards: np.ndarray, stream: np.ndarray, deals: np.ndarray) -> None:
    """Fill `deals`. Overwrites `cards` and `stream`."""
    depth = deals.shape[1] - DEALER_LOOKAHEAD
    for row in range(len(deals)):
        shuffle(pack, cards, 0, depth, stream)
        for position in range(depth):
            deals[row, position] = card_at(cards, position)


@kernel
def _play_deals(
    machine: Machine, switches: _Switches, deals: np.ndarray, trail: np.ndarray, charts: _Charts
) -> None:
    """Fill the takers and sums of `charts`. Overwrites `trail`, and how the machine is set."""
    everyone = 0
    for chart in range(len(charts.actions)):
        everyone |= 1 << chart
        for state in range(len(charts.takers)):
            charts.takers[state, charts.actions[chart, state]] |= 1 << chart
    for row in range(len(deals)):
        cards = deals[row]
        first, upcard, _, hole = deal(cards, 0)
        trail[_SECOND_CARD] = first_node(machine, first, upcard, hole)
        waiting = everyone
        while waiting:
            played = play_round(machine, cards, 0, None, trail)
            alike = waiting & _playing_alike(switches, charts, cards, trail, played.end)
            if alike:
                _pay(charts, alike, played.payoff)
                waiting ^= alike
            if waiting:
                actions = charts.actions[_first_of(waiting)]
                _switch_to(actions, machine, switches, cards, trail, played.end)


@inline
def _playing_alike(
    switches: _Switches, charts: _Charts, cards: np.ndarray, trail: np.ndarray, end: int
) -> int:
    """Return the set of the charts that take every action that the machine took in this round."""
    alike = -1  # Every bit
    for at in range(_SECOND_CARD, end):
        move = np.int64(trail[at]) + card_at(cards, at) - DEALT
        if move >= 0:  # The dealer's moves come before DEALT.
            alike &= charts.takers[switches.states[move], switches.set_to[move]]
    return alike  # type: ignore


@inline
def _switch_to(
    actions: np.ndarray,
    machine: Machine,
    switches: _Switches,
    cards: np.ndarray,
    trail: np.ndarray,
    end: int,
) -> None:
    """Set each of the player's moves in this round to follow a chart's `actions`."""
    for at in range(_SECOND_CARD, end):
        move = np.int64(trail[at]) + card_at(cards, at) - DEALT
        if move >= 0:
            action = actions[switches.states[move]]
            switches.set_to[move] = action
            machine.moves[DEALT + move] = switches.nodes[move, action]


@inline
def _pay(charts: _Charts, members: int, payoff: float) -> None:
    for chart in range(len(charts.payoffs)):
        paid = payoff if members >> chart & 1 else 0.0
        charts.payoffs[chart] += paid
        charts.squares[chart] += paid * paid


@inline
def _first_of(members: int) -> int:
    chart = 0
    while not members >> chart & 1:
        chart += 1
    return chart
