"""The three logistic regressions that predict frame `stability`, slot `stability` and `complete`.

Their features and dot products are compiled, since one kernel call takes less time than that arithmetic does
in Python. Model files store the weights by position, so the order of the features must not change.
"""

import functools
from collections.abc import Callable
from itertools import chain

import msgspec
import numpy as np

from slu_protocol import Value
from slu_stream.jit.arrays import RecordArray, check_model
from slu_stream.jit.boxes import Box, box_content
from slu_stream.jit.decorators import compile_for, jit_inline, jit_inline_exported, jit_kernel
from slu_stream.jit.intrinsics import borrow_arrays

StabilityItem = str | None | tuple[str | None, str, Value | None]
"""An intent, or an intent with a slot's name and value."""

FRAME_PREDICTOR, SLOT_PREDICTOR, COMPLETE_PREDICTOR = range(3)
FEATURE_COUNTS = [8, 7, 7]
"""The number of features of each predictor. The first feature is the bias, always 1."""

StabilityFeatures = tuple[float, ...]

Predictor = Callable[[StabilityItem, tuple[float, ...]], float]
"""Maps an item, and the arguments of its function in `FEATURE_EXTRACTORS`, to a probability that is rounded
to three decimals. The item is passed only so that training can record it.
"""

# A look-up table, since `fastmath` may turn a division into an inexact multiplication.
_THOUSANDTHS = np.arange(1001) / 1000


class StabilityModel(msgspec.Struct, forbid_unknown_fields=True):
    """The stored predictors: each is the sigmoid of its `weights` times its features."""

    weights: list[list[float]]
    intent_bias: dict[str, float]
    """For each intent, a term that is added to the logit of its frames' stability."""
    end_of_turn_log_odds: dict[int, float]
    """For each word key, the log odds that a turn ends with that word."""

    def validate_weights(self) -> None:
        counts = list(map(len, self.weights))
        check_model(
            counts == FEATURE_COUNTS, f"the stability model has {counts} weights, expected {FEATURE_COUNTS}"
        )
        weights = chain(*self.weights, self.intent_bias.values(), self.end_of_turn_log_odds.values())
        check_model(
            all(abs(weight) < 1e3 for weight in weights),
            "a weight of the stability model is out of range: expected -1000 to 1000",
        )

    def build_predictors(self) -> list[Predictor]:
        kernels: list[tuple[Callable[..., float], int]] = [
            (_predict_frame, 5),
            (_predict_slot, 6),
            (_predict_complete, 5),
        ]
        predictors: list[Predictor] = []
        for (kernel, input_count), weights in zip(kernels, self.weights):
            boxed = box_content(np.array(weights, np.float64))
            # A kernel does not read an argument that was compiled as None, so `item` may be any object.
            predictors.append(
                functools.partial(compile_for(kernel, boxed, None, (0.0,) * input_count), boxed)
            )
        return predictors


@jit_inline_exported
def extract_frame_features(
    confidence_thousandths: float, age: float, word_count: float, end_log_odds: float, intent_bias: float
) -> StabilityFeatures:
    """`age` is the number of words since the frame's onset, and `end_log_odds` is that of the last word."""
    confidence = min(confidence_thousandths / 1000, 0.999)
    logit = np.log((confidence + 0.005) / (1.005 - confidence))
    has_persisted = 1.0 if age else 0.0
    inverse_length = 1 / max(word_count, 1.0)
    return 1.0, logit, confidence, min(age, 4.0), has_persisted, inverse_length, end_log_odds, intent_bias


@jit_inline_exported
def extract_slot_features(
    confidence: float,
    age: float,
    word_count: float,
    end_log_odds: float,
    ends_text: float,
    frame_stability: float,
) -> StabilityFeatures:
    inverse_length = 1 / max(word_count, 1.0)
    return (
        1.0,
        confidence,
        min(age, 3.0),
        ends_text,
        ends_text * end_log_odds,
        frame_stability,
        inverse_length,
    )


@jit_inline_exported
def extract_complete_features(
    min_stability: float, min_age: float, word_count: float, end_log_odds: float, has_frames: float
) -> StabilityFeatures:
    """`min_stability` and `min_age` are over all the frames and slots."""
    inverse_length = 1 / max(word_count, 1.0)
    scaled_length = min(word_count / 6, 2.0)
    return (
        1.0,
        has_frames,
        min_stability * has_frames,
        end_log_odds,
        inverse_length,
        min(min_age, 3.0),
        scaled_length,
    )


FEATURE_EXTRACTORS: list[Callable[..., StabilityFeatures]] = [
    extract_frame_features,
    extract_slot_features,
    extract_complete_features,
]


@jit_inline
def _compute_probability(weights: RecordArray, features: StabilityFeatures) -> float:
    logit = 0.0
    for index in range(len(features)):
        logit += weights[index] * features[index]
    return float(_THOUSANDTHS[int(1000 / (1 + np.exp(-min(max(logit, -30.0), 30.0))) + 0.5)])


@jit_kernel
def _predict_frame(weights: Box[RecordArray], item: None, inputs: tuple[float, ...]) -> float:
    return _compute_probability(borrow_arrays(weights.content), extract_frame_features(*inputs))


@jit_kernel
def _predict_slot(weights: Box[RecordArray], item: None, inputs: tuple[float, ...]) -> float:
    return _compute_probability(borrow_arrays(weights.content), extract_slot_features(*inputs))


@jit_kernel
def _predict_complete(weights: Box[RecordArray], item: None, inputs: tuple[float, ...]) -> float:
    return _compute_probability(borrow_arrays(weights.content), extract_complete_features(*inputs))
