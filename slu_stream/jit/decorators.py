"""The decorators that compile kernels.

They differ in whether Python can call the function, whether it counts references to arrays, and whether it is
inlined. Only functions that Python can call are cached; their machine code includes their callees.
"""

from collections.abc import Callable
from typing import Any, cast

import numba
import numpy as np
from numba.core.registry import CPUDispatcher

from slu_stream.jit.cache import enable_caching

LOG_ZERO = -1e30
"""Stands for log(0). Kernels are compiled for finite arithmetic, so they must never see an infinity."""

as_int = cast(Callable[[Any], int], np.int64)
"""Cast to int64. numba would compile a callee again for each integer width and each literal."""

_COMMON_OPTIONS = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def jit_kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile an entry point for Python on its first use, and cache its machine code."""
    return _compile_exported(function, _nrt=True)


def jit_nogil[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `jit_kernel`, but release the GIL: for a kernel that can run for a long time."""
    return _compile_exported(function, _nrt=True, nogil=True)


def jit_internal[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. It allocates from an arena and counts no references:
    counting is atomic, and in an inner loop costs more than the work.
    """
    return _compile_internal(function, _nrt=False)


def jit_inline[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `jit_internal`, but inlined into its callers."""
    return _compile_internal(function, _nrt=False, forceinline=True)


def jit_inline_exported[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `jit_inline`, but Python can call it too."""
    return _compile_exported(function, _nrt=False, forceinline=True)


def jit_inline_refcounted[Function: Callable[..., Any]](function: Function) -> Function:
    """Like `jit_inline`, with the reference counting that numba requires to build a list, to allocate on the
    heap or to return a bare array.
    """
    return _compile_internal(function, _nrt=True, forceinline=True)


class InternalDispatcher(CPUDispatcher):  # type: ignore[misc]
    """A dispatcher with no Python wrapper and no cache, which halves its compile time."""

    def __call__(self, *arguments: object) -> None:
        raise TypeError(f"only a kernel can call {self.py_func.__name__}")

    def get_call_template(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        """Type the call without literals: numba would compile once for each constant, which LLVM folds
        anyway.
        """
        return super().get_call_template(tuple(map(numba.types.unliteral, arguments)), keywords)


def _compile_internal[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(function, no_cpython_wrapper=True, **_COMMON_OPTIONS, **options)
    dispatcher.__class__ = InternalDispatcher
    return cast(Function, dispatcher)


def _compile_exported[Function: Callable[..., Any]](function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(function, **_COMMON_OPTIONS, **options)
    enable_caching(dispatcher)
    return cast(Function, dispatcher)


def compile_for[Function: Callable[..., Any]](function: Function, *example_arguments: object) -> Function:
    """Compile a kernel for the types of `example_arguments`, and return an entry point that skips numba's
    type dispatch. The caller must pass exactly those types.
    """
    return cast(Function, cast(Any, function).compile(tuple(map(numba.typeof, example_arguments))))
