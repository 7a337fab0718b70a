"""A chart: the play of every cell, which is a whole strategy."""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Self

import numpy as np

from ..errors import InputError, one_of, whole_number
from ..game.actions import best_plays, is_play, with_else
from ..game.cards import as_pandas, is_labelled, places_of, spelled
from ..game.rules import Rules, rules_from_json
from ..game.sights import sights_labelled
from .cells import (
    HANDS,
    PAIR_ROWS,
    PAIR_TOTAL_ROWS,
    TOTAL_ROWS,
    TOTALS,
    UPCARDS,
    Cell,
    columns_of,
    every_added_row,
    hands_of,
    in_row_order,
    total_row,
)


@dataclass(frozen=True, init=False, repr=False)
class Chart:
    """The play of each hand against each upcard.

    Some games add rows after the usual 36, such as `4-card hard 16`. A pair or such a row follows
    its total's row wherever its own play is empty, and so does an added row that the chart lacks.

    Args:
        plays: 36 rows (hard 4 to 20, soft 12 to 20, pairs 2 to A) of 10 plays (upcards 2 to A).
            `Chart(table.play)` is the chart of a table. A DataArray, DataFrame or Series is read by
            its labels, in whatever order they are, and may have added rows. A chart is shown and
            exported under its table's rules, but is played under those that are given with it.

    Attributes:
        hands: The labels of the rows.
        plays: Each row's plays, by column.
        upcards: The labels of the columns. Where a table's game shows the hole card or its group,
            they are such as `hard 16` or `10 with 4-9`.

    Raises:
        InputError: If a row or an upcard is missing or unknown, or a play is not valid.

    Example:
        >>> from bjlab import Chart, solve
        >>> Chart(solve(method="exact").play)["soft 18", "6"]
        'Ds'
    """

    hands: tuple[str, ...]
    plays: tuple[tuple[str, ...], ...]
    upcards: tuple[str, ...]

    def __init__(self, plays: Iterable[Iterable[str]]) -> None:
        self._fill(*_arrange(plays), _recorded_rules(plays))

    def _fill(
        self, hands: Sequence[str], columns: Sequence[str], plays: Any, rules: Rules | None = None
    ) -> Self:
        """Check the plays and set the fields, which are frozen. Return this chart."""
        try:
            grid = np.asarray(plays, dtype=str)
        except (TypeError, ValueError) as error:
            raise InputError("a chart has 36 rows of 10 plays, all of them text") from error
        if grid.shape != (len(hands), len(columns)):
            raise InputError(f"a chart has 36 rows of 10 plays, not the shape {grid.shape}")
        rows = tuple(map(tuple, grid.tolist()))
        vars(self).update(hands=tuple(hands), plays=rows, upcards=tuple(columns), _rules=rules)
        for row, row_plays in enumerate(self.plays):
            for play in set(row_plays):
                if fault := _fault_of(row, play):
                    cell = Cell(row, row_plays.index(play))
                    raise InputError(f"{cell.label(hands, columns)}: {fault}")
        return self

    @classmethod
    def stand_at(cls, points: int) -> Self:
        """Make the chart that only hits below a total, soft or hard, and otherwise stands.

        Args:
            points: The total, from 4 to 21.

        Returns:
            A chart of 36 rows.

        Raises:
            InputError: If the total is out of range.

        Example:
            >>> Chart.stand_at(17)["hard 16", "10"]
            'H'
        """
        points = whole_number("the total to stand at", points, 4, 21)
        column = ["H" if total.points < points else "S" for total in TOTALS] + [""] * len(PAIR_ROWS)
        return cls([[play] * len(UPCARDS) for play in column])

    def __getitem__(self, cell: tuple[str, str | int]) -> str:
        hand, column = _checked_cell(cell, self.upcards)
        return plays_in_rows(self, [hand])[0][column]

    def replace(self, changes: Mapping[tuple[str, str], str]) -> Self:
        """Return a copy with some plays changed.

        Args:
            changes: Plays by hand and upcard. A hand may be an added row that the chart lacks.

        Returns:
            The new chart.

        Raises:
            InputError: If a cell is unknown, or a play is not valid there.

        Example:
            >>> Chart.stand_at(17).replace({("hard 16", "10"): "S"})["hard 16", "10"]
            'S'
        """
        checked = {_checked_cell(cell, self.upcards): play for cell, play in changes.items()}
        hands = in_row_order([*self.hands, *(hand for hand, _ in checked)])
        plays = [list(row) for row in plays_in_rows(self, hands)]
        for (hand, column), play in checked.items():
            plays[hands.index(hand)][column] = play
        return object.__new__(type(self))._fill(hands, self.upcards, plays, rules_made_for(self))

    def __repr__(self) -> str:
        rows = zip(("", *self.hands), (self.upcards, *self.plays), strict=True)
        label_width = 1 + max(map(len, self.hands))
        play_width = 2 + max(map(len, self.upcards))
        return "\n".join(
            hand.ljust(label_width) + "".join(play.rjust(play_width) for play in row)
            for hand, row in rows
        )

    def _repr_html_(self) -> str:
        from ..reports.bare_chart import chart_report  # The writers import this module.

        return chart_report(self, rules_made_for(self))._repr_html_()


def chart_with_rows(hands: Sequence[str], plays: Any, columns: Sequence[str] = UPCARDS) -> Chart:
    """Make a chart from `plays[row, column]`, whose rows have these labels in their usual order."""
    return object.__new__(Chart)._fill(hands, columns, plays)


def rules_made_for(chart: Chart) -> Rules | None:
    """Return the rules of the table that the chart came from, if any. `==` ignores them."""
    return vars(chart).get("_rules")


