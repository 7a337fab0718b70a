"""The fan of many trips, as rows and as a picture."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from .counting.betting import FLAT
from .counting.labels import ramp_in_dollars
from .counting.labels import seats_and_wonging as seats
from .lazy import xr
from .registry import Views, not_yet
from .results.schema import Kind, Variable, rules_of
from .write.formats import csv_along, pictures
from .write.labels import dollars
from .write.palette import NAVY, RUST

if TYPE_CHECKING:
    from matplotlib.figure import Figure


# The result of many trips. Money is in dollars, or whatever the unit was given in.

_SHARE = ("share",)
_STOP = ("round",)


def _estimate(name: str, description: str) -> dict[str, Variable]:
    return {
        name: Variable((), description),
        f"{name}_stderr": Variable((), f"standard error of {name}"),
        f"{name}_low": Variable((), f"lower end of the interval for {name}"),
        f"{name}_high": Variable((), f"upper end of the interval for {name}"),
    }


TRIP = Kind(
    "trip",
    {
        **_estimate("mean", "mean net result of a trip"),
        **_estimate("sd", "standard deviation of a trip's net result"),
        **_estimate("behind", "chance of ending with less than at the start"),
        **_estimate("ruin", "chance of ruin; NaN without a bankroll"),
        "quantiles": Variable(_SHARE, "net result at or below which this share of trips ends"),
        "quantiles_low": Variable(_SHARE, "lower end of its interval; NaN if trips are too few"),
        "quantiles_high": Variable(_SHARE, "upper end of its interval; NaN if trips are too few"),
        "fan": Variable((*_STOP, *_SHARE), "quantiles after so many rounds, of the first trips"),
        "ruined": Variable(_STOP, "share of those trips that are ruined by then"),
    },
    settings=("seed", "confidence", "trips", "rounds", "unit", "spots", "others", "penetration"),
)


# The fan of many trips, as rows and as a picture.


def _draw_fan(figure: Figure, trips: xr.Dataset) -> None:
    bankroll, rounds = trips.attrs.get("bankroll"), trips["round"].values
    heights = [3] if bankroll is None else [3, 1]
    figure.set_size_inches(7, 1.5 + sum(heights))
    panels: Any = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)
    fan, ruin = panels[0, 0], panels[-1, 0]
    bets = ramp_in_dollars(trips.attrs.get("ramp", FLAT), trips.attrs["unit"])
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


VIEWS = (Views(TRIP, not_yet, not_yet, {".csv": csv_along("share"), **pictures(_draw_fan)}),)
