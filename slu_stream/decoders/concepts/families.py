"""SIMD layout of the concept families: one concept per lane, and each family padded to full blocks.

A family is a set of concepts that may follow one another, so a path stays within one family.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.concepts.stored import ConceptModel
from slu_stream.frames.labels import Label
from slu_stream.jit.arrays import LANE_COUNT, FloatArray, IntArray, RecordArray, make_record_dtype
from slu_stream.jit.decorators import LOG_ZERO

_BLOCK = make_record_dtype(
    concept=(np.int32, LANE_COUNT),  # -1 in a padding lane
    model=(np.int32, LANE_COUNT),
    slot=(np.int32, LANE_COUNT),  # slot id, or 0 if the concept is not a slot
    intents=(np.int64, LANE_COUNT),  # bitmask of the intents it opens; beyond 63 intents, bits are shared
    start=(np.float32, LANE_COUNT),  # log P(concept | start of turn)
)
_FAMILY = make_record_dtype(first_block=np.int32, blocks_stop=np.int32, first_transition=np.int32)


class FamilyLayout(NamedTuple):
    """The blocks and transitions of all families. `extents` locates each family's part of both."""

    extents: RecordArray
    blocks: RecordArray
    transitions: FloatArray
    """[row, lane]. A family has one group of rows per destination block, and a last group for the end of the
    turn. A group has one row per source lane of the family.
    """
    max_block_count: int
    """The block count of the largest family."""


class ContextBias(NamedTuple):
    """The score that a dialogue context adds to a path when a concept opens an intent."""

    lanes: FloatArray  # [block, lane]
    upper_bounds: FloatArray  # [block of families, lane]: the maximum total bias of a path


def group_concepts_by_family(model: ConceptModel) -> list[IntArray]:
    """Return the concept indices of each family."""
    return [
        np.flatnonzero(model.family_by_concept == family).astype(np.int32)
        for family in np.unique(model.family_by_concept)
    ]


def build_family_layout(model: ConceptModel, labels: list[Label]) -> FamilyLayout:
    padded_families = [
        np.pad(family, (0, -len(family) % LANE_COUNT), constant_values=-1)
        for family in group_concepts_by_family(model)
    ]
    concepts, boundary = np.concatenate(padded_families).reshape(-1, LANE_COUNT), len(labels)
    blocks = np.empty(len(concepts), _BLOCK)
    blocks["concept"], blocks["model"] = concepts, model.model_by_concept[concepts]
    blocks["slot"], blocks["intents"] = _encode_labels(labels)[:, concepts]
    blocks["start"] = np.where(concepts < 0, LOG_ZERO, model.transitions[boundary, concepts])
    transitions = [
        np.where(block < 0, np.float32(LOG_ZERO), model.transitions[np.ix_(family, block)])
        for family in padded_families
        for block in [*family.reshape(-1, LANE_COUNT), np.full(LANE_COUNT, boundary)]
    ]
    block_counts = np.array([len(family) // LANE_COUNT for family in padded_families])
    extents = np.empty(len(padded_families), _FAMILY)
    extents["first_block"] = block_counts.cumsum() - block_counts
    extents["blocks_stop"] = block_counts.cumsum()
    row_counts = LANE_COUNT * block_counts * (block_counts + 1)
    extents["first_transition"] = row_counts.cumsum() - row_counts
    return FamilyLayout(extents, blocks, np.concatenate(transitions), int(block_counts.max()))


def _encode_labels(labels: list[Label]) -> RecordArray:
    """Return a [2, concept] array: the slot id of each label, then its intent bitmask."""
    slot_ids: dict[str | None, int] = {None: 0}
    intent_bits: dict[str | None, int] = {}
    codes = np.zeros((2, len(labels)), np.int64)
    for concept, label in enumerate(labels):
        codes[0, concept] = slot_ids.setdefault(label.slot, len(slot_ids))
        for act in label.opened_acts:
            codes[1, concept] |= 1 << intent_bits.setdefault(act.intent, len(intent_bits) % 63)
    return codes


def build_lane_bias(families: FamilyLayout, concept_biases: FloatArray) -> ContextBias:
    """Lay `concept_biases` out in lanes, and bound the total bias of a path in each family.

    A path receives the bias of its first concept and, if the family's concepts differ in their intents, the
    bias of each other concept at most once.
    """
    concepts, intents = families.blocks["concept"].ravel(), families.blocks["intents"].ravel()
    first_lanes, is_padding = LANE_COUNT * families.extents["first_block"], concepts < 0
    lanes = np.where(is_padding | (intents == 0), np.float32(0), concept_biases[concepts])
    has_other_intents = ~is_padding & (
        intents != np.repeat(intents[first_lanes], np.diff(first_lanes, append=len(concepts)))
    )
    later_bound = np.logical_or.reduceat(has_other_intents, first_lanes) * np.add.reduceat(
        lanes.clip(0), first_lanes
    )
    first_bound = np.maximum.reduceat(np.where(is_padding, np.float32(LOG_ZERO), lanes), first_lanes)
    upper_bounds = np.pad(
        first_bound + later_bound, (0, -len(first_lanes) % LANE_COUNT), constant_values=LOG_ZERO
    )
    return ContextBias(lanes.reshape(-1, LANE_COUNT), upper_bounds.reshape(-1, LANE_COUNT))
