"""Tags for real cards, and the labels by which groups of cards are typed and shown.

A label is a face, suits, or both: `Q`, `♥`, `Qh` or `Q♠♦♣`. A bare `10` is every card that counts
ten, and a narrower label overrides a wider one.
"""

import re
from collections.abc import Hashable, Mapping, Sequence
from itertools import groupby
from typing import Any

import numpy as np

from ..counting.systems import CountingSystem, checked_points
from ..errors import InputError, of_kind
from ..game.cards import RANK_NAMES, ace_first, as_pandas
from ..game.real_cards import FACES, PACK, SUIT_LETTERS, SUITS, Card, parse_real_cards

Tags = str | Sequence[float] | Mapping[str, float]

_LISTS = {len(labels): labels for labels in (ace_first(RANK_NAMES), ace_first(FACES), SUITS)}
_LABEL = re.compile(rf"(10|[2-9TJQKA])?([{SUITS}{SUIT_LETTERS.upper()}]*)")
_FORMS = (
    "tags are 10 numbers for A,2,...,9,T, 13 for A,2,...,K, 4 for spades, hearts, diamonds and "
    "clubs, or labelled, as in A=1,10=-2,Qh=-6"
)


def checked_tags(tags: Tags) -> np.ndarray:
    """Return each real card's tag. A card that no label covers counts 0."""
    groups = [(_cards_labelled(str(label)), tag) for label, tag in _labelled(tags)]
    if len({frozenset(cards) for cards, _ in groups}) < len(groups):
        raise InputError("the tags name the same cards twice: give each label once")
    by_card: dict[Card, Any] = dict.fromkeys(PACK, 0.0)
    for cards, tag in sorted(groups, key=lambda group: -len(group[0])):
        by_card |= dict.fromkeys(cards, tag)
    return np.array(checked_points(by_card.values()))


def _labelled(tags: Any) -> list[tuple[Any, Any]]:
    """Turn tags in any of their forms into pairs of a label and a tag."""
    tags = _parse_tags(tags) if isinstance(tags, str) else as_pandas(tags)
    if hasattr(tags, "items"):
        return list(tags.items())
    of_kind("tags", tags, list | tuple | np.ndarray, "a list, a dict or a system's name")
    if len(tags) and all(isinstance(tag, tuple) for tag in tags):
        return list(tags)
    if len(tags) not in _LISTS:
        raise InputError(f"{_FORMS}, but these are {len(tags)}")
    return list(zip(_LISTS[len(tags)], tags, strict=True))


def _parse_tags(typed: str) -> Sequence[Any]:
    """Parse typed tags into numbers, or into pairs of a label and a number."""
    if "=" not in typed and typed[:1].isalpha():
        return CountingSystem(typed).tags
    text = typed.replace("\N{MINUS SIGN}", "-").replace("\ufe0f", "")  # U+FE0F ends an emoji suit.
    text = re.sub(r"\s*=\s*", "=", text)
    words = text.replace(",", " ").split()
    try:
        if "=" not in text:
            return [float(word) for word in words]
        return [(label, float(tag)) for label, tag in (word.split("=") for word in words)]
    except ValueError:
        raise InputError(f"{_FORMS}, not {typed!r}") from None


def _cards_labelled(label: str) -> list[Card]:
    match = _LABEL.fullmatch(label.upper())
    if not (label and match):
        raise InputError(f"{label!r} is no label for cards, as Q, h and Qh are")
    face, suits = match.groups()
    if not face:
        faces = FACES
    elif face in ("10", "T") and not suits:
        faces = "TJQK"
    else:
        faces = [face]
    return parse_real_cards(" ".join(face + suit for face in faces for suit in suits or SUITS))


def group_alike(values: Mapping[Card, Hashable]) -> dict[str, Card]:
    """Group the cards of equal value, and return each group's label with one of its cards.

    Groups are whole suits if that will do, and else ranks, faces or single cards.
    """
    cards = sorted(values, key=lambda card: card.face != "A")  # Aces first

    def are_alike(group: Sequence[Card]) -> bool:
        return len({values[card] for card in group}) <= 1

    if are_alike(cards):
        return {"Any": cards[0]}
    by_suit = {suit: [card for card in cards if card.suit == suit] for suit in SUITS}
    if all(map(are_alike, by_suit.values())):
        return {suit: group[0] for suit, group in by_suit.items() if group}
    groups = {}
    for rank, run in groupby(cards, lambda card: card.rank):
        of_rank = list(run)
        if are_alike(of_rank):
            groups[RANK_NAMES[rank]] = of_rank[0]
            continue
        for face, of_face in groupby(of_rank, lambda card: card.face):
            equals: dict[Hashable, list[Card]] = {}
            for card in of_face:
                equals.setdefault(values[card], []).append(card)
            for group in equals.values():
                suits = "".join(card.suit for card in group) if len(equals) > 1 else ""
                groups[face + suits] = group[0]
    return groups
