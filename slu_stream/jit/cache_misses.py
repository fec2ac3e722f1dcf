"""Callbacks on kernel cache misses, since compiling is slow enough to need a notice."""

import functools
import logging
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any, cast

from numba.core import event

from slu_stream.jit.decorators import InternalDispatcher

_logger = logging.getLogger("slu_stream")
_COMPILE_EVENT = "numba:compile"  # never sent for code that comes from the cache

MissCallback = Callable[[bool], None]
"""Receives whether the code will be cached. If it raises, nothing is compiled."""


class _Listener(event.Listener):  # type: ignore[misc]
    def __init__(self, on_miss: MissCallback) -> None:
        self._on_miss = on_miss

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        is_our_kernel = str(dispatcher.py_func.__module__).startswith(
            "slu_stream."
        )  # The host may have kernels too.
        if is_our_kernel and not isinstance(dispatcher, InternalDispatcher):
            self._on_miss(dispatcher.stats.cache_path is not None)

    def on_end(self, ended: Any) -> None:
        pass


def watch_cache_misses(on_miss: MissCallback) -> AbstractContextManager[None]:
    """Return a context manager within which each cache miss calls `on_miss`."""
    return cast(AbstractContextManager[None], event.install_listener(_COMPILE_EVENT, _Listener(on_miss)))


def log_first_cache_miss() -> None:
    """Log the first cache miss as a warning, which is shown even if logging is not configured."""
    event.register(_COMPILE_EVENT, _Listener(_log_compile_notice))


@functools.cache
def _log_compile_notice(will_be_cached: bool) -> None:
    _logger.warning(
        "slu-stream is compiling for the first time, which can take half a minute. Later runs use a cache."
        if will_be_cached
        else "slu-stream is compiling, which can take half a minute. Every run will, since it has no "
        "writable cache directory: set SLU_STREAM_CACHE to one."
    )
