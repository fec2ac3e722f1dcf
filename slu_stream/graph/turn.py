"""Incremental construction of a turn's word graph from its n-best lists.

A turn is zero or more committed segments and then one open segment. Each n-best list replaces the open
segment; committed segments are never tokenised or aligned again.

Invariant: an update allocates a new graph, and never modifies the arrays of an earlier one.
"""

from collections.abc import Sequence
from itertools import accumulate
from struct import Struct
from typing import NamedTuple

import numpy as np

from slu_protocol import NBest
from slu_stream.errors import LimitError
from slu_stream.graph.alignment import align_hypotheses
from slu_stream.graph.hypotheses import BY_RANK, MAX_HYPOTHESES, compute_weights, parse_nbest
from slu_stream.graph.word_graph import WordGraph, append_segment, copy_array, create_empty_graph, merge_arcs
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled, open_arena, release_arena
from slu_stream.jit.arrays import CharArray, IntArray, RecordArray
from slu_stream.jit.boxes import Box
from slu_stream.jit.decorators import as_int, compile_for, jit_internal, jit_kernel, jit_nogil
from slu_stream.jit.intrinsics import borrow_arrays
from slu_stream.text.alphabet import CharacterTable
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.text.tokens import TOKEN, copy_prefix_tokens, scan_tokens

MAX_WORDS = 2_000
"""Maximum word count of a turn: the sum, over its segments, of the length of the longest hypothesis."""
MAX_CHARACTERS = 200_000
"""Maximum total character count of all the hypotheses of a turn."""

_TOO_LONG = -1
_PACK_DOUBLES = [Struct(f"{count}d").pack for count in range(2 * MAX_HYPOTHESES + 2)]
"""Element n packs n doubles into bytes."""


class TurnGraphs(NamedTuple):
    """The two word graphs of a turn."""

    committed: WordGraph  # the committed segments
    full: WordGraph  # the committed segments and the open segment


class GraphBuilder:
    """The tokeniser and the compiled graph kernels, shared by all of a model's turns."""

    def __init__(self, tokeniser: Tokeniser) -> None:
        self.tokeniser, self.encode = tokeniser, tokeniser.encode_texts
        self.create_graphs = compile_for(_create_graphs)
        graphs = self.create_graphs()
        self.update_graphs = compile_for(_update_graphs, graphs, tokeniser.character_table, b"", b"")
        self.reset_graphs = compile_for(_reset_graphs, graphs, False)


class Turn:
    """The hypotheses of one turn, as a word graph. A rejected n-best list leaves it unchanged."""

    __slots__ = (
        "_builder",
        "_committed_texts",
        "_committed_word_count",
        "_open_texts",
        "best_text",
        "graphs",
        "word_count",
    )

    def __init__(self, builder: GraphBuilder) -> None:
        self._builder = builder
        self.graphs = builder.create_graphs()
        self.word_count = self._committed_word_count = 0
        self.best_text = ""
        self._committed_texts: tuple[Sequence[str], ...] = ()
        self._open_texts: Sequence[str] = ()

    def set_hypotheses(self, nbest: NBest) -> None:
        """Replace the open segment with `nbest`.

        Raises InputError if `nbest` is malformed, and LimitError if the turn would exceed a limit.
        """
        builder = self._builder
        parsed = parse_nbest(nbest)
        texts = parsed.texts
        if self._committed_word_count:
            texts = [
                " " + text if _needs_leading_space(text, builder.tokeniser.spaced) else text for text in texts
            ]
        if len(texts) == 1:
            metadata, character_count = b"", len(texts[0])
        else:
            lengths = list(map(len, texts))
            doubles = parsed.weighting, *lengths, *parsed.values
            metadata, character_count = _PACK_DOUBLES[len(doubles)](*doubles), sum(lengths)
        word_count = (
            builder.update_graphs(
                self.graphs, builder.tokeniser.character_table, builder.encode(texts), metadata
            )
            if character_count <= MAX_CHARACTERS
            else _TOO_LONG
        )
        if word_count == _TOO_LONG:
            raise LimitError(
                f"the turn is too long: the limits are {MAX_WORDS:,} words, "
                f"and {MAX_CHARACTERS:,} characters in all its hypotheses together"
            )
        self.word_count, self.best_text, self._open_texts = word_count, texts[0], texts

    def list_hypotheses(self, max_count: int) -> list[str]:
        """Return texts of the whole turn, best first. The nth has each segment's nth hypothesis, or its
        best.
        """
        if not self._committed_texts:
            return list(self._open_texts[:max_count])
        segments = [*self._committed_texts, self._open_texts or [""]]
        return [
            "".join(texts[rank] if rank < len(texts) else texts[0] for texts in segments)
            for rank in range(min(max(map(len, segments)), max_count))
        ]

    def list_segment_offsets(self) -> list[int]:
        """Return where each segment after the first starts, in the first of `list_hypotheses`."""
        lengths = [len(texts[0]) for texts in self._committed_texts]
        return list(accumulate(lengths if self.word_count > self._committed_word_count else lengths[:-1]))

    def set_encoded_hypotheses(self, encoded: bytes, metadata: bytes) -> None:
        """Replace the open segment with a list that the pipeline generated, encoded as for `_update_graphs`.

        If the list exceeds a limit, `word_count` becomes 0 and no error is raised.
        """
        self.word_count = max(
            self._builder.update_graphs(
                self.graphs, self._builder.tokeniser.character_table, encoded, metadata
            ),
            0,
        )

    def commit_segment(self) -> None:
        """Commit the open segment, so that the next n-best list starts a new one."""
        self._builder.reset_graphs(self.graphs, True)
        if self.word_count > self._committed_word_count:
            self._committed_texts += (self._open_texts,)
        self._committed_word_count, self._open_texts = self.word_count, ()

    def clear_segments(self) -> None:
        self._builder.reset_graphs(self.graphs, False)
        self.word_count = self._committed_word_count = 0
        self.best_text, self._committed_texts, self._open_texts = "", (), ()


