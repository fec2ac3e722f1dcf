"""SIMD vectors of sixteen lanes for kernels.

numba vectorises only long loops, and a branch on each element would often be mispredicted. `Lanes` support
numpy's `+ * | > >= != ==`, with lanes or a scalar on the right. LLVM lowers them for any processor.
"""

import operator
from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.cpython.unsafe.numbers import trailing_zeros
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from slu_stream.jit.arrays import LANE_COUNT, FloatArray, IntArray, RecordArray

Lanes = RecordArray
Record = Any
"""One element of a structured array, whose fields may be rows of lanes."""


class LanesType(numba.types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any) -> None:
        self.dtype = dtype
        super().__init__(f"Lanes({dtype})")


@register_model(LanesType)
class _LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes_type: LanesType) -> None:
        super().__init__(
            manager, lanes_type, ir.VectorType(manager.lookup(lanes_type.dtype).get_value_type(), LANE_COUNT)
        )


_MASK, _FLOATS = LanesType(numba.boolean), LanesType(numba.float32)


def _shuffle_lanes(builder: Any, left: Any, right: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(left, right, ir.VectorType(cgutils.int32_t, len(order))(order))


def _as_lanes(context: Any, builder: Any, value: Any, source_type: Any, target_type: LanesType) -> Any:
    """Generate the code that broadcasts a scalar `value` to `target_type`; lanes pass through."""
    if source_type == target_type:
        return value
    scalar = context.cast(builder, value, source_type, target_type.dtype)
    zeros = context.get_constant_null(target_type)
    return _shuffle_lanes(
        builder, builder.insert_element(zeros, scalar, cgutils.int32_t(0)), zeros, [0] * LANE_COUNT
    )


def _define_operator(
    function: Any, float_instruction: Any, integer_instruction: Any, result_type: LanesType | None = None
) -> None:
    """Register a binary `function` on lanes."""

    def infer_type(left: Any, right: Any) -> Any:
        is_supported = isinstance(left, LanesType) and (
            right == left or isinstance(right, numba.types.Number)
        )
        return (result_type or left) if is_supported else None

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes_type, right_type = signature.args
        instruction = float_instruction if lanes_type == _FLOATS else integer_instruction
        return instruction(builder, values[0], _as_lanes(context, builder, values[1], right_type, lanes_type))

    type_callable(function)(lambda typing_context: infer_type)
    lower_builtin(function, LanesType, numba.types.Any)(generate_code)


def _define_comparison(function: Any, comparison: str) -> None:
    _define_operator(
        function,
        lambda builder, left, right: builder.fcmp_ordered(comparison, left, right),
        lambda builder, left, right: builder.icmp_signed(comparison, left, right),
        _MASK,
    )


def _make_select_instruction(comparison: str) -> Any:
    """Return the code generator of the lane-wise maximum (">") or minimum ("<")."""
    return lambda builder, left, right: builder.select(
        builder.fcmp_ordered(comparison, left, right), left, right
    )


def lane_max(left: Lanes, right: Lanes | float) -> Lanes:
    """Like `np.maximum`, for floats."""
    raise TypeError("only a kernel can call lane_max")


def lane_min(left: Lanes, right: Lanes | float) -> Lanes:
    """Like `np.minimum`, for floats."""
    raise TypeError("only a kernel can call lane_min")


_define_operator(operator.add, ir.IRBuilder.fadd, ir.IRBuilder.add)
_define_operator(operator.mul, ir.IRBuilder.fmul, ir.IRBuilder.mul)
_define_operator(operator.or_, None, ir.IRBuilder.or_)
_define_operator(lane_max, _make_select_instruction(">"), None)
_define_operator(lane_min, _make_select_instruction("<"), None)
_define_comparison(operator.gt, ">")
_define_comparison(operator.ge, ">=")
_define_comparison(operator.eq, "==")
_define_comparison(operator.ne, "!=")


def _get_element_pointer(context: Any, builder: Any, array_type: Any, array: Any, *index: Any) -> Any:
    """Generate an element's address, bounds-checked under `NUMBA_BOUNDSCHECK` as any other index is."""
    cells, checked = context.make_array(array_type)(context, builder, array), context.enable_boundscheck
    return cgutils.get_item_pointer(context, builder, array_type, cells, index, boundscheck=checked)


def _get_row_pointer(context: Any, builder: Any, array_type: Any, row: Any) -> Any:
    """Generate a vector pointer to the first `LANE_COUNT` elements of `row`."""
    _get_element_pointer(context, builder, array_type, row, cgutils.intp_t(LANE_COUNT - 1))
    first = _get_element_pointer(context, builder, array_type, row, cgutils.intp_t(0))
    return builder.bitcast(first, context.get_value_type(LanesType(array_type.dtype)).as_pointer())


@intrinsic  # type: ignore[untyped-decorator]
def _load_lanes(typing_context: Any, row: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = builder.load(_get_row_pointer(context, builder, row, values[0]), align=1)
        return builder.sitofp(lanes, context.get_value_type(_FLOATS)) if row.dtype == numba.int8 else lanes

    return (_FLOATS if row.dtype == numba.int8 else LanesType(row.dtype))(row), generate_code


@intrinsic  # type: ignore[untyped-decorator]
def _store_lanes(typing_context: Any, row: Any, lanes: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        builder.store(values[1], _get_row_pointer(context, builder, row, values[0]), align=1)

    return numba.void(row, LanesType(row.dtype)), generate_code


@intrinsic  # type: ignore[untyped-decorator]
def _broadcast_lanes(typing_context: Any, scalar: Any) -> Any:
    lanes_type = LanesType(scalar)
    return lanes_type(scalar), lambda context, builder, _, values: _as_lanes(
        context, builder, values[0], scalar, lanes_type
    )


@intrinsic  # type: ignore[untyped-decorator]
def _select_lanes(typing_context: Any, mask: Any, left: Any, right: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(values[0], values[1], _as_lanes(context, builder, values[2], right, left))

    return left(_MASK, left, right), generate_code


def _define_reduction(combine: Any) -> Any:
    """Return an intrinsic that folds all lanes with `combine`, by butterfly shuffles."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        lanes = values[0]
        for bit in reversed(range(LANE_COUNT.bit_length() - 1)):
            partners = _shuffle_lanes(builder, lanes, lanes, [lane ^ 1 << bit for lane in range(LANE_COUNT)])
            lanes = combine(builder, lanes, partners)
        return builder.extract_element(lanes, cgutils.int32_t(0))

    return intrinsic(lambda typing_context, lanes: (numba.float32(_FLOATS), generate_code))


@intrinsic  # type: ignore[untyped-decorator]
def _mask_to_bits(typing_context: Any, mask: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANE_COUNT)), cgutils.intp_t)

    return numba.intp(_MASK), generate_code


@intrinsic  # type: ignore[untyped-decorator]
def _gather_columns(typing_context: Any, table: Any, row_indices: Any, selection: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rows, row_pointer_type = [], ir.VectorType(ir.FloatType(), 4).as_pointer()
        for lane in range(LANE_COUNT):
            index = cgutils.intp_t(lane)
            for array_type, array in ((selection, values[2]), (row_indices, values[1])):
                index = builder.zext(
                    builder.load(_get_element_pointer(context, builder, array_type, array, index)),
                    cgutils.intp_t,
                )
            row = _get_element_pointer(context, builder, table, values[0], index, cgutils.intp_t(0))
            rows.append(builder.load(builder.bitcast(row, row_pointer_type), align=1))
        while len(rows) > 2:
            concatenation = list(range(2 * rows[0].type.count))
            rows = [
                _shuffle_lanes(builder, left, right, concatenation)
                for left, right in zip(rows[::2], rows[1::2])
            ]
        columns = [
            _shuffle_lanes(builder, rows[0], rows[1], list(range(index, 4 * LANE_COUNT, 4)))
            for index in range(4)
        ]
        return context.make_tuple(builder, signature.return_type, columns)

    return numba.types.UniTuple(_FLOATS, 4)(table, row_indices, selection), generate_code


load_lanes = cast(Callable[[RecordArray], Lanes], _load_lanes)
"""Load the first sixteen elements of a contiguous row. int8 is converted to float32."""
store_lanes = cast(Callable[[RecordArray, Lanes], None], _store_lanes)
broadcast_lanes = cast(Callable[[Any], Lanes], _broadcast_lanes)
"""Return a scalar in every lane."""
select_lanes = cast(Callable[[Lanes, Lanes, Lanes | float], Lanes], _select_lanes)
"""Like `np.where`."""
reduce_max = cast(Callable[[Lanes], np.float32], _define_reduction(_make_select_instruction(">")))
"""Return the maximum of float lanes."""
reduce_sum = cast(Callable[[Lanes], np.float32], _define_reduction(ir.IRBuilder.fadd))
mask_to_bits = cast(Callable[[Lanes], int], _mask_to_bits)
"""Return a comparison's mask as an integer with one bit for each lane."""
find_lowest_bit = cast(Callable[[int], int], trailing_zeros)
gather_columns = cast(
    Callable[[FloatArray, IntArray, IntArray], tuple[Lanes, Lanes, Lanes, Lanes]], _gather_columns
)
"""Return `table[row_indices[selection]].T`, for a table of four columns."""
