"""A real Dask scheduler and real workers, on 127.0.0.1."""

import json
import os
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import joblib
import pytest
import xarray as xr
from distributed import Client

from bjlab.sim.runtime import cluster
from bjlab.sim.runtime.cluster import on_cluster
from bjlab.solver import simulate
from bjlab.tables import InputError, load
from support.processes import BJLAB, needs_posix, started, wait_until
from support.slow import slow

ROUNDS = 1e7
DASK = (sys.executable, "-m", "dask")
LOCAL = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}


@contextmanager
def dask_cluster(folder, workers, environment=None):
    """The scheduler's address, and the processes: the scheduler, then the workers."""
    file = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            command = (*DASK, *arguments, *LOCAL, "--scheduler-file", file)
            return stack.enter_context(started(*command, cwd=folder, env=environment, **QUIET))

        processes = [start("scheduler", "--port", 0)]
        processes += [start("worker", "--nthreads", 1, "--no-nanny") for _ in range(workers)]
        wait_until(lambda: file.exists() and file.read_text("utf-8").endswith("}"))
        address = json.loads(file.read_text("utf-8"))["address"]
        with Client(address, set_as_default=False) as client:
            wait_until(lambda: len(client.nthreads()) == workers)
        yield address, processes


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with dask_cluster(tmp_path_factory.mktemp("dask"), workers=2) as (address, _):
        yield address


def tasks_done(address):
    with Client(address, set_as_default=False) as client:
        return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())


@pytest.mark.parametrize(
    "line",
    [
        slow("solve --precision 0.1 --tolerance 0.1 --rounds 1e4 --shoe 0,0,0,0,0,12,0,0,0,24"),
        slow("solve --precision 0.1 --tolerance 0.1 --rounds 1e5"),
        "simulate --rounds 2e6 --strategy composition",
        slow("count indices --rounds 1e6"),
        slow("count simulate --rounds 2e6"),
        slow("count removal"),
        slow("sweep --vary decks=1,2 --vary das=yes,no"),
    ],
)
def test_a_cluster_gives_the_results_of_a_local_run(bjlab, address, line):
    before = tasks_done(address)
    assert bjlab(f"{line} --seed 1 -o there.nc --scheduler {address}").code == 0
    assert tasks_done(address) > before
    assert bjlab(f"{line} --seed 1 -o here.nc").code == 0
    xr.testing.assert_identical(load("there.nc"), load("here.nc"))


def test_the_callers_own_client_is_used(address):
    before = tasks_done(address)
    with Client(address), joblib.parallel_config(backend="dask"):
        there = simulate(rounds=2e6, seed=1)
    assert tasks_done(address) > before
    xr.testing.assert_identical(there, simulate(rounds=2e6, seed=1))


@pytest.fixture(scope="module")
def local():
    """A run that is long enough for a worker to fail in the middle of it."""
    return simulate(rounds=ROUNDS, seed=1)


@pytest.mark.slow
def test_killing_a_worker_changes_nothing_and_losing_the_cluster_is_reported(
    tmp_path, monkeypatch, local
):
    with dask_cluster(tmp_path, workers=2) as (address, (_, first, second)):
        with on_cluster(address):
            there = simulate(
                rounds=ROUNDS, seed=1, progress=lambda share: share > 0.3 and first.kill()
            )
        assert first.wait() != 0
        xr.testing.assert_identical(there, local)

        monkeypatch.setattr(cluster, "PATIENCE", 3)
        with pytest.raises(InputError, match="returned nothing"), on_cluster(address):
            simulate(rounds=1e9, seed=1, progress=lambda share: second.kill())


@pytest.mark.slow
@needs_posix
def test_a_paused_worker_is_passed_over(tmp_path, monkeypatch, local):
    monkeypatch.setattr(cluster, "PATIENCE", 30)
    monkeypatch.setattr(cluster, "SILENCE", 2)
    with dask_cluster(tmp_path, workers=2) as (address, (_, paused, _)):
        with on_cluster(address):
            there = simulate(
                rounds=ROUNDS, seed=1, progress=lambda share: paused.send_signal(signal.SIGSTOP)
            )
        xr.testing.assert_identical(there, local)

        with on_cluster(address):  # A run may also start while it is paused.
            there = simulate(rounds=2e6, seed=1)
        xr.testing.assert_identical(there, simulate(rounds=2e6, seed=1))


@pytest.mark.slow
def test_losing_the_scheduler_is_reported_in_one_line(tmp_path):
    with dask_cluster(tmp_path, workers=1) as (address, (scheduler, _)):
        line = f"simulate --rounds 1e9 --checkpoint kept --scheduler {address}"
        with started(*BJLAB, *line.split(), cwd=tmp_path) as process:
            wait_until(lambda: any(tmp_path.glob("kept/*.npz")))
            scheduler.kill()
            out, err = process.communicate()
    assert (process.returncode, out) == (2, "")
    assert err.startswith("Error: lost the scheduler") and err.count("\n") == 1


def test_workers_of_another_version_are_refused(bjlab, tmp_path):
    (tmp_path / "old/bjlab-0.0.1.dist-info").mkdir(parents=True)
    (tmp_path / "old/bjlab-0.0.1.dist-info/METADATA").write_text("Name: bjlab\nVersion: 0.0.1\n")
    with dask_cluster(tmp_path, 1, os.environ | {"PYTHONPATH": str(tmp_path / "old")}) as (
        address,
        _,
    ):
        assert bjlab(f"simulate --scheduler {address}").refused("has 0.0.1")


@pytest.mark.slow
def test_a_scheduler_with_no_workers_is_refused(bjlab, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_FOR_WORKERS", 0.5)
    with dask_cluster(tmp_path, workers=0) as (address, _):
        assert bjlab(f"simulate --scheduler {address}").refused("has no workers")


def test_an_unreachable_scheduler_is_refused(bjlab, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert bjlab(f"simulate --scheduler {address}").refused("cannot reach")
