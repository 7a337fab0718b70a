"""What may be given as a strategy, and the finished policy that each stands for."""

import os
import re
import warnings
from typing import Any, TypeAlias

from ..tables import AssumptionWarning, InputError, Rules
from ..tables.files import PathLike, checked_path
from ..tables.game.cards import is_labelled
from ..tables.game.rules import checked_rules
from ..tables.lazy import DataArray, DataFrame, Dataset
from ..tables.results.schema import rules_of
from ..tables.strategy.cells import hands_of
from ..tables.strategy.chart import Chart, rules_made_for
from ..tables.strategy.functions import PlayFunction, function_policy
from ..tables.strategy.policy import Policy, chart_policy
from .exact.odds import Odds
from .exact.strategies import best_basic, best_composition

# "basic", "composition", "stand-at-N", the path of a stored table or of a chart, either itself,
# labelled plays, or a function
Strategy: TypeAlias = PathLike | Chart | Dataset | DataArray | DataFrame | PlayFunction

BASIC = "basic"
COMPOSITION = "composition"
_NAME = re.compile(rf"{BASIC}|{COMPOSITION}|stand-at-(?P<points>\d{{1,9}})", re.IGNORECASE)


def rules_for(strategy: Strategy, rules: Rules | str | None = None) -> Rules:
    """`rules` if given, or else those that the strategy was stored with, or else the defaults."""
    if rules is None and isinstance(strategy, Chart):
        _warn_of_other_game(strategy)
    if rules is not None or name_of(strategy) or isinstance(strategy, Chart) or callable(strategy):
        return checked_rules(rules)
    if isinstance(strategy, str | os.PathLike):
        from ..tables.read.chart import stored_rules  # Only a file needs the readers.

        return stored_rules(_existing(strategy)) or Rules()
    holder = _with_plays(strategy)
    is_bare = is_labelled(holder) and "rules" not in getattr(holder, "coords", ())
    return Rules() if is_bare else rules_of(holder)


def _warn_of_other_game(chart: Chart) -> None:
    """Programs rely on a bare chart's being valued in the default game, so that only warns."""
    if (own := rules_made_for(chart)) not in (None, Rules()):
        sentence = (
            f"The chart came from a table for {own}, but is played under the default rules, "
            f"{Rules()}, since none were given. For its own, give rules=rules_of(table)."
        )
        warnings.warn(sentence, AssumptionWarning, stacklevel=4)


def name_of(strategy: Strategy) -> str | None:
    """The name of a built-in strategy, in lower case."""
    return strategy.lower() if isinstance(strategy, str) and _NAME.fullmatch(strategy) else None


def label_of(strategy: Strategy) -> str:
    """Name a strategy as a result records it: as it was typed, if it is a name or a file."""
    if isinstance(strategy, str | os.PathLike):
        return name_of(strategy) or os.fsencode(strategy).decode(errors="replace")
    return "the given strategy"


def policy_of(strategy: Strategy, rules: Rules, rival: Policy | None = None) -> Policy:
    """A policy that is to be compared with a `rival` covers the rival's hands too."""
    if callable(strategy):
        return function_policy(strategy, rules, rival)
    if name_of(strategy) == COMPOSITION:
        return best_composition(Odds(rules)).policy
    return chart_policy(chart_of(strategy, rules), rules)


def chart_of(strategy: Strategy, rules: Rules) -> Chart:
    chart = _chart_of(strategy, rules)
    _warn_of_unused_rows(chart, rules)
    return chart


def _warn_of_unused_rows(chart: Chart, rules: Rules) -> None:
    used, rows = hands_of(rules), zip(chart.hands, chart.plays, strict=True)
    if unused := [hand for hand, plays in rows if hand not in used and any(plays)]:
        example = f"{unused[0]} and {len(unused) - 1} more" if len(unused) > 1 else unused[0]
        sentence = f"Rows that this game does not use are left out of the chart: {example}."
        warnings.warn(sentence, AssumptionWarning, stacklevel=4)


def _chart_of(strategy: Strategy, rules: Rules) -> Chart:
    if name := name_of(strategy):
        if name == COMPOSITION:
            raise InputError("composition play has no chart: give basic, stand-at-N or a file")
        points = name.rpartition("-")[-1]
        return best_basic(Odds(rules))[0] if name == BASIC else Chart.stand_at(int(points))
    if isinstance(strategy, str | os.PathLike):
        from ..tables.read.chart import read_chart

        return read_chart(_existing(strategy), rules)
    if isinstance(strategy, Chart):
        return strategy
    holder = _with_plays(strategy)
    return Chart(holder if is_labelled(holder) else holder["play"])


def _with_plays(strategy: object) -> Any:
    """The strategy, if it is labelled plays or a dataset that has them."""
    if not (is_labelled(strategy) or "play" in getattr(strategy, "data_vars", ())):
        raise InputError(
            "a strategy is a name, a file, a Chart, labelled plays, a dataset with a `play`, "
            "or a function f(cards, upcard, legal)"
        )
    return strategy


def _existing(path: PathLike) -> PathLike:
    if not checked_path(path).suffix and not os.path.lexists(path):
        raise InputError(
            f"there is no strategy or file {str(path)!r}: "
            "give basic, composition, stand-at-N or a file"
        )
    return path
