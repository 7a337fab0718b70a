"""What rounds through shoes come to, summed by a key and by the group of shoes that dealt them."""

from typing import Any, NamedTuple

import numpy as np

from ..runtime.arguments import zeros_apart
from ..runtime.estimates import ONE, Estimate, moments_of, ratio, ratio_of, weights_of
from ..runtime.jit import inline
from .dealing import GROUPS, Shoes
from .luck import ROUNDING
from .machine import Machine
from .outcomes import EVENT_SETS, Outcomes, counts_of

# With its luck out, a skewed shoe varies most in rare rounds, which a short run may not meet.
# So the error allows for one more round, that strays from the mean by this share of a bet.
_RARE_STRAY = 0.25

_SUMS = np.dtype(
    [
        ("rounds", float),
        ("payoffs", float),
        ("squares", float),
        ("luck", float),  # Its mean is zero for each key.
        ("shared_luck", float),  # Its mean is zero only over all the keys together.
    ]
)

# The items of a sample, for one key, after `ONE`. A sample is a group of shoes.
_ALL_ROUNDS = 1  # Of every key, with the rounds that the player was away for
_ROUNDS = 2  # This and the rest are of the key's rounds alone.
_PAYOFFS = 3
_SQUARES = 4
_ADJUSTED = 5  # The payoffs, less their luck


class Tally(NamedTuple):
    """The sums of some rounds, and their figures by key. The last key holds all the rounds."""

    moments: np.ndarray  # [key, item, item]
    by_events: np.ndarray  # [set of events]: rounds
    by_payoff: np.ndarray  # Rounds by net result, as in `Counts`
    suit_squares: np.ndarray  # As in `Counts`
    shoes: np.ndarray  # Shoes begun
    ran_out: np.ndarray  # Shoes whose cards ran out inside a round

    @property
    def rounds(self) -> np.ndarray:
        return self.moments[:, ONE, _ROUNDS]

    @property
    def groups(self) -> int:
        return int(self.moments[-1, ONE, ONE])

    @property
    def ev(self) -> Estimate:
        return ratio_of(self.moments, _PAYOFFS, _ROUNDS)

    @property
    def adjusted_ev(self) -> Estimate:
        """The EV with the luck taken out."""
        mean, stderr = ratio_of(self.moments, _ADJUSTED, _ROUNDS)
        rare_round = _RARE_STRAY / self.rounds.clip(1)
        return Estimate(mean, np.hypot(stderr, np.hypot(ROUNDING, rare_round)))

    @property
    def luck(self) -> Estimate:
        """The plain EV less the adjusted one, which only chance or a bad shuffle moves from 0."""
        luck = weights_of(self.moments, _PAYOFFS) - weights_of(self.moments, _ADJUSTED)
        return ratio(self.moments, luck, weights_of(self.moments, _ROUNDS))

    @property
    def frequency(self) -> Estimate:
        """Each key's share of the rounds."""
        return ratio_of(self.moments, _ROUNDS, _ALL_ROUNDS)

    @property
    def variance(self) -> Estimate:
        """The variance of a round's payoff x.

        With m the EV, its error is that of the mean of x² - 2 m x, which is the variance less m².
        """
        mean = self.ev.mean
        squares, payoffs, rounds = weights_of(self.moments, [_SQUARES, _PAYOFFS, _ROUNDS])
        shifted = ratio(self.moments, squares - 2 * mean[:, None] * payoffs, rounds)
        return Estimate((shifted.mean + mean**2).clip(min=0), shifted.stderr)

    @property
    def variance_with_suits(self) -> float:
        """The variance of all the rounds, with suited bonuses as paid and not at their mean."""
        return float(self.variance.mean[-1] + self.suit_squares / self.rounds[-1])

    def share(self, events: int) -> float:
        """Return the share of rounds with any of these events."""
        return self.by_events[EVENT_SETS & events != 0].sum() / self.by_events.sum()


def blank_sums(keys: int) -> np.ndarray:
    """Return sums of zero by [group, key], for kernels to add to."""
    return zeros_apart(GROUPS * keys, _SUMS).reshape(GROUPS, keys)


def filled_tally(
    shoes: Shoes,
    machine: Machine,
    sums: np.ndarray,
    outcomes: Outcomes,
    away: np.ndarray | None = None,
) -> Tally:
    """Make a tally of what a kernel has added up.

    `away[group]` is the time, in rounds, that the player spent in watching and walking.
    """
    begun, ran_out, _ = shoes.totals[0]
    by_key = sums[:begun]  # [group, key]
    rounds, payoffs, squares, luck = (
        np.column_stack([by_key[name], by_key[name].sum(axis=1)])
        for name in ("rounds", "payoffs", "squares", "luck")
    )
    luck[:, -1] += by_key["shared_luck"].sum(axis=1)
    time = rounds[:, -1:] + (0 if away is None else away[:begun, None])
    moments = moments_of(time, rounds, payoffs, squares, payoffs - luck)
    np.add.at(outcomes.by_showdown, shoes.lanes["showdown"], 1)  # Each lane's last round
    return Tally(moments, *counts_of(machine, outcomes), begun, ran_out)


def across_keys(sums: np.ndarray, away: np.ndarray) -> np.ndarray:
    """Return the moments of a group's time and its payoffs by key, from which a ramp is priced.

    They are by [plain or adjusted, item, item].
    """
    by_key = sums.T
    payoffs = np.stack([by_key["payoffs"], by_key["payoffs"] - by_key["luck"]], axis=-1)
    time = by_key["rounds"].sum(axis=0) + away[: len(sums)]
    # A small shoe can have hundreds of counts, and a batch meets few of them.
    is_met: Any = by_key["rounds"].any(axis=-1)
    items = np.flatnonzero([True, True, *is_met])  # After the 1 and the time
    moments = np.zeros((2, 2 + len(is_met), 2 + len(is_met)))
    moments[:, items[:, None], items] = moments_of(time[:, None], *payoffs[is_met])
    return moments


def pair_moments(sums: np.ndarray, squares: np.ndarray) -> np.ndarray:
    """Return the moments of a group's rounds, payoffs, and products of two spots' payoffs.

    `squares[group]` is Σx² over the spots' payoffs x, and (Σx)² - Σx² is the products' sum.
    """
    by_key = sums[: len(squares)].T
    products = by_key["squares"].sum(axis=0) - squares
    return moments_of(by_key["rounds"].sum(axis=0), by_key["payoffs"].sum(axis=0), products)


def spot_covariance(moments: np.ndarray, spots: int) -> Estimate:
    """Estimate the covariance of two spots' payoffs x and y, from `pair_moments`.

    With m the EV of a spot, its error is that of the mean of x y - 2 m x.
    """
    rounds, payoffs, products = weights_of(moments, [1, 2, 3])
    mean = ratio(moments, payoffs / spots, rounds).mean
    shifted = ratio(moments, products / (spots * (spots - 1)) - 2 * mean * payoffs / spots, rounds)
    return Estimate(shifted.mean + mean**2, shifted.stderr)


@inline
def record(sums: np.ndarray, key: int, group: int, payoff: float) -> None:
    """Add a round to the sums of its key and its group."""
    entry = sums[np.uint64(group), np.uint64(key)]
    entry.rounds += 1
    entry.payoffs += payoff
    entry.squares += payoff * payoff


@inline
def record_luck(sums: np.ndarray, key: int, group: int, luck: float, shared_luck: float) -> None:
    entry = sums[np.uint64(group), np.uint64(key)]
    entry.luck += luck
    entry.shared_luck += shared_luck
