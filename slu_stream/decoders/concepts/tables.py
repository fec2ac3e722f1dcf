"""The read-only tables of the search, derived from the stored model when it is loaded."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu_stream.decoders.concepts.families import FamilyLayout, build_family_layout
from slu_stream.decoders.concepts.relaxation import Relaxation, build_relaxation
from slu_stream.decoders.concepts.stored import ConceptModel
from slu_stream.decoders.concepts.word_scores import WordTables, build_word_tables
from slu_stream.frames.labels import Label
from slu_stream.jit.arrays import FloatArray


class ConceptTables(NamedTuple):
    words: WordTables
    families: FamilyLayout
    relaxation: Relaxation
    is_slot: NDArray[np.bool_]
    beam: np.float32
    calibration: FloatArray


def build_concept_tables(model: ConceptModel, labels: list[Label]) -> ConceptTables:
    """Validate `model` and derive its search tables."""
    model.validate_tables(len(labels))
    word_tables, is_slot = build_word_tables(model), np.array([label.slot is not None for label in labels])
    families, relaxation = build_family_layout(model, labels), build_relaxation(model, is_slot, word_tables)
    return ConceptTables(
        word_tables, families, relaxation, is_slot, np.float32(model.beam), model.calibration
    )
