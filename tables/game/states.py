"""The definition of the game, enumerated into the arrays that the engines read.

A state is all the hands that the rules cannot tell apart. A draw leads only to an earlier state, so
values can be worked back in the order of the states.
"""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from .actions import DRAWS, Action
from .card_sets import by_composition
from .cards import ACE, RANKS, Cards, Rank
from .dealer import DEALER_ENDINGS
from .definition import (
    Ending,
    Fate,
    Hand,
    actions_against_any,
    bust_ending,
    ending,
    likeness,
    may_surrender,
    payoff,
    split,
    step,
)
from .fields import MAX_SPLIT_HANDS
from .hole_groups import HIDDEN
from .rules import Rules, in_any_shoe

_ACTIONS = tuple(Action)  # An enum is slow to go through.


@dataclass(frozen=True, eq=False)
class Moves:
    """What each state may do, what it becomes and what it is paid."""

    legal: np.ndarray  # [upcard, state, action]
    after: np.ndarray  # [state, stand/hit/double, card]: the next state; itself if no legal draw
    # [state, action]: the ending that the action gives. For a draw, the one if the card busts it.
    ends: np.ndarray
    endings: tuple[Ending, ...]  # Those that wait for the dealer come first.
    payoffs: np.ndarray  # [ending, dealer's ending]
    dealt: np.ndarray  # [card]: the state of the player's first card
    split_cards: np.ndarray  # [added, room to resplit, card]: the state in which a split leaves it
    is_split: np.ndarray  # [state]

    @cached_property
    def two_cards(self) -> np.ndarray:
        """[first, second]: the state of each hand as it is dealt."""
        return self.after[self.dealt, Action.HIT]

    @cached_property
    def ever_legal(self) -> np.ndarray:
        """[state, action]: whether it is legal against some upcard."""
        return np.logical_or.reduce(self.legal)

    @cached_property
    def resplits(self) -> np.ndarray:
        """[state]: whether it is a split hand that may split again."""
        return self.is_split & self.ever_legal[:, Action.SPLIT]

    @cached_property
    def stopped(self) -> np.ndarray:
        """[state, action]: its ending if it chose that action, and a peek then finds a natural."""
        # Only a surrender can come before the peek. Otherwise the hand ends as it stands.
        taken = [action if action == Action.SURRENDER else Action.STAND for action in Action]
        return self.ends[:, taken]


@dataclass(frozen=True, eq=False)
class States(Moves):
    """The moves of a game's states, with a way from any hand to its state."""

    rules: Rules  # A stand-in for all that have these states. Its shoe and dealer mean nothing.
    hands: tuple[Hand, ...]  # [state]: one of its hands
    roots: dict[Hand, int]  # The hands from which all the others are drawn, with their states
    numbers: dict[Hashable, int]  # The states, by `likeness`

    def find(self, hand: Hand) -> int:
        """Return the state of a hand."""
        return self.numbers[likeness(self.rules, hand)]


def states_of(rules: Rules) -> States:
    return _enumerate(in_any_shoe(rules))


def free_hand(cards: Cards) -> Hand:
    """Make a split hand that the house has staked, and that is not split again."""
    return Hand(cards, MAX_SPLIT_HANDS, first=False, free=True, risks=0)


def doubled_hand(cards: Cards) -> Hand:
    """Make an unsplit hand that has doubled once, with the player's own money."""
    return Hand(cards, risks=2, doubles=1)


def as_if_unsplit(hand: Hand) -> Hand:
    """Make the hand's unsplit twin, which has the same cards and the same stakes."""
    return hand._replace(hands=1, first=True)


@lru_cache(maxsize=1024)  # A sweep goes round all its combinations, at 100 kB each.
def _enumerate(rules: Rules) -> States:
    """Explore every hand that the definition leads to, and lay its states out as arrays."""
    # Neither how the dealer draws nor what is seen of it changes a hand's actions or payoffs.
    simplified = rules.replace(soft17="stand", hole_card=HIDDEN)
    if simplified != rules:
        return _enumerate(simplified)
    explorer = _Explorer(rules)
    dealt = [Hand((card,)) for card in RANKS]
    split_cards = [
        _split_card(rules, card, added=added, room=room)
        for added in (False, True)
        for room in (False, True)
        for card in RANKS
    ]
    starts = *dealt, *split_cards, *_hands_valued_apart(rules, split_cards)
    roots = {hand: explorer.number(hand) for hand in starts}
    legal = explorer.legal()
    ever_legal = np.logical_or.reduce(legal).tolist()
    ends = [
        _endings_by_action(rules, hand, allowed)
        for hand, allowed in zip(explorer.hands, ever_legal, strict=True)
    ]
    endings = list(dict.fromkeys(chain.from_iterable(ends)))
    endings.sort(key=lambda end: end.fate != Fate.WAITS)
    ending_numbers = {end: number for number, end in enumerate(endings)}
    payoffs = [[payoff(rules, end, dealer) for dealer in DEALER_ENDINGS] for end in endings]
    return States(
        legal=legal,
        after=np.array(explorer.after, np.int32),
        ends=np.array([[ending_numbers[end] for end in row] for row in ends], np.int32),
        endings=tuple(endings),
        payoffs=np.array(payoffs, float),
        dealt=np.array([roots[hand] for hand in dealt]),
        split_cards=np.array([roots[hand] for hand in split_cards]).reshape(2, 2, len(RANKS)),
        is_split=np.array([hand.is_split for hand in explorer.hands]),
        rules=rules,
        hands=tuple(explorer.hands),
        roots=roots,
        numbers=explorer.numbers,
    )


