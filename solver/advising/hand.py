"""`advise`: everything that is exactly known about one hand against one upcard.

It reads what was typed as a hand in play or as a row of the chart, takes the cards seen out of the
shoe, and asks the exact engine for that one sight.
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.errors import note_unused, one_of, switch
from ...tables.game.actions import ACTION_NAMES, DRAWS, EQUAL, Action, best_actions
from ...tables.game.cards import (
    ACE,
    RANK_NAMES,
    RANKS,
    TEN,
    Cards,
    Rank,
    Typed,
    ace_first,
    is_pair,
    parse_cards,
    show_cards,
    spelled,
    total_of,
)
from ...tables.game.compositions import compositions_of
from ...tables.game.dealer import peeks
from ...tables.game.definition import (
    INSURANCE_STAKE,
    Fate,
    Hand,
    actions,
    ending,
    insurance_ev,
    is_charlie,
    is_too_long,
    may_insure,
    offers_insurance,
    peek_comes_first,
    split,
    step,
    surrenders_before_peek,
)
from ...tables.game.hole_groups import HIDDEN, parse_group, show_group
from ...tables.game.rules import checked_rules, is_infinite
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.strategy.cell_hands import sight_chances
from ...tables.strategy.cells import Cell, hands_of
from ..exact.odds import Odds
from ..exact.splits import best_split
from ..exact.strategies import Analysis, Cells, best_basic, best_composition, plays_after_split
from .advice import Advice

_DIGITS = 14  # Any more would show only rounding, as in a natural that pays 1.4999999999999998.
_PLAYED_OUT = (Action.STAND, *DRAWS)  # The actions that end in one win, push or loss
_BARE_TOTAL = re.compile(r"[4-9]|1\d|2[01]")  # 22 and more are cards, as in 2,2.
_ROW = re.compile(
    r"(?P<kind>(?:free |doubled |\d-card )*)(?P<block>hard|soft|pair) ?(?P<value>\w+)"
)


class _History(NamedTuple):
    """What a hand has been through, which its cards do not show."""

    doubled: int  # How often
    free: bool
    split: bool


def advise(
    cards: Typed,
    upcard: Typed,
    rules: Rules | str | None = None,
    *,
    hole: Typed = "",
    seen: Typed = "",
    doubled: int = 0,
    free: bool = False,
    split: bool = False,
) -> Advice:
    """Give the exact value of each action for one hand, as in `advise("10,6", "10")`.

    Args:
        cards: Two or more cards, as people type them: `"A7"`, `"K Q"`, `"10♠ 6♥"`, a list or
            an array. A total such as `16`, `"soft 18"` or `"pair 8"` gives that cell of the chart.
        upcard: The dealer's card.
        rules: The game, or its shorthand. None is the default two-deck game.
        hole: The hole card, or the ranks that it may have, as in `"2-6"`. Under any rules.
        seen: Other cards that are out of the shoe.
        doubled: How often the hand has doubled, each time for one of its last cards. True is once.
        free: Whether it is the hand that a split added, and that the house has staked.
        split: Whether it is the first of two split hands. The card that was split comes first,
            and the pair's other card is out of the shoe.

    Returns:
        A record with the `best` action, the `values` of all, and the chances behind them. Cards
        are valued with the best play afterwards, which resplits only while that pays.

    Raises:
        InputError: If the cards cannot be read, are bust, or are more than the shoe holds, or if
            the rules never lead to such a hand.

    Example:
        >>> advise("10,6", "10").best, advise("7,5,4", "10").best
        ('hit', 'stand')
        >>> advise("6,5,4", "10", "spanish-21", doubled=True).best
        'surrender'
        >>> advise("soft 18", "A").best
        'hit'
    """
    rules = checked_rules(rules)
    up = _checked_upcard(upcard)
    one_of("doubled, under these rules' --doubles,", doubled or 0, range(rules.doubles + 1))
    history = _History(int(doubled or 0), switch("free", free), switch("split", split))
    seen_cards = parse_cards(seen)
    game, sight = _reveal_hole_card(hole, up, rules)
    if row := parse_row(cards):
        game = _remove_seen(game, seen_cards, held=(), up=up, may_split=True)
        advice = _advise_on_cell(row, sight, game, history)
    else:
        hand = _build_hand(history, game, _checked_hand(cards), up)
        held = (*hand.cards, *_other_pair_card(game, hand))
        game = _remove_seen(game, seen_cards, held, up, may_split=is_pair(hand.cards))
        advice = _advise_on_hand(hand, sight, game)
    return replace(
        advice,
        best=_best_given_insurance(advice, rules),
        free=history.free,
        split=history.split,
        seen=seen if isinstance(seen, str) else show_cards(seen_cards),
        rules=rules,
    )


def _best_given_insurance(advice: Advice, rules: Rules) -> str:
    """Name the best action, given that a hand which surrenders early is offered no insurance."""
    surrenders_early = advice.best == "surrender" and surrenders_before_peek(rules, ACE)
    if advice.insurance is None or not surrenders_early:
        return advice.best
    playing_on = {action: ev for action, ev in advice.values.items() if action != "surrender"}
    best = max(playing_on, key=playing_on.__getitem__)
    insured = playing_on[best] + INSURANCE_STAKE * advice.insurance
    return best if insured > advice.values["surrender"] + EQUAL else "surrender"


# Valuing a hand by its composition


def _advise_on_hand(hand: Hand, sight: int, rules: Rules) -> Advice:
    odds = odds_for(rules, hand, sight)
    upcard = odds.sights.upcards.item(sight)
    hole = odds.sights.hole_name(sight)
    card_set = odds.sets.find(hand.cards)
    if odds.fits[sight, card_set] < EQUAL:
        raise InputError(f"the shoe has no {hole} left to be the hole card")

    is_as_dealt = len(hand.cards) == 2 and not hand.is_split
    peeked = peek_comes_first(rules, upcard) if is_as_dealt else peeks(rules, upcard)
    legal = actions(rules, hand, upcard)
    if peeked and odds.chance_known(card_set, peeked)[sight] < EQUAL:
        if not (is_as_dealt and hole):
            raise InputError(
                "every card left gives the dealer a natural, so the hand is never played"
            )
        # The player has seen the natural. Only insurance is left to decide.
        peeked = False
        legal = (Action.STAND,)

    best = best_play(odds, hand, sight)
    values = hand_values(odds, best.values, hand, sight, peeked=peeked).round(_DIGITS)
    values[[action for action in Action if action not in legal]] = np.nan
    chances = {}
    for result, happens in odds.results().items():
        by_state = odds.work_back(best.actions, split_hands=hand.is_split, payoffs=happens)
        chances[result] = hand_values(odds, by_state, hand, sight, peeked=peeked, payoffs=happens)
    survival = odds.survival(np.array([card_set]), peeked)[sight, 0]
    insurance = None
    if may_insure(rules, ending(rules, hand), upcard) and not (hand.is_split or hand.doubled):
        insurance = insurance_ev(float(odds.chance_of_natural(card_set)[sight]))
    return Advice(
        cards=show_cards(hand.cards),
        upcard=RANK_NAMES[upcard],
        total="natural" if ending(rules, hand).fate == Fate.NATURAL else str(hand.total),
        best=ACTION_NAMES[best_actions(values)],
        values={str(action): float(values[action]) for action in legal},
        bust=_bust_chance(survival),
        chances=_regroup_by_action(chances, legal),
        insurance=insurance,
        peeked=bool(peeked and odds.stopped[sight, card_set]),
        doubled=hand.doubled,
        doubles=hand.doubles,
        charlie=is_charlie(rules, hand),
        hole=hole,
    )


def odds_for(rules: Rules, hand: Hand, sight: int) -> Odds:
    """Work out one hand's odds. A split hand knows that the pair's other card is out."""
    sights = sights_of(rules)
    # `best_play` also tries a split as the chart plays it, and a chart needs its whole column.
    wanted = sights.in_column(sights.column_of[sight]) if is_pair(hand.cards) else [sight]
    return Odds(rules, wanted, out=_other_pair_card(rules, hand))


def best_play(odds: Odds, hand: Hand, sight: int) -> Analysis:
    """Find the best composition play. No other hand's split is valued."""
    best = best_composition(odds, split_hands=hand.is_split, splits=False)
    if Action.SPLIT in actions(odds.rules, hand, odds.sights.upcards[sight]):
        rivals = [] if hand.is_split else plays_after_split(odds)
        best.values[:, odds.game.find(hand), Action.SPLIT] = best_split(odds, hand, rivals)
    return best