def plays_in_rows(chart: Chart, hands: Sequence[str]) -> list[tuple[str, ...]]:
    """Return the plays [row][column] of these rows, which are empty if the chart lacks one."""
    by_hand = dict(zip(chart.hands, chart.plays, strict=True))
    return [by_hand.get(hand, ("",) * len(chart.upcards)) for hand in hands]


def spelled_out(chart: Chart, hands: Sequence[str]) -> np.ndarray:
    """Return the plays [row, column] of these rows, with each empty one filled from its total."""
    plays = np.array(plays_in_rows(chart, hands), object)
    followed = plays.copy()
    followed[PAIR_ROWS] = plays[PAIR_TOTAL_ROWS]
    for row in range(len(HANDS), len(hands)):
        added = every_added_row()[hands[row]]
        followed[row] = "S" if added.doubled else plays[total_row(added.total)]
    return np.where(plays == "", followed, plays)


def best_chart(values: np.ndarray, three_card_values: np.ndarray, rules: Rules) -> Chart:
    """Make the chart that these values call for. Both are [row, column, action].

    A cell's own hands choose its first action. The hit or stand after a double or a surrender is
    for other hands, so its three-card hands choose that, wherever they have values.
    """
    hands = hands_of(rules)
    plays = np.frompyfunc(with_else, 2, 1)(best_plays(values), best_plays(three_card_values))
    undealt = [[undealt_play(hand)] for hand in hands]
    return chart_with_rows(hands, np.where(plays == "", undealt, plays), columns_of(rules))


@cache
def undealt_play(hand: str) -> str:
    """Return a plain play for a row's cells that the shoe cannot deal."""
    if hand.startswith("pair"):
        return ""
    added = None if hand in HANDS else every_added_row()[hand]
    if added and added.doubled:
        return "S"
    total = added.total if added else TOTALS[HANDS.index(hand)]
    return "S" if total.points >= (18 if total.soft else 17) else "H"


def _checked_cell(cell: tuple[str, str | int], columns: Sequence[str]) -> tuple[str, int]:
    """Return the label of a cell's row and the number of its column, or refuse the cell."""
    try:
        hand, upcard = cell
    except (TypeError, ValueError):
        raise InputError(
            f"a cell is a hand and an upcard, as in ('hard 16', '10'), not {cell!r}"
        ) from None
    if hand not in HANDS and hand not in every_added_row():
        raise InputError(
            f"a chart has no row {hand!r}: a hand is such as 'hard 16', 'soft 18' or 'pair 8'"
        )
    one_of("a chart's upcard", str(upcard), columns)
    return hand, columns.index(str(upcard))


@lru_cache(maxsize=1024)
def _fault_of(row: int, play: str) -> str | None:
    """Say why a play cannot stand in this row, or return None if it can."""
    if row not in TOTAL_ROWS and not play:
        return None
    if not is_play(play):
        return f"{play!r} is not a play such as H, S, P, Dh, Ds, Rh or Rp"
    if row not in PAIR_ROWS and "P" in play.upper():
        return "only a pair can split"
    return None


# Plays from xarray or pandas, whose labels may be in any order


def _arrange(plays: Any) -> tuple[tuple[str, ...], tuple[str, ...], Any]:
    """Put plays in a chart's order. Return the rows' labels, the columns', and [row, column].

    Plays with no labels are taken to be the usual cells, in order.
    """
    if isinstance(plays, str | os.PathLike):
        raise InputError(
            "a chart is made of plays: give read_chart(path) for a file, "
            "or Chart(solve(rules).play) for basic strategy"
        )
    if hasattr(plays, "data_vars"):
        raise InputError("a chart is made of a table's plays: give Chart(table.play)")
    frame = _as_frame(plays) if is_labelled(plays) else None
    if frame is None:
        return HANDS, UPCARDS, plays
    # The rows are the axis with more hands. Against a shown hand, the columns are hands too.
    if _count_hands(frame.columns) > _count_hands(frame.index):
        frame = frame.T
    rules = _recorded_rules(plays)
    if rules and frame.shape[1] > len(columns_of(rules)):
        # One game of a sweep has the other games' columns too, and they are empty.
        frame = frame.loc[:, frame.columns.isin(columns_of(rules)) | (frame != "").any()]
    hands = in_row_order(map(spelled, frame.index))
    upcards = sights_labelled(frame.columns).columns
    rows = places_of("hand", frame.index, hands)
    columns = places_of("upcard", frame.columns, upcards)
    return hands, upcards, frame.iloc[rows, columns].to_numpy(object, na_value="")


def _count_hands(labels: Any) -> int:
    return len({str(label).strip().lower() for label in labels} & set(map(str.lower, HANDS)))


def _recorded_rules(plays: Any) -> Rules | None:
    """Return the rules that a table's `play` carries as a coordinate. Other plays have none."""
    rules = getattr(plays, "coords", {}).get("rules")
    if rules is not None and not rules.ndim:
        with suppress(InputError):  # The user's own coordinate may have that name.
            return rules_from_json(rules.item())
    return None


def _as_frame(plays: Any) -> Any:
    """Convert to a DataFrame with a play in each cell, or None if the plays have no such shape."""
    plays = as_pandas(plays)
    if not hasattr(plays, "index"):
        return None
    if plays.index.nlevels == 2 and plays.index.is_unique:  # As `to_series` and `to_dataframe` give
        column = plays if plays.ndim == 1 else plays.get("play")
        return None if column is None else column.unstack()
    return plays if plays.ndim == 2 else None
