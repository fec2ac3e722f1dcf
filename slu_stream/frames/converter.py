"""Builds a result's frames and segments from labelled spans."""

import msgspec

from slu_protocol import Frame, Result, Segment, Slot, Value
from slu_stream.context import DialogueContext
from slu_stream.frames.abbreviations import extend_over_abbreviations
from slu_stream.frames.labels import Decoding, Label, LabelledSpan
from slu_stream.frames.names import extend_to_name
from slu_stream.frames.resolver import ValueResolver
from slu_stream.frames.typed_slots import TypedSlot, TypedSlotResolver
from slu_stream.graph.turn import Turn
from slu_stream.text.sound_tags import remove_sound_tags


class Schema(msgspec.Struct, forbid_unknown_fields=True):
    """A domain's labels, intents and slots, as they are stored in a model file."""

    labels: list[Label]
    intents: list[str]
    intents_by_slot: dict[str, list[str | None]]
    """For each slot, the intents that accept it. A frame of the first is opened if no frame accepts the slot.
    """
    intents_requiring_slot: list[str]
    """Intents, such as `inform`, whose frames are dropped if they have no slot."""
    typed_slots: dict[str, TypedSlot]
    slot_order: list[str]
    defaults: dict[str, dict[str, Value]]
    abbreviations: dict[str, list[str]] = {}
    """For a free-text slot, the lower-case words whose following period belongs to its span."""


class FrameConverter:
    """Applies a `Schema` to a decoder's output."""

    def __init__(self, schema: Schema, resolver: ValueResolver) -> None:
        self._resolver = resolver
        self.typed_slot_resolver = TypedSlotResolver(schema.typed_slots, resolver)
        self._labels = schema.labels
        self._intents_by_slot = schema.intents_by_slot
        self._intents_requiring_slot = set(schema.intents_requiring_slot)
        self._defaults, self._abbreviations = schema.defaults, schema.abbreviations
        self._slot_ranks = {name: rank for rank, name in enumerate(schema.slot_order)}
        self._resolve_value = resolver.resolve_value
        self._edits_frames = bool(schema.intents_requiring_slot or schema.defaults or schema.slot_order)
        self._is_empty_label = [label == Label() for label in schema.labels]
        self._free_text_slots = {
            name
            for name in schema.intents_by_slot
            if not (resolver.can_resolve(name, DialogueContext()) or name in resolver.linker.closed_slots)
        }

    def convert_spans(self, decoding: Decoding, turn: Turn, context: DialogueContext) -> Result:
        """Build the result of a `decoding` of `turn`. Its turn-level frames are modified in place.

        Each slot is resolved and attached to a frame, and labels may open further frames. A
        phonetic match caps a slot's confidence at its squared similarity.
        """
        text, spans, frames = decoding.text, decoding.spans, decoding.frames
        if len(spans) == 1 and self._is_empty_label[spans[0].label_index] and not self._edits_frames:
            return Result(text, frames, [])  # a fast path for most partials
        if self._abbreviations:
            extend_over_abbreviations(text, spans, self._labels, self._abbreviations)
        segments: list[Segment] = []
        typed_slots: list[Slot] = []
        inexact_slots: list[Slot] = []
        pending_slots: list[tuple[Label, Slot, Frame | None]] = []
        previous_label, latest_frame, turn_frame_count = None, None, len(frames)
        for span in spans:
            if self._is_empty_label[span.label_index]:
                previous_label = None
                continue
            label = self._labels[span.label_index]
            start, end, confidence = span.start, span.end, span.confidence
            if label.concept is not None:
                # A concept that contains a slot is decoded as several spans; merge them into one segment.
                if (
                    previous_label
                    and previous_label.concept == label.concept
                    and not (previous_label.slot and label.slot)
                ):
                    segments[-1].end = end
                else:
                    segments.append(Segment(label.concept, start, end))
            for act in label.opened_acts:
                # Before any slot and the last span, it precedes the turn-level frames: "yes, how much is it".
                precedes_turn_frames = not pending_slots and end < spans[-1].start
                latest_frame = _get_or_insert_frame(
                    act.intent, frames, confidence, len(frames) - turn_frame_count * precedes_turn_frames
                )
                slot_names = {slot.name for slot in latest_frame.slots}
                latest_frame.slots += [
                    Slot(*slot, confidence=confidence) for slot in act.slots if slot[0] not in slot_names
                ]
            if label.slot is not None:
                slot = Slot(label.slot, label.value, text[start:end], start, end, confidence)
                pending_slots.append((label, slot, latest_frame))
                if label.value is None:
                    if label.slot in self._free_text_slots and not context.lexicons:
                        slot.value = remove_sound_tags(text[start:end])
                    elif label.slot in self._resolver.parsers:
                        slot.value = self._resolver.link_typed_synonym(label.slot, span.phrase_key, context)
                        typed_slots.append(slot)
                    elif not self._link_slot(slot, span, text, context):
                        inexact_slots.append(slot)
            previous_label = label

        for label, slot, latest_frame in pending_slots:
            self._select_frame(label, slot, latest_frame, frames).slots.append(slot)
        if self._intents_requiring_slot:
            frames = [
                frame for frame in frames if frame.slots or frame.intent not in self._intents_requiring_slot
            ]
        result = Result(text, frames, segments)
        for slot in inexact_slots:
            extend_to_name(result, slot, self._resolver.linker, context)
        if typed_slots:
            self.typed_slot_resolver.resolve_slots(result, typed_slots, turn, context)
        if self._defaults or self._slot_ranks:
            for frame in frames:
                self._apply_defaults_and_order(frame)
        return result

    def _link_slot(self, slot: Slot, span: LabelledSpan, text: str, context: DialogueContext) -> bool:
        """Set the value of an untyped `slot`. Return False if a longer span might be a name of its
        lexicon.
        """
        slot.value, similarity = self._resolve_value(slot.name, slot.text or "", span.phrase_key, context)
        if similarity == 1:
            return "(" not in text[span.end : span.end + 2]  # "lamp (left)"
        if similarity:
            slot.confidence = min(span.confidence, round(similarity**2, 3))
        elif slot.name in self._resolver.linker.closed_slots:
            slot.value = None
        return not self._resolver.can_resolve(slot.name, context)

    def _select_frame(
        self, label: Label, slot: Slot, latest_frame: Frame | None, frames: list[Frame]
    ) -> Frame:
        """Return the frame for `slot`: `latest_frame` if it accepts the slot, else the first that does, else
        a new one.
        """
        accepting_intents = self._intents_by_slot[slot.name] if label.intent is None else [label.intent]
        if latest_frame and latest_frame.intent in accepting_intents:
            return latest_frame
        for frame in frames:
            if frame.intent in accepting_intents:
                return frame
        return _get_or_insert_frame(accepting_intents[0], frames, slot.confidence, len(frames))

    def _apply_defaults_and_order(self, frame: Frame) -> None:
        slot_names = {slot.name for slot in frame.slots}
        for name, value in self._defaults.get(frame.intent or "", {}).items():
            if name not in slot_names:
                frame.slots.append(Slot(name, value, confidence=frame.confidence))
        frame.slots.sort(key=lambda slot: self._slot_ranks.get(slot.name, len(self._slot_ranks)))


def _get_or_insert_frame(
    intent: str | None, frames: list[Frame], confidence: float | None, insert_index: int
) -> Frame:
    for frame in frames:
        if frame.intent == intent:
            return frame
    frames.insert(insert_index, Frame(intent, [], confidence))
    return frames[insert_index]
