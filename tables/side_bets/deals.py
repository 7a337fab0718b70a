"""Every way that a bet's cards can fall, with its outcome, and its chance in any shoe.

The cards that a bet sees are two *parts*, the player's and the dealer's. Order does not change the
chance of a set of cards, so a part's hand is listed once, with its number of orderings. Nor do
cards that the bet does not see, such as those that the player goes on to draw.

A *deal* is a hand of each part. In a shoe of N cards, n cards fall so with chance

    orderings × Π_i (s_i - k_i) / ff(N, n)

where the ith card is from a pile of s_i, of which the deal has already taken k_i, and ff is the
falling factorial. A *draw* numbers the pair of pile and k. Real cards are drawn before those known
only by rank, since a real card is known to shorten its rank's pile, and not the other way round.

A part is shown to the bet's function in the least detail, and in more each time that the function
asks for what is hidden. That keeps the calls few, and shows which bets a shoe of ranks can serve.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property
from itertools import chain, combinations_with_replacement
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError, note_unused, of_kind
from ..game.cards import PIPS, RANK_NAMES, RANKS, parse_cards, total_of
from ..game.dealer import dealer_hits
from ..game.real_cards import PACK, SUITS, Card, parse_real_cards, real_counts
from ..game.rules import Rules, is_infinite
from .bet import (
    DEALERS_HAND,
    DEALERS_TWO,
    LOSES,
    PLAYER,
    THREE_CARDS,
    UPCARD,
    Hand,
    Hidden,
    LooksCloser,
    SideBet,
    face_down,
    seen_by,
)

# A shoe as 52 counts, and the piles that a bet's cards are drawn from.
#
# A pile is the copies of one real card, or all the cards of one rank. Hands are tuples of piles.

CARD_PILES = range(len(PACK))
RANK_PILES = range(len(PACK), len(PACK) + len(RANKS))
NO_PILE = RANK_PILES.stop  # It pads a short hand.

RANK_OF = np.array([card.rank for card in PACK])  # [real card]

# [pile, pile]: whether all the cards of the first are in the second
INSIDE = np.diag(np.arange(NO_PILE + 1) != NO_PILE).astype(np.int16)
INSIDE[CARD_PILES, RANK_PILES.start + RANK_OF] = 1

# A shoe of ranks has no suits, so one real card of each rank stands for them all.
FIRST_OF_RANK = RANK_OF.searchsorted(RANKS)
_STAND_INS = [PACK[card] for card in FIRST_OF_RANK]

Without = str | Sequence[str] | None


def card_names(rules: Rules, *, in_letters: bool = False) -> dict[Card, str]:
    """Name each card that this game's shoe tells apart."""
    if rules.shoe is not None:
        return dict(zip(_STAND_INS, RANK_NAMES, strict=True))
    return {card: card.in_letters if in_letters else str(card) for card in PACK}


def cards_taken_out(rules: Rules, without: Without) -> list[Card]:
    """Parse the cards that a user takes out of the shoe."""
    of_kind("without", without, str | list | tuple | None, "cards such as 'Qh 5s'")
    typed = without if isinstance(without, str) else " ".join(map(str, without or ()))
    if rules.shoe is not None:
        return [_STAND_INS[rank] for rank in parse_cards(typed)]
    cards = parse_real_cards(typed)
    note_unused("an infinite shoe never changes", without=bool(cards) and is_infinite(rules))
    return [] if is_infinite(rules) else cards


def shoe_without(rules: Rules, out: Sequence[Card] = ()) -> np.ndarray:
    """Count how many of each real card are left, once these are out."""
    counts = real_counts(rules) if rules.shoe is None else rules.counts
    held = dict(zip(card_names(rules), counts, strict=True))
    for card in out:
        if out.count(card) > held[card]:
            raise InputError(
                f"cannot take {out.count(card)} of {card_names(rules)[card]} out of the shoe, "
                f"which holds {held[card] or 'none'}"
            )
    return np.array([held.get(card, 0) - out.count(card) for card in PACK])


# A part, and its hands.

Piles = tuple[int, ...]

