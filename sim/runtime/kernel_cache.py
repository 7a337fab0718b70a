"""Kernels' machine code, kept in the user's cache folder and loaded by LLVM alone.

numba's own cache needs numba, lies beside the source, where pip leaves it behind, and notices a
change to a kernel's own file only. Here each file is named by a digest of all that went into it.
It starts with a checksum, and is compiled again if that does not match.
"""

import ctypes
import hashlib
import inspect
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

import llvmlite
import llvmlite.binding as llvm
import platformdirs

from ...tables.errors import InputError
from ...tables.files import ensure_writable, write_bytes
from .arguments import Layout
from .fingerprint import fingerprint

_CHECKSUM_BYTES = hashlib.sha256().digest_size
_SETTINGS = ("BOUNDSCHECK", "OPT", "CPU_NAME", "CPU_FEATURES", "ENABLE_AVX", "DISABLE_JIT")
_COMPILERS_FILES = ("arguments.py", "compiler.py", "instructions.py", "vectors.py")

# As numba calls its functions: places for a result and for an error, then the arguments. It returns
# 0 unless there was an error.
_FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_char_p)

# If any symbol is missing, LLVM links none, and llvmlite does not pass on the error. So a pointer
# to a function that every system has is linked with each kernel, and stays null after a failure.
_LINK_PROBE = """
declare void @free(i8*)
@linked = global void (i8*)* @free
"""


class Code(NamedTuple):
    symbol: str
    object_file: bytes


class Native:
    """Loaded code. Like any call through ctypes, it runs without the GIL."""

    def __init__(self, code: Code) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        machine = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        self._engine = llvm.create_mcjit_compiler(llvm.parse_assembly(_LINK_PROBE), machine)
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code.object_file))
        self._engine.finalize_object()
        if not ctypes.c_void_p.from_address(self._engine.get_global_value_address("linked")):
            raise RuntimeError(f"a kernel calls a function that this system lacks: {code.symbol}")
        self._function = _FUNCTION(self._engine.get_function_address(code.symbol))

    def __call__(self, words: bytes) -> None:
        result, error = ctypes.c_void_p(), ctypes.c_void_p()
        if self._function(ctypes.byref(result), ctypes.byref(error), words):
            raise RuntimeError("a kernel failed, as on an index that NUMBA_BOUNDSCHECK refuses")


def folder() -> Path:
    """Where kernels are kept: under `NUMBA_CACHE_DIR` if that is set."""
    if parent := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(parent, "bjlab")
    return platformdirs.user_cache_path("bjlab", appauthor=False)


def path_of(function: Callable[..., None], layout: Layout) -> Path:
    return folder() / f"{_stem(function)}-{fingerprint(layout)[:16]}.kernel"


def is_kept(function: Callable[..., None]) -> bool:
    """Whether it has been compiled, for any layout."""
    try:
        return any(folder().glob(f"{_stem(inspect.unwrap(function))}-*.kernel"))
    except OSError:  # As when the home folder is another user's
        return False


def can_keep() -> bool:
    """Whether what this process compiles will be there for the next."""
    try:
        folder().mkdir(parents=True, exist_ok=True)
        ensure_writable(folder() / "any.kernel")
    except (OSError, InputError):
        return False
    return True


def read(path: Path) -> Code | None:
    try:
        stored = path.read_bytes()
    except OSError:
        return None
    checksum, body = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
    symbol, _, object_file = body.partition(b"\n")
    return Code(symbol.decode(), object_file) if checksum == hashlib.sha256(body).digest() else None


def write(path: Path, code: Code) -> None:
    body = code.symbol.encode() + b"\n" + code.object_file
    with suppress(OSError, InputError):  # With nowhere to write, every run compiles.
        folder().mkdir(parents=True, exist_ok=True)
        write_bytes(path, hashlib.sha256(body).digest() + body)


@cache
def _stem(function: Callable[..., None]) -> str:
    return f"{function.__name__}-{fingerprint(function, _toolchain())[:16]}"


@cache
def _toolchain() -> str:
    """Each minor release of numba has its own llvmlite, whose version is quicker to find."""
    processor = llvm.get_process_triple(), llvm.get_host_cpu_name(), _features()
    settings = [os.environ.get(f"NUMBA_{name}") for name in _SETTINGS]
    files = [Path(__file__).with_name(name).read_text("utf-8") for name in _COMPILERS_FILES]
    return fingerprint(sys.version, llvmlite.__version__, processor, settings, files)


def _features() -> str:
    try:
        return llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system.
        return ""
