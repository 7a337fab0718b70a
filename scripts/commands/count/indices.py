"""`bjlab count indices`."""

import math
from typing import Any

from ....sim.engine.dealing import PENETRATION
from ....solver import find_indices
from ....solver.counting.indices import ROUNDS
from ....tables.counting.betting import FLAT
from ....tables.counting.kinds import INDICES
from ....tables.counting.reading import INSURANCE
from ....tables.counting.reports import index_records
from ....tables.lazy import Dataset
from ....tables.results.rows import records, signed
from ... import outputs
from ...options import LONG_RUN, NO_RULES, Count, Json, LongRunOptions, Number, Outputs, RuleOptions
from ...terminal.results import dealing, heading, print_result
from ...terminal.screen import columns, facts, show
from .system_options import NO_SYSTEM, RampText, SystemOptions

_TRIALS_PER_ROUND = 25  # A round of a survey takes about as long as so many trials of `solve`.
_HEADER = ["Hand", "At or above", "Below", "Index", "Break-even count", "Gain per 100"]
_KEY = (
    "The break-even count is unrounded, ± its standard error, widened for smoothing. Gains are in "
    "units per 100 rounds. S stand, H hit, D double, P split, R surrender; a small letter is the "
    "play where the first is not allowed."
)


def command(
    *,
    top: Count | None = None,
    penetration: Number = PENETRATION,
    ramp: RampText = FLAT,
    rounds: Count = ROUNDS,
    output: Outputs = (),
    json: Json = False,
    counting: SystemOptions = NO_SYSTEM,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Find the count at which each cell's best play changes, and rank the changes by their gain.

    Args:
        top: Keep only the best N. Insurance is always kept, and is not one of them.
        penetration: The share of the shoe before the cut card.
        ramp: Reckon the gains under these bets, as in 0:1,2:4,4:12. It moves no index.
        rounds: How many to deal, as in 1e8. Four times as many halve the errors.
        output: .nc or .csv, for `count simulate --indices`, or .pdf, .png or .svg for a card.
            May be repeated.
    """
    rules, system = game.resolve(), counting.resolve()
    outputs.prepare(INDICES.name, output)
    settings: dict[str, Any] = {"rounds": rounds, "penetration": penetration, "top": top}
    with run.working("Dealing") as how:
        found = find_indices(rules, system, ramp=ramp, **settings, **how)
    with outputs.writing(found, output):
        return print_indices(found) if json else _show(found)


def print_indices(found: Dataset) -> None:
    count = found["insurance"].item()
    insurance = None if math.isnan(count) else int(count)
    print_result(found, indices=records(found, "entry"), insurance=insurance)


def summary_of(found: Dataset) -> dict[str, str]:
    return heading(found) | {"Dealt": f"{found.attrs['rounds']:,} rounds, {dealing(found)}"}


def _show(found: Dataset) -> None:
    ramp = found.attrs["ramp"]
    summary = summary_of(found) | {"Bets": "flat" if ramp == FLAT else ramp}
    rows = list(map(_row, index_records(found)))
    if not rows:
        return show(facts(summary), "", "No index to list: try more --rounds, or a larger --top.")
    return show(facts(summary), "", columns(_HEADER, rows, left=3), "", _KEY)


def _row(entry: dict[str, Any]) -> tuple[str, ...]:
    cell = INSURANCE if entry["hand"] == INSURANCE else f"{entry['hand']} v {entry['upcard']}"
    crossing = ""
    if math.isfinite(entry["crossing"]):
        crossing = f"{entry['crossing']:+z.2f} ± {max(entry['stderr'], 0.01):.2f}"
    gain = f"{100 * entry['gain']:z.5f}"
    return cell, entry["play"], entry["below"], signed(entry["index"]), crossing, gain
