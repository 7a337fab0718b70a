"""The actions of a round whose log gives none.

Its hits, stands and splits follow from its cards. A double, a surrender or insurance shows only in
the money, so each legal *reading* of the cards is settled, and one that fits the money is taken.
"""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product
from typing import NamedTuple

from ...tables.auditing.log_fields import INSURE
from ...tables.game.actions import DRAWS, LETTERS, Action
from ...tables.game.cards import Cards, Rank
from ...tables.game.definition import INSURANCE_STAKE, Hand, actions, offers_insurance, step
from ...tables.game.rules import Rules
from .payouts import Due, Paying, is_paid, is_same_money, mispaid
from .player import Breach, Fault, Play

Actions = tuple[str, ...]  # [hand]

_MOST_READINGS = 4096  # Only a round of many hands that may each redouble has more.


class Reading(NamedTuple):
    actions: Actions
    play: Play
    due: Due
    staked: float  # In bets, without insurance


class Inferred(NamedTuple):
    reading: Reading
    is_sure: bool  # False if the money fits another play too, as a push does a hit and a double
    fault: Fault | None = None  # If it fits none


def possible_actions(rules: Rules, hands: tuple[Cards, ...], upcard: Rank) -> Iterator[Actions]:
    """Every legal way to make these hands. The first has only hits, whether legal or not."""
    by_hand = product(*(_ways_to_make(rules, cards, len(hands), upcard) for cards in hands))
    for first, *others in islice(by_hand, _MOST_READINGS if len(hands) <= rules.split_hands else 1):
        yield (first, *others)
        if offers_insurance(rules, upcard):
            yield (INSURE + first, *others)


@lru_cache(maxsize=2**16)
def _ways_to_make(rules: Rules, cards: Cards, hands: int, upcard: Rank) -> list[str]:
    def play_on(hand: Hand, letters: str) -> Iterator[str]:
        legal = actions(rules, hand, upcard)
        if hand.cards == cards:
            yield letters
            if Action.SURRENDER in legal:
                yield letters + LETTERS[Action.SURRENDER]
            return
        for action in DRAWS:
            if action in legal:
                drawn = step(rules, hand, action, cards[len(hand.cards)])
                yield from play_on(drawn, letters + LETTERS[action])

    only_hits = LETTERS[Action.HIT] * (len(cards) - 2)
    return list(dict.fromkeys([only_hits, *play_on(Hand(cards[:2], hands), "")]))


def infer(
    readings: list[Reading], net: float, bet: float, total_bet: float | None, paying: Paying
) -> Inferred:
    """The first of the readings that fits. If none does, the plainest takes the blame."""
    plainest = readings[0]
    sound = [each for each in readings if not each.due.fault]
    staking = [each for each in sound if total_bet is None or _stakes(each, bet, total_bet)]
    if fitting := [each for each in staking if is_paid(each.due, net, bet, paying)]:
        return Inferred(fitting[0], len({each.play.steps for each in fitting}) == 1)
    if plainest.due.fault:
        return Inferred(plainest, False, plainest.due.fault)
    if not staking:
        reason = f"no legal play of these cards stakes {total_bet:.15g} on a bet of {bet:.15g}"
        return Inferred(plainest, False, Fault(Breach.MISMATCH, reason))
    uninsured = [each for each in staking if not each.play.stakes.insured] or staking
    nets = sorted({right for each in uninsured for right in each.due.nets})
    return Inferred(staking[0], False, mispaid(nets, net, bet, paying))


def _stakes(reading: Reading, bet: float, total_bet: float) -> bool:
    """A log may count insurance in its total, or not."""
    insurance = float(INSURANCE_STAKE) * reading.play.stakes.insured
    return any(is_same_money(total_bet, bet * (reading.staked + x), bet) for x in (0, insurance))


def without_hindsight(reading: Reading) -> Actions:
    """Inferred actions, as the tests of the cards may know them.

    Whether a double shows depends on the cards that came after it, so to weigh those cards by it
    would bias their luck. Only an early surrender is kept, since it may leave the hole card unseen.
    """
    if not reading.play.heeds_peek and reading.actions == (LETTERS[Action.SURRENDER],):
        return reading.actions
    return tuple("H" * (hand.count("H") + hand.count("D")) for hand in reading.actions)
