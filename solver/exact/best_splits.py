"""What a split is worth to a player who makes the best of it, as `advise` and the coach value it.

A chart and composition play resplit whenever they may, and overlook that the pair's other card has
left the shoe. Here each split hand plays as is best with that card out (known as CDP1), and the
player stops resplitting at whichever number of hands is best.
"""

from collections.abc import Sequence

import numpy as np

from ...tables import Rules
from ...tables.game.definition import Hand, most_hands
from .odds import Odds
from .splits import split_value


def best_split(odds: Odds, pair: Hand, rivals: Sequence[np.ndarray] = ()) -> np.ndarray:
    """[sight]: the value of splitting, joint with the sight as those of `Odds.work_back` are.

    Resplits take more of the pair's cards out, which in a short shoe may happen to suit another
    strategy better. So the value is no less than that of any of the `rivals`' actions.
    """
    after_split = Odds(odds.rules, odds.wanted.tolist(), out=(*odds.out, pair.cards[0]))
    actions = np.zeros((len(odds.sights), len(odds.game.sets)), np.uint8)
    after_split.work_back(actions, choose=True, split_hands=True)
    by_rivals = [split_value(odds, pair, rival, _room_for(odds.rules, pair)) for rival in rivals]
    return np.max([split_to_best_limit(odds, pair, actions), *by_rivals], axis=0)


def split_to_best_limit(odds: Odds, pair: Hand, actions: np.ndarray) -> np.ndarray:
    """[sight]: the value of splitting into the best number of hands, which then take `actions`."""
    limits = range(2, _room_for(odds.rules, pair) + 1)
    return np.max([split_value(odds, pair, actions, limit) for limit in limits], axis=0)


def _room_for(rules: Rules, pair: Hand) -> int:
    """The most hands that this pair may still become."""
    return most_hands(rules, pair.cards[0]) - pair.hands + 1
