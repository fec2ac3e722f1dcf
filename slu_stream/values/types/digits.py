"""Strings of digits, such as phone and account numbers. Leading zeros are kept, and punctuation is
dropped.
"""

import random
import string
from collections.abc import Iterator

from slu_stream.values.dictation import DictatedParser, join_alternatives
from slu_stream.values.parser import ParseContext, ParsedValue, SampledValue
from slu_stream.values.regex_sampler import sample_matching_text

_DEFAULT_SAMPLE_LENGTHS = (4, 12)


class DigitsParser(DictatedParser):
    constraint_keys = ("length", "pattern")

    def iter_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        units = [
            unit
            for unit in self.reader.split_units(text)
            if unit.kind != "symbol" or unit.best not in "+-./ "
        ]
        alternatives = [[item for item in unit.alternatives if item[0].isdigit()] for unit in units]
        if any(unit.kind == "digits" for unit in units):
            for digits, weight in join_alternatives(alternatives):
                yield ParsedValue(digits, weight)

    def sample_value(self, rng: random.Random) -> SampledValue:
        digits = "".join(filter(str.isdigit, sample_matching_text(self.spec.pattern or "", rng)))
        digits = digits or "".join(
            rng.choices(string.digits, k=rng.randint(*self.spec.length or _DEFAULT_SAMPLE_LENGTHS))
        )
        return SampledValue(self.reader.dictate_digits(digits, rng), digits)

    @property
    def vocabulary(self) -> frozenset[str]:
        return self.reader.number_vocabulary
