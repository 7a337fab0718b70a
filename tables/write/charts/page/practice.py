"""The questions of Practice: for each cell, the cards to deal and what each answer costs with them.

A question's weight is the chance of its cards, times the cost of the next best action. That cost is
capped, or else standing on 19 and 20 would crowd out all that there is to learn.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, partial
from itertools import islice, product
from typing import Any, NamedTuple

import numpy as np

from ....game.actions import EQUAL, Action, actions_of
from ....game.card_sets import by_composition
from ....game.cards import PIPS, RANK_NAMES, TEN, Cards, is_pair, show_cards
from ....game.definition import Hand, actions, actions_against_any, split, step
from ....game.hole_groups import HIDDEN, SHOWN
from ....game.real_cards import PACK, real_counts
from ....game.rules import Rules, is_infinite
from ....results.hand_costs import HandCosts, cards_label, dealer_label, split_card
from ....strategy.cell_hands import cell_hands, choice_chances
from ....strategy.cells import (
    BLOCKS,
    PAIR_ROWS,
    AddedRow,
    Cell,
    Row,
    added_rows,
    dealt_row,
    total_row,
)
from ..compact import block_name
from .cells import Choice

_COST_CAP = 0.2  # In bets
_DOUBLED_OR_FREE_SHARE = 0.1  # Roughly, of the hands that hold given cards
_NEAR = 2  # The most columns, points or cards between a special cell and its neighbours
_ENDLESS = 10**6  # Copies of each card, which stand for an infinite shoe
_HANDS_PER_CELL = 4
_PRICED_DIGITS = 5  # Decimals shown of a cost that the table stores for a hand's own cards

Json = dict[str, Any]


class _Deal(NamedTuple):
    """Ranks to put on the table."""

    held: Cards  # In the order in which they come. Empty if only the total is asked.
    dealer: str  # As `dealer_label` names what is seen


def list_shoe(rules: Rules) -> list[Json]:
    """List each real card that the game's shoe holds, with its number of copies."""
    times = _ENDLESS if is_infinite(rules) else 1
    return [
        card._asdict() | {"rank": RANK_NAMES[card.rank], "red": card.is_red, "copies": n * times}
        for card, n in zip(PACK, real_counts(rules), strict=True)
        if n
    ]


def list_questions(rules: Rules, choices: list[list[Choice]], costs: HandCosts) -> list[Json]:
    """Ask each cell that a round can start in, and the added ones that have something to teach."""
    cells = [
        (group, Cell(row, column))
        for group, rows in BLOCKS.items()
        for row, column in product(rows, range(len(choices[0])))
    ]
    cells += [("added", cell) for cell in sorted(_special_cells(rules, choices))]
    examiner = _Examiner(rules, choices, costs)
    questions = (examiner.ask(group, *cell) for group, cell in cells)
    return [question for question in questions if question]


