"""The cells of a chart: its 36 rows, those that some games add, and which a hand consults."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..game.card_sets import by_composition
from ..game.cards import RANK_NAMES, RANKS, Cards, Total, is_pair, total_of
from ..game.definition import Hand, has_choice_once_doubled, longest_told_apart
from ..game.fields import CHARLIES, DECLARED
from ..game.rules import Rules
from ..game.shorthand import word_for
from ..game.sights import refuse_seen_hole_card, sights_of

Row = int

TOTALS = (
    *(Total(points) for points in range(4, 21)),
    *(Total(points, soft=True) for points in range(12, 21)),
)
HANDS = (*map(str, TOTALS), *(f"pair {name}" for name in RANK_NAMES))
UPCARDS = RANK_NAMES  # The columns of a game with a hidden hole card
SHAPE = (len(HANDS), len(UPCARDS))

TOTAL_ROWS = range(len(TOTALS))
PAIR_ROWS = range(len(TOTALS), len(HANDS))
_FIRST_SOFT = HANDS.index("soft 12")
BLOCKS = {"hard": TOTAL_ROWS[:_FIRST_SOFT], "soft": TOTAL_ROWS[_FIRST_SOFT:], "pair": PAIR_ROWS}
# For a hand with no choice, such as a 21. An array may end with a row for it: `[:NO_ROW]` drops it.
NO_ROW = -1


class Cell(NamedTuple):
    """A place in a chart."""

    row: Row
    column: int  # Under a hidden hole card, the upcard's rank

    def label(self, hands: Sequence[str], columns: Sequence[str] = UPCARDS) -> str:
        """Name the cell in a chart with these rows and columns, as in `hard 16 v 10`."""
        return f"{hands[self.row]} v {columns[self.column]}"

    def __str__(self) -> str:
        """Name a cell in the 36 rows that every chart has."""
        return self.label(HANDS)


_TOTAL_ROW = {total: row for row, total in enumerate(TOTALS)}


def total_row(total: Total) -> Row:
    """Return the row of a total, or NO_ROW if it leaves no choice."""
    return _TOTAL_ROW.get(total, NO_ROW)


def dealt_row(cards: Cards) -> Row:
    """Return the row that a hand consults first, as it is dealt."""
    return PAIR_ROWS[cards[0]] if is_pair(cards) else total_row(total_of(cards))


DEALT_ROWS = np.array([[dealt_row((first, second)) for second in RANKS] for first in RANKS])
PAIR_TOTAL_ROWS = np.array([total_row(total_of((rank, rank))) for rank in RANKS])


_ANY_LENGTH = 0


class AddedRow(NamedTuple):
    """A row that follows the 36, in a game whose rules make more than the total matter."""

    doubled: bool = False
    free: bool = False
    cards: int = _ANY_LENGTH  # A game's longest rows cover longer hands too.
    total: Total = Total()

    @property
    def kind(self) -> str:
        """What sets it apart from its total's row: `4-card`, `free`, `free 4-card` or `doubled`."""
        words = {"doubled": self.doubled, "free": self.free, f"{self.cards}-card": self.cards}
        return " ".join(word for word, applies in words.items() if applies)

    @property
    def card_sets(self) -> list[Cards]:
        """The cards of the hands on which the row is judged."""
        shortest = 3 if self.doubled else 2
        return _card_sets().get((self.cards or shortest, self.total), [])

    def __str__(self) -> str:
        return f"{self.kind} {self.total}"


@cache
def _card_sets() -> dict[tuple[int, Total], list[Cards]]:
    """Group all card sets by their length and their total."""
    by_length_and_total = defaultdict(list)
    for cards, total in zip(by_composition().cards, by_composition().totals, strict=True):
        by_length_and_total[len(cards), total].append(cards)
    return dict(by_length_and_total)


def _added_rows(
    lengths: Sequence[int], free_lengths: Sequence[int], *, doubled: bool
) -> list[AddedRow]:
    """List the added rows of these lengths that some hand can be in."""
    rows = [AddedRow(total=total, cards=cards) for cards in lengths for total in TOTALS]
    rows += [
        AddedRow(total=total, cards=cards, free=True) for cards in free_lengths for total in TOTALS
    ]
    if doubled:
        rows += [AddedRow(total=total, doubled=True) for total in TOTALS]
    return [row for row in rows if row.card_sets]


