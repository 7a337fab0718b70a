"""Running batches on a Dask cluster, through joblib's Dask backend.

Dask moves the tasks of a worker that dies. One that is only paused, such as a laptop asleep, keeps
its tasks for minutes. A batch gives the same result wherever it runs, so here it is sent again.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Self

from ...tables.errors import InputError
from ...tables.lazy import joblib
from ...tables.results.schema import version
from .checkpoint import Arrays, Batch

PATIENCE = 120  # Seconds. Without a limit, joblib waits for ever on a cluster that is gone.
SILENCE = 6  # Seconds without a heartbeat, after which a worker is passed over

_SECONDS_TO_CONNECT = 5
_SECONDS_FOR_WORKERS = 8
_POLL_SECONDS = 1  # Between looks at the workers
_BATCHES_PER_THREAD = 3  # One to run, and the others on their way there and back

Allowed = list[str] | None  # The addresses that may be sent work. None allows any.


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Run the batches of a `with` block on the workers of the scheduler at `address`."""
    with _connected(address) as client:
        try:
            with joblib.parallel_config(backend="dask", client=client):
                _vet_workers(client, address)
                yield
        except Exception as error:
            if not _is_lost(client, error):
                raise
            raise InputError(
                f"lost the scheduler at {address}: start it, then run this again "
                "(--checkpoint keeps finished work)"
            ) from error


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError("a cluster needs Dask: install bjlab with its extra, [cluster]") from error
    # These log a traceback for each broken connection. Dask gives two of them their own levels.
    for name in ("distributed", "distributed.client", "tornado", "tornado.application"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address!r}: "
            "check the address, such as tcp://127.0.0.1:8786, and that it is running"
        ) from error


def _is_lost(client: Any, error: Exception) -> bool:
    """Tell whether an error means that the scheduler is gone."""
    # Dask's own `OSError`s have no `errno`, unlike those of a full disk or a closed pipe.
    is_from_dask = isinstance(error, OSError) and error.errno is None
    return is_from_dask or isinstance(error, CancelledError) or client.status != "running"


def _vet_workers(client: Any, address: str) -> None:
    """Refuse a cluster that has no worker, or one with another version of bjlab."""
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_WORKERS)
    except TimeoutError as error:
        raise InputError(
            f"the scheduler at {address} has no workers: start some with `dask worker {address}`"
        ) from error
    with suppress(TimeoutError):  # A worker has just paused. Each batch checks the version too.
        for worker, answer in _versions(client).items():
            workers_version = answer if isinstance(answer, str) else "none"
            _require_same_version(workers_version, f"the worker {worker}")


def _versions(client: Any) -> dict[str, Any]:
    """Ask each worker for its version of bjlab. One that has none answers with an error."""
    from importlib import metadata  # Slow to import

    return client.run(
        metadata.version,
        "bjlab",
        workers=_allowed_workers(client),
        on_error="return",
        callback_timeout=_SECONDS_TO_CONNECT,
    )


def run_batch(batch: Batch, senders_version: str) -> Arrays:
    """Run a batch on a worker, which may have joined after the workers were vetted."""
    _require_same_version(senders_version, "the sender of a batch")
    return batch()


def _require_same_version(other_version: str, where: str) -> None:
    if other_version != version():
        raise InputError(
            f"bjlab versions differ: {where} has {other_version}, not {version()}; "
            "install the same version on every machine"
        )


@contextmanager
def through_dask(
    backend: Any, most_threads: int
) -> Iterator[tuple[Any, Callable[[Batch], Arrays]]]:
    """Yield a `joblib.Parallel` of threads here, and what each calls to run a batch there."""
    import multiprocessing

    with _Workers(backend.client, backend.submit_kwargs) as workers, backend.retrieval_context():
        parallel = joblib.Parallel(
            n_jobs=min(workers.capacity(), most_threads),
            backend="threading",
            return_as="generator",
            timeout=PATIENCE,
        )
        try:
            yield parallel, workers.run
        except multiprocessing.TimeoutError as error:
            raise InputError(
                f"the cluster has returned nothing for {PATIENCE} s: "
                "see to its scheduler and workers, then run this again"
            ) from error


class _Workers:
    """The workers behind a Dask client. Leaving its `with` block ends every wait for them.

    Args:
        client: A `distributed.Client`.
        options: Further arguments for its `submit`.
    """

    def __init__(self, client: Any, options: dict[str, Any]) -> None:
        self._client = client
        self._options = options
        self._executor = client.get_executor(pure=False)
        self._lock = threading.Lock()
        self._allowed: Allowed = None
        self._next_poll = 0.0
        self._is_open = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._is_open = False

    def capacity(self) -> int:
        """Return how many batches should be under way at once."""
        return _BATCHES_PER_THREAD * max(1, sum(self._client.nthreads().values()))

    def run(self, batch: Batch) -> Arrays:
        """Return a batch's result, sending it again whenever a worker falls silent or returns."""
        call = partial(run_batch, batch, version())
        while True:
            allowed = self._allowed_now()
            sent = self._executor.submit(call, **{"workers": allowed, **self._options})
            if self._finishes(sent, allowed):
                return sent.result()
            sent.cancel()

    def _finishes(self, sent: Future[Arrays], allowed: Allowed) -> bool:
        """Wait for a result, and return False if the allowed workers change first."""
        while not wait([sent], _POLL_SECONDS).done:
            if self._allowed_now() != allowed:
                return False
        return True

    def _allowed_now(self) -> Allowed:
        if not self._is_open or self._client.status != "running":
            raise CancelledError
        with self._lock:
            if time.monotonic() >= self._next_poll:
                self._allowed = _allowed_workers(self._client)
                self._next_poll = time.monotonic() + _POLL_SECONDS
            return self._allowed


def _allowed_workers(client: Any) -> Allowed:
    """List the workers that answer, or return None if all do or none does."""
    workers = client.scheduler_info(n_workers=-1)["workers"]
    # Heartbeats are compared with each other, since the scheduler's clock may differ from ours.
    latest = max((worker["last_seen"] for worker in workers.values()), default=0)
    answering = [
        address
        for address, worker in sorted(workers.items())
        if worker["status"] == "running" and worker["last_seen"] > latest - SILENCE
    ]
    return answering if 0 < len(answering) < len(workers) else None
