"""The dealer, who has no choices: when to peek, when to draw, and how the hand can end."""

from functools import lru_cache
from typing import NamedTuple

from .cards import ACE, RANKS, TEN, Cards, Rank, Total, total_of
from .fields import RuleFields
from .hole_groups import HIDDEN


class DealerEnding(NamedTuple):
    """How the dealer's hand finishes."""

    points: int  # 23 stands for any higher bust too.
    natural: bool = False

    @property
    def bust(self) -> bool:
        return self.points > 21


NATURAL = DealerEnding(21, natural=True)
TWENTY_TWO = DealerEnding(22)
HIGHER_BUST = DealerEnding(23)

# Every array with an axis of the dealer's endings has this order.
DEALER_ENDINGS = (*map(DealerEnding, range(17, 22)), NATURAL, TWENTY_TWO, HIGHER_BUST)
ON_NATURAL = DEALER_ENDINGS.index(NATURAL)

# [state][card]: the next state. The endings come first, then the upcards, then drawing totals.
DealerMoves = tuple[tuple[int, ...], ...]
FIRST_UPCARD = len(DEALER_ENDINGS)


def is_natural(rules: RuleFields, cards: Cards) -> bool:
    """Whether the cards, as first dealt, are a natural."""
    return rules.naturals and cards in ((ACE, TEN), (TEN, ACE))


def may_have_natural(rules: RuleFields, upcard: Rank) -> bool:
    """Whether any second card would make a natural of this upcard."""
    return any(is_natural(rules, (upcard, second)) for second in RANKS)


def has_hole_card(rules: RuleFields) -> bool:
    """Whether the dealer's second card is dealt before the player acts, or else after."""
    return has_peek(rules) or rules.hole_card != HIDDEN


def has_peek(rules: RuleFields) -> bool:
    """Whether the dealer looks for a natural under any upcard at all."""
    return rules.peek and rules.naturals


def peeks(rules: RuleFields, upcard: Rank) -> bool:
    """Whether a natural under this upcard is shown before the player draws."""
    return has_peek(rules) and (rules.peek_on == "both" or upcard == ACE)


def always_peeks(rules: RuleFields) -> bool:
    """Whether the dealer peeks under both an ace and a ten."""
    return rules.peek and rules.peek_on == "both"


def dealer_hits(rules: RuleFields, total: Total) -> bool:
    return total.points < 17 or (total == Total(17, soft=True) and rules.soft17 == "hit")


def dealer_ending(rules: RuleFields, cards: Cards) -> DealerEnding:
    """Say how the dealer's hand ends if it takes no more cards."""
    if is_natural(rules, cards):
        return NATURAL
    return DealerEnding(min(total_of(cards).points, HIGHER_BUST.points))


def pushes_every_hand(rules: RuleFields, ending: DealerEnding) -> bool:
    """Whether this is a dealer's 22 that pushes every standing hand instead of paying it."""
    return rules.push_22 and ending == TWENTY_TWO


@lru_cache(maxsize=64)
def dealer_moves(rules: RuleFields) -> DealerMoves:
    """Enumerate the dealer's states, with the state that each card leads to."""
    hands: list[Cards] = [(upcard,) for upcard in RANKS]  # One for each state that draws
    state_of_total: dict[Total, int] = {}

    def state_of(cards: Cards) -> int:
        total = total_of(cards)
        if not dealer_hits(rules, total):
            return DEALER_ENDINGS.index(dealer_ending(rules, cards))
        if total not in state_of_total:
            state_of_total[total] = FIRST_UPCARD + len(hands)
            hands.append(cards)
        return state_of_total[total]

    moves = [(finished,) * len(RANKS) for finished in range(FIRST_UPCARD)]
    for cards in hands:  # The list grows as new totals are met.
        moves.append(tuple(state_of((*cards, card)) for card in RANKS))
    return tuple(moves)
