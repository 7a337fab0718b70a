"""Faces and suits, where a log gives them.

In a fair shoe, a ten-valued card is as likely to be any of those that are left, and a card of one
face to be any of that face. So the surprises of faces and suits are martingales of their own,
whatever the ranks did. A log that names only one of 10, J, Q and K is taken to mean any by it.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...sim.runtime.jit import inline, kernel
from ...tables.auditing.kinds import FACE_CARDS, SUITED_CARDS
from ...tables.auditing.log import Rounds
from ...tables.auditing.log_fields import NAMED, NEXT_HAND
from ...tables.game.real_cards import FACES, PACK, SUITS, Card, real_counts
from ...tables.game.rules import Rules, is_infinite
from .fairness import SUMS, Pattern, add_event, figures, furthest, pattern
from .player import NO_CARD, Breach, Fault
from .shoe import LAST_CARDS

_TEN, _ACE = FACES.index("10"), FACES.index("A")  # The ten-valued faces are from one to the other.
_SUITS, _FACES, _PACK, _NAMED = len(SUITS), len(FACES), len(PACK), len(NAMED)
_FACE_NAMES = ("ten-spots", "jacks", "queens", "kings")
_SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")

_FACE_OF = np.array([FACES.index(card.face) for card in NAMED])


class Pack(NamedTuple):
    """Counts have an item for each of `NAMED`: the real cards, and then each face in any suit."""

    reads_as: np.ndarray  # [named card]: itself, or a ten-spot if the log does not tell faces apart
    full: np.ndarray
    left: np.ndarray
    taken: int  # What dealing a card takes out: 1, or 0 from an infinite shoe
    size: np.ndarray  # One number: the cards left
    by_face: np.ndarray  # [ten-valued face], of SUMS
    by_card: np.ndarray  # [face, suit], of SUMS


class Faces:
    def __init__(self, rules: Rules) -> None:
        self._rules, self._pack = rules, _new_pack(rules, has_faces=False)
        self._is_named = np.zeros(_NAMED + 1, bool)

    def add(self, rounds: Rounds, shuffled: np.ndarray) -> dict[int, Fault]:
        """The rounds that have a card too many."""
        had_faces, both = self._has_faces, (rounds.named_hands, rounds.named_dealer)
        for named in both:
            self._is_named[np.frombuffer(b"".join(named.values), np.uint8)] = True
        if self._rules.shoe is not None or not (self._has_faces or self._has_suits):
            return {}  # A shoe of ranks has no faces or suits to hold them to.
        if self._has_faces and not had_faces:
            self._pack = _new_pack(self._rules, has_faces=True)
        hands, dealer = (_Joined.of(named.values, named.codes) for named in both)
        overdealt = np.full(len(shuffled), NO_CARD)
        follow_faces(hands, dealer, np.ascontiguousarray(shuffled), self._pack, overdealt)
        faulty = np.flatnonzero(overdealt != NO_CARD).tolist()
        return {place: self._too_many(overdealt[place]) for place in faulty}

    def judge(self) -> Iterator[Pattern]:
        by_face, by_card = figures(self._pack.by_face), figures(self._pack.by_card)
        if self._has_faces and by_face.any():
            for name, sums in zip(_FACE_NAMES, by_face, strict=True):
                yield pattern(FACE_CARDS, name, f"{name} came {{}} times", sums)
        if by_card.any():
            for name, sums in zip(_SUIT_NAMES, by_card.sum(axis=0), strict=True):
                yield pattern(SUITED_CARDS, name, f"{name} came {{}} times", sums)
            each = by_card.reshape(_PACK, -1)
            card = furthest(each, _PACK)
            words = f"{self._name(PACK[card])} came {{}} times"
            yield pattern(SUITED_CARDS, "each card", words, each[card], choices=_PACK)

    @property
    def _has_faces(self) -> bool:
        faces = set(_FACE_OF[self._is_named[:_NAMED]].tolist())
        return len(faces.intersection(range(_TEN, _ACE))) > 1

    @property
    def _has_suits(self) -> bool:
        return bool(self._is_named[:_PACK].any())

    def _name(self, card: Card) -> str:
        face = "ten-valued cards" if card.face == "10" and not self._has_faces else card.face
        return (
            f"the {face} of {_SUIT_NAMES[SUITS.index(card.suit)]}" if card.suit else f"face {face}"
        )

    def _too_many(self, card: int) -> Fault:
        held = f"{self._pack.full[card]} of {self._name(NAMED[card])}"
        return Fault(
            Breach.OVERDEALT, f"the shoe holds {held}, and all had been dealt since the shuffle"
        )


def _new_pack(rules: Rules, *, has_faces: bool) -> Pack:
    tens = () if has_faces else FACES[_TEN:_ACE]
    meant = [card._replace(face="10") if card.face in tens else card for card in NAMED]
    reads_as = np.array(list(map(NAMED.index, meant)))
    cards = np.bincount(reads_as[:_PACK], real_counts(rules), _PACK).astype(np.int64)
    full = np.r_[cards, cards.reshape(_FACES, _SUITS).sum(axis=1)]
    sums = np.zeros(len(_FACE_NAMES), SUMS), np.zeros((_FACES, _SUITS), SUMS)
    taken = 0 if is_infinite(rules) else 1
    return Pack(reads_as, full, full.copy(), taken, np.array([cards.sum()]), *sums)


class _Joined(NamedTuple):
    """A round's cards are `cards[starts[round] : ends[round]]`."""

    cards: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, named: list[bytes], codes: np.ndarray) -> "_Joined":
        edges = np.r_[0, np.fromiter(map(len, named), np.int64).cumsum()]
        return cls(np.frombuffer(b"".join(named), np.uint8), edges[codes], edges[codes + 1])


