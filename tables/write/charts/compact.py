"""A chart's rows, folded into the few that a casino's card shows.

A game's added rows mostly play as their totals do, so they are shown only where they do not:

    S4                 Stand, but hit with 4 cards or more
    3-card hard 14     A row of its own, for what such a digit cannot say. `-` is for the rest.
    free soft 18       A whole row, which may have digits and rows by length in its turn
    doubled hard 6-16  A whole row. Neighbouring totals that play alike share one.

Plays are compared by the actions that they lead to, so `Dh` and `H` are alike where no hand may
double. Nothing else is lost: the layout, read back, takes the same action in every state.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...game.actions import UNDEALT_MARK, Action, actions_of
from ...game.cards import Total
from ...game.definition import Hand, actions_against_any, split, step
from ...game.rules import Rules
from ...game.sights import sights_of
from ...strategy.cells import (
    BLOCKS,
    DEALT_ROWS,
    HANDS,
    TOTALS,
    AddedRow,
    Row,
    added_rows,
    hands_of,
    total_row,
)
from ...strategy.chart import Chart, chart_with_rows, plays_in_rows, spelled_out
from ...strategy.policy import rows_acting_otherwise
from ..labels import row_label

# What an action is called at the table, which depends on the hand that takes it.

_ONCE_DOUBLED = {Action.SURRENDER: "rescue", Action.DOUBLE: "redouble"}


def name_of(action: Action, *, free: bool = False, doubled: bool = False) -> str:
    if free:
        return f"free {action!s}"
    return _ONCE_DOUBLED.get(action, str(action)) if doubled else str(action)


def names_in(rules: Rules, row: Row) -> dict[Action, str]:
    free, doubled = free_actions(rules, row), is_doubled(rules, row)
    return {action: name_of(action, free=action in free, doubled=doubled) for action in Action}


def is_doubled(rules: Rules, row: Row) -> bool:
    return row >= len(HANDS) and _kind_of(rules, row).doubled


def free_actions(rules: Rules, row: Row) -> set[Action]:
    """A double or a split of the row's two cards, if it adds nothing to what is risked."""
    hand = _two_cards(rules, row) if rules.free_bets else None
    if hand is None:
        return set()
    is_free = {
        Action.SPLIT: split(rules, hand)[1].free,
        Action.DOUBLE: step(rules, hand, Action.DOUBLE).risks == hand.risks,
    }
    return {action for action in actions_against_any(rules, hand) if is_free.get(action)}


def _two_cards(rules: Rules, row: Row) -> Hand | None:
    """A hand of the row, if it has any of two cards."""
    if row >= len(HANDS):
        kind = _kind_of(rules, row)
        return None if kind.cards or kind.doubled else _two_cards(rules, total_row(kind.total))
    dealt = np.argwhere(row == DEALT_ROWS).tolist()
    return Hand(tuple(dealt[0])) if dealt else None


def _kind_of(rules: Rules, row: Row) -> AddedRow:
    return list(added_rows(rules))[row - len(HANDS)]


# A chart's rows, folded into the few that a casino's card shows.

NO_PLAY = "-"
MARK = "*"  # After a tie or a mistake

HEADINGS = {
    "hard": "Hard totals",
    "soft": "Soft totals",
    "pair": "Pairs",
    "cards": "By number of cards",
    "free": "Free hands",
    "free-cards": "Free, by number of cards",
    "doubled": "After doubling",
    "added": "Added rows",
}
_CORNERS = {"cards": "By cards", "free": "Free", "free-cards": "Free, by cards"}


class Code(NamedTuple):
    """What a cell says."""

    play: str
    hits_from: int = 0  # The cards from which the hand hits instead, or 0
    free: bool = False  # Whether the house stakes its double or split
    marked: bool = False  # As a tie or a mistake: the layout's keys say which
    undealt: bool = False
    text: str | None = None  # To show in place of the play, in its colours
    doubled: bool = False  # Whether it is for a hand that has doubled

    @property
    def words(self) -> str:
        """Its play, as in `free double, else hit`. A pair that doubles free also splits free."""
        actions = actions_of(self.play)
        free = (*actions[:1], Action.SPLIT) if self.free else ()
        return ", else ".join(
            name_of(action, free=action in free, doubled=self.doubled) for action in actions
        )

    @property
    def style(self) -> str:
        """Its class on the page."""
        if self.undealt:
            return "undealt"
        return str(actions_of(self.play)[0]) if self.play else "follows"

    @property
    def written(self) -> str:
        """As plain text has it."""
        return f"{self}{UNDEALT_MARK}" if self.undealt else str(self)

    @property
    def with_marks(self) -> str:
        """Its text where there is no border to show that it is marked."""
        return f"{self}{MARK}" if self.marked else self.written

    def __str__(self) -> str:
        if self.text is not None:
            return self.text
        return f"{'F' if self.free else ''}{self.play or NO_PLAY}{self.hits_from or ''}"


class Line(NamedTuple):
    label: str  # In full, as in `doubled hard 6-16`
    short_label: str  # Under its block's heading
    codes: tuple[Code, ...]  # By column
    rows: tuple[Row, ...]  # Those that it is named for, numbered as in `hands_of`
    longer: tuple[Row, ...] = ()  # The rows for the same hands with more cards


