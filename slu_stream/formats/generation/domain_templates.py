"""Validation of a domain file's templates against its slots and lexicons, and sampling from them."""

from collections.abc import Iterator, Mapping
from random import Random

import msgspec
from hassil.expression import ListReference

from slu_stream.errors import DataError
from slu_stream.formats.domain import Domain, Example, SlotSpec
from slu_stream.formats.generation.reader import TemplateReader, parse_inline_range
from slu_stream.formats.generation.sentences import ExampleSampler
from slu_stream.formats.generation.slot_values import SlotFiller, SlotFillerSampler
from slu_stream.formats.yaml_nodes import YamlNode
from slu_stream.languages import get_language
from slu_stream.templates.grammar import SlotReference
from slu_stream.values.spec import ValueSpec


class DomainTemplates:
    """The parsed templates of a domain file, by intent.

    `slots` holds the domain's slots, and those that `{lexicon:slot}` and `{1..10:slot}` declare.
    """

    def __init__(self, templates: Mapping[str, list[YamlNode]], expansions: YamlNode, domain: Domain) -> None:
        labelled_slot_names = [
            slot.name for example in domain.examples for frame in example.frames for slot in frame.slots
        ]
        self._template_by_reference: dict[SlotReference, YamlNode] = {}
        """The template in which each slot reference first occurs, for error messages."""
        rules = {name.as_text(): body for name, body in expansions.as_pairs()}
        reader = TemplateReader(
            rules,
            "`expansions`",
            self._resolve_reference,
            {*domain.slots, *labelled_slot_names},
            self._register_reference,
        )
        for name, body in rules.items():
            reader.resolve_rule(name, body)
        self._templates = {
            intent: [*map(reader.read_template, nodes)] for intent, nodes in templates.items() if nodes
        }
        self.slots = dict(domain.slots)
        for reference, template in self._template_by_reference.items():
            spec = self.slots.get(reference.slot, SlotSpec())
            implied = self._infer_slot_spec(reference, template, domain)
            if not (spec.lexicon or spec.value_spec):
                self.slots[reference.slot] = msgspec.structs.replace(
                    spec, lexicon=implied.lexicon, value_spec=implied.value_spec
                )

    def _infer_slot_spec(self, reference: SlotReference, template: YamlNode, domain: Domain) -> SlotSpec:
        """Return the declaration that the source of `reference` implies. A slot's ranges are joined."""
        if isinstance(reference.source, range):
            bounds = [
                bound
                for other in self._template_by_reference
                if other.slot == reference.slot and isinstance(other.source, range)
                for bound in (other.source.start, other.source.stop - 1)
            ]
            return SlotSpec(value_spec=ValueSpec("number", min(bounds), max(bounds)))
        if not isinstance(reference.source, str):
            return SlotSpec()
        template.validate_name(reference.source, domain.lexicons, "there is no lexicon {} under `lexicons`")
        return SlotSpec(lexicon=reference.source)

    def sample_examples(self, domain: Domain, language: str) -> list[Example]:
        """Return the examples to add to those of `domain`, which must already include those of any corpus."""
        rng = Random(0)
        filler_streams = dict(self._build_filler_streams(SlotFillerSampler(domain, language, rng)))
        sampler = ExampleSampler(filler_streams, get_language(language).spaced, rng)
        return sampler.sample_examples(self._templates, self._group_untemplated_examples(domain.examples))

    def _resolve_reference(self, list_reference: ListReference, template: YamlNode) -> SlotReference:
        """Validate a `{...}` of `template`, record it, and return its slot reference."""
        slot, source = list_reference.slot_name.strip(), list_reference.list_name.strip()
        if list_reference.is_capture or not (slot and source):
            raise template.make_error("write a slot as {slot}, {lexicon:slot} or {1..10:slot}")
        reference = SlotReference(
            slot, parse_inline_range(list_reference, template) or (None if source == slot else source)
        )
        return self._register_reference(reference, template)

    def _register_reference(self, reference: SlotReference, template: YamlNode) -> SlotReference:
        self._template_by_reference.setdefault(reference, template)
        return reference

    def _build_filler_streams(
        self, filler_sampler: SlotFillerSampler
    ) -> Iterator[tuple[SlotReference, Iterator[SlotFiller]]]:
        for reference, template in self._template_by_reference.items():
            try:
                yield reference, filler_sampler.build_stream(reference)
            except DataError as error:
                raise template.make_error(error) from None

    def _group_untemplated_examples(self, examples: list[Example]) -> list[list[Example]]:
        """Return the single-frame examples of each intent that has no templates."""
        by_intent: dict[str | None, list[Example]] = {}
        for example in examples:
            if len(example.frames) == 1 and example.frames[0].intent not in self._templates:
                by_intent.setdefault(example.frames[0].intent, []).append(example)
        return list(by_intent.values())
