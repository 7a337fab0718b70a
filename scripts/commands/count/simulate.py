"""`bjlab count simulate`."""

from typing import Any

from ....sim.rounds import ROUNDS
from ....sim.runtime.estimates import CONFIDENCE, t_score
from ....solver import simulate_counting
from ....solver.counting.betting import least_lucky
from ....solver.strategy import BASIC
from ....tables.counting.kinds import COUNTS, WONGING
from ....tables.counting.labels import seats_and_wonging as seats
from ....tables.files import DefaultPath
from ....tables.lazy import Dataset
from ....tables.results.rows import common_counts, records, signed
from ....tables.write.labels import percent, simulated_ev
from ... import outputs
from ...options import (
    LONG_RUN,
    NO_RULES,
    Adjust,
    Count,
    Json,
    LongRunOptions,
    Number,
    Others,
    Outputs,
    RuleOptions,
    Spots,
)
from ...sheet_options import AS_FOUND, SheetOptions
from ...terminal.results import between_spots, dealing, heading, play_of, print_result
from ...terminal.screen import columns, facts, show
from .system_options import NO_SYSTEM, NO_WONGING, Indices, SystemOptions, WongingOptions

_OUTPUT = DefaultPath("counts.nc")


def command(
    *,
    indices: Indices = None,
    strategy: str = BASIC,
    rounds: Count = ROUNDS,
    spots: Spots = 1,
    others: Others = 0,
    penetration: Number | None = None,
    adjust: Adjust = True,
    output: Outputs = (_OUTPUT,),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    counting: SystemOptions = NO_SYSTEM,
    wonging: WongingOptions = NO_WONGING,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Play whole shoes by the count, and store each count's frequency, EV and variance.

    Args:
        strategy: The chart that indices change: basic, stand-at-N, a stored table or your own.
        rounds: How many to deal, as in 1e8. Those that you only watch are among them.
        penetration: The share of the shoe before the cut card. [default: 0.75, or the file's]
        output: .nc, which `count bet` takes, or .csv, .png, .svg or .pdf. May be repeated.
            [default: counts.nc]
    """
    outputs.prepare(COUNTS.name, output, inputs=[indices, strategy])
    chart, listed = reading.apply_to_either(strategy, indices)
    settings: dict[str, Any] = {"strategy": chart, "rounds": rounds, "penetration": penetration}
    settings |= {"spots": spots, "others": others, **vars(wonging)}
    with run.working("Dealing") as how:
        result = simulate_counting(game, counting, indices=listed, adjust=adjust, **settings, **how)
    with outputs.writing(result, output):
        if json:
            flat = {"ev": result.round_ev, "stderr": result.round_stderr}
            flat |= {key: result.get(f"round_{key}") for key in ("adjusted_ev", "adjusted_stderr")}
            seconds, counts = result.encoding["seconds"], records(result, "count")
            return print_result(result, **flat, rounds=rounds, seconds=seconds, counts=counts)
        return _show(result, strategy, rounds)


def _time_played(result: Dataset) -> dict[str, str]:
    if not result.attrs.keys() & WONGING:
        return {}
    played = f"{result['rounds'].sum().item():,} rounds, {result.frequency.sum().item():.1%}"
    return {"Played": f"{played} of the time. EVs are of those, and frequencies of the time"}


def _show(result: Dataset, strategy: str, rounds: int) -> None:
    t = t_score(1 - CONFIDENCE, result["samples"].item())
    plain = simulated_ev(result.round_ev.item(), t * result.round_stderr.item(), CONFIDENCE)
    evs = {"EV per round": f"{plain}, with flat bets"}
    if "adjusted_ev" in result:
        reach = t * result.round_adjusted_stderr.item()
        ev = simulated_ev(result.round_adjusted_ev.item(), reach, CONFIDENCE)
        evs = {"EV per round": f"{ev}, flat bets, luck taken out", "Plain mean": plain}
    summary = heading(result) | {
        "Strategy": play_of(result, strategy),
        "Table": seats(result),
        "Dealt": f"{rounds:,} rounds in {result.encoding['seconds']:.2f} s, {dealing(result)}",
        **_time_played(result),
        **evs,
        **between_spots(result, "spot_covariance", t),
    }
    rows = (
        (
            signed(row["count"]),
            f"{row['frequency']:.3%}",
            percent(row["ev"]),
            f"{row['stderr']:.4%}" if row["stderr"] > 0 else "unknown",
            f"{row['variance']:.3f}",
        )
        for row in records(common_counts(least_lucky(result)), "count")
    )
    header = ["Count", "Frequency", "EV", "Standard error", "Variance"]
    key = "Rarer counts are left off this screen; -o and --json have them all."
    if (spots := result.attrs["spots"]) > 1:
        key = f"EVs and variances are of the {spots} spots together, in bets of one spot. {key}"
    show(facts(summary), "", columns(header, rows, left=0), "", key)
