"""`bjlab deal`."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Annotated

from cyclopts import Parameter

from ...sim.runtime.batches import Runner
from ...solver.auditing.dealing import ROUNDS, deal_in_parts
from ...solver.strategy import BASIC
from ...tables import InputError, Rules
from ...tables.auditing.writing import STANDARD_OUTPUT, ensure_log_writable, write_logs
from ...tables.files import DefaultPath
from ...tables.lazy import DataFrame
from .. import outputs
from ..options import NO_RULES, Count, Json, Number, Outputs, RuleOptions, StrategyName
from ..sheet_options import AS_FOUND, SheetOptions
from ..terminal.screen import facts, note, print_json, progress_bar, show

_Switch = Annotated[bool, Parameter(negative=(), show_default=False)]
_OUTPUT = DefaultPath("hands.csv")


def command(
    *,
    strategy: StrategyName = BASIC,
    rounds: Count = ROUNDS,
    penetration: Number | None = None,
    rounds_per_shoe: Count | None = None,
    suits: _Switch = False,
    cover: _Switch = False,
    seed: Count | None = None,
    output: Outputs = (_OUTPUT,),
    json: Json = False,
    reading: SheetOptions = AS_FOUND,
    game: RuleOptions = NO_RULES,
) -> None:
    """Write a log of rounds: the cards as dealt, the hands, the actions and the results.

    Args:
        rounds: How many to play, up to 1e7.
        penetration: The share of the shoe before the cut card. [default: 0.75]
        rounds_per_shoe: Shuffle after this many rounds, with no cut card.
        suits: Write real cards, as in Qh, and pay a suited bonus by them.
        cover: Stack one round for each action of each cell, and for each rare path.
        seed: The same seed gives the same rounds. [default: a new one]
        output: A .csv or .jsonl file, .gz or not, or - for standard output. [default: hands.csv]
    """
    rules, is_piped = game.resolve(strategy), STANDARD_OUTPUT in output
    if is_piped and json:
        raise InputError("--json and -o - both write to the standard output: give one of them")
    files = [path for path in output if path != STANDARD_OUTPUT]
    for path in files:
        ensure_log_writable(path)
        outputs.refuse_input(path, [strategy])
    totals = _Totals()

    def write() -> outputs.Failures:
        # A bar would be drawn over the log, or over that of the command that reads it.
        with nullcontext() if is_piped else progress_bar("Dealing") as progress:
            runner = Runner(seed, progress=progress)
            totals.seed = None if cover else runner.seed
            parts = deal_in_parts(
                runner,
                rules,
                reading.apply(strategy),
                rounds,
                penetration,
                rounds_per_shoe,
                suits=suits,
                cover=cover,
            )
            return write_logs(totals.adding(parts), output, is_trusted=True)

    played = None if cover else strategy
    with outputs.writing_with(write, files):
        if json:
            print_json(rules, **vars(totals), strategy=played)
        elif is_piped:
            note(f"Dealt {totals.describe()}")
        else:
            show(facts(_summary(rules, totals, played)))
        if cover:
            note("The cards are stacked, and are no fair deal: audit them with --stacked.")


@dataclass
class _Totals:
    rounds: int = 0
    shoes: int = 0
    net: float = 0
    seed: int | None = None  # Stacked rounds have none.

    def adding(self, parts: Iterable[DataFrame]) -> Iterator[DataFrame]:
        """The parts of a log, each added to these totals as it passes."""
        for part in parts:
            self.rounds += len(part)
            self.shoes, self.net = part.shoe.max(), self.net + part.net.sum()
            yield part

    def describe(self) -> str:
        if self.seed is None:
            return f"{self.rounds:,} rounds, one for each case"
        return f"{self.rounds:,} rounds, to shoe {self.shoes:,}, seed {self.seed}"


def _summary(rules: Rules, totals: _Totals, strategy: str | None) -> dict[str, str]:
    if strategy is None:
        return {"Rules": str(rules), "Dealt": totals.describe()}
    return {
        "Rules": str(rules),
        "Strategy": strategy,
        "Dealt": totals.describe(),
        "Net result": f"{totals.net:+z,.2f} bets",
    }
