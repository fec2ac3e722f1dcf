"""Exact matching of the names that are not searched phonetically, by the phrase keys of their lexicons."""

from array import array
from collections.abc import Container, Sequence

import numpy as np

from slu_stream.jit.decorators import jit_kernel
from slu_stream.text.keys import EMPTY_KEY, combine_hash

_MAX_NAME_WORDS = 6
"""Bounds the lookups for each word. A longer name is not found."""


def find_exact_names(tables: Sequence[Container[int]], word_keys: Sequence[int]) -> list[tuple[int, int]]:
    """Return (start, stop) for each run of `word_keys` whose phrase key is in one of `tables`."""
    run_keys = _hash_runs(array("q", word_keys).tobytes())
    found_keys = {key for table in tables for key in run_keys if key in table}
    if not found_keys:
        return []
    runs = [divmod(index, _MAX_NAME_WORDS) for index, key in enumerate(run_keys) if key in found_keys]
    return [(start, start + offset + 1) for start, offset in runs if start + offset < len(word_keys)]


@jit_kernel
def _hash_runs(encoded_keys: bytes) -> list[int]:
    """Return `_MAX_NAME_WORDS` phrase keys for each start word. Those past the end repeat the last."""
    word_keys = np.frombuffer(encoded_keys, np.int64)
    run_keys = []
    for start in range(len(word_keys)):
        key = EMPTY_KEY
        for index in range(start, start + _MAX_NAME_WORDS):
            if index < len(word_keys):
                key = combine_hash(key, word_keys[index])
            run_keys.append(key)
    return run_keys
