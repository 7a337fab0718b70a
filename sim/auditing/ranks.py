"""Every card of a log, set against the cards that were left when it was dealt.

A *measure* gives each rank a score: 1 for being a seven, 1 for busting the hand, or what the
position would then be worth. From a fair shoe

    surprise = score of the card - Σ_rank P(rank | all that the log has shown) × score of that rank

has mean zero whatever came before, so its sum is a martingale. `fairness` tests the sums.

The cards of a fair shoe may be looked at in any order that does not depend on those yet unseen.
So a burn card counts as still in the shoe, and the hole card is taken to come after the player's
draws, since only then is it known whether the log will show it. Before that, a peek tells that it
is not one rank, which leaves that rank a little likelier until the card is shown or shuffled.

That order is not fair to a player who sees something of the hole card: whether there is a draw then
depends on a card that would still count as unseen. So such a log gives the hole card in every
round, and it is looked at straight after the upcard, in full even if the player saw only its group.
"""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from ...tables.game.actions import Action
from ...tables.game.cards import ACE, RANKS, SEVEN, TEN
from ...tables.game.dealer import FIRST_UPCARD, ON_NATURAL, peeks
from ...tables.game.rules import Rules, is_infinite
from ...tables.strategy.cell_hands import natural_pairs
from ..runtime.jit import inline, kernel, outline

NO_CARD = -1
# A round that runs out of cards goes on with the discards. Burn cards hide just when that happens,
# so nothing is asked of a shoe's last few cards.
LAST_CARDS = 8

# The measures are the ten ranks, and then these.
LUCK = len(RANKS)
BUSTS = LUCK + 1

# `spread` adds a third of each squared surprise, and two thirds of its variance.
SUMS = np.dtype([(name, float) for name in ("cards", "observed", "expected", "spread")])

# A step is what a hand did in a state, and the card that this brought.
STEP = np.dtype([("state", np.int32), ("action", np.int32), ("card", np.int32)])
# What the kernel is told of a round: its numbers of steps and of dealer's cards, whether a shuffle
# came before it, and whether the hand was still in play at any peek
ROUND = np.dtype(
    [("steps", np.int64), ("dealer_cards", np.int64), ("shuffled", bool), ("heeds_peek", bool)]
)
# What it learns of a round, as `_STATUS` has it at the round's end
FOLLOWED = np.dtype([("overdealt", np.int64), ("cards", np.uint64), ("chance", float)])

_RANK_COUNT = len(RANKS)
_BASE = np.uint64(_RANK_COUNT + 1)
_STAND = Action.STAND.value
_SPLIT = Action.SPLIT.value
_SURRENDER = Action.SURRENDER.value
_STATUS = np.dtype(
    [
        ("size", np.int64),  # Cards left
        ("spent", bool),  # Whether the round began with none
        ("last", np.int64),  # The card that ended the round before, unless it has been shuffled
        ("scored", bool),  # Whether the card just seen was set against its chances
        ("overdealt", np.int64),  # A rank of this round that the shoe lacked
        ("cards", np.uint64),  # This round's, as the digits of one number
        ("chance", float),  # Of those cards
    ]
)


class Role(IntEnum):
    """What a card was dealt as."""

    FIRST_CARDS = 0
    PLAYER_DRAWS = 1
    UPCARD = 2
    HOLE_CARD = 3
    DEALER_DRAWS = 4


class Pair(IntEnum):
    """Neighbours in the deal. The one that is seen later scores 1 for being like the other."""

    FIRST_UPCARD = 0
    UPCARD_SECOND = 1
    PLAYER_DRAW = 2
    DEALER_DRAW = 3
    SECOND_HOLE = 4
    HOLE_DRAW = 5
    LAST_FIRST = 6
    FIRST_SECOND = 7  # These two are neighbours where each hand gets both its cards at once.
    UPCARD_HOLE = 8


