"""Sections of a sheet with a title over each column, and a row for each hand and upcard.

A reader lists the columns that it wants. Each is sought in four ways, in this order:

1. The user names it, as in `--column index=H17`.
2. Its title is its name.
3. Its title has a telling word, as `S17 index` has, and its cells hold the right kind of thing.
4. Its cells alone show what it is, as `hard`, `soft` and `pair` do under `player_group`.

Where one way finds two columns, the file is refused, and the message names both.
"""

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import groupby

from ..errors import InputError, one_of
from ..files import PathLike, blaming
from .assumptions import warn_of
from .seen import column_of
from .sheets import Field, Line, Sheet, field_at, is_filled, joined, read_sheets
from .spellings import (
    NO_VALUE,
    NUMBER,
    PAIR,
    SOFT,
    heading_of,
    is_insurance,
    kind_of,
    label_of,
    matchup_of,
    play_of,
)
from .text import plain_title

_NO_COLUMN = "none"  # As in `--column double=none`
_SAMPLE_LINES = 400  # The most lines that are sampled to recognize a column
_HAND_WORDS = 6  # The most, as in `free 4-card hard 16 vs 10`
_HEADING_WORDS = 4  # The most. `Soft hands are written as A,7` is no heading.
_TRUE = ("true", "yes", "y", "1")
_FALSE = ("false", "no", "n", "0")
_BJLABS_HEADERS = (  # Of the CSV files that bjlab writes, whose other columns need no note
    "hand upcard index play below crossing stderr gain",
    "hand upcard action ev stderr ci_low ci_high trials play tie",
)


class Row(dict[str, Field]):
    """The fields of a `line`, by the names of their columns."""

    __slots__ = ("line", "understood")
    line: Line
    understood: set[str]  # The columns in which it holds the kind of thing that it should


@dataclass(frozen=True)
class Column:
    """How to recognize a column. The patterns are for titles as `plain_title` gives them."""

    holds: Callable[[str], object]  # Whether a cell has the right kind of thing
    titles: str = ""  # A pattern for the whole titles that are its name
    words: tuple[str, ...] = ()  # Patterns for part of a title, the most telling first
    sign: str = ""  # A pattern for a cell that gives it away under any title
    required: bool = False
    share: float = 0.75  # Of the cells that must fit. Below 1, a slip is blamed in its own cell.


Columns = Mapping[str, Column]  # By name, in the order in which they are sought


def _is_flag(text: str) -> bool:
    return text.lower() in (*_TRUE, *_FALSE)


def _is_kind(text: str) -> bool:
    """Tell a kind of hand from a kind of index, such as `Split` or `Surrender`."""
    return kind_of(text) is not None and play_of(text) != "R" and text.lower() != "split"


KINDS = {  # The columns that say whether a hand is hard, soft or a pair
    "kind": Column(
        _is_kind,
        words=("kind|type|class|category|group|section",),
        sign="hard|soft|pair",
        share=0.25,  # If it were left out for its slips, soft totals would be read as hard.
    ),
    "is_pair": Column(_is_flag, words=("^(is|has|player)*pair$|^(is|can)split$",), share=1),
    "is_soft": Column(_is_flag, words=("^(is|has|player)*(soft(hand)?|usableace)$",), share=1),
    "pair": Column(label_of, words=("pair|split.*(card|rank)",)),
}
UPCARD = Column(column_of, titles="upcard", words=("dealer|^up",), sign=".", required=True)


def hand_column(is_hand: Callable[[str], object], titles: str) -> Column:
    """Describe the column of hands, each of which may have its upcard, as in `16 vs 10`."""

    def holds(text: str) -> object:
        matchup = matchup_of(text)
        return column_of(matchup[1]) if matchup else is_hand(text)

    words = ("cards", "^hand$", "hand", "total", "play|your|situation")
    return Column(lru_cache(maxsize=4096)(holds), titles, words, sign=".", required=True)


