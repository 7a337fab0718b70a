"""A sweep: each game's house edge and each rule's effect, as a report, JSON, a CSV or a page."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

from ..game.fields import DECLARED
from ..game.rules import Rules, rules_from_json, rules_in_words
from ..game.shorthand import WORDS, word_for
from ..lazy import pd, xr
from ..registry import Views
from ..results.intervals import half_width_of
from ..results.kinds import SWEEP, has_insurance, insured_ev
from ..results.rows import seed_of
from ..write.charts.captions import is_exact
from ..write.charts.page import sweep_page
from ..write.formats import csv_bytes
from ..write.labels import edge_in_words, percent
from ..write.report.document import Report
from ..write.report.parts import Block, Facts, Grid, Heading, Number

_MOST_LISTED = 1000


class Game(NamedTuple):
    """One game of a sweep, and what a round of it is worth."""

    rules: Rules
    ev: float
    stderr: float
    insured_ev: float

    @property
    def house_edge(self) -> float:
        """The edge over a player who insures wherever the cards seen favour it."""
        return -self.insured_ev


@dataclass(frozen=True)
class RuleEffect:
    """What one value of a rule adds to the house edge, in place of the rule's first value."""

    rule: str
    value: Any
    instead_of: Any
    mean: float  # Over every combination of the other rules
    least: float
    most: float
    stderr: float  # Of the mean: an upper bound, since simulated games share their streams


def list_games(sweep: xr.Dataset) -> list[Game]:
    """List a sweep's games, with the last rule varying fastest."""
    rules = map(rules_from_json, sweep.rules.values.flat)
    figures = sweep.round_ev.values.flat, sweep.round_stderr.values.flat, insured_ev(sweep).flat
    return list(map(Game, rules, *figures))


def list_effects(sweep: xr.Dataset) -> Iterator[RuleEffect]:
    """Yield the effect of each value of each varied rule, but for the rule's first."""
    edges = -insured_ev(sweep)
    errors = sweep.round_stderr.values
    for axis, rule in enumerate(_varied_rules(sweep)):
        values = sweep[rule].values.tolist()
        for place in range(1, len(values)):
            change = edges.take(place, axis) - edges.take(0, axis)
            stderr = errors.take(place, axis) + errors.take(0, axis)
            yield RuleEffect(
                rule=rule,
                value=values[place],
                instead_of=values[0],
                mean=float(change.mean()),
                least=float(change.min()),
                most=float(change.max()),
                stderr=float(stderr.mean()),
            )


def _varied_rules(sweep: xr.Dataset) -> list[str]:
    return list(map(str, sweep.round_ev.dims))


def _base_rules(sweep: xr.Dataset) -> Rules:
    """Return the rules that were varied from. If those are not recorded, the first game's serve."""
    return rules_from_json(sweep.attrs.get("base_rules", sweep.rules.values.flat[0]))


def _report(sweep: xr.Dataset) -> Report:
    games = list_games(sweep)
    ranked = sorted(games, key=lambda game: game.house_edge)
    method = "exact" if is_exact(sweep) else f"targeted trials, seed {seed_of(sweep)}"
    shared = set.intersection(*(set(rules_in_words(game.rules)) for game in games))
    facts = {"Games": f"{len(games):,}, {method}"}
    if base := [line for line in rules_in_words(games[0].rules, brief=True) if line in shared]:
        facts = {"Base rules": _in_a_sentence(base)} | facts
    is_cut = len(games) > _MOST_LISTED
    rows = [
        [_label(sweep, game), _with_interval(sweep, game.house_edge, game.stderr, "z.4%")]
        for game in (ranked[:10] + ranked[-10:] if is_cut else games)
    ]
    blocks = [_answer(sweep, ranked, shared), Facts(facts), Grid(["Game", "House edge"], rows)]
    if has_insurance(sweep):
        blocks.append("The player insures wherever the cards seen favour it.")
    if is_cut:
        blocks.append(
            "These are the ten lowest and the ten highest. -o and --json give every game."
        )
    return Report("Sweep of games", [*blocks, *_effect_blocks(sweep)])


