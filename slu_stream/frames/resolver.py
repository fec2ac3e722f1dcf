"""Resolves the text of a slot to its value, by the slot's type or lexicon."""

from collections.abc import Mapping

from slu_protocol import Value
from slu_stream.context import DialogueContext
from slu_stream.errors import ModelError
from slu_stream.lexicon.linker import Linker
from slu_stream.text.sound_tags import remove_sound_tags
from slu_stream.values import get_value_parser
from slu_stream.values.locale import get_locale
from slu_stream.values.parser import ParseContext, ValueParser
from slu_stream.values.spec import ValueSpec

ResolvedValue = tuple[Value | None, float]
"""(value, similarity). The similarity is 1 for a parsed value or an exact match, 0 for no match, and in
between for a phonetic match. A plain tuple, since one is built for every slot of every update.
"""


class ValueResolver:
    """Combines the parsers of typed slots with the `Linker`. `language` is a tag such as "en-GB"."""

    def __init__(self, linker: Linker, specs: Mapping[str, ValueSpec], language: str) -> None:
        self.linker, self.locale = linker, get_locale(language)
        self.parsers: dict[str, ValueParser] = {}
        """Of the slots whose type the language has."""
        for slot, spec in specs.items():
            try:
                parser = get_value_parser(spec, language)
            except ValueError as error:
                raise ModelError(f"the slot {slot!r} has an invalid type: {error}") from None
            if parser:
                self.parsers[slot] = parser
        self._resolvable_slots = linker.linked_slots | set(self.parsers)

    def can_resolve(self, slot: str, context: DialogueContext) -> bool:
        """Return whether `slot` has a type, entries or synonyms, or `context` has any lexicon."""
        return slot in self._resolvable_slots or bool(context.lexicons)

    def is_dictated(self, slot: str) -> bool:
        return slot in self.parsers and self.parsers[slot].is_dictated

    def is_personal_name(self, slot: str) -> bool:
        return slot in self.parsers and self.parsers[slot].spec.type == "name"

    def has_entries(self, slot: str, context: DialogueContext) -> bool:
        """Return whether the typed `slot` takes its values from a lexicon."""
        has_lexicon = slot in self.linker.closed_slots or self.linker.list_lexicons(slot, context.lexicons)
        return "lexicon" in self.parsers[slot].constraint_keys and bool(has_lexicon)

    def resolve_value(self, slot: str, text: str, key: int, context: DialogueContext) -> ResolvedValue:
        """Return the value of `text` alone, whose phrase key is `key`, and its similarity.

        The type's parser is tried first, then an exact match, then for an untyped slot a match of normal
        forms and a phonetic match. Failing those, the value is None if the slot has a parser, else `text`.
        """
        text = remove_sound_tags(text)
        if not (slot in self._resolvable_slots or context.lexicons):
            return text, 0.0
        if parser := self.parsers.get(slot):
            parse = parser.parse_value(text, ParseContext(context.get_now()))
            value = parse.value if parse else self.link_typed_synonym(slot, key, context)
            return value, float(value is not None)
        value = self.linker.link_exact(slot, key, context.lexicons)
        if value is None:
            if not self.linker.list_lexicons(slot, context.lexicons):
                return text, 0.0
            value = self.linker.link_normalised(slot, text, context.lexicons)
        if value is not None:
            return value, 1.0
        return self.linker.link_similar(slot, text, context.lexicons) or (text, 0.0)

    def has_exact_value(self, slot: str, text: str, context: DialogueContext) -> bool:
        """Return whether `text` is a typed value or a lexicon entry of `slot`."""
        if not self.can_resolve(slot, context):
            return False
        return self.resolve_value(slot, text, self.linker.compute_phrase_key(text), context)[1] == 1

    def link_typed_synonym(self, slot: str, key: int, context: DialogueContext) -> Value | None:
        """Return the value that an example or a lexicon gives these words, if it meets the constraints."""
        value = self.linker.link_exact(slot, key, context.lexicons)
        return value if value is not None and self.parsers[slot].accepts_value(value) else None
