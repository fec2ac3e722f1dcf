"""Extraction of training features with the kernels that the decoder uses, so that the two cannot disagree."""

from typing import NamedTuple

import numpy as np

from slu_protocol import NBest
from slu_stream.decoders.crf.attributes import TokenAttributes, extract_token_features
from slu_stream.decoders.crf.bag import (
    FeatureBag,
    add_char_ngrams,
    allocate_bag,
    extract_bag_features,
    get_bag_size,
)
from slu_stream.decoders.crf.context_features import extract_requested_slot_keys, extract_system_features
from slu_stream.decoders.crf.gazetteers import (
    OOV_GROUP,
    GazetteerTables,
    StoredGazetteers,
    find_gazetteer_matches,
)
from slu_stream.decoders.crf.rescoring import compute_match_posteriors, compute_posteriors
from slu_stream.graph.turn import GraphBuilder, Turn, TurnGraphs
from slu_stream.jit.arena import allocate_array, open_arena, release_arena
from slu_stream.jit.arrays import KeyArray, RecordArray
from slu_stream.jit.boxes import Box, unbox_content
from slu_stream.jit.decorators import as_int, compile_for, jit_inline_refcounted, jit_kernel
from slu_stream.jit.intrinsics import copy_to_heap
from slu_stream.lexicon.matching import MATCH, PREFIX_GROUP
from slu_stream.lexicon.parts import GROUPS_PER_LEXICON
from slu_stream.text.alphabet import CharacterTable
from slu_stream.text.bigrams import BigramModel
from slu_stream.text.keys import SparseTable
from slu_stream.training.crf.network import ClassifierExample, FeatureCounts
from slu_stream.training.crf.tagger import TaggerSequence
from slu_stream.training.crf.targets import TargetEncoder
from slu_stream.training.labelling import LabelledTurn

_LEXICON_DROPOUT = 0.25
"""The probability of masking a lexicon's matches in a sentence. Otherwise the tagger over-relies on them."""


class _FeatureResources(NamedTuple):
    """The tables that the kernels read. `synthetic_gazetteer` is passed as the context gazetteer."""

    alphabet: CharacterTable
    bigrams: BigramModel
    gazetteers: GazetteerTables
    synthetic_gazetteer: SparseTable


