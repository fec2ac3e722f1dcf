"""Learns the pattern statistics of each template group from its sampled sentences."""

from collections import Counter, defaultdict

import msgspec

from slu_protocol import Slot
from slu_stream.candidates.templates import TemplateGroups
from slu_stream.candidates.templates.delexicalisation import (
    BOUNDARY_SYMBOL,
    Delexicaliser,
    FoldedWord,
    Trigram,
    extract_ngrams,
    extract_trigrams,
)
from slu_stream.text.alphabet import fold_text
from slu_stream.training.dataset import TrainingSet


def learn_template_groups(training_set: TrainingSet) -> TemplateGroups:
    """Return the template groups that have sentences, with their frequencies, trigrams and affixes."""
    template_groups = training_set.domain.template_groups
    if not template_groups.groups:
        return template_groups
    ignored_phrases = training_set.cues.fillers + training_set.cues.politeness
    delexicaliser = Delexicaliser(
        msgspec.structs.replace(template_groups, ignored_phrases=ignored_phrases), training_set.tokeniser
    )
    sentence_counts, feature_counts = Counter[int](), defaultdict[int, Counter[str]](Counter)
    trigrams: dict[str, set[Trigram]] = defaultdict(set)
    affixes: set[tuple[str, str]] = set()
    for example in training_set.domain.examples + training_set.domain.template_examples:
        for frame in example.frames:
            words = delexicaliser.extract_words(example.text)
            pattern = delexicaliser.build_pattern(words, frame.slots)
            affixes.update(_extract_affixes(slot, words, example.text) for slot in frame.slots)
            if frame.intent:  # corpus examples extend the templates' coverage too
                trigrams[frame.intent].update(extract_trigrams([*pattern, BOUNDARY_SYMBOL]))
            if example.template_group is not None:
                sentence_counts[example.template_group] += 1
                feature_counts[example.template_group].update(extract_ngrams(pattern))
    groups = [
        msgspec.structs.replace(
            template_groups.groups[group_index],
            feature_frequencies={
                feature: count / sentence_counts[group_index]
                for feature, count in sorted(feature_counts[group_index].items())
            },
        )
        for group_index in sorted(sentence_counts)
    ]
    sorted_trigrams = {group.intent: sorted(trigrams[group.intent]) for group in groups}
    return TemplateGroups(
        groups, template_groups.sources, ignored_phrases, sorted_trigrams, sorted(affixes - {("", "")})
    )


def _extract_affixes(slot: Slot, words: list[FoldedWord], text: str) -> tuple[str, str]:
    """Return the characters of the slot's first word before its span, and those of its last word after it."""
    slot_start, slot_end = slot.start or 0, slot.end or 0
    prefix = next((text[start:slot_start] for _, start, end in words if start < slot_start < end), "")
    suffix = next((text[slot_end:end] for _, start, end in words if start < slot_end < end), "")
    return fold_text(prefix), fold_text(suffix)
