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
        return ACTION_NAMES[self]


DRAWS = (Action.HIT, Action.DOUBLE)  # The actions that take a card
ACTION_NAMES = tuple(action.name.lower() for action in Action)
LETTERS = "SHDPR"
UNDEALT_MARK = "?"  # Written after the play of a cell that is never dealt
EQUAL = 1e-12  # Values that differ by less differ by rounding alone.

_PLAY = re.compile("(D|R|DR|RD)?[SHP]")
_AFTER_THE_END = re.compile("(?<=[SHP]).*")  # A play ends at its first stand, hit or split.
_LONGEST_PLAY = 3
_NO_ACTION = len(Action)


def is_play(text: str) -> bool:
    """Whether the text is a play as a chart spells it, such as `H`, `Dh` or `Rp`."""
    return _PLAY.fullmatch(text.upper()) is not None and text == text.capitalize()


@cache
def actions_of(play: str) -> tuple[Action, ...]:
    """List the actions of a play, the most wanted first."""
    return tuple(Action(LETTERS.index(letter)) for letter in play.upper())


def describe_play(play: str) -> str:
    """Put a play in words, as in `double, else hit`."""
    return ", else ".join(map(str, actions_of(play)))


def best_actions(values: np.ndarray) -> np.ndarray:
    """Pick the best action by `values[..., action]`, in which an illegal one is NaN."""
    values = np.where(np.isnan(values), -np.inf, values)
    return (values >= values.max(axis=-1, keepdims=True) - EQUAL).argmax(axis=-1)


def best_plays(values: np.ndarray) -> np.ndarray:
    """Spell the plays that rank the actions by `values[..., action]`.

    A play ends at its first hit, stand or split. It is empty where no action has a value.
    """
    # numpy compares a few long rows much faster than many short ones.
    by_action = np.reshape(values, (-1, len(Action))).T
    unranked = np.fmax(by_action, -np.inf, order="C")  # A copy, with -inf for NaN
    cells = np.arange(unranked.shape[1])
    ranking = []
    for _ in range(_LONGEST_PLAY):
        highest = unranked.max(axis=0)
        best = (unranked >= highest - EQUAL).argmax(axis=0)
        ranking.append(np.where(highest > -np.inf, best, _NO_ACTION))
        unranked[best, cells] = -np.inf
    return _plays_by_ranking()[*ranking].reshape(np.shape(values)[:-1])


@cache
def with_else(play: str, three_card_play: str) -> str:
    """Replace the hit or stand after a play's "else" by that of the three-card play, if any."""
    if len(play) < 2 or not three_card_play:
        return play
    return play[:-1] + three_card_play[-1].lower()


@cache
def _plays_by_ranking() -> np.ndarray:
    """Build the look-up [best, second, third action] of plays. An index may be `_NO_ACTION`."""
    rankings = map("".join, product([*LETTERS, ""], repeat=_LONGEST_PLAY))
    plays = [_AFTER_THE_END.sub("", ranking).capitalize() for ranking in rankings]
    return np.array(plays, object).reshape((_NO_ACTION + 1,) * _LONGEST_PLAY)