MOST_CARDS = 16  # More than the player's two and the dealer's longest hand

_SIZES = {"": 0, PLAYER: 2, UPCARD: 1, THREE_CARDS: 3, DEALERS_TWO: 2}


class Detail(IntEnum):
    """How much of a hand is shown. Each step tells more hands apart, and so takes more calls."""

    TOTAL = auto()
    RANKS = auto()
    FACES = auto()
    CARDS = auto()


_KNOWN = {  # Where the cards themselves are hidden
    Detail.TOTAL: ("total", "is_natural"),
    Detail.FACES: ("total", "is_natural", "pips", "faces", "is_suited"),
}


class Growth(NamedTuple):
    """How a part is dealt, card by card. Unfinished hands are numbered after whole ones."""

    grow: np.ndarray  # [hand - whole, real card]: the hand with that card added
    start: int  # The hand of no cards
    whole: int  # How many hands are whole


@dataclass(frozen=True)
class Part:
    """The player's cards or the dealer's, as far as a bet sees them."""

    rules: Rules
    seen: str  # A word of `SideBet.sees`, or "" for no cards
    with_upcard: bool = False  # Whether the bet also sees which of the dealer's cards is up
    detail: Detail = Detail.TOTAL

    @property
    def by_rank(self) -> bool:
        return self.detail <= Detail.RANKS

    def with_card(self, hand: Piles, pile: int) -> Piles:
        """Add a card. Piles are in rising order, but an upcard that the bet sees stays first."""
        if self.with_upcard and hand:
            return (hand[0], *sorted((*hand[1:], pile)))
        return tuple(sorted((*hand, pile)))

    def is_whole(self, hand: Piles) -> bool:
        if self.seen != DEALERS_HAND:
            return len(hand) == _SIZES[self.seen]
        ranks = tuple([pile - RANK_PILES.start for pile in hand])
        return not dealer_hits(self.rules, total_of(ranks))

    @cached_property
    def hands(self) -> list[Piles]:
        if self._comes_in_any_order:
            return list(combinations_with_replacement(self._piles, _SIZES[self.seen]))
        return list(self._card_by_card)

    @cached_property
    def piles(self) -> np.ndarray:
        """[hand, place]: the pile of each card, padded with `NO_PILE`."""
        sizes = np.fromiter(map(len, self.hands), int)
        piles = np.full((len(sizes), sizes.max()), NO_PILE, np.int16)
        is_card = np.arange(sizes.max()) < sizes[:, None]
        piles[is_card] = np.fromiter(chain.from_iterable(self.hands), np.int16)
        return piles

    @cached_property
    def repeats(self) -> np.ndarray:
        """[hand, place]: how many of the hand's earlier cards are from the same pile."""
        repeats = np.zeros_like(self.piles)
        for place, piles in enumerate(self.piles.T):
            repeats[:, place + 1 :] += self.piles[:, place + 1 :] == piles[:, None]
        return repeats * (self.piles != NO_PILE)

    @property
    def sizes(self) -> np.ndarray:
        """[hand]: how many cards it holds."""
        return (self.piles != NO_PILE).sum(axis=1)

    @property
    def draws(self) -> np.ndarray:
        """[place, hand]: pile × MOST_CARDS + repeats, if the part is dealt first."""
        return (self.piles * MOST_CARDS + self.repeats).T

    @property
    def orderings(self) -> np.ndarray:
        """[hand]: in how many orders its cards can come."""
        if self._comes_in_any_order:
            # m cards from one pile have repeats of 0 to m - 1, so they divide the orders by m!.
            return math.factorial(_SIZES[self.seen]) / (self.repeats + 1).prod(axis=1)
        return np.array(list(self._card_by_card.values()), float)

    def arguments(self) -> tuple[list[list[Any]], np.ndarray]:
        """Return what the bet's function is given, [argument][look], and each hand's look.

        A *look* stands for all the hands that are alike in whatever is shown of them.
        """
        shows_cards = self.detail not in _KNOWN or self.seen in ("", UPCARD) or self.with_upcard
        likeness = np.arange(len(self.hands)) if shows_cards else self._likeness()
        _, examples, looks = np.unique(likeness, return_index=True, return_inverse=True)
        hands = [self.hands[example] for example in examples.tolist()]
        arguments = []
        if self.seen == UPCARD or self.with_upcard:
            arguments.append([self._card(hand[0]) for hand in hands])
        if self.seen not in ("", UPCARD):
            shown = [Hand(map(self._card, sorted(hand))) for hand in hands]
            if not shows_cards:
                shown = [face_down(hand, self.seen, _KNOWN[self.detail]) for hand in shown]
            arguments.append(shown)
        return arguments, looks

    def _card(self, pile: int) -> Any:
        """Make the card that the bet's function is shown for a pile."""
        # A hidden card is always a new object, since tuples take any object to equal itself.
        return Hidden(self.seen, pile - RANK_PILES.start) if self.by_rank else PACK[pile]

    def _likeness(self) -> np.ndarray:
        """Number the hands so that two share a number only if all that is `_KNOWN` is the same."""
        if self.by_rank:
            pips = np.array([*PIPS, 0])[self.piles - RANK_PILES.start]
            traits = self.sizes, pips.sum(axis=1), (pips == 1).any(axis=1)
        else:
            faces, suits = divmod(self.piles.T, len(SUITS))
            traits = *faces, (suits == suits[0]).all(axis=0)
        return np.ravel_multi_index(traits, [int(trait.max()) + 1 for trait in traits])

    def growth(self) -> Growth:
        """Build the look-up by which a kernel deals this part."""
        numbers = {hand: number for number, hand in enumerate(self.hands)}
        start = numbers.setdefault((), len(numbers))
        drawing: list[Piles] = [] if self.is_whole(()) else [()]
        rows = []
        piles = (RANK_PILES.start + RANK_OF).tolist() if self.by_rank else CARD_PILES
        for hand in drawing:  # The list grows as new hands are met.
            longer = [self.with_card(hand, pile) for pile in piles]
            for new in longer:
                if new not in numbers:
                    numbers[new] = len(numbers)
                    drawing.append(new)
            rows.append([numbers[each] for each in longer])
        return Growth(np.array(rows, np.int32).reshape(-1, len(PACK)), start, len(self.hands))

    @property
    def _piles(self) -> range:
        return RANK_PILES if self.by_rank else CARD_PILES

    @property
    def _comes_in_any_order(self) -> bool:
        return self.seen != DEALERS_HAND and not self.with_upcard

    @cached_property
    def _card_by_card(self) -> dict[Piles, int]:
        """Each whole hand, with its orderings."""
        whole: dict[Piles, int] = {}
        drawing: dict[Piles, int] = {(): 1}
        while drawing:
            longer: Counter[Piles] = Counter()
            for hand, orderings in drawing.items():
                for pile in self._piles:
                    longer[self.with_card(hand, pile)] += orderings
            whole |= {hand: ways for hand, ways in longer.items() if self.is_whole(hand)}
            drawing = {hand: ways for hand, ways in longer.items() if hand not in whole}
        return whole


