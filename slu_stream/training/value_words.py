"""Classes of the words of dates, times and numbers, for slots that have such values but declare no type."""

import contextlib
import functools

from slu_stream.languages import get_language
from slu_stream.values import get_value_parser
from slu_stream.values.parser import REFERENCE_CONTEXT
from slu_stream.values.spec import ValueSpec

_SMALL_NUMBERS = range(2, 13)
"""Each is a valid hour, day and month, and takes a plural noun."""


@functools.cache
def list_value_word_classes(language: str) -> list[list[str]]:
    """Return the vocabularies of dates, times and numbers, then clock times, cardinals and years."""
    parsers = (get_value_parser(ValueSpec(type_name), language) for type_name in ("date", "time", "number"))
    hours = [*map(str, range(10)), *(f"{hour:02}" for hour in range(24))]
    return [
        *(sorted(parser.vocabulary) for parser in parsers if parser),
        [f"{hour}{mark}{minute:02}" for hour in hours for mark in ":." for minute in range(0, 60, 5)],
        [*map(str, range(1, 32)), *_parse_number_words(language)],
        list(map(str, range(1900, 2100))),
    ]


@functools.cache
def list_substitution_classes(language: str) -> list[list[str]]:
    """Return the small numbers, the weekdays and the months: lower-case words that can replace each other."""
    import babel

    number_words = [word for word, value in _parse_number_words(language).items() if value in _SMALL_NUMBERS]
    word_classes = [[*map(str, _SMALL_NUMBERS), *number_words]]
    with contextlib.suppress(babel.UnknownLocaleError, ValueError):
        locale = babel.Locale(get_language(language).code)
        word_classes += [
            [name.lower().rstrip(".") for name in names["format"][width].values()]
            for width in ("abbreviated", "wide")
            for names in (locale.days, locale.months)
        ]
    return word_classes


def _parse_number_words(language: str) -> dict[str, object]:
    """Return the value of each word of `language` that is a number by itself."""
    parser = get_value_parser(ValueSpec("number"), language)
    if parser is None:
        return {}
    parses = {word: parser.parse_value(word, REFERENCE_CONTEXT) for word in sorted(parser.vocabulary)}
    return {word: parse.value for word, parse in parses.items() if parse}
