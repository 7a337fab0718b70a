"""How a counter bets: the ramp, the chips that place it, and wonging in and out of a game."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from ..errors import InputError, a_kind_of, note_unused, number, whole_number
from ..game.cards import as_pandas

FLAT = "0:1"
MAX_BET = 10**9
WALK = 6  # The rounds whose time it takes to reach a fresh shoe, by default

_MAX_WALK = 1000
_LEAST_MONEY = 0.01
_MAX_COUNT = 10**6
_STEP = re.compile(r"([+-]?\d{1,6}):(\d+\.?\d*|\.\d+)")


@dataclass(frozen=True)
class Ramp:
    """The bet from each count upward. The first also covers lower counts, and zero sits out."""

    counts: tuple[int, ...]
    bets: tuple[float, ...]

    @classmethod
    def of(cls, steps: str | Mapping[int, float]) -> Self:
        """Read `"0:1,2:4,4:12"`, `{0: 1, 2: 4, 4: 12}`, or bets that are labelled by count."""
        pairs = sorted(
            (
                whole_number("a count", count, -_MAX_COUNT, _MAX_COUNT),
                number("a bet", bet, 0, MAX_BET),
            )
            for count, bet in _pairs(as_pandas(steps))
        )
        counts = [count for count, _ in pairs]
        bets = [bet for _, bet in pairs]
        if len(set(counts)) < len(counts):
            raise InputError(f"the ramp has two bets for the count {max(counts, key=counts.count)}")
        if not any(bets):
            raise InputError("the ramp never bets: give some count a bet above zero")
        return cls(tuple(counts), tuple(bets))

    @classmethod
    def through(cls, counts: np.ndarray, bets: np.ndarray) -> Self:
        """Build the shortest ramp that makes these bets at these consecutive counts."""
        rises = np.flatnonzero(np.diff(bets)) + 1
        if not len(rises):
            return cls.of({0: bets[0]})
        steps = [rises[0] - 1, *rises]  # The least bet is listed at its highest count.
        return cls.of(dict(zip(counts[steps], bets[steps], strict=True)))

    def at(self, counts: np.ndarray) -> np.ndarray:
        """Look up the bet at each of these counts."""
        return np.array(self.bets)[np.searchsorted(self.counts[1:], counts, side="right")]

    def __str__(self) -> str:
        steps = zip(self.counts, self.bets, strict=True)
        return ",".join(f"{count}:{bet:.10g}" for count, bet in steps)  # MAX_BET has ten digits.


@dataclass(frozen=True)
class Chips:
    """The money in a unit, and in the least chip. Bets are in units."""

    unit: float
    chip: float

    @classmethod
    def of(cls, unit: float, chip: float | None) -> Self:
        """Check the unit and the chip. The chip is the unit unless it is given."""
        unit = number("the unit", unit, _LEAST_MONEY, MAX_BET)
        return cls(unit, unit if chip is None else number("the chip", chip, _LEAST_MONEY, MAX_BET))

    def nearest(self, bets: np.ndarray) -> np.ndarray:
        """Round bets to whole chips."""
        return self._in_units(np.floor(self._in_chips(bets) + 0.5))

    def placed(self, ramp: Ramp) -> Ramp:
        """Round a ramp to whole chips, but never a bet down to none."""
        bets = np.array(ramp.bets)
        placed = np.where(bets > 0, self.nearest(bets).clip(min=self._in_units(1)), 0)
        return Ramp(ramp.counts, tuple(placed.tolist()))

    def within(self, low: float, high: float) -> tuple[float, float]:
        """Find the least and the greatest bet in whole chips from `low` to `high`."""
        fewest = math.ceil(self._in_chips(low))
        most = math.floor(self._in_chips(high))
        if most < max(fewest, 1):
            raise InputError(
                f"chips of {self.chip:g} make no bet from {low * self.unit:g} to "
                f"{high * self.unit:g}: give a smaller chip, or a wider spread"
            )
        return self._in_units(fewest), self._in_units(most)

    def _in_chips(self, bets: Any) -> Any:
        return np.round(bets * self.unit / self.chip, 9)  # So that 0.3 is just 3 chips of 0.1

    def _in_units(self, chips: Any) -> Any:
        return np.round(chips * self.chip / self.unit, 12)


def _pairs(steps: str | Mapping[int, float]) -> Iterable[tuple[int, float]]:
    if isinstance(steps, str):
        return _parse_steps(steps)
    if not hasattr(steps, "items"):
        raise InputError(f"a ramp is text such as 0:1,2:4, or a dict, not {a_kind_of(steps)}")
    return steps.items()


def _parse_steps(text: str) -> list[tuple[int, float]]:
    steps = []
    for word in re.sub(r"\s*:\s*", ":", text).replace(",", " ").split():
        if not (step := _STEP.fullmatch(word)):
            raise InputError(
                f"{word!r} is not a whole count and a bet: type a ramp as in 0:1,2:4,4:12"
            )
        steps.append((int(step[1]), float(step[2])))
    return steps


@dataclass(frozen=True)
class Wonging:
    """Sitting in only once the count is high, and walking away when it is low."""

    enter: int | None  # The player watches from the shuffle until the count reaches this.
    leave: int | None  # When it falls to this, the player walks to a fresh shoe.
    walk: int  # The time of that walk, in rounds

    @classmethod
    def of(cls, enter: int | None, leave: int | None, walk: int | None, fresh: int) -> Self | None:
        """Check the settings. It returns None for a player who plays every round.

        `fresh` is the count of a fresh shoe.
        """
        enter = _checked_count("enter", enter)
        leave = _checked_count("leave", leave)
        rounds = whole_number("walk", WALK if walk is None else walk, 0, _MAX_WALK)
        note_unused("the player never leaves", walk=walk is not None and leave is None)
        if enter is None and leave is None:
            return None
        seated_at = fresh if enter is None else max(enter, fresh)
        if leave is not None and leave >= seated_at:
            raise InputError(
                f"the player would sit in at a count of {seated_at} and leave at once: "
                f"leave at {seated_at - 1} or below"
            )
        return cls(enter, leave, rounds)


def _checked_count(name: str, count: int | None) -> int | None:
    if count is None:
        return None
    return whole_number(f"the count at which to {name}", count, -_MAX_COUNT, _MAX_COUNT)
