"""Everything that is exactly known about one hand against one upcard."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from ...tables import InputError, Rules
from ...tables.errors import one_of, switch
from ...tables.game.actions import ACTION_NAMES, EQUAL, Action, best_actions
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
    total_of,
)
from ...tables.game.dealer import peeks
from ...tables.game.definition import (
    Fate,
    Hand,
    actions,
    ending,
    insurance_ev,
    is_charlie,
    may_insure,
    peek_comes_first,
)
from ...tables.game.rules import checked_rules, is_infinite
from ...tables.game.sights import sights_of
from ...tables.unused import note_unused
from ..exact.best_splits import best_split
from ..exact.odds import Odds
from ..exact.strategies import Analysis, best_composition, plays_after_split
from .advice import DIGITS, PLAYED_OUT, Advice
from .cell import advise_on_cell, row_named
from .position import Position, hand_in, other_pair_card, seeing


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
    """The exact values of a hand, as in `advise("10,6", "10")`.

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
    rules, up = checked_rules(rules), _checked_upcard(upcard)
    one_of("doubled, under these rules' --doubles,", doubled or 0, range(rules.doubles + 1))
    position = Position(int(doubled or 0), switch("free", free), switch("split", split))
    rules, sight = seeing(hole, up, rules)
    if row := row_named(cards):
        rules = _without(rules, parse_cards(seen), (), up, may_split=True)
        return advise_on_cell(row, sight, rules, position)
    hand = hand_in(position, rules, _checked_hand(cards), up)
    known = (*hand.cards, *other_pair_card(rules, hand))
    rules = _without(rules, parse_cards(seen), known, up, may_split=is_pair(hand.cards))
    odds = odds_for(rules, hand, sight)
    sights = odds.sights
    held, as_dealt = odds.sets.find(hand.cards), len(hand.cards) == 2 and not hand.is_split
    if odds.fits[sight, held] < EQUAL:
        raise InputError(f"the shoe has no {sights.hole_name(sight)} left to be the hole card")
    peeked = peek_comes_first(rules, up) if as_dealt else peeks(rules, up)
    legal = actions(rules, hand, up)
    is_over = peeked and odds.chance_known(held, peeked)[sight] < EQUAL
    if is_over and not (as_dealt and sights.hole_name(sight)):
        raise InputError("every card left gives the dealer a natural, so the hand is never played")
    if is_over:  # But there may be insurance to take.
        peeked, legal = False, (Action.STAND,)

    best = best_play(odds, hand, sight)
    values = hand_values(odds, best.values, hand, sight, peeked=peeked).round(DIGITS)
    values[[action for action in Action if action not in legal]] = np.nan
    survival = odds.survival(np.array([held]), peeked)[sight, 0]
    offered = may_insure(rules, ending(rules, hand), up) and not any(position)
    return Advice(
        cards=show_cards(hand.cards),
        upcard=RANK_NAMES[up],
        total="natural" if ending(rules, hand).fate == Fate.NATURAL else str(hand.total),
        best=ACTION_NAMES[best_actions(values)],
        values={str(action): float(values[action]) for action in legal},
        bust=abs(round(1 - float(survival), DIGITS)),
        chances=_chances(odds, best, hand, sight, legal, peeked=peeked),
        insurance=insurance_ev(float(odds.chance_of_natural(held)[sight])) if offered else None,
        peeked=bool(peeked and odds.stopped[sight, held]),
        doubled=hand.doubled,
        doubles=hand.doubles,
        charlie=is_charlie(rules, hand),
        hole=sights.hole_name(sight),
    )


def odds_for(rules: Rules, hand: Hand, sight: int) -> Odds:
    """The odds that one hand faces. A split hand knows that the pair's other card is out."""
    sights = sights_of(rules)
    # A pair's split is held against the chart's, which depends on the whole of its column.
    wanted = sights.in_column(sights.column_of[sight]) if is_pair(hand.cards) else [sight]
    return Odds(rules, wanted, out=other_pair_card(rules, hand))


def best_play(odds: Odds, hand: Hand, sight: int) -> Analysis:
    """The best play by the very cards. Of all the splits, only this hand's own is valued."""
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


def _chances(
    odds: Odds, best: Analysis, hand: Hand, sight: int, legal: Sequence[Action], *, peeked: bool
) -> dict[str, dict[str, float]]:
    """For standing, hitting and doubling: the chance of each result."""
    listed = [a for a in legal if a in PLAYED_OUT]
    chances: dict[str, dict[str, float]] = {str(action): {} for action in listed}
    for result, happens in odds.results().items():
        by_state = odds.work_back(best.actions, split_hands=hand.is_split, payoffs=happens)
        own = hand_values(odds, by_state, hand, sight, peeked=peeked, payoffs=happens)
        for action in listed:
            chances[str(action)][result] = max(0.0, float(own[action]))
    return chances


def _checked_hand(text: Typed) -> Cards:
    cards = parse_cards(text)
    if len(cards) < 2:
        raise InputError(f"a hand is two or more cards, such as 10,6 or A7, not {text!r}")
    if total_of(cards).bust:
        points = total_of(cards).points
        raise InputError(f"{text!r} is bust, with {points}: there is nothing left to decide")
    return cards


def _checked_upcard(text: Typed) -> Rank:
    cards = parse_cards(text)
    if len(cards) != 1:
        raise InputError(f"the upcard is one card, such as 10 or A, not {text!r}")
    return cards[0]


def _without(rules: Rules, seen: Cards, held: Cards, up: Rank, *, may_split: bool) -> Rules:
    """The game that is left once the `seen` cards are out. With no splits, it may be shorter."""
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
