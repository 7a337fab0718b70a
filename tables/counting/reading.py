"""Indices in a sheet: as bjlab writes them, or as books print them.

bjlab's five columns say which play is made at or above the index, and which below. A book gives
the basic play and the deviation, and leaves it to the reader to know which side each is on.
"""

import re
from collections import defaultdict
from collections.abc import Callable
from enum import Enum, auto
from functools import cache
from itertools import pairwise

from ..errors import InputError
from ..files import PathLike, blaming
from ..game.actions import Action, actions_of, is_play
from ..game.cards import ACE
from ..read import titled
from ..read.assumptions import notes_on_advice, row_of_total, warn_of, whole_play
from ..read.meaning import Place
from ..read.sheets import Field, joined
from ..read.spellings import (
    HARD,
    NO,
    NO_PLAY,
    NO_VALUE,
    OR_LESS,
    OR_MORE,
    YES,
    hand_of,
    hits_from,
    is_insurance,
    label_of,
    play_of,
    upcard_of,
)
from ..read.titled import KIND, PAIR_RANK, UPCARD, Column, Row, Table
from ..strategy.cells import HANDS, PAIR_ROWS, UPCARDS, every_added_row
from ..strategy.chart import Chart
from .indices import Index, merged

# Where the rows of a list of indices lie, and what is written in each column.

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


# Indices in a sheet: as bjlab writes them, or as books print them.

# In place of a hand and its plays
INSURANCE = "insurance"
TAKE = "take"
DECLINE = "decline"

# What the first action gains on the second in a cell, in bets, from a low count to a high one
Trend = Callable[[Place, Action, Action], float]
_PLAIN_TREND = 0.04  # One that is fainter may turn round at some counts.

_INSURANCE_ROW = {  # What a column may hold, and how to say so
    "play": (TAKEN, TAKE),
    "below": (DECLINED, DECLINE),
    "basic": (DECLINED, DECLINE),
    "else": (DECLINED, DECLINE),
}


def read_indices(
    path: PathLike, chart: Chart, trend: Trend
) -> tuple[tuple[Index, ...], int | None]:
    """The indices in a table, and the count from which it takes insurance.

    `chart` gives the basic plays that the sheet leaves out.
    """
    rows, notes = read_rows(path)
    reader = _Reader(chart, trend)
    with blaming(path):
        insurance = _insurance([row for row in rows if is_insurance(row["hand"].text)])
        indices = reader.indices([row for row in rows if not is_insurance(row["hand"].text)])
    warn_of(reader.assumed + notes)
    return indices, insurance


class _Reader:
    """It makes the `indices()` of some rows, and meanwhile collects what is `assumed`."""

    def __init__(self, chart: Chart, trend: Trend) -> None:
        self.assumed: list[str] = []
        self._chart = chart
        self._trend = cache(trend)

    def indices(self, rows: list[Row]) -> tuple[Index, ...]:
        by_cell: dict[Place, dict[Index, Row]] = defaultdict(dict)
        for row in rows:
            cell = _cell(row)
            read = self._as_stated if "below" in row else self._from_book
            by_cell[cell].setdefault(read(cell, row), row)  # A repeated row counts once.
        return tuple(index for in_cell in by_cell.values() for index in _chained(in_cell))

    def _as_stated(self, cell: Place, row: Row) -> Index:
        play = self._play(cell, row["play"])
        below = self._play(cell, row["below"])
        if self._gain(cell, play, below, row["below"]) < -_PLAIN_TREND:
            raise row["play"].fault(
                f"this is backwards: in {' v '.join(cell)}, a high count favours {below} over "
                f"{play}; `play` is for the index and above, so swap it with `below`"
            )
        return Index(*cell, _lowest_count(row), play, below)

    def _from_book(self, cell: Place, row: Row) -> Index:
        """The play that a high count favours is made at the index and above."""
        deviation = self._play(cell, row["play"])
        count, side = _bound(row)
        basic = self._basic(cell, row, deviation)
        gain = self._gain(cell, deviation, basic, row["play"])
        is_stated = side == Side.BELOW or (side == Side.ABOVE and "else" in row)
        if is_stated and _deviates_above(side, gain) != (side == Side.ABOVE):
            better, worse = (deviation, basic) if gain > 0 else (basic, deviation)
            raise row["index"].fault(
                f"this is backwards: in {' v '.join(cell)}, "
                f"a high count favours {better} over {worse}"
            )
        play, below = (deviation, basic) if _deviates_above(side, gain) else (basic, deviation)
        if below == deviation and side != Side.BELOW:
            self.assumed.append(
                f"{' v '.join(cell)} is {play} at {count:+} and above, and {below} below."
            )
        return Index(*cell, count, play, below)

    def _gain(self, cell: Place, play: str, other: str, said: Field) -> float:
        """The trend of the first actions in which two plays differ."""
        if play == other:
            raise said.fault(f"the play is {play} on both sides of the index; change one")
        if {play, other} == {"S", "Rh"}:  # A high count favours S over H, but R over S.
            return 0
        pairs = zip(actions_of(play), actions_of(other), strict=False)
        return next(self._trend(cell, ours, theirs) for ours, theirs in pairs if ours != theirs)

    def _play(self, cell: Place, said: Field) -> str:
        letters = play_of(said.text) or ""
        row = _usual_row(cell)
        if row in PAIR_ROWS:
            letters = {YES: "P", NO: self._unsplit(cell)}.get(letters, letters)
        if is_doubled := cell[0].startswith("doubled"):  # It cannot hit, so nothing falls to that.
            letters += "S" * letters.endswith(("D", "R"))
        play = whole_play(letters, row, self.assumed)
        is_illegal = ("P" in letters and row not in PAIR_ROWS) or ("H" in letters and is_doubled)
        if not is_play(play) or is_illegal or hits_from(said.text):
            such = "S, Rs or Ds" if is_doubled else "H, S, Dh or Rs"
            raise said.unknown(f"a whole play for {cell[0]}, such as {such}")
        return play

    def _unsplit(self, cell: Place) -> str:
        """The chart's play for a hand that has none of its own."""
        total = HANDS[row_of_total(_usual_row(cell))]
        return "S" if cell[0].startswith("doubled") else self._chart[total, cell[1]]

    def _basic(self, cell: Place, row: Row, play: str) -> str:
        """The row's basic play. If it has none, the chart's, or else the plain opposite."""
        if "else" in row:
            return self._play(cell, row["else"])
        if "basic" in row and row["basic"].text not in ("", NO_PLAY):
            return self._play(cell, row["basic"])
        self.assumed.append("Where no basic play is given, the other play is the chart's.")
        usual = self._chart[cell] or self._unsplit(cell)
        if (*cell, usual) == ("hard 16", "10", "Rs"):  # Books start from the published play.
            usual = "Rh"
        if play != "H":  # Such an index is for the hands that are not surrendered.
            usual = usual.removeprefix("R").capitalize()
        if usual[0] != play[0]:
            return usual
        opposites = {"H": "S", "S": "H", "P": self._unsplit(cell)}
        return opposites.get(play, play[1:].capitalize())


