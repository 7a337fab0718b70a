"""What kernels are made of: Python functions that are marked as parts, and named instructions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import CodeType
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])

KERNELS: list[Callable[..., None]] = []  # Those of all the modules imported so far


@dataclass(frozen=True)
class Instruction:
    """Stands for the function of this name in `instructions`, which writes LLVM's own code."""

    name: str


def mark(function: F, *, inlined: bool) -> F:
    vars(function)["inlined"] = inlined
    return function


def is_part(value: object) -> bool:
    return callable(value) and "inlined" in getattr(value, "__dict__", ())


def names_in(code: CodeType) -> Iterator[str]:
    """The globals and attributes that a function's code names."""
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from names_in(constant)


def parts_of(function: Any) -> set[Any]:
    """The function, and all the parts that it reaches."""
    named = (function.__globals__.get(name) for name in set(names_in(function.__code__)))
    return {function}.union(*(parts_of(value) for value in named if is_part(value)))


# Arithmetic on many numbers at once, which LLVM turns into the processor's vector instructions.
#
# Every operation is spelled out, with none fused or reordered, so all processors give one result.


LANES = 16  # Numbers in a vector: one register of AVX-512, two of AVX2, or four of NEON

Vector = Any  # LANES float32s, which only a kernel can hold

load: Any = Instruction("load")  # load(array, at): the vector that starts there, in float32s
store: Any = Instruction("store")  # store(array, at, vector)
filled: Any = Instruction("filled")  # filled(number): the same in every lane
plus: Any = Instruction("plus")
minus: Any = Instruction("minus")
times: Any = Instruction("times")
total: Any = Instruction("total")  # Of a vector's lanes

Row = Any  # LANES float64s. `plus`, `minus` and `times` take two of these as well.

row: Any = Instruction("row")  # row(array, n): the nth LANES numbers of an array in C order
set_row: Any = Instruction("set_row")  # set_row(array, n, row)
row_of: Any = Instruction("row_of")  # row_of(number): the same in every lane
over: Any = Instruction("over")
larger: Any = Instruction("larger")