def hand_values(
    odds: Odds,
    values: np.ndarray,
    hand: Hand,
    sight: int,
    *,
    peeked: bool,
    payoffs: np.ndarray | None = None,
) -> np.ndarray:
    """[action]: one hand's part of `values`, given no natural if the dealer has `peeked`."""
    return odds.as_seen(values, np.array([odds.game.find(hand)]), peeked, payoffs)[sight, 0]


def _regroup_by_action(
    chances: dict[str, np.ndarray], legal: Sequence[Action]
) -> dict[str, dict[str, float]]:
    """Turn `chances[result][action]` into `Advice.chances`, with none rounded below zero."""
    return {
        str(action): {result: max(0.0, float(chances[result][action])) for result in chances}
        for action in legal
        if action in _PLAYED_OUT
    }


def _bust_chance(survival: float) -> float:
    return abs(round(1 - float(survival), _DIGITS))  # Rounding may leave -0.0.


# Valuing a total, as its cell in the basic chart


def _advise_on_cell(row: str, sight: int, rules: Rules, history: _History) -> Advice:
    """Value a cell. Each figure is a mean over its hands, weighted as in a table."""
    row = _checked_row(row, rules, history)
    sights = sights_of(rules)
    upcard = sights.upcards[sight]
    cell = Cell(hands_of(rules).index(row), sights.column_of[sight])
    if cell.column == NO_COLUMN:
        raise InputError("the dealer has a natural, so no hand is played: give the cards")
    odds = Odds(rules, sights.in_column(cell.column))
    cells = Cells(odds)
    _, basic = best_basic(odds)
    values = cells.values(basic.values)[cell].round(_DIGITS)
    if np.isnan(values).all():
        raise InputError(f"this shoe never deals {row} against {sights.columns[cell.column]}")

    legal = [action for action in Action if not np.isnan(values[action])]
    chances = {}
    for result, happens in odds.results().items():
        by_state = odds.work_back(basic.actions, split_hands=cells.has_split_hands, payoffs=happens)
        chances[result] = cells.values(by_state, happens)[cell]

    hands = cells.hands
    survival = hands.mean_by_cell(odds.survival(hands.sets, cells.peeked), cells.weights)[cell]
    first_hand = np.flatnonzero(hands.rows == cell.row)[0]
    insurable = offers_insurance(rules, upcard) and hands.as_dealt[first_hand]
    return Advice(
        cards=row,
        upcard=RANK_NAMES[upcard],
        total=str(odds.sets.totals[hands.sets[first_hand]]),
        best=ACTION_NAMES[best_actions(values)],
        values={str(action): float(values[action]) for action in legal},
        bust=_bust_chance(survival),
        chances=_regroup_by_action(chances, legal),
        insurance=insurance_ev(_chance_of_natural(odds, cells, cell)) if insurable else None,
        peeked=bool(cells.peeked[sight, first_hand] and odds.stopped[sight].any()),
        is_cell=True,
        doubled=row.startswith("doubled"),
        doubles=int(row.startswith("doubled")),
        hole=sights.hole_name(sight),
    )


