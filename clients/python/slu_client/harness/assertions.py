"""Assertions that compare frames by intent, slot names and values, and that check a result's confidence."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from slu_protocol import DialogueState, Frame, Result, Slot, Value

ExpectedSlots = Mapping[str, Value | list[Value] | None]
ExpectedFrame = str | tuple[str | None, ExpectedSlots] | Frame
"""An intent with no slots, an intent and its slots, or a frame. A list of values repeats a slot."""


def assert_frames(
    result: Result, *expected: ExpectedFrame, other_slots: bool = False, min_confidence: float = 0.0
) -> None:
    """Assert that `result` has exactly the `expected` frames, in any order, and at least `min_confidence`.

    `other_slots` allows slots that `expected` omits.
    """
    __tracebackhide__ = True
    if report := format_differences(result, [_convert_to_frame(frame) for frame in expected], other_slots):
        raise AssertionError(report)
    if not (result.confidence or 0.0) >= min_confidence:
        lines = [
            f"confidence {result.confidence} is below min_confidence {min_confidence} for {result.text!r}"
        ]
        lines += [f"- {result.text[span.start : span.end]!r} is unmatched" for span in result.unmatched_spans]
        raise AssertionError("\n  ".join(lines))


def assert_tasks(
    state: DialogueState, *expected: ExpectedFrame, other_slots: bool = False, other_intents: bool = False
) -> None:
    """Assert that the open tasks of `state` are exactly the `expected` frames, in any order.

    `other_slots` allows slots that `expected` omits, and `other_intents` tasks of intents that it omits.
    """
    __tracebackhide__ = True
    expected_frames = [_convert_to_frame(frame) for frame in expected]
    expected_intents = {frame.intent for frame in expected_frames}
    tasks = [task for task in state.frames if not other_intents or task.intent in expected_intents]
    if report := _format_report("wrong tasks", expected_frames, tasks, other_slots):
        raise AssertionError(report)


def format_frames(frames: Sequence[Frame]) -> str:
    """Format frames on one line, such as `timetable(destination='Madrid')`."""
    formatted = (f"{frame.intent or ''}({', '.join(map(_format_slot, frame.slots))})" for frame in frames)
    return " + ".join(formatted) or "nothing"


def format_differences(result: Result, expected: Sequence[Frame], other_slots: bool = False) -> str:
    """Return a readable report of how the frames of `result` differ from `expected`, or "" if they match."""
    return _format_report(f"wrong frames for {result.text!r}", expected, result.frames, other_slots)


def _format_report(
    heading: str, expected: Sequence[Frame], actual: Sequence[Frame], other_slots: bool
) -> str:
    mismatches = list(_iter_frame_mismatches(list(expected), list(actual), other_slots))
    if not mismatches:
        return ""
    lines = [f"expected: {format_frames(expected)}", f"found:    {format_frames(actual)}", *mismatches]
    return "\n  ".join([heading, *lines])


def _convert_to_frame(expected: ExpectedFrame) -> Frame:
    if isinstance(expected, Frame):
        return expected
    intent, slots = (expected, {}) if isinstance(expected, str) else expected
    values_by_slot = {name: value if isinstance(value, list) else [value] for name, value in slots.items()}
    return Frame(intent, [Slot(name, value) for name, values in values_by_slot.items() for value in values])


def _iter_frame_mismatches(
    expected_frames: list[Frame], actual_frames: list[Frame], other_slots: bool
) -> Iterator[str]:
    """Pair frames by intent and yield a line per mismatch. Removes the paired frames from both lists."""
    # Match the closest pair first, so that two frames with the same intent are not swapped.
    while pairs := [
        (expected, actual)
        for expected in expected_frames
        for actual in actual_frames
        if expected.intent == actual.intent
    ]:
        expected, actual = min(
            pairs,
            key=lambda pair: (len(_find_slot_mismatches(pair[0], pair[1], other_slots)), -len(pair[0].slots)),
        )
        expected_frames.remove(expected)
        actual_frames.remove(actual)
        yield from (
            f"- in {expected.intent or 'the frame'}, {mismatch}"
            for mismatch in _find_slot_mismatches(expected, actual, other_slots)
        )
    yield from (f"- {format_frames([frame])} is missing" for frame in expected_frames)
    yield from (f"- {format_frames([frame])} was not expected" for frame in actual_frames)


def _find_slot_mismatches(expected: Frame, actual: Frame, other_slots: bool) -> list[str]:
    expected_counts, actual_counts = (
        Counter((slot.name, slot.value) for slot in frame.slots) for frame in (expected, actual)
    )
    extra_slots, mismatches = list((actual_counts - expected_counts).elements()), []
    for name, value in (expected_counts - actual_counts).elements():
        if same_name_slot := next((pair for pair in extra_slots if pair[0] == name), None):
            extra_slots.remove(same_name_slot)
            mismatches.append(f"{name} is {same_name_slot[1]!r}, not {value!r}")
        else:
            mismatches.append(f"{_format_slot(Slot(name, value))} is missing")
    return mismatches + [
        f"{_format_slot(Slot(*pair))} was not expected" for pair in extra_slots if not other_slots
    ]


def _format_slot(slot: Slot) -> str:
    return slot.name if slot.value is None else f"{slot.name}={slot.value!r}"
