"""Typed values: parsing a slot's text as a number, a date, a code and so on, and sampling such text.

Each type is a `ValueParser` in `types/`. Most match a language's patterns (`languages/value_grammars/`),
which also yield the training samples and the tagger's vocabulary. The dictated types read spelled-out
characters.
"""

import functools

from slu_stream.values.locale import get_locale
from slu_stream.values.parser import ValueParser
from slu_stream.values.spec import ValueSpec
from slu_stream.values.types import VALUE_TYPES


@functools.lru_cache(1024)
def get_value_parser(spec: ValueSpec, language_tag: str) -> ValueParser | None:
    """Return the parser of `spec`, or None if the language has no patterns for its type."""
    if spec.type not in VALUE_TYPES:
        raise ValueError(f"unknown type {spec.type!r}: use one of {', '.join(VALUE_TYPES)}")
    parser_class, locale = VALUE_TYPES[spec.type], get_locale(language_tag)
    return parser_class(spec, locale) if parser_class.supports_locale(spec.type, locale) else None
