"""Codes of letters and digits, in upper case: order numbers, postcodes, coupons.

Spoken punctuation is dropped. Where the pattern needs a hyphen, a slash or a space, that is inserted.
"""

import itertools
import random
import re
from collections.abc import Iterator

from slu_stream.values.dictation import DictatedParser, join_alternatives
from slu_stream.values.parser import ParseContext, ParsedValue, SampledValue
from slu_stream.values.regex_sampler import sample_matching_text

_DEFAULT_SAMPLE_PATTERN = "[A-Z]{1,3}[0-9]{2,5}|[A-Z]{4,7}[0-9]{2}|[0-9]{2,3}[A-Z]{1,3}"
_RUN = re.compile(r"\d+|[^\W\d_]+")
_CHARACTER_CLASS = re.compile(r"\[[^]]*]")
_SEPARATORS = "- /"
_MAX_INSERTED_SEPARATORS, _MAX_LENGTH_FOR_INSERTION = 2, 20


class CodeParser(DictatedParser):
    constraint_keys = ("length", "pattern", "lexicon", "open")

    def iter_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        units = [unit for unit in self.reader.split_units(text) if unit.kind != "symbol"]
        for code, weight in join_alternatives(unit.alternatives for unit in units):
            if code.isascii() and code.isalnum():
                yield ParsedValue(self._insert_separators(code.upper()), weight)

    def _insert_separators(self, code: str) -> str:
        """Return `code` with the fewest separators that make it match the pattern, or else unchanged."""
        pattern = _CHARACTER_CLASS.sub("", self.spec.pattern or "").replace(r"\s", " ")
        separators = [separator for separator in _SEPARATORS if separator in pattern]
        if len(code) > _MAX_LENGTH_FOR_INSERTION or not separators:
            return code
        for count in range(_MAX_INSERTED_SEPARATORS + 1):
            for indices, separator in itertools.product(
                itertools.combinations(range(1, len(code)), count), separators
            ):
                parts = (code[start:end] for start, end in itertools.pairwise((0, *indices, len(code))))
                if self.spec.has_valid_format(separated := separator.join(parts)):
                    return separated
        return code

    def sample_value(self, rng: random.Random) -> SampledValue:
        length = self.spec.length
        default_pattern = f"[A-Z0-9]{{{length[0]},{length[1]}}}" if length else _DEFAULT_SAMPLE_PATTERN
        runs = _RUN.findall(sample_matching_text(self.spec.pattern or default_pattern, rng).upper()) or ["0"]
        code = self._insert_separators("".join(runs))
        return SampledValue(self.dictate_text(code, rng), code)

    def dictate_text(self, name: str, rng: random.Random) -> str:
        reader, runs = self.reader, _RUN.findall(name)
        if rng.random() < 0.3 or not runs:
            return name
        return " ".join(
            (reader.dictate_digits if run.isdigit() else reader.dictate_letters)(run, rng) for run in runs
        )

    @property
    def vocabulary(self) -> frozenset[str]:
        return self.reader.number_vocabulary | self.reader.letter_vocabulary
