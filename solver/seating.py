"""Who sits at the table, and how fast it plays."""

from ..sim.engine.shuffling import MAX_SEATS
from ..sim.engine.table import Seating
from ..tables import InputError, Rules
from ..tables.errors import whole_number
from .strategy import BASIC, policy_of


def seating_of(rules: Rules, spots: int, others: int) -> Seating:
    """The player's spots, behind others who play basic strategy."""
    checked_seats(spots, others)
    return Seating(int(spots), int(others), policy_of(BASIC, rules) if others else None)


def checked_seats(spots: int, others: int) -> int:
    """How many seats are taken."""
    seats = whole_number("spots", spots, 1, MAX_SEATS)
    seats += whole_number("others", others, 0, MAX_SEATS - 1)
    if seats > MAX_SEATS:
        raise InputError(f"the table has {MAX_SEATS} seats, but spots and others come to {seats}")
    return seats


def usual_pace(spots: int, others: int) -> float:
    """The rounds in an hour at a table with these seats, where no pace is given.

    The first limit keeps the customary 100 for one spot. The second is the dealer's: it fits 209
    for one player and 52 for seven, as quoted from Kilby's *Casino Operations Management*.
    """
    seats = checked_seats(spots, others)
    return min(200 / (spots + 1), 420 / (seats + 1))


def on_each(spots: int) -> str:
    """The words that follow a bet, as in `$25 on each of 2 spots`."""
    return "" if spots == 1 else f" on each of {spots} spots"
