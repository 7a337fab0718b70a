"""The result of many trips: its variables, its report, and the fan of bankrolls.

Money is in dollars, or in whatever the unit was given in.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .counting.betting import FLAT
from .counting.labels import (
    counter_fields,
    game_facts,
    on_each,
    play_in_words,
    ramp_in_dollars,
    seats_and_wonging,
)
from .lazy import xr
from .registry import Views
from .results.schema import Kind, Variable, rules_of
from .write.formats import csv_along, pictures
from .write.labels import dealing, dollars, rules_in_brief, short_percent
from .write.palette import NAVY, RUST
from .write.report.document import Report
from .write.report.parts import Entry, Facts, Grid, Number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ON_CREDIT = (
    "A loss can pass the bankroll, because a trip's last hand may still be doubled, split or "
    "insured, on credit."
)
_OPACITY_BY_TAIL = {0.01: 0.12, 0.05: 0.28, 0.25: 0.5}  # The share that a band omits at each end

_SHARE = ("share",)
_ROUND = ("round",)


def _estimate(name: str, description: str) -> dict[str, Variable]:
    """Declare a figure with its standard error and its interval."""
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
        "fan": Variable((*_ROUND, *_SHARE), "quantiles after so many rounds, of the first trips"),
        "ruined": Variable(_ROUND, "share of those trips that are ruined by then"),
    },
    settings=("seed", "confidence", "trips", "rounds", "unit", "spots", "others", "penetration"),
)


def _report(trips: xr.Dataset) -> Report:
    blocks = [_answer(trips), Facts(_facts(trips)), _estimates(trips)]
    return Report("What a trip may win or cost", blocks)


def _answer(trips: xr.Dataset) -> str:
    mean = trips["mean"].item()
    verb = "win" if mean > 0 else "lose"
    answer = f"On average you can expect to {verb} {dollars(abs(mean), cents=True)} on this trip"
    low, high = trips["mean_low"].item(), trips["mean_high"].item()
    if low < 0 < high:
        answer += (
            f", though that average may be from {_signed_dollars(low)} to {_signed_dollars(high)}"
        )
    answer += f". You end behind on {_share_of_trips(trips['behind'].item())}"
    if "bankroll" not in trips.attrs:
        return f"{answer}. Give a bankroll to see how often it all goes."
    bankroll = dollars(trips.attrs["bankroll"])
    ruin = trips["ruin"].item()
    answer += f", and lose the whole {bankroll} on {_share_of_trips(ruin)}."
    return f"{answer} {_ON_CREDIT}" if ruin else answer


def _share_of_trips(share: float) -> str:
    """Round a share for a sentence, but never so far that it seems none or all."""
    if share == 0:
        return "none of the trips played"
    return f"{share:.0%} of trips" if 0.01 <= share <= 0.99 else f"{100 * share:.4g}% of trips"


def _facts(trips: xr.Dataset) -> dict[str, str]:
    settings = trips.attrs
    pace = round(settings["rounds_per_hour"], 1)
    hours = f"{round(_hours(trips), 2):,g} h at {pace:g} an hour"
    return game_facts(trips) | {
        "Strategy": play_in_words(trips),
        "Bets": _bets_in_words(trips) + on_each(settings["spots"]),
        "Bankroll": dollars(settings["bankroll"]) if "bankroll" in settings else "no limit",
        "A trip": f"{settings['rounds']:,} rounds ({hours}), {seats_and_wonging(trips)}",
        "Dealt": f"{settings['trips']:,} trips, {dealing(trips)}",
    }


def _estimates(trips: xr.Dataset) -> Grid:
    hourly = trips[["mean", "mean_low", "mean_high"]] / _hours(trips)
    rows = [
        ["Mean result", *_with_interval(trips, "mean", _signed_dollars)],
        ["Mean per hour", *_with_interval(hourly, "mean", _signed_dollars)],
        ["SD", *_with_interval(trips, "sd", lambda sd: dollars(sd, cents=True))],
        ["Ends behind", *_with_interval(trips, "behind", _chance)],
    ]
    if "bankroll" in trips.attrs:
        rows.append(["Ruined", *_with_interval(trips, "ruin", _chance)])
    for share in trips["share"].values:
        quantile = _with_interval(trips.sel(share=share), "quantiles", _signed_dollars)
        rows.append([f"{share:.0%} end at or below", *quantile])
    return Grid(["", "Estimate", f"{short_percent(trips.confidence)} interval: from", "to"], rows)


def _with_interval(trips: xr.Dataset, name: str, write: Callable[[float], str]) -> list[Entry]:
    """Write a figure, and then the two ends of its interval."""
    figures = (trips[name + end].item() for end in ("", "_low", "_high"))
    return ["unknown" if math.isnan(value) else Number(write(value), value) for value in figures]


def _bets_in_words(trips: xr.Dataset) -> str:
    return ramp_in_dollars(trips.attrs.get("ramp", FLAT), trips.attrs["unit"])


def _hours(trips: xr.Dataset) -> float:
    return trips.attrs["rounds"] / trips.attrs["rounds_per_hour"]


def _signed_dollars(amount: float) -> str:
    rounds_to_a_gain = amount >= 0.005
    return ("+" if rounds_to_a_gain else "") + dollars(amount, cents=True)


def _chance(share: float) -> str:
    return f"{share:.2%}" if share >= 0.001 else f"{share:.4%}"


def _json_fields(trips: xr.Dataset) -> dict[str, Any]:
    fields = counter_fields(
        trips,
        or_null=("bankroll", "ramp", "indices", "insurance", "tags"),
        without=("system", "rounding", "deck_estimate"),
    )
    for name in ("quantiles", "quantiles_low", "quantiles_high"):
        fields[name] = trips[name].to_series().to_dict()
    return fields


def _draw_fan(figure: Figure, trips: xr.Dataset) -> None:
    """Draw how bankrolls spread out round by round, and under that how many are ruined."""
    bankroll = trips.attrs.get("bankroll")
    rounds = trips["round"].values
    heights = [3] if bankroll is None else [3, 1]
    figure.set_size_inches(7, 1.5 + sum(heights))
    panels: Any = figure.subplots(len(heights), sharex=True, height_ratios=heights, squeeze=False)
    game = rules_in_brief(rules_of(trips))
    title = f"{game}\n{seats_and_wonging(trips)}\nBets: {_bets_in_words(trips)}"
    figure.suptitle(title, size=10, wrap=True)

    fan = panels[0, 0]
    money = trips["fan"] + (bankroll or 0)
    for tail, opacity in _OPACITY_BY_TAIL.items():
        low, high = (money.sel(share=end, method="nearest") for end in (tail, 1 - tail))
        label = f"{1 - 2 * tail:.0%} of trips"
        fan.fill_between(rounds, low, high, color=NAVY, alpha=opacity, linewidth=0, label=label)
    fan.plot(rounds, money.sel(share=0.5), color="#111111", label="Median")
    fan.axhline(bankroll or 0, color="#111111", linewidth=0.8, linestyle=":")
    fan.set(title="Net result" if bankroll is None else "Bankroll", xlim=(0, rounds[-1]))
    fan.yaxis.set_major_formatter(lambda amount, _: dollars(amount))
    fan.legend(loc="best", reverse=True)

    lowest = panels[-1, 0]
    if bankroll is not None:
        lowest.plot(rounds, 100 * trips["ruined"], color=RUST)
        lowest.set(title="Ruined by then", ylabel="% of trips", ylim=(0, None))
    lowest.set_xlabel("Rounds")


VIEWS = (Views(TRIP, _report, _json_fields, {".csv": csv_along("share"), **pictures(_draw_fan)}),)
