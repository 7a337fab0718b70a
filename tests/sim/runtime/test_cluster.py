"""A cluster that fails, as a mock. tests/scripts/test_cluster.py makes a real one fail."""

import logging
from concurrent.futures import Future
from contextlib import nullcontext
from unittest import mock

import joblib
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


def client_of(*, answering):
    """Two workers, of which a batch comes back only if it is sent to one that is `answering`."""
    heartbeats = {"first": 100, "second": 100}

    def submit(call, workers):
        sent = Future()
        if workers == answering:
            sent.set_result(call())
        heartbeats["second"] += 2 * cluster.SILENCE  # The first has fallen silent.
        return sent

    client = mock.Mock(status="running")
    client.nthreads.return_value = dict.fromkeys(heartbeats, 1)
    client.get_executor().submit.side_effect = submit
    client.scheduler_info.side_effect = lambda n_workers: {
        "workers": {
            name: {"status": "running", "last_seen": time} for name, time in heartbeats.items()
        }
    }
    return client


def run_one_batch(client, monkeypatch):
    monkeypatch.setattr(cluster, "_POLL_SECONDS", 0.01)
    backend = mock.MagicMock(client=client, submit_kwargs={})
    with cluster.through_dask(backend, most_threads=2) as (parallel, run):
        return list(parallel([joblib.delayed(run)(lambda: "dealt")]))


def test_a_batch_is_sent_again_when_its_worker_falls_silent(monkeypatch):
    client = client_of(answering=["second"])
    assert run_one_batch(client, monkeypatch) == ["dealt"]
    sent_to = [call.kwargs["workers"] for call in client.get_executor().submit.call_args_list]
    assert sent_to == [None, ["second"]]


def test_a_cluster_that_returns_nothing_is_reported(monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with pytest.raises(InputError, match=r"returned nothing for 0\.2 s"):
        run_one_batch(client_of(answering=[]), monkeypatch)


def test_a_scheduler_with_no_workers_is_refused():
    client = mock.Mock()
    client.wait_for_workers.side_effect = TimeoutError
    with pytest.raises(InputError, match="at here has no workers"):
        cluster._vet_workers(client, "here")
