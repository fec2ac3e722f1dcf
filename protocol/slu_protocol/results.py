"""The result of decoding a turn: the best path's text, its frames and its concept segments."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import msgspec

Value = str | int | float | bool
Tag = tuple[str, str]


class Slot(msgspec.Struct, omit_defaults=True, gc=False):
    """A slot of a frame. `text` is the span `start:end` of the result's text; `value` is its canonical form.

    An implicit slot has no span, and a requested slot has no value.
    """

    name: str
    value: Value | None = None
    text: str | None = None
    start: int | None = None
    end: int | None = None
    confidence: float | None = None
    """The probability that the name and the value are correct."""
    stability: float | None = None
    """On partials: the probability that the final will have this slot with this value."""
    unit: str | None = None
    """For the type `money`, the ISO 4217 code of the currency, if one was spoken."""
    multiple: bool = False
    """Whether the domain lets a frame have this slot several times."""


class Frame(msgspec.Struct, omit_defaults=True):
    """An intent with its slots. `intent` is None for a model trained on entities only."""

    intent: str | None
    slots: list[Slot]
    confidence: float | None = None
    """The probability that the intent is correct."""
    stability: float | None = None
    """On partials: the probability that the final will have this intent."""
    missing_slots: list[str] = []
    """The intent's required slots that have no value."""
    is_addition: bool = False
    """Whether the speaker added it to what came before, as in "and a tea", and did not correct that."""

    def to_arguments(self) -> dict[str, Any]:
        """Return the slots that have a value, as the arguments of a function. A `multiple` slot is a list."""
        arguments: dict[str, Any] = {}
        for slot in self.slots:
            if slot.value is not None and slot.multiple:
                arguments.setdefault(slot.name, []).append(slot.value)
            elif slot.value is not None:
                arguments[slot.name] = slot.value
        return arguments


class Segment(msgspec.Struct, gc=False):
    """The span `start:end` of the result's text, labelled with `concept`."""

    concept: str
    start: int
    end: int


class Span(msgspec.Struct, gc=False):
    """The characters `start:end` of the result's text."""

    start: int
    end: int


class Result(msgspec.Struct, omit_defaults=True, dict=True):
    """The interpretation of a turn so far. Offsets count the code points of `text`."""

    text: str
    frames: list[Frame]
    segments: list[Segment]
    complete: float | None = None
    """On partials: the probability that the final will have exactly these frames."""
    alternatives: list[Frame] | None = None
    """On request: the next-best frames, the most probable first."""
    confidence: float | None = None
    """The probability that `frames` is wholly correct: every intent, slot, value and grouping, with nothing
    left out.
    """
    unmatched_spans: Sequence[Span] = ()
    """Each run of content words that no frame accounts for."""

    if TYPE_CHECKING:
        # The pipeline attaches its tokeniser as a non-field attribute, so that tags are computed lazily.
        token_spans: Callable[[str], Iterable[tuple[int, int]]] = msgspec.field(default=lambda text: ())

    @cached_property
    def tags(self) -> list[Tag]:
        """The segments as (token, BIO label) pairs, computed on first access."""
        segments = iter(self.segments)
        segment = next(segments, None)
        tags = []
        for start, end in self.token_spans(self.text):
            while segment and segment.end <= start:
                segment = next(segments, None)
            label = "O"
            if segment and segment.start < end:
                label = ("B-" if start <= segment.start else "I-") + segment.concept
            tags.append((self.text[start:end], label))
        return tags

    def __reduce__(self) -> tuple[Any, ...]:
        """Include the tags in a pickle or a deep copy, since the tokeniser cannot be included."""
        return (*super().__reduce__(), {"tags": self.tags} if self.__dict__ else None)

    def __copy__(self) -> Self:
        copy = msgspec.structs.replace(self)
        copy.__dict__.update(self.__dict__)
        return copy

    def to_dict(self) -> dict[str, Any]:
        """Return the result as built-in dicts and lists, suitable for `json.dumps`."""
        fields: dict[str, Any] = msgspec.to_builtins(self)
        return fields
