"""Where a survey should spend its trials, from what a pilot survey found.

Trials narrow an index only at the counts near its break-even count, within the smoothing kernel.
So each cell and count gets a *closeness*, from 1 where two plays are worth the same, down a
Gaussian curve to 0 where one is clearly the best, or where the count is too rare to get an index.

A misplaced index costs in proportion to frequency / trials. For a given total of trials, the sum of
those costs is least when trials go as √frequency, as in Neyman allocation. A survey is offered a
count in proportion to its frequency, so the rate at which it takes the offer is

    rate = constant × closeness / √(frequency of the count)

The same root shares a cell's trials between its two *stages*, its opening hands and its longer
ones, and gives fewer to a rare cell.
"""

import numpy as np

from .curves import FEWEST_MET, Fit, stderr_of
from .entries import Entry

_RATE = 0.11  # The constant: the rate of a close decision, if there were only one count
_LEAST_CLOSENESS = 0.008  # Clear decisions get a few trials too, for the gains.
_MOST_IF_CLEAR = 0.06  # The highest rate that this gives them
_RARE_CELL = 3e-4  # A share of all decisions: about that of one pair against one upcard
_RARE_COUNT = FEWEST_MET / 5  # A count that is expected less often will not decide anything.
_WIDTH = 0.7  # Of the trials about a break-even count, in bandwidths
_CARDS_IN_DECK = 52


def closeness_of_actions(fit: Fit, legal: np.ndarray, bandwidth: float) -> np.ndarray:
    """Return how close the best two actions are to breaking even, by [..., count]."""
    values = np.where(legal[..., None, :], fit.values, -np.inf)
    worst_first = values.argsort(kind="stable")
    one_hot = np.identity(values.shape[-1])
    contrast = one_hot[worst_first[..., -1]] - one_hot[worst_first[..., -2]]  # Best less second

    def lead_in(by_action: np.ndarray) -> np.ndarray:
        return np.einsum("...a,...a->...", by_action, contrast)

    slope = lead_in(np.diff(fit.values, axis=-2, append=fit.values[..., -1:, :]))
    scale = _WIDTH * bandwidth * np.abs(slope) + stderr_of(lead_in(fit.residuals))
    return _gaussian(lead_in(fit.values) / scale.clip(min=1e-9))


def closeness_to_index(entry: Entry, middles: np.ndarray, bandwidth: float) -> np.ndarray:
    """Return how close each count is to an index, at which neither stage alone may break even.

    `middles` has the middle of the unrounded counts that each whole count stands for.
    """
    return _gaussian((middles - entry.crossing) / (_WIDTH * bandwidth + entry.stderr))


def _gaussian(scores: np.ndarray) -> np.ndarray:
    return np.exp(-(scores**2) / 2)


def sampling_rates(closeness: np.ndarray, met: np.ndarray, growth: float, cards: int) -> np.ndarray:
    """Return the rates for the next survey, by [stage, row, upcard, count].

    Args:
        closeness: From 0 to 1, in that shape.
        met: The number of decisions in the pilot, in that shape.
        growth: How many times as many rounds there will be in all.
        cards: The size of the shoe.
    """
    by_count = met.sum(axis=(0, 1, 2)) + 1  # The 1 keeps what was never met from dividing by zero.
    by_stage = met.sum(axis=-1, keepdims=True) + 1
    by_cell = by_stage.sum(axis=0)
    frequency = by_count / by_count.sum()

    # A cell that is rare at a count may have been missed, so it gets at least its even share.
    expected = growth * np.maximum(by_cell * frequency, met.sum(axis=0))
    closeness = np.where(expected < _RARE_COUNT, 0, closeness)

    commonness = (by_cell / (_RARE_CELL * by_cell.sum())).clip(max=1)
    if_close = _RATE * np.sqrt(by_stage / by_cell * commonness / frequency)
    if_clear = (_LEAST_CLOSENESS * if_close).clip(max=_MOST_IF_CLEAR)
    # More of a trial's luck is taken out in a large shoe, which needs half as many as one deck.
    thinning = min((1 + _CARDS_IN_DECK / cards) / 2, 1)
    return thinning * (closeness * if_close).clip(if_clear, 1)
