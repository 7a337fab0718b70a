"""`bjlab sweep`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from typing import Annotated, Any

from cyclopts import Parameter

from ...sim.runtime.estimates import CONFIDENCE, z_score
from ...solver import rule_effects, sweep
from ...solver.solving.by_trials import PRECISION, TOLERANCE, Targets
from ...solver.solving.sweeping import shape_of
from ...solver.solving.table import Method
from ...tables import InputError, Rules
from ...tables.errors import note_unused
from ...tables.game.fields import DECLARED
from ...tables.game.shorthand import WORDS, parse_shorthand, word_for
from ...tables.lazy import xr
from ...tables.reports.sweep import games_in
from ...tables.results.kinds import SWEEP, has_insurance
from ...tables.write.charts.page import ensure_fits_a_page
from ...tables.write.labels import percent
from .. import outputs
from ..options import (
    LONG_RUN,
    NO_RULES,
    Json,
    LongRunOptions,
    Number,
    Outputs,
    RuleOptions,
    parse_rule,
)
from ..terminal.screen import columns, facts, print_json, seed_of, show

_HOLE_CARD = ("peek", "peek_on", "natural_takes")  # The rules that a word such as OBO sets together
_MOST_PRINTED = 1000


def command(
    *,
    vary: Annotated[tuple[str, ...], Parameter(metavar="RULE=A,B", show_default=False)] = (),
    method: Method = "exact",
    precision: Number = PRECISION,
    tolerance: Number = TOLERANCE,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Solve every combination of some rules, and print the house edges and each rule's effect.

    Args:
        vary: A rule and its values, as in decks=1,2,6 or decks=1..8 or das=yes,no. May be repeated.
        method: Exact enumeration, or targeted trials of each cell.
        precision: With trials, the largest half-width of any action's interval.
        tolerance: With trials, the most by which any play may be worse than its cell's best.
        confidence: Of each interval, and of the tolerance for each whole table.
        output: .nc for every table, .csv for the edges, .html for the charts. May be repeated.
    """
    words = _words_by_rule(vary)
    varied = {name: [v for word in words[name] for v in _values(name, word)] for name in words}
    rules = game.resolve().replace(**_implied(words))
    note_unused(
        "--vary sets it", **{name: getattr(game, name, None) is not None for name in varied}
    )
    count, targets = math.prod(shape_of(varied)), Targets(precision, tolerance, confidence)
    outputs.prepare(SWEEP.name, output)
    if any(path.suffix.lower() == ".html" for path in output):
        ensure_fits_a_page(count)
    if method == "exact":
        pass
    else:
        pass
    with run.working("Solving") as how:
        games = sweep(rules, vary=varied, method=method, **vars(targets), **how)
    with outputs.writing(games, output):
        if json:
            return print_json(
                rules, method=method, seed=seed_of(games), **_fields(games, list(varied))
            )
        how_made = "exact" if method == "exact" else f"targeted trials, seed {seed_of(games)}"
        show(facts({"Base rules": str(rules), "Games": f"{count:,}, {how_made}"}), "")
        _show_edges(games, list(varied))
        return _show_effects(games)


def _words_by_rule(options: tuple[str, ...]) -> dict[str, list[str]]:
    varied: dict[str, list[str]] = {}
    for option in options:
        name, equals, text = option.lower().partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise InputError(
                f"--vary takes a rule and its values, as in decks=1,2,6, not {option!r}"
            )
        if name in varied:
            raise InputError(f"{name} is varied twice: give all its values in one --vary")
        words = filter(
            None,
            map(str.strip, text.split("/" if name == "shoe" or _has_groups(name, text) else ",")),
        )
        varied[name] = list(words)
    return varied


def _has_groups(name: str, text: str) -> bool:
    """Groups of hole cards have commas of their own, as a shoe has."""
    return name == "hole_card" and bool(re.search(r"[\d/]", text))


def _implied(words: dict[str, list[str]]) -> dict[str, Any]:
    """What the words say of rules that are not varied: OBO is also a game with no peek."""
    meanings = (WORDS.get(word.upper(), {}) for name in _HOLE_CARD for word in words.get(name, ()))
    return {
        name: value
        for fields in meanings
        for name, value in fields.items()
        if name not in words and name in _HOLE_CARD and value != getattr(Rules(), name)
    }


def _values(name: str, word: str) -> Iterator[Any]:
    with suppress(InputError, KeyError):  # Shorthand, as the games are labelled
        yield parse_shorthand(word)[name]
        return
    if span := re.fullmatch(r"(\d{1,3})\.\.(\d{1,3})", word):
        yield from range(min(map(int, span.groups())), max(map(int, span.groups())) + 1)
    else:
        yield parse_rule(name, word) if name in DECLARED else word


def _fields(games: xr.Dataset, varied: list[str]) -> dict[str, Any]:
    rows = [
        {
            **{name: rules.to_dict()[name] for name in varied},
            "ev": ev,
            "stderr": stderr,
            "house_edge": -ev,
            "insured_ev": insured,
        }
        for rules, ev, stderr, insured in games_in(games)
    ]
    effects = [
        asdict(effect)
        | {
            "value": _plain(effect.rule, effect.value),
            "instead_of": _plain(effect.rule, effect.instead_of),
        }
        for effect in rule_effects(games)
    ]
    return {"games": rows, "effects": effects}


def _show_edges(games: xr.Dataset, varied: list[str]) -> None:
    def label(rules: Rules) -> str:
        return " ".join(dict.fromkeys(_shorthand(rules, name) for name in varied))

    edges = [(game.rules, -game.insured_ev, game.stderr) for game in games_in(games)]
    too_many = len(edges) > _MOST_PRINTED
    if too_many:
        edges.sort(key=lambda row: row[1])
        del edges[10:-10]
    rows = ([label(rules), f"{edge:z.4%}{_reach(games, stderr)}"] for rules, edge, stderr in edges)
    show(columns(["Game", "House edge"], rows))
    if has_insurance(games):
        show("The player insures wherever the cards seen favour it.")
    if too_many:
        show("These are the ten lowest and the ten highest. -o and --json give every game.")


def _shorthand(rules: Rules, name: str) -> str:
    """The game's own word for a rule if it has one, such as OBO, and else that of the value."""
    own = (word for word in str(rules).split() if name in WORDS.get(word, ()))
    return next(own, word_for(name, rules.to_dict()[name]))


def _show_effects(games: xr.Dataset) -> None:
    rows = [
        [
            effect.rule.replace("_", "-"),
            _word(effect.rule, effect.value),
            _word(effect.rule, effect.instead_of),
            percent(effect.mean, 4) + _reach(games, effect.stderr),
            percent(effect.least, 4),
            percent(effect.most, 4),
        ]
        for effect in rule_effects(games)
    ]
    if rows:
        table = columns(["Rule", "Value", "Instead of", "Mean", "Least", "Most"], rows, left=3)
        show("", "Each rule's effect on the house edge, over the other rules' combinations", table)


def _reach(games: xr.Dataset, stderr: float) -> str:
    return f" ± {z_score(1 - games.attrs['confidence']) * stderr:.4%}" if stderr else ""


def _plain(rule: str, label: Any) -> Any:
    """A sweep labels None as 0, and decks by floats when one is infinite."""
    if None in DECLARED[rule].values:
        return label or None
    return (int(label) if label < math.inf else "inf") if isinstance(label, float) else label


def _word(rule: str, label: Any) -> str:
    if isinstance(label, bool):
        return "yes" if label else "no"
    return str(_plain(rule, label) or "none")
