"""The dealer's hand, drawn card by card, with every bust counted as it happens."""

from collections import Counter

from bjlab.tables.game.cards import RANKS, total_of
from bjlab.tables.game.dealer import dealer_hits, is_natural
from bjlab.tables.game.rules import is_infinite


def dealer_ends(rules, upcard, held=()):
    """The chance of each outcome, before any peek, with the cards `held` out of the shoe."""
    ends, drawing = Counter(), {(upcard,): 1.0}
    while drawing:
        hands, drawing = drawing, Counter()
        for cards, chance in hands.items():
            gone = () if is_infinite(rules) else (*held, *cards)
            left = [count - gone.count(rank) for rank, count in enumerate(rules.counts)]
            for card in (rank for rank in RANKS if left[rank]):
                longer = tuple(sorted((*cards, card)))
                if dealer_hits(rules, total_of(longer)):
                    drawing[longer] += chance * left[card] / sum(left)
                else:
                    ends[_outcome(rules, longer)] += chance * left[card] / sum(left)
    return ends


def _outcome(rules, cards):
    if is_natural(rules, tuple(cards)):
        return "natural"
    if total_of(cards).points == 22 and rules.push_22:
        return "22"
    return "bust" if total_of(cards).bust else str(total_of(cards).points)
