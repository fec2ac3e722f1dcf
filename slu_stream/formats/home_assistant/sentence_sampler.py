"""Sampling of labelled sentences from a project's grammars, each with the index of its template group.

The sentence sampler and the value samplers share one random generator, so output depends on call order.
"""

from collections import Counter
from zlib import crc32

from slu_protocol import Frame, Slot
from slu_stream.candidates.templates import TemplateGroup, TemplateGroups
from slu_stream.formats.domain import Example
from slu_stream.formats.generation.sentences import fill_slots, interleave_groups
from slu_stream.formats.home_assistant.ambiguity import NameIndex, has_literal_boundary_word
from slu_stream.formats.home_assistant.grammars import CAPTURE_SLOT, ProjectGrammars, Template, get_list_index
from slu_stream.formats.home_assistant.lists import ValueList
from slu_stream.formats.home_assistant.trigram_coverage import sample_until_saturated
from slu_stream.formats.home_assistant.value_samplers import SlotValueSamplers
from slu_stream.templates.grammar import SlotReference
from slu_stream.templates.sampler import CoveragePolicy, sample_terminals
from slu_stream.text.pseudowords import PseudowordGenerator

_MAX_ATTEMPTS = 3
"""Samples per sentence while it is ambiguous; the last one is used regardless."""
_TEMPLATE_EXAMPLE_SAMPLE_BUDGET = 600_000
"""The samples spent on covering trigrams, divided equally among the templates."""
_NEAR_MISSES_PER_EXAMPLE = 0.15


class SentenceSampler:
    """Samples sentences from a project's templates. `template_groups` grows as it does so."""

    def __init__(
        self, grammars: ProjectGrammars, value_samplers: SlotValueSamplers, generator: PseudowordGenerator
    ) -> None:
        self._templates, self._value_samplers = grammars.templates, value_samplers
        self._rng, self._spaced = generator.rng, generator.spaced
        self.template_groups = TemplateGroups(sources=value_samplers.sources)
        self._group_indices: dict[object, int] = {}
        self._list_count_by_slot = Counter(reference.slot for reference in grammars.references)
        open_lists = (
            slot_list
            for slot_list in grammars.lists
            if isinstance(slot_list, ValueList) and slot_list.is_open_ended
        )
        self._name_index = NameIndex(
            (name for slot_list in open_lists for entry in slot_list.entries for name in entry.say),
            self._spaced,
        )
        wildcard_free_templates = [
            template for template in self._templates if not grammars.has_wildcard(template)
        ]
        value_samplers.free_text.set_sentences(
            [
                self._sample_example(template, CoveragePolicy(self._rng)).text
                for template in 2 * wildcard_free_templates
            ]
        )

    def sample_examples(self, target_counts: list[int]) -> list[Example]:
        """Sample `target_counts[i]` sentences of template `i`, and interleave the non-empty ones."""
        groups = []
        for template, target_count in zip(self._templates, target_counts):
            policy = CoveragePolicy[SlotReference](self._rng)
            examples = (self._sample_example(template, policy) for _ in range(target_count))
            groups.append([example for example in examples if example.text])
        return interleave_groups(groups, self._rng)

    def sample_template_examples(self) -> list[Example]:
        """Sample examples that cover the token trigrams of each template."""
        max_sample_count = _TEMPLATE_EXAMPLE_SAMPLE_BUDGET // len(self._templates) + 1
        return [
            self._build_example(template, terminals)
            for template in self._templates
            for terminals in sample_until_saturated(
                template.grammar, CoveragePolicy(self._rng), self._spaced, max_sample_count
            )
        ]

    def sample_near_misses(self, examples: list[Example]) -> list[str]:
        """Sample out-of-scope texts that begin like a command, except any that a final wildcard matches."""
        prefixes = {prefix for example in examples if (prefix := self._get_wildcard_prefix(example))}
        target_count = int(_NEAR_MISSES_PER_EXAMPLE * len(examples))
        texts = (self._value_samplers.free_text.generate_near_miss() for _ in range(target_count))
        return [text for text in texts if not any(text[:end].lower() in prefixes for end in range(len(text)))]

    def _get_wildcard_prefix(self, example: Example) -> str:
        """Return the lower-case text before a wildcard that ends `example`, or "" if none does."""
        for slot in example.frames[0].slots[-1:]:
            if slot.end == len(example.text) and self._is_wildcard(slot, example):
                return example.text[: slot.start].lower()
        return ""

    def _sample_example(self, template: Template, policy: CoveragePolicy[SlotReference]) -> Example:
        for _ in range(_MAX_ATTEMPTS):
            example = self._build_example(template, sample_terminals(template.grammar, policy))
            if not any(self._is_ambiguous(slot, example, template) for slot in example.frames[0].slots):
                break
        return example

    def _is_ambiguous(self, slot: Slot, example: Example, template: Template) -> bool:
        """Return whether Home Assistant would give `slot` another span than it was sampled with."""
        if self._is_wildcard(slot, example):
            return has_literal_boundary_word(slot, template.literal_words)
        return self._name_index.is_inside_longer_name(slot, example.text)

    def _is_wildcard(self, slot: Slot, example: Example) -> bool:
        return self.template_groups.get_source(slot, example.template_group or 0).is_wildcard

    def _build_example(self, template: Template, terminals: list[str | SlotReference]) -> Example:
        text, slots = fill_slots(terminals, self._value_samplers.filler_streams, self._spaced)
        template_group = self._assign_template_group(
            template, [terminal for terminal in terminals if isinstance(terminal, SlotReference)]
        )
        frame = Frame(template.block.intent, [slot for slot in slots if slot.name != CAPTURE_SLOT])
        # Samples repeat: grouping them by text keeps a held-out sentence out of its fold's training set.
        return Example(
            text, [frame], group=crc32(text.encode()), template_group=template_group, is_template_sample=True
        )

    def _assign_template_group(self, template: Template, references: list[SlotReference]) -> int:
        """Return the index of the sentence's template group, creating the group if it is new.

        Sentences are in different groups if their intents or fixed slots differ, or the lists that fill a
        slot.
        """
        block, groups = template.block, self.template_groups.groups
        distinguishing_references = frozenset(
            reference for reference in references if self._list_count_by_slot[reference.slot] > 1
        )
        group_index = self._group_indices.setdefault(
            (block.intent, *block.fixed_slots, distinguishing_references), len(groups)
        )
        if group_index == len(groups):
            groups.append(TemplateGroup(block.intent, block.fixed_slots, {}))
        groups[group_index].source_indices |= {
            reference.slot: get_list_index(reference) for reference in references
        }
        return group_index
