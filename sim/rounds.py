"""A number of rounds, cut into batches."""

import time
from collections.abc import Callable, Iterator

from ..tables.errors import whole_number
from .engine.tally import Tally
from .runtime.batches import Arrays, Results, Runner, sum_of
from .runtime.streams import Key

ROUNDS = 10**8
MAX_ROUNDS = 10**15
CHECK_ROUNDS = 25 * 10**6
_FEWEST_FOR_A_CHECK = 10_000


def checked_check_rounds(rounds: float) -> int:
    return whole_number("rounds, for a check,", rounds, _FEWEST_FOR_A_CHECK, MAX_ROUNDS)


def checked_rounds(rounds: float) -> int:
    return whole_number("rounds", rounds, 1, MAX_ROUNDS)


def tally_rounds(
    runner: Runner, work: Callable[[int, Key], Callable[[], Arrays]], rounds: int
) -> Tally:
    """Run `work(rounds, key)` in batches, and add up the tallies."""
    return Tally(*sum_of(run_rounds(runner, work, rounds)))


def timed_tally(
    runner: Runner, work: Callable[[int, Key], Callable[[], Arrays]], rounds: int
) -> tuple[Tally, Arrays, float]:
    """The same, with any further arrays of the batches, and the seconds that the dealing took."""
    work(0, (0,))()  # Loading or compiling the kernel is not dealing.
    start = time.perf_counter()
    arrays, fields = sum_of(run_rounds(runner, work, rounds)), len(Tally._fields)
    return Tally(*arrays[:fields]), arrays[fields:], time.perf_counter() - start


def run_rounds(
    runner: Runner, work: Callable[[int, Key], Callable[[], Arrays]], rounds: int
) -> Results:
    """The results of `work(rounds, key)`, for batches whose sizes depend on `rounds` alone."""
    batches, count = split_rounds(runner, work, rounds)
    return runner.run(batches, count=count)


def split_rounds(
    runner: Runner, work: Callable[[int, Key], Callable[[], Arrays]], rounds: int
) -> tuple[Iterator[Callable[[], Arrays]], int]:
    """Return the batches that play so many rounds, and how many they are."""
    size = min(max(rounds // 32, 2**18), 2**22)
    starts = range(0, rounds, size)
    return (work(min(size, rounds - start), runner.key(start)) for start in starts), len(starts)
