"""Solving every combination of some rules into one dataset, and the effect of each rule."""

from __future__ import annotations

import itertools
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ...sim.runtime.batches import Arrays, Progress, Runner
from ...sim.runtime.estimates import CONFIDENCE
from ...tables import AssumptionWarning, InputError, Rules
from ...tables.errors import one_of
from ...tables.files import PathLike
from ...tables.game.dealer import always_peeks
from ...tables.game.fields import DECLARED
from ...tables.game.rules import checked_rules, rules_to_json
from ...tables.lazy import xr
from ...tables.results.kinds import SWEEP, insured_ev
from ...tables.strategy.cells import columns_of, hands_of, in_row_order
from ..exact.odds import Odds
from ..exact.strategies import solve_exactly
from .by_trials import PRECISION, TOLERANCE, Targets
from .table import Method, settings_of, simulated, with_intervals

MAX_GAMES = 100_000
_SIDE_BY_SIDE = 16  # Games simulated at a time
_SOLVED = [name for name in (*SWEEP.variables, *SWEEP.optional) if not name.startswith("ci_")]
_EMPTY = {"f": np.nan, "U": ""}  # By kind of dtype. Any other is 0.
_NOTHING_TO_TAKE = (
    "The dealer peeks, so what a natural takes changes nothing: vary it in a game with no peek."
)

Vary = Mapping[str, Sequence[Any]]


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
    """Tables for every combination, with a dimension for each varied rule.

    One game selected from the result, as by `.sel(decks=6, soft17="hit")`, is the table that
    `solve` gives for it. If the games differ in their rows or columns, the result has those of
    all, and a game is empty in those that it lacks. Every function that takes a table drops
    those. No Charlie is labelled 0.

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
    rules, targets = checked_rules(rules), Targets(precision, tolerance, confidence)
    shape = shape_of(vary)
    runner = Runner(seed, jobs, checkpoint, progress)
    settings = settings_of(method, targets, runner)
    games = [
        rules.replace(**dict(zip(vary, values, strict=True)))
        for values in itertools.product(*vary.values())
    ]
    labels = {name: _labels(name, games, len(values)) for name, values in vary.items()}
    if "natural_takes" in vary and all(map(always_peeks, games)):
        warnings.warn(_NOTHING_TO_TAKE, AssumptionWarning, stacklevel=2)
    hands = in_row_order(hand for own in set(map(hands_of, games)) for hand in own)
    solved = _exactly(games, runner) if method == "exact" else _by_trials(games, targets, runner)
    texts = xr.DataArray(np.reshape(list(map(rules_to_json, games)), shape), dims=list(vary))
    columns = tuple(dict.fromkeys(c for own in dict.fromkeys(map(columns_of, games)) for c in own))
    widened = (_widened(hands, columns, *game) for game in zip(games, solved, strict=True))
    data = with_intervals(_stack(widened, shape), confidence)
    return SWEEP.build(texts, data, coords=labels | {"hand": list(hands)}, **settings)


def rule_effects(games: xr.Dataset) -> list[RuleEffect]:
    """The effect on the house edge of each value of each rule that a sweep varies.

    Args:
        games: A sweep.

    Returns:
        A record for each value but a rule's first, which it is compared with. The player insures
        wherever the cards seen favour it.

    Raises:
        InputError: If the dataset is no whole sweep.

    Example:
        >>> (effect,) = rule_effects(sweep(vary={"soft17": ["stand", "hit"]}))
        >>> f"{effect.mean:.1%}"
        '0.2%'
    """
    games = SWEEP.checked(games)
    games = games.assign(round_ev=games.round_ev.copy(data=insured_ev(games)))
    effects = []
    for rule in map(str, games.round_ev.dims):
        first = games.isel({rule: 0})
        for place in range(1, games.sizes[rule]):
            other = games.isel({rule: place})
            change = first.round_ev.values - other.round_ev.values
            errors = first.round_stderr.values + other.round_stderr.values
            figures = map(float, (change.mean(), change.min(), change.max(), errors.mean()))
            effects.append(RuleEffect(rule, other[rule].item(), first[rule].item(), *figures))
    return effects


def shape_of(vary: Vary) -> tuple[int, ...]:
    """How many values each rule has, if the sweep is one that can be made."""
    if not vary:
        raise InputError("a sweep needs a rule to vary, such as decks over 1, 2 and 6")
    for name, values in vary.items():
        one_of("a rule to vary", name, DECLARED)
        is_single = isinstance(values, str) or getattr(values, "ndim", 1) == 0
        if is_single or not isinstance(values, Sized) or not len(values):
            raise InputError(f"{name} needs a list of values to vary over, not {values!r}")
    shape = tuple(map(len, vary.values()))
    if math.prod(shape) > MAX_GAMES:
        raise InputError(
            f"{math.prod(shape):,} combinations are over the limit of {MAX_GAMES:,}: vary less"
        )
    return shape


def _labels(name: str, games: list[Rules], count: int) -> list[Any]:
    """A rule's values in the order given, each spelled one way."""
    values = dict.fromkeys(getattr(game, name) for game in games)
    if len(values) < count:
        raise InputError(f"{name} has the same value twice: give each once")
    if name == "blackjack_pays":
        return [f"{value.numerator}:{value.denominator}" for value in values]
    if None in DECLARED[name].values:
        return [value or 0 for value in values]
    return [",".join(map(str, value)) if name == "shoe" else value for value in values]


def _exactly(games: list[Rules], runner: Runner) -> Iterator[Arrays]:
    return runner.run((partial(_exact_arrays, rules) for rules in games), count=len(games))


def _exact_arrays(rules: Rules) -> Arrays:
    return _arrays(solve_exactly(Odds(rules)))


def _by_trials(games: list[Rules], targets: Targets, runner: Runner) -> Iterator[Arrays]:
    for start in range(0, len(games), _SIDE_BY_SIDE):
        stop = min(start + _SIDE_BY_SIDE, len(games))
        span = runner.span(start / len(games), stop / len(games))
        yield from map(_arrays, simulated(games[start:stop], targets, span))


def _arrays(data: dict[str, Any]) -> Arrays:
    return tuple(np.asarray(data[name], "U3" if name == "play" else None) for name in _SOLVED)


def _widened(hands: Sequence[str], columns: Sequence[str], rules: Rules, arrays: Arrays) -> Arrays:
    """A game's arrays, spread over the rows and columns of the whole sweep."""
    if (hands_of(rules), columns_of(rules)) == (hands, columns):
        return arrays
    places = np.ix_([*map(hands.index, hands_of(rules))], [*map(columns.index, columns_of(rules))])

    def spread(array: np.ndarray) -> np.ndarray:
        shape = (len(hands), len(columns), *array.shape[2:])
        wide = np.full(shape, _EMPTY.get(array.dtype.kind, 0), array.dtype)
        wide[places] = array
        return wide

    return tuple(spread(array) if array.ndim else array for array in arrays)


def _stack(solved: Iterator[Arrays], shape: tuple[int, ...]) -> dict[str, np.ndarray]:
    """Fill one array for each variable, so that no game is held twice."""
    stacks: list[np.ndarray] = []
    for place, arrays in zip(np.ndindex(shape), solved, strict=True):
        # Each game's exceptions are a text of their own length.
        stacks = stacks or [
            np.empty(shape + a.shape, a.dtype if a.ndim else object) for a in arrays
        ]
        for stack, array in zip(stacks, arrays, strict=True):
            stack[place] = array[()]
    return dict(zip(_SOLVED, stacks, strict=True))
