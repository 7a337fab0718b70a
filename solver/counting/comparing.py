"""Which game is best for a counter: each is given its indices, a run, and its best stakes."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Any

import numpy as np

from ...sim.counting.counter import scale_of
from ...sim.engine.dealing import to_cut_card
from ...sim.rounds import checked_rounds
from ...sim.runtime.batches import Progress, Runner
from ...tables import InputError, Rules
from ...tables.counting.betting import FLAT
from ...tables.counting.kinds import COMPARISON, PRICED, WONGING
from ...tables.counting.systems import CountingSystem, in_shoe, system_of
from ...tables.errors import whole_number
from ...tables.files import PathLike
from ...tables.game.rules import checked_rules, rules_to_json
from ...tables.game.sights import refuse_seen_hole_card
from ...tables.lazy import xr
from ...tables.results.intervals import CONFIDENCE, checked_confidence
from ..simulating import checked_seats
from .best_ramps import Limits, best_ramp, best_stakes
from .betting import NoRampError, paces_for, price_ramp
from .indices import find_indices
from .player import SeatedCounter, seat_counter, with_indices
from .simulating import deal_by_count
from .sources import Amendment, Game, Settings, Stored, resolve_game

ROUNDS = 4 * 10**7
SPREAD = (1, 12)
BANKROLL = 10_000
RUIN = 0.05

_INDEX_ROUNDS = 0.075  # The rounds that find a game's indices, as a share of those that it plays
_PILOT_ROUNDS = 2 * 10**6  # Enough for a rough ramp
_INDEX_TIME = 0.5  # The share of a game's progress bar that finding its indices gets
_MOST_GAMES = 1000
_SCORE_FIGURES = ("score", "score_low", "score_high")


def compare_games(
    games: Sequence[Rules | str],
    system: CountingSystem | str | Amendment[CountingSystem] | None = None,
    *,
    indices: Stored | None = None,
    top: int | None = None,
    penetration: float | Sequence[float] | None = None,
    spread: tuple[int, int] = SPREAD,
    bankroll: float = BANKROLL,
    ruin: float = RUIN,
    table: tuple[float, float] | None = None,
    chip: float | None = None,
    spots: int | Sequence[int] = 1,
    others: int = 0,
    enter: int | None = None,
    leave: int | None = None,
    walk: int | None = None,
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
        system: A `CountingSystem`, or the name of one. None takes that of the indices, or else
            Hi-Lo.
        indices: Play these in every game, in place of its own: `"illustrious-18"`, `"fab-4"`, both
            joined by `+`, what `find_indices` returned, its .nc file, or a sheet of indices.
        top: Play only so many of each game's own indices, those that gain most with this spread.
            Insurance is always kept, and is not one of them.
        penetration: The share of the shoe before the cut card. Each game is played at each. None
            takes that of the indices, or else 0.75.
        spread: The least and the greatest bet, in units. A least bet of zero allows sitting out.
        bankroll: In money.
        ruin: The greatest risk of ever losing it.
        table: The least and the greatest bet on a spot, in money. None sets no limit.
        chip: Bets are multiples of this much money. None takes 5, or 1 at a table whose least bet
            is under 5.
        spots: The player's own hands in a round. Each game is played with each number.
        others: Players who sit ahead and play basic strategy. There are seven seats in all.
        enter: Watch each shoe from its shuffle, and sit in once the count reaches this.
        leave: Walk to a fresh shoe when the count falls to this.
        walk: The rounds whose time that takes. None takes 6.
        rounds_per_hour: One for all, one for each game, or one for each row. None goes by the
            seats: 100 for one spot with up to two others, and 52.5 at a full table.
        rounds: How many to play in each. A further 7.5% find its indices, and never fewer than
            3 million.
        confidence: Of the intervals.
        keep: Called with a row's `number` and each of its results: any indices that were found,
            the run and, if a ramp serves, its price.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset by `game`, the best first, with its number of `indices`, its `unit`, `ramp`,
        `win_per_hour` and the other figures of a priced ramp. Games in which no ramp meets the risk
        come last, by their best `score`. They have a `reason`, and their other figures are NaN.

    Raises:
        InputError: If a game cannot be counted, or an argument is of the wrong kind or out of
            range. Nothing is dealt until all have been checked.

    Example:
        >>> ranked = compare_games(["1D 1:1", "1D"], top=4, rounds=1e5, seed=1)
        >>> ranked.game.values.tolist(), ranked.reason.values[1][:7].strip()
        (['1D', '1D 1:1'], 'no ramp')
    """
    limits = Limits.of(spread, bankroll, ruin, table, chip)
    rounds = checked_rounds(rounds)
    confidence = checked_confidence(confidence)
    top = _checked_top(top, indices)
    asked = Settings(system=system, others=others, enter=enter, leave=leave, walk=walk)
    games = _as_list(games)
    labels, variants = _list_games(games, _as_list(penetration), _as_list(spots), asked, indices)
    paces = _paces(rounds_per_hour, variants, len(games))
    counters = [seat_counter(game) for game in variants]

    runner = Runner(seed, jobs, checkpoint, progress)
    # A short survey would miss most indices and win too little, so it is never shortened.
    survey_rounds = math.ceil(_INDEX_ROUNDS * max(rounds, ROUNDS))
    finder = _IndexFinder(survey_rounds, top, limits.allowed_spread())
    rows = []
    for number, (label, counter, pace) in enumerate(zip(labels, counters, paces, strict=True), 1):
        part = runner.span((number - 1) / len(counters), number / len(counters))
        results = []
        if indices is None:
            game_indices = finder.find(counter, part.span(0, _INDEX_TIME))
            results.append(game_indices)
            counter = with_indices(counter, game_indices)
            part = part.span(_INDEX_TIME, 1)
        run = deal_by_count(counter, part.importing("scipy.optimize"), rounds)  # For the ramp
        results.append(run)
        row = {"label": label, "number": number, "rounds_per_hour": pace} | _describe(counter)
        try:
            priced = _price_best_stakes(run, limits, pace, confidence)
        except NoRampError as error:
            row |= _best_score(run, limits, confidence) | {"reason": str(error)}
        else:
            results.append(priced)
            row |= priced.attrs | {name: priced[name].item() for name in PRICED}
        rows.append(row)
        if keep is not None:
            for result in results:
                keep(number, result)

    settings = {
        "seed": runner.seed,
        "rounds": rounds,
        "confidence": confidence,
        "others": others,
        **{name: counters[0].settings.get(name) for name in WONGING},
        "top": top,
        **_record_limits(limits, has_table_limits=table is not None),
        **counters[0].play.system.settings,
    }
    return _rank(rows, settings)


