"""Play through whole shoes, and tally the rounds."""

from __future__ import annotations

from functools import partial
from typing import Any

import numpy as np

from ..tables import Chart, Rules
from ..tables.errors import of_kind, switch
from ..tables.files import PathLike
from ..tables.game.rules import checked_rules, is_infinite
from ..tables.lazy import xr
from ..tables.results.intervals import CONFIDENCE, checked_confidence, t_score
from ..tables.results.kinds import SHARES, SHOES
from ..tables.strategy.functions import PlayFunction, function_policy
from ..tables.strategy.insurance import insurance_pays
from ..tables.strategy.policy import Policy, chart_policy
from .engine.dealing import PENETRATION, dealing_of
from .engine.machine import Event
from .engine.outcomes import payoff_shares
from .engine.seats import ALONE, Seating
from .engine.tally import Tally, spot_covariance
from .many_seats import SeatsBatch
from .one_seat import ONE_KEY, ShoeBatch
from .rounds import ROUNDS, checked_rounds, timed_tally
from .runtime.batches import Progress, Runner


def play_shoes(
    rules: Rules | str,
    strategy: Chart | PlayFunction | Policy,
    *,
    rounds: float = ROUNDS,
    penetration: float | None = None,
    rounds_per_shoe: int | None = None,
    confidence: float = CONFIDENCE,
    adjust: bool = True,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Play a finished strategy through whole shoes, insuring the deals that favour it.

    Args:
        rules: The game, or its shorthand.
        strategy: A `Chart`, or a function `f(cards, upcard, legal)` that names an action.
        rounds: How many to play.
        penetration: The share of the shoe before the cut card. 0.75 unless the next is given.
        rounds_per_shoe: Shuffle after this many rounds, with no cut card.
        confidence: Of the interval. Fewer than ten shoes give none.
        adjust: Also give the EV with the luck of the cards taken out. It slows the dealing.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        The EV of a round, plain and adjusted, its spread, and how often each event and each net
        result comes up.

    Raises:
        InputError: If an argument is of the wrong kind or out of range.

    Example:
        >>> from bjlab import Chart, Rules, play_shoes
        >>> play_shoes(Rules(), Chart.stand_at(17), rounds=1000, seed=1).rounds.item()
        1000
    """
    rules = checked_rules(rules)
    policy = _policy_of(strategy, rules)
    runner = Runner(seed, jobs, checkpoint, progress)
    return play_seated(
        runner,
        rules,
        policy,
        ALONE,
        rounds=rounds,
        penetration=penetration,
        rounds_per_shoe=rounds_per_shoe,
        confidence=confidence,
        adjust=adjust,
    )


def _policy_of(strategy: Chart | PlayFunction | Policy, rules: Rules) -> Policy:
    if callable(strategy):
        return function_policy(strategy, rules)
    wanted = "a Chart or a function (`simulate` takes names and files)"
    of_kind("the strategy", strategy, Chart | Policy, wanted)
    return chart_policy(strategy, rules) if isinstance(strategy, Chart) else strategy


def play_seated(
    runner: Runner,
    rules: Rules,
    policy: Policy,
    seating: Seating,
    *,
    rounds: float,
    penetration: float | None,
    rounds_per_shoe: int | None,
    confidence: float,
    adjust: bool,
) -> xr.Dataset:
    """Do what `play_shoes` does, with any number of spots and other players."""
    dealing = dealing_of(rules, penetration, rounds_per_shoe, seating.seats)
    rounds = checked_rounds(rounds)
    confidence = checked_confidence(confidence)
    adjust = switch("adjust", adjust)
    if seating == ALONE:
        insures = insurance_pays(rules)
        new_batch = partial(ShoeBatch, rules, policy, dealing, ONE_KEY, adjust, insures=insures)
    else:
        new_batch = partial(SeatsBatch, rules, policy, seating, dealing, adjust)
    tally, further_moments, seconds = timed_tally(runner, new_batch, rounds)

    data = _figures(tally, confidence, adjust)
    data["shoes"] = 1 if is_infinite(rules) else tally.shoes
    if seating.spots > 1:
        _across_keys, pair_moments = further_moments
        data["covariance"], data["covariance_stderr"] = spot_covariance(pair_moments, seating.spots)
    payoffs, _ = payoff_shares(tally.by_payoff)
    result = SHOES.build(
        rules,
        data,
        coords={"event": list(SHARES), "payoff": payoffs},
        seed=runner.seed,
        confidence=confidence,
        penetration=None if rounds_per_shoe else penetration or PENETRATION,
        rounds_per_shoe=None if rounds_per_shoe is None else int(rounds_per_shoe),
        spots=seating.spots,
        others=seating.others,
    )
    # Not an attribute: a seed gives an identical result, however long it took.
    result.encoding["seconds"] = seconds
    return result


def _figures(tally: Tally, confidence: float, adjust: bool) -> dict[str, Any]:
    """Work out a result's variables from its tally."""
    events = (Event.NATURAL, Event.BUST, Event.DOUBLE, Event.SPLIT)
    payoffs, shares = payoff_shares(tally.by_payoff)
    rounds = tally.rounds[-1]  # A tally has a row for each key, and a last for all together.
    won_pushed_lost = (shares[np.sign(payoffs) == sign].sum() for sign in (1, 0, -1))
    figures = {
        "sd": np.sqrt(tally.variance_with_suits),
        "rounds": rounds,
        "payoff_share": shares,
        "payoff_stderr": np.sqrt(shares * (1 - shares) / rounds),
        "share": [*won_pushed_lost, *map(tally.share, events)],
    }
    estimates = {"": tally.ev}
    if adjust:
        estimates["adjusted_"] = tally.adjusted_ev
    for prefix, estimate in estimates.items():
        ev = estimate.mean[-1]
        stderr = estimate.stderr[-1]
        half_width = t_score(1 - confidence, tally.groups) * stderr
        figures[f"{prefix}ev"] = ev
        figures[f"{prefix}stderr"] = stderr
        figures[f"{prefix}ci_low"] = ev - half_width
        figures[f"{prefix}ci_high"] = ev + half_width
    return figures
