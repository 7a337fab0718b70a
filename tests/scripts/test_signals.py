"""The command as a process: Ctrl-C, kill -9, closed streams and exit codes."""

import itertools
import os
import signal
import sys
import threading
from contextlib import suppress
from unittest import mock

import pytest
import xarray as xr

from bjlab.sim.one_seat import ShoeBatch
from bjlab.solver import simulate
from bjlab.tables import InputError, load
from support.processes import BJLAB, needs_posix, started, wait_until
from support.slow import slow


@needs_posix
@pytest.mark.parametrize(("sent", "code"), [("SIGKILL", -9), slow("SIGINT", 130)])
def test_the_same_command_goes_on_after_a_signal(bjlab, tmp_path, sent, code):
    line = "simulate --rounds 8e6 --jobs 1 --checkpoint kept -o run.nc"
    with started(*BJLAB, *line.split()) as process:
        wait_until(lambda: len(list(tmp_path.glob("kept/*.npz"))) >= 3)
        process.send_signal(signal.Signals[sent])
        out, err = process.communicate()
    assert (process.returncode, out) == (code, "")
    assert "Traceback" not in err
    assert not (tmp_path / "run.nc").exists()
    assert bjlab(line).code == 0
    resumed = load("run.nc")
    xr.testing.assert_identical(resumed, simulate(rounds=8e6, seed=int(resumed.seed)))


@needs_posix
@pytest.mark.parametrize(("name", "code"), [("SIGTERM", 143), ("SIGHUP", 129), ("SIGINT", 130)])
def test_a_signal_leaves_no_half_written_file(tmp_path, name, code):
    if signal.getsignal(getattr(signal, name)) == signal.SIG_IGN and name != "SIGINT":
        pytest.skip("the signal is ignored here, as under nohup")
    (tmp_path / "hands.csv").write_text("mine")
    with started(*BJLAB, "deal", "--rounds=1e7", cwd=tmp_path) as process:
        wait_until(lambda: any(map(_has_content, tmp_path.glob(".*.part"))))
        process.send_signal(getattr(signal, name))
        _, err = process.communicate()
    assert process.returncode == code and "Traceback" not in err
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"hands.csv": b"mine"}


def _has_content(path):
    with suppress(FileNotFoundError):  # The draft that only tests the folder is soon gone.
        return path.stat().st_size > 0


@pytest.mark.parametrize("word", [slow("edge"), "--help"])
def test_a_closed_pipe_gives_no_traceback(word):
    with started(*BJLAB, word) as process:
        process.stdout.close()
        assert "Error" not in process.stderr.read()
        assert process.wait() == 141


@needs_posix
@pytest.mark.parametrize("closing", [slow(">&-"), slow("2>&-"), ">&- 2>&- <&-"])
def test_closed_streams_change_no_exit_code(closing):
    with started("sh", "-c", f'"$@" {closing}', "sh", *BJLAB, "--version") as process:
        assert (process.communicate()[1], process.returncode) == ("", 0)


@pytest.mark.parametrize(
    ("fault", "code", "words"),
    [
        ("1 / 0", 70, "ZeroDivisionError"),
        ("raise SystemExit(1)", 70, "a fault in bjlab"),
        ("raise MemoryError", 2, "more memory"),
        ("raise OSError(28, 'No space left')", 2, "No space left"),
    ],
)
def test_no_fault_exits_as_a_failed_check_does(fault, code, words):
    script = f"from bjlab.scripts.app import main\ndef command():\n    {fault}\nmain(command)"
    with started(sys.executable, "-c", script) as process:
        assert words in process.communicate()[1]
    assert process.returncode == code


def test_a_script_that_has_imported_xarray_can_still_use_it():
    script = (
        "import xarray; from bjlab.scripts.app import main; from bjlab import bust_odds;"
        "main(lambda: print(bust_odds().kind))"
    )
    with started(sys.executable, "-c", script) as process:
        assert process.communicate()[0] == "bust\n"


@pytest.mark.parametrize("allowed", [0, 1])
def test_running_out_of_threads_is_named(bjlab, monkeypatch, allowed):
    start, starts = threading.Thread.start, itertools.count()

    def start_or_refuse(thread):
        if next(starts) >= allowed:
            raise RuntimeError("can't start new thread")
        start(thread)

    monkeypatch.setattr(threading.Thread, "start", start_or_refuse)
    assert bjlab("simulate --rounds 1e7 --jobs 2").refused("no more threads")


@pytest.mark.parametrize(("fault", "code"), [(KeyboardInterrupt, 130), (InputError("no"), 2)])
def test_a_table_of_trials_is_stored_though_its_check_cannot_start(bjlab, monkeypatch, fault, code):
    monkeypatch.setattr(ShoeBatch, "__call__", mock.Mock(side_effect=fault))
    assert bjlab("solve --precision 0.1 --tolerance 0.1 --shoe 0,0,0,0,0,12,0,0,0,24").code == code
    assert load("strategy.nc").trials.any()


def test_a_refused_option_of_the_check_overwrites_nothing(bjlab, tmp_path):
    assert bjlab("solve --method exact --jobs 0").refused("jobs")
    assert not any(tmp_path.iterdir())


@needs_posix
def test_ctrl_c_works_while_compiling(tmp_path):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    with started(*BJLAB, "edge", env=environment) as process:
        assert "Compiling" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate() == ("", "\nInterrupted.\n")
    assert process.returncode == 130
