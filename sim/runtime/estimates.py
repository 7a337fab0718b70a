"""Sums over independent samples, and the estimates that follow from them.

A sample is a vector v whose first item is 1: one trial's payoffs, say, or the totals of a group of
shoes. Its moments are the matrix M = Σ v vᵀ, which adds up over batches. Every figure is a ratio
r = Σ a·v / Σ b·v, and its variance is Σ (a·v - r b·v)² / (Σ b·v)², which M also gives.
"""

import math
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...tables.errors import number
from ...tables.results.schema import MAX_CONFIDENCE

CONFIDENCE = 0.95
ONE = 0  # The number of the item that is 1 in every sample
FEWEST_SAMPLES = 10  # Fewer can agree by luck, and then claim an error near zero.


class Estimate(NamedTuple):
    mean: np.ndarray
    stderr: np.ndarray


def moments_of(*totals: np.ndarray) -> np.ndarray:
    """[..., item, item], from arrays [sample, ...]. The leading 1 is added here."""
    items = np.stack(np.broadcast_arrays(1.0, *totals))  # The items first, which is the quickest
    return np.moveaxis(np.einsum("is...,js...->ij...", items, items), (0, 1), (-2, -1))


def ratio(moments: np.ndarray, above: np.ndarray, below: np.ndarray) -> Estimate:
    """The ratio of two weighted sums of the items. It is NaN where there is no data.

    Its error is NaN too if the samples are too few.
    """
    samples, sums = moments[..., 0, 0], moments[..., 0, :]
    with np.errstate(divide="ignore", invalid="ignore"):
        size = (sums * below).sum(axis=-1)
        mean = (sums * above).sum(axis=-1) / size
        residual = above - mean[..., None] * below
        squares = np.einsum("...i,...ij,...j->...", residual, moments, residual).clip(min=0)
        return Estimate(mean, np.sqrt(squares * bessel_factor(samples)) / size)


def ratio_of(moments: np.ndarray, above: ArrayLike, below: ArrayLike = ONE) -> Estimate:
    """One item per unit of another, or else per sample: `ratio_of(moments, PAYOFFS, ROUNDS)`.

    Items are given by number, and arrays of numbers give arrays of estimates.
    """
    return ratio(moments, weights_of(moments, above), weights_of(moments, below))


def mean_lead(moments: np.ndarray, item: ArrayLike, rival: ArrayLike) -> Estimate:
    """By how much one item exceeds another per sample, with the error of a paired difference."""
    lead = weights_of(moments, item) - weights_of(moments, rival)
    return ratio(moments, lead, weights_of(moments, ONE))


def weights_of(moments: np.ndarray, item: ArrayLike) -> np.ndarray:
    """[..., item]: the weights of the sum that is this item alone."""
    return np.equal.outer(item, np.arange(moments.shape[-1])).astype(float)


def bessel_factor(samples: np.ndarray) -> np.ndarray:
    """n / (n - 1), which makes a variance unbiased, or NaN if the samples are too few for one."""
    return np.where(samples >= FEWEST_SAMPLES, samples / np.maximum(samples - 1, 1), np.nan)


def z_score(error: float) -> float:
    """How many standard errors an estimate strays, either way, with this chance."""
    return -NormalDist().inv_cdf(error / 2)


def t_score(error: float, samples: int) -> float:
    """The same, when the standard error itself comes from few samples."""
    from scipy.special import stdtrit  # Slow to import, and most commands never need it.

    return -float(stdtrit(samples - 1, error / 2))


def checked_confidence(confidence: float) -> float:
    return number("confidence", confidence, 0.5, MAX_CONFIDENCE)


# Estimates and their intervals, from independent results that are all at hand.


class Interval(NamedTuple):
    estimate: float
    stderr: float
    low: float
    high: float


def mean_of(results: np.ndarray, confidence: float) -> Interval:
    mean, stderr = results.mean(), results.std(ddof=1) / math.sqrt(len(results))
    reach = t_score(1 - confidence, len(results)) * stderr
    return Interval(mean, stderr, mean - reach, mean + reach)


def sd_of(results: np.ndarray, confidence: float) -> Interval:
    """From the interval of the mean squared deviation, so the results need not be normal."""
    squares = (results - results.mean()) ** 2 * len(results) / (len(results) - 1)
    variance, stderr, low, high = mean_of(squares, confidence)
    sd = math.sqrt(variance)
    return Interval(sd, stderr / (2 * sd) if sd else 0, math.sqrt(max(low, 0)), math.sqrt(high))


def share_of(happened: np.ndarray, confidence: float) -> Interval:
    share, count = happened.mean(), len(happened)
    stderr = math.sqrt(share * (1 - share) / count)
    return Interval(share, stderr, *wilson_interval(happened.sum(), count, confidence))


def wilson_interval(hits: int, count: int, confidence: float) -> tuple[float, float]:
    """Unlike a normal interval, it has width even at a share of 0 or 1."""
    if not count:
        return math.nan, math.nan
    z = z_score(1 - confidence)
    middle = (hits + z * z / 2) / (count + z * z)
    reach = z * math.sqrt(hits * (1 - hits / count) + z * z / 4) / (count + z * z)
    return middle - reach if hits else 0, middle + reach if hits < count else 1


def quantile_interval(rising: np.ndarray, share: float, confidence: float) -> tuple[float, float]:
    """Two of the results. How many fall below a quantile is binomial, whatever their spread.

    An end is NaN if the results are too few to bound it.
    """
    from scipy.special import bdtrik  # Slow to import, and most commands never need it.

    count, tail = len(rising), (1 - confidence) / 2

    def bound(results: np.ndarray, share: float) -> float:
        if (1 - share) ** count > tail:
            return math.nan
        return float(results[math.floor(bdtrik(tail, count, share))])

    return bound(rising, share), bound(rising[::-1], 1 - share)