def _needs_leading_space(text: str, spaced: bool) -> bool:
    """Return whether `text` needs a space to separate it from the committed segments."""
    return (spaced or text[:1].isascii()) and not text[:1].isspace()


@jit_kernel
def _create_graphs() -> Box[TurnGraphs]:
    graph = create_empty_graph()
    return Box(TurnGraphs(graph, graph))


@jit_kernel
def _reset_graphs(graphs: Box[TurnGraphs], keep_segments: bool) -> None:
    """Set both graphs to the current full graph if `keep_segments`, else to the empty graph."""
    graph = graphs.content.full if keep_segments else create_empty_graph()
    graphs.content = TurnGraphs(graph, graph)


@jit_nogil
def _update_graphs(
    graphs: Box[TurnGraphs], alphabet: Box[CharacterTable], encoded: bytes, metadata: bytes
) -> int:
    """Rebuild the full graph with a new open segment. Return the turn's word count, or `_TOO_LONG`.

    `encoded` is the concatenated texts in UTF-32, after one leading character that is skipped. `metadata` is
    empty for a single text. Otherwise it holds doubles: the weighting mode, the length of each text, and the
    scores or confidences, if any.
    """
    committed, previous = borrow_arrays(graphs.content)
    new_chars = borrow_arrays(np.frombuffer(encoded, np.uint32))[1:]
    if len(committed.chars) + len(new_chars) > MAX_CHARACTERS:
        return _TOO_LONG
    arena, first_token = open_arena(), len(committed.tokens)
    chars = np.empty(len(committed.chars) + len(new_chars), np.uint32)
    copy_array(chars, committed.chars)
    copy_array(chars[len(committed.chars) :], new_chars)
    segment = _tokenise_segment(
        arena,
        borrow_arrays(alphabet.content),
        chars,
        len(committed.chars),
        borrow_arrays(np.frombuffer(metadata, np.float64)),
        (previous.tokens[first_token:], previous.chars),
    )
    word_count = committed.word_count + segment.max_word_count
    if segment.max_word_count == 0:
        graphs.content = TurnGraphs(graphs.content.committed, graphs.content.committed)
    elif word_count <= MAX_WORDS:
        column_count = align_hypotheses(arena, segment.tokens, segment.hypothesis_offsets)
        tokens = np.empty(first_token + len(segment.tokens), TOKEN)
        copy_array(tokens, committed.tokens)
        copy_array(tokens[first_token:], segment.tokens)
        full = append_segment(
            committed, chars, tokens, merge_arcs(arena, tokens, first_token, column_count), word_count
        )
        graphs.content = TurnGraphs(graphs.content.committed, full)
    release_arena(arena)
    return word_count if word_count <= MAX_WORDS else _TOO_LONG


class _TokenisedSegment(NamedTuple):
    tokens: RecordArray
    hypothesis_offsets: IntArray  # the first token of each hypothesis, and finally the token count
    max_word_count: int


@jit_internal
def _tokenise_segment(
    arena: Arena,
    alphabet: CharacterTable,
    chars: CharArray,
    start: int,
    metadata: RecordArray,
    previous_segment: tuple[RecordArray, CharArray],
) -> _TokenisedSegment:
    """Tokenise the hypotheses in `chars[start:]`, and set each token's weight to that of its hypothesis.

    The best hypothesis reuses the tokens of the prefix that it shares with the best of `previous_segment`;
    the others reuse those of the new best. If the best hypothesis has no words, the segment is empty.
    """
    weighting = int(metadata[0]) if len(metadata) else BY_RANK
    hypothesis_count = max(len(metadata) - 1 if weighting == BY_RANK else len(metadata) // 2, 1)
    weights = allocate_array(arena, hypothesis_count, np.float64)
    compute_weights(weights, weighting, metadata[1 + hypothesis_count :])

    (reference_tokens, reference_chars), stop = previous_segment, 1
    while stop < len(reference_tokens) and reference_tokens[stop].position:
        stop += 1
    reference_tokens = reference_tokens[:stop]

    tokens = allocate_array(arena, len(chars) - start, TOKEN)
    hypothesis_offsets = allocate_filled(arena, hypothesis_count + 1, 0, np.int32)
    token_count = max_word_count = as_int(0)
    for hypothesis_index in range(hypothesis_count):
        first_token = token_count
        end = start + int(metadata[1 + hypothesis_index]) if len(metadata) else len(chars)
        token_count = first_token + copy_prefix_tokens(
            reference_tokens, reference_chars, chars, start, end, tokens[first_token:]
        )
        hypothesis_offsets[hypothesis_index + 1] = token_count = scan_tokens(
            alphabet, chars, start, end, tokens, first_token, token_count
        )
        for token_index in range(first_token, token_count):
            tokens[token_index].weight = weights[hypothesis_index]
        if token_count == 0:
            break
        reference_tokens = tokens[: hypothesis_offsets[1]]
        reference_chars = chars
        start = end
        max_word_count = max(max_word_count, token_count - first_token)
    return _TokenisedSegment(tokens[:token_count], hypothesis_offsets, max_word_count)
