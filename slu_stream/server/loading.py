"""Loads a model into a long-lived process without running numba's compiler in that process."""

import subprocess
import sys
from pathlib import Path

from slu_stream.jit.cache_misses import watch_cache_misses
from slu_stream.model import Model

_LOAD_SCRIPT = "import sys; from slu_stream import Model; Model.load(sys.argv[1])"


class _ColdCacheError(Exception):
    """A cacheable kernel is missing from numba's cache."""

    pass


def load_from_cache(path: Path) -> Model:
    """Load the model at `path`. On a cache miss, a child process fills numba's cache first.

    numba never releases the 250 MB that compiling allocates.
    """
    try:
        with watch_cache_misses(_raise_if_cacheable):
            return Model.load(path)
    except _ColdCacheError:
        # An error in the child recurs in the load below, which reports it.
        subprocess.run([sys.executable, "-P", "-c", _LOAD_SCRIPT, path], capture_output=True, check=False)
    return Model.load(path)


def _raise_if_cacheable(will_be_cached: bool) -> None:
    if will_be_cached:
        raise _ColdCacheError
