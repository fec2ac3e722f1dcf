"""The concept decoder's stored model. All probabilities are natural logs.

Concepts may share a language model, because a slot's words do not depend on the intent.
"""

from zlib import crc32

import msgspec
import numpy as np

from slu_stream.jit.arrays import (
    FloatArray,
    IntArray,
    check_array,
    check_indices,
    check_model,
    make_record_dtype,
)
from slu_stream.text.keys import SparseRows

UNIGRAM, FIRST, BACKOFF, LAST = range(4)
"""Columns of a language model's scores for a word w: P(w), P(w | start), the backoff weight for an unseen
successor, and P(end | w). The first two are divided by the word's background probability.
"""

WORD_ENTRY = make_record_dtype(
    model=np.int32, unigram=np.float32, first=np.float32, backoff=np.float32, last=np.float32
)
PAIR_ENTRY = make_record_dtype(model=np.int32, bigram=np.float32)
FORBIDDEN_TRANSITION = -1e5
"""The transition score of a concept that cannot follow another."""


class ConceptModel(msgspec.Struct, tag="concepts", forbid_unknown_fields=True):
    """The concept decoder's part of a model file. Concept c is label c of the schema."""

    model_by_concept: IntArray
    """The index of each concept's language model."""
    family_by_concept: IntArray
    """The index of each concept's family. A path stays within one family."""
    oov_scores: FloatArray
    """[language model, column]: the scores of a word that is not in that model's vocabulary."""
    words: SparseRows
    """By word key: a `WORD_ENTRY` for each language model that has seen the word."""
    background: FloatArray
    """The background probability of each of `words.keys`, and finally that of an unknown word."""
    pairs: SparseRows
    """By the combined key of two words: a `PAIR_ENTRY` for each language model that has seen the bigram."""
    transitions: FloatArray
    """[from, to]. The last row is the start of the turn, and the last column its end."""
    graph_weight: float
    """The factor on the log weights of the graph's arcs, relative to the language models."""
    beam: float
    """The pruning beam, in nats."""
    calibration: FloatArray
    """[intent or slot, bias or slope]: the linear map from a path's margin to the log odds that it is
    correct.
    """

    def validate_tables(self, concept_count: int) -> None:
        """Raise ModelError if a field is invalid. `words`, `pairs` and `background` are validated when they
        are indexed.
        """
        check_array(self.model_by_concept, np.int32, concept_count)
        check_array(self.family_by_concept, np.int32, concept_count)
        check_array(self.oov_scores, np.float32, None, 4)
        check_array(self.transitions, np.float32, concept_count + 1, concept_count + 1)
        check_array(self.calibration, np.float32, 2, 2)
        check_indices(self.model_by_concept, len(self.oov_scores))
        check_indices(self.family_by_concept, concept_count)
        check_model(concept_count, "the concept decoder has 0 concepts, expected at least 1")
        check_model(
            0 <= self.graph_weight < 1e3,
            f"graph_weight is {self.graph_weight}, expected 0 <= graph_weight < 1000",
        )
        check_model(0 < self.beam <= 1e9, f"beam is {self.beam}, expected 0 < beam <= 1e9")


def compute_placeholder_key(lexicon_name: str) -> int:
    """Return the key of the placeholder for any word that a dialogue context adds to a lexicon."""
    return crc32(lexicon_name.encode(errors="replace")) + 1
