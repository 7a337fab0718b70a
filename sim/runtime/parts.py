"""What kernels are made of: parts, which are Python functions, and instructions, which are LLVM's.

Most instructions work on many numbers at once, with the processor's vector registers. Every
operation is spelled out, with none fused or reordered, so all processors give one result.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def mark(function: F, *, inlined: bool) -> F:
    """Make a function a part, which kernels may call."""
    vars(function)["inlined"] = inlined
    return function


def is_part(value: object) -> bool:
    return callable(value) and "inlined" in getattr(value, "__dict__", ())


@dataclass(frozen=True)
class Instruction:
    """Stands for the function of this name in `instructions`, which writes LLVM's own code."""

    name: str


VECTOR_SIZE = 16  # Numbers in a vector: one register of AVX-512, two of AVX2, or four of NEON

Vector = Any  # VECTOR_SIZE float32s, which only a kernel can hold

load: Any = Instruction("load")  # load(array, at): the vector that starts there, in float32s
store: Any = Instruction("store")  # store(array, at, vector)
filled: Any = Instruction("filled")  # filled(number): the same in every element
plus: Any = Instruction("plus")
minus: Any = Instruction("minus")
times: Any = Instruction("times")
total: Any = Instruction("total")  # total(vector): the sum of its elements

Row = Any  # VECTOR_SIZE float64s. `plus`, `minus` and `times` take two of these as well.

row: Any = Instruction("row")  # row(array, n): the nth VECTOR_SIZE numbers of an array in C order
set_row: Any = Instruction("set_row")  # set_row(array, n, row)
row_of: Any = Instruction("row_of")  # row_of(number): the same in every element
over: Any = Instruction("over")
larger: Any = Instruction("larger")
