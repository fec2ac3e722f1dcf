"""Sampling of the text and value that fill a template's slot references."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from random import Random
from typing import NamedTuple

from slu_protocol import Value
from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain, SlotSpec
from slu_stream.lexicon.linker import flatten_entries
from slu_stream.lexicon.normalisation import NameNormaliser
from slu_stream.templates.grammar import FixedValue, SlotReference
from slu_stream.templates.sampler import sample_without_replacement
from slu_stream.values import get_value_parser
from slu_stream.values.locale import get_locale
from slu_stream.values.spec import ValueSpec


class SlotFiller(NamedTuple):
    """The surface text that fills a slot reference, and the value that it is labelled with."""

    text: str
    value: Value


class SlotFillerSampler:
    """Builds infinite streams of slot fillers from a domain's types, lexicons and examples."""

    def __init__(self, domain: Domain, language: str, rng: Random) -> None:
        self._domain = domain
        self._language = language
        self._rng = rng
        self._example_fillers = _collect_example_fillers(domain)

    def build_stream(self, reference: SlotReference) -> Iterator[SlotFiller]:
        """Return the fillers of `reference`: from its range, else its type, its lexicon or the examples.

        Raises DataError if it has none of these.
        """
        if isinstance(reference.source, range):
            return self._sample_range_fillers(reference.source)
        if isinstance(fixed := reference.source, FixedValue):
            return sample_without_replacement(
                [SlotFiller(text, fixed.value) for text in fixed.texts], self._rng
            )
        declared_spec = self._domain.slots.get(reference.slot, SlotSpec())
        spec = SlotSpec(reference.source) if isinstance(reference.source, str) else declared_spec
        entries = self._domain.lexicons[spec.lexicon] if spec.lexicon else []
        lexicon_fillers = list(map(SlotFiller, *flatten_entries(entries)))
        if spec.value_spec:
            return self._sample_typed_fillers(spec.value_spec, [filler.text for filler in lexicon_fillers])
        # So that the tagger does not take the number of "seven up" for a quantity.
        spell_numbers = NameNormaliser(get_locale(self._language)).spell_numbers
        lexicon_fillers += [
            SlotFiller(spelled, value)
            for text, value in lexicon_fillers
            if (spelled := spell_numbers(text)) != text
        ]
        if fillers := lexicon_fillers or list(self._example_fillers[reference.slot]):
            return sample_without_replacement(fillers, self._rng)
        raise DataError(
            f"nothing fills {{{reference.slot}}}: under `slots`, give it a `type` or a `lexicon` with "
            f"entries, or write an example with [some words]({reference.slot})"
        )

    def _sample_typed_fillers(self, spec: ValueSpec, names: list[str]) -> Iterator[SlotFiller]:
        """Return a stream of texts of the type, or of digits if the language lacks the type."""
        parser = get_value_parser(spec, self._language)
        if parser is None:
            return self._sample_range_fillers(range(1, 100))
        return (SlotFiller(text := parser.sample_text(self._rng, names), text) for _ in count())

    def _sample_range_fillers(self, numbers: range) -> Iterator[SlotFiller]:
        while True:
            number = self._rng.randrange(numbers.start, numbers.stop, numbers.step)
            yield SlotFiller(str(number), number)


def _collect_example_fillers(domain: Domain) -> dict[str, dict[SlotFiller, None]]:
    """Return the distinct fillers of each slot in the domain's examples, in order of first occurrence."""
    fillers_by_slot: dict[str, dict[SlotFiller, None]] = defaultdict(dict)
    for slot in (slot for example in domain.examples for frame in example.frames for slot in frame.slots):
        if slot.text and slot.value is not None:
            fillers_by_slot[slot.name][SlotFiller(slot.text.strip(), slot.value)] = None
    return fillers_by_slot
