"""Reading a sheet of EVs: a row for each hand and upcard, or for each of their actions."""

import math
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import NamedTuple

from ..errors import InputError
from ..files import PathLike, blaming
from ..game.actions import LETTERS, Action
from ..game.cards import Cards, Rank, parse_cards, total_of
from ..read import titled
from ..read.assumptions import warn_of
from ..read.seen import read_column
from ..read.sheets import Field, Line, field_at, joined, other_lines
from ..read.spellings import NO_VALUE, NUMBER, PAIR, hand_of, label_of, play_of, upcard_of
from ..read.text import plain_title
from ..read.titled import KINDS, UPCARD, Column, Row, Section
from ..strategy.cells import HANDS, every_added_row
from .records import parse_number

_WANTED = "EVs need a row for each hand and upcard, under Hand,Upcard,Stand,Hit and so on"
_CARD_COLUMNS = [f"card{number}" for number in range(1, 10)]
_ACTIONS = {str(action): action for action in Action}
_NO_CHOICE = ("hard 21", "soft 21")  # Many tables list them, though no chart has such a row.
_LONGEST_NUMBER = 100
_DECIMAL = re.compile(r"[+-]?\d*[.,]\d{3,}")
_TOTALS = re.compile(r"\W*(grand |sub)?(totals?|sum|average|mean)\b", re.IGNORECASE)

