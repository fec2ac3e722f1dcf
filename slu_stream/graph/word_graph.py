"""The word graph of Calvo et al.: one node per alignment column plus a final node, and one arc per distinct
(source, target, word).

Invariants: arcs are sorted by target, `source < target`, and each node's outgoing weights sum to 1.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import CharArray, IntArray, RecordArray, make_record_dtype
from slu_stream.jit.decorators import jit_inline, jit_inline_refcounted, jit_internal
from slu_stream.text.tokens import TOKEN

ARC = make_record_dtype(
    key=np.int64,
    source=np.int32,
    target=np.int32,
    token=np.int32,  # index of the first token that was merged into this arc
    mass=np.float32,  # total weight of the hypotheses that contain this arc
    weight=np.float32,  # `mass`, divided by the total mass that leaves `source`
)


class WordGraph(NamedTuple):
    """The concatenated segments of a turn. Node 0 is the initial node, and the last node is the final one."""

    chars: CharArray
    tokens: RecordArray
    arcs: RecordArray  # sorted by target, which is a topological order
    arc_offsets: IntArray  # the arcs into node n are `arc_offsets[n] : arc_offsets[n + 1]`
    word_count: int  # the sum, over the segments, of the length of the longest hypothesis


@jit_inline_refcounted
def create_empty_graph() -> WordGraph:
    return WordGraph(np.empty(0, np.uint32), np.empty(0, TOKEN), np.empty(0, ARC), np.zeros(2, np.int32), 0)


@jit_inline
def get_incoming_arcs(arc_offsets: IntArray, node: int) -> range:
    """Return the indices of the arcs whose target is `node`."""
    return range(arc_offsets[node], arc_offsets[node + 1])


@jit_inline_refcounted
def compute_path_positions(arena: Arena, graph: WordGraph, path: IntArray) -> IntArray:
    """Return, for each arc of `graph`, its position in `path`, or -1 if it is not on the path."""
    positions = allocate_filled(arena, len(graph.arcs), -1, np.int32)
    for position, arc_index in enumerate(path):
        positions[arc_index] = position
    return positions


class SegmentArcs(NamedTuple):
    """The merged arcs of one segment, in one linked list per target node. Node indices are relative to the
    segment.
    """

    arcs: RecordArray
    next_arcs: IntArray  # by arc: the next arc with the same target, or -1
    list_heads: IntArray  # by target node: the first arc of its list, or -1


@jit_inline_refcounted
def append_segment(
    committed: WordGraph, chars: CharArray, tokens: RecordArray, segment: SegmentArcs, word_count: int
) -> WordGraph:
    """Return a new graph of `committed` followed by `segment`. `chars` and `tokens` cover both, in that
    order.
    """
    arcs = np.empty(len(committed.arcs) + len(segment.arcs), ARC)
    arc_offsets = np.empty(len(committed.arc_offsets) + len(segment.list_heads) - 1, np.int32)
    _write_sorted_arcs(committed, tokens, segment, arcs, arc_offsets)
    return WordGraph(chars, tokens, arcs, arc_offsets, word_count)


@jit_internal
def _write_sorted_arcs(
    committed: WordGraph, tokens: RecordArray, segment: SegmentArcs, arcs: RecordArray, arc_offsets: IntArray
) -> None:
    """Fill `arcs` and `arc_offsets` from `committed` and `segment`, and update `arc` in the segment's tokens.

    Overwrites `segment.next_arcs`.
    """
    node_offset, arc_count, next_arcs = len(committed.arc_offsets) - 2, len(committed.arcs), segment.next_arcs
    copy_array(arcs, committed.arcs)
    copy_array(arc_offsets, committed.arc_offsets)
    for target in range(1, len(segment.list_heads)):
        arc_index = segment.list_heads[target]
        while arc_index >= 0:
            arcs[arc_count] = segment.arcs[arc_index]
            arc = arcs[arc_count]
            arc.source, arc.target = arc.source + node_offset, arc.target + node_offset
            # This link is not read again, so its cell is reused for the arc's final index.
            next_index, next_arcs[arc_index] = next_arcs[arc_index], arc_count
            arc_index, arc_count = next_index, arc_count + 1
        arc_offsets[node_offset + target + 1] = arc_count
    for token in tokens[len(committed.tokens) :]:
        token.arc = next_arcs[token.arc]


@jit_internal
def merge_arcs(arena: Arena, tokens: RecordArray, first_token: int, column_count: int) -> SegmentArcs:
    """Build the arcs of the aligned `tokens[first_token:]`, merging equal ones, and set each token's `arc`.

    An arc runs from its word's column to the next word's column, so gaps need no epsilon arcs.
    """
    arcs = allocate_array(arena, len(tokens) - first_token, ARC)
    next_arcs = allocate_array(arena, len(arcs), np.int32)
    list_heads = allocate_filled(arena, column_count + 1, -1, np.int32)
    outgoing_mass = allocate_filled(arena, column_count, 0, np.float32)
    arc_count = 0
    for token_index in range(first_token, len(tokens)):
        token = tokens[token_index]
        source = token.column if token.position else 0
        target = (
            tokens[token_index + 1].column
            if token_index + 1 < len(tokens) and tokens[token_index + 1].position
            else column_count
        )
        arc_index = list_heads[target]
        while arc_index >= 0 and (arcs[arc_index].key != token.key or arcs[arc_index].source != source):
            arc_index = next_arcs[arc_index]
        if arc_index < 0:
            arc_index, arc_count = arc_count, arc_count + 1
            next_arcs[arc_index], list_heads[target] = list_heads[target], arc_index
            arc = arcs[arc_index]
            arc.key, arc.source, arc.target, arc.token, arc.mass = token.key, source, target, token_index, 0
        arcs[arc_index].mass += token.weight
        token.arc = arc_index
    for arc in arcs[:arc_count]:
        outgoing_mass[arc.source] += arc.mass
    for arc in arcs[:arc_count]:
        arc.weight = arc.mass / outgoing_mass[arc.source]
    return SegmentArcs(arcs[:arc_count], next_arcs, list_heads)


@jit_inline
def copy_array(target: RecordArray, source: RecordArray) -> None:
    """Copy `source` to the start of `target`. numba takes seconds to compile a slice assignment."""
    for index in range(len(source)):
        target[index] = source[index]
