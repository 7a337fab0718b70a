"""The columns of a log of play, and what the text in each means.

A long log says the same few things again and again, so each text is parsed once and remembered.
A text is None where the log has no such column, or a line of JSON no such key.
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import lru_cache, partial, reduce
from typing import Any

from ..errors import InputError, one_of
from ..game.actions import ACTION_NAMES, LETTERS
from .coded import Coded, zipped
from .headers import LOG, Header, plain
from .log_cards import NEXT_HAND, NO_BRACKETS, named_cards
from .records import Require, parse_number
from .text import quoted

INSURE, DECLINE = "I", "N"

REQUIRED = ("dealer", "hands", "net")

_BETWEEN_HANDS = re.compile(r"\||\]\s*,?\s*\[")
_QUOTED_HANDS = re.compile(r"""\[\s*['"]\w+ [\w ]+['"]\s*,""")  # As in ["8 3", "8 K"]
_WORDS = dict(zip(map(str.upper, ACTION_NAMES), LETTERS, strict=True))
_WORDS |= {"INSURE": INSURE, "DECLINE": DECLINE}
_ACTIONS = re.compile(f"[{LETTERS}{INSURE}{DECLINE}]+")
_STACKED = "This log has the column 'covers', as deal --cover writes: give --stacked for its cards."
_JOINED = "If each card has a column, give --column {0}=card1+card2+card3"
_WANTED = {
    "dealer": f"An upcard and a total are not enough: it needs all the dealer's cards. {_JOINED}",
    "hands": _JOINED,
    "net": "The net is what a round won or lost, below 0 for a loss: an amount paid out is no net",
}
_NO_CARD = ("", "0", "na", "nan")

_remembered = lru_cache(maxsize=2**15)


def log_header(renamed: Mapping[str, str], *, stacked: bool) -> tuple[Header, Require]:
    """The columns of a log once the user has `renamed` some, and the check that they are there."""
    for column in renamed:
        one_of("a column to rename", column, LOG.spellings)
    joined = joined_columns(renamed)
    names = {column: str(name) for column, name in renamed.items()}
    for parts in joined.values():
        names |= parts

    def require(present: Collection[str]) -> None:
        for column in (*renamed, *REQUIRED):
            missing = [part for part in joined.get(column, [column]) if part not in present]
            if missing and column not in present:
                wanted = "" if column in renamed else f". {_WANTED[column].format(column)}"
                raise InputError(
                    f"there is no column {quoted(names.get(missing[0], column))}. A log has "
                    f"{', '.join(REQUIRED)}; for another name, or a path in JSON such as "
                    f"final.{column}, give --column {column}=NAME{wanted}"
                )

    patterns = {column: re.escape(plain(name)) for column, name in names.items()}
    if len(set(patterns.values())) < len(patterns):
        raise InputError("--column names one of the log's columns twice")
    paths = [name for name in names.values() if "." in name]
    spellings = patterns | LOG.spellings | patterns  # The user's names are tried first.
    return Header(spellings, paths, None if stacked else {"covers": _STACKED}), require


def joined_columns(renamed: Mapping[str, str]) -> dict[str, dict[str, str]]:
    """The parts of each hand named as `card1+card2`, as `{"hands 1": "card1", ...}`."""
    joined = {}
    for column in ("dealer", "hands"):
        names = str(renamed.get(column, "")).split("+")
        if len(names) > 1 and all(map(str.strip, names)):
            joined[column] = {f"{column} {n}": name.strip() for n, name in enumerate(names, 1)}
    return joined


def join_cards(parts: Iterable[Coded[Any]]) -> Coded[str]:
    """Join columns of one card each into a column of hands. A 0 or an empty cell is no card."""

    def card(text: str | None) -> str:
        text = (text or "").strip().removesuffix(".0")  # pandas writes 10.0 in a column with gaps.
        return "" if text.lower() in _NO_CARD else f"{text} "

    cards = (part.map(card) for part in parts)
    return reduce(lambda held, drawn: zipped(held, drawn).map("".join), cards).map(str.strip)


@_remembered
def parse_dealer(text: str | None) -> bytes:
    """`K 6 A`, or `[10, 6, 11]`."""
    cards, *more = map(named_cards, _BETWEEN_HANDS.split(text := text or ""))
    if more or not cards:
        raise InputError(f"the dealer has one hand, such as K 6 A, not {quoted(text)}")
    return cards


def parse_dealer_with_hole_card(text: str | None) -> bytes:
    if len(cards := parse_dealer(text)) < 2:
        raise InputError(
            f"{quoted(text or '')} lacks the hole card. "
            "The player sees something of it in this game, so every round must give it"
        )
    return cards


@_remembered
def parse_hands(text: str | None) -> bytes:
    """`8 3 10|8 K`, or `[[8, 3, 10], [8, 10]]`."""
    if _QUOTED_HANDS.match(text := text or ""):
        raise InputError(f"write several hands as 8 3|8 K or [[8, 3], [8, 10]], not {quoted(text)}")
    hands = list(map(named_cards, _BETWEEN_HANDS.split(text)))
    if not all(hands) or len(cards := NEXT_HAND.join(hands)) < 2:
        raise InputError(f"the player has two cards or more, such as 10 6, not {quoted(text)}")
    return cards


@_remembered
def parse_actions(text: str | None) -> tuple[str, ...] | None:
    """`PD|S`, or `[['P', 'D'], ['S']]`, as each hand's letters."""
    return None if text is None else tuple(map(_letters, _BETWEEN_HANDS.split(text)))


def parse_bet(text: str | None, doubtful: str) -> float:
    if (bet := 1.0 if text is None else parse_number(text, doubtful)) < 0:
        raise InputError(f"a bet cannot be {bet:g}")
    return bet


def parse_shoe(text: str | None) -> str | None:
    if (name := text and text.strip()) == "":
        raise InputError("an empty cell names no shoe")
    return name


def parsers_for(delimiter: str, *, needs_hole_card: bool) -> dict[str, Callable[[Any], Any]]:
    """Where semicolons separate the fields, a point too may separate thousands."""
    thousands = ",." if delimiter == ";" else ","
    return {
        "dealer": parse_dealer_with_hole_card if needs_hole_card else parse_dealer,
        "hands": parse_hands,
        "actions": parse_actions,
        "net": lambda text: parse_number(text or "", thousands),
        "bet": partial(parse_bet, doubtful=thousands),
        "shoe": parse_shoe,
        "total_bet": lambda text: None if text is None else parse_bet(text, thousands),
    }


@_remembered
def _letters(text: str) -> str:
    words: list[str] = re.findall(r"[^\s,;-]+", text.translate(NO_BRACKETS).upper())
    for word in words:
        if word not in _WORDS and not _ACTIONS.fullmatch(word):
            raise InputError(
                f"{quoted(word)} is not an action: write S, H, D, P (split), R (surrender), "
                "I (insure) or N (decline)"
            )
    return "".join(_WORDS.get(word, word) for word in words)
