"""Running batches on a Dask cluster, through joblib's Dask backend."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def on_cluster(address: str) -> Iterator[None]:
    raise ValueError(address)
    yield
