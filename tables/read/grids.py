"""A chart as grids: blocks with the upcards across the top, and the hands down the side.

Blocks that stand side by side are cut apart, and hands that follow their plays are moved in front.
Then each line is the first of these that fits, or else prose:

    Hand  2   3   ...  A      A header, whose corner may name the kind of its block
    A,7   S   Ds  ...  H      A row: a label, and a play under each upcard
    Soft totals               A heading, which names the kind of the rows that follow
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from math import inf
from typing import NamedTuple

from ..errors import InputError
from ..game.cards import RANK_NAMES
from ..strategy.cells import BLOCKS
from .seen import ENOUGH_COLUMNS
from .sheets import Field, Line, Sheet, field_at, is_filled, joined
from .spellings import (
    NO_PLAY,
    SURRENDER,
    definitions_in,
    heading_of,
    kind_of,
    label_of,
    play_of,
    upcard_of,
)

LAYOUT = "put Hand,2,3,4,5,6,7,8,9,10,A across the top, and the hands down the side"

_MOST_LABEL_WORDS = 5  # As in `hard 5 - hard 8`
_DATE = re.compile(  # What a spreadsheet makes of `5-8`: 5/8/2026, 8-May, May-8 or a day's number
    r"\d+[-/.]\d+[-/.]\d+|^\d+[-. ]+[^\W\d]{3}$|^[^\W\d]{3}[- ]\d+$|^[34]\d{4}$"
)

Upcards = dict[int, str]  # The label of the chart's column at each place in a line


class Entry(NamedTuple):
    """What a file says of a row and a column of the chart."""

    label: Field
    kind: str | None  # By a heading, the sheet's name or a field beside the label
    column: str
    play: Field


class _Row(NamedTuple):
    label: Field
    plays: Line
    rest: Line  # What follows the plays


def find_entries(sheet: Sheet) -> Iterator[Entry]:
    """Yield the entries of all the blocks in a sheet."""
    for strip in _cut_between_blocks(sheet):
        yield from _read_stacked_blocks(_move_hands_first(strip))


def is_header(line: Line) -> bool:
    return _has_seen_columns(line) or len(set(_upcards_in(line).values())) >= ENOUGH_COLUMNS


def count_plays(fields: Line) -> int:
    return sum(play_of(field.text) is not None for field in fields)


def unknown_hand(label: Field) -> InputError:
    """Make the error for a row of plays whose label is no hand."""
    if not label.text or play_of(label.text):
        return label.fault("this row of plays has no hand; start it with one, such as hard 16")
    if _DATE.search(label.text):
        return label.fault(f"{label} looks like a date; retype the label as in hard 5-8 or pair 8")
    return label.unknown("a hand such as 16, hard 5-8, A7, soft 18 or 8,8")


def _has_seen_columns(line: Line) -> bool:
    """Whether a line heads columns for a seen hole card. Other headers may hold the rest."""
    return any(field.seen_column for field in line)


def _upcards_in(line: Line) -> Upcards:
    if _has_seen_columns(line):
        return {at: field.seen_column for at, field in enumerate(line) if field.seen_column}
    ranks = enumerate(upcard_of(field.text) for field in line)
    return {at: RANK_NAMES[rank] for at, rank in ranks if rank is not None}


# Bringing a sheet into one stack of blocks


def _cut_between_blocks(sheet: Sheet) -> Iterator[Sheet]:
    """Cut a sheet into upright strips, between any blocks that stand side by side."""
    slack = 2 if sheet.spaced else 0  # A play may start to the right of its upcard.
    ends = max((_block_ends(line, sheet) for line in sheet.lines), key=len, default=[])
    cuts = [end + slack for end in ends[:-1]]
    for left, right in pairwise([0, *cuts, inf]):
        lines = [[field for field in line if left < field.column <= right] for line in sheet.lines]
        yield sheet._replace(lines=list(filter(is_filled, lines)))


def _block_ends(line: Line, sheet: Sheet) -> list[int]:
    """List the file's column in which each block under this line ends, if it is a header."""
    upcards = _upcards_in(line)
    places = list(upcards)
    if _has_seen_columns(line):  # Such blocks differ in width, so one ends where hands follow.
        gaps = {at: slice(at + 1, following) for at, following in pairwise(places)}
        ends = [at for at, gap in gaps.items() if _has_hands(gap, line, sheet)] + places[-1:]
    else:
        times = Counter(upcards.values())
        blocks = min(times[upcard] for upcard in RANK_NAMES)
        if not blocks:
            return []
        width = len(places) // blocks
        ends = places[width - 1 :: width]
    return [line[at].column for at in ends]


