"""Viterbi decoding and forward-backward marginals for a linear-chain CRF whose weights crfsuite fitted.

Tag 2n begins label n, and tag 2n + 1 continues it. The turn's class restricts the search to its allowed tags,
and a beam prunes them at each word. A state is an index into the class's allowed tags, which are in ascending
order.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.crf.emissions import TAG_WEIGHT, EmissionWeights, build_emission_weights
from slu_stream.jit.arena import Arena, allocate_array
from slu_stream.jit.arrays import (
    LANE_COUNT,
    FloatArray,
    IntArray,
    KeyArray,
    check_array,
    check_indices,
    check_model,
    pad_to_lanes,
)
from slu_stream.jit.decorators import LOG_ZERO, as_int, jit_inline, jit_internal
from slu_stream.jit.simd import (
    Lanes,
    broadcast_lanes,
    find_lowest_bit,
    lane_max,
    lane_min,
    load_lanes,
    mask_to_bits,
    reduce_max,
    reduce_sum,
    select_lanes,
    store_lanes,
)
from slu_stream.text.keys import SparseRows

_MAX_EXPONENT, _MIN_MASS = 20.0, 1e-30
"""These bounds keep products of probabilities within single precision."""

_TRANSITIONS, _EXP_TRANSITIONS, _TRANSPOSED, _EXP_TRANSPOSED = range(4)
"""A class's blocks: its transition scores [from_state, to_state], their exponentials, and both transposed."""
_SCORE, _EMISSION, _ALPHA, _BETA = range(4)
"""The rows of a word's trellis cells.

- `_SCORE`: the Viterbi score relative to the word's best, in nats; the log of zero outside the beam.
- `_EMISSION`: the emission score, which pruning replaces with its scaled exponential; 0 outside the beam.
- `_ALPHA`, `_BETA`: the scaled forward and backward variables.
"""


class TaggerModel(NamedTuple):
    """The tagger as a model file stores it. `tag_count` is twice the number of labels."""

    weights: SparseRows
    """The `TAG_WEIGHT` entries of each attribute key."""
    transitions: FloatArray
    """[tag_count, tag_count] The score of a transition from the row's tag to the column's."""
    allowed_tags: IntArray
    """[class_count, tag_count] 1 if the class allows the tag, else 0."""
    beam: float
    """A state is pruned if its Viterbi score is more than this many nats below the word's best."""

    def prepare_for_inference(self, class_count: int, label_count: int) -> TaggerTables:
        """Return the run-time tables. Raise `ModelError` if the arrays or the beam are malformed."""
        weights = self.weights.build_table(TAG_WEIGHT)
        check_indices(weights.entries["tag"], 2 * label_count)
        check_array(self.transitions, np.float32, 2 * label_count, 2 * label_count)
        check_array(self.allowed_tags, np.int32, class_count, 2 * label_count)
        empty_classes = np.flatnonzero(~self.allowed_tags.any(1)).tolist()
        check_model(not empty_classes, f"tagger.allowed_tags has no tag for the classes {empty_classes[:5]}")
        check_model(0 < self.beam <= 1e9, f"tagger.beam is out of range (0, 1e9]: {self.beam}")
        tags_by_class = [np.flatnonzero(row).astype(np.int32) for row in self.allowed_tags]
        blocks = [
            _build_transition_blocks(self.transitions[np.ix_(class_tags, class_tags)])
            for class_tags in tags_by_class
        ]
        class_offsets = np.cumsum(
            [
                [0, 0],
                *([len(class_tags), block.shape[1]] for class_tags, block in zip(tags_by_class, blocks)),
            ],
            0,
        )
        emission_weights = build_emission_weights(self.weights.keys, weights, 2 * label_count)
        return TaggerTables(
            emission_weights,
            class_offsets,
            np.concatenate(tags_by_class),
            np.hstack(blocks),
            np.float32(self.beam),
        )


def _build_transition_blocks(transitions: FloatArray) -> FloatArray:
    """Return the four blocks of one class's `transitions`, as [4, state_count · padded_state_count]."""
    factors = np.exp(transitions.clip(-_MAX_EXPONENT, _MAX_EXPONENT))
    return np.array(
        [pad_to_lanes(block).ravel() for block in (transitions, factors, transitions.T, factors.T)]
    )


class TaggerTables(NamedTuple):
    """The tagger at run time: each class's allowed tags and the transitions among them, concatenated."""

    weights: EmissionWeights
    class_offsets: KeyArray
    """[class_count + 1, 2] Where each class starts in `tags`, and in the columns of `transition_blocks`."""
    tags: IntArray
    transition_blocks: FloatArray
    beam: np.float32


