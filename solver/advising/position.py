"""From cards as typed to a hand in play (split, free or doubled), and to what it faces."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.game.actions import Action
from ...tables.game.cards import RANKS, Cards, Rank, Typed, show_cards
from ...tables.game.compositions import compositions_of
from ...tables.game.definition import Hand, actions, is_too_long, split, step
from ...tables.game.hole_groups import HIDDEN, parse_group, show_group
from ...tables.game.sights import sights_of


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
