"""The best ramp within a spread, and the best unit within a table's limits.

In the notation of `betting.py`, a round adds about w/B - s²/2B² to the logarithm of a bankroll B.
That is greatest when each count bets B e / (v + e²), as nearly as the spread and the chips allow.
Those are the Kelly ramps, one for each B. Each has the least variance for its win, so every search
is among them.
A limit on ruin may fall between two of them, and what is left of that risk is spent chip by chip.
For any one unit the best ramp is a Kelly ramp, so the best unit is found by trying each in turn.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ...tables import InputError
from ...tables.counting.betting import MAX_BET, Chips, Ramp
from ...tables.counting.kinds import COUNTS, without_luck
from ...tables.errors import number, whole_number
from ...tables.lazy import xr
from ...tables.write.labels import short_percent
from .betting import Moments, NoRampError, checked_bankroll, checked_ruin
from .sources import Stored, stored_as

_RARE_SHARE = 1e-3  # The share of rounds, at each end of the counts, that gets one bet
_MOST_POOLS = 50  # A chip moves only among the commonest counts. Each of the rest matters little.
_MOST_MOVES = 3  # More would gain next to nothing, and bend the ramp to the run's noise.
_RAMPS_TRIED = 4000
_LARGEST_BANKROLL = 10**4  # For which a ramp is tried, as a multiple of the greatest bet
_UNITS_TRIED = 100  # The win hardly changes between neighbours.
_LEAST_VARIANCE = 1e-30  # So that a ramp whose rounds never vary does not divide by zero
_CHIP = 5  # The smallest chip that most casinos take


def best_ramp(
    run: Stored,
    spread: tuple[int, int],
    *,
    bankroll: float | None = None,
    ruin: float | None = None,
    unit: float = 1,
    chip: float | None = None,
) -> dict[int, float]:
    """Find the ramp in whole chips that suits a bankroll best. It never falls as the count rises.

    Args:
        run: What `simulate_counting` returned, or its file.
        spread: The least and the greatest bet, in units. A least bet of zero allows sitting out.
        bankroll: The money to grow fastest. None takes the ramp with the highest SCORE.
        ruin: With a bankroll, take the ramp that wins most at no more than this risk of ruin.
        unit: The money in one unit.
        chip: Bets are multiples of this much money. None takes the unit.

    Returns:
        The units bet from each count upward. Whole bets are ints.

    Raises:
        InputError: If the run is not whole, the spread holds no bet, no count is worth one, or no
            ramp is safe enough.

    Example:
        >>> from bjlab import best_ramp, simulate_counting
        >>> run = simulate_counting(rounds=1e5, seed=1)
        >>> min(best_ramp(run, (1, 8)).values())
        1
    """
    run = without_luck(stored_as(COUNTS, run))
    moments = Moments.of(run)
    chips = Chips.of(unit, chip)
    low, high = chips.within(*_checked_spread(spread))
    if ruin is not None:
        ruin = checked_ruin(ruin)
    if bankroll is not None:
        bankroll = checked_bankroll(bankroll, chips.unit * high, run.attrs["spots"])

    if bankroll is not None and ruin is None:
        bankrolls = np.array([bankroll / chips.unit])
        remedy = "give a larger bankroll"
    else:
        bankrolls = np.geomspace(1, _LARGEST_BANKROLL * high, _RAMPS_TRIED)
        remedy = "no count has an advantage"
    ramps = _kelly_ramps(moments, chips, bankrolls).clip(low, high)
    ramps = ramps[ramps @ moments.frequency > 0]
    if not len(ramps):
        raise NoRampError(f"the best ramp sits out every round: {remedy}")

    win, variance = moments.win_and_variance(ramps)
    if bankroll is None or ruin is None:
        best = ramps[np.argmax(win / np.sqrt(variance.clip(min=_LEAST_VARIANCE)))]
    else:
        best = ramps[_best_within_risk(chips.unit * win, chips.unit**2 * variance, bankroll, ruin)]
        least_safety = -math.log(ruin) * chips.unit / bankroll
        best = _top_up(moments, best, chips, lambda bets: bets.clip(low, high), least_safety)
    ramp = Ramp.through(moments.counts, best)
    bets = [int(bet) if bet.is_integer() else bet for bet in ramp.bets]
    return dict(zip(ramp.counts, bets, strict=True))


def _best_within_risk(win: np.ndarray, variance: np.ndarray, bankroll: float, ruin: float) -> int:
    """Return the position of the ramp that wins most within the risk. All amounts are in money.

    A ramp's safety is 2 win / variance, so that its risk of ruin is exp(-safety × bankroll).
    """
    safety = 2 * win / variance.clip(min=_LEAST_VARIANCE)
    if safety.max() <= 0:
        raise NoRampError("no ramp within this spread wins, so ruin is certain: widen the spread")
    if (needed := -math.log(ruin) / safety.max()) > bankroll:
        raise NoRampError(
            f"no ramp within this spread keeps the risk of ruin to {short_percent(ruin)} on a "
            f"bankroll of {bankroll:,.16g}: the safest needs {math.ceil(needed):,}"
        )
    return int(np.where(safety * bankroll >= -math.log(ruin), win, -np.inf).argmax())


def _top_up(
    moments: Moments,
    bets: np.ndarray,
    chips: Chips,
    clip: Callable[[np.ndarray], np.ndarray],
    least_safety: float,
) -> np.ndarray:
    """Add a chip to a ramp, or move one between counts, while that wins more and is safe enough."""
    pools = _pool_rare_counts(moments)
    commonest = np.argsort(-np.bincount(pools, moments.frequency), kind="stable")[:_MOST_POOLS]
    no_pool = -1  # A chip that moves from here is added, and one that moves to here is taken away.
    one_chip = np.equal.outer([no_pool, *commonest], pools) * chips.chip / chips.unit
    moves = (one_chip[:, None] - one_chip).reshape(-1, len(pools))  # [move, count]
    for _ in range(_MOST_MOVES):
        ramps = clip(chips.nearest(bets + moves))
        win, variance = moments.win_and_variance(ramps)
        is_safe = 2 * win >= least_safety * variance
        never_falls = (np.diff(ramps) >= 0).all(axis=-1)
        best = np.where(is_safe & never_falls, win, -np.inf).argmax()
        if win[best] <= win[0]:  # The first move changes nothing.
            break
        bets = ramps[best]
    return bets


def _kelly_ramps(moments: Moments, chips: Chips, bankrolls: np.ndarray) -> np.ndarray:
    """Work out the Kelly bets [bankroll, count], in whole chips and with no limit on the spread.

    Neighbouring counts share a bet if they are rare, or if it would otherwise fall.
    """
    from scipy.optimize import isotonic_regression  # Slow to import

    pools = _pool_rare_counts(moments)
    wins = np.bincount(pools, moments.wins)
    squares = np.bincount(pools, moments.squares) + 1e-15  # A count may never have been dealt.
    share_of_bankroll = isotonic_regression(wins / squares, weights=squares).x[pools]
    return chips.nearest(np.outer(bankrolls, share_of_bankroll))


def _pool_rare_counts(moments: Moments) -> np.ndarray:
    """Number the counts from 0 up, with one number for all the rare counts at each end."""
    cumulative = moments.frequency.cumsum() / moments.frequency.sum()
    first, last = np.searchsorted(cumulative, [_RARE_SHARE, 1 - _RARE_SHARE])
    return np.arange(len(cumulative)).clip(first, last) - first


def _checked_spread(spread: tuple[int, int]) -> tuple[int, int]:
    try:
        low, high = spread
    except (TypeError, ValueError):
        raise InputError("a spread is the least and the greatest bet, as in (1, 12)") from None
    low = whole_number("the spread's least bet", low, 0, MAX_BET)
    return low, whole_number("the spread's greatest bet", high, max(low, 1), MAX_BET)


@dataclass(frozen=True)
class Limits:
    """What a player may bet and lose. All but the spread and the risk are money."""

    spread: tuple[int, int]
    bankroll: float
    ruin: float
    chip: float
    least: float  # On each spot, in whole chips
    most: float

    @classmethod
    def of(
        cls,
        spread: tuple[int, int],
        bankroll: float,
        ruin: float,
        posted: tuple[float, float] | None,
        chip: float | None,
    ) -> Self:
        """Check the limits. `posted` is the least and the greatest bet that the casino takes."""
        if posted is not None:
            posted = _checked_posted(posted)
        if chip is None:
            chip = 1 if posted is not None and posted[0] < _CHIP else _CHIP
        chips = Chips.of(1, chip)
        spread = _checked_spread(spread)
        least, most = chips.within(*(posted or (chips.chip, MAX_BET)))
        bankroll = checked_bankroll(bankroll, least, spots=1)
        limits = cls(spread, bankroll, checked_ruin(ruin), chips.chip, least, most)
        if not len(limits.units()):
            raise InputError(
                f"{spread[0]} units of whole chips make no bet from {least:g} to {most:g}: "
                "start the spread at 1"
            )
        return limits

    def units(self) -> np.ndarray:
        """List the units to try, from the least allowed until the spread reaches the most."""
        low, high = self.spread
        low = max(low, 1)
        fewest = self._chips_to_cover(self.least / low)
        most = self._chips_to_cover(min(self.most, self.bankroll) / high)
        chips = np.unique(np.geomspace(fewest, max(fewest, most), _UNITS_TRIED).round())
        units = (self.chip * chips).round(9)
        return units[low * units <= self.most]

    def allowed_spread(self) -> tuple[int, int]:
        """Cut the spread to what the greatest bet allows at the least unit."""
        low, high = self.spread
        return low, min(high, math.floor(round(self.most / self.units().min(), 9)))

    def clip(self, bets: np.ndarray, unit: float) -> np.ndarray:
        """Bring bets in money within the limits. Under half a unit sits out, if that is allowed."""
        low, high = self.spread
        allowed = bets.clip(max(low, 1) * unit, min(high * unit, self.most))
        return allowed if low else np.where(2 * bets < unit, 0, allowed)

    def _chips_to_cover(self, money: float) -> int:
        return math.ceil(round(money / self.chip, 9))


def best_stakes(run: xr.Dataset, limits: Limits) -> tuple[float, dict[int, float]]:
    """Find the unit and the ramp that win most within the limits."""
    moments = Moments.of(without_luck(run))
    units = limits.units()
    chips = Chips(1, limits.chip)  # Bets are in money here.
    greatest_bet = max(limits.spread) * units.max()
    bankrolls = np.geomspace(units.min(), _LARGEST_BANKROLL * greatest_bet, _RAMPS_TRIED)
    kelly = _kelly_ramps(moments, chips, bankrolls)
    by_unit = [moments.win_and_variance(limits.clip(kelly, unit)) for unit in units]
    win, variance = np.swapaxes(by_unit, 0, 1)  # Each is [unit, ramp].
    best = _best_within_risk(win.ravel(), variance.ravel(), limits.bankroll, limits.ruin)
    best_unit, best_kelly = divmod(best, len(kelly))

    unit = units[best_unit].item()
    clip = partial(limits.clip, unit=unit)
    least_safety = -math.log(limits.ruin) / limits.bankroll
    bets = _top_up(moments, clip(kelly[best_kelly]), chips, clip, least_safety)
    ramp = Ramp.through(moments.counts, bets / unit)
    return unit, dict(zip(ramp.counts, ramp.bets, strict=True))


def _checked_posted(posted: tuple[float, float]) -> tuple[float, float]:
    try:
        least, most = posted
    except (TypeError, ValueError):
        raise InputError(
            "a table's limits are its least and greatest bets, as in (10, 500)"
        ) from None
    least = number("the table's least bet", least, 0.01, MAX_BET)
    return least, number("the table's greatest bet", most, least, MAX_BET)
