"""The record of one whole interpretation of a turn."""

from collections.abc import Callable
from math import sumprod
from operator import attrgetter

import msgspec

from slu_protocol import Result, Span
from slu_stream.jit.arrays import check_model


class Features(msgspec.Struct, gc=False):
    """The evidence that the ranker and the confidence model weigh. Model files store weights by field
    name.
    """

    bias: float = 1.0

    # From the decoder.
    intent_log_odds: float = 0.0
    """Of the least confident frame."""
    joint_log_odds: float = 0.0
    """Of the product of the confidences of all the frames and slots."""
    spoken_slots: float = 0.0
    further_frames: float = 0.0
    no_action: float = 0.0
    is_prompted: float = 0.0
    """Whether the context expects one of its intents, or the system has just used one."""

    # From word accounting.
    unmatched_words: float = 0.0
    unmatched_share: float = 0.0
    """Of the content words."""
    pending_words: float = 0.0
    """An unknown last word of a partial, which may be half heard."""
    withdrawn_words: float = 0.0
    """The content words that a negation or a correction takes back."""
    remark_words: float = 0.0
    """The content words of a harmless statement beside the request: "it's freezing"."""
    unseen_function_words: float = 0.0
    unseen_markers: float = 0.0
    """Near-miss markers of a kind that the intent's examples lack."""
    missing_symbols: float = 0.0
    """The content symbols of the nearest pattern that the clause lacks."""
    is_incoherent: float = 0.0
    """Whether its words make no whole request: it is a fragment, or its intent is a guess."""
    known_share: float = 0.0
    example_similarity: float = 0.0

    # From the slots.
    valueless_slots: float = 0.0
    uncertain_values: float = 0.0
    """Typed values that may well have another reading, such as an hour without am or pm."""
    repeated_slots: float = 0.0
    unlisted_values: float = 0.0
    """Values that are the slot's own text."""
    suspect_values: float = 0.0
    """Unlisted values with words that seldom belong to one: "peter right away"."""
    unseen_slot_contexts: float = 0.0
    """Slots after a preposition that no example has before them."""

    # From the generators.
    answered_slots: float = 0.0
    """Those that the system asked for."""
    guessed_slots: float = 0.0
    """Those of an answer that neither the question nor a preposition tells from another slot."""
    replies: float = 0.0
    """A "yes" or "no" that is a frame of its own, before the rest of the turn."""
    lower_hypothesis: float = 0.0
    hypothesis_distance: float = 0.0
    """The phonetic distance from the first hypothesis, over the words that differ."""
    rewriting_cost: float = 0.0
    is_recovered: float = 0.0
    """Whether the second pass assumed that an entry or the opener was misrecognised."""
    recovery_cost: float = 0.0
    derivations: float = 0.0
    """The number of derived generators that it went through."""
    disallowed_frames: float = 0.0
    """Those that the context's `allow` removed."""
    unresolved_cue: float = 0.0
    """Whether it ignores a negation, correction or conjunction that a clause split resolves."""
    contradicts_templates: float = 0.0
    """Whether its slots differ from those of an alignment with the templates."""
    contradicts_order: float = 0.0
    """Whether the reading of its text as the items of an order supersedes it."""
    ambiguous_items: float = 0.0
    """The decisions about an order's items that may well have another outcome: "no onions and bacon"."""


class Candidate(msgspec.Struct, gc=False):
    """A text with its frames and segments, which are in `result`, and the evidence for them."""

    generators: tuple[str, ...]
    result: Result
    features: Features
    unmatched_spans: list[Span]
    content_word_count: int = 0
    joint_probability: float = 1.0
    min_frame_confidence: float = 1.0
    is_strict: bool = True
    """Whether all its intents are strict."""
    violation: str | None = None
    """The name of a constraint that forbids its frames."""

    @property
    def has_unexplained_content(self) -> bool:
        """Whether a word or a slot is unexplained."""
        features = self.features
        return bool(
            features.unmatched_words
            or features.valueless_slots
            or features.repeated_slots
            or features.suspect_values
            or features.unseen_slot_contexts
        )

    @property
    def is_understood(self) -> bool:
        return (
            self.is_strict
            and bool(self.result.frames)
            and not (self.violation or self.has_unexplained_content)
        )

    @property
    def is_settled(self) -> bool:
        """Whether it explains the first hypothesis exactly, so that no other text should replace it."""
        features = self.features
        return not (
            features.no_action
            or features.lower_hypothesis
            or features.unresolved_cue
            or features.contradicts_templates
            or features.contradicts_order
            or (
                self.is_strict
                and (self.has_unexplained_content or features.missing_symbols or features.unlisted_values)
            )
        )


def build_linear_model(weights: dict[str, float], owner: str) -> Callable[[Features], float]:
    """Return the weighted sum of the features that `weights` names. `owner` is for error messages."""
    for name, weight in weights.items():
        check_model(
            name in Features.__struct_fields__, f"{owner} has a weight for the unknown feature {name[:80]!r}"
        )
        check_model(abs(weight) < 1e3, f"{owner} has the weight {weight} for {name}: expected -1000 to 1000")
    # With at least two names, `attrgetter` returns a tuple.
    names, values = zip(*({"bias": 0.0, "no_action": 0.0} | weights).items())
    get_features = attrgetter(*names)
    return lambda features: sumprod(values, get_features(features))
