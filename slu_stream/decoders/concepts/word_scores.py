"""Look-up of the language models' scores for a graph's words and bigrams, done once for all families."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from slu_stream.decoders.concepts.stored import PAIR_ENTRY, WORD_ENTRY, ConceptModel
from slu_stream.graph.word_graph import WordGraph, get_incoming_arcs
from slu_stream.jit.arena import Arena, allocate_array
from slu_stream.jit.arrays import (
    FloatArray,
    IntArray,
    KeyArray,
    RecordArray,
    check_array,
    check_indices,
    make_record_dtype,
)
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.jit.intrinsics import prefetch_element
from slu_stream.jit.simd import Record
from slu_stream.text.keys import SparseTable, combine_hash, look_up_key, prefetch_key

_WORD = make_record_dtype(word_class=np.int32, background=np.float32)
_SCORED_ARC = make_record_dtype(
    word_class=np.uint32,
    base_score=np.float32,  # the part of the arc's score that is the same for all concepts
    first_pair=np.uint32,
    pairs_stop=np.uint32,
)
_ARC_PAIR = make_record_dtype(previous_arc=np.uint32, first_entry=np.uint32, entries_stop=np.uint32)


class WordTables(NamedTuple):
    """The indexed language models. Words that have identical scores in every model form one word class, so a
    large lexicon has few classes.
    """

    lookup: KeyArray
    words: RecordArray  # by index in `lookup`, and finally the unknown word
    score_rows: IntArray  # [word class, model]: a row of `scores`
    scores: FloatArray  # [row, UNIGRAM or FIRST or BACKOFF or LAST]
    pairs: SparseTable
    graph_weight: np.float32


class GraphScores(NamedTuple):
    """The look-ups for one graph. `arcs` is parallel to the graph's arcs."""

    arcs: RecordArray
    pairs: RecordArray
    """The pairs of consecutive arcs whose bigram some model has seen, grouped by the second arc."""


def build_word_tables(model: ConceptModel) -> WordTables:
    """Validate and index the model's sparse word and bigram tables, and group its words into classes."""
    (lookup, starts, entries) = model.words.build_table(WORD_ENTRY)
    pairs = model.pairs.build_table(PAIR_ENTRY)
    model_count = len(model.oov_scores)
    check_array(model.background, np.float32, len(starts))
    check_indices(entries["model"], model_count)
    check_indices(pairs.entries["model"], model_count)

    rows = [entries[start:stop].tobytes() for start, stop in pairwise(starts.tolist())] + [b""]
    word_classes = {row: word_class for word_class, row in enumerate(dict.fromkeys(rows))}
    words = np.empty(len(rows), _WORD)
    words["word_class"], words["background"] = [word_classes[row] for row in rows], model.background

    class_entries = np.frombuffer(b"".join(word_classes), WORD_ENTRY)
    entry_classes = np.repeat(
        np.arange(len(word_classes)), [len(row) // WORD_ENTRY.itemsize for row in word_classes]
    )
    score_rows = np.tile(np.arange(model_count, dtype=np.int32), (len(word_classes), 1))
    score_rows[entry_classes, class_entries["model"]] = model_count + np.arange(len(class_entries))
    seen_scores = np.stack([class_entries[column] for column in ("unigram", "first", "backoff", "last")], 1)
    scores = np.concatenate([model.oov_scores, seen_scores])
    return WordTables(lookup, words, score_rows, scores, pairs, np.float32(model.graph_weight))


@jit_internal
def look_up_graph_scores(arena: Arena, word_tables: WordTables, graph: WordGraph) -> GraphScores:
    """Return each arc's word class, base score and seen bigrams. A first pass prefetches the hash buckets."""
    max_pair_count = 0
    for arc in graph.arcs:
        prefetch_key(word_tables.lookup, arc.key)
        for previous_arc in get_incoming_arcs(graph.arc_offsets, arc.source):
            prefetch_key(word_tables.pairs.key_index, combine_hash(graph.arcs[previous_arc].key, arc.key))
            max_pair_count += 1
    graph_scores = GraphScores(
        allocate_array(arena, len(graph.arcs), _SCORED_ARC),
        allocate_array(arena, max_pair_count, _ARC_PAIR),
    )
    pair_count = 0
    for arc_index, arc in enumerate(graph.arcs):
        word = word_tables.words[look_up_key(word_tables.lookup, arc.key)]
        scored_arc = graph_scores.arcs[arc_index]
        scored_arc.word_class = word.word_class
        scored_arc.base_score = word_tables.graph_weight * np.log(arc.weight) + word.background
        scored_arc.first_pair = pair_count
        for previous_arc in get_incoming_arcs(graph.arc_offsets, arc.source):
            pair_count += _write_pair(
                word_tables.pairs,
                combine_hash(graph.arcs[previous_arc].key, arc.key),
                previous_arc,
                graph_scores.pairs[pair_count],
            )
        scored_arc.pairs_stop = pair_count
    return graph_scores


@jit_inline
def _write_pair(pairs: SparseTable, key: int, previous_arc: int, pair: Record) -> bool:
    """Fill `pair`, and return whether any model has seen the bigram `key`.

    A branch on that would be unpredictable, so `pair` is always written; the caller counts it only if seen.
    """
    row = look_up_key(pairs.key_index, key)
    pair.previous_arc = previous_arc
    pair.first_entry = pairs.starts[row]
    pair.entries_stop = pairs.starts[row + 1]
    prefetch_element(pairs.entries, pair.first_entry)
    return row >= 0
