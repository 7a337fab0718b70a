"""The unit and the ramp that win most, within a risk of ruin and a table's limits.

For any one unit the best ramp is a Kelly ramp, as in `best_ramps`. So each unit is tried in turn.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from ...tables import InputError
from ...tables.errors import number
from ...tables.lazy import xr
from ...tables.strategy.counting.ramps import MAX_BET, Chips, Ramp
from .best_ramps import best_within_risk, checked_spread, kelly_ramps, topped_up
from .betting import Sums, checked_bankroll, checked_ruin, least_lucky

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
