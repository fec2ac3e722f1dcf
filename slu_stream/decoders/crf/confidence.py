"""The features of the logistic models that give intent and slot confidences.

Training fits the weights on held-out turns. Model files store them by position, so the order of the features
must not change.
"""

import numpy as np

from slu_stream.decoders.crf.analysis import TurnAnalysis
from slu_stream.jit.arrays import FloatArray, IntArray
from slu_stream.jit.decorators import LOG_ZERO, jit_inline, jit_inline_exported

ConfidenceFeatures = tuple[float, ...]


@jit_inline
def compute_log_odds(probability: float) -> float:
    """Return log(p / (1 - p)) in single precision, with `probability` clipped to [1e-4, 1 - 1e-4]."""
    clipped = np.float32(min(max(probability, 1e-4), 1 - 1e-4))
    return np.float64(np.log(clipped / (np.float32(1) - clipped)))


@jit_inline
def compute_confidence(weights: FloatArray, features: ConfidenceFeatures) -> float:
    """Return the sigmoid of the dot product of `weights` and `features`, which have the same length."""
    logit = 0.0
    for feature_index, feature in enumerate(features):
        logit += weights[feature_index] * feature
    return float(1 / (1 + np.exp(np.float32(-min(max(logit, -30.0), 30.0)))))


@jit_inline_exported
def extract_intent_features(
    analysis: TurnAnalysis, intents_by_class: IntArray, intent_index: int
) -> ConfidenceFeatures:
    """Return the `INTENT_FEATURE_COUNT` confidence features of an intent.

    They are: a constant 1; the log odds of the total probability of the classes that contain the intent; a
    tenth of the highest logit among those classes; the out-of-vocabulary rate; 1 / word_count; and 1 minus
    the mean word posterior.
    """
    intent_probability, max_logit = 0.0, LOG_ZERO
    for class_index in range(len(intents_by_class)):
        for class_intent in intents_by_class[class_index]:
            if class_intent == intent_index:
                intent_probability += analysis.class_probabilities[class_index]
                max_logit = max(max_logit, analysis.logits[class_index])
    mean_posterior = 0.0
    for word_posterior in analysis.word_posteriors:
        mean_posterior += word_posterior / len(analysis.word_posteriors)
    return (
        1.0,
        compute_log_odds(intent_probability),
        0.1 * max_logit,
        analysis.oov_rate,
        1 / len(analysis.path),
        1 - mean_posterior,
    )


@jit_inline_exported
def extract_slot_features(analysis: TurnAnalysis, start: int, stop: int) -> ConfidenceFeatures:
    """Return the `SLOT_FEATURE_COUNT` confidence features of the span at the path positions `start:stop`.

    They are: a constant 1; the log odds of the lowest tag confidence; the selected class's probability minus
    1; and the lowest word posterior minus 1.
    """
    min_tag_confidence = min_posterior = 1.0
    for position in range(start, stop):
        min_tag_confidence = min(min_tag_confidence, analysis.tag_confidences[position])
        min_posterior = min(min_posterior, analysis.word_posteriors[position])
    return (
        1.0,
        compute_log_odds(min_tag_confidence),
        analysis.class_probabilities[analysis.turn_class] - 1.0,
        min_posterior - 1.0,
    )


@jit_inline_exported
def find_span_end(is_span_start: IntArray, start: int) -> int:
    """Return the position just after the span that starts at `start`."""
    stop = start + 1
    while stop < len(is_span_start) and not is_span_start[stop]:
        stop += 1
    return stop
