"""One Viterbi pass over a family's concepts, which finds the same path as the paper's two stages.

cell(a, c) is the best path that ends with arc a inside concept c; the arc gives the language model its
history. At each node a concept has three states: its entry, backed off (any word may follow), and its exit.

    cell(a, c)       = weight(a) · max(entry(source(a), c) · P_c(a | start),
                                       backed_off(source(a), c) · P_c(a),
                                       max over seen pairs (b, a) of cell(b, c) · P_c(a | b))
    backed_off(n, c) = max over a into n of cell(a, c) · backoff_c(a)
    exit(n, c)       = max over a into n of cell(a, c) · P_c(end | a)
    entry(n, c)      = max over d within the beam of exit(n, d) · P(c | d)

A backpointer is the index of the preceding arc. At an entry it is negative: `~position` of the concept that
was exited, where `position` is `block * LANES + lane` within the family.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.concepts.cells import (
    ViterbiCells,
    add_score,
    broadcast_cell,
    consume_word,
    create_cells,
    enter_concepts,
    load_cells,
    merge_cells,
    replace_backpointer,
    store_cells,
)
from slu_stream.decoders.concepts.word_scores import GraphScores, WordTables
from slu_stream.graph.word_graph import WordGraph, get_incoming_arcs
from slu_stream.jit.arrays import LANE_COUNT, FloatArray, IntArray, RecordArray
from slu_stream.jit.decorators import LOG_ZERO, jit_inline, jit_internal
from slu_stream.jit.simd import (
    Lanes,
    Record,
    broadcast_lanes,
    find_lowest_bit,
    gather_columns,
    lane_max,
    load_lanes,
    mask_to_bits,
    reduce_max,
    select_lanes,
)

ENTRY, BACKED_OFF, EXIT = range(3)


class Family(NamedTuple):
    """One family's slices of `FamilyLayout` and `ContextBias`, and the beam."""

    blocks: RecordArray
    transitions: FloatArray
    bias: FloatArray
    beam: np.float32


class Trellis(NamedTuple):
    """The Viterbi cells of one family."""

    cells: RecordArray  # [block, arc]
    nodes: RecordArray  # [block, node, ENTRY or BACKED_OFF or EXIT]


@jit_internal
def run_viterbi(
    family: Family,
    word_tables: WordTables,
    graph: WordGraph,
    graph_scores: GraphScores,
    trellis: Trellis,
    final_cell: Record,
) -> None:
    """Fill `trellis`, and merge the family's complete paths into `final_cell`."""
    final_node = len(graph.arc_offsets) - 2
    for block, concepts in enumerate(family.blocks):
        entries = enter_concepts(
            create_cells(0.0),
            load_lanes(concepts.start),
            load_lanes(concepts.intents),
            load_lanes(family.bias[block]),
        )
        store_cells(trellis.nodes[block, 0, ENTRY], replace_backpointer(entries, -1))
        store_cells(trellis.nodes[block, 0, BACKED_OFF], create_cells(LOG_ZERO))
    threshold = np.float32(0)
    for node in range(1, final_node + 1):
        best_exits = broadcast_lanes(np.float32(LOG_ZERO / 2))
        for block, concepts in enumerate(family.blocks):
            exit_scores = _advance_to_node(
                concepts, word_tables, graph, graph_scores, trellis.cells[block], trellis.nodes[block], node
            )
            best_exits = lane_max(best_exits, exit_scores)
        threshold = reduce_max(best_exits) - family.beam
        if node == final_node:
            break
        for block, concepts in enumerate(family.blocks):
            entries = _compute_entries(
                family,
                trellis,
                node,
                threshold,
                block,
                load_lanes(concepts.intents),
                load_lanes(family.bias[block]),
            )
            store_cells(trellis.nodes[block, node, ENTRY], entries)
    complete_paths = _compute_entries(
        family,
        trellis,
        final_node,
        threshold,
        len(family.blocks),
        broadcast_lanes(np.int64(0)),
        broadcast_lanes(np.float32(0)),
    )
    store_cells(final_cell, merge_cells(load_cells(final_cell), complete_paths))


