"""Aggregate a model's results on labelled examples into a report."""

from collections.abc import Sequence

import msgspec

from slu_protocol import Result
from slu_stream.evaluation import metrics
from slu_stream.evaluation.actions import (
    DEFAULT_THRESHOLD,
    OperatingPoint,
    compute_operating_point,
    compute_precision_curve,
    judge_results,
)
from slu_stream.evaluation.calibration import Calibration, compute_calibration
from slu_stream.evaluation.concepts import extract_concept_sequence
from slu_stream.evaluation.confusions import (
    Confusion,
    count_top_confusions,
    pair_intent_errors,
    pair_slot_errors,
)
from slu_stream.evaluation.items import (
    Comparison,
    compare_frames,
    compare_slots,
    extract_turn_items,
    has_slot_spans,
)
from slu_stream.evaluation.metrics import Scores
from slu_stream.evaluation.streams import Replay, StreamReport, score_streams
from slu_stream.formats.domain import Example


class Report(msgspec.Struct, omit_defaults=True, kw_only=True):
    """Evaluation metrics. Rates are percentages, except in a `Calibration`. Field names are JSON keys."""

    turns: int
    f1: float
    """Micro-F1 over (intent, slot, value) items."""
    exact: float
    """Turns whose items exactly match the labels."""
    intent: float
    """Turns whose set of intents is correct."""
    slot_f1: float
    """Micro-F1 over (slot, value), regardless of the intent."""
    concept_error_rate: float | None = None
    """None for a corpus without spans, whose labels have no order."""
    frame_slot_error_rate: float
    threshold: float
    """The minimum confidence, from 0 to 1, at which `precision` and `coverage` are measured."""
    precision: float | None = None
    coverage: float | None = None
    precision_curve: list[OperatingPoint]
    in_scope_accuracy: float | None = None
    """Of the turns with labelled frames, those whose result is wholly correct."""
    out_of_scope_recall: float | None = None
    """Of the turns labelled without frames, those whose result is correct."""
    result_calibration: Calibration | None = None
    frame_calibration: Calibration | None = None
    slot_calibration: Calibration | None = None
    streams: StreamReport | None = None
    intents: dict[str, Scores]
    slots: dict[str, Scores]
    intent_confusions: list[Confusion]
    slot_confusions: list[Confusion]


def score_results(
    examples: Sequence[Example],
    results: Sequence[Result],
    replays: Sequence[Replay] = (),
    threshold: float = DEFAULT_THRESHOLD,
) -> Report:
    """Return the report for `results`, one per example, with streaming metrics if there are `replays`.

    The item metrics compare slots by their text if the corpus has spans, and otherwise by their values.
    """
    compare_text = has_slot_spans(examples)
    turns = list(zip(examples, results, strict=True))
    pairs = [
        (extract_turn_items(example.frames, compare_text), extract_turn_items(result.frames, compare_text))
        for example, result in turns
    ]
    items = [(expected.items, predicted.items) for expected, predicted in pairs]
    has_order = compare_text or any(example.segments for example in examples)
    frames_and_references = [(result.frames, expected) for result, (expected, _) in zip(results, pairs)]
    outcomes = judge_results(examples, results)
    operating_point = compute_operating_point(outcomes, threshold)
    return Report(
        turns=len(turns),
        f1=metrics.compute_micro_f1(items),
        exact=metrics.compute_accuracy(items),
        intent=metrics.compute_accuracy(
            [(expected.intents, predicted.intents) for expected, predicted in pairs]
        ),
        slot_f1=metrics.compute_micro_f1(
            [(expected.slots, predicted.slots) for expected, predicted in pairs]
        ),
        concept_error_rate=_score_concept_sequences(turns) if has_order else None,
        frame_slot_error_rate=metrics.compute_frame_slot_error_rate(pairs),
        threshold=threshold,
        precision=operating_point.precision,
        coverage=operating_point.coverage,
        precision_curve=compute_precision_curve(outcomes, threshold),
        in_scope_accuracy=metrics.compute_success_rate(
            [outcome.is_correct for outcome in outcomes if outcome.is_in_scope]
        ),
        out_of_scope_recall=metrics.compute_success_rate(
            [outcome.is_correct for outcome in outcomes if not outcome.is_in_scope]
        ),
        result_calibration=compute_calibration(
            (outcome.confidence, outcome.is_correct) for outcome in outcomes
        ),
        frame_calibration=_compute_confidence_calibration(
            [compare_frames(*turn) for turn in frames_and_references]
        ),
        slot_calibration=_compute_confidence_calibration(
            [compare_slots(*turn, compare_text) for turn in frames_and_references]
        ),
        streams=score_streams(replays, compare_text) if replays else None,
        intents=metrics.score_intents(pairs),
        slots=metrics.score_slots(pairs),
        intent_confusions=count_top_confusions(pair_intent_errors, pairs),
        slot_confusions=count_top_confusions(pair_slot_errors, pairs),
    )


def _compute_confidence_calibration(turns: list[list[Comparison]]) -> Calibration | None:
    return compute_calibration(
        (comparison.subject.confidence, comparison.is_correct) for turn in turns for comparison in turn
    )


def _score_concept_sequences(turns: list[tuple[Example, Result]]) -> float:
    return metrics.compute_concept_error_rate(
        [(extract_concept_sequence(example), extract_concept_sequence(result)) for example, result in turns]
    )