def _has_hands(gap: slice, header: Line, sheet: Sheet) -> bool:
    """Whether hands stand under a gap between two of a header's columns."""
    if sheet.spaced:
        return bool(header[gap])
    return any(label_of(field.text) for line in sheet.lines for field in line[gap])


def _move_hands_first(sheet: Sheet) -> Sheet:
    """Move any hands that follow the plays in front of them."""
    header = next(filter(is_header, sheet.lines), None)
    first_row = next((line for line in sheet.lines if count_plays(line) >= ENOUGH_COLUMNS), None)
    moved = _places_of_late_label(header, first_row) if header and first_row else []
    if not (header and moved):
        return sheet
    start = min(_upcards_in(header))
    width = max(map(len, sheet.lines))
    order = [*range(start), *moved, *(at for at in range(start, width) if at not in moved)]
    lines = [[field_at(line, at) for at in order] for line in sheet.lines]
    if sheet.spaced:
        lines = [[field for field in line if field.text] for line in lines]
    return sheet._replace(lines=lines)


def _places_of_late_label(header: Line, row: Line) -> list[int]:
    """List the places of a row's kind and its hand, if they come after its first play."""
    upcards = _upcards_in(header)
    start = min(upcards)
    named = [
        at for at, title in enumerate(header) if re.search("(?i)hand|player|total", title.text)
    ]
    # A number before the plays is the hand, unless the header gives that name to a later column.
    is_named_later = bool(named) and min(named) >= start
    if not is_named_later and any(label_of(field.text) for field in row[: start + 1]):
        return []
    later = range(start, len(row))
    hands = [at for at in later if at not in upcards and label_of(row[at].text)]
    kinds = [at for at in later if row[at].text.lower() in BLOCKS]
    return [*kinds, hands[0]] if hands and play_of(field_at(row, start).text) else []


# Reading the stack, line by line


def _read_stacked_blocks(sheet: Sheet) -> Iterator[Entry]:
    """Yield the entries of blocks that stand one below another."""
    upcards: Upcards = {}
    kind = None  # Of the rows that come next
    heading = None  # The kind that the last heading named, until a row of plays follows it
    for line in sheet.lines:
        corner = line[: min(_upcards_in(line), default=0)]
        new_kind = _kind_named(corner) or heading or heading_of(sheet.name)
        if is_header(line) or (new_kind == SURRENDER and _is_narrow_header(line)):
            kind = new_kind
            upcards = _read_header(line, kind)
        elif upcards and (row := _read_row(line, upcards, kind, spaced=sheet.spaced)):
            beside = [] if sheet.spaced else line[: min(upcards)]
            kinds = (kind_of(field.text) for field in beside if field != row.label)
            kind = next(filter(None, kinds), kind)
            heading = None
            for upcard, play in zip(upcards.values(), row.plays, strict=True):
                yield Entry(row.label, kind, upcard, play)
        elif named := _kind_named(line):
            kind = heading = named
        else:
            _refuse_stray_plays(line, upcards, kind, spaced=sheet.spaced)


def _kind_named(line: Line) -> str | None:
    """Find the kind of block that a line names, unless it is a row of plays or a legend."""
    texts = dict.fromkeys(field.text for field in line if field.text)  # A merged cell counts once.
    is_row = len(texts) > 1 and count_plays(line) >= ENOUGH_COLUMNS
    text = " ".join(texts)
    return None if is_row or definitions_in(text) else heading_of(text)


def _is_narrow_header(line: Line) -> bool:
    """Whether a line is a header such as `Hand,9,10,A`, which a block of surrenders may have."""
    corner, *rest = (field for field in line if field.text)
    upcards = _upcards_in(rest)
    if not upcards or count_plays(rest[min(upcards) :]):
        return False
    return upcard_of(corner.text) is not None or not label_of(corner.text)


def _read_header(line: Line, kind: str | None) -> Upcards:
    upcards = _upcards_in(line)
    missing = [upcard for upcard in RANK_NAMES if upcard not in upcards.values()]
    if missing and kind != SURRENDER and not _has_seen_columns(line):
        raise joined(line).fault(f"the upcards lack {' and '.join(missing)}; {LAYOUT}")
    shift = 1 if 0 in upcards else 0  # The rows start with a label, even if the header does not.
    return {at + shift: upcard for at, upcard in upcards.items()}


