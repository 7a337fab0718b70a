"""`bjlab hit-until-bust`."""

from typing import Any

from ...sim.runtime.estimates import CONFIDENCE
from ...solver import hit_until_bust
from ...solver.studies.hitting_until_bust import GAMES
from ...tables.results.rows import records
from ...tables.studies.kinds import HIT_UNTIL_BUST
from ...tables.studies.reports import shoe_name
from ...tables.write.labels import short_percent
from .. import outputs
from ..options import LOCAL_RUN, NO_RULES, Count, Json, Number, Outputs, RuleOptions, RunOptions
from ..terminal.results import print_result
from ..terminal.screen import columns, facts, seed_of, show


def command(
    *,
    games: Count = GAMES,
    confidence: Number = CONFIDENCE,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
    run: RunOptions = LOCAL_RUN,
) -> None:
    """Deal two cards from a fresh shoe, hit until bust, and tally the totals on the way.

    Args:
        games: How many hands to deal. Of the rules, only the shoe matters.
        confidence: Of each interval.
        output: .csv, .nc, .png, .svg or .pdf. May be repeated.
    """
    rules = game.resolve()
    outputs.prepare(HIT_UNTIL_BUST.name, output)
    with run.working("Dealing") as how:
        study = hit_until_bust(rules, games=games, confidence=confidence, **how)
    with outputs.writing(study, output):
        half, seed = study.passes_half.item(), seed_of(study)
        rows = records(study, "total")
        if json:
            return print_result(study, rows=rows)
        interval = f"{short_percent(confidence)} interval"
        header = ["Total", "Visits", "Expected", "Bust rate", interval, "Exact"]
        lines = [_line(row, games) for row in rows if row["exact_visits"] > 0]
        hard = [line for line in lines if line[0].startswith("hard")]
        soft = [line for line in lines if line[0].startswith("soft")]
        return show(
            facts({"Dealt": f"{games:,} games, each from a fresh {shoe_name(study)}, seed {seed}"}),
            "",
            columns(header, [*hard, [], *soft] if soft else hard),
            "",
            f"The risk passes one half at {half}, where it is "
            f"{study.exact_rate.sel(total=half).item():.2%} by exact count.",
        )


def _line(row: dict[str, Any], games: int) -> list[str]:
    visits = f"{row['visits']:,}", f"{games * row['exact_visits']:,.0f}"
    interval = f"{row['ci_low']:.2%} to {row['ci_high']:7.2%}"
    simulated = [f"{row['rate']:.2%}", interval] if row["visits"] else ["-", "-"]
    return [row["total"], *visits, *simulated, f"{row['exact_rate']:.2%}"]
