"""The labels that a decoder assigns to runs of words."""

import msgspec

from slu_protocol import Frame, Value


class DialogueAct(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An intent with its implicit slots: those that have no span in the text."""

    intent: str | None
    slots: tuple[tuple[str, Value | None], ...] = ()


class Label(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One output class of a decoder. Training compiles the domain's rules into the labels, so decoding only
    has to apply them.
    """

    concept: str | None = None
    """The concept of the span's segment; None if the span yields no segment."""
    slot: str | None = None
    value: Value | None = None
    """A fixed value for the slot, whatever its text."""
    intent: str | None = None
    """The intent of the slot's frame, where several could accept the slot."""
    opened_acts: tuple[DialogueAct, ...] = ()


class LabelledSpan(msgspec.Struct, gc=False):
    """The characters `start:end` of a decoded text, with their label. A struct is faster to build than a
    named tuple."""

    label_index: int
    start: int
    end: int
    phrase_key: int
    confidence: float


SpanRow = tuple[int, int, int, int, float]
"""The fields of a `LabelledSpan`, as a kernel returns them."""


class Decoding(msgspec.Struct, gc=False):
    """The text of the best path, its labelled spans in order, and the frames that the whole turn opens."""

    text: str
    spans: list[LabelledSpan]
    frames: list[Frame]
