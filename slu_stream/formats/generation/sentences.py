"""Sampling of labelled sentences from templates, covering their options and balancing the intents."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import cycle, islice
from random import Random

from slu_protocol import Frame, Slot
from slu_stream.formats.domain import Example
from slu_stream.formats.generation.slot_values import SlotFiller
from slu_stream.templates.grammar import FixedValue, GrammarNode, SlotReference, get_cover_size
from slu_stream.templates.sampler import CoveragePolicy, sample_terminals
from slu_stream.templates.sentence_builder import SentenceBuilder

_MIN_SENTENCES_PER_INTENT = 150
_MAX_SENTENCES_PER_INTENT = 2000
_SENTENCES_PER_OPTION = 3
_MAX_IMBALANCE_RATIO = 3
"""The largest ratio between the sentence budgets of two templated intents."""


class ExampleSampler:
    """Samples examples from templates, taking the filler of each slot reference from its stream."""

    def __init__(
        self, filler_streams: Mapping[SlotReference, Iterator[SlotFiller]], spaced: bool, rng: Random
    ) -> None:
        self._filler_streams = filler_streams
        self._spaced = spaced
        self._rng = rng

    def sample_examples(
        self,
        templates: Mapping[str, list[GrammarNode[SlotReference]]],
        untemplated_examples: Iterable[list[Example]],
    ) -> list[Example]:
        """Return examples sampled from each intent's `templates`, interleaved evenly.

        `untemplated_examples` holds the examples of each intent without templates. An intent with too few is
        oversampled, and the repeats are returned too, so that the templated intents do not dominate it.
        """
        target_counts = {intent: _compute_target_count(grammars) for intent, grammars in templates.items()}
        min_count = max(_MIN_SENTENCES_PER_INTENT, max(target_counts.values()) // _MAX_IMBALANCE_RATIO)
        groups = [
            list(islice(cycle(examples), max(0, min_count - len(examples))))
            for examples in untemplated_examples
        ]
        for intent, grammars in templates.items():
            groups += self._sample_intent(intent, grammars, max(min_count, target_counts[intent]))
        return interleave_groups(groups, self._rng)

    def _sample_intent(
        self, intent: str, templates: list[GrammarNode[SlotReference]], budget: int
    ) -> Iterator[list[Example]]:
        """Yield the examples of each template, dividing `budget` sentences by the templates' cover sizes."""
        policy = CoveragePolicy[SlotReference](self._rng)
        # Additive smoothing, so that a template without options is not starved by one with many.
        weights = [get_cover_size(template) + _SENTENCES_PER_OPTION - 1 for template in templates]
        sentences_per_weight = budget / sum(weights)
        for template, weight in zip(templates, weights):
            expansions = (
                sample_terminals(template, policy)
                for _ in range(max(1, round(sentences_per_weight * weight)))
            )
            examples = (self._build_example(intent, terminals) for terminals in expansions)
            yield [example for example in examples if example.text]

    def _build_example(self, intent: str, terminals: list[str | SlotReference]) -> Example:
        text, slots = fill_slots(terminals, self._filler_streams, self._spaced)
        references = [terminal for terminal in terminals if isinstance(terminal, SlotReference)]
        fixed_value_starts = [
            slot.start or 0
            for slot, reference in zip(slots, references)
            if isinstance(reference.source, FixedValue)
        ]
        return Example(
            text, [Frame(intent, slots)], fixed_value_starts=fixed_value_starts, is_template_sample=True
        )


def fill_slots(
    terminals: list[str | SlotReference],
    filler_streams: Mapping[SlotReference, Iterator[SlotFiller]],
    spaced: bool,
) -> tuple[str, list[Slot]]:
    """Return the sentence of `terminals`, and a slot with its character span for each slot reference."""
    builder, slots = SentenceBuilder(spaced), []
    for terminal in terminals:
        if isinstance(terminal, SlotReference):
            slot_text, value = next(filler_streams[terminal])
            builder.append_fragment(slot_text)
            slots.append(
                Slot(terminal.slot, value, slot_text, len(builder.text) - len(slot_text), len(builder.text))
            )
        else:
            builder.append_text(terminal)
    return builder.text, slots


def interleave_groups(groups: list[list[Example]], rng: Random) -> list[Example]:
    """Shuffle `groups` together so that any contiguous or strided slice is a stratified sample of them."""
    keyed_examples = [
        ((index + rng.random()) / len(group), example)
        for group in groups
        for index, example in enumerate(rng.sample(group, len(group)))
    ]
    return [example for _, example in sorted(keyed_examples, key=lambda pair: pair[0])]


def _compute_target_count(templates: list[GrammarNode[SlotReference]]) -> int:
    return min(_MAX_SENTENCES_PER_INTENT, _SENTENCES_PER_OPTION * sum(map(get_cover_size, templates)))
