"""The CRF implementation of the `Decoder` protocol, and the kernels that it calls.

The kernels release their arena before they return, so all that they return is copied out of it.
"""

from collections.abc import Collection
from itertools import starmap

import numpy as np

from slu_protocol import Frame
from slu_stream.context import DialogueContext
from slu_stream.decoders.crf.analysis import TurnAnalysis, analyse_graph
from slu_stream.decoders.crf.confidence import (
    compute_confidence,
    extract_intent_features,
    extract_slot_features,
    find_span_end,
)
from slu_stream.decoders.crf.context_features import ContextEncoder, ContextFeatures
from slu_stream.decoders.crf.tables import CrfModel, CrfTables, build_crf_tables
from slu_stream.decoders.crf.value_classifier import SlotValueClassifier, ValueEvidence
from slu_stream.decoders.interface import (
    DecoderKind,
    DecoderTrace,
    LabelledArcSpan,
    build_text_and_spans,
    round_confidence,
)
from slu_stream.frames.labels import Decoding, Label, LabelledSpan, SpanRow
from slu_stream.frames.resolver import ValueResolver
from slu_stream.graph.turn import GraphBuilder, Turn, TurnGraphs
from slu_stream.jit.arena import allocate_filled, open_arena, release_arena
from slu_stream.jit.arrays import FloatArray, pack_contiguously
from slu_stream.jit.boxes import Box, box_content, unbox_content
from slu_stream.jit.decorators import as_int, compile_for, jit_inline_refcounted, jit_kernel, jit_nogil
from slu_stream.jit.intrinsics import borrow_arrays, copy_to_heap
from slu_stream.lexicon.matching import NO_VALUE

_MIN_ROLE_VALUE_LOGIT = -3.5
_MIN_MATCH_POSTERIOR = 0.01
"""Role-value logits and match posteriors at or below these bounds are left out of the value evidence."""

KernelDecoding = tuple[str, list[SpanRow], list[tuple[int, float]], ValueEvidence | None]
"""The text, its spans, (intent index, confidence) pairs, and the evidence for a slot value classifier."""


class CrfDecoder:
    """Decodes turns with one `CrfModel`. The constructor raises `ModelError` if the model is malformed."""

    def __init__(
        self, model: CrfModel, labels: list[Label], builder: GraphBuilder, resolver: ValueResolver
    ) -> None:
        tables = build_crf_tables(
            model, labels, unbox_content(builder.tokeniser.character_table), resolver.linker.lexicon_by_slot
        )
        self.tables, self.intents_by_class = box_content(pack_contiguously(tables)), tables.intents_by_class
        self.value_classifier = (
            SlotValueClassifier(model.value_classifier, labels, resolver) if model.value_classifier else None
        )
        self._role_count = len(model.value_classifier.roles) if model.value_classifier else 0
        self._intents, self.rejection_threshold = model.list_intents(), model.calibration.rejection_threshold
        self._context_encoder = ContextEncoder(model.classes, model.group_by_lexicon, model.answer_slots)
        self._decode_kernel = compile_for(
            _decode_boxed_graph,
            self.tables,
            builder.create_graphs(),
            self._context_encoder.empty_context,
            self._role_count,
        )

    def prepare_context(self, context: DialogueContext) -> Box[ContextFeatures]:
        """Encode `context`, cache the features on it, and return them."""
        context_features = context.decoder_cache = self._context_encoder.encode_context(context)
        return context_features

    def decode_turn(
        self, turn: Turn, context: DialogueContext, excluded_intents: Collection[str | None] | None = None
    ) -> Decoding:
        """Return the best decoding of `turn`. A model with a slot value classifier lets it select the
        values.
        """
        decoding, evidence = self.decode_with_evidence(turn, context, excluded_intents)
        if evidence and self.value_classifier:
            decoding.spans = self.value_classifier.select_values(decoding, evidence, context)
        return decoding

    def decode_with_evidence(
        self, turn: Turn, context: DialogueContext, excluded_intents: Collection[str | None] | None = None
    ) -> tuple[Decoding, ValueEvidence | None]:
        """Decode the turn; return its decoding and its value evidence.

        The frames have no slots yet. The evidence is None unless the model has a slot value classifier.
        """
        context_features = (
            (context.decoder_cache or self.prepare_context(context))
            if excluded_intents is None
            else self._context_encoder.encode_context(context, excluded_intents)
        )
        text, span_rows, scored_intents, evidence = self._decode_kernel(
            self.tables, turn.graphs, context_features, self._role_count
        )
        frames = [Frame(self._intents[index], [], confidence) for index, confidence in scored_intents]
        return Decoding(text, list(starmap(LabelledSpan, span_rows)), frames), evidence

    def analyse_turn(self, turn: Turn, context: DialogueContext) -> TurnAnalysis:
        """Return the output of every stage, for calibration and tracing."""
        return _analyse_boxed_graph(self.tables, turn.graphs, self._context_encoder.encode_context(context))

    def trace_turn(self, turn: Turn, context: DialogueContext) -> DecoderTrace:
        """Return the best path and its spans, each scored by the lowest log tag confidence among its words.

        The tagger labels only one path, so the graph of concepts has no competing spans.
        """
        analysis = self.analyse_turn(turn, context)
        span_positions = np.split(np.arange(len(analysis.path)), np.flatnonzero(analysis.is_span_start)[1:])
        log_confidences = np.log(np.maximum(analysis.tag_confidences, 1e-9))
        arc_spans = [
            LabelledArcSpan(
                analysis.path[positions].tolist(),
                int(analysis.labels[positions[0]]),
                float(log_confidences[positions].min()),
                True,
            )
            for positions in span_positions
        ]
        return DecoderTrace(analysis.path.tolist(), arc_spans)