def _deviates_above(side: Side, gain: float) -> bool:
    """The deviation's `gain` decides, unless it is faint and the index names a side."""
    if side != Side.NEITHER and abs(gain) <= _PLAIN_TREND:
        return side == Side.ABOVE
    return gain >= 0


def _cell(row: Row) -> Place:
    kind = row["kind"].text
    hand = hand_of(row["hand"].text, kind)
    if (label := label_of(row["hand"].text)) and label.added and len(label.numbers) == 1:
        hand = f"{label.added} {label.kind or kind or HARD} {label.numbers[0]}"
    upcard = upcard_of(row["upcard"].text)
    if hand is None or not (hand in HANDS or hand in every_added_row()):
        raise row["hand"].unknown("insurance or one hand, such as hard 16, soft 18 or pair 10")
    if upcard is None:
        raise row["upcard"].unknown("an upcard: 2 to 10, or A")
    return hand, UPCARDS[upcard]


def _usual_row(cell: Place) -> int:
    """Its row among the 36. For an added row, that of its total."""
    hand = cell[0]
    return HANDS.index(hand if hand in HANDS else str(every_added_row()[hand].total))


def _bound(row: Row) -> tuple[int, Side]:
    bound = bound_of(row["index"].text)
    if bound is None:
        raise row["index"].unknown("a whole count, such as -1, +3, 3+ or >=3")
    return bound


def _lowest_count(row: Row) -> int:
    count, side = _bound(row)
    if side == Side.BELOW:
        raise row["index"].unknown("the count from which the play is made; give its lowest")
    return count


def _insurance(rows: list[Row]) -> int | None:
    """Only its count is needed, but the rest of the row must not say something else."""
    for row in rows:
        upcard = row["upcard"]
        if upcard.text.lower() not in NO_VALUE and upcard_of(upcard.text) != ACE:
            raise upcard.unknown("an ace, the only upcard that is insured")
        for name, (spellings, wanted) in _INSURANCE_ROW.items():
            text = row[name].text.lower() if name in row else ""
            if not re.fullmatch(f"{spellings}|-?|n/?a", text):
                raise row[name].unknown(f"{wanted}; insurance needs only a whole index")
        if _lowest_count(row) != _lowest_count(rows[0]):
            raise row["hand"].fault("insurance has a second index; keep one")
    return _lowest_count(rows[0]) if rows else None


def _chained(rows: dict[Index, Row]) -> list[Index]:
    """The indices of one cell, each of which starts from the play that the one before ends with."""
    indices = sorted(rows)
    if len(indices) == 2 and all("below" not in row for row in rows.values()):
        other, surrender = sorted(indices, key=_surrenders)
        if _surrenders(surrender) and not _surrenders(other):
            return merged(surrender, other)
    for lower, upper in pairwise(indices):
        if lower.index == upper.index or lower.play != upper.below:
            raise rows[upper]["index"].fault(
                f"{upper.hand} v {upper.upcard} already plays {lower.play} from {lower.index}: "
                "a further index needs a higher count, and that play below it"
            )
    return indices


def _surrenders(index: Index) -> bool:
    return index.play.startswith("R") or index.below.startswith("R")
