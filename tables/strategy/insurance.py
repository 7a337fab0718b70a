"""When a player who counts no cards should insure, and what that adds to a round off the top.

Insurance is worth taking if the hole card is a ten over a third of the time, given the ace, the
player's cards and what is seen of the hole card. That takes a seen hole card or a ten-rich shoe.
It is a wager of its own, so the values of plays and a table's `round_ev` have none of it.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..game.actions import EQUAL
from ..game.card_sets import by_composition
from ..game.cards import ACE, RANKS, TEN
from ..game.definition import (
    INSURANCE_ODDS,
    INSURANCE_STAKE,
    may_insure,
    offers_insurance,
    surrenders_before_peek,
)
from ..game.rules import Rules
from ..game.sights import sights_of
from .cell_hands import sight_chances
from .policy import Policy


class Insurance(NamedTuple):
    """What insurance gains and stakes in a mean round, in initial bets."""

    gain: float
    stake: float


class Offers(NamedTuple):
    """The deals on which insurance is offered, as arrays [sight, first card, second card]."""

    chances: np.ndarray  # Of that deal, off the top
    gains: np.ndarray  # What insuring it adds to a round

    @property
    def pays(self) -> np.ndarray:
        return self.gains > EQUAL


@lru_cache(maxsize=8)
def offers_of(rules: Rules) -> Offers:
    """Find each deal's chance, and what insuring it is worth. Both are 0 where none is offered."""
    two_cards = by_composition().two_cards
    by_hole_card = sight_chances(rules, two_cards.ravel()).reshape(-1, *two_cards.shape, len(RANKS))
    is_offered = [offers_insurance(rules, upcard) for upcard in sights_of(rules).upcards]
    by_hole_card[np.logical_not(is_offered)] = 0
    chances = by_hole_card.sum(axis=-1)
    naturals = by_hole_card[..., TEN]
    gains = float(INSURANCE_STAKE) * (INSURANCE_ODDS * naturals - (chances - naturals))
    return Offers(chances, gains)


def insurance_pays(rules: Rules) -> bool:
    """Whether any deal off the top should be insured."""
    return bool(offers_of(rules).pays.any())


def insurance_of(rules: Rules, policy: Policy) -> Insurance:
    """Value insuring whenever it pays. A hand that the policy surrenders early is offered none."""
    offers = offers_of(rules)
    moves = policy.moves(rules)
    endings_at_peek = moves.stopped[moves.two_cards, policy.actions[:, moves.two_cards]]
    is_offered = np.array([may_insure(rules, ending, ACE) for ending in moves.endings])
    taken = offers.pays & is_offered[endings_at_peek]
    return Insurance(
        gain=float(offers.gains[taken].sum()),
        stake=float(INSURANCE_STAKE * offers.chances[taken].sum()),
    )


def when_to_insure(rules: Rules) -> list[str]:
    """Write a sentence for each sight against which a chart's player should insure."""
    offers = offers_of(rules)
    sights = sights_of(rules)
    unless = ", unless you surrender" if surrenders_before_peek(rules, ACE) else ""
    sentences = []
    for sight in np.flatnonzero(offers.pays.any(axis=(1, 2))).tolist():
        hole = sights.hole_name(sight)
        against = f"Against A with {hole} in the hole" if hole else "Against an ace"
        if offers.pays[sight][offers.chances[sight] > 0].all():
            sentences.append(f"{against}, always take insurance{unless}.")
        else:
            sentences.append(
                f"{against}, take insurance when, with your two cards out, the hole card is a ten "
                f"over a third of the time{unless}."
            )
    return sentences
