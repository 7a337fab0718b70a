"""Indices in a sheet, as bjlab writes them or as a player types the ones that they know."""

import re
from itertools import pairwise

from ..actions import is_play
from ..cells import HANDS, UPCARDS
from ..errors import InputError
from ..files import PathLike, read_bytes
from ..reader.sheets import MAX_BYTES, Field, Sheet, readings
from ..reader.spellings import label_of, play_of, upcard_of
from .indices import Index

INSURANCE, TAKE, DECLINE = "insurance", "take", "decline"  # In place of a hand and its plays

_INSURANCE_ROW = {  # What a column may hold, and how to say so
    "upcard": (r"a|ace|11?", "an ace, the only upcard that is insured"),
    "play": (rf"({TAKE}|insure|buy)( insurance)?|insurance|yes|y|i", TAKE),
    "below": (rf"({DECLINE}|no|don't|do not)( insur(e|ance)| take)?|n", DECLINE),
}

Record = dict[str, Field]


def read_indices(path: PathLike) -> tuple[tuple[Index, ...], int | None]:
    """The indices in a CSV, Markdown or xlsx file, and the count from which it takes insurance."""
    content = read_bytes(path, MAX_BYTES)
    try:
        rows = _records(content)
        insured = [row for row in rows if row["hand"].text.lower() == INSURANCE]
        if len(insured) > 1:
            raise insured[1]["hand"].fault("insurance has a second index; keep one")
        indices = [(_index(row), row) for row in rows if row not in insured]
        _refuse_gaps(sorted(indices, key=lambda each: each[0]))
        return tuple(index for index, _ in indices), _insurance(insured[0]) if insured else None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _records(content: bytes) -> list[Record]:
    """The rows of every sheet with a header, by the first reading that has one."""
    for sheets in readings(content):
        if tables := [rows for rows in map(_under_header, sheets) if rows is not None]:
            return [row for rows in tables for row in rows]
    raise InputError(f"it has no header with the columns {', '.join(Index._fields)}")


def _under_header(sheet: Sheet) -> list[Record] | None:
    """Other columns are ignored."""
    lines = (line for line in sheet.lines if any(field.text.strip("-:") for field in line))
    for header in lines:
        names = [field.text.lower() for field in header]
        if set(Index._fields) <= set(names):
            for at, name in enumerate(names):
                if name in Index._fields and name in names[:at]:
                    raise header[at].fault(f"this is a second {name} column; keep one")
            return [_record(names, line) for line in lines]
    return None


def _record(names: list[str], line: list[Field]) -> Record:
    missing = (line[-1]._replace(text="", column=at + 1) for at in range(len(line), len(names)))
    return dict(zip(names, [*line, *missing], strict=False))


def _index(row: Record) -> Index:
    hand, upcard = _hand(row["hand"]), upcard_of(row["upcard"].text)
    if upcard is None:
        raise row["upcard"].unknown("an upcard: 2 to 10, or A")
    play, below = (_play(row[name], hand) for name in ("play", "below"))
    if play == below:
        raise row["below"].fault(f"the play is {play} on both sides of the index; change one")
    return Index(hand, UPCARDS[upcard], _count(row), play, below)


def _insurance(row: Record) -> int:
    """Only its count is needed, but the rest of the row must not say something else."""
    for name, (spellings, wanted) in _INSURANCE_ROW.items():
        if not re.fullmatch(f"{spellings}|-?", row[name].text.lower()):
            raise row[name].unknown(f"{wanted}; insurance needs only a whole index")
    return _count(row)


def _hand(field: Field) -> str:
    label = label_of(field.text)
    if label and len(label.numbers) == 1:
        hand = f"{label.kind or 'hard'} {label.numbers[0]}".replace("pair 11", "pair A")
        if hand in HANDS:
            return hand
    raise field.unknown("insurance or one hand, such as hard 16, soft 18 or pair 10")


def _count(row: Record) -> int:
    if not (whole := re.fullmatch(r"([+-]?\d{1,6})(\.0*)?", row["index"].text)):
        raise row["index"].unknown("a whole count")
    return int(whole[1])


def _play(field: Field, hand: str) -> str:
    play = (play_of(field.text) or "").capitalize()
    if not is_play(play) or ("P" in play.upper() and not hand.startswith("pair")):
        raise field.unknown(f"a whole play for {hand}, such as H, S, Dh or Rs")
    return play


def _refuse_gaps(indices: list[tuple[Index, Record]]) -> None:
    """Each index of a cell must start from the play that the one before it ends with."""
    for (lower, _), (upper, row) in pairwise(indices):
        if lower[:2] == upper[:2] and (lower.index == upper.index or lower.play != upper.below):
            raise row["index"].fault(
                f"{upper.hand} v {upper.upcard} already plays {lower.play} from {lower.index}: "
                "a further index needs a higher count, and that play below it"
            )
