"""Actions, and plays: the codes such as `Dh` that rank them in a chart."""

import re
from enum import IntEnum
from functools import cache
from itertools import product

import numpy as np


class Action(IntEnum):
    """What a player may do, in the order in which equal values rank."""

    STAND = 0
    HIT = 1
    DOUBLE = 2
    SPLIT = 3
    SURRENDER = 4

    def __str__(self) -> str:
        return self.name.lower()


DRAWS = (Action.HIT, Action.DOUBLE)  # The actions that take a card
ACTION_NAMES = tuple(str(action) for action in Action)
LETTERS = "SHDPR"
UNDEALT_MARK = "?"  # Written after the play of a cell that is never dealt
EQUAL = 1e-12  # Values that differ by less differ by rounding alone.

_PLAY = re.compile("(D|R|DR|RD)?[SHP]")
_LONGEST_PLAY = 3


def is_play(text: str) -> bool:
    return _PLAY.fullmatch(text.upper()) is not None and text == text.capitalize()


@cache
def actions_of(play: str) -> tuple[Action, ...]:
    """The actions of a play, the most wanted first."""
    return tuple(Action(LETTERS.index(letter)) for letter in play.upper())


def describe_play(play: str) -> str:
    return ", else ".join(map(str, actions_of(play)))


def best_actions(values: np.ndarray) -> np.ndarray:
    """The best action by `values[..., action]`, in which NaN is for an illegal one."""
    values = np.where(np.isnan(values), -np.inf, values)
    return (values >= values.max(axis=-1, keepdims=True) - EQUAL).argmax(axis=-1)


def best_plays(values: np.ndarray) -> np.ndarray:
    """The actions in order of `values[..., action]`, as far as the first hit, stand or split.

    The play is empty where no action has a value.
    """
    # numpy compares a few long rows much faster than many short ones.
    left = np.fmax(np.reshape(values, (-1, len(Action))).T, -np.inf, order="C")
    cells, ranked = np.arange(left.shape[1]), []
    for _ in range(_LONGEST_PLAY):
        highest = left.max(axis=0)
        best = (left >= highest - EQUAL).argmax(axis=0)
        ranked.append(np.where(highest > -np.inf, best, len(Action)))
        left[best, cells] = -np.inf
    return _plays_by_ranking()[*ranked].reshape(np.shape(values)[:-1])


@cache
def with_else(play: str, three_card_play: str) -> str:
    """The play, with the hit or stand after its "else" taken from that of three cards, if any."""
    if len(play) < 2 or not three_card_play:
        return play
    return play[:-1] + three_card_play[-1].lower()


@cache
def _plays_by_ranking() -> np.ndarray:
    """[best, second, third], where one more action than there are stands for none."""
    rankings = map("".join, product([*LETTERS, ""], repeat=_LONGEST_PLAY))
    plays = [re.sub("(?<=[SHP]).*", "", ranking).capitalize() for ranking in rankings]
    return np.array(plays, object).reshape((len(Action) + 1,) * _LONGEST_PLAY)
