"""What may be given as a strategy, and the finished policy that each stands for."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from ..tables import Chart, InputError, Rules, read_chart, rules_of
from ..tables.files import PathLike
from ..tables.policy import Policy, chart_policy
from ..tables.reader import stored_rules
from .exact.game import Game
from .exact.strategies import best_basic, best_composition

if TYPE_CHECKING:
    import xarray as xr

# "basic", "composition", "stand-at-N", the path of a stored table or of a chart, or either itself
Strategy: TypeAlias = "PathLike | Chart | xr.Dataset"

BASIC, COMPOSITION = "basic", "composition"
_NAME = re.compile(rf"{BASIC}|{COMPOSITION}|stand-at-(?P<points>\d{{1,9}})", re.IGNORECASE)


def rules_for(strategy: Strategy, rules: Rules | None = None) -> Rules:
    """`rules` if given, or else those that the strategy was stored with, or else the defaults."""
    if rules is not None and not isinstance(rules, Rules):
        raise InputError(f"rules must be Rules, such as Rules.parse('6D H17'), not {rules!r}")
    if rules or name_of(strategy) or isinstance(strategy, Chart):
        return rules or Rules()
    if isinstance(strategy, str | os.PathLike):
        return stored_rules(_existing(strategy)) or Rules()
    return rules_of(_with_play(strategy))


def name_of(strategy: Strategy) -> str | None:
    """The name of a built-in strategy, in lower case."""
    return strategy.lower() if isinstance(strategy, str) and _NAME.fullmatch(strategy) else None


def policy_of(strategy: Strategy, rules: Rules) -> Policy:
    if name_of(strategy) == COMPOSITION:
        return best_composition(Game(rules)).policy
    return chart_policy(chart_of(strategy, rules), rules)


def chart_of(strategy: Strategy, rules: Rules) -> Chart:
    if name := name_of(strategy):
        if name == COMPOSITION:
            raise InputError("composition play has no chart: give basic, stand-at-N or a file")
        points = name.rpartition("-")[-1]
        return best_basic(Game(rules))[0] if name == BASIC else Chart.stand_at(int(points))
    if isinstance(strategy, str | os.PathLike):
        return read_chart(_existing(strategy), rules)
    if isinstance(strategy, Chart):
        return strategy
    return Chart(_with_play(strategy)["play"])


def _with_play(dataset: xr.Dataset) -> xr.Dataset:
    if "play" not in getattr(dataset, "data_vars", ()):
        raise InputError("a strategy is a name, a file, a Chart, or a dataset with a `play`")
    return dataset


def _existing(path: PathLike) -> PathLike:
    if not os.path.lexists(path) and not Path(path).suffix:
        raise InputError(
            f"there is no strategy or file {str(path)!r}: "
            "give basic, composition, stand-at-N or a file"
        )
    return path
