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

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ...game.actions import LETTERS, UNDEALT_MARK, Action, actions_of
from ...game.definition import Hand, actions_against_any, split, step
from ...game.rules import Rules
from ...game.sights import sights_of
from ...strategy.cells import (
    BLOCKS,
    DEALT_ROWS,
    HANDS,
    AddedRow,
    Row,
    added_rows,
    hands_of,
    total_row,
)
from ...strategy.chart import Chart, chart_with_rows, plays_in_rows, spelled_out
from ...strategy.policy import rows_acting_otherwise
from ..labels import row_label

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
_ONCE_DOUBLED = {Action.SURRENDER: "rescue", Action.DOUBLE: "redouble"}


class Code(NamedTuple):
    """What a cell says."""

    play: str
    hits_from: int = 0  # With this many cards or more, the hand hits instead. 0 is never.
    free: bool = False  # Whether the house stakes its double or split
    marked: bool = False  # As a tie or a mistake: the layout's keys say which
    undealt: bool = False
    text: str | None = None  # To show in place of the play, in its colours
    doubled: bool = False  # Whether it is for a hand that has doubled

    @property
    def words(self) -> str:
        """The play in words, as in `free double, else hit`."""
        actions = actions_of(self.play)
        # A pair that doubles free also splits free.
        free = (*actions[:1], Action.SPLIT) if self.free else ()
        return ", else ".join(
            _name_action(action, free=action in free, doubled=self.doubled) for action in actions
        )

    @property
    def style(self) -> str:
        """The cell's CSS class on the page."""
        if self.undealt:
            return "undealt"
        return str(actions_of(self.play)[0]) if self.play else "follows"

    @property
    def written(self) -> str:
        """The code as a sheet has it, with a mark if the cell is never dealt."""
        return f"{self}{UNDEALT_MARK}" if self.undealt else str(self)

    @property
    def with_marks(self) -> str:
        """The code as a terminal has it, where no border can show a tie or a mistake."""
        return f"{self}{MARK}" if self.marked else self.written

    def __str__(self) -> str:
        if self.text is not None:
            return self.text
        return f"{'F' if self.free else ''}{self.play or NO_PLAY}{self.hits_from or ''}"


class Line(NamedTuple):
    """One line of a printed chart, which may stand for several rows."""

    label: str  # In full, as in `doubled hard 6-16`
    short_label: str  # Under its block's heading
    codes: tuple[Code, ...]  # By column
    rows: tuple[Row, ...]  # Those that it is named for, numbered as in `hands_of`
    longer: tuple[Row, ...] = ()  # The rows for the same hands with more cards


class Block(NamedTuple):
    """The lines under one heading, such as the pairs."""

    name: str  # A key of `HEADINGS`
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
    """Fold a chart into hard totals, soft totals, pairs, and added rows that play differently."""
    folded = _FoldedChart(chart, rules)
    blocks = [Block(name, list(map(folded.line, rows))) for name, rows in BLOCKS.items()]
    row_of = added_rows(rules)
    for name, added in groupby(filter(folded.shows, row_of), block_name):
        lines = {each: folded.line(row_of[each]) for each in added}
        blocks.append(Block(name, [_merge_run(run, lines) for run in _find_runs(lines)]))
    return blocks


def codes_in(blocks: Sequence[Block]) -> list[Code]:
    return [code for block in blocks for line in block.lines for code in line.codes]


def block_name(added: AddedRow) -> str:
    """Name the block in which an added row is shown."""
    if added.doubled:
        return "doubled"
    if added.free:
        return "free-cards" if added.cards else "free"
    return "cards"


