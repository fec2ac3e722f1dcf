"""Upper bounds on each family's best path score, by Viterbi over the relaxation, with one family per SIMD
lane.

For arc a, node n and states s and t, where upper-case names are the steps of the relaxation:

    state(a, s)   = base_score(a) + max(entry(source(a), s) + ENTER, backoff(source(a), s) + CONTINUE,
                                        max over seen pairs (b, a) of state(b, s) + the best bigram of s)
    backoff(n, s) = max over a into n of state(a, s) + BACK_OFF
    entry(n, t)   = max over a into n, and s, of state(a, s) + TO_t
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.concepts.relaxation import (
    BACK_OFF,
    CONTINUE,
    END,
    ENTER,
    NATS_PER_UNIT,
    START,
    TO_OTHER,
    TO_SLOT,
    Relaxation,
)
from slu_stream.decoders.concepts.stored import FIRST
from slu_stream.decoders.concepts.word_scores import GraphScores, WordTables
from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import CACHE_LINE_BYTES, LANE_COUNT, FloatArray, RecordArray
from slu_stream.jit.decorators import LOG_ZERO, jit_inline, jit_internal
from slu_stream.jit.intrinsics import prefetch_element
from slu_stream.jit.simd import Lanes, Record, broadcast_lanes, lane_max, load_lanes, store_lanes


class _RelaxedTrellis(NamedTuple):
    """The scores of the recurrences in the module docstring."""

    states: FloatArray  # [arc, block, lane]
    entries: FloatArray  # [node, block, lane]. At the final node, the scores of complete paths.
    backoffs: FloatArray  # [node, block, lane]


@jit_internal
def compute_bounds(
    arena: Arena,
    relaxation: Relaxation,
    word_tables: WordTables,
    graph: WordGraph,
    graph_scores: GraphScores,
    bias: FloatArray,
    bounds: FloatArray,
) -> None:
    """Fill `bounds[block of families, lane]` with each family's upper bound plus its `bias`."""
    block_count, node_count = relaxation.model_masks.shape[1], len(graph.arc_offsets) - 1
    class_stride = (END + 1) * block_count * LANE_COUNT
    for scored_arc in graph_scores.arcs:
        for offset in range(0, class_stride, CACHE_LINE_BYTES):
            prefetch_element(relaxation.steps, scored_arc.word_class * class_stride + offset)
    trellis = _RelaxedTrellis(
        allocate_array(arena, (len(graph.arcs), block_count, LANE_COUNT), np.float32),
        allocate_filled(arena, (node_count, block_count, LANE_COUNT), LOG_ZERO, np.float32),
        allocate_filled(arena, (node_count, block_count, LANE_COUNT), LOG_ZERO, np.float32),
    )
    for block in range(block_count):
        store_lanes(trellis.entries[0, block], broadcast_lanes(np.float32(0)))
    for arc_index, arc in enumerate(graph.arcs):
        scored_arc = graph_scores.arcs[arc_index]
        _enter_arc(
            trellis, relaxation.steps[scored_arc.word_class], arc_index, arc.source, scored_arc.base_score
        )
        for pair in graph_scores.pairs[scored_arc.first_pair : scored_arc.pairs_stop]:
            _apply_seen_bigram(
                trellis.states, relaxation.model_masks, word_tables, graph_scores, pair, arc_index
            )
        _leave_arc(trellis, relaxation.steps[scored_arc.word_class], arc_index, arc.target)
    for block in range(len(bounds)):
        store_lanes(
            bounds[block], load_lanes(trellis.entries[node_count - 1, 2 * block]) + load_lanes(bias[block])
        )


@jit_inline
def _enter_arc(
    trellis: _RelaxedTrellis, steps: RecordArray, arc_index: int, source: int, base_score: float
) -> None:
    """Initialise an arc's states with the better of entering a concept and continuing one by backoff."""
    entry_steps = steps[ENTER if source else START]
    for block in range(len(entry_steps)):
        entered = load_lanes(trellis.entries[source, block]) + load_lanes(entry_steps[block]) * NATS_PER_UNIT
        continued = (
            load_lanes(trellis.backoffs[source, block]) + load_lanes(steps[CONTINUE, block]) * NATS_PER_UNIT
        )
        store_lanes(trellis.states[arc_index, block], lane_max(entered, continued) + base_score)


@jit_inline
def _apply_seen_bigram(
    states: FloatArray,
    model_masks: FloatArray,
    word_tables: WordTables,
    graph_scores: GraphScores,
    pair: Record,
    arc_index: int,
) -> None:
    """Update an arc's states with the bigram from `pair.previous_arc`, for each model that has seen it."""
    previous_rows = word_tables.score_rows[graph_scores.arcs[pair.previous_arc].word_class]
    current_rows = word_tables.score_rows[graph_scores.arcs[arc_index].word_class]
    for entry in word_tables.pairs.entries[pair.first_entry : pair.entries_stop]:
        first_difference = (
            word_tables.scores[previous_rows[entry.model], FIRST]
            - word_tables.scores[current_rows[entry.model], FIRST]
        )
        increment = (
            graph_scores.arcs[arc_index].base_score + entry.bigram + first_difference * np.float32(0.5)
        )
        for block in range(states.shape[1]):
            _store_max(
                states[arc_index, block],
                load_lanes(states[pair.previous_arc, block])
                + load_lanes(model_masks[entry.model, block])
                + increment,
            )


@jit_inline
def _leave_arc(trellis: _RelaxedTrellis, steps: RecordArray, arc_index: int, target: int) -> None:
    """Propagate an arc's states to the backoff and entry scores of its `target` node."""
    exit_steps = steps[TO_OTHER if target + 1 < len(trellis.entries) else END]
    for block in range(len(exit_steps)):
        state = load_lanes(trellis.states[arc_index, block])
        _store_max(
            trellis.backoffs[target, block], state + load_lanes(steps[BACK_OFF, block]) * NATS_PER_UNIT
        )
        _store_max(trellis.entries[target, block & ~1], state + load_lanes(exit_steps[block]) * NATS_PER_UNIT)
        _store_max(
            trellis.entries[target, block | 1], state + load_lanes(steps[TO_SLOT, block]) * NATS_PER_UNIT
        )


@jit_inline
def _store_max(row: FloatArray, scores: Lanes) -> None:
    store_lanes(row, lane_max(load_lanes(row), scores))
