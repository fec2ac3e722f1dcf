"""Lattice rescoring: forward-backward over the word graph's weights and a bigram model of the domain.

The passes rely on the arcs being in topological order. A virtual arc with the index `arc_count` stands for
the end of the turn.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.graph.word_graph import WordGraph, get_incoming_arcs
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import FloatArray, IntArray, RecordArray
from slu_stream.jit.decorators import LOG_ZERO, jit_inline, jit_inline_refcounted, jit_internal
from slu_stream.lexicon.matching import NO_VALUE
from slu_stream.text.bigrams import BOUNDARY_KEY, BigramModel, get_bigram_log_probability
from slu_stream.text.keys import combine_hash, look_up_key, prefetch_key

GRAPH_WEIGHT, LANGUAGE_MODEL_WEIGHT, WORD_BONUS, LEXICON_LOG_FLOOR, CLASS_BONUS = range(5)
"""Indices into the bigram model's rescoring weights: the scales of the log arc weight and of the bigram log
probability; the bonus per word, in nats; the lowest bigram log probability that a word of a lexicon entry can
get; and the scale of the class-dependent arc bonus.
"""


class GraphPosteriors(NamedTuple):
    """Posterior probabilities over a word graph. A link is a pair of consecutive arcs."""

    arc_posteriors: FloatArray
    """[arc_count + 1] The probability that the path includes each arc."""
    predecessor_posteriors: FloatArray
    """[link_count] P(arc a precedes arc b | b is on the path), at the index `link_offsets[b] + a`."""
    link_offsets: IntArray
    """[arc_count + 1] Offsets into `predecessor_posteriors`, which may be negative."""


@jit_inline
def get_source_node(graph: WordGraph, arc_index: int) -> int:
    """Return the arc's source node; for the virtual end arc, the graph's last node."""
    return graph.arcs[arc_index].source if arc_index < len(graph.arcs) else len(graph.arc_offsets) - 2


@jit_inline
def get_arc_key(graph: WordGraph, arc_index: int) -> int:
    """Return the arc's word key; for the virtual end arc, the boundary key."""
    return graph.arcs[arc_index].key if arc_index < len(graph.arcs) else BOUNDARY_KEY


@jit_inline
def has_one_path(graph: WordGraph) -> bool:
    return len(graph.arcs) == graph.word_count


@jit_internal
def compute_posteriors(
    arena: Arena, bigrams: BigramModel, graph: WordGraph, matches: RecordArray
) -> GraphPosteriors:
    """Return the posteriors of `graph`. If it has only one path, they are all 1 and `bigrams` is not read.

    The words of each match that has a value get a bigram log probability of at least `LEXICON_LOG_FLOOR`.
    """
    arc_count, link_count = len(graph.arcs), 0
    link_offsets = allocate_array(arena, arc_count + 1, np.int32)
    for arc_index in range(arc_count + 1):
        predecessors = get_incoming_arcs(graph.arc_offsets, get_source_node(graph, arc_index))
        link_offsets[arc_index] = link_count - predecessors.start
        link_count += len(predecessors)
        for predecessor in range(0) if has_one_path(graph) else predecessors:
            prefetch_key(
                bigrams.pairs, combine_hash(graph.arcs[predecessor].key, get_arc_key(graph, arc_index))
            )
    posterior = GraphPosteriors(
        allocate_filled(arena, arc_count + 1, 1, np.float32),
        allocate_filled(arena, link_count, 1, np.float32),
        link_offsets,
    )
    if not has_one_path(graph):
        log_floors = allocate_filled(arena, arc_count + 1, LOG_ZERO, np.float32)
        for match_index in range(len(matches)):
            prefix_index = match_index if matches[match_index].value != NO_VALUE else -1
            while prefix_index >= 0:
                log_floors[matches[prefix_index].last] = bigrams.rescoring_weights[LEXICON_LOG_FLOOR]
                prefix_index = matches[prefix_index].previous
        _run_forward_pass(
            bigrams, graph, log_floors, allocate_array(arena, arc_count + 1, np.int32), posterior
        )
        _run_backward_pass(graph, posterior)
    return posterior


