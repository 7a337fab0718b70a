"""Tables with a title over each column, and a row for each hand and upcard.

A reader lists the columns that it wants. Each is sought in four ways, in this order:

1. The user names it, as in `--column index=H17`.
2. Its title is its name.
3. Its title has a telling word, as `S17 index` has, and its cells hold the right kind of thing.
4. Its cells alone show what it is, as `hard`, `soft` and `pair` do under `player_group`.

Where one way finds two columns, the table is refused, and the message names both.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import groupby

from ..errors import InputError, one_of
from ..files import PathLike, blaming
from .assumptions import warn_of
from .seen import column_of
from .sheets import Field, Line, Sheet, field_at, joined, read_sheets
from .spellings import (
    NO_VALUE,
    PAIR,
    is_in_pair_column,
    is_insurance,
    kind_of,
    label_of,
    matchup_of,
)
from .text import plain_title

Row = dict[str, Field]  # By the names of its columns

NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)? ?%?", re.IGNORECASE)
SURPLUS = "surplus"  # In a row, the first field that has no title above it

_NO_COLUMN = "none"  # As in `--column double=none`
_MOST = 0.75  # The share of a column's cells that must fit, so that a slip is blamed in its cell
_FIRST_LINES = 50
_EVIDENCE = 400  # The most lines by which a column is known
_HAND_WORDS = 6  # The most, as in `free 4-card hard 16 vs 10`


@dataclass(frozen=True)
class Column:
    """How to know a column. The patterns are for titles as `plain_title` gives them."""

    holds: Callable[[str], object]  # Whether a cell has the right kind of thing
    titles: str = ""  # A pattern for the whole titles that are its name
    words: tuple[str, ...] = ()  # Patterns for part of a title, the most telling first
    sign: str = ""  # A pattern for a cell that gives it away under any title
    required: bool = False


Columns = Mapping[str, Column]  # By name, in the order in which they are sought

KIND = Column(
    kind_of,
    titles="kind|type",
    words=("kind|type|class|category|group|section",),
    sign="hard|soft|pair",
)
PAIR_RANK = Column(label_of, titles="pair", words=("^(?!is|can|has).*(pair|split.*(card|rank))",))
UPCARD = Column(column_of, titles="upcard", words=("dealer|^up",), sign=".", required=True)


def hand_column(is_hand: Callable[[str], object], titles: str) -> Column:
    """The column of hands, each of which may have its upcard with it, as in `16 vs 10`."""

    def holds(text: str) -> object:
        matchup = matchup_of(text)
        return column_of(matchup[1]) if matchup else is_hand(text)

    words = ("cards", "^hand$", "hand", "total", "play|your|situation")
    return Column(lru_cache(maxsize=4096)(holds), titles, words, sign=".", required=True)


@dataclass(eq=False)
class Table:
    """A header and the lines below it. Making one seeks the `columns` among its titles."""

    columns: Columns
    sheet: Sheet
    header: Line
    lines: list[Line]
    places: dict[str, int] = field(default_factory=dict)  # Of the columns that are found
    doubts: list[InputError] = field(default_factory=list)  # Where two could be the same

    def __post_init__(self) -> None:
        for name, title in self.sheet.renamed.items():
            self._take(name, self._titled(f"^{re.escape(plain_title(str(title)))}$"))
        unnamed = [name for name in self.columns if name not in self.sheet.renamed]
        for seek in (self._by_name, self._by_word_and_cells):
            for name in unnamed:
                if name not in self.places:
                    self._take(name, seek(self.columns[name]))
        for name in filter(self._lacks, unnamed):
            self._take(name, self._by_word_or_cells(self.columns[name]))

    @property
    def missing(self) -> list[str]:
        """The columns that the user names or the reader requires, and that are not there."""
        named = [name for name, title in self.sheet.renamed.items() if title != _NO_COLUMN]
        required = [name for name, column in self.columns.items() if column.required]
        absent = [name for name in named if name not in self.places]
        return absent + [name for name in required if self._lacks(name)]

    def left_out(self) -> list[int]:
        """The places of the columns that are not read, apart from empty ones and row numbers."""
        filled = (at for at in self._titled(".") if any(_texts_at(at, self._data)))
        return [at for at in filled if not self._numbers_rows(at)]

    def row(self, line: Line) -> Row:
        """The fields of a line, as they make most sense under the header."""
        row = self._row_as_split(line)
        is_plain = len(line) == len(self.header) and not self._misfits(row)
        if is_plain or "hand" not in self.places:
            return row
        others = map(self._row_as_split, self._other_splits(line))
        return max([row, *others], key=lambda row: (len(self.understood(row)), SURPLUS not in row))

    def understood(self, row: Row) -> set[str]:
        """The columns in which a row holds the kind of thing that it should."""
        names = (row.keys() & self.columns.keys()) - {"kind", "pair"}
        return {name for name in names if self.columns[name].holds(row[name].text)}

    # Finding the columns

    def _take(self, name: str, places: list[int]) -> None:
        if len(places) > 1:
            first, second = (self.header[at] for at in places[:2])
            option = f"{name}={first.text}"
            option = f'"{option}"' if " " in option else option
            are_alike = plain_title(first.text) == plain_title(second.text)
            remedy = "keep one" if are_alike else f"name one, as in --column {option}"
            doubt = f"both {first} and {second} could be the {name} column; {remedy}"
            self.doubts.append(second.fault(doubt))
        if places:
            self.places[name] = places[0]

    def _lacks(self, name: str) -> bool:
        """Whether a column is not found, and no other does its work."""
        if name in self.places:
            return False
        if name == "upcard":
            return "hand" not in self.places or not self._hands_have_upcards()
        return name != "hand" or not {"card1", "card2"} <= self.places.keys()

    def _hands_have_upcards(self) -> bool:
        start = self.places["hand"]
        lines = [line[start : start + _HAND_WORDS] for line in self._data[:_FIRST_LINES]]
        texts = (joined(line[:end]).text for line in lines for end in range(1, len(line) + 1))
        upcards = (matchup[1] for matchup in map(matchup_of, texts) if matchup)
        is_all_insurance = all(map(is_insurance, _texts_at(start, self._data)))
        return is_all_insurance or any(column_of(text) or text[0].isdigit() for text in upcards)

    def _by_name(self, column: Column) -> list[int]:
        return self._titled(f"^({column.titles})$") if column.titles else []

    def _by_word_and_cells(self, column: Column) -> list[int]:
        for word in column.words:
            if places := [at for at in self._titled(word) if self._fits(column, at)]:
                return places
        return []

    def _by_word_or_cells(self, column: Column) -> list[int]:
        """A required column is taken on its word alone, so that its faults are reported."""
        for word in column.words if column.required else ():
            if places := self._titled(word):
                return places
        return [at for at in self._titled("") if column.sign and self._is_shown(column, at)]

    def _titled(self, pattern: str) -> list[int]:
        """The places that are not yet taken, and whose titles have the pattern."""
        free = (at for at in range(len(self.header)) if at not in self.places.values())
        return [at for at in free if re.search(pattern, plain_title(self.header[at].text))]

    def _fits(self, column: Column, at: int) -> bool:
        cells = Counter(_texts_at(at, self._evidence))
        fitting = sum(times for text, times in cells.items() if column.holds(text))
        return fitting > 0 and fitting >= _MOST * cells.total()

    def _is_shown(self, column: Column, at: int) -> bool:
        texts = _texts_at(at, self._evidence)
        has_sign = any(re.match(column.sign, text.lower()) for text in texts)
        return has_sign and not self._numbers_rows(at) and self._fits(column, at)

    def _numbers_rows(self, at: int) -> bool:
        return any(_counts_from(start, _texts_at(at, self._data)) for start in (0, 1))

    @cached_property
    def _data(self) -> list[Line]:
        return list(filter(_has_data, self.lines))

    @cached_property
    def _evidence(self) -> list[Line]:
        """A spread of the lines in which no hand has pushed the other fields along."""
        width = len(self.header)
        fitting = [line for line in self._data if not any(field.text for field in line[width:])]
        lines = [line for line in fitting if len(line) >= width] or fitting
        return lines[:: 1 + len(lines) // _EVIDENCE]

    # Reading a row

    def _row_as_split(self, line: Line) -> Row:
        row = {name: field_at(line, at) for name, at in self.places.items()}
        if surplus := [field for field in line[len(self.header) :] if field.text]:
            row[SURPLUS] = surplus[0]
        if "upcard" not in row:
            both = row["hand"]
            hand, upcard = matchup_of(both.text) or (both.text, "")
            row["hand"] = both._replace(text=hand)
            row["upcard"] = both._replace(text=upcard)
        return row

    def _misfits(self, row: Row) -> set[str]:
        filled = {name for name, field in row.items() if field.text.lower() not in NO_VALUE}
        return filled - self.understood(row) - {"kind", "pair"}

    def _other_splits(self, line: Line) -> Iterator[Line]:
        """A hand may take up several fields, as an unquoted `A,8` or a spaced `16 vs 10` does."""
        start = self.places["hand"]
        for end in range(start + 2, min(start + _HAND_WORDS, len(line)) + 1):
            hand = joined(line[start:end], " " if self.sheet.spaced else ",")
            if self.columns["hand"].holds(hand.text):
                yield [*line[:start], hand, *line[end:]]


def read_tables(path: PathLike, columns: Columns, wanted: str) -> tuple[list[Table], list[Line]]:
    """Read a file's tables, and the lines outside them. A refusal says what is `wanted`."""
    sheets = read_sheets(path, partial(sense_of, columns=columns))
    with blaming(path):
        tables = whole_tables(find_tables(sheets, columns), wanted)
    names = dict.fromkeys(repr(table.sheet.name) for table in tables)
    if len(names) > 1:
        warn_of([f"The sheets {' and '.join(names)} are read together. To pick, give --sheet."])
    inside = {(line[0].sheet, line[0].row) for t in tables for line in (t.header, *t.lines)}
    lines = (line for sheet in sheets for line in sheet.lines if line)
    return tables, [line for line in lines if (line[0].sheet, line[0].row) not in inside]


