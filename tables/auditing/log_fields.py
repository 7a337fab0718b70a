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
from ..game.cards import Cards, parse_cards
from ..game.real_cards import FACES, PACK, Card, parse_real_cards
from ..read.text import quoted
from .record_batches import Coded, zipped
from .records import parse_number

# Cards as a log names them: each with its face, and with its suit if the log gives one.
#
# A card is a byte, which is its place in `NAMED`, so that the kernels can read many joined
# together.

NAMED = (*PACK, *(Card(face, "") for face in FACES))
NEXT_HAND = bytes([len(NAMED)])  # It stands between the hands of a split.
NO_BRACKETS = str.maketrans(dict.fromkeys("[]()'\"", " "))

_RANK_OF = bytes(card.rank for card in NAMED).ljust(256, NEXT_HAND)
_FACE_AND_SUIT = re.compile(r"(ACE|1[01]?|[2-9TJQKA])([^\s,;+/\dTJQKA\ufe0f-]?)")
_FACES_TYPED = {"T": "10", "1": "A", "11": "A", "ACE": "A"}
_TOTAL = re.compile(r"\W*(1[2-9]|2\d|BUST(ED)?)\W*", re.IGNORECASE)


def named_cards(text: str) -> bytes:
    """Those of one hand."""
    if "{" in text:
        raise InputError(
            f"{quoted(text)} holds an object: give the path to its cards, "
            "as in --column dealer=dealer.cards"
        )
    return b"".join(map(_named_in_word, text.translate(NO_BRACKETS).split()))


def ranks_of(named: bytes) -> Cards:
    return tuple(named.translate(_RANK_OF))


@lru_cache(maxsize=2**15)
def ranks_by_hand(named: bytes) -> tuple[Cards, ...]:
    return tuple(map(tuple, named.translate(_RANK_OF).split(NEXT_HAND)))


@lru_cache(maxsize=2**15)
def _named_in_word(word: str) -> bytes:
    if _TOTAL.fullmatch(word):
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


# What the text in each of a log's columns means.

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
