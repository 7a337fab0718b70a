"""A side bet's par table, its check and its count, on the screen or as JSON."""

from __future__ import annotations

import math
from typing import Any

from rich.text import Text

from ...sim.runtime.estimates import CONFIDENCE, z_score
from ...tables import Rules, rules_of
from ...tables.lazy import xr
from ...tables.results.rows import records, signed
from ...tables.side_bets.kinds import COUNTERS, FIGURES, SIDE_COUNT
from ...tables.side_bets.reports import HEADER, ParTable
from ...tables.write.labels import percent, short_percent, simulated_ev
from .screen import columns, facts, seed_of, show

_SCORE = z_score(1 - CONFIDENCE)


def show_par_table(rules: Rules, table: ParTable) -> None:
    show(facts(_heading(rules, table)), "", columns(HEADER, table.rows()))
    show("", facts(table.summary()))


def _heading(rules: Rules, table: ParTable) -> dict[str, str]:
    lines = {"Bet": table.bet, "Terms": table.terms, "Rules": str(rules), "Without": table.without}
    return {label: text for label, text in lines.items() if text}


def show_result(result: xr.Dataset) -> None:
    rules, table = rules_of(result), ParTable.recorded_in(result)
    if result.kind == SIDE_COUNT.name:
        edge = {"Pays": table.odds, "House edge": table.summary()["House edge"]}
        show(facts(_heading(rules, table) | edge))
        _show_effects(result)
        _show_counters(result)
        return
    show_par_table(rules, table)
    if "passed" in result:
        _show_check(result)


def _show_check(result: xr.Dataset) -> None:
    rows = (
        (
            row["outcome"],
            f"{row['dealt']:,}",
            f"{row['share']:.6%}",
            f"{row['chance']:.6%}",
            f"{row['p_value']:.2g}",
        )
        for row in records(result, "outcome")
    )
    ev = simulated_ev(result.dealt_ev.item(), _SCORE * result.dealt_stderr.item(), CONFIDENCE)
    dealt = f"{result.attrs['rounds']:,}, each from a new shuffle, seed {result.attrs['seed']}"
    verdict = (
        (("Check passed.", "bold green"), " Every share is within the luck of so many rounds.")
        if result.passed
        else (("Check failed.", "bold red"), " A share is too far from its chance for luck.")
    )
    show("", columns(["Outcome", "Dealt", "Share", "Chance", "p-value"], rows))
    show("", facts({"Rounds": dealt, "EV as dealt": ev}), "", Text.assemble(*verdict))


def _show_effects(result: xr.Dataset) -> None:
    from ...tables.side_bets.reports import NO_TAGS, count_in_words, effects_by_group

    rows = [
        (label, percent(effect, 4), signed(tag))
        for label, (effect, tag) in effects_by_group(result).items()
    ]
    show("", columns(["Card removed", "Change in EV (exact)", "Tag"], rows), "")
    if not result["tag"].any():
        return show(f"{NO_TAGS} --tags tries your own.")
    fit, trigger = result.correlation.item(), result.trigger.item()
    summary = {
        "Count": count_in_words(result),
        "Correlation": f"{fit:z.3f} of tags with effects" if math.isfinite(fit) else "none",
        "Trigger": f"bet at {signed(trigger)} or more" if math.isfinite(trigger) else "none wins",
    }
    return show(facts(summary))


def _show_counters(result: xr.Dataset) -> None:
    shown = COUNTERS if result["tag"].any() else COUNTERS[:1]
    rows = ((name.capitalize(), *_counter_cells(_counter(result, name))) for name in shown)
    settings = result.attrs
    show(
        "",
        columns(["Counter", "Bets in", "Edge when betting", "Units won in 100 rounds"], rows),
        "",
        "A perfect counter knows every card seen, and bets 1 when the EV is positive.",
        f"Rounds: {settings['rounds']:,}, at {short_percent(settings['penetration'])} penetration, "
        f"seed {settings['seed']}, {short_percent(CONFIDENCE)} confidence.",
    )


def _counter_cells(figures: dict[str, float]) -> tuple[str, str, str]:
    if not figures["frequency"]:
        return "none of these rounds", "-", "0"
    return (
        _within(100 * figures["frequency"], 100 * figures["frequency_stderr"], "%"),
        _within(100 * figures["edge"], 100 * figures["edge_stderr"], "%"),
        _within(figures["win_per_100"], figures["win_stderr"]),
    )


def _within(value: float, stderr: float, unit: str = "") -> str:
    """With the decimals that show two figures of its interval."""
    if not (reach := _SCORE * stderr) > 1e-6 * abs(value):
        return f"{value:.3g}{unit} ({'too few' if math.isnan(reach) else 'no spread'})"
    digits = max(0, 1 - math.floor(math.log10(reach)))
    return f"{value:.{digits}f}{unit} ± {reach:.{digits}f}{unit}"


def _counter(result: xr.Dataset, name: str) -> dict[str, float]:
    return {figure: result[f"{name}_{figure}"].item() for figure in FIGURES}


def result_fields(result: xr.Dataset) -> dict[str, Any]:
    fields = ParTable.recorded_in(result).fields()
    if "seed" in result.attrs:
        fields |= {"rounds": result.attrs["rounds"], "seed": seed_of(result)}
    if "passed" in result:
        for outcome, row in zip(fields["outcomes"], records(result, "outcome"), strict=True):
            outcome |= {name: row[name] for name in ("dealt", "share", "p_value")}
        fields |= {name: result[name] for name in ("dealt_ev", "dealt_stderr", "passed")}
    return fields | _count_fields(result) if result.kind == SIDE_COUNT.name else fields


def _count_fields(result: xr.Dataset) -> dict[str, Any]:
    cards, trigger = records(result, "card"), result.trigger.item()
    counters = {name: _counter(result, name) for name in COUNTERS}
    counters["tagged"]["trigger"] = int(trigger) if math.isfinite(trigger) else trigger
    return {
        "penetration": result.attrs["penetration"],
        "effects": {row["card"]: row["effect"] for row in cards},
        "tags": {row["card"]: row["tag"] for row in cards},
        **{name: result[name] for name in ("correlation", "is_true_count", "start")},
        **counters,
        "counts": records(result, "count"),
    }
