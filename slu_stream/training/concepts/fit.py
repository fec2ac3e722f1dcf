"""Estimation of one uncalibrated concept model from the counts in labelled turns."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from slu_stream.decoders.concepts.stored import ConceptModel, compute_placeholder_key
from slu_stream.formats.domain import Domain
from slu_stream.frames.labels import Label
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.training.concepts.calibration import DEFAULT_CALIBRATION
from slu_stream.training.concepts.sequences import build_concept_sequence, map_concepts_to_intents
from slu_stream.training.concepts.transitions import estimate_transitions
from slu_stream.training.concepts.word_models import estimate_word_models
from slu_stream.training.labelling import LabelledTurn

_BEAM = 10.75
"""The value of `ConceptModel.beam`, in nats."""
_GRAPH_WEIGHT = 0.7
"""The value of `ConceptModel.graph_weight`."""


class FittedConcepts(NamedTuple):
    """A concept model, and the label of each of its concepts."""

    model: ConceptModel
    labels: list[Label]


def fit_concept_model(turns: list[LabelledTurn], domain: Domain, tokeniser: Tokeniser) -> FittedConcepts:
    """Estimate the word and concept bigram models. A lexicon's model is also trained on its entries."""
    intent_by_concept = map_concepts_to_intents(turns, domain.rules)
    sequences = [build_concept_sequence(turn, intent_by_concept) for turn in turns]
    families = {concept.family: None for sequence in sequences for concept in sequence}
    family_indices = {family: index for index, family in enumerate(families)}
    concepts = sorted(
        {concept: None for sequence in sequences for concept in sequence},
        key=lambda concept: family_indices[concept.family],
    )

    model_names = {concept: _get_language_model_name(concept.label, domain) for concept in concepts}
    model_indices = {name: index for index, name in enumerate(dict.fromkeys(model_names.values()))}
    phrases: list[list[list[int]]] = [[] for _ in model_indices]
    for turn, sequence in zip(turns, sequences):
        for labelled_run, concept in zip(turn.labelled_runs, sequence):
            model_index = model_indices[model_names[concept]]
            phrases[model_index].append(turn.sentence.keys[labelled_run.run.start : labelled_run.run.stop])
    for name in domain.lexicons.keys() & model_indices.keys():
        names = (tokeniser.scan_text(words) for entry in domain.lexicons[name] for words in entry.say)
        phrases[model_indices[name]] += [tokens["key"].tolist() for tokens in names if len(tokens)]
        # Placeholders of 1 to 3 words: a fifth of the names are assumed to come from the dialogue context.
        phrases[model_indices[name]] += [
            [compute_placeholder_key(name)] * (1 + index % 3)
            for index in range(3 + len(phrases[model_indices[name]]) // 4)
        ]
    model_by_concept = np.array([model_indices[model_names[concept]] for concept in concepts], np.int32)
    oov_scores, words, background, pairs = estimate_word_models(phrases)
    transitions = estimate_transitions(sequences, concepts)
    family_by_concept = np.array([family_indices[concept.family] for concept in concepts], np.int32)
    model = ConceptModel(
        model_by_concept,
        family_by_concept,
        oov_scores,
        words,
        background,
        pairs,
        transitions,
        _GRAPH_WEIGHT,
        _BEAM,
        np.array([DEFAULT_CALIBRATION] * 2, np.float32),
    )
    return FittedConcepts(model, [concept.label for concept in concepts])


def _get_language_model_name(label: Label, domain: Domain) -> Hashable:
    """Return the identifier of a concept's language model. Slots with the same lexicon share a model, so any
    city can be an origin.
    """
    if label.slot is None:
        return label
    spec = domain.slots.get(label.slot)
    return spec.lexicon if spec and spec.lexicon and label.value is None else (label.slot, label.value)