class TagSequence(NamedTuple):
    """The Viterbi tags of a path, and their confidences. Both are [word_count]."""

    tags: IntArray
    confidences: FloatArray
    """The tag's marginal. Where a span ends, the marginal of its continuing at the next word is subtracted.
    """


class _Trellis(NamedTuple):
    """The search state for one path and one class. `tags` [state_count] gives the tag of each state."""

    tags: IntArray
    transition_blocks: FloatArray
    block_offset: int
    """The column of `transition_blocks` at which the class starts."""
    padded_state_count: int
    cells: FloatArray
    """[word_count, 4, padded_state_count] The second axis is `_SCORE`, `_EMISSION`, `_ALPHA` and `_BETA`."""


@jit_inline
def allows_multiple_tags(tagger: TaggerTables, turn_class: int) -> bool:
    return bool(tagger.class_offsets[turn_class + 1, 0] - tagger.class_offsets[turn_class, 0] > 1)


@jit_internal
def decode_tags(arena: Arena, tagger: TaggerTables, emissions: FloatArray, turn_class: int) -> TagSequence:
    """Return the best tags that `turn_class` allows, from `emissions` [word_count, padded_tag_count]."""
    start = tagger.class_offsets[turn_class]
    stop = tagger.class_offsets[turn_class + 1]
    word_count = len(emissions)
    tags = tagger.tags[start[0] : stop[0]]
    padded_state_count = len(tags) + -len(tags) % LANE_COUNT
    trellis = _Trellis(
        tags,
        tagger.transition_blocks,
        start[1],
        padded_state_count,
        allocate_array(arena, (word_count, 4, padded_state_count), np.float32),
    )
    for position in range(word_count):
        state_emissions = trellis.cells[position, _EMISSION]
        for offset in range(0, padded_state_count, LANE_COUNT):
            store_lanes(state_emissions[offset:], broadcast_lanes(np.float32(LOG_ZERO)))
        for state, tag_index in enumerate(tags):
            state_emissions[state] = emissions[position, np.uint32(tag_index)]
    for position in range(word_count):
        _prune_states(trellis.cells[position], _run_forward_step(trellis, position), tagger.beam)
    for position in range(word_count - 1, -1, -1):
        _run_backward_step(trellis, position)
    tag_sequence = TagSequence(
        allocate_array(arena, word_count, np.int32), allocate_array(arena, word_count, np.float32)
    )
    _backtrack_tags(trellis, tag_sequence)
    return tag_sequence


@jit_inline
def _load_transitions(trellis: _Trellis, block: int, state: int, offset: int) -> Lanes:
    """Return one SIMD vector of the row `state` of a transition block, from the column `offset`."""
    return load_lanes(
        trellis.transition_blocks[block][trellis.block_offset + state * trellis.padded_state_count + offset :]
    )


@jit_inline
def _run_forward_step(trellis: _Trellis, position: int) -> np.float32:
    """Compute the Viterbi scores and the forward sums at `position`, and return the best score.

        score(w, t) = emission(w, t) + max over s of (score(w - 1, s) + transition(s, t))
        alpha(w, t) = sum over s of alpha(w - 1, s) · exp(transition(s, t))

    `_prune_states` then multiplies alpha by the emission factor.
    """
    current_cells = trellis.cells[position]
    previous_cells = trellis.cells[position - 1]
    best_scores = broadcast_lanes(np.float32(LOG_ZERO))
    for offset in range(0, trellis.padded_state_count, LANE_COUNT):
        score = broadcast_lanes(np.float32(LOG_ZERO if position else 0))
        alpha = broadcast_lanes(np.float32(0 if position else 1))
        for previous_state in range(len(trellis.tags) if position else 0):
            score = lane_max(
                score,
                _load_transitions(trellis, _TRANSITIONS, previous_state, offset)
                + previous_cells[_SCORE, previous_state],
            )
            alpha = (
                alpha
                + _load_transitions(trellis, _EXP_TRANSITIONS, previous_state, offset)
                * previous_cells[_ALPHA, previous_state]
            )
        score = score + load_lanes(current_cells[_EMISSION][offset:])
        best_scores = lane_max(best_scores, score)
        store_lanes(current_cells[_SCORE][offset:], score)
        store_lanes(current_cells[_ALPHA][offset:], alpha)
    return reduce_max(best_scores)


