"""The pipeline of Calvo et al.: translate the hypotheses, decode the word graph of their translations, and
project the labels back onto the source words.

The source language is the speaker's, and the target language is the domain's.
"""

from collections.abc import Collection
from itertools import starmap

import msgspec
import numpy as np

from slu_stream.context import DialogueContext
from slu_stream.decoders.interface import Decoder, DecoderTrace, build_text_and_spans
from slu_stream.decoders.stored import StoredDecoder
from slu_stream.decoders.translation.nbest import list_hypotheses, translate_graph
from slu_stream.decoders.translation.search import Translator, TranslatorModel
from slu_stream.frames.labels import Decoding, Label, LabelledSpan, SpanRow
from slu_stream.graph.turn import GraphBuilder, Turn, TurnGraphs
from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arena import open_arena, release_arena
from slu_stream.jit.arrays import CharArray, FloatArray, IntArray, RecordArray
from slu_stream.jit.boxes import Box, box_content
from slu_stream.jit.decorators import compile_for, jit_inline, jit_kernel, jit_nogil
from slu_stream.jit.intrinsics import borrow_arrays

_SLOT_VOTES = 3
"""Votes cast for its source arcs by a translated word inside a slot. Any other word casts 1."""


class TranslatedModel(msgspec.Struct, tag="translated", forbid_unknown_fields=True):
    """A stored translator and decoder. The schema has one more label than `decoder`: the last, for source
    words that no span covers.
    """

    language: str
    """The domain's language, which is the input language of `decoder`."""
    translator: TranslatorModel
    decoder: StoredDecoder


class TranslatingDecoder:
    """Wraps a decoder of the domain's language, so that it decodes turns in the speaker's language."""

    def __init__(
        self, model: TranslatedModel, labels: list[Label], decoder: Decoder, builder: GraphBuilder
    ) -> None:
        self._decoder, self._builder = decoder, builder
        self.rejection_threshold = decoder.rejection_threshold
        self._translator = box_content(model.translator.build_translator())
        self._is_slot = np.array([label.slot is not None for label in labels], np.int32)
        graphs = builder.create_graphs()
        self._translate_kernel = compile_for(_translate_full_graph, self._translator, graphs)
        self._project_kernel = compile_for(
            _project_spans,
            graphs,
            graphs,
            np.empty((0, 2), np.int32),
            builder.tokeniser.scan_text(""),
            np.empty((0, 4)),
            self._is_slot,
        )

    def prepare_context(self, context: DialogueContext) -> object:
        return self._decoder.prepare_context(context)

    def decode_turn(
        self, turn: Turn, context: DialogueContext, excluded_intents: Collection[str | None] | None = None
    ) -> Decoding:
        """Decode the translations of `turn`, and return the text and spans in the source language."""
        translations, source_tokens = self._translate_turn(turn)
        decoding = (
            self._decoder.decode_turn(translations, context, excluded_intents)
            if translations.word_count
            else Decoding("", [], [])
        )
        span_table = np.array(
            [(span.label_index, span.start, span.end, span.confidence) for span in decoding.spans], np.float64
        ).reshape(-1, 4)
        words = self._builder.tokeniser.scan_text(decoding.text)
        text, span_rows = self._project_kernel(
            turn.graphs, translations.graphs, source_tokens, words, span_table, self._is_slot
        )
        return Decoding(text, list(starmap(LabelledSpan, span_rows)), decoding.frames)

    def trace_turn(self, turn: Turn, context: DialogueContext) -> DecoderTrace:
        """Return the inner decoder's trace, whose arcs are those of the graph of translations."""
        translations, _ = self._translate_turn(turn)
        trace = (
            self._decoder.trace_turn(translations, context)
            if translations.word_count
            else DecoderTrace([], [])
        )
        return trace._replace(turn=translations)

    def _translate_turn(self, turn: Turn) -> tuple[Turn, IntArray]:
        """Return a turn of the translations, and the source tokens of each of its characters."""
        chars, metadata, source_tokens = self._translate_kernel(self._translator, turn.graphs)
        translations = Turn(self._builder)
        translations.set_encoded_hypotheses(chars.tobytes(), metadata.tobytes())
        return translations, source_tokens


@jit_nogil
def _translate_full_graph(
    translator: Box[Translator], graphs: Box[TurnGraphs]
) -> tuple[CharArray, RecordArray, IntArray]:
    chars, metadata, source_tokens = translate_graph(
        borrow_arrays(translator.content), borrow_arrays(graphs.content.full)
    )
    return chars, metadata, source_tokens


