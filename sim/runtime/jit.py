"""Kernels: functions that numba compiles once, and that later runs call without importing it.

    arguments      turns a call's arguments into a layout, and the words of memory that hold them
    kernel_cache   keeps the machine code for each kernel and layout, and loads it
    compiler       makes that code. It brings numba, which is slow to import.

Kernels fill arrays that their callers own. They allocate nothing and check no bounds. They and
their parts take arguments by position, define no functions inside them, and return a value on
every path or on none.
"""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from . import kernel_cache
from .arguments import Layout, packed
from .parts import mark

P = ParamSpec("P")
R = TypeVar("R")

_POLL_SECONDS = 0.1  # On Windows, Ctrl-C does not end a wait that has no limit.

_LOG = logging.getLogger("bjlab")  # The command prints it, and the library leaves it unseen.


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a part of kernels, which is compiled into each of its callers."""
    return mark(function, inlined=True)


def outline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a part of kernels that runs seldom or long, and so is kept out of its callers."""
    return mark(function, inlined=False)


def kernel(function: Callable[P, None]) -> Callable[P, None]:
    """Make a kernel: a function that is compiled on first use, cached, and run without the GIL.

    It takes arrays, numbers, None, and tuples or named tuples of those, all by position.
    """
    inline(function)
    loaded: dict[Layout, kernel_cache.Native] = {}
    lock = threading.Lock()

    @wraps(function)
    def call(*arguments: Any) -> None:
        layout, words = packed(arguments)
        if layout not in loaded:
            with lock:
                if layout not in loaded:  # Another thread may have loaded it meanwhile.
                    loaded[layout] = _load(function, layout)
        loaded[layout](words)

    return call  # pyright: ignore


def _load(function: Callable[..., None], layout: Layout) -> kernel_cache.Native:
    """Load a kernel's machine code, compiling it first if the cache has none."""
    path = kernel_cache.path_of(function, layout)
    code = kernel_cache.read(path)
    if code is None:
        _announce_compiling()
        code = _compile(function, layout)
        kernel_cache.write(path, code)
    return kernel_cache.Native(code)


@cache  # Once in a process
def _announce_compiling() -> None:
    if kernel_cache.can_keep():
        _LOG.info("Compiling kernels, which later runs will reuse.")
    else:
        folder = kernel_cache.folder()
        _LOG.info(f"Compiling kernels, as every run must until it can write to {folder}.")


def _compile(function: Callable[..., None], layout: Layout) -> bytes:
    """Compile in another thread, so that this one can take Ctrl-C while LLVM works."""
    from .compiler import machine_code

    code: Future[bytes] = Future()

    def work() -> None:
        try:
            code.set_result(machine_code(function, layout))
        except Exception as error:
            code.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    while not code.done():
        wait([code], _POLL_SECONDS)
    return code.result()
