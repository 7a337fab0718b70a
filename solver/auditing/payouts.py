"""What a round should have paid, and whether the log says so."""

import math
from collections.abc import Iterable
from itertools import product
from typing import Literal, NamedTuple

from ...tables.auditing.log import NAMED, NEXT_HAND
from ...tables.game.dealer import DEALER_ENDINGS, ON_NATURAL
from ...tables.game.definition import (
    INSURANCE_STAKE,
    SUITED_BONUSES,
    Fate,
    has_bonus,
    insurance_payoff,
)
from ...tables.game.real_cards import suited_bonus
from ...tables.game.rules import Rules
from ...tables.game.states import Moves
from .player import Breach, Fault, Stakes

# A net that was written with few digits may be off by this share of the bet, but never by a cent.
_SHARE_OFF = 1e-4
_MONEY_OFF = 1e-3
_FLOAT_OFF = 1e-15  # Of the net: a float holds no more.
_NO_NATURAL = 0  # An ending that stands in for any but a natural, when no hand waits
_INSURANCE = float(INSURANCE_STAKE)

Bonuses = tuple[float | None, ...]  # [hand]: what its suits would pay. Empty if none are known.


class Paying(NamedTuple):
    """How a log's `net` may differ from what the rules pay."""

    chip: float | None = None  # Each payout may be rounded to this.
    only_down: bool = False  # Whether that rounding is always against the player
    includes: Literal["nothing", "the stake", "the initial bet"] = "nothing"


class Showing(NamedTuple):
    """All that settlement needs to know of the dealer."""

    ending: int | None  # None if the dealer could still draw
    may_be_natural: bool  # Neither a second card nor a peek has told.


class Due(NamedTuple):
    """What a round should pay, in bets, unless a fault kept it from being settled."""

    fault: Fault | None
    nets: tuple[float, ...] = ()  # Several may be right, where suits are unknown.
    payoffs: tuple[tuple[float, ...], ...] = ()  # [hand]: each payoff that is right
    insurance: float = 0.0  # What it won


def bonuses_of(named_hands: bytes) -> Bonuses:
    """Find what each hand of three cards would be paid by its suits, if it won a bonus."""
    hands = [[NAMED[card] for card in hand] for hand in named_hands.split(NEXT_HAND)]
    bonuses = tuple(
        float(suited_bonus(hand)) if len(hand) == 3 and all(card.suit for card in hand) else None
        for hand in hands
    )
    return bonuses if any(bonuses) else ()


def staked(game: Moves, stakes: Stakes) -> float:
    """Add up the player's own money on the hands, in bets."""
    return sum(game.endings[hand].risks for hand in stakes.endings)


def settle(
    rules: Rules,
    game: Moves,
    paying: Paying,
    stakes: Stakes | Fault,
    dealer: Showing | Fault,
    bonuses: Bonuses,
) -> Due:
    """Work out what a round is due. The dealer may stop short only if no card could change it."""
    if isinstance(stakes, Fault):
        return Due(stakes)
    if isinstance(dealer, Fault):
        return Due(dealer)

    def due(ending: int) -> Due:
        payoffs = _payoffs(rules, game, stakes, ending, bonuses)
        insurance = float(insurance_payoff(DEALER_ENDINGS[ending])) if stakes.insured else 0.0
        nets = _sums([*payoffs, [insurance], [_included(game, paying, stakes)]])
        return Due(None, tuple(sorted(nets)), payoffs, insurance)

    if dealer.ending is not None:
        return due(dealer.ending)
    if any(game.endings[hand].fate == Fate.WAITS for hand in stakes.endings):
        return Due(Fault(Breach.DEALER_STOPPED, "the dealer should draw another card"))
    if dealer.may_be_natural and due(_NO_NATURAL).nets != due(ON_NATURAL).nets:
        reason = "the dealer should take a second card, since a natural would change the payout"
        return Due(Fault(Breach.DEALER_STOPPED, reason))
    return due(_NO_NATURAL)


def is_paid(due: Due, net: float, bet: float, paying: Paying) -> bool:
    if any(is_same_money(net, bet * right, bet) for right in due.nets):
        return True
    return any(is_same_money(net, right, bet) for right in _rounded_nets(due, bet, paying))


def is_same_money(logged: float, right: float, bet: float) -> bool:
    return abs(logged - right) <= min(_SHARE_OFF * bet, _MONEY_OFF) + _FLOAT_OFF * abs(right)


def mispaid(nets: Iterable[float], net: float, bet: float, paying: Paying) -> Fault:
    """Describe a net that is none of the right `nets`."""
    right = " or ".join(f"{bet * due:+z.15g}" for due in nets)
    reason = f"the net should be {right}, and the log says {net:+z.15g}"
    if paying.chip and paying.chip > bet:
        reason += f" (a chip of {paying.chip:g} is more than the bet, so nothing is rounded)"
    return Fault(Breach.PAYOUT, reason)


def _payoffs(
    rules: Rules, game: Moves, stakes: Stakes, dealer: int, bonuses: Bonuses
) -> tuple[tuple[float, ...], ...]:
    """List each hand's right payoffs, against this ending of the dealer's."""
    payoffs = []
    for place, hand in enumerate(stakes.endings):
        right = (game.payoffs.item(hand, dealer),)
        if stakes.three_cards[place] and right[0] > 0 and has_bonus(rules, game.endings[hand]):
            by_suits = bonuses[place] if bonuses else None
            # With no suits, it may be any of the bonuses, or their mean as the definition pays.
            right = (by_suits,) if by_suits else (*right, *map(float, SUITED_BONUSES))
        payoffs.append(right)
    return tuple(payoffs)


def _included(game: Moves, paying: Paying, stakes: Stakes) -> float:
    """Return the bets that the log adds to each net."""
    if paying.includes == "the stake":
        return staked(game, stakes) + _INSURANCE * stakes.insured
    return float(paying.includes == "the initial bet")


def _rounded_nets(due: Due, bet: float, paying: Paying) -> set[float]:
    """Find every net that rounding to the chip could give.

    Each hand is paid by itself. Insurance is staked in whole chips, and a lost bet is whole.
    """
    if paying.chip is None or paying.chip > bet:  # Such a chip could swallow a whole win.
        return set()

    def rounded(money: float, chip: float = paying.chip) -> set[float]:
        chips = round(money / chip, 6)  # So that a whole number of them stays one
        ways = (math.floor, math.trunc if paying.only_down else math.ceil)
        amounts = {money, *(way(chips) * chip for way in ways)}
        return amounts - {0} if money > 0 else amounts

    def paid(payoff: float) -> set[float]:
        return rounded(bet * payoff) if payoff > -1 else {bet * payoff}

    hands = [set().union(*map(paid, payoffs)) for payoffs in due.payoffs]
    insurance = [stake * due.insurance / _INSURANCE for stake in rounded(bet * _INSURANCE)]
    return _sums([*hands, insurance])


def _sums(parts: Iterable[Iterable[float]]) -> set[float]:
    """Find every sum of one item from each part."""
    sums = {0.0}
    for part in parts:
        sums = {so_far + item for so_far, item in product(sums, part)}
    return sums
