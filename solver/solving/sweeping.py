"""Solving every combination of some rules into one dataset, and the effect of each rule."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from typing import Any

import numpy as np

from ...sim.runtime.batches import Arrays, Progress, Runner
from ...tables import InputError, Rules
from ...tables.errors import one_of, warn
from ...tables.files import PathLike
from ...tables.game.dealer import always_peeks
from ...tables.game.fields import DECLARED
from ...tables.game.rules import checked_rules, rules_to_json
from ...tables.lazy import xr
from ...tables.reports.sweep import RuleEffect, list_effects
from ...tables.results.intervals import CONFIDENCE
from ...tables.results.kinds import SWEEP
from ...tables.strategy.cells import columns_of, hands_of, in_row_order
from ..exact.odds import Odds
from ..exact.strategies import solve_exactly
from .by_trials import PRECISION, TOLERANCE, Targets, Variables, solve_by_trials
from .table import Method, table_settings, with_hands_compared, with_intervals

MAX_GAMES = 100_000
_SIDE_BY_SIDE = 16  # Games simulated at a time
# A batch returns bare arrays. For a game, they are these variables in this order.
_VARIABLES = [name for name in (*SWEEP.variables, *SWEEP.optional) if not name.startswith("ci_")]
_EMPTY = {"f": np.nan, "U": ""}  # What fills a cell that a game lacks, by dtype.kind. Otherwise 0.
_NOTHING_TO_TAKE = (
    "The dealer peeks, so what a natural takes changes nothing: vary it in a game with no peek."
)

Vary = Mapping[str, Sequence[Any]]


def sweep(
    rules: Rules | str | None = None,
    *,
    vary: Vary,
    method: Method = "exact",
    precision: float = PRECISION,
    tolerance: float = TOLERANCE,
    confidence: float = CONFIDENCE,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Solve every combination of some rules, into one dataset with a dimension for each rule.

    One game selected from the result, as by `.sel(decks=6, soft17="hit")`, is the table that
    `solve` gives for it. If the games differ in their rows or columns, the result has those of
    all, and a game is empty in those that it lacks. Every function that takes a table drops
    those. A value of None, as for no Charlie, is labelled 0.

    Args:
        rules: What is not varied, or its shorthand. None is the default two-deck game.
        vary: Values by field of `Rules`, as in `{"decks": [1, 2, 6], "soft17": ["stand", "hit"]}`.
        method: Exact enumeration, or targeted trials of each cell.
        precision: With trials, the largest half-width of any action's interval.
        tolerance: With trials, the most by which any play may be worse than its cell's best.
        confidence: Of each interval, and of the tolerance for each whole table.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        The variables of a table, with the varied rules as their first dimensions.

    Raises:
        InputError: If a rule or a value is unknown or repeated, or the games are too many.

    Example:
        >>> sweep(vary={"decks": [1, 2]}).round_ev.dims
        ('decks',)
    """
    rules = checked_rules(rules)
    targets = Targets(precision, tolerance, confidence)
    shape = checked_shape(vary)
    runner = Runner(seed, jobs, checkpoint, progress)
    settings = table_settings(method, targets, runner)
    games = [
        rules.replace(**dict(zip(vary, values, strict=True)))
        for values in itertools.product(*vary.values())
    ]
    coords = {name: _label_values(name, games, len(values)) for name, values in vary.items()}
    if "natural_takes" in vary and all(map(always_peeks, games)):
        warn(_NOTHING_TO_TAKE)

    if method == "exact":
        solved = runner.run((partial(_solve_exactly, game) for game in games), count=len(games))
    else:
        solved = _simulate_games(games, targets, runner)
    hands = in_row_order(_union(map(hands_of, games)))
    columns = _union(map(columns_of, games))
    padded = (
        _pad(arrays, game, hands, columns) for game, arrays in zip(games, solved, strict=True)
    )
    return SWEEP.build(
        xr.DataArray(np.reshape(list(map(rules_to_json, games)), shape), dims=list(vary)),
        with_intervals(_stack(padded, shape), confidence),
        coords=coords | {"hand": list(hands)},
        base_rules=rules_to_json(rules),
        **settings,
    )


