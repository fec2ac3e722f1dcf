"""Compute accuracy metrics from (expected, predicted) pairs. Rates are percentages, to two decimals."""

from collections import Counter
from collections.abc import Sequence

import msgspec
from rapidfuzz.distance import Levenshtein

from slu_stream.evaluation.items import TurnItems

type TurnPairs[T] = Sequence[tuple[T, T]]
"""One (expected, predicted) pair per turn."""


class Scores(msgspec.Struct):
    """Precision, recall and F1 of one intent or slot. `support` is its count in the labels."""

    support: int
    precision: float
    recall: float
    f1: float

    @classmethod
    def from_counts(cls, correct_count: int, expected_count: int, predicted_count: int) -> Scores:
        f1 = compute_percentage(2 * correct_count, expected_count + predicted_count)
        return cls(
            expected_count,
            compute_percentage(correct_count, predicted_count),
            compute_percentage(correct_count, expected_count),
            f1,
        )


def compute_percentage(count: int, total: int) -> float:
    """Return `count` as a percentage of `total`. A `total` of 0 is treated as 1."""
    return round(100 * count / max(1, total), 2)


def compute_accuracy[T](pairs: TurnPairs[T]) -> float:
    return compute_percentage(sum(expected == predicted for expected, predicted in pairs), len(pairs))


def compute_success_rate(outcomes: Sequence[bool]) -> float | None:
    """Return the percentage of true `outcomes`, or None if there are none to count."""
    return compute_percentage(sum(outcomes), len(outcomes)) if outcomes else None


def compute_micro_f1[T](pairs: TurnPairs[Counter[T]]) -> float:
    correct, expected, predicted = _sum_counts(pairs)
    return Scores.from_counts(correct.total(), expected.total(), predicted.total()).f1


def compute_concept_error_rate(pairs: TurnPairs[list[str]]) -> float:
    """Return the Levenshtein distance between the concept sequences, per 100 expected concepts."""
    edit_count = sum(Levenshtein.distance(expected, predicted) for expected, predicted in pairs)
    return compute_percentage(edit_count, sum(len(expected) for expected, _ in pairs))


def compute_frame_slot_error_rate(pairs: TurnPairs[TurnItems]) -> float:
    """Return the order-independent edits over intents and (slot, value) pairs, per 100 expected ones."""
    edit_count = sum(
        _count_edits(_count_named_intents(expected_items), _count_named_intents(predicted_items))
        + _count_edits(expected_items.slots, predicted_items.slots)
        for expected_items, predicted_items in pairs
    )
    return compute_percentage(
        edit_count,
        sum(_count_named_intents(expected).total() + expected.slots.total() for expected, _ in pairs),
    )


def score_intents(pairs: TurnPairs[TurnItems]) -> dict[str, Scores]:
    """Return the scores of each intent, by descending support."""
    return _build_score_table(
        *_sum_counts(
            [
                (_count_named_intents(expected), _count_named_intents(predicted))
                for expected, predicted in pairs
            ]
        )
    )


def score_slots(pairs: TurnPairs[TurnItems]) -> dict[str, Scores]:
    """Return the scores of each slot name, by descending support. Name and value must both match."""
    totals = _sum_counts([(expected.slots, predicted.slots) for expected, predicted in pairs])
    return _build_score_table(*(Counter(name for name, _ in total.elements()) for total in totals))


def _count_named_intents(turn_items: TurnItems) -> Counter[str]:
    return Counter(intent for intent in turn_items.intents if intent is not None)


def _count_edits[T](expected: Counter[T], predicted: Counter[T]) -> int:
    """Return the edit distance of two multisets: a missing and a spurious element are one substitution."""
    return max((expected - predicted).total(), (predicted - expected).total())


def _sum_counts[T](pairs: TurnPairs[Counter[T]]) -> tuple[Counter[T], Counter[T], Counter[T]]:
    """Return the correct, expected and predicted counts, summed over all turns."""
    return (
        Counter(item for expected, predicted in pairs for item in (expected & predicted).elements()),
        Counter(item for expected, _ in pairs for item in expected.elements()),
        Counter(item for _, predicted in pairs for item in predicted.elements()),
    )


def _build_score_table(
    correct: Counter[str], expected: Counter[str], predicted: Counter[str]
) -> dict[str, Scores]:
    names = sorted(expected | predicted, key=lambda name: (-expected[name], name))
    return {name: Scores.from_counts(correct[name], expected[name], predicted[name]) for name in names}
