"""What a trip may win or cost: many are played, and each figure is given with its interval."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import numpy as np

from ..sim.counting.seated import Player
from ..sim.engine.dealing import to_cut_card
from ..sim.engine.seats import TIE
from ..sim.runtime.batches import Arrays, Progress, Runner
from ..sim.runtime.estimates import mean_of, quantile_interval, sd_of, share_of
from ..sim.trips import TripBatch, is_ruined
from ..tables import InputError, Rules
from ..tables.counting.betting import FLAT, Ramp, Wonging
from ..tables.counting.kinds import OWN_STRATEGY
from ..tables.counting.systems import CountingSystem
from ..tables.errors import note_unused, number, warn, whole_number
from ..tables.files import PathLike
from ..tables.lazy import xr
from ..tables.results.intervals import CONFIDENCE, checked_confidence
from ..tables.trips import TRIP
from .counting.player import SeatedCounter, is_basic, seat_counter
from .counting.sources import Amendment, Game, Settings, Stored, resolve_game
from .simulating import checked_seats, seating_of
from .strategy import BASIC, Strategy, allow_strategy_alone, label_of, policy_of

HOURS = 4
SHARES = (0.01, 0.05, 0.1, 0.25, 0.5, 0.75, 0.9, 0.95, 0.99)  # The levels of the quantiles

_MAX_ROUNDS = _MAX_TRIPS = 10**7
_MAX_MONEY = 10**12
_FEWEST_TRIPS = 100  # The interval of an SD needs that many.
_USUAL_TRIPS = 100_000  # The default, and the most whose whole paths are kept for the fan chart
_USUAL_HANDS = 10**8  # Longer trips, or fuller tables, get fewer trips.
_BATCH_HANDS = 2**21
_BATCH_TRIPS = 2**13
_STOPS = 50  # The points along a trip at which the fan chart records its result


def trip(
    rules: Rules | str | Amendment[Rules] | None = None,
    strategy: Strategy = BASIC,
    *,
    rounds: float | None = None,
    hours: float | None = None,
    rounds_per_hour: float | None = None,
    unit: float | None = None,
    bankroll: float | None = None,
    ramp: str | Mapping[int, float] | Stored | None = None,
    indices: Stored | None = None,
    system: CountingSystem | str | Amendment[CountingSystem] | None = None,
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

    A bet is cut to what is left of the bankroll. Doubles, splits and insurance are on credit.

    Args:
        rules: The game, or its shorthand. Default: that of the indices or a stored table, or else
            two decks.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a stored table or a chart of your own.
            In Python it may be a `Chart`, or without indices a function `f(cards, upcard, legal)`.
        rounds: In a trip, those sat out, watched or walked included.
        hours: In place of `rounds`. Default: 4.
        rounds_per_hour: The pace. Default: 100, or fewer with more seats.
        unit: Your bet in dollars, on each spot. A ramp bets multiples of it. Default: 1.
        bankroll: In dollars. A trip ends when they no longer cover one unit. Default: no limit.
        ramp: The units bet from each count up, as in `"0:1,2:4,4:12"`. Or a priced ramp's .nc file,
            with its game, indices and money. In Python it may be `{0: 1, 2: 4}`, or what
            `price_ramp` returned. Default: flat.
        indices: `"illustrious-18"`, `"fab-4"`, both joined by +, a sheet, or a .nc file, with its
            rules, system and penetration. In Python it may be what `find_indices` returned.
        system: A `CountingSystem` or its name. Default: that of the indices, or else Hi-Lo.
        spots: Your hands in a round, each with the bet. Default: 1.
        others: Basic players ahead of you, in 7 seats. Default: 0.
        enter: Watch each shoe until the count reaches this.
        leave: Walk to a fresh shoe at this count or below.
        walk: The rounds whose time that takes. Default: 6.
        penetration: The share dealt. Default: 0.75, or the file's.
        trips: How many to play. Default: 100,000, or fewer if long.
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
    rules, strategy = allow_strategy_alone(rules, strategy)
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
    rounds = _rounds_in_trip(rounds, hours, game.rounds_per_hour)
    runner = Runner(seed, jobs, checkpoint, progress)
    return _play_trips(game, rounds, trips, checked_confidence(confidence), runner)


def _play_trips(
    game: Game, rounds: int, trips: float | None, confidence: float, runner: Runner
) -> xr.Dataset:
    """Play trips of so many rounds, and label their figures."""
    rules = game.rules
    hands_in_trip = rounds * checked_seats(game.spots, game.others)
    trips = _trips_to_play(trips, hands_in_trip)
    unit = number("the unit", game.unit, 0.01, _MAX_MONEY)
    bankroll = _bankroll_in_units(game.bankroll, unit)
    ramp = Ramp.of(FLAT if game.ramp is None else game.ramp)
    player: Player
    if counter := _seat_any_counter(game):
        player = counter.play
        seating = counter.seating
        visits = counter.visits
        counter_settings = {"ramp": str(ramp), **counter.settings}
    else:
        player = policy_of(game.strategy, rules)
        seating = seating_of(rules, game.spots, game.others)
        visits = None
        counter_settings = {}

    stops = tuple(sorted({rounds * stop // _STOPS for stop in range(_STOPS + 1)}))
    dealing = to_cut_card(rules, game.penetration, seating.seats)
    batch = partial(
        TripBatch, rules, player, seating, dealing, ramp, bankroll, stops, visits=visits
    )
    endings, paths, has_bet = _gather(_run_batches(runner, batch, trips, hands_in_trip))
    if not has_bet:
        raise InputError(_why_no_hand(ramp, game.enter))

    data = _summarize_endings(endings, unit, bankroll, confidence)
    data["fan"] = _in_dollars(_quantiles(paths).T, unit)
    data["ruined"] = is_ruined(bankroll + paths).mean(axis=0)
    return TRIP.build(
        rules,
        data,
        coords={"share": list(SHARES), "round": list(stops)},
        seed=runner.seed,
        confidence=confidence,
        trips=trips,
        rounds=rounds,
        rounds_per_hour=game.rounds_per_hour,
        unit=unit,
        bankroll=game.bankroll,
        spots=seating.spots,
        others=seating.others,
        penetration=game.penetration,
        strategy=label_of(game.strategy),
        **counter_settings,
    )


def _seat_any_counter(game: Game) -> SeatedCounter | None:
    """Seat the counter. It returns None for a player who keeps no count."""
    uses_count = any(each is not None for each in (game.ramp, game.indices, game.enter, game.leave))
    if not uses_count and game.system is None:
        Wonging.of(None, None, game.walk, fresh=0)  # Only to warn that a walk has no effect
        return None
    counter = seat_counter(game)
    note_unused("no ramp or indices use the count", system=not uses_count)
    if game.priced is not None and OWN_STRATEGY in game.priced.attrs and is_basic(game.strategy):
        warn("The ramp was priced for another strategy than basic: give that one too.")
    return counter


def _why_no_hand(ramp: Ramp, enter: int | None) -> str:
    if enter is not None and all(ramp.bets):
        return f"no hand was played, as the count never reached {enter} in any trip: enter lower"
    remedy = "bet" if enter is None else "enter and bet"
    return f"no hand was played, as no trip sat in at a count with a bet: {remedy} at lower counts"


def _bankroll_in_units(bankroll: float | None, unit: float) -> float:
    if bankroll is None:
        return math.inf
    return number("a bankroll that covers one unit", bankroll, unit, _MAX_MONEY) / unit


def _rounds_in_trip(rounds: float | None, hours: float | None, rounds_per_hour: float) -> int:
    pace = number("rounds per hour", rounds_per_hour, 1, 10**4)
    if rounds is None:
        rounds = round(pace * number("hours", HOURS if hours is None else hours, 0, _MAX_ROUNDS))
    elif hours is not None:
        raise InputError("rounds and hours both say how long a trip is: give one")
    return whole_number("the rounds in a trip", rounds, 1, _MAX_ROUNDS)


def _trips_to_play(trips: float | None, hands_in_trip: int) -> int:
    if trips is None:
        whole_thousands = round(_USUAL_HANDS // hands_in_trip, -3)
        return min(max(1000, whole_thousands), _USUAL_TRIPS)
    return whole_number("trips", trips, _FEWEST_TRIPS, _MAX_TRIPS)


def _run_batches(runner: Runner, batch: Any, trips: int, hands_in_trip: int) -> Iterable[Arrays]:
    size = min(max(1, _BATCH_HANDS // hands_in_trip), _BATCH_TRIPS)
    starts = range(0, trips, size)
    batches = (batch(min(size, trips - start), runner.key(start)) for start in starts)
    return runner.run(batches, count=len(starts))


def _gather(results: Iterable[Arrays]) -> tuple[np.ndarray, np.ndarray, bool]:
    """Collect every trip's ending, the first trips' whole paths, and whether any made a bet."""
    endings = []
    paths = []
    paths_wanted = _USUAL_TRIPS
    any_has_bet = False
    for won, has_bet in results:  # `won` is [trip, stop], in units.
        any_has_bet |= bool(has_bet.any())
        endings.append(won[:, -1].copy())
        if paths_wanted > 0:
            paths.append(won[:paths_wanted])
            paths_wanted -= len(won)
    return np.concatenate(endings), np.concatenate(paths), any_has_bet


def _summarize_endings(
    endings: np.ndarray, unit: float, bankroll: float, confidence: float
) -> dict[str, Any]:
    """Estimate each figure with its interval. The endings and the bankroll are in units."""
    dollars = np.sort(_in_dollars(endings, unit))
    ruin = share_of(is_ruined(bankroll + endings), confidence)
    estimates = {
        "mean": mean_of(dollars, confidence),
        "sd": sd_of(dollars, confidence),
        "behind": share_of(endings < -TIE, confidence),
        "ruin": ruin if math.isfinite(bankroll) else [math.nan] * len(ruin),
    }
    figures: dict[str, Any] = {
        name + suffix: figure
        for name, estimate in estimates.items()
        for suffix, figure in zip(("", "_stderr", "_low", "_high"), estimate, strict=True)
    }
    intervals = [quantile_interval(dollars, share, confidence) for share in SHARES]
    figures["quantiles"] = _quantiles(dollars)
    figures["quantiles_low"], figures["quantiles_high"] = zip(*intervals, strict=True)
    return figures


def _quantiles(results: np.ndarray) -> np.ndarray:
    """Take the quantiles over trips, each as a result that some trip had."""
    return np.quantile(results, SHARES, axis=0, method="inverted_cdf")


def _in_dollars(won: np.ndarray, unit: float) -> np.ndarray:
    return (unit * won).round(6) + 0.0  # Without the rounding errors of sums, or a negative zero
