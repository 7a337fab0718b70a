"""What people call their columns, in a log.

A column's spellings are patterns, with spaces between them and the most apt first. They are matched
in lower case, without spaces, dashes, points, apostrophes and underscores.
"""

import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from functools import lru_cache

from ..errors import InputError
from .text import quoted


class Header:
    """The columns that a reader knows, each with its spellings.

    In nested JSON, each of the `paths`, such as `final.dealer`, is a title too. `notes` has what
    to say of any title that is not read, but tells something of the file.
    """

    def __init__(
        self,
        spellings: dict[str, str],
        paths: Iterable[str] = (),
        notes: Mapping[str, str] | None = None,
    ) -> None:
        self.spellings, self.paths, self.notes = spellings, tuple(paths), notes or {}
        self._patterns = [(name, one) for name, own in spellings.items() for one in own.split()]
        self._match = lru_cache(maxsize=4096)(self._first_match)

    def find(self, titles: Iterable[str]) -> dict[str, list[int]]:
        """For each column that is there, the places of the titles that spell it most aptly."""
        matches = [(*match, at) for at, match in enumerate(map(self._match, titles)) if match]
        best = {name: rank for rank, name, _ in sorted(matches, reverse=True)}
        return {name: [at for rank, _, at in matches if rank == best[name]] for name in best}

    def places(self, titles: Iterable[str]) -> dict[str, int]:
        """The place of each column that is there, from left to right."""
        found = self.find(titles)
        for name, (_, *others) in found.items():
            if others:
                raise InputError(
                    f"column {others[0] + 1}: this is a second {name} column; keep one"
                )
        return {name: found[name][0] for name in sorted(found, key=found.__getitem__)}

    def near_misses(self, titles: list[str]) -> list[str]:
        """A note for each title that is not read, but may be meant for a column that is missing."""
        missing = [name for name in _NEARLY if name in self.spellings.keys() - self.find(titles)]
        return [
            not_read(title, name)
            for title in titles
            if not self._match(title)
            for name in missing
            if re.search(_NEARLY[name], plain(title))
            or get_close_matches(plain(title), [name], 1, 0.75)
        ]

    def _first_match(self, title: str) -> tuple[int, str] | None:
        text, patterns = plain(title), enumerate(self._patterns)
        return next(((rank, name) for rank, (name, p) in patterns if re.fullmatch(p, text)), None)


def not_read(title: str, name: str) -> str:
    return f"The column {quoted(title.strip())} is not read. If it is meant as {name!r}, rename it."


def plain(title: str) -> str:
    return re.sub(r"[\s_.'-]", "", title.lower())


LOG = Header(
    {
        "dealer": "dealer dealerfinal",
        "hands": "hands playerfinal",
        "actions": "actions actionstaken",
        "net": "net win",
        "bet": "bet",
        "shoe": "shoe shoeid",
        "total_bet": "totalbet (total|final)(bet|stake|wager)",
    }
)
_NEARLY = {  # Part of a title that suggests a column which a file may do without
    "actions": "action|move|decision|choice|^plays?$",
    "bet": "bet|wager|stake",
    "shoe": "shoe|shuffle",
}
