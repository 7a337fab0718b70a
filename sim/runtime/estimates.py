"""Sums over independent samples, and the estimates that follow from them.

A sample is a vector v whose first item is 1: one trial's payoffs, say, or the totals of a group of
shoes. Its moments are the matrix M = Σ v vᵀ, which adds up over batches. Every figure is a ratio
r = Σ a·v / Σ b·v, and its variance is Σ (a·v - r b·v)² / (Σ b·v)², which M also gives.

The functions from `mean_of` on need no moments. They take the results, if those are few enough.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ...tables.results.intervals import t_score, z_score

ONE = 0  # The number of the item that is 1 in every sample
FEWEST_SAMPLES = 10  # Fewer can agree by luck, and then claim an error near zero.


class Estimate(NamedTuple):
    mean: np.ndarray
    stderr: np.ndarray


def moments_of(*totals: np.ndarray) -> np.ndarray:
    """Return moments [..., item, item], from an array [sample, ...] for each item but `ONE`."""
    items = np.stack(np.broadcast_arrays(1.0, *totals))  # The items first, which is the quickest
    return np.moveaxis(np.einsum("is...,js...->ij...", items, items), (0, 1), (-2, -1))


def ratio(moments: np.ndarray, above: np.ndarray, below: np.ndarray) -> Estimate:
    """Estimate the ratio of two sums of the items, whose weights are `above` and `below`.

    It is NaN where there is no data, and its error is NaN if the samples are too few.
    """
    samples = moments[..., ONE, ONE]
    sums = moments[..., ONE, :]
    with np.errstate(divide="ignore", invalid="ignore"):
        denominator = (sums * below).sum(axis=-1)
        mean = (sums * above).sum(axis=-1) / denominator
        residual = above - mean[..., None] * below
        squares = np.einsum("...i,...ij,...j->...", residual, moments, residual).clip(min=0)
        return Estimate(mean, np.sqrt(squares * bessel_factor(samples)) / denominator)


def ratio_of(moments: np.ndarray, above: ArrayLike, below: ArrayLike = ONE) -> Estimate:
    """Estimate one item per unit of another, or per sample: `ratio_of(moments, PAYOFFS, ROUNDS)`.

    Items are given by number, and arrays of numbers give arrays of estimates.
    """
    return ratio(moments, weights_of(moments, above), weights_of(moments, below))


def mean_lead(moments: np.ndarray, item: ArrayLike, rival: ArrayLike) -> Estimate:
    """Estimate by how much one item exceeds another per sample, as a paired difference."""
    lead = weights_of(moments, item) - weights_of(moments, rival)
    return ratio(moments, lead, weights_of(moments, ONE))


def weights_of(moments: np.ndarray, item: ArrayLike) -> np.ndarray:
    """Return the weights [..., item] of the sum that is this item alone."""
    return np.equal.outer(item, np.arange(moments.shape[-1])).astype(float)


def bessel_factor(samples: np.ndarray) -> np.ndarray:
    """Return n / (n - 1), which makes a variance unbiased, or NaN if the samples are too few."""
    return np.where(samples >= FEWEST_SAMPLES, samples / np.maximum(samples - 1, 1), np.nan)


class Interval(NamedTuple):
    estimate: float
    stderr: float
    low: float
    high: float


def mean_of(results: np.ndarray, confidence: float) -> Interval:
    """Estimate the mean of independent results."""
    mean = results.mean()
    stderr = results.std(ddof=1) / math.sqrt(len(results))
    half_width = t_score(1 - confidence, len(results)) * stderr
    return Interval(mean, stderr, mean - half_width, mean + half_width)


def sd_of(results: np.ndarray, confidence: float) -> Interval:
    """Estimate the standard deviation from the squared deviations, assuming no normality."""
    squares = (results - results.mean()) ** 2 * len(results) / (len(results) - 1)
    variance, stderr, low, high = mean_of(squares, confidence)
    sd = math.sqrt(variance)
    return Interval(sd, stderr / (2 * sd) if sd else 0, math.sqrt(max(low, 0)), math.sqrt(high))


def share_of(happened: np.ndarray, confidence: float) -> Interval:
    """Estimate the chance of an event, from whether it happened in each result."""
    share = happened.mean()
    count = len(happened)
    stderr = math.sqrt(share * (1 - share) / count)
    return Interval(share, stderr, *wilson_interval(happened.sum(), count, confidence))


def wilson_interval(hits: int, count: int, confidence: float) -> tuple[float, float]:
    """Return Wilson's interval for a chance, which has width even at a share of 0 or 1."""
    if not count:
        return math.nan, math.nan
    z = z_score(1 - confidence)
    middle = (hits + z * z / 2) / (count + z * z)
    half_width = z * math.sqrt(hits * (1 - hits / count) + z * z / 4) / (count + z * z)
    low = middle - half_width if hits else 0
    high = middle + half_width if hits < count else 1
    return low, high


def quantile_interval(rising: np.ndarray, share: float, confidence: float) -> tuple[float, float]:
    """Return a confidence interval for the quantile at `share`, from results in rising order.

    How many fall below it is binomial, whatever their spread. An end is NaN if the results are too
    few to bound it.
    """
    from scipy.special import bdtrik  # The binomial's quantile. It is slow to import.

    count = len(rising)
    tail = (1 - confidence) / 2

    def bound(results: np.ndarray, share_before: float) -> float:
        if (1 - share_before) ** count > tail:  # Even the first may lie past the quantile.
            return math.nan
        return float(results[math.floor(bdtrik(tail, count, share_before))])

    return bound(rising, share), bound(rising[::-1], 1 - share)
