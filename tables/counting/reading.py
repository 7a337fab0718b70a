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
from ..read.sheets import Field, joined, other_lines
from ..read.spellings import (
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
from ..read.titled import KINDS, UPCARD, Column, Row
from ..strategy.cells import HANDS, PAIR_ROWS, UPCARDS, every_added_row
from ..strategy.chart import Chart
from .indices import Index, merged

# In place of a hand and its plays
INSURANCE = "insurance"
TAKE = "take"
DECLINE = "decline"

# What the first action gains on the second in a cell, in bets, from a low count to a high one
Trend = Callable[[Place, Action, Action], float]
_CLEAR_TREND = 0.04  # A fainter trend may reverse at some counts.

_INSURANCE_PLAYS = {
    TAKE: r"(take|insure|buy)( insurance| it)?|ins(urance)?|yes|y|i",
    DECLINE: r"(decline|no|never|don't|do not)( take)?( ins(ure|urance)?)?|n",
}
_WANTED = "indices need a row each, under Hand,Upcard,Index,Play"
_COUNT = r"(?P<count>[+-]?\d{1,6})(\.0*)?"
_CONDITIONAL = re.compile(  # As in `Stand ≥ -1, else hit` or `Double at +1 or higher`
    r"(?P<play>[a-z/' ]+?)(?: (?:at|if|when))?(?: (?P<index>(?:tc|rc)?[ <>=≤≥]*[+-]?\d[^,;]*?))?"
    r"(?:[,;]? (?:else|otherwise) (?P<else>.+))?"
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


def read_indices(
    path: PathLike, chart: Chart, trend: Trend
) -> tuple[tuple[Index, ...], int | None]:
    """Read the indices in a file, and the count from which it takes insurance.

    `chart` gives the basic plays that the file leaves out.
    """
    sections, sheets = titled.read_sections(path, _COLUMNS, _WANTED)
    reader = _Reader(chart, trend)
    with blaming(path):
        rows = [row for section in sections for row in section.rows(_is_index)]
        for row in rows:
            row.update(_split_conditional(row["play"], row["index"]))
        if not rows:
            raise InputError("it has no index under its header; add one, or leave the sheet out")
        insurance = _read_insurance([row for row in rows if is_insurance(row["hand"].text)])
        indices = reader.indices([row for row in rows if not is_insurance(row["hand"].text)])
    prose = [joined(line) for line in other_lines(sheets, (row.line for row in rows))]
    warn_of(reader.assumed + titled.notes_on_columns(sections) + notes_on_advice(prose))
    return indices, insurance


def _parse_bound(text: str) -> tuple[int, Side] | None:
    """Parse the upper side's lowest count, which is 3 for `>2` and `<3`, and the side named."""
    text = re.sub(r"^(tc|rc|truecount)", "", text.lower().replace(" ", "")).rstrip("*")
    for pattern, (step, side) in _BOUNDS.items():
        if match := re.fullmatch(pattern, text):
            return int(match["count"]) + step, side
    return None


def _is_play(text: str) -> bool:
    conditional = _CONDITIONAL.fullmatch(text.lower())
    play = conditional["play"] if conditional else text
    return bool(play_of(play) or re.fullmatch("|".join(_INSURANCE_PLAYS.values()), play))


_COLUMNS = {
    **KINDS,
    "upcard": UPCARD,
    "index": Column(_parse_bound, "index", ("index", "count|tc"), sign=".*[-+<>≤≥]", required=True),
    "hand": titled.hand_column(lambda text: label_of(text) or is_insurance(text), titles="hand"),
    "below": Column(_is_play, "below", ("below|otherwise|else",)),
    "basic": Column(_is_play, "basic", ("basic|default|normal",)),
    # Books call `16 vs 10` a play, so no title is enough for this one.
    "play": Column(_is_play, words=("deviat|depart|above", "play|action"), sign=".", required=True),
}


def _is_index(row: Row) -> bool:
    """Tell an index, even a faulty one, from prose or a row of some other list."""
    understood = row.understood
    if is_insurance(row["hand"].text):
        return any(field.text for name, field in row.items() if name != "hand")
    if "hand" in understood and (row["upcard"].text or {"play", "below"} <= understood):
        return True
    return len(understood) >= 2 and not understood.isdisjoint({"upcard", "index"})


def _split_conditional(play: Field, index: Field) -> dict[str, Field]:
    """Take a play such as `Stand ≥ -1, else hit` apart, into its `play`, `index` and `else`."""
    conditional = _CONDITIONAL.fullmatch(play.text.lower())
    if play_of(play.text) or not conditional or not (conditional["index"] or conditional["else"]):
        return {}
    parts = {name: play.saying(text) for name, text in conditional.groupdict().items() if text}
    if "index" in parts:
        counts = re.findall(r"-?\d{1,6}", f"{index.text},{parts['index'].text}")
        if len(set(map(int, counts))) > 1:
            raise play.fault(f"the play says {parts['index']}, but its index is {index}; keep one")
    return parts


class _Reader:
    """Makes the `indices()` of some rows, and meanwhile collects what is `assumed`."""

    def __init__(self, chart: Chart, trend: Trend) -> None:
        self.assumed: list[str] = []
        self._chart = chart
        self._trend = cache(trend)

    def indices(self, rows: list[Row]) -> tuple[Index, ...]:
        by_cell: dict[Place, dict[Index, Row]] = defaultdict(dict)
        for row in rows:
            cell = _read_cell(row)
            by_cell[cell].setdefault(self._read_index(cell, row), row)  # A repeat counts once.
        return tuple(index for in_cell in by_cell.values() for index in _chain(in_cell))

    def _read_index(self, cell: Place, row: Row) -> Index:
        """Read a row. The play that a high count favours is made at the index and above."""
        name = " v ".join(cell)
        play = self._read_play(cell, row["play"])
        count, side = _read_bound(row)
        if "below" in row:
            count, side = _read_lowest_count(row), Side.ABOVE
        other = self._read_other_play(cell, row, play)
        gain = self._gain(cell, play, other, row["play"])
        # The trend decides, unless it is faint and the row names a side.
        is_above = gain >= 0
        if side != Side.NEITHER and abs(gain) <= _CLEAR_TREND:
            is_above = side == Side.ABOVE
        upper, lower = (play, other) if is_above else (other, play)
        # Books write `-1+` even where the deviation is the play below the index.
        says_above = side == Side.ABOVE and ("below" in row or "else" in row)
        says_below = side == Side.BELOW
        is_backwards = says_below if is_above else says_above
        if is_backwards:
            raise row["play" if "below" in row else "index"].fault(
                f"this is backwards: in {name}, a high count favours {upper} over {lower}; "
                f"the play at the index and above must be {upper}"
            )
        if not is_above and not says_below:
            self.assumed.append(f"{name} is {upper} at {count:+} and above, and {lower} below.")
        return Index(*cell, count, upper, lower)

    def _gain(self, cell: Place, play: str, other: str, field: Field) -> float:
        """Find the trend of the first actions in which two plays differ."""
        if play == other:
            raise field.fault(f"the play is {play} on both sides of the index; change one")
        if {play, other} == {"S", "Rh"}:  # A high count favours S over H, but R over S.
            return 0
        pairs = zip(actions_of(play), actions_of(other), strict=False)
        return next(self._trend(cell, first, second) for first, second in pairs if first != second)

    def _read_play(self, cell: Place, field: Field) -> str:
        hand, _ = cell
        letters = play_of(field.text) or ""
        row = _usual_row(cell)
        if row in PAIR_ROWS:
            letters = {YES: "P", NO: self._play_of_total(cell)}.get(letters, letters)
        is_doubled = hand.startswith("doubled")
        if is_doubled and letters.endswith(("D", "R")):
            letters += "S"  # It cannot hit.
        play = whole_play(letters, row, self.assumed)
        is_illegal = ("P" in letters and row not in PAIR_ROWS) or ("H" in letters and is_doubled)
        if not is_play(play) or is_illegal or hits_from(field.text):
            examples = "S, Rs or Ds" if is_doubled else "H, S, Dh or Rs"
            raise field.unknown(f"a whole play for {hand}, such as {examples}")
        return play

    def _read_other_play(self, cell: Place, row: Row, play: str) -> str:
        """Read the row's second play. If it has none, take the chart's or the plain opposite."""
        if stated := row.get("below") or row.get("else"):
            return self._read_play(cell, stated)
        if "basic" in row and row["basic"].text not in ("", NO_PLAY):
            return self._read_play(cell, row["basic"])
        self.assumed.append("Where no basic play is given, the other play is the chart's.")
        basic = self._chart[cell] or self._play_of_total(cell)
        if cell == ("hard 16", "10") and basic == "Rs":  # Books' basic strategy has Rh.
            basic = "Rh"
        if play != "H":  # Such an index is for the hands that are not surrendered.
            basic = basic.removeprefix("R").capitalize()
        if basic[0] != play[0]:  # Their first choices differ.
            return basic
        opposites = {"H": "S", "S": "H", "P": self._play_of_total(cell)}
        return opposites.get(play, play[1:].capitalize())

    def _play_of_total(self, cell: Place) -> str:
        """Find the chart's play for a hand that has none of its own."""
        hand, upcard = cell
        total = HANDS[row_of_total(_usual_row(cell))]
        return "S" if hand.startswith("doubled") else self._chart[total, upcard]


def _read_cell(row: Row) -> Place:
    hand = hand_of(row["hand"].text, row["kind"].text)
    if hand is None or not (hand in HANDS or hand in every_added_row()):
        raise row["hand"].unknown("insurance or one hand, such as hard 16, soft 18 or pair 10")
    upcard = upcard_of(row["upcard"].text)
    if upcard is None:
        raise row["upcard"].unknown("an upcard: 2 to 10, or A")
    return hand, UPCARDS[upcard]


def _usual_row(cell: Place) -> int:
    """Find a cell's row among the 36 of every chart. An added row has that of its total."""
    hand, _ = cell
    return HANDS.index(hand if hand in HANDS else str(every_added_row()[hand].total))


def _read_bound(row: Row) -> tuple[int, Side]:
    bound = _parse_bound(row["index"].text)
    if bound is None:
        raise row["index"].unknown("a whole count, such as -1, +3, 3+ or >=3")
    return bound


def _read_lowest_count(row: Row) -> int:
    count, side = _read_bound(row)
    if side == Side.BELOW:
        raise row["index"].unknown("the count from which the play is made; give its lowest")
    return count


def _read_insurance(rows: list[Row]) -> int | None:
    """Read the count from which to insure. The rest of each row must not say something else."""
    for row in rows:
        upcard = row["upcard"]
        if upcard.text.lower() not in NO_VALUE and upcard_of(upcard.text) != ACE:
            raise upcard.unknown("an ace, the only upcard that is insured")
        for name in ("play", "below", "basic", "else"):
            wanted = TAKE if name == "play" else DECLINE
            text = row[name].text.lower() if name in row else ""
            if text not in NO_VALUE and not re.fullmatch(_INSURANCE_PLAYS[wanted], text):
                raise row[name].unknown(f"{wanted}; insurance needs only a whole index")
        if _read_lowest_count(row) != _read_lowest_count(rows[0]):
            raise row["hand"].fault("insurance has a second index; keep one")
    return _read_lowest_count(rows[0]) if rows else None


def _chain(rows: dict[Index, Row]) -> list[Index]:
    """Order a cell's indices, so that each starts from the play that the one before ends with."""
    indices = sorted(rows)
    if len(indices) == 2 and all("below" not in row for row in rows.values()):
        other, surrender = sorted(indices, key=_surrenders)  # Books list surrenders apart.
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