@jit_inline
def _run_forward_pass(
    bigrams: BigramModel,
    graph: WordGraph,
    log_floors: FloatArray,
    vocabulary_indices: IntArray,
    posterior: GraphPosteriors,
) -> None:
    """Compute alpha(b) = weight(b) · sum over a of alpha(a) · P(b | a), with both factors scaled in the log
    domain.

    Each term's fraction of the sum goes in `predecessor_posteriors`. `arc_posteriors` holds log alpha until
    the backward pass. `log_floors` and `vocabulary_indices` (working memory) are [arc_count + 1].
    """
    log_alpha = posterior.arc_posteriors
    predecessor_posteriors = posterior.predecessor_posteriors
    weights = bigrams.rescoring_weights
    for arc_index in range(len(log_alpha)):
        key, link_offset = get_arc_key(graph, arc_index), posterior.link_offsets[arc_index]
        vocabulary_indices[arc_index] = look_up_key(bigrams.words, key)
        predecessors = get_incoming_arcs(graph.arc_offsets, get_source_node(graph, arc_index))
        if len(predecessors) == 0:
            log_probability = get_bigram_log_probability(
                bigrams,
                BOUNDARY_KEY,
                look_up_key(bigrams.words, BOUNDARY_KEY),
                key,
                vocabulary_indices[arc_index],
            )
            log_sum = weights[LANGUAGE_MODEL_WEIGHT] * max(log_probability, log_floors[arc_index])
        elif len(predecessors) == 1:
            predecessor = predecessors.start
            log_probability = get_bigram_log_probability(
                bigrams,
                graph.arcs[predecessor].key,
                vocabulary_indices[predecessor],
                key,
                vocabulary_indices[arc_index],
            )
            log_sum = log_alpha[predecessor] + weights[LANGUAGE_MODEL_WEIGHT] * max(
                log_probability, log_floors[arc_index]
            )
        else:
            max_term, log_sum = LOG_ZERO, 0.0
            for predecessor in predecessors:
                log_probability = get_bigram_log_probability(
                    bigrams,
                    graph.arcs[predecessor].key,
                    vocabulary_indices[predecessor],
                    key,
                    vocabulary_indices[arc_index],
                )
                predecessor_posteriors[link_offset + predecessor] = log_alpha[predecessor] + weights[
                    LANGUAGE_MODEL_WEIGHT
                ] * max(log_probability, log_floors[arc_index])
                max_term = max(max_term, predecessor_posteriors[link_offset + predecessor])
            for predecessor in predecessors:
                predecessor_posteriors[link_offset + predecessor] = np.exp(
                    np.float32(max(predecessor_posteriors[link_offset + predecessor] - max_term, -30.0))
                )
                log_sum += predecessor_posteriors[link_offset + predecessor]
            for predecessor in predecessors:
                predecessor_posteriors[link_offset + predecessor] /= log_sum
            log_sum = max_term + np.log(np.float32(log_sum))
        if arc_index < len(graph.arcs):
            log_alpha[arc_index] = (
                log_sum + weights[GRAPH_WEIGHT] * np.log(graph.arcs[arc_index].weight) + weights[WORD_BONUS]
            )


@jit_inline
def _run_backward_pass(graph: WordGraph, posterior: GraphPosteriors) -> None:
    """Fill `arc_posteriors` by propagating a probability of 1 backwards from the virtual end arc."""
    arc_posteriors = posterior.arc_posteriors
    for arc_index in range(len(arc_posteriors)):
        arc_posteriors[arc_index] = arc_index == len(graph.arcs)
    for arc_index in range(len(arc_posteriors) - 1, -1, -1):
        for predecessor in get_incoming_arcs(graph.arc_offsets, get_source_node(graph, arc_index)):
            arc_posteriors[predecessor] += (
                arc_posteriors[arc_index]
                * posterior.predecessor_posteriors[posterior.link_offsets[arc_index] + predecessor]
            )


@jit_inline_refcounted
def compute_match_posteriors(arena: Arena, matches: RecordArray, posterior: GraphPosteriors) -> FloatArray:
    """Return, as [match_count], the probability that the path includes all the arcs of each match."""
    match_posteriors = allocate_filled(arena, len(matches), 1, np.float32)
    for match_index, phrase_match in enumerate(matches):
        if phrase_match.previous >= 0:
            link_index = posterior.link_offsets[phrase_match.last] + matches[phrase_match.previous].last
            match_posteriors[match_index] = (
                match_posteriors[phrase_match.previous] * posterior.predecessor_posteriors[link_index]
            )
    for match_index, phrase_match in enumerate(matches):
        match_posteriors[match_index] *= posterior.arc_posteriors[phrase_match.last]
    return match_posteriors


@jit_inline_refcounted
def find_best_path(
    arena: Arena, graph: WordGraph, posterior: GraphPosteriors, arc_bonuses: FloatArray
) -> IntArray:
    """Return the arc indices of the path that maximises its log posterior plus `arc_bonuses` [arc_count]."""
    arc_count = len(graph.arcs)
    scores = allocate_filled(arena, arc_count + 1, 0, np.float32)
    backpointers = allocate_filled(arena, arc_count + 1, -1, np.int32)
    for arc_index in range(arc_count + 1):
        predecessors = get_incoming_arcs(graph.arc_offsets, get_source_node(graph, arc_index))
        for predecessor in predecessors:
            path_score = scores[predecessor] + arc_bonuses[predecessor]
            if len(predecessors) > 1:
                path_score += np.log(
                    posterior.predecessor_posteriors[posterior.link_offsets[arc_index] + predecessor]
                )
            if predecessor == predecessors.start or path_score > scores[arc_index]:
                scores[arc_index], backpointers[arc_index] = path_score, predecessor
    path, length, arc_index = allocate_array(arena, arc_count, np.int32), 0, backpointers[arc_count]
    while arc_index >= 0:
        length += 1
        path[arc_count - length], arc_index = arc_index, backpointers[arc_index]
    return path[arc_count - length :]