@jit_inline
def _prune_states(current_cells: FloatArray, best_score: np.float32, beam: np.float32) -> None:
    """Prune one word's states to `beam`, exponentiate its emissions, and multiply alpha by them.

    Scores become relative to `best_score`, and alpha is scaled to a maximum of 1. `current_cells` is [4,
    padded_state_count].
    """
    max_emissions, max_alphas = broadcast_lanes(np.float32(LOG_ZERO)), broadcast_lanes(np.float32(_MIN_MASS))
    for offset in range(0, current_cells.shape[1], LANE_COUNT):
        score = load_lanes(current_cells[_SCORE][offset:]) + -best_score
        store_lanes(current_cells[_SCORE][offset:], select_lanes(score >= -beam, score, LOG_ZERO))
        max_emissions = lane_max(
            max_emissions,
            select_lanes(score >= -beam, load_lanes(current_cells[_EMISSION][offset:]), LOG_ZERO),
        )
    max_emission = reduce_max(max_emissions)
    for offset in range(0, current_cells.shape[1], LANE_COUNT):
        in_beam = load_lanes(current_cells[_SCORE][offset:]) >= -beam
        emission_factor = select_lanes(
            in_beam, _approximate_exp(load_lanes(current_cells[_EMISSION][offset:]) + -max_emission), 0
        )
        alpha = load_lanes(current_cells[_ALPHA][offset:]) * emission_factor
        max_alphas = lane_max(max_alphas, alpha)
        store_lanes(current_cells[_EMISSION][offset:], emission_factor)
        store_lanes(current_cells[_ALPHA][offset:], alpha)
    _scale_row(current_cells[_ALPHA], 1 / reduce_max(max_alphas))


@jit_inline
def _approximate_exp(exponent: Lanes) -> Lanes:
    """Approximate exp(`exponent`), with the exponent clipped to [-_MAX_EXPONENT, 0].

    It is the cubic Taylor polynomial at a 64th of the exponent, squared six times.
    """
    x = lane_max(lane_min(exponent, 0), -_MAX_EXPONENT) * (1 / 64)
    result = ((x * (1 / 6) + 0.5) * x + 1) * x + 1
    for _ in range(6):
        result = result * result
    return result


@jit_inline
def _scale_row(row: FloatArray, factor: np.float32) -> None:
    for offset in range(0, len(row), LANE_COUNT):
        store_lanes(row[offset:], load_lanes(row[offset:]) * factor)


@jit_inline
def _run_backward_step(trellis: _Trellis, position: int) -> None:
    """Compute beta at `position`, scaled so that alpha · beta is the marginal of each state.

    beta(w, s) = sum over t of exp(transition(s, t)) · emission_factor(w + 1, t) · beta(w + 1, t)
    """
    current_cells = trellis.cells[position]
    is_last = position + 1 == len(trellis.cells)
    mass = broadcast_lanes(np.float32(0))
    next_cells = trellis.cells[position if is_last else position + 1]
    for offset in range(0, trellis.padded_state_count, LANE_COUNT):
        beta = broadcast_lanes(np.float32(is_last))
        for next_state in range(0 if is_last else len(trellis.tags)):
            beta = beta + _load_transitions(trellis, _EXP_TRANSPOSED, next_state, offset) * (
                next_cells[_EMISSION, next_state] * next_cells[_BETA, next_state]
            )
        mass = mass + beta * load_lanes(current_cells[_ALPHA][offset:])
        store_lanes(current_cells[_BETA][offset:], beta)
    _scale_row(current_cells[_BETA], 1 / (reduce_sum(mass) + np.float32(_MIN_MASS)))


@jit_inline
def _backtrack_tags(trellis: _Trellis, tag_sequence: TagSequence) -> None:
    """Fill `tag_sequence` from the last word to the first, recomputing each backpointer from the scores."""
    cells = trellis.cells
    tags = trellis.tags
    last_position = len(tag_sequence.tags) - 1
    next_state = as_int(0)
    for position in range(last_position, -1, -1):
        best_state, best_score = as_int(0), np.float32(LOG_ZERO)
        for offset in range(0, trellis.padded_state_count, LANE_COUNT):
            path_scores = load_lanes(cells[position, _SCORE][offset:]) + _load_transitions(
                trellis, _TRANSPOSED, next_state, offset
            ) * np.float32(position < last_position)
            if reduce_max(path_scores) > best_score:
                best_state = offset + find_lowest_bit(mask_to_bits(path_scores == reduce_max(path_scores)))
                best_score = reduce_max(path_scores)
        marginal = cells[position, _ALPHA, best_state] * cells[position, _BETA, best_state]
        # States are in tag order, so a label's inside state directly follows its begin state.
        inside_state = best_state + 1 - tags[best_state] % 2
        if (
            position < last_position
            and next_state != inside_state < len(tags)
            and tags[inside_state] == tags[best_state] | 1
        ):
            marginal -= cells[position + 1, _ALPHA, inside_state] * cells[position + 1, _BETA, inside_state]
        tag_sequence.tags[position] = tags[best_state]
        tag_sequence.confidences[position] = min(max(marginal, 0), 1)
        next_state = best_state