# Parts of titles
_ERROR = "(stderr|se|standarderror)"
_NOT_AN_EV = "prob|freq|weight|chance|best|max|optimal|var|^ci|err|^sd$|^sem$|std|sigma"
_ACTION_WORDS = {
    Action.STAND: "stand(?!ard)|stay|stick",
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
    play: str  # What the file's own chart does in the cell, if it says


class Unread(NamedTuple):
    """A column of numbers that is not read."""

    title: str
    stand_ins: list[Value]  # What it would say, if it were for an action that has no column


def read_values(path: PathLike) -> tuple[list[Value], list[Unread]]:
    """Read the EVs in a file, and list the columns of numbers that are left."""
    sections, sheets = titled.read_sections(path, _COLUMNS, _WANTED)
    values: list[Value] = []
    unread: list[Unread] = []
    lines: list[Line] = []
    with blaming(path):
        for section in _sections_with_values(sections):
            rows = list(section.rows(partial(_is_meant_as_row, spaced=section.sheet.spaced)))
            values += [value for row in rows for value in _read_row(row, section)]
            unread += _unread_columns(section, rows)
            lines += [row.line for row in rows]
        if not values:
            raise InputError("it has a header, but no values")
    warn_of(titled.notes_on_columns(sections, apart_from={column.title for column in unread}))
    if stray := next(filter(_has_ev, other_lines(sheets, lines)), None):
        warn_of([f"Numbers outside the rows of EVs are not read, as at {stray[0].place}."])
    return values, unread


@lru_cache(maxsize=4096)
def _parse_hand(text: str, kind: str | None = None) -> str | Cards | None:
    """Parse a row's name, as in `hard 16` and `16`, or cards, as in `10,6`, `[10, 6]` and `A7`."""
    with suppress(InputError):
        cards = parse_cards(text.strip("[]()").replace("'", " "))
        if len(cards) >= 2 and not total_of(cards).bust:
            return cards
    name = hand_of(text, kind)
    return name if name in (*HANDS, *_NO_CHOICE, *every_added_row()) else None


def _action_columns() -> Iterator[tuple[str, Column]]:
    for action, word in _ACTION_WORDS.items():
        yield f"{action}_stderr", Column(NUMBER.fullmatch, f"{action}{_ERROR}|{_ERROR}{action}")
        words = (f"^(?!.*({_NOT_AN_EV})).*({word})",)
        yield str(action), Column(NUMBER.fullmatch, f"(ev)?{action}|{action}ev", words)


_COLUMNS = {
    **KINDS,
    **{name: Column(lambda text: upcard_of(text) is not None, name) for name in _CARD_COLUMNS},
    "upcard": UPCARD,
    "hand": titled.hand_column(lambda text: _parse_hand(text) or label_of(text), titles="cards"),
    "play": Column(play_of, "play"),
    **dict(_action_columns()),
    "action": Column(play_of, "action", ("action|move|decision",), sign="."),
    "ev": Column(NUMBER.fullmatch, "ev", ("^value$|^mean$|expect",)),
    "stderr": Column(NUMBER.fullmatch, _ERROR),
}


def _sections_with_values(sections: list[Section]) -> list[Section]:
    for section in sections:
        if "action" not in section.places:  # Then nothing says what an `ev` is the value of.
            section.places.pop("ev", None)
    if with_values := [each for each in sections if each.places.keys() & {"ev", *_ACTIONS}]:
        return with_values
    raise InputError(
        "found no EVs: give columns `action` and `ev`, or `stand`, `hit` and so on, or name them, "
        "as in --column stand=TITLE. For a chart of plays, use `bjlab grade`"
    )


def _is_meant_as_row(row: Row, *, spaced: bool) -> bool:
    """Tell a row, even a faulty one, from prose, in which one word may fit by chance."""
    understood = len(row.understood)
    if understood == 1 and not spaced:  # Prose fills many fields only if spaces part them.
        return sum(bool(field.text) for field in row.values()) >= 3
    return understood > 1


def _has_ev(fields: Line) -> bool:
    return any(_DECIMAL.fullmatch(field.text) for field in fields)


def _read_row(row: Row, section: Section) -> Iterator[Value]:
    """Yield the EVs in a row: one for each action's column, or one for its `action` and `ev`."""
    hand, upcard = _read_cell(row)
    play = row["play"].text if "play" in row else ""
    columns = [(action, name) for name, action in _ACTIONS.items() if name in row]
    # Beside columns for the actions, `action` and `ev` are read only where both are filled in.
    if "ev" in row and (not columns or (_has(row, "action") and _has(row, "ev"))):
        columns.append((_read_action(row["action"]), "ev"))
    for action, column in columns:
        line = row[column].row
        if _has(row, column):
            ev = _read_number(row, column, section)
            yield Value(line, hand, upcard, action, ev, _read_stderr(row, column, section), play)
        elif row[column].text.lower() == "nan":
            yield Value(line, hand, upcard, action, math.nan, 0.0, play)


def _unread_columns(section: Section, rows: list[Row]) -> Iterator[Unread]:
    for at, title in section.left_out().items():
        with_number = [row for row in rows if NUMBER.fullmatch(field_at(row.line, at).text)]
        if not with_number:
            continue
        are_counts = all(field_at(row.line, at).text.isdigit() for row in with_number)  # No EVs
        stand_ins = [
            Value(row["upcard"].row, *_read_cell(row), action, math.nan, 0.0, "")
            for action in ([] if are_counts else _possible_actions(title, section))
            for row in with_number
        ]
        yield Unread(title, stand_ins)


def _possible_actions(title: str, section: Section) -> list[Action]:
    """List the actions with no column that a title could stand for. `DAS` speaks of splits."""
    title = plain_title(title).replace("das", "split")
    has_row_per_action = section.places.keys().isdisjoint(_ACTIONS)
    if has_row_per_action or re.search(_NOT_AN_EV, title):
        return []
    suggested = [action for action, word in _ACTION_WORDS.items() if re.search(word, title)]
    settled = {*section.places, *section.sheet.renamed}
    return [action for action in suggested or Action if str(action) not in settled]


def _has(row: Row, column: str) -> bool:
    return column in row and row[column].text.lower() not in NO_VALUE


def _read_cell(row: Row) -> tuple[str | Cards, str]:
    """Read a row's hand and upcard."""
    if "card1" in row and "card2" in row:
        # A shorter hand leaves its last columns empty, or fills them with 0.
        later = [name for name in _CARD_COLUMNS[2:] if _has(row, name) and row[name].text != "0"]
        fields = [row[name] for name in ("card1", "card2", *later)]
        field = joined(fields, ",")
        cards = tuple(map(_read_card, fields))
        hand = None if total_of(cards).bust else cards
    else:
        field = row["hand"]
        hand = _parse_hand(field.text, row["kind"].text)
    if hand is None:
        hint = ". If this is a row of totals, delete it" if _TOTALS.match(field.text) else ""
        if row["kind"].text == PAIR:
            hint = ". Give a pair by its cards, and not by its total"
        raise field.unknown(f"a hand that can act, such as 10,6, hard 16 or pair 8{hint}")
    return hand, read_column(row["upcard"])


def _read_card(field: Field) -> Rank:
    if (rank := upcard_of(field.text)) is None:
        raise field.unknown("a card, such as 10 or A")
    return rank


def _read_action(field: Field) -> Action:
    letter = play_of(field.text) or ""
    if len(letter) != 1 or letter not in LETTERS:
        raise field.unknown("stand, hit, double, split or surrender")
    return Action(LETTERS.index(letter))


def _read_number(row: Row, column: str, section: Section) -> float:
    """Read a number, which is in percent if it or its title has that sign."""
    field = row[column]
    if len(field.text) > _LONGEST_NUMBER:
        raise field.fault(f"{field} is longer than {_LONGEST_NUMBER} characters")
    try:
        number = _parse_number(field.text)
    except InputError as error:
        raise field.unknown("a plain number, such as -0.54") from error
    title = section.header[section.places[column]]
    return number / 100 if "%" in field.text or "%" in title.text else number


@lru_cache(maxsize=4096)
def _parse_number(text: str) -> float:
    if _DECIMAL.fullmatch(text):  # An EV has no thousands, so `0,125` is not ambiguous.
        return float(text.replace(",", "."))
    return parse_number(text.removesuffix("%"))


def _read_stderr(row: Row, column: str, section: Section) -> float:
    name = f"{column}_stderr" if f"{column}_stderr" in row else "stderr"
    stderr = _read_number(row, name, section) if _has(row, name) else 0.0
    if stderr < 0:
        raise row[name].fault(f"a standard error cannot be {row[name].text}")
    return stderr