def _checked_top(top: int | None, indices: Stored | None) -> int | None:
    if top is None:
        return None
    if indices is not None:
        raise InputError("top keeps the best of each game's own indices: give it or the indices")
    return whole_number("top", top, 0, 10**6)


def _as_list(one_or_more: Any) -> list[Any]:
    is_several = isinstance(one_or_more, Iterable) and not isinstance(one_or_more, str)
    return list(one_or_more) if is_several else [one_or_more]


def _list_games(
    games: list[Rules | str],
    penetrations: list[float | None],
    spots: list[int],
    asked: Settings,
    indices: Stored | None,
) -> tuple[list[str], list[Game]]:
    """Label and check each game, at each penetration, with each number of spots."""
    if not 0 < (size := len(games) * len(penetrations) * len(spots)) <= _MOST_GAMES:
        raise InputError(
            f"games, penetrations and spots make {size:,} rows, and 1 to {_MOST_GAMES:,} can be "
            'compared: name the games, as in "6D H17" spanish-21'
        )
    labels = []
    variants = []
    for rules, penetration, hands in product(games, penetrations, spots):
        row = replace(asked, rules=checked_rules(rules), penetration=penetration, spots=hands)
        game = resolve_game(row, indices=indices)
        refuse_seen_hole_card(game.rules, "counting")
        scale_of(game.rules, system_of(game.system))  # It refuses a shoe that cannot be counted.
        to_cut_card(game.rules, game.penetration, checked_seats(game.spots, game.others))
        typed = " ".join(rules.split()) if isinstance(rules, str) else ""
        labels.append(typed or str(game.rules))
        variants.append(game)
    return labels, variants


