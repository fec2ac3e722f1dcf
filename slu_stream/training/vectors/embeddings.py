"""Word vectors, indexed by the feature keys of the CRF decoder's intent classifier."""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from slu_stream.decoders.crf.bag import BIGRAM, SKIP_BIGRAM, WORD, hash_pair_feature
from slu_stream.jit.arrays import FloatArray, IntArray, KeyArray
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.labelling import LabelledTurn
from slu_stream.training.vectors.words import MAX_VOCABULARY_SIZE, WordVectors

_KIND_BY_LENGTH = {1: WORD, 2: BIGRAM, 3: SKIP_BIGRAM}
"""The feature kind of a word, by its token count. Where tokens are characters, a word of two is a bigram, and
one of three is a skip-gram of its first and last.
"""
_LETTERS = re.compile(r"[^\W\d_]+")
_CAMEL_CASE_BOUNDARY = re.compile(r"(?<=[a-zß-ÿ])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


class WordEmbeddings(NamedTuple):
    """Parallel arrays of words, their bag-of-words feature keys and kinds, and their vectors; the most
    frequent words first.
    """

    words: list[str]
    keys: KeyArray
    kinds: IntArray
    vectors: FloatArray
    intent_vectors: dict[str, FloatArray]
    """The vector of each intent's name, which serves as one more example: "alarm_set"."""
    vector_weight: float = 1.0
    """Scales the vectors' influence when there are few examples."""


EMPTY_EMBEDDINGS = WordEmbeddings(
    [], np.empty(0, np.int64), np.empty(0, np.int32), np.empty((0, 0), np.float32), {}
)


def build_word_embeddings(
    word_vectors: WordVectors, turns: list[LabelledTurn], tokeniser: Tokeniser
) -> WordEmbeddings:
    """Return embeddings for the language's common words, the words of `turns`, and their intents' names."""
    word_counts = Counter(word.lower() for turn in turns for word in turn.sentence.get_token_texts())
    words_by_intent = {
        intent: split_intent_name(intent) for turn in turns for intent in turn.intents if intent
    }
    example_words = [word for word, _ in word_counts.most_common(MAX_VOCABULARY_SIZE)]
    words, vectors = word_vectors.compute_vectors(
        example_words + [part for parts in words_by_intent.values() for part in parts]
    )
    index_by_word = {word: index for index, word in enumerate(words)}
    intent_vectors = {
        name: vectors[[index_by_word[part] for part in parts]].sum(0)
        for name, parts in words_by_intent.items()
        if parts
    }

    phrases = tokeniser.tokenise_phrases(words).to_tuples()
    features: dict[int, tuple[int, int]] = {}
    for index, tokens in enumerate(phrases):
        kind = _KIND_BY_LENGTH.get(len(tokens))
        if kind == WORD:
            features.setdefault(tokens[0], (index, kind))
        elif kind and not tokeniser.spaced:
            features.setdefault(hash_pair_feature(kind, tokens[0], tokens[-1]), (index, kind))
    word_indices, kinds = np.array(list(features.values()), np.int32).T
    keys = np.fromiter(features, np.int64)
    return WordEmbeddings(
        [words[index] for index in word_indices],
        keys,
        kinds,
        vectors[word_indices],
        intent_vectors,
        word_vectors.vector_weight,
    )


def split_intent_name(intent: str) -> list[str]:
    """Return the lower-case words of a name in snake case or camel case."""
    return [word.lower() for word in _LETTERS.findall(_CAMEL_CASE_BOUNDARY.sub(" ", intent))]
