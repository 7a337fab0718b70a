"""From a kernel and a layout of its arguments to machine code that needs nothing of numba's.

`numba.njit` would optimize each part, and make machine code of it, and then do both again inside
every caller. Here numba's stages are run one by one instead, which is about five times as quick:

    typing     numba reads a part's bytecode and infers its types, and so those of all that it calls
    lowering   numba writes each part's LLVM code, with no optimizing
    linking    the parts are joined under one entry, which reads the kernel's arguments
    emitting   LLVM optimizes the whole once, and makes machine code of it

Typing and lowering are done once in a process, however many kernels share a part. They use contexts
of their own, so a caller's use of numba is not affected. No other file touches its private parts.
"""

import importlib
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from itertools import count
from typing import Any, cast

import llvmlite.binding as llvm
import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import (
    analysis,
    callconv,
    cgutils,
    compiler,
    config,
    cpu,
    funcdesc,
    ir_utils,
    lowering,
    registry,
    ssa,
    targetconfig,
    typed_passes,
)
from numba.core.compiler_lock import global_compiler_lock
from numba.core.ir import Assign
from numba.core.rewrites.registry import rewrite_registry
from numba.core.typing.context import Context as NumbasTypingContext
from numba.cpython import mathimpl
from numba.extending import models, register_model

from ...tables.errors import InputError
from . import instructions
from .arguments import Layout
from .kernel_cache import ENTRY
from .parts import Instruction, is_part

_WORD = ir.IntType(64)
_STATUS = ir.IntType(32)  # What every function returns: 0, unless it has raised an error
_NUMBERS = {bool: types.boolean, int: types.int64, float: types.float64}
_SETTINGS: Any = config  # Its names are made as it is imported, from the NUMBA_ variables.


def machine_code(kernel: Callable[..., None], layout: Layout) -> bytes:
    """Compile a kernel to an object file, whose one function is `ENTRY`."""
    if _SETTINGS.DISABLE_JIT:  # Parts of kernels are LLVM's instructions, and not Python.
        raise InputError("bjlab's kernels run only when compiled: unset NUMBA_DISABLE_JIT")
    module = linked_module(kernel, layout)
    processor = _context().codegen()._tm
    tuning = llvm.create_pipeline_tuning_options(speed_level=int(_SETTINGS.OPT))
    tuning.loop_vectorization = True
    passes = llvm.create_pass_builder(processor, tuning)
    passes.getModulePassManager().run(module, passes)
    return processor.emit_object(module)


def linked_module(kernel: Callable[..., None], layout: Layout) -> Any:
    """Return the LLVM module of a kernel and all that it calls, not yet optimized."""
    flags: Any = compiler.Flags()
    flags.nrt = False
    flags.error_model = "numpy"
    with global_compiler_lock, targetconfig.ConfigStack().enter(flags):
        typed_kernel = _typed(kernel, tuple(_type_of(layout)))
        module = _entry_module(typed_kernel)
        for linked in dict.fromkeys(_modules_under(typed_kernel)):
            module.link_in(linked, preserve=True)
    for symbol in (*module.functions, *module.global_variables):
        if not symbol.is_declaration and symbol.name != ENTRY:
            symbol.linkage = "internal"  # So that LLVM drops it once it is inlined
    return module


def _modules_under(part: "_TypedPart") -> Iterator[Any]:
    """Yield a part's module, and then those of all that it calls, some more than once."""
    lowered = _lowered(part)
    yield lowered.module
    yield from lowered.numbas_modules
    for callee in lowered.callees:
        yield from _modules_under(callee)


# Typing

# numba writes these in Python, and would start its usual compiler for them.
_BUILTINS = {
    id(min): Instruction("minimum"),
    id(max): Instruction("maximum"),
    id(int): Instruction("to_int"),
}
_SERIAL_NUMBERS = count()


class _TypedPart:
    """A part or a kernel in numba's own form, with the types that follow from its arguments'."""

    def __init__(self, function: Any, arguments: tuple[Any, ...]) -> None:
        context = _context()
        self.symbol = f"{function.__name__}.{next(_SERIAL_NUMBERS)}"
        self.is_inlined = function.inlined
        self.arguments = arguments

        code = compiler.run_frontend(function)
        analysis.dead_branch_prune(code, arguments)  # Drops what is under `if view is not None`.
        state = compiler.StateDict(
            func_ir=code, typingctx=context.typing_context, typemap=None, calltypes=None
        )
        rewrite_registry.apply("before-inference", state)
        self.code = ssa.reconstruct_ssa(code)
        self.code._definitions = ir_utils.build_definitions(self.code.blocks)
        self.variables, self.result, self.calls, _ = typed_passes.type_inference_stage(
            context.typing_context, context, self.code, arguments, None
        )


