"""A solved table, on the screen or as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from rich.text import Text

from ...sim.runtime.estimates import z_score
from ...tables import rules_of
from ...tables.lazy import xr
from ...tables.results.kinds import has_insurance, insured_ev
from ...tables.strategy.cells import HANDS, UPCARDS
from ...tables.write.charts.captions import count_trials, is_exact
from ...tables.write.charts.layout import table_layout
from ...tables.write.charts.panels import Panel, panels_of
from ...tables.write.charts.sheets import value_rows
from ...tables.write.labels import digits_for, percent, short_percent, simulated_ev
from .grid import MARK, chart_view
from .screen import console, facts, seed_of, show


def table_ev(table: xr.Dataset, *, insured: bool = False) -> str:
    """The EV of a round, which is called exact only if the method is."""
    ev = insured_ev(table).item() if insured else table.round_ev.item()
    confidence = table.attrs["confidence"]
    reach = z_score(1 - confidence) * table.round_stderr.item()
    if is_exact(table) and reach == 0:
        figure = f"{percent(ev, 4)} (exact)"
    else:
        figure = simulated_ev(ev, reach, confidence)
    if not has_insurance(table):
        return figure
    return f"{figure}, {'with' if insured else 'without'} insurance"


def show_table(table: xr.Dataset) -> None:
    simulated = not is_exact(table)
    summary = {"Rules": str(rules_of(table)), "EV per round": table_ev(table, insured=True)}
    if has_insurance(table):
        summary["Plays alone"] = table_ev(table)
    if simulated:
        trials = count_trials(table)
        summary["Method"] = f"{trials:,} targeted trials, seed {table.attrs.get('seed')}"
    show(chart_view(table_layout(table)), "", facts(summary))


def show_values(table: xr.Dataset) -> None:
    # A percentage has two decimals fewer.
    reach = (table.ci_high - table.ev).median().item()
    digits = 2 + digits_for(reach) if table.trials.any() else 12
    for panel in panels_of(rules_of(table)):
        _show_values_in(table, panel, digits)


def _show_values_in(table: xr.Dataset, panel: Panel, digits: int) -> None:
    own = table.isel(upcard=list(panel.columns)).assign_coords(upcard=list(panel.heads))
    rows: Iterable[Any] = value_rows(own).itertuples()
    lines, last_cell = [], None
    for row in rows:
        cell = f"{row.hand} v {row.upcard}"
        label = ["", ""] if cell == last_cell else [cell, f"{row.play}{MARK if row.tie else ''}"]
        ends = f"{row.ci_low:+.{digits}f} to {row.ci_high:+.{digits}f}" if row.trials else "exact"
        lines.append([*label, row.action, f"{row.ev:+z.{digits}f}", ends, f"{row.trials:,}"])
        last_cell = cell
    interval = f"{short_percent(table.confidence)} interval"
    header, *body = _aligned([["Cell", "Play", "Action", "EV", interval, "Trials"], *lines], left=3)
    title = [Text(panel.title, style="bold underline")] if panel.title else []
    console().print(
        "", *title, Text(header, style="bold"), "\n".join(body), sep="\n", soft_wrap=True
    )


def table_fields(table: xr.Dataset, *, values: bool = False) -> dict[str, Any]:
    """A table for `--json`."""
    hands, columns = table.hand.values.tolist(), table.upcard.values.tolist()
    fields = {
        "method": table.attrs["method"],
        "seed": seed_of(table),
        "confidence": table.attrs["confidence"],
        "ev": table.round_ev,
        "stderr": table.round_stderr,
        "insured_ev": insured_ev(table).item(),
        "chart": by_cell(table.play.values, hands, columns),
        "ties": cells_where(table.tie.values, hands, columns),
    }
    if values:
        fields["values"] = value_rows(table).drop(columns=["play", "tie"]).to_dict("records")
    return fields


def cells_where(
    marked: np.ndarray, hands: Sequence[str] = HANDS, columns: Sequence[str] = UPCARDS
) -> list[dict[str, str]]:
    places: list[list[int]] = np.argwhere(marked).tolist()
    return [{"hand": hands[row], "upcard": columns[column]} for row, column in places]


def by_cell(
    grid: np.ndarray, hands: Sequence[str] = HANDS, columns: Sequence[str] = UPCARDS
) -> dict[str, dict[str, Any]]:
    return {
        hand: dict(zip(columns, row, strict=True)) for hand, row in zip(hands, grid, strict=True)
    }


def _aligned(rows: list[list[str]], left: int) -> list[str]:
    """As `screen.columns` has them, which would take seconds over a table's thousands of values."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    specs = [f"{'<' if place < left else '>'}{width}" for place, width in enumerate(widths)]
    return ["  ".join(map(format, row, specs)) for row in rows]
