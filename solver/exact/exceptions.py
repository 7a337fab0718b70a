"""How a cell's hands differ: which are best played otherwise, and what each action costs them."""

import json
from collections import defaultdict

import numpy as np

from ...tables.game.actions import ACTION_NAMES, EQUAL, best_actions
from ...tables.game.card_sets import by_composition
from ...tables.game.cards import is_pair
from ...tables.game.hole_groups import SHOWN
from ...tables.game.rules import Rules
from ...tables.game.sights import NO_COLUMN
from ...tables.results.exceptions import HandException, exceptions_to_json
from ...tables.results.hand_costs import UNITS_PER_BET, cards_label, dealer_label
from ...tables.strategy.cell_hands import cell_hands, choice_chances
from ...tables.strategy.cells import NO_ROW, PAIR_ROWS, added_rows, hands_of

_PRICED_PER_ROW = 4  # No total has more hands of two cards.


def compare_hands(by_cell: np.ndarray, by_hand: np.ndarray, rules: Rules) -> dict[str, str]:
    """Make a table's `exceptions` and `hand_costs`.

    The EVs are `by_cell[row, column, action]` and `by_hand[sight, hand, action]`.
    """
    return {
        "exceptions": _list_exceptions(by_cell, by_hand, rules),
        "hand_costs": _price_hands(by_hand, rules),
    }


def _list_exceptions(by_cell: np.ndarray, by_hand: np.ndarray, rules: Rules) -> str:
    """List, as JSON, the hands whose best action is not their cell's."""
    hands = cell_hands(rules)
    labels = hands_of(rules)
    sights = hands.sights
    best = best_actions(by_hand)  # [sight, hand], as the next three are
    played = best_actions(by_cell)[hands.rows][:, sights.column_of].T
    has_cell = (hands.rows != NO_ROW) & (sights.column_of != NO_COLUMN)[:, None]
    differs = (best != played) & has_cell & choice_chances(rules).any(axis=-1)
    exceptions = {}  # By their cards, since a shown 10,6 is the same as a shown 6,10
    for sight, hand in np.argwhere(differs).tolist():
        better = best[sight, hand]
        usual = played[sight, hand]
        gain = by_hand[sight, hand, better] - by_hand[sight, hand, usual]
        row = hands.rows.item(hand)
        cards = by_composition().cards[hands.sets[hand]]
        # In another row than its own, a pair is valued as if it could not be split.
        if gain > EQUAL and (row in PAIR_ROWS or not is_pair(cards)):
            dealer = dealer_label(sights, sight) if sights.hole_card == SHOWN else ""
            deal = labels[row], sights.name(sight), cards_label(cards), dealer
            actions = ACTION_NAMES[better], ACTION_NAMES[usual]
            exceptions[deal] = HandException(*deal, *actions, gain=float(f"{gain:.6g}"))
    return exceptions_to_json(sorted(exceptions.values(), key=lambda each: -each.gain))


def _price_hands(by_hand: np.ndarray, rules: Rules) -> str:
    """Give, as JSON, what each action costs against the best, for the likeliest hands."""
    hands = cell_hands(rules)
    labels = hands_of(rules)
    chances = choice_chances(rules).sum(axis=-1)
    priced = _hands_to_price(rules, chances.sum(axis=0))
    played_sights = np.flatnonzero(hands.sights.column_of != NO_COLUMN).tolist()
    dealers = {dealer_label(hands.sights, sight): sight for sight in played_sights}

    chosen = np.ix_(list(dealers.values()), priced)
    values = np.where(chances[chosen][..., None] > 0, by_hand[chosen], np.nan)
    costs = np.fmax.reduce(values, axis=-1, keepdims=True) - values
    costs = np.moveaxis(costs, 0, -1)  # [hand, action, dealer]
    amounts = np.rint(np.nan_to_num(costs) * UNITS_PER_BET).astype(int).astype(object)
    amounts[np.isnan(costs)] = None

    by_row = defaultdict(dict)
    for hand, by_action in zip(priced, amounts.tolist(), strict=True):
        cards = cards_label(by_composition().cards[hands.sets[hand]])
        by_row[labels[hands.rows[hand]]][cards] = {
            action: by_dealer
            for action, by_dealer in zip(ACTION_NAMES, by_action, strict=True)
            if any(amount is not None for amount in by_dealer)
        }
    return json.dumps({"dealers": list(dealers), "hands": by_row}, separators=(",", ":"))


def _hands_to_price(rules: Rules, chances: np.ndarray) -> list[int]:
    """Choose the likeliest hands of each row whose cells stand for more than one deal.

    A doubled row keeps all its hands, since the likeliest are seldom those that a chart doubles.
    A free row keeps even a lone hand, since its cells leave the pair's other card in the shoe.
    """
    hands = cell_hands(rules)
    by_row = defaultdict(list)
    for hand in np.argsort(-chances, kind="stable").tolist():
        row = hands.rows.item(hand)
        if chances[hand] > 0 and row != NO_ROW:
            by_row[row].append(hand)

    doubled_rows = {row for kind, row in added_rows(rules).items() if kind.doubled}
    free_rows = {row for kind, row in added_rows(rules).items() if kind.free}
    card_sets = by_composition().cards
    priced = []
    for row, in_row in by_row.items():
        if len(in_row) == 1 and rules.hole_card != SHOWN and row not in free_rows:
            continue
        usable = [h for h in in_row if row in PAIR_ROWS or not is_pair(card_sets[hands.sets[h]])]
        priced += usable if row in doubled_rows else usable[:_PRICED_PER_ROW]
    return sorted(priced)
