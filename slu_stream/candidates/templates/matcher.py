"""Matches a result's frames to template groups, and applies those groups' slots and values."""

from collections import defaultdict

import msgspec

from slu_protocol import Frame, Result, Slot
from slu_stream.candidates.templates.classifier import TemplateGroupClassifier
from slu_stream.candidates.templates.coverage import TemplateCoverage
from slu_stream.candidates.templates.delexicalisation import Delexicaliser
from slu_stream.candidates.templates.slot_alignment import TemplateSlotAligner
from slu_stream.candidates.templates.stored import TemplateGroup, TemplateGroups
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import copy_result, replace_spoken_slots
from slu_stream.text.tokeniser import Tokeniser

_MAX_WILDCARD_WORDS = 2
_MIN_OVERRIDE_CONFIDENCE, _MAX_OVERRIDE_CONFIDENCE = 0.3, 0.97
"""The confidence range in which the templates may override an intent. Lower confidences are those of
alternatives.
"""

_SlotTexts = list[tuple[Slot, str]]
"""Each slot that has text, with that text normalised."""


class TemplateMatcher:
    """Compares results with the sentence templates that a model was trained on."""

    def __init__(self, template_groups: TemplateGroups, tokeniser: Tokeniser) -> None:
        template_groups.validate_groups()
        self._delexicaliser = delexicaliser = Delexicaliser(template_groups, tokeniser)
        self._sources = sources = template_groups.sources
        groups_by_intent: dict[str, list[TemplateGroup]] = defaultdict(list)
        for group in template_groups.groups:
            groups_by_intent[group.intent].append(group)
        self._coverage: dict[str | None, TemplateCoverage] = {}
        self._classifiers: dict[str | None, TemplateGroupClassifier] = {}
        for intent, groups in groups_by_intent.items():
            self._coverage[intent] = TemplateCoverage(
                template_groups.trigrams.get(intent, []), groups, sources, delexicaliser
            )
            self._classifiers[intent] = TemplateGroupClassifier(
                groups, sources, delexicaliser.values_by_source
            )
        self._listed_values = {
            key for coverage in self._coverage.values() for key in coverage.groups_by_value
        }

    def apply_groups(self, result: Result) -> None:
        """Give each frame the fixed slots of its template group, and the values from that group's sources."""
        frames = [frame for frame in result.frames if frame.intent in self._coverage]
        words = self._delexicaliser.extract_words(result.text) if frames else []
        for frame in frames:
            slot_texts = self._normalise_slot_texts(frame.slots)
            pattern = self._delexicaliser.build_pattern(words, frame.slots)
            group = self._classifiers[frame.intent].select_group(pattern, slot_texts)
            for slot, slot_text in slot_texts:
                if (source_index := group.source_indices.get(slot.name)) is not None:
                    slot.value = self._sources[source_index].resolve_value(
                        slot, self._delexicaliser.values_by_source[source_index].get(slot_text)
                    )
            frame.slots += group.build_fixed_slots(frame.slots, frame.confidence)

    def violates_context(self, frame: Frame, words: list[str]) -> bool:
        """Return whether a lexicon entry in `frame` is one that its intent, or one of its `words`, cannot
        take.

        `words` are the clause's content words, in folded case. A template's context has limited its lists to
        the entries that it allows, so "close" occurs in no template group that has a lock among its names.
        """
        coverage = self._coverage.get(frame.intent)
        if coverage is None:
            return False
        for slot in frame.slots:
            if slot.start is not None and (slot.name, slot.value) in self._listed_values:
                accepting_groups = coverage.groups_by_value.get((slot.name, slot.value), 0)
                other_groups = coverage.groups_by_slot.get(slot.name, 0) & ~accepting_groups
                word_masks = [coverage.groups_by_symbol.get(word, 0) for word in words]
                if other_groups and (
                    not accepting_groups or any(mask and not mask & accepting_groups for mask in word_masks)
                ):
                    return True
        return False

    def matches_template(self, result: Result) -> bool:
        """Return whether the templates cover the whole sentence, so that its "and" or "not" is not a cue."""
        if len(result.frames) != 1 or result.frames[0].intent not in self._coverage:
            return False
        [frame], delexicaliser = result.frames, self._delexicaliser
        coverage = self._coverage[frame.intent]
        wildcard_texts = (
            slot_text
            for slot, slot_text in self._normalise_slot_texts(frame.slots)
            if slot.name in coverage.wildcard_slots
        )
        if any(len(slot_text.split()) > _MAX_WILDCARD_WORDS for slot_text in wildcard_texts):
            return False  # a wildcard would also match a correction or a second command
        return coverage.covers_pattern(
            delexicaliser.build_pattern(delexicaliser.extract_words(result.text), frame.slots),
            require_end=True,
        )

    def align_result(self, result: Result, context: DialogueContext) -> Result | None:
        """Return a copy of a single-frame `result` with the slots of its cheapest alignment with the
        templates.

        Return None if the templates cover it and every slot is linked, or if there is no alignment. If its
        pattern is not covered and its intent has no alignment, another intent may replace it.
        """
        if len(result.frames) != 1 or result.frames[0].intent not in self._coverage:
            return None
        [frame] = result.frames
        coverage, words = self._coverage[frame.intent], self._delexicaliser.extract_words(result.text)
        pattern = self._delexicaliser.build_pattern(words, frame.slots)
        slot_texts = self._normalise_slot_texts(frame.slots)
        # A dialogue's lexicons are in no value source, so with them no slot counts as unlinked.
        unlinked_slots = [
            slot
            for slot, slot_text in slot_texts
            if not context.lexicons and coverage.is_unlinked(slot, slot_text)
        ]
        is_covered = coverage.covers_pattern(pattern)
        if is_covered and not unlinked_slots:
            return None
        aligner = TemplateSlotAligner(
            self._delexicaliser, result.text, words, [slot for slot, _ in slot_texts], unlinked_slots
        )
        intent, slots = frame.intent, aligner.align_slots(coverage)
        if slots is None and not is_covered and _can_override_intent(frame, context):
            intent, slots = self._find_matching_intent(aligner, pattern) or (intent, None)
        if slots is None:
            return None
        aligned = copy_result(result)
        aligned.frames[0].intent = intent
        replace_spoken_slots(aligned, list(map(msgspec.structs.replace, slots)))
        return aligned

    def _find_matching_intent(
        self, aligner: TemplateSlotAligner, pattern: list[str]
    ) -> tuple[str | None, list[Slot]] | None:
        """Return the first intent that aligns, with its slots. The classifier can miss the one word that
        tells "is the lamp on" from "the lamp on".
        """
        for intent_name, coverage in self._coverage.items():
            slots = aligner.align_slots(coverage) if coverage.covers_vocabulary(pattern) else None
            # Exclude free text, which matches almost anything.
            if slots is not None and all(
                coverage.is_number(slot) or coverage.is_in_lexicon(slot, slot_text)
                for slot, slot_text in self._normalise_slot_texts(slots)
            ):
                return intent_name, slots
        return None

    def _normalise_slot_texts(self, slots: list[Slot]) -> _SlotTexts:
        return [
            (slot, self._delexicaliser.normalise_name(slot.text)) for slot in slots if slot.text is not None
        ]


def _can_override_intent(frame: Frame, context: DialogueContext) -> bool:
    has_intent_constraints = context.expect or context.allow is not None
    return (
        not has_intent_constraints
        and _MIN_OVERRIDE_CONFIDENCE < (frame.confidence or 0) < _MAX_OVERRIDE_CONFIDENCE
    )
