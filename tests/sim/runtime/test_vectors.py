"""Vectors give numpy's sums, and are vector instructions on each kind of processor."""

import re

import llvmlite.binding as llvm
import numpy as np
import pytest

from bjlab.sim.runtime.arguments import packed
from bjlab.sim.runtime.compiler import linked_module
from bjlab.sim.runtime.jit import inline, kernel
from bjlab.sim.runtime.parts import (
    VECTOR_SIZE,
    filled,
    larger,
    load,
    minus,
    over,
    plus,
    row,
    row_of,
    set_row,
    store,
    times,
    total,
)


@inline
def dot(a, b):
    return total(times(load(a, 0), load(b, 0)))


def test_arithmetic_is_lane_by_lane():
    @kernel
    def combine(a, b, out):
        store(out, 1, minus(plus(load(a, 0), filled(2)), load(b, 0)))
        out[0] = dot(a, b)

    a, b, out = (
        np.arange(VECTOR_SIZE, dtype="f4"),
        np.full(VECTOR_SIZE, 3, "f4"),
        np.zeros(VECTOR_SIZE + 1, "f4"),
    )
    combine(a, b, out)
    assert out.tolist() == [a @ b, *(a - 1)]


def test_rows_keep_all_the_digits_of_float64():
    @kernel
    def combine(rows):
        set_row(rows, 2, over(larger(row(rows, 0), row_of(0.3)), row(rows, 1)))

    rows = np.random.default_rng(1).random((3, VECTOR_SIZE))
    combine(rows)
    assert rows[2].tolist() == (np.maximum(rows[0], 0.3) / rows[1]).tolist()


@pytest.mark.parametrize(
    ("triple", "processor", "multiply", "count"),
    [
        ("x86_64-linux-gnu", "skylake-avx512", r"vmulps.*zmm", 1),
        ("x86_64-linux-gnu", "haswell", r"vmulps.*ymm", 2),
        ("aarch64-linux-gnu", "generic", r"fmul\s+v\d+\.4s", 4),
    ],
)
def test_a_dot_product_multiplies_whole_registers(triple, processor, multiply, count):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    try:
        machine = llvm.Target.from_triple(triple).create_target_machine(processor)
    except RuntimeError:
        pytest.skip(f"this build of LLVM has no {triple}")

    @inline
    def write_dot(a, b):
        a[0] = dot(a, b)

    layout, _ = packed((np.zeros(VECTOR_SIZE, "f4"),) * 2)
    code = str(linked_module(write_dot, layout))
    module = llvm.parse_assembly(re.sub(r"^target .*", "", code, flags=re.MULTILINE))
    assert len(re.findall(multiply, machine.emit_assembly(module))) >= count
