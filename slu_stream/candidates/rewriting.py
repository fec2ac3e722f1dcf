"""Rewrites a hypothesis before it is decoded, and restores the recogniser's words in the result."""

from collections.abc import Sequence

from slu_protocol import Result, Segment, Slot, Span
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.phonetic import Replacement
from slu_stream.frames.spans import list_spoken_slots


def apply_replacements(text: str, replacements: Sequence[Replacement]) -> str:
    """Return `text` with `replacements`, which are sorted and disjoint."""
    for replacement in reversed(replacements):
        text = text[: replacement.start] + replacement.text + text[replacement.end :]
    return text


def restore_candidate(candidate: Candidate, text: str, replacements: Sequence[Replacement]) -> None:
    """Give `candidate`, which was decoded from `text` with `replacements`, that text and its offsets."""
    result = candidate.result
    spans: list[Slot | Segment | Span] = [
        *list_spoken_slots(result),
        *result.segments,
        *candidate.unmatched_spans,
    ]
    for span in {id(span): span for span in spans}.values():
        span.start = _restore_offset(span.start or 0, replacements, is_end=False)
        span.end = _restore_offset(span.end or 0, replacements, is_end=True)
    # Two segments may now share the words of one replacement.
    result.segments = [
        segment
        for index, segment in enumerate(result.segments)
        if index == 0 or segment.start >= result.segments[index - 1].end
    ]
    restore_text(result, text)


def restore_text(result: Result, text: str) -> None:
    """Set the text of `result` and of its slots, whose offsets already refer to `text`."""
    result.text = text
    for slot in list_spoken_slots(result):
        slot.text = text[slot.start : slot.end]


def _restore_offset(offset: int, replacements: Sequence[Replacement], is_end: bool) -> int:
    for start, end, new_text, _ in replacements:
        if offset <= start:
            break
        if offset < start + len(new_text):
            return end if is_end else start
        offset += end - start - len(new_text)
    return offset
