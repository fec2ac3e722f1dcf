"""64-bit hash keys for words, phrases and features, and hash tables over those keys.

Model files store the keys, so `combine_hash` and `EMPTY_KEY` must never change. Hash indexes are not stored:
they are built when a model is loaded.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arrays import IntArray, KeyArray, RecordArray, check_array, check_model
from slu_stream.jit.decorators import as_int, jit_inline, jit_inline_exported, jit_kernel
from slu_stream.jit.intrinsics import prefetch_element

EMPTY_KEY = 0x1F83D9ABFB41BD6B
"""The key of the empty sequence, to which `combine_hash` appends characters or words."""

_BUCKET_SIZE, _VALUE_BITS = 8, 25
_MAX_VALUE, _OCCUPIED_BIT = (1 << _VALUE_BITS) - 1, 1 << _VALUE_BITS
_FINGERPRINT_MASK = (1 << 63) - 2 * _OCCUPIED_BIT
"""37 bits, so that about one look-up in thirty billion is a false match."""
_FINGERPRINT_MULTIPLIER = 0x2545F4914F6CDD1D


@jit_inline_exported
def combine_hash(key: int, part: int) -> int:
    """Return the key of the sequence `key` followed by `part`."""
    mixed = (key * 0x2545F4914F6CDD1D + part) * 0x5851F42D4C957F2D
    return mixed ^ ((mixed >> 32) & 0xFFFFFFFF)


@jit_inline_exported
def hash_phrase(word_keys: KeyArray) -> int:
    key = EMPTY_KEY
    for word_key in word_keys:
        key = combine_hash(key, word_key)
    return key


def build_index(keys: KeyArray) -> KeyArray:
    """Build a hash index from each key to its position in `keys`."""
    return build_value_index(keys, np.arange(len(keys), dtype=np.int64))


@jit_kernel
def build_value_index(keys: KeyArray, values: KeyArray) -> KeyArray:
    """Build a hash index from `keys[n]` to `values[n]`. For a repeated key, the last value wins.

    It uses linear probing, and a bucket is one cache line. Each slot holds a key's fingerprint in its high
    bits and the value in its low bits; an empty slot is 0.
    """
    bucket_count = 1
    while bucket_count * _BUCKET_SIZE < 2 * len(keys):
        bucket_count *= 2
    memory = np.zeros((bucket_count + 1) * _BUCKET_SIZE, np.int64)
    aligned_offset = -(as_int(memory.ctypes.data) // 8) % _BUCKET_SIZE
    index = memory[aligned_offset : aligned_offset + bucket_count * _BUCKET_SIZE]
    for key, value in zip(keys, values):
        if value > _MAX_VALUE:
            raise MemoryError("too many keys for a hash index: a value does not fit in 25 bits")
        slot, fingerprint = _locate_bucket(index, key)
        while index[slot] and (index[slot] ^ fingerprint) > _MAX_VALUE:
            slot = (slot + 1) & (len(index) - 1)
        index[slot] = fingerprint | value
    return index


@jit_inline_exported
def look_up_key(index: KeyArray, key: int) -> int:
    """Return the value of `key` in `index`, or -1.

    It compares a whole bucket without branching, since a branch misprediction would cost more than the
    look-up.
    """
    slot, fingerprint = _locate_bucket(index, key)
    while True:
        min_xor = _MAX_VALUE + 1
        for offset in range(_BUCKET_SIZE):
            min_xor = min(min_xor, index[np.uint64(slot + offset)] ^ fingerprint)
        if index[np.uint64(slot + _BUCKET_SIZE - 1)] == 0 or min_xor <= _MAX_VALUE:
            return min_xor | -(min_xor >> _VALUE_BITS)
        slot = (slot + _BUCKET_SIZE) & (len(index) - 1)


@jit_inline
def prefetch_key(index: KeyArray, key: int) -> None:
    """Prefetch the bucket of a key that is about to be looked up."""
    prefetch_element(index, _locate_bucket(index, key)[0])


@jit_inline
def _locate_bucket(index: KeyArray, key: int) -> tuple[int, int]:
    """Return the first slot of the bucket of `key`, and its fingerprint, which is positive."""
    # The shift keeps the product's top bit, which is the only one that depends on the key's top bit.
    fingerprint = (key * _FINGERPRINT_MULTIPLIER) >> 1 & _FINGERPRINT_MASK | _OCCUPIED_BIT
    return (key * _BUCKET_SIZE) & (len(index) - 1), fingerprint


class SparseRows(NamedTuple):
    """A sparse table as it is stored: the row of `keys[n]` is `entries[starts[n] : starts[n + 1]]`."""

    keys: KeyArray
    starts: IntArray
    entries: RecordArray

    @staticmethod
    def group_by_key(row_keys: KeyArray, entries: RecordArray) -> SparseRows:
        """Build a table in which `entries[n]` is in the row of `row_keys[n]`. Each row keeps its entries'
        order.
        """
        order = np.argsort(row_keys, kind="stable")
        keys, starts = np.unique(row_keys[order], return_index=True)
        return SparseRows(keys, np.append(starts, len(row_keys)).astype(np.int32), entries[order])

    def build_table(self, entry_dtype: np.dtype[np.void]) -> SparseTable:
        """Validate the stored arrays, and return them indexed for look-up."""
        check_array(self.keys, np.int64, None)
        check_array(self.starts, np.int32, len(self.keys) + 1)
        check_array(self.entries, entry_dtype, None)
        boundaries = np.concatenate(([0], self.starts, [len(self.entries)]))
        check_model(
            (np.diff(boundaries) >= 0).all(),
            f"the row starts of a sparse table must be sorted, and from 0 to {len(self.entries)}",
        )
        return SparseTable(build_index(self.keys), self.starts, self.entries)


class SparseTable(NamedTuple):
    """`SparseRows` with a hash index in place of its keys."""

    key_index: KeyArray
    starts: IntArray
    entries: RecordArray


@jit_inline
def get_row_range(table: SparseTable, key: int) -> range:
    """Return the indices in `table.entries` of the row of `key`; an empty range for an unknown key."""
    row = look_up_key(table.key_index, key)
    start, stop = (table.starts[row], table.starts[row + 1]) if row >= 0 else (0, 0)
    return range(start, stop)
