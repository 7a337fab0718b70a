"""The command as a process: Ctrl-C, kill -9 and a closed pipe."""

import signal

import pytest
import xarray as xr

from bjlab.solver import simulate
from bjlab.tables import load
from support.processes import BJLAB, started, wait_until


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_the_same_command_goes_on_after_a_signal(bjlab, tmp_path, sent, code):
    line = "simulate --rounds 1e8 --jobs 1 --checkpoint kept -o run.nc"
    with started(*BJLAB, *line.split()) as process:
        wait_until(lambda: len(list(tmp_path.glob("kept/*.npz"))) >= 3)
        process.send_signal(sent)
        out, err = process.communicate()
    assert (process.returncode, out) == (code, "")
    assert "Traceback" not in err
    assert not (tmp_path / "run.nc").exists()
    assert bjlab(line).code == 0
    resumed = load("run.nc")
    xr.testing.assert_identical(resumed, simulate(rounds=1e8, seed=int(resumed.seed)))


def test_a_closed_pipe_gives_no_traceback():
    with started(*BJLAB, "edge") as process:
        process.stdout.close()
        assert "Error" not in process.stderr.read()
        assert process.wait() == 141
