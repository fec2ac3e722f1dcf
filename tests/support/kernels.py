"""Wrappers that make internal JIT functions callable from Python."""

import numba

from slu_stream.jit.arena import open_arena, release_arena
from slu_stream.jit.intrinsics import copy_to_heap


def wrap_inline_kernel(kernel):
    """Return a Python-callable wrapper of `kernel`."""
    return numba.njit(lambda *arguments: kernel(*arguments))


def wrap_arena_kernel(kernel):
    """Return a wrapper that passes `kernel` a new arena, and copies the result out before releasing it."""

    @numba.njit
    def run_with_arena(*arguments):
        arena = open_arena()
        result = copy_to_heap(kernel(arena, *arguments))
        release_arena(arena)
        return result

    return run_with_arena
