"""Which game is best for a counter: each is given its indices, a run, and its best stakes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...sim.count.counter import scale_of
from ...sim.engine.dealing import PENETRATION, to_cut_card
from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.moments import CONFIDENCE, checked_confidence
from ...tables import InputError, Rules
from ...tables.files import PathLike
from ...tables.game.rules import checked_rules, rules_to_json
from ...tables.game.sights import refuse_seen_hole_card
from ...tables.lazy import xr
from ...tables.results.kinds.counting import COMPARISON, PRICED
from ...tables.strategy.counting import CountingSystem
from ...tables.strategy.counting.systems import in_shoe, system_of
from ..seating import checked_seats, usual_pace
from .betting import NoRampError, paces_for, price_ramp
from .indices import find_indices
from .simulating import simulate_counting
from .stakes import Limits, best_stakes

ROUNDS = 4 * 10**7
SPREAD = (1, 12)
BANKROLL = 10_000
RUIN = 0.05
INDEX_SHARE = 0.075  # The rounds that find a game's indices, as a share of those that it plays

_FINDING = 0.5  # The share of a game's time that they take, about
_MOST_GAMES = 1000


class _Game(NamedTuple):
    label: str
    rules: Rules
    penetration: float
    spots: int


def compare_games(
    games: Sequence[Rules | str],
    system: CountingSystem | str | None = None,
    *,
    penetration: float | Sequence[float] = PENETRATION,
    spread: tuple[int, int] = SPREAD,
    bankroll: float = BANKROLL,
    ruin: float = RUIN,
    table: tuple[float, float] | None = None,
    chip: float = 1,
    spots: int | Sequence[int] = 1,
    others: int = 0,
    rounds_per_hour: float | Sequence[float] | None = None,
    rounds: float = ROUNDS,
    confidence: float = CONFIDENCE,
    keep: Callable[[int, xr.Dataset], None] | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Rank games by what a counter wins in an hour, with each game's own indices, unit and ramp.

    Args:
        games: Rules, or their shorthand.
        system: A `CountingSystem`, or the name of one. None takes Hi-Lo.
        penetration: The share of the shoe before the cut card. Each game is played at each.
        spread: The least and the greatest bet, in units. A least bet of zero allows sitting out.
        bankroll: In money.
        ruin: The greatest risk of ever losing it.
        table: The least and the greatest bet on a spot, in money. None sets no limit.
        chip: Bets are multiples of this much money.
        spots: The player's own hands in a round. Each game is played with each number.
        others: Players who sit ahead and play basic strategy. There are seven seats in all.
        rounds_per_hour: One for all, one for each game, or one for each row. None goes by the
            seats: 100 for one spot with up to two others, and 52.5 at a full table.
        rounds: How many to play in each. A further 7.5% find its indices.
        confidence: Of the intervals.
        keep: Called with a row's `number` and each of its results: the indices, the run and, if
            a ramp serves, its price.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset by `game`, the best first, with its `unit`, `ramp`, `win_per_hour` and the other
        figures of a priced ramp. Where no ramp meets the risk they are NaN, and it has a `reason`.

    Raises:
        InputError: If a game cannot be counted, or an argument is of the wrong kind or out of
            range. Nothing is dealt until all have been checked.

    Example:
        >>> ranked = compare_games(["1D 1:1", "1D"], rounds=1e5, seed=1)
        >>> ranked.game.values.tolist(), ranked.reason.values[1][:7].strip()
        (['1D', '1D 1:1'], 'no ramp')
    """
    system, limits = system_of(system), Limits.of(spread, bankroll, ruin, table, chip)
    rounds, confidence = checked_rounds(rounds), checked_confidence(confidence)
    listed = _listed(games, _several(penetration), _several(spots), others, system)
    paces = _paces(rounds_per_hour, listed, len(_several(games)), others)
    runner, rows = Runner(seed, jobs, checkpoint, progress), []
    for place, (game, pace) in enumerate(zip(listed, paces, strict=True)):
        own = runner.span(place / len(listed), (place + 1) / len(listed))
        results = _play(own, game, system, others, rounds)
        row = game._asdict() | {"number": place + 1, "rounds_per_hour": pace, "reason": ""}
        try:
            results.append(_price(results[-1], limits, pace, confidence))
            row |= _figures(results[-1])
        except NoRampError as error:
            row["reason"] = str(error)
        rows.append(row | {"start": in_shoe(system, game.rules).start})
        for result in results if keep else ():
            keep(place + 1, result)  # pyright: ignore[reportOptionalCall]
    settings = {"seed": runner.seed, "rounds": rounds, "confidence": confidence, "others": others}
    return _ranked(rows, settings | _settings_of(limits, table) | system.settings)


