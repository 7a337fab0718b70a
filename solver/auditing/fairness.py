"""Were the cards fair? Tests that hold for a log of any length, however it came to end.

Let S be a sum of surprises, and W a third of their squares plus two thirds of their variances.
Since exp(x - x²/6) ≤ 1 + x + x²/3 for every x, the mean of exp(λS - λ²W/2) is at most 1 for every
λ. So is that of its average over a normal λ of variance 1/ρ, which is

    evidence = sqrt(ρ / (ρ + W)) exp(S² / 2(ρ + W))

By Markov's inequality a fair shoe gives evidence of k or more at most once in k logs. No normal
approximation is made. Each test has a share of the rate of false alarms, and one that takes the
furthest of many sums divides its share among all those that it might have taken.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np

from ...sim.auditing.patterns import (
    LONGEST_RUN,
    RARE_RUN,
    REPEATS_FOUND,
    TEN_VALUED,
    CardsByRound,
    find_repeats,
    follow_faces,
    new_pack,
    new_slots,
)
from ...sim.auditing.ranks import BUSTS, FOLLOWED, NO_CARD, SUMS, Pair, Role
from ...tables.auditing.kinds import BIG_BETS, CLUMPS, FACE_CARDS, REPEATS, SUITED_CARDS
from ...tables.auditing.log import NAMED, Rounds
from ...tables.game.real_cards import PACK, SUITS, Card
from ...tables.game.rules import Rules
from .player import Fault, dealt_too_often

FALSE_ALARMS = 1e-3
TESTS = 106  # 72 by role and measure, 20 of clumps, 4 of big bets, 9 of real cards and 1 of repeats
# Each test has one share of the false alarms. Two get more, since a cheat is likeliest there: the
# dealer's busts in all rounds, and on big bets.
BUST_SHARES = 48
SHARES = TESTS + 2 * (BUST_SHARES - 1)

_RHO = 10.0  # The tests are keenest where W is some tens of times this, and fade slowly beyond.

_HASH_COLLISION = 2.0**-64  # The chance that two runs of rounds are confused

_PAIR_NAMES = (
    "the first card and the upcard",
    "the upcard and the second card",
    "a player's draw and the player's card before it",
    "a dealer's draw and the card before it",
    "the second card and the hole card",
    "the hole card and the player's first draw",
    "a round's last card and the next round's first",
    "the player's first two cards",
    "the upcard and the hole card",
    "cards that came one after the other",
)
_POOLED = slice(Pair.DEALER_DRAW + 1)  # No card is scored by two of these, so their sums add up.
_LIKENESSES = {"value": "had the same value", "height": "were both low, middling or high"}

_FACE_NAMES = ("ten-spots", "jacks", "queens", "kings")
_SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")

_OCTAVES = 64  # Bets are told apart from 2⁻³² to 2³²,
_SIZES = 8 * _OCTAVES  # in steps of 9%.
_BY_SIZE = {"luck": "the cards' luck was {} bets", "dealer's busts": "the dealer bust {} times"}
_WEIGHTED = {
    "luck": "weighted by the bets, the cards' luck was {}",
    "dealer's busts": "weighted by the bets, the dealer's busts came to {}",
}
_BET_SHARES = {"luck": 1, "dealer's busts": BUST_SHARES}
_POWERS = np.array([0, 1, 1, 2])  # Of the bet, by which each field of SUMS is weighted


class Pattern(NamedTuple):
    """A test of something other than one role's ranks, luck or busts."""

    kind: str
    name: str
    finding: str  # In words
    observed: float
    expected: float
    allowed: float
    p_value: float


