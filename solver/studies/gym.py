"""Exact values for Gymnasium's Blackjack-v1, against which a learner can be checked.

Its dealer is bjlab's, with an infinite shoe and no peek. The rest is no casino's game: the player
only sticks or hits, may hit a 21 or even a natural, and ties a dealer's natural with any 21.

    q(total, stick) = Σ_ending P(ending | upcard) reward(total, ending)
    q(total, hit)   = Σ_card P(card) v(total + card), where a bust has v = -1
    v(total)        = Σ_action π(action | total) q(total, action)

A natural is observed as a soft 21 like any other, but may be paid more. The value of sticking there
is a mean over both, weighted by how often the policy comes to each. Episodes converge to that.
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping, Sequence, Sized
from functools import cache
from itertools import product
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from ...tables import InputError, Rules
from ...tables.errors import switch, warn
from ...tables.game.card_sets import EMPTY
from ...tables.game.cards import DECK, PIPS, RANKS, Rank, Total, total_of
from ...tables.game.dealer import DEALER_ENDINGS, DealerEnding
from ...tables.studies.gym import HIT, OBSERVATION_SPACE, STICK, GymnasiumValues, Observation
from ..exact.odds import Odds

Choice = int | Sequence[float] | np.ndarray  # An action, or the probability of each
GymPolicy = Callable[[Observation], Choice] | Mapping[Observation, Choice] | np.ndarray

_SURELY = np.eye(2)  # [action]: the probabilities of a policy that takes it
_ROUNDING = 1e-4  # Of a sum of probabilities, which may be float32
_ASKED_AGAIN = 10  # Times. That catches 99.9% of functions that explore once in 200 steps.
_CARD_CHANCES = np.array(DECK) / sum(DECK)
_SOFT_21 = Total(21, soft=True)
# A card leads only to a later total, or to a bust.
_TOTALS = (
    *(Total(points) for points in range(4, 11)),
    *(Total(points, soft=True) for points in range(12, 22)),
    *(Total(points) for points in range(11, 22)),
)


class _Rewards(NamedTuple):
    sab: bool
    natural: bool

    def for_sticking(self, points: int, dealer: DealerEnding, *, is_natural: bool) -> float:
        reward = 1 if dealer.bust else np.sign(points - dealer.points)
        if is_natural and self.sab:
            return 0 if dealer.natural else 1
        return 1.5 if is_natural and self.natural and reward == 1 else reward


def gymnasium_values(
    policy: GymPolicy | None = None, *, sab: bool = True, natural: bool = False
) -> GymnasiumValues:
    """Find the exact action values, EV and regret of a policy in Gymnasium's Blackjack-v1.

    Args:
        policy: From an observation `(sum, dealer's card, usable ace)` to 0 for stick or 1 for hit,
            or to the probabilities of the two: a function of that tuple, a dict, or an array of
            shape (32, 11, 2) or (32, 11, 2, 2). None is the best.
        sab: The environment's option: a natural wins unless the dealer has one too.
        natural: The environment's option: without `sab`, a natural that wins pays 1.5.

    Returns:
        A record with `q[observation][action]`, the `policy`, its `ev` and its `regret`.
        `q_array` and `v_array` are its values as arrays, and `plot` draws it.

    Raises:
        InputError: If the policy lacks an observation, or gives for one neither an action nor two
            probabilities that add up to 1.

    Example:
        >>> round(gymnasium_values().ev, 9)
        -0.043113105
        >>> round(gymnasium_values(lambda observation: observation[0] < 20).ev, 9)
        -0.350111146
    """
    rewards = _Rewards(switch("sab", sab), switch("natural", natural))
    probabilities = None if policy is None else _probabilities_of(policy)
    columns = [_Column(upcard, rewards, probabilities) for upcard in RANKS]
    best_columns = columns if policy is None else [_Column(card, rewards, None) for card in RANKS]
    q = {}
    chances = {}
    for seen, (total, upcard) in _observations().items():
        q[seen] = columns[upcard].q[total]
        chances[seen] = columns[upcard].chances[total].copy()
    return GymnasiumValues(
        q=q,
        policy={seen: int(pair.argmax()) for seen, pair in chances.items()},
        ev=_mean_ev(columns),
        regret=_mean_ev(best_columns) - _mean_ev(columns),
        probabilities=chances,
    )


class _Column:
    """A policy's values against one upcard. With no `probabilities`, the policy is the best."""

    def __init__(
        self, upcard: Rank, rewards: _Rewards, probabilities: dict[Observation, np.ndarray] | None
    ) -> None:
        self._upcard = upcard
        self._rewards = rewards
        self.q: dict[Total, np.ndarray] = {}
        self.chances: dict[Total, np.ndarray] = {}  # Of sticking and of hitting
        for total in reversed(_TOTALS):
            hit = _CARD_CHANCES @ [self._value(total.plus(card)) for card in RANKS]
            self.q[total] = np.array([self._value_of_sticking(total, is_natural=False), hit])
            if probabilities is None:
                self.chances[total] = _SURELY[self.q[total].argmax()]
            else:
                self.chances[total] = probabilities[_observed(total, upcard)]

        # So far a soft 21 has been one that was drawn to. As dealt, it is a natural.
        dealt = _dealt()
        bonus = self._value_of_sticking(_SOFT_21, is_natural=True) - self.q[_SOFT_21][STICK]
        self.ev = sum(chance * self._value(total) for total, chance in dealt.items())
        self.ev += self.chances[_SOFT_21][STICK] * dealt[_SOFT_21] * bonus
        # Of the episodes that come to a soft 21, only those that were dealt it get the bonus.
        self.q[_SOFT_21][STICK] += bonus * dealt[_SOFT_21] / self._visits()[_SOFT_21]

    def _value(self, total: Total) -> float:
        return -1 if total.bust else float(self.q[total] @ self.chances[total])

    def _value_of_sticking(self, total: Total, *, is_natural: bool) -> float:
        rewards = [
            self._rewards.for_sticking(total.points, dealer, is_natural=is_natural)
            for dealer in DEALER_ENDINGS
        ]
        return float(_dealer()[self._upcard] @ rewards)

    def _visits(self) -> dict[Total, float]:
        """Return the chance that an episode comes to each total."""
        visits = _dealt()
        for total, card in product(_TOTALS, RANKS):
            longer = total.plus(card)
            if not longer.bust:
                visits[longer] += visits[total] * self.chances[total][HIT] * _CARD_CHANCES[card]
        return visits


