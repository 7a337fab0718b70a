"""Exact chances of busting, the player's and the dealer's, and of winning by standing."""

from ...strategy.cells import TOTALS
from ..schema import Kind, Variable
from .table import CELL

OUTCOMES = ("17", "18", "19", "20", "21", "natural", "bust")
# Where a dealer's 22 pushes, `bust` is 23 or more.
OUTCOMES_WITH_22 = (*OUTCOMES[:-1], "22", "bust")
STANDING_TOTALS = (*map(str, TOTALS), "21")
BUST_CARDS = ("3", "4", "5", "6", "7", "8+")
RESULTS = ("win", "push", "lose")

BUST_ODDS = Kind(
    "bust",
    {
        "player": Variable(("hand",), "chance that one more card busts the hand, upcard unseen"),
        "player_by_upcard": Variable(CELL, "chance that one more card busts the hand"),
        "dealer": Variable(("upcard", "outcome"), "chance of each end to the dealer's hand"),
        "standing": Variable(("total", "upcard", "result"), "chance of each result of standing"),
        "after_peek": Variable((), "whether dealer is given that there is no natural", bool),
    },
    labels={
        "outcome": OUTCOMES_WITH_22,
        "total": STANDING_TOTALS,
        "result": RESULTS,
        "cards": BUST_CARDS,
    },
    optional={
        "dealer_overall": Variable(("outcome",), "dealer, over all upcards"),
        "dealer_busts": Variable(
            ("upcard", "cards"), "chance that the dealer busts with so many cards"
        ),
        "dealer_busts_overall": Variable(("cards",), "dealer_busts, over all upcards"),
    },
)