def judge_roles(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Test each [role, measure] of a ledger's sums, and add a last role for all cards together."""
    by_role = _as_floats(sums)
    by_role = np.vstack([by_role, by_role.sum(axis=0, keepdims=True)])
    shares = np.ones(by_role.shape[:-1])
    shares[Role.DEALER_DRAWS, BUSTS] = BUST_SHARES
    return _judge(by_role, choices=1 / shares)


def judge_clumps(pairs: np.ndarray) -> Iterator[Pattern]:
    """Test whether cards are too like their neighbours in the deal, or too unlike them."""
    by_pair = _as_floats(pairs)
    pooled = by_pair[_POOLED].sum(axis=0)
    for name, by_likeness in zip(_PAIR_NAMES, [*by_pair, pooled], strict=True):
        for (likeness, words), sums in zip(_LIKENESSES.items(), by_likeness, strict=True):
            if sums.any():
                yield _test(CLUMPS, f"{name}, by {likeness}", f"{name} {words} {{}} times", sums)


def new_totals(rounds: int) -> np.ndarray:
    """Return [round, luck or the dealer's busts], for `follow_cards` to fill."""
    return np.zeros((rounds, len(_BY_SIZE)), SUMS)


class Bets:
    """Tests whether the cards turn against the player who bets more.

    A bet is placed before its round's cards. So a round's surprises stay a martingale if they are
    weighted by the bet, or kept only when it is large. What counts as large, and the unit of the
    weights, are chosen afterwards from fixed scales, and each test pays for every choice it had.

    Only a tilt against the player fails. A counter who sees cards that the log leaves out, such as
    other seats', has honest luck on big bets.
    """

    def __init__(self) -> None:
        self._so_far = _as_floats(new_totals(1))
        self._by_size = _as_floats(new_totals(_SIZES))
        self._weighted = _as_floats(new_totals(1))[0]
        self._least = np.full(_SIZES, np.inf)  # [size]: its least bet, or inf if none was made
        self._rounds = 0
        self._squares = 0.0  # Of the bets

    def add(self, bets: np.ndarray, codes: np.ndarray, totals: np.ndarray) -> None:
        """Add rounds that bet `bets[codes[round]]`, and ended with the sums `totals[round]`."""
        by_round = np.diff(_as_floats(totals), axis=0, prepend=self._so_far)
        self._so_far = _as_floats(totals)[-1:]
        sums = [np.bincount(codes, field) for field in by_round.reshape(len(codes), -1).T]
        by_bet = np.transpose(sums).reshape(len(bets), len(_BY_SIZE), -1)
        sizes = _place_on_scale(bets, _SIZES)
        np.add.at(self._by_size, sizes, by_bet)
        np.minimum.at(self._least, sizes, bets)
        self._weighted += (by_bet * bets[:, None, None] ** _POWERS).sum(axis=0)
        self._rounds += len(codes)
        self._squares += float(np.bincount(codes) @ bets**2)

    @property
    def vary(self) -> bool:
        return np.isfinite(self._least).sum() > 1

    def judge(self) -> Iterator[Pattern]:
        """Yield the tests, of which there are none if the bets are all of one size."""
        if not self.vary:
            return
        sizes_bet = np.flatnonzero(np.isfinite(self._least))
        large = sizes_bet[1:]  # Any but the smallest may be where large bets begin.
        at_least = self._by_size[::-1].cumsum(axis=0)[::-1][large]
        test = partial(_test, BIG_BETS, only_below=True)
        for measure, (name, words) in enumerate(_BY_SIZE.items()):
            choices = _SIZES / _BET_SHARES[name]
            worst = _furthest(at_least[:, measure], choices, only_below=True)
            finding = f"on bets of {self._least[large[worst]]:,.10g} or more, {words}"
            yield test(f"{name} by size", finding, at_least[worst, measure], choices=choices)
        typical_bet = np.sqrt(self._squares / self._rounds)
        unit = 2.0 ** (_place_on_scale(typical_bet, _OCTAVES).item() - _OCTAVES // 2)
        for (name, words), sums in zip(_WEIGHTED.items(), self._weighted, strict=True):
            yield test(f"{name} weighted", words, sums, choices=_OCTAVES, unit=unit)


def _place_on_scale(bets: np.ndarray, steps: int) -> np.ndarray:
    """Place bets on a logarithmic scale of so many steps."""
    octaves = np.log2(np.maximum(bets, 2.0 ** -(_OCTAVES // 2))) + _OCTAVES // 2
    return np.minimum(octaves * steps / _OCTAVES, steps - 1).astype(int)


class Faces:
    """Tests the faces and the suits of the cards, as far as the log names them."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._pack = new_pack(rules, has_faces=False)
        self._cards_named: set[Card] = set()

    def add(self, rounds: Rounds, shuffled: np.ndarray) -> dict[int, Fault]:
        """Add a batch, and return the fault of each row that has a card too many."""
        had_faces = self._has_faces
        hands = CardsByRound.of(rounds.named_hands.values, rounds.named_hands.codes)
        dealer = CardsByRound.of(rounds.named_dealer.values, rounds.named_dealer.codes)
        counts = np.bincount(np.r_[hands.cards, dealer.cards], minlength=len(NAMED))
        self._cards_named.update(compress(NAMED, counts))
        has_suits = any(card.suit for card in self._cards_named)
        if self._rules.shoe is not None or not (self._has_faces or has_suits):
            return {}  # A shoe of ranks has no faces or suits to hold them to.
        if self._has_faces and not had_faces:
            self._pack = new_pack(self._rules, has_faces=True)
        overdealt = np.full(len(shuffled), NO_CARD)
        follow_faces(hands, dealer, np.ascontiguousarray(shuffled), self._pack, overdealt)
        faulty = np.flatnonzero(overdealt != NO_CARD).tolist()
        return {row: self._too_many(overdealt[row]) for row in faulty}

    def judge(self) -> Iterator[Pattern]:
        by_face = _as_floats(self._pack.by_face)
        if self._has_faces and by_face.any():
            for name, sums in zip(_FACE_NAMES, by_face, strict=True):
                yield _test(FACE_CARDS, name, f"{name} came {{}} times", sums)
        by_face_and_suit = _as_floats(self._pack.by_card)
        if by_face_and_suit.any():
            for name, sums in zip(_SUIT_NAMES, by_face_and_suit.sum(axis=0), strict=True):
                yield _test(SUITED_CARDS, name, f"{name} came {{}} times", sums)
            by_card = by_face_and_suit.reshape(len(PACK), -1)
            card = _furthest(by_card, len(PACK))
            words = f"{self._name(PACK[card])} came {{}} times"
            yield _test(SUITED_CARDS, "each card", words, by_card[card], choices=len(PACK))

    @property
    def _has_faces(self) -> bool:
        return len({card.face for card in self._cards_named}.intersection(TEN_VALUED)) > 1

    def _name(self, card: Card) -> str:
        face = "ten-valued cards" if card.face == "10" and not self._has_faces else card.face
        if not card.suit:
            return f"face {face}"
        return f"the {face} of {_SUIT_NAMES[SUITS.index(card.suit)]}"

    def _too_many(self, card: int) -> Fault:
        return dealt_too_often(self._name(NAMED[card]), self._pack.full[card])


class Repeats:
    """Tests whether runs of rounds come again, card for card."""

    def __init__(self) -> None:
        self._slots = new_slots()
        self._totals = np.zeros(1, REPEATS_FOUND)
        self._recent = np.zeros(0, FOLLOWED)

    def add(self, followed: np.ndarray, lines: Sequence[int]) -> None:
        rounds = np.concatenate([self._recent, followed])
        find_repeats(rounds, np.fromiter(lines, np.int64), self._slots, self._totals)
        self._recent = rounds[-LONGEST_RUN:].copy()

    def judge(self, rounds: int) -> Iterator[Pattern]:
        """Yield the test, unless the log is too short to hold two runs."""
        runs, repeats, line, earlier_line = self._totals.item()
        if runs < 2:
            return
        finding = "no run of rounds came twice"
        p_value = 1.0
        if repeats:
            finding = (
                f"{repeats:,} runs of rounds had come before, card for card. The first ends at "
                f"line {line}, and had ended at line {earlier_line}"
            )
            pairs_of_runs = rounds**2 / 2
            chance_if_fair = pairs_of_runs * RARE_RUN + rounds * _HASH_COLLISION
            p_value = min(1.0, SHARES * chance_if_fair)
        yield Pattern(REPEATS, "runs of rounds", finding, repeats, 0, 0, p_value)


def _as_floats(sums: np.ndarray) -> np.ndarray:
    """View records of `SUMS` as plain numbers, with a last axis for their fields."""
    return sums[..., None].view(float)


def _furthest(candidates: np.ndarray, choices: float, *, only_below: bool = False) -> int:
    """Pick the sums that are furthest from what was expected."""
    judged = _judge(candidates, choices)
    misses = (judged["expected"] - judged["observed"]) / judged["allowed"]
    return int(np.argmax(misses if only_below else abs(misses)))


def _test(
    kind: str,
    name: str,
    words: str,
    sums: np.ndarray,
    *,
    choices: float = 1,
    unit: float = 1,
    only_below: bool = False,
) -> Pattern:
    """Test one row of sums. `words` has a `{}` for what was seen.

    The row, or the `unit` that its scores are in, may have been chosen from many. `choices` is how
    many, over the number of shares that the test has.
    """
    judged = _judge(sums, choices, unit)
    observed = judged["observed"].item()
    expected = judged["expected"].item()
    allowed = judged["allowed"].item()
    seen = words.format(f"{observed:z,.0f}")
    finding = f"{seen}, where {expected:z,.0f} ± {allowed:,.0f} is fair"
    p_value = 1.0 if only_below and observed > expected else judged["p_value"].item()
    return Pattern(kind, name, finding, observed, expected, allowed, p_value)


def _judge(sums: np.ndarray, choices: float | np.ndarray, unit: float = 1) -> dict[str, np.ndarray]:
    """Work out the evidence in some sums, by the formula at the head of this file.

    The test gets 1 / `choices` shares of the false alarms, so one with many has `choices` under 1.
    """
    cards, observed, expected, spread = np.moveaxis(sums, -1, 0)
    tests = SHARES * choices
    rho = _RHO * unit**2
    width = rho + spread
    handicap = np.log(width / rho) / 2
    log_evidence = (observed - expected) ** 2 / (2 * width) - handicap
    return {
        "cards": cards,
        "observed": observed,
        "expected": expected,
        "allowed": np.sqrt(2 * width * (np.log(tests / FALSE_ALARMS) + handicap)),
        "p_value": np.exp(np.minimum(0, np.log(tests) - log_evidence)),
    }
