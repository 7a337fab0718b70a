"""Where a survey should spend its trials, from what a pilot survey found.

Trials narrow an index only at the counts near its break-even count, within the smoothing kernel.
So each cell and count gets a *closeness*, from 1 where two plays are worth the same, down a
Gaussian curve to 0 where one is clearly the best.

A misplaced index costs in proportion to frequency / trials. For a given total of trials, the sum of
those costs is least when trials go as √frequency, as in Neyman allocation. A survey is offered a
count in proportion to its frequency, so the rate at which it takes the offer is

    rate = constant × closeness / √(frequency of the count)

The same root shares a cell's trials between its stages, and gives fewer to a rare cell.
"""

import numpy as np

from .curves import Fit, stderr_of
from .entries import Entry

_RATE = 0.12  # The constant: the rate of a close decision, if there were only one count
_LEAST_CLOSENESS = 0.01  # Clear decisions get a few trials too, for the gains.
_RARE = 3e-4  # A share of all decisions. That of a pair against one upcard is about as much.
_SPREAD = 0.8  # Of the trials about a break-even count, in bandwidths


def closeness_of_actions(fit: Fit, legal: np.ndarray, bandwidth: float) -> np.ndarray:
    """Return how close the best two actions are to breaking even, by [..., count]."""
    values = np.where(legal[..., None, :], fit.values, -np.inf)
    second, best = np.moveaxis(values.argsort(kind="stable")[..., -2:], -1, 0)
    contrast = np.identity(values.shape[-1])[best] - np.identity(values.shape[-1])[second]

    def lead_in(by_action: np.ndarray) -> np.ndarray:
        return np.einsum("...a,...a->...", by_action, contrast)

    slope = lead_in(np.diff(fit.values, axis=-2, append=fit.values[..., -1:, :]))
    scale = _SPREAD * bandwidth * np.abs(slope) + stderr_of(lead_in(fit.residuals))
    return _gaussian(lead_in(fit.values) / scale.clip(min=1e-9))


def closeness_to_index(entry: Entry, middles: np.ndarray, bandwidth: float) -> np.ndarray:
    """Return how close each count is to an index, at which neither stage alone may break even."""
    return _gaussian((middles - entry.crossing) / (_SPREAD * bandwidth + entry.stderr))


def _gaussian(scores: np.ndarray) -> np.ndarray:
    return np.exp(-(scores**2) / 2)


def allocate_trials(closeness: np.ndarray, met: np.ndarray) -> np.ndarray:
    """Return the rates for the next survey. All three arrays are [stage, row, upcard, count]."""
    by_count = met.sum(axis=(0, 1, 2)) + 1
    by_stage = met.sum(axis=-1, keepdims=True) + 1
    by_cell = by_stage.sum(axis=0)
    commonness = (by_cell / (_RARE * by_cell.sum())).clip(max=1)
    squares = by_stage / by_cell * by_count.sum() / by_count * commonness
    return (_RATE * closeness.clip(min=_LEAST_CLOSENESS) * np.sqrt(squares)).clip(max=1)
