"""Translation of a word graph's hypotheses into a weighted n-best list that is aligned with the source
tokens.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.translation.search import (
    MAX_PHRASE_LENGTH,
    PASS_THROUGH,
    Beams,
    Translator,
    search_translations,
)
from slu_stream.graph.hypotheses import BY_CONFIDENCE
from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arrays import CharArray, IntArray, KeyArray, RecordArray, make_record_dtype
from slu_stream.jit.decorators import as_int, jit_inline, jit_kernel
from slu_stream.text.alphabet import CONTINUATION_FLAG

_MAX_SOURCE_HYPOTHESES = 10
_WORD_BUDGET = 4_000
"""Limit on a turn's word count times its number of translations, so a long turn gets fewer translations."""
_SPACE = ord(" ")
_SCORE_SCALE = 0.5
"""Factor on the translation scores before the softmax. Below 1, it flattens the weights."""

_OUTPUT_WORD = make_record_dtype(word=np.int32, first=np.int32, last=np.int32, translation=np.int32)
"""A target word index or PASS_THROUGH, its first and last source token, and the index of its translation."""


class TranslatedNBest(NamedTuple):
    """An n-best list of translations, encoded for `Turn.set_encoded_hypotheses`."""

    chars: CharArray
    """The concatenated translations, after one leading character that is skipped."""
    metadata: RecordArray
    """BY_CONFIDENCE, then the length of each translation, then the weight of each."""
    source_tokens: IntArray
    """[character, first or last]: the indices of the source tokens that the character's word translates."""


@jit_kernel
def list_hypotheses(graph: WordGraph) -> IntArray:
    """Return a row per hypothesis: its start and stop token indices, and the first node of its segment."""
    hypotheses, hypothesis_count = np.empty((len(graph.tokens), 3), np.int32), 0
    for token_index, token in enumerate(graph.tokens):
        if token.position == 0:
            hypotheses[hypothesis_count, 0] = token_index
            hypotheses[hypothesis_count, 2] = graph.arcs[token.arc].source
            hypothesis_count += 1
        hypotheses[hypothesis_count - 1, 1] = token_index + 1
    return hypotheses[:hypothesis_count]


