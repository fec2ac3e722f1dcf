"""Scoring with a back-off word bigram model, shared by the CRF decoder and the translator."""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arrays import FloatArray, KeyArray, check_array, check_model
from slu_stream.jit.decorators import jit_inline, jit_inline_exported
from slu_stream.text.keys import build_index, combine_hash, look_up_key

BOUNDARY_KEY = 0
"""The word key of the start and of the end of a sentence."""


class BigramModel(NamedTuple):
    """A back-off bigram model, in natural log probabilities.

    `words` and `pairs` are arrays of keys in a model file, and hash indexes after `build_indexes`.
    """

    words: KeyArray
    unigram: FloatArray  # the last entry is for an unknown word
    backoff: FloatArray
    pairs: KeyArray
    bigram: FloatArray
    rescoring_weights: (
        FloatArray  # for combining it with a word graph's weights; see decoders/crf/rescoring.py
    )

    def build_indexes(self) -> BigramModel:
        """Validate the stored arrays, and return a copy that is indexed for look-up."""
        check_array(self.words, np.int64, None)
        check_array(self.pairs, np.int64, None)
        check_array(self.unigram, np.float32, len(self.words) + 1)
        check_array(self.backoff, np.float32, len(self.words) + 1)
        check_array(self.bigram, np.float32, len(self.pairs))
        check_array(self.rescoring_weights, np.float32, 5)
        check_model(
            (np.abs(self.rescoring_weights) < 100).all(),
            f"the rescoring weights must lie between -100 and 100, not {self.rescoring_weights.tolist()}",
        )
        bigram = np.append(self.bigram, np.float32(0))
        return self._replace(words=build_index(self.words), pairs=build_index(self.pairs), bigram=bigram)


@jit_inline
def get_bigram_log_probability(
    model: BigramModel, previous_key: int, previous_index: int, key: int, word_index: int
) -> float:
    """Return log P(word | previous), given each word's key and its index in `model.words` (-1 if unknown)."""
    pair_index = look_up_key(model.pairs, combine_hash(previous_key, key))
    # Load both values, so that the selection is branch-free. An unknown pair (-1) reads the padding entry.
    observed, backed_off = model.bigram[pair_index], model.backoff[previous_index] + model.unigram[word_index]
    return observed if pair_index >= 0 else backed_off  # type: ignore[no-any-return]


@jit_inline_exported
def score_bigram(model: BigramModel, previous_key: int, key: int) -> float:
    """Return log P(word | previous), given only the two word keys."""
    return get_bigram_log_probability(
        model, previous_key, look_up_key(model.words, previous_key), key, look_up_key(model.words, key)
    )
