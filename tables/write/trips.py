"""What a round can pay, and the fan of many trips, as rows and as pictures."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..lazy import xr
from ..results.kinds.simulation import SHOES
from ..results.kinds.trip import TRIP
from ..results.schema import rules_of
from ..strategy.counting.ramps import FLAT, Ramp
from .formats import Formats, csv_along, pictures
from .labels import dollars, ramp_in_dollars, seats
from .palette import GOLD, NAVY, RUST

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_DRAWN = 1e-4  # A rarer result would have no visible bar.
_LABELLED = 0.02


def _with_payoffs(run: xr.Dataset) -> xr.Dataset:
    if "payoff_share" not in run:
        raise InputError("this run has no shares by net result: simulate it again")
    return run


def _payoffs_csv(run: xr.Dataset) -> bytes:
    return csv_along("payoff")(_with_payoffs(run))


def _draw_payoffs(figure: Figure, run: xr.Dataset) -> None:
    shares = _with_payoffs(run)["payoff_share"]
    drawn = shares[shares.values >= _DRAWN]
    payoffs, rounds = drawn["payoff"].values, run["rounds"].item()
    figure.set_size_inches(7, 4.2)
    figure.suptitle(f"{rules_of(run)}\n{seats(run)}, {rounds:,} rounds", size=10, wrap=True)
    axes = figure.add_subplot()
    colours = np.select([payoffs < 0, payoffs > 0], [RUST, NAVY], GOLD).tolist()
    width = 0.8 * max(0.1, np.diff(payoffs).min(initial=0.5))
    bars = axes.bar(payoffs, 100 * drawn.values, width, color=colours)
    labels = [f"{100 * share:.1f}" if share >= _LABELLED else "" for share in drawn.values]
    axes.bar_label(bars, labels, size=7, padding=2, rotation=90 if len(payoffs) > 20 else 0)
    axes.set(title="What a round pays", xlabel="Net result, in bets", ylabel="% of rounds")
    axes.locator_params(axis="x", integer=True, nbins=16)
    axes.margins(y=0.1)


def _draw_fan(figure: Figure, trips: xr.Dataset) -> None:
    bankroll, rounds = trips.attrs.get("bankroll"), trips["round"].values
    heights = [3] if bankroll is None else [3, 1]
    figure.set_size_inches(7, 1.5 + sum(heights))
    panels: Any = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)
    fan, ruin = panels[0, 0], panels[-1, 0]
    bets = ramp_in_dollars(Ramp.of(trips.attrs.get("ramp", FLAT)), trips.attrs["unit"])
    lines = (str(rules_of(trips)), seats(trips), f"Bets: {bets}")
    title = "\n".join(textwrap.fill(line, 88) for line in lines)
    figure.suptitle(title, size=10, parse_math=False)  # Its own wrapping takes $ for mathematics.
    money = trips["fan"] + (bankroll or 0)
    for share, shade in {0.01: 0.12, 0.05: 0.28, 0.25: 0.5}.items():
        low, high = (money.sel(share=end, method="nearest") for end in (share, 1 - share))
        label = f"{1 - 2 * share:.0%} of trips"
        fan.fill_between(rounds, low, high, color=NAVY, alpha=shade, linewidth=0, label=label)
    fan.plot(rounds, money.sel(share=0.5), color="#111111", label="Median")
    fan.axhline(bankroll or 0, color="#111111", linewidth=0.8, linestyle=":")
    fan.set(title="Net result" if bankroll is None else "Bankroll", xlim=(0, rounds[-1]))
    fan.yaxis.set_major_formatter(lambda amount, _: dollars(amount))
    fan.legend(loc="upper left", reverse=True)
    if bankroll is not None:
        ruin.plot(rounds, 100 * trips["ruined"], color=RUST)
        ruin.set(title="Ruined by then", ylabel="% of trips", ylim=(0, None))
    ruin.set_xlabel("Rounds")


FORMATS: dict[str, Formats] = {
    SHOES.name: {".csv": _payoffs_csv, **pictures(_draw_payoffs)},
    TRIP.name: {".csv": csv_along("share"), **pictures(_draw_fan)},
}
