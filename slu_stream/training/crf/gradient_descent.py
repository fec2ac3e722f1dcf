"""Stochastic gradient descent with dropout for the classifier network.

All randomness is passed in, so the result is deterministic when several models train in parallel.
"""

from typing import NamedTuple

import numpy as np

from slu_stream.decoders.crf.network import compute_softmax
from slu_stream.jit.arrays import FloatArray, IntArray
from slu_stream.jit.decorators import jit_inline, jit_nogil


class SparseDataset(NamedTuple):
    """The training examples as a CSR matrix, with their targets.

    Example n has the entries `row_offsets[n] : row_offsets[n + 1]` of `input_indices` and `input_values`, and
    the class `class_indices[n]`.
    """

    row_offsets: IntArray
    input_indices: IntArray
    input_values: FloatArray
    class_indices: IntArray
    binary_targets: FloatArray
    """[example_count, binary_output_count] The 0/1 targets of the outputs that follow the classes."""


class NetworkWeights(NamedTuple):
    """The unquantised weights of a `ClassifierNetwork`, with a row for each input column.

    `weight_rows` is [input_count, output_count + hidden_count], `bias` is [output_count + hidden_count], and
    `output_weights` is [hidden_count, output_count].
    """

    weight_rows: FloatArray
    bias: FloatArray
    output_weights: FloatArray


class SgdConfig(NamedTuple):
    """Hyperparameters. The sparse learning rate is for `weight_rows`, and the dense one for the other
    weights.
    """

    sparse_learning_rate: float
    dense_learning_rate: float
    feature_dropout: float
    hidden_dropout: float
    margin: float
    """Subtracted from the correct class's logit. It generalises better; calibration undoes the
    overconfidence.
    """
    min_epochs: int


@jit_nogil
def run_gradient_descent(
    weights: NetworkWeights,
    dataset: SparseDataset,
    example_order: IntArray,
    config: SgdConfig,
    uniform_samples: FloatArray,
) -> None:
    """Update `weights` in place, one step for each index in `example_order`.

    The learning rates decay linearly to 0. `uniform_samples`, in [0, 1), are read cyclically for the dropout
    masks.
    """
    weight_rows, bias, output_weights = weights
    output_count = output_weights.shape[1]
    activations, gradient = np.empty(len(bias), np.float32), np.empty(len(bias), np.float32)
    masked_values = np.empty(len(dataset.input_values), np.float32)
    sample_index = 0
    for step_index, example_index in enumerate(example_order):
        entry_indices = range(dataset.row_offsets[example_index], dataset.row_offsets[example_index + 1])
        for index in range(len(activations)):
            activations[index] = bias[index]
        for index in entry_indices:
            sample_index = (sample_index + 1) % len(uniform_samples)
            masked_values[index] = (
                dataset.input_values[index]
                / (1 - config.feature_dropout)
                * (uniform_samples[sample_index] >= config.feature_dropout)
            )
            if masked_values[index]:
                _add_scaled_vector(
                    activations, weight_rows[dataset.input_indices[index]], masked_values[index]
                )
        for unit in range(output_count, len(activations)):
            sample_index = (sample_index + 1) % len(uniform_samples)
            activations[unit] = (
                max(activations[unit], 0)
                / (1 - config.hidden_dropout)
                * (uniform_samples[sample_index] >= config.hidden_dropout)
            )
            if activations[unit]:
                _add_scaled_vector(
                    activations[:output_count], output_weights[unit - output_count], activations[unit]
                )

        _compute_output_gradient(
            gradient[:output_count],
            activations,
            dataset.class_indices[example_index],
            dataset.binary_targets[example_index],
            config,
        )
        rate_decay = 1 - step_index / len(example_order)
        for unit in range(output_count, len(activations)):
            gradient[unit] = 0
            if activations[unit]:
                gradient[unit] = _compute_dot_product(output_weights[unit - output_count], gradient)
                _add_scaled_vector(
                    output_weights[unit - output_count],
                    gradient,
                    -rate_decay * config.dense_learning_rate * activations[unit],
                )
        _add_scaled_vector(bias, gradient, -rate_decay * config.dense_learning_rate)
        for index in entry_indices:
            if masked_values[index]:
                _add_scaled_vector(
                    weight_rows[dataset.input_indices[index]],
                    gradient,
                    -rate_decay * config.sparse_learning_rate * masked_values[index],
                )


@jit_inline
def _compute_output_gradient(
    gradient: FloatArray,
    logits: FloatArray,
    expected_class: int,
    binary_targets: FloatArray,
    config: SgdConfig,
) -> None:
    """Fill `gradient` [output_count] with the cross-entropy gradient with respect to the logits.

    The classes share a softmax, and each binary output has a sigmoid. The margin is subtracted in `logits`,
    in place.
    """
    class_count = len(gradient) - len(binary_targets)
    logits[expected_class] -= config.margin
    compute_softmax(gradient[:class_count], logits, 1.0)
    gradient[expected_class] -= 1
    for target_index, target in enumerate(binary_targets):
        logit = logits[class_count + target_index]
        gradient[class_count + target_index] = (1 / (1 + np.exp(-logit)) if logit > -12 else 0) - target


@jit_inline
def _add_scaled_vector(accumulator: FloatArray, row: FloatArray, scale: float) -> None:
    """accumulator += scale · row[: len(accumulator)]"""
    for index in range(len(accumulator)):
        accumulator[index] += np.float32(scale) * np.float32(row[index])


@jit_inline
def _compute_dot_product(left: FloatArray, right: FloatArray) -> float:
    """Return the dot product of `left` and `right[: len(left)]`."""
    total = np.float32(0)
    for index in range(len(left)):
        total += left[index] * right[index]
    return float(total)
