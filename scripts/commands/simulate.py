"""`bjlab simulate`."""

from rich.console import RenderableType

from ...sim.rounds import ROUNDS, checked_rounds
from ...sim.runtime.moments import CONFIDENCE, z_score
from ...solver import simulate
from ...solver.seating import checked_seats
from ...solver.strategy import BASIC
from ...tables.lazy import Dataset
from ...tables.results.by_count import records, signed
from ...tables.results.kinds.simulation import SHARES, SHOES
from ...tables.write.labels import seats, simulated_ev
from .. import outputs
from ..options import (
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
    StrategyName,
)
from ..table_options import AS_FOUND, TableOptions
from ..terminal.results import between_spots, dealing, fields_of, heading, play_of
from ..terminal.screen import columns, facts, print_json, show

_SHOWN = 1e-3  # The share of rounds from which a net result is on the screen
_OR_NULL = ("adjusted_ev", "adjusted_stderr", "covariance", "covariance_stderr")
_OR_NULL += ("penetration", "rounds_per_shoe")


def command(
    *,
    strategy: StrategyName = BASIC,
    rounds: Count = ROUNDS,
    spots: Spots = 1,
    others: Others = 0,
    penetration: Number | None = None,
    rounds_per_shoe: Count | None = None,
    confidence: Number = CONFIDENCE,
    adjust: Adjust = True,
    output: Outputs = (),
    json: Json = False,
    reading: TableOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
    run: LongRunOptions = LONG_RUN,
) -> None:
    """Play a strategy through whole shoes.

    Args:
        rounds: How many to play, as in 1e8.
        penetration: The share of the shoe before the cut card. [default: 0.75]
        rounds_per_shoe: Shuffle after this many rounds, with no cut card.
        confidence: Of the interval.
        output: .png, .svg, .pdf or .csv for what a round pays, or .nc. May be repeated.
    """
    rules = game.resolve(strategy)
    outputs.prepare(SHOES, output, inputs=[strategy])
    run.expect(rounds=checked_rounds(rounds) * checked_seats(spots, others))
    with run.working("Dealing") as how:
        result = simulate(
            rules,
            reading.apply(strategy),
            rounds=rounds,
            spots=spots,
            others=others,
            penetration=penetration,
            rounds_per_shoe=rounds_per_shoe,
            confidence=confidence,
            adjust=adjust,
            **how,
        )
    with outputs.writing(result, output):
        if json:
            payoffs = [f"{payoff:g}" for payoff in result.payoff.values]
            return print_json(
                rules,
                strategy=strategy,
                **fields_of(result, or_null=_OR_NULL),
                shares=dict(zip(SHARES, result.share.values, strict=True)),
                payoffs=dict(zip(payoffs, result.payoff_share.values, strict=True)),
                payoffs_stderr=dict(zip(payoffs, result.payoff_stderr.values, strict=True)),
                seconds=result.encoding["seconds"],
            )
        return show(facts(_summary(result, strategy)), "", _events(result), "", *_payoffs(result))


def _summary(result: Dataset, strategy: str) -> dict[str, str]:
    seconds = result.encoding["seconds"]
    return heading(result) | {
        "Strategy": play_of(result, strategy),
        "Table": seats(result),
        "Dealt": f"{result.rounds.item():,} rounds, {dealing(result)}, in {seconds:.2f} s",
        **_evs(result, result.confidence),
        "SD per round": f"{result.sd.item():.4f} bets",
        **between_spots(result, "covariance", z_score(1 - result.confidence)),
    }


def _events(result: Dataset) -> RenderableType:
    header = [name.capitalize() for name in SHARES]
    return columns(header, [[f"{share:.2%}" for share in result.share.values]], left=0)


def _payoffs(result: Dataset) -> list[RenderableType]:
    every = records(result, "payoff")
    rows = [
        (signed(row["payoff"]), f"{row['payoff_share']:.4%}", f"{row['payoff_stderr']:.4%}")
        for row in every
        if row["payoff_share"] >= _SHOWN
    ]
    table = columns(["Net result", "Rounds", "Standard error"], rows, left=0)
    rare = "Rarer results are left off this screen; --json and a .csv have them all."
    return [table, "", rare] if len(rows) < len(every) else [table]


def _evs(result: Dataset, confidence: float) -> dict[str, str]:
    plain = simulated_ev(result.ev.item(), (result.ci_high - result.ev).item(), confidence)
    if "adjusted_ev" not in result:
        return {"EV per round": plain}
    reach = (result.adjusted_ci_high - result.adjusted_ev).item()
    adjusted = simulated_ev(result.adjusted_ev.item(), reach, confidence)
    return {"EV per round": f"{adjusted}, with luck taken out", "Plain mean": plain}
