"""What a trip may win or cost: many are played, and each figure is given with its interval."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ..sim.counting.seated import Player
from ..sim.engine.dealing import to_cut_card
from ..sim.engine.table import TIE
from ..sim.runtime.batches import Arrays, Progress, Runner
from ..sim.runtime.estimates import (
    CONFIDENCE,
    checked_confidence,
    mean_of,
    quantile_interval,
    sd_of,
    share_of,
)
from ..sim.trips import TripBatch, is_ruined
from ..tables import AssumptionWarning, InputError, Rules
from ..tables.counting.betting import FLAT, Ramp, Wonging
from ..tables.counting.kinds import OWN_STRATEGY
from ..tables.counting.systems import CountingSystem
from ..tables.errors import note_unused, number, whole_number
from ..tables.files import PathLike
from ..tables.lazy import xr
from ..tables.trips import TRIP
from .counting.player import SeatedCounter, is_basic, seat_counter
from .counting.sources import Game, Settings, Stored, resolve_game
from .simulating import checked_seats, seating_of
from .strategy import BASIC, Strategy, policy_of

HOURS = 4
SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)

_MAX_ROUNDS = _MAX_TRIPS = 10**7
_MAX_MONEY = 10**12
_FEWEST_TRIPS = 100  # The interval of an SD needs that many.
_USUAL_TRIPS = 100_000  # The fan is of no more, so that memory stays small.
_USUAL_HANDS = 10**8  # Longer trips, or fuller tables, get fewer trips.
_BATCH_HANDS = 2**21
_BATCH_TRIPS = 2**13
_STOPS = 50


def trip(
    rules: Rules | str | None = None,
    strategy: Strategy = BASIC,
    *,
    rounds: float | None = None,
    hours: float | None = None,
    rounds_per_hour: float | None = None,
    unit: float | None = None,
    bankroll: float | None = None,
    ramp: str | Mapping[int, float] | Stored | None = None,
    indices: Stored | None = None,
    system: CountingSystem | str | None = None,
    spots: int | None = None,
    others: int | None = None,
    enter: int | None = None,
    leave: int | None = None,
    walk: int | None = None,
    penetration: float | None = None,
    trips: float | None = None,
    confidence: float = CONFIDENCE,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Play many trips, each from a new shoe, for the spread of their results and the risk of ruin.

    Args:
        rules: The game, or its shorthand. None takes that of the indices or a stored table, or
            else the defaults.
        strategy: `"basic"`, `"stand-at-N"`, a file, a table or a `Chart`; with no indices, a
            function `f(cards, upcard, legal)` that names an action; with no count, `"composition"`.
        rounds: In a trip, those sat out, watched or walked included.
        hours: In place of `rounds`. With neither, a trip is 4 hours.
        rounds_per_hour: What an hour is. None goes by the seats: 100 for one spot with up to two
            others, and 52.5 at a full table.
        unit: The dollars in a bet of 1, on each spot. None takes 1.
        bankroll: In dollars. A trip is ruined, and ends, when they no longer cover one unit. A
            larger bet is cut to what is left, and doubles, splits and insurance are on credit.
        ramp: The units bet from each count upward, as `"0:1,2:4"` or `{0: 1, 2: 4}`. None is flat.
            Or what `price_ramp` returned, or its .nc file: all that it records then stands in for
            any None, from the rules and the indices to the unit and the bankroll.
        indices: `"illustrious-18"`, `"fab-4"`, both joined by `+`, what `find_indices` returned,
            its .nc file, or a sheet of indices.
        system: A `CountingSystem` or its name. None takes that of the indices, or else Hi-Lo.
        spots: The player's own hands in a round. None takes 1.
        others: Players who sit ahead and play basic strategy. There are seven seats in all.
        enter: Watch each shoe from its shuffle, and sit in once the count reaches this.
        leave: Walk to a fresh shoe when the count falls to this.
        walk: The rounds whose time that takes. None takes 6.
        penetration: None takes that of the indices, or else 0.75.
        trips: How many to play. None is 100,000, or as few as 1,000 if they are long.
        confidence: Of the intervals.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with the `mean`, `sd` and `quantiles` of a trip's net result in dollars, and the
        chances of ending `behind` and of `ruin`. Each has an interval, as `ruin_low` to
        `ruin_high`.

    Raises:
        InputError: If the bankroll is under one unit, an infinite shoe is counted, no trip plays a
            hand, or an argument is of the wrong kind or out of range.

    Example:
        >>> result = trip(rounds=400, unit=25, bankroll=500, trips=1000, seed=1)
        >>> 0.3 < result.ruin.item() < 0.5
        True
    """
    asked = Settings(
        rules=rules,
        system=system,
        penetration=penetration,
        spots=spots,
        others=others,
        enter=enter,
        leave=leave,
        walk=walk,
        unit=unit,
        bankroll=bankroll,
        rounds_per_hour=rounds_per_hour,
    )
    game = resolve_game(asked, strategy, indices, ramp)
    size = size_trips(game, rounds, hours, trips)
    return play_trips(game, size, confidence, Runner(seed, jobs, checkpoint, progress))


