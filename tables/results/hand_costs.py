"""What each action costs with particular cards, as a table's `hand_costs` holds it for Practice.

A cell's values are means over its hands, and only the exact engine can tell those apart. Like
`exceptions`, what it finds is stored as one JSON text:

    {"dealers": ["2", "3", ...], "hands": {"hard 14": {"8,6": {"stand": [86000, ...], ...}}}}

Each list has an item for each of `dealers`: what the action loses against the best one, in
millionths of a bet, or null if it is not allowed or the cards are never dealt.
"""

from __future__ import annotations

import json
from functools import cache

from ..errors import InputError
from ..game.cards import TEN, Cards, Rank, show_cards
from ..game.hole_groups import SHOWN
from ..game.sights import Sights
from ..lazy import xr

UNITS_PER_BET = 1_000_000

# [row, cards, dealer][action], all by their labels, in bets
HandCosts = dict[tuple[str, str, str], dict[str, float]]


@cache
def cards_label(cards: Cards) -> str:
    """Name cards from the highest rank down, as in `10,2`."""
    return show_cards(sorted(cards, reverse=True))


def split_card(cards: Cards) -> Rank:
    """Choose the card that a free hand is priced as split from: its lowest, with aces high.

    Tens are not split for free. The pair's other card is then out of the shoe.
    """
    return min(cards, key=lambda card: (card == TEN, card))


def dealer_label(sights: Sights, sight: int) -> str:
    """Name a sight by its column, or by the dealer's cards if both are shown."""
    if sights.hole_card != SHOWN:
        return sights.name(sight)
    return cards_label((sights.upcards.item(sight), *sights.group(sight)))


def read_hand_costs(table: xr.Dataset) -> HandCosts:
    """Read a table's costs by hand. One that was stored before 1.3.0 has none."""
    if "hand_costs" not in table:
        return {}
    costs: HandCosts = {}
    try:
        stored = json.loads(table["hand_costs"].item())
        for row, hands in stored["hands"].items():
            for cards, actions in hands.items():
                for action, amounts in actions.items():
                    for dealer, amount in zip(stored["dealers"], amounts, strict=True):
                        if amount is not None:
                            by_action = costs.setdefault((row, cards, dealer), {})
                            by_action[action] = amount / UNITS_PER_BET
    except (ValueError, TypeError, LookupError, AttributeError, OverflowError) as error:
        raise InputError(f"the table's hand_costs cannot be read: {error}") from error
    return costs
