"""Everything that is exactly known about one hand against one upcard."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.errors import note_unused, one_of, switch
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
    spelled,
    total_of,
)
from ...tables.game.compositions import compositions_of
from ...tables.game.dealer import peeks
from ...tables.game.definition import (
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
)
from ...tables.game.hole_groups import HIDDEN, parse_group, show_group
from ...tables.game.rules import checked_rules, is_infinite
from ...tables.game.sights import NO_COLUMN, sights_of
from ...tables.strategy.cell_hands import sight_chances
from ...tables.strategy.cells import Cell, hands_of
from ..exact.best_splits import best_split
from ..exact.odds import Odds
from ..exact.strategies import Analysis, Cells, best_basic, best_composition, plays_after_split
from .advice import DIGITS, PLAYED_OUT, Advice

# From cards as typed to a hand in play (split, free or doubled), and to what it faces.


class Position(NamedTuple):
    doubled: int  # How often
    free: bool
    split: bool


def seeing(hole: Typed, upcard: Rank, rules: Rules) -> tuple[Rules, int]:
    """A game in which the player may know this of the hole card, and that sight's number in it."""
    typed = ",".join(map(str, hole)) if isinstance(hole, list | tuple | np.ndarray) else str(hole)
    if not typed and rules.hole_card != HIDDEN:
        raise InputError(
            f"the player sees the hole card in this game ({rules.hole_card}): "
            "give it or its group, as in --hole 6"
        )
    ranks = parse_group(typed) if typed else tuple(RANKS)
    if sights_of(rules).group(sights_of(rules).of_start[upcard, ranks[0]]) != ranks:
        groups = ranks, tuple(rank for rank in RANKS if rank not in ranks)
        rules = rules.replace(hole_card=",".join(show_group(group) for group in groups if group))
    return rules, int(sights_of(rules).of_start[upcard, ranks[0]])


def hand_in(position: Position, rules: Rules, cards: Cards, upcard: Rank) -> Hand:
    """The hand that holds these cards in this position, or the reason why none can."""
    if is_too_long(rules, cards):
        raise InputError(f"a hand wins at {rules.charlie} cards, so it never holds {len(cards)}")
    hand = Hand(cards)
    if position.free or position.split:
        hand = _split_hand(rules, cards, upcard, free=position.free)
    if position.doubled:
        hand = _doubled(rules, hand, upcard, position.doubled)
    with suppress(KeyError):
        compositions_of(rules).find(hand)
        return hand
    raise InputError(f"these rules never lead to {show_cards(cards)} in such a position")


def other_pair_card(rules: Rules, hand: Hand) -> Cards:
    """The card that a split took from this hand. An unsplit hand has none."""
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
    """The first card that can have been, since people type a ten first."""
    for card in cards:
        _, added = split(rules, Hand((card, card)))
        if added.free:
            return card
    raise InputError("tens are not split for free, so a hand of tens is never free")


def _doubled(rules: Rules, hand: Hand, upcard: Rank, times: int) -> Hand:
    """The last cards are those that its doubles drew."""
    drawn, hand = hand.cards[-times:], hand._replace(cards=hand.cards[:-times])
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


# Advice for a total in place of cards: the figures of its cell in the basic chart.

_BARE_TOTAL = re.compile(r"[4-9]|1\d|2[01]")  # 22 and more are cards, as in 2,2.
_ROW = re.compile(r"(?P<kind>(?:free |doubled |\d-card )*)(?P<block>hard|soft|pair) ?(?P<of>\w+)")


def row_named(typed: Typed) -> str | None:
    """The row that is meant by `16`, `soft 18`, `pair 8` or `4-card hard 16`. Cards give None."""
    if not isinstance(typed, str | int | np.integer):
        return None
    text = " ".join(str(typed).lower().split())
    if _BARE_TOTAL.fullmatch(text):
        return f"hard {text}"
    if match := _ROW.fullmatch(text):
        of = spelled(match["of"]) if match["block"] == "pair" else match["of"]
        return f"{match['kind']}{match['block']} {of}"
    return None


def advise_on_cell(row: str, sight: int, rules: Rules, position: Position) -> Advice:
    """Each figure is a mean over the cell's hands, weighted as in a table."""
    row = _checked_row(row, rules, position)
    sights = sights_of(rules)
    upcard, cell = sights.upcards[sight], Cell(hands_of(rules).index(row), sights.column_of[sight])
    if cell.column == NO_COLUMN:
        raise InputError("the dealer has a natural, so no hand is played: give the cards")
    odds = Odds(rules, sights.in_column(cell.column))
    cells, (_, basic) = Cells(odds), best_basic(odds)
    values = cells.values(basic.values)[cell].round(DIGITS)
    if np.isnan(values).all():
        raise InputError(f"this shoe never deals {row} against {sights.columns[cell.column]}")

    legal = np.flatnonzero(~np.isnan(values))
    chances: dict[str, dict[str, float]] = {ACTION_NAMES[a]: {} for a in legal if a in PLAYED_OUT}
    for result, happens in odds.results().items():
        by_state = odds.work_back(basic.actions, split_hands=cells.has_split_hands, payoffs=happens)
        own = cells.values(by_state, happens)[cell]
        for action in chances:
            chances[action][result] = max(0.0, float(own[ACTION_NAMES.index(action)]))

    hands = cells.hands
    survival = hands.mean_by_cell(odds.survival(hands.sets, cells.peeked), cells.weights)[cell]
    one = np.flatnonzero(hands.rows == cell.row)[0]
    insurable = offers_insurance(rules, upcard) and hands.as_dealt[one]
    return Advice(
        cards=row,
        upcard=RANK_NAMES[upcard],
        total=str(odds.sets.totals[hands.sets[one]]),
        best=ACTION_NAMES[best_actions(values)],
        values={ACTION_NAMES[action]: float(values[action]) for action in legal},
        bust=abs(round(1 - float(survival), DIGITS)),
        chances=chances,
        insurance=insurance_ev(_chance_of_natural(odds, cells, cell)) if insurable else None,
        peeked=bool(cells.peeked[sight, one] and odds.stopped[sight].any()),
        is_cell=True,
        doubled=row.startswith("doubled"),
        doubles=int(row.startswith("doubled")),
        hole=sights.hole_name(sight),
    )


def _checked_row(row: str, rules: Rules, position: Position) -> str:
    if position.doubled > 1:
        raise InputError("a chart's rows are valued on hands that doubled once: give the cards")
    if position.split:
        raise InputError("a chart has no rows for split hands: give the cards, as in 8,3")
    for kind, applies in (("free", position.free), ("doubled", position.doubled)):
        if applies and kind not in row:
            row = f"{kind} {row}"
    if row not in hands_of(rules):
        raise InputError(
            f"this game's chart has no row {row!r}: give hard 4 to 20, soft 12 to 20, "
            "a pair as in pair 8, or the cards"
        )
    return row


def _chance_of_natural(odds: Odds, cells: Cells, cell: Cell) -> float:
    """Insurance comes before the peek, so the hands are weighted as they are dealt."""
    hands = cells.hands
    dealt = sight_chances(odds.rules, hands.sets).sum(axis=-1) * hands.orderings
    naturals = odds.chance_of_natural(hands.sets)
    return float(hands.mean_by_cell(naturals, hands.without_spares(dealt))[cell])


# Everything that is exactly known about one hand against one upcard.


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
