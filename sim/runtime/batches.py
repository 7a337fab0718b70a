"""Running batches of work with joblib.

A batch is a callable that holds all it needs, its random key included, and returns arrays. Results
come back in the order of the batches, so nothing depends on who ran them or when.

Work whose next batches depend on the results of its last is a *plan*: a generator that yields one
or more batches, and is sent their results in the same order. Plans do not depend on each other, so
while one waits for its slowest batch the others go on.
"""

import copy
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from functools import partial, reduce
from importlib import import_module
from typing import Any, Self

import numpy as np

from ...tables.errors import note_unused, whole_number
from ...tables.files import PathLike
from ...tables.lazy import joblib
from ...tables.results.schema import version
from .checkpoint import Arrays, Batch, Checkpoint
from .cluster import run_batch, through_dask
from .streams import Key, checked_seed

Progress = Callable[[float], None]  # Told the share of the work that is done
Results = Generator[Arrays, None, None]  # Workers run ahead of it, until it is closed.
Plan = Generator[Sequence[Batch], list[Arrays], None]

MAX_JOBS = 1024

_FEWEST_OPEN = 12  # Plans under way at once. Many more would push each other out of the caches.
# joblib hands each call through three threads, which costs as much as a small batch's own Python.
_TURN_SECONDS = 0.05


class Runner:
    """Runs the batches of one computation.

    Args:
        seed: None takes the seed kept in the checkpoint, or else a new one.
        jobs: None takes the caller's `joblib.parallel_config`, or else every core.
        checkpoint: A folder in which to keep finished batches, and to look for them.
        progress: Called with the share of the work that is done.
    """

    def __init__(
        self,
        seed: int | None = None,
        jobs: int | None = None,
        checkpoint: PathLike | None = None,
        progress: Progress | None = None,
    ) -> None:
        self.seed = checked_seed(seed)
        self.is_seeded = seed is not None
        self._jobs = None if jobs in (None, -1) else whole_number("jobs", jobs, 1, MAX_JOBS)
        self._checkpoint = None if checkpoint is None else Checkpoint(checkpoint)
        if self._checkpoint and seed is None:
            self.seed = self._checkpoint.keep_seed(self.seed)
        self.given = {"jobs": jobs, "checkpoint": checkpoint}  # As the caller set them
        self._progress = progress
        self._span = (0.0, 1.0)  # The part of the whole progress that this runner's work fills
        self._branch: Key = ()  # What tells its streams from those of other stages
        self._libraries: tuple[str, ...] = ()  # To import while the workers run

    def part(self, name: str, start: float = 0, stop: float = 1) -> Self:
        """Return a runner for a stage of the work, with its own streams and span of progress."""
        part = self.span(start, stop)
        part._branch = (*self._branch, *name.encode(), 0)  # The 0 ends the name.
        return part

    def span(self, start: float, stop: float) -> Self:
        """Return a runner with the same streams, for a span of the progress."""
        part = copy.copy(self)
        part._span = (self._scaled(start), self._scaled(stop))
        return part

    def reporting_to(self, progress: Progress) -> Self:
        """Return a runner with the same seed and streams, that tells its progress elsewhere."""
        runner = copy.copy(self)
        runner._progress = progress
        return runner

    def importing(self, *libraries: str) -> Self:
        """Return a runner that imports these slow libraries while it waits for its workers."""
        runner = copy.copy(self)
        runner._libraries = (*self._libraries, *libraries)
        return runner

    def key(self, *place: int) -> Key:
        """Return the key of the random stream for one piece of this runner's work."""
        return (self.seed, *self._branch, *place)

    def report(self, share: float) -> None:
        if self._progress:
            self._progress(self._scaled(share))

    def run(self, batches: Iterable[Batch], *, count: int | None = None) -> Results:
        """Yield the batches' results, in order. Given their `count`, report the progress."""
        if self._checkpoint:
            results = self._checkpoint.resume(batches, self._in_parallel)
        else:
            results = self._in_parallel(batches)
        with closing(results):  # Or they would go on for as long as a traceback is kept.
            for done, result in enumerate(results, start=1):
                if done == 1:  # Asking for the first result is what starts the workers.
                    self._import_meanwhile()
                if count:
                    self.report(done / count)
                yield result

    def follow(self, plans: Iterable[Plan], share_done: Callable[[], float]) -> None:
        """Run the batches of these plans, and report the progress, until all are finished."""
        if _is_in_processes():
            for _ in _Board(plans, MAX_JOBS).run_in_waves(self.run):
                self.report(share_done())
            return
        recalling = self._checkpoint.recalling if self._checkpoint else nullcontext
        with self._workers() as (parallel, send), recalling(send) as run:
            board = _Board(plans, _backend().effective_n_jobs(parallel.n_jobs))
            try:
                for _ in parallel(joblib.delayed(turn)() for turn in board.turns(run)):
                    self.report(share_done())
            finally:
                board.abandon()

    def _import_meanwhile(self) -> None:
        if self._libraries and _backend().effective_n_jobs(self._jobs_for_joblib()) > 1:
            for library in self._libraries:
                import_module(library)

    def _scaled(self, share: float) -> float:
        start, stop = self._span
        return start + share * (stop - start)

    def _jobs_for_joblib(self) -> Any:
        _, configured_jobs = joblib.parallel.get_active_backend()
        return self._jobs or configured_jobs or -1

    def _in_parallel(self, batches: Iterable[Batch]) -> Results:
        with self._workers() as (parallel, send):
            yield from parallel(joblib.delayed(send)(batch) for batch in batches)

    @contextmanager
    def _workers(self) -> Iterator[tuple[Any, Callable[[Batch], Arrays]]]:
        """Yield a `joblib.Parallel`, and what its workers call to get a batch's result."""
        backend, _ = joblib.parallel.get_active_backend()
        if hasattr(backend, "client"):  # Dask
            note_unused("the cluster sets its own workers", jobs=self._jobs)
            with through_dask(backend, MAX_JOBS) as workers:
                yield workers
            return
        # Kernels release the GIL, so threads serve, and they start at once. Passing `n_jobs`
        # overrides the caller's configuration, while `prefer` alone would ignore it.
        can_stream = getattr(backend, "supports_return_generator", False)
        parallel = joblib.Parallel(
            n_jobs=self._jobs_for_joblib(),
            prefer="threads",
            return_as="generator" if can_stream else "list",
        )
        yield parallel, partial(run_batch, senders_version=version())


