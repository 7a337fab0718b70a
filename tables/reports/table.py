"""A table as a report, as JSON, and as a sheet to edit, a card to print or a page to share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..lazy import xr
from ..registry import Views
from ..results.intervals import half_width_of
from ..results.kinds import TABLE, has_insurance, insured_ev
from ..results.rows import seed_of
from ..results.schema import rules_of
from ..strategy.cells import HANDS, UPCARDS
from ..write.charts.captions import count_trials, is_exact, title_of
from ..write.charts.card import draw_card
from ..write.charts.layout import panels_of, table_layout
from ..write.charts.page import page
from ..write.charts.sheets import chart_csv, markdown, value_rows, values_csv
from ..write.formats import Formats, pictures
from ..write.labels import (
    digits_for,
    edge_in_words,
    percent,
    rules_in_brief,
    short_percent,
    simulated_ev,
)
from ..write.report.document import Report
from ..write.report.parts import Block, Facts, Grid, Heading, number

_EXACT_DECIMALS = 12


def _report(table: xr.Dataset) -> Report:
    rules = rules_of(table)
    ev = insured_ev(table).item()
    facts = {"Rules": rules_in_brief(rules), "EV per round": _ev_in_words(table, ev)}
    if has_insurance(table):
        facts["EV per round"] += ", with insurance"
        facts["Plays alone"] = f"{_ev_in_words(table, table.round_ev.item())}, without insurance"
    if not is_exact(table):
        facts["Method"] = f"{count_trials(table):,} targeted trials, seed {table.attrs.get('seed')}"
    answer = f"Play by this chart, and {edge_in_words(ev)}."
    return Report(title_of(rules), [answer, table_layout(table), Facts(facts)])


def _ev_in_words(table: xr.Dataset, ev: float) -> str:
    """Write a round's EV with the table's interval. It is called exact only if the method is."""
    confidence = table.attrs["confidence"]
    half_width = half_width_of(table.round_stderr.item(), confidence)
    if is_exact(table) and half_width == 0:
        return f"{percent(ev, 4)} (exact)"
    return simulated_ev(ev, half_width, confidence)


def _report_with_values(table: xr.Dataset) -> Report:
    summary = _report(table)
    return replace(summary, blocks=[*summary.blocks, *_value_blocks(table)])


def _value_blocks(table: xr.Dataset) -> Iterator[Block]:
    """Yield a grid of every action's value, for each panel of the chart."""
    decimals = _EXACT_DECIMALS
    if table.trials.any():
        typical_half_width = (table.ci_high - table.ev).median().item()
        decimals = 2 + digits_for(typical_half_width)  # It counts a percentage's decimals.
    for panel in panels_of(rules_of(table)):
        if panel.title:
            yield Heading(panel.title)
        in_panel = table.isel(upcard=list(panel.columns)).assign_coords(upcard=list(panel.heads))
        yield _value_grid(in_panel, f"+z.{decimals}f")


def _value_grid(table: xr.Dataset, spec: str) -> Grid:
    rows = []
    previous_cell = None
    for value in value_rows(table).to_dict("records"):
        cell = f"{value['hand']} v {value['upcard']}"
        play = f"{value['play']}*" if value["tie"] else value["play"]
        labels = ["", ""] if cell == previous_cell else [cell, play]
        interval = "exact"
        if value["trials"]:
            interval = f"{value['ci_low']:{spec}} to {value['ci_high']:{spec}}"
        figures = [number(value["ev"], spec), interval, number(value["trials"], ",")]
        rows.append([*labels, value["action"], *figures])
        previous_cell = cell
    interval_title = f"{short_percent(table.confidence)} interval"
    return Grid(["Cell", "Play", "Action", "EV", interval_title, "Trials"], rows, left=3)


def _json_fields(table: xr.Dataset) -> dict[str, Any]:
    hands = table.hand.values.tolist()
    columns = table.upcard.values.tolist()
    return {
        "method": table.attrs["method"],
        "seed": seed_of(table),
        "confidence": table.attrs["confidence"],
        "ev": table.round_ev,
        "stderr": table.round_stderr,
        "insured_ev": insured_ev(table).item(),
        "chart": nested_by_cell(table.play.values, hands, columns),
        "ties": cells_where(table.tie.values, hands, columns),
    }


def _json_fields_with_values(table: xr.Dataset) -> dict[str, Any]:
    values = value_rows(table).drop(columns=["play", "tie"]).to_dict("records")
    return _json_fields(table) | {"values": values}


def nested_by_cell(
    entries: np.ndarray, hands: Sequence[str] = HANDS, columns: Sequence[str] = UPCARDS
) -> dict[str, dict[str, Any]]:
    """Turn `entries[row, column]` into JSON's `{hand: {upcard: entry}}`."""
    return {
        hand: dict(zip(columns, row, strict=True)) for hand, row in zip(hands, entries, strict=True)
    }


def cells_where(
    is_marked: np.ndarray, hands: Sequence[str] = HANDS, columns: Sequence[str] = UPCARDS
) -> list[dict[str, str]]:
    """List the cells for which `is_marked[row, column]` is true, as JSON names them."""
    places: list[list[int]] = np.argwhere(is_marked).tolist()
    return [{"hand": hands[row], "upcard": columns[column]} for row, column in places]


def _workbook(dataset: xr.Dataset) -> bytes:
    from ..write.charts.workbook import workbook  # openpyxl is slow to import.

    return workbook(dataset)


# These need only `play` and the rules, so they serve any dataset that has a chart.
CHART_FORMATS: Formats = {".csv": chart_csv, ".md": markdown, ".xlsx": _workbook}

_FILES = CHART_FORMATS | {".html": page} | pictures(draw_card)
_WITH_VALUES = Views(
    TABLE, _report_with_values, _json_fields_with_values, _FILES | {".csv": values_csv}
)
VIEWS = (Views(TABLE, _report, _json_fields, _FILES, _WITH_VALUES),)
