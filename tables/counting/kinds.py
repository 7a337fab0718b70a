"""Results of card counting: effects of removal, indices, a run, a priced ramp, and games ranked."""

from __future__ import annotations

from typing import Any

from ..errors import InputError
from ..game.cards import RANK_NAMES
from ..game.rules import Rules
from ..lazy import xr
from ..results.schema import Kind, Variable
from ..strategy.cells import HANDS, UPCARDS
from .betting import Wonging
from .indices import Counted, Index, insurable_upcards
from .systems import BY_SHOE, FROM_SHOE, SETTINGS, CountingSystem, in_shoe

_CARD = ("card",)
_ENTRY = ("entry",)
_COUNT = ("count",)
_RUN = (*SETTINGS, "seed", "penetration")
_WITH_INTERVALS = (
    "win_per_hour",
    "n0",
    "score",
    "risk_of_ruin",
    "bankroll_needed",
    "advantage",
    "kelly_bankroll",
)

REMOVAL = Kind(
    "removal",
    {
        "ev": Variable((), "mean result of a round off the top, under composition play"),
        "effect": Variable(_CARD, "change in ev when one such card leaves the shoe"),
        "insurance_effect": Variable(_CARD, "change in the value of insurance, per unit staked"),
        "tag": Variable(_CARD, "what the card adds to the running count"),
        "betting_correlation": Variable((), "correlation of tag with effect, over the shoe"),
        "insurance_correlation": Variable((), "correlation of tag with insurance_effect"),
    },
    settings=SETTINGS,
    labels={"card": RANK_NAMES},
    optional={
        "playing_efficiency": Variable(
            (), "share of the gain from varying the play that the tags win"
        ),
    },
)

INDICES = Kind(
    "indices",
    {
        "hand": Variable(_ENTRY, "the cell's row", str),
        "upcard": Variable(_ENTRY, "the cell's column", str),
        "index": Variable(_ENTRY, "the count at which the best play changes", int),
        "play": Variable(_ENTRY, "the play at or above the index", str),
        "below": Variable(_ENTRY, "the play below the index", str),
        "crossing": Variable(_ENTRY, "the unrounded count at which both plays are worth the same"),
        "stderr": Variable(_ENTRY, "standard error of crossing, widened for smoothing"),
        "gain": Variable(_ENTRY, "units won per round by this index, under the ramp"),
        "insurance": Variable((), "the count from which insurance pays; NaN if there is none"),
        "insurance_crossing": Variable((), "the unrounded count at which insurance breaks even"),
        "insurance_stderr": Variable((), "standard error of insurance_crossing"),
        "insurance_gain": Variable((), "units won per round by insurance, under the ramp"),
    },
    settings=(*_RUN, "rounds", "ramp"),
    labels={"row": HANDS, "column": UPCARDS},
    optional={
        "chart": Variable(("row", "column"), "the basic strategy that the indices change", str)
    },
)

_BY_COUNT = {
    "frequency": Variable(_COUNT, "share of the time, in rounds, played at this count"),
    "ev": Variable(_COUNT, "mean result of a round at this count, per bet of one spot"),
    "stderr": Variable(_COUNT, "standard error of ev, over shoes"),
}

COUNTS = Kind(
    "counts",
    {
        "rounds": Variable(_COUNT, "rounds played at this count", int),
        **_BY_COUNT,
        "frequency_stderr": Variable(_COUNT, "standard error of frequency"),
        "variance": Variable(_COUNT, "variance of a round's result at this count"),
        "variance_stderr": Variable(_COUNT, "standard error of variance"),
        "covariance": Variable(("count", "other_count"), "of the errors of frequency times ev"),
        "round_ev": Variable((), "mean result of a round, with flat bets"),
        "round_stderr": Variable((), "standard error of round_ev"),
        "samples": Variable((), "groups of shoes behind the standard errors", int),
    },
    settings=(*_RUN, "spots", "others"),
    optional={
        # If the luck was taken out
        "adjusted_ev": Variable(_COUNT, "ev, with the luck of the round's cards taken out"),
        "adjusted_stderr": Variable(_COUNT, "standard error of adjusted_ev, over shoes"),
        "adjusted_covariance": Variable(("count", "other_count"), "covariance, for adjusted_ev"),
        "round_adjusted_ev": Variable((), "round_ev, with the luck of the cards taken out"),
        "round_adjusted_stderr": Variable((), "standard error of round_adjusted_ev"),
        # With several spots
        "spot_covariance": Variable((), "covariance of the results of two of the player's spots"),
        "spot_covariance_stderr": Variable((), "standard error of spot_covariance, over shoes"),
    },
)

