"""A `Chart` as a file. It has plays, and perhaps rules, but none of a table's values."""

from __future__ import annotations

import warnings

import numpy as np

from ..errors import AssumptionWarning, InputError
from ..game.rules import Rules, checked_rules, rules_to_json
from ..game.sights import sights_labelled, sights_of
from ..lazy import xr
from ..results.kinds import CELL
from ..results.schema import rules_of
from ..strategy.cells import hands_of
from ..strategy.chart import Chart, plays_in_rows, rules_made_for
from ..strategy.policy import rules_with_columns
from ..write import notebook
from ..write.charts.captions import title_of
from ..write.charts.card import draw_card
from ..write.charts.layout import plain_layout
from ..write.formats import Formats, pictures
from ..write.templates import template
from .table import CHART_FORMATS


def plays_only(chart: Chart) -> xr.Dataset:
    """All that a CSV needs, since it names no game."""
    labels = {"hand": list(chart.hands), "upcard": list(chart.upcards)}
    return xr.Dataset({"play": (CELL, np.array(chart.plays))}, labels)


def in_its_game(chart: Chart, given: Rules | str | None) -> xr.Dataset:
    """As much of a table as the other writers need: the rules, and plays for all their rows."""
    rules = checked_rules(rules_made_for(chart) if given is None else given)
    own = rules_with_columns(rules, chart.upcards)
    if given is None:
        rules = own
    sights_of(rules).columns_in(
        sights_labelled(chart.upcards)
    )  # It may not see more than is shown.
    hands = hands_of(rules)
    for hand, plays in zip(chart.hands, chart.plays, strict=True):
        if hand not in hands and any(plays):
            raise InputError(f"the chart plays {hand!r}, no row of {rules}: give its own rules=")
    if given is None and rules_made_for(chart) is None:
        sentence = (
            f"The chart records no rules, so it is shown for {rules}. Give rules= for others."
        )
        warnings.warn(sentence, AssumptionWarning, stacklevel=3)
    plays = np.array(plays_in_rows(chart, hands))
    return xr.Dataset(
        {"play": (CELL, plays)},
        {"hand": list(hands), "upcard": list(chart.upcards), "rules": rules_to_json(rules)},
    )


def _page(dataset: xr.Dataset) -> bytes:
    rules = rules_of(dataset)
    chart = notebook.report({"Rules": str(rules)}, plain_layout(dataset))
    return template("bare_chart.html").render(title=title_of(rules), chart=chart).encode()


FORMATS: Formats = CHART_FORMATS | {".html": _page} | pictures(draw_card)
