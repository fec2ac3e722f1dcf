"""The CRF decoder's gazetteers, and matching them along every path of a word graph.

Each match has a group number, which the classifier and the tagger use as a feature. Model files depend on
these numbers, so they must not change.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.graph.word_graph import WordGraph, get_incoming_arcs
from slu_stream.jit.arena import Arena, allocate_array
from slu_stream.jit.arrays import IntArray, KeyArray, RecordArray, check_array
from slu_stream.jit.decorators import as_int, jit_inline, jit_inline_refcounted
from slu_stream.jit.intrinsics import prefetch_element
from slu_stream.lexicon.matching import GAZETTEER_ENTRY, MATCH, NO_VALUE, PREFIX_GROUP, match_gazetteer
from slu_stream.text.keys import (
    EMPTY_KEY,
    SparseRows,
    SparseTable,
    build_index,
    combine_hash,
    get_row_range,
    look_up_key,
    prefetch_key,
)

OOV_GROUP = 1 << 19
"""The group of words that are not in the learned gazetteer. The lexicons' groups are below it."""
DIGITS_GROUP = OOV_GROUP + 1
"""The group of words that end in an ASCII digit."""

_MATCH_CAPACITY_PER_ARC = 24
_ZERO, _NINE = map(ord, "09")


class Homophones(NamedTuple):
    """Chinese only: a gazetteer of the lexicons' entries by pronunciation, and each character's
    pronunciation.

    `character_keys` and `pronunciation_keys` are parallel, of shape [character_count]. In other languages
    they are empty.
    """

    character_keys: KeyArray
    pronunciation_keys: KeyArray
    gazetteer: SparseRows


class StoredGazetteers(NamedTuple):
    """The gazetteers as a model file stores them."""

    lexicon: SparseRows
    """The lexicons' entries, and their head, middle and tail parts."""
    learned: SparseRows
    """The examples' slot phrases, each word's most frequent slot, and word classes such as fillers."""
    homophones: Homophones

    def prepare_for_inference(self) -> GazetteerTables:
        """Validate the arrays and build the hash indexes. Raise `ModelError` if they are malformed."""
        character_keys, pronunciation_keys, phonetic_rows = self.homophones
        check_array(character_keys, np.int64, None)
        check_array(pronunciation_keys, np.int64, len(character_keys))
        lexicon_table = self.lexicon.build_table(GAZETTEER_ENTRY)
        learned_table = self.learned.build_table(GAZETTEER_ENTRY)
        return GazetteerTables(
            lexicon_table,
            learned_table,
            phonetic_rows.build_table(GAZETTEER_ENTRY),
            build_index(character_keys),
            pronunciation_keys,
        )


class GazetteerTables(NamedTuple):
    """`StoredGazetteers` with hash indexes. `character_lookup` gives an index into `pronunciation_keys`."""

    lexicon: SparseTable
    learned: SparseTable
    phonetic: SparseTable
    character_lookup: KeyArray
    pronunciation_keys: KeyArray


@jit_inline_refcounted
def find_gazetteer_matches(
    arena: Arena, gazetteers: GazetteerTables, context_gazetteer: SparseTable, graph: WordGraph
) -> RecordArray:
    """Return the `MATCH` records of all gazetteers on all paths of `graph`, including phrase prefixes.

    Each match comes after the prefix that it extends. Matches beyond the buffer's capacity are dropped.
    """
    matches = allocate_array(arena, _MATCH_CAPACITY_PER_ARC * (len(graph.arcs) + 4), MATCH)
    word_keys = allocate_array(arena, len(graph.arcs), np.int64)
    match_offsets = allocate_array(arena, len(graph.arcs) + 1, np.int32)
    for arc_index, arc in enumerate(graph.arcs):
        word_keys[arc_index] = arc.key
        prefetch_key(gazetteers.learned.key_index, combine_hash(EMPTY_KEY, arc.key))
        for predecessor in get_incoming_arcs(graph.arc_offsets, arc.source):
            prefetch_key(
                gazetteers.learned.key_index,
                combine_hash(combine_hash(EMPTY_KEY, graph.arcs[predecessor].key), arc.key),
            )
    for word_key in word_keys:
        prefetch_element(
            gazetteers.learned.entries,
            get_row_range(gazetteers.learned, combine_hash(EMPTY_KEY, word_key)).start,
        )
    match_count = match_gazetteer(graph, word_keys, context_gazetteer, matches, as_int(0), match_offsets)
    match_count = match_gazetteer(graph, word_keys, gazetteers.lexicon, matches, match_count, match_offsets)
    learned_start = match_count
    match_count = match_gazetteer(graph, word_keys, gazetteers.learned, matches, match_count, match_offsets)
    match_count = _add_oov_and_digit_matches(graph, matches, learned_start, match_count, match_offsets)
    if len(gazetteers.pronunciation_keys):
        for arc_index, word_key in enumerate(word_keys):
            character_index = look_up_key(gazetteers.character_lookup, as_int(word_key))
            word_keys[arc_index] = (
                gazetteers.pronunciation_keys[character_index] if character_index >= 0 else word_key
            )
        match_count = match_gazetteer(
            graph, word_keys, gazetteers.phonetic, matches, match_count, match_offsets
        )
    return matches[:match_count]


@jit_inline
def _add_oov_and_digit_matches(
    graph: WordGraph, matches: RecordArray, learned_start: int, match_count: int, is_in_vocabulary: IntArray
) -> int:
    """Append one-word matches of `DIGITS_GROUP` and `OOV_GROUP`, and return the new match count.

    A word is out of vocabulary if it has no complete one-word match in `matches[learned_start:match_count]`.
    `is_in_vocabulary` is working memory of at least [arc_count].
    """
    for arc_index in range(len(is_in_vocabulary)):
        is_in_vocabulary[arc_index] = 0
    for phrase_match in matches[learned_start:match_count]:
        if phrase_match.group != PREFIX_GROUP and phrase_match.previous < 0:
            is_in_vocabulary[phrase_match.last] = 1
    for arc_index, arc in enumerate(graph.arcs):
        ends_in_digit = _ZERO <= graph.chars[graph.tokens[arc.token].end - 1] <= _NINE
        if (ends_in_digit or not is_in_vocabulary[arc_index]) and match_count < len(matches):
            phrase_match = matches[match_count]
            phrase_match.key = arc.key
            phrase_match.group = DIGITS_GROUP if ends_in_digit else OOV_GROUP
            phrase_match.value = NO_VALUE
            phrase_match.first, phrase_match.last, phrase_match.previous = arc_index, arc_index, -1
            match_count += 1
    return match_count
