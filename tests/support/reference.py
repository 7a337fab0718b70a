"""The figures in tests/data/reference."""

import csv
import shlex
from functools import cache
from pathlib import Path

import numpy as np

from bjlab.tables import Rules
from bjlab.tables.game.actions import ACTION_NAMES
from bjlab.tables.strategy.cells import HANDS, SHAPE, UPCARDS

DATA = Path(__file__).parents[1] / "data"


def first_format_since_2(kind):
    return next(n for n in (2, 3, 4) if (DATA / f"format-{n}" / f"{kind}.nc").exists())


@cache
def rows(name):
    with (DATA / "reference" / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def _rules(options):
    fields = {}
    for option in options.removeprefix("--").split(" --"):
        name, *value = shlex.split(option)
        field = name.removeprefix("no-").replace("-", "_")
        if not value:
            fields[field] = not name.startswith("no-")
        elif field == "shoe":
            fields[field] = tuple(map(int, value[0].split(",")))
        else:
            fields[field] = int(value[0]) if value[0].isdigit() else value[0]
    return Rules(**fields)


GAMES = {row["game"]: _rules(row["options"]) for row in rows("games")}
_CASINO_ROWS = rows("casino-games") + rows("hole-card-games")
CASINO_GAMES = {row["game"]: _rules(row["options"]) for row in _CASINO_ROWS}


def game_ev(game, strategy):
    (row,) = (row for row in rows("games") + _CASINO_ROWS if row["game"] == game)
    return float(row[f"{strategy.replace('-', '_')}_ev"])


def values_in(row):
    return [float(row[action] or "nan") for action in ACTION_NAMES]


@cache
def cells(game):
    """The plays [hand, upcard] and the values [hand, upcard, action] under basic strategy."""
    plays, values = np.full(SHAPE, "", object), np.full((*SHAPE, len(ACTION_NAMES)), np.nan)
    for row in rows("cells"):
        if row["game"] == game:
            cell = HANDS.index(row["hand"]), UPCARDS.index(row["upcard"])
            plays[cell], values[cell] = row["play"], values_in(row)
    return plays, values
