"""Playing whole shoes by the count, and what the rounds at each count come to."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ...sim.counting.counter import scale_of
from ...sim.engine.dealing import to_cut_card
from ...sim.engine.table import ALONE
from ...sim.engine.tally import Tally, spot_covariance
from ...sim.full_table import TableBatch
from ...sim.one_seat import CountedBatch
from ...sim.rounds import ROUNDS, checked_rounds, timed_tally
from ...sim.runtime.batches import Progress, Runner
from ...sim.runtime.estimates import bessel_factor
from ...tables import InputError, Rules
from ...tables.counting.kinds import COUNTS
from ...tables.counting.systems import CountingSystem
from ...tables.errors import switch
from ...tables.files import PathLike
from ...tables.lazy import xr
from ..strategy import BASIC, Strategy
from .player import SeatedCounter, seat_counter
from .sources import Amendment, Settings, Stored, resolve_game


def simulate_counting(
    rules: Rules | str | Amendment[Rules] | None = None,
    system: CountingSystem | str | Amendment[CountingSystem] | None = None,
    *,
    indices: Stored | None = None,
    strategy: Strategy = BASIC,
    rounds: float = ROUNDS,
    spots: int = 1,
    others: int = 0,
    enter: int | None = None,
    leave: int | None = None,
    walk: int | None = None,
    penetration: float | None = None,
    adjust: bool = True,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """The frequency, EV and variance of a round at each count before the deal.

    Args:
        rules: The game, or its shorthand. None takes that of the indices or a stored table, or
            else the defaults.
        system: A `CountingSystem` or its name. None takes that of the indices, or else Hi-Lo. Its
            tags must be those of the indices, but it may round in another way.
        indices: `"illustrious-18"`, `"fab-4"`, both joined by `+`, what `find_indices` returned,
            its .nc file, or a sheet of indices. Without them the chart is played at every count,
            and insurance is never taken.
        strategy: The chart that the indices change: `"basic"`, `"stand-at-N"`, a file, a table or
            a `Chart`. Without indices, a function `f(cards, upcard, legal)` serves too.
        rounds: How many to deal, those that are only watched included.
        spots: The player's own hands in a round. Figures are in units of one spot's bet.
        others: Players who sit ahead and play basic strategy, and whose cards are counted too.
            There are seven seats in all.
        enter: Watch each shoe from its shuffle, and sit in once the count reaches this.
        leave: Walk to a fresh shoe when the count falls to this.
        walk: The rounds whose time that takes. None takes 6.
        penetration: None takes that of the indices, or else 0.75.
        adjust: Also give the EVs with the luck of the cards taken out. It slows the dealing.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset by `count`, from which any bet ramp can be priced. A count's `frequency` is
        its share of the time, which includes any watching and walking.

    Raises:
        InputError: If the shoe is infinite, the indices are another system's, no round is
            played, or a value is bad.

    Example:
        >>> simulate_counting(rounds=1000, seed=1).rounds.sum().item()
        1000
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
    )
    counter = seat_counter(resolve_game(asked, strategy, indices))
    runner = Runner(seed, jobs, checkpoint, progress)
    return deal_by_count(counter, runner, checked_rounds(rounds), adjust=switch("adjust", adjust))


def deal_by_count(
    counter: SeatedCounter, runner: Runner, rounds: int, *, adjust: bool = True
) -> xr.Dataset:
    """Deal so many rounds to a counter, and label what they come to at each count."""
    game, counted, seating, visits = counter.game, counter.play, counter.seating, counter.visits
    rules = game.rules
    dealing = to_cut_card(rules, game.penetration, seating.seats)
    work = partial(TableBatch, rules, counted, seating, dealing, adjust, visits=visits)
    if seating == ALONE:
        work = partial(CountedBatch, rules, counted, dealing, adjust, visits=visits)
    tally, (across, *pairs), seconds = timed_tally(runner, work, rounds)
    if not tally.rounds[-1]:
        raise InputError(f"the count never reached {game.enter}: enter lower, or deal more rounds")
    first, last = np.flatnonzero(tally.rounds[:-1])[[0, -1]]
    dealt = slice(first, last + 1)
    counts = scale_of(rules, counted.system).counts[dealt]
    data = _variables(tally, across[0], dealt)
    if adjust:
        data |= _adjusted_variables(tally, across[1], dealt)
    if seating.spots > 1:
        between = spot_covariance(pairs[0], seating.spots)
        data["spot_covariance"], data["spot_covariance_stderr"] = between
    result = COUNTS.build(
        rules,
        data,
        coords={"count": counts, "other_count": counts},
        seed=runner.seed,
        penetration=game.penetration,
        spots=seating.spots,
        others=seating.others,
        **counter.settings,
    )
    result.encoding["seconds"] = seconds
    return result


def _variables(tally: Tally, across: np.ndarray, dealt: slice) -> dict[str, Any]:
    return {
        "rounds": tally.rounds[dealt],
        "frequency": tally.frequency.mean[dealt],
        "frequency_stderr": tally.frequency.stderr[dealt],
        "ev": tally.ev.mean[dealt],
        "stderr": tally.ev.stderr[dealt],
        "variance": tally.variance.mean[dealt],
        "variance_stderr": tally.variance.stderr[dealt],
        "covariance": _covariance(across, dealt),
        "round_ev": tally.ev.mean[-1],
        "round_stderr": tally.ev.stderr[-1],
        "samples": tally.groups,
    }


def _adjusted_variables(tally: Tally, across: np.ndarray, dealt: slice) -> dict[str, Any]:
    return {
        "adjusted_ev": tally.adjusted_ev.mean[dealt],
        "adjusted_stderr": tally.adjusted_ev.stderr[dealt],
        "adjusted_covariance": _covariance(across, dealt),
        "round_adjusted_ev": tally.adjusted_ev.mean[-1],
        "round_adjusted_stderr": tally.adjusted_ev.stderr[-1],
    }


def _covariance(moments: np.ndarray, dealt: slice) -> np.ndarray:
    """Of the ratios (payoffs at a count) / time: `moments.ratio`, for all pairs at once."""
    items = np.r_[:2, 2 + dealt.start : 2 + dealt.stop]
    moments = moments[np.ix_(items, items)]
    samples, rounds, payoffs = moments[0, 0], moments[0, 1], moments[0, 2:]
    means = payoffs / rounds
    cross = np.outer(means, moments[1, 2:])
    squares = moments[2:, 2:] - cross - cross.T + np.outer(means, means) * moments[1, 1]
    return squares * bessel_factor(samples) / rounds**2
