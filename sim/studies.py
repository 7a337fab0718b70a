"""The classroom game, dealt to the shoe's last card, for a player who stands at a fixed total.

The player gets two cards, then the dealer two. A round starts while four cards remain, and when
the cards run out the hands stand as they are. What a hand counts is a look-up, `points[hand]`.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from ..tables import Chart, Rules
from ..tables.game.card_sets import BUST, EMPTY, by_composition, by_total
from ..tables.game.cards import TEN, Total
from ..tables.game.dealer import DealerEnding, dealer_hits
from ..tables.game.definition import Ending, Hand, ending, payoff
from ..tables.strategy.policy import chart_policy
from .engine.dealing import FEWEST_CARDS_PER_ROUND
from .engine.machine import Machine, build_machine
from .engine.round import DEALER_LOOKAHEAD, play_round
from .engine.shuffling import LONGEST_ROUND, Pack, card_at, pack_of, shuffle, unshuffled
from .runtime.batches import Runner
from .runtime.estimates import Estimate, ratio_of
from .runtime.jit import inline, kernel
from .runtime.streams import Key, generator, stream_of

_BUSTED = 22


class Scoring(NamedTuple):
    grow: np.ndarray  # [hand, card]: the hand with that card added
    points: np.ndarray  # [hand]
    dealer_stands_at: int
    payoffs: np.ndarray  # [the player's points, the dealer's]


class Results(NamedTuple):
    """What each shoe came to. Arrays are [shoe, threshold]."""

    winnings: np.ndarray  # In bets
    rounds: np.ndarray


def scoring_of(rules: Rules, points: np.ndarray) -> Scoring:
    """From what each hand of `by_composition` counts. The hand after the last is any bust."""
    points = np.append(points, _BUSTED).clip(max=_BUSTED).astype(np.uint8)
    grow = by_composition().grow
    grow = np.where(grow == BUST, len(grow), grow).astype(np.uint32)
    totals = range(_BUSTED + 1)
    stands_at = next(total for total in totals if not dealer_hits(rules, Total(total)))
    hands = [_finished_on(rules, total) for total in totals]
    payoffs = [[payoff(rules, hand, DealerEnding(dealer)) for dealer in totals] for hand in hands]
    return Scoring(grow, points, stands_at, np.array(payoffs, np.int64))


def _finished_on(rules: Rules, points: int) -> Ending:
    """When the cards run out the dealer may have under 17, so low totals are kept as they are."""
    if points == _BUSTED:
        return ending(rules, Hand((TEN, TEN, TEN)))
    return ending(rules, Hand((TEN, TEN)))._replace(points=points)


def play_thresholds(
    rules: Rules, scoring: Scoring, thresholds: np.ndarray, shoes: int, key: Key
) -> Results:
    """Shuffle `shoes` shoes, and play each of them through once for every threshold."""
    pack, stream = pack_of(rules), stream_of(generator(key))
    results = Results(*np.zeros((2, shoes, len(thresholds)), np.int64))
    _play_thresholds(scoring, thresholds, pack, pack.cards.copy(), stream, results)
    return results


@kernel
def _play_thresholds(
    scoring: Scoring,
    thresholds: np.ndarray,
    pack: Pack,
    cards: np.ndarray,
    stream: np.ndarray,
    results: Results,
) -> None:
    """Fill `results`. Overwrites `cards` and `stream`."""
    for shoe in range(len(results.rounds)):
        shuffle(pack, cards, 0, pack.size, stream)
        for place in range(len(thresholds)):
            winnings, rounds = play_shoe(scoring, thresholds[place], cards)
            results.winnings[shoe, place], results.rounds[shoe, place] = winnings, rounds


@inline
def play_shoe(scoring: Scoring, stand_at: int, cards: np.ndarray) -> tuple[int, int]:
    """The bets won, less those lost, and the rounds played."""
    winnings = rounds = at = 0
    while at + FEWEST_CARDS_PER_ROUND <= len(cards):
        won, at = _play_round(scoring, stand_at, cards, at)
        winnings += won
        rounds += 1
    return winnings, rounds


@inline
def _play_round(scoring: Scoring, stand_at: int, cards: np.ndarray, start: int) -> tuple[int, int]:
    player, at = _play_hand(scoring, stand_at, cards, start, start + FEWEST_CARDS_PER_ROUND)
    dealer_stands_at = scoring.dealer_stands_at if player < _BUSTED else 0
    dealer, at = _play_hand(scoring, dealer_stands_at, cards, start + 2, at)
    return scoring.payoffs[player, dealer], at


@inline
def _play_hand(
    scoring: Scoring, stand_at: int, cards: np.ndarray, dealt: int, at: int
) -> tuple[int, int]:
    """The points of the two cards at `dealt`, once they have drawn from `at`, and the next `at`."""
    hand = scoring.grow[scoring.grow[EMPTY, card_at(cards, dealt)], card_at(cards, dealt + 1)]
    while scoring.points[hand] < stand_at and at < len(cards):
        hand = scoring.grow[hand, card_at(cards, at)]
        at += 1
    return scoring.points[hand], at  # type: ignore


# Hands that are dealt from a fresh shoe and hit until they bust.


def play_to_bust(rules: Rules, games: int, key: Key) -> tuple[np.ndarray, np.ndarray]:
    """For each hand of `by_total`: how often it was held, and how often its next card bust it."""
    pack, grow = pack_of(rules), by_total().grow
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
        hand, at, ready = EMPTY, 0, 0
        while hand != BUST:
            if at == ready:
                ready = shuffle(pack, cards, ready, ready + 1, stream)
            longer = grow[hand, card_at(cards, at)]
            visits[hand] += at >= 2
            busts[hand] += longer == BUST
            hand, at = longer, at + 1


# Many charts, played on the very same rounds.
#
# Each round comes off the top of a shoe of its own. So a chart's mean is its exact EV, and two
# charts that part in one round meet again in the next: only their plays tell their results apart.

_ROUNDS_AT_A_TIME = 2**17
_CHARTS_PER_BATCH = 5

_PAYOFF = 1  # The one item of a sample, after the 1. A sample is a round.


def play_contest(rules: Rules, charts: Sequence[Chart], rounds: int, runner: Runner) -> Estimate:
    """[chart]: the mean result of a round."""
    moments = sum(_moments_by_deal(rules, charts, rounds, runner), start=np.zeros(()))
    return ratio_of(moments, _PAYOFF)


def deal_rounds(rules: Rules, rounds: int, key: Key) -> np.ndarray:
    """[round, position]: as many cards as any chart can use, and room to look ahead."""
    pack = pack_of(rules)
    deals = np.zeros((rounds, min(pack.size, LONGEST_ROUND) + DEALER_LOOKAHEAD), np.uint8)
    _deal_rounds(pack, unshuffled(pack), stream_of(generator(key)), deals)
    return deals


def _moments_by_deal(
    rules: Rules, charts: Sequence[Chart], rounds: int, runner: Runner
) -> Iterator[np.ndarray]:
    groups = [
        charts[at : at + _CHARTS_PER_BATCH] for at in range(0, len(charts), _CHARTS_PER_BATCH)
    ]
    for start in range(0, rounds, _ROUNDS_AT_A_TIME):
        deals = deal_rounds(rules, min(_ROUNDS_AT_A_TIME, rounds - start), runner.key(start))
        results = runner.run(partial(_play_charts, rules, group, deals) for group in groups)
        yield np.concatenate([moments for (moments,) in results])


def _play_charts(rules: Rules, charts: Sequence[Chart], deals: np.ndarray) -> tuple[np.ndarray]:
    moments = np.zeros((len(charts), 2, 2))
    for chart, own in zip(charts, moments, strict=True):
        _play_deals(build_machine(rules, chart_policy(chart, rules)), deals, own)
    return (moments,)


@kernel
def _deal_rounds(pack: Pack, cards: np.ndarray, stream: np.ndarray, deals: np.ndarray) -> None:
    """Fill `deals`. Overwrites `cards` and `stream`."""
    depth = deals.shape[1] - DEALER_LOOKAHEAD
    for deal in range(len(deals)):
        shuffle(pack, cards, 0, depth, stream)
        for position in range(depth):
            deals[deal, position] = cards[position]


@kernel
def _play_deals(machine: Machine, deals: np.ndarray, moments: np.ndarray) -> None:
    """Fill `moments`."""
    payoffs = squares = 0.0
    for deal in range(len(deals)):
        payoff = play_round(machine, deals[deal], 0, None, None).payoff
        payoffs += payoff
        squares += payoff * payoff
    moments[0, 0], moments[1, 1] = len(deals), squares
    moments[0, 1] = moments[1, 0] = payoffs
