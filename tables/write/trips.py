"""The fan of many trips, as rows and as a picture."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

from ..lazy import xr
from ..results.kinds.trip import TRIP
from ..results.schema import rules_of
from ..strategy.counting.ramps import FLAT, Ramp
from .formats import Views, csv_along, not_yet, pictures
from .labels import dollars, ramp_in_dollars, seats
from .palette import NAVY, RUST

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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


VIEWS = (Views(TRIP, not_yet, not_yet, {".csv": csv_along("share"), **pictures(_draw_fan)}),)
