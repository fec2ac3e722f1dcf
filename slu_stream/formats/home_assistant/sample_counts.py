"""Allocation of the training sentence budget among a project's templates."""

from collections import Counter
from math import ceil

from slu_stream.formats.home_assistant.grammars import ProjectGrammars, Template
from slu_stream.formats.home_assistant.lists import ValueList
from slu_stream.templates.grammar import get_cover_size

_SENTENCE_BUDGET = 18_000
"""The total that counts are scaled down to. The minimum per intent and rounding may exceed it."""
_MIN_SENTENCES_PER_INTENT = 150
_MIN_SENTENCES_PER_TEMPLATE = 12
_SENTENCES_PER_OPTION = 3
_WILDCARD_OPTION_COUNT = 17
_MAX_LIST_OPTION_COUNT = 25


def compute_target_counts(grammars: ProjectGrammars) -> list[int]:
    """Return the sentence count of each template: in proportion to its options, with a minimum per intent."""
    templates = grammars.templates
    base_counts = [
        max(_MIN_SENTENCES_PER_TEMPLATE, _SENTENCES_PER_OPTION * _count_options(template, grammars))
        for template in templates
    ]
    scale = min(1, _SENTENCE_BUDGET / sum(base_counts))
    count_by_intent = Counter[str]()
    for template, count in zip(templates, base_counts):
        count_by_intent[template.block.intent] += count
    return [
        ceil(count * max(scale, _MIN_SENTENCES_PER_INTENT / count_by_intent[template.block.intent]))
        for template, count in zip(templates, base_counts)
    ]


def _count_options(template: Template, grammars: ProjectGrammars) -> int:
    """Return the largest of the template's cover size, capped list sizes and nominal wildcard size."""
    lists = map(grammars.get_list, template.references)
    list_sizes = [
        min(len(slot_list.entries), _MAX_LIST_OPTION_COUNT)
        for slot_list in lists
        if isinstance(slot_list, ValueList)
    ]
    return max(
        get_cover_size(template.grammar),
        _WILDCARD_OPTION_COUNT * grammars.has_wildcard(template),
        *list_sizes,
    )