class _Explorer:
    """Numbers hands depth first, so that each comes after all that it can draw to."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.numbers: dict[Hashable, int] = {}
        self.hands: list[Hand] = []
        self.allowed: list[list[bool]] = []  # [state][action], leaving surrender to `legal`
        self.after: list[list[list[int]]] = []  # As `Moves.after`

    def number(self, hand: Hand) -> int:
        """Return the hand's state. A new one is added, after all that it can draw to."""
        key = likeness(self.rules, hand)
        if (state := self.numbers.get(key)) is None:
            state = self.numbers[key] = self._add(hand)
        return state

    def _add(self, hand: Hand) -> int:
        actions = actions_against_any(self.rules, hand)
        drawn = {action: self._drawn(hand, action) for action in DRAWS if action in actions}
        state = len(self.hands)
        self.hands.append(hand)
        self.allowed.append([action in actions for action in _ACTIONS])
        unchanged = [state] * len(RANKS)
        self.after.append([drawn.get(action, unchanged) for action in (Action.STAND, *DRAWS)])
        return state

    def _drawn(self, hand: Hand, action: Action) -> list[int]:
        """Return the state that each card leads to, on a hit or a double."""
        staked = step(self.rules, hand, action)  # A double raises the stakes, and then hits once.
        hit = Action.HIT  # Looked up once, since an enum is slow
        return [self.number(step(self.rules, staked, hit, card)) for card in RANKS]

    def legal(self) -> np.ndarray:
        """Return what is legal, as [upcard, state, action]."""
        legal = np.array([self.allowed]).repeat(len(RANKS), axis=0)
        legal[..., Action.SURRENDER] = [
            [may_surrender(self.rules, hand, upcard) for hand in self.hands] for upcard in RANKS
        ]
        return legal


def _split_card(rules: Rules, card: Rank, *, added: bool, room: bool) -> Hand:
    """Make the one-card hand that a split leaves: the added hand or not, with room to resplit."""
    kept_hand, added_hand = split(rules, Hand((card, card)))
    hand = added_hand if added else kept_hand
    return hand if room else hand._replace(hands=MAX_SPLIT_HANDS)


def _hands_valued_apart(rules: Rules, split_cards: list[Hand]) -> Iterator[Hand]:
    """Yield the hands that need a value even if no deal leads to them."""
    if not rules.charlie:
        yield Hand((ACE,) * 12)  # Eleven aces would have stood on 21, but a user may ask.
    # Composition play gives a split hand the play of its unsplit twin.
    yield from map(as_if_unsplit, split_cards)
    # A chart's rows for doubled hands and for free hands are means over their shortest hands.
    start, stop = by_composition().sizes.searchsorted([2, 4])  # Card sets are in order of size.
    two_or_three_cards = by_composition().cards[start:stop]
    yield from (doubled_hand(cards) for cards in two_or_three_cards if len(cards) == 3)
    if any(hand.free for hand in split_cards):
        yield from map(free_hand, two_or_three_cards)
        yield from (as_if_unsplit(free_hand(cards)) for cards in two_or_three_cards)


def _endings_by_action(rules: Rules, hand: Hand, allowed: list[bool]) -> list[Ending]:
    """List a hand's endings by action, for `Moves.ends`. An illegal action ends as standing."""
    endings = [ending(rules, hand)] * len(allowed)
    endings[Action.HIT] = bust_ending(rules, hand)  # Legal or not: engines charge every hand this.
    if allowed[Action.DOUBLE]:
        endings[Action.DOUBLE] = bust_ending(rules, step(rules, hand, Action.DOUBLE))
    if allowed[Action.SURRENDER]:
        endings[Action.SURRENDER] = ending(rules, step(rules, hand, Action.SURRENDER))
    return endings
