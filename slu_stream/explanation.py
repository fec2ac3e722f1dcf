"""Conversion of a decoder's trace to the public explanation of a result."""

from typing import Any

import msgspec
import numpy as np

from slu_protocol import ConceptArc, RankedCandidate, Result, Row, Steps, WordArc
from slu_stream.decoders.interface import DecoderTrace, decode_code_points
from slu_stream.frames.labels import Label
from slu_stream.graph.word_graph import WordGraph
from slu_stream.text.alphabet import CONTINUATION_FLAG, SOUND_TAG_FLAG

_ALIGNMENT_FIELDS = ["position", "column", "arc", "weight"]


class Explanation(Steps, kw_only=True):
    """A result with the alignment, the word graph, the concept graph and the candidates behind it."""

    result: Result

    def without_result(self) -> Steps:
        """Return the steps without the result, as the protocol sends them."""
        return Steps(self.alignment, self.nodes, self.word_graph, self.concept_graph, self.candidates)

    def to_dict(self) -> dict[str, Any]:
        """Return plain dicts and lists, ready for `json.dumps`."""
        content: dict[str, Any] = msgspec.to_builtins(self)
        return content


def build_explanation(
    graph: WordGraph,
    trace: DecoderTrace,
    labels: list[Label],
    candidates: list[RankedCandidate],
    result: Result,
) -> Explanation:
    """Build the explanation. Of concept arcs with equal nodes and label, it keeps the best."""
    chars = graph.chars & ~np.uint32(CONTINUATION_FLAG | SOUND_TAG_FLAG)
    token_texts = [decode_code_points(chars[token["start"] : token["end"]]) for token in graph.tokens]
    words, winning_arcs = [token_texts[token] for token in graph.arcs["token"]], set(trace.path)
    word_graph = [
        WordArc(
            int(arc["source"]), int(arc["target"]), words[index], float(arc["weight"]), index in winning_arcs
        )
        for index, arc in enumerate(graph.arcs)
    ]
    best_arcs: dict[tuple[int, int, str | None, str | None], ConceptArc] = {}
    for span in sorted(trace.arc_spans, key=lambda span: (span.is_on_best_path, span.score)):
        label = labels[span.label_index]
        arc_key = (
            word_graph[span.arc_indices[0]].source,
            word_graph[span.arc_indices[-1]].target,
            label.concept,
            label.slot,
        )
        best_arcs[arc_key] = ConceptArc(
            *arc_key, [words[arc] for arc in span.arc_indices], span.score, span.is_on_best_path
        )
    concept_graph = sorted(best_arcs.values(), key=lambda arc: (arc.source, arc.target, -arc.score))
    node_count = len(graph.arc_offsets) - 1
    return Explanation(
        _build_alignment(graph, token_texts, word_graph),
        node_count,
        word_graph,
        concept_graph,
        candidates,
        result=result,
    )


def _build_alignment(graph: WordGraph, token_texts: list[str], arcs: list[WordArc]) -> list[Row]:
    """Return one row for each hypothesis. A token's column is relative to the first node of its segment."""
    rows: list[Row] = []
    for (position, column, arc, weight), word in zip(graph.tokens[_ALIGNMENT_FIELDS].tolist(), token_texts):
        if position == 0:
            rows.append(Row([], weight, arcs[arc].source))
        row = rows[-1]
        row.words += [None] * (arcs[arc].target - row.start - len(row.words))
        row.words[column] = word
    return rows