class FeatureExtractor:
    """Extracts the features of one fold's turns, with a bigram model and gazetteers fitted without them.

    It adds the character n-grams of each new word to `ngrams_by_word`, which the caller owns. The lexicon
    dropout has a fixed seed, so the results depend on the order of the calls.
    """

    def __init__(
        self,
        builder: GraphBuilder,
        targets: TargetEncoder,
        bigrams: BigramModel,
        gazetteers: StoredGazetteers,
        synthetic_gazetteer: SparseTable,
        ngrams_by_word: dict[int, FeatureCounts],
        answer_slots: list[str],
    ) -> None:
        self._answer_slots = answer_slots
        self._turn, self._targets, self._ngrams_by_word = Turn(builder), targets, ngrams_by_word
        self._resources = _box_resources(
            _FeatureResources(
                unbox_content(builder.tokeniser.character_table),
                bigrams.build_indexes(),
                gazetteers.prepare_for_inference(),
                synthetic_gazetteer,
            )
        )
        graphs, empty_keys = self._turn.graphs, extract_system_features([])
        self._bag_kernel = compile_for(_extract_bag, self._resources, graphs, empty_keys)
        self._matches_kernel = compile_for(_find_matches, self._resources, graphs)
        self._attributes_kernel = compile_for(
            _extract_attributes, self._resources, graphs, np.empty(0, MATCH), 0, empty_keys
        )
        self._ngrams_kernel = compile_for(_extract_char_ngrams, self._resources, graphs, 0)
        self._tokenise_text = builder.tokeniser.tokenise_text
        self._rng = np.random.default_rng(0)

    def extract_classifier_example(self, turn: LabelledTurn, nbest: NBest) -> ClassifierExample | None:
        """Return the features of `nbest` with the targets of `turn`, or None if `nbest` has no words."""
        self._turn.set_hypotheses(nbest)
        if not self._turn.word_count:
            return None
        bag, word_keys = self._bag_kernel(
            self._resources, self._turn.graphs, extract_system_features(turn.system_frames)
        )
        self._cache_arc_ngrams(word_keys)
        return ClassifierExample(
            bag,
            self._targets.get_class_index(turn),
            self._targets.list_positive_outputs(turn),
            turn.is_original,
        )

    def extract_tagger_sequence(self, turn: LabelledTurn) -> TaggerSequence:
        """Return the attributes and tags of the sentence of `turn`, with lexicon dropout applied."""
        self._turn.set_hypotheses(turn.sentence.text)
        graphs, turn_class = self._turn.graphs, self._targets.get_class_index(turn)
        matches = self._matches_kernel(self._resources, graphs)
        self._apply_lexicon_dropout(matches)
        requested_slot_keys = extract_requested_slot_keys(turn.system_frames, self._answer_slots)
        keys, counts, _ = self._attributes_kernel(
            self._resources, graphs, matches, turn_class, requested_slot_keys
        )
        attributes = keys[np.arange(keys.shape[1]) < counts[:, None]]
        return TaggerSequence(
            attributes, counts, self._targets.encode_tags(turn), turn_class, turn.sentence.keys
        )

    def _apply_lexicon_dropout(self, matches: RecordArray) -> None:
        """Mask random lexicons' `matches` in place, by giving them the group of phrase prefixes.

        A whole lexicon is masked at once, since the matches of an entry's parts would otherwise reveal it.
        """
        groups = matches["group"]
        lexicon_indices = np.where((groups >= 0) & (groups < OOV_GROUP), groups // GROUPS_PER_LEXICON, -1)
        for lexicon_index in sorted(set(lexicon_indices.tolist()) - {-1}):
            if self._rng.random() < _LEXICON_DROPOUT:
                groups[lexicon_indices == lexicon_index] = PREFIX_GROUP

    def cache_word_ngrams(self, words: list[str]) -> None:
        """Add the character n-grams of `words`, which need not occur in any turn, to `ngrams_by_word`."""
        for word in words:
            self._turn.set_hypotheses(word)
            self._cache_arc_ngrams(self._tokenise_text(word)[0])

    def _cache_arc_ngrams(self, word_keys: list[int]) -> None:
        """Cache the n-grams of each new word. `word_keys` [arc_count] belong to the current graph."""
        for arc_index, key in enumerate(word_keys):
            if key not in self._ngrams_by_word:
                self._ngrams_by_word[key] = self._ngrams_kernel(self._resources, self._turn.graphs, arc_index)


@jit_kernel
def _box_resources(resources: _FeatureResources) -> Box[_FeatureResources]:
    return Box(resources)


@jit_kernel
def _extract_bag(
    boxed_resources: Box[_FeatureResources], graphs: Box[TurnGraphs], context_keys: KeyArray
) -> tuple[FeatureCounts, list[int]]:
    """Return the graph's bag of features, without character n-grams, and the word key of each arc."""
    arena, resources, graph = open_arena(), boxed_resources.content, graphs.content.full
    matches = find_gazetteer_matches(arena, resources.gazetteers, resources.synthetic_gazetteer, graph)
    posterior = compute_posteriors(arena, resources.bigrams, graph, matches)
    match_posteriors = compute_match_posteriors(arena, matches, posterior)
    bag = _copy_feature_counts(
        extract_bag_features(arena, graph, posterior, matches, match_posteriors, context_keys)
    )
    release_arena(arena)
    return bag, [arc_index.key for arc_index in graph.arcs]


@jit_kernel
def _find_matches(boxed_resources: Box[_FeatureResources], graphs: Box[TurnGraphs]) -> RecordArray:
    arena, resources = open_arena(), boxed_resources.content
    matches = copy_to_heap(
        find_gazetteer_matches(
            arena, resources.gazetteers, resources.synthetic_gazetteer, graphs.content.full
        )
    )
    release_arena(arena)
    return matches


@jit_kernel
def _extract_attributes(
    boxed_resources: Box[_FeatureResources],
    graphs: Box[TurnGraphs],
    matches: RecordArray,
    turn_class: int,
    requested_slot_keys: KeyArray,
) -> TokenAttributes:
    """Return the tagger's attributes for a graph that has only one path."""
    arena, graph = open_arena(), graphs.content.full
    path = allocate_array(arena, graph.word_count, np.int32)
    for arc_index in range(len(path)):
        path[arc_index] = arc_index
    attributes = copy_to_heap(
        extract_token_features(
            arena, boxed_resources.content.alphabet, graph, path, matches, turn_class, requested_slot_keys
        )
    )
    release_arena(arena)
    return attributes


@jit_kernel
def _extract_char_ngrams(
    boxed_resources: Box[_FeatureResources], graphs: Box[TurnGraphs], arc_index: int
) -> FeatureCounts:
    """Return the character n-gram counts of the word on the arc `arc_index`."""
    arena, graph = open_arena(), graphs.content.full
    bag, token = allocate_bag(arena, as_int(100)), graph.tokens[graph.arcs[arc_index].token]
    add_char_ngrams(arena, bag, boxed_resources.content.alphabet, graph.chars, token.start, token.end, 1.0)
    ngrams = _copy_feature_counts(bag)
    release_arena(arena)
    return ngrams


@jit_inline_refcounted
def _copy_feature_counts(bag: FeatureBag) -> FeatureCounts:
    """Copy the features of `bag` out of its arena."""
    size = get_bag_size(bag)
    return copy_to_heap(FeatureCounts(bag.keys[:size], bag.counts[:size], bag.kinds[:size]))