def _backend() -> Any:
    """Return the caller's choice of joblib's backends, or else threads."""
    return joblib.parallel.get_active_backend(prefer="threads")[0]


def _is_in_processes() -> bool:
    """Tell whether the caller has told joblib to use other processes on this machine."""
    backend = _backend()
    return not (hasattr(backend, "client") or getattr(backend, "supports_sharedmem", False))


def sum_of(results: Iterable[Arrays]) -> Arrays:
    """Add up the batches' results, array by array."""
    return reduce(lambda total, result: tuple(map(np.add, total, result)), results)


class _Step:
    """The batches that a plan last yielded."""

    def __init__(self, plan: Plan, batches: Sequence[Batch]) -> None:
        self.plan = plan
        self.unclaimed = deque(enumerate(batches))
        self.results: list[Any] = [None] * len(batches)
        self.awaited = len(batches)  # Results that have yet to come


class _Board:
    """The batches of some plans, for any number of threads to take in turn."""

    def __init__(self, plans: Iterable[Plan], workers: int) -> None:
        self._unopened = deque(plans)
        self._unfinished = len(self._unopened)
        self._steps: deque[_Step] = deque()  # The steps that have unclaimed batches
        self._changed = threading.Condition()
        for _ in range(max(_FEWEST_OPEN, workers)):
            self._open_next()

    def turns(self, run: Callable[[Batch], Arrays]) -> Iterator[Callable[[], None]]:
        """Yield calls for the workers, until the plans are finished. Each runs some batches."""

        def turn() -> None:
            end = time.monotonic() + _TURN_SECONDS
            while time.monotonic() < end:
                with self._changed:
                    self._changed.wait_for(lambda: self._steps or not self._unfinished)
                    if not self._unfinished:
                        return
                    step, place, batch = self._claim()
                try:
                    self._hand_in(step, place, run(batch))
                except BaseException:
                    self.abandon()  # Or the other turns would wait for this plan for ever.
                    raise

        while self._unfinished:
            yield turn

    def run_in_waves(self, run: Callable[[list[Batch]], Iterable[Arrays]]) -> Iterator[None]:
        """Run all the batches that are ready, again and again, and yield after each result.

        This serves workers in other processes, which cannot share the board.
        """
        while self._steps:
            ready = sum(len(step.unclaimed) for step in self._steps)
            wave = [self._claim() for _ in range(ready)]
            results = run([batch for _, _, batch in wave])
            for (step, place, _), result in zip(wave, results, strict=True):
                self._hand_in(step, place, result)
                yield

    def abandon(self) -> None:
        """End every wait, as after an error or Ctrl-C."""
        with self._changed:
            self._unfinished = 0
            self._changed.notify_all()

    def _claim(self) -> tuple[_Step, int, Batch]:
        """Take a batch, from each plan in turn, so that all end at about the same time."""
        step = self._steps.popleft()
        place, batch = step.unclaimed.popleft()
        if step.unclaimed:
            self._steps.append(step)
        return step, place, batch

    def _hand_in(self, step: _Step, place: int, result: Arrays) -> None:
        """Store a result. Whoever brings a step's last runs its plan on, outside the lock."""
        with self._changed:
            step.results[place] = result
            step.awaited -= 1
            is_complete = not step.awaited
        if is_complete and not self._advance(step.plan, step.results):
            self._open_next()

    def _open_next(self) -> None:
        """Begin the next plan that has any batches."""
        while True:
            with self._changed:
                if not self._unopened:
                    return
                plan = self._unopened.popleft()
            if self._advance(plan, None):
                return

    def _advance(self, plan: Plan, results: Any) -> bool:
        """Post the plan's next step, or return False if it has finished."""
        try:
            step = _Step(plan, plan.send(results))
        except StopIteration:
            step = None
        with self._changed:
            if step:
                self._steps.append(step)
            elif self._unfinished:
                self._unfinished -= 1
            self._changed.notify_all()
        return step is not None
