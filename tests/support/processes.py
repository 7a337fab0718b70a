"""Real processes, for what a call within the test's own process cannot show."""

import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pytest

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals or limits")

BJLAB = (sys.executable, "-c", "from bjlab.scripts.app import main; main()")


@contextmanager
def started(*command, **options):
    """A process that is killed, if it still runs, on leaving the block."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True} | options
    if os.name == "posix":
        options["preexec_fn"] = _take_ctrl_c
    with subprocess.Popen(list(map(str, command)), **options) as process:
        try:
            yield process
        finally:
            process.kill()


def _take_ctrl_c():
    """A shell starts a background job, such as a run of these tests, with the signal ignored."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.01)