def rule_effects(games: xr.Dataset) -> list[RuleEffect]:
    """List the effect on the house edge of each value of each rule that a sweep varies.

    Args:
        games: A sweep.

    Returns:
        A record for each value but a rule's first, which it is compared with. The player insures
        wherever the cards seen favour it.

    Raises:
        InputError: If the dataset is no whole sweep.

    Example:
        >>> from bjlab import rule_effects, sweep
        >>> (effect,) = rule_effects(sweep(vary={"soft17": ["stand", "hit"]}))
        >>> f"{effect.mean:.1%}"
        '0.2%'
    """
    return list(list_effects(SWEEP.checked(games)))


def checked_shape(vary: Vary) -> tuple[int, ...]:
    """Return how many values each rule has, or refuse a sweep that cannot be made."""
    if not vary:
        raise InputError("a sweep needs a rule to vary, such as decks over 1, 2 and 6")
    for name, values in vary.items():
        one_of("a rule to vary", name, DECLARED)
        is_scalar = isinstance(values, str) or getattr(values, "ndim", 1) == 0
        if is_scalar or not isinstance(values, Sized) or not len(values):
            raise InputError(f"{name} needs a list of values to vary over, not {values!r}")
    shape = tuple(map(len, vary.values()))
    if math.prod(shape) > MAX_GAMES:
        raise InputError(
            f"{math.prod(shape):,} combinations are over the limit of {MAX_GAMES:,}: vary less"
        )
    return shape


def _label_values(name: str, games: list[Rules], count: int) -> list[Any]:
    """Label a rule's dimension with its values in the order given, each spelled one way."""
    values = dict.fromkeys(getattr(game, name) for game in games)
    if len(values) < count:
        raise InputError(f"{name} has the same value twice: give each once")
    if name == "blackjack_pays":
        return [f"{value.numerator}:{value.denominator}" for value in values]
    if None in DECLARED[name].values:
        return [value or 0 for value in values]
    return [",".join(map(str, value)) if name == "shoe" else value for value in values]


def _union(label_lists: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Return each label once, in the order in which they first come."""
    return tuple(dict.fromkeys(itertools.chain.from_iterable(label_lists)))


def _solve_exactly(rules: Rules) -> Arrays:
    return _to_arrays(solve_exactly(Odds(rules)))


def _simulate_games(games: list[Rules], targets: Targets, runner: Runner) -> Iterator[Arrays]:
    for start in range(0, len(games), _SIDE_BY_SIDE):
        group = games[start : start + _SIDE_BY_SIDE]
        group_runner = runner.span(start / len(games), (start + len(group)) / len(games))
        solved = solve_by_trials(group, targets, group_runner)
        for game, variables in zip(group, solved, strict=True):
            yield _to_arrays(with_hands_compared(variables, game))


def _to_arrays(variables: Variables) -> Arrays:
    """Put a game's variables in order. Every game's plays get room for the longest play."""
    return tuple(
        np.asarray(variables[name], "U3" if name == "play" else None) for name in _VARIABLES
    )


def _pad(arrays: Arrays, rules: Rules, hands: Sequence[str], columns: Sequence[str]) -> Arrays:
    """Spread a game's arrays over the rows and columns of the whole sweep."""
    if hands_of(rules) == hands and columns_of(rules) == columns:
        return arrays
    row_places = [hands.index(hand) for hand in hands_of(rules)]
    column_places = [columns.index(column) for column in columns_of(rules)]

    def spread(array: np.ndarray) -> np.ndarray:
        shape = (len(hands), len(columns), *array.shape[2:])
        padded = np.full(shape, _EMPTY.get(array.dtype.kind, 0), array.dtype)
        padded[np.ix_(row_places, column_places)] = array
        return padded

    return tuple(spread(array) if array.ndim else array for array in arrays)


def _stack(solved: Iterator[Arrays], shape: tuple[int, ...]) -> Variables:
    """Fill one array for each variable as the games come, so that no game is held twice."""
    stacks: Variables = {}
    for place, arrays in zip(np.ndindex(shape), solved, strict=True):
        for name, array in zip(_VARIABLES, arrays, strict=True):
            if name not in stacks:
                dtype = array.dtype if array.ndim else object  # Texts differ in length.
                stacks[name] = np.empty(shape + array.shape, dtype)
            stacks[name][place] = array[()]  # This unwraps a scalar, and leaves an array as it is.
    return stacks
