"""An arena allocator for the temporary arrays of one call into compiled code.

An update needs some fifty small arrays. Allocating each, and counting references to it, would cost a sixth of
its time.

Invariants: the kernel that opens an arena releases it before it returns, and an array that must outlive the
call is copied out with `copy_to_heap`.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import DTypeLike

from slu_stream.jit.arrays import RecordArray
from slu_stream.jit.decorators import jit_inline_refcounted, jit_internal

Arena = Any
"""A pointer to a block on the stack. Its first three cells hold the addresses of the next free byte, of the
current block's end, and of the newest heap block.
"""
_FREE, _END, _HEAP_BLOCKS = range(3)

_STACK_BYTES = 64 << 10
_HEAP_BYTES = 1 << 20
_ALIGNMENT = 64

_POINTER = numba.types.CPointer(numba.intp)
_raw_malloc = numba.types.ExternalFunction("PyMem_RawMalloc", numba.intp(numba.intp))
_raw_free = numba.types.ExternalFunction("PyMem_RawFree", numba.void(numba.intp))


@intrinsic  # type: ignore[untyped-decorator]
def _open_arena(typing_context: Any) -> Any:
    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        with builder.goto_entry_block():
            block = builder.alloca(cgutils.intp_t, size=_STACK_BYTES // 8)
        start = builder.ptrtoint(block, cgutils.intp_t)
        for cell, offset in ((_FREE, _ALIGNMENT), (_END, _STACK_BYTES)):
            builder.store(builder.add(start, start.type(offset)), cgutils.gep(builder, block, cell))
        builder.store(start.type(0), cgutils.gep(builder, block, _HEAP_BLOCKS))
        return block

    return _POINTER(), generate_code


open_arena = cast(Callable[[], Arena], _open_arena)
"""Open an arena, which is valid until the calling kernel returns."""


def _define_address_cast(pointer_type: Any) -> Any:
    """Return an intrinsic that casts an integer address to `pointer_type`."""

    def generate_code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.inttoptr(values[0], context.get_value_type(pointer_type))

    return intrinsic(lambda typing_context, address: (pointer_type(numba.intp), generate_code))


_as_pointer, _as_void_pointer = _define_address_cast(_POINTER), _define_address_cast(numba.types.voidptr)


@jit_internal
def _reserve_bytes(arena: Arena, size: int) -> int:
    """Return the address of `size` aligned bytes. When the current block is full, as in a long turn, add a
    heap block whose first cell links to the previous one.
    """
    if arena[_FREE] + size + _ALIGNMENT > arena[_END]:
        block_size = max(size + 2 * _ALIGNMENT, _HEAP_BYTES)
        block = _raw_malloc(block_size)
        if not block:
            raise MemoryError
        _as_pointer(block)[0] = arena[_HEAP_BLOCKS]
        arena[_FREE], arena[_END], arena[_HEAP_BLOCKS] = block + _ALIGNMENT, block + block_size, block
    start: int = (arena[_FREE] + _ALIGNMENT - 1) & -_ALIGNMENT
    arena[_FREE] = start + size
    return start


@jit_internal
def release_arena(arena: Arena) -> None:
    """Free the arena's heap blocks."""
    while arena[_HEAP_BLOCKS]:
        block = arena[_HEAP_BLOCKS]
        arena[_HEAP_BLOCKS] = _as_pointer(block)[0]
        _raw_free(block)


@jit_inline_refcounted
def allocate_array(arena: Arena, shape: int | tuple[int, ...], dtype: DTypeLike) -> RecordArray:
    """Like `np.empty`, in the arena."""
    layout = numba.carray(_as_void_pointer(0), shape, dtype)
    array: RecordArray = numba.carray(
        _as_void_pointer(_reserve_bytes(arena, layout.size * layout.itemsize)), shape, dtype
    )
    return array


@jit_inline_refcounted
def allocate_filled(
    arena: Arena, shape: int | tuple[int, ...], value: float, dtype: DTypeLike
) -> RecordArray:
    """Like `np.full`, in the arena."""
    array = allocate_array(arena, shape, dtype)
    cells = numba.carray(_as_void_pointer(array.ctypes.data), array.size, dtype)
    for index in range(len(cells)):
        cells[index] = value
    return array
