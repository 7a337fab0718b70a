"""What is said when work on a cluster is cut short. The cluster is a mock."""

import logging
from contextlib import nullcontext
from unittest import mock

import pytest

from bjlab.sim.runtime import cluster
from bjlab.tables import InputError


@pytest.mark.parametrize(
    ("error", "words"),
    [(OSError(28, "No space left"), "No space left"), (OSError("Timed out"), "lost the scheduler")],
)
def test_a_full_disk_is_not_blamed_on_the_cluster(monkeypatch, error, words):
    """`solve` prints its table while the cluster deals the check."""
    client = mock.Mock(status="running")
    monkeypatch.setattr(cluster, "_connected", lambda address: nullcontext(client))
    monkeypatch.setattr(cluster, "_vet_workers", mock.Mock())
    monkeypatch.setattr("joblib.parallel_config", mock.MagicMock())
    with pytest.raises((OSError, InputError), match=words), cluster.on_cluster("here"):
        raise error


def test_batches_that_are_left_on_a_cluster_log_no_traceback(monkeypatch):
    monkeypatch.setattr("distributed.Client", mock.Mock())
    cluster._connected("here")
    for name in ("distributed.client", "tornado.application"):
        assert not logging.getLogger(name).isEnabledFor(logging.ERROR)
