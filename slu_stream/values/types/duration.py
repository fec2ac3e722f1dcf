"""Durations, in seconds. Months and years have no fixed length, so they are not parsed."""

from collections.abc import Iterator

from slu_stream.values.parser import ParseContext, ParsedValue
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FieldValues, NumericPlaceholder, normalise_number
from slu_stream.values.types.number import parse_numeric_bound

_SECONDS_BY_UNIT = {"weeks": 604_800, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
_PARSE_RANGE = (0, 10**9)


class DurationParser(PatternParser):
    constraint_keys = ("min", "max")
    placeholders = {
        "weeks": NumericPlaceholder("weeks", "amount", (2, 8), _PARSE_RANGE),
        "days": NumericPlaceholder("days", "amount", (2, 30), _PARSE_RANGE),
        "hours": NumericPlaceholder("hours", "amount", (2, 24), _PARSE_RANGE),
        "minutes": NumericPlaceholder("minutes", "amount", (2, 90), _PARSE_RANGE),
        "seconds": NumericPlaceholder("seconds", "amount", (2, 90), _PARSE_RANGE),
        "int_minutes": NumericPlaceholder("minutes", "integer", (2, 90), _PARSE_RANGE),
        # With their unit omitted: "an hour twenty".
        "extra_minutes": NumericPlaceholder("minutes", "integer", (10, 59), (1, 59)),
        "extra_seconds": NumericPlaceholder("seconds", "integer", (10, 59), (1, 59)),
    }

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        yield ParsedValue(count_seconds(fields))

    @staticmethod
    def parse_bound(text: str) -> float:
        return parse_numeric_bound(text)


def count_seconds(fields: FieldValues) -> float:
    seconds = sum(fields.get(unit, 0) * unit_seconds for unit, unit_seconds in _SECONDS_BY_UNIT.items())
    return normalise_number(round(seconds, 6))
