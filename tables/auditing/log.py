"""A log of play, read some thousands of rounds at a time."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeGuard

import numpy as np

from ..errors import InputError, of_kind
from ..files import PathLike, checked_path, is_same_file
from ..game.cards import Cards
from ..lazy import DataFrame, pd
from ..read.assumptions import warn_of
from ..read.text import quoted
from .log_fields import join_cards, parsers_for, ranks_by_hand, ranks_of
from .record_batches import Batch, Coded, coded
from .records import (
    Header,
    Records,
    is_standard_input,
    not_read,
    open_dicts,
    open_frame,
    open_records,
)

Log: TypeAlias = PathLike | DataFrame | Iterable[Mapping[str, Any]]
_Texts = dict[str, Coded[Any]]  # By column
_Parsers = Mapping[str, Callable[[Any], Any]]

_LONGEST_FIELD = 1000
_TOTALS = re.compile(r"\W*(grand |sub)?(totals?|sum|average|mean)\b", re.IGNORECASE)


class Rounds(NamedTuple):
    """Rounds that follow each other, by column."""

    line: Sequence[int]
    dealer: Coded[Cards]
    hands: Coded[tuple[Cards, ...]]
    actions: Coded[tuple[str, ...] | None]  # None where the log leaves them to be inferred
    net: Coded[float]
    bet: Coded[float]
    shoe: Coded[Hashable]  # It changes at each shuffle.
    total_bet: Coded[float | None]  # After any double or split. It is read only with no actions.
    named_dealer: Coded[bytes]  # With their faces and suits, as `log_cards` has them
    named_hands: Coded[bytes]


def read_log(
    log: Log,
    columns: Mapping[str, str] | None = None,
    progress: Callable[[float], object] | None = None,
    *,
    needs_hole_card: bool = False,
    stacked: bool = False,
) -> Iterator[Rounds]:
    """The rounds of a log. `columns` gives the log's own names, as in `{"net": "profit"}`."""
    of_kind("columns", columns, Mapping | None, "a dict such as {'net': 'profit'}")
    header = Header(columns or {}, stacked=stacked)
    batch = None
    with _opener(log)(log, header) as records:
        parsers = parsers_for(records.delimiter, needs_hole_card=needs_hole_card)
        for batch in records.batches:
            yield _rounds(batch.lines, *_columns(batch, records, header), parsers)
            if progress:
                progress(records.share_read(batch))
        if batch is None:
            raise InputError("the log is empty: no line with a round follows its header")


def _is_path(log: Log) -> TypeGuard[PathLike]:
    return isinstance(log, str | os.PathLike)


def is_file_of(log: Log, path: PathLike) -> bool:
    return _is_path(log) and is_same_file("/dev/stdin" if is_standard_input(log) else log, path)


def can_be_read_again(log: Log) -> bool:
    """A pipe cannot."""
    if _is_path(log):
        return not is_standard_input(log) and checked_path(log).is_file()
    return not isinstance(log, Iterator)


def _opener(log: Log) -> Any:
    if _is_path(log):
        return open_records
    if isinstance(log, list | tuple | Iterator):
        return open_dicts
    of_kind("a log", log, pd.DataFrame, "a path, a DataFrame or a list of dicts")
    return open_frame


def _columns(batch: Batch, records: Records, header: Header) -> tuple[_Texts, dict[str, str]]:
    """The texts of each column that the batch has, and what the log calls each."""
    texts = dict(zip(records.titles, batch.texts, strict=True))
    texts = {column: cells for column, cells in texts.items() if cells.values != [None]}
    titles = dict(records.titles)
    for column, parts in header.parts.items():
        if present := [texts.pop(part) for part in parts if part in texts]:
            texts.setdefault(column, join_cards(present))
            titles[column] = header.names[column]
    if "total_bet" in texts and "bet" not in texts:
        warn_of([not_read(titles["total_bet"], "bet")])
    if "bet" not in texts or ("actions" in texts and None not in texts["actions"].values):
        texts.pop("total_bet", None)
    return texts, titles


def _rounds(
    lines: Sequence[int], texts: _Texts, titles: dict[str, str], parsers: _Parsers
) -> Rounds:
    absent = Coded([None], np.zeros(len(lines), int))
    texts = texts | {column: absent for column in parsers if column not in texts}
    try:
        for column in texts.values():
            _refuse_long(max(filter(None, column.values), key=len, default=""))
        parsed = {column: texts[column].map(parsers[column]) for column in parsers}
    except InputError:  # Row by row, the first fault is found with its place.
        for line, *row in zip(lines, *texts.values(), strict=True):
            _check_row(line, dict(zip(texts, row, strict=True)), titles, parsers)
        raise
    shoe = _shoes(parsed.pop("shoe"), lines)
    dealer = parsed.pop("dealer")
    hands = parsed.pop("hands")
    cards = {"dealer": dealer.map(ranks_of), "hands": hands.map(ranks_by_hand)}
    return Rounds(lines, shoe=shoe, named_dealer=dealer, named_hands=hands, **cards, **parsed)


def _check_row(line: int, row: dict[str, Any], titles: dict[str, str], parsers: _Parsers) -> None:
    for column, text in row.items():
        try:
            _refuse_long(text or "")
            parsers[column](text)
        except InputError as error:
            is_totals = _TOTALS.match(text) if text else [*row.values()].count("") > 1
            hint = ". If this is a row of totals or units, delete it" if is_totals else ""
            raise InputError(f"line {line}, column {titles[column]!r}: {error}{hint}") from error


def _refuse_long(text: str) -> None:
    if len(text) > _LONGEST_FIELD:
        raise InputError(f"{quoted(text)} is longer than {_LONGEST_FIELD:,} characters")


def _shoes(named: Coded[Any], lines: Sequence[int]) -> Coded[Any]:
    """A round that names no shoe has one of its own, which its line names."""
    if named.values == [None]:
        return Coded(list(lines), np.arange(len(lines)))
    if None in named.values:
        return coded(shoe or line for shoe, line in zip(named, lines, strict=True))
    return named
