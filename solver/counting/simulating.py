"""Playing whole shoes by the count, and what the rounds at each count come to."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ...sim.counting.counter import scale_of
from ...sim.engine.dealing import to_cut_card
from ...sim.engine.seats import ALONE
from ...sim.engine.tally import Tally, spot_covariance
from ...sim.many_seats import SeatsBatch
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
from ..strategy import BASIC, Strategy, allow_strategy_alone, label_of
from .player import SeatedCounter, seat_counter
from .sources import Amendment, Settings, Stored, resolve_game

_ALL_COUNTS = -1  # A tally's last place is for all counts together.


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
    """Play whole shoes by the count, for the frequency, EV and variance of each count.

    Args:
        rules: The game, or its shorthand. Default: that of the indices or a stored table, or else
            two decks.
        system: A `CountingSystem` or its name. Its tags must be those of the indices, but it may
            round in another way. Default: that of the indices, or else Hi-Lo.
        indices: `"illustrious-18"`, `"fab-4"`, both joined by +, a sheet, or a .nc file, whose
            rules, system and penetration become the defaults. In Python it may be what
            `find_indices` returned. Default: none, and no insurance.
        strategy: The chart that indices change: `"basic"`, `"stand-at-N"`, a stored table or your
            own. In Python it may be a `Chart`, or without indices a `f(cards, upcard, legal)`.
        rounds: How many to deal, as in 1e8. Those that you only watch are among them.
        spots: Your own hands in a round, each with the bet.
        others: Basic players ahead of you, whose cards are counted too. There are seven seats.
        enter: Watch each shoe until the count reaches this.
        leave: Walk to a fresh shoe at this count or below.
        walk: The rounds whose time that takes. Default: 6.
        penetration: The share of the shoe before the cut card. Default: 0.75, or the file's.
        adjust: Take the cards' luck out of the EVs. Dealing is slower, but far fewer rounds do.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset by the `count` before the deal, from which any bet ramp can be priced. Figures
        are in units of one spot's bet. A `frequency` is a share of all the time, which includes
        any watching and walking.

    Raises:
        InputError: If the shoe is infinite, the indices are another system's, no round is
            played, or a value is bad.

    Example:
        >>> simulate_counting(rounds=1000, seed=1).rounds.sum().item()
        1000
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
    )
    counter = seat_counter(resolve_game(asked, strategy, indices))
    runner = Runner(seed, jobs, checkpoint, progress)
    return deal_by_count(counter, runner, checked_rounds(rounds), adjust=switch("adjust", adjust))


def deal_by_count(
    counter: SeatedCounter, runner: Runner, rounds: int, *, adjust: bool = True
) -> xr.Dataset:
    """Deal so many rounds to a counter, and label what they come to at each count."""
    game = counter.game
    rules = game.rules
    seating = counter.seating
    dealing = to_cut_card(rules, game.penetration, seating.seats)
    if seating == ALONE:
        batch = partial(CountedBatch, rules, counter.play, dealing, adjust)
    else:
        batch = partial(SeatsBatch, rules, counter.play, seating, dealing, adjust)
    tally, moments, seconds = timed_tally(runner, partial(batch, visits=counter.visits), rounds)
    if not tally.rounds[_ALL_COUNTS]:
        raise InputError(f"the count never reached {game.enter}: enter lower, or deal more rounds")

    levels_met = np.flatnonzero(tally.rounds[:_ALL_COUNTS])
    dealt = slice(levels_met.min(), levels_met.max() + 1)
    counts = scale_of(rules, counter.play.system).counts[dealt]
    plain_moments, adjusted_moments = moments[0]
    data = _plain_variables(tally, plain_moments, dealt)
    if adjust:
        data |= _adjusted_variables(tally, adjusted_moments, dealt)
    if seating.spots > 1:
        pair_moments = moments[1]  # Of two spots' results. Only a `SeatsBatch` gives them.
        covariance, stderr = spot_covariance(pair_moments, seating.spots)
        data |= {"spot_covariance": covariance, "spot_covariance_stderr": stderr}
    result = COUNTS.build(
        rules,
        data,
        coords={"count": counts, "other_count": counts},
        seed=runner.seed,
        penetration=game.penetration,
        spots=seating.spots,
        others=seating.others,
        strategy=label_of(game.strategy),
        rounds_dealt=rounds,
        **counter.settings,
    )
    result.encoding["seconds"] = seconds
    return result


def _plain_variables(tally: Tally, moments: np.ndarray, dealt: slice) -> dict[str, Any]:
    return {
        "rounds": tally.rounds[dealt],
        "frequency": tally.frequency.mean[dealt],
        "frequency_stderr": tally.frequency.stderr[dealt],
        "ev": tally.ev.mean[dealt],
        "stderr": tally.ev.stderr[dealt],
        "variance": tally.variance.mean[dealt],
        "variance_stderr": tally.variance.stderr[dealt],
        "covariance": _covariance(moments, dealt),
        "round_ev": tally.ev.mean[_ALL_COUNTS],
        "round_stderr": tally.ev.stderr[_ALL_COUNTS],
        "samples": tally.groups,
    }


def _adjusted_variables(tally: Tally, moments: np.ndarray, dealt: slice) -> dict[str, Any]:
    return {
        "adjusted_ev": tally.adjusted_ev.mean[dealt],
        "adjusted_stderr": tally.adjusted_ev.stderr[dealt],
        "adjusted_covariance": _covariance(moments, dealt),
        "round_adjusted_ev": tally.adjusted_ev.mean[_ALL_COUNTS],
        "round_adjusted_stderr": tally.adjusted_ev.stderr[_ALL_COUNTS],
    }


def _covariance(moments: np.ndarray, dealt: slice) -> np.ndarray:
    """Estimate the covariances of the errors of each count's payoff per round of time.

    `moments` sums, over groups of shoes, the products of: 1, the rounds, and each count's payoff.
    Each estimate is a ratio, so a group's error is its payoff less the estimate times its rounds.
    """
    one, time, first_payoff = range(3)  # Their places along each axis of `moments`
    payoffs = slice(first_payoff + dealt.start, first_payoff + dealt.stop)
    samples = moments[one, one]
    rounds = moments[one, time]
    means = moments[one, payoffs] / rounds
    cross = np.outer(means, moments[time, payoffs])
    squares = moments[payoffs, payoffs] - cross - cross.T
    squares += np.outer(means, means) * moments[time, time]
    return squares * bessel_factor(samples) / rounds**2
