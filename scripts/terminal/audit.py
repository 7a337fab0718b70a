"""An audit on one screen, or as JSON."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from ...tables import rules_of
from ...tables.auditing.kinds import PATTERNS, ROLES
from ...tables.lazy import xr
from ...tables.results import reasons
from ...tables.write.labels import percent
from .results import records_as
from .screen import columns, facts, show, single_figures

_ROWS = (3, 2, 1)  # In a list, by how many questions got a no: one fault then fits in 24 lines.
_ALL_CARDS = ROLES[-1]

# JSON keys, and the variables that they hold
_FAULT = {
    "kind": "fault_kind",
    "count": "fault_count",
    "line": "fault_line",
    "reason": "fault_reason",
    "shared": "fault_shared",
}
_MISTAKE = {
    "situation": "situation",
    "chosen": "chosen",
    "best": "best",
    "count": "mistake_count",
    "cost": "mistake_cost",
}


def audit_fields(result: xr.Dataset) -> dict[str, Any]:
    untested = {"cards_fair": None, "tests": []} if "stacked" in result.attrs else {}
    return {
        **single_figures(result),
        "faults": records_as(result, _FAULT),
        "tests": reasons.role_tests(result),
        "patterns": reasons.patterns_of(result),
        "mistakes": records_as(result, _MISTAKE),
        **untested,
    }


def show_audit(result: xr.Dataset) -> None:
    rounds = f"{result.rounds.item():,}, betting {result.bet.item():,.12g} in all"
    show(facts({"Rules": str(rules_of(result)), "Rounds": rounds}), "")
    rows = _ROWS[(not result.rules_kept) + (not result.cards_fair)]
    kept = Text("Yes.", "green") if result.rules_kept else Text("No.", "red")
    _section(Text.assemble(("Were the rules kept? ", "bold"), kept), _on_rules(result))
    _section(
        Text.assemble(("Were the cards fair? ", "bold"), _answer_on_cards(result)),
        _tests_made(result) if result.cards_fair else _on_unfair_cards(result, rows),
    )
    _section(Text("How well was it played?", "bold"), _on_play(result, rows))
    verdict = ("Audit passed.", "bold green") if result else ("Audit failed.", "bold red")
    shortness = reasons.shortness_in_words(result)
    show(Text.assemble(verdict, shortness and f" {shortness}."))


def _section(question: Text, lines: Iterable[RenderableType]) -> None:
    show(question, *(Padding.indent(line, 2) for line in lines), "")


def _on_rules(result: xr.Dataset) -> Iterator[RenderableType]:
    for heading, *details in reasons.faults_in_words(result):
        yield heading
        yield from (Padding.indent(detail, 2) for detail in details)
    if explanation := reasons.explanation_in_words(result):
        yield f"{explanation}."
    if result.rules_kept and "stacked" not in result.attrs:
        yield _rarest_fault(result.rounds.item())
    if inferred := result.inferred_rounds.item():
        which = "The log has" if inferred == result.rounds else f"{inferred:,} of the rounds have"
        yield (
            f"{which} no actions, so they were inferred. Not checked: that each was the one asked "
            "for, and a wrong net that a double, a surrender or insurance would make right."
        )


def _rarest_fault(rounds: int) -> str:
    """By the rule of three: what happens so often is met in 19 logs out of 20."""
    if (one_in := rounds // 3) < 2:
        return "A log this short could hide almost any fault."
    return f"A fault rarer than 1 round in {one_in:,} could have gone unseen."


def _answer_on_cards(result: xr.Dataset) -> Text:
    if "stacked" in result.attrs:
        return Text("Not tested, as they were stacked.")
    if result.cards_fair:
        return Text.assemble(("Yes,", "green"), " as far as these tests can tell.")
    failed = len(reasons.failed(reasons.role_tests(result) + reasons.patterns_of(result)))
    more = f" {failed} tests failed, which --json lists." if failed > 1 else ""
    return Text.assemble(("No.", "red"), more)


def _on_unfair_cards(result: xr.Dataset, rows: int) -> Iterator[RenderableType]:
    yield from (f"{sentence}." for sentence in reasons.patterns_in_words(result))
    if failed := reasons.failed(reasons.role_tests(result))[:rows]:
        yield columns(("Role", "Of", "Seen", "Expected"), map(reasons.row_of_test, failed), left=2)


def _tests_made(result: xr.Dataset) -> Iterator[str]:
    if "stacked" in result.attrs:
        return
    made = [kind for kind in PATTERNS if kind in result.pattern_kind.values.tolist()]
    yield f"Tested: {', '.join(['ranks', 'luck', 'busts', *made])}."
    if others := [kind for kind in PATTERNS if kind not in made]:
        yield f"Not tested, with nothing to go on: {', '.join(others)}."
    yield _blind_spot(result)


def _blind_spot(result: xr.Dataset) -> str:
    """A bias as large as a test allows is caught about half the time."""
    tens, luck = (result.sel(role=_ALL_CARDS, measure=measure) for measure in ("10", "luck"))
    if tens.allowed >= tens.expected:
        return "A log this short could not have shown even a shoe with no tens."
    return (
        f"A log of this length would most likely miss a shortage of tens under "
        f"{(tens.allowed / tens.expected).item():.1%}, or cards that tilt a round by under "
        f"{(luck.allowed / result.rounds).item():.1%} of a bet."
    )


def _on_play(result: xr.Dataset, rows: int) -> Iterator[RenderableType]:
    parts = {
        "Game's edge": result.edge.item(),
        "Mistakes": -result.cost.item(),
        "Luck" if result.rules_kept else "Luck and faults": result.luck.item(),
        "Net result": result.net.item(),
    }
    money = [f"{part:+z,.2f}" for part in parts.values()]
    shares = [percent(part / (result.bet.item() or 1)) for part in parts.values()]
    yield columns(("", *parts), [("Money", *money), ("Per bet", *shares)])
    if mistakes := records_as(result, _MISTAKE)[:rows]:
        header = ("Costliest mistakes", "Played", "Best", "Times", "Cost")
        yield from (" ", columns(header, map(_mistake_row, mistakes), left=3))
    if unpriced := result.unpriced_rounds.item():
        yield f"Not priced, since the money does not show the play: {unpriced:,} of the rounds."
    if cost := reasons.cost_in_words(result):
        yield Text(f"{cost}.", "red")


def _mistake_row(made: dict[str, Any]) -> tuple[str, ...]:
    figures = f"{made['count']:,}", f"{made['cost']:,.2f}"
    return made["situation"], made["chosen"], made["best"], *figures
