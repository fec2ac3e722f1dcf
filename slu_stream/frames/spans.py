"""Edits of a result's slot spans.

Invariants: after each edit, `slot.text` is `result.text[slot.start : slot.end]`, and the segments are in
order and disjoint.
"""

import msgspec
from rapidfuzz.distance import Levenshtein

from slu_protocol import Frame, Result, Segment, Slot
from slu_stream.values.words import Word

_MAX_UNTAGGED_SLOT_CONFIDENCE = 0.8
"""For a slot that the tagger did not find."""


def copy_frame(frame: Frame) -> Frame:
    return Frame(frame.intent, list(map(msgspec.structs.replace, frame.slots)), frame.confidence)


def copy_result(result: Result) -> Result:
    """Return a copy of the text, frames and segments of `result`, which may be edited independently."""
    segments = list(map(msgspec.structs.replace, result.segments))
    return Result(result.text, list(map(copy_frame, result.frames)), segments)


def list_slots(frames: list[Frame]) -> list[Slot]:
    return [slot for frame in frames for slot in frame.slots]


def list_spoken_slots(result: Result) -> list[Slot]:
    """Return the slots that have a span, in the order of the text."""
    slots = [slot for frame in result.frames for slot in frame.slots if slot.start is not None]
    return sorted(slots, key=get_span)


def get_span(slot: Slot) -> tuple[int, int]:
    return slot.start or 0, slot.end or 0


def overlaps_span(slot: Slot, start: int, end: int) -> bool:
    return (slot.start or 0) < end and start < (slot.end or 0)


def move_slot(result: Result, slot: Slot, start: int, end: int) -> None:
    """Give `slot` a new span, and remove every other slot that lies within it."""
    old_start, old_end = get_span(slot)
    if (start, end) == (old_start, old_end):
        return
    slot.start, slot.end, slot.text = start, end, result.text[start:end]
    for frame in result.frames:
        frame.slots = [
            other
            for other in frame.slots
            if other is slot or other.start is None or not start <= other.start < end
        ]
    enclosing = next((s for s in result.segments if s.start <= old_start and old_end <= s.end), None)
    # A concept's segment may be wider than its slot: "to Madrid".
    moved = Segment(
        enclosing.concept if enclosing else slot.name,
        min(start, enclosing.start) if enclosing and enclosing.start < old_start else start,
        max(end, enclosing.end) if enclosing and enclosing.end > old_end else end,
    )
    _insert_segment(result, moved, enclosing)


def rename_slot(result: Result, slot: Slot, name: str) -> None:
    for segment in result.segments:
        if segment.concept == slot.name and segment.start <= get_span(slot)[0] < segment.end:
            segment.concept = name
    slot.name = name


def add_slot(result: Result, slot: Slot, sibling: Slot) -> None:
    """Add `slot`, which has a span, to the frame of `sibling`, just after it."""
    for frame in result.frames:
        for index, other in enumerate(frame.slots):
            if other is sibling:
                frame.slots.insert(index + 1, slot)
                _insert_segment(result, Segment(slot.name, *get_span(slot)), None)
                return


def replace_spoken_slots(result: Result, slots: list[Slot]) -> None:
    """Replace the slots that have text in the result's only frame, and update its segments."""
    [frame] = result.frames
    new_slots = [slot for slot in slots if slot not in frame.slots]
    removed_slots = [slot for slot in frame.slots if slot.text is not None and slot not in slots]
    changed_spans = [(slot.start or 0, slot.end or 0) for slot in new_slots + removed_slots]
    retained_segments = [
        s for s in result.segments if not any(start < s.end and s.start < end for start, end in changed_spans)
    ]
    new_segments = [Segment(slot.name, slot.start or 0, slot.end or 0) for slot in new_slots]
    result.segments = sorted(retained_segments + new_segments, key=lambda segment: segment.start)
    for slot in new_slots:
        slot.confidence = min(frame.confidence or 0.0, _MAX_UNTAGGED_SLOT_CONFIDENCE)
    frame.slots = slots + [slot for slot in frame.slots if slot.text is None]


def _insert_segment(result: Result, segment: Segment, replaced: Segment | None) -> None:
    """Insert `segment`, and cut its characters out of the others."""
    segments = [segment]
    for other in result.segments:
        if other.start < segment.start:
            kept = result.text[other.start : min(other.end, segment.start)].rstrip()
            other.end = other.start + len(kept)
        else:
            other.start = other.end - len(result.text[max(other.start, segment.end) : other.end].lstrip())
        if other is not replaced and other.start < other.end:
            segments.append(other)
    result.segments = sorted(segments, key=lambda segment: segment.start)


def replace_slot_text(result: Result, slot: Slot, text: str) -> None:
    """Put `text` in place of the words of `slot` in the result's text, and shift the offsets after it."""
    start, end = get_span(slot)
    shift = len(text) - (end - start)
    result.text, slot.text = result.text[:start] + text + result.text[end:], text
    items: list[Slot | Segment] = [*list_spoken_slots(result), *result.segments]
    for item in items:
        if item.start is not None and item.end is not None:
            item.start += shift * (item.start >= end)
            item.end += shift * (item.end >= end)


def align_span(words: list[Word], start: int, end: int, other_words: list[Word]) -> tuple[int, int] | None:
    """Return the offsets of the `other_words` that correspond to the characters `start:end` of `words`.

    They are those between the nearest words on either side that the two texts share.
    """
    first = sum(word.end <= start for word in words)
    stop = sum(word.start < end for word in words)
    other_first, other_stop = 0, len(other_words)
    blocks = Levenshtein.opcodes([word.text for word in words], [word.text for word in other_words])
    for block in blocks:
        if block.tag == "insert":
            continue
        offset, is_deleted = block.dest_start - block.src_start, block.tag == "delete"
        if block.src_start < first <= block.src_end:
            other_first = block.dest_end if is_deleted else first + offset
        if block.src_start <= stop < block.src_end:
            other_stop = block.dest_start if is_deleted else stop + offset
    if other_first >= other_stop:
        return None
    return other_words[other_first].start, other_words[other_stop - 1].end
