"""A compiled function gives what Python gives, though numba's stages are run by hand."""

import math
import subprocess
import sys

import numpy as np
import pytest

from bjlab.sim.runtime import compiler
from bjlab.sim.runtime.arguments import packed
from bjlab.sim.runtime.jit import inline, kernel, outline


@outline
def divided(number, by):
    return number // by, number % by


@inline
def scaled(number, scale):
    if scale is not None:
        number *= scale
    return number


def branches_and_loops(out, x, n):
    if n > 0:
        set_on_one_path = x / n
    total = 0  # An integer until the loop has added to it
    previous = 0
    for step in range(n):
        if step:
            total += previous
        previous = step * x
    out[0] = total
    out[1] = set_on_one_path if n > 0 else -1
    out[2], out[3] = divided(n, 3)
    out[4] = scaled(n, None) + scaled(n, x)


def builtins(out, x, n):
    out[0] = min(x, n)
    out[1] = max(x, n, 1)
    out[2] = int(x) + int(n > 0)
    out[3] = x**n + (n in (4, 5))
    out[4] = math.sqrt(abs(x)) + sum((n, 1))  # `sum` needs numba's usual compiler.


@pytest.mark.parametrize("function", [branches_and_loops, builtins])
@pytest.mark.parametrize(("x", "n"), [(2.5, 4), (-2.5, 0), (0.5, -2)])
def test_a_kernel_gives_what_python_gives(function, x, n):
    compiled, interpreted = np.zeros((2, 5))
    kernel(function)(compiled, x, n)
    function(interpreted, x, n)
    assert compiled.tolist() == interpreted.tolist()


def test_an_error_inside_a_part_stops_the_kernel():
    @outline
    def count_by(step):
        return len(range(0, 6, step))

    @kernel
    def fill(out, step):
        out[0] = count_by(step)

    out = np.zeros(1)
    fill(out, 2)
    with pytest.raises(RuntimeError, match="a kernel failed"):
        fill(out, 0)
    assert out[0] == 3


def test_a_part_is_compiled_once_whatever_constants_it_is_given():
    @inline
    def fill(out):
        out[0] = scaled(1, 2) + scaled(3, 4)

    module = compiler.linked_module(fill, packed((np.zeros(1),))[0])
    assert sum(function.name.startswith("scaled") for function in module.functions) == 1


def test_the_callers_own_numba_still_works(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    program = (
        "import numba, numpy as np; from bjlab.sim.runtime.jit import kernel\n"
        "def fill(out): out[0] = min(2, 3)\n"
        "out = np.zeros(1); kernel(fill)(out)\n"
        "assert numba.njit(lambda: min(np.ones(3)) + np.ones(2).sum())() == 1 + out[0] == 3"
    )
    subprocess.run([sys.executable, "-c", program], check=True)
