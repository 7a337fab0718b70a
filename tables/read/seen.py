"""The columns of a chart for a player who sees more than the upcard.

A column's title may say all, or leave part of it to a heading above, or to its place:

    Hand  2 with A-9  ...  hard 4  ...     In full, as a CSV has them
    Hole card 4-9                          Each upcard below is with that group.
    Dealer's soft total                    Each number below is a soft total.
    Hand  4  5 ... 20  A,A  A,2 ...        The dealer's totals. Numbers that start again are soft.

`mark_seen_columns` gives each such title the label of its column, for the rest of the reader.
"""

import re
from contextlib import suppress
from functools import lru_cache

from ..errors import InputError
from ..game.cards import RANK_NAMES
from ..game.hole_groups import SHOWN, parse_group, show_group
from ..game.sights import WITH, sights_for
from .sheets import Field, Line, Sheet, joined
from .spellings import HARD, PAIR, SOFT, hand_of, label_of, upcard_of

ENOUGH_COLUMNS = 7  # Of ten. A line with so many upcards is a header, and with so many plays a row.

_FEWEST_TOTALS = 4  # In a header that has nothing else, such as one of soft 12 to 16
_GROUP_HEADING = r"hole(?:[ -]?card)?(?: is)?[ :=]+(.+)"
_TOTAL_HEADING = r"dealer(?:'?s)?(?: has| shows)? (hard|soft)(?: totals?| hands?)?"

Headings = dict[int, str]  # By the file's column at which each starts: a group, `hard` or `soft`


@lru_cache(maxsize=4096)
def column_of(text: str) -> str | None:
    """Parse a column of a chart that needs no heading: `10`, `10 with 4-9` or `hard 16`."""
    return _parse_upcard(text) or _parse_upcard_with_group(text) or _parse_total(text, kind=None)


def read_column(field: Field) -> str:
    """Read the column that a row for one cell names."""
    column = column_of(field.text)
    if column is None:
        raise field.unknown("an upcard (2 to 10, or A), or a column such as hard 16 or 10 with 4-9")
    return column


def mark_seen_columns(sheets: list[Sheet]) -> list[Sheet]:
    """Set `seen_column` in the headers of sheets that make one chart."""
    lines = [line for sheet in sheets for line in sheet.lines if len(line) >= ENOUGH_COLUMNS]
    # Beside a header of the ten upcards, a row of totals is no header.
    by_totals = any(map(_lists_totals, lines)) and not any(map(_lists_upcards, lines))
    return [_mark_sheet(sheet, by_totals=by_totals) for sheet in sheets]


def _mark_sheet(sheet: Sheet, *, by_totals: bool) -> Sheet:
    """Mark the headers, and blank the headings so that none is taken for the player's kind."""
    lines = []
    headings = _headings_in([Field(sheet.name, row=0, column=0)])
    for line in sheet.lines:
        if new_headings := _headings_in([joined(line)] if sheet.spaced and line else line):
            headings = new_headings
            kept = [] if sheet.spaced else line
            line = [field.saying("") if field.column in headings else field for field in kept]
        lines.append(_mark_header(line, headings, by_totals=by_totals) or line)
    return sheet._replace(lines=lines)


def _mark_header(line: Line, headings: Headings, *, by_totals: bool) -> Line | None:
    """Mark the titles in a line, if it has enough of them to be a header."""
    needed = ENOUGH_COLUMNS
    if by_totals:
        line = _rejoin_aces(line)
        columns = _parse_totals(line, headings)
        if all(columns[at] for at in range(1, len(line)) if line[at].text):
            needed = _FEWEST_TOTALS
    else:
        columns = [_parse_under_heading(field, headings) for field in line]
    if len(set(columns) - {None}) < needed:
        return None
    return [field._replace(seen_column=columns[at] or "") for at, field in enumerate(line)]


def _headings_in(fields: Line) -> Headings:
    headings = {field.column: _parse_heading(field.text) for field in fields}
    return {start: heading for start, heading in headings.items() if heading}


@lru_cache(maxsize=4096)
def _parse_heading(text: str) -> str | None:
    text = text.lower().strip("#*: ")
    if match := re.fullmatch(_TOTAL_HEADING, text):
        return match[1]
    match = re.fullmatch(_GROUP_HEADING, text)
    return _parse_group(match[1]) if match else None


def _heading_over(field: Field, headings: Headings) -> str | None:
    """Find the nearest heading that starts at or before a field. A lone one may be centred."""
    starts = [start for start in headings if start <= field.column]
    return headings.get(max(starts, default=min(headings, default=0)))


def _parse_under_heading(field: Field, headings: Headings) -> str | None:
    """Parse `10 with 4-9`, or `10` under the heading of such a group."""
    column = _parse_upcard_with_group(field.text)
    if column or not headings:
        return column
    return _parse_upcard_with_group(f"{field.text}{WITH}{_heading_over(field, headings)}")


def _parse_totals(line: Line, headings: Headings) -> list[str | None]:
    """Parse each field as a total of the dealer's. A number that comes again is soft."""
    columns = []
    for field in line:
        column = _parse_total(field.text, HARD)
        if _heading_over(field, headings) == SOFT or column in columns:
            column = _parse_total(field.text, SOFT) or column
        columns.append(column)
    return columns


def _lists_totals(line: Line) -> bool:
    """Whether a line lists the dealer's totals. A list of the player's hands has pairs too."""
    totals = {_parse_total(field.text, HARD) for field in line if upcard_of(field.text) is None}
    if len(totals - {None}) < ENOUGH_COLUMNS:
        return False
    hands = (hand_of(field.text) or "" for field in line)
    pairs = {hand for hand in hands if hand.startswith(PAIR)}
    return pairs <= {"pair A", "pair 2", "pair 10"}  # `A,A`, `22` and `T` may be the dealer's.


def _lists_upcards(line: Line) -> bool:
    upcards = {_parse_upcard(field.text) for field in line}
    return upcards >= set(RANK_NAMES) and not _lists_totals(line)


def _rejoin_aces(line: Line) -> Line:
    """Rejoin each unquoted `A,2` that its comma parted, and move the later fields back."""
    rejoined: Line = []
    for at, field in enumerate(line):
        if rejoined and rejoined[-1].text.upper() == "A" and _parse_upcard(field.text):
            rejoined[-1] = joined([rejoined[-1], field], ",")
        else:
            commas = at - len(rejoined)
            rejoined.append(field._replace(column=field.column - commas))
    return rejoined


def _parse_upcard(text: str) -> str | None:
    rank = upcard_of(text)
    return None if rank is None else RANK_NAMES[rank]


def _parse_upcard_with_group(text: str) -> str | None:
    before, _, after = text.lower().partition(WITH)
    if after and (upcard := _parse_upcard(before)) and (group := _parse_group(after)):
        return f"{upcard}{WITH}{group}"
    return None


def _parse_group(text: str) -> str | None:
    with suppress(InputError):
        return show_group(parse_group(text))
    return None


@lru_cache(maxsize=4096)
def _parse_total(text: str, kind: str | None) -> str | None:
    """Parse a total of the dealer's. A bare number is of this `kind`, or with none, is no total."""
    text = re.sub(r"^(?:dealer|vs?\.?) ", "", text.lower())
    label = label_of(text)
    if not label or not (label.kind or kind) or text in ("a", "ace"):
        return None
    total = (hand_of(text, kind) or "").replace("pair A", "soft 12")
    return total if total in sights_for(SHOWN).columns else None