def find_tables(sheets: Iterable[Sheet], columns: Columns) -> list[Table]:
    """Find every header with the lines below it, even one that lacks some of the columns."""
    tables: list[Table] = []
    for sheet in sheets:
        for name in sheet.renamed:
            one_of("a column to name", name, columns)
        for header, lines in _sections(sheet, columns):
            below = _align(lines, header) if sheet.spaced else lines
            table = Table(columns, sheet, header, below)
            if table.missing and tables and tables[-1].sheet is sheet and not tables[-1].missing:
                tables[-1].lines += [header, *lines]  # It was a remark among the rows.
            else:
                tables.append(table)
    return tables


def whole_tables(tables: list[Table], wanted: str) -> list[Table]:
    """Keep those that lack no column. If there are none, say what the best lacks."""
    whole = [table for table in tables if not table.missing]
    for table in whole:
        if table.doubts:
            raise table.doubts[0]
    if whole:
        return whole
    best = max(tables, key=lambda table: len(table.places), default=None)
    if best is None or not best.places:
        raise InputError(f"found no header; {wanted}")
    name = best.missing[0]
    titles = ", ".join(str(title) for title in best.header if title.text)
    if name in best.sheet.renamed:
        raise best.header[0].fault(f"there is no column {best.sheet.renamed[name]!r} in {titles}")
    raise best.header[0].fault(
        f"found no {name} column among {titles}; {wanted}. Add it, or give --column {name}=TITLE"
    )


