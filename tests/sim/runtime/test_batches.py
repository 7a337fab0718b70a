"""Running batches: the caller's joblib settings, and checkpoints."""

import inspect
import operator
import os
import threading
import time
from functools import partial
from unittest import mock

import joblib
import numpy as np
import pytest
import xarray as xr

from bjlab.sim.one_seat import ShoeBatch
from bjlab.sim.runtime import checkpoint
from bjlab.sim.runtime.batches import Runner
from bjlab.solver import check, find_indices, simulate, simulate_counting, solve, sweep
from bjlab.tables import InputError, Rules
from support.slow import slow

ROUNDS = 2e6


def where_they_run(runner):
    def where():
        return (np.array([os.getpid(), threading.get_ident()]),)

    return {tuple(place) for (place,) in runner.run([where] * 8)}


def test_the_callers_parallel_config_is_respected():
    here = (os.getpid(), threading.get_ident())
    assert here not in where_they_run(Runner(jobs=2))
    with joblib.parallel_config(n_jobs=1):
        assert where_they_run(Runner()) == {here}
    with joblib.parallel_config(backend="loky", n_jobs=2):
        assert os.getpid() not in {process for process, _ in where_they_run(Runner())}
        in_processes = simulate(rounds=ROUNDS, seed=1)
    xr.testing.assert_identical(in_processes, simulate(rounds=ROUNDS, seed=1))


def test_results_come_in_order():
    batches = [partial(tuple, [np.array(place)]) for place in range(50)]
    assert [place for (place,) in Runner(jobs=4).run(batches)] == list(range(50))


@pytest.fixture
def dealt(monkeypatch):
    """The sizes of the batches of rounds that are really played."""
    sizes, play = [], ShoeBatch.__call__
    monkeypatch.setattr(
        ShoeBatch, "__call__", lambda batch: sizes.append(batch.rounds) or play(batch)
    )
    return sizes


def interrupt_at_half(share):
    if share >= 0.5:
        raise KeyboardInterrupt


@pytest.mark.filterwarnings("ignore:.*tasks:UserWarning")
@pytest.mark.parametrize(
    "run",
    [
        partial(simulate, rounds=ROUNDS),
        slow(partial(solve, precision=0.1, tolerance=0.05)),
        partial(sweep, vary={"decks": [1, 2, 4, 6]}),
        slow(partial(find_indices, rounds=1e6)),
        slow(partial(simulate_counting, rounds=ROUNDS)),
        slow(lambda **how: check(solve(method="exact"), rounds=ROUNDS, **how)),
    ],
    ids=["simulate", "solve", "sweep", "indices", "counting", "check"],
)
def test_an_interrupted_run_goes_on_to_identical_results(run, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        run(seed=1, checkpoint=tmp_path, progress=interrupt_at_half)
    kept = {file: file.stat().st_mtime_ns for file in tmp_path.glob("*.npz")}
    xr.testing.assert_identical(run(seed=1, checkpoint=tmp_path, jobs=1), run(seed=1))
    assert 0 < len(kept) < len(list(tmp_path.glob("*.npz")))
    assert kept == {file: file.stat().st_mtime_ns for file in kept}


@pytest.mark.filterwarnings("ignore:.*tasks:UserWarning")
@pytest.mark.parametrize("place", ["progress", "the check's own work"])
def test_workers_stop_though_the_traceback_is_kept(monkeypatch, exact_table, place):
    """As a notebook keeps it."""
    runs, begin = [], Runner._in_parallel
    monkeypatch.setattr(
        Runner, "_in_parallel", lambda *given: runs.append(begin(*given)) or runs[-1]
    )
    interrupt = mock.Mock(side_effect=KeyboardInterrupt)
    monkeypatch.setattr("bjlab.solver.checking.table.analyse", interrupt)
    with pytest.raises(KeyboardInterrupt) as _kept:
        check(exact_table, rounds=ROUNDS, progress=interrupt if place == "progress" else None)
    assert [inspect.getgeneratorstate(run) for run in runs] == [inspect.GEN_CLOSED]


def test_no_file_is_begun_or_left_unfinished_once_a_run_has_ended(monkeypatch, tmp_path):
    steps, is_writing = [], threading.Event()

    def write_slowly(path, result):
        is_writing.set()
        time.sleep(0.1)
        steps.append("written")

    monkeypatch.setattr(checkpoint, "_write", write_slowly)
    with checkpoint.Checkpoint(tmp_path).recalling(operator.call) as run:
        threading.Thread(target=run, args=[tuple]).start()
        is_writing.wait()
    steps.append("ended")
    run(tuple)
    assert steps == ["written", "ended"]


def test_a_run_with_no_seed_keeps_the_one_it_drew(tmp_path, dealt):
    first, second = (simulate(rounds=ROUNDS, checkpoint=tmp_path) for _ in range(2))
    xr.testing.assert_identical(first, second)
    assert sum(dealt) == ROUNDS


@pytest.mark.parametrize(
    "other",
    [
        {"rules": Rules(soft17="hit")},
        {"strategy": "stand-at-17"},
        {"penetration": 0.5},
        {"seed": 2},
    ],
)
def test_other_work_is_never_mixed_in(tmp_path, other):
    simulate(rounds=1e4, seed=1, checkpoint=tmp_path)
    assert list(tmp_path.glob("*.npz"))
    settings = {"rounds": 1e4, "seed": 1} | other
    xr.testing.assert_identical(simulate(**settings, checkpoint=tmp_path), simulate(**settings))


def test_another_versions_work_is_done_again(tmp_path, monkeypatch, dealt):
    simulate(rounds=1e4, seed=1, checkpoint=tmp_path)
    monkeypatch.setattr(checkpoint, "version", lambda: "0.0.1")
    simulate(rounds=1e4, seed=1, checkpoint=tmp_path)
    assert sum(dealt) == 2 * 1e4


def test_a_half_written_batch_is_done_again(tmp_path, dealt):
    whole = simulate(rounds=2**21, seed=1, checkpoint=tmp_path)
    files = sorted(tmp_path.glob("*.npz"))
    files[0].write_bytes(files[0].read_bytes()[:300])
    files[1].write_bytes(b"")
    xr.testing.assert_identical(simulate(rounds=2**21, seed=1, checkpoint=tmp_path), whole)
    assert sum(dealt) == 2**21 * (1 + 2 / len(files))


def test_a_checkpoint_that_is_no_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="cannot keep a checkpoint"):
        simulate(checkpoint=tmp_path / "file")
