"""Two kernels that look for what the ranks of single cards cannot show.

**Faces and suits,** where a log gives them. In a fair shoe, a ten-valued card is as likely to be
any of those that are left, and a card of one face to be any of that face. So their *surprises*,
each what came less its chance, sum to martingales of their own, whatever the ranks did.

**Repeats,** such as a generator with few seeds deals. Each round ends a *run*: as few rounds as
have together a chance under 2⁻⁸⁰, which is five or six. So fair cards match a given earlier run
with a chance under 2⁻⁸⁰, whatever came before. A log of n rounds has under n²/2 pairs of runs, so a
repeat's chance is under n²/2⁸¹.

A run is remembered by a 64-bit hash, in a slot that another hash picks, until a later run takes the
slot. That keeps memory flat, and adds a chance of 2⁻⁶⁴ a round that two runs are confused.
"""

from typing import NamedTuple

import numpy as np

from ...tables.auditing.log import NAMED, NEXT_HAND
from ...tables.game.real_cards import FACES, PACK, SUITS, real_counts
from ...tables.game.rules import Rules, is_infinite
from ..runtime.jit import inline, kernel
from .ranks import LAST_CARDS, NO_CARD, SUMS, add_event

_TEN, _ACE = FACES.index("10"), FACES.index("A")
TEN_VALUED = FACES[_TEN:_ACE]

_SUIT_COUNT = len(SUITS)
_REAL_CARDS = len(PACK)
_NAMED_CARDS = len(NAMED)
_NEXT_HAND = NEXT_HAND[0]

RARE_RUN = 2.0**-80
LONGEST_RUN = 16  # Rounds. Cards that need more are too alike to be tested.
REPEATS_FOUND = np.dtype([(name, np.int64) for name in ("runs", "repeats", "line", "earlier_line")])

_SLOT_BITS = 19
_SLOT = np.dtype([("run", np.uint64), ("line", np.int64)])
_TO_SLOT = np.uint64(64 - _SLOT_BITS)
_HALF_WORD = np.uint64(32)
# Odd numbers with well-mixed bits, from SplitMix64
_FOR_RUN = np.uint64(0xBF58476D1CE4E5B9)
_FOR_SLOT = np.uint64(0x94D049BB133111EB)


class Pack(NamedTuple):
    """A shoe of real cards, and the sums of their surprises.

    Counts have an item for each of `NAMED`: the real cards, and then each face in any suit.
    """

    reads_as: np.ndarray  # [named card]: itself, or a ten-spot if the log does not tell faces apart
    full: np.ndarray
    left: np.ndarray
    taken: int  # What dealing a card takes out: 1, or 0 from an infinite shoe
    size: np.ndarray  # One number: the cards left
    by_face: np.ndarray  # [ten-valued face], of SUMS
    by_card: np.ndarray  # [face, suit], of SUMS


def new_pack(rules: Rules, *, has_faces: bool) -> Pack:
    """Fill a shoe. A log that names only one of 10, J, Q and K is taken to mean any by it."""
    merged = () if has_faces else TEN_VALUED
    meant = [card._replace(face="10") if card.face in merged else card for card in NAMED]
    reads_as = np.array(list(map(NAMED.index, meant)))
    cards = np.bincount(reads_as[:_REAL_CARDS], real_counts(rules), _REAL_CARDS).astype(np.int64)
    full = np.r_[cards, cards.reshape(len(FACES), _SUIT_COUNT).sum(axis=1)]
    return Pack(
        reads_as,
        full,
        left=full.copy(),
        taken=0 if is_infinite(rules) else 1,
        size=np.array([cards.sum()]),
        by_face=np.zeros(len(TEN_VALUED), SUMS),
        by_card=np.zeros((len(FACES), _SUIT_COUNT), SUMS),
    )


class CardsByRound(NamedTuple):
    """A round's cards are `cards[starts[round] : ends[round]]`."""

    cards: np.ndarray
    starts: np.ndarray
    ends: np.ndarray

    @classmethod
    def of(cls, named: list[bytes], codes: np.ndarray) -> "CardsByRound":
        edges = np.r_[0, np.fromiter(map(len, named), np.int64).cumsum()]
        return cls(np.frombuffer(b"".join(named), np.uint8), edges[codes], edges[codes + 1])