@jit_inline
def _advance_to_node(
    block: Record,
    word_tables: WordTables,
    graph: WordGraph,
    graph_scores: GraphScores,
    cells: RecordArray,
    nodes: RecordArray,
    node: int,
) -> Lanes:
    """Fill the cells of the arcs into `node`, and its backed-off and exit states, for one block of concepts.
    Return the exit scores.
    """
    backed_off = exits = create_cells(LOG_ZERO)
    for arc_index in get_incoming_arcs(graph.arc_offsets, node):
        arc, scored_arc = graph.arcs[arc_index], graph_scores.arcs[arc_index]
        unigram, first, backoff, last = gather_columns(
            word_tables.scores, word_tables.score_rows[scored_arc.word_class], block.model
        )
        paths = add_score(load_cells(nodes[arc.source, ENTRY]), first)
        paths = merge_cells(paths, add_score(load_cells(nodes[arc.source, BACKED_OFF]), unigram))
        for pair in graph_scores.pairs[scored_arc.first_pair : scored_arc.pairs_stop]:
            predecessors = replace_backpointer(load_cells(cells[pair.previous_arc]), pair.previous_arc)
            paths = merge_cells(
                paths, add_score(predecessors, _gather_bigrams(word_tables.pairs.entries, pair, block))
            )
        paths = consume_word(paths, scored_arc.base_score, load_lanes(block.slot) * arc.key)
        store_cells(cells[arc_index], paths)
        paths = replace_backpointer(paths, arc_index)
        backed_off = merge_cells(backed_off, add_score(paths, backoff))
        exits = merge_cells(exits, add_score(paths, last))
    store_cells(nodes[node, BACKED_OFF], backed_off)
    store_cells(nodes[node, EXIT], exits)
    return exits.score


@jit_inline
def _gather_bigrams(entries: RecordArray, pair: Record, block: Record) -> Lanes:
    """Return each lane's bigram score for `pair`, or IMPOSSIBLE where its language model has not seen the
    pair.
    """
    bigrams, models = broadcast_lanes(np.float32(LOG_ZERO)), load_lanes(block.model)
    for entry in entries[pair.first_entry : pair.entries_stop]:
        bigrams = select_lanes(models != entry.model, bigrams, entry.bigram)
    return bigrams


@jit_inline
def _compute_entries(
    family: Family,
    trellis: Trellis,
    node: int,
    threshold: np.float32,
    target_block: int,
    intents: Lanes,
    bias: Lanes,
) -> ViterbiCells:
    """Return the entry states of `target_block` at `node`, from the exits that score at least `threshold`.

    A `target_block` equal to the family's block count is the end of the turn.
    """
    entries = create_cells(LOG_ZERO)
    transitions = family.transitions[target_block * len(family.blocks) * LANE_COUNT :]
    for block in range(len(family.blocks)):
        exits = trellis.nodes[block, node, EXIT]
        active_lanes = mask_to_bits(load_lanes(exits.score) >= threshold)
        while active_lanes:
            lane = find_lowest_bit(active_lanes)
            position, active_lanes = block * LANE_COUNT + lane, active_lanes & (active_lanes - 1)
            path = broadcast_cell(exits, lane, ~position)
            entries = merge_cells(
                entries, enter_concepts(path, load_lanes(transitions[position]), intents, bias)
            )
    return entries


@jit_inline
def trace_back(
    family: Family, graph: WordGraph, trellis: Trellis, final_backpointer: int, path: IntArray
) -> int:
    """Follow the backpointers from the end of the turn, and return the index in `path` of the first word.

    The rows of `path` are the arc, the concept, and whether the word begins it; they are filled from the end.
    """
    word_index = len(path[0])
    node = len(graph.arc_offsets) - 2
    backpointer = final_backpointer
    block = 0
    lane = 0
    while node:
        if backpointer < 0:
            block, lane = ~backpointer // LANE_COUNT, ~backpointer % LANE_COUNT
            backpointer = trellis.nodes[block, node, EXIT].backpointer[lane]
        word_index, arc_index = word_index - 1, backpointer
        node, backpointer = graph.arcs[arc_index].source, trellis.cells[block, arc_index].backpointer[lane]
        path[0, word_index] = arc_index
        path[1, word_index] = family.blocks[block].concept[lane]
        path[2, word_index] = backpointer < 0
    return word_index
