"""What the player sees of the dealer.

The dealer's *start* is an upcard and a hole card. A *sight* is all that the player knows of it: the
upcard, and the ranks that the hole card may have. Engines and policies go by sight. A chart goes by
*column*, which is one sight, except that a shown hand is charted by its total:

    hole card    sights                         columns
    hidden       10 upcards                     the same: `10`
    in groups    10 upcards for each group      the same: `10 with 4-9`
    shown        10 upcards for each hole card  `hard 4` to `soft 20`, and none for a natural
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from ..errors import InputError
from .cards import RANK_NAMES, RANKS, Cards, total_of
from .fields import RuleFields
from .hole_groups import HIDDEN, SHOWN, checked_hole_card, groups_in, show_group

# A shown natural's column. As an index it is the last item, so an array may end with a spare one.
NO_COLUMN = -1
WITH = " with "


@dataclass(frozen=True, eq=False)
class Sights:
    """Every sight of a game, and the chart's column that each belongs to."""

    hole_card: str
    upcards: np.ndarray  # [sight]
    holes: np.ndarray  # [sight, rank]: whether the hole card may have that rank
    columns: tuple[str, ...]  # Their labels
    column_of: np.ndarray  # [sight]

    def __len__(self) -> int:
        return len(self.upcards)

    @cached_property
    def of_start(self) -> np.ndarray:
        """[upcard, hole card]: the sight that those two cards give."""
        sights, holes = np.nonzero(self.holes)
        numbers = np.empty((len(RANKS), len(RANKS)), np.int64)
        numbers[self.upcards[sights], holes] = sights
        return numbers

    def group(self, sight: int) -> Cards:
        """List the ranks that the hole card may have in this sight."""
        return tuple(np.flatnonzero(self.holes[sight]).tolist())

    def name(self, sight: int) -> str:
        """Name a sight by its column, as in `10`, `10 with 4-9` or `hard 12`."""
        column = self.column_of[sight]
        return "a natural" if column == NO_COLUMN else self.columns[column]

    def hole_name(self, sight: int) -> str | None:
        """Name what is known of the hole card, as in `6` or `4-9`, or return None if nothing is."""
        return None if self.hole_card == HIDDEN else show_group(self.group(sight))

    def in_column(self, column: int) -> tuple[int, ...]:
        """List the sights of a column."""
        return tuple(np.flatnonzero(self.column_of == column).tolist())

    def by_column(self, amounts: np.ndarray) -> np.ndarray:
        """Sum `amounts[sight, ...]` into [column, ...]."""
        if len(self.columns) == len(self):
            return amounts
        sums = np.zeros((len(self.columns) + 1, *amounts.shape[1:]))
        np.add.at(sums, self.column_of, amounts)
        return sums[:NO_COLUMN]

    def columns_in(self, other: "Sights") -> np.ndarray:
        """Find each sight's column in a chart that was made for the `other` sights."""
        by_start = other.column_of[other.of_start]
        columns = np.empty(len(self), np.int64)
        columns[self.of_start] = by_start
        if (columns[self.of_start] != by_start).any():  # One sight falls in two columns.
            raise InputError(
                f"the chart is for --hole-card {other.hole_card}, "
                f"which tells the player more than this game's, {self.hole_card}"
            )
        return columns


def sights_of(rules: RuleFields) -> Sights:
    return sights_for(rules.hole_card)


@lru_cache(maxsize=64)
def sights_for(hole_card: str) -> Sights:
    """Enumerate the sights for a value of the rule `hole_card`."""
    groups = _groups(hole_card)
    seen = [(upcard, group) for group in groups for upcard in RANKS]
    if hole_card == SHOWN:
        totals = [total_of((upcard, *hole)) for upcard, hole in seen]
        labels = list(map(str, totals))
        hard_then_soft = sorted(set(totals), key=lambda total: (total.soft, total.points))
        columns = [str(total) for total in hard_then_soft if total.points < 21]
    elif hole_card == HIDDEN:
        labels = columns = RANK_NAMES
    else:
        labels = columns = [RANK_NAMES[upcard] + WITH + show_group(group) for upcard, group in seen]
    column_of = [columns.index(label) if label in columns else NO_COLUMN for label in labels]
    return Sights(
        hole_card=hole_card,
        upcards=np.array([upcard for upcard, _ in seen]),
        holes=np.array([[rank in group for rank in RANKS] for _, group in seen]),
        columns=tuple(columns),
        column_of=np.array(column_of),
    )


def sights_labelled(labels: Iterable[object]) -> Sights:
    """Infer the sights from the labels of a chart's columns, which may be few or in any order."""
    texts = [str(label).lower() for label in labels]
    if any(text in sights_for(SHOWN).columns for text in texts):
        return sights_for(SHOWN)
    with suppress(InputError):
        groups = {text.partition(WITH)[2] for text in texts if WITH in text}
        return sights_for(checked_hole_card(",".join(groups)))
    return sights_for(HIDDEN)


def refuse_seen_hole_card(rules: RuleFields, work: str) -> None:
    """Refuse a game that shows the hole card, for `work` that knows only the ten upcards."""
    if rules.hole_card != HIDDEN:
        raise InputError(
            f"{work} is for games with a hidden hole card, not --hole-card {rules.hole_card}"
        )


def _groups(hole_card: str) -> list[Cards]:
    """List the groups of ranks that the player can tell apart."""
    if hole_card == SHOWN:
        return [(rank,) for rank in RANKS]
    return [tuple(RANKS)] if hole_card == HIDDEN else groups_in(hole_card)