def _mean_ev(columns: list[_Column]) -> float:
    return float(_CARD_CHANCES @ [column.ev for column in columns])


def _dealt() -> dict[Total, float]:
    """Return the chance of each total on the first two cards."""
    chances = dict.fromkeys(_TOTALS, 0.0)
    for first, second in product(RANKS, RANKS):
        chances[total_of((first, second))] += _CARD_CHANCES[first] * _CARD_CHANCES[second]
    return chances


@cache
def _dealer() -> np.ndarray:
    """Return the chance of each of the dealer's endings, [upcard, ending]."""
    return Odds(Rules(decks=math.inf)).dealer[..., EMPTY]


def _observed(total: Total, upcard: Rank) -> Observation:
    return total.points, PIPS[upcard], int(total.soft)


@cache
def _observations() -> dict[Observation, tuple[Total, Rank]]:
    """List the 280 observations in order, each with its total and upcard."""
    situations = product(_TOTALS, RANKS)
    return dict(sorted((_observed(total, upcard), (total, upcard)) for total, upcard in situations))


# A user's policy, in any of its forms.


def _probabilities_of(policy: GymPolicy) -> dict[Observation, np.ndarray]:
    """Ask the policy about every observation, and warn if a function changes its answer."""
    ask = _as_function(policy)
    first = {seen: _checked_choice(ask(seen), seen) for seen in _observations()}
    if not callable(policy):
        return first
    for _, seen in product(range(_ASKED_AGAIN), first):
        if np.abs(_checked_choice(ask(seen), seen) - first[seen]).max() > _ROUNDING:
            warn(
                f"The policy gave two answers for {seen}. It is valued as one that always gives "
                "its first. To value a random policy, give the probabilities of stick and hit."
            )
            break
    return first


def _as_function(policy: GymPolicy) -> Callable[[Observation], Any]:
    if callable(policy):
        return policy
    if isinstance(policy, np.ndarray):
        if policy.shape not in (OBSERVATION_SPACE, (*OBSERVATION_SPACE, 2)):
            raise InputError(
                f"an array of actions has the shape {OBSERVATION_SPACE}, and one of probabilities "
                f"{(*OBSERVATION_SPACE, 2)}, not {policy.shape}"
            )
        return policy.__getitem__
    if not isinstance(policy, Mapping):
        raise InputError("a policy is a function, a dict or an array, from observation to action")
    actions = copy.copy(policy) if isinstance(policy, dict) else policy  # A defaultdict would grow.

    def look_up(seen: Observation) -> Any:
        try:
            return actions[seen]
        except KeyError:
            raise InputError(
                f"the policy has no action for {seen}: it needs one for every sum from 4 to 21, "
                "as a defaultdict has"
            ) from None

    return look_up


def _checked_choice(choice: Any, seen: Observation) -> np.ndarray:
    """Turn a policy's answer into the probabilities of sticking and of hitting."""
    plain = choice.tolist() if hasattr(choice, "tolist") else choice
    if isinstance(plain, Real) and plain in (STICK, HIT):
        return _SURELY[HIT if plain else STICK]
    if _are_probabilities(plain):
        chances = np.array(plain, float)
        return chances / chances.sum()
    remedy = ""
    if isinstance(plain, Sized) and not isinstance(plain, str):
        remedy = ", nor two probabilities that add up to 1; for action values, give their argmax"
    elif isinstance(plain, float) and 0 < plain < 1:
        remedy = "; for a random policy, give the probabilities of both, as in (0.9, 0.1)"
    raise InputError(f"the policy gives {plain!r} for {seen}, not 0 to stick or 1 to hit{remedy}")


def _are_probabilities(pair: Any) -> bool:
    if not isinstance(pair, list | tuple) or len(pair) != 2:
        return False
    if not all(isinstance(chance, Real) and float(chance) >= 0 for chance in pair):
        return False
    return abs(sum(pair) - 1) <= _ROUNDING
