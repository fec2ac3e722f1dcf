"""Select the incorrect turns with the highest confidence, which are the most harmful errors."""

from collections.abc import Sequence
from typing import NamedTuple

from slu_protocol import Result
from slu_stream.evaluation.actions import judge_results
from slu_stream.evaluation.items import (
    Comparison,
    compare_frames,
    compare_slots,
    extract_turn_items,
    has_slot_spans,
)
from slu_stream.formats.domain import Example

MAX_TURN_ERRORS = 25


class TurnError(NamedTuple):
    """An incorrect turn. `record_number` starts at 1.

    `expected` compares each frame and slot of the labels with the result, in order; `predicted` does the
    reverse.
    """

    record_number: int
    example: Example
    result: Result
    expected: list[Comparison]
    predicted: list[Comparison]


def find_worst_errors(examples: Sequence[Example], results: Sequence[Result]) -> list[TurnError]:
    """Return up to `MAX_TURN_ERRORS` incorrect turns, by descending confidence.

    Results without frames come last, since a host does not act on them.
    """
    compare_text = has_slot_spans(examples)
    outcomes = judge_results(examples, results)
    error_indices = sorted(
        (index for index, outcome in enumerate(outcomes) if not outcome.is_correct),
        key=lambda index: (not outcomes[index].has_frames, -(outcomes[index].confidence or 0.0)),
    )
    return [
        TurnError(
            index + 1,
            examples[index],
            results[index],
            _compare_turn(examples[index], results[index], compare_text),
            _compare_turn(results[index], examples[index], compare_text),
        )
        for index in error_indices[:MAX_TURN_ERRORS]
    ]


def _compare_turn(
    turn: Example | Result, reference_turn: Example | Result, compare_text: bool
) -> list[Comparison]:
    """Compare each frame of `turn`, followed by its slots, with `reference_turn`."""
    reference = extract_turn_items(reference_turn.frames, compare_text)
    return [
        comparison
        for frame in turn.frames
        for comparison in compare_frames([frame], reference) + compare_slots([frame], reference, compare_text)
    ]
