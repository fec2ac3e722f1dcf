"""What a language tag settles for typed values: the grammar, the formats of digits, and the currency."""

import contextlib
import functools
import re

from slu_stream.languages import get_language
from slu_stream.languages.value_grammar import NumberWords, ValueGrammar
from slu_stream.values.numerals import NumeralParser

_NO_GRAMMAR = ValueGrammar(NumberWords([], []), {}, frozenset())
_REGION_SUBTAG = re.compile(r"[-_]([a-z]{2})(?![a-z])", re.IGNORECASE)


class Locale:
    """The data for a tag such as "en" or "en-GB". A language without a grammar gets an empty one."""

    def __init__(self, tag: str) -> None:
        self.language = get_language(tag)
        self.has_grammar = self.language.value_grammar is not None
        self.grammar = self.language.value_grammar or _NO_GRAMMAR
        self.region = subtag[1].upper() if (subtag := _REGION_SUBTAG.search(tag)) else None

    @functools.cached_property
    def numeral_parser(self) -> NumeralParser:
        return _get_numeral_parser(self.language.code)

    @functools.cached_property
    def date_order(self) -> str:
        """The order "dm" or "md" of the region's short date format in CLDR; empty if it is unknown."""
        if self.region:
            import babel

            with contextlib.suppress(babel.UnknownLocaleError):
                pattern = babel.Locale(self.language.code, self.region).date_formats["short"].pattern
                return "dm" if pattern.index("d") < pattern.index("M") else "md"
        return self.grammar.date_order

    @functools.cached_property
    def swaps_separators(self) -> bool:
        """Whether the language has a decimal comma, but the region a decimal point in CLDR: "es-MX"."""
        if self.region and self.grammar.number_words.decimal_comma:
            import babel.numbers

            with contextlib.suppress(babel.UnknownLocaleError):
                return babel.numbers.get_decimal_symbol(babel.Locale(self.language.code, self.region)) == "."
        return False

    @functools.cached_property
    def currencies(self) -> list[str]:
        """The ISO 4217 codes of the region's legal tender."""
        if not self.region:
            return []
        from babel.numbers import get_territory_currencies

        return get_territory_currencies(self.region)


get_locale = functools.cache(Locale)


@functools.cache
def _get_numeral_parser(language_code: str) -> NumeralParser:
    """Return the parser that all regions and types of the language share."""
    grammar = get_locale(language_code).grammar
    return NumeralParser(language_code, grammar.number_words, grammar.word_separator)
