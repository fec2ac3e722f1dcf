"""Measure whether a host can act on results: a result is correct only if its frames are wholly correct.

Unlike the item metrics, these compare the grouping of slots into frames. Rates are percentages.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import msgspec

from slu_protocol import Frame, Result
from slu_stream.evaluation.items import normalise_slot_value
from slu_stream.evaluation.metrics import compute_success_rate
from slu_stream.formats.domain import Example

DEFAULT_THRESHOLD = 0.9
# Denser towards 1, where most confidences lie.
_CURVE_THRESHOLDS = (
    *(percent / 100 for percent in (*range(0, 90, 5), *range(90, 100))),
    0.995,
    0.999,
)


class TurnOutcome(NamedTuple):
    """A result, judged against its labels. A turn is in scope if it has labelled frames."""

    is_in_scope: bool
    is_correct: bool
    has_frames: bool
    confidence: float | None


class OperatingPoint(msgspec.Struct):
    """The rates of a host that acts on each result with frames and a confidence of at least `threshold`."""

    threshold: float
    precision: float | None
    """Correct results, of those accepted. None if none is accepted."""
    coverage: float | None
    """Accepted and correct results, of the in-scope turns. None if no turn is in scope."""


def judge_results(examples: Sequence[Example], results: Sequence[Result]) -> list[TurnOutcome]:
    """Return the outcome of each of `results`, one per example."""
    text_slot_names = _find_text_slot_names(examples)
    return [
        TurnOutcome(
            is_in_scope=bool(example.frames),
            is_correct=_matches_labels(result, example, ())
            or _matches_labels(result, example, text_slot_names),
            has_frames=bool(result.frames),
            confidence=result.confidence,
        )
        for example, result in zip(examples, results, strict=True)
    ]


def compute_operating_point(outcomes: Sequence[TurnOutcome], threshold: float) -> OperatingPoint:
    def is_accepted(outcome: TurnOutcome) -> bool:
        return outcome.has_frames and (outcome.confidence or 0.0) >= threshold

    return OperatingPoint(
        threshold,
        precision=compute_success_rate([outcome.is_correct for outcome in outcomes if is_accepted(outcome)]),
        coverage=compute_success_rate(
            [outcome.is_correct and is_accepted(outcome) for outcome in outcomes if outcome.is_in_scope]
        ),
    )


def compute_precision_curve(outcomes: Sequence[TurnOutcome], threshold: float) -> list[OperatingPoint]:
    """Return the points at `_CURVE_THRESHOLDS` and `threshold` that have both rates, in ascending order."""
    points = (compute_operating_point(outcomes, value) for value in sorted({*_CURVE_THRESHOLDS, threshold}))
    return [point for point in points if point.precision is not None and point.coverage is not None]


def _find_text_slot_names(examples: Sequence[Example]) -> set[str]:
    """Return the names of the slots that are labelled with spans, and never with a canonical value.

    A result may match such a slot by its text.
    """
    slots = [
        slot
        for example in examples
        for frame in example.frames
        for slot in frame.slots
        if slot.start is not None
    ]
    return {slot.name for slot in slots} - {
        slot.name
        for slot in slots
        if normalise_slot_value(slot, compare_text=True) != normalise_slot_value(slot, compare_text=False)
    }


def _matches_labels(result: Result, example: Example, text_slot_names: Collection[str]) -> bool:
    predicted = _count_frames(result.frames, text_slot_names)
    return any(
        predicted == _count_frames(expected, text_slot_names)
        for expected in (example.frames, *example.alternative_labels)
    )


def _count_frames(frames: list[Frame], text_slot_names: Collection[str]) -> Counter[object]:
    """Return `frames` as a multiset, in which the order of frames and of slots does not count."""

    def count_slots(frame: Frame) -> Counter[object]:
        return Counter(
            (slot.name, normalise_slot_value(slot, slot.name in text_slot_names)) for slot in frame.slots
        )

    return Counter((frame.intent, frozenset(count_slots(frame).items())) for frame in frames)