@kernel
def follow_faces(
    hands: CardsByRound,
    dealer: CardsByRound,
    shuffled: np.ndarray,
    pack: Pack,
    overdealt: np.ndarray,
) -> None:
    """Add rounds to the pack's sums. `overdealt[round]` gets any card that the shoe lacked."""
    for row in range(len(shuffled)):
        if shuffled[row]:
            _shuffle(pack)
        for side in (hands, dealer):
            for card in side.cards[side.starts[row] : side.ends[row]]:
                if card != _NEXT_HAND and pack.size[0] > LAST_CARDS:
                    lacked = _see(int(pack.reads_as[card]), pack)
                    overdealt[row] = max(overdealt[row], lacked)  # NO_CARD is below any card.
        if pack.size[0] <= LAST_CARDS:  # The round may have gone on with the discards.
            overdealt[row] = NO_CARD


@inline
def _shuffle(pack: Pack) -> None:
    pack.size[0] = 0
    for card in range(_NAMED_CARDS):
        pack.left[card] = pack.full[card]
    for card in range(_REAL_CARDS):
        pack.size[0] += pack.full[card]


@inline
def _see(card: int, pack: Pack) -> int:
    """Enter a card and take it out. Return it, or its face, if the shoe lacked that."""
    face = card // _SUIT_COUNT if card < _REAL_CARDS else card - _REAL_CARDS
    if _TEN <= face < _ACE:
        _score(pack.by_face, face - _TEN, pack.left[_REAL_CARDS + _TEN : _REAL_CARDS + _ACE])
    lacked = NO_CARD
    if card < _REAL_CARDS:
        by_suit = pack.left[face * _SUIT_COUNT : (face + 1) * _SUIT_COUNT]
        _score(pack.by_card[face], card % _SUIT_COUNT, by_suit)
        lacked = _take(card, pack)
    pack.size[0] -= pack.taken
    return max(lacked, _take(_REAL_CARDS + face, pack))


@inline
def _score(sums: np.ndarray, seen: int, left: np.ndarray) -> None:
    """Score a card of the kind `seen`, when `left[kind]` of each kind could have come."""
    total = 0
    for count in left:
        total += count
    if total:
        for kind in range(len(left)):
            add_event(sums[kind], kind == seen, left[kind] / total)


@inline
def _take(card: int, pack: Pack) -> int:
    """Take a card out and return NO_CARD, or return the card if none was left."""
    if not pack.left[card]:
        return card
    pack.left[card] -= pack.taken
    return NO_CARD


def new_slots() -> np.ndarray:
    return np.zeros(2**_SLOT_BITS, _SLOT)


@kernel
def find_repeats(
    rounds: np.ndarray, lines: np.ndarray, slots: np.ndarray, totals: np.ndarray
) -> None:
    """Look up the run that ends at each line, and add to `totals`, a record of `REPEATS_FOUND`.

    `rounds`, of `FOLLOWED`, starts with a few that came before those lines.
    """
    total = totals[0]
    for row in range(len(lines)):
        run_hash, slot_hash, chance = _hash_run(rounds, len(rounds) - len(lines) + row)
        if chance > RARE_RUN:
            continue
        slot = slots[slot_hash >> _TO_SLOT]
        total.runs += 1
        if slot.run != run_hash:
            slot.run = run_hash
            slot.line = lines[row]
            continue
        if not total.repeats:
            total.line = lines[row]
            total.earlier_line = slot.line
        total.repeats += 1


@inline
def _hash_run(rounds: np.ndarray, end: int) -> tuple[np.uint64, np.uint64, float]:
    """Return the two hashes of the run that ends with this round, and its chance."""
    # Any start will do, so each borrows the other's multiplier.
    run_hash = _FOR_SLOT
    slot_hash = _FOR_RUN
    chance = 1.0
    for row in range(end, max(-1, end - LONGEST_RUN), -1):
        run_hash = _mix(run_hash, rounds[row].cards, _FOR_RUN)
        slot_hash = _mix(slot_hash, rounds[row].cards, _FOR_SLOT)
        chance *= rounds[row].chance
        if chance <= RARE_RUN:
            break
    return run_hash, slot_hash, chance


@inline
def _mix(so_far: np.uint64, cards: np.uint64, multiplier: np.uint64) -> np.uint64:
    product = (so_far ^ cards) * multiplier
    return (product ^ (product >> _HALF_WORD)) * multiplier