def parts_of(rules: Rules, seen: list[str]) -> list[Part]:
    """Make the player's part and the dealer's, in the least detail, from what a bet sees."""
    players = seen[0] if seen[0] in (PLAYER, THREE_CARDS) else ""
    dealers = [word for word in seen if word != players] or [""]
    return [Part(rules, players), Part(rules, dealers[-1], with_upcard=len(dealers) > 1)]


# Deals: a hand of each part, with its outcome.


class Deals(NamedTuple):
    parts: list[Part]
    outcomes: np.ndarray  # [deal]: its place among the pays. A loss comes after them all.
    orderings: np.ndarray  # [deal]
    sizes: np.ndarray  # [deal]: n, its number of cards
    draws: np.ndarray  # [place, deal]: pile × MOST_CARDS + k

    def chances(self, shoe: np.ndarray, *, replaced: bool = False) -> np.ndarray:
        """Find each deal's chance in a shoe [real card]. An infinite one's cards are `replaced`."""
        taken = np.zeros(MOST_CARDS) if replaced else np.arange(MOST_CARDS, dtype=float)
        left = (shoe @ INSIDE[CARD_PILES])[:, None] - taken
        left[NO_PILE] = 1  # So that padding leaves the product as it is
        falling = np.cumprod([1, *(shoe.sum() - taken).clip(min=1)])
        chances = self.orderings / falling[self.sizes]
        for draws in self.draws:
            chances *= left.take(draws)
        return chances


