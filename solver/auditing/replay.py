"""Were the rules kept? The player's side, the dealer's side, and then the payout.

Whole rounds seldom repeat, but each of those three parts does, so each is worked out once.
"""

import math
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from ...tables.auditing.log import Rounds
from ...tables.auditing.record_batches import Coded, zipped
from ...tables.game.cards import RANKS, Cards, Rank, total_of
from ...tables.game.dealer import (
    DEALER_ENDINGS,
    dealer_ending,
    dealer_hits,
    is_natural,
    may_have_natural,
    peeks,
)
from ...tables.game.definition import offers_insurance
from ...tables.game.rules import Rules
from ...tables.game.sights import Sights, sights_of
from ...tables.game.states import Moves
from .inferring import Actions, Inferred, Reading, infer, possible_actions, without_hindsight
from .payouts import Bonuses, Due, Paying, Showing, bonuses_of, is_paid, mispaid, settle, staked
from .player import Breach, Fault, Play, replay_player

_REMEMBERED = 2**16


class Draws(NamedTuple):
    upcard: Rank
    sight: int
    stopped: bool  # Whether a peek found a natural
    showing: Showing
    fault: Fault | None


class Replayed(NamedTuple):
    plays: Coded[Play]  # [round]
    draws: Coded[Draws]  # [round]
    faults: dict[int, Fault]  # By round: the first thing that went wrong in it
    foreseen: Coded[Play]  # [round]: its play, less what only hindsight tells of its actions
    is_sure: np.ndarray  # [round]: whether its actions were logged, or could have been no others


class Referee:
    """Replays rounds under one set of rules, through either enumeration of its states."""

    def __init__(self, rules: Rules, game: Moves, paying: Paying) -> None:
        remembered = lru_cache(maxsize=_REMEMBERED)
        self._rules, self._game, self._paying = rules, game, paying
        self._alike = _alike_upcards(rules, game)
        self._player = remembered(partial(replay_player, rules, game))
        self._dealer = remembered(partial(_replay_dealer, rules, sights_of(rules)))
        self._settle = remembered(partial(settle, rules, game, paying))
        self._readings = remembered(self._find_readings)

    def replay(self, rounds: Rounds) -> Replayed:
        draws, bonuses = rounds.dealer.map(self._dealer), self._bonuses(rounds)
        if None in rounds.actions.values:
            return self._replay_inferring(rounds, draws, bonuses)
        plays = self._plays(rounds.hands, rounds.actions, draws)
        sides = zipped(
            plays.map(lambda play: play.fault or play.stakes),
            draws.map(lambda dealer: dealer.fault or dealer.showing),
            bonuses,
        )
        faults = dict(_faults(rounds, sides.map(lambda each: self._settle(*each)), self._paying))
        return Replayed(plays, draws, faults, plays, np.ones(len(rounds.line), bool))

    def _bonuses(self, rounds: Rounds) -> Coded[Bonuses]:
        if self._rules.bonuses:
            return rounds.named_hands.map(bonuses_of)
        return Coded([()], np.zeros(len(rounds.line), int))

    def _plays(self, hands: Coded[Any], actions: Coded[Any], draws: Coded[Draws]) -> Coded[Play]:
        faced = draws.map(lambda dealer: (self._alike[dealer.upcard], dealer.stopped))
        turns = zipped(hands, actions, faced)
        return turns.map(lambda turn: self._player(turn[0], turn[1], *turn[2]))

    def _replay_inferring(
        self, rounds: Rounds, draws: Coded[Draws], bonuses: Coded[Bonuses]
    ) -> Replayed:
        cards = zipped(rounds.hands, rounds.actions, draws, bonuses)
        money = zipped(rounds.net, rounds.bet, rounds.total_bet)
        inferred = zipped(cards, money).map(lambda each: self._infer(*each[0], *each[1]))
        readings = inferred.map(lambda each: each.reading)
        foreseen = zipped(rounds.actions, readings.map(without_hindsight))
        foreseen = foreseen.map(lambda both: both[0] or both[1])
        return Replayed(
            readings.map(lambda reading: reading.play),
            draws,
            {place: each.fault for place, each in enumerate(inferred) if each.fault},
            self._plays(rounds.hands, foreseen, draws),
            inferred.map(lambda each: each.is_sure).array(),
        )

    def _infer(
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
        inferred = infer(readings, net, bet, None if logged else total_bet, self._paying)
        return inferred._replace(is_sure=True) if logged else inferred

    def _find_readings(
        self, hands: tuple[Cards, ...], logged: Actions | None, dealer: Draws, bonuses: Bonuses
    ) -> list[Reading]:
        readings, upcard = [], self._alike[dealer.upcard]
        for actions in [logged] if logged else possible_actions(self._rules, hands, dealer.upcard):
            play = self._player(hands, actions, upcard, dealer.stopped)
            due = self._settle(play.fault or play.stakes, dealer.fault or dealer.showing, bonuses)
            readings.append(Reading(actions, play, due, staked(self._game, play.stakes)))
        return readings


def _faults(rounds: Rounds, dues: Coded[Due], paying: Paying) -> Iterator[tuple[int, Fault]]:
    """A round that is paid just its first right net needs no closer look."""
    usual = dues.map(lambda due: math.nan if due.fault else due.nets[0]).array()
    for place in np.flatnonzero(rounds.net.array() != rounds.bet.array() * usual).tolist():
        due, net, bet = dues[place], rounds.net[place], rounds.bet[place]
        if due.fault or not is_paid(due, net, bet, paying):
            yield place, due.fault or mispaid(due.nets, net, bet, paying)


def _alike_upcards(rules: Rules, game: Moves) -> list[Rank]:
    """[upcard]: the first that allows the player just the same."""
    allowed = [(offers_insurance(rules, up), game.legal[up].tobytes()) for up in RANKS]
    return list(map(allowed.index, allowed))


def _replay_dealer(rules: Rules, sights: Sights, cards: Cards) -> Draws:
    upcard = cards[0]
    stopped = peeks(rules, upcard) and is_natural(rules, cards[:2])
    totals = (total_of(cards[:held]) for held in range(2, len(cards)))
    overdrawn = next((total for total in totals if not dealer_hits(rules, total)), None)
    fault = overdrawn and Fault(Breach.DEALER_DREW, f"the dealer should stand on {overdrawn}")
    finished = not dealer_hits(rules, total_of(cards))
    ending = DEALER_ENDINGS.index(dealer_ending(rules, cards)) if finished else None
    threatens = len(cards) == 1 and may_have_natural(rules, upcard)
    showing = Showing(ending, may_be_natural=threatens and not peeks(rules, upcard))
    sight = sights.of_start.item(upcard, cards[:2][-1])  # Only a hidden hole card may be left out.
    return Draws(upcard, sight, stopped, showing, fault)
