"""Arrays allocated from an arena, in its stack block and in heap blocks."""

import tracemalloc
from itertools import pairwise

import numba
import numpy as np
import pytest

from slu_stream.jit.arena import (
    _ALIGNMENT,
    _HEAP_BYTES,
    _STACK_BYTES,
    allocate_filled,
    open_arena,
    release_arena,
)


@numba.njit
def allocate_all(sizes):
    """Return each array's address, and how many of its bytes were intact after all were filled."""
    arena = open_arena()
    arrays = [allocate_filled(arena, sizes[index], index + 1, np.uint8) for index in range(len(sizes))]
    starts, intact = [array.ctypes.data for array in arrays], [0] * len(arrays)
    for index, array in enumerate(arrays):
        for byte in array:
            intact[index] += byte == index + 1
    release_arena(arena)
    return starts, intact


def trace_memory(action):
    """Return the bytes that `action` leaks, and its peak. An arena's heap blocks are traced too."""
    tracemalloc.start()
    try:
        action()
        return tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "sizes",
    [
        [1, 0, 63, 64, 65],
        [1001] * 200,
        *([_STACK_BYTES - spare, 1, 1] for spare in (0, _ALIGNMENT, 2 * _ALIGNMENT, 2 * _ALIGNMENT + 1)),
        [7, _HEAP_BYTES - 1, 7, 3 * _HEAP_BYTES + 1, 7, *[_HEAP_BYTES // 3] * 7],
    ],
)
def test_arrays_stay_distinct_and_aligned(sizes):
    starts, intact = allocate_all(np.array(sizes))
    assert intact == sizes
    assert {start % _ALIGNMENT for start in starts} == {0}
    assert all(start + size <= later for (start, size), (later, _) in pairwise(sorted(zip(starts, sizes))))


def test_every_block_from_the_heap_is_freed():
    sizes = np.array([_HEAP_BYTES] * 3)
    allocate_all(sizes)
    leaked_bytes, peak_bytes = trace_memory(lambda: allocate_all(sizes))
    assert leaked_bytes < _HEAP_BYTES < 3 * _HEAP_BYTES <= peak_bytes


def test_long_turns_leak_nothing(any_model):
    text = "i want to go from madrid to valencia on friday " * 30
    stream = any_model.stream(alternatives=1)

    def run_turns(count):
        for _ in range(count):
            stream.update([text, text.replace("friday", "monday")])
            stream.commit(text)
            stream.update("in the morning")
            stream.explain()
            stream.finish()

    run_turns(1)
    leaked_bytes, peak_bytes = trace_memory(lambda: run_turns(3))
    assert leaked_bytes < _HEAP_BYTES <= peak_bytes