_NEXT_HAND = NEXT_HAND[0]


@kernel
def follow_faces(
    hands: _Joined, dealer: _Joined, shuffled: np.ndarray, pack: Pack, overdealt: np.ndarray
) -> None:
    """Add rounds to the pack's sums. `overdealt[round]` gets any card that the shoe lacked."""
    for place in range(len(shuffled)):
        if shuffled[place]:
            _shuffle(pack)
        for own in (hands, dealer):
            for card in own.cards[own.starts[place] : own.ends[place]]:
                if card != _NEXT_HAND and pack.size[0] > LAST_CARDS:
                    lacked = _see(int(pack.reads_as[card]), pack)
                    overdealt[place] = max(overdealt[place], lacked)
        if pack.size[0] <= LAST_CARDS:  # The round may have gone on with the discards.
            overdealt[place] = NO_CARD


@inline
def _shuffle(pack: Pack) -> None:
    pack.size[0] = 0
    for card in range(_NAMED):
        pack.left[card] = pack.full[card]
        pack.size[0] += pack.full[card] * (card < _PACK)


@inline
def _see(card: int, pack: Pack) -> int:
    """Enter a card and take it out. Returns it, or its face, if the shoe lacked that."""
    face = card // _SUITS if card < _PACK else card - _PACK
    if _TEN <= face < _ACE:
        _weigh(pack.by_face, face - _TEN, pack.left[_PACK + _TEN : _PACK + _ACE])
    lacked = NO_CARD
    if card < _PACK:
        _weigh(pack.by_card[face], card % _SUITS, pack.left[face * _SUITS : (face + 1) * _SUITS])
        lacked = _take(card, pack)
    pack.size[0] -= pack.taken
    return max(lacked, _take(_PACK + face, pack))


@inline
def _weigh(sums: np.ndarray, seen: int, left: np.ndarray) -> None:
    """The card was one of a few kinds, of which so many were `left`."""
    total = 0
    for count in left:
        total += count
    if total:
        for kind in range(len(left)):
            add_event(sums, kind, kind == seen, left[kind] / total)


@inline
def _take(card: int, pack: Pack) -> int:
    if not pack.left[card]:
        return card
    pack.left[card] -= pack.taken
    return NO_CARD
