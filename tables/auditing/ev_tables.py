"""A table of EVs from elsewhere: a row for each hand and upcard, or for each of their actions."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from ..errors import InputError
from ..files import PathLike, blaming
from ..game.actions import ACTION_NAMES, LETTERS, Action
from ..game.cards import Cards, Rank, parse_cards, total_of
from ..read import titled
from ..read.assumptions import warn_of
from ..read.seen import COLUMN_WANTED, column_of
from ..read.sheets import Field, Line, field_at
from ..read.spellings import NO_VALUE, hand_of, label_of, play_of, upcard_of
from ..read.text import plain_title
from ..read.titled import KIND, NUMBER, PAIR_RANK, SURPLUS, UPCARD, Column, Row, Table
from ..strategy.cells import HANDS, every_added_row
from .records import parse_number

_WANTED = "a table of EVs needs a column `cards` or `hand`, and one `upcard`"
_NO_CHOICE = ("hard 21", "soft 21")  # Many tables list them, though no chart has such a row.
_LONGEST_NUMBER = 100
_DECIMAL = re.compile(r"[+-]?\d*[.,]\d{3,}")
_TOTALS = re.compile(r"\W*(grand |sub)?(totals?|sum|average|mean)\b", re.IGNORECASE)

# Parts of titles
_ERROR = "(stderr|se|standarderror)"
_NO_EV = "prob|freq|weight|chance|best|max|optimal|var|^ci|err|^sd$|^sem$|std|sigma"
_ACTION_WORDS = {
    Action.STAND: "stand(?!ard)|stay",
    Action.HIT: "hit",
    Action.DOUBLE: "doub|dbl|^dd$",
    Action.SPLIT: "split",
    Action.SURRENDER: "surr|^sur$",
}


class Value(NamedTuple):
    line: int
    hand: str | Cards  # A chart's row, such as `hard 16`, or else the very cards
    upcard: str  # The label of a chart's column
    action: Action
    ev: float  # NaN only if the file says so
    stderr: float  # 0 if none is given
    play: str  # What the table's own chart does in the cell, if it says


class Unread(NamedTuple):
    """A column of numbers that is not read."""

    title: str
    stand_ins: list[Value]  # What it would say, if it were for an action that has no column


def read_values(path: PathLike) -> tuple[list[Value], list[Unread]]:
    """Read the EVs in a file, and list the columns of numbers that are left."""
    tables, prose = titled.read_tables(path, _COLUMNS, _WANTED)
    values: list[Value] = []
    unread: list[Unread] = []
    with blaming(path):
        with_values = _tables_with_values(tables)
        prose += [line for table in tables if table not in with_values for line in table.lines]
        for table in with_values:
            rows = []
            for line in table.lines:
                row = table.row(line)
                if _is_meant_as_row(row, table):
                    rows.append((row, line))
                else:
                    prose.append(line)
            values += [value for row, _ in rows for value in _values_in(row, table)]
            unread += _unread_columns(table, rows)
        if not values:
            raise InputError("it has a header, but no values")
    if stray := next(filter(_has_ev, prose), None):
        warn_of([f"Numbers outside the rows of EVs are not read, as at {stray[0].place}."])
    return values, unread


@lru_cache(maxsize=4096)
def _parse_hand(text: str, kind: str | None = None) -> str | Cards | None:
    """`hard 16`, `H16` and `16` name a row. `10,6`, `[10, 6]` and `A7` name cards."""
    if text.lower() in every_added_row():
        return text.lower()
    with suppress(InputError):
        cards = parse_cards(text.strip("[]()").replace("'", " "))
        if len(cards) >= 2 and not total_of(cards).bust:
            return cards
    name = hand_of(text, kind)
    return name if name in (*HANDS, *_NO_CHOICE) else None


def _is_card(text: str) -> bool:
    return upcard_of(text) is not None


def _action_columns() -> Iterator[tuple[str, Column]]:
    for action, word in _ACTION_WORDS.items():
        yield f"{action}_stderr", Column(NUMBER.fullmatch, f"{action}{_ERROR}|{_ERROR}{action}")
        words = (f"^(?!.*({_NO_EV})).*({word})",)
        yield str(action), Column(NUMBER.fullmatch, f"(ev)?{action}|{action}ev", words)


_COLUMNS = {
    "kind": KIND,
    "card1": Column(_is_card, "card1"),
    "card2": Column(_is_card, "card2"),
    "pair": PAIR_RANK,
    "upcard": UPCARD,
    "hand": titled.hand_column(lambda text: _parse_hand(text) or label_of(text), titles="cards"),
    "play": Column(play_of, "play"),
    **dict(_action_columns()),
    "action": Column(play_of, "action", ("action|move|decision",), sign="."),
    "ev": Column(NUMBER.fullmatch, "ev", ("^value$|^mean$|expect",)),
    "stderr": Column(NUMBER.fullmatch, _ERROR),
}


def _tables_with_values(tables: list[Table]) -> list[Table]:
    for table in tables:
        if "action" not in table.places:  # Then nothing says what an `ev` is the value of.
            table.places.pop("ev", None)
    if with_values := [table for table in tables if table.places.keys() & {"ev", *ACTION_NAMES}]:
        return with_values
    raise InputError(
        "found no EVs: give columns `action` and `ev`, or `stand`, `hit` and so on, or name them, "
        "as in --column stand=TITLE. For a chart of plays, use `bjlab grade`"
    )


def _is_meant_as_row(row: Row, table: Table) -> bool:
    """A faulty row is too. Prose in spaced text may have a word that fits by chance."""
    filled = sum(bool(field.text) for field in row.values())
    return len(table.understood(row)) > (1 if table.sheet.spaced or filled < 3 else 0)


def _has_ev(fields: Line) -> bool:
    return any(_DECIMAL.fullmatch(field.text) for field in fields)


def _values_in(row: Row, table: Table) -> Iterator[Value]:
    hand, upcard = _read_cell(row, table)
    if SURPLUS in row:
        raise row[SURPLUS].fault(f"{row[SURPLUS]} has no title; quote any field with a comma in it")
    play = row["play"].text if "play" in row else ""
    columns = [(action, str(action)) for action in Action if str(action) in row]
    if "ev" in row and (not columns or (_has(row, "action") and _has(row, "ev"))):
        columns.append((_read_action(row["action"]), "ev"))
    for action, column in columns:
        line = row[column].row
        if _has(row, column):
            stderr = _read_stderr(row, column)
            yield Value(line, hand, upcard, action, _read_number(row[column]), stderr, play)
        elif row[column].text.lower() == "nan":
            yield Value(line, hand, upcard, action, math.nan, 0.0, play)


def _unread_columns(table: Table, rows: list[tuple[Row, Line]]) -> Iterator[Unread]:
    for at in table.left_out():
        title = table.header[at].text
        # A hand that takes up several fields pushes the columns after it along.
        after_hand = at > table.places.get("hand", at)
        cells = [
            (row, field_at(line, at + after_hand * max(0, len(line) - len(table.header))))
            for row, line in rows
        ]
        numbers = [(row, field) for row, field in cells if NUMBER.fullmatch(field.text)]
        are_counts = all(field.text.isdigit() for _, field in numbers)
        stand_ins = [
            Value(field.row, *_read_cell(row, table), action, math.nan, 0.0, "")
            for action in ([] if are_counts else _possible_actions(title, table))
            for row, field in numbers
        ]
        if numbers:
            yield Unread(title, stand_ins)


def _possible_actions(title: str, table: Table) -> list[Action]:
    """The actions with no column that a title could stand for. `DAS` speaks of splits."""
    title = plain_title(title).replace("das", "split")
    has_row_for_each_action = "ev" in table.places and table.places.keys().isdisjoint(ACTION_NAMES)
    if has_row_for_each_action or re.search(_NO_EV, title):
        return []
    suggested = [action for action, word in _ACTION_WORDS.items() if re.search(word, title)]
    settled = {*table.places, *table.sheet.renamed}
    return [action for action in suggested or Action if str(action) not in settled]


def _has(row: Row, column: str) -> bool:
    return column in row and row[column].text.lower() not in NO_VALUE


def _read_cell(row: Row, table: Table) -> tuple[str | Cards, str]:
    """Read a row's hand and upcard."""
    if "card1" not in row or "card2" not in row:
        field, kind = titled.hand_in(row, table.sheet)
        if (hand := _parse_hand(field.text, kind)) is None:
            hint = ". If this is a row of totals, delete it" if _TOTALS.match(field.text) else ""
            raise field.unknown(f"a hand that can act, such as 10,6 or hard 16{hint}")
    else:
        hand = _read_card(row["card1"]), _read_card(row["card2"])
    if (upcard := column_of(row["upcard"].text)) is None:
        raise row["upcard"].unknown(COLUMN_WANTED)
    return hand, upcard


def _read_card(field: Field) -> Rank:
    if (rank := upcard_of(field.text)) is None:
        raise field.unknown("a card, such as 10 or A")
    return rank


def _read_action(field: Field) -> Action:
    letter = play_of(field.text) or ""
    if len(letter) != 1 or letter not in LETTERS:
        raise field.unknown("stand, hit, double, split or surrender")
    return Action(LETTERS.index(letter))


def _read_number(field: Field) -> float:
    if len(field.text) > _LONGEST_NUMBER:
        raise field.fault(f"{field} is longer than {_LONGEST_NUMBER} characters")
    if _DECIMAL.fullmatch(field.text):
        return float(field.text.replace(",", "."))
    try:
        return parse_number(field.text.removesuffix("%")) / (100 if "%" in field.text else 1)
    except InputError as error:
        raise field.unknown("a plain number, such as -0.54") from error


def _read_stderr(row: Row, column: str) -> float:
    name = f"{column}_stderr" if f"{column}_stderr" in row else "stderr"
    stderr = _read_number(row[name]) if _has(row, name) else 0.0
    if stderr < 0:
        raise row[name].fault(f"a standard error cannot be {row[name].text}")
    return stderr