def _checked_row(row: str, rules: Rules, history: _History) -> str:
    if history.doubled > 1:
        raise InputError("a chart's rows are valued on hands that doubled once: give the cards")
    if history.split:
        raise InputError("a chart has no rows for split hands: give the cards, as in 8,3")
    for kind, applies in (("free", history.free), ("doubled", history.doubled)):
        if applies and kind not in row:
            row = f"{kind} {row}"
    if row not in hands_of(rules):
        raise InputError(
            f"this game's chart has no row {row!r}: give hard 4 to 20, soft 12 to 20, "
            "a pair as in pair 8, or the cards"
        )
    return row


def _chance_of_natural(odds: Odds, cells: Cells, cell: Cell) -> float:
    """Average the chance of a dealer's natural over a cell's hands, as they are before the peek."""
    hands = cells.hands
    dealt = sight_chances(odds.rules, hands.sets).sum(axis=-1) * hands.orderings
    naturals = odds.chance_of_natural(hands.sets)
    return float(hands.mean_by_cell(naturals, hands.without_spares(dealt))[cell])


# Reading what was typed


def parse_row(typed: Typed) -> str | None:
    """Name the row meant by `16`, `soft 18`, `pair 8` or `4-card hard 16`. Cards give None."""
    if not isinstance(typed, str | int | np.integer):
        return None
    text = " ".join(str(typed).lower().split())
    if _BARE_TOTAL.fullmatch(text):
        return f"hard {text}"
    if match := _ROW.fullmatch(text):
        value = spelled(match["value"]) if match["block"] == "pair" else match["value"]
        return f"{match['kind']}{match['block']} {value}"
    return None


def _checked_hand(text: Typed) -> Cards:
    cards = parse_cards(text)
    if len(cards) < 2:
        raise InputError(f"a hand is two or more cards, such as 10,6 or A7, not {text!r}")
    if (total := total_of(cards)).bust:
        raise InputError(f"{text!r} is bust, with {total.points}: there is nothing left to decide")
    return cards


def _checked_upcard(text: Typed) -> Rank:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise InputError(f"the upcard is one card, such as 10 or A, not {text!r}")
    return cards[0]


