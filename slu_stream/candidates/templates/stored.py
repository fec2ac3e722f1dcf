"""Template groups and their value sources, as they are stored in a model file."""

import re

import msgspec

from slu_protocol import Slot, Value
from slu_stream.jit.arrays import check_model
from slu_stream.lexicon.entries import Entry
from slu_stream.text.sound_tags import remove_sound_tags
from slu_stream.values.placeholders import normalise_number

_DIGITS = re.compile(r"-?\d{1,15}(?:[.,]\d+)?")


class ValueSource(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What may fill a slot: lexicon entries, numbers, or any text."""

    entries: list[Entry] = []
    scale: float | None = None
    """If set, the slot accepts numbers, which are multiplied by it."""
    is_wildcard: bool = False
    bounds: tuple[float, float] | None = None
    """The inclusive range of the numbers, before scaling."""

    def resolve_value(self, slot: Slot, entry_value: Value | None = None) -> Value | None:
        """Return the value of `slot`. `entry_value` is that of the entry that its text names, if any."""
        if self.is_wildcard:
            return remove_sound_tags(slot.text or "")
        value = slot.value if entry_value is None else entry_value
        if self.scale is not None and (number := parse_number(value)) is not None:
            is_in_range = not self.bounds or self.bounds[0] <= number <= self.bounds[1]
            return normalise_number(round(number * self.scale, 9)) if is_in_range else None
        return value


class TemplateGroup(msgspec.Struct, forbid_unknown_fields=True):
    """The templates of one intent that share fixed slots and value sources."""

    intent: str
    fixed_slots: list[tuple[str, Value]]
    source_indices: dict[str, int]
    """For each slot, the index of its value source."""
    feature_frequencies: dict[str, float] = {}
    """For each unigram and bigram, the fraction of the group's sentences that have it."""

    def build_fixed_slots(self, explicit_slots: list[Slot], confidence: float | None = None) -> list[Slot]:
        """Return the fixed slots that `explicit_slots` do not override."""
        slot_names = {slot.name for slot in explicit_slots}
        return [
            Slot(name, value, confidence=confidence)
            for name, value in self.fixed_slots
            if name not in slot_names
        ]


class TemplateGroups(msgspec.Struct, forbid_unknown_fields=True):
    """All the template groups of a model, and the data that they share."""

    groups: list[TemplateGroup] = []
    sources: list[ValueSource] = []
    ignored_phrases: list[str] = []
    """Fillers and politeness phrases, which patterns omit."""
    trigrams: dict[str, list[tuple[str, str, str]]] = {}
    """For each intent, the pattern trigrams of all its sentences."""
    affixes: list[tuple[str, str]] = []
    """The (prefix, suffix) pairs that templates attach to a slot's text, such as the case ending of
    `{area}ssa`.
    """

    def get_source(self, slot: Slot, group_index: int) -> ValueSource:
        return self.sources[self.groups[group_index].source_indices[slot.name]]

    def validate_groups(self) -> None:
        for group in self.groups:
            check_model(
                all(0 <= index < len(self.sources) for index in group.source_indices.values()),
                f"a source index of {group.intent!r} is out of range: expected below {len(self.sources)}",
            )
            check_model(
                all(0 < frequency <= 1 for frequency in group.feature_frequencies.values()),
                f"a feature frequency of {group.intent!r} is out of range: expected (0, 1]",
            )
        check_model(
            all(abs(source.scale or 1) < 1e15 for source in self.sources),
            "a value source's scale is out of range: expected a magnitude below 1e15",
        )


def parse_number(value: Value | None) -> float | None:
    """Return `value` as a number, or None. Digit strings are parsed, since a language without typed values
    leaves them as text.
    """
    if isinstance(value, str):
        return float(value.replace(",", ".")) if _DIGITS.fullmatch(value) else None
    return None if isinstance(value, bool) else value
