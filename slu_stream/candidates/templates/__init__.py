"""Slots and values that follow from the template that a command matches.

Sentence files give one intent several template groups. Each has fixed slots ("lights on" has `domain:
light`), and its own value lists ("open" is `open` for a blind, `on` for a door sensor). The decoder finds the
intent and the spans; `TemplateSlotAligner` corrects the spans, and `TemplateGroupClassifier` selects the
group.
"""

from slu_stream.candidates.templates.matcher import TemplateMatcher
from slu_stream.candidates.templates.stored import TemplateGroup, TemplateGroups, ValueSource

__all__ = ["TemplateGroup", "TemplateGroups", "TemplateMatcher", "ValueSource"]