@jit_kernel
def translate_graph(translator: Translator, graph: WordGraph) -> TranslatedNBest:
    """Translate the top hypotheses of the last segment, each prefixed with the best hypothesis of every
    earlier segment.

    The translation count is divided equally among them, and each one's weight among its translations.
    """
    hypotheses, prefix_length, last_segment_start = list_hypotheses(graph), 0, 0
    token_indices, keys = np.empty(len(graph.tokens), np.int32), np.empty(len(graph.tokens), np.int64)
    for row in range(1, len(hypotheses)):
        if hypotheses[row, 2] != hypotheses[last_segment_start, 2]:
            prefix_length = _append_hypothesis(
                graph, hypotheses[last_segment_start], token_indices, keys, as_int(prefix_length)
            )
            last_segment_start = row
    max_translations = max(_WORD_BUDGET // graph.word_count, 1)
    hypothesis_count = min(len(hypotheses) - last_segment_start, _MAX_SOURCE_HYPOTHESES, max_translations)
    translations_per_hypothesis = max(
        min(translator.translation_count, max_translations) // hypothesis_count, 1
    )

    words = np.empty(
        hypothesis_count * translations_per_hypothesis * graph.word_count * MAX_PHRASE_LENGTH, _OUTPUT_WORD
    )
    weights = np.empty(hypothesis_count * translations_per_hypothesis)
    word_count = as_int(0)
    translation_count = as_int(0)
    for row in hypotheses[last_segment_start : last_segment_start + hypothesis_count]:
        length = _append_hypothesis(graph, row, token_indices, keys, as_int(prefix_length))
        beams = search_translations(translator, keys[:length], translations_per_hypothesis)
        rank_count, total = min(beams.counts[length], translations_per_hypothesis), 0.0
        for rank in range(rank_count):
            weights[translation_count + rank] = (
                np.exp(_SCORE_SCALE * (beams.entries[length, rank].score - beams.entries[length, 0].score))
                + 1e-6
            )
            total += weights[translation_count + rank]
        for rank in range(rank_count):
            weights[translation_count] *= graph.tokens[row[0]].weight / total
            word_count = _append_translation(
                translator, beams, rank, token_indices[:length], words, word_count, translation_count
            )
            translation_count = translation_count + 1
    return _encode_translations(translator, graph, words[:word_count], weights[:translation_count])


@jit_inline
def _append_hypothesis(
    graph: WordGraph, hypothesis: IntArray, token_indices: IntArray, keys: KeyArray, length: int
) -> int:
    """Write the hypothesis's token indices and keys from index `length` on, and return the new length."""
    for token_index in range(hypothesis[0], hypothesis[1]):
        token_indices[length], keys[length] = token_index, graph.tokens[token_index].key
        length += 1
    return length


@jit_inline
def _append_translation(
    translator: Translator,
    beams: Beams,
    rank: int,
    token_indices: IntArray,
    words: RecordArray,
    word_count: int,
    translation_index: int,
) -> int:
    """Trace the translation of rank `rank` back, append its words to `words` in reverse order, and return the
    new word count.
    """
    stop = len(token_indices)
    while stop:
        entry = beams.entries[stop, rank]
        if entry.option == PASS_THROUGH:
            word = words[word_count]
            word.word, word.translation = PASS_THROUGH, translation_index
            word.first = word.last = token_indices[entry.start]
            word_count += 1
        else:
            option = translator.phrases.entries[entry.option]
            for word_index in range(option.stop - 1, option.first - 1, -1):
                aligned_word, word = translator.aligned_words[word_index], words[word_count]
                word.word, word.translation = aligned_word.word, translation_index
                word.first = token_indices[min(entry.start + max(aligned_word.first, 0), stop - 1)]
                word.last = token_indices[min(entry.start + max(aligned_word.last, 0), stop - 1)]
                word_count += 1
        stop, rank = entry.start, entry.previous_rank
    return word_count


@jit_kernel
def _encode_translations(
    translator: Translator, graph: WordGraph, words: RecordArray, weights: RecordArray
) -> TranslatedNBest:
    """Encode the translations with a space after each word. `words` has each translation in reverse order."""
    metadata, size = np.zeros(1 + 2 * len(weights)), 1
    metadata[0] = BY_CONFIDENCE
    for word in words:
        length = len(_get_word_chars(translator, graph, word)) + 1
        metadata[1 + word.translation] += length
        size += length
    chars, source_tokens = np.zeros(size, np.uint32), np.zeros((size, 2), np.int32)
    ends, end = np.empty(len(weights), np.int64), 1
    for translation_index, weight in enumerate(weights):
        metadata[1 + len(weights) + translation_index] = weight
        ends[translation_index] = end = end + int(metadata[1 + translation_index])
    for word in words:
        word_chars = _get_word_chars(translator, graph, word)
        ends[word.translation] = start = ends[word.translation] - len(word_chars) - 1
        for offset in range(len(word_chars) + 1):
            chars[start + offset] = (
                word_chars[offset] & ~CONTINUATION_FLAG if offset < len(word_chars) else _SPACE
            )
            source_tokens[start + offset, 0], source_tokens[start + offset, 1] = word.first, word.last
    return TranslatedNBest(chars, metadata, source_tokens[1:])


@jit_kernel
def _get_word_chars(translator: Translator, graph: WordGraph, word: RecordArray) -> CharArray:
    """Return the characters of an output word; for a passed-through word, those of its source token."""
    if word["word"] == PASS_THROUGH:
        return graph.chars[graph.tokens[word["first"]].start : graph.tokens[word["first"]].end]
    starts = translator.target.starts
    return translator.target.chars[starts[word["word"]] : starts[word["word"] + 1]]