def _remove_seen(rules: Rules, seen: Cards, held: Cards, up: Rank, *, may_split: bool) -> Rules:
    """Take the `seen` cards out of the shoe. A hand that may not split needs fewer cards left."""
    if is_infinite(rules):
        note_unused("an infinite shoe never changes", seen=seen)
        return rules
    for rank, count in Counter((*seen, *held, up)).items():
        if count > rules.counts[rank]:
            name = {ACE: "aces", TEN: "ten-value cards"}.get(rank, f"{RANK_NAMES[rank]}s")
            raise InputError(
                f"the hand, the upcard and the cards seen hold {count} {name}, "
                f"but the shoe has only {rules.counts[rank]}"
            )
    if not seen:
        return rules
    rules = rules if may_split else rules.replace(split_hands=1)
    try:
        return rules.replace(shoe=ace_first([rules.counts[r] - seen.count(r) for r in RANKS]))
    except InputError as error:
        raise InputError(f"without the cards seen, {error}") from error


def _reveal_hole_card(hole: Typed, upcard: Rank, rules: Rules) -> tuple[Rules, int]:
    """Return a game that shows the player this much of the hole card, and the sight in it."""
    typed = ",".join(map(str, hole)) if isinstance(hole, list | tuple | np.ndarray) else str(hole)
    if not typed and rules.hole_card != HIDDEN:
        raise InputError(
            f"the player sees the hole card in this game ({rules.hole_card}): "
            "give it or its group, as in --hole 6"
        )
    ranks = parse_group(typed) if typed else tuple(RANKS)
    sights = sights_of(rules)
    if sights.group(sights.of_start[upcard, ranks[0]]) != ranks:
        other_ranks = tuple(rank for rank in RANKS if rank not in ranks)
        groups = [show_group(group) for group in (ranks, other_ranks) if group]
        rules = rules.replace(hole_card=",".join(groups))
    return rules, int(sights_of(rules).of_start[upcard, ranks[0]])


def _build_hand(history: _History, rules: Rules, cards: Cards, upcard: Rank) -> Hand:
    """Make the hand that holds these cards after this history, or say why none can."""
    if is_too_long(rules, cards):
        raise InputError(f"a hand wins at {rules.charlie} cards, so it never holds {len(cards)}")
    hand = Hand(cards)
    if history.free or history.split:
        hand = _split_hand(rules, cards, upcard, free=history.free)
    if history.doubled:
        hand = _replay_doubles(rules, hand, upcard, history.doubled)
    try:
        compositions_of(rules).find(hand)
    except KeyError:
        raise InputError(
            f"these rules never lead to {show_cards(cards)} in such a position"
        ) from None
    return hand


def _other_pair_card(rules: Rules, hand: Hand) -> Cards:
    """Return the card that a split took from this hand. An unsplit hand has none."""
    if not hand.is_split:
        return ()
    return (_card_split_for_free(rules, hand.cards) if hand.free else hand.cards[0],)


def _split_hand(rules: Rules, cards: Cards, upcard: Rank, *, free: bool) -> Hand:
    pair = Hand((cards[0], cards[0]))
    if Action.SPLIT not in actions(rules, pair, upcard):
        raise InputError("these rules allow no splitting, so no hand is split or free")
    hand = _free_hand(rules, cards) if free else split(rules, pair)[0]._replace(cards=cards)
    start = hand._replace(cards=cards[:2])
    if len(cards) > 2 and start.is_split_ace and Action.HIT not in actions(rules, start, upcard):
        raise InputError("a split ace gets one card: type first the card that was split")
    return hand


def _free_hand(rules: Rules, cards: Cards) -> Hand:
    if not rules.free_bets:
        raise InputError("no hand is free in a game without free bets: add FREE to the rules")
    card = _card_split_for_free(rules, cards)
    _, added = split(rules, Hand((card, card)))
    return added._replace(cards=cards)


def _card_split_for_free(rules: Rules, cards: Cards) -> Rank:
    """Find the first card that can have been split for free. People type a ten first."""
    for card in cards:
        _, added = split(rules, Hand((card, card)))
        if added.free:
            return card
    raise InputError("tens are not split for free, so a hand of tens is never free")


def _replay_doubles(rules: Rules, hand: Hand, upcard: Rank, times: int) -> Hand:
    """Double a hand so many times, taking its last cards as those that the doubles drew."""
    drawn = hand.cards[-times:]
    hand = hand._replace(cards=hand.cards[:-times])
    if len(hand.cards) < 2:
        raise InputError("a doubled hand has three cards or more: type last what each double drew")
    for card in drawn:
        if Action.DOUBLE not in actions(rules, hand, upcard):
            when = " again" if hand.doubled else " after a split" if hand.is_split else ""
            raise InputError(
                f"these rules do not let {show_cards(hand.cards)} double{when}: "
                "type last the card that each double drew, and give doubled once for each"
            )
        hand = step(rules, hand, Action.DOUBLE, card)
    return hand
