"""Someone else's EVs beside the exact ones: what `check` finds in a table of EVs."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from ..game.rules import Rules
from ..write.labels import rules_in_brief
from ..write.report.document import Record, Report
from ..write.report.parts import TOP_ROWS, Block, Entry, Facts, Grid, Number, Outcome

Splits = Literal["always-resplit", "best-play"]

_ROUNDING = 1e-9
_SPLITS_IN_WORDS = {
    "always-resplit": "with every resplit, as by a chart or composition play (CDZ-)",
    "best-play": "with the best play after them, as by `bjlab hand` (CDP1)",
}


class Comparison(NamedTuple):
    """One value of the file, beside the exact one."""

    line: int
    hand: str
    upcard: str
    action: str
    ev: float
    exact_ev: float  # NaN if the rules or the shoe do not allow the action
    allowed: float  # The tolerance: how far out `ev` may be

    @property
    def is_legal(self) -> bool:
        return not math.isnan(self.exact_ev)

    @property
    def miss(self) -> float:
        """The error. A NaN in the file is infinitely far out. An illegal action's error is NaN."""
        return abs(self.exact_ev - (math.inf if math.isnan(self.ev) else self.ev))

    @property
    def fails(self) -> bool:
        return self.miss > self.allowed + _ROUNDING


@dataclass(frozen=True)
class ComparedEvs(Record):
    """The check of a table of EVs.

    Attributes:
        within: How far out a value may be, if it has no standard error.
        unread: The titles of the columns of numbers that were not read.
        splits: The way of valuing splits that the file fits best, if it has any.
        else_plays: By cell, the play that the file fits, as in `{"hard 16 v 10": "Rh"}`. It is
            empty unless the other play after "else" would fail a different number of values.
    """

    rules: Rules
    within: float
    comparisons: list[Comparison]
    unread: list[str]
    splits: Splits | None
    else_plays: dict[str, str]

    @cached_property
    def compared(self) -> list[Comparison]:
        return [comparison for comparison in self.comparisons if comparison.is_legal]

    @cached_property
    def failures(self) -> list[Comparison]:
        """The values that are too far out, the furthest first."""
        failures = [comparison for comparison in self.comparisons if comparison.fails]
        return sorted(failures, key=lambda failure: -failure.miss)

    @property
    def passed(self) -> bool:
        return not self.failures

    def __bool__(self) -> bool:
        return self.passed

    def report(self) -> Report:
        blocks: list[Block] = [self._outcome(), Facts({"Rules": rules_in_brief(self.rules)})]
        if self.failures:
            header = ("Furthest out", "Action", "Line", "EV", "Exact", "Allowed")
            blocks.append(Grid(header, list(map(_row, self.failures)), left=2, top=TOP_ROWS))
        if self.splits:
            blocks.append(f"Splits are valued {_SPLITS_IN_WORDS[self.splits]}.")
        if self.else_plays:
            plays = ", ".join(f"{cell} as {play}" for cell, play in self.else_plays.items())
            blocks.append(
                f"The values fit a chart that plays {plays}. The last letter is what a hand "
                "does if it may not double or surrender: h is hit, and s is stand."
            )
        if self.unread:
            titles = ", ".join(map(repr, self.unread))
            blocks.append(f"Columns of numbers that were not read: {titles}.")
        return Report("Check of a table of EVs", blocks)

    def json_fields(self) -> dict[str, Any]:
        return {
            "rules": self.rules.to_dict(),
            "within": self.within,
            "passed": self.passed,
            "values_compared": len(self.compared),
            "values_skipped": len(self.comparisons) - len(self.compared),
            "columns_unread": self.unread,
            "splits": self.splits,
            "else_plays": self.else_plays,
            "failures": [failure._asdict() for failure in self.failures],
        }

    def _outcome(self) -> Outcome:
        count = len(self.compared)
        if self.failures:
            differ = f"{len(self.failures):,} of {count:,} values differ from the exact ones."
            return Outcome(False, "Check failed.", differ)
        furthest = max(comparison.miss for comparison in self.compared)
        agree = f"{count:,} values agree with the exact ones, to {furthest:.2g} at worst."
        return Outcome(True, "Check passed.", agree)


def _row(failure: Comparison) -> tuple[Entry, ...]:
    return (
        f"{failure.hand} v {failure.upcard}",
        failure.action,
        Number(str(failure.line), failure.line),
        "NaN" if math.isnan(failure.ev) else Number(f"{failure.ev:+.6f}", failure.ev),
        Number(f"{failure.exact_ev:+.6f}", failure.exact_ev),
        Number(f"±{failure.allowed:.6f}", failure.allowed),
    )
