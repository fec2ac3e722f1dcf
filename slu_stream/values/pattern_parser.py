"""The base of the types whose values are matched by a language's patterns."""

import functools
import random
from abc import abstractmethod
from collections.abc import Iterable, Mapping
from typing import ClassVar

from slu_stream.languages.value_grammar import ValuePatterns
from slu_stream.templates.grammar import Concatenation, collect_terminals
from slu_stream.values.locale import Locale, get_locale
from slu_stream.values.matcher import compile_pattern, iter_parses
from slu_stream.values.parser import (
    REFERENCE_CONTEXT,
    ParseContext,
    ParsedValue,
    SampledValue,
    ValueParser,
    choose_parse,
)
from slu_stream.values.patterns import FieldAssignment, build_pattern_parser, sum_assignments
from slu_stream.values.placeholders import FieldValues, NumericPlaceholder
from slu_stream.values.sampler import sample_pattern
from slu_stream.values.spec import ValueSpec
from slu_stream.values.tokens import extract_words, tokenise_value_text

_MAX_TOKEN_COUNT = 32


class PatternParser(ValueParser):
    """Matching a pattern assigns named numeric fields, from which a subclass computes the value."""

    placeholders: ClassVar[Mapping[str, NumericPlaceholder]]
    """By the name that patterns use."""
    patterns_by_language: ClassVar[Mapping[str, ValuePatterns]] = {}
    """So that a new type need not edit `languages/`. A language's own patterns take precedence."""

    def __init__(self, spec: ValueSpec, locale: Locale) -> None:
        super().__init__(spec, locale)
        self._patterns = _compile_patterns(type(self), spec.type, locale.language.code)

    @classmethod
    def supports_locale(cls, type_name: str, locale: Locale) -> bool:
        return locale.has_grammar and bool(cls.get_patterns(type_name, locale))

    @classmethod
    def get_patterns(cls, type_name: str, locale: Locale) -> ValuePatterns | None:
        return locale.grammar.patterns_by_type.get(type_name) or cls.patterns_by_language.get(
            locale.language.code
        )

    @abstractmethod
    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterable[ParsedValue]:
        """Yield the values that `fields` may stand for: none if they are inconsistent."""

    def iter_parses(self, text: str, context: ParseContext) -> Iterable[ParsedValue]:
        for fields in self.match_fields(text):
            yield from self.resolve_fields(fields, context)

    def match_fields(self, text: str) -> list[dict[str, float]]:
        """Return the fields of each match of all of `text`."""
        tokens = tokenise_value_text(text)
        if len(tokens) > _MAX_TOKEN_COUNT:
            return []
        matches = iter_parses(self._patterns.start_state, tokens, self.locale.numeral_parser)
        return list(map(sum_assignments, dict.fromkeys(matches)))

    def sample_value(self, rng: random.Random) -> SampledValue:
        speller, separator = self.locale.numeral_parser.speller, self.locale.grammar.word_separator
        while True:
            text, fields = sample_pattern(self._patterns.core_pattern, speller, separator, rng)
            if parse := choose_parse(self.resolve_fields(fields, REFERENCE_CONTEXT)):
                return SampledValue(text, parse.value)

    @property
    def vocabulary(self) -> frozenset[str]:
        return self._patterns.vocabulary


class _CompiledPatterns:
    """The transducer of one type in one language. A prefix or suffix is parsed but never sampled."""

    def __init__(
        self, patterns: ValuePatterns, placeholders: Mapping[str, NumericPlaceholder], locale: Locale
    ) -> None:
        parse_pattern = build_pattern_parser(patterns.rules, placeholders)
        self.core_pattern = parse_pattern(" | ".join(patterns.alternatives))
        self.start_state = compile_pattern(
            Concatenation([parse_pattern(patterns.prefix), self.core_pattern, parse_pattern(patterns.suffix)])
        )
        terminals: list[str | NumericPlaceholder | FieldAssignment] = collect_terminals(self.core_pattern)
        texts = [terminal for terminal in terminals if isinstance(terminal, str)]
        forms = {terminal.form for terminal in terminals if isinstance(terminal, NumericPlaceholder)}
        numeral_parser, number_words = locale.numeral_parser, locale.grammar.number_words
        if forms - {"ordinal"}:
            texts += [*numeral_parser.cardinal_words, *number_words.zero_words]
        if "ordinal" in forms:
            numeral_parser.index_ordinals()
            texts += [*numeral_parser.ordinal_spellings, *number_words.ordinal_suffixes]
        if "amount" in forms:
            texts += number_words.decimal_point_words
        self.vocabulary = frozenset(extract_words(" ".join(texts))) - locale.grammar.function_words


@functools.cache
def _compile_patterns(
    parser_class: type[PatternParser], type_name: str, language_code: str
) -> _CompiledPatterns:
    locale = get_locale(language_code)
    patterns = parser_class.get_patterns(type_name, locale)
    assert patterns is not None
    return _CompiledPatterns(patterns, parser_class.placeholders, locale)
