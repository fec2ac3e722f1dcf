"""Ordinals, as integers from 1. Field: `rank`."""

from collections.abc import Iterator

from slu_stream.values.parser import ParseContext, ParsedValue
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FULL_RANGE, FieldValues, NumericPlaceholder
from slu_stream.values.types.number import parse_numeric_bound


class OrdinalParser(PatternParser):
    constraint_keys = ("min", "max")
    placeholders = {
        "nth": NumericPlaceholder("rank", "ordinal", (1, 300), (1, FULL_RANGE[1])),
        "rank": NumericPlaceholder("rank", "integer", (1, 300), (1, FULL_RANGE[1])),
    }

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        yield ParsedValue(int(fields["rank"]))

    @staticmethod
    def parse_bound(text: str) -> float:
        return parse_numeric_bound(text)
