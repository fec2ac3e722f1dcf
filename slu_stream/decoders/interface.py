"""The `Decoder` protocol, its result types, and the helpers that its implementations share."""

import codecs
import sys
from collections.abc import Callable, Collection
from typing import Any, NamedTuple, Protocol

import msgspec
import numpy as np

from slu_stream.context import DialogueContext
from slu_stream.frames.labels import Decoding, Label, SpanRow
from slu_stream.frames.resolver import ValueResolver
from slu_stream.graph.path_text import render_path
from slu_stream.graph.turn import GraphBuilder, Turn
from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arena import Arena
from slu_stream.jit.arrays import CharArray, FloatArray, IntArray
from slu_stream.jit.decorators import jit_inline, jit_inline_refcounted
from slu_stream.jit.intrinsics import as_string, copy_to_heap
from slu_stream.text.keys import EMPTY_KEY, combine_hash

_EXPECTED_INTENT_BIAS, _DISALLOWED_INTENT_BIAS = 3.0, -2.0
"""Offsets to an unnormalised log probability, in nats."""


class LabelledArcSpan(NamedTuple):
    """Consecutive arcs of the word graph under one label: an arc of the graph of concepts."""

    arc_indices: list[int]
    label_index: int
    score: float
    """A log score, on a scale that depends on the decoder."""
    is_on_best_path: bool


class DecoderTrace(NamedTuple):
    """The arc indices of the best path, and the labelled spans that the search considered."""

    path: list[int]
    arc_spans: list[LabelledArcSpan]
    turn: Turn | None = None
    """The turn whose graph the arc indices refer to, if it is not the input turn (as after translation)."""


class Decoder(Protocol):
    """The interface between the pipeline and a decoder."""

    rejection_threshold: float
    """The frame confidence below which a decoding is more probably out of scope than correct."""

    def prepare_context(self, context: DialogueContext) -> object:
        """Precompute what decoding needs from a changed `context`, so that no update has to."""

    def decode_turn(
        self, turn: Turn, context: DialogueContext, excluded_intents: Collection[str | None] | None = None
    ) -> Decoding:
        """Return the best decoding of `turn`, which must have at least one word.

        With `excluded_intents`, return the best decoding that has some other intent, if there is one.
        """

    def trace_turn(self, turn: Turn, context: DialogueContext) -> DecoderTrace:
        """Return the path and the spans that `decode_turn` considers, for an explanation."""


class DecoderKind(NamedTuple):
    """A decoder's entry in the registry."""

    model_type: type[msgspec.Struct]
    """The type of its stored model. The struct's tag identifies the decoder in a model file."""
    factory: Callable[[Any, list[Label], GraphBuilder, ValueResolver], Decoder]
    """Builds the decoder from an instance of `model_type`."""


def compute_context_bias(
    intents: Collection[str | None], expect: Collection[str], allow: Collection[str] | None
) -> float:
    """Return what a context's `expect` and `allow` add to the log probability of a decoding with `intents`.

    A disallowed intent is only penalised: it may still win, and is then removed from the result. Selecting
    the best allowed intent instead would turn any other request into a wrong action.
    """
    is_disallowed = allow is not None and intents and not any(intent in allow for intent in intents)
    return _EXPECTED_INTENT_BIAS * any(
        intent in expect for intent in intents
    ) + _DISALLOWED_INTENT_BIAS * bool(is_disallowed)


@jit_inline_refcounted
def build_text_and_spans(
    arena: Arena,
    graph: WordGraph,
    path: IntArray,
    labels: IntArray,
    is_span_start: IntArray,
    word_confidences: FloatArray,
) -> tuple[str, list[SpanRow]]:
    """Return the text of `path`, and spans that cover all its words, with character offsets into that text.

    `path`, `labels`, `is_span_start` and `word_confidences` are [word_count]. A span's confidence is the
    lowest of its words', rounded.
    """
    spelling = render_path(arena, graph, path)
    spans = []
    span_start, span_key, span_confidence = 0, EMPTY_KEY, 1.0
    for position, arc_index in enumerate(path):
        span_key = combine_hash(span_key, graph.arcs[arc_index].key)
        span_confidence = min(span_confidence, word_confidences[position])
        if position + 1 == len(path) or is_span_start[position + 1]:
            spans.append(
                (
                    labels[position],
                    spelling.starts[span_start],
                    spelling.ends[position],
                    span_key,
                    round_confidence(span_confidence),
                )
            )
            span_start, span_key, span_confidence = position + 1, EMPTY_KEY, 1.0
    return as_string(copy_to_heap(spelling.text)), spans


@jit_inline
def round_confidence(probability: float) -> float:
    """Round to four decimals, which still separates confident results, and clip to [0, 0.9999]."""
    return _ROUNDED[min(max(int(probability * 10_000 + 0.5), 0), 9_999)]  # type: ignore[no-any-return]


# A look-up table, since `fastmath` may turn a division into an inexact multiplication.
_ROUNDED = np.arange(10_000) / 10_000
_decode_utf32 = codecs.utf_32_le_decode if sys.byteorder == "little" else codecs.utf_32_be_decode


def decode_code_points(chars: CharArray) -> str:
    """Return the string of the code points `chars`. Unlike the "utf-32" codec, keep a leading byte order
    mark.
    """
    return _decode_utf32(chars.data, None, True)[0]
