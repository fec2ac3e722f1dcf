"""The array types of kernels, their memory layout, and the validation of arrays from a model file."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from numpy.typing import DTypeLike, NDArray

from slu_stream.errors import ModelError

CharArray = NDArray[np.uint32]
FloatArray = NDArray[np.float32]
IntArray = NDArray[np.int32]
KeyArray = NDArray[np.int64]
RecordArray = NDArray[Any]

_MAX_WEIGHT = 1e6
LANE_COUNT = 16
CACHE_LINE_BYTES, _HUGE_PAGE_BYTES = 64, 2 << 20


def make_record_dtype(**fields: DTypeLike) -> np.dtype[Any]:
    """Return an aligned structured dtype with these fields."""
    return np.dtype(list(fields.items()), align=True)


def pad_to_lanes(rows: RecordArray) -> RecordArray:
    """Return `rows` with zero columns appended, up to a multiple of `LANE_COUNT`."""
    return np.pad(rows, [(0, 0), (0, -rows.shape[1] % LANE_COUNT)])


def check_model(condition: object, message: str) -> None:
    """Raise ModelError with `message` unless `condition` holds."""
    if not condition:
        raise ModelError(message)


def check_array(array: RecordArray, dtype: DTypeLike, *shape: int | None) -> None:
    """Raise ModelError unless `array` is contiguous, has this dtype and shape, and holds no float beyond
    `_MAX_WEIGHT`. None in `shape` matches any length.
    """
    if array.dtype != dtype or not array.flags.c_contiguous:
        raise ModelError(f"an array has dtype {array.dtype}, expected contiguous {np.dtype(dtype)}")
    if array.ndim != len(shape) or any(
        size not in (None, actual) for size, actual in zip(shape, array.shape)
    ):
        raise ModelError(f"an array has shape {array.shape}, expected {shape}")
    for column in [array[name] for name in array.dtype.names] if array.dtype.names else [array]:
        if column.dtype.kind == "f" and column.size:
            magnitude = max(float(column.max()), -float(column.min()))
            check_model(magnitude <= _MAX_WEIGHT, f"a weight of {magnitude} is beyond {_MAX_WEIGHT:g}")


def check_indices(indices: RecordArray, count: int) -> None:
    """Raise ModelError unless every index is in `range(count)`."""
    check_model(((indices >= 0) & (indices < count)).all(), f"an index is outside range({count})")


def pack_contiguously[Tables](tables: Tables) -> Tables:
    """Return a copy of a nested named tuple with all its arrays in one block of memory, if they are large.
    numpy requests huge pages for such a block, which avoids most TLB misses on a model's scattered reads.
    """
    sizes: list[int] = []
    _map_arrays(tables, lambda array: sizes.append(array.nbytes + CACHE_LINE_BYTES))
    if sum(sizes) < _HUGE_PAGE_BYTES:
        return tables
    block = np.empty(sum(sizes) + 2 * _HUGE_PAGE_BYTES, np.uint8)
    offset = -block.ctypes.data % _HUGE_PAGE_BYTES

    def copy_to_block(array: RecordArray) -> RecordArray:
        nonlocal offset
        copy = block[offset : offset + array.nbytes].view(array.dtype).reshape(array.shape)
        copy[...] = array
        offset += array.nbytes + -array.nbytes % CACHE_LINE_BYTES
        return copy

    return cast(Tables, _map_arrays(tables, copy_to_block))


def _map_arrays(value: Any, transform: Callable[[RecordArray], object]) -> Any:
    """Apply `transform` to each array of a nested named tuple."""
    if isinstance(value, tuple):
        return type(value)(*(_map_arrays(part, transform) for part in value))
    return transform(value) if isinstance(value, np.ndarray) else value