def _paces(rounds_per_hour: Any, variants: list[Game], games: int) -> list[float]:
    """List each row's rounds per hour, from one for all, for each of the games, or for each row."""
    if rounds_per_hour is None:
        return [game.rounds_per_hour for game in variants]
    paces = _as_list(rounds_per_hour)
    wanted = len(variants) if len(paces) == len(variants) else games
    return np.repeat(paces_for(paces, wanted, "game"), len(variants) // wanted).tolist()


@dataclass(frozen=True)
class _IndexFinder:
    """Finds each game's own indices. Rows that differ only in their spots share them."""

    rounds: int
    top: int | None
    spread: tuple[int, int]
    known: dict[tuple[Rules, float], xr.Dataset] = field(default_factory=dict)

    def find(self, counter: SeatedCounter, runner: Runner) -> xr.Dataset:
        rules = counter.game.rules
        penetration = counter.game.penetration
        if (rules, penetration) not in self.known:
            self.known[rules, penetration] = find_indices(
                rules,
                counter.play.system,
                rounds=self.rounds,
                penetration=penetration,
                top=self.top,
                ramp=self._rough_ramp(counter, runner) if self.top else FLAT,
                seed=runner.seed,
                progress=runner.report,
                **runner.given,
            )
        return self.known[rules, penetration]

    def _rough_ramp(self, counter: SeatedCounter, runner: Runner) -> dict[int, float]:
        """Find bets by which to rank the indices, since those at the big bets matter most."""
        playing_all = replace(counter, visits=None)
        pilot = deal_by_count(playing_all, runner.part("pilot", 0, 0), _PILOT_ROUNDS)
        low, high = self.spread
        return best_ramp(pilot, (max(low, 1), high))


def _describe(counter: SeatedCounter) -> dict[str, Any]:
    """Collect what a row says of its game and its player."""
    game = counter.game
    return {
        "rules": game.rules,
        "penetration": game.penetration,
        "spots": game.spots,
        "start": in_shoe(counter.play.system, game.rules).start,
        "indices": len(counter.play.indices),
    }


def _price_best_stakes(
    run: xr.Dataset, limits: Limits, pace: float, confidence: float
) -> xr.Dataset:
    unit, ramp = best_stakes(run, limits)
    return price_ramp(
        run,
        ramp,
        bankroll=limits.bankroll,
        ruin=limits.ruin,
        unit=unit,
        rounds_per_hour=pace,
        confidence=confidence,
    )


def _best_score(run: xr.Dataset, limits: Limits, confidence: float) -> dict[str, float]:
    """Find the highest SCORE in the spread, which needs no bankroll.

    A losing game has no SCORE, so win / SD is given too. If no ramp can be priced, neither is.
    """
    try:
        priced = price_ramp(run, best_ramp(run, limits.allowed_spread()), confidence=confidence)
    except NoRampError:
        return {}
    win_over_sd = priced["win_per_100"].item() / priced["sd"].item()
    return {name: priced[name].item() for name in _SCORE_FIGURES} | {"win_over_sd": win_over_sd}


def _record_limits(limits: Limits, *, has_table_limits: bool) -> dict[str, Any]:
    return {
        "bankroll": limits.bankroll,
        "ruin": limits.ruin,
        "chip": limits.chip,
        "spread_low": limits.spread[0],
        "spread_high": limits.spread[1],
        "table_low": limits.least if has_table_limits else None,
        "table_high": limits.most if has_table_limits else None,
    }


def _merit(row: dict[str, Any]) -> tuple[float, float]:
    """Rank a row by its win, or with no ramp by win / SD, which unlike SCORE also ranks losers."""
    return row.get("win_per_hour", -math.inf), row.get("win_over_sd", -math.inf)


def _rank(rows: list[dict[str, Any]], settings: dict[str, Any]) -> xr.Dataset:
    rows = sorted(rows, key=_merit, reverse=True)
    data = {
        name: [row.get(name, "" if variable.dtype is str else math.nan) for row in rows]
        for name, variable in {**COMPARISON.variables, **COMPARISON.optional}.items()
    }
    rules = xr.DataArray([rules_to_json(row["rules"]) for row in rows], dims="game")
    labels = {"game": [row["label"] for row in rows]}
    return COMPARISON.build(rules, data, coords=labels, **settings)
