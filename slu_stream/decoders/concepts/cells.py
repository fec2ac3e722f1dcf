"""SIMD operations on Viterbi cells. Each lane holds the best path to one state, and the scores of its
runners-up, whose margins give the confidences.

`CELL_BLOCK` is the layout in memory and `ViterbiCells` the form in registers; they have the same fields.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arrays import LANE_COUNT, make_record_dtype
from slu_stream.jit.decorators import LOG_ZERO, jit_inline
from slu_stream.jit.simd import (
    Lanes,
    Record,
    broadcast_lanes,
    lane_max,
    lane_min,
    load_lanes,
    select_lanes,
    store_lanes,
)

CELL_BLOCK = make_record_dtype(
    score=(np.float32, LANE_COUNT),
    backpointer=(np.int32, LANE_COUNT),
    intents=(np.int64, LANE_COUNT),
    slots_digest=(np.int32, LANE_COUNT),
    intents_runner_up=(np.float32, LANE_COUNT),
    slots_runner_up=(np.float32, LANE_COUNT),
)


class ViterbiCells(NamedTuple):
    """One Viterbi cell per lane."""

    score: Lanes
    backpointer: Lanes  # the preceding arc, or negative at a concept entry
    intents: Lanes  # bitmask of the intents opened so far
    slots_digest: Lanes  # digest of the slot words so far
    intents_runner_up: Lanes  # the best score of a competing path with other intents
    slots_runner_up: Lanes  # the best score of a competing path with another `slots_digest`


@jit_inline
def create_cells(score: float) -> ViterbiCells:
    """Return cells with `score` in every lane, and no intents, slots or runners-up."""
    zeros, impossible = broadcast_lanes(np.int32(0)), broadcast_lanes(np.float32(LOG_ZERO))
    return ViterbiCells(
        broadcast_lanes(np.float32(score)), zeros, broadcast_lanes(np.int64(0)), zeros, impossible, impossible
    )


@jit_inline
def load_cells(stored: Record) -> ViterbiCells:
    runners_up = load_lanes(stored.intents_runner_up), load_lanes(stored.slots_runner_up)
    return ViterbiCells(
        load_lanes(stored.score),
        load_lanes(stored.backpointer),
        load_lanes(stored.intents),
        load_lanes(stored.slots_digest),
        *runners_up,
    )


@jit_inline
def broadcast_cell(stored: Record, lane: int, backpointer: int) -> ViterbiCells:
    """Return the cell in `lane` of `stored`, copied to every lane, with a new `backpointer`."""
    intents, slots_digest = broadcast_lanes(stored.intents[lane]), broadcast_lanes(stored.slots_digest[lane])
    runners_up = (
        broadcast_lanes(stored.intents_runner_up[lane]),
        broadcast_lanes(stored.slots_runner_up[lane]),
    )
    return ViterbiCells(
        broadcast_lanes(stored.score[lane]),
        broadcast_lanes(np.int32(backpointer)),
        intents,
        slots_digest,
        *runners_up,
    )


@jit_inline
def store_cells(stored: Record, cells: ViterbiCells) -> None:
    store_lanes(stored.score, cells.score)
    store_lanes(stored.backpointer, cells.backpointer)
    store_lanes(stored.intents, cells.intents)
    store_lanes(stored.slots_digest, cells.slots_digest)
    store_lanes(stored.intents_runner_up, cells.intents_runner_up)
    store_lanes(stored.slots_runner_up, cells.slots_runner_up)


@jit_inline
def add_score(cells: ViterbiCells, increment: Lanes) -> ViterbiCells:
    """Add `increment` to the scores of the cells and of their runners-up."""
    runners_up = cells.intents_runner_up + increment, cells.slots_runner_up + increment
    return ViterbiCells(
        cells.score + increment, cells.backpointer, cells.intents, cells.slots_digest, *runners_up
    )


@jit_inline
def enter_concepts(cells: ViterbiCells, transition: Lanes, intents: Lanes, bias: Lanes) -> ViterbiCells:
    """Apply the transition into concepts that open `intents`. `bias` is added only where an intent is new."""
    opened = cells.intents | intents
    increment = transition + select_lanes(opened != cells.intents, bias, 0.0)
    return add_score(
        ViterbiCells(
            cells.score,
            cells.backpointer,
            opened,
            cells.slots_digest,
            cells.intents_runner_up,
            cells.slots_runner_up,
        ),
        increment,
    )


@jit_inline
def consume_word(cells: ViterbiCells, increment: float, digest: Lanes) -> ViterbiCells:
    """Add a word's score `increment` to every lane, and its `digest` to the slots digest."""
    runners_up = cells.intents_runner_up, cells.slots_runner_up
    return add_score(
        ViterbiCells(cells.score, cells.backpointer, cells.intents, cells.slots_digest + digest, *runners_up),
        broadcast_lanes(increment),
    )


@jit_inline
def replace_backpointer(cells: ViterbiCells, backpointer: int) -> ViterbiCells:
    runners_up = cells.intents_runner_up, cells.slots_runner_up
    return ViterbiCells(
        cells.score, broadcast_lanes(np.int32(backpointer)), cells.intents, cells.slots_digest, *runners_up
    )


@jit_inline
def merge_cells(current: ViterbiCells, candidate: ViterbiCells) -> ViterbiCells:
    """Return the higher-scoring cell of each lane. It inherits the loser's runners-up, and the loser itself
    becomes a runner-up where its intents or its slots differ.
    """
    candidate_wins, loser_score = candidate.score > current.score, lane_min(candidate.score, current.score)
    intents_runner_up = lane_max(current.intents_runner_up, candidate.intents_runner_up)
    slots_runner_up = lane_max(current.slots_runner_up, candidate.slots_runner_up)
    return ViterbiCells(
        lane_max(candidate.score, current.score),
        select_lanes(candidate_wins, candidate.backpointer, current.backpointer),
        select_lanes(candidate_wins, candidate.intents, current.intents),
        select_lanes(candidate_wins, candidate.slots_digest, current.slots_digest),
        select_lanes(
            current.intents != candidate.intents, lane_max(intents_runner_up, loser_score), intents_runner_up
        ),
        select_lanes(
            current.slots_digest != candidate.slots_digest,
            lane_max(slots_runner_up, loser_score),
            slots_runner_up,
        ),
    )