class _Examiner:
    """Writes the questions of one game."""

    def __init__(self, rules: Rules, choices: list[list[Choice]], costs: HandCosts) -> None:
        self.choices = choices
        self.costs = costs
        self.hands = cell_hands(rules)
        self.sights = self.hands.sights
        self.chances = choice_chances(rules).sum(axis=-1) * ~self.hands.spare  # [sight, hand]
        self.kinds = {row: kind for kind, row in added_rows(rules).items()}
        self.orders = cache(partial(_orders_to_deal, rules))
        self.dealers: list[dict[str, int]] = [{} for _ in self.sights.columns]  # Sights by label
        for column, dealers in enumerate(self.dealers):
            for sight in self.sights.in_column(column):
                dealers[dealer_label(self.sights, sight)] = sight

    def ask(self, group: str, row: Row, column: int) -> Json | None:
        """Write a cell's question, unless the cell is never dealt or offers no choice."""
        choice = self.choices[row][column]
        if len(choice.values) < 2:
            return None
        deals = self._possible_deals(row, column)
        priced = [deal for deal in deals if self._stored_costs(choice, deal)]
        deals = self._in_playing_order(priced or deals, row, column)
        if not deals:
            return None
        has_several_hands = len({cards_label(deal.held) for deal in deals}) > 1
        if has_several_hands and not priced:  # Only their mean is known, so ask the total.
            deals = list(dict.fromkeys(deal._replace(held=()) for deal in deals))

        kind = self.kinds.get(row)
        sights = self.sights.in_column(column)
        chance = self.chances[sights, :][:, self.hands.rows == row].sum()
        question = {
            "group": group,
            "block": block_name(kind) if kind else group,
            "hand": choice.hand,
            "upcard": self.sights.columns[column],
            "weight": _weight(choice, chance, kind),
            "byCards": bool(priced),
            "digits": _PRICED_DIGITS if priced else choice.digits,
            "answers": _answers(choice, by_cards=bool(priced)),
            "deals": [self._describe_deal(choice, deal, column) for deal in deals],
        }
        if self.sights.hole_card not in (HIDDEN, SHOWN):
            question["hole"] = self.sights.hole_name(sights[0])
        return question

    def _possible_deals(self, row: Row, column: int) -> list[_Deal]:
        """List the cell's deals, the likeliest first. A pair is dealt only for its own row."""
        in_row = np.flatnonzero(self.hands.rows == row)
        chances = {}
        for dealer, sight in self.dealers[column].items():
            for hand in in_row[self.chances[sight, in_row] > 0].tolist():
                cards = by_composition().cards[self.hands.sets[hand]]
                if row in PAIR_ROWS or not is_pair(cards):
                    chances[_Deal(cards, dealer)] = self.chances[sight, hand]
        return sorted(chances, key=lambda deal: -chances[deal])

    def _in_playing_order(self, deals: list[_Deal], row: Row, column: int) -> list[_Deal]:
        """Keep a few hands of an added row, each in an order in which its cards can come.

        Doubled hands are those that the chart doubles, if there are any.
        """
        kind = self.kinds.get(row)
        if kind is None:
            return deals
        ordered = [
            deal._replace(held=order) for deal in deals for order in self.orders(kind, deal.held)
        ]
        if kind.doubled:
            ordered = [
                deal for deal in ordered if self._chart_doubles(deal.held[:2], column)
            ] or ordered
        kept = list(dict.fromkeys(deal.held for deal in ordered))[:_HANDS_PER_CELL]
        return [deal for deal in ordered if deal.held in kept]

    def _chart_doubles(self, cards: Cards, column: int) -> bool:
        return self.choices[dealt_row(cards)][column].play.startswith("D")

    def _stored_costs(self, choice: Choice, deal: _Deal) -> list[float] | None:
        """Look up what each answer costs with these cards, against the chart's answer."""
        costs = self.costs.get((choice.hand, cards_label(deal.held), deal.dealer), {})
        answers = [str(value.action) for value in choice.values]
        if not all(answer in costs for answer in answers):
            return None
        return [round(costs[answer] - costs[answers[0]], 6) for answer in answers]

    def _describe_deal(self, choice: Choice, deal: _Deal, column: int) -> Json:
        upcard = self.sights.upcards[self.dealers[column][deal.dealer]]
        return {
            "dealer": deal.dealer if self.sights.hole_card == SHOWN else RANK_NAMES[upcard],
            "held": show_cards(deal.held),
            "costs": self._stored_costs(choice, deal) or _cell_costs(choice, deal),
        }


def _cell_costs(choice: Choice, deal: _Deal) -> list[float]:
    """Price each answer by the cell's values, corrected by any exception for these cards."""
    charted = choice.values[0]
    costs = {str(value.action): charted.ev - value.ev for value in choice.values}
    held = cards_label(deal.held)
    for exception in choice.exceptions:
        is_dealt = exception.cards == held and exception.dealer in ("", deal.dealer)
        if is_dealt and exception.instead_of == str(charted.action) and exception.best in costs:
            costs[exception.best] = -exception.gain
    figures = choice.digits + 1
    return [float(f"{cost:.{figures}g}") if abs(cost) > EQUAL else 0 for cost in costs.values()]


