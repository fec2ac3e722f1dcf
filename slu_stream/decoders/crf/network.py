"""The turn classifier: a linear model of a bag of features, with one small hidden layer in parallel."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu_stream.decoders.crf.bag import FeatureBag, get_bag_size
from slu_stream.graph.word_graph import copy_array
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import (
    CACHE_LINE_BYTES,
    LANE_COUNT,
    FloatArray,
    IntArray,
    KeyArray,
    check_array,
    check_model,
    pad_to_lanes,
)
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.jit.intrinsics import prefetch_element
from slu_stream.jit.simd import load_lanes, store_lanes
from slu_stream.text.keys import build_index, look_up_key, prefetch_key


class ClassifierNetwork(NamedTuple):
    """The classifier's weights. Summing over the features of a bag, with row = weight_rows · row_scales:

        x = bias + sum(sqrt(count) · row) / sqrt(sum(count · squared_norm))
        logits = x[:output_count] + relu(x[output_count:]) @ output_weights

    The shapes below are as stored; `prepare_for_inference` pads the rows of both matrices to the SIMD width.
    """

    feature_keys: KeyArray
    """[feature_count] keys as stored; a hash index from key to row after `prepare_for_inference`."""
    weight_rows: NDArray[np.int8]
    """[feature_count, output_count + hidden_count], quantised."""
    row_scales: FloatArray
    """[feature_count] The dequantisation scale of each row."""
    squared_norms: FloatArray
    """[feature_count] The squared norm of each feature's input vector in training."""
    bias: FloatArray
    """[output_count + hidden_count]"""
    output_weights: FloatArray
    """[hidden_count, output_count]"""
    pretrained_feature_count: int
    """The number of features, at the end, that were kept only because they have a pretrained vector."""

    def prepare_for_inference(self, output_count: int) -> ClassifierNetwork:
        """Return an indexed and padded copy. Raise `ModelError` if the arrays are malformed."""
        check_array(self.feature_keys, np.int64, None)
        check_array(self.output_weights, np.float32, None, output_count)
        check_array(self.bias, np.float32, output_count + len(self.output_weights))
        check_array(self.weight_rows, np.int8, len(self.feature_keys), len(self.bias))
        check_array(self.row_scales, np.float32, len(self.feature_keys))
        check_array(self.squared_norms, np.float32, len(self.feature_keys))
        min_squared_norm = self.squared_norms.min(initial=np.inf)
        check_model(
            min_squared_norm > 1e-3,
            f"network.squared_norms contains {min_squared_norm}, expected more than 0.001",
        )
        check_model(
            0 <= self.pretrained_feature_count <= len(self.feature_keys),
            f"network.pretrained_feature_count is out of range: {self.pretrained_feature_count}, "
            f"expected 0 to {len(self.feature_keys)}",
        )
        return self._replace(
            feature_keys=build_index(self.feature_keys),
            weight_rows=pad_to_lanes(self.weight_rows),
            output_weights=pad_to_lanes(self.output_weights),
        )


@jit_internal
def compute_logits(arena: Arena, network: ClassifierNetwork, bag: FeatureBag, logits: FloatArray) -> None:
    """Fill `logits` [output_count] from `bag`. Features that the network has no row for are ignored."""
    activations = allocate_filled(arena, network.weight_rows.shape[1], 0, np.float32)
    output_count = len(logits)
    feature_indices = allocate_array(arena, get_bag_size(bag), np.int32)
    counts = allocate_array(arena, get_bag_size(bag), np.float32)
    known_count = 0
    for index in range(len(feature_indices)):
        prefetch_key(network.feature_keys, bag.keys[index])
    for index in range(len(feature_indices)):
        feature_indices[known_count] = look_up_key(network.feature_keys, bag.keys[index])
        counts[known_count] = bag.counts[index]
        known_count += feature_indices[known_count] >= 0
    for feature_index in feature_indices[:known_count]:
        prefetch_element(network.squared_norms, feature_index)
        prefetch_element(network.row_scales, feature_index)
        prefetch_row(network.weight_rows, feature_index)
    squared_norm, scales = 1e-6, allocate_array(arena, known_count, np.float32)
    for index, feature_index in enumerate(feature_indices[:known_count]):
        squared_norm += counts[index] * network.squared_norms[feature_index]
        scales[index] = np.sqrt(counts[index]) * network.row_scales[feature_index]
    add_scaled_rows(activations, network.weight_rows, feature_indices[:known_count], scales)
    scale = np.float32(1 / np.sqrt(squared_norm))
    for index in range(len(network.bias)):
        activations[index] = activations[index] * scale + network.bias[index]
    padded_logits = allocate_filled(arena, network.output_weights.shape[1], 0, np.float32)
    copy_array(padded_logits, activations[:output_count])
    add_relu_product(arena, padded_logits, network.output_weights, activations[output_count:])
    copy_array(logits, padded_logits[:output_count])


@jit_inline
def prefetch_row(rows: NDArray[np.int8], row_index: int) -> None:
    """Prefetch the cache lines of `rows[row_index]`."""
    for byte_offset in range(0, rows.shape[1] + 1, CACHE_LINE_BYTES):
        prefetch_element(rows, row_index * rows.shape[1] + byte_offset)


@jit_inline
def add_scaled_row(accumulator: FloatArray, row: NDArray[np.int8] | FloatArray, scale: float) -> None:
    """accumulator += scale · row. The length of `row` must be a multiple of the SIMD width."""
    for column in range(0, len(row), LANE_COUNT):
        store_lanes(accumulator[column:], load_lanes(accumulator[column:]) + load_lanes(row[column:]) * scale)


@jit_inline
def add_scaled_rows(
    accumulator: FloatArray, rows: NDArray[np.int8] | FloatArray, row_indices: IntArray, scales: FloatArray
) -> None:
    """accumulator += scales @ rows[row_indices]. Each block of columns is summed in registers."""
    for column in range(0, rows.shape[1], LANE_COUNT):
        total = load_lanes(accumulator[column:])
        for index in range(len(row_indices)):
            total = total + load_lanes(rows[np.uint32(row_indices[index])][column:]) * scales[index]
        store_lanes(accumulator[column:], total)


@jit_inline
def add_relu_product(
    arena: Arena, accumulator: FloatArray, rows: FloatArray, activations: FloatArray
) -> None:
    """accumulator += relu(activations) @ rows, where `rows` is [hidden_count, padded_output_count].

    The active units are collected first, since a branch on each would be mispredicted.
    """
    active_units, active_count = allocate_array(arena, len(rows), np.int32), 0
    scales = allocate_array(arena, len(rows), np.float32)
    for unit in range(len(rows)):
        active_units[active_count], scales[active_count] = unit, activations[unit]
        active_count += activations[unit] > 0
    add_scaled_rows(accumulator, rows, active_units[:active_count], scales)


@jit_inline
def compute_softmax(probabilities: FloatArray, logits: FloatArray, inverse_temperature: float) -> int:
    """Fill `probabilities` with the softmax of as many `logits` times `inverse_temperature`; return the
    argmax.

    A scaled logit that is 12 nats or more below the maximum gets a probability of 0.
    """
    best_index, max_logit, total = 0, logits[0], np.float32(0)
    for index in range(len(probabilities)):
        best_index = index if logits[index] > max_logit else best_index
        max_logit = max(max_logit, logits[index])
    for index in range(len(probabilities)):
        exponent = np.float32(inverse_temperature) * (logits[index] - max_logit)
        probabilities[index] = np.exp(exponent) if exponent > -12 else 0
        total += probabilities[index]
    for index in range(len(probabilities)):
        probabilities[index] /= total
    return best_index