class Section:
    """A header and the lines below it, with the places of the wanted columns."""

    def __init__(
        self, columns: Columns, sheet: Sheet, above: list[Line], lines: list[Line]
    ) -> None:
        """Seek the `columns`. The lines `above` are any headings, and last the header."""
        *headings, header = above
        self.columns = columns
        self.sheet = sheet
        self.lines = _align(lines, header) if sheet.spaced else lines
        # Only a comma or a space in a field can push the others past the last title.
        width = len(header) if sheet.separator else max(map(len, [header, *lines]))
        self.header = [field_at(header, at) for at in range(width)]
        self.places: dict[str, int] = {}
        self.ambiguities: list[InputError] = []
        self._find_columns()
        hand_title = [header[at] for name, at in self.places.items() if name == "hand"]
        self._kind = _kind_in_headings([*headings, hand_title]) or kind_of(sheet.name)

    @property
    def missing(self) -> list[str]:
        """The columns that the user names or the reader requires, and that are not there."""
        named = [name for name, title in self.sheet.renamed.items() if title != _NO_COLUMN]
        required = [name for name, column in self.columns.items() if column.required]
        absent = [name for name in named if name not in self.places]
        return absent + [name for name in required if self._lacks(name)]

    def left_out(self) -> dict[int, str]:
        """Name the columns that are not read, by place, apart from empty ones and row numbers."""
        places = [at for at in self._untaken() if not self._holds_row_numbers(at)]
        return {at: self.header[at].text or f"column {at + 1}" for at in places}

    def rows(self, is_row: Callable[[Row], bool]) -> Iterator[Row]:
        """Yield the rows. The `kind` of each is spelled out, or empty if nothing says it."""
        kind = self._kind
        for are_rows, run in groupby(map(self.parse, self.lines), is_row):
            if not are_rows:
                kind = _kind_in_headings([prose.line for prose in run]) or self._kind
                continue
            for row in run:
                self._refuse_surplus(row)
                # The kind may have no field, so it borrows the place of one that every row has.
                row["kind"] = row["upcard"].saying(_kind_of_row(row, kind) or "")
                yield row

    def parse(self, line: Line) -> Row:
        """Put the fields of a line under their columns, in the way that makes most sense."""
        row = self._row_as_split(line)
        misfits = self._cell_checks.keys() - row.understood
        all_fit = all(row[name].text.lower() in NO_VALUE for name in misfits)
        if "hand" in self.places and not (all_fit and len(line) == len(self.header)):
            rows = [row, *map(self._row_as_split, self._other_splits(line))]
            row = max(rows, key=lambda row: (len(row.understood), "surplus" not in row))
        return row

    # Finding the columns

    def _find_columns(self) -> None:
        for name, title in self.sheet.renamed.items():
            self._take(name, self._titled(f"^{re.escape(plain_title(str(title)))}$"))
        unnamed = [name for name in self.columns if name not in self.sheet.renamed]
        for seek in (self._by_name, self._by_word_and_cells):
            for name in unnamed:
                if name not in self.places:
                    self._take(name, seek(self.columns[name]))
        for name in filter(self._lacks, unnamed):
            self._take(name, self._by_word_or_cells(self.columns[name]))
        if "pair" in self.places and self._lacks("hand"):  # A list of nothing but pairs
            self.places["hand"] = self.places.pop("pair")

    def _take(self, name: str, places: list[int]) -> None:
        if len(places) > 1:
            first, second = (self.header[at] for at in places[:2])
            remedy = f'name one, as in --column "{name}={first.text}"'
            if plain_title(first.text) == plain_title(second.text):
                remedy = "keep one, and put lists one below the other"
            message = f"both {first} and {second} could be the {name} column; {remedy}"
            self.ambiguities.append(second.fault(message))
        if places:
            self.places[name] = places[0]

    def _lacks(self, name: str) -> bool:
        """Whether a column is not found, and no other does its work."""
        if name in self.places:
            return False
        if name == "upcard":
            return "hand" not in self.places or not self._hands_have_upcards
        return name != "hand" or not {"card1", "card2"} <= self.places.keys()

    @cached_property
    def _hands_have_upcards(self) -> bool:
        """Whether some hand is written as in `16 vs 10`, or all are insurance, which needs none."""
        start = self.places["hand"]
        for line in self._data[:_SAMPLE_LINES]:
            text = " ".join(field.text for field in line[start : start + _HAND_WORDS])
            _, rest = matchup_of(text) or ("", "")
            words = re.split(r"[ )*]", rest)  # The later fields of the line are among them.
            if rest[:1].isdigit() or column_of(words[0]) or column_of(" ".join(words[:2])):
                return True
        return all(map(is_insurance, _texts_at(start, self._data)))

    def _by_name(self, column: Column) -> list[int]:
        return self._titled(f"^({column.titles})$") if column.titles else []

    def _by_word_and_cells(self, column: Column) -> list[int]:
        for word in column.words:
            if places := [at for at in self._titled(word) if self._fits(column, at)]:
                return places
        return []

    def _by_word_or_cells(self, column: Column) -> list[int]:
        """Take a required column on its word alone, so that its faults are reported."""
        words = column.words if column.required else ()
        for word in words:
            if places := self._titled(word):
                return places
        return [at for at in self._untaken() if column.sign and self._is_known_by_cells(column, at)]

    def _untaken(self) -> list[int]:
        return [at for at in range(len(self.header)) if at not in self.places.values()]

    def _titled(self, pattern: str) -> list[int]:
        """List the untaken places whose titles have the pattern."""
        places = self._untaken()
        return [at for at in places if re.search(pattern, plain_title(self.header[at].text))]

    def _fits(self, column: Column, at: int) -> bool:
        cells = Counter(_texts_at(at, self._sample))
        fitting = sum(times for text, times in cells.items() if column.holds(text))
        return fitting > 0 and fitting >= column.share * cells.total()

    def _is_known_by_cells(self, column: Column, at: int) -> bool:
        sign = re.compile(column.sign, re.IGNORECASE)
        has_sign = any(map(sign.match, _texts_at(at, self._sample)))
        return has_sign and not self._holds_row_numbers(at) and self._fits(column, at)

    def _holds_row_numbers(self, at: int) -> bool:
        """Whether a column only numbers the rows, or is empty."""
        return any(_counts_from(start, _texts_at(at, self._data)) for start in (0, 1))

    @cached_property
    def _data(self) -> list[Line]:
        return list(filter(_has_data, self.lines))

    @cached_property
    def _sample(self) -> list[Line]:
        """A spread of the lines in which no hand has pushed the other fields along."""
        width = len(self.header)
        lines = [line for line in self._data if not is_filled(line[width:])]
        if self.sheet.separator:
            lines = [line for line in lines if len(line) >= width] or lines
        return lines[:: 1 + len(lines) // _SAMPLE_LINES]

    # Reading a row

    @cached_property
    def _cell_checks(self) -> dict[str, Callable[[str], object]]:
        """What each field of a row should hold, apart from its kind."""
        names = {*self.places, "upcard"} - KINDS.keys()
        return {name: self.columns[name].holds for name in names}

    def _row_as_split(self, line: Line) -> Row:
        row = Row({name: field_at(line, at) for name, at in self.places.items()})
        row.line = line
        if (surplus := line[len(self.header) :]) and is_filled(surplus):
            row["surplus"] = joined(surplus)
        if "upcard" not in row:
            both = row["hand"]
            hand, upcard = matchup_of(both.text) or (both.text, "")
            row["hand"] = both.saying(hand)
            row["upcard"] = both.saying(upcard)
        if "pair" in row and "hand" in row and _is_in_pair_column(row):
            row["hand"] = row["pair"]
            row["kind"] = row["pair"].saying(PAIR)
        checks = self._cell_checks
        row.understood = {name for name, holds in checks.items() if holds(row[name].text)}
        return row

    def _other_splits(self, line: Line) -> Iterator[Line]:
        """Yield the line with more fields as its hand, as an unquoted `A,8` or `16 vs 10` needs."""
        start = self.places["hand"]
        for end in range(start + 2, min(start + _HAND_WORDS, len(line)) + 1):
            hand = joined(line[start:end], " " if self.sheet.spaced else ",")
            if self.columns["hand"].holds(hand.text):
                yield [*line[:start], hand, *line[end:]]

    def _refuse_surplus(self, row: Row) -> None:
        """Refuse fields past the last title. Only spaced text may end a row with a remark."""
        surplus = row.get("surplus")
        if surplus and (not self.sheet.spaced or NUMBER.match(surplus.text)):
            raise surplus.fault(f"{surplus} has no title; add one, or quote a field with a comma")


def read_sections(
    path: PathLike, columns: Columns, wanted: str
) -> tuple[list[Section], list[Sheet]]:
    """Read a file's sections, and the sheets that it has. A refusal says what is `wanted`."""
    sheets = read_sheets(path, partial(score_split, columns=columns))
    with blaming(path):
        sections = whole_sections(find_sections(sheets, columns), wanted)
    names = dict.fromkeys(repr(section.sheet.name) for section in sections)
    if len(names) > 1:
        warn_of([f"The sheets {' and '.join(names)} are read together. To pick, give --sheet."])
    return sections, sheets


def find_sections(sheets: Iterable[Sheet], columns: Columns) -> list[Section]:
    """Find every header with the lines below it, even one that lacks some of the columns."""
    sections: list[Section] = []
    for sheet in sheets:
        for name in sheet.renamed:
            one_of("a column to name", name, columns)
        previous = None
        for above, lines in _split_at_headers(sheet, columns):
            section = Section(columns, sheet, above, lines)
            if section.missing and previous and not previous.missing:
                previous.lines += [above[-1], *lines]  # That was a remark among the rows.
            else:
                sections.append(section)
                previous = section
    return sections


def whole_sections(sections: list[Section], wanted: str) -> list[Section]:
    """Keep the sections that lack no column. If there are none, say what the best one lacks."""
    whole = [section for section in sections if not section.missing]
    for section in whole:
        if section.ambiguities:
            raise section.ambiguities[0]
    if whole:
        return whole
    best = max(sections, key=lambda section: len(section.places), default=None)
    if best is None or not best.places:
        raise InputError(f"found no header with a title over each column; {wanted}")
    name = best.missing[0]
    titles = ", ".join(str(title) for title in best.header if title.text)
    if name in best.sheet.renamed:
        raise best.header[0].fault(f"there is no column {best.sheet.renamed[name]!r} in {titles}")
    raise best.header[0].fault(
        f"found no {name} column among {titles}; {wanted}. Add it, or give --column {name}=TITLE"
    )


def score_split(sheet: Sheet, columns: Columns) -> float:
    """Count the cells that are understood. The number of titles that are known breaks a tie."""
    sections = find_sections([sheet], columns)
    titles_known = max((len(section.places) for section in sections), default=0)
    score = titles_known / 100  # Less than one cell's worth
    for section in sections:
        if not section.missing:
            score += sum(len(section.parse(line).understood) for line in section.lines)
    return score


def notes_on_columns(sections: list[Section], apart_from: Container[str] = ()) -> list[str]:
    """Name the columns that are not read, unless bjlab wrote them."""
    foreign = [each for each in sections if joined(each.header).text not in _BJLABS_HEADERS]
    titles = dict.fromkeys(title for each in foreign for title in each.left_out().values())
    listed = ", ".join(repr(title) for title in titles if title not in apart_from)
    return [f"Columns that are left out: {listed}."] if listed else []


def _is_in_pair_column(row: Row) -> bool:
    """Whether the column for pairs has the hand, as in `pair,NA,8` and `pair,16,8`."""
    if "kind" in row and kind_of(row["kind"].text) not in (None, PAIR):
        return False
    rank = row["pair"].text
    return row["hand"].text.lower() in NO_VALUE or (rank != "0" and label_of(rank) is not None)


def _kind_of_row(row: Row, kind_above: str | None) -> str | None:
    """Find the kind that a row's own fields say, or else that of its heading."""
    if "is_pair" in row and row["is_pair"].text.lower() in _TRUE:
        return PAIR
    kind = kind_of(row["kind"].text) if "kind" in row else kind_above
    if "is_soft" in row and row["is_soft"].text.lower() in _TRUE and kind != PAIR:
        return SOFT
    if kind is None and "kind" in row and "hand" in row:
        label = label_of(row["hand"].text)
        if label and not label.kind:
            raise row["kind"].unknown("hard, soft or pair")
    return kind


def _kind_in_headings(lines: list[Line]) -> str | None:
    """Find the last kind that a short line such as `Soft totals` names."""
    for line in reversed(lines):
        text = " ".join(dict.fromkeys(field.text for field in line if field.text))
        is_heading = len(text.split()) <= _HEADING_WORDS and "dealer" not in text.lower()
        if is_heading and (kind := heading_of(text)):
            return kind
        if text.startswith("#"):  # What is above belongs to another part of a page.
            break
    return None


def _split_at_headers(sheet: Sheet, columns: Columns) -> list[tuple[list[Line], list[Line]]]:
    """Pair the lines down to each header with the lines below it.

    Of the lines between two runs of data, the one with most known titles may be a header.
    """
    patterns = [word for column in columns.values() for word in column.words]
    patterns += [f"^({column.titles})$" for column in columns.values() if column.titles]
    patterns += [re.escape(plain_title(str(title))) for title in sheet.renamed.values()]
    known = re.compile("|".join(patterns))

    def titles_known(line: Line) -> int:
        return sum(bool(known.search(plain_title(field.text))) for field in line)

    parts: list[tuple[list[Line], list[Line]]] = []
    # Lines such as `---` and `+===+` are only borders.
    unruled = (line for line in sheet.lines if any(field.text.strip(":-=+") for field in line))
    for is_data, run in groupby(unruled, _has_data):
        lines = list(run)
        candidates = [] if is_data else list(filter(_has_several_texts, lines))
        header = max(reversed(candidates), key=titles_known, default=None)
        for at, line in enumerate(lines):
            if line is header and (titles_known(line) > 1 or not parts):
                parts.append((lines[: at + 1], []))
            elif parts:
                parts[-1][1].append(line)
    return parts


def _has_several_texts(line: Line) -> bool:
    return len({field.text for field in line if field.text}) > 1  # A merged cell counts once.


def _texts_at(at: int, lines: list[Line]) -> Iterator[str]:
    texts = (line[at].text for line in lines if at < len(line))
    return (text for text in texts if text.lower() not in NO_VALUE)


def _counts_from(start: int, texts: Iterable[str]) -> bool:
    return all(text == str(number) for number, text in enumerate(texts, start))


def _has_data(line: Line) -> bool:
    return any(_is_data(field.text) for field in line)


@lru_cache(maxsize=4096)
def _is_data(text: str) -> bool:
    """Tell a number or an upcard from a title. `H17` is a rule, and not a dealer's total."""
    if NUMBER.fullmatch(text):
        return True
    _, upcard = matchup_of(text) or ("", text)
    return column_of(upcard) is not None and text.upper() not in ("H17", "S17", "SOFT 17")


def _align(lines: list[Line], header: Line) -> list[Line]:
    """Put a short line's fields under the titles above them, since spaces hide an empty cell."""

    def overlap(one: Field, other: Field) -> int:
        end = min(one.column + len(one.text), other.column + len(other.text))
        return end - max(one.column, other.column)

    def align(line: Line) -> Line:
        under = {max(header, key=partial(overlap, field)): field for field in line}
        if len(under) < len(line) or any(overlap(*pair) <= 0 for pair in under.items()):
            return line
        return [under.get(title, title._replace(text="", row=line[0].row)) for title in header]

    if _counts_from(0, _texts_at(0, lines)) and all(len(line) > len(header) for line in lines):
        return [line[1:] for line in lines]  # pandas numbers its rows, under no title.
    return [align(line) if len(line) < len(header) else line for line in lines]