def _answer(sweep: xr.Dataset, ranked: list[Game], shared: set[str]) -> str:
    """Name the best game and the worst by their words, less those that all the games share."""

    def describe(game: Game) -> str:
        lines = [line for line in rules_in_words(game.rules) if line not in shared]
        return f"({_in_a_sentence(lines) or _label(sweep, game)}), {edge_in_words(game.insured_ev)}"

    if len(ranked) == 1:
        return f"In the one game {describe(ranked[0])}."
    return f"In the best game {describe(ranked[0])}. In the worst {describe(ranked[-1])}."


def _in_a_sentence(lines: list[str]) -> str:
    return ", ".join(line[0].lower() + line[1:] for line in lines)


def _label(sweep: xr.Dataset, game: Game) -> str:
    """Name a game by the shorthand of its varied rules."""
    words = (_shorthand(game.rules, name) for name in _varied_rules(sweep))
    return " ".join(dict.fromkeys(words))


def _shorthand(rules: Rules, name: str) -> str:
    """Find the word in a game's shorthand that sets a rule, such as OBO, or else make one."""
    setting_words = (word for word in str(rules).split() if name in WORDS.get(word, ()))
    return next(setting_words, word_for(name, rules.to_dict()[name]))


def _effect_blocks(sweep: xr.Dataset) -> list[Block]:
    rows = [
        [
            effect.rule.replace("_", "-"),
            _as_typed(effect.rule, effect.value),
            _as_typed(effect.rule, effect.instead_of),
            _with_interval(sweep, effect.mean, effect.stderr, "+z.4%"),
            Number(percent(effect.least, 4), effect.least),
            Number(percent(effect.most, 4), effect.most),
        ]
        for effect in list_effects(sweep)
    ]
    if not rows:
        return []
    return [
        Heading("Each rule's effect on the house edge, over the other rules' combinations"),
        Grid(["Rule", "Value", "Instead of", "Mean", "Least", "Most"], rows, left=3),
    ]


def _with_interval(sweep: xr.Dataset, share: float, stderr: float, spec: str) -> Number:
    interval = f" ± {half_width_of(stderr, sweep.confidence):.4%}" if stderr else ""
    return Number(f"{share:{spec}}{interval}", share)


def _as_typed(rule: str, label: Any) -> str:
    if isinstance(label, bool):
        return "yes" if label else "no"
    return str(_rule_value(rule, label) or "none")


def _rule_value(rule: str, label: Any) -> Any:
    """Undo a sweep's labelling, in which None is 0, and decks are floats if one is infinite."""
    if None in DECLARED[rule].values:
        return label or None
    if isinstance(label, float):
        return "inf" if math.isinf(label) else int(label)
    return label


def _json_fields(sweep: xr.Dataset) -> dict[str, Any]:
    varied = _varied_rules(sweep)
    games = [
        {name: rules.to_dict()[name] for name in varied}
        | {"ev": ev, "stderr": stderr, "house_edge": -ev, "insured_ev": insured}
        for rules, ev, stderr, insured in list_games(sweep)
    ]
    effects = [asdict(effect) for effect in list_effects(sweep)]
    for effect in effects:
        for key in ("value", "instead_of"):
            effect[key] = _rule_value(effect["rule"], effect[key])
    return {
        "rules": _base_rules(sweep).to_dict(),
        "method": sweep.attrs["method"],
        "seed": seed_of(sweep),
        "games": games,
        "effects": effects,
    }


def _games_csv(sweep: xr.Dataset) -> bytes:
    varied = _varied_rules(sweep)
    rows = (
        [*(_csv_field(rules, name) for name in varied), ev, stderr, -ev, str(rules), insured]
        for rules, ev, stderr, insured in list_games(sweep)
    )
    header = [*varied, "ev", "stderr", "house_edge", "rules", "insured_ev"]
    return csv_bytes(pd.DataFrame(rows, columns=header, dtype=object))


def _csv_field(rules: Rules, name: str) -> Any:
    """Write a rule so that a spreadsheet takes no 3:2 for a time, and no 9-11 for a date."""
    if name == "blackjack_pays":
        return float(rules.blackjack_pays)
    if name == "shoe":
        return " ".join(map(str, rules.shoe or ()))
    if name == "double":
        return rules.double.replace("-", " to ", 1).replace("-", " ")
    return getattr(rules, name)


VIEWS = (Views(SWEEP, _report, _json_fields, {".csv": _games_csv, ".html": sweep_page}),)
