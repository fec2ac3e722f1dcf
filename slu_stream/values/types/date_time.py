"""Local dates with a time, as "2027-01-06T23:00": a date and a time in either order, a time alone, or a
distance from now. A date alone has no value. The language's patterns are those of the distance.
"""

import random
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from itertools import pairwise

from slu_stream.values.day_parts import DayPartFinder
from slu_stream.values.locale import Locale
from slu_stream.values.parser import REFERENCE_CONTEXT, ParseContext, ParsedValue, SampledValue, choose_parse
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FieldValues
from slu_stream.values.spec import ValueSpec
from slu_stream.values.tokens import tokenise_value_text
from slu_stream.values.types.date import DateParser
from slu_stream.values.types.duration import DurationParser, count_seconds
from slu_stream.values.types.time import TimeParser
from slu_stream.values.words import find_words

# "A las 3 15" is 3:15, not 3:00 on the 15th.
_SPLIT_BETWEEN_NUMBERS_WEIGHT = 0.01
_NIGHT_END = "05:00"
"""An earlier time that is said to be at night belongs to the next day: "tonight at one"."""
_DISTANCE_SAMPLE_PROBABILITY = 0.1


class DateTimeParser(PatternParser):
    constraint_keys = ("min", "max", "prefer")
    depends_on_now = depends_on_day_part = True
    placeholders = DurationParser.placeholders

    def __init__(self, spec: ValueSpec, locale: Locale) -> None:
        super().__init__(spec, locale)
        self.date_parser = DateParser(ValueSpec("date", prefer=spec.prefer), locale)
        self.time_parser = TimeParser(ValueSpec("time"), locale)
        self._day_part_finder = DayPartFinder(locale.grammar)

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        seconds = count_seconds(fields) * (-1 if "ago" in fields else 1)
        if abs(seconds) < 10**9:
            yield ParsedValue((context.now + timedelta(seconds=seconds)).isoformat(timespec="minutes"))

    def iter_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        yield from super().iter_parses(text, context)
        dated_parses = list(self.iter_dated_parses(text, context))
        yield from dated_parses
        if any(parse.weight > _SPLIT_BETWEEN_NUMBERS_WEIGHT for parse in dated_parses):
            return  # "this morning" names today, even if the time has passed
        for parse in self.time_parser.iter_parses(text, context):
            moment = datetime.combine(context.now.date(), time.fromisoformat(str(parse.value)))
            if self.spec.prefer == "past":
                moment -= timedelta(moment > context.now)
            else:
                moment += timedelta(moment < context.now)
            yield parse._replace(value=moment.isoformat(timespec="minutes"))

    def iter_dated_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        """Yield the parses of `text` as a date and a time."""
        for date_parse, time_text, time_context in self.iter_date_splits(text, context):
            is_night = time_context.day_part is not None and time_context.day_part.day_part == "night"
            for fields in self.time_parser.match_fields(time_text):
                for time_parse in self.time_parser.resolve_fields(fields, time_context):
                    is_next_day = str(time_parse.value) < _NIGHT_END and (
                        is_night or "night" in fields or fields.get("hour") == 24
                    )
                    day = date.fromisoformat(str(date_parse.value)) + timedelta(is_next_day)
                    weight = date_parse.weight * time_parse.weight
                    yield ParsedValue(f"{day}T{time_parse.value}", weight, date_parse.confidence)

    def iter_date_splits(
        self, text: str, context: ParseContext
    ) -> Iterator[tuple[ParsedValue, str, ParseContext]]:
        """Yield each date that starts or ends `text`, with the other words and the context to parse them
        in.
        """
        words, numeral_parser = find_words(text), self.locale.numeral_parser
        for left, right in pairwise(words):
            is_between_numbers = numeral_parser.is_numeral(left.text) and numeral_parser.is_numeral(
                right.text
            )
            head, tail = text[: left.end], text[right.start :]
            for date_text, other_text in ((head, tail), (tail, head)):
                for parse in self.date_parser.iter_parses(date_text, context):
                    hint = self._day_part_finder.find_hint(tokenise_value_text(date_text), [])
                    weighted = (
                        parse._replace(weight=_SPLIT_BETWEEN_NUMBERS_WEIGHT) if is_between_numbers else parse
                    )
                    yield weighted, other_text, context._replace(day_part=hint or context.day_part)

    def names_day_part(self, text: str) -> bool:
        return self._day_part_finder.find_hint(tokenise_value_text(text), []) is not None

    def sample_value(self, rng: random.Random) -> SampledValue:
        if rng.random() < _DISTANCE_SAMPLE_PROBABILITY:
            return super().sample_value(rng)
        grammar = self.locale.grammar
        while True:
            day, clock = self.date_parser.sample_value(rng), self.time_parser.sample_value(rng)
            words = [day.text, grammar.time_preposition, clock.text]
            if grammar.time_preposition and rng.random() < 0.2:
                words = [clock.text, day.text]
            text, value = grammar.word_separator.join(words), f"{day.value}T{clock.value}"
            # The two parts can change each other's value: "tonight" and "at eight".
            parse = choose_parse(self.iter_parses(text, REFERENCE_CONTEXT))
            if parse and parse.value == value:
                return SampledValue(text, value)

    @property
    def vocabulary(self) -> frozenset[str]:
        return super().vocabulary | self.date_parser.vocabulary | self.time_parser.vocabulary

    @staticmethod
    def parse_bound(text: str) -> str:
        try:
            moment = datetime.fromisoformat(text)
        except ValueError:
            raise ValueError('a date and time such as "2027-03-03T18:35", or a date') from None
        return moment.date().isoformat() if len(text) <= 10 else moment.strftime("%Y-%m-%dT%H:%M")
