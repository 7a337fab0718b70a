"""A strategy as the engines take it: under given rules, one action for every sight and state."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import NamedTuple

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

# An action's priority is its place in a play, the lowest first. These come after all such.
_UNWANTED = 99
_ILLEGAL = 2 * _UNWANTED


@dataclass(frozen=True, eq=False)
class Policy:
    """An action for every sight and state."""

    actions: np.ndarray  # [sight, state]
    by_composition: bool = False  # Whether its states tell apart which cards a hand holds

    def moves(self, rules: Rules) -> Moves:
        """Return the states or the compositions, whichever `actions` is indexed by."""
        return compositions_of(rules) if self.by_composition else states_of(rules)

    def by_cards(self, rules: Rules) -> np.ndarray:
        """Return the actions as [sight, state of `Compositions`].

        It is a copy, since kernels take one kind of array, and a worker may get a policy read-only.
        """
        if self.by_composition:
            return self.actions.copy()
        return self.actions.take(compositions_of(rules).coarse_states, axis=1)


def chart_policy(chart: Chart, rules: Rules) -> Policy:
    """Make the policy of a player who follows the chart."""
    return Policy(with_resplits(states_of(rules), first_legal_actions(chart, rules)))


def column_policy(plays: Sequence[str], column: int, rules: Rules) -> Policy:
    """Make a policy from one column's `plays[row]`, for rounds against that column alone."""
    sights = sights_of(rules)
    first_sight = sights.in_column(column)[0]
    upcards = sights.upcards[[first_sight]]
    one_column = [[play] for play in plays]
    actions = _first_legal(one_column, np.array([0]), upcards, rules)
    return Policy(with_resplits(states_of(rules), actions).repeat(len(sights), axis=0))


def first_legal_actions(chart: Chart, rules: Rules) -> np.ndarray:
    """Pick, as [sight, state], the first legal action of the rows that each state consults.

    No hand resplits. The chart may be for a player who sees less than the game shows.
    """
    sights = sights_of(rules)
    plays = plays_in_rows(chart, hands_of(rules))
    columns = sights.columns_in(sights_labelled(chart.upcards))
    return _first_legal(plays, columns, sights.upcards, rules)


def _first_legal(
    plays: Sequence[Sequence[str]], columns: np.ndarray, upcards: np.ndarray, rules: Rules
) -> np.ndarray:
    """Pick the first legal actions of sights with these `columns` of `plays` and `upcards`."""
    states = states_of(rules)
    # A last row and a last column are added, so that the play at NO_ROW and NO_COLUMN is stand.
    padded = [(*row, "S") for row in (*plays, ("S",) * len(plays[0]))]
    as_bytes = b"".join([_priorities(play) for row in padded for play in row])
    by_cell = np.frombuffer(as_bytes, np.uint8).reshape(len(padded), -1, len(Action))
    by_sight = by_cell.swapaxes(0, 1)[columns]  # [sight, row, action]
    # Any action of a state's first row comes before those of its fallback.
    first, fallback = rows_of_states(states)
    fallback_priorities = by_sight.take(fallback, axis=1) + len(Action)
    priorities = np.minimum(by_sight.take(first, axis=1), fallback_priorities)
    return np.where(states.legal[upcards], priorities, _ILLEGAL).argmin(axis=-1)


@cache
def _priorities(play: str) -> bytes:
    """Return each action's place in the play, a byte for each."""
    wanted = actions_of(play)
    return bytes(wanted.index(action) if action in wanted else _UNWANTED for action in Action)


def with_resplits(moves: Moves, actions: np.ndarray) -> np.ndarray:
    """Change `actions[sight, state]` so that a split hand resplits whenever it may."""
    return np.where(moves.resplits, Action.SPLIT, actions).astype(np.uint8)


class StateRows(NamedTuple):
    """The two rows of a chart that each state consults."""

    first: np.ndarray  # [state]: the row whose play it follows, such as its pair's
    fallback: np.ndarray  # [state]: its total's, in case that play has no legal action


@lru_cache(maxsize=64)
def rows_of_states(states: States) -> StateRows:
    return StateRows(*np.array([rows_consulted(states.rules, hand) for hand in states.hands]).T)


def rows_acting_otherwise(chart: Chart, other: Chart, rules: Rules) -> np.ndarray:
    """Mark, as [row, column], the cells in which two charts lead to different actions."""
    states = states_of(rules)
    differs = chart_policy(chart, rules).actions != chart_policy(other, rules).actions
    # A free hand that was never split is only a stand-in, for composition play.
    differs &= [hand.is_split or not hand.free for hand in states.hands]
    by_row = np.zeros((len(hands_of(rules)) + 1, len(columns_of(rules))), bool)
    first_rows = rows_of_states(states).first
    np.logical_or.at(by_row, first_rows, sights_of(rules).by_column(differs).T > 0)
    return by_row[:NO_ROW]


def rows_needed(states: States) -> dict[Row, set[Row]]:
    """Find, for each row, the rows whose plays its values depend on. A pair needs all the rest."""
    first_rows = rows_of_states(states).first
    needed: dict[Row, set[Row]] = {row: set() for row in range(NO_ROW, len(hands_of(states.rules)))}
    # A row may be valued on a hand that follows another: soft 12 is valued on a pair of aces.
    valued = cell_hands(states.rules)
    states_and_rows = set(enumerate(first_rows.tolist()))
    states_and_rows.update(zip(valued.states, valued.rows.tolist(), strict=True))
    for state, row in states_and_rows:
        if row != NO_ROW:
            drawn = set(states.after[state].ravel().tolist()) - {state}
            needed[row] |= set(first_rows[list(drawn)].tolist()) - {row, NO_ROW}
    return needed | {pair: needed.keys() - {*PAIR_ROWS, NO_ROW} for pair in PAIR_ROWS}


# A chart's columns in a game


def unplayed_columns(rules: Rules) -> list[str]:
    """List the columns, such as `A with T`, in which the peek always finds a natural first."""
    sights = sights_of(rules)
    return [
        sights.columns[sights.column_of[sight]]
        for sight, upcard in enumerate(sights.upcards.tolist())
        if sights.column_of[sight] != NO_COLUMN
        and peek_comes_first(rules, upcard)
        and all(is_natural(rules, (upcard, hole)) for hole in sights.group(sight))
    ]


def rules_with_columns(rules: Rules, columns: Iterable[str]) -> Rules:
    """Return the game as it looks to a chart with these columns, which may ignore what is shown."""
    hole_card = sights_labelled(columns).hole_card
    return rules if hole_card == rules.hole_card else rules.replace(hole_card=hole_card)
