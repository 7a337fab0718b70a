"""A kernel's arguments, as its machine code takes them: one address, of a row of 64-bit words.

An array is its address, its shape and its strides. A number is one word, None is none, and a tuple
is its items in turn. The *layout* says which of those each argument is, and so has the types that
the kernel is compiled for. An array that a kernel writes to often should be made by `zeros_apart`.
"""

import operator
import struct
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

# One of: None; bool, int or float; (np.ndarray, dtype, dimensions, whether it is in C order);
# or (a tuple's class, the layout of each item).
Layout = Hashable

_WORD = struct.Struct("q")
_FLOAT = struct.Struct("d")


def packed(arguments: tuple[Any, ...]) -> tuple[Layout, bytes]:
    """Return the layout of some arguments, and their words."""
    words: list[int] = []
    layout = _add(arguments, words)
    return layout, struct.pack(f"{len(words)}q", *words)


def _add(value: Any, words: list[int]) -> Layout:
    """Append a value's words, and return its layout."""
    if isinstance(value, np.ndarray):
        words += (value.ctypes.data, *value.shape, *value.strides)
        return np.ndarray, value.dtype, value.ndim, value.flags.c_contiguous
    if isinstance(value, tuple):
        return type(value), *[_add(item, words) for item in value]
    if value is None:
        return None
    if isinstance(value, float | np.floating):
        words += _WORD.unpack(_FLOAT.pack(value))
        return float
    if isinstance(value, bool | np.bool_):
        words.append(int(value))
        return bool
    words.append(operator.index(value))  # `int` would cut a Fraction short, and say nothing.
    return int


_APART = 128  # Bytes: two cache lines, as processors fetch them in pairs


def zeros_apart(length: int, dtype: DTypeLike) -> np.ndarray:
    """Return zeros that start on a cache line, and share none with anything else.

    numpy packs small arrays together, and two threads that write to one line slow each other.
    A vector that lies across two lines loads half as fast, too.
    """
    size = length * np.dtype(dtype).itemsize
    memory = np.zeros(size + 2 * _APART, np.uint8)
    start = -memory.ctypes.data % _APART
    return memory[start : start + size].view(dtype)


def apart(array: np.ndarray) -> np.ndarray:
    """Copy an array to cache lines of its own, as `zeros_apart` places them."""
    copy = zeros_apart(array.size, array.dtype).reshape(array.shape)
    copy[...] = array
    return copy