def sense_of(sheet: Sheet, columns: Columns) -> float:
    """How much a sheet has of these columns: the cells understood, or else the titles known."""
    tables = find_tables([sheet], columns)
    whole = [table for table in tables if not table.missing]
    cells = sum(len(table.understood(table.row(line))) for table in whole for line in table.lines)
    return cells + max((len(table.places) for table in tables), default=0) / 100


def notes_on_columns(tables: list[Table]) -> list[str]:
    """Name the columns that are not read."""
    titles = dict.fromkeys(str(table.header[at]) for table in tables for at in table.left_out())
    return [f"Columns that are left out: {', '.join(titles)}."] if titles else []


def hand_in(row: Row, sheet: Sheet) -> tuple[Field, str | None]:
    """The field that has a row's hand, and the kind that its row or its sheet gives it."""
    kind = row["kind"].text if "kind" in row else sheet.name
    if "pair" in row and is_in_pair_column(kind, row["hand"].text, row["pair"].text):
        return row["pair"], PAIR
    return row["hand"], kind_of(kind)


def _sections(sheet: Sheet, columns: Columns) -> list[tuple[Line, list[Line]]]:
    """Of the lines between two runs of data, the one with most known titles may be a header."""
    patterns = [word for column in columns.values() for word in column.words]
    patterns += [f"^({column.titles})$" for column in columns.values() if column.titles]
    patterns += [re.escape(plain_title(str(title))) for title in sheet.renamed.values()]
    known = re.compile("|".join(patterns))

    def titles_known(line: Line) -> int:
        return sum(bool(known.search(plain_title(field.text))) for field in line)

    sections: list[tuple[Line, list[Line]]] = []
    filled = (line for line in sheet.lines if any(field.text.strip(":-=+") for field in line))
    for is_data, run in groupby(filled, _has_data):
        lines = list(run)
        wide = [] if is_data else [line for line in lines if len({f.text for f in line} - {""}) > 1]
        header = max(reversed(wide), key=titles_known, default=None)
        for line in lines:
            if line is header and (titles_known(line) > 1 or not sections):
                sections.append((line, []))
            elif sections:
                sections[-1][1].append(line)
    return sections


