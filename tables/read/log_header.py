"""Which of a log's columns is which, by its title."""

import re
from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from ..errors import InputError, one_of
from .assumptions import warn_of
from .text import plain_title, quoted

_SPELLINGS = {  # Patterns for a `plain_title`, with spaces between them and the most apt first
    "dealer": "dealer dealerfinal",
    "hands": "hands playerfinal",
    "actions": "actions actionstaken",
    "net": "net win",
    "bet": "bet",
    "shoe": "shoe shoeid",
    "total_bet": "totalbet (total|final)(bet|stake|wager)",
}
_NEARLY = {  # Part of a title that suggests a column which a log may do without
    "actions": "action|move|decision|choice|^plays?$",
    "bet": "bet|wager|stake",
    "shoe": "shoe|shuffle",
}
_REQUIRED = {  # Each with what to say if it is missing
    "dealer": "An upcard and a total are not enough: it needs all the dealer's cards. "
    "If each has a column, give --column dealer=card1+card2+card3",
    "hands": "If each card has a column, give --column hands=card1+card2+card3",
    "net": "The net is what a round won or lost, below 0 for a loss: an amount paid out is no net",
}
_STACKED = "This log has the column 'covers', as deal --cover writes: give --stacked for its cards."


class Header:
    """The columns of a log, once the user has `renamed` some.

    A hand that is named as `card1+card2` has `parts`, which are the columns `hands 1` and so on.
    """

    def __init__(self, renamed: Mapping[str, str], *, stacked: bool) -> None:
        for column in renamed:
            one_of("a column to rename", column, _SPELLINGS)
        self._required = [*renamed, *_REQUIRED]
        self._stacked = stacked
        self.names = {column: str(name) for column, name in renamed.items()}
        self.parts: dict[str, list[str]] = {}
        for column in ("dealer", "hands"):
            cards = [name.strip() for name in self.names.get(column, "").split("+")]
            if len(cards) > 1 and all(cards):
                self.parts[column] = [f"{column} {n}" for n in range(1, len(cards) + 1)]
                self.names.update(zip(self.parts[column], cards, strict=True))
        named = {column: re.escape(plain_title(name)) for column, name in self.names.items()}
        if len(set(named.values())) < len(named):
            raise InputError("--column names one of the log's columns twice")
        self.paths = [name for name in self.names.values() if "." in name]  # Into nested JSON
        self.columns = named | _SPELLINGS | named  # The user's names are tried first.
        self._patterns = [
            (c, one) for c, several in self.columns.items() for one in several.split()
        ]
        self._match = lru_cache(maxsize=4096)(self._first_match)

    def find(self, titles: Iterable[str]) -> dict[str, list[int]]:
        """For each column that is there, the places of the titles that spell it most aptly."""
        matches = [(*match, at) for at, match in enumerate(map(self._match, titles)) if match]
        best = {name: rank for rank, name, _ in sorted(matches, reverse=True)}
        return {name: [at for rank, _, at in matches if rank == best[name]] for name in best}

    def missing(self, present: Collection[str]) -> list[str]:
        """The columns, or parts of them, that are required or renamed but not `present`."""
        absent = [column for column in self._required if column not in present]
        return [part for c in absent for part in self.parts.get(c, [c]) if part not in present]

    def places(self, titles: list[str], seen: Collection[str] = ()) -> dict[str, int]:
        """The place of each column, from left to right. Those `seen` before may be missing."""
        places = self.find(titles)
        for name, (_, *others) in places.items():
            if others:
                raise InputError(
                    f"column {others[0] + 1}: this is a second {name} column; keep one"
                )
        for part in self.missing({*places, *seen}):
            column = part.split()[0]
            hint = "" if column in self.names else f". {_REQUIRED[column]}"
            raise InputError(
                f"there is no column {quoted(self.names.get(part, part))}. A log has "
                f"{', '.join(_REQUIRED)}; for another name, or a path in JSON such as "
                f"final.{column}, give --column {column}=NAME{hint}"
            )
        warn_of(self._near_misses(titles, [name for name in _NEARLY if name not in places]))
        if "covers" in titles and not self._stacked:
            warn_of([_STACKED])
        return {name: places[name][0] for name in sorted(places, key=places.__getitem__)}

    def _near_misses(self, titles: list[str], absent: list[str]) -> list[str]:
        """A note for each title that is not read, but may be meant for an `absent` column."""
        return [
            not_read(title, name)
            for title in titles
            if not self._match(title)
            for name in absent
            if re.search(_NEARLY[name], plain_title(title))
            or get_close_matches(plain_title(title), [name], 1, 0.75)
        ]

    def _first_match(self, title: str) -> tuple[int, str] | None:
        for rank, (column, pattern) in enumerate(self._patterns):
            if re.fullmatch(pattern, plain_title(title)):
                return rank, column
        return None


def not_read(title: str, name: str) -> str:
    return f"The column {quoted(title.strip())} is not read. If it is meant as {name!r}, rename it."
