"""The probability that the winning candidate's frames are wholly correct: a logistic model of its
features.
"""

from math import exp, log
from typing import Literal, get_args

import msgspec

from slu_stream.candidates.candidate import Candidate, Features, build_linear_model
from slu_stream.candidates.constraints import LOW_CONFIDENCE
from slu_stream.jit.arrays import check_model

WinnerKind = Literal["strict", "corpus", "no_action"]

_MAX_DOUBTFUL_LOG_ODDS = log(0.8 / 0.2)
"""For strict intents with an unexplained word or slot. Held-out template sentences have none to learn
from.
"""


class ConfidenceWeights(msgspec.Struct, forbid_unknown_fields=True):
    """The weights by feature name, for each `WinnerKind`."""

    strict: dict[str, float]
    corpus: dict[str, float]
    no_action: dict[str, float]
    """For a winner that has no frames or is forbidden."""
    min_confidence: float = 0.0
    """A corpus intent's result below it is more probably out of scope than correct."""


PRIOR_CONFIDENCE_WEIGHTS = ConfidenceWeights(
    strict={
        "bias": 3.2,
        "joint_log_odds": 0.25,
        "unmatched_words": -0.3,
        "unmatched_share": -3.5,
        "pending_words": -3.0,
        "remark_words": -0.1,
        "unseen_function_words": -0.3,
        "unseen_markers": -2.0,
        "missing_symbols": -0.9,
        "valueless_slots": -3.0,
        "uncertain_values": -1.8,
        "repeated_slots": -4.0,
        "unlisted_values": -0.4,
        "suspect_values": -3.0,
        "unseen_slot_contexts": -2.0,
        "disallowed_frames": -3.0,
        "guessed_slots": -1.8,
        "hypothesis_distance": -2.5,
        "rewriting_cost": -0.6,
        "is_recovered": -1.5,
        "recovery_cost": -0.2,
        "further_frames": -0.1,
        "ambiguous_items": -1.8,
    },
    corpus={
        "bias": -2.0,
        "intent_log_odds": 0.6,
        "known_share": 1.2,
        "example_similarity": 1.2,
        "pending_words": -0.5,
        "unseen_markers": -0.8,
        "valueless_slots": -3.0,
        "repeated_slots": -2.0,
        "ambiguous_items": -6.0,
        "disallowed_frames": -3.0,
    },
    no_action={
        "bias": 1.0,
        "no_action": 0.0,
        "unseen_markers": 0.8,
        "unmatched_share": 0.0,
        "intent_log_odds": 0.0,
    },
)
"""For a small domain. They were set by reading the errors on model-written domains, and for `corpus` on four
corpora of 300 to 600 sentences with out-of-scope callers.
"""


def get_winner_kind(winner: Candidate) -> WinnerKind:
    if winner.violation or not winner.result.frames:
        return "no_action"
    return "strict" if winner.is_strict else "corpus"


class ConfidenceModel:
    def __init__(self, weights: ConfidenceWeights) -> None:
        self._models = {
            kind: build_linear_model(getattr(weights, kind), "the confidence model")
            for kind in get_args(WinnerKind)
        }
        self._min_confidence = weights.min_confidence
        check_model(
            0.0 <= weights.min_confidence <= 1.0,
            f"confidence_weights.min_confidence is {weights.min_confidence}: expected 0 to 1",
        )

    def assess_winner(self, winner: Candidate) -> float:
        """Return the probability, rounded to five decimals. Forbid `winner` if it is below the minimum."""
        kind = get_winner_kind(winner)
        logit = self._models[kind](winner.features)
        # An answer's confidences come from its values alone, and not from a tagger of template sentences.
        if kind == "corpus" or (winner.features.answered_slots and kind == "strict"):
            logit = logit if logit < winner.features.joint_log_odds else winner.features.joint_log_odds
        if kind == "strict" and (winner.has_unexplained_content or winner.features.is_recovered):
            logit = min(logit, _MAX_DOUBTFUL_LOG_ODDS)
        confidence = int(1e5 / (1.0 + exp(-logit)) + 0.5) / 1e5 if logit > -30.0 else 0.0
        if confidence < self._min_confidence and kind == "corpus" and self._is_out_of_scope(winner.features):
            winner.violation = LOW_CONFIDENCE
            return self.assess_winner(winner)
        if kind == "strict":
            _raise_part_confidences(winner, confidence)
        return confidence

    def _is_out_of_scope(self, features: Features) -> bool:
        """For a corpus winner below the minimum. A slot without a value is no evidence against its intent."""
        if features.is_prompted or not features.valueless_slots:
            return not features.is_prompted
        logit = self._models["corpus"](msgspec.structs.replace(features, valueless_slots=0.0))
        return logit < -30.0 or 1.0 / (1.0 + exp(-logit)) < self._min_confidence


def _raise_part_confidences(winner: Candidate, confidence: float) -> None:
    """No frame or slot is less probable than the whole result. The decoder's estimates know no word
    accounting.
    """
    for frame in winner.result.frames:
        frame.confidence = max(frame.confidence or 0.0, confidence)
        for slot in frame.slots:
            slot.confidence = max(slot.confidence or 0.0, confidence)
