"""The concept decoder's implementation of the `Decoder` protocol: context bias, search and confidences."""

import functools
from collections.abc import Collection
from itertools import starmap
from typing import NamedTuple

import numpy as np

from slu_stream.context import DialogueContext
from slu_stream.decoders.concepts.families import ContextBias, build_lane_bias
from slu_stream.decoders.concepts.search import BestPath, find_best_path
from slu_stream.decoders.concepts.stored import ConceptModel, compute_placeholder_key
from slu_stream.decoders.concepts.tables import ConceptTables, build_concept_tables
from slu_stream.decoders.concepts.trace import build_trace
from slu_stream.decoders.interface import (
    DecoderKind,
    DecoderTrace,
    build_text_and_spans,
    compute_context_bias,
)
from slu_stream.frames.labels import Decoding, Label, LabelledSpan, SpanRow
from slu_stream.graph.turn import GraphBuilder, Turn, TurnGraphs
from slu_stream.graph.word_graph import ARC, WordGraph, copy_array
from slu_stream.jit.arena import Arena, allocate_array, open_arena, release_arena
from slu_stream.jit.arrays import KeyArray
from slu_stream.jit.boxes import Box, box_content, unbox_content
from slu_stream.jit.decorators import as_int, compile_for, jit_inline, jit_kernel, jit_nogil
from slu_stream.jit.intrinsics import borrow_arrays, copy_to_heap
from slu_stream.text.keys import build_index, look_up_key

_EXCLUDED_BIAS = -1e3
"""Bias, in nats, of a concept whose intents are all excluded."""
_CONTEXT_BIAS_SCALE = 2.0
"""Multiplies the context's intent bias, because bigram models overstate their evidence by about this factor.
"""
_MAX_MARGIN = 14.0
"""Margins are clipped to this many nats before calibration."""


class ConceptContext(NamedTuple):
    """A dialogue context, in the form that the kernels read."""

    bias: ContextBias
    name_words: KeyArray
    """Hash index of the words in the context's lexicons."""
    placeholder_keys: KeyArray
    """For each indexed word, the key of its lexicon's placeholder word."""


class ConceptDecoder:
    """Finds the best joint sequence of words and concepts in a turn's word graph."""

    rejection_threshold = 0.0

    def __init__(self, model: ConceptModel, labels: list[Label], builder: GraphBuilder) -> None:
        tables = build_concept_tables(model, labels)
        self.tables, self._families, self._beam = box_content(tables), tables.families, model.beam
        self._intents_by_concept = [[act.intent for act in label.opened_acts] for label in labels]
        self._zero_bias = build_lane_bias(self._families, np.zeros(len(labels), np.float32))
        empty_context = ConceptContext(self._zero_bias, *_index_name_words(DialogueContext()))
        self._box_context = compile_for(box_content, empty_context)
        self._empty_context = box_content(empty_context)
        self._get_cached_bias = functools.lru_cache(64)(self._compute_bias)
        self._decode_kernel = compile_for(
            _decode_graph, self.tables, builder.create_graphs(), self._empty_context
        )

    def prepare_context(self, context: DialogueContext) -> Box[ConceptContext]:
        """Build the kernels' form of `context`, cache it in `context.prepared`, and return it."""
        context_features = context.decoder_cache = self._build_context(context, ())
        return context_features

    def decode_turn(
        self, turn: Turn, context: DialogueContext, excluded_intents: Collection[str | None] | None = None
    ) -> Decoding:
        """Return the best path's text and spans. This decoder produces no turn-level frames."""
        context_features = (
            self._build_context(context, excluded_intents)
            if excluded_intents
            else context.decoder_cache or self.prepare_context(context)
        )
        text, spans = self._decode_kernel(self.tables, turn.graphs, context_features)
        return Decoding(text, list(starmap(LabelledSpan, spans)), [])

    def _build_context(
        self, context: DialogueContext, excluded_intents: Collection[str | None]
    ) -> Box[ConceptContext]:
        """Return the boxed `ConceptContext`. The index of name words is cached in `context`."""
        has_bias = excluded_intents or context.expect or context.allow is not None
        if not (has_bias or context.lexicons):
            return self._empty_context
        context.lexicon_cache = context.lexicon_cache or _index_name_words(context)
        allow = None if context.allow is None else frozenset(context.allow)
        bias = (
            self._get_cached_bias(frozenset(excluded_intents), frozenset(context.expect), allow)
            if has_bias
            else self._zero_bias
        )
        return self._box_context(ConceptContext(bias, *context.lexicon_cache))

    def _compute_bias(
        self, excluded_intents: frozenset[str | None], expect: frozenset[str], allow: frozenset[str] | None
    ) -> ContextBias:
        concept_biases = [
            _EXCLUDED_BIAS
            if excluded_intents.issuperset(intents)
            else _CONTEXT_BIAS_SCALE * compute_context_bias(intents, expect, allow)
            for intents in self._intents_by_concept
        ]
        return build_lane_bias(self._families, np.array(concept_biases, np.float32))

    def search_turn(self, turn: Turn, context: DialogueContext | None = None) -> BestPath:
        """Return the best path, with the trellis of every family that was searched."""
        return _search_with_trellises(
            self.tables, turn.graphs, self._build_context(context, ()) if context else self._empty_context
        )

    def trace_turn(self, turn: Turn, context: DialogueContext) -> DecoderTrace:
        """Return the best path and the graph of concepts around it."""
        best_path = self.search_turn(turn, context)
        return build_trace(best_path, self._families, unbox_content(turn.graphs).full, self._beam)


