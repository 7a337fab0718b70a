"""A chart as rows of text, which `read_chart` reads back, and a table's values as tidy rows.

Rows are labelled `pair 8` and not `8,8` or `8-8`, which spreadsheets take for a number or a date.
"""

from __future__ import annotations

from ...game.rules import rules_in_words
from ...lazy import pd, xr
from ...results.schema import rules_of
from ...strategy.cells import HANDS
from ...strategy.chart import Chart, spelled_out
from ..formats import csv_bytes
from .captions import title_of
from .compact import NO_PLAY
from .layout import Layout, Panel, table_layout

CORNER = "Hand"


def chart_csv(dataset: xr.Dataset) -> bytes:
    """Write every row of a chart, since a CSV has no legend to explain a briefer form."""
    chart = Chart(dataset.play)
    usual = chart.plays[: len(HANDS)]
    added = spelled_out(chart, chart.hands)[len(HANDS) :]
    rows = zip(chart.hands, [*usual, *added], strict=True)
    cells = [[hand, *(play or NO_PLAY for play in row)] for hand, row in rows]
    return csv_bytes(pd.DataFrame(cells, columns=[CORNER, *chart.upcards]))


def markdown(dataset: xr.Dataset) -> bytes:
    """Write a chart under its rules, with its legend and footer."""
    rules = rules_of(dataset)
    layout = table_layout(dataset, mark_ties=False)
    paragraphs = [
        f"# {title_of(rules)}",
        f"Rules: `{rules}`",
        " ".join(f"{phrase}." for phrase in rules_in_words(rules)),
        *(_markdown_table(layout, panel) for panel in layout.panels),
        "\n".join(f"- `{code.written}`: {meaning}" for code, meaning in layout.keys.items()),
        *layout.footer,
    ]
    return ("\n\n".join(paragraphs) + "\n").encode()


def value_rows(table: xr.Dataset) -> pd.DataFrame:
    """List a row for each legal action of each cell that the shoe can deal."""
    values = table[["ev", "stderr", "ci_low", "ci_high", "trials", "play", "tie"]]
    rows = values.reset_coords(drop=True).to_dataframe(["hand", "upcard", "action"])
    return rows.dropna(subset="ev").reset_index()


def values_csv(table: xr.Dataset) -> bytes:
    return csv_bytes(value_rows(table))


def _markdown_table(layout: Layout, panel: Panel) -> str:
    lines = [line for block in layout.blocks_in(panel) for line in block.lines]
    width = max(len(line.label) for line in lines)
    alignment = [":".ljust(width, "-"), *(":-:" for _ in panel.heads)]
    plays = ([line.label, *(code.written for code in line.codes)] for line in lines)
    rows = [[CORNER, *panel.heads], alignment, *plays]
    padded = ([label.ljust(width), *(f"{code:3}" for code in codes)] for label, *codes in rows)
    title = f"## {panel.title}\n\n" if panel.title else ""
    return title + "\n".join(f"| {' | '.join(cells)} |" for cells in padded)