_typed = cache(_TypedPart)


class _Callee(types.Callable, types.Dummy):
    """numba's type for the name of a part or an instruction."""

    def __init__(self, function: Any) -> None:
        self.function = function
        super().__init__(repr(function))

    @property
    def key(self) -> Any:
        return self.function

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        arguments = tuple(map(types.unliteral, args))  # Or each constant would have its own copy.
        if is_part(self.function):
            return _typed(self.function, arguments).result(*arguments)
        signature, _ = getattr(instructions, self.function.name)(context, *arguments)
        return signature

    def get_call_signatures(self) -> Any:
        return (), True

    def get_impl_key(self, sig: Any) -> Any:
        return self.function


register_model(_Callee)(models.OpaqueModel)


class _TypingContext(NumbasTypingContext):
    def resolve_value_type(self, val: Any) -> Any:
        value = _BUILTINS.get(id(val), val)
        if is_part(value) or isinstance(value, Instruction):
            return _Callee(value)
        return super().resolve_value_type(value)


# Lowering

# numba's code for numbers, tuples, loops and arrays. To load all of it takes twice as long.
_IMPLEMENTATIONS = (
    "cpython.builtins",
    "cpython.enumimpl",
    "cpython.iterators",
    "cpython.listobj",
    "cpython.numbers",
    "cpython.rangeobj",
    "cpython.slicing",
    "cpython.tupleobj",
    "np.arrayobj",
)


class _Context(cpu.CPUContext):
    """What numba asks for the LLVM code of each operation."""

    allow_dynamic_globals = False  # An address would be wrong in the next process.

    def load_additional_registries(self) -> None:
        for name in _IMPLEMENTATIONS:
            importlib.import_module(f"numba.{name}")
        self.install_registry(mathimpl.registry)

    def post_lowering(self, mod: Any, library: Any) -> None:
        """Leave out numba's runtime, which would be linked here."""

    def get_function(self, fn: Any, sig: Any, _firstcall: bool = True) -> Any:
        if not isinstance(fn, _Callee):
            return self._numbas_function(fn, sig, _firstcall)
        if isinstance(fn.function, Instruction):
            _, build = getattr(instructions, fn.function.name)(self.typing_context, *sig.args)
            return lambda builder, args, _line=None: build(self, builder, sig, args)
        part = _typed(fn.function, sig.args)
        self.active_code_library.callees[part] = None
        return lambda builder, args, _line=None: _call(builder, part, args)

    def _numbas_function(self, fn: Any, sig: Any, is_first_call: bool) -> Any:
        """Look in numba's whole library for an operation that `_IMPLEMENTATIONS` lack."""
        try:
            return super().get_function(fn, sig, is_first_call)
        except NotImplementedError:
            if not isinstance(fn, types.Function):
                raise
        usual_context: Any = registry.cpu_target.target_context
        build = usual_context.get_function(fn, sig)
        build._context = self  # So that what it calls is linked with this part
        return build


@cache
def _context() -> Any:
    context = _Context(_TypingContext())
    context.refresh()
    # Reference counting would cost more than dealing a card, and so would a test of each divisor.
    error_model = callconv.create_error_model("numpy", context)
    return context.subtarget(enable_nrt=False, error_model=error_model)


class _LoweredPart:
    """A part's LLVM module, and what it calls. numba takes it for a code library, and fills it."""

    def __init__(self, part: _TypedPart) -> None:
        self.part = part
        self.module: Any = None
        self.callees: dict[_TypedPart, None] = {}  # A set that keeps its order
        self.numbas_modules: list[Any] = []  # For what numba writes in Python, such as `**`

    def create_ir_module(self, name: str) -> Any:
        return _context().create_module(name)

    def add_ir_module(self, module: Any) -> None:
        self.module = llvm.parse_assembly(str(module))

    def add_linking_library(self, library: Any) -> None:
        self.numbas_modules.append(library._get_module_for_linking())


@cache
def _lowered(part: _TypedPart) -> _LoweredPart:
    code = typed_passes.PreLowerStripPhis()._strip_phi_nodes(part.code)
    description = funcdesc.PythonFunctionDescriptor.from_specialized_function(
        code, part.variables, part.result, part.calls, None, False, False, ()
    )
    lowered = _LoweredPart(part)
    with _context().push_code_library(lowered):
        _Lowering(_context(), lowered, description, code, metadata={}).lower()
    return lowered


