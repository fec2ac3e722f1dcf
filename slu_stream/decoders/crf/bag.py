"""The classifier's input: a bag of features with their expected counts over all paths of the word graph.

Model files store feature keys, so the feature kinds and the way that they are hashed must never change.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.crf.rescoring import GraphPosteriors, get_arc_key, get_source_node
from slu_stream.graph.word_graph import WordGraph, get_incoming_arcs
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import CharArray, FloatArray, IntArray, KeyArray, RecordArray
from slu_stream.jit.decorators import jit_inline, jit_inline_exported, jit_internal
from slu_stream.lexicon.matching import NO_VALUE, PREFIX_GROUP
from slu_stream.text.alphabet import CharacterTable, write_folded_word
from slu_stream.text.bigrams import BOUNDARY_KEY
from slu_stream.text.keys import combine_hash, look_up_key

WORD, CHAR_NGRAM, BIGRAM, SKIP_BIGRAM, GROUP, WORD_BEFORE_GROUP, CONTEXT = range(7)
"""Feature kinds. `WORD` and `CONTEXT` features keep their keys; the others hash their kind into the key."""

_MIN_EXPECTED_COUNT = 0.004
"""An occurrence of a feature with a lower posterior is dropped."""
_MAX_WORD_CHARS = 24
_MIN_NGRAM_CHARS, _MAX_NGRAM_CHARS = 3, 5


class FeatureBag(NamedTuple):
    """Distinct features in insertion order. `keys`, `counts` and `kinds` are all [capacity]."""

    keys: KeyArray
    counts: FloatArray
    kinds: IntArray
    hash_table: IntArray
    """[2^k + 1] Linear-probing buckets that hold a feature's index + 1, or 0. The last cell is the bag's
    size.
    """


@jit_inline
def allocate_bag(arena: Arena, capacity: int) -> FeatureBag:
    """Return an empty bag in `arena` for up to `capacity` distinct features."""
    bucket_count = 64
    while bucket_count < 2 * capacity:
        bucket_count *= 2
    return FeatureBag(
        allocate_array(arena, capacity, np.int64),
        allocate_array(arena, capacity, np.float32),
        allocate_array(arena, capacity, np.int32),
        allocate_filled(arena, bucket_count + 1, 0, np.int32),
    )


@jit_inline
def get_bag_size(bag: FeatureBag) -> int:
    return bag.hash_table[-1]  # type: ignore[no-any-return]


@jit_inline
def _add_feature(bag: FeatureBag, kind: int, key: int, count: float) -> None:
    """Add `count` to the feature `key`. A new feature is dropped if the bag is full."""
    keys, counts, kinds, hash_table = bag
    mask = len(hash_table) - 2
    bucket = key & mask
    while hash_table[bucket] and keys[hash_table[bucket] - 1] != key:
        bucket = (bucket + 1) & mask
    if hash_table[bucket]:
        counts[hash_table[bucket] - 1] += count
    elif hash_table[-1] < len(keys):
        size = hash_table[-1]
        keys[size], counts[size], kinds[size] = key, count, kind
        hash_table[bucket] = hash_table[-1] = size + 1


@jit_inline_exported
def hash_pair_feature(kind: int, left: int, right: int) -> int:
    """Return the key of the feature of `kind` that has the operands `left` and `right`."""
    return combine_hash(combine_hash(kind, left), right)


@jit_inline
def _add_pair_feature(bag: FeatureBag, kind: int, left: int, right: int, count: float) -> None:
    if count >= _MIN_EXPECTED_COUNT:
        _add_feature(bag, kind, hash_pair_feature(kind, left, right), count)


@jit_internal
def extract_bag_features(
    arena: Arena,
    graph: WordGraph,
    posterior: GraphPosteriors,
    matches: RecordArray,
    match_posteriors: FloatArray,
    context_keys: KeyArray,
) -> FeatureBag:
    """Return the bag of word, gazetteer and context features of `graph`, without character n-grams.

    `match_posteriors` is [match_count]. Each of `context_keys` gets a count of 1.
    """
    bag = allocate_bag(arena, 100 + 30 * len(graph.arcs) + len(context_keys))
    _add_word_features(bag, graph, posterior)
    _add_match_features(bag, graph, posterior, matches, match_posteriors)
    for key in context_keys:
        _add_feature(bag, CONTEXT, key, 1.0)
    return bag


@jit_inline
def _add_word_features(bag: FeatureBag, graph: WordGraph, posterior: GraphPosteriors) -> None:
    """Add words, bigrams and skip bigrams (one word apart). The turn's boundaries count as words in the
    pairs.
    """
    predecessor_posteriors, link_offsets = posterior.predecessor_posteriors, posterior.link_offsets
    for arc_index, arc_posterior in enumerate(posterior.arc_posteriors):
        if arc_posterior < _MIN_EXPECTED_COUNT:
            continue
        key = get_arc_key(graph, arc_index)
        predecessors = get_incoming_arcs(graph.arc_offsets, get_source_node(graph, arc_index))
        if key != BOUNDARY_KEY:
            _add_feature(bag, WORD, key, arc_posterior)
        if len(predecessors) == 0:
            _add_pair_feature(bag, BIGRAM, BOUNDARY_KEY, key, arc_posterior)
        for middle_arc in predecessors:
            bigram_posterior = arc_posterior * predecessor_posteriors[link_offsets[arc_index] + middle_arc]
            if bigram_posterior < _MIN_EXPECTED_COUNT:
                continue
            _add_pair_feature(bag, BIGRAM, graph.arcs[middle_arc].key, key, bigram_posterior)
            second_predecessors = get_incoming_arcs(graph.arc_offsets, graph.arcs[middle_arc].source)
            if len(second_predecessors) == 0:
                _add_pair_feature(bag, SKIP_BIGRAM, BOUNDARY_KEY, key, bigram_posterior)
            for first_arc in second_predecessors:
                _add_pair_feature(
                    bag,
                    SKIP_BIGRAM,
                    graph.arcs[first_arc].key,
                    key,
                    bigram_posterior * predecessor_posteriors[link_offsets[middle_arc] + first_arc],
                )


@jit_inline
def _add_match_features(
    bag: FeatureBag,
    graph: WordGraph,
    posterior: GraphPosteriors,
    matches: RecordArray,
    match_posteriors: FloatArray,
) -> None:
    """Add each complete match's gazetteer group, so that what is learnt of one entry generalises to its
    group.

    A match that has a value also adds the group paired with that value, and with each preceding word.
    """
    for match_index, phrase_match in enumerate(matches):
        if phrase_match.group == PREFIX_GROUP or match_posteriors[match_index] < _MIN_EXPECTED_COUNT:
            continue
        _add_pair_feature(bag, GROUP, phrase_match.group, NO_VALUE, match_posteriors[match_index])
        if phrase_match.value != NO_VALUE:
            _add_pair_feature(
                bag, GROUP, phrase_match.group, phrase_match.value, match_posteriors[match_index]
            )
            for predecessor in get_incoming_arcs(graph.arc_offsets, graph.arcs[phrase_match.first].source):
                joint_posterior = (
                    match_posteriors[match_index]
                    * posterior.predecessor_posteriors[
                        posterior.link_offsets[phrase_match.first] + predecessor
                    ]
                )
                _add_pair_feature(
                    bag, WORD_BEFORE_GROUP, graph.arcs[predecessor].key, phrase_match.group, joint_posterior
                )


@jit_inline
def add_unknown_word_ngrams(
    arena: Arena,
    bag: FeatureBag,
    feature_lookup: KeyArray,
    alphabet: CharacterTable,
    graph: WordGraph,
    arc_posteriors: FloatArray,
) -> None:
    """Add the character n-grams of each word that is not in `feature_lookup`, counted by its arc's posterior.

    A known word needs none: training folds the weights of its n-grams into its own row.
    """
    for arc_index, arc in enumerate(graph.arcs):
        if arc_posteriors[arc_index] >= _MIN_EXPECTED_COUNT and look_up_key(feature_lookup, arc.key) < 0:
            token = graph.tokens[arc.token]
            add_char_ngrams(
                arena, bag, alphabet, graph.chars, token.start, token.end, arc_posteriors[arc_index]
            )


@jit_internal
def add_char_ngrams(
    arena: Arena,
    bag: FeatureBag,
    alphabet: CharacterTable,
    chars: CharArray,
    start: int,
    end: int,
    count: float,
) -> None:
    """Add `count` to each character n-gram of the case-folded word `chars[start:end]`.

    The word is padded with a 0 at each end. A word of one character has no n-grams.
    """
    padded_chars = allocate_filled(arena, _MAX_WORD_CHARS + 2, 0, np.uint32)
    length = 1
    # Drop combining accents, which are where inflections and related languages differ most.
    for char_index in range(write_folded_word(padded_chars[1:-1], alphabet, chars, start, end)):
        if not 0x300 <= padded_chars[char_index + 1] <= 0x36F:
            padded_chars[length], length = padded_chars[char_index + 1], length + 1
    padded_chars[length], length = 0, length + 1
    for ngram_start in range(length - _MIN_NGRAM_CHARS + 1 if length > 3 else 0):
        key = CHAR_NGRAM
        for char_index in range(ngram_start, min(ngram_start + _MAX_NGRAM_CHARS, length)):
            key = combine_hash(key, padded_chars[char_index])
            if char_index - ngram_start + 1 >= _MIN_NGRAM_CHARS:
                _add_feature(bag, CHAR_NGRAM, key, count)
