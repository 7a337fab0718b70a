"""What a table that is solved by trials promises."""

import math
from dataclasses import dataclass

from ...sim.runtime.moments import checked_confidence, z_score
from ...tables.errors import number
from ...tables.game.actions import Action
from ...tables.strategy.cells import CELLS

PRECISION = 0.0005
TOLERANCE = 0.0001
FINEST = 1e-6
ROUND_PRECISION = 1 / 25  # The round's EV is held to this share of the precision.
FEWEST_TRIALS = 2**14  # Enough for the normal approximation, however loose the precision

_TYPICAL_SD = 0.05  # Of a trial, with its luck taken out


@dataclass(frozen=True)
class Targets:
    precision: float
    tolerance: float
    confidence: float

    def __post_init__(self) -> None:
        number("precision", self.precision, FINEST, 1)
        number("tolerance", self.tolerance, FINEST, 1)
        checked_confidence(self.confidence)

    @property
    def stderr(self) -> float:
        """The largest that the precision allows."""
        return self.precision / z_score(1 - self.confidence)

    def z_at(self, look: int, cells: int) -> float:
        """Look k gets 1 / (k (k + 1)) of the error, for the 2k - 1 pairs whose later look it is.

        A row that has a three-card cell never splits, which leaves a comparison spare for that.
        """
        comparisons = cells * math.comb(len(Action), 2)
        return z_score((1 - self.confidence) / (comparisons * look * (look + 1) * (2 * look - 1)))

    @property
    def typical_trials(self) -> float:
        """Roughly how many trials a table takes."""
        return len(CELLS) * max(FEWEST_TRIALS, (_TYPICAL_SD / self.stderr) ** 2)
