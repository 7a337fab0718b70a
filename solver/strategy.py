"""What may be given as a strategy, and the rules, chart and policy that it stands for."""

import os
import re
from typing import Any, TypeAlias

from ..tables import InputError, Rules
from ..tables.errors import warn
from ..tables.files import PathLike, checked_path
from ..tables.game.cards import is_labelled
from ..tables.game.rules import DEFAULT_RULES, checked_rules
from ..tables.lazy import DataArray, DataFrame, Dataset
from ..tables.results.schema import rules_of
from ..tables.strategy.cells import hands_of
from ..tables.strategy.chart import Chart, rules_made_for
from ..tables.strategy.functions import PlayFunction, function_policy
from ..tables.strategy.policy import Policy, chart_policy
from .exact.odds import Odds
from .exact.strategies import best_basic, best_composition

# A name ("basic", "composition" or "stand-at-N"), a table or a chart, the path of either,
# labelled plays, or a function
Strategy: TypeAlias = PathLike | Chart | Dataset | DataArray | DataFrame | PlayFunction

BASIC = "basic"
COMPOSITION = "composition"
_NAME = re.compile(rf"{BASIC}|{COMPOSITION}|stand-at-\d{{1,9}}", re.IGNORECASE)
_EXTENSION = re.compile(r"\.(nc|csv|tsv|txt|md|xlsx)$", re.IGNORECASE)


def allow_strategy_alone(rules: Any, strategy: Any) -> tuple[Any, Any]:
    """Return the rules and the strategy of a call that may give no rules, as in `exact_ev(table)`.

    Every public function that takes rules and then a strategy starts with this.
    """
    if _is_strategy(rules) and (strategy is None or name_of(strategy) == BASIC):
        return None, rules
    _refuse_misplaced(rules, strategy)
    return rules, strategy


def rules_for(strategy: Strategy, rules: Rules | str | None = None) -> Rules:
    """Return `rules` if given, or else those stored with the strategy, or else the defaults."""
    _refuse_misplaced(rules, strategy)
    if rules is not None:
        return checked_rules(rules)
    if isinstance(strategy, Chart):
        _warn_of_other_game(strategy)
        return DEFAULT_RULES
    if name_of(strategy) or callable(strategy):
        return DEFAULT_RULES
    if isinstance(strategy, str | os.PathLike):
        from ..tables.read.chart import stored_rules  # Only a file needs the readers.

        return stored_rules(_checked_file(strategy)) or DEFAULT_RULES
    plays = _checked_plays(strategy)
    if is_labelled(plays) and "rules" not in getattr(plays, "coords", ()):
        return DEFAULT_RULES
    return rules_of(plays)


def name_of(strategy: Strategy) -> str | None:
    """Return the name of a built-in strategy in lower case, and None for any other."""
    return strategy.lower() if isinstance(strategy, str) and _NAME.fullmatch(strategy) else None


def label_of(strategy: Strategy) -> str:
    """Name a strategy as a result records it: as it was typed, if it is a name or a file."""
    if isinstance(strategy, str | os.PathLike):
        return name_of(strategy) or os.fsencode(strategy).decode(errors="replace")
    return "the given strategy"


def policy_of(strategy: Strategy, rules: Rules, rival: Policy | None = None) -> Policy:
    """Turn a strategy into an action for every sight and state.

    A function is asked only about the hands that it can come to, or that the `rival` can.
    """
    if callable(strategy):
        return function_policy(strategy, rules, rival)
    if name_of(strategy) == COMPOSITION:
        return best_composition(Odds(rules)).policy
    return chart_policy(chart_of(strategy, rules), rules)


def chart_of(strategy: Strategy, rules: Rules) -> Chart:
    """Solve, read or unpack a strategy's chart, and warn of rows that the game does not use."""
    if name := name_of(strategy):
        chart = _built_in_chart(name, rules)
    elif isinstance(strategy, str | os.PathLike):
        from ..tables.read.chart import read_chart

        chart = read_chart(_checked_file(strategy), rules)
    elif isinstance(strategy, Chart):
        chart = strategy
    else:
        plays = _checked_plays(strategy)
        chart = Chart(plays if is_labelled(plays) else plays["play"])
    _warn_of_unused_rows(chart, rules)
    return chart


def _built_in_chart(name: str, rules: Rules) -> Chart:
    if name == COMPOSITION:
        raise InputError("composition play has no chart: give basic, stand-at-N or a file")
    if name == BASIC:
        chart, _ = best_basic(Odds(rules))
        return chart
    return Chart.stand_at(int(name.removeprefix("stand-at-")))


def _is_strategy(value: Any) -> bool:
    """Tell whether an argument can only be a strategy, and not rules."""
    if isinstance(value, str):
        return bool(name_of(value) or _EXTENSION.search(value))
    return isinstance(value, os.PathLike | Chart) or callable(value) or _has_plays(value)


def _has_plays(value: Any) -> bool:
    return is_labelled(value) or "play" in getattr(value, "data_vars", ())


def _refuse_misplaced(rules: Any, strategy: Any) -> None:
    """Refuse a strategy in the place of the rules, or rules in the place of the strategy."""
    remedy = "give them by name, as rules=... and strategy=..."
    if _is_strategy(rules) and _is_strategy(strategy):
        raise InputError(f"there are two strategies here, and no rules: {remedy}")
    if isinstance(strategy, Rules) or (_is_strategy(rules) and isinstance(strategy, str)):
        raise InputError(f"the rules and the strategy are swapped: {remedy}")
    if _is_strategy(rules):
        raise InputError(
            "the rules come first, then the strategy, and any other setting is given by name"
        )


def _checked_plays(strategy: object) -> Any:
    """Return the strategy, if it is labelled plays or a dataset that has them."""
    if not _has_plays(strategy):
        raise InputError(
            "a strategy is a name, a file, a Chart, labelled plays, a dataset with a `play`, "
            "or a function f(cards, upcard, legal)"
        )
    return strategy


def _checked_file(path: PathLike) -> PathLike:
    """Return the path, unless it is likelier to be a mistyped name."""
    if not checked_path(path).suffix and not os.path.lexists(path):
        raise InputError(
            f"there is no strategy or file {str(path)!r}: "
            "give basic, composition, stand-at-N or a file"
        )
    return path


def _warn_of_other_game(chart: Chart) -> None:
    """Warn that a chart is played under the default rules, if it was solved for others."""
    solved_for = rules_made_for(chart)
    if solved_for not in (None, Rules()):
        warn(
            f"The chart came from a table for {solved_for}, but is played under the default rules, "
            f"{Rules()}, since none were given. For its own, give rules=rules_of(table)."
        )


def _warn_of_unused_rows(chart: Chart, rules: Rules) -> None:
    used = hands_of(rules)
    rows = zip(chart.hands, chart.plays, strict=True)
    if unused := [hand for hand, plays in rows if hand not in used and any(plays)]:
        example = f"{unused[0]} and {len(unused) - 1} more" if len(unused) > 1 else unused[0]
        warn(f"Rows that this game does not use are left out of the chart: {example}.")
