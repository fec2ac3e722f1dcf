"""The window network, which adds to the CRF's emission scores from the vectors of a five-word window.

Only a model that was trained with pretrained vectors has one.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from slu_stream.decoders.crf.bag import BIGRAM, hash_pair_feature
from slu_stream.decoders.crf.network import add_relu_product, add_scaled_row, prefetch_row
from slu_stream.jit.arena import Arena, allocate_array, allocate_filled
from slu_stream.jit.arrays import (
    LANE_COUNT,
    FloatArray,
    IntArray,
    KeyArray,
    check_array,
    check_model,
    pad_to_lanes,
)
from slu_stream.jit.decorators import jit_inline, jit_internal
from slu_stream.text.keys import build_index, look_up_key

WINDOW_RADIUS = 2
WINDOW_WIDTH = 2 * WINDOW_RADIUS + 1
PADDING_ROW, UNKNOWN_ROW, NO_BIGRAM = -2, -1, -1
"""The last two weight rows are for positions outside the turn, and for unknown words. An unknown bigram has
no row.
"""


class WindowNetwork(NamedTuple):
    """A network with one hidden layer, whose input layer is precomputed for each word.

    A word's row concatenates its contributions to the hidden units of each position from two before it to two
    after. Where tokens are characters, a bigram that is a word has a row too, which applies at its first
    character.

        emissions[w] += bias + relu(class_embeddings[class] + contributions at w) @ output_weights
    """

    feature_keys: KeyArray
    """[feature_count] keys as stored; a hash index from key to row after `prepare_for_inference`."""
    weight_rows: NDArray[np.int8]
    """[feature_count + 2, WINDOW_WIDTH · hidden_count], quantised."""
    row_scales: FloatArray
    """[feature_count + 2] The dequantisation scale of each row."""
    class_embeddings: FloatArray
    """[class_count, hidden_count]"""
    output_weights: FloatArray
    """[hidden_count, tag_count]"""
    bias: FloatArray
    """[tag_count]"""
    has_bigrams: bool

    def prepare_for_inference(self, class_count: int, tag_count: int) -> WindowNetwork:
        """Return an indexed copy whose tag axis is padded. Raise `ModelError` if the arrays are malformed."""
        check_array(self.feature_keys, np.int64, None)
        check_array(self.output_weights, np.float32, None, tag_count)
        check_array(self.bias, np.float32, tag_count)
        check_array(self.class_embeddings, np.float32, class_count, len(self.output_weights))
        check_array(
            self.weight_rows, np.int8, len(self.feature_keys) + 2, WINDOW_WIDTH * len(self.output_weights)
        )
        check_array(self.row_scales, np.float32, len(self.weight_rows))
        check_model(
            len(self.output_weights) % LANE_COUNT == 0,
            f"window.output_weights has shape {self.output_weights.shape}, "
            f"expected a multiple of {LANE_COUNT} rows",
        )
        return self._replace(
            feature_keys=build_index(self.feature_keys),
            output_weights=pad_to_lanes(self.output_weights),
            bias=pad_to_lanes(self.bias[None])[0],
        )


def create_empty_window(class_count: int, tag_count: int) -> WindowNetwork:
    """Return a network with no hidden units, so that every model has the same kernel types."""
    class_embeddings, output_weights, bias = (
        np.zeros(shape, np.float32) for shape in ((class_count, 0), (0, tag_count), tag_count)
    )
    empty_keys, empty_rows = np.empty(0, np.int64), np.empty((2, 0), np.int8)
    return WindowNetwork(
        empty_keys, empty_rows, np.zeros(2, np.float32), class_embeddings, output_weights, bias, False
    )


@jit_inline
def _find_row_indices(window: WindowNetwork, word_keys: KeyArray, row_indices: IntArray) -> None:
    """Fill `row_indices` [word_count, 2] with each word's row and its following bigram's, or -1."""
    for position, word_key in enumerate(word_keys):
        row_indices[position, 0] = look_up_key(window.feature_keys, word_key)
        row_indices[position, 1] = NO_BIGRAM
        if window.has_bigrams and position + 1 < len(word_keys):
            row_indices[position, 1] = look_up_key(
                window.feature_keys, hash_pair_feature(BIGRAM, word_key, word_keys[position + 1])
            )


@jit_internal
def add_window_emission_scores(
    arena: Arena, window: WindowNetwork, word_keys: KeyArray, turn_class: int, emissions: FloatArray
) -> None:
    """Add the network's logits for `word_keys` [word_count] to `emissions` [word_count, padded_tag_count]."""
    hidden_count = len(window.output_weights)
    row_indices = allocate_array(arena, (len(word_keys), 2), np.int32)
    _find_row_indices(window, word_keys, row_indices)
    for row_index in row_indices[:, 0]:
        prefetch_row(window.weight_rows, row_index % len(window.weight_rows))
    # The hidden units of each position in turn, with 2 · WINDOW_RADIUS positions of padding at each end.
    hidden = allocate_filled(arena, (len(word_keys) + 4 * WINDOW_RADIUS) * hidden_count, 0, np.float32)
    for position in range(-WINDOW_RADIUS, len(word_keys) + WINDOW_RADIUS):
        word_row, bigram_row = (
            (row_indices[position, 0], row_indices[position, 1])
            if 0 <= position < len(word_keys)
            else (PADDING_ROW, NO_BIGRAM)
        )
        window_units = hidden[
            (position + WINDOW_RADIUS) * hidden_count : (position + WINDOW_RADIUS + WINDOW_WIDTH)
            * hidden_count
        ]
        add_scaled_row(window_units, window.weight_rows[word_row], window.row_scales[word_row])
        if bigram_row != NO_BIGRAM:
            add_scaled_row(window_units, window.weight_rows[bigram_row], window.row_scales[bigram_row])
    for position in range(len(word_keys)):
        activations = hidden[
            (position + 2 * WINDOW_RADIUS) * hidden_count : (position + 2 * WINDOW_RADIUS + 1) * hidden_count
        ]
        add_scaled_row(activations, window.class_embeddings[turn_class], 1.0)
        add_scaled_row(emissions[position], window.bias, 1.0)
        add_relu_product(arena, emissions[position], window.output_weights, activations)
