"""Bets that see their cards in each way, and a shoe small enough to deal in every order."""

from collections import Counter
from itertools import takewhile

from bjlab.tables import SideBet, report
from bjlab.tables.game.real_cards import parse_real_cards, real_shoe
from bjlab.tables.write.report.parts import Heading

SMALL_SHOE = parse_real_cards("Ah 6s 6s 9h Qh Qh Ks")

_WINS = {
    "upcard": lambda upcard: upcard.is_red,
    "dealer-two": lambda dealer: dealer.is_suited,
    "player+upcard": lambda cards: cards.is_suited and cards.total >= 20,
    "player, upcard": lambda player, upcard: upcard.is_red and player.total > 16,
    "player, dealer-two": lambda player, dealer: player.total > 15 and "K" in dealer.faces,
    "upcard, dealer-two": lambda upcard, dealer: upcard == dealer[0] and dealer.is_suited,
    "upcard, dealer-hand": lambda upcard, dealer: upcard.pips == 6 and dealer.total > 19,
    "player, dealer-hand": lambda player, dealer: player.total > dealer.total,
}
OWN_BETS = {
    sees: SideBet(
        "own", sees, lambda *cards, wins=wins: "wins" if wins(*cards) else None, {"wins": 2}
    )
    for sees, wins in _WINS.items()
}


def all_but(cards, rules):
    return list((Counter(real_shoe(rules)) - Counter(cards)).elements())


def section_of(par, title):
    """Return the blocks under one heading of a par sheet."""
    blocks = report(par).blocks
    following = blocks[blocks.index(Heading(title)) + 1 :]
    return list(takewhile(lambda block: not isinstance(block, Heading), following))
