"""`bjlab sweep`, and the parsing of its `--vary`."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

from cyclopts import Parameter

from ...solver.solving.by_trials import PRECISION, TOLERANCE
from ...solver.solving.sweeping import checked_shape, sweep
from ...solver.solving.table import Method
from ...tables import InputError, Rules
from ...tables.errors import note_unused
from ...tables.game.fields import DECLARED
from ...tables.game.shorthand import WORDS, parse_shorthand
from ...tables.results.intervals import CONFIDENCE
from ...tables.results.kinds import SWEEP
from ...tables.write.charts.page import ensure_fits_a_page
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
from ..presenting import present

_PEEK_RULES = ("peek", "peek_on", "natural_takes")  # A word such as OBO sets these together.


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
) -> int:
    """Solve every combination of some rules, and print the house edges and each rule's effect.

    Args:
        vary: A rule and its values, as in decks=1,2,6 or decks=1..8 or das=yes,no. May be repeated.
        method: Exact enumeration, or targeted trials of each cell.
        precision: With trials, the largest half-width of any action's interval.
        tolerance: With trials, the most by which any play may be worse than its cell's best.
        confidence: Of each interval, and of the tolerance for each whole table.
        output: .nc for every table, .csv for the edges, .html for the charts.
            .md, .pdf or .xlsx for the report. May be repeated.
    """
    words = _split_by_rule(vary)
    varied = {name: list(_parse_values(name, words[name])) for name in words}
    # `resolve` would warn that two decks were assumed, which is untrue if the cards are varied.
    varies_cards = "decks" in varied or "shoe" in varied
    rules = game.applied_to(Rules()) if varies_cards else game.resolve()
    rules = rules.replace(**_implied_rules(words))
    is_given = {name: getattr(game, name, None) is not None for name in varied}
    note_unused("--vary sets it", **is_given)
    game_count = math.prod(checked_shape(varied))
    outputs.prepare(SWEEP.name, output)
    if any(path.suffix.lower() == ".html" for path in output):
        ensure_fits_a_page(game_count)
    with run.working("Solving") as run_arguments:
        games = sweep(
            rules,
            vary=varied,
            method=method,
            precision=precision,
            tolerance=tolerance,
            confidence=confidence,
            **run_arguments,
        )
    return present(games, output, as_json=json)


def _split_by_rule(options: tuple[str, ...]) -> dict[str, list[str]]:
    """Split each `--vary` into its rule's name and the words for its values."""
    words: dict[str, list[str]] = {}
    for option in options:
        name, equals, text = option.lower().partition("=")
        name = name.strip().replace("-", "_")
        if not equals:
            raise InputError(
                f"--vary takes a rule and its values, as in decks=1,2,6, not {option!r}"
            )
        if name in words:
            raise InputError(f"{name} is varied twice: give all its values in one --vary")
        separator = "/" if _values_hold_commas(name, text) else ","
        words[name] = [word.strip() for word in text.split(separator) if word.strip()]
    return words


def _values_hold_commas(name: str, text: str) -> bool:
    """Tell whether the values are shoes or groups of hole cards, which `/` must separate."""
    return name == "shoe" or (name == "hole_card" and bool(re.search(r"[\d/]", text)))


def _parse_values(name: str, words: list[str]) -> Iterator[Any]:
    for word in words:
        with suppress(InputError, KeyError):  # It may be shorthand, as the games are labelled.
            yield parse_shorthand(word)[name]
            continue
        if span := re.fullmatch(r"(\d{1,3})\.\.(\d{1,3})", word):
            first, last = sorted(map(int, span.groups()))
            yield from range(first, last + 1)
        else:
            yield parse_rule(name, word) if name in DECLARED else word


def _implied_rules(words: dict[str, list[str]]) -> dict[str, Any]:
    """Collect what the words say of rules that are not varied: OBO also means no peek."""
    typed = [word.upper() for name in _PEEK_RULES for word in words.get(name, ())]
    return {
        name: value
        for word in typed
        for name, value in WORDS.get(word, {}).items()
        if name in _PEEK_RULES and name not in words and value != getattr(Rules(), name)
    }
