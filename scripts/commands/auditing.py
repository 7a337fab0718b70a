"""`bjlab audit` and `bjlab deal`."""

import math
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from ... import solver
from ...sim.runtime.batches import Runner
from ...solver.auditing.dealing import ROUNDS, deal_in_parts
from ...solver.strategy import BASIC
from ...tables import InputError, Rules
from ...tables.auditing.kinds import AUDIT
from ...tables.auditing.writing import STANDARD_OUTPUT, Columns, ensure_log_writable, write_logs
from ...tables.files import DefaultPath
from ...tables.write.labels import counted, rules_in_brief
from ...tables.write.report.document import Record, Report
from ...tables.write.report.parts import Facts
from .. import outputs
from ..options import (
    AS_FOUND,
    NO_RULES,
    Count,
    Json,
    Number,
    Outputs,
    RuleOptions,
    SheetOptions,
    StrategyName,
    parse_columns,
)
from ..presenting import present
from ..terminal import note, progress_bar

_DEFAULT_LOG = DefaultPath("hands.csv")


def audit(
    log: Annotated[Path, Parameter(allow_leading_hyphen=True)],
    /,
    *,
    column: Annotated[tuple[str, ...], Parameter(metavar="COLUMN=NAME", show_default=False)] = (),
    max_cost: Number | None = None,
    min_rounds: Count | None = None,
    round_to: Number | None = None,
    stacked: bool = False,
    faults: Annotated[Path | None, Parameter(metavar="FILE")] = None,
    output: Outputs = (),
    json: Json = False,
    game: RuleOptions = NO_RULES,
) -> int:
    """Audit a log of play: its rules, its cards and its mistakes. Exit with 1 if it fails.

    An honest log fails less than once in 1,000.

    Args:
        log: CSV or JSON Lines, which may be gzipped, or - for standard input.
            Each row is a round, with dealer, hands and net, and perhaps actions, bet and shoe.
        column: The log's own name for a column, as in net=profit or hands=card1+card2.
            In nested JSON it is a path, as in dealer=final.dealer.
        max_cost: Fail if mistakes cost more than this share of the money bet, as in 0.1%.
        min_rounds: Fail if the log has fewer rounds.
        round_to: Allow payouts that are rounded to this chip, as in 0.01 or 1.
        stacked: The cards were chosen, as by deal --cover: do not test whether they were fair.
        faults: A .csv or .jsonl file for every faulty round, with its line and reason.
        output: .md .pdf .xlsx for the report; .nc for the figures. May be repeated.
    """
    rules = game.resolve()
    columns = parse_columns(column, example="net=profit")
    outputs.prepare(AUDIT.name, output, inputs=[log])
    faults_existed = faults is not None and faults.exists()
    with progress_bar("Auditing") as progress:
        result = solver.audit(
            log,
            rules,
            columns=columns,
            max_cost=max_cost,
            min_rounds=min_rounds,
            round_to=round_to,
            stacked=stacked,
            faults=faults,
            progress=progress,
        )
    if faults:
        outputs.note_written(faults, existed=faults_existed)
    return present(result, output, as_json=json)


def deal(
    *,
    strategy: StrategyName = BASIC,
    rounds: Count = ROUNDS,
    penetration: Number | None = None,
    rounds_per_shoe: Count | None = None,
    suits: bool = False,
    cover: bool = False,
    seed: Count | None = None,
    output: Outputs = (_DEFAULT_LOG,),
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
    rules = game.resolve(strategy)
    is_piped = STANDARD_OUTPUT in output
    if is_piped and json:
        raise InputError("--json and -o - both write to the standard output: give one of them")
    files = [path for path in output if path != STANDARD_OUTPUT]
    for path in files:
        ensure_log_writable(path)
        outputs.refuse_input(path, [strategy])
    totals = _Totals(rules, strategy=None if cover else strategy)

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
            return write_logs(totals.add_up(parts), output, has_users_text=False)

    with outputs.write_now_and_fail_after(write, files):
        if is_piped:
            note(totals.in_words())
        else:
            present(totals, as_json=json)
        if cover:
            note("The cards are stacked, and are no fair deal: audit them with --stacked.")


@dataclass
class _Totals(Record):
    """What `deal` says of the log that it wrote. Stacked rounds have no strategy and no seed."""

    rules: Rules
    strategy: str | None
    rounds: int = 0
    shoes: int = 0
    net: float = 0
    seed: int | None = None

    def add_up(self, parts: Iterable[Columns]) -> Iterator[Columns]:
        """Pass on the parts of a log, and add each to these totals."""
        for part in parts:
            self.rounds += len(part["net"])
            self.shoes = part["shoe"][-1]
            self.net += math.fsum(part["net"])
            yield part

    def in_words(self) -> str:
        if self.seed is None:
            return f"Dealt {self.rounds:,} rounds, one for each case."
        rounds = counted(self.rounds, "round")
        return f"Dealt {rounds}, to shoe {self.shoes:,}, with seed {self.seed}."

    def report(self) -> Report:
        facts = {"Rules": rules_in_brief(self.rules)}
        if self.strategy:
            facts |= {"Strategy": self.strategy, "Net result": f"{self.net:+z,.2f} bets"}
        return Report("A log of play", [self.in_words(), Facts(facts)])

    def json_fields(self) -> dict[str, Any]:
        return vars(self) | {"rules": self.rules.to_dict()}
