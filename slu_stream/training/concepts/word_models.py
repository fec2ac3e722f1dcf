"""Estimation of the concepts' Witten-Bell word bigram models, which back off to a shared background."""

from collections import Counter
from math import log
from typing import NamedTuple

import numpy as np

from slu_stream.decoders.concepts.stored import PAIR_ENTRY, WORD_ENTRY
from slu_stream.jit.arrays import FloatArray
from slu_stream.text.keys import SparseRows, combine_hash
from slu_stream.training.bigrams import WittenBell

_BOUNDARY = 0
"""The key of the start and the end of a phrase."""
_UNKNOWN_WORD_COUNT = 20_000
"""The assumed number of unknown words, which share the background mass that is reserved for them."""
_END_PROBABILITY = 0.1
"""The background probability of the end of a concept."""


class WordModels(NamedTuple):
    """The fields of `ConceptModel` that have the same names."""

    oov_scores: FloatArray
    words: SparseRows
    background: FloatArray
    pairs: SparseRows


def estimate_word_models(phrases: list[list[list[int]]]) -> WordModels:
    """Estimate one language model per element of `phrases`, which is a list of phrases of word keys."""
    counts = Counter(word for model_phrases in phrases for phrase in model_phrases for word in phrase)
    # Counts are damped, because a word that is new to a concept is seldom a high-frequency word.
    damped = {word: count**0.25 for word, count in counts.items()}
    total = (sum(damped.values()) + len(counts)) / (1 - _END_PROBABILITY)
    background = {word: count / total for word, count in damped.items()} | {_BOUNDARY: _END_PROBABILITY}

    oov_scores, words, entries, pair_keys, pairs = [], [], [], [], []
    for model_index, model_phrases in enumerate(phrases):
        model = WittenBell(model_phrases, _BOUNDARY, background.__getitem__)
        oov_scores.append(
            [
                model.background_weight,
                model.background_weight * model.compute_backoff_weight(_BOUNDARY),
                1.0,
                model.compute_unigram_probability(_BOUNDARY),
            ]
        )
        for word in model.counts.keys() - {_BOUNDARY}:
            relative = (
                model.compute_unigram_probability(word) / background[word],
                model.compute_bigram_probability(_BOUNDARY, word) / background[word],
            )
            words.append(word)
            entries.append(
                (
                    model_index,
                    *map(
                        log,
                        (
                            *relative,
                            model.compute_backoff_weight(word),
                            model.compute_bigram_probability(word, _BOUNDARY),
                        ),
                    ),
                )
            )
            for successor in model.successors[word].keys() - {_BOUNDARY}:
                pair_keys.append(combine_hash(word, successor))
                pairs.append(
                    (
                        model_index,
                        log(model.compute_bigram_probability(word, successor) / background[successor]),
                    )
                )

    word_rows = SparseRows.group_by_key(np.array(words, np.int64), np.array(entries, WORD_ENTRY))
    unknown_probability = len(counts) / total / _UNKNOWN_WORD_COUNT
    probabilities = [background[word] for word in word_rows.keys.tolist()] + [unknown_probability]
    pair_rows = SparseRows.group_by_key(np.array(pair_keys, np.int64), np.array(pairs, PAIR_ENTRY))
    return WordModels(
        np.log(np.array(oov_scores, np.float32)),
        word_rows,
        np.log(np.array(probabilities, np.float32)),
        pair_rows,
    )
