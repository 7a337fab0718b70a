"""Every way that a bet's cards can fall, with its outcome, and its chance in any shoe.

A deal is a hand of the player's part with one of the dealer's. In a shoe of N cards, n cards fall
so with chance

    orderings × Π_i (s_i - k_i) / ff(N, n)

where the ith card is from a pile of s_i, of which the deal has already taken k_i, and ff is the
falling factorial. A *draw* numbers the pair of pile and k. Real cards are drawn before those known
only by rank, since a real card is known to shorten its rank's pile, and not the other way round.

A part is shown to the bet's function in the least detail, and in more each time that the function
asks for what is hidden. That keeps the calls few, and shows which bets a shoe of ranks can serve.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..errors import InputError
from ..game.cards import RANK_NAMES
from ..game.real_cards import PACK
from ..game.rules import Rules
from .bet import DEALERS_HAND, LOSES, LooksCloser, SideBet, seen_by
from .parts import CARD_PILES, INSIDE, MOST_CARDS, NO_PILE, Detail, Part, parts_of


class Deals(NamedTuple):
    parts: list[Part]
    outcomes: np.ndarray  # [deal]: its place among the pays, or the next for a loss
    orderings: np.ndarray  # [deal]
    sizes: np.ndarray  # [deal]: n
    draws: np.ndarray  # [place, deal]: pile × MOST_CARDS + k

    def chances(self, shoe: np.ndarray, *, replaced: bool = False) -> np.ndarray:
        """Find each deal's chance in a shoe [real card]. An infinite one's cards are `replaced`."""
        taken = np.zeros(MOST_CARDS) if replaced else np.arange(MOST_CARDS, dtype=float)
        left = (shoe @ INSIDE[CARD_PILES])[:, None] - taken
        left[NO_PILE] = 1
        falling = np.cumprod([1, *(shoe.sum() - taken).clip(min=1)])
        chances = self.orderings / falling[self.sizes]
        for draws in self.draws:
            chances *= left.take(draws)
        return chances


def deals_of(bet: SideBet, rules: Rules) -> Deals:
    """List every deal of a bet's cards, with its outcome."""
    parts, outcomes = _outcomes_in_enough_detail(bet, rules)
    player, dealer = parts
    if player.by_rank and not dealer.by_rank:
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
    players = int(player_looks.max()) + 1
    dealers = int(dealer_looks.max()) + 1
    # Each argument as a column, with a row for each call: the dealer's looks go round fastest.
    columns = [[hand for hand in hands for _ in range(dealers)] for hands in player_arguments]
    columns += [hands * players for hands in dealer_arguments]
    named = list(map(bet.outcome, *columns))
    calls = np.add.outer(player_looks * dealers, dealer_looks)  # [player's hand, dealer's hand]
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