DECODER_KIND = DecoderKind(CrfModel, CrfDecoder)


@jit_kernel
def _analyse_boxed_graph(
    tables: Box[CrfTables], graphs: Box[TurnGraphs], context_features: Box[ContextFeatures]
) -> TurnAnalysis:
    """Call `analyse_graph` from Python, and return a copy that owns its arrays."""
    arena = open_arena()
    analysis = copy_to_heap(
        analyse_graph(arena, tables.content, graphs.content.full, context_features.content)
    )
    release_arena(arena)
    return analysis


@jit_nogil
def _decode_boxed_graph(
    boxed_tables: Box[CrfTables],
    graphs: Box[TurnGraphs],
    context_features: Box[ContextFeatures],
    role_count: int,
) -> KernelDecoding:
    """Analyse the turn's graph, and compute calibrated intent and slot confidences.

    `role_count` is 0 for a model with no slot value classifier; the evidence is then None.
    """
    arena = open_arena()
    tables = borrow_arrays(boxed_tables.content)
    graph = borrow_arrays(graphs.content.full)
    analysis = analyse_graph(arena, tables, graph, borrow_arrays(context_features.content))
    # A single unknown, unlabelled word gets no intent: its character n-grams ("wea…") are too weak evidence.
    is_word_fragment = len(analysis.path) == analysis.unknown_word_count == 1 and analysis.labels[0] == 0
    scored_intents = [
        (
            intent_index,
            round_confidence(
                compute_confidence(
                    tables.calibration.intent,
                    extract_intent_features(analysis, tables.intents_by_class, intent_index),
                )
            ),
        )
        for intent_index in tables.intents_by_class[analysis.turn_class]
        if intent_index >= 0 and not is_word_fragment
    ]
    word_confidences, start = allocate_filled(arena, len(analysis.path), 1, np.float32), as_int(0)
    while start < len(word_confidences):
        stop = find_span_end(analysis.is_span_start, start)
        if tables.is_slot[analysis.labels[start]]:
            word_confidences[start] = compute_confidence(
                tables.calibration.slot, extract_slot_features(analysis, start, stop)
            )
        start = stop
    text, spans = build_text_and_spans(
        arena, graph, analysis.path, analysis.labels, analysis.is_span_start, word_confidences
    )
    evidence = (
        _collect_value_evidence(analysis, analysis.logits[len(tables.intents_by_class) :], role_count)
        if role_count
        else None
    )
    release_arena(arena)
    return text, spans, scored_intents, evidence


@jit_inline_refcounted
def _collect_value_evidence(
    analysis: TurnAnalysis, value_logits: FloatArray, role_count: int
) -> ValueEvidence:
    """Return the slot value classifier's inputs. `value_logits` is [role_count + role_value_count]."""
    role_value_logits = [
        (index, logit)
        for index, logit in enumerate(value_logits[role_count:])
        if logit > _MIN_ROLE_VALUE_LOGIT
    ]
    lexicon_matches = [
        (phrase_match.group, phrase_match.value, analysis.match_posteriors[index])
        for index, phrase_match in enumerate(analysis.matches)
        if phrase_match.value != NO_VALUE and analysis.match_posteriors[index] > _MIN_MATCH_POSTERIOR
    ]
    return list(value_logits[:role_count]), role_value_logits, lexicon_matches
