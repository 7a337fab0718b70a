"""The best ramp within a spread.

A round adds about w/B - s²/2B² to the logarithm of a bankroll B, which is greatest when each count
bets B e / (v + e²), as nearly as the spread and the chips allow. Those are the Kelly ramps, one for
each B. No ramp wins as much as one of them with less variance, so every search is among them.
A limit on ruin may fall between two of them, and what is left of that risk is spent chip by chip.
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
from ...tables.errors import number, whole_number
from ...tables.lazy import xr
from ...tables.write.labels import short_percent
from .betting import NoRampError, Sums, checked_bankroll, checked_ruin, least_lucky
from .sources import Stored

_RARE = 1e-3  # The share of rounds, at each end of the counts, that gets one bet
_MOST_MOVED = 50  # Counts between which a chip may move. Where there are more, each matters little.
_MOST_MOVES = 3  # More would gain next to nothing, and bend the ramp to the run's noise.


def best_ramp(
    run: Stored,
    spread: tuple[int, int],
    *,
    bankroll: float | None = None,
    ruin: float | None = None,
    unit: float = 1,
    chip: float | None = None,
) -> dict[int, float]:
    """The ramp in whole chips that suits a bankroll best, and never falls as the count rises.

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
        >>> from bjlab.solver import simulate_counting
        >>> run = simulate_counting(rounds=1e5, seed=1)
        >>> min(best_ramp(run, (1, 8)).values())
        1
    """
    run = least_lucky(run)
    sums, chips = Sums.of(run), Chips.of(unit, chip)
    low, high = chips.within(*checked_spread(spread))
    ruin = None if ruin is None else checked_ruin(ruin)
    units = None
    if bankroll is not None:
        units = checked_bankroll(bankroll, chips.unit * high, run.attrs["spots"]) / chips.unit
    is_given = units is not None and ruin is None
    bankrolls = np.array([units]) if is_given else np.geomspace(1, 10**4 * high, 4000)
    ramps = kelly_ramps(sums, chips, bankrolls).clip(low, high)
    ramps = ramps[ramps @ sums.frequency > 0]
    if not len(ramps):
        remedy = "give a larger bankroll" if is_given else "no count has an advantage"
        raise NoRampError(f"the best ramp sits out every round: {remedy}")
    win, variance = sums.win_and_variance(ramps)
    if bankroll is None or ruin is None:
        best = ramps[np.argmax(win / np.sqrt(variance.clip(min=1e-30)))]
    else:
        best = ramps[best_within_risk(chips.unit * win, chips.unit**2 * variance, bankroll, ruin)]
        safety = -math.log(ruin) * chips.unit / bankroll
        best = topped_up(sums, best, chips, lambda bets: bets.clip(low, high), safety)
    ramp = Ramp.through(sums.counts, best)
    bets = [int(bet) if bet.is_integer() else bet for bet in ramp.bets]
    return dict(zip(ramp.counts, bets, strict=True))


def best_within_risk(win: np.ndarray, variance: np.ndarray, bankroll: float, ruin: float) -> int:
    """Of ramps with these wins and variances, in money, the safe one that wins most."""
    safety = 2 * win / variance.clip(min=1e-30)  # The risk of ruin is exp(-safety × bankroll).
    if safety.max() <= 0:
        raise NoRampError("no ramp within this spread wins, so ruin is certain: widen the spread")
    if (needed := -math.log(ruin) / safety.max()) > bankroll:
        raise NoRampError(
            f"no ramp within this spread keeps the risk of ruin to {short_percent(ruin)} on a "
            f"bankroll of {bankroll:,.16g}: the safest needs {math.ceil(needed):,}"
        )
    return int(np.where(safety * bankroll >= -math.log(ruin), win, -np.inf).argmax())


def topped_up(
    sums: Sums,
    bets: np.ndarray,
    chips: Chips,
    allowed: Callable[[np.ndarray], np.ndarray],
    safety: float,
) -> np.ndarray:
    """The ramp with a chip added, or moved between counts, while that safely wins more."""
    pools = _pools(sums)
    commonest = np.argsort(-np.bincount(pools, sums.frequency), kind="stable")[:_MOST_MOVED]
    chip = np.equal.outer([-1, *commonest], pools) * chips.chip / chips.unit
    moves = (chip[:, None] - chip).reshape(-1, len(pools))  # The first changes nothing.
    for _ in range(_MOST_MOVES):
        ramps = allowed(chips.nearest(bets + moves))
        win, variance = sums.win_and_variance(ramps)
        serves = (2 * win >= safety * variance) & (np.diff(ramps) >= 0).all(axis=-1)
        best = np.where(serves, win, -np.inf).argmax()
        if win[best] <= win[0]:
            break
        bets = ramps[best]
    return bets


def kelly_ramps(sums: Sums, chips: Chips, bankrolls: np.ndarray) -> np.ndarray:
    """[bankroll, count]: the bets, in whole chips and within no spread."""
    return chips.nearest(np.outer(bankrolls, _kelly_shares(sums)))


def _kelly_shares(sums: Sums) -> np.ndarray:
    """[count]: the share of a bankroll to bet. Counts are pooled if rare, or if it would fall."""
    from scipy.optimize import isotonic_regression  # Slow to import

    pools = _pools(sums)
    wins, squares = np.bincount(pools, sums.wins), np.bincount(pools, sums.squares) + 1e-15
    return isotonic_regression(wins / squares, weights=squares).x[pools]


def _pools(sums: Sums) -> np.ndarray:
    """[count]: a number from 0 up, which the rare counts at each end share."""
    below = sums.frequency.cumsum() / sums.frequency.sum()
    pools = np.arange(len(below)).clip(*np.searchsorted(below, [_RARE, 1 - _RARE]))
    return pools - pools[0]


def checked_spread(spread: tuple[int, int]) -> tuple[int, int]:
    try:
        low, high = spread
    except (TypeError, ValueError):
        raise InputError("a spread is the least and the greatest bet, as in (1, 12)") from None
    low = whole_number("the spread's least bet", low, 0, MAX_BET)
    return low, whole_number("the spread's greatest bet", high, max(low, 1), MAX_BET)


# The unit and the ramp that win most, within a risk of ruin and a table's limits.
#
# For any one unit the best ramp is a Kelly ramp, as in `best_ramps`. So each unit is tried in turn.

_CHIP = 5  # The smallest chip that is bet at most tables
_MOST_UNITS = 100  # That are tried. The win hardly changes between neighbours.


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
        table: tuple[float, float] | None,
        chip: float | None,
    ) -> Self:
        if chip is None:
            is_small_table = table is not None and _checked_table(table)[0] < _CHIP
            chip = 1 if is_small_table else _CHIP
        chips, spread = Chips.of(1, chip), checked_spread(spread)
        least, most = chips.within(
            *_checked_table((chips.chip, MAX_BET) if table is None else table)
        )
        bankroll = checked_bankroll(bankroll, least, 1)
        limits = cls(spread, bankroll, checked_ruin(ruin), chips.chip, least, most)
        if not len(limits.units()):
            raise InputError(
                f"{spread[0]} units of whole chips make no bet from {least:g} to {most:g}: "
                "start the spread at 1"
            )
        return limits

    def units(self) -> np.ndarray:
        """From the least that the table takes, until the spread reaches the greatest bet."""
        low, high = max(self.spread[0], 1), self.spread[1]
        fewest, most = (
            math.ceil(round(money / self.chip, 9))
            for money in (self.least / low, min(self.most, self.bankroll) / high)
        )
        chips = np.unique(np.geomspace(fewest, max(fewest, most), _MOST_UNITS).round())
        units = (self.chip * chips).round(9)
        return units[low * units <= self.most]

    def spread_at_table(self) -> tuple[int, int]:
        """The spread, cut to what the table's limits allow at the least unit."""
        low, high = self.spread
        return low, min(high, math.floor(round(self.most / self.units()[0], 9)))

    def placed(self, bets: np.ndarray, unit: float) -> np.ndarray:
        """The nearest that the spread and the table allow. To sit out is to bet nothing at all."""
        low, high = self.spread
        allowed = bets.clip(max(low, 1) * unit, min(high * unit, self.most))
        return allowed if low else np.where(2 * bets < unit, 0, allowed)


