"""A `Chart` in a file or a notebook. It has plays, and perhaps rules, but no table's values."""

from __future__ import annotations

import numpy as np

from ..errors import InputError, warn
from ..game.rules import Rules, checked_rules, rules_to_json
from ..game.sights import sights_labelled, sights_of
from ..lazy import xr
from ..results.kinds import CELL
from ..results.schema import rules_of
from ..strategy.cells import hands_of
from ..strategy.chart import Chart, plays_in_rows, rules_made_for
from ..strategy.policy import rules_with_columns
from ..write.charts.captions import title_of
from ..write.charts.card import draw_card
from ..write.charts.layout import chart_layout, unruled_layout
from ..write.formats import Formats, pictures
from ..write.labels import rules_in_brief
from ..write.report.document import Report
from ..write.report.parts import Facts
from ..write.templates import template
from .table import CHART_FORMATS


def chart_report(chart: Chart, rules: Rules | None) -> Report:
    """Show a chart, under its rules if they are known."""
    if rules is None:
        return Report("Chart", [unruled_layout(chart)])
    facts = Facts({"Rules": rules_in_brief(rules)})
    return Report(title_of(rules), [facts, chart_layout(chart, rules)])


def plays_only(chart: Chart) -> xr.Dataset:
    """Make a dataset of the plays alone. A CSV needs no more, since it names no game."""
    labels = {"hand": list(chart.hands), "upcard": list(chart.upcards)}
    return xr.Dataset({"play": (CELL, np.array(chart.plays))}, labels)


def in_its_game(chart: Chart, rules: Rules | str | None) -> xr.Dataset:
    """Make as much of a table as the other writers need: the rules, and plays for all their rows.

    Without `rules`, the game is that of the chart's table, or else the default.
    """
    is_assumed = rules is None and rules_made_for(chart) is None
    if rules is None:
        rules = rules_with_columns(checked_rules(rules_made_for(chart)), chart.upcards)
    rules = checked_rules(rules)
    # Called only to refuse a chart that sees more of the hole card than the game shows
    sights_of(rules).columns_in(sights_labelled(chart.upcards))
    hands = hands_of(rules)
    for hand, plays in zip(chart.hands, chart.plays, strict=True):
        if hand not in hands and any(plays):
            raise InputError(f"the chart plays {hand!r}, no row of {rules}: give its own rules=")
    if is_assumed:
        game = rules_in_brief(rules)
        warn(f"The chart records no rules, so it is shown for {game}. Give rules= for others.")
    plays = np.array(plays_in_rows(chart, hands))
    return xr.Dataset(
        {"play": (CELL, plays)},
        {"hand": list(hands), "upcard": list(chart.upcards), "rules": rules_to_json(rules)},
    )


def _page(dataset: xr.Dataset) -> bytes:
    report = chart_report(Chart(dataset.play), rules_of(dataset))
    page = template("bare_chart.html").render(title=report.title, chart=report._repr_html_())
    return page.encode()


FORMATS: Formats = CHART_FORMATS | {".html": _page} | pictures(draw_card)
