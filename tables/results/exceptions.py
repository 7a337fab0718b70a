"""The hands whose best play differs from their cell's, as a table stores them.

There are two sorts: particular cards, in `exceptions`, and three-card hands as a whole.

A cell's values are means over its hands. Only the exact engine can tell those apart, so what it
finds is stored for the writers. It is one text, a JSON list, since a further dimension would differ
in length from table to table, and they could then no longer be stacked.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..game.actions import ACTION_NAMES, actions_of, best_actions
from ..lazy import xr

_LABEL = re.compile(r"[a-zA-Z0-9 ,+-]*")  # As in `10 with A+T`: nothing that any format escapes


class HandException(NamedTuple):
    """Particular cards whose best action is not their cell's."""

    hand: str  # The cell's row
    upcard: str  # And its column
    cards: str  # From the highest rank down, as in `10,2`
    dealer: str  # Likewise, if both the dealer's cards are shown. Otherwise it is empty.
    best: str
    instead_of: str
    gain: float  # Per initial bet, with the best play after either

    @property
    def has_two_cards(self) -> bool:
        return self.cards.count(",") == 1


def exceptions_to_json(exceptions: Iterable[HandException]) -> str:
    return json.dumps([each._asdict() for each in exceptions], separators=(",", ":"))


def exceptions_of(table: xr.Dataset) -> list[HandException] | None:
    """Read a table's exceptions, the greatest gain first, or None if it was stored without them."""
    if "exceptions" not in table:
        return None
    try:
        return [_checked(HandException(**each)) for each in json.loads(table["exceptions"].item())]
    except (ValueError, TypeError) as error:
        raise InputError(f"the table's exceptions cannot be read: {error}") from error


def _checked(exception: HandException) -> HandException:
    *words, gain = exception
    if not {exception.best, exception.instead_of} <= {*ACTION_NAMES}:
        raise ValueError(f"{exception.best!r} or {exception.instead_of!r} is no action")
    for word in map(str, words):
        if not _LABEL.fullmatch(word):
            raise ValueError(f"{word!r} is no label of a chart")
    return HandException(*map(str, words), gain=float(gain))  # type: ignore


# A table's three-card cells: for each row, the three-card hands that follow it.
#
# They choose the hit or stand after "else", and show where a longer hand should depart from the
# chart. Their variables are those of the table's own cells, with `three_card_` before each name.

_PREFIX = "three_card_"
_FIGURES = ("ev", "stderr", "trials", "tie")


class ThreeCardException(NamedTuple):
    """A cell in which the best play of three cards differs from the chart's."""

    hand: str
    upcard: str
    best: str
    instead_of: str
    gain: float  # Per initial bet, as a mean over the three-card hands


def as_three_card(figures: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """Give the figures of three-card cells the names that they have in a table."""
    return {_PREFIX + name: figures[name] for name in _FIGURES}


def three_card_cells(table: xr.Dataset) -> xr.Dataset | None:
    """Select the three-card cells' `ev`, `stderr`, `trials` and `tie`, if the table has them."""
    names = {_PREFIX + name: name for name in _FIGURES}
    if not all(name in table for name in names):
        return None
    return table[list(names)].rename_vars(names)


def three_card_exceptions(table: xr.Dataset) -> list[ThreeCardException]:
    """List where three cards do better than by following the chart, the greatest gain first.

    Ties are left out. A table that was stored without three-card cells gives none.
    """
    cells = three_card_cells(table)
    if cells is None:
        return []
    values = cells.ev.values
    best = best_actions(values)
    is_clear = np.isfinite(values).any(axis=-1) & ~cells.tie.values
    exceptions = []
    for row, column in np.argwhere(is_clear).tolist():
        charted = actions_of(table.play.values[row, column])[-1]
        better = best[row, column]
        gain = float(values[row, column, better] - values[row, column, charted])
        if gain > 0:
            hand = str(table.hand.values[row])
            upcard = str(table.upcard.values[column])
            exceptions.append(
                ThreeCardException(hand, upcard, ACTION_NAMES[better], str(charted), gain)
            )
    return sorted(exceptions, key=lambda exception: -exception.gain)
