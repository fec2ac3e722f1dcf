"""Word alignment by agreement: one hidden Markov model per direction, trained jointly by EM."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from slu_stream.jit.arrays import FloatArray, IntArray
from slu_stream.jit.decorators import jit_inline, jit_kernel

_UNIFORM_JUMP_ITERATIONS, _LEARNT_JUMP_ITERATIONS = 4, 4
"""EM iterations with a uniform jump distribution, which ignores word order, and then with a learnt one."""
_NULL_PROBABILITY = 0.08
"""The probability mass of emission by the null word."""
_MAX_JUMP = 7
"""Longer jumps, in words, share the parameter of this distance."""
_MIN_COGNATE_SIMILARITY = 70
"""The `fuzz.ratio`, from 0 to 100, below which a word pair gets no cognate pseudocount."""


class _CellLayout(NamedTuple):
    """Sentence pair n has one cell per (source word, target word), in row-major order from `starts[n]`."""

    starts: IntArray
    heights: IntArray
    widths: IntArray


def align_words(pairs: list[tuple[list[str], list[str]]]) -> list[FloatArray]:
    """Return, for each sentence pair, the posterior that source word i is aligned with target word j, at [i,
    j]. It is the mean of the two directions.
    """
    word_ids: dict[str, int] = {}
    id_pairs = [
        [np.array([word_ids.setdefault(word, len(word_ids)) for word in words]) for words in pair]
        for pair in pairs
    ]
    heights, widths = np.array([[len(words) for words in pair] for pair in pairs], np.int32).T.copy()
    layout = _CellLayout(np.cumsum([0, *(heights * widths)], dtype=np.int32), heights, widths)
    word_pairs, cells = np.unique(
        np.concatenate(
            [
                np.add.outer(source_ids * len(word_ids), target_ids).ravel()
                for source_ids, target_ids in id_pairs
            ]
        ),
        return_inverse=True,
    )
    sources, targets = np.divmod(word_pairs, len(word_ids))
    pseudocounts = _compute_cognate_pseudocounts(np.array(list(word_ids), object), sources, targets)
    null_probabilities = [
        _compute_null_probabilities([pair[side] for pair in id_pairs], len(word_ids)) for side in (1, 0)
    ]

    counts: NDArray[np.floating] = 1 + pseudocounts
    jumps = np.ones((2, 2 * _MAX_JUMP + 1), np.float32)
    for iteration in range(_UNIFORM_JUMP_ITERATIONS + _LEARNT_JUMP_ITERATIONS):
        posteriors = []
        for is_reversed, (conditioning, emitted) in enumerate([(sources, targets), (targets, sources)]):
            # Adding 1 to the denominator stops a rare word from aligning with all of its neighbours.
            lexical = counts / (np.bincount(conditioning, counts)[conditioning] + 1.0)
            jump_counts = np.full(jumps.shape[1], 0.1, np.float32)
            emissions = lexical[cells].astype(np.float32)
            null_emissions = null_probabilities[is_reversed][emitted][cells]
            posteriors.append(
                _run_expectation_step(
                    layout, emissions, null_emissions, jumps[is_reversed], jump_counts, bool(is_reversed)
                )
            )
            if iteration >= _UNIFORM_JUMP_ITERATIONS - 1:
                jumps[is_reversed] = jump_counts / jump_counts.sum() + 0.003
        joint_posteriors = posteriors[0] * posteriors[1]
        counts = (
            np.bincount(cells, joint_posteriors if iteration >= 2 else np.sqrt(joint_posteriors))
            + pseudocounts
            + 1e-4
        )
    mean = (posteriors[0] + posteriors[1]) / 2
    return [
        mean[start : start + height * width].reshape(height, width) for start, height, width in zip(*layout)
    ]


def _compute_cognate_pseudocounts(words: IntArray, sources: IntArray, targets: IntArray) -> FloatArray:
    """Return the squared spelling similarity of each word pair, from 0 to 1. Names and numbers are unchanged
    by translation, and related languages have many cognates.
    """
    similarity: FloatArray = process.cpdist(
        words[sources], words[targets], scorer=fuzz.ratio, score_cutoff=_MIN_COGNATE_SIMILARITY
    )
    return np.asarray((similarity / 100) ** 2, np.float32)


def _compute_null_probabilities(sentences: list[IntArray], vocabulary_size: int) -> FloatArray:
    """Return each word's probability of emission by the null word, which is proportional to its frequency."""
    counts = np.bincount(np.concatenate(sentences), minlength=vocabulary_size)
    return np.asarray(_NULL_PROBABILITY * counts / counts.sum(), np.float32)


