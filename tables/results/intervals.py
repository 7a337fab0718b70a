"""How wide an interval is at a given confidence, for the simulator and for reports alike."""

from statistics import NormalDist

from ..errors import number
from .schema import MAX_CONFIDENCE

CONFIDENCE = 0.95  # The default, and that of a result which stores only standard errors


def checked_confidence(confidence: float) -> float:
    return number("confidence", confidence, 0.5, MAX_CONFIDENCE)


def z_score(error: float) -> float:
    """Return how many standard errors an estimate strays, either way, with this chance."""
    return -NormalDist().inv_cdf(error / 2)


def t_score(error: float, samples: int) -> float:
    """Return Student's t, which replaces `z_score` when a standard error is from few samples."""
    from scipy.special import stdtrit  # Slow to import, and most commands never need it.

    return -float(stdtrit(samples - 1, error / 2))


def half_width_of(stderr: float, confidence: float) -> float:
    """Turn a standard error into the half-width of a normal interval."""
    return z_score(1 - confidence) * stderr
