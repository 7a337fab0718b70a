"""Indices on the cells of a chart, as the screen and the printed card both show them."""

from __future__ import annotations

import math
from collections import defaultdict
from typing import NamedTuple

from ..game.actions import actions_of, describe_play
from ..game.cards import RANKS
from ..lazy import xr
from ..results.rows import records, signed
from ..results.schema import rules_of
from ..strategy.cells import HANDS, UPCARDS, Cell, Row, added_rows, hands_of
from ..strategy.chart import Chart

_HOW_TO_READ = (
    "A divided cell is read from the top: make the first play whose count you have reached, "
    "or else the last."
)
_OF_ADDED = "{} hands go by their own rows, or by basic strategy if they have none here."


class Tier(NamedTuple):
    """A play, and the count from which it is made. A cell's last has none."""

    play: str
    index: int | None = None  # pyright: ignore[reportIncompatibleMethodOverride]

    def __str__(self) -> str:
        return self.play if self.index is None else f"{self.play} {signed(self.index)}"


def tiers_of(indices: xr.Dataset) -> dict[Cell, list[Tier]]:
    """Each cell's plays, from the highest count down. An added row is there if it has an index.

    A result that records no chart has an empty play where it has no index.
    """
    chart = None
    if "chart" in indices:
        chart = Chart(indices["chart"].reset_coords(drop=True).rename(row="hand", column="upcard"))
    entries = sorted(records(indices, "entry"), key=lambda entry: -entry["index"])
    tiers = {}
    hands, indexed = hands_of(rules_of(indices)), {*HANDS, *indices["hand"].values}
    for cell in (
        Cell(row, up) for row, hand in enumerate(hands) if hand in indexed for up in RANKS
    ):
        names = hands[cell.row], UPCARDS[cell.column]
        own = [entry for entry in entries if (entry["hand"], entry["upcard"]) == names]
        last = own[-1]["below"] if own else "" if chart is None else chart[names]
        tiers[cell] = [*(Tier(entry["play"], entry["index"]) for entry in own), Tier(last)]
    return tiers


def added_blocks(indices: xr.Dataset) -> dict[str, dict[Row, str]]:
    """The added rows that have an index, by kind, as in `4-card`, each with its total."""
    blocks, indexed = defaultdict(dict), set(indices["hand"].values)
    for added, row in added_rows(rules_of(indices)).items():
        if str(added) in indexed:
            blocks[added.kind][row] = str(added.total).ljust(len(added.kind))  # To line up under it
    return blocks


def how_to_read(indices: xr.Dataset) -> str:
    kinds = {
        "doubled" if row.doubled else "free" if row.free else "longer"
        for row in added_rows(rules_of(indices))
    }
    of_added = _OF_ADDED.format(" or ".join(sorted(kinds)).capitalize())
    return f"{_HOW_TO_READ} {of_added}" if kinds else _HOW_TO_READ


def meanings_of(tiers: dict[Cell, list[Tier]]) -> dict[str, str]:
    plays = {tier.play for own in tiers.values() for tier in own}
    meanings = {play: describe_play(play) for play in sorted(plays - {""}, key=actions_of)}
    return meanings | ({"": "play basic strategy"} if "" in plays else {})


def insurance_advice(indices: xr.Dataset) -> str:
    count = indices["insurance"].item()
    return f"Insure at {signed(count)} or above" if math.isfinite(count) else "Never insure"
