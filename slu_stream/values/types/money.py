"""Amounts of money, with the ISO 4217 code of a spoken currency as their unit.

A pattern names its currency by a field: a code such as `EUR`, or a key of `_CODES_BY_NAME`.
"""

import re
from collections.abc import Iterable, Iterator

from slu_stream.values.parser import ParseContext, ParsedValue
from slu_stream.values.placeholders import FieldValues
from slu_stream.values.types.number import NumberParser

_THREE_DIGIT_GROUP = re.compile(r"\d[.,]\d{3}(?!\d)")
_DOLLARS = ["USD", "CAD", "AUD", "NZD", "SGD", "HKD", "JMD", "TTD"]
_PESOS = ["MXN", "ARS", "CLP", "COP", "UYU", "DOP", "CUP"]
_CODES_BY_NAME: dict[str, list[str | None]] = {
    "dollar": [*_DOLLARS],
    "dollar_sign": [*_DOLLARS, *_PESOS],
    "peso": [None, *_PESOS, "PHP"],
    "yuan": ["CNY", "TWD", "HKD", "SGD"],
    "yen_sign": [None, "CNY", "JPY"],
    "cent": [None, "EUR", *_DOLLARS, *_PESOS],
}
"""The currencies that share a name. It means the region's own if that is listed, else the first."""


class MoneyParser(NumberParser):
    def iter_parses(self, text: str, context: ParseContext) -> Iterable[ParsedValue]:
        parses = super().iter_parses(text, context)
        if _THREE_DIGIT_GROUP.search(text):  # three decimals are likelier another region's thousands
            return (parse for parse in parses if abs(float(parse.value)) >= 1000)
        return parses

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        unit = next(
            (self._get_code(name) for name in fields if name.isupper() or name in _CODES_BY_NAME), None
        )
        for parse in super().resolve_fields(fields, context):
            yield parse._replace(unit=unit)
        if "without_separator" in fields:  # "twelve ninety-nine" may also be 1299
            yield ParsedValue(100 * fields["number"] + fields["cents"])

    def _get_code(self, name: str) -> str | None:
        if name.isupper():
            return name
        codes = _CODES_BY_NAME[name]
        return next((code for code in self.locale.currencies if code in codes), codes[0])
