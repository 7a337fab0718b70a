"""A run through whole shoes: its report, its JSON, and what a round pays as rows and a picture."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from ..errors import InputError
from ..lazy import xr
from ..registry import Views
from ..results.kinds import SHARES, SHOES
from ..results.rows import fields_of, records, signed
from ..results.schema import rules_of
from ..write.formats import csv_along, pictures
from ..write.labels import (
    counted,
    covariance_fact,
    edge_in_words,
    rounds_dealt,
    rules_in_brief,
    seats,
    simulated_ev,
    strategy_in_words,
)
from ..write.palette import GOLD, NAVY, RUST
from ..write.report.document import Report
from ..write.report.parts import Block, Facts, Grid, number

if TYPE_CHECKING:
    from matplotlib.figure import Figure

# The least share of rounds that a net result needs to be listed, drawn and labelled
_LEAST_LISTED = 1e-3
_LEAST_DRAWN = 1e-4
_LEAST_LABELLED = 0.02

# JSON has these keys even when the run lacks them.
_OR_NULL = (
    "adjusted_ev",
    "adjusted_stderr",
    "covariance",
    "covariance_stderr",
    "penetration",
    "rounds_per_shoe",
)


def _report(run: xr.Dataset) -> Report:
    facts = {
        "Rules": rules_in_brief(rules_of(run)),
        "Strategy": strategy_in_words(run),
        "Table": seats(run),
        "Dealt": rounds_dealt(run, run.rounds.item()),
        **_ev_facts(run),
        "SD per round": f"{run.sd.item():.4f} bets",
        **covariance_fact(run, "covariance"),
    }
    shares = [number(share, ".2%") for share in run.share.values]
    events = Grid([event.capitalize() for event in SHARES], [shares], left=0)
    blocks = [_answer(run), Facts(facts), events, *_payoff_blocks(run)]
    return Report("Play through whole shoes", blocks)


def _answer(run: xr.Dataset) -> str:
    ev = run.get("adjusted_ev", run.ev).item() / run.attrs["spots"]
    half_width = (run.get("adjusted_ci_high", run.ci_high).item() / run.attrs["spots"]) - ev
    answer = f"Judging by {counted(run.rounds.item(), 'round')}, {edge_in_words(ev)}."
    if 0 < half_width < abs(ev):  # There is an interval, and it excludes zero.
        return answer
    return f"{answer} It takes more rounds to be sure who has the edge."


def _ev_facts(run: xr.Dataset) -> dict[str, str]:
    plain = simulated_ev(run.ev.item(), (run.ci_high - run.ev).item(), run.confidence)
    if "adjusted_ev" not in run:
        return {"EV per round": plain}
    half_width = (run.adjusted_ci_high - run.adjusted_ev).item()
    adjusted = simulated_ev(run.adjusted_ev.item(), half_width, run.confidence)
    return {"EV per round": f"{adjusted}, with luck taken out", "Plain mean": plain}


def _payoff_blocks(run: xr.Dataset) -> list[Block]:
    if "payoff_share" not in run:
        return []
    payoffs = records(run, "payoff")
    rows = [
        (
            signed(row["payoff"]),
            number(row["payoff_share"], ".4%"),
            number(row["payoff_stderr"], ".4%"),
        )
        for row in payoffs
        if row["payoff_share"] >= _LEAST_LISTED
    ]
    grid = Grid(["Net result", "Rounds", "Standard error"], rows, left=0)
    if len(rows) == len(payoffs):
        return [grid]
    return [grid, "Rarer results are not listed here; --json and a .csv have them all."]


def _json_fields(run: xr.Dataset) -> dict[str, Any]:
    payoffs = records(run, "payoff")
    return fields_of(run, or_null=_OR_NULL) | {
        "shares": dict(zip(SHARES, run.share.values, strict=True)),
        "payoffs": {f"{row['payoff']:g}": row["payoff_share"] for row in payoffs},
        "payoffs_stderr": {f"{row['payoff']:g}": row["payoff_stderr"] for row in payoffs},
        "seconds": run.encoding.get("seconds"),
    }


def _with_payoffs(run: xr.Dataset) -> xr.Dataset:
    if "payoff_share" not in run:
        raise InputError("this run has no shares by net result: simulate it again")
    return run


def _payoffs_csv(run: xr.Dataset) -> bytes:
    return csv_along("payoff")(_with_payoffs(run))


def _draw_payoffs(figure: Figure, run: xr.Dataset) -> None:
    shares = _with_payoffs(run)["payoff_share"]
    drawn = shares[shares.values >= _LEAST_DRAWN]
    payoffs = drawn["payoff"].values
    rounds = run["rounds"].item()
    figure.set_size_inches(7, 4.2)
    setting = f"{seats(run)}, {counted(rounds, 'round')}"
    figure.suptitle(f"{rules_in_brief(rules_of(run))}\n{setting}", size=10, wrap=True)
    axes = figure.add_subplot()
    colours = np.select([payoffs < 0, payoffs > 0], [RUST, NAVY], GOLD).tolist()
    width = 0.8 * max(0.1, np.diff(payoffs).min(initial=0.5))
    bars = axes.bar(payoffs, 100 * drawn.values, width, color=colours)
    labels = [f"{100 * share:.1f}" if share >= _LEAST_LABELLED else "" for share in drawn.values]
    axes.bar_label(bars, labels, size=7, padding=2, rotation=90 if len(payoffs) > 20 else 0)
    axes.set(title="What a round pays", xlabel="Net result, in bets", ylabel="% of rounds")
    axes.locator_params(axis="x", integer=True, nbins=16)
    axes.margins(y=0.1)


VIEWS = (Views(SHOES, _report, _json_fields, {".csv": _payoffs_csv, **pictures(_draw_payoffs)}),)
