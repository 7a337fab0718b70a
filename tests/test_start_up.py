"""Commands import only what they use, and compiled kernels need no numba. Nothing here is timed."""

import contextlib
import itertools
import json
import logging
import os
import subprocess
import sys
from types import FunctionType

import numpy as np
import pytest

from bjlab.scripts.app import run
from bjlab.sim.runtime import jit, kernel_cache
from bjlab.sim.runtime.parts import is_part

HEAVY = {"numpy", "llvmlite", "numba", "scipy", "joblib", "pandas", "xarray", "netCDF4"}
HEAVY |= {"matplotlib", "openpyxl", "jinja2", "charset_normalizer"}
EXACT = {"numpy", "llvmlite"}
DATASETS = {"numpy", "pandas", "xarray"}
# Commands that may import the same libraries share a process.
MAY_IMPORT = {
    ("--help",): set(),
    ("rules", "side 21+3"): {"numpy"},
    ("hand A7 9", "edge", "bust"): EXACT,
    ("solve --method exact --no-check",): EXACT | DATASETS | {"netCDF4"},
    ("show strategy.nc",): DATASETS | {"netCDF4"},
    ("audit log.csv",): EXACT | DATASETS | {"charset_normalizer"},
}
WITH_EVERY_KERNEL = (
    "solve --precision 0.5 --tolerance 0.5 --rounds 1e4 --seed 1 --shoe 0,0,0,0,0,12,0,0,0,24",
    "deal --rounds 100 --seed 1 --suits -o suited.csv",
    "audit suited.csv",
    "simulate --rounds 1e4 --spots 2",
    "trip --trips 100",
    "par --rounds 1e4",
    "side over-13 --rounds 100",
    "side over-13 --count --rounds 100",
    "threshold --stand-at 17 --experiments 2",
    "hit-until-bust --games 100",
    "evolve --population 4 --rounds 100 --generations 1",
    "count indices --rounds 1000",
)
# As in an installation without the extras: xarray imports Dask if it can find it.
HIDE_DASK = """
from importlib.machinery import PathFinder
find = PathFinder.find_spec
hidden = {"dask", "distributed"}
PathFinder.find_spec = lambda name, *at: None if name in hidden else find(name, *at)
"""


def in_fresh_process(lines, then):
    program = (
        f"{HIDE_DASK}import json, sys;"
        "from bjlab.scripts.app import run;"
        f"assert [run(line.split()) for line in {list(lines)}] == [0] * {len(lines)};"
        f"print(json.dumps({then}))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout.splitlines()[-1])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """With the files that the commands read. Running each once has compiled its kernels."""
    with contextlib.chdir(tmp_path_factory.mktemp("start-up")):
        for line in ("deal --rounds 100 --seed 1 -o log.csv", *itertools.chain(*MAY_IMPORT)):
            assert run(line.split()) == 0
        yield


@pytest.mark.parametrize("lines", MAY_IMPORT, ids=", ".join)
def test_a_light_command_imports_no_heavy_library_that_it_does_not_need(lines, folder):
    assert HEAVY & set(in_fresh_process(lines, "list(sys.modules)")) <= MAY_IMPORT[lines]


def is_kept(kernel):
    return any(kernel_cache.folder().glob(f"{kernel_cache._stem(kernel.__wrapped__)}-*"))


def test_every_kernel_loads_and_runs_in_a_process_that_has_no_numba(folder):
    assert [run(line.split()) for line in WITH_EVERY_KERNEL] == [0] * len(WITH_EVERY_KERNEL)
    assert "numba" not in in_fresh_process(WITH_EVERY_KERNEL, "list(sys.modules)")
    kernels = [
        value
        for name, module in list(sys.modules.items())
        if name.startswith("bjlab.")
        for value in vars(module).values()
        if isinstance(value, FunctionType) and is_part(value) and hasattr(value, "__wrapped__")
    ]
    assert {k.__name__ for k in kernels if not is_kept(k)} <= {"_draw"}  # The benchmark's own


def test_the_library_leaves_the_callers_process_as_it_was():
    settings = "(gc.isenabled(), gc.get_threshold(), sys.getswitchinterval(), dict(os.environ))"
    program = (
        f"import gc, os, sys, joblib; before = {settings}; from bjlab.solver import exact_ev;"
        f"exact_ev(); assert {settings} == before and not gc.get_freeze_count()"
    )
    environment = {name: value for name, value in os.environ.items() if "BLAS" not in name}
    subprocess.run([sys.executable, "-c", program], check=True, env=environment)


def test_compiling_is_announced_once(monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    jit._announce_compiling.cache_clear()

    @jit.kernel
    def fill(out):
        out[0] = 1

    with caplog.at_level(logging.INFO, "bjlab"):
        fill(np.zeros(1))
        fill(np.zeros(1, int))
    assert caplog.messages == ["Compiling kernels, which later runs will reuse."]
    assert len(list(tmp_path.rglob("*.kernel"))) == 2
