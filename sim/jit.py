"""How kernels are compiled: the options, and the cache on disk."""

import hashlib
import inspect
import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial, wraps
from typing import Any, ParamSpec, TypeVar, cast

import numba
import numpy as np
from numba.core import event

P = ParamSpec("P")
R = TypeVar("R")

# Kernels fill arrays that their callers own, so they need no reference counting, which would
# cost more than dealing a card. They check no bounds and raise nothing.
_njit: Any = partial(cast(Any, numba.njit), _nrt=False, error_model="numpy", no_cfunc_wrapper=True)


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """A part of kernels, compiled into each that calls it."""
    return _njit(forceinline=True, no_cpython_wrapper=True)(function)


def outline(function: Callable[P, R]) -> Callable[P, R]:
    """A part of kernels that runs seldom or long, and so need not be compiled into its callers."""
    return _njit(forceinline=False, no_cpython_wrapper=True)(function)


def kernel(function: Callable[P, None]) -> Callable[P, None]:
    """A function that Python calls: compiled on first use, cached, and run without the GIL."""
    compiled: Any = None
    lock = threading.Lock()

    @wraps(function)
    def call(*args: P.args, **kwargs: P.kwargs) -> None:
        nonlocal compiled
        with lock:
            compiled = compiled or _compile(function, args)
        compiled(*args, **kwargs)

    return call


class _Announcer(event.Listener):
    """Logs, once, that something is being compiled and not merely loaded from the cache."""

    announced = False

    def on_start(self, event: Any) -> None:
        if not _Announcer.announced:
            _Announcer.announced = True
            logging.getLogger("bjlab").info("Compiling kernels, which later runs will reuse.")

    def on_end(self, event: Any) -> None:
        pass


def _compile(function: Any, args: tuple[Any, ...]) -> Any:
    # numba keys its cache on the name, and would not notice a change to a callee in another file.
    digest = hashlib.sha256("".join(_sources(function)).encode()).hexdigest()
    function.__qualname__ = f"{function.__name__}_{digest[:12]}"
    dispatcher = _njit(nogil=True)(function)
    with suppress(RuntimeError):  # No folder can be written, so every run compiles.
        dispatcher.enable_caching()

    def work() -> None:
        # The call that follows raises any error again, in the caller's thread.
        with suppress(Exception), event.install_listener("numba:compile", _Announcer()):
            dispatcher.compile(tuple(map(numba.typeof, args)))

    # LLVM works for seconds at a time, in which the waiting thread can still take Ctrl-C.
    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    thread.join()
    return dispatcher


def _sources(function: Any) -> Iterator[str]:
    """The text of a function, of the compiled functions that it calls, and of their constants."""
    yield inspect.getsource(function)
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if hasattr(value, "__wrapped__"):
            yield from _sources(value.__wrapped__)
        elif isinstance(value, int | float | tuple | np.ndarray):
            yield repr(np.asarray(value).tolist())