@cache
def every_added_row() -> dict[str, AddedRow]:
    """Return the added rows of all games by label, in the order in which they follow the 36."""
    lengths = range(3, CHARLIES[-1])
    return {str(row): row for row in _added_rows(lengths, [_ANY_LENGTH, *lengths], doubled=True)}


@lru_cache(maxsize=64)
def added_rows(rules: Rules) -> dict[AddedRow, Row]:
    """Return the rows that a game adds, each with its number in that game's chart."""
    lengths = range(3, longest_told_apart(rules) + 1)
    free_lengths = [_ANY_LENGTH, *lengths] if rules.charlie else [_ANY_LENGTH]
    doubled = has_choice_once_doubled(rules)
    rows = _added_rows(lengths, free_lengths if rules.free_bets else [], doubled=doubled)
    return {row: number for number, row in enumerate(rows, len(HANDS))}


def three_card_rows(rules: Rules) -> dict[AddedRow, Row]:
    """Return the three-card hands of each total, with the row of the chart that they follow.

    It is empty for a game with rows by number of cards, where they have rows of their own. Hard 11
    or less and soft 16 or less are left out, since no card can make such a hand worse.
    """
    if longest_told_apart(rules):
        return {}
    rows = _added_rows([3], [3] if rules.free_bets else [], doubled=False)
    return {
        row: added_rows(rules)[row._replace(cards=_ANY_LENGTH)]
        if row.free
        else total_row(row.total)
        for row in rows
        if row.total.points > (16 if row.total.soft else 11)
    }


def hands_of(rules: Rules) -> tuple[str, ...]:
    """Return the labels of all the rows of a game's chart."""
    return (*HANDS, *map(str, added_rows(rules)))


def columns_of(rules: Rules) -> tuple[str, ...]:
    """Return the labels of the columns of a game's chart."""
    return sights_of(rules).columns


def refuse_added_rows(rules: Rules, work: str) -> None:
    """Refuse a game with more than the usual cells, for `work` that knows only those."""
    refuse_seen_hole_card(rules, work)
    if added_rows(rules):
        values = {name: getattr(rules, name) for name, rule in DECLARED.items() if rule.values}
        causes = [  # The rules that would add rows even to the default game
            word_for(name, value)
            for name, value in values.items()
            if added_rows(Rules(**{name: value}))
        ]
        raise InputError(
            f"{work} works on the usual 36 rows of a chart, and this game has more, "
            f"because of {' '.join(causes)}"
        )


def in_row_order(labels: Iterable[str]) -> tuple[str, ...]:
    """Return the labels of the 36 rows, and then any added rows among `labels`, in order."""
    added = set(labels) - set(HANDS)
    return (*HANDS, *(label for label in every_added_row() if label in added)) if added else HANDS


def rows_consulted(rules: Rules, hand: Hand) -> tuple[Row, Row]:
    """Return the row whose play a hand follows, and the next, in case that has no legal action."""
    if len(hand.cards) < 2 or hand.doubled_for_free:  # Rescuing a free double would save nothing.
        return NO_ROW, NO_ROW
    by_total = NO_ROW if hand.doubled else total_row(hand.total)
    if len(hand.cards) == 2 and not hand.is_split and not hand.free:
        return dealt_row(hand.cards), by_total
    return added_rows(rules).get(_added_row_of(rules, hand), by_total), by_total


def _added_row_of(rules: Rules, hand: Hand) -> AddedRow:
    """Return the added row that a hand would follow, if its game has that row."""
    if hand.doubled:
        return AddedRow(doubled=True, total=hand.total)
    has_rows_by_length = not hand.free or rules.charlie is not None  # As in `added_rows`
    by_length = has_rows_by_length and len(hand.cards) > 2
    cards = min(len(hand.cards), longest_told_apart(rules)) if by_length else _ANY_LENGTH
    return AddedRow(free=hand.free, cards=cards, total=hand.total)
