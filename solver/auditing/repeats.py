"""Do rounds come again, card for card, as they do from a generator with few seeds?

Each round ends a *run*: as few rounds as have together a chance under 2⁻⁸⁰, which is five or six.
Whatever came before, fair cards repeat those from a given earlier round, for so long, less often
than that. A log of n rounds has under n²/2 pairs of starts, so a repeat's chance is under n²/2⁸¹.

A run is remembered by a 64-bit hash, in a slot that another hash picks, until a later run takes the
slot. That keeps memory flat, and adds a chance of 2⁻⁶⁴ a round that two runs are confused.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ...sim.runtime.jit import inline, kernel
from ...tables.auditing.kinds import REPEATS
from .cards import FOLLOWED
from .fairness import SHARES, Pattern

_RARE = 2.0**-80
_LONGEST = 16  # Rounds in a run. Cards that need more are too alike to be tested.
_SLOT_BITS = 19
_SLOT = np.dtype([("run", np.uint64), ("line", np.int64)])
_FOUND = np.dtype([(name, np.int64) for name in ("runs", "repeats", "line", "earlier_line")])

# Odd numbers with well-mixed bits, from SplitMix64
_FOR_RUN, _FOR_SLOT = np.uint64(0xBF58476D1CE4E5B9), np.uint64(0x94D049BB133111EB)
_HALF, _TO_SLOT = np.uint64(32), np.uint64(64 - _SLOT_BITS)


class Repeats:
    def __init__(self) -> None:
        self._slots, self._found = np.zeros(2**_SLOT_BITS, _SLOT), np.zeros(1, _FOUND)
        self._recent = np.zeros(0, FOLLOWED)

    def add(self, followed: np.ndarray, lines: Sequence[int]) -> None:
        rounds = np.concatenate([self._recent, followed])
        find_repeats(rounds, np.fromiter(lines, np.int64), self._slots, self._found)
        self._recent = rounds[-_LONGEST:].copy()

    def judge(self, rounds: int) -> Iterator[Pattern]:
        """Nothing, if the log is too short to hold two runs."""
        runs, repeats, line, earlier_line = self._found.item()
        if runs < 2:
            return
        finding, p_value = "no run of rounds came twice", 1.0
        if repeats:
            finding = (
                f"{repeats:,} runs of rounds had come before, card for card. The first ends at "
                f"line {line}, and had ended at line {earlier_line}"
            )
            p_value = min(1.0, SHARES * (rounds**2 / 2 * _RARE + rounds * 2.0**-64))
        yield Pattern(REPEATS, "runs of rounds", finding, repeats, 0, 0, p_value)


@kernel
def find_repeats(
    rounds: np.ndarray, lines: np.ndarray, slots: np.ndarray, found: np.ndarray
) -> None:
    """Look up the run that ends at each line. `rounds` starts with a few that came before those."""
    tally = found[0]
    for place in range(len(lines)):
        run, where, chance = _run_ending_at(rounds, len(rounds) - len(lines) + place)
        if chance > _RARE:
            continue
        slot = slots[where >> _TO_SLOT]
        tally.runs += 1
        if slot.run != run:
            slot.run, slot.line = run, lines[place]
            continue
        if not tally.repeats:
            tally.line, tally.earlier_line = lines[place], slot.line
        tally.repeats += 1


@inline
def _run_ending_at(rounds: np.ndarray, end: int) -> tuple[np.uint64, np.uint64, float]:
    """Its two hashes, and its chance."""
    run, where, chance = _FOR_SLOT, _FOR_RUN, 1.0
    for place in range(end, max(-1, end - _LONGEST), -1):
        run = _mixed(run, rounds[place].cards, _FOR_RUN)
        where = _mixed(where, rounds[place].cards, _FOR_SLOT)
        chance *= rounds[place].chance
        if chance <= _RARE:
            break
    return run, where, chance


@inline
def _mixed(so_far: np.uint64, cards: np.uint64, multiplier: np.uint64) -> np.uint64:
    product = (so_far ^ cards) * multiplier
    return (product ^ (product >> _HALF)) * multiplier
