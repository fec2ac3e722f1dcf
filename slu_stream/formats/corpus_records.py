"""Decode and validate JSON Lines records: labelled turns, and the unlabelled input of the `parse` command."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import msgspec

from slu_protocol import Context, Frame, Hypothesis, NBest, Segment, Slot
from slu_stream.errors import DataError
from slu_stream.formats.domain import Example, Partial
from slu_stream.formats.files import StrPath, decode_lines, make_line_error, read_lines
from slu_stream.formats.markup import validate_value_range

_RawNBest = str | list[str | Hypothesis]


class InputRecord(NamedTuple):
    """One line of the `parse` command's input. `line_number` starts at 1."""

    line_number: int
    nbest: NBest
    context: Context | None


class _ContextRecord(Context, forbid_unknown_fields=False):
    """A context that ignores unknown keys, since dialogue logs carry application-specific ones."""


class _FrameRecord(msgspec.Struct):
    intent: str | None = None
    slots: list[Slot] | None = None


class _PartialRecord(msgspec.Struct):
    nbest: _RawNBest
    ms: float | None = None


class _LabelledRecord(msgspec.Struct):
    text: str
    frames: list[_FrameRecord]
    segments: list[Segment] | None = None
    nbest: _RawNBest | None = None
    partials: list[_PartialRecord] | None = None
    context: _ContextRecord | None = None
    id: str | int | None = None
    alternative_labels: list[list[_FrameRecord]] | None = msgspec.field(default=None, name="or")


class _UnlabelledRecord(msgspec.Struct):
    text: str | None = None
    nbest: _RawNBest | None = None
    context: _ContextRecord | None = None


# Not strict, since exports from data frames write an offset as 10.0 or "10".
_decode_labelled = msgspec.json.Decoder(_LabelledRecord, strict=False).decode
_decode_unlabelled = msgspec.json.Decoder(_UnlabelledRecord, strict=False).decode


def read_corpus(path: StrPath) -> list[Example]:
    """Return the examples of one JSON Lines file. Raise DataError if it has none."""
    examples = list(read_examples(Path(path)))
    if not examples:
        raise DataError(f"{path} holds no records")
    return examples


def read_inputs(lines: Iterable[bytes], source: str) -> Iterator[InputRecord]:
    """Lazily yield one input per line. A line that starts with `{` is a JSON record; any other is a sentence.

    `source` names the input in error messages.
    """
    for line_number, line in decode_lines(lines, source):
        if not line.lstrip().startswith("{"):
            yield InputRecord(line_number, line, None)
            continue
        try:
            record = _decode_unlabelled(line)
        except msgspec.DecodeError as error:
            raise make_line_error(source, line_number, _format_decode_error(error)) from None
        nbest = record.text if record.nbest is None else record.nbest
        if nbest is None:
            raise make_line_error(source, line_number, "a record needs `nbest` or `text`")
        yield InputRecord(line_number, nbest, record.context)


def read_examples(path: Path) -> Iterator[Example]:
    """Yield the validated example of each non-empty line of `path`."""
    for line_number, line in read_lines(path):
        if not line.strip():
            continue
        try:
            yield _convert_record(_decode_labelled(line))
        except (msgspec.DecodeError, DataError) as error:
            raise make_line_error(path, line_number, _format_decode_error(error)) from None


def _format_decode_error(error: Exception) -> str:
    """Return the message of `error`, with a hint at the expected format if the line is not a JSON object.

    msgspec's messages name the invalid field, but not the file format.
    """
    if isinstance(error, msgspec.ValidationError | DataError) and "`object`, got `array`" not in str(error):
        return str(error)
    return f"{error}; each line must hold one whole JSON object"


def _convert_record(record: _LabelledRecord) -> Example:
    frames = [_convert_frame(frame, record.text) for frame in record.frames]
    _validate_slot_spans(frames)
    return Example(
        text=record.text,
        frames=frames,
        segments=_normalise_segments(record.segments or [], record.text),
        nbest=[] if record.nbest is None else _convert_nbest(record.nbest),
        partials=[Partial(_convert_nbest(partial.nbest), partial.ms) for partial in record.partials or []],
        context=None if record.context is None else Context(**msgspec.structs.asdict(record.context)),
        id=None if record.id is None else str(record.id),
        alternative_labels=[
            [_convert_frame(frame, record.text) for frame in label]
            for label in record.alternative_labels or []
        ],
    )


def _convert_nbest(nbest: _RawNBest) -> list[Hypothesis]:
    # An empty list means no speech was recognised. Without a hypothesis, the transcript would be used.
    items = [nbest] if isinstance(nbest, str) else nbest or [""]
    return [Hypothesis(item) if isinstance(item, str) else item for item in items]


def _convert_frame(frame: _FrameRecord, text: str) -> Frame:
    if frame.intent is None and frame.slots is None:
        raise DataError("a frame needs `intent` or `slots`")
    intent = None if frame.intent is None else _normalise_name("an intent", frame.intent)
    return Frame(intent, [_normalise_slot(slot, text) for slot in frame.slots or []])


def _normalise_slot(slot: Slot, text: str) -> Slot:
    """Validate `slot` and complete it in place: a span sets its text, which is also its default value."""
    slot.name = _normalise_name("a slot", slot.name)
    if isinstance(slot.value, float) and slot.value.is_integer():
        slot.value = int(slot.value)
    validate_value_range(slot.value)
    if slot.start is None and slot.end is None:
        return slot
    if slot.start is None or slot.end is None:
        raise DataError(f"slot {slot.name!r} needs both `start` and `end`, or neither")
    slot.text = _slice_span(text, slot.start, slot.end, f"slot {slot.name!r}")
    if slot.value is None:
        slot.value = slot.text.strip()
    return slot


def _normalise_segments(segments: list[Segment], text: str) -> list[Segment]:
    """Return `segments` sorted by start offset, after validating their names and spans."""
    for segment in segments:
        segment.concept = _normalise_name("a concept", segment.concept)
        _slice_span(text, segment.start, segment.end, f"segment {segment.concept!r}")
    ordered = sorted(segments, key=lambda segment: segment.start)
    for first, second in pairwise(ordered):
        if second.start < first.end:
            raise DataError(f"segments {first.concept!r} and {second.concept!r} overlap")
    return ordered


def _validate_slot_spans(frames: list[Frame]) -> None:
    """Raise DataError if slot spans overlap, since a word has one label.

    Identical spans are allowed, since frames can share a slot.
    """
    slots = (slot for frame in frames for slot in frame.slots)
    name_by_span = {
        (slot.start, slot.end): slot.name for slot in slots if slot.start is not None and slot.end is not None
    }
    for first, second in pairwise(sorted(name_by_span)):
        if second[0] < first[1]:
            raise DataError(f"slots {name_by_span[first]!r} and {name_by_span[second]!r} overlap")


def _normalise_name(description: str, name: str) -> str:
    """Return `name` stripped. `description` names its owner in the error for an empty name."""
    if not name.strip():
        raise DataError(f"{description} has an empty name")
    return name.strip()


def _slice_span(text: str, start: int, end: int, description: str) -> str:
    """Return `text[start:end]`. Raise DataError, naming `description`, if it is out of range or blank."""
    if start < 0 or end > len(text):
        raise DataError(f"{description} spans {start}:{end}, but the text has {len(text)} characters")
    if end < start or not text[start:end].strip():
        raise DataError(f"{description} spans {start}:{end}, which holds no words")
    return text[start:end]
