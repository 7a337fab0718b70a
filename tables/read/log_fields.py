"""What the text in each of a log's columns means.

A long log says the same few things again and again, so each text is parsed once and remembered.
A text is None where the log has no such column, or a line of JSON no such key.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import Any

from ..errors import InputError
from ..game.actions import ACTION_NAMES, LETTERS
from .coded import Coded, zipped
from .log_cards import NEXT_HAND, NO_BRACKETS, named_cards
from .records import parse_number
from .text import quoted

INSURE, DECLINE = "I", "N"

_BETWEEN_HANDS = re.compile(r"\||\]\s*,?\s*\[")
_QUOTED_HANDS = re.compile(r"""\[\s*['"]\w+ [\w ]+['"]\s*,""")  # As in ["8 3", "8 K"]
_WORDS = dict(zip(map(str.upper, ACTION_NAMES), LETTERS, strict=True))
_WORDS |= {"INSURE": INSURE, "DECLINE": DECLINE}
_ACTIONS = re.compile(f"[{LETTERS}{INSURE}{DECLINE}]+")
_NO_CARD = ("", "0", "na", "nan")

_remembered = lru_cache(maxsize=2**15)


def join_cards(parts: Iterable[Coded[Any]]) -> Coded[str]:
    """Join columns of one card each into a column of hands. A 0 or an empty cell is no card."""

    def card(text: str | None) -> str:
        text = (text or "").strip().removesuffix(".0")  # pandas writes 10.0 in a column with gaps.
        return "" if text.lower() in _NO_CARD else f"{text} "

    hands, *others = (part.map(card) for part in parts)
    for cards in others:
        hands = zipped(hands, cards).map("".join)
    return hands.map(str.strip)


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