@dataclass(frozen=True)
class Size:
    """How much is to be played."""

    trips: int
    rounds: int  # In each trip
    hands: int  # In each trip, at all the seats


def size_trips(game: Game, rounds: float | None, hours: float | None, trips: float | None) -> Size:
    """Settle how long each trip is, and how many there are."""
    rounds = _rounds_in_trip(rounds, hours, game.rounds_per_hour)
    hands = rounds * checked_seats(game.spots, game.others)
    return Size(_trips_to_play(trips, hands), rounds, hands)


def play_trips(game: Game, size: Size, confidence: float, runner: Runner) -> xr.Dataset:
    """Play the trips, and label their figures."""
    rules = game.rules
    unit, units = _checked_money(game.unit, game.bankroll)
    bets = Ramp.of(FLAT if game.ramp is None else game.ramp)
    confidence = checked_confidence(confidence)
    player: Player
    if counter := _seat_any_counter(game):
        player, seating, visits = counter.play, counter.seating, counter.visits
        counting = {"ramp": str(bets), **counter.settings}
    else:
        player = policy_of(game.strategy, rules)
        seating = seating_of(rules, game.spots, game.others)
        visits = None
        counting = {}
    stops = _stops(size.rounds)
    dealing = to_cut_card(rules, game.penetration, seating.seats)
    work = partial(TripBatch, rules, player, seating, dealing, bets, units, stops, visits=visits)
    ends, paths, has_bet = _gathered(_run_trips(runner, work, size.trips, size.hands))
    if not has_bet:
        raise InputError(_why_no_hand(bets, game.enter))
    return TRIP.build(
        rules,
        _of_ends(ends, unit, units, confidence) | _of_paths(paths, unit, units),
        coords={"share": list(SHARES), "round": list(stops)},
        seed=runner.seed,
        confidence=confidence,
        trips=size.trips,
        rounds=size.rounds,
        rounds_per_hour=game.rounds_per_hour,
        unit=unit,
        bankroll=game.bankroll,
        spots=seating.spots,
        others=seating.others,
        penetration=game.penetration,
        **counting,
    )


def _seat_any_counter(game: Game) -> SeatedCounter | None:
    """The counter, or None for a player who keeps no count."""
    uses_count = any(each is not None for each in (game.ramp, game.indices, game.enter, game.leave))
    if not uses_count and game.system is None:
        Wonging.of(None, None, game.walk, fresh=0)  # It says that a walk has no effect.
        return None
    counter = seat_counter(game)
    note_unused("no ramp or indices use the count", system=not uses_count)
    if game.priced is not None and OWN_STRATEGY in game.priced.attrs and is_basic(game.strategy):
        warning = "The ramp was priced for another strategy than basic: give that one too."
        warnings.warn(warning, AssumptionWarning, stacklevel=4)
    return counter


