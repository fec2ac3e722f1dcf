"""Monotone phrase-based beam search for the n best translations of a sentence. Scores are natural logs."""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arrays import (
    CharArray,
    IntArray,
    KeyArray,
    RecordArray,
    check_array,
    check_indices,
    check_model,
    make_record_dtype,
)
from slu_stream.jit.decorators import jit_inline, jit_kernel
from slu_stream.text.bigrams import BOUNDARY_KEY, BigramModel, score_bigram
from slu_stream.text.keys import EMPTY_KEY, SparseRows, SparseTable, combine_hash, get_row_range

MAX_PHRASE_LENGTH = 5
MAX_TRANSLATIONS = 20
LANGUAGE_MODEL_WEIGHT = 0.6
"""The weight of the target language's bigram model, relative to the phrase table."""

PHRASE_OPTION = make_record_dtype(first=np.int32, stop=np.int32, score=np.float32)
"""One translation of a source phrase: `aligned_words[first:stop]`. The score includes its internal bigrams.
"""
ALIGNED_WORD = make_record_dtype(word=np.int32, first=np.int32, last=np.int32)
"""A target word index, and the offsets in the source phrase of the first and last word aligned with it."""
BEAM_ENTRY = make_record_dtype(
    last_key=np.int64,
    digest=np.int64,
    score=np.float32,
    start=np.int32,
    previous_rank=np.int32,
    option=np.int32,
)
"""A partial translation: the entry of rank `previous_rank` in beam `start`, extended by phrase `option`.
`last_key` is its last target word, and `digest` a hash of all its target words.
"""
PASS_THROUGH = -1
"""The option index of a source word that has no translation, and is copied to the output."""

_MAX_WORD_LENGTH = 1000
_MIN_BEAM_WIDTH = 4
_PASS_THROUGH_SCORE = -6.0


class TargetLanguage(NamedTuple):
    """The target vocabulary and bigram model. Word n has the key `keys[n]` and the text `chars[starts[n] :
    starts[n + 1]]`.
    """

    keys: KeyArray
    chars: CharArray
    starts: IntArray
    bigrams: BigramModel


class Translator(NamedTuple):
    """A validated `TranslatorModel`, indexed for the kernels."""

    phrases: SparseTable
    aligned_words: RecordArray
    target: TargetLanguage
    translation_count: int
    unique: bool


class TranslatorModel(NamedTuple):
    """The translator, as it is stored in a model file."""

    phrases: SparseRows
    """By source phrase key: its options, in descending order of score."""
    aligned_words: RecordArray
    target: TargetLanguage
    translation_count: int
    """The target number of translations per turn."""
    unique: bool
    """Whether to keep only the best derivation of each target word sequence."""

    def build_translator(self) -> Translator:
        """Validate the stored arrays, and build their hash indices. Raises ModelError if one is invalid."""
        phrases, (keys, chars, starts, bigrams) = self.phrases.build_table(PHRASE_OPTION), self.target
        check_array(self.aligned_words, ALIGNED_WORD, None)
        check_array(keys, np.int64, None)
        check_array(chars, np.uint32, None)
        check_array(starts, np.int32, len(keys) + 1)
        check_indices(starts, len(chars) + 1)
        check_indices(np.diff(starts), _MAX_WORD_LENGTH + 1)
        check_model(
            ((chars < 0xD800) | ((chars > 0xDFFF) & (chars < 0x110000))).all(),
            "translator.target.chars contains a surrogate or a code point above U+10FFFF",
        )
        check_indices(self.aligned_words["word"], len(keys))
        for field_name in ("first", "stop"):
            check_indices(phrases.entries[field_name], len(self.aligned_words) + 1)
        check_indices(phrases.entries["stop"] - phrases.entries["first"], MAX_PHRASE_LENGTH + 1)
        check_model(
            1 <= self.translation_count <= MAX_TRANSLATIONS,
            f"translator.translation_count is {self.translation_count}, expected 1 to {MAX_TRANSLATIONS}",
        )
        return Translator(
            phrases,
            self.aligned_words,
            self.target._replace(bigrams=bigrams.build_indexes()),
            self.translation_count,
            self.unique,
        )