def _read_row(line: Line, upcards: Upcards, kind: str | None, *, spaced: bool) -> _Row | None:
    """Read a line as a label and its plays, unless it is something else."""
    if spaced:  # The plays follow the label.
        label, start = _find_spaced_label(line)
        places = range(start, start + len(upcards))
    else:  # The plays keep to their columns.
        label, start = _find_label(line, min(upcards))
        places = [start + at - min(upcards) for at in upcards]
    if label is None:
        return None
    end = places[-1] + 1
    row = _Row(label, [field_at(line, at) for at in places], line[end:])
    if not _is_meant_as_plays(row, kind, spaced=spaced):
        return None
    if _has_further_plays(row.rest) or count_plays(line[start:end]) > count_plays(row.plays):
        raise label.fault(f"{label} has more plays than the {len(upcards)} upcards above it")
    filled = sum(bool(play.text) for play in row.plays)
    if spaced and filled < len(upcards):
        raise label.fault(f"{label} has {filled} plays for the {len(upcards)} upcards above it")
    return row


def _find_label(line: Line, start: int) -> tuple[Field | None, int]:
    """Find the label, and where the plays start. The comma of an unquoted `A,7` moves them."""
    if upcard_of(field_at(line, start).text) is not None:
        cards = joined(line[start - 1 : start + 1], ",")
        if label_of(cards.text):
            return cards, start + 1
    labels = [field for field in reversed(line[:start]) if label_of(field.text)]
    return max(labels, key=_names_cards, default=None), start


def _names_cards(field: Field) -> bool:
    """Whether a label names cards, as `A7` does. `22` does not count: it may number a row."""
    label = label_of(field.text)
    return label is not None and label.cards and not field.text.isdigit()


def _find_spaced_label(line: Line) -> tuple[Field | None, int]:
    """Find the most words at the start of a line that make a label, and their number."""
    for words in range(min(_MOST_LABEL_WORDS, len(line)), 0, -1):
        label = joined(line[:words])
        if label_of(label.text) and line[words - 1].text != NO_PLAY:
            return label, words
    return None, 0


def _is_meant_as_plays(row: _Row, kind: str | None, *, spaced: bool) -> bool:
    """Tell plays, even faulty ones, from prose that starts with a hand, as `Split 8s v 10` does."""
    texts = [play.text for play in row.plays if play.text]
    plays = count_plays(row.plays)
    if not texts or (not plays and row.label.text.lower().startswith(("split", "surrender"))):
        return False
    words = {text for text in texts if text[0].isalpha()}
    is_wordy = len(words) > len(texts) / 2 or "against" in words  # Plays repeat.
    is_sentence = spaced and (bool(row.rest) or is_wordy)
    fills_the_columns = len(texts) == len(row.plays) and not is_sentence
    all_marks = all(len(text) == 1 or text.isdigit() for text in texts)  # Such as X
    half_are_plays = 2 * plays >= len(texts)
    return fills_the_columns or all_marks or half_are_plays or (kind == SURRENDER and not spaced)


def _has_further_plays(rest: Line) -> bool:
    """Whether what follows a row holds one play too many, or a row of some other block."""
    first_text = next((field.text for field in rest if field.text), "")
    suspects = rest if label_of(first_text) else rest[:1]
    return count_plays(suspects) > 0 and not definitions_in(joined(rest).text)


def _refuse_stray_plays(line: Line, upcards: Upcards, kind: str | None, *, spaced: bool) -> None:
    """Refuse a line that would be skipped as prose, if it holds plays, as for `16 of 3 cards`."""
    plays = [field for field in line[1:] if play_of(field.text) not in (None, NO_PLAY)]
    if not plays or definitions_in(joined(line).text):
        return
    label = joined(line[: line.index(plays[0])])
    is_sparse_row = bool(re.search(r"\d", label.text)) and len(plays[0].text) <= len("Drh")
    is_row = len(plays) >= ENOUGH_COLUMNS or (not spaced and (is_sparse_row or kind == SURRENDER))
    if upcards and is_row:
        raise unknown_hand(label)
    if len(plays) >= (2 if label_of(label.text) else ENOUGH_COLUMNS):
        raise plays[0].fault("these plays have no row of upcards above them; add one")
