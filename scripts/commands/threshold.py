"""`bjlab threshold`."""

from __future__ import annotations

from itertools import pairwise
from typing import Any

import numpy as np
from rich.columns import Columns
from rich.table import Table

from ...sim.runtime.estimates import CONFIDENCE
from ...solver import threshold
from ...solver.studies.thresholds import BET, DECKS, SHOES, AceScoring
from ...tables.lazy import xr
from ...tables.studies.kinds import THRESHOLD
from ...tables.studies.reports import decimals, histogram, plus_or_minus
from ...tables.write.labels import short_percent
from .. import outputs
from ..options import LOCAL_RUN, Count, Json, Number, Outputs, RunOptions
from ..terminal.results import print_result
from ..terminal.screen import columns, facts, show

_QUARTILES = ("minimum", "first_quartile", "median", "third_quartile", "maximum")
_MOST_BARS = 14
_LONGEST_BAR = 40


def command(
    *,
    stand_at: Count | None = None,
    experiments: Count | None = None,
    shoes: Count = SHOES,
    decks: Count = DECKS,
    bet: Number = BET,
    ace_scoring: AceScoring = "correct",
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    run: RunOptions = LOCAL_RUN,
) -> None:
    """Find the best total to stand at in the classroom game, with the dealer's cards unseen.

    Args:
        stand_at: Study this one total. [default: sweep 11 to 20]
        experiments: How many to run. [default: 1000, or for a sweep enough to tell the best]
        shoes: Shoes in an experiment.
        decks: Decks in a shoe, which is dealt to its last card.
        bet: Dollars a round.
        ace_scoring: topor counts aces as the code of James Topor's article does, A,A as 22.
        confidence: Of each interval, and of the verdict.
        output: .csv, .nc, .png, .svg or .pdf. May be repeated.
    """
    size = {"experiments": experiments, "shoes": shoes, "decks": decks}
    outputs.prepare(THRESHOLD.name, output)
    with run.working("Dealing") as how:
        study = threshold(
            stand_at, bet=bet, ace_scoring=ace_scoring, confidence=confidence, **size, **how
        )
    with outputs.writing(study, output):
        if json:
            rows = [_row_fields(study, total) for total in study.stand_at.values]
            sizes = {"experiments": study.sizes["experiment"], "shoes": study.sizes["shoe"]}
            return print_result(study, **sizes, rows=rows)
        summary = {
            "Game": f"classroom, {decks}D, ${bet:g} a round, ace scoring: {ace_scoring}",
            "Dealt": f"{study.sizes['experiment']:,} × {shoes:,} shoes, seed {study.seed}",
        }
        show(facts(summary), "")
        if study.stderr.isnull().any():
            show("These are too few shoes for an interval.", "")
        return _show_sweep(study) if stand_at is None else _show_one(study)


def _show_sweep(study: xr.Dataset) -> None:
    header = ["Stand at", "$ per shoe", "$ per round", "$ per shoe behind the best"]
    rows = [study.sel(stand_at=total) for total in study.stand_at.values]
    lines = ([str(row.stand_at.item()), *_winnings(row), _shortfall(row)] for row in rows)
    best, runner_up = study.stand_at.sortby(study.shortfall).values[:2]
    level = short_percent(study.confidence)
    verdict = (
        f"Best per shoe: stand at {best}, clear of {runner_up} and the rest at {level} confidence."
        if study.separated
        else f"Best per shoe so far: stand at {best}, but it is too close to call.\n"
        "Give more --experiments or --shoes."
    )
    note = f"Intervals are at {level}. Those of the last column are paired, and hold all at once."
    show(columns(header, lines), "", note, verdict)


def _show_one(study: xr.Dataset) -> None:
    row, level = study.squeeze("stand_at"), f"({short_percent(study.confidence)} confidence)"
    per_shoe, per_round = _winnings(row)
    dollars = f"+z.{decimals(study)}f"
    quartiles = [format(x, dollars) for x in np.insert(row.quartiles.values, 3, row.per_shoe)]
    header = ["Minimum", "1st quartile", "Median", "Mean", "3rd quartile", "Maximum"]
    show(
        f"The first experiment, standing at {row.stand_at.item()}, in dollars shoe by shoe:",
        Columns([f"{x:+.10g}" if x else "0" for x in row.first_experiment.values], padding=(0, 2)),
        f"Its mean is {row.experiment_mean[0].item():{dollars}} per shoe.",
        "",
        "The means of all the experiments, in dollars per shoe:",
        columns(header, [quartiles], left=0),
        "",
        _bars(study),
        "",
        facts({"$ per shoe": f"{per_shoe} {level}", "$ per round": f"{per_round} {level}"}),
    )


def _winnings(row: xr.Dataset) -> tuple[str, str]:
    return (
        plus_or_minus(row.per_shoe.item(), row.margin.item(), decimals(row) + 1),
        plus_or_minus(row.per_round.item(), row.per_round_margin.item(), decimals(row) + 2),
    )


def _shortfall(row: xr.Dataset) -> str:
    gap = plus_or_minus(row.shortfall.item(), row.shortfall_margin.item(), decimals(row) + 1)
    return "best" if row.stand_at == row.best else gap.removeprefix("+")


def _bars(study: xr.Dataset) -> Table:
    counts, edges = histogram(study, _MOST_BARS)
    bars = ("#" * round(_LONGEST_BAR * count / counts.max()) for count in counts)
    ends = [f"{edge:+z.{decimals(study)}f}" for edge in edges]
    spans = (f"{low} to {high:>{max(map(len, ends))}}" for low, high in pairwise(ends))
    table = columns([""] * 3, zip(spans, map("{:,}".format, counts), bars, strict=True), 0)
    table.columns[-1].justify = "left"
    return table


def _row_fields(study: xr.Dataset, total: int) -> dict[str, Any]:
    row = study.sel(stand_at=total)
    return {
        "stand_at": total,
        **{str(name): row[name] for name in study if study[name].dims == ("stand_at",)},
        **dict(zip(_QUARTILES, row.quartiles, strict=True)),
        "first_experiment": row.first_experiment,
    }