class _Lowering(lowering.Lower):
    """numba's lowering, but that tuples and arrays are never taken apart to be passed or stored.

    A `Machine` has some forty fields, and most of numba's code for a part would only copy them.
    """

    def setup_function(self, fndesc: Any) -> None:
        self.function = _declare(self.module, self.library.part)
        self.entry_block = self.function.append_basic_block("entry")
        self.builder = ir.IRBuilder(self.entry_block)
        self.call_helper = self.call_conv.init_call_helper(self.builder)

    def extract_function_arguments(self) -> Any:
        self.fnargs = self.function.args[2:]  # After the places for the result and for an error
        return self.fnargs

    def _find_singly_assigned_variable(self) -> None:
        """Find the variables that need no memory: those set once, before every use."""
        blocks = self.func_ir.blocks
        assignments = [step for block in blocks.values() for step in block.find_insts(Assign)]
        times_set = Counter(assignment.target.name for assignment in assignments)
        set_once = {name for name, times in times_set.items() if times == 1}

        names = analysis.compute_use_defs(blocks)
        dominators = analysis.compute_cfg_from_blocks(blocks).dominators()
        for label, used in names.usemap.items():
            # Blocks are lowered in the order of their labels.
            earlier = [names.defmap[other] for other in dominators[label] if other < label]
            set_once -= used.difference(*earlier)
        self._singly_assigned_vars = set_once
        self._blk_local_varmap = {}


def _declare(module: Any, part: _TypedPart) -> Any:
    """Declare a part in a module. It takes a place for its result and one for an error first."""
    places = _context().call_conv.get_function_type(part.result, ()).args
    arguments = map(_context().get_value_type, part.arguments)
    signature = ir.FunctionType(_STATUS, [*places, *arguments])
    function = cgutils.get_or_insert_function(module, signature, part.symbol)
    function.attributes.add("alwaysinline" if part.is_inlined else "noinline")
    return function


def _call(builder: Any, part: _TypedPart, arguments: Any) -> Any:
    """Write a call of a part, after which the caller passes on any error."""
    callee = _declare(builder.module, part)
    result = cgutils.alloca_once(builder, callee.function_type.args[0].pointee)
    error = builder.function.args[1]
    status = builder.call(callee, [result, error, *arguments])
    with builder.if_then(builder.icmp_signed("!=", status, _STATUS(0)), likely=False):
        builder.ret(status)
    return _context().get_returned_value(builder, part.result, builder.load(result))


# The entry


def _type_of(layout: Any) -> Any:
    """Return numba's type for a layout."""
    if not isinstance(layout, tuple):
        return _NUMBERS.get(layout, types.none)
    container, *items = layout
    if container is np.ndarray:
        dtype, dimensions, in_c_order = items
        return types.Array(numba.from_dtype(dtype), dimensions, "C" if in_c_order else "A")
    return types.BaseTuple.from_types(list(map(_type_of, items)), container)


def _entry_module(kernel: _TypedPart) -> Any:
    """Write the function that Python calls, with the address of the arguments' words."""
    module = _context().create_module(ENTRY)
    signature = _context().call_conv.get_function_type(types.none, [types.voidptr])
    builder = ir.IRBuilder(ir.Function(module, signature, ENTRY).append_basic_block())
    first_word = builder.bitcast(builder.function.args[2], _WORD.as_pointer())
    words = (builder.load(builder.gep(first_word, [_WORD(place)])) for place in count())
    _call(builder, kernel, [_read(builder, argument, words) for argument in kernel.arguments])
    builder.ret(_STATUS(0))
    return llvm.parse_assembly(str(module))


def _read(builder: Any, value_type: Any, words: Iterator[Any]) -> Any:
    """Read one value back from the words that `arguments.packed` wrote."""
    context = _context()
    if isinstance(value_type, types.Array):
        array = context.make_array(value_type)(context, builder)
        data = builder.inttoptr(next(words), array.data.type)
        shape = [next(words) for _ in range(value_type.ndim)]
        strides = [next(words) for _ in range(value_type.ndim)]
        size = context.get_abi_sizeof(context.get_data_type(value_type.dtype))
        context.populate_array(
            array, data=data, shape=shape, strides=strides, itemsize=size, meminfo=None
        )
        return array._getvalue()
    if isinstance(value_type, types.BaseTuple):
        items = [_read(builder, item, words) for item in cast(Any, value_type)]
        return context.make_tuple(builder, value_type, items)
    if value_type == types.none:
        return context.get_dummy_value()
    if value_type == types.float64:
        return builder.bitcast(next(words), ir.DoubleType())
    return builder.trunc(next(words), context.get_value_type(value_type))
