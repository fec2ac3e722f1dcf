"""Helpers for tables of surface forms. The current time is 09:00 on Wednesday 6 January 2027."""

import datetime

from slu_stream.values import get_value_parser
from slu_stream.values.parser import ParseContext
from slu_stream.values.spec import ValueSpec

WEDNESDAY = datetime.datetime(2027, 1, 6, 9)


def parse_text(text, type_name, language, now=WEDNESDAY, **constraints):
    """Return the best `ParsedValue` of `text`, or None."""
    parser = get_value_parser(ValueSpec(type_name, **constraints), language)
    return parser.parse_value(text, ParseContext(now))


def parse_value(text, type_name, language, now=WEDNESDAY, **constraints):
    parse = parse_text(text, type_name, language, now, **constraints)
    return parse and parse.value


def find_misparses(texts_by_value, type_name, language, **constraints):
    """Return a description of each text whose value differs from its key, in value or in type.

    The texts of one value are separated by `|`. Those under None must have no value.
    """
    return [
        f"{text!r} gives {actual!r}, expected {expected!r}"
        for expected, texts in texts_by_value.items()
        for text in texts.split("|")
        if repr(actual := parse_value(text, type_name, language, **constraints)) != repr(expected)
    ]
