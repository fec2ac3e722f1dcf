"""Convert a turn's frames to the multiset of (intent, slot, value) items that evaluation compares."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from slu_protocol import Frame, Slot
from slu_stream.formats.domain import Example


class Item(NamedTuple):
    """One slot of a frame. A frame without slots is one item, with no slot and no value."""

    intent: str | None
    slot: str | None
    value: str | None


class TurnItems(NamedTuple):
    """A turn's items, and their projections onto intents and onto slots."""

    items: Counter[Item]
    intents: Counter[str | None]
    """Each distinct intent with a count of 1, however many frames have it."""
    slots: Counter[tuple[str, str | None]]
    """Counts of (slot name, value), regardless of the intent."""


def has_slot_spans(examples: Iterable[Example]) -> bool:
    """Return whether any labelled slot has character offsets."""
    return any(
        slot.start is not None for example in examples for frame in example.frames for slot in frame.slots
    )


def extract_turn_items(frames: list[Frame], compare_text: bool) -> TurnItems:
    """Return the items of `frames`. A slot is compared by its text if `compare_text`, else by its value."""
    all_items = [item for frame in frames for item in _extract_frame_items(frame, compare_text)]
    # Labels without spans do not say how often a value was spoken, so duplicates count once.
    items = Counter(all_items if compare_text else dict.fromkeys(all_items).keys())
    intents = Counter(dict.fromkeys((item.intent for item in items), 1))
    return TurnItems(
        items, intents, Counter((item.slot, item.value) for item in items.elements() if item.slot)
    )


class Comparison(NamedTuple):
    """Whether a frame's intent, or a slot's name and value, occurs in the reference items."""

    subject: Frame | Slot
    is_correct: bool


def compare_frames(frames: list[Frame], reference: TurnItems) -> list[Comparison]:
    return [Comparison(frame, frame.intent in reference.intents) for frame in frames]


def compare_slots(frames: list[Frame], reference: TurnItems, compare_text: bool) -> list[Comparison]:
    slots = (slot for frame in frames for slot in frame.slots)
    return [
        Comparison(slot, (slot.name, normalise_slot_value(slot, compare_text)) in reference.slots)
        for slot in slots
    ]


def _extract_frame_items(frame: Frame, compare_text: bool) -> list[Item]:
    items = [Item(frame.intent, slot.name, normalise_slot_value(slot, compare_text)) for slot in frame.slots]
    return items or [Item(frame.intent, None, None)]


def normalise_slot_value(slot: Slot, compare_text: bool) -> str | None:
    """Return the slot's text or value, case-folded, without whitespace, and with integral floats as ints."""
    value = slot.text if compare_text and slot.text is not None else slot.value
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if value is None:
        return None
    text = "".join(str(value).casefold().split())
    # Quoted, so that the string "false" differs from the boolean.
    return f'"{text}"' if isinstance(value, str) and text in ("true", "false") else text