def best_stakes(run: xr.Dataset, limits: Limits) -> tuple[float, dict[int, float]]:
    """The unit, and the units bet from each count upward."""
    sums, units = Sums.of(least_lucky(run)), limits.units()
    highest = limits.spread[1] * units[-1]
    chips = Chips(1, limits.chip)  # Bets are in money here.
    kelly = kelly_ramps(sums, chips, np.geomspace(units[0], 10**4 * highest, 4000))
    figures = [sums.win_and_variance(limits.placed(kelly, unit)) for unit in units]
    win, variance = np.swapaxes(figures, 0, 1)  # Each is [unit, ramp].
    best = best_within_risk(win.ravel(), variance.ravel(), limits.bankroll, limits.ruin)
    unit = units[best // len(kelly)].item()
    placed, safety = partial(limits.placed, unit=unit), -math.log(limits.ruin) / limits.bankroll
    bets = topped_up(sums, placed(kelly[best % len(kelly)]), chips, placed, safety)
    ramp = Ramp.through(sums.counts, bets / unit)
    return unit, dict(zip(ramp.counts, ramp.bets, strict=True))


def _checked_table(table: tuple[float, float]) -> tuple[float, float]:
    try:
        least, most = table
    except (TypeError, ValueError):
        raise InputError(
            "a table's limits are its least and greatest bets, as in (10, 500)"
        ) from None
    least = number("the table's least bet", least, 0.01, MAX_BET)
    return least, number("the table's greatest bet", most, least, MAX_BET)