def _texts_at(at: int, lines: list[Line]) -> Iterator[str]:
    texts = (line[at].text for line in lines if at < len(line))
    return (text for text in texts if text.lower() not in NO_VALUE)


def _counts_from(start: int, texts: Iterable[str]) -> bool:
    return all(text == str(number) for number, text in enumerate(texts, start))


def _has_data(line: Line) -> bool:
    return any(_is_data(field.text) for field in line)


@lru_cache(maxsize=4096)
def _is_data(text: str) -> bool:
    """Whether it is a number or has an upcard, as no title does. `H17` is a rule, not a total."""
    _, upcard = matchup_of(text) or ("", text)
    is_rule = text.upper() in ("H17", "S17")
    return bool(NUMBER.fullmatch(text) or (column_of(upcard) and not is_rule))


def _align(lines: list[Line], header: Line) -> list[Line]:
    """Spaces hide an empty cell, so a short line's fields go to the titles above them."""

    def overlap(one: Field, other: Field) -> int:
        end = min(one.column + len(one.text), other.column + len(other.text))
        return end - max(one.column, other.column)

    def align(line: Line) -> Line:
        under = {max(header, key=lambda title: overlap(title, field)): field for field in line}
        if len(under) < len(line) or any(overlap(*pair) <= 0 for pair in under.items()):
            return line
        return [under.get(title, title._replace(text="", row=line[0].row)) for title in header]

    if _counts_from(0, _texts_at(0, lines)) and all(len(line) > len(header) for line in lines):
        return [line[1:] for line in lines]  # pandas numbers its rows, under no title.
    return [align(line) if len(line) < len(header) else line for line in lines]