class Positions(NamedTuple):
    """The look-ups by which the kernel follows a round, and scores each card for luck."""

    sees_hole_card: bool  # Or its group
    sight_of: np.ndarray  # [upcard, hole card]
    upcard_worth: np.ndarray  # [upcard]
    start_worth: np.ndarray  # [upcard, hole card]
    dealt: np.ndarray  # [card]: the state of the player's first card
    after: np.ndarray  # [state, action, card]
    ends: np.ndarray  # [state, action]
    worth: np.ndarray  # [sight, state]
    bust: np.ndarray  # [state]
    dealer_after: np.ndarray  # [dealer's state, card]
    dealer_worth: np.ndarray  # [the player's ending, dealer's state]
    dealer_bust: np.ndarray  # [dealer's state]


class Shoe(NamedTuple):
    """What the log has shown of the shoe. It carries over from one batch of rounds to the next."""

    full: np.ndarray  # [rank]
    taken: int  # What dealing a card takes out: 1, or 0 from an infinite shoe
    sought: np.ndarray  # [upcard]: the hole card that a peek looks for, or NO_CARD
    left: np.ndarray  # [rank]: not yet shown
    hidden: np.ndarray  # [rank]: unseen hole cards that are known not to be this
    status: np.ndarray  # One record


def new_shoe(rules: Rules) -> Shoe:
    sought = [
        makes_natural.argmax() if peeks(rules, upcard) and makes_natural.any() else NO_CARD
        for upcard, makes_natural in enumerate(natural_pairs(rules))
    ]
    full = np.array(rules.counts, float)
    taken = 0 if is_infinite(rules) else 1
    return Shoe(
        full, taken, np.array(sought), full.copy(), np.zeros(_RANK_COUNT), np.zeros(1, _STATUS)
    )


class Ledger(NamedTuple):
    """The sums of the scores so far, and scratch space for the next card."""

    sums: np.ndarray  # [role, measure], of SUMS
    pairs: np.ndarray  # [pair, alike in value or in height], of SUMS
    chances: np.ndarray  # [rank]: that the next card is this
    worths: np.ndarray  # [rank]: its score for luck
    busts: np.ndarray  # [rank]: its score for busts


def new_ledger() -> Ledger:
    sums = np.zeros((len(Role), BUSTS + 1), SUMS)
    return Ledger(sums, np.zeros((len(Pair), 2), SUMS), *np.zeros((3, _RANK_COUNT)))


