"""Where the rows of a list of indices lie, and what is written in each column."""

import re
from enum import Enum, auto

from ..errors import InputError
from ..files import PathLike, blaming
from . import titled
from .assumptions import notes_on_advice
from .sheets import Field, joined
from .spellings import OR_LESS, OR_MORE, is_insurance, label_of, play_of
from .titled import KIND, PAIR_RANK, UPCARD, Column, Row, Table

TAKEN = r"(take|insure|buy)( insurance| it)?|ins(urance)?|yes|y|i"
DECLINED = r"(decline|no|never|don't|do not)( take)?( ins(ure|urance)?)?|n"

_WANTED = "indices need the columns hand, upcard, index, play, below; or Play, Index, Deviation"
_COUNT = r"(?P<count>[+-]?\d{1,6})(\.0*)?"
_CONDITIONAL = re.compile(  # As in `Stand ≥ -1, else hit` or `Double at +1 or higher`
    r"(?P<play>[a-z/' ]+?)(?: (?:at|if|when))?(?: (?P<bound>(?:tc|rc)?[ <>=≤≥]*[+-]?\d[^,;]*?))?"
    r"(?:[,;]? (?:else|otherwise) (?P<other>.+))?"
)


class Side(Enum):
    """The side of an index that its text names: `3+` is above, `<3` below, and `3` neither."""

    ABOVE = auto()
    BELOW = auto()
    NEITHER = auto()


_BOUNDS = {  # How far the upper side starts above the number, and the side that is named
    _COUNT: (0, Side.NEITHER),
    f"(>=|≥)?{_COUNT}{OR_MORE}?": (0, Side.ABOVE),
    f">{_COUNT}": (1, Side.ABOVE),
    f"<{_COUNT}": (0, Side.BELOW),
    f"(<=|≤)?{_COUNT}{OR_LESS}?": (1, Side.BELOW),
}


def read_rows(path: PathLike) -> tuple[list[Row], list[str]]:
    """Read the row of each index, and note what else the file has."""
    tables, prose = titled.read_tables(path, _COLUMNS, _WANTED)
    rows = []
    with blaming(path):
        for table in tables:
            for line in table.lines:
                row = table.row(line)
                if _is_index(row, table):
                    rows.append(_spell_out(row, table))
                else:
                    prose.append(line)
        if not rows:
            raise InputError("it has no index under its header; add one, or leave the sheet out")
    return rows, titled.notes_on_columns(tables) + notes_on_advice(list(map(joined, prose)))


def bound_of(text: str) -> tuple[int, Side] | None:
    """The upper side's lowest count, and the side named: 3 for `TC >= 3`, `>2`, `<3` and `2-`."""
    text = re.sub(r"^(tc|rc|truecount)", "", text.lower().replace(" ", "")).rstrip("*")
    for pattern, (step, side) in _BOUNDS.items():
        if match := re.fullmatch(pattern, text):
            return int(match["count"]) + step, side
    return None


def _is_play(text: str) -> bool:
    conditional = _CONDITIONAL.fullmatch(text.lower())
    play = conditional["play"] if conditional else text
    return bool(play_of(play) or re.fullmatch(f"{TAKEN}|{DECLINED}", play))


_COLUMNS = {
    "kind": KIND,
    "pair": PAIR_RANK,
    "upcard": UPCARD,
    "index": Column(bound_of, "index", ("index", "count|tc"), sign=".*[-+<>≤≥]", required=True),
    "hand": titled.hand_column(lambda text: label_of(text) or is_insurance(text), titles="hand"),
    "below": Column(_is_play, "below", ("below|otherwise|else",)),
    "basic": Column(_is_play, "basic", ("basic|default|normal",)),
    # Books call `16 vs 10` a play, so no title is enough for this one.
    "play": Column(_is_play, words=("deviat|depart|above", "play|action"), sign=".", required=True),
}


def _is_index(row: Row, table: Table) -> bool:
    """Whether a line is an index, even a faulty one, and not prose or a row of another table."""
    understood = table.understood(row)
    if is_insurance(row["hand"].text):
        return any(field.text for name, field in row.items() if name != "hand")
    if "hand" in understood and (row["upcard"].text or {"play", "below"} <= understood):
        return True
    return len(understood) >= 2 and not understood.isdisjoint({"upcard", "index"})


def _spell_out(row: Row, table: Table) -> Row:
    """Give the row its hand's kind, and take a play such as `Stand ≥ -1, else hit` apart."""
    hand, kind = titled.hand_in(row, table.sheet)
    row = row | {"hand": hand, "kind": hand._replace(text=kind or "")}
    play = row["play"]
    conditional = _CONDITIONAL.fullmatch(play.text.lower())
    if play_of(play.text) or not conditional or conditional.lastgroup == "play":
        return row
    row["play"] = play._replace(text=conditional["play"])
    if conditional["other"]:
        row["else"] = play._replace(text=conditional["other"])
    if conditional["bound"]:
        row["index"] = _agreed_bound(row["index"], play._replace(text=conditional["bound"]))
    return row


def _agreed_bound(index: Field, in_play: Field) -> Field:
    """The bound beside a play names its side, but must have the same number as the index."""
    numbers = re.findall(r"-?\d{1,6}", f"{index.text},{in_play.text}")
    if len(set(map(int, numbers))) > 1:
        raise in_play.fault(f"the play has the count {in_play}, but its index is {index}; keep one")
    return in_play