BETS = Kind(
    "bets",
    {
        "bet": Variable(_COUNT, "units bet on each spot at this count"),
        **_BY_COUNT,
        "win_per_100": Variable((), "units won in the time of 100 rounds, those sat out included"),
        "win_stderr": Variable((), "standard error of win_per_100, over shoes"),
        "ci_low": Variable((), "lower end of the interval for win_per_100"),
        "ci_high": Variable((), "upper end of the interval for win_per_100"),
        "sd": Variable((), "standard deviation of one round's result, in units"),
        "played": Variable((), "share of the time that has a bet"),
        "mean_bet": Variable((), "mean initial bet on a spot in those rounds"),
        "advantage": Variable((), "win per unit of initial bet"),
        "n0": Variable((), "rounds until the win equals its standard deviation; NaN if losing"),
        "score": Variable((), "a million times (win / sd) squared; NaN if losing"),
        "kelly_bankroll": Variable((), "bankroll that this ramp grows fastest; NaN if losing"),
        "risk_of_ruin": Variable((), "chance of ever losing the bankroll; NaN without one"),
    },
    settings=(*_RUN, "spots", "others", "ramp", "confidence"),
    optional={
        "win_per_hour": Variable((), "money won in an hour"),
        "sd_per_hour": Variable((), "standard deviation of an hour's result, in money"),
        "bankroll_needed": Variable((), "money that meets the given risk of ruin; NaN if losing"),
        **{
            f"{name}_{end}": Variable((), f"{which} end of the interval for {name}")
            for name in _WITH_INTERVALS
            for end, which in (("low", "lower"), ("high", "upper"))
        },
    },
)

PRICED = {  # The single figures of a priced ramp
    name: variable
    for name, variable in {**BETS.variables, **BETS.optional}.items()
    if not variable.dims
}

COMPARISON = Kind(
    "comparison",
    {
        "number": Variable((), "the game's place in the order in which they were given", int),
        "penetration": Variable((), "share of the shoe before the cut card"),
        "spots": Variable((), "the player's own hands in a round", int),
        "start": Variable((), "running count of a new shoe"),
        "rounds_per_hour": Variable((), "rounds in an hour"),
        "unit": Variable((), "money in a bet of 1"),
        "ramp": Variable((), "units bet from each count upward", str),
        **PRICED,
        "reason": Variable((), "why no ramp serves; empty if one does", str),
    },
    settings=(*SETTINGS, "seed", "rounds", "confidence", "bankroll", "ruin", "chip"),
    stacked=True,
    optional={"indices": Variable((), "indices played, besides that for insurance", int)},
)


# What a result's attributes record of a counter: the count, the indices, and any wonging.

WONGING = ("enter", "leave", "walk")
INDEX_LIST = "index_list"  # As in `hard 16,10,0,S,H;hard 12,2,3,S,H`
OWN_STRATEGY = "own_strategy"  # Present only if the strategy under the indices was not basic
INTERNAL = (FROM_SHOE, INDEX_LIST, OWN_STRATEGY)  # Only for a later command to play the same way
OF_THE_PLAYER = ("indices", "insurance", INDEX_LIST, OWN_STRATEGY, *WONGING)


def system_settings(system: CountingSystem, rules: Rules) -> dict[str, Any]:
    """Record a system, filled in for this shoe, and which of its settings were filled in."""
    settled = in_shoe(system, rules)
    left_open = ",".join(name for name in BY_SHOE if getattr(system, name) is None)
    return settled.settings | {FROM_SHOE: left_open or None}


def counter_settings(
    counted: Counted, rules: Rules, wonging: Wonging | None, *, is_basic: bool
) -> dict[str, Any]:
    """Record a counter's indices, wonging and system. What is None is left out of a result."""
    listed = ";".join(",".join(map(str, index)) for index in counted.indices)
    settings = {
        "indices": len(counted.indices),
        INDEX_LIST: listed or None,
        OWN_STRATEGY: None if is_basic else 1,
        "insurance": counted.insurance if insurable_upcards(rules) else None,
    }
    if wonging:
        walk = None if wonging.leave is None else wonging.walk
        settings |= vars(wonging) | {"walk": walk}
    return settings | system_settings(counted.system, rules)


def system_in(result: xr.Dataset) -> CountingSystem:
    return CountingSystem.recorded_in(result.attrs)


def without_luck(run: xr.Dataset) -> xr.Dataset:
    """Put a run's adjusted figures in place of the plain ones, if it has them."""
    adjusted = {name: run.get(f"adjusted_{name}") for name in ("ev", "stderr", "covariance")}
    return run if any(each is None for each in adjusted.values()) else run.assign(adjusted)


def indices_in(result: xr.Dataset) -> tuple[Index, ...]:
    """Read back the indices that a run was played by, if it lists them."""
    listed = str(result.attrs.get(INDEX_LIST, ""))
    rows = [row.split(",") for row in listed.split(";") if row]
    try:
        return tuple(
            Index(hand, upcard, int(index), play, below)
            for hand, upcard, index, play, below in rows
        )
    except ValueError:
        raise InputError(f"its {INDEX_LIST} is no list of indices; make it again") from None
