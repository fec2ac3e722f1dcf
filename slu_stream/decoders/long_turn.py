"""Incremental decoding of a long turn's partials, at a cost that hardly grows with the turn's length.

A few new words seldom change the meaning of sixty committed ones. So only the turn's tail is decoded,
restricted to the committed intents, and its spans are spliced onto the committed decoding. This is an
approximation: commits and finals decode the whole turn.
"""

import msgspec

from slu_protocol import NBest
from slu_stream.context import DialogueContext
from slu_stream.decoders.interface import Decoder
from slu_stream.frames.labels import Decoding, Label, LabelledSpan
from slu_stream.frames.spans import copy_frame
from slu_stream.graph.turn import GraphBuilder, Turn

LONG_TURN_MIN_WORDS = 64
"""The number of committed words from which partials are decoded incrementally."""
_MAX_NEW_WORD_RATIO = 1 / 8
"""The highest ratio of uncommitted to committed words for which only the tail is decoded."""
_RELABELLED_WORD_COUNT, _CONTEXT_WORD_COUNT = 3, 5
"""The numbers of committed words in the tail: the last ones, whose labels may change, and those before them,
which are only left context.
"""


class LongTurnDecoder:
    """Decodes the partials of one open segment. Build it just after a commit; it is valid for one context.

    `tail_turn` holds the last committed words and then the open segment; `_prefix_text` is the text before
    it. Spans come from the committed decoding before `_splice_offset`, a character offset into the whole text
    that never splits a committed slot, and from the tail's decoding after it.
    """

    def __init__(
        self,
        turn: Turn,
        context: DialogueContext,
        decoder: Decoder,
        builder: GraphBuilder,
        labels: list[Label],
        all_intents: frozenset[str],
    ) -> None:
        self._decoder, self._labels = decoder, labels
        self._max_word_count = turn.word_count * (1 + _MAX_NEW_WORD_RATIO)
        decoding = decoder.decode_turn(turn, context)
        text, spans, self._committed_frames = decoding.text, decoding.spans, decoding.frames
        committed_intents = {frame.intent for frame in self._committed_frames}
        committed_intents |= {act.intent for span in spans for act in labels[span.label_index].opened_acts}
        self._excluded_intents = all_intents - committed_intents if committed_intents else None
        self._is_rejected = not spans

        token_starts = builder.tokeniser.tokenise_text(text)[1]
        self._splice_offset = token_starts[max(len(token_starts) - _RELABELLED_WORD_COUNT, 0)]
        for span in spans:
            if span.start < self._splice_offset < span.end and labels[span.label_index].slot is not None:
                self._splice_offset = span.start
        tail_offset = token_starts[
            max(sum(start < self._splice_offset for start in token_starts) - _CONTEXT_WORD_COUNT, 0)
        ]
        self._prefix_text = text[:tail_offset]
        self._committed_spans = [span for span in spans if span.start < self._splice_offset]
        self.tail_turn = Turn(builder)
        self.tail_turn.set_hypotheses(text[tail_offset:])
        self.tail_turn.commit_segment()

    def set_hypotheses(self, nbest: NBest, turn: Turn) -> bool:
        """Set the tail's open segment to `nbest`, which must already be set on the whole `turn`.

        Return False, and change nothing, if `turn` has too many new words for incremental decoding.
        """
        is_under_limit = turn.word_count <= self._max_word_count
        if is_under_limit:
            self.tail_turn.set_hypotheses(nbest)
        return is_under_limit

    def decode_tail(self, context: DialogueContext) -> Decoding | None:
        """Return the whole turn's decoding from its tail, or None if the spans cannot be spliced.

        If the committed decoding has no spans (it was rejected), the result has no spans and no frames.
        """
        tail = self._decoder.decode_turn(self.tail_turn, context, self._excluded_intents)
        text, tail_offset = self._prefix_text + tail.text, len(self._prefix_text)
        if self._is_rejected:
            return Decoding(text, [], [])
        for span in tail.spans:
            span.start += tail_offset
            span.end += tail_offset
        spans = self._splice_spans([span for span in tail.spans if span.end > self._splice_offset])
        return None if spans is None else Decoding(text, spans, list(map(copy_frame, self._committed_frames)))

    def _splice_spans(self, tail_spans: list[LabelledSpan]) -> list[LabelledSpan] | None:
        """Return the committed spans followed by `tail_spans`, or None if they conflict at the splice offset.

        A tail span that crosses the offset is merged with the last committed span, if both have the same
        label and it is not a slot.
        """
        if not (tail_spans and self._committed_spans):
            return None
        last_committed, first_tail = self._committed_spans[-1], tail_spans[0]
        if first_tail.start >= self._splice_offset:
            return self._committed_spans + tail_spans if last_committed.end <= self._splice_offset else None
        label_index = last_committed.label_index
        if first_tail.label_index != label_index or self._labels[label_index].slot is not None:
            return None
        merged = msgspec.structs.replace(last_committed, end=first_tail.end)
        return [*self._committed_spans[:-1], merged, *tail_spans[1:]]
