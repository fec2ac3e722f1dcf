"""Compute streaming metrics: how early partial results become correct, and how stable they are."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean, median
from typing import NamedTuple

import msgspec

from slu_protocol import Result
from slu_stream.evaluation.calibration import Calibration, compute_calibration
from slu_stream.evaluation.items import Comparison, compare_frames, compare_slots, extract_turn_items
from slu_stream.evaluation.metrics import compute_percentage, compute_success_rate
from slu_stream.formats.domain import Example

STABILITY_THRESHOLD = 0.9
"""The minimum `stability` at which an intent or a slot counts as stable."""
_LEAD_THRESHOLDS_MS = range(0, 2001, 200)
_MAX_REVISION_BUCKET = 8
"""The last bucket of the revision histogram, which includes all higher counts."""


class Replay(NamedTuple):
    """An example, the result for each of its partials, and its final result."""

    example: Example
    partials: list[Result]
    final: Result


class StreamReport(msgspec.Struct, omit_defaults=True, kw_only=True):
    """Streaming metrics. Rates are percentages, and field names are keys of the JSON report.

    The reference for `stability` and `complete` is the model's final result, not the labels.
    """

    turns: int
    settled: float
    """Turns whose frames were correct from some partial through to the final result."""
    median_lead_ms: float | None = None
    """Over the settled turns, the time from settling to the last partial. None if partials have no `ms`."""
    mean_lead_ms: float | None = None
    settled_by_lead: dict[int, float] = {}
    """By lead time in milliseconds, the timed turns that had settled at least that early."""
    revisions_per_turn: float
    """Mean number of results that retract an intent or a slot value of the preceding result."""
    turns_by_revisions: list[int]
    """Turn counts, indexed by number of revisions. The last includes all higher numbers."""
    stable_intents_kept: float | None = None
    stable_slots_kept: float | None = None
    stable_early: float
    """Turns with a stable intent before their last partial."""
    intent_stability_calibration: Calibration | None = None
    slot_stability_calibration: Calibration | None = None
    complete_calibration: Calibration | None = None


def score_streams(replays: Sequence[Replay], compare_text: bool) -> StreamReport:
    """Return the streaming metrics of `replays`, which must not be empty.

    `compare_text` selects whether slots are compared with the labels by text or by value.
    """
    settling_indices = [(replay, _find_settling_index(replay, compare_text)) for replay in replays]
    settled = [
        (replay, partial_index) for replay, partial_index in settling_indices if partial_index is not None
    ]
    leads_ms = [
        lead_ms
        for replay, partial_index in settled
        if (lead_ms := _compute_lead_ms(replay, partial_index)) is not None
    ]
    timed_turn_count = sum(replay.example.partials[-1].ms is not None for replay in replays)
    revision_counts = [_count_revisions(replay) for replay in replays]
    revision_histogram = Counter(min(count, _MAX_REVISION_BUCKET) for count in revision_counts)
    intent_comparisons, slot_comparisons = _compare_partials_with_final(replays)
    return StreamReport(
        turns=len(replays),
        settled=compute_percentage(len(settled), len(replays)),
        median_lead_ms=round(median(leads_ms), 1) if leads_ms else None,
        mean_lead_ms=round(fmean(leads_ms), 1) if leads_ms else None,
        settled_by_lead=_compute_settling_curve(leads_ms, timed_turn_count) if leads_ms else {},
        revisions_per_turn=round(fmean(revision_counts), 2),
        turns_by_revisions=[revision_histogram[count] for count in range(_MAX_REVISION_BUCKET + 1)],
        stable_intents_kept=compute_success_rate(
            [in_final for frame, in_final in intent_comparisons if _is_stable(frame.stability)]
        ),
        stable_slots_kept=compute_success_rate(
            [in_final for slot, in_final in slot_comparisons if _is_stable(slot.stability)]
        ),
        stable_early=compute_percentage(sum(map(_is_stable_early, replays)), len(replays)),
        intent_stability_calibration=compute_calibration(
            (frame.stability, in_final) for frame, in_final in intent_comparisons
        ),
        slot_stability_calibration=compute_calibration(
            (slot.stability, in_final) for slot, in_final in slot_comparisons
        ),
        complete_calibration=compute_calibration(
            prediction for replay in replays for prediction in _iter_completeness_predictions(replay)
        ),
    )


def _find_settling_index(replay: Replay, compare_text: bool) -> int | None:
    """Return the index of the first partial from which every result is correct, or None."""
    expected = extract_turn_items(replay.example.frames, compare_text).items
    results = [*replay.partials, replay.final]
    partial_index = len(results)
    while (
        partial_index
        and extract_turn_items(results[partial_index - 1].frames, compare_text).items == expected
    ):
        partial_index -= 1
    return partial_index if partial_index < len(replay.partials) else None


def _compute_lead_ms(replay: Replay, partial_index: int) -> float | None:
    """Return the time from `partial_index` to the last partial, or None if either has no timestamp."""
    settled_ms, last_ms = replay.example.partials[partial_index].ms, replay.example.partials[-1].ms
    return None if settled_ms is None or last_ms is None else last_ms - settled_ms


def _compute_settling_curve(leads_ms: list[float], turn_count: int) -> dict[int, float]:
    return {
        min_lead_ms: compute_percentage(sum(lead_ms >= min_lead_ms for lead_ms in leads_ms), turn_count)
        for min_lead_ms in _LEAD_THRESHOLDS_MS
    }


def _count_revisions(replay: Replay) -> int:
    """Count the results that retract an intent or a slot value. Additions are not revisions."""
    turn_items = (
        extract_turn_items(result.frames, compare_text=False) for result in [*replay.partials, replay.final]
    )
    return sum(
        not (previous.intents <= current.intents and previous.slots <= current.slots)
        for previous, current in pairwise(turn_items)
    )


def _compare_partials_with_final(replays: Sequence[Replay]) -> tuple[list[Comparison], list[Comparison]]:
    """Compare every frame and every slot of every partial with its turn's final result."""
    intents, slots = [], []
    for replay in replays:
        final = extract_turn_items(replay.final.frames, compare_text=False)
        frames = [frame for partial in replay.partials for frame in partial.frames]
        intents += compare_frames(frames, final)
        slots += compare_slots(frames, final, compare_text=False)
    return intents, slots


def _iter_completeness_predictions(replay: Replay) -> Iterator[tuple[float | None, bool]]:
    """Yield each partial's `complete` probability, and whether its items equal the final result's."""
    final = extract_turn_items(replay.final.frames, compare_text=False).items
    for partial in replay.partials:
        yield partial.complete, extract_turn_items(partial.frames, compare_text=False).items == final


def _is_stable_early(replay: Replay) -> bool:
    return any(_is_stable(frame.stability) for partial in replay.partials[:-1] for frame in partial.frames)


def _is_stable(stability: float | None) -> bool:
    return stability is not None and stability >= STABILITY_THRESHOLD
