"""The classic studies: standing at a threshold, hitting until bust, and evolving a chart."""

from .busting import hit_until_bust
from .evolution import evolve
from .standing import threshold

__all__ = ["evolve", "hit_until_bust", "threshold"]
