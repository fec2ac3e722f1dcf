"""Numbers: an integer if whole, else a float.

The value is (`number` + 100 `hundreds` + 10 `tens` + `cents` / 100) * `scale`, negated by `negative`.
"""

import math
import random
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal

from slu_stream.values.parser import ParseContext, ParsedValue, SampledValue
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FULL_RANGE, FieldValues, NumericPlaceholder, normalise_number

# "Two fifteen" is 215 as a room, but may be two separate numbers. Set so that it is not confident.
_GROUPED_DIGITS_CONFIDENCE = 0.85
_SEPARATOR = re.compile(r"(?<=\d)[.,](?=\d)")
_FACTOR_BY_FIELD: dict[str, int | Decimal] = {
    "number": 1,
    "hundreds": 100,
    "tens": 10,
    "dimes": Decimal("0.1"),
    "cents": Decimal("0.01"),
}


class NumberParser(PatternParser):
    constraint_keys = ("min", "max")
    placeholders = {
        "number": NumericPlaceholder("number", "amount", (0, 99_999), FULL_RANGE),
        "integer": NumericPlaceholder("number", "integer", (1, 300), FULL_RANGE),
        "under_hundred": NumericPlaceholder("number", "integer", (1, 99)),
        "few": NumericPlaceholder("number", "integer", (1, 20), (0, 999)),
        "multiple": NumericPlaceholder("number", "amount", (2, 20), (0, 9999.999)),
        "hundreds": NumericPlaceholder("hundreds", "integer", (1, 9)),
        "tens": NumericPlaceholder("tens", "integer", (0, 9)),
        "units": NumericPlaceholder("number", "integer", (0, 9)),
        "last_two_digits": NumericPlaceholder("number", "padded", (1, 99)),
        "cents": NumericPlaceholder("cents", "integer", (2, 99), (0, 99)),
        "padded_cents": NumericPlaceholder("cents", "padded", (10, 99), (0, 99)),
        "dimes": NumericPlaceholder("dimes", "integer", (1, 9)),
        "cent_digit": NumericPlaceholder("cents", "integer", (1, 9)),
    }

    def iter_parses(self, text: str, context: ParseContext) -> Iterable[ParsedValue]:
        return super().iter_parses(self._swap_separators(text), context)

    def sample_value(self, rng: random.Random) -> SampledValue:
        text, value = super().sample_value(rng)
        return SampledValue(self._swap_separators(text), value)

    def _swap_separators(self, text: str) -> str:
        """Convert between the region's separators of digits and the language's, which the patterns use."""
        if not self.locale.swaps_separators:
            return text
        return _SEPARATOR.sub(lambda match: "," if match[0] == "." else ".", text)

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        # In decimal arithmetic, since floats miss 1.1 million.
        terms = (
            Decimal(str(fields[name])) * factor for name, factor in _FACTOR_BY_FIELD.items() if name in fields
        )
        number = float(sum(terms) * int(fields.get("scale", 1)))
        if number <= FULL_RANGE[1]:
            confidence = _GROUPED_DIGITS_CONFIDENCE if "hundreds" in fields else 1.0
            yield ParsedValue(normalise_number(-number if "negative" in fields else number), 1.0, confidence)

    @staticmethod
    def parse_bound(text: str) -> float:
        return parse_numeric_bound(text)


def parse_numeric_bound(text: str) -> float:
    try:
        bound = float(text)
    except ValueError:
        bound = math.nan
    if not abs(bound) <= FULL_RANGE[1]:
        raise ValueError("a number of at most 15 digits")
    return normalise_number(bound)
