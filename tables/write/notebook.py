"""A chart, advice or a grade, as HTML for a notebook."""

from collections.abc import Mapping, Sequence

from ..game.actions import LETTERS, Action
from ..strategy.chart import Chart, rules_made_for
from .charts.compact import NO_PLAY, Code
from .charts.layout import Layout, chart_layout, unruled_layout
from .report.document import Report
from .report.parts import Facts, Grid


def play(text: str) -> Code:
    """A play, or several such as `D/H`, in the colours of the first."""
    return Code(text[:1], text=text or NO_PLAY)


def action(name: str, shown: str) -> Code:
    return Code(LETTERS[Action[name.upper()]], text=shown)


def report(
    facts: Mapping[str, str],
    layout: Layout | None = None,
    *,
    header: Sequence[str] = (),
    rows: Sequence[Sequence[str | Code]] = (),
    verdict: Mapping[str, str] | None = None,
    notes: Sequence[str] = (),
) -> str:
    """Those of the parts that are given, in this order. The header and the rows make a table."""
    parts = (
        facts and Facts(facts),
        layout,
        rows and Grid(header, rows),
        verdict and Facts(verdict),
    )
    return Report("", [*filter(None, parts), *notes])._repr_html_()


def bare_chart(shown: Chart) -> str:
    if rules := rules_made_for(shown):
        return report({"Rules": str(rules)}, chart_layout(shown, rules))
    return report({}, unruled_layout(shown))
