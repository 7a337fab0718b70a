"""What a bet ramp earns, from the results of a run by count.

With frequency f, EV e and variance v at each count, bets b win w = Σ f b e a round, with variance
s² = Σ f b² (v + e²) - w². Then N0 = (s/w)², SCORE = 10⁶ (w/s)², and a bankroll B is lost with a
chance of about exp(-2wB/s²). With several spots, b is the bet on each, and e and v are of them all.
A frequency is a share of the time, so those of a player who watches or walks sum to less than 1.

Each of those figures only rises or only falls with w, so its interval is its value at the ends of
w's. The error of s is left out. It is the smaller, and offsets part of w's: a run with too many
high counts overstates both.
"""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from ...tables import InputError, rules_of
from ...tables.counting.betting import FLAT, Chips, Ramp
from ...tables.counting.kinds import (
    BETS,
    COUNTS,
    OF_THE_PLAYER,
    system_in,
    system_settings,
    without_luck,
)
from ...tables.counting.labels import on_each
from ...tables.errors import number
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, checked_confidence, t_score
from .sources import Stored, stored_as, usual_pace

_KEPT_FROM_RUN = ("seed", "penetration", "spots", "others", *OF_THE_PLAYER)
_MAX_BANKROLL = 10**15
_MAX_ROUNDS_PER_HOUR = 10**5


class NoRampError(InputError):
    """The options are sound, but this run has no ramp that meets them. Another run may."""


class Moments(NamedTuple):
    """What each count adds to a round's moments, at a bet of one."""

    counts: np.ndarray
    frequency: np.ndarray
    wins: np.ndarray  # f e
    squares: np.ndarray  # f (v + e²)

    @classmethod
    def of(cls, run: xr.Dataset) -> Self:
        if not np.array_equal(run["count"], run["other_count"]):  # As after `run.sel(count=...)`
            raise InputError("the run lacks some of its counts: give it whole, and bet 0 at those")
        known = run[["frequency", "ev", "variance"]].fillna(0)
        frequency = known.frequency.values
        ev = known.ev.values
        squares = known.variance.values + ev**2
        return cls(run["count"].values, frequency, frequency * ev, frequency * squares)

    def win_and_variance(self, bets: np.ndarray) -> tuple[Any, Any]:
        """Work out a round's mean and variance, for one ramp or for an array of them."""
        win = bets @ self.wins
        return win, np.maximum(bets**2 @ self.squares - win**2, 0)


def price_ramp(
    run: Stored,
    ramp: str | Mapping[int, float] = FLAT,
    *,
    bankroll: float | None = None,
    ruin: float | None = None,
    unit: float = 1,
    chip: float | None = None,
    rounds_per_hour: float | None = None,
    confidence: float = CONFIDENCE,
) -> xr.Dataset:
    """Work out the win, the swings and the risk of betting by the count. Nothing is simulated.

    Args:
        run: What `simulate_counting` returned, or its file.
        ramp: The units bet from each count upward, as `"0:1,2:4,4:12"` or `{0: 1, 2: 4, 4: 12}`.
            The first also covers lower counts, and zero sits out. Each spot has this bet.
        bankroll: In money, for the risk of ruin.
        ruin: A risk of ruin, such as 0.02, for the bankroll that meets it.
        unit: The money in one unit.
        chip: Round each bet to a multiple of this much money, and at least one.
        rounds_per_hour: Those that are sat out, watched or walked included. None goes by the run's
            seats: 100 for one spot with up to two others, and 52.5 at a full table.
        confidence: Of the intervals.

    Returns:
        A dataset. `win_per_100` (from `ci_low` to `ci_high`) and `sd` are in units. `win_per_hour`
        and `bankroll_needed` are in money. Those two, `advantage`, `n0`, `score`, `kelly_bankroll`
        and `risk_of_ruin` have intervals, as from `score_low` to `score_high`.

    Raises:
        InputError: If the run is not whole, the ramp never bets, the bankroll covers no bet, or a
            value is out of range.

    Example:
        >>> from bjlab import price_ramp, simulate_counting
        >>> run = simulate_counting(rounds=1e5, seed=1)
        >>> price_ramp(run, {0: 1, 2: 3.4}, unit=10, chip=5).bet.sel(count=3).item()
        3.5
    """
    run = without_luck(stored_as(COUNTS, run))
    chips = Chips.of(unit, chip)
    steps = Ramp.of(ramp) if chip is None else chips.placed(Ramp.of(ramp))
    moments = Moments.of(run)
    confidence = checked_confidence(confidence)
    counts = moments.counts
    bets = steps.at(counts)
    staked = moments.frequency @ bets  # On one spot, per round of time
    if not staked:
        raise NoRampError(
            f"the ramp bets on none of the run's counts, {counts[0]:+} to {counts[-1]:+}"
        )
    spots = run.attrs["spots"]
    if bankroll is not None:
        bankroll = checked_bankroll(bankroll, chips.unit * bets.max(), spots)
    if rounds_per_hour is None:
        rounds_per_hour = usual_pace(spots, run.attrs["others"])
    ruin = None if ruin is None else checked_ruin(ruin)
    stakes = _Stakes(bankroll, ruin, chips.unit, _checked_pace(rounds_per_hour))

    win, variance = moments.win_and_variance(bets)
    if not variance:
        raise NoRampError("the run is too short to price, as its rounds do not vary: deal more")
    stderr = np.sqrt(np.maximum(bets @ run["covariance"].values @ bets, 0))
    half_width = t_score(1 - confidence, run["samples"].item()) * stderr
    played = moments.frequency @ (bets > 0)
    data = {
        **{name: run[name] for name in ("frequency", "ev", "stderr")},
        "bet": bets,
        "win_per_100": 100 * win,
        "win_stderr": 100 * stderr,
        "ci_low": 100 * (win - half_width),
        "ci_high": 100 * (win + half_width),
        "sd": math.sqrt(variance),
        "sd_per_hour": stakes.unit * math.sqrt(variance * stakes.rounds_per_hour),
        "played": played,
        "mean_bet": staked / played,
        **stakes.figures_with_intervals(win, float(half_width), variance, float(spots * staked)),
    }
    rules = rules_of(run)
    settings = {name: run.attrs[name] for name in _KEPT_FROM_RUN if name in run.attrs}
    settings |= system_settings(system_in(run), rules)
    settings |= {"ramp": str(steps), "confidence": confidence, **stakes._asdict()}
    return BETS.build(rules, data, coords={"count": counts}, **settings)


