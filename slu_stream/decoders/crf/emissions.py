"""The CRF's emission scores: for each word and tag, the sum of the weights of the word's attributes."""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.crf.attributes import TokenAttributes
from slu_stream.decoders.crf.network import add_scaled_rows
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import FloatArray, KeyArray, RecordArray, make_record_dtype, pad_to_lanes
from slu_stream.jit.decorators import jit_inline_refcounted, jit_internal
from slu_stream.jit.intrinsics import prefetch_element
from slu_stream.text.keys import SparseTable, build_value_index, look_up_key, prefetch_key

TAG_WEIGHT = make_record_dtype(tag=np.int32, weight=np.float32)
_MAX_SPARSE_WEIGHTS = 8
"""An attribute with more non-zero weights than this is stored as a dense row."""


class EmissionWeights(NamedTuple):
    """The attribute weights, laid out for summing without branches."""

    lookup: KeyArray
    """A hash index from an attribute's key to the offset of its header in `entries`."""
    dense_rows: FloatArray
    """[dense_attribute_count, padded_tag_count] For attributes with many weights, a row is faster to add."""
    entries: RecordArray
    """`TAG_WEIGHT` records: for each attribute a header, and then its sparse weights. The header's `tag` is
    the number of those weights or, if negative, the bitwise complement of an index into `dense_rows`. Zeros
    follow, so that a fixed-size copy stays in bounds and offset -1 is the empty header of an unknown
    attribute.
    """


def build_emission_weights(keys: KeyArray, weights: SparseTable, tag_count: int) -> EmissionWeights:
    """Return the run-time layout of `weights`, whose row n belongs to the attribute `keys[n]`."""
    weight_counts = np.diff(weights.starts)
    stored_entries = weights.entries[weights.starts[0] : weights.starts[-1]]
    is_dense = weight_counts > _MAX_SPARSE_WEIGHTS
    dense_row_indices = np.cumsum(is_dense) - 1
    sparse_counts = np.where(is_dense, 0, weight_counts)
    is_dense_entry = np.repeat(is_dense, weight_counts)
    dense_rows = np.zeros((is_dense.sum(), tag_count), np.float32)
    dense_rows[
        np.repeat(dense_row_indices[is_dense], weight_counts[is_dense]), stored_entries["tag"][is_dense_entry]
    ] = stored_entries["weight"][is_dense_entry]

    headers = np.zeros(len(keys), TAG_WEIGHT)
    headers["tag"] = np.where(is_dense, ~dense_row_indices, weight_counts)
    sparse_offsets = np.cumsum(sparse_counts, dtype=np.int64) - sparse_counts
    entries = np.concatenate(
        [
            np.insert(stored_entries[~is_dense_entry], sparse_offsets, headers),
            np.zeros(_MAX_SPARSE_WEIGHTS + 1, TAG_WEIGHT),
        ]
    )
    return EmissionWeights(
        build_value_index(keys, sparse_offsets + np.arange(len(keys))),
        pad_to_lanes(dense_rows),
        entries.astype(TAG_WEIGHT),
    )


@jit_inline_refcounted
def allocate_emissions(arena: Arena, weights: EmissionWeights, word_count: int) -> FloatArray:
    """Return zeroed emission scores of shape [word_count, padded_tag_count]."""
    return allocate_filled(arena, (word_count, weights.dense_rows.shape[1]), 0, np.float32)


@jit_internal
def add_attribute_emission_scores(
    arena: Arena, weights: EmissionWeights, attributes: TokenAttributes, emissions: FloatArray
) -> None:
    """Add the weights of each word's attributes to `emissions` [word_count, padded_tag_count].

    Overwrites `attributes.keys` with header offsets. Branches on whether an attribute is known, and on its
    number of weights, would be mispredicted; so each word's dense rows and sparse entries are gathered
    without a branch, and then summed.
    """
    keys, max_attributes = attributes.keys, attributes.keys.shape[1]
    for position, attribute_count in enumerate(attributes.counts):
        for index in range(attribute_count):
            prefetch_key(weights.lookup, keys[position, index])
    for position, attribute_count in enumerate(attributes.counts):
        for index in range(attribute_count):
            keys[position, index] = header_offset = look_up_key(weights.lookup, keys[position, index])
            prefetch_element(weights.entries, header_offset)
    dense_row_indices = allocate_array(arena, max_attributes + 1, np.int32)
    unit_scales = allocate_filled(arena, max_attributes, 1, np.float32)
    sparse_entries = allocate_array(arena, _MAX_SPARSE_WEIGHTS * (max_attributes + 1), TAG_WEIGHT)
    for position, attribute_count in enumerate(attributes.counts):
        word_emissions, dense_count, sparse_count = emissions[position], 0, 0
        for header_offset in keys[position, :attribute_count]:
            header = weights.entries[header_offset].tag
            dense_row_indices[np.uint64(dense_count)] = ~header
            for index in range(_MAX_SPARSE_WEIGHTS):
                sparse_entries[np.uint64(sparse_count + index)] = weights.entries[
                    np.uint64(header_offset + 1 + index)
                ]
            dense_count, sparse_count = dense_count + (header < 0), sparse_count + max(header, 0)
        add_scaled_rows(word_emissions, weights.dense_rows, dense_row_indices[:dense_count], unit_scales)
        for entry in sparse_entries[:sparse_count]:
            word_emissions[np.uint32(entry.tag)] += entry.weight
