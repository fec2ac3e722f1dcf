"""Lexicon entries and slot fillers for the numbers of a range list, in digits and in words."""

from collections.abc import Iterator
from random import Random

from slu_stream.formats.generation.slot_values import SlotFiller
from slu_stream.formats.home_assistant.lists import RangeList
from slu_stream.languages import get_language
from slu_stream.lexicon.entries import Entry
from slu_stream.values import get_value_parser
from slu_stream.values.parser import REFERENCE_CONTEXT
from slu_stream.values.placeholders import normalise_number
from slu_stream.values.spec import ValueSpec
from slu_stream.values.speller import spell_all_forms

_MAX_LEXICON_SIZE = 1_200
"""The largest range that is enumerated as a lexicon, in a language without a number parser."""
_SMALL_NUMBER_COUNT = 12
"""A third of the samples come from this many numbers at the start of the range."""
_SPELLED_PROBABILITY = 0.35
_FRACTION_PROBABILITY = 0.4


class RangeSampler:
    """Enumerates and samples the numbers of range lists in one language."""

    def __init__(self, language: str, rng: Random) -> None:
        self._rng = rng
        self._parser = get_value_parser(ValueSpec("number"), language)
        self.has_number_parser = self._parser is not None
        """Whether the language has the `number` type, so that a range needs no lexicon."""
        self._language_code = get_language(language).code
        self._spelling_cache: dict[float, list[str]] = {}

    def build_entries(self, range_list: RangeList) -> list[Entry]:
        """Return an entry per number, or none if the language parses numbers or the range is too large."""
        if self.has_number_parser or not _is_enumerable(range_list):
            return []
        all_numbers = (
            _add_fraction(integer, numerator, range_list)
            for integer in range_list.integers
            for numerator in range(range_list.denominator)
        )
        return [Entry(number, [str(number), *self._get_spellings(number)]) for number in all_numbers]

    def sample_fillers(self, range_list: RangeList) -> Iterator[SlotFiller]:
        """Yield random numbers endlessly. Some are spelled out, if the model will be able to resolve them."""
        rng = self._rng
        can_parse_words = self.has_number_parser or _is_enumerable(range_list)
        while True:
            # Small numbers are the most frequent in speech.
            limit = rng.choice((_SMALL_NUMBER_COUNT, len(range_list.integers), len(range_list.integers)))
            integer = rng.choice(range_list.integers[:limit])
            numerator = rng.randrange(range_list.denominator) if rng.random() < _FRACTION_PROBABILITY else 0
            number = _add_fraction(integer, numerator, range_list)
            spellings = (
                self._get_spellings(number) if can_parse_words and rng.random() < _SPELLED_PROBABILITY else []
            )
            yield SlotFiller(rng.choice(spellings or [str(number)]), number)

    def _get_spellings(self, number: float) -> list[str]:
        """Return the spellings of `number` in each gender and case that the parser, if any, accepts."""
        if number not in self._spelling_cache:
            spellings = spell_all_forms(number, self._language_code)
            self._spelling_cache[number] = [
                spelling
                for spelling in spellings
                if not self._parser
                or (
                    (parse := self._parser.parse_value(spelling, REFERENCE_CONTEXT)) and parse.value == number
                )
            ]
        return self._spelling_cache[number]


def _is_enumerable(range_list: RangeList) -> bool:
    return len(range_list.integers) * range_list.denominator <= _MAX_LEXICON_SIZE


def _add_fraction(integer: int, numerator: int, range_list: RangeList) -> float:
    return normalise_number(round(integer + numerator / range_list.denominator, 1))
