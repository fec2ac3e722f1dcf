"""The compiled stages that turn a word graph into a class and a tagged path.

In order: gazetteer matching, arc posteriors, classification over the whole graph, best-path search, tagging
of that path, and extension of slots to whole lexicon entries. The class is chosen first because the path
search and the tagger both depend on it.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.crf.attributes import extract_token_features
from slu_stream.decoders.crf.bag import add_unknown_word_ngrams, extract_bag_features
from slu_stream.decoders.crf.context_features import CONTEXT_VALUE_INDEX, ContextFeatures
from slu_stream.decoders.crf.emissions import add_attribute_emission_scores, allocate_emissions
from slu_stream.decoders.crf.gazetteers import find_gazetteer_matches
from slu_stream.decoders.crf.network import ClassifierNetwork, compute_logits, compute_softmax
from slu_stream.decoders.crf.rescoring import (
    CLASS_BONUS,
    compute_match_posteriors,
    compute_posteriors,
    find_best_path,
    has_one_path,
)
from slu_stream.decoders.crf.tables import CrfTables
from slu_stream.decoders.crf.tagger import allows_multiple_tags, decode_tags
from slu_stream.decoders.crf.window import add_window_emission_scores
from slu_stream.graph.word_graph import WordGraph, compute_path_positions
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import FloatArray, IntArray, RecordArray
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.lexicon.matching import is_on_path
from slu_stream.text.keys import look_up_key, prefetch_key


class TurnAnalysis(NamedTuple):
    """The output of every stage for one turn. `word_count` is the length of `path`."""

    matches: RecordArray
    """[match_count] `MATCH` records from all paths of the graph, including phrase prefixes."""
    match_posteriors: FloatArray
    """[match_count] The posterior of each match."""
    logits: FloatArray
    """[output_count] The class logits, including the context bias; then the value classifier's inputs."""
    class_probabilities: FloatArray
    """[class_count] The softmax of the class logits times `Calibration.inverse_temperature`."""
    turn_class: int
    """The index of the selected class."""
    path: IntArray
    """[word_count] The arc indices of the best path."""
    word_posteriors: FloatArray
    """[word_count] The posterior of each arc of the path."""
    labels: IntArray
    """[word_count] The label index of each word."""
    is_span_start: IntArray
    """[word_count] 1 where a span starts, else 0. A run of unlabelled words is a span too."""
    tag_confidences: FloatArray
    """[word_count] `TagSequence.confidences`, as computed before slots were extended."""
    oov_rate: float
    """The fraction of the path's words that have no classifier feature learnt from training turns."""
    unknown_word_count: int
    """The number of those words that have no pretrained vector either."""


@jit_internal
def analyse_graph(
    arena: Arena, tables: CrfTables, graph: WordGraph, context_features: ContextFeatures
) -> TurnAnalysis:
    """Run every stage on `graph`, which must have at least one word. The result's arrays are in `arena`."""
    for graph_arc in graph.arcs:
        prefetch_key(tables.network.feature_keys, graph_arc.key)
    matches = find_gazetteer_matches(arena, tables.gazetteers, context_features.gazetteer, graph)
    posterior = compute_posteriors(arena, tables.bigrams, graph, matches)
    posteriors_by_match = compute_match_posteriors(arena, matches, posterior)

    bag = extract_bag_features(
        arena, graph, posterior, matches, posteriors_by_match, context_features.system_feature_keys
    )
    add_unknown_word_ngrams(
        arena, bag, tables.network.feature_keys, tables.alphabet, graph, posterior.arc_posteriors
    )
    logits = allocate_array(arena, len(tables.network.bias) - len(tables.network.output_weights), np.float32)
    compute_logits(arena, tables.network, bag, logits)
    class_probabilities = allocate_array(arena, len(tables.intents_by_class), np.float32)
    turn_class = _select_class(
        class_probabilities, logits, tables.calibration.inverse_temperature, context_features
    )

    arc_bonuses = allocate_filled(arena, len(graph.arcs), 0, np.float32)
    if not has_one_path(graph):
        _compute_intent_arc_bonus(
            arc_bonuses, tables.network, graph, turn_class, tables.bigrams.rescoring_weights[CLASS_BONUS]
        )
    path = find_best_path(arena, graph, posterior, arc_bonuses)
    emissions = allocate_emissions(arena, tables.tagger.weights, len(path))
    if allows_multiple_tags(tables.tagger, turn_class):
        attributes = extract_token_features(
            arena, tables.alphabet, graph, path, matches, turn_class, context_features.requested_slot_keys
        )
        add_attribute_emission_scores(arena, tables.tagger.weights, attributes, emissions)
        if len(tables.window.output_weights):
            add_window_emission_scores(arena, tables.window, attributes.word_keys, turn_class, emissions)
    tags, tag_confidences = decode_tags(arena, tables.tagger, emissions, turn_class)
    # A slot value classifier has learnt how reliable the domain's lexicons are, so with one
    # only the dialogue context's entries extend slots.
    min_value_index = CONTEXT_VALUE_INDEX if len(logits) > len(class_probabilities) else 0
    if len(context_features.gazetteer.entries) or len(tables.gazetteers.lexicon.entries):
        _extend_slots_to_matches(
            tags, matches, compute_path_positions(arena, graph, path), tables.label_groups, min_value_index
        )

    labels = allocate_array(arena, len(path), np.int32)
    is_span_start = allocate_array(arena, len(path), np.int32)
    word_posteriors, unknown_word_count, oov_count = allocate_array(arena, len(path), np.float32), 0, 0
    for position, arc_index in enumerate(path):
        labels[position], word_posteriors[position] = tags[position] >> 1, posterior.arc_posteriors[arc_index]
        # Label 0 has no begin tag: a run of unlabelled words is one span.
        is_span_start[position] = (
            position == 0
            or labels[position] != labels[position - 1]
            or (labels[position] > 0 and tags[position] % 2 == 0)
        )
        feature_index = look_up_key(tables.network.feature_keys, graph.arcs[arc_index].key)
        unknown_word_count += feature_index < 0
        oov_count += (
            not 0 <= feature_index < len(tables.network.row_scales) - tables.network.pretrained_feature_count
        )
    oov_rate = oov_count / len(path)
    return TurnAnalysis(
        matches,
        posteriors_by_match,
        logits,
        class_probabilities,
        turn_class,
        path,
        word_posteriors,
        labels,
        is_span_start,
        tag_confidences,
        oov_rate,
        unknown_word_count,
    )


