"""Kernels are compiled once, and again when anything that they read changes."""

import sys
from collections import namedtuple
from fractions import Fraction
from types import ModuleType
from unittest import mock

import llvmlite.binding as llvm
import numpy as np
import pytest

from bjlab.sim.runtime import compiler, jit
from bjlab.sim.runtime import kernel_cache as cache
from bjlab.sim.runtime.arguments import packed
from bjlab.sim.runtime.jit import kernel
from bjlab.sim.runtime.kernel_cache import fingerprint
from support.slow import slow

PARTS = """
from enum import IntEnum
from typing import NamedTuple
import numpy as np
from bjlab.sim.runtime.jit import inline
from bjlab.sim.runtime.parts import filled, plus, total

class Step(IntEnum):
    SMALL = 1

class Pair(NamedTuple):
    left: int
    right: int

TABLE, LIMITS, KIND, OFFSET = np.arange(2000), ((2, 3), 4), np.dtype("int16"), 5

@inline
def doubled(value):
    return int(total(plus(filled(value), filled(value)))) // 16

@inline
def part():
    scale, limit = 6, LIMITS[0][1]
    return Step.SMALL + Pair(7, 8).left + TABLE[1000] + limit + KIND.type(9) + doubled(scale)

def unrelated():
    return 10
"""
KERNEL = """
import parts
from parts import part
from bjlab.sim.runtime.jit import kernel

@kernel
def fill(out):
    out[0] = part() + parts.OFFSET
"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    """The kernel as a new process would import it, with an empty cache to begin with."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))

    def imported(parts=PARTS, folder="here"):
        for name, text in {"parts": parts, "kernels": KERNEL}.items():
            monkeypatch.setitem(sys.modules, name, ModuleType(name))
            exec(compile(text, f"{folder}/{name}.py", "exec"), vars(sys.modules[name]))
        return sys.modules["kernels"].fill

    return imported


def result_of(fill):
    """What it writes, and whether it had to be compiled."""
    out = np.zeros(1, int)
    with mock.patch.object(compiler, "machine_code", wraps=compiler.machine_code) as compiling:
        fill(out)
    return out.item(), compiling.called


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("SMALL = 1", "SMALL = 2"),
        ("left: int\n    right: int", "right: int\n    left: int"),
        ("np.arange(2000)", "np.where(np.arange(2000) == 1000, 0, np.arange(2000))"),
        ("(2, 3)", "(2, 3.0)"),
        ("int16", "int8"),
        ('"), 5', '"), 6'),
        ("filled, plus,", "filled, times as plus,"),
        ("limit = 6", "limit = 7"),
        ("+ limit", "- limit"),
        ("import inline", "import outline as inline"),
    ],
)
def test_any_change_to_what_a_kernel_reads_is_noticed(build, old, new):
    assert fingerprint(build(PARTS.replace(old, new))) != fingerprint(build())


def test_the_fields_of_an_argument_are_noticed(build):
    def pair_type(parts):
        build(parts)
        return packed((sys.modules["parts"].Pair(1, 2),))[0]

    renamed = PARTS.replace("right: int", "other: int")
    assert fingerprint(pair_type(PARTS)) != fingerprint(pair_type(renamed))


def test_a_kernel_is_reused_from_another_folder_until_its_own_parts_change(build):
    assert result_of(build()) == (1037, True)
    assert result_of(build(PARTS.replace("return 10", "return 11"), "there")) == (1037, False)
    assert result_of(build(PARTS.replace("SMALL = 1", "SMALL = 2"))) == (1038, True)


@pytest.mark.parametrize("kept", [slow(0), -10])
def test_an_empty_or_cut_file_is_compiled_again(build, kept):
    result_of(build())
    (file,) = cache.folder().iterdir()
    file.write_bytes(file.read_bytes()[:kept])
    assert result_of(build()) == (1037, True)
    assert result_of(build()) == (1037, False)


@pytest.mark.parametrize("parent", ["file", slow("x" * 300)], ids=["a file", "cannot be looked at"])
def test_with_nowhere_to_keep_it_a_kernel_is_compiled_each_time(
    build, tmp_path, monkeypatch, caplog, parent
):
    (tmp_path / "file").touch()  # Unlike permissions, these stop even root.
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / parent))
    jit._announce_compiling.cache_clear()
    with caplog.at_level("INFO", "bjlab"):
        assert result_of(build()) == result_of(build()) == (1037, True)
    assert str(cache.folder()) in caplog.messages[0]


def test_code_that_calls_a_missing_function_is_refused_before_it_can_crash():
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()

    def calling(name):
        body = f"call i32 @{name}() ret i32 0"
        source = f"declare i32 @{name}() define i32 @{cache.ENTRY}() {{ {body} }}"
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        return machine.emit_object(llvm.parse_assembly(source))

    cache.Native(calling("rand"))(b"")
    with pytest.raises(RuntimeError, match="this system lacks"):
        cache.Native(calling("in_no_library"))


Parcel = namedtuple("Parcel", "records grid flag nothing pair")


@kernel
def unwrap(parcel, scale, out):
    out[0], out[1] = parcel.records[1].b, parcel.grid[1, 2]
    out[2], out[3] = parcel.flag, parcel.pair[0] + parcel.pair[1] * scale


@pytest.mark.parametrize("turn", [np.ascontiguousarray, np.transpose, np.flipud])
def test_every_kind_of_argument_reaches_a_kernel(turn):
    records, out = np.array([(1, 2.5), (3, 4.5)], [("a", "i2"), ("b", "f8")]), np.zeros(4)
    grid = turn(np.arange(9, dtype=np.int8).reshape(3, 3))
    unwrap(Parcel(records, grid, np.True_, None, (np.int32(-7), 2**40)), -0.5, out)
    assert out.tolist() == [4.5, grid[1, 2], 1, -7 - 2**39]


def test_a_fraction_is_not_passed_as_a_whole_number():
    with pytest.raises(TypeError, match="Fraction"):
        packed((Fraction(3, 2),))
