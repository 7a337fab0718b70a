"""The columns that are shown together, since a game may have up to a hundred.

hole card    panels
hidden       one, of the ten upcards
in groups    one of upcards for each group, without any column that is never played
shown        the dealer's hard totals, and the soft ones
"""

from collections.abc import Container, Iterable
from typing import NamedTuple

from ...game.hole_groups import HIDDEN, SHOWN
from ...game.rules import Rules
from ...game.sights import WITH, sights_for
from ...strategy.cells import BLOCKS, HANDS, UPCARDS
from ...strategy.policy import unplayed_columns
from ..labels import row_label


class Panel(NamedTuple):
    title: str  # Empty if it is the whole chart
    columns: tuple[int, ...]  # Their places among all the chart's
    heads: tuple[str, ...]  # What stands over each, under the title


UPCARDS_ALONE = Panel("", tuple(range(len(UPCARDS))), UPCARDS)


def panels_of(rules: Rules) -> list[Panel]:
    return panels_for(rules.hole_card, without=unplayed_columns(rules))


def panels_for(hole_card: str, without: Container[str] = ()) -> list[Panel]:
    if hole_card == HIDDEN:
        return [UPCARDS_ALONE]
    heads: dict[str, dict[int, str]] = {}
    for column, label in enumerate(sights_for(hole_card).columns):
        if label not in without:
            title, head = _total(label) if hole_card == SHOWN else _upcard(label)
            heads.setdefault(title, {})[column] = head
    return [Panel(title, tuple(own), tuple(own.values())) for title, own in heads.items()]


def narrowed(panels: Iterable[Panel]) -> list[Panel]:
    """None is then wider than the ten upcards: the hard totals part between 11 and 12."""
    parts = []
    for title, columns, heads in panels:
        half = len(columns) // 2
        cuts = (slice(half), slice(half, None)) if len(columns) > len(UPCARDS) else (slice(None),)
        parts += [Panel(title, columns[cut], heads[cut]) for cut in cuts]
    return parts


def _total(label: str) -> tuple[str, str]:
    row = HANDS.index(label)
    if row in BLOCKS["hard"]:
        return "Dealer's hard total", row_label(row)
    return "Dealer's soft total", "A,A" if label == "soft 12" else row_label(row)


def _upcard(label: str) -> tuple[str, str]:
    upcard, _, group = label.partition(WITH)
    return f"Hole card {group}", upcard
