"""`bjlab edge` and `bjlab bust`. They do without `deriving`, which would slow their start."""

from ...solver import edge
from ...solver.strategy import BASIC
from .. import outputs
from ..options import (
    AS_FOUND,
    NO_RULES,
    Count,
    Json,
    Outputs,
    RuleOptions,
    SheetOptions,
    StrategyName,
)
from ..presenting import present


def edge_command(
    *,
    strategy: StrategyName = BASIC,
    exceptions: bool = False,
    top: Count | None = None,
    output: Outputs = (),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
) -> int:
    """Give the exact house edge, EV and return to player of a strategy, off the top of the shoe.

    Args:
        exceptions: List the hands where composition play beats the strategy, by what each is worth.
        top: How many exceptions to list. JSON has them all. [default: 20]
        output: .md .pdf .xlsx for the report. May be repeated.
    """
    outputs.prepare(kind=None, paths=output, inputs=[strategy])
    result = edge(game.resolve(strategy), reading.apply(strategy), exceptions=exceptions)
    return present(result, output, as_json=json, top=top)


def bust_command(
    *,
    after_peek: bool = False,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
) -> int:
    """Give exact bust odds, the player's and the dealer's, and the results of standing.

    Args:
        after_peek: Give the dealer's outcomes on the condition that there is no natural.
        output: .md .xlsx for the report; .png .svg .pdf for a picture; .csv .nc for the figures.
            May be repeated.
    """
    from ...solver.valuing.bust import bust_figures, bust_odds  # `edge` should not wait for these.
    from ...tables.reports.bust import report_of_figures

    rules = game.resolve()
    outputs.prepare("bust", output)
    if output or json:
        return present(bust_odds(rules, after_peek=after_peek), output, as_json=json)
    # A dataset needs xarray, which takes longer to import than all the rest does to run.
    report_of_figures(rules, bust_figures(rules, after_peek=after_peek)).show()
    return 0
