"""Were the rules kept? The player's side, the dealer's side, and then the payout.

Whole rounds seldom repeat, but each of those three parts does, so each is worked out once.

Where a log gives no actions, the hits, stands and splits follow from the cards. A double, a
surrender or insurance shows only in the money, so each legal *reading* of the cards is settled, and
one that fits the money is taken.
"""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from ...tables.auditing.log import INSURE, Rounds
from ...tables.auditing.record_batches import Coded, zipped
from ...tables.game.actions import DRAWS, LETTERS, Action
from ...tables.game.cards import RANKS, Cards, Rank, total_of
from ...tables.game.dealer import (
    DEALER_ENDINGS,
    dealer_ending,
    dealer_hits,
    is_natural,
    may_have_natural,
    peeks,
)
from ...tables.game.definition import INSURANCE_STAKE, Hand, actions, offers_insurance, step
from ...tables.game.rules import Rules
from ...tables.game.sights import Sights, sights_of
from ...tables.game.states import Moves
from .payouts import (
    Bonuses,
    Due,
    Paying,
    Showing,
    bonuses_of,
    is_paid,
    is_same_money,
    mispaid,
    settle,
    staked,
)
from .player import Breach, Fault, Play, replay_player

Actions = tuple[str, ...]  # [hand]

_CACHE_SIZE = 2**16
_MOST_READINGS = 4096  # Only a round of many hands that may each redouble has more.


class Draws(NamedTuple):
    """The dealer's side of one round, replayed."""

    upcard: Rank
    sight: int
    stopped: bool  # Whether a peek found a natural
    showing: Showing
    fault: Fault | None


class Reading(NamedTuple):
    """One way in which a round's cards could have been played."""

    actions: Actions
    play: Play
    due: Due
    staked: float  # In bets, without insurance


class Inferred(NamedTuple):
    reading: Reading
    is_sure: bool  # False if the money fits another play too, as a push does a hit and a double
    fault: Fault | None = None  # If it fits none


class Replayed(NamedTuple):
    """A batch of rounds, replayed."""

    plays: Coded[Play]  # [round]
    draws: Coded[Draws]  # [round]
    faults: dict[int, Fault]  # By round: the first thing that went wrong in it
    foreseen: Coded[Play]  # [round]: its play, less what only hindsight tells of its actions
    is_sure: np.ndarray  # [round]: whether its actions were logged, or could have been no others


class Referee:
    """Replays rounds under one set of rules. `game` may have states or compositions."""

    def __init__(self, rules: Rules, game: Moves, paying: Paying) -> None:
        remembered = lru_cache(maxsize=_CACHE_SIZE)
        self._rules = rules
        self._game = game
        self._paying = paying
        self._alike = _alike_upcards(rules, game)
        self._player = remembered(partial(replay_player, rules, game))
        self._dealer = remembered(partial(_replay_dealer, rules, sights_of(rules)))
        self._settle = remembered(partial(settle, rules, game, paying))
        self._readings = remembered(self._find_readings)

    def replay(self, rounds: Rounds) -> Replayed:
        draws = rounds.dealer.map(self._dealer)
        bonuses = self._bonuses(rounds)
        if None in rounds.actions.values:
            return self._replay_inferring(rounds, draws, bonuses)
        plays = self._plays(rounds.hands, rounds.actions, draws)
        sides = zipped(  # `settle` takes a side's fault in its place, and passes it on.
            plays.map(lambda play: play.fault or play.stakes),
            draws.map(lambda dealer: dealer.fault or dealer.showing),
            bonuses,
        )
        dues = sides.map(lambda arguments: self._settle(*arguments))
        faults = dict(_find_faults(rounds, dues, self._paying))
        return Replayed(plays, draws, faults, plays, np.ones(len(rounds.line), bool))

    def _bonuses(self, rounds: Rounds) -> Coded[Bonuses]:
        if self._rules.bonuses:
            return rounds.named_hands.map(bonuses_of)
        return Coded([()], np.zeros(len(rounds.line), int))

    def _plays(self, hands: Coded[Any], letters: Coded[Any], draws: Coded[Draws]) -> Coded[Play]:
        faced = draws.map(lambda dealer: (self._alike[dealer.upcard], dealer.stopped))

        def replay_turn(turn: tuple[Any, ...]) -> Play:
            cards, hand_letters, (upcard, stopped) = turn
            return self._player(cards, hand_letters, upcard, stopped)

        return zipped(hands, letters, faced).map(replay_turn)

    def _replay_inferring(
        self, rounds: Rounds, draws: Coded[Draws], bonuses: Coded[Bonuses]
    ) -> Replayed:
        cards = zipped(rounds.hands, rounds.actions, draws, bonuses)
        money = zipped(rounds.net, rounds.bet, rounds.total_bet)
        inferred = zipped(cards, money).map(lambda row: self._infer_round(*row[0], *row[1]))
        readings = inferred.map(lambda guess: guess.reading)
        foreseen = zipped(rounds.actions, readings.map(_without_hindsight))
        foreseen = foreseen.map(lambda both: both[0] or both[1])  # Logged, or else inferred
        return Replayed(
            readings.map(lambda reading: reading.play),
            draws,
            {row: guess.fault for row, guess in enumerate(inferred) if guess.fault},
            self._plays(rounds.hands, foreseen, draws),
            inferred.map(lambda guess: guess.is_sure).array(),
        )

    def _infer_round(
        self,
        hands: tuple[Cards, ...],
        logged: Actions | None,
        dealer: Draws,
        bonuses: Bonuses,
        net: float,
        bet: float,
        total_bet: float | None,
    ) -> Inferred:
        readings = self._readings(hands, logged, dealer, bonuses)
        inferred = _infer(readings, net, bet, None if logged else total_bet, self._paying)
        return inferred._replace(is_sure=True) if logged else inferred

    def _find_readings(
        self, hands: tuple[Cards, ...], logged: Actions | None, dealer: Draws, bonuses: Bonuses
    ) -> list[Reading]:
        candidates = [logged] if logged else _possible_actions(self._rules, hands, dealer.upcard)
        upcard = self._alike[dealer.upcard]
        readings = []
        for letters in candidates:
            play = self._player(hands, letters, upcard, dealer.stopped)
            due = self._settle(play.fault or play.stakes, dealer.fault or dealer.showing, bonuses)
            readings.append(Reading(letters, play, due, staked(self._game, play.stakes)))
        return readings