def _several(given: Any) -> list[Any]:
    is_several = isinstance(given, Iterable) and not isinstance(given, str)
    return list(given) if is_several else [given]


def _listed(
    games: Sequence[Rules | str],
    penetrations: list[float],
    spots: list[int],
    others: int,
    system: CountingSystem,
) -> list[_Game]:
    """Each game at each penetration with each number of spots, once all are known to be sound."""
    games, listed = _several(games), []
    if not 0 < (size := len(games) * len(penetrations) * len(spots)) <= _MOST_GAMES:
        raise InputError(
            f"games, penetrations and spots make {size:,} rows, and 1 to {_MOST_GAMES:,} can be "
            'compared: name the games, as in "6D H17" spanish-21'
        )
    for game, penetration, own in product(games, penetrations, spots):
        rules = checked_rules(game)
        refuse_seen_hole_card(rules, "counting")
        scale_of(rules, system)  # It refuses a shoe that cannot be counted.
        to_cut_card(rules, penetration, checked_seats(own, others))
        label = " ".join(game.split()) if isinstance(game, str) else ""
        listed.append(_Game(label or str(rules), rules, float(penetration), int(own)))
    return listed


def _paces(given: Any, listed: list[_Game], games: int, others: int) -> list[float]:
    if given is None:
        return [usual_pace(game.spots, others) for game in listed]
    paces = _several(given)
    each = len(listed) if len(paces) == len(listed) else games
    return np.repeat(paces_for(paces, each, "game"), len(listed) // each).tolist()


def _play(
    runner: Runner, game: _Game, system: CountingSystem, others: int, rounds: int
) -> list[xr.Dataset]:
    """Its indices, and a run by them. The two deal from different streams of one seed."""
    how: dict[str, Any] = {"penetration": game.penetration, "seed": runner.seed, **runner.given}
    finding, playing = runner.span(0, _FINDING).report, runner.span(_FINDING, 1).report
    surveyed = math.ceil(INDEX_SHARE * rounds)
    found = find_indices(game.rules, system, rounds=surveyed, progress=finding, **how)
    how |= {"spots": game.spots, "others": others}
    return [found, simulate_counting(indices=found, rounds=rounds, progress=playing, **how)]


def _price(run: xr.Dataset, limits: Limits, pace: float, confidence: float) -> xr.Dataset:
    unit, ramp = best_stakes(run, limits)
    risk: dict[str, Any] = {"bankroll": limits.bankroll, "ruin": limits.ruin}
    return price_ramp(run, ramp, unit=unit, rounds_per_hour=pace, confidence=confidence, **risk)


def _figures(priced: xr.Dataset) -> dict[str, Any]:
    return priced.attrs | {name: priced[name].item() for name in PRICED} | {"reason": ""}


def _settings_of(limits: Limits, table: tuple[float, float] | None) -> dict[str, Any]:
    settings = {"bankroll": limits.bankroll, "ruin": limits.ruin, "chip": limits.chip}
    settings |= dict(zip(("spread_low", "spread_high"), limits.spread, strict=True))
    return settings | ({"table_low": limits.least, "table_high": limits.most} if table else {})


def _ranked(rows: list[dict[str, Any]], settings: dict[str, Any]) -> xr.Dataset:
    rows = sorted(rows, key=lambda row: -row.get("win_per_hour", -math.inf))
    data = {
        name: [row.get(name, "" if variable.dtype is str else math.nan) for row in rows]
        for name, variable in COMPARISON.variables.items()
    }
    rules = xr.DataArray([rules_to_json(row["rules"]) for row in rows], dims="game")
    labels = {"game": [row["label"] for row in rows]}
    return COMPARISON.build(rules, data, coords=labels, **settings)
