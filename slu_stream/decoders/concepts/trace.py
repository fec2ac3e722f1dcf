"""Reconstruction of the paper's graph of concepts from the trellises of the families that were searched."""

import numpy as np

from slu_stream.decoders.concepts.families import FamilyLayout
from slu_stream.decoders.concepts.search import BestPath
from slu_stream.decoders.concepts.viterbi import ENTRY, EXIT
from slu_stream.decoders.interface import DecoderTrace, LabelledArcSpan
from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arrays import RecordArray
from slu_stream.jit.decorators import LOG_ZERO


def build_trace(best_path: BestPath, families: FamilyLayout, graph: WordGraph, beam: float) -> DecoderTrace:
    """Return the best path, and one labelled arc span for each concept exit within `beam` of its family's
    best at that node. The span is the best path to that exit, traced back to the concept's entry.

    Other cells are not arcs of the graph of concepts: a better word sequence between the same two nodes may
    have lost to a path with a later entry.
    """
    is_concept_end = np.append(best_path.begins[1:], 1) > 0
    best_exits = set(
        zip(
            graph.arcs["target"][best_path.arcs[is_concept_end]].tolist(),
            best_path.concepts[is_concept_end].tolist(),
        )
    )
    arc_spans = []
    for start, stop, _ in families.extents[best_path.is_searched].tolist():
        scores = best_path.nodes[start:stop, 1:, EXIT]["score"]
        threshold = scores.max((0, 2), keepdims=True, initial=LOG_ZERO / 2) - np.float32(beam)
        for block, node, lane in (np.argwhere(scores >= threshold) + np.array([start, 1, 0])).tolist():
            arcs, score = _trace_to_entry(graph, best_path.cells[block], best_path.nodes[block], node, lane)
            concept = int(families.blocks["concept"][block, lane])
            arc_spans.append(LabelledArcSpan(arcs, concept, score, (node, concept) in best_exits))
    return DecoderTrace(best_path.arcs.tolist(), arc_spans)


def _trace_to_entry(
    graph: WordGraph, cells: RecordArray, nodes: RecordArray, node: int, lane: int
) -> tuple[list[int], float]:
    """Return the arcs and the score from the entry of the concept in `lane` to its exit at `node`."""
    arcs = [int(nodes["backpointer"][node, EXIT, lane])]
    while (previous_arc := int(cells["backpointer"][arcs[-1], lane])) >= 0:
        arcs.append(previous_arc)
    scores = nodes["score"][:, :, lane]
    return arcs[::-1], float(scores[node, EXIT] - scores[graph.arcs["source"][arcs[-1]], ENTRY])
