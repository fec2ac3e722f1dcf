"""Gazetteer matching: finds lexicon phrases along every path of a word graph."""

import numpy as np

from slu_stream.graph.word_graph import WordGraph
from slu_stream.jit.arrays import IntArray, KeyArray, RecordArray, make_record_dtype
from slu_stream.jit.decorators import jit_inline, jit_internal, jit_kernel
from slu_stream.text.keys import EMPTY_KEY, SparseRows, SparseTable, combine_hash, get_row_range

GAZETTEER_ENTRY = make_record_dtype(group=np.int32, value=np.int32)
"""A phrase's group, such as a lexicon, and the index of its value or `NO_VALUE`."""
PREFIX_GROUP = -1
"""The group of an entry that is a proper prefix of some phrase."""
NO_VALUE = -1

MATCH = make_record_dtype(
    key=np.int64,
    group=np.int32,
    value=np.int32,
    first=np.int32,  # index of the first arc
    last=np.int32,  # index of the last arc
    previous=np.int32,  # the prefix match that this one extends, or -1
)


def build_gazetteer(words: KeyArray, starts: IntArray, groups: IntArray, values: IntArray) -> SparseRows:
    """Build a trie, flattened into a table whose keys are those of the phrases and of their prefixes.

    Phrase n is `words[starts[n] : starts[n + 1]]`, and has `groups[n]` and `values[n]`.
    """
    keys = _hash_prefixes(words, starts)
    non_empty = np.diff(starts) > 0
    last_words = starts[1:][non_empty] - 1
    prefix_keys = np.unique(np.delete(keys, last_words))
    entries = np.empty(len(prefix_keys) + len(last_words), GAZETTEER_ENTRY)
    entries[: len(prefix_keys)] = (PREFIX_GROUP, NO_VALUE)
    entries["group"][len(prefix_keys) :] = groups[non_empty]
    entries["value"][len(prefix_keys) :] = values[non_empty]
    row_keys = np.concatenate([prefix_keys, keys[last_words]])
    # Keep one entry per phrase and group. The first wins, as it does in linking.
    _, unique_indices = np.unique(row_keys + entries["group"], return_index=True)
    return SparseRows.group_by_key(row_keys[unique_indices], entries[unique_indices])


def build_empty_gazetteer() -> SparseTable:
    return SparseRows.group_by_key(np.empty(0, np.int64), np.empty(0, GAZETTEER_ENTRY)).build_table(
        GAZETTEER_ENTRY
    )


@jit_kernel
def _hash_prefixes(words: KeyArray, starts: IntArray) -> KeyArray:
    """Return, for each word, the key of its phrase up to and including that word."""
    keys = np.empty(len(words), np.int64)
    for phrase in range(len(starts) - 1):
        key = EMPTY_KEY
        for word_index in range(starts[phrase], starts[phrase + 1]):
            keys[word_index] = key = combine_hash(key, words[word_index])
    return keys


@jit_internal
def match_gazetteer(
    graph: WordGraph,
    arc_keys: KeyArray,
    table: SparseTable,
    matches: RecordArray,
    match_count: int,
    first_match_by_arc: IntArray,
) -> int:
    """Append the matches in `graph` to `matches[:match_count]`, and return the new count.

    Arc a is matched as the word `arc_keys[a]`. Matches that do not fit in `matches` are dropped. Unless
    `table` is empty, `first_match_by_arc[a]` is set to the index at which the matches that end with arc a
    start.
    """
    if len(table.entries) == 0:
        return match_count
    entries, entering = table.entries, graph.arc_offsets
    for arc_index, arc in enumerate(graph.arcs):
        first_match_by_arc[arc_index] = match_count
        first, stop = first_match_by_arc[entering[arc.source]], first_match_by_arc[entering[arc.source + 1]]
        # The extra first iteration is for the phrases that start at this arc.
        for previous in range(first - 1, stop):
            extends = previous >= first
            if extends and matches[previous].group != PREFIX_GROUP:
                continue
            key = combine_hash(matches[previous].key if extends else EMPTY_KEY, arc_keys[arc_index])
            for entry in get_row_range(table, key):
                if match_count < len(matches):
                    added = matches[match_count]
                    added.key, added.group, added.value = (key, entries[entry].group, entries[entry].value)
                    added.first, added.last = (matches[previous].first if extends else arc_index, arc_index)
                    added.previous = previous if extends else -1
                    match_count += 1
    return match_count


@jit_inline
def is_on_path(matches: RecordArray, match_index: int, path_positions: IntArray) -> bool:
    """Return whether every arc of a match is on a path. `path_positions[a]` is negative for an arc off the
    path.
    """
    while match_index >= 0 and path_positions[matches[match_index].last] >= 0:
        match_index = matches[match_index].previous
    return match_index < 0
