"""Estimation of each family's Witten-Bell bigram model over concepts."""

from collections import defaultdict
from math import log

import numpy as np

from slu_stream.decoders.concepts.stored import FORBIDDEN_TRANSITION
from slu_stream.jit.arrays import FloatArray
from slu_stream.training.bigrams import WittenBell
from slu_stream.training.concepts.sequences import Concept


def estimate_transitions(sequences: list[list[Concept]], concepts: list[Concept]) -> FloatArray:
    """Return `ConceptModel.transitions`. The row for the start of the turn includes each family's prior."""
    boundary = len(concepts)
    concept_indices = {concept: index for index, concept in enumerate(concepts)}
    families = defaultdict(list)
    for sequence in sequences:
        families[sequence[0].family].append([concept_indices[concept] for concept in sequence])

    transitions = np.full((boundary + 1, boundary + 1), FORBIDDEN_TRANSITION, np.float32)
    for family in families.values():
        symbols = [*{index for sequence in family for index in sequence}, boundary]
        model = WittenBell(family, boundary, dict.fromkeys(symbols, 1 / len(symbols)).__getitem__)
        for source in symbols:
            family_prior = len(family) / len(sequences) if source == boundary else 1.0
            transitions[source, symbols] = [
                log(family_prior * model.compute_bigram_probability(source, target)) for target in symbols
            ]
    return transitions
