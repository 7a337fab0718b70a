"""Indices in a sheet, as bjlab writes them or as a player types the ones that they know."""

import re
from itertools import pairwise

from ..actions import is_play
from ..cells import HANDS, UPCARDS
from ..errors import InputError
from ..files import PathLike, read_bytes
from ..reader.sheets import MAX_BYTES, Field, readings
from ..reader.spellings import label_of, play_of, upcard_of
from .indices import Index

INSURANCE = "insurance"  # In place of a hand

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
        return tuple(index for index, _ in indices), _count(insured[0]) if insured else None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _records(content: bytes) -> list[Record]:
    """The rows under the first header, by whichever reading has one. Other columns are ignored."""
    for sheet in (sheet for sheets in readings(content) for sheet in sheets):
        lines = (line for line in sheet.lines if any(field.text.strip("-:") for field in line))
        for header in lines:
            names = [field.text.lower() for field in header]
            if set(Index._fields) <= set(names):
                return [_record(names, line) for line in lines]
    raise InputError(f"it has no header with the columns {', '.join(Index._fields)}")


def _record(names: list[str], line: list[Field]) -> Record:
    missing = (line[-1]._replace(text="", column=at + 1) for at in range(len(line), len(names)))
    return dict(zip(names, [*line, *missing], strict=False))


def _index(row: Record) -> Index:
    hand, upcard = _hand(row["hand"]), upcard_of(row["upcard"].text)
    if upcard is None:
        raise row["upcard"].unknown("an upcard: 2 to 10, or A")
    plays = (_play(row[name], hand) for name in ("play", "below"))
    return Index(hand, UPCARDS[upcard], _count(row), *plays)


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
