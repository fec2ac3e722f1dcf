"""Kernel primitives that numba lacks, written in LLVM IR."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Content = TypeVar("Content")


def _define_array_map(transform: Callable[..., Any]) -> Any:
    """Return an intrinsic that applies the code generator `transform` to each array of a nested tuple."""

    def generate_code(context: Any, builder: Any, value_type: Any, value: Any) -> Any:
        if isinstance(value_type, numba.types.Array):
            return transform(context, builder, value_type, value)
        if isinstance(value_type, numba.types.BaseTuple):
            parts = [
                generate_code(context, builder, part_type, builder.extract_value(value, index))
                for index, part_type in enumerate(value_type)
            ]
            return context.make_tuple(builder, value_type, parts)
        return value

    def infer_type(typing_context: Any, content: Any) -> Any:
        return content(content), lambda context, builder, _, values: generate_code(
            context, builder, content, *values
        )

    return intrinsic(infer_type)


def _drop_owner(context: Any, builder: Any, array_type: Any, value: Any) -> Any:
    array = context.make_array(array_type)(context, builder, value)
    array.meminfo, array.parent = array.meminfo.type(None), array.parent.type(None)
    return array._getvalue()


def _copy_array(context: Any, builder: Any, array_type: Any, value: Any) -> Any:
    return context.compile_internal(builder, lambda array: array.copy(), array_type(array_type), [value])


borrow_arrays = cast(Callable[[Content], Content], _define_array_map(_drop_owner))
"""In a kernel: return views of the arrays that skip the atomic reference counting of each call.

Only for the content of a box that outlives the call. No view may be stored or returned.
"""

copy_to_heap = cast(Callable[[Content], Content], _define_array_map(_copy_array))
"""In a kernel: return heap copies of an arena's arrays, which may be stored or returned."""


@intrinsic  # type: ignore[untyped-decorator]
def _as_string(typing_context: Any, chars: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array = context.make_array(chars)(context, builder, values[0])
        text = cgutils.create_struct_proxy(numba.types.unicode_type)(context, builder)
        text.data, text.length = builder.bitcast(array.data, cgutils.voidptr_t), array.nitems
        text.kind, text.hash, text.meminfo = text.kind.type(4), text.hash.type(-1), array.meminfo
        context.nrt.incref(builder, chars, values[0])
        return text._getvalue()

    return numba.types.unicode_type(chars), generate_code


as_string = cast(Callable[[Any], str], _as_string)
"""In a kernel: wrap a heap array of code points as a `str`, without copying it."""


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch_element(typing_context: Any, array: Any, index: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        cells = context.make_array(array)(context, builder, values[0]).data
        address = builder.bitcast(builder.gep(cells, [values[1]]), cgutils.voidptr_t)
        read_hint_arguments = [cgutils.int32_t(setting) for setting in (0, 3, 1)]
        function_type = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, function_type, "llvm.prefetch.p0")
        builder.call(function, [address, *read_hint_arguments])

    return numba.void(array, numba.intp), generate_code


prefetch_element = cast(Callable[[Any, int], None], _prefetch_element)
"""In a kernel: prefetch an element of a flattened array, so that cache misses overlap. Any index is safe."""
