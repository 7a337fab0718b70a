"""A counter as reports, pictures and JSON describe one: the count, the play, the seat and bets."""

from collections.abc import Collection
from typing import Any

from ..lazy import Dataset
from ..results.rows import fields_of, signed
from ..results.schema import rules_of
from ..write.labels import counted, dollars, rules_in_brief, seats, strategy_in_words
from .betting import Ramp
from .kinds import INTERNAL, system_in
from .systems import in_shoe


def _has_counter(result: Dataset) -> bool:
    return "tags" in result.attrs


def count_in_words(result: Dataset) -> str:
    return system_in(result).describe(rules_of(result))


def game_facts(result: Dataset) -> dict[str, str]:
    """State a result's rules, and how its player counts, if the player does."""
    facts = {"Rules": rules_in_brief(rules_of(result))}
    if _has_counter(result):
        facts["Count"] = count_in_words(result)
    return facts


def play_in_words(result: Dataset) -> str:
    """Name the strategy, with a counter's indices and insurance."""
    if "indices" not in result.attrs:
        return strategy_in_words(result)
    strategy = result.attrs.get("strategy", "a chart")
    indices = counted(result.attrs["indices"], "index", "indices")
    insurance = result.attrs.get("insurance")
    insured = "no insurance" if insurance is None else f"insurance from {signed(insurance)}"
    return f"{strategy}, {indices}, {insured}"


def seats_and_wonging(result: Dataset) -> str:
    """Say who was dealt in and when, as in `2 spots behind 3 others, entering at +2`."""
    return ", ".join([seats(result), *wonging_phrases(result)])


def wonging_phrases(result: Dataset) -> list[str]:
    """Say when the player sits in and leaves, unless the player plays every round."""
    settings = result.attrs
    phrases = []
    if "enter" in settings:
        phrases.append(f"entering at {signed(settings['enter'])}")
    if "leave" in settings:
        walk = f"a {settings['walk']}-round walk"
        phrases.append(f"leaving at {signed(settings['leave'])} for {walk}")
    return phrases


def ramp_in_dollars(ramp: str, unit: float) -> str:
    """List the bets, each with the count from which it is made: `$10, $25 at +1, $90 at +2`."""
    steps = Ramp.of(ramp)
    first, *later = (dollars(bet * unit) for bet in steps.bets)
    if not later:
        return f"flat, {first}"
    rises = zip(later, steps.counts[1:], strict=True)
    return ", ".join([first, *(f"{bet} at {signed(count)}" for bet, count in rises)])


def on_each(spots: int) -> str:
    """Return the words that follow a bet, as in `$25 on each of 2 spots`."""
    return "" if spots == 1 else f" on each of {spots} spots"


def counter_fields(
    result: Dataset, *, or_null: Collection[str] = (), without: Collection[str] = ()
) -> dict[str, Any]:
    """Collect a result's settings and single figures, with its system filled in for its shoe."""
    fields = fields_of(result, or_null=or_null)
    if _has_counter(result):
        system = system_in(result)
        is_one_game = result["rules"].ndim == 0  # A comparison has rules for each game.
        fields |= vars(in_shoe(system, rules_of(result)) if is_one_game else system)
    return {name: value for name, value in fields.items() if name not in (*INTERNAL, *without)}
