"""A number of rounds, cut into batches."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing

from ..tables.errors import whole_number
from .engine.tally import Tally
from .runtime.batches import Arrays, Batch, Results, Runner, sum_of
from .runtime.streams import Key

ROUNDS = 10**8
MAX_ROUNDS = 10**15
CHECK_ROUNDS = 25 * 10**6
_FEWEST_FOR_A_CHECK = 10_000

# A run is cut into about this many batches, within these sizes. They depend on its rounds alone, so
# that a seed gives one result on any number of workers.
_BATCHES = 32
_SMALLEST_BATCH = 2**18
_LARGEST_BATCH = 2**22

_ANY_KEY = (0,)

# These are slow to import, so that is done while the workers deal. A shorter run would be over
# first, and its seconds would be those of the imports.
_LIBRARIES_FOR_RESULTS = ("scipy.special", "xarray")
_LONG_RUN = 5 * 10**7

NewBatch = Callable[[int, Key], Batch]  # Makes the batch that plays so many rounds from a stream


def rounds_for_a_check(rounds: float) -> int:
    return whole_number("rounds, for a check,", rounds, _FEWEST_FOR_A_CHECK, MAX_ROUNDS)


def checked_rounds(rounds: float) -> int:
    return whole_number("rounds", rounds, 1, MAX_ROUNDS)


def split_rounds(runner: Runner, new_batch: NewBatch, rounds: int) -> tuple[Iterator[Batch], int]:
    """Return the batches that play so many rounds, and how many they are."""
    size = min(max(rounds // _BATCHES, _SMALLEST_BATCH), _LARGEST_BATCH)
    starts = range(0, rounds, size)
    batches = (new_batch(min(size, rounds - start), runner.key(start)) for start in starts)
    return batches, len(starts)


def run_rounds(runner: Runner, new_batch: NewBatch, rounds: int) -> Results:
    """Play so many rounds in batches, and yield the results of each."""
    batches, count = split_rounds(runner, new_batch, rounds)
    return runner.run(batches, count=count)


def timed_tally(runner: Runner, new_batch: NewBatch, rounds: int) -> tuple[Tally, Arrays, float]:
    """Play so many rounds, and return their tally, any further arrays, and the seconds taken."""
    empty_batch = new_batch(0, _ANY_KEY)
    empty_batch()  # It loads or compiles the kernel, which must not be timed as dealing.
    if rounds >= _LONG_RUN:
        runner = runner.importing(*_LIBRARIES_FOR_RESULTS)
    start = time.perf_counter()
    with closing(run_rounds(runner, new_batch, rounds)) as results:
        arrays = sum_of(results)
    seconds = time.perf_counter() - start
    fields = len(Tally._fields)
    return Tally(*arrays[:fields]), arrays[fields:], seconds