@jit_kernel
def _project_spans(
    source_graphs: Box[TurnGraphs],
    translations: Box[TurnGraphs],
    source_tokens: IntArray,
    words: RecordArray,
    spans: RecordArray,
    is_slot: IntArray,
) -> tuple[str, list[SpanRow]]:
    """Choose a path through the source graph, project `spans` onto it, and return its text and spans.

    `words` are the tokens of the decoded translation, and `spans` has a (label, start, end, confidence) row
    per span. Slot spans are projected last, so they overwrite the others.
    """
    graph = source_graphs.content.full
    word_alignments, votes = np.empty((len(words), 3), np.int32), np.zeros(len(graph.arcs), np.float32)
    _align_with_source(
        graph, translations.content.full, source_tokens, words, spans, is_slot, word_alignments, votes
    )
    path = _select_source_path(graph, votes)
    span_indices = np.full(len(path), -1, np.int32)
    for is_slot_pass in (False, True):
        _assign_spans(graph, path, word_alignments, spans, is_slot, is_slot_pass, span_indices)

    labels, begins = np.full(len(path), len(is_slot) - 1, np.int32), np.empty(len(path), np.int32)
    confidences = np.ones(len(path), np.float32)
    for word_index, span_index in enumerate(span_indices):
        begins[word_index] = word_index == 0 or span_index != span_indices[word_index - 1]
        if span_index >= 0:
            labels[word_index], confidences[word_index] = spans[span_index, 0], spans[span_index, 3]
    arena = open_arena()
    decoding = build_text_and_spans(arena, graph, path, labels, begins, confidences)
    release_arena(arena)
    return decoding


@jit_inline
def _align_with_source(
    graph: WordGraph,
    translations: WordGraph,
    source_tokens: IntArray,
    words: RecordArray,
    spans: RecordArray,
    is_slot: IntArray,
    word_alignments: IntArray,
    votes: FloatArray,
) -> None:
    """Fill `word_alignments` with each word's span index (or -1) and the start nodes of its first and last
    source arcs, and add the word's `votes` to those arcs.
    """
    node = 0
    for word_index, word in enumerate(words):
        span_index, matching_arc = -1, -1
        for candidate_span in range(len(spans)):
            if spans[candidate_span, 1] <= word.start < spans[candidate_span, 2]:
                span_index = candidate_span
        for arc_index, arc in enumerate(translations.arcs):
            if matching_arc < 0 and arc.key == word.key and arc.source >= node:
                matching_arc = arc_index
        word_alignments[word_index, 0] = span_index if matching_arc >= 0 else -1
        if matching_arc >= 0:
            node = translations.arcs[matching_arc].target
            start = translations.tokens[translations.arcs[matching_arc].token].start
            for side in range(2):
                source_arc = graph.tokens[source_tokens[start, side]].arc
                word_alignments[word_index, 1 + side] = graph.arcs[source_arc].source
                votes[source_arc] += (
                    _SLOT_VOTES if span_index >= 0 and is_slot[int(spans[span_index, 0])] else 1
                )


@jit_kernel
def _select_source_path(graph: WordGraph, votes: FloatArray) -> IntArray:
    """Return the path that consists, in each segment, of the hypothesis whose arcs have the most `votes`."""
    path, segment_start, length, max_votes = np.empty(len(graph.arcs), np.int32), 0, 0, -1.0
    hypotheses = list_hypotheses(graph)
    for hypothesis_index in range(len(hypotheses)):
        if hypothesis_index and hypotheses[hypothesis_index, 2] != hypotheses[hypothesis_index - 1, 2]:
            segment_start, max_votes = length, -1.0
        tokens = graph.tokens[hypotheses[hypothesis_index, 0] : hypotheses[hypothesis_index, 1]]
        vote_count = 0.0
        for token in tokens:
            vote_count += votes[token.arc]
        if vote_count > max_votes:
            max_votes, length = vote_count, segment_start + len(tokens)
            for position, token in enumerate(tokens):
                path[segment_start + position] = token.arc
    return path[:length]


@jit_inline
def _assign_spans(
    graph: WordGraph,
    path: IntArray,
    word_alignments: IntArray,
    spans: RecordArray,
    is_slot: IntArray,
    is_slot_pass: bool,
    span_indices: IntArray,
) -> None:
    """Assign to each span the words of `path` from the first to the last that its words are aligned with.

    Handles only slot spans if `is_slot_pass`, else only the others.
    """
    for span_index in range(len(spans)):
        if bool(is_slot[int(spans[span_index, 0])]) == is_slot_pass:
            first_node, last_node = len(graph.arc_offsets), -1
            for word_span, low, high in word_alignments:
                if word_span == span_index:
                    first_node, last_node = min(first_node, low), max(last_node, high)
            for word_index, arc_index in enumerate(path):
                if first_node <= graph.arcs[arc_index].source <= last_node:
                    span_indices[word_index] = span_index