class Beams(NamedTuple):
    """`entries[n, : counts[n]]` translate the first n source words, in descending order of score."""

    entries: RecordArray
    counts: IntArray


@jit_kernel
def search_translations(translator: Translator, source_keys: KeyArray, translation_count: int) -> Beams:
    """Return the beams for the sentence `source_keys`. The last beam holds its complete translations."""
    beams = Beams(
        np.zeros((len(source_keys) + 1, max(translation_count, _MIN_BEAM_WIDTH)), BEAM_ENTRY),
        np.zeros(len(source_keys) + 1, np.int32),
    )
    beams.entries[0, 0].last_key, beams.entries[0, 0].digest, beams.counts[0] = BOUNDARY_KEY, EMPTY_KEY, 1
    for start in range(len(source_keys)):
        key = EMPTY_KEY
        for stop in range(start + 1, min(start + MAX_PHRASE_LENGTH, len(source_keys)) + 1):
            key = combine_hash(key, source_keys[stop - 1])
            options = get_row_range(translator.phrases, key)
            for option in options:
                _extend_beam(translator, beams, source_keys, start, stop, option)
            if stop == start + 1 and len(options) == 0:
                _extend_beam(translator, beams, source_keys, start, stop, PASS_THROUGH)
    return beams


@jit_inline
def _extend_beam(
    translator: Translator, beams: Beams, source_keys: KeyArray, start: int, stop: int, option_index: int
) -> None:
    """Extend each entry of beam `start` by one phrase option, and insert the results into beam `stop`.

    score(stop) = score(start) + the phrase's score + the weighted bigram across the phrase boundary
    """
    first_key = last_key = source_keys[start]
    score, is_empty = _PASS_THROUGH_SCORE, False
    if option_index != PASS_THROUGH:
        option = translator.phrases.entries[option_index]
        score, is_empty = option.score, option.first == option.stop
        if not is_empty:
            first_key = translator.target.keys[translator.aligned_words[option.first].word]
            last_key = translator.target.keys[translator.aligned_words[option.stop - 1].word]
    entries, bigrams = beams.entries, translator.target.bigrams
    for previous_rank in range(beams.counts[start]):
        previous_entry = entries[start, previous_rank]
        total = previous_entry.score + score
        if beams.counts[stop] == entries.shape[1] and total <= entries[stop, -1].score:
            break
        history_key, digest = previous_entry.last_key if is_empty else last_key, previous_entry.digest
        if not is_empty:
            total += LANGUAGE_MODEL_WEIGHT * score_bigram(bigrams, previous_entry.last_key, first_key)
        if stop == len(source_keys):
            total += LANGUAGE_MODEL_WEIGHT * score_bigram(bigrams, history_key, BOUNDARY_KEY)
        if option_index == PASS_THROUGH:
            digest = combine_hash(digest, first_key)
        else:
            option = translator.phrases.entries[option_index]
            for aligned_word in translator.aligned_words[option.first : option.stop]:
                digest = combine_hash(digest, translator.target.keys[aligned_word.word])
        rank = _reserve_rank(beams, stop, total, digest, translator.unique)
        if rank >= 0:
            entry = entries[stop, rank]
            entry.last_key, entry.digest, entry.score = history_key, digest, total
            entry.start, entry.previous_rank, entry.option = start, previous_rank, option_index


@jit_inline
def _reserve_rank(beams: Beams, stop: int, score: float, digest: int, unique: bool) -> int:
    """Shift the lower-scoring entries of beam `stop` down, and return the rank freed for a new entry.

    Return -1 if the beam is full of entries that score at least `score`, or if `unique` and one with the same
    `digest` does.
    """
    entries, count = beams.entries[stop], beams.counts[stop]
    free_rank = min(count, len(entries) - 1)
    for rank in range(count if unique else 0):
        if entries[rank].digest == digest:
            free_rank = rank
    if free_rank < count and entries[free_rank].score >= score:
        return -1
    beams.counts[stop] = max(count, free_rank + 1)
    while free_rank and entries[free_rank - 1].score < score:
        entries[free_rank] = entries[free_rank - 1]
        free_rank -= 1
    return free_rank