class _Stakes(NamedTuple):
    """The player's money and pace, which turn a round's win and variance into the long run's."""

    bankroll: float | None
    ruin: float | None
    unit: float
    rounds_per_hour: float

    def figures(self, win: float, variance: float, staked: float) -> dict[str, float]:
        """Apply this file's formulas. A ramp that does not win needs an infinite bankroll."""
        kelly = variance / win if win > 0 else math.inf
        bankroll = self.bankroll or math.nan  # What needs a missing one comes out as NaN.
        ruin = self.ruin or math.nan
        return {
            "win_per_hour": self.unit * self.rounds_per_hour * win,
            "advantage": win / staked,
            "kelly_bankroll": kelly,
            "n0": kelly**2 / variance,
            "score": 1e6 * variance / kelly**2,
            "risk_of_ruin": math.exp(-2 * bankroll / (self.unit * kelly)),
            "bankroll_needed": -math.log(ruin) * self.unit * kelly / 2,
        }

    def figures_with_intervals(
        self, win: float, half_width: float, variance: float, staked: float
    ) -> dict[str, float]:
        """Give each figure and the ends of its interval, for a win known to ± `half_width`."""
        figures = self.figures(win, variance, staked)
        worst = self.figures(win - half_width, variance, staked)
        best = self.figures(win + half_width, variance, staked)
        for name in worst:
            ends = sorted([worst[name], best[name]])
            if not math.isfinite(half_width):
                ends = [math.nan, math.nan]
            figures[f"{name}_low"], figures[f"{name}_high"] = ends
        if win <= 0:
            figures |= dict.fromkeys(("n0", "score", "kelly_bankroll", "bankroll_needed"), math.nan)
        return figures


def checked_bankroll(bankroll: float, largest_bet: float, spots: int) -> float:
    bankroll = number("the bankroll", bankroll, 0, _MAX_BANKROLL)
    if bankroll < spots * largest_bet:
        raise NoRampError(
            f"a bankroll of {bankroll:g} cannot cover a bet of {largest_bet:g}{on_each(spots)}: "
            "it is in the same money as the unit, which is 1 unless given"
        )
    return bankroll


def paces_for(paces: Sequence[float], wanted: int, noun: str) -> list[float]:
    """List `wanted` paces, from one for all or one for each. `noun` is "run" or "game"."""
    if len(paces) not in (1, wanted):
        raise InputError(
            f"give one number of rounds per hour, or one for each {noun} ({wanted}), "
            f"not {len(paces)}"
        )
    return list(map(_checked_pace, paces)) * (wanted // len(paces))


def _checked_pace(rounds_per_hour: float) -> float:
    return number("rounds per hour", rounds_per_hour, 1, _MAX_ROUNDS_PER_HOUR)


def checked_ruin(ruin: float) -> float:
    return number("the risk of ruin, as in 2% or 0.02,", ruin, 1e-9, 0.999)
