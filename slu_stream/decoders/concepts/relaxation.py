"""A two-state relaxation of each family, which scores every path at least as high as the family's concepts
do.

One state merges the family's slot concepts, and the other merges its other concepts. Each step's score is the
maximum over the state's concepts. That alone would let a path enter a word as one slot and leave it as
another, so a state's score excludes a potential for each concept c and word w:

    cell(a, c) <= state(a) + potential(c, w)
    potential(c, w) = (mean_transition(c) + log P_c(w | start)) / 2

where mean_transition(c) is the mean log probability of the transitions into c. Any potential gives a valid
bound; this one gives a tight one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu_stream.decoders.concepts.families import group_concepts_by_family
from slu_stream.decoders.concepts.stored import ConceptModel
from slu_stream.decoders.concepts.word_scores import WordTables
from slu_stream.jit.arrays import LANE_COUNT, FloatArray, IntArray
from slu_stream.jit.decorators import LOG_ZERO

START, ENTER, CONTINUE, BACK_OFF, TO_OTHER, TO_SLOT, END = range(7)
"""Step indices. Into a word: from the start of the turn, from a concept entry, or after a backoff. Out of a
word: by backoff, to the entry of either state, or to the end of the turn.
"""
NATS_PER_UNIT = 0.125
"""Quantisation of the int8 step scores. They are rounded up, so the bound stays valid."""


class Relaxation(NamedTuple):
    """A family occupies the same lane of two consecutive blocks: its non-slot state, then its slot state."""

    steps: NDArray[np.int8]  # [word class, step, block, lane]
    model_masks: (
        FloatArray  # [model, block, lane]: 0 if a concept of the state uses the model, else IMPOSSIBLE
    )


def build_relaxation(model: ConceptModel, is_slot: NDArray[np.bool_], word_tables: WordTables) -> Relaxation:
    """Merge each family's concepts into the two states, and quantise their step scores."""
    families = group_concepts_by_family(model)
    block_count = 2 * -(-len(families) // LANE_COUNT)
    steps = np.full((block_count, LANE_COUNT, END + 1, len(word_tables.score_rows)), -128, np.int8)
    model_masks = np.full((len(model.oov_scores), block_count, LANE_COUNT), LOG_ZERO, np.float32)
    for family_index, family in enumerate(families):
        concept_steps = _compute_step_scores(model, word_tables, family, is_slot[family])
        for state in np.unique(is_slot[family]).tolist():
            block = 2 * (family_index // LANE_COUNT) + state
            lane = family_index % LANE_COUNT
            in_state = is_slot[family] == state
            steps[block, lane] = np.ceil(concept_steps[:, in_state].max(1) / NATS_PER_UNIT).clip(-128, 127)
            model_masks[model.model_by_concept[family[in_state]], block, lane] = 0
    return Relaxation(np.ascontiguousarray(steps.transpose(3, 2, 0, 1)), model_masks)


def _compute_step_scores(
    model: ConceptModel, word_tables: WordTables, family: IntArray, is_slot: NDArray[np.bool_]
) -> FloatArray:
    """Return the [step, concept, word class] scores of a family, with the potentials applied."""
    unigram, first, backoff, last = word_tables.scores.T.take(
        word_tables.score_rows.T[model.model_by_concept[family]], 1
    )
    transitions = model.transitions[np.ix_(family, family)]
    mean_transition = transitions.mean(0)
    potential = (mean_transition[:, None] + first) / 2
    to_other, to_slot = (
        (transitions - mean_transition).max(1, keepdims=True, where=in_state, initial=LOG_ZERO)
        for in_state in (~is_slot, is_slot)
    )
    start = model.transitions[-1, family, None]
    end = model.transitions[family, -1, None]
    exit_score = potential + last
    entry_steps = [start + first - potential, potential, unigram - first / 2]
    return np.stack(
        [*entry_steps, backoff + first / 2, exit_score + to_other, exit_score + to_slot, exit_score + end]
    )