def _why_no_hand(ramp: Ramp, enter: int | None) -> str:
    if enter is not None and all(ramp.bets):
        return f"no hand was played, as the count never reached {enter} in any trip: enter lower"
    remedy = "bet" if enter is None else "enter and bet"
    return f"no hand was played, as no trip sat in at a count with a bet: {remedy} at lower counts"


def _checked_money(unit: float, bankroll: float | None) -> tuple[float, float]:
    """The unit, and the bankroll in units."""
    unit = number("the unit", unit, 0.01, _MAX_MONEY)
    if bankroll is None:
        return unit, math.inf
    return unit, number("a bankroll that covers one unit", bankroll, unit, _MAX_MONEY) / unit


def _rounds_in_trip(rounds: float | None, hours: float | None, rounds_per_hour: float) -> int:
    pace = number("rounds per hour", rounds_per_hour, 1, 10**4)
    if rounds is None:
        rounds = round(pace * number("hours", HOURS if hours is None else hours, 0, _MAX_ROUNDS))
    elif hours is not None:
        raise InputError("rounds and hours both say how long a trip is: give one")
    return whole_number("the rounds in a trip", rounds, 1, _MAX_ROUNDS)


def _trips_to_play(trips: float | None, hands_in_trip: int) -> int:
    if trips is None:
        return min(max(1000, round(_USUAL_HANDS // hands_in_trip, -3)), _USUAL_TRIPS)
    return whole_number("trips", trips, _FEWEST_TRIPS, _MAX_TRIPS)


def _stops(rounds: int) -> tuple[int, ...]:
    """Numbers of rounds from none to all, evenly spread."""
    return tuple(sorted({rounds * stop // _STOPS for stop in range(_STOPS + 1)}))


def _run_trips(runner: Runner, work: Any, trips: int, hands_in_trip: int) -> Iterable[Arrays]:
    size = min(max(1, _BATCH_HANDS // hands_in_trip), _BATCH_TRIPS)
    starts = range(0, trips, size)
    batches = (work(min(size, trips - start), runner.key(start)) for start in starts)
    return runner.run(batches, count=len(starts))


def _gathered(results: Iterable[Arrays]) -> tuple[np.ndarray, np.ndarray, bool]:
    """How every trip ends, the whole paths of the first, and whether any trip made a bet."""
    ends, paths, room = [], [], _USUAL_TRIPS
    any_has_bet = False
    for won, has_bet in results:
        any_has_bet |= bool(has_bet.any())
        ends.append(won[:, -1].copy())
        if room > 0:
            paths.append(won[:room])
            room -= len(won)
    return np.concatenate(ends), np.concatenate(paths), any_has_bet


def _of_ends(ends: np.ndarray, unit: float, units: float, confidence: float) -> dict[str, Any]:
    dollars = np.sort(_in_dollars(ends, unit))
    ruin = share_of(is_ruined(units + ends), confidence)
    estimates = {
        "mean": mean_of(dollars, confidence),
        "sd": sd_of(dollars, confidence),
        "behind": share_of(ends < -TIE, confidence),
        "ruin": ruin if math.isfinite(units) else [math.nan] * len(ruin),
    }
    figures = {
        name + part: figure
        for name, estimate in estimates.items()
        for part, figure in zip(("", "_stderr", "_low", "_high"), estimate, strict=True)
    }
    low, high = zip(*(quantile_interval(dollars, q, confidence) for q in SHARES), strict=True)
    return figures | {
        "quantiles": _quantiles(dollars),
        "quantiles_low": low,
        "quantiles_high": high,
    }


def _of_paths(paths: np.ndarray, unit: float, units: float) -> dict[str, Any]:
    ruined = is_ruined(units + paths).mean(axis=0)
    return {"fan": _in_dollars(_quantiles(paths).T, unit), "ruined": ruined}


def _quantiles(results: np.ndarray) -> np.ndarray:
    """Each is a result that some trip had."""
    return np.quantile(results, SHARES, axis=0, method="inverted_cdf")


def _in_dollars(won: np.ndarray, unit: float) -> np.ndarray:
    return (unit * won).round(6) + 0.0  # Without the rounding errors of sums, or a negative zero