@kernel
def follow_cards(
    game: Positions,
    rounds: np.ndarray,
    steps: np.ndarray,
    dealer_cards: np.ndarray,
    shoe: Shoe,
    ledger: Ledger,
    followed: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add rounds to the ledger, and fill `followed[round]`.

    `totals[round]`, which starts at zero, gets the sums so far of all luck and of dealer's busts.
    """
    status = shoe.status[0]
    step = card = 0
    for row in range(len(rounds)):
        record = rounds[row]
        _begin_round(shoe, record.shuffled)
        player = steps[step : step + record.steps]
        dealer = dealer_cards[card : card + record.dealer_cards]
        _follow_round(game, player, dealer, record.heeds_peek, shoe, ledger)
        followed[row].overdealt = status.overdealt
        followed[row].cards = status.cards
        followed[row].chance = status.chance
        for role in range(len(ledger.sums)):
            _add_sums(totals[row, 0], ledger.sums[role, LUCK])
        _add_sums(totals[row, 1], ledger.sums[Role.DEALER_DRAWS.value, BUSTS])
        step += record.steps
        card += record.dealer_cards


@inline
def _begin_round(shoe: Shoe, shuffled: bool) -> None:
    status = shoe.status[0]
    if shuffled:
        status.size = 0
        status.last = NO_CARD
        for rank in range(_RANK_COUNT):
            shoe.left[rank] = shoe.full[rank]
            shoe.hidden[rank] = 0
            status.size += int(shoe.full[rank])
    status.spent = status.size <= 0
    status.overdealt = NO_CARD
    status.cards = 0
    status.chance = 1.0


@inline
def _follow_round(
    game: Positions,
    steps: np.ndarray,
    dealer: np.ndarray,
    heeds_peek: bool,
    shoe: Shoe,
    ledger: Ledger,
) -> None:
    """Look at a round's cards, in the order that the head of this file gives."""
    upcard = int(dealer[0])
    first = int(steps[0].card)
    second = int(steps[1].card)
    hole = NO_CARD  # Until the player sees something of it
    sight = upcard
    _see_start(Role.UPCARD.value, upcard, game.upcard_worth, shoe, ledger)
    if game.sees_hole_card:
        hole = int(dealer[1])
        sight = int(game.sight_of[upcard, hole])
        _see_start(Role.HOLE_CARD.value, hole, game.start_worth[upcard], shoe, ledger)
        _compare(Pair.UPCARD_HOLE.value, hole, upcard, shoe, ledger)

    _see_players_card(game, Role.FIRST_CARDS.value, sight, game.dealt, first, shoe, ledger)
    _compare(Pair.LAST_FIRST.value, first, shoe.status[0].last, shoe, ledger)
    _compare(Pair.FIRST_UPCARD.value, first, upcard, shoe, ledger)
    after = game.after[steps[1].state, steps[1].action]
    _see_players_card(game, Role.FIRST_CARDS.value, sight, after, second, shoe, ledger)
    _compare(Pair.UPCARD_SECOND.value, second, upcard, shoe, ledger)
    _compare(Pair.FIRST_SECOND.value, second, first, shoe, ledger)
    _compare(Pair.SECOND_HOLE.value, second, hole, shoe, ledger)

    sought = int(shoe.sought[upcard]) if heeds_peek and not game.sees_hole_card else NO_CARD
    is_natural = len(dealer) > 1 and dealer[1] == sought
    if sought != NO_CARD:
        _peek(game, upcard, int(after[second]), is_natural, shoe, ledger)
    first_draw, last = _see_players_draws(game, sight, steps, hole, shoe, ledger)
    if len(dealer) > 1 and not is_natural and not game.sees_hole_card:
        _see_hole_card(game, steps, dealer, sought, first_draw, shoe, ledger)
    if len(dealer) > 1 and first_draw == NO_CARD:
        last = int(dealer[1])

    state = FIRST_UPCARD + upcard
    for held in range(2, len(dealer)):
        card = int(dealer[held])
        state = int(game.dealer_after[state, dealer[held - 1]])
        _score_dealers_ranks(game, steps, state, ledger)
        _see(Role.DEALER_DRAWS.value, card, NO_CARD, shoe, ledger)
        _compare(Pair.DEALER_DRAW.value, card, last, shoe, ledger)
        last = card
    shoe.status[0].last = last


@inline
def _see_start(role: int, card: int, worths: np.ndarray, shoe: Shoe, ledger: Ledger) -> None:
    """Enter a dealer's card that is seen before the player's. It can bust no hand."""
    for rank in range(_RANK_COUNT):
        ledger.worths[rank] = worths[rank]
        ledger.busts[rank] = 0
    _see(role, card, NO_CARD, shoe, ledger)


@inline
def _see_players_card(
    game: Positions,
    role: int,
    sight: int,
    after: np.ndarray,
    card: int,
    shoe: Shoe,
    ledger: Ledger,
) -> None:
    """Enter a card that takes the player's hand to the state `after[card]`."""
    for rank in range(_RANK_COUNT):
        ledger.worths[rank] = game.worth[sight, after[rank]]
        ledger.busts[rank] = game.bust[after[rank]]
    _see(role, card, NO_CARD, shoe, ledger)


@inline
def _see_players_draws(
    game: Positions, sight: int, steps: np.ndarray, hole: int, shoe: Shoe, ledger: Ledger
) -> tuple[int, int]:
    """Enter the player's draws. Return the first of them, or NO_CARD, and the player's last card.

    A log need not tell in what order split hands got their cards, so those have no neighbours.
    """
    first_draw = NO_CARD
    last = int(steps[1].card)
    in_order = True
    for step in steps[2:]:
        in_order &= step.action != _SPLIT
        if step.card != NO_CARD:
            card = int(step.card)
            after = game.after[step.state, step.action]
            _see_players_card(game, Role.PLAYER_DRAWS.value, sight, after, card, shoe, ledger)
            _compare(Pair.PLAYER_DRAW.value, card, last if in_order else NO_CARD, shoe, ledger)
            if first_draw == NO_CARD:
                _compare(Pair.HOLE_DRAW.value, card, hole if in_order else NO_CARD, shoe, ledger)
                first_draw = card
            last = card
    return first_draw, last


@inline
def _peek(
    game: Positions, upcard: int, hand: int, is_natural: bool, shoe: Shoe, ledger: Ledger
) -> None:
    """Enter all that a peek shows of the hole card, which is whether it makes a natural."""
    sought = shoe.sought[upcard]
    sums = ledger.sums[Role.HOLE_CARD.value]
    if _find_chances(shoe, NO_CARD, ledger.chances):
        chance = float(ledger.chances[sought])
        swing = game.dealer_worth[game.ends[hand, _STAND], ON_NATURAL] - game.worth[upcard, hand]
        add_event(sums[sought], is_natural, chance)
        add_score(sums[LUCK], swing * (is_natural - chance), 0.0, swing**2 * chance * (1 - chance))
    if is_natural:
        _take(shoe, sought)
    else:
        shoe.hidden[sought] += shoe.taken


@inline
def _see_hole_card(
    game: Positions,
    steps: np.ndarray,
    dealer: np.ndarray,
    sought: int,
    first_draw: int,
    shoe: Shoe,
    ledger: Ledger,
) -> None:
    """Enter a hole card that is turned up after the player's draws, and is not the `sought` one."""
    upcard = int(dealer[0])
    hole = int(dealer[1])
    if sought != shoe.sought[upcard]:
        # The hand left before the peek. A log may then show only naturals, so this is not scored.
        _take(shoe, hole)
        return
    if sought != NO_CARD:
        shoe.hidden[sought] -= shoe.taken
    _score_dealers_ranks(game, steps, FIRST_UPCARD + upcard, ledger)
    _see(Role.HOLE_CARD.value, hole, sought, shoe, ledger)
    _compare(Pair.UPCARD_HOLE.value, hole, upcard, shoe, ledger)
    _compare(Pair.SECOND_HOLE.value, hole, int(steps[1].card), shoe, ledger)
    _compare(Pair.HOLE_DRAW.value, hole, first_draw, shoe, ledger)


@inline
def _score_dealers_ranks(game: Positions, steps: np.ndarray, state: int, ledger: Ledger) -> None:
    """Score each rank as the dealer's next card, by what the player's hands would then be worth."""
    after = game.dealer_after[state]
    for rank in range(_RANK_COUNT):
        ledger.worths[rank] = 0
        ledger.busts[rank] = game.dealer_bust[after[rank]]
    for step in steps:
        ends_hand = (step.action == _STAND) | (step.action == _SURRENDER)
        if ends_hand and step.card == NO_CARD:
            worth = game.dealer_worth[game.ends[step.state, step.action]]
            for rank in range(_RANK_COUNT):
                ledger.worths[rank] += worth[after[rank]]


@outline
def _see(role: int, card: int, ruled_out: int, shoe: Shoe, ledger: Ledger) -> None:
    """Enter a card under every measure, and take it out of the shoe."""
    sums = ledger.sums[role]
    chances = ledger.chances
    status = shoe.status[0]
    status.scored = _find_chances(shoe, ruled_out, chances)
    if status.scored:
        status.chance *= chances[card] or 1.0  # A card that the shoe lacked is a fault already.
        for rank in range(_RANK_COUNT):
            if rank != ruled_out:
                add_event(sums[rank], rank == card, chances[rank])
        mean, variance = _moments(ledger.worths, chances)
        add_score(sums[LUCK], ledger.worths[card] - mean, 0.0, variance)
        mean, variance = _moments(ledger.busts, chances)
        add_score(sums[BUSTS], ledger.busts[card], mean, variance)
    _take(shoe, card)


@outline
def _compare(pair: int, card: int, neighbour: int, shoe: Shoe, ledger: Ledger) -> None:
    """Score the card that has just been seen for being like a neighbour that was seen before it.

    Two cards are alike in height if both are 2 to 6, both 7 to 9, or both tens or aces.
    """
    if neighbour == NO_CARD or not shoe.status[0].scored:
        return
    lowest = 0 if neighbour < SEVEN else SEVEN if neighbour < TEN else TEN
    highest = SEVEN - 1 if neighbour < SEVEN else TEN - 1 if neighbour < TEN else ACE
    same_height = 0.0
    for rank in range(_RANK_COUNT):
        same_height += ledger.chances[rank] * ((lowest <= rank) & (rank <= highest))
    add_event(ledger.pairs[pair, 0], card == neighbour, ledger.chances[neighbour])
    add_event(ledger.pairs[pair, 1], (lowest <= card) & (card <= highest), same_height)


@inline
def _moments(scores: np.ndarray, chances: np.ndarray) -> tuple[float, float]:
    """Return the mean and the variance of the next card's score."""
    mean = variance = 0.0
    for rank in range(_RANK_COUNT):
        mean += chances[rank] * scores[rank]
    for rank in range(_RANK_COUNT):
        variance += chances[rank] * (scores[rank] - mean) ** 2
    return mean, variance


@outline
def _find_chances(shoe: Shoe, ruled_out: int, chances: np.ndarray) -> bool:
    """Fill in the chances of the next card, and return whether it can be tested by them.

    Hole cards that are known not to be aces are spread evenly over the other ranks, and likewise
    for tens. That is exact unless both kinds are hidden, and then errs by their product over the
    square of the cards left.
    """
    if shoe.status[0].size <= LAST_CARDS:
        return False
    size = total = 0.0
    for rank in range(_RANK_COUNT):
        chances[rank] = shoe.left[rank] * (rank != ruled_out)
        size += shoe.left[rank]
    for not_rank in range(_RANK_COUNT):
        if shoe.hidden[not_rank]:
            # The chance that an unseen card of another rank is not one of those hole cards
            in_shoe = 1 - shoe.hidden[not_rank] / max(
                shoe.hidden[not_rank], size - shoe.left[not_rank]
            )
            for rank in range(_RANK_COUNT):
                chances[rank] *= 1 if rank == not_rank else in_shoe
    for rank in range(_RANK_COUNT):
        total += chances[rank]
    share = 1 / total
    for rank in range(_RANK_COUNT):
        chances[rank] *= share
    return total > 0


@inline
def _take(shoe: Shoe, card: int) -> None:
    """Take a card out of the shoe, and note its rank if none was left.

    Near the shoe's end it may be a discard, unless the round began with no cards or the shoe never
    had that rank.
    """
    status = shoe.status[0]
    if shoe.left[card]:
        shoe.left[card] -= shoe.taken
    elif status.size > LAST_CARDS or status.spent or not shoe.full[card]:
        status.overdealt = card
    status.size -= shoe.taken
    status.cards = status.cards * _BASE + np.uint64(card + 1)


@inline
def add_score(sums: Any, score: float, mean: float, variance: float) -> None:
    """Add a card's score, which had this mean and variance, to a record of `SUMS`."""
    sums.cards += 1
    sums.observed += score
    sums.expected += mean
    sums.spread += ((score - mean) ** 2 + 2 * variance) * (1 / 3)


@inline
def add_event(sums: Any, happened: bool, chance: float) -> None:
    """Add a score that is 1 or 0 to a record of `SUMS`."""
    add_score(sums, 1.0 * happened, chance, chance * (1 - chance))


@inline
def _add_sums(sums: Any, other: Any) -> None:
    sums.cards += other.cards
    sums.observed += other.observed
    sums.expected += other.expected
    sums.spread += other.spread
