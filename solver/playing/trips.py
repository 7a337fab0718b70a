"""What a trip may win or cost: many are played, and each figure is given with its interval."""

from __future__ import annotations

import math
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ...sim.engine.dealing import PENETRATION, to_cut_card
from ...sim.engine.table import TIE
from ...sim.runtime.batches import Arrays, Progress, Runner
from ...sim.runtime.moments import CONFIDENCE, checked_confidence
from ...sim.runtime.samples import mean_of, quantile_interval, sd_of, share_of
from ...sim.seated import Player
from ...sim.trip import TripBatch, is_ruined
from ...tables import AssumptionWarning, InputError, Rules
from ...tables.errors import number, whole_number
from ...tables.files import PathLike
from ...tables.lazy import xr
from ...tables.results.counter import OWN_STRATEGY
from ...tables.results.kinds.trip import TRIP
from ...tables.strategy.counting import Counted, CountingSystem, Ramp, Wonging
from ...tables.strategy.counting.ramps import FLAT
from ...tables.unused import note_unused
from ..count.player import counters_game, is_basic, recorded_bets, settings_of, visits_of
from ..count.stored import Stored
from ..seating import seating_of, usual_pace, usual_pace_of
from ..strategy import BASIC, Strategy, policy_of, rules_for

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
_USUAL = {"unit": 1, "spots": 1, "others": 0}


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
    priced = recorded_bets(ramp)
    ramp = ramp if priced is None else priced.attrs["ramp"]
    own = seats_and_pace(priced, spots, others, rounds_per_hour)
    own |= settings_from(priced, unit=unit, bankroll=bankroll, enter=enter, leave=leave, walk=walk)
    rounds = rounds_in_trip(rounds, hours, own["rounds_per_hour"])
    unit, units = _checked_money(own["unit"], own["bankroll"])
    bets, confidence = Ramp.of(FLAT if ramp is None else ramp), checked_confidence(confidence)  # type: ignore
    uses_count = any(each is not None for each in (ramp, indices, enter, leave))
    player: Player
    if uses_count or system is not None:
        game = rules, system, indices, strategy, penetration
        rules, player, penetration = counters_game(*game, priced)
        note_unused("no ramp or indices use the count", system=not uses_count)
        _doubt_other_strategy(priced, strategy)
    else:
        rules = rules_for(strategy, rules)
        player = policy_of(strategy, rules)
        penetration = PENETRATION if penetration is None else penetration
        Wonging.of(None, None, walk, fresh=0)  # It says that a walk has no effect.
    seating, visits, counting = seating_of(rules, own["spots"], own["others"]), None, {}
    if isinstance(player, Counted):
        visits = visits_of(rules, player, seating, own["enter"], own["leave"], own["walk"])
        counting = {"ramp": str(bets), **settings_of(player, rules, strategy, visits)}
    trips, stops = trips_to_play(trips, rounds * seating.seats), _stops(rounds)
    runner = Runner(seed, jobs, checkpoint, progress)
    dealing = to_cut_card(rules, penetration, seating.seats)
    work = partial(TripBatch, rules, player, seating, dealing, bets, units, stops, visits=visits)
    ends, paths, has_bet = _gathered(_run_trips(runner, work, trips, rounds * seating.seats))
    if not has_bet:
        raise InputError(_why_no_hand(bets, own["enter"]))
    return TRIP.build(
        rules,
        _of_ends(ends, unit, units, confidence) | _of_paths(paths, unit, units),
        coords={"share": list(SHARES), "round": list(stops)},
        seed=runner.seed,
        confidence=confidence,
        trips=trips,
        rounds=rounds,
        rounds_per_hour=own["rounds_per_hour"],
        unit=unit,
        bankroll=own["bankroll"],
        spots=seating.spots,
        others=seating.others,
        penetration=penetration,
        **counting,
    )


def settings_from(priced: xr.Dataset | None, **given: Any) -> dict[str, Any]:
    """What is given, or else what a priced ramp records, or else what is usual."""
    defaults = _USUAL | ({} if priced is None else priced.attrs)
    return {name: defaults.get(name) if value is None else value for name, value in given.items()}


def seats_and_pace(
    priced: xr.Dataset | None, spots: int | None, others: int | None, rounds_per_hour: float | None
) -> dict[str, Any]:
    """The seats and the pace. A ramp that was priced at the usual pace leaves it to the seats."""
    seats = settings_from(priced, spots=spots, others=others)
    if rounds_per_hour is None and priced is not None:
        recorded = priced.attrs.get("rounds_per_hour")
        rounds_per_hour = None if recorded == usual_pace_of(priced) else recorded
    pace = usual_pace(**seats) if rounds_per_hour is None else rounds_per_hour
    return seats | {"rounds_per_hour": pace}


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


def _doubt_other_strategy(priced: xr.Dataset | None, strategy: Strategy) -> None:
    if priced is not None and OWN_STRATEGY in priced.attrs and is_basic(strategy):
        doubt = "The ramp was priced for another strategy than basic: give that one too."
        warnings.warn(doubt, AssumptionWarning, stacklevel=3)


def rounds_in_trip(rounds: float | None, hours: float | None, rounds_per_hour: float) -> int:
    pace = number("rounds per hour", rounds_per_hour, 1, 10**4)
    if rounds is None:
        rounds = round(pace * number("hours", HOURS if hours is None else hours, 0, _MAX_ROUNDS))
    elif hours is not None:
        raise InputError("rounds and hours both say how long a trip is: give one")
    return whole_number("the rounds in a trip", rounds, 1, _MAX_ROUNDS)


def trips_to_play(trips: float | None, hands_in_trip: int) -> int:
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
