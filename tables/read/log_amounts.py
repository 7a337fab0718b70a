"""Amounts that an unquoted comma has parted, as `-1,500.0` is parted into `-1` and `500.0`.

A row that also omits its last field has as many fields as the header, so counting them is not
enough. But it has a kind of number where the other rows have none: in one of the two fields, or
in the last column, into which the rest was pushed.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping

import numpy as np

from ..errors import InputError
from .coded import Coded
from .record_batches import Batch

_AMOUNTS = ("net", "bet", "total_bet")
_HEAD = re.compile(r"[^\w.]*([1-9]\d{0,2})")
_TAIL = re.compile(r"(\d{3})(\.\d*)?\W*")
_NUMBER = re.compile(r"\W*?(?P<padding>0(?=\d))?\d+(?P<point>\.\d*)?\W*")


def refuse_parted_amounts(
    read: Callable[[list[int]], Iterator[Batch]], places: Mapping[str, int], width: int
) -> Iterator[Batch]:
    """`read` the columns at `places`, and raise an error at a row that may hold a parted amount."""
    amounts = [places[column] for column in _AMOUNTS if column in places]
    heads = [place for place in amounts if place < width - 1]
    watched = {other for place in heads for other in (place, place + 1, width - 1)}
    wanted = list(dict.fromkeys([*places.values(), *watched]))
    usual = defaultdict(lambda: {""})  # [place]: the kinds of number in rows that are beyond doubt
    for batch in read(wanted):
        columns = dict(zip(wanted, batch.texts, strict=True))
        parted_at = np.full(len(batch.lines), -1)  # [row]: the place of an amount that may be
        for place in sorted(heads, reverse=True):
            pair = columns[place], columns[place + 1]
            parted_at[_may_be_one_number(*pair, both_amounts=place + 1 in amounts)] = place
        in_doubt = parted_at >= 0
        if in_doubt.any() or not usual:
            unusual = [_unusual_rows(columns[at], in_doubt, usual[at]) for at in watched]
            if (
                row := min((int(row) for rows in unusual for row in rows), default=None)
            ) is not None:
                place = int(parted_at[row])
                head, tail = columns[place][row], columns[place + 1][row]
                raise InputError(
                    f"line {batch.lines[row]}, column {place + 1}: {head},{tail} fills two fields: "
                    f"quote it, or leave out its comma. If it is two numbers, write {head}.0,{tail}"
                )
        yield Batch(batch.lines, batch.texts[: len(places)])


def _may_be_one_number(heads: Coded[str], tails: Coded[str], *, both_amounts: bool) -> np.ndarray:
    """[row]: whether two fields could be the thousands and the rest of one number."""

    def digits(column: Coded[str], pattern: re.Pattern[str]) -> np.ndarray:
        matches = map(pattern.fullmatch, column.values)
        return np.array([int(match[1]) if match else -1 for match in matches])[column.codes]

    thousands = digits(heads, _HEAD)
    rest = digits(tails, _TAIL)
    alike_in_size = (rest >= 100) & (rest <= 10 * thousands)  # As are a bet and its net: 100,150
    return (thousands > 0) & (rest >= 0) & ~(both_amounts & alike_in_size)


def _unusual_rows(column: Coded[str], in_doubt: np.ndarray, usual: set[str]) -> np.ndarray:
    """The rows in doubt with a kind of number that no other has. Adds to the `usual` kinds."""
    kinds = column.map(_kind_of_number)
    usual.update(Coded(kinds.values, np.unique(kinds.codes[~in_doubt])))
    return np.flatnonzero(~kinds.map(usual.__contains__).array())


def _kind_of_number(text: str) -> str:
    if not (number := _NUMBER.fullmatch(text)):
        return ""
    return "padded" if number["padding"] else "decimal" if number["point"] else "whole"