DECODER_KIND = DecoderKind(
    ConceptModel, lambda model, labels, builder, resolver: ConceptDecoder(model, labels, builder)
)


def _index_name_words(context: DialogueContext) -> tuple[KeyArray, KeyArray]:
    """Return `ConceptContext.name_words` and `ConceptContext.placeholder_keys` for the context's lexicons."""
    words = [lexicon.phrases.words for lexicon in context.lexicons.values()]
    placeholder_keys = np.repeat(
        np.array(list(map(compute_placeholder_key, context.lexicons)), np.int64),
        [len(lexicon_words) for lexicon_words in words],
    )
    return build_index(np.concatenate([np.empty(0, np.int64), *words])), placeholder_keys


@jit_inline
def _search_in_context(
    arena: Arena,
    tables: ConceptTables,
    graph: WordGraph,
    context_features: ConceptContext,
    keep_trellises: int,
) -> BestPath:
    """Search `graph`, with each out-of-vocabulary word of a context lexicon replaced by the placeholder word
    that represented such words in training.
    """
    arcs = graph.arcs
    if len(context_features.placeholder_keys):
        arcs = allocate_array(arena, len(arcs), ARC)
        copy_array(arcs, graph.arcs)
        for arc in arcs:
            word_index = look_up_key(context_features.name_words, arc.key)
            if word_index >= 0 and look_up_key(tables.words.lookup, arc.key) < 0:
                arc.key = context_features.placeholder_keys[word_index]
    return find_best_path(
        arena,
        tables,
        WordGraph(graph.chars, graph.tokens, arcs, graph.arc_offsets, graph.word_count),
        context_features.bias,
        keep_trellises,
    )


@jit_kernel
def _search_with_trellises(
    tables: Box[ConceptTables], graphs: Box[TurnGraphs], context_features: Box[ConceptContext]
) -> BestPath:
    arena = open_arena()
    best_path = copy_to_heap(
        _search_in_context(arena, tables.content, graphs.content.full, context_features.content, as_int(True))
    )
    release_arena(arena)
    return best_path


@jit_nogil
def _decode_graph(
    boxed_tables: Box[ConceptTables], graphs: Box[TurnGraphs], context_features: Box[ConceptContext]
) -> tuple[str, list[SpanRow]]:
    """Return the best path's text and spans. A word's confidence is a logistic function of the path's slots
    margin if its concept is a slot, else of the intents margin.
    """
    arena = open_arena()
    tables = borrow_arrays(boxed_tables.content)
    graph = borrow_arrays(graphs.content.full)
    best_path = _search_in_context(
        arena, tables, graph, borrow_arrays(context_features.content), as_int(False)
    )
    confidences = allocate_array(arena, len(best_path.arcs), np.float32)
    for word_index, concept in enumerate(best_path.concepts):
        is_slot = int(tables.is_slot[concept])
        margin = min(best_path.slots_margin if is_slot else best_path.intents_margin, _MAX_MARGIN)
        confidences[word_index] = 1 / (
            1 + np.exp(-tables.calibration[is_slot, 0] - tables.calibration[is_slot, 1] * margin)
        )
    decoding = build_text_and_spans(
        arena, graph, best_path.arcs, best_path.concepts, best_path.begins, confidences
    )
    release_arena(arena)
    return decoding