def _find_faults(rounds: Rounds, dues: Coded[Due], paying: Paying) -> Iterator[tuple[int, Fault]]:
    """Yield each faulty row. One that is paid exactly its first right net needs no closer look."""
    usual = dues.map(lambda due: math.nan if due.fault else due.nets[0]).array()
    for row in np.flatnonzero(rounds.net.array() != rounds.bet.array() * usual).tolist():
        due = dues[row]
        net = rounds.net[row]
        bet = rounds.bet[row]
        if due.fault or not is_paid(due, net, bet, paying):
            yield row, due.fault or mispaid(due.nets, net, bet, paying)


def _alike_upcards(rules: Rules, game: Moves) -> list[Rank]:
    """Map each upcard to the first that allows the same actions, so that they share replays."""
    allowed = [(offers_insurance(rules, up), game.legal[up].tobytes()) for up in RANKS]
    return list(map(allowed.index, allowed))


def _replay_dealer(rules: Rules, sights: Sights, cards: Cards) -> Draws:
    upcard = cards[0]
    stopped = peeks(rules, upcard) and is_natural(rules, cards[:2])
    totals = (total_of(cards[:held]) for held in range(2, len(cards)))
    overdrawn = next((total for total in totals if not dealer_hits(rules, total)), None)
    fault = None
    if overdrawn is not None:
        fault = Fault(Breach.DEALER_DREW, f"the dealer should stand on {overdrawn}")
    finished = not dealer_hits(rules, total_of(cards))
    ending = DEALER_ENDINGS.index(dealer_ending(rules, cards)) if finished else None
    threatens = len(cards) == 1 and may_have_natural(rules, upcard)
    showing = Showing(ending, may_be_natural=threatens and not peeks(rules, upcard))
    hole = cards[1] if len(cards) > 1 else upcard  # If it is left out it was hidden: any will do.
    return Draws(upcard, sights.of_start.item(upcard, hole), stopped, showing, fault)


def _possible_actions(rules: Rules, hands: tuple[Cards, ...], upcard: Rank) -> Iterator[Actions]:
    """Yield every legal way to make these hands. The first has only hits, whether legal or not."""
    by_hand = product(*(_ways_to_make(rules, cards, len(hands), upcard) for cards in hands))
    limit = _MOST_READINGS if len(hands) <= rules.split_hands else 1  # Too many hands is a fault.
    for first, *others in islice(by_hand, limit):
        yield (first, *others)
        if offers_insurance(rules, upcard):
            yield (INSURE + first, *others)


@lru_cache(maxsize=_CACHE_SIZE)
def _ways_to_make(rules: Rules, cards: Cards, hands: int, upcard: Rank) -> list[str]:
    """List the letters that could have made one hand, which is among so many `hands`."""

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


def _infer(
    readings: list[Reading], net: float, bet: float, total_bet: float | None, paying: Paying
) -> Inferred:
    """Take the first reading that fits the money. If none does, blame the plainest."""
    plainest = readings[0]
    sound = [reading for reading in readings if not reading.due.fault]
    staking = [each for each in sound if total_bet is None or _fits_total_bet(each, bet, total_bet)]
    if fitting := [reading for reading in staking if is_paid(reading.due, net, bet, paying)]:
        return Inferred(fitting[0], is_sure=len({reading.play.steps for reading in fitting}) == 1)
    if plainest.due.fault:
        return Inferred(plainest, False, plainest.due.fault)
    if not staking:
        reason = f"no legal play of these cards stakes {total_bet:.15g} on a bet of {bet:.15g}"
        return Inferred(plainest, False, Fault(Breach.MISMATCH, reason))
    uninsured = [reading for reading in staking if not reading.play.stakes.insured] or staking
    nets = sorted({right for reading in uninsured for right in reading.due.nets})
    return Inferred(staking[0], False, mispaid(nets, net, bet, paying))


def _fits_total_bet(reading: Reading, bet: float, total_bet: float) -> bool:
    """Whether a reading stakes the log's total, which may count insurance or not."""
    insurance = float(INSURANCE_STAKE) * reading.play.stakes.insured
    stakes = reading.staked, reading.staked + insurance
    return any(is_same_money(total_bet, bet * stake, bet) for stake in stakes)


def _without_hindsight(reading: Reading) -> Actions:
    """Reduce inferred actions to what the tests of the cards may know of them.

    Whether a double shows depends on the cards that came after it, so to weigh those cards by it
    would bias their luck. Only an early surrender is kept, since it may leave the hole card unseen.
    """
    if not reading.play.heeds_peek and reading.actions == (LETTERS[Action.SURRENDER],):
        return reading.actions
    return tuple("H" * (hand.count("H") + hand.count("D")) for hand in reading.actions)
