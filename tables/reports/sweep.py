"""A sweep as a CSV with a row for each game, or as a page with a control for each rule."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from ..game.rules import Rules, rules_from_json
from ..lazy import pd, xr
from ..registry import Views, not_yet
from ..results.kinds import SWEEP, insured_ev
from ..write.charts.page import sweep_page
from ..write.formats import csv_bytes


class Game(NamedTuple):
    """One game of a sweep, and what a round of it is worth."""

    rules: Rules
    ev: float
    stderr: float
    insured_ev: float


def games_in(sweep: xr.Dataset) -> Iterator[Game]:
    """The sweep's games, the last rule varying fastest."""
    rules = map(rules_from_json, sweep.rules.values.flat)
    figures = sweep.round_ev.values.flat, sweep.round_stderr.values.flat, insured_ev(sweep).flat
    return map(Game, rules, *figures)


def _csv(sweep: xr.Dataset) -> bytes:
    varied = list(map(str, sweep.round_ev.dims))
    rows = (
        [*(_field(rules, name) for name in varied), ev, stderr, -ev, str(rules), insured]
        for rules, ev, stderr, insured in games_in(sweep)
    )
    header = [*varied, "ev", "stderr", "house_edge", "rules", "insured_ev"]
    return csv_bytes(pd.DataFrame(rows, columns=header, dtype=object))


def _field(rules: Rules, name: str) -> Any:
    # A spreadsheet would take 3:2 for a time, 9-11 for a date, and 4,4,4 for a number.
    if name == "blackjack_pays":
        return float(rules.blackjack_pays)
    if name == "shoe":
        return " ".join(map(str, rules.shoe or ()))
    if name == "double":
        return rules.double.replace("-", " to ", 1).replace("-", " ")
    return getattr(rules, name)


VIEWS = (Views(SWEEP, not_yet, not_yet, {".csv": _csv, ".html": sweep_page}),)
