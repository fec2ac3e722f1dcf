"""Conversion of a Home Assistant project to a domain, for training or for evaluation."""

from random import Random

from slu_protocol import Frame, Slot
from slu_stream.candidates.templates import TemplateGroups
from slu_stream.formats.domain import Domain, Example
from slu_stream.formats.format import ReadOptions
from slu_stream.formats.home_assistant.grammars import ProjectGrammars
from slu_stream.formats.home_assistant.project import Project
from slu_stream.formats.home_assistant.sample_counts import compute_target_counts
from slu_stream.formats.home_assistant.sentence_sampler import SentenceSampler
from slu_stream.formats.home_assistant.value_samplers import SlotValueSamplers
from slu_stream.languages import get_language
from slu_stream.text.pseudowords import PseudowordGenerator

_PLACEHOLDER_NAME_PROBABILITY = 0.08
_EVALUATION_SENTENCES_PER_TEMPLATE = 3


def sample_domain(project: Project, request: ReadOptions) -> Domain:
    """Sample a domain from the templates of `project`. Evaluation uses another seed than training."""
    grammars, language = ProjectGrammars(project, request.unused), get_language(project.language)
    if not grammars.templates:
        return Domain()
    # Both seeds differ from that of training's generator, whose pseudowords must stay out of vocabulary.
    generator = PseudowordGenerator(
        language.cues, language.spaced, Random(2 if request.for_evaluation else 1)
    )
    value_samplers = SlotValueSamplers(
        grammars, project.language, generator, 0 if request.for_evaluation else _PLACEHOLDER_NAME_PROBABILITY
    )
    sentence_sampler = SentenceSampler(grammars, value_samplers, generator)
    if request.for_evaluation:
        evaluation_examples = sentence_sampler.sample_examples(
            [_EVALUATION_SENTENCES_PER_TEMPLATE] * len(grammars.templates)
        )
        return Domain(
            project.language,
            [
                _build_gold_example(example, sentence_sampler.template_groups)
                for example in evaluation_examples
            ],
        )
    examples = sentence_sampler.sample_examples(compute_target_counts(grammars))
    return Domain(
        project.language,
        examples,
        *value_samplers.build_slots_and_lexicons(),
        cues={"politeness": list(dict.fromkeys([*language.cues.politeness, *project.skip_words]))},
        template_groups=sentence_sampler.template_groups,
        placeholder_names={slot: names.copy() for slot, names in value_samplers.placeholder_names.items()},
        template_examples=sentence_sampler.sample_template_examples(),
        out_of_scope=sentence_sampler.sample_near_misses(examples),
    )


def _build_gold_example(example: Example, template_groups: TemplateGroups) -> Example:
    """Return `example` with its fixed slots and resolved values, and no spans, so that values are scored."""
    group_index, [frame] = example.template_group or 0, example.frames
    slots = [
        Slot(slot.name, template_groups.get_source(slot, group_index).resolve_value(slot))
        for slot in frame.slots
    ]
    return Example(
        example.text,
        [Frame(frame.intent, slots + template_groups.groups[group_index].build_fixed_slots(slots))],
    )