@jit_kernel
def _run_expectation_step(
    layout: _CellLayout,
    emissions: FloatArray,
    null_emissions: FloatArray,
    jumps: FloatArray,
    jump_counts: FloatArray,
    is_reversed: bool,
) -> FloatArray:
    """Return the posterior of each cell, and add the expected count of each jump to `jump_counts`."""
    posteriors = np.empty_like(emissions)
    for start, height, width in zip(layout.starts, layout.heights, layout.widths):
        state_count, step_count = (width, height) if is_reversed else (height, width)
        state_stride, step_stride = (1, width) if is_reversed else (width, 1)
        table = np.empty((4, step_count, state_count), np.float64)
        for step in range(step_count):
            for state in range(state_count):
                cell = start + state * state_stride + step * step_stride
                table[0, step, state] = emissions[cell] + null_emissions[cell]
        _run_forward_backward(table[0], jumps, table[1], table[2], jump_counts)
        for step in range(step_count):
            for state in range(state_count):
                cell = start + state * state_stride + step * step_stride
                posteriors[cell] = (
                    table[1, step, state] * table[2, step, state] * emissions[cell] / table[0, step, state]
                )
    return posteriors


@jit_inline
def _run_forward_backward(
    emissions: FloatArray, jumps: FloatArray, alpha: FloatArray, beta: FloatArray, jump_counts: FloatArray
) -> None:
    """Fill `alpha` and `beta`, scaled so that their product is the posterior, and update `jump_counts`.

    alpha(t, s) = emissions(t, s) · sum over r of alpha(t - 1, r) · jump(s - r)
    """
    step_count, state_count = emissions.shape
    for step in range(step_count):
        total = 0.0
        for state in range(state_count):
            incoming = 0.0 if step else jumps[_get_jump_index(-1, state)]
            for previous_state in range(state_count if step else 0):
                incoming += alpha[step - 1, previous_state] * jumps[_get_jump_index(previous_state, state)]
            alpha[step, state] = incoming * emissions[step, state]
            total += alpha[step, state]
        for state in range(state_count):
            alpha[step, state] /= total
    for step in range(step_count - 1, -1, -1):
        is_last, total = step == step_count - 1, 0.0
        for state in range(state_count):
            beta[step, state] = jumps[_get_jump_index(state, state_count)] if is_last else 0.0
            for next_state in range(0 if is_last else state_count):
                beta[step, state] += (
                    jumps[_get_jump_index(state, next_state)]
                    * emissions[step + 1, next_state]
                    * beta[step + 1, next_state]
                )
            total += alpha[step, state] * beta[step, state]
        for state in range(state_count):
            beta[step, state] /= total
            for next_state in range(0 if is_last else state_count):
                outgoing = (
                    jumps[_get_jump_index(state, next_state)]
                    * emissions[step + 1, next_state]
                    * beta[step + 1, next_state]
                )
                jump_counts[_get_jump_index(state, next_state)] += alpha[step, state] * outgoing / total


@jit_inline
def _get_jump_index(from_state: int, to_state: int) -> int:
    return min(max(to_state - from_state, -_MAX_JUMP), _MAX_JUMP) + _MAX_JUMP
