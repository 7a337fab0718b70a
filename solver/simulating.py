"""Playing any strategy through whole shoes, and who sits in the other seats."""

from __future__ import annotations

from ..sim.engine.seats import Seating
from ..sim.engine.shuffling import MAX_SEATS
from ..sim.rounds import ROUNDS
from ..sim.runtime.batches import Progress, Runner
from ..sim.simulate import play_seated
from ..tables import InputError, Rules
from ..tables.errors import whole_number
from ..tables.files import PathLike
from ..tables.lazy import xr
from ..tables.results.intervals import CONFIDENCE
from .strategy import BASIC, Strategy, allow_strategy_alone, label_of, policy_of, rules_for


def simulate(
    rules: Rules | str | None = None,
    strategy: Strategy = BASIC,
    *,
    rounds: float = ROUNDS,
    spots: int = 1,
    others: int = 0,
    penetration: float | None = None,
    rounds_per_shoe: int | None = None,
    confidence: float = CONFIDENCE,
    adjust: bool = True,
    seed: int | None = None,
    jobs: int | None = None,
    checkpoint: PathLike | None = None,
    progress: Progress | None = None,
) -> xr.Dataset:
    """Play a strategy through whole shoes, for the EV of a round, its spread and its events.

    The player insures where that pays: on what is seen of a hole card, or in a shoe rich in tens.

    Args:
        rules: The game, or its shorthand. Default: a table's own, or else two decks.
        strategy: `"basic"`, `"composition"`, `"stand-at-N"`, a stored table or a chart of your own.
            In Python it may be a `Chart`, a dataset or a function `f(cards, upcard, legal)`.
        rounds: How many to play, as in 1e8.
        spots: Your own hands in a round. Figures are in units of one spot's bet.
        others: Players who sit ahead and play basic strategy. There are seven seats.
        penetration: The share of the shoe before the cut card. Default: 0.75.
        rounds_per_shoe: Shuffle after this many rounds, with no cut card.
        confidence: Of the interval.
        adjust: Take the cards' luck out of the EV. Dealing is slower, but far fewer rounds do.
        seed: A seed gives identical results for any `jobs`. None draws a new one.
        jobs: Workers. None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.

    Returns:
        A dataset with `adjusted_ev` and the plain `ev`, their intervals, `sd`, each event's
        `share`, each net result's `payoff_share`, and with several spots the `covariance` of two.
        Fewer than ten shoes give no interval.

    Raises:
        InputError: If an argument is of the wrong kind or out of range.

    Example:
        >>> simulate(strategy="stand-at-17", rounds=1000, seed=1).rounds.item()
        1000
    """
    rules, strategy = allow_strategy_alone(rules, strategy)
    rules = rules_for(strategy, rules)
    run = play_seated(
        Runner(seed, jobs, checkpoint, progress),
        rules,
        policy_of(strategy, rules),
        seating_of(rules, spots, others),
        rounds=rounds,
        penetration=penetration,
        rounds_per_shoe=rounds_per_shoe,
        confidence=confidence,
        adjust=adjust,
    )
    run.attrs["strategy"] = label_of(strategy)
    return run


def seating_of(rules: Rules, spots: int, others: int) -> Seating:
    """Seat the player's spots behind others who play basic strategy."""
    checked_seats(spots, others)
    return Seating(int(spots), int(others), policy_of(BASIC, rules) if others else None)


def checked_seats(spots: int, others: int) -> int:
    """Return how many seats are taken, or refuse more than there are."""
    seats = whole_number("spots", spots, 1, MAX_SEATS)
    seats += whole_number("others", others, 0, MAX_SEATS - 1)
    if seats > MAX_SEATS:
        raise InputError(f"the table has {MAX_SEATS} seats, but spots and others come to {seats}")
    return seats