class Block(NamedTuple):
    name: str
    lines: list[Line]

    @property
    def heading(self) -> str:
        return HEADINGS[self.name]

    @property
    def corner(self) -> str:
        """A heading so short that it fits above the rows' labels."""
        return _CORNERS.get(self.name, self.name.capitalize())

    @property
    def is_added(self) -> bool:
        return self.name not in BLOCKS


def blocks_of(chart: Chart, rules: Rules) -> list[Block]:
    """The hard totals, the soft totals, the pairs, and any added rows that play differently."""
    folder = _Folder(chart, rules)
    usual = [Block(name, list(map(folder.line, rows))) for name, rows in BLOCKS.items()]
    shown = [row for row in added_rows(rules) if folder.shows(row)]
    added = [
        Block(name, list(_merged([(row, folder.line(added_rows(rules)[row])) for row in rows])))
        for name, rows in groupby(shown, block_name)
    ]
    return usual + added


def codes_in(blocks: Sequence[Block]) -> list[Code]:
    return [code for block in blocks for line in block.lines for code in line.codes]


class _Folder:
    """It folds the rows by length into their head: the row of their total, or its free row."""

    def __init__(self, chart: Chart, rules: Rules) -> None:
        self._rules, self._hands, self._added = rules, hands_of(rules), added_rows(rules)
        self._sights = sights_of(rules)
        self._plays = spelled_out(chart, self._hands)
        self._plays[: len(HANDS)] = plays_in_rows(chart, HANDS)
        self._longer: dict[Row, dict[int, Row]] = {row: {} for row in range(len(self._hands))}
        for kind, row in self._added.items():
            if kind.cards:
                self._longer[self._head(kind)][kind.cards] = row
        self._follows = self._alike(lambda kind: self._plays[self._head(kind)])
        self._hits = self._alike(lambda _: "H")
        self._codes = [[Code(play) for play in plays] for plays in self._plays.tolist()]
        for head in filter(self._longer.get, self._longer):
            for column in range(len(chart.upcards)):
                self._fold(head, column)

    def line(self, row: Row) -> Line:
        label, longer = self._hands[row], tuple(self._longer[row].values())
        free, doubled = free_actions(self._rules, row), is_doubled(self._rules, row)
        codes = tuple(
            code._replace(free=not free.isdisjoint(actions_of(code.play)[:1]), doubled=doubled)
            for code in self._codes[row]
        )
        return Line(label, row_label(row) if label in HANDS else label, codes, (row,), longer)

    def shows(self, kind: AddedRow) -> bool:
        row = self._added[kind]
        if kind.cards:
            return any(code.play for code in self._codes[row])
        # Without a row of its own, a free hand would seem to share its total's digits.
        heads = (row, total_row(kind.total)) if kind.free else ()
        return not self._follows[row].all() or any(map(self._varies_by_length, heads))

    def _varies_by_length(self, head: Row) -> bool:
        return not self._follows[list(self._longer[head].values())].all()

    def _head(self, kind: AddedRow) -> Row:
        by_total = total_row(kind.total)
        return self._added.get(kind._replace(cards=0), by_total) if kind.cards else by_total

    def _alike(self, instead: Callable[[AddedRow], np.ndarray | str]) -> np.ndarray:
        """[row, column]: whether its hands would act as they do, with these added plays."""
        changed = self._plays.copy()
        for kind, row in self._added.items():
            changed[row] = "S" if kind.doubled else instead(kind)
        charts = (
            chart_with_rows(self._hands, own, self._sights.columns)
            for own in (self._plays, changed)
        )
        return ~rows_acting_otherwise(*charts, rules=self._rules)

    def _fold(self, head: Row, column: int) -> None:
        """Give the head the digit that leaves the fewest plays to the rows by length."""
        longer = self._longer[head]

        def told_by(digit: int) -> list[Row]:
            return [
                row
                for cards, row in longer.items()
                if (self._hits if 0 < digit <= cards else self._follows)[row, column]
            ]

        digit = max((0, *reversed(longer)), key=lambda digit: len(told_by(digit)))
        self._codes[head][column] = Code(self._plays[head, column], digit)
        for row in told_by(digit):
            self._codes[row][column] = Code("")


def block_name(row: AddedRow) -> str:
    if row.doubled:
        return "doubled"
    if row.free:
        return "free-cards" if row.cards else "free"
    return "cards"


def _merged(lines: list[tuple[AddedRow, Line]]) -> Iterator[Line]:
    """One line for each run of neighbouring totals that say the same."""

    def run_of(numbered: tuple[int, tuple[AddedRow, Line]]) -> tuple[object, ...]:
        place, (row, line) = numbered
        return row.kind, row.total.soft, TOTALS.index(row.total) - place, line.codes

    for _, run in groupby(enumerate(lines), run_of):
        kinds, alike = zip(*(pair for _, pair in run), strict=True)
        totals = _span(kinds[0].total, kinds[-1].total)
        short = f"{kinds[0].cards}-card {totals}" if kinds[0].cards else totals
        rows = tuple(line.rows[0] for line in alike)
        longer = tuple(row for line in alike for row in line.longer)
        yield Line(f"{kinds[0].kind} {totals}", short, alike[0].codes, rows, longer)


def _span(first: Total, last: Total) -> str:
    return str(first) if first == last else f"{first}-{last.points}"
