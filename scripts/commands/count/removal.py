"""`bjlab count removal`."""

import math

from ....solver import removal_effects
from ....tables.counting.kinds import REMOVAL
from ....tables.counting.systems import BY_SHOE
from ....tables.errors import note_unused
from ....tables.game.cards import ace_first
from ....tables.results.rows import records, signed
from ....tables.write.labels import percent
from ... import outputs
from ...options import LONG_RUN, NO_RULES, Json, LongRunOptions, Outputs, RuleOptions
from ...terminal.results import print_result
from ...terminal.screen import columns, facts, show
from .system_options import NO_SYSTEM, SystemOptions


def command(
    *,
    output: Outputs = (),
    json: Json = False,
    counting: SystemOptions = NO_SYSTEM,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Give the exact effect of removing each rank, and how well a system's tags follow it.

    Args:
        output: .csv or .nc. May be repeated.
    """
    rules, system = game.resolve(), counting.resolve()
    outputs.prepare(REMOVAL.name, output)
    reckoning = {"rounding": counting.rounding, "deck_estimate": counting.deck_estimate}
    reckoning |= {name: getattr(counting, name) is not None for name in BY_SHOE}
    note_unused("no cards are dealt or counted", seed=run.seed is not None, **reckoning)
    with run.working("Solving") as how:
        del how["seed"]
        result = removal_effects(rules, system, **how)
    with outputs.writing(result, output):
        if json:
            return print_result(result, cards=records(result, "card"))
        summary = {
            "Rules": str(rules),
            "System": system.describe(rules),
            "EV per round": f"{percent(result.ev.item(), 4)} (exact, composition play)",
        }
        is_insurable = result.insurance_effect.notnull().any()
        rows = (
            (
                row["card"],
                signed(row["tag"]),
                _change(row["effect"]),
                _change(row["insurance_effect"]) if is_insurable else "not offered",
            )
            for row in ace_first(records(result, "card"))
        )
        correlations = {
            "Betting correlation": f"{result.betting_correlation.item():.3f}",
            "Insurance correlation": f"{result.insurance_correlation.item():.3f}",
            "Playing efficiency": f"{result.playing_efficiency.item():.2f}",
        }
        if not is_insurable:
            del correlations["Insurance correlation"]
        header = ["Card removed", "Tag", "Change in EV", "Change in insurance"]
        return show(facts(summary), "", columns(header, rows), "", facts(correlations))


def _change(effect: float) -> str:
    return "none to remove" if math.isnan(effect) else percent(effect, 5)
