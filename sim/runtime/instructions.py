"""LLVM's code for the operations of `vectors` and `streams`, in the form of numba's intrinsics."""

from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from .parts import LANES


class _VectorType(types.Type):
    def __init__(self, name: str, number: Any, ir_number: Any) -> None:
        super().__init__(name)
        self.number, self.ir = number, ir.VectorType(ir_number, LANES)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, kind.ir)


_VECTOR = _VectorType("bjlab.Vector", types.float32, ir.FloatType())
_ROW = _VectorType("bjlab.Row", types.float64, ir.DoubleType())


def _lanes(places: Iterable[int]) -> Any:
    places = list(places)
    return ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)


def _broadcast(builder: Any, vector_type: Any, number: Any) -> Any:
    first = builder.insert_element(vector_type(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _lanes([0] * vector_type.count))


def _accesses(kind: _VectorType, step: int) -> tuple[Any, Any, Any]:
    """How to load, store and fill this kind, where places in an array are `step` numbers apart."""

    def address(context: Any, builder: Any, array_type: Any, array: Any, at: Any) -> Any:
        data = context.make_array(array_type)(context, builder, array).data
        first = builder.gep(data, [builder.mul(at, at.type(step))])
        return builder.bitcast(first, kind.ir.as_pointer())

    def load(_context: Any, array: Any, _at: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(address(context, builder, array, *args), align=4)

        return kind(array, types.int64), build

    def store(_context: Any, array: Any, _at: Any, _vector: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
            builder.store(args[2], address(context, builder, array, *args[:2]), align=4)

        return types.none(array, types.int64, kind), build

    def filled(_context: Any, _number: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _broadcast(builder, kind.ir, args[0])

        return kind(kind.number), build

    return load, store, filled


load, store, filled = _accesses(_VECTOR, step=1)
row, set_row, row_of = _accesses(_ROW, step=LANES)


def plus(_context: Any, kind: Any, _b: Any) -> Any:
    return kind(kind, kind), lambda context, builder, signature, args: builder.fadd(*args)


def minus(_context: Any, kind: Any, _b: Any) -> Any:
    return kind(kind, kind), lambda context, builder, signature, args: builder.fsub(*args)


def times(_context: Any, kind: Any, _b: Any) -> Any:
    return kind(kind, kind), lambda context, builder, signature, args: builder.fmul(*args)


def over(_context: Any, kind: Any, _b: Any) -> Any:
    return kind(kind, kind), lambda context, builder, signature, args: builder.fdiv(*args)


def larger(_context: Any, kind: Any, _b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return kind(kind, kind), build


def total(_context: Any, _vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (vector,) = args
        while (half := vector.type.count // 2) > 0:
            low = builder.shuffle_vector(vector, vector, _lanes(range(half)))
            high = builder.shuffle_vector(vector, vector, _lanes(range(half, 2 * half)))
            vector = builder.fadd(low, high)
        return builder.extract_element(vector, ir.IntType(32)(0))

    return types.float32(_VECTOR), build


def below(_context: Any, _word: Any, _bound: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        wide, narrow = ir.IntType(128), ir.IntType(64)
        product = builder.mul(*(builder.zext(arg, wide) for arg in args))
        whole = builder.trunc(builder.lshr(product, wide(64)), narrow)
        # Stirring the lowest bits stops LLVM from turning a chain of products into a polynomial.
        fraction = builder.xor(builder.trunc(product, narrow), whole)
        return context.make_tuple(builder, signature.return_type, [whole, fraction])

    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), build
