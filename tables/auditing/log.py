"""A log of play as cards, actions and money, read some thousands of rounds at a time.

A long log says the same few things again and again, so each text is parsed once and remembered.
A text is None where the log has no such column, or a line of JSON no such key.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from ..errors import InputError, of_kind
from ..files import PathLike, checked_path, is_same_file
from ..game.actions import ACTION_NAMES, LETTERS
from ..game.cards import Cards, parse_cards
from ..game.real_cards import FACES, PACK, Card, parse_real_cards
from ..lazy import DataFrame
from ..read.assumptions import warn_of
from ..read.text import quoted
from .record_batches import Batch, Coded, coded, zipped
from .records import Header, Records, is_standard_input, not_read, open_log, parse_number

Log: TypeAlias = PathLike | DataFrame | Iterable[Mapping[str, Any]]
_Texts = dict[str, Coded[Any]]  # By column
_Parsers = Mapping[str, Callable[[Any], Any]]

# A card is kept as a byte, its place in `NAMED`: with its face, and its suit if the log gives one.
NAMED = (*PACK, *(Card(face, "") for face in FACES))
NEXT_HAND = bytes([len(NAMED)])  # It stands between the hands of a split.
INSURE, DECLINE = "I", "N"

_NO_BRACKETS = str.maketrans(dict.fromkeys("[]()'\"", " "))
# A table for `bytes.translate`, which needs all 256 entries. It leaves `NEXT_HAND` as it is.
_RANK_OF = bytes(card.rank for card in NAMED).ljust(256, NEXT_HAND)
# A suit is any one character after a face, but a separator, another face or an emoji's selector.
_FACE_AND_SUIT = re.compile(r"(ACE|1[01]?|[2-9TJQKA])([^\s,;+/\dTJQKA\ufe0f-]?)")
_FACES_TYPED = {"T": "10", "1": "A", "11": "A", "ACE": "A"}
_HAND_TOTAL = re.compile(r"\W*(1[2-9]|2\d|BUST(ED)?)\W*", re.IGNORECASE)
_BETWEEN_HANDS = re.compile(r"\||\]\s*,?\s*\[")
_QUOTED_HANDS = re.compile(r"""\[\s*['"]\w+ [\w ]+['"]\s*,""")  # As in ["8 3", "8 K"]
_WORDS = dict(zip(map(str.upper, ACTION_NAMES), LETTERS, strict=True))
_WORDS |= {"INSURE": INSURE, "DECLINE": DECLINE}
_ACTIONS = re.compile(f"[{LETTERS}{INSURE}{DECLINE}]+")
_NO_CARD = ("", "0", "na", "nan")
_LONGEST_FIELD = 1000
_ROW_OF_TOTALS = re.compile(r"\W*(grand |sub)?(totals?|sum|average|mean)\b", re.IGNORECASE)

_remembered = lru_cache(maxsize=2**15)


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
    named_dealer: Coded[bytes]  # With their faces and suits, as places in `NAMED`
    named_hands: Coded[bytes]


def read_log(
    log: Log,
    columns: Mapping[str, str] | None = None,
    progress: Callable[[float], object] | None = None,
    *,
    needs_hole_card: bool = False,
    stacked: bool = False,
) -> Iterator[Rounds]:
    """Yield a log's rounds. `columns` gives the log's own names, as in `{"net": "profit"}`."""
    of_kind("columns", columns, Mapping | None, "a dict such as {'net': 'profit'}")
    header = Header(columns or {}, stacked=stacked)
    batch = None
    with open_log(log, header) as records:
        parsers = _parsers_for(records.delimiter, needs_hole_card=needs_hole_card)
        for batch in records.batches:
            yield _parse_rounds(batch.lines, *_gather_columns(batch, records, header), parsers)
            if progress:
                progress(records.share_read(batch))
        if batch is None:
            raise InputError("the log is empty: no line with a round follows its header")


def is_file_of(log: Log, path: PathLike) -> bool:
    """Whether the log is read from this file, by name or as the standard input."""
    if not isinstance(log, str | os.PathLike):
        return False
    return is_same_file("/dev/stdin" if is_standard_input(log) else log, path)


def can_be_read_again(log: Log) -> bool:
    if isinstance(log, str | os.PathLike):
        return not is_standard_input(log) and checked_path(log).is_file()
    return not isinstance(log, Iterator)


def _gather_columns(
    batch: Batch, records: Records, header: Header
) -> tuple[_Texts, dict[str, str]]:
    """Return the texts of each column that the batch has, and what the log calls each."""
    texts = dict(zip(records.titles, batch.texts, strict=True))
    texts = {column: cells for column, cells in texts.items() if cells.values != [None]}
    titles = dict(records.titles)
    for column, parts in header.parts.items():
        if present := [texts.pop(part) for part in parts if part in texts]:
            texts.setdefault(column, _join_cards(present))
            titles[column] = header.names[column]
    if "total_bet" in texts and "bet" not in texts:
        warn_of([not_read(titles["total_bet"], "bet")])
    has_all_actions = "actions" in texts and None not in texts["actions"].values
    if has_all_actions or "bet" not in texts:  # A total only serves to infer actions, beside a bet.
        texts.pop("total_bet", None)
    return texts, titles


def _parse_rounds(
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
    return Rounds(
        line=lines,
        dealer=dealer.map(lambda named: tuple(named.translate(_RANK_OF))),
        hands=hands.map(_ranks_by_hand),
        shoe=shoe,
        named_dealer=dealer,
        named_hands=hands,
        **parsed,
    )


def _check_row(line: int, row: dict[str, Any], titles: dict[str, str], parsers: _Parsers) -> None:
    for column, text in row.items():
        try:
            _refuse_long(text or "")
            parsers[column](text)
        except InputError as error:
            has_several_blanks = list(row.values()).count("") > 1
            is_totals = _ROW_OF_TOTALS.match(text) if text else has_several_blanks
            hint = ". If this is a row of totals or units, delete it" if is_totals else ""
            raise InputError(f"line {line}, column {titles[column]!r}: {error}{hint}") from error


def _refuse_long(text: str) -> None:
    if len(text) > _LONGEST_FIELD:
        raise InputError(f"{quoted(text)} is longer than {_LONGEST_FIELD:,} characters")


def _shoes(named: Coded[Any], lines: Sequence[int]) -> Coded[Any]:
    """Give each round that names no shoe one of its own, which its line names."""
    if named.values == [None]:
        return Coded(list(lines), np.arange(len(lines)))
    if None in named.values:
        return coded(shoe or line for shoe, line in zip(named, lines, strict=True))
    return named


def _parsers_for(delimiter: str, *, needs_hole_card: bool) -> dict[str, Callable[[Any], Any]]:
    """Return each column's parser. Between semicolons, a point too may separate thousands."""
    thousands = ",." if delimiter == ";" else ","
    return {
        "dealer": _parse_dealer_with_hole_card if needs_hole_card else _parse_dealer,
        "hands": _parse_hands,
        "actions": _parse_actions,
        "net": lambda text: parse_number(text or "", thousands),
        "bet": partial(_parse_bet, thousands=thousands),
        "shoe": _parse_shoe,
        "total_bet": lambda text: None if text is None else _parse_bet(text, thousands),
    }


def _join_cards(parts: Iterable[Coded[Any]]) -> Coded[str]:
    """Join columns of one card each into a column of hands. A 0 or an empty cell is no card."""

    def card(text: str | None) -> str:
        text = (text or "").strip().removesuffix(".0")  # pandas writes 10.0 in a column with gaps.
        return "" if text.lower() in _NO_CARD else f"{text} "

    hands, *others = (part.map(card) for part in parts)
    for cards in others:
        hands = zipped(hands, cards).map("".join)
    return hands.map(str.strip)


@_remembered
def _parse_dealer(text: str | None) -> bytes:
    """Parse `K 6 A`, or `[10, 6, 11]`."""
    cards, *more = map(_parse_hand, _BETWEEN_HANDS.split(text := text or ""))
    if more or not cards:
        raise InputError(f"the dealer has one hand, such as K 6 A, not {quoted(text)}")
    return cards


def _parse_dealer_with_hole_card(text: str | None) -> bytes:
    if len(cards := _parse_dealer(text)) < 2:
        raise InputError(
            f"{quoted(text or '')} lacks the hole card. "
            "The player sees something of it in this game, so every round must give it"
        )
    return cards


@_remembered
def _parse_hands(text: str | None) -> bytes:
    """Parse `8 3 10|8 K`, or `[[8, 3, 10], [8, 10]]`."""
    if _QUOTED_HANDS.match(text := text or ""):
        raise InputError(f"write several hands as 8 3|8 K or [[8, 3], [8, 10]], not {quoted(text)}")
    hands = list(map(_parse_hand, _BETWEEN_HANDS.split(text)))
    if not all(hands) or len(cards := NEXT_HAND.join(hands)) < 2:
        raise InputError(f"the player has two cards or more, such as 10 6, not {quoted(text)}")
    return cards


@_remembered
def _parse_actions(text: str | None) -> tuple[str, ...] | None:
    """Parse `PD|S`, or `[['P', 'D'], ['S']]`, into each hand's letters."""
    return None if text is None else tuple(map(_parse_letters, _BETWEEN_HANDS.split(text)))


def _parse_bet(text: str | None, thousands: str) -> float:
    """Parse a bet, which is 1 if the log gives none. `thousands` are the marks that may group."""
    bet = 1.0 if text is None else parse_number(text, ambiguous=thousands)
    if bet < 0:
        raise InputError(f"a bet cannot be {bet:g}")
    return bet


def _parse_shoe(text: str | None) -> str | None:
    if (name := text and text.strip()) == "":
        raise InputError("an empty cell names no shoe")
    return name


@_remembered
def _parse_letters(text: str) -> str:
    words: list[str] = re.findall(r"[^\s,;-]+", text.translate(_NO_BRACKETS).upper())
    for word in words:
        if word not in _WORDS and not _ACTIONS.fullmatch(word):
            raise InputError(
                f"{quoted(word)} is not an action: write S, H, D, P (split), R (surrender), "
                "I (insure) or N (decline)"
            )
    return "".join(_WORDS.get(word, word) for word in words)


def _parse_hand(text: str) -> bytes:
    if "{" in text:
        raise InputError(
            f"{quoted(text)} holds an object: give the path to its cards, "
            "as in --column dealer=dealer.cards"
        )
    return b"".join(map(_parse_word, text.translate(_NO_BRACKETS).split()))


@_remembered
def _ranks_by_hand(named: bytes) -> tuple[Cards, ...]:
    return tuple(map(tuple, named.translate(_RANK_OF).split(NEXT_HAND)))


@_remembered
def _parse_word(word: str) -> bytes:
    if _HAND_TOTAL.fullmatch(word):
        raise InputError(
            f"{quoted(word)} is not a card. A total, even with the upcard, is not enough: "
            "give every card of the hand"
        )
    try:
        parse_cards(word)
    except InputError:
        raise InputError(
            f"{quoted(word)} is not a card: write 2 to 10, T, J, Q, K or A, as in K 6 or Kh 6s"
        ) from None
    return bytes(_place(*card) for card in _FACE_AND_SUIT.findall(word.upper()))


@lru_cache(maxsize=256)
def _place(face: str, suit: str) -> int:
    face = _FACES_TYPED.get(face, face)
    return NAMED.index(parse_real_cards(face + suit)[0] if suit else Card(face, ""))