class _FoldedChart:
    """A chart whose rows by number of cards are folded into digits, as far as digits can say them.

    The digit goes on a row's *base*: the row of the same hands with any number of cards.
    """

    def __init__(self, chart: Chart, rules: Rules) -> None:
        self._rules = rules
        self._hands = hands_of(rules)
        self._row_of = added_rows(rules)
        self._plays = spelled_out(chart, self._hands)
        self._plays[: len(HANDS)] = plays_in_rows(chart, HANDS)  # An empty pair stays empty.

        # For each base, its longer rows by their number of cards
        self._longer: dict[Row, dict[int, Row]] = {row: {} for row in range(len(self._hands))}
        for added, row in self._row_of.items():
            if added.cards:
                self._longer[self._base(added)][added.cards] = row

        self._follows_base = self._acts_as(lambda added: self._plays[self._base(added)])
        self._hits = self._acts_as(lambda _: "H")
        self._codes = [[Code(play) for play in plays] for plays in self._plays.tolist()]
        for base, longer in self._longer.items():
            if longer:
                for column in range(len(chart.upcards)):
                    self._fold(base, column)

    def line(self, row: Row) -> Line:
        """Return one row as it is printed."""
        free_letters = tuple(LETTERS[action] for action in _free_actions(self._rules, row))
        doubled = _is_doubled(self._rules, row)
        codes = tuple(
            code._replace(free=code.play.startswith(free_letters), doubled=doubled)
            for code in self._codes[row]
        )
        label = self._hands[row]
        short_label = row_label(row) if label in HANDS else label
        return Line(label, short_label, codes, (row,), tuple(self._longer[row].values()))

    def shows(self, added: AddedRow) -> bool:
        """Tell whether an added row says anything that its base does not."""
        row = self._row_of[added]
        if added.cards:
            return any(code.play for code in self._codes[row])
        if not self._follows_base[row].all():
            return True
        # Without a row of its own, a free hand would seem to share its total's digits.
        return added.free and any(map(self._varies_by_length, (row, total_row(added.total))))

    def _varies_by_length(self, base: Row) -> bool:
        return not self._follows_base[list(self._longer[base].values())].all()

    def _base(self, added: AddedRow) -> Row:
        """Find the row that an added row departs from: its free row, or else its total's."""
        by_total = total_row(added.total)
        return self._row_of.get(added._replace(cards=0), by_total) if added.cards else by_total

    def _acts_as(self, plays_for: Callable[[AddedRow], np.ndarray | str]) -> np.ndarray:
        """Return [row, column]: whether its hands act as they would if added rows had these plays.

        A doubled row is compared with standing, which is what it does if it is not shown.
        """
        changed = self._plays.copy()
        for added, row in self._row_of.items():
            changed[row] = "S" if added.doubled else plays_for(added)
        columns = sights_of(self._rules).columns
        chart = chart_with_rows(self._hands, self._plays, columns)
        changed_chart = chart_with_rows(self._hands, changed, columns)
        return ~rows_acting_otherwise(chart, changed_chart, rules=self._rules)

    def _fold(self, base: Row, column: int) -> None:
        """Give a base the digit that covers most of its longer rows, and empty their cells."""
        longer = self._longer[base]

        def covered_by(digit: int) -> list[Row]:
            return [
                row
                for cards, row in longer.items()
                if (self._hits if 0 < digit <= cards else self._follows_base)[row, column]
            ]

        # Of digits that cover as many, none (0) is best, and then the highest.
        digit = max((0, *reversed(longer)), key=lambda digit: len(covered_by(digit)))
        self._codes[base][column] = Code(self._plays[base, column], digit)
        for row in covered_by(digit):
            self._codes[row][column] = Code("")


def _find_runs(lines: dict[AddedRow, Line]) -> list[list[AddedRow]]:
    """Group added rows into runs of neighbouring totals that say the same."""
    runs: list[list[AddedRow]] = []
    for added, line in lines.items():
        one_less = added._replace(total=added.total._replace(points=added.total.points - 1))
        if runs and runs[-1][-1] == one_less and lines[one_less].codes == line.codes:
            runs[-1].append(added)
        else:
            runs.append([added])
    return runs


def _merge_run(run: list[AddedRow], lines: dict[AddedRow, Line]) -> Line:
    """Make one line of a run, labelled as in `doubled hard 6-16`."""
    first = run[0]
    totals = str(first.total) if len(run) == 1 else f"{first.total}-{run[-1].total.points}"
    return Line(
        label=f"{first.kind} {totals}",
        short_label=f"{first.cards}-card {totals}" if first.cards else totals,
        codes=lines[first].codes,
        rows=tuple(row for added in run for row in lines[added].rows),
        longer=tuple(row for added in run for row in lines[added].longer),
    )


def action_names(rules: Rules, row: Row) -> dict[Action, str]:
    """Name each action as a player of this row would, as in `free double` or `rescue`."""
    free = _free_actions(rules, row)
    doubled = _is_doubled(rules, row)
    return {action: _name_action(action, free=action in free, doubled=doubled) for action in Action}


def _name_action(action: Action, *, free: bool, doubled: bool) -> str:
    if free:
        return f"free {action!s}"
    return _ONCE_DOUBLED.get(action, str(action)) if doubled else str(action)


def _is_doubled(rules: Rules, row: Row) -> bool:
    return row >= len(HANDS) and _added_row(rules, row).doubled


def _free_actions(rules: Rules, row: Row) -> set[Action]:
    """Find the actions that the house stakes for the row's two cards: a double, a split or both."""
    hand = _two_card_hand(rules, row) if rules.free_bets else None
    if hand is None:
        return set()
    is_free = {  # `risks` is the player's own money, to which a free double adds nothing.
        Action.SPLIT: split(rules, hand)[1].free,
        Action.DOUBLE: step(rules, hand, Action.DOUBLE).risks == hand.risks,
    }
    return {action for action in actions_against_any(rules, hand) if is_free.get(action)}


def _two_card_hand(rules: Rules, row: Row) -> Hand | None:
    """Return any hand of two cards that the row has."""
    if row >= len(HANDS):
        added = _added_row(rules, row)
        if added.cards or added.doubled:
            return None
        row = total_row(added.total)
    deals = np.argwhere(row == DEALT_ROWS).tolist()
    return Hand(tuple(deals[0])) if deals else None


def _added_row(rules: Rules, row: Row) -> AddedRow:
    return list(added_rows(rules))[row - len(HANDS)]
