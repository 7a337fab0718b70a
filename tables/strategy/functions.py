"""A strategy that is a function, asked about every hand that its own play leads to.

Its answers fill a policy, so the engines never call it, and run as fast as for composition play.
"""

import inspect
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..errors import InputError, warn
from ..game.actions import ACTION_NAMES, DRAWS, Action
from ..game.card_sets import BUST, by_composition
from ..game.cards import PIPS, RANK_NAMES, RANKS, Cards, Rank, show_cards
from ..game.compositions import compositions_of
from ..game.hole_groups import HIDDEN
from ..game.rules import Rules, is_infinite
from ..game.sights import NO_COLUMN, sights_of
from .policy import Policy, with_resplits

# From the cards in rising order, the upcard and the legal actions, to an action. An ace is 1.
# A fourth argument, if it takes one, is the values that the hole card may have, in rising order.
PlayFunction = Callable[..., str]

_ASKED_AGAIN = 500  # Questions. They catch 99 in 100 functions that change one answer in 100.


def function_policy(
    function: PlayFunction, rules: Rules, rival: Policy | None = None, *, every_hand: bool = False
) -> Policy:
    """Make a policy of the function's answers.

    A hand that its own play never leads to stands, unless it is asked about `every_hand`.
    To be compared with a `rival`, it is also asked about the hands that the rival's play leads to,
    and on the rest it agrees with the rival.
    """
    interview = _Interview(function, rules, rival)
    for sight in range(len(sights_of(rules))):
        interview.walk(sight, every_hand=every_hand)
    if changed := interview.changed_answer():
        warn(
            f"The strategy gave two answers for {changed}. It is played as one that always gives "
            "its first, so what follows is not the worth of playing at random."
        )
    if declined := interview.declined_resplits():
        warn(
            f"The strategy splits {declined[0]} but would not split it again. "
            "It is played as one that resplits whenever allowed."
        )
    return Policy(with_resplits(interview.game, interview.actions), by_composition=True)


class _Question(NamedTuple):
    """All that a function is told about one choice."""

    cards: Cards
    upcard: Rank
    legal: tuple[str, ...]
    holes: Cards | None  # None for a function that is not told


class _Interview:
    """Asks a function for its actions, once for each question, which several hands may share."""

    def __init__(self, function: PlayFunction, rules: Rules, rival: Policy | None) -> None:
        self.game = compositions_of(rules)
        self._function = function
        self._rules = rules
        self._sights = sights_of(rules)
        self._takes_hole = _takes_hole(function, rules)
        self._answers: dict[_Question, Action] = {}
        first_legal = self.game.legal.argmax(axis=-1)[self._sights.upcards]
        self.actions = first_legal if rival is None else rival.by_cards(rules)  # [sight, state]
        self._is_reached = np.zeros(self.actions.shape, bool)
        # The actions whose hands are asked about: the function's own, and any rival's
        self._followed = [self.actions] if rival is None else [self.actions, rival.by_cards(rules)]

    def walk(self, sight: int, *, every_hand: bool) -> None:
        """Fill in the action of each state that arises against this sight."""
        game = self.game
        upcard = int(self._sights.upcards[sight])
        holes = self._sights.group(sight)
        dealable = _dealable(self._rules, upcard, holes)
        starts = np.arange(len(game.sets)) if every_hand else game.dealt
        waiting = [] if self._sights.column_of[sight] == NO_COLUMN else starts.tolist()
        while waiting:
            state = waiting.pop()
            card_set = game.sets[state]
            if self._is_reached[sight, state] or card_set == BUST or not dealable[card_set]:
                continue
            self._is_reached[sight, state] = True
            cards = by_composition().cards[card_set]
            legal = game.legal[upcard, state]
            if legal.sum() > 1:
                names = tuple(ACTION_NAMES[action] for action in np.flatnonzero(legal))
                told = holes if self._takes_hole else None
                self.actions[sight, state] = self._answer(_Question(cards, upcard, names, told))
            for action in {int(actions[sight, state]) for actions in self._followed}:
                if action in DRAWS:
                    waiting += game.after[state, action].tolist()
                elif action == Action.SPLIT:
                    waiting += game.split_cards[..., cards[0]].ravel().tolist()

    def changed_answer(self) -> str | None:
        """Ask a sample of the questions again, and name a hand that gets another answer, if any."""
        questions = list(self._answers)
        for question in questions[:: max(1, len(questions) // _ASKED_AGAIN)]:
            if _ask(self._function, question) != self._answers[question]:
                return _name_deal(question.cards, question.upcard)
        return None

    def declined_resplits(self) -> list[str]:
        """Name the pairs that the function splits as dealt, but not after a split."""
        game = self.game
        declined = []
        splits = self.actions == Action.SPLIT
        for sight, state in np.argwhere(self._is_reached & game.resplits & ~splits):
            cards = game.hand(state).cards
            if splits[sight, game.two_cards[cards]]:
                declined.append(_name_deal(cards, self._sights.upcards.item(sight)))
        return declined

    def _answer(self, question: _Question) -> Action:
        if question not in self._answers:
            self._answers[question] = _ask(self._function, question)
        return self._answers[question]


def _takes_hole(function: PlayFunction, rules: Rules) -> bool:
    """Whether the function has a fourth argument for the hole card.

    One that has a default may be for anything, so counts only if its name starts with `hole`.
    """
    try:
        fourth = list(inspect.signature(function).parameters.values())[3]
    except (IndexError, ValueError):  # Some built-in functions have no signature.
        return False
    if fourth.kind not in (fourth.POSITIONAL_ONLY, fourth.POSITIONAL_OR_KEYWORD):
        return False
    is_named_hole = fourth.name.startswith("hole") and rules.hole_card != HIDDEN
    return fourth.default is fourth.empty or is_named_hole


def _pips(cards: Cards) -> tuple[int, ...]:
    return tuple(sorted(PIPS[card] for card in cards))


def _ask(function: PlayFunction, question: _Question) -> Action:
    """Call the function, and refuse an answer that is no legal action."""
    cards, upcard, legal, holes = question
    arguments = (_pips(cards), PIPS[upcard], legal)
    if holes:
        arguments += (_pips(holes),)
    try:
        answer = function(*arguments)
    except Exception as error:
        names = ", ".join(("cards", "upcard", "legal", "hole")[: len(arguments)])
        error.add_note(f"The strategy was called with ({names}) = {arguments}")
        raise
    name = str(answer).lower()
    if name not in legal:
        raise InputError(
            f"the strategy answers {answer!r} for {_name_deal(cards, upcard)}, "
            f"where it must name one of {', '.join(legal)}; it was called with {arguments}"
        )
    return Action(ACTION_NAMES.index(name))


def _dealable(rules: Rules, upcard: Rank, holes: Cards) -> np.ndarray:
    """Mark the card sets that the shoe holds, beside the upcard and one of these hole cards."""
    left = np.array(rules.counts) - by_composition().counts - np.equal(RANKS, upcard)
    return np.logical_or(is_infinite(rules), (left >= 0).all(axis=1) & left[:, holes].any(axis=1))


def _name_deal(cards: Cards, upcard: Rank) -> str:
    return f"{show_cards(cards[::-1])} v {RANK_NAMES[upcard]}"
