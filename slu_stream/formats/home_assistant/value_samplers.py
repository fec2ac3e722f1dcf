"""Filler streams for a project's slot references, and the lexicons that a model resolves them with."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from slu_protocol import Value
from slu_stream.candidates.templates import ValueSource
from slu_stream.formats.domain import SlotSpec
from slu_stream.formats.generation.slot_values import SlotFiller
from slu_stream.formats.home_assistant.free_text import FreeTextGenerator
from slu_stream.formats.home_assistant.grammars import CAPTURE_SLOT, ProjectGrammars, get_list_index
from slu_stream.formats.home_assistant.lists import RangeList, SlotList, ValueList, WildcardList
from slu_stream.formats.home_assistant.numbers import RangeSampler
from slu_stream.lexicon.entries import Entry
from slu_stream.lexicon.linker import flatten_entries
from slu_stream.templates.grammar import SlotReference
from slu_stream.templates.sampler import sample_without_replacement
from slu_stream.text.pseudowords import PseudowordGenerator
from slu_stream.values.spec import ValueSpec


class SlotValueSamplers:
    """Holds an infinite filler stream for each slot reference. `sources` is parallel to `grammars.lists`.

    With `placeholder_probability`, or always if it is empty, an open-ended list yields a generated name that
    simulates one from a dialogue's context. `placeholder_names` records these by slot.
    """

    def __init__(
        self,
        grammars: ProjectGrammars,
        language: str,
        generator: PseudowordGenerator,
        placeholder_probability: float,
    ) -> None:
        self._grammars = grammars
        self._generator = generator
        self._placeholder_probability = placeholder_probability
        self._range_sampler = RangeSampler(language, generator.rng)
        self.free_text = FreeTextGenerator(generator)
        self.sources = [self._build_source(slot_list) for slot_list in grammars.lists]
        self.filler_streams = {
            reference: self._build_filler_stream(reference) for reference in grammars.references
        }
        self.placeholder_names: dict[str, list[str]] = defaultdict(list)

    def build_slots_and_lexicons(self) -> tuple[dict[str, SlotSpec], dict[str, list[Entry]]]:
        """Return the slot specs and lexicons. A slot's lexicon has its name, and merges all its lists."""
        slots: dict[str, SlotSpec] = {}
        forms_by_slot: dict[str, dict[Value, dict[str, None]]] = {}
        for reference in self._grammars.references:
            source = self.sources[get_list_index(reference)]
            if reference.slot == CAPTURE_SLOT or source.is_wildcard:
                continue
            spec = slots.setdefault(reference.slot, SlotSpec())
            if source.scale is not None and self._range_sampler.has_number_parser:
                spec.value_spec = ValueSpec("number")
                continue
            spec.lexicon = reference.slot
            # Home Assistant itself resolves the names of an undefined list, and a range's digits are not
            # listed.
            spec.is_open = bool(spec.is_open or not source.entries or source.scale is not None)
            lexicon = forms_by_slot.setdefault(reference.slot, defaultdict(dict))
            for entry in source.entries:
                lexicon[entry.value] |= dict.fromkeys(entry.say)
        lexicons = {
            name: [Entry(value, [*surface_forms]) for value, surface_forms in forms_by_value.items()]
            for name, forms_by_value in forms_by_slot.items()
        }
        return slots, lexicons

    def _build_source(self, slot_list: SlotList) -> ValueSource:
        if isinstance(slot_list, RangeList):
            integers, denominator = slot_list.integers, slot_list.denominator
            bounds = (float(integers.start), integers.stop - 1 / denominator)
            return ValueSource(
                self._range_sampler.build_entries(slot_list), slot_list.multiplier, bounds=bounds
            )
        return (
            ValueSource(slot_list.entries)
            if isinstance(slot_list, ValueList)
            else ValueSource(is_wildcard=True)
        )

    def _build_filler_stream(self, reference: SlotReference) -> Iterator[SlotFiller]:
        slot_list = self._grammars.get_list(reference)
        if isinstance(slot_list, RangeList):
            return self._range_sampler.sample_fillers(slot_list)
        if isinstance(slot_list, WildcardList):
            return (SlotFiller(text := self.free_text.generate_wildcard_text(), text) for _ in count())
        return self._sample_list_fillers(slot_list, reference.slot)

    def _sample_list_fillers(self, slot_list: ValueList, slot: str) -> Iterator[SlotFiller]:
        fillers = sample_without_replacement(
            list(map(SlotFiller, *flatten_entries(slot_list.entries))), self._generator.rng
        )
        while True:
            if slot_list.entries and not (
                slot_list.is_open_ended and self._generator.sample_bernoulli(self._placeholder_probability)
            ):
                yield next(fillers)
            else:
                self.placeholder_names[slot].append(name := self.free_text.generate_name())
                yield SlotFiller(name, name)