@jit_inline
def _select_class(
    probabilities: FloatArray,
    logits: FloatArray,
    inverse_temperature: float,
    context_features: ContextFeatures,
) -> int:
    """Return a class index. Add the context bias to `logits`, and fill `probabilities` [class_count].

    The result is the highest-scoring class that is not excluded, or the highest-scoring one if all are
    excluded.
    """
    for class_index, bias in enumerate(context_features.class_bias):
        logits[class_index] += bias / inverse_temperature
    best_class = compute_softmax(probabilities, logits, inverse_temperature)
    for class_index, is_excluded in enumerate(context_features.is_class_excluded):
        if not is_excluded and (
            context_features.is_class_excluded[best_class] or logits[class_index] > logits[best_class]
        ):
            best_class = class_index
    return best_class


@jit_inline
def _extend_slots_to_matches(
    tags: IntArray,
    matches: RecordArray,
    position_by_arc: IntArray,
    label_groups: IntArray,
    min_value_index: int,
) -> None:
    """In `tags` [word_count], extend each slot that covers part of an entry of its own lexicon.

    Only matches on the path whose value is at least `min_value_index` count. A match is skipped if one of its
    words has a label of another gazetteer group, or if a span crosses its boundary. `position_by_arc` is
    [arc_count], with -1 off the path.
    """
    for match_index, phrase_match in enumerate(matches):
        if phrase_match.value < min_value_index or not is_on_path(matches, match_index, position_by_arc):
            continue
        positions = range(position_by_arc[phrase_match.first], position_by_arc[phrase_match.last] + 1)
        label = 0
        is_compatible = True
        for position in positions:
            if tags[position]:
                label = label or tags[position] >> 1
                is_compatible = is_compatible and label_groups[tags[position] >> 1] == phrase_match.group
        splits_span = tags[positions.start] % 2 or (positions.stop < len(tags) and tags[positions.stop] % 2)
        if label and is_compatible and not splits_span:
            for position in positions:
                tags[position] = 2 * label + (position > positions.start)


@jit_inline
def _compute_intent_arc_bonus(
    arc_bonuses: FloatArray, network: ClassifierNetwork, graph: WordGraph, turn_class: int, weight: float
) -> None:
    """Fill `arc_bonuses` [arc_count], in nats, to favour the words that support `turn_class`.

    A bonus is `weight` times the linear logit that the word alone gives the class. Unknown words are left
    unchanged.
    """
    for arc_index, arc in enumerate(graph.arcs):
        feature_index = look_up_key(network.feature_keys, arc.key)
        if feature_index >= 0:
            class_logit = (
                network.weight_rows[feature_index, turn_class]
                * network.row_scales[feature_index]
                / np.sqrt(network.squared_norms[feature_index])
            )
            arc_bonuses[arc_index] = weight * class_logit
