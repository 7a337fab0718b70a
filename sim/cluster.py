"""Running batches on a Dask cluster, through joblib's Dask backend."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import metadata
from typing import Any

import joblib

from ..tables.errors import InputError
from .batches import require_own_version

_SECONDS_TO_CONNECT, _SECONDS_FOR_WORKERS = 5, 8


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    """Within this, batches run on the workers of the scheduler at `address`."""
    try:
        from distributed import Client
        from joblib._dask import DaskDistributedBackend
    except ImportError as error:
        raise InputError("a cluster needs Dask: install bjlab with its extra, [cluster]") from error

    class Backend(DaskDistributedBackend):
        def effective_n_jobs(self, n_jobs: Any) -> int:
            # Told of a single thread, joblib would run the work here and not send it.
            return max(2, super().effective_n_jobs(n_jobs))

    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"cannot reach a Dask scheduler at {address!r}: "
            "check the address, such as tcp://127.0.0.1:8786, and that it is running"
        ) from error
    try:
        with client, joblib.parallel_config(backend=Backend(client=client)):
            _vet_workers(client, address)
            yield
    except (CancelledError, OSError) as error:
        raise InputError(
            f"lost the scheduler at {address}: start it, then run this again "
            "(--checkpoint keeps finished work)"
        ) from error


def _vet_workers(client: Any, address: str) -> None:
    try:
        client.wait_for_workers(1, timeout=_SECONDS_FOR_WORKERS)
    except TimeoutError as error:
        raise InputError(
            f"the scheduler at {address} has no workers: start some with `dask worker {address}`"
        ) from error
    for worker, found in client.run(metadata.version, "bjlab", on_error="return").items():
        require_own_version(found if isinstance(found, str) else "none", f"the worker {worker}")
