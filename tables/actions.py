"""Actions, and plays: the codes such as `Dh` that rank them in a chart."""

import math
import re
from collections.abc import Iterable
from enum import IntEnum
from functools import cache


class Action(IntEnum):
    """What a player may do, in the order in which equal values rank."""

    STAND = 0
    HIT = 1
    DOUBLE = 2
    SPLIT = 3
    SURRENDER = 4

    def __str__(self) -> str:
        return self.name.lower()


ACTION_NAMES = tuple(str(action) for action in Action)
LETTERS = "SHDPR"
EQUAL = 1e-12  # Values that differ by less differ by rounding alone.

_PLAY = re.compile("(D|R|DR|RD)?[SHP]")
_LAST_RESORTS = (Action.STAND, Action.HIT, Action.SPLIT)


def is_play(text: str) -> bool:
    return _PLAY.fullmatch(text.upper()) is not None and text == text.capitalize()


@cache
def actions_of(play: str) -> tuple[Action, ...]:
    """The actions of a play, the most wanted first."""
    return tuple(Action(LETTERS.index(letter)) for letter in play.upper())


def describe_play(play: str) -> str:
    return ", else ".join(map(str, actions_of(play)))


def ranking(values: Iterable[float]) -> list[Action]:
    """The actions whose value is not NaN, best first."""
    left = {
        action: value for action, value in zip(Action, values, strict=True) if not math.isnan(value)
    }
    ranked = []
    while left:
        best = max(left.values())
        ranked.append(next(action for action, value in left.items() if value >= best - EQUAL))
        del left[ranked[-1]]
    return ranked


def best_play(values: Iterable[float]) -> str:
    """The ranking of the actions, as far as the first hit, stand or split."""
    play = ""
    for action in ranking(values):
        play += LETTERS[action]
        if action in _LAST_RESORTS:
            break
    return play.capitalize()
