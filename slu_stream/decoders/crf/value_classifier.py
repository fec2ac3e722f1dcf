"""Slot value selection for models whose corpus gave values without spans.

There the tagger is only one source of evidence: a value may occur only in another hypothesis, be
misrecognised beyond matching, or have no words at all. A logistic model accepts or rejects each candidate
value separately, on all the evidence for it and for its competitors.

Model files store the weights by position, so the order of the features must not change.
"""

from math import exp, log, sqrt
from operator import mul

import msgspec

from slu_protocol import Frame, Slot, Value
from slu_stream.context import DialogueContext
from slu_stream.frames.labels import Decoding, Label, LabelledSpan
from slu_stream.frames.resolver import ValueResolver
from slu_stream.jit.arrays import check_model

VALUE_FEATURE_COUNT = 27
_MIN_ROLE_LOGIT = -3
"""A lexicon match proposes a value only for the roles whose logit is above this."""
_MAX_LOGIT_MAGNITUDE = 7
"""A role value's logit is clipped to this, which is a probability of about 0.001 or 0.999."""
_MIN_LOG_ODDS = -0.25
"""The acceptance threshold. It is slightly below 0, since a missed value fails a turn as a wrong one does."""


class SlotRole(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A slot of a particular intent."""

    intent: str | None
    slot: str


class SlotValueModel(msgspec.Struct, forbid_unknown_fields=True):
    """The stored slot value classifier.

    After its class outputs, the classifier network has one output for each role, and then one for each role
    value.
    """

    roles: list[SlotRole]
    role_values: list[tuple[int, Value | None]]
    """The (role index, value) pairs that have a network output: those that are frequent, or have no words."""
    lexicon_values: list[Value]
    """The lexicons' values, indexed by the `value` of a gazetteer match."""
    roles_by_group: dict[int, list[int]]
    """For a lexicon's gazetteer group, the indices of the roles whose slot uses that lexicon."""
    weights: list[float]
    """[VALUE_FEATURE_COUNT + role_count] The feature weights, and then a bias for each role."""

    def count_network_outputs(self) -> int:
        return len(self.roles) + len(self.role_values)


ValueEvidence = tuple[list[float], list[tuple[int, float]], list[tuple[int, int, float]]]
"""The logit of each role; (index, logit) of each role value whose logit is not negligible; and (gazetteer
group, value index, posterior) of each lexicon match in the graph whose posterior is not negligible.
"""


class ValueCandidate(msgspec.Struct, gc=False):
    """A value for a role, with the evidence for it. A source that did not propose it leaves its defaults."""

    role_index: int
    value: Value | None
    span_index: int = -1
    """The index of the most confident tagged span that resolves to this value, or -1."""
    span_confidence: float = 0.0
    link_similarity: float = 0.0
    """How well that span's text matches the value: 1 for exactly, and 0 for text that matches nothing."""
    span_char_count: int = 0
    match_posterior: float = 0.0
    """The summed posterior of the value's lexicon matches; it may exceed 1."""
    network_probability: float = 0.0
    """The sigmoid of the network's output for this role value."""
    network_logit: float = -_MAX_LOGIT_MAGNITUDE
    """That output itself, which still ranks values where the sigmoid saturates."""


class SlotValueClassifier:
    """Selects a turn's slot values. The constructor raises `ModelError` if `model` is malformed."""

    def __init__(self, model: SlotValueModel, labels: list[Label], resolver: ValueResolver) -> None:
        role_indices = [role for role, _ in model.role_values] + [
            role for group in model.roles_by_group.values() for role in group
        ]
        invalid_indices = [index for index in role_indices if not 0 <= index < len(model.roles)]
        check_model(
            not invalid_indices,
            f"value_classifier has role indices out of range: {invalid_indices[:5]}, "
            f"with {len(model.roles)} roles",
        )
        expected_count = VALUE_FEATURE_COUNT + len(model.roles)
        check_model(
            len(model.weights) == expected_count,
            f"value_classifier has {len(model.weights)} weights, expected {expected_count}",
        )
        invalid_weights = [weight for weight in model.weights if not abs(weight) < 1e6]
        check_model(
            not invalid_weights,
            f"value_classifier has weights out of range (-1e6, 1e6): {invalid_weights[:5]}",
        )
        self._model, self._labels, self._resolve_value = model, labels, resolver.resolve_value
        self._role_values = set(model.role_values)
        self._roles_by_label = [
            [
                role_index
                for role_index, role in enumerate(model.roles)
                if role.slot == label.slot and label.intent in (None, role.intent)
            ]
            for label in labels
        ]

    def select_values(
        self,
        decoding: Decoding,
        evidence: ValueEvidence,
        context: DialogueContext,
    ) -> list[LabelledSpan]:
        """Return the spans without those of rejected values; the others get the classifier's confidence.

        Spans whose label has no role are kept unchanged. The frames are modified in place: an accepted
        value with no span becomes a slot, and a frame is appended for any accepted value whose intent has
        none.
        """
        spans, frames = decoding.spans, decoding.frames
        roles, weights = self._model.roles, self._model.weights
        accepted_spans: list[LabelledSpan | None] = [
            None if self._roles_by_label[span.label_index] else span for span in spans
        ]
        for candidate, features in self.collect_candidates(decoding, evidence, context):
            log_odds = sum(map(mul, weights, features)) + weights[VALUE_FEATURE_COUNT + candidate.role_index]
            if log_odds < _MIN_LOG_ODDS:
                continue
            role, probability = roles[candidate.role_index], round(_compute_sigmoid(log_odds), 3)
            frame = next((frame for frame in frames if frame.intent == role.intent), None)
            if frame is None:
                frames.append(frame := Frame(role.intent, [], probability))
            if candidate.span_index >= 0:
                accepted_spans[candidate.span_index] = msgspec.structs.replace(
                    spans[candidate.span_index], confidence=probability
                )
            else:
                frame.slots.append(Slot(role.slot, candidate.value, confidence=probability))
        return [span for span in accepted_spans if span]

    def collect_candidates(
        self,
        decoding: Decoding,
        evidence: ValueEvidence,
        context: DialogueContext,
    ) -> list[tuple[ValueCandidate, list[float]]]:
        """Return each value that the tagger, the network or a lexicon proposes, with its features."""
        model, (role_logits, role_value_logits, lexicon_matches) = self._model, evidence
        candidates_by_key: dict[tuple[int, Value | None], ValueCandidate] = {}

        def get_or_add_candidate(role_index: int, value: Value | None) -> ValueCandidate:
            return candidates_by_key.get((role_index, value)) or candidates_by_key.setdefault(
                (role_index, value), ValueCandidate(role_index, value)
            )

        intent_confidences = {frame.intent: frame.confidence or 0.0 for frame in decoding.frames}
        for span_index, span in enumerate(decoding.spans):
            if role_indices := self._roles_by_label[span.label_index]:
                label, slot_text = self._labels[span.label_index], decoding.text[span.start : span.end]
                role_index = next(
                    (index for index in role_indices if model.roles[index].intent in intent_confidences),
                    role_indices[0],
                )
                value, similarity = self._resolve_value(
                    model.roles[role_index].slot, slot_text, span.phrase_key, context
                )
                span_candidate = get_or_add_candidate(
                    role_index, value if label.value is None else label.value
                )
                if span.confidence > span_candidate.span_confidence:
                    span_candidate.span_index, span_candidate.span_confidence = span_index, span.confidence
                    span_candidate.link_similarity, span_candidate.span_char_count = (
                        similarity,
                        len(slot_text),
                    )
        for role_value_index, logit in role_value_logits:
            network_candidate = get_or_add_candidate(*model.role_values[role_value_index])
            network_candidate.network_probability = _compute_sigmoid(logit)
            network_candidate.network_logit = min(logit, _MAX_LOGIT_MAGNITUDE)
        for group, value_index, probability in lexicon_matches:
            for role_index in model.roles_by_group.get(group, ()):
                if role_logits[role_index] > _MIN_ROLE_LOGIT and 0 <= value_index < len(model.lexicon_values):
                    get_or_add_candidate(
                        role_index, model.lexicon_values[value_index]
                    ).match_posterior += probability

        system_slot_values = {(slot.name, slot.value) for frame in context.system for slot in frame.slots}
        all_candidates = list(candidates_by_key.values())
        return [
            (
                value_candidate,
                self._extract_features(
                    value_candidate,
                    all_candidates,
                    role_logits,
                    intent_confidences,
                    system_slot_values,
                    len(decoding.text),
                ),
            )
            for value_candidate in all_candidates
        ]

    def _extract_features(
        self,
        candidate: ValueCandidate,
        all_candidates: list[ValueCandidate],
        role_logits: list[float],
        intent_confidences: dict[str | None, float],
        system_slot_values: set[tuple[str, Value | None]],
        turn_char_count: int,
    ) -> list[float]:
        """Return the `VALUE_FEATURE_COUNT` features of `candidate`.

        Its competitors are the other candidates with the same role, or with the same value unless that is
        None. `system_slot_values` holds the (slot name, value) pairs of the system's last act.

        A name that is part of a longer matched name ("york" in "new york") is rarely a value itself, and a
        long name rarely matches by chance.
        """
        name = candidate.value if isinstance(candidate.value, str) else ""
        longer_name_posterior = 0.0
        role = self._model.roles[candidate.role_index]
        competitor_span_confidence = competitor_network_probability = competitor_match_posterior = 0.0
        for other in all_candidates:
            if other is candidate:
                continue
            if name and isinstance(other.value, str) and name in other.value and name != other.value:
                longer_name_posterior = max(longer_name_posterior, other.match_posterior)
            if other.role_index == candidate.role_index or (other.value == candidate.value is not None):
                competitor_span_confidence = max(competitor_span_confidence, other.span_confidence)
                competitor_network_probability = max(
                    competitor_network_probability, other.network_probability
                )
                competitor_match_posterior = max(competitor_match_posterior, other.match_posterior)
        has_network_output = (candidate.role_index, candidate.value) in self._role_values
        role_probability = _compute_sigmoid(role_logits[candidate.role_index])
        match_score = sqrt(min(candidate.match_posterior, 1.0))
        return [
            1.0,
            candidate.span_index >= 0,
            candidate.span_confidence,
            candidate.link_similarity == 1,
            0 < candidate.link_similarity < 1,
            (candidate.span_char_count == 1) * 1.0,
            has_network_output,
            candidate.network_probability,
            sqrt(candidate.network_probability),
            match_score > 0,
            match_score,
            match_score * role_probability,
            match_score * (not has_network_output),
            role_probability,
            intent_confidences.get(role.intent, 0.0),
            (role.slot, candidate.value) in system_slot_values,
            competitor_span_confidence,
            competitor_network_probability,
            competitor_match_posterior,
            (candidate.span_index >= 0) * (not has_network_output) * role_probability,
            candidate.span_confidence * (candidate.link_similarity > 0),
            5 * (1 - candidate.link_similarity) * (candidate.link_similarity > 0),
            min(candidate.span_char_count, 10) / 5 * (candidate.link_similarity > 0),
            has_network_output * candidate.network_logit / _MAX_LOGIT_MAGNITUDE,
            min(longer_name_posterior, 1.0),
            log(len(name)) if name and (match_score or candidate.link_similarity == 1) else 0.0,
            1 / sqrt(max(turn_char_count, 1)),
        ]


def _compute_sigmoid(logit: float) -> float:
    return 1 / (1 + exp(min(-logit, 50)))
