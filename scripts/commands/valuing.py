"""`bjlab edge`, `bjlab grade` and `bjlab bust`: exact figures for a game or a strategy."""

from typing import Annotated

from cyclopts import Parameter

from ...solver import bust_odds, edge, grade
from ...solver.valuing.bust import bust_figures
from ...tables.reports.bust import report_of_figures
from .. import outputs
from ..deriving import Command
from ..options import NO_RULES, Json, Outputs, RuleOptions
from ..presenting import present

edge_command = Command(edge, ranks="exceptions")

grade_command = Command(
    grade,
    positional=["strategy"],
    types={"strategy": Annotated[str, Parameter(name="FILE")]},
    ranks="mistakes",
)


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
    rules = game.resolve()
    outputs.prepare("bust", output)
    if output or json:
        return present(bust_odds(rules, after_peek=after_peek), output, as_json=json)
    # A dataset needs xarray, which takes longer to import than all the rest does to run.
    report_of_figures(rules, bust_figures(rules, after_peek=after_peek)).show()
    return 0
