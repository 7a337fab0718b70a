"""LLVM's code for each `Instruction`.

Each function takes numba's typing context and the types of a call's arguments. It returns the
call's signature, and a function that writes its code, as one of numba's intrinsics does.
"""

import operator
from collections.abc import Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from .parts import VECTOR_SIZE


class _VectorType(types.Type):
    def __init__(self, name: str, number: Any, ir_number: Any) -> None:
        super().__init__(name)
        self.number = number
        self.ir = ir.VectorType(ir_number, VECTOR_SIZE)


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, value_type: Any) -> None:
        super().__init__(manager, value_type, value_type.ir)


_VECTOR = _VectorType("bjlab.Vector", types.float32, ir.FloatType())
_ROW = _VectorType("bjlab.Row", types.float64, ir.DoubleType())


def _mask(places: Iterable[int]) -> Any:
    places = list(places)
    return ir.Constant(ir.VectorType(ir.IntType(32), len(places)), places)


def _broadcast(builder: Any, vector_type: Any, number: Any) -> Any:
    first = builder.insert_element(vector_type(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _mask([0] * vector_type.count))


def _accesses(value_type: _VectorType, step: int) -> tuple[Any, Any, Any]:
    """Return the load, store and fill of a vector type, whose places are `step` numbers apart."""

    def address(context: Any, builder: Any, array_type: Any, array: Any, at: Any) -> Any:
        data = context.make_array(array_type)(context, builder, array).data
        first = builder.gep(data, [builder.mul(at, at.type(step))])
        return builder.bitcast(first, value_type.ir.as_pointer())

    def load(_context: Any, array: Any, _at: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return builder.load(address(context, builder, array, *args), align=4)

        return value_type(array, types.int64), build

    def store(_context: Any, array: Any, _at: Any, _vector: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
            builder.store(args[2], address(context, builder, array, *args[:2]), align=4)

        return types.none(array, types.int64, value_type), build

    def filled(_context: Any, _number: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return _broadcast(builder, value_type.ir, args[0])

        return value_type(value_type.number), build

    return load, store, filled


load, store, filled = _accesses(_VECTOR, step=1)
row, set_row, row_of = _accesses(_ROW, step=VECTOR_SIZE)


def _arithmetic(operation: Any) -> Any:
    """Return an instruction that applies one of the builder's operations, element by element."""

    def typed(_context: Any, vector: Any, _other: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            return operation(builder, *args)

        return vector(vector, vector), build

    return typed


plus = _arithmetic(ir.IRBuilder.fadd)
minus = _arithmetic(ir.IRBuilder.fsub)
times = _arithmetic(ir.IRBuilder.fmul)
over = _arithmetic(ir.IRBuilder.fdiv)


def larger(_context: Any, value_type: Any, _b: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *args), *args)

    return value_type(value_type, value_type), build


def total(_context: Any, _vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (vector,) = args  # Its halves are added until one number is left.
        while (half := vector.type.count // 2) > 0:
            low = builder.shuffle_vector(vector, vector, _mask(range(half)))
            high = builder.shuffle_vector(vector, vector, _mask(range(half, 2 * half)))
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


def _extreme(comparison: Any) -> Any:
    """Return `min` or `max` of some numbers, which picks the first of any that are equal."""

    def typed(typing: Any, *numbers: Any) -> Any:
        value_type = typing.unify_types(*numbers)

        def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            beats = context.get_function(comparison, types.boolean(value_type, value_type))
            best, *rivals = args
            for rival in rivals:
                best = builder.select(beats(builder, (rival, best)), rival, best)
            return best

        return value_type(*[value_type] * len(numbers)), build

    return typed


minimum = _extreme(operator.lt)
maximum = _extreme(operator.gt)


def to_int(_context: Any, number: Any) -> Any:
    """Stand in for `int`. numba converts the argument to the type that the signature names."""
    value_type = number if isinstance(number, types.Integer) else types.int64
    return value_type(value_type), lambda context, builder, signature, args: args[0]
