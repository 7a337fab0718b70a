import gc
import io
import json
import os
import sys
import tempfile
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import pytest
from hypothesis import settings

from bjlab.scripts.app import run
from bjlab.solver import solve
from bjlab.tables.store import drafts_folder


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the tests marked slow")


def pytest_configure(config):
    if not tempfile.gettempdir().isascii():  # joblib's processes cannot use such a folder.
        os.environ.setdefault("JOBLIB_TEMP_FOLDER", str(drafts_folder()))
    examples = 40 if config.getoption("--slow") else 12
    settings.register_profile(
        "seeded", derandomize=True, database=None, deadline=None, max_examples=examples
    )
    settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    if not config.getoption("--slow"):
        config.hook.pytest_deselected(items=[item for item in items if "slow" in item.keywords])
        items[:] = [item for item in items if "slow" not in item.keywords]


def pytest_collection_finish():
    gc.freeze()  # Or each full collection would walk through every module and test.


class Outcome(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)

    def refused(self, cause):
        """Whether this was bad input: exit 2, no result, and a short message with the cause."""
        message = self.err[self.err.rfind("Error: ") :]
        return (self.code, self.out) == (2, "") and cause in message and message.count("\n") <= 2


@pytest.fixture
def bjlab(tmp_path, monkeypatch, capsys):
    """Run a command line in an empty folder, 80 columns wide, as in `bjlab("edge --decks 6")`.

    Further arguments are passed whole, and `typed` is standard input.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("FORCE_COLOR", raising=False)

    def command(line, *arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        code = run([*line.split(), *map(str, arguments)])
        return Outcome(code, *capsys.readouterr())

    return command


@pytest.fixture
def netcdf_folder():
    """An empty folder in which netCDF4 itself can open files, whatever the user's name."""
    with TemporaryDirectory(dir=drafts_folder()) as folder:
        yield Path(folder)


@pytest.fixture(scope="session")
def _exact_table():
    return solve(method="exact")


@pytest.fixture(scope="session")
def _rough_table():
    return solve(precision=0.02, tolerance=0.01, seed=1)


@pytest.fixture
def exact_table(_exact_table):
    """The default game, solved exactly."""
    return _exact_table.copy(deep=True)


@pytest.fixture
def rough_table(_rough_table):
    """The default game, from few trials, so that it has ties."""
    return _rough_table.copy(deep=True)
