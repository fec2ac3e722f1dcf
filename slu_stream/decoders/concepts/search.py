"""Branch-and-bound search for the best path: families are searched in descending order of their upper bounds.

The search stops at the first family whose bound is below the best runner-up with other intents, or trails the
best path by more than the beam. So no family that could contain the best path is skipped.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu_stream.decoders.concepts.bounds import compute_bounds
from slu_stream.decoders.concepts.cells import CELL_BLOCK, create_cells, store_cells
from slu_stream.decoders.concepts.families import ContextBias
from slu_stream.decoders.concepts.tables import ConceptTables
from slu_stream.decoders.concepts.viterbi import EXIT, Family, Trellis, run_viterbi, trace_back
from slu_stream.decoders.concepts.word_scores import look_up_graph_scores
from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import LANE_COUNT, FloatArray, IntArray, RecordArray
from slu_stream.jit.decorators import LOG_ZERO, jit_inline, jit_internal
from slu_stream.jit.simd import find_lowest_bit, load_lanes, mask_to_bits, reduce_max


class BestPath(NamedTuple):
    """The result of a search. For each word of the path: its arc, its concept, and whether it begins that
    concept. `cells` and `nodes` are the trellis.
    """

    arcs: IntArray
    concepts: IntArray
    begins: IntArray
    score: float
    intents_margin: float
    """`score` minus the score of the best competing path that has other intents."""
    slots_margin: float
    """`score` minus the score of the best competing path that has other slot words."""
    is_searched: NDArray[np.bool_]
    """For each family, whether Viterbi was run on it."""
    cells: RecordArray
    nodes: RecordArray


@jit_internal
def find_best_path(
    arena: Arena, tables: ConceptTables, graph: WordGraph, bias: ContextBias, keep_trellises: int
) -> BestPath:
    """Return the best path through `graph`, in arrays allocated from `arena`.

    The families reuse one trellis, unless `keep_trellises` is 1: then each has separate blocks of it.
    """
    families = tables.families
    node_count = len(graph.arc_offsets) - 1
    graph_scores = look_up_graph_scores(arena, tables.words, graph)
    bounds = allocate_array(arena, bias.upper_bounds.shape, np.float32)
    compute_bounds(arena, tables.relaxation, tables.words, graph, graph_scores, bias.upper_bounds, bounds)
    block_count = len(families.blocks) if keep_trellises else families.max_block_count
    cells = allocate_array(arena, (block_count, len(graph.arcs)), CELL_BLOCK)
    node_cells = allocate_array(arena, (block_count, node_count, EXIT + 1), CELL_BLOCK)
    is_searched = allocate_filled(arena, len(families.extents), False, np.bool_)
    final_cell = allocate_array(arena, 1, CELL_BLOCK)[0]
    path = allocate_array(arena, (3, node_count), np.int32)
    first_word = node_count
    store_cells(final_cell, create_cells(LOG_ZERO / 2))
    for _ in families.extents:
        family_index = _pop_best_family(
            bounds, max(final_cell.intents_runner_up[0], final_cell.score[0] - tables.beam)
        )
        if family_index < 0:
            break
        start, stop = families.extents[family_index].first_block, families.extents[family_index].blocks_stop
        transitions = families.transitions[families.extents[family_index].first_transition :]
        family = Family(families.blocks[start:stop], transitions, bias.lanes[start:stop], tables.beam)
        trellis = Trellis(cells[start * keep_trellises :], node_cells[start * keep_trellises :])
        previous_best, is_searched[family_index] = final_cell.score[0], True
        run_viterbi(family, tables.words, graph, graph_scores, trellis, final_cell)
        if final_cell.score[0] > previous_best:
            first_word = trace_back(family, graph, trellis, final_cell.backpointer[0], path)
    arcs = path[0][first_word:]
    concepts = path[1][first_word:]
    begins = path[2][first_word:]
    score = final_cell.score[0]
    intents_margin = score - final_cell.intents_runner_up[0]
    slots_margin = score - final_cell.slots_runner_up[0]
    return BestPath(
        arcs, concepts, begins, score, intents_margin, slots_margin, is_searched, cells, node_cells
    )


@jit_inline
def _pop_best_family(bounds: FloatArray, threshold: float) -> int:
    """Return the family with the highest bound and set that bound to IMPOSSIBLE; -1 if it is below
    `threshold`.
    """
    best_block, max_bound = 0, reduce_max(load_lanes(bounds[0]))
    for block in range(1, len(bounds)):
        block_max = reduce_max(load_lanes(bounds[block]))
        best_block, max_bound = block if block_max > max_bound else best_block, max(block_max, max_bound)
    if max_bound < threshold:
        return -1
    lane = find_lowest_bit(mask_to_bits(load_lanes(bounds[best_block]) == max_bound))
    bounds[best_block, lane] = LOG_ZERO
    return best_block * LANE_COUNT + lane