def deals_of(bet: SideBet, rules: Rules) -> Deals:
    """List every deal of a bet's cards, with its outcome."""
    parts, outcomes = _outcomes_in_enough_detail(bet, rules)
    player, dealer = parts
    if player.by_rank and not dealer.by_rank:  # Real cards are drawn first.
        draws = _draws(dealer, player).swapaxes(1, 2)
    else:
        draws = _draws(player, dealer)
    sizes = np.add.outer(player.sizes, dealer.sizes)
    orderings = np.outer(player.orderings, dealer.orderings)
    return Deals(parts, outcomes, orderings.ravel(), sizes.ravel(), draws.reshape(-1, sizes.size))


def _outcomes_in_enough_detail(bet: SideBet, rules: Rules) -> tuple[list[Part], np.ndarray]:
    parts = parts_of(rules, seen_by(bet))
    while True:
        try:
            return parts, _outcomes(bet, *parts)
        except LooksCloser as asked:
            (seen,) = asked.args
        parts = [_in_more_detail(bet, part) if part.seen == seen else part for part in parts]


def _in_more_detail(bet: SideBet, part: Part) -> Part:
    closer = replace(part, detail=Detail(part.detail + 1))
    if not closer.by_rank and part.seen == DEALERS_HAND:
        raise InputError(
            f"{bet.name} asks for a face or a suit in the dealer's whole hand, "
            "which has only pips: use those, or its total"
        )
    if not closer.by_rank and part.rules.shoe is not None:
        raise InputError(
            f"{bet.name} needs faces or suits, and a shoe of ranks has none: "
            "give decks, and the cards that they are without"
        )
    return closer


def _outcomes(bet: SideBet, player: Part, dealer: Part) -> np.ndarray:
    """Call the bet's function once for each pair of looks, and return each deal's outcome."""
    player_arguments, player_looks = player.arguments()
    dealer_arguments, dealer_looks = dealer.arguments()
    player_count = int(player_looks.max()) + 1  # Of looks
    dealer_count = int(dealer_looks.max()) + 1
    # Each argument as a column, with a row for each call: the dealer's looks go round fastest.
    columns = [[hand for hand in hands for _ in range(dealer_count)] for hands in player_arguments]
    columns += [hands * player_count for hands in dealer_arguments]
    named = list(map(bet.outcome, *columns))
    calls = np.add.outer(player_looks * dealer_count, dealer_looks)  # [player's hand, dealer's]
    places = {name: place for place, name in enumerate((*bet.pays, LOSES))} | {None: len(bet.pays)}
    try:
        return np.fromiter(map(places.__getitem__, named), np.int32)[calls.ravel()]
    except (KeyError, TypeError):
        call = next(call for call, name in enumerate(named) if name not in list(places))
    first, second = np.argwhere(calls == call)[0]
    cards = ((*PACK, *RANK_NAMES)[pile] for pile in player.hands[first] + dealer.hands[second])
    raise InputError(
        f"{bet.name} has no pay for {named[call]!r}, its outcome for {' '.join(map(str, cards))}: "
        f"add one, or give {', '.join(map(repr, bet.pays))} or None"
    )


def _draws(first: Part, second: Part) -> np.ndarray:
    """Number the draws of two parts that are dealt in turn, [place, first's hand, second's]."""
    taken = INSIDE[first.piles].sum(axis=1, dtype=np.int16)  # [first's hand, pile]
    after = second.draws[:, None] + taken.take(second.piles.T, axis=1).swapaxes(0, 1)
    return np.concatenate([first.draws[..., None].repeat(len(second.hands), axis=2), after])
