"""`bjlab trip`."""

import math
from typing import Any

from ...sim.runtime.batches import Runner
from ...sim.runtime.estimates import CONFIDENCE
from ...solver.counting.sources import Settings, resolve_game
from ...solver.simulating import on_each
from ...solver.strategy import BASIC
from ...solver.trips import play_trips, size_trips
from ...tables.counting.betting import FLAT
from ...tables.counting.labels import ramp_in_dollars
from ...tables.counting.labels import seats_and_wonging as seats
from ...tables.lazy import Dataset
from ...tables.trips import TRIP
from ...tables.write.labels import dollars, short_percent
from .. import outputs
from ..options import (
    LONG_RUN,
    NO_RULES,
    Count,
    Json,
    LongRunOptions,
    Number,
    Outputs,
    RuleOptions,
    StrategyName,
)
from ..sheet_options import AS_FOUND, SheetOptions
from ..terminal.results import dealing, fields_of, heading, play_of
from ..terminal.screen import columns, facts, print_json, show
from .count.system_options import (
    NO_SYSTEM,
    NO_WONGING,
    Indices,
    RampText,
    SystemOptions,
    WongingOptions,
)

_OR_NULL = ("bankroll", "ramp", "indices", "insurance", "tags")
_OF_THE_SYSTEM = ("system", "rounding", "deck_estimate")
_BY_SHARE = ("quantiles", "quantiles_low", "quantiles_high")


def command(
    *,
    rounds: Count | None = None,
    hours: Number | None = None,
    rounds_per_hour: Number | None = None,
    unit: Number | None = None,
    bankroll: Number | None = None,
    strategy: StrategyName = BASIC,
    indices: Indices = None,
    ramp: RampText | None = None,
    spots: Count | None = None,
    others: Count | None = None,
    penetration: Number | None = None,
    trips: Count | None = None,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    counting: SystemOptions = NO_SYSTEM,
    wonging: WongingOptions = NO_WONGING,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Play many trips, for what one may win or cost, and its risk of ruin.

    Args:
        rounds: In a trip, those sat out, watched or walked included.
        hours: In place of --rounds. [default: 4]
        rounds_per_hour: The pace. [default: 100, or fewer with more seats]
        unit: The dollars in a bet of 1, on each spot. [default: 1]
        bankroll: In dollars. A trip ends when they no longer cover one unit. [default: no limit]
        ramp: The units bet from each count up, as in 0:1,2:4,4:12.
            Or a .nc file from `count bet`, with its game, indices and money. [default: flat]
        spots: Your hands in a round, each with the bet. [default: 1]
        others: Basic players ahead of you, in 7 seats. [default: 0]
        penetration: The share dealt. [default: 0.75, or the file's]
        trips: How many to play. [default: 100,000, or fewer if long]
        confidence: Of the intervals.
        output: .png, .svg or .pdf for the fan of bankrolls, or .csv or .nc. May be repeated.
    """
    asked = Settings(
        rules=game,
        system=None if counting == NO_SYSTEM else counting,
        penetration=penetration,
        spots=spots,
        others=others,
        unit=unit,
        bankroll=bankroll,
        rounds_per_hour=rounds_per_hour,
        **vars(wonging),
    )
    resolved = resolve_game(asked, *reading.apply_to_either(strategy, indices), ramp)
    outputs.prepare(TRIP.name, output, inputs=[indices, strategy, ramp])
    size = size_trips(resolved, rounds, hours, trips)
    with run.working("Playing trips") as run_options:
        result = play_trips(resolved, size, confidence, Runner(**run_options))
    with outputs.writing(result, output):
        if json:
            fields = fields_of(result, or_null=_OR_NULL, without=_OF_THE_SYSTEM)
            quantiles = {name: result[name].to_series().to_dict() for name in _BY_SHARE}
            return print_json(resolved.rules, strategy=strategy, **fields, **quantiles)
        return show(facts(_setting(result, strategy)), "", _estimates(result))


def _setting(result: Dataset, strategy: str) -> dict[str, str]:
    made = result.attrs
    bets = ramp_in_dollars(made.get("ramp", FLAT), made["unit"])
    hours = f"{round(_hours(result), 2):,g} h at {round(made['rounds_per_hour'], 1):g} an hour"
    return heading(result) | {
        "Strategy": play_of(result, strategy),
        "Bets": bets + on_each(made["spots"]),
        "Bankroll": dollars(made["bankroll"]) if "bankroll" in made else "no limit",
        "A trip": f"{made['rounds']:,} rounds ({hours}), {seats(result)}",
        "Dealt": f"{made['trips']:,} trips, {dealing(result)}",
    }


def _estimates(result: Dataset) -> Any:
    def interval(name: str) -> list[Any]:
        return [result[name + end].values for end in ("", "_low", "_high")]

    rows = {
        "Mean result": map(_signed, interval("mean")),
        "Mean per hour": (_signed(mean / _hours(result)) for mean in interval("mean")),
        "SD": (dollars(sd, cents=True) for sd in interval("sd")),
        "Ends behind": map(_chance, interval("behind")),
    }
    if "bankroll" in result.attrs:
        rows["Ruined"] = map(_chance, interval("ruin"))
    for share, *figures in zip(result["share"].values, *interval("quantiles"), strict=True):
        rows[f"{share:.0%} end at or below"] = map(_signed, figures)
    header = ["", "Estimate", f"{short_percent(result.confidence)} interval: from", "to"]
    return columns(header, ([name, *figures] for name, figures in rows.items()))


def _hours(result: Dataset) -> float:
    return result.attrs["rounds"] / result.attrs["rounds_per_hour"]


def _signed(amount: float) -> str:
    if math.isnan(amount):
        return "unknown"
    return ("+" if amount >= 0.005 else "") + dollars(amount, cents=True)


def _chance(share: float) -> str:
    return f"{share:.2%}" if share >= 0.001 else f"{share:.4%}"
