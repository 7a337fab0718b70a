"""A strategy as the engines take it: under given rules, one action for every sight and state."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ..game.actions import Action, actions_of
from ..game.compositions import compositions_of
from ..game.dealer import is_natural
from ..game.definition import peek_comes_first
from ..game.rules import Rules
from ..game.sights import NO_COLUMN, sights_labelled, sights_of
from ..game.states import Moves, States, states_of
from .cell_hands import cell_hands
from .cells import NO_ROW, PAIR_ROWS, Row, columns_of, hands_of, rows_consulted
from .chart import Chart, plays_in_rows

_UNWANTED = 99


@dataclass(frozen=True, eq=False)
class Policy:
    actions: np.ndarray  # [sight, state]
    by_composition: bool = False  # Whether its states tell apart which cards a hand holds

    def moves(self, rules: Rules) -> Moves:
        """What numbers its states."""
        return compositions_of(rules) if self.by_composition else states_of(rules)

    def by_cards(self, rules: Rules) -> np.ndarray:
        """[sight, state of `Compositions`].

        It is a copy, since kernels take one kind of array, and a worker may get a policy read-only.
        """
        if self.by_composition:
            return self.actions.copy()
        return self.actions.take(compositions_of(rules).kinds, axis=1)


def chart_policy(chart: Chart, rules: Rules) -> Policy:
    return Policy(with_resplits(states_of(rules), first_legal_actions(chart, rules)))


def column_policy(plays: Sequence[str], column: int, rules: Rules) -> Policy:
    """From one column's `plays[row]`, for rounds against that column alone."""
    sights = sights_of(rules)
    upcard = sights.upcards[sights.in_column(column)[0], None]
    actions = _first_legal([[play] for play in plays], np.zeros(1, int), upcard, rules)
    return Policy(with_resplits(states_of(rules), actions).repeat(len(sights), axis=0))


def first_legal_actions(chart: Chart, rules: Rules) -> np.ndarray:
    """[sight, state]: the first legal action of the rows that it consults. None resplits.

    The chart may be for a player who sees less than the game shows.
    """
    sights, plays = sights_of(rules), plays_in_rows(chart, hands_of(rules))
    columns = sights.columns_in(sights_labelled(chart.upcards))
    return _first_legal(plays, columns, sights.upcards, rules)


def _first_legal(
    plays: Sequence[Sequence[str]], columns: np.ndarray, upcards: np.ndarray, rules: Rules
) -> np.ndarray:
    """For the sights that have these `columns` of `plays[row][column]`, and these `upcards`."""
    states = states_of(rules)
    plays = [(*row, "S") for row in (*plays, ("S",) * len(plays[0]))]  # NO_ROW and NO_COLUMN stand.
    places = np.frombuffer(b"".join([_places(play) for row in plays for play in row]), np.uint8)
    places = places.reshape(len(plays), -1, len(Action)).swapaxes(0, 1)[columns]
    own_rows, next_rows = rows_of_states(states)
    places = np.minimum(places.take(own_rows, 1), places.take(next_rows, 1) + len(Action))
    return np.where(states.legal[upcards], places, 2 * _UNWANTED).argmin(axis=-1)


def with_resplits(moves: Moves, actions: np.ndarray) -> np.ndarray:
    """`actions[sight, state]`, for a player who, having split, resplits whenever allowed."""
    return np.where(moves.resplits, Action.SPLIT, actions).astype(np.uint8)


@lru_cache(maxsize=64)
def rows_of_states(states: States) -> np.ndarray:
    """[first or next, state]: the rows of a chart that it consults."""
    return np.array([rows_consulted(states.rules, hand) for hand in states.hands]).T


def rows_acting_otherwise(chart: Chart, other: Chart, rules: Rules) -> np.ndarray:
    """[row, column]: whether the charts act differently on any hand that consults the row first."""
    states = states_of(rules)
    differs = chart_policy(chart, rules).actions != chart_policy(other, rules).actions
    # A free hand that was never split is only a stand-in, for composition play.
    differs &= [hand.is_split or not hand.free for hand in states.hands]
    by_row = np.zeros((len(hands_of(rules)) + 1, len(columns_of(rules))), bool)
    np.logical_or.at(by_row, rows_of_states(states)[0], sights_of(rules).by_column(differs).T > 0)
    return by_row[:NO_ROW]


def rows_needed(states: States) -> dict[Row, set[Row]]:
    """For each row, those whose plays its values depend on. A pair's depend on all the rest."""
    own_rows = rows_of_states(states)[0]
    needed: dict[Row, set[Row]] = {row: set() for row in range(NO_ROW, len(hands_of(states.rules)))}
    # A row may be valued on a hand that follows another: soft 12 is valued on a pair of aces.
    valued = cell_hands(states.rules)
    served = [*enumerate(own_rows.tolist()), *zip(valued.states, valued.rows.tolist(), strict=True)]
    for state, row in set(served):
        if row != NO_ROW:
            drawn = set(states.after[state].ravel().tolist()) - {state}
            needed[row] |= set(own_rows[list(drawn)].tolist()) - {row, NO_ROW}
    return needed | {pair: needed.keys() - {*PAIR_ROWS, NO_ROW} for pair in PAIR_ROWS}


@cache
def _places(play: str) -> bytes:
    """Each action's place in the play."""
    wanted = actions_of(play)
    return bytes(wanted.index(action) if action in wanted else _UNWANTED for action in Action)


# How a chart's columns stand to a game: which are never played, and for which sight it is.


def unplayed_columns(rules: Rules) -> list[str]:
    """Such as `A with T`, a natural that the peek finds before the player has any choice."""
    sights = sights_of(rules)
    return [
        sights.columns[sights.column_of[sight]]
        for sight, upcard in enumerate(sights.upcards.tolist())
        if sights.column_of[sight] != NO_COLUMN
        and peek_comes_first(rules, upcard)
        and all(is_natural(rules, (upcard, hole)) for hole in sights.group(sight))
    ]


def rules_with_columns(rules: Rules, columns: Iterable[str]) -> Rules:
    """The game as it looks to a chart with these columns, which may ignore what is shown."""
    hole_card = sights_labelled(columns).hole_card
    return rules if hole_card == rules.hole_card else rules.replace(hole_card=hole_card)