def _answers(choice: Choice, *, by_cards: bool) -> list[Json]:
    """List the legal answers, the chart's first. Costs by cards are exact, and have no ties."""
    charted = choice.values[0]
    answers = []
    for value in choice.values:
        answer: Json = {"action": str(value.action), "word": choice.names[value.action]}
        # A cost's interval is at most the sum of the intervals of its two EVs.
        half_width = round(charted.half_width + value.half_width, choice.digits)
        if half_width and not by_cards:
            answer["halfWidth"] = half_width
        answers.append(answer)
    if choice.tie and not by_cards:
        answers[1]["tied"] = True
    return answers


def _weight(choice: Choice, chance: float, kind: AddedRow | None) -> float:
    """Weigh a question, to three figures, which keeps the page small."""
    if kind and (kind.doubled or kind.free):
        chance *= _DOUBLED_OR_FREE_SHARE
    cost = min(max(choice.margin, EQUAL), _COST_CAP)
    return float(f"{chance * cost:.3g}")


def _special_cells(rules: Rules, choices: list[list[Choice]]) -> set[Cell]:
    """Find the added cells in which the usual rows mislead.

    Their neighbours are asked too, so that no single answer is always right.
    """
    rows = added_rows(rules)
    columns = range(len(choices[0]))
    cells = set()
    for (kind, row), column in product(rows.items(), columns):
        usual_play = "S" if kind.doubled else choices[total_row(kind.total)][column].play
        if _misleads(usual_play, choices[row][column]):
            cells |= {Cell(row, other) for other in columns if abs(other - column) <= _NEAR}
            cells |= {Cell(rows[other], column) for other in _nearby_rows(kind) if other in rows}
    return cells


def _misleads(play: str, choice: Choice) -> bool:
    """Whether a player who followed this play would get the cell wrong."""
    legal = {value.action for value in choice.values}
    guess = next((action for action in actions_of(play) if action in legal), Action.STAND)
    return bool(legal) and guess != choice.values[0].action


def _nearby_rows(kind: AddedRow) -> Iterator[AddedRow]:
    """Yield the rows with a few points, or a few cards, more or less."""
    for change in range(-_NEAR, _NEAR + 1):
        yield kind._replace(total=kind.total._replace(points=kind.total.points + change))
        yield kind._replace(cards=kind.cards + change)


def _orders_to_deal(rules: Rules, kind: AddedRow, cards: Cards) -> list[Cards]:
    """Choose one order for these cards, or if doubled, one for each card that may be last."""
    orders = _ways_to_reach(rules, kind, cards)
    if kind.doubled:
        return [order for order in orders if order[0] <= order[1]]  # Not both 2,3 and 3,2
    return list(islice(orders, 1))


def _ways_to_reach(rules: Rules, kind: AddedRow, cards: Cards) -> Iterator[Cards]:
    """Yield each order in which these cards make a hand of the added row.

    Low cards come first, as most hits are on those. A free hand starts with its split card.
    """
    last_action = Action.DOUBLE if kind.doubled else Action.HIT
    for first, rest in _pick_each(cards):
        if kind.free and first != split_card(cards):
            continue
        hand = split(rules, Hand((first, first)))[1] if kind.free else Hand((first,))
        if hand.free == kind.free:
            yield from _ways_to_draw(rules, hand, rest, last_action)


def _ways_to_draw(rules: Rules, hand: Hand, left: Cards, last_action: Action) -> Iterator[Cards]:
    """Yield each way to draw the cards that are left: all but the last of them by hitting."""
    if not left:
        has_choice = len(actions(rules, hand, TEN)) > 1 and not hand.doubled_for_free
        if has_choice:
            yield hand.cards
        return
    action = last_action if len(left) == 1 else Action.HIT
    if action in actions_against_any(rules, hand):
        for card, rest in _pick_each(left):
            yield from _ways_to_draw(rules, step(rules, hand, action, card), rest, last_action)


def _pick_each(cards: Cards) -> Iterator[tuple[int, Cards]]:
    """Yield each different card, the lowest first, with the cards that remain."""
    for card in sorted(set(cards), key=PIPS.__getitem__):
        place = cards.index(card)
        yield card, cards[:place] + cards[place + 1 :]
