"""A table's check, on the screen or as JSON."""

from __future__ import annotations

from typing import Any

from rich.text import Text

from ...sim.runtime.estimates import CONFIDENCE, z_score
from ...tables import rules_of
from ...tables.game.rules import is_infinite
from ...tables.lazy import xr
from ...tables.write.labels import digits_for, percent, simulated_ev
from .results import fields_of, records_as
from .screen import facts, show

_MOST_LISTED = 20
_FAILURE = {"test": "failed_test", "cell": "failed_cell", "reason": "reason"}


def show_check(result: xr.Dataset) -> None:
    show(facts(_summary(result)), "")
    if result.passed:
        agreed = (
            f" Every play fits its values, {result.cells_compared.item()} cells agree with whole "
            f"shoes,\nand {result.values_compared.item():,} values agree with the exact engine."
        )
        return show(Text.assemble(("Check passed.", "bold green"), agreed))
    failures = records_as(result, _FAILURE)
    cells = list(dict.fromkeys(failure["cell"] for failure in failures))
    show(Text.assemble(("Check failed.", "bold red"), f" {len(failures):,} found:"))
    show(*(f"  {failure['cell']}: {failure['reason']}" for failure in failures[:_MOST_LISTED]))
    if len(failures) > _MOST_LISTED:
        show("", f"--json gives them all. They are in: {', '.join(cells)}.")
    return None


def _summary(result: xr.Dataset) -> dict[str, str]:
    """An infinite shoe is never shuffled, so it has no rounds per shoe and no cut card."""
    settings, runs_down = result.attrs, not is_infinite(rules_of(result))
    digits = max(4, *(digits_for(_reach(error)) for error in (result.table_stderr, result.stderr)))
    per_shoe = f", {settings['rounds_per_shoe']:,} a shoe" if runs_down else ""
    summary = {
        "Exact EV": f"{percent(result.exact_ev.item(), digits)} for this chart, "
        f"which costs {result.cost.item():z.4%} against basic",
        "Whole shoes": f"{_dealt(result.ev, result.stderr)}, with luck taken out\n"
        f"{settings['rounds']:,} rounds{per_shoe}, seed {settings['seed']}",
    }
    if runs_down:
        cut = _dealt(result.cut_card_ev, result.cut_card_stderr)
        summary["Cut card"] = f"{cut} at {settings['penetration']:.0%} penetration"
    return summary


def _reach(stderr: xr.DataArray) -> float:
    return z_score(1 - CONFIDENCE) * stderr.item()


def _dealt(ev: xr.DataArray, stderr: xr.DataArray) -> str:
    return simulated_ev(ev.item(), _reach(stderr), CONFIDENCE)


def check_fields(result: xr.Dataset) -> dict[str, Any]:
    """A check for `--json`."""
    return fields_of(result, without=["confidence"]) | {"failures": records_as(result, _FAILURE)}
