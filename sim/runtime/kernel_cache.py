"""Kernels' machine code, kept in the user's cache folder and loaded by LLVM alone.

numba's cache will not do: it needs numba, outlives an uninstall beside the source, and misses
changes outside a kernel's own file. Here each file is named by a digest of all that went into it.
It starts with a checksum, and is compiled again if that does not match.
"""

import ctypes
import hashlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from enum import Enum
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np
import platformdirs

from ...tables.errors import InputError
from ...tables.files import ensure_writable, write_bytes
from .arguments import Layout

ENTRY = "bjlab_entry"  # The name of the function in each kernel's machine code

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_NUMBA_SETTINGS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "DISABLE_JIT")
_COMPILERS_FILES = ("arguments.py", "compiler.py", "instructions.py", "parts.py")

# As numba calls its functions: places for a result and for an error, then the arguments. It returns
# 0 unless there was an error.
_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)

# If any symbol is missing, LLVM links none, and llvmlite does not pass on the error. So a pointer
# to a function that every system has is linked with each kernel, and stays null after a failure.
_LINK_PROBE = """
declare void @free(i8*)
@linked = global void (i8*)* @free
"""


class Native:
    """Loaded code. Like any call through ctypes, it runs without the GIL."""

    def __init__(self, code: bytes) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_LINK_PROBE), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()
        if not ctypes.c_void_p.from_address(self._engine.get_global_value_address("linked")):
            raise RuntimeError("a kernel calls a function that this system lacks")
        self._function = _FUNCTION(self._engine.get_function_address(ENTRY))

    def __call__(self, packed_arguments: bytes) -> None:
        result = ctypes.c_void_p()
        error = ctypes.c_void_p()
        if self._function(ctypes.byref(result), ctypes.byref(error), packed_arguments):
            raise RuntimeError("a kernel failed, as on an index that NUMBA_BOUNDSCHECK refuses")


def folder() -> Path:
    """Return the folder where kernels are kept: under `NUMBA_CACHE_DIR` if that is set."""
    if parent := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(parent, "bjlab")
    return platformdirs.user_cache_path("bjlab", appauthor=False)


def path_of(function: Callable[..., None], layout: Layout) -> Path:
    return folder() / f"{_stem(function)}-{fingerprint(layout)[:16]}.kernel"


def can_keep() -> bool:
    """Tell whether what this process compiles will be there for the next."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        ensure_writable(folder() / "any.kernel")
    except (OSError, InputError):
        return False
    return True


def read(path: Path) -> bytes | None:
    """Read a kernel's machine code, or return None if its file is missing or damaged."""
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, code = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    return code if checksum == hashlib.sha256(code).digest() else None


def write(path: Path, code: bytes) -> None:
    with suppress(OSError, InputError):  # With nowhere to write, every run compiles.
        folder().mkdir(parents=True, exist_ok=True)
        write_bytes(path, hashlib.sha256(code).digest() + code)


@cache
def _stem(function: Callable[..., None]) -> str:
    return f"{function.__name__}-{fingerprint(function, _toolchain())[:16]}"


@cache
def _toolchain() -> str:
    """Return a digest of the processor, and of the compiler and its settings.

    Each minor release of numba has its own llvmlite, whose version is quicker to find.
    """
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), _cpu_features()
    settings = [os.environ.get(f"NUMBA_{name}") for name in _NUMBA_SETTINGS]
    files = [Path(__file__).with_name(name).read_text("utf-8") for name in _COMPILERS_FILES]
    return fingerprint(sys.version, llvmlite.__version__, processor, settings, files)


def _cpu_features() -> str:
    try:
        return llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system.
        return ""


# A digest of all that the compiler would read in a function.
#
# numba freezes into a kernel the functions that it calls and the values of the globals that they
# name. The digest is taken from those objects as they are in memory. It therefore does not depend
# on where bjlab is installed, nor on a file that was edited after it was imported.

_LIBRARIES = {"numpy", *sys.stdlib_module_names}  # numba has its own code for these.


def fingerprint(*values: Any) -> str:
    """Return a digest that changes with the values, and with all that their functions use."""
    return hashlib.sha256("\n".join(_descriptions(values, set())).encode()).hexdigest()


def _descriptions(value: Any, seen: set[FunctionType]) -> Iterator[str]:
    text, contents = _describe(value, seen)
    yield f"{text} {len(contents)}"
    for item in contents:
        yield from _descriptions(item, seen)


def _describe(value: Any, seen: set[FunctionType]) -> tuple[str, list[Any]]:
    """Return a line of text about a value, and the values inside it."""
    match value:
        case np.ndarray():
            return f"{value.dtype!r} {value.shape} {value.strides}", [value.tobytes()]
        case tuple() | list():
            return "sequence", [type(value), *value]
        case frozenset():
            return "set", sorted(value, key=repr)
        case dict():
            return "mapping", list(value.items())
        case CodeType():
            names = (value.co_names, value.co_varnames, value.co_freevars)
            return f"{value.co_code!r} {value.co_exceptiontable!r} {names}", list(value.co_consts)
        case ModuleType():
            return value.__name__, []
        case type():
            return _name(value), _members(value)
        case FunctionType():
            is_new = value not in seen and not _in_library(value.__module__)
            seen.add(value)
            return _name(value), _used_by(value) if is_new else []
        case _:
            return repr(value), []


def _members(cls: type) -> list[Any]:
    """List an enum's values, or a named tuple's fields."""
    if issubclass(cls, Enum):
        return [(name, member.value) for name, member in cls.__members__.items()]
    return [getattr(cls, "_fields", None), getattr(cls, "_field_defaults", None)]


def _used_by(function: FunctionType) -> list[Any]:
    """List a function's code and defaults, and every value outside it that it names."""
    names = list(function.__code__.co_names)
    enclosed = [cell.cell_contents for cell in function.__closure__ or ()]
    named = list(_look_up(names, function.__globals__))
    return [function.__code__, function.__defaults__, vars(function), enclosed, named]


def _look_up(names: list[str], namespace: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yield the values that the names have here, and in modules named here, as in `cards.TEN`."""
    for name in filter(namespace.__contains__, names):
        value = namespace[name]
        yield name, value
        if isinstance(value, ModuleType) and not _in_library(value.__name__):
            yield from _look_up([other for other in names if other != name], vars(value))


def _name(value: Any) -> str:
    return f"{value.__module__}.{value.__qualname__}"


def _in_library(module: str) -> bool:
    return module.partition(".")[0] in _LIBRARIES
