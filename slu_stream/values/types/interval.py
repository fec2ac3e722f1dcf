"""Intervals of times, dates or both, as "start/end" with both ends included.

An interval is a range ("from 3 to 5 pm"), which may be on a date; one day; or a named period ("next week").
The language's patterns are those of the periods. A week starts on Monday.
"""

import contextlib
import random
from collections.abc import Iterator
from datetime import date, timedelta

from slu_stream.values.calendar_math import add_months, get_month_end, resolve_year
from slu_stream.values.locale import Locale
from slu_stream.values.parser import REFERENCE_CONTEXT, ParseContext, ParsedValue, SampledValue
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FieldValues
from slu_stream.values.ranges import RangeSplitter, iter_date_ranges, iter_time_ranges, join_range
from slu_stream.values.spec import ValueSpec
from slu_stream.values.tokens import extract_words, tokenise_value_text
from slu_stream.values.types.date import DateParser
from slu_stream.values.types.date_time import DateTimeParser

_PERIOD_SAMPLE_PROBABILITY = 0.25
_TIME_RANGE_SAMPLE_PROBABILITY = 0.6


class IntervalParser(PatternParser):
    constraint_keys = ("prefer",)
    depends_on_now = depends_on_day_part = True
    placeholders = DateParser.placeholders

    def __init__(self, spec: ValueSpec, locale: Locale) -> None:
        super().__init__(spec, locale)
        self._date_time_parser = DateTimeParser(ValueSpec("datetime", prefer=spec.prefer), locale)
        self._date_parser = self._date_time_parser.date_parser
        self._time_parser = self._date_time_parser.time_parser
        self._splitter = RangeSplitter(locale.grammar.ranges)

    def iter_parses(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        """Yield the parses of the first kind that has any: "from 3 to 5" is hours, not days of the month."""
        kinds = [self._iter_time_ranges, self._iter_date_ranges]
        if not self.locale.grammar.ranges.date_markers.isdisjoint(tokenise_value_text(text)):
            kinds.reverse()
        for iter_kind in (super().iter_parses, *kinds, self._iter_dated_ranges, self._iter_single_days):
            if parses := list(iter_kind(text, context)):
                yield from parses
                return

    def _iter_time_ranges(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        for split in self._splitter.iter_splits(text):
            parser = self._time_parser
            yield from map(join_range, iter_time_ranges(parser, parser, *split.get_texts(text), context))

    def _iter_date_ranges(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        for split in self._splitter.iter_splits(text):
            parser = self._date_parser
            yield from map(join_range, iter_date_ranges(parser, parser, *split.get_texts(text), context))

    def _iter_dated_ranges(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        """Yield the ranges of times on one date, or else from one date and time to another."""
        has_parse = False
        for day, time_text, time_context in self._date_time_parser.iter_date_splits(text, context):
            for parse in self._iter_time_ranges(time_text, time_context):
                start, end = str(parse.value).split("/")
                end_day = date.fromisoformat(str(day.value)) + timedelta(end <= start)
                has_parse = True
                yield ParsedValue(
                    f"{day.value}T{start}/{end_day}T{end}", parse.weight * day.weight, day.confidence
                )
        for split in () if has_parse else self._splitter.iter_splits(text):
            start_text, end_text = split.get_texts(text)
            for first in self._date_time_parser.iter_dated_parses(start_text, context):
                end_context = context._replace(range_start=date.fromisoformat(str(first.value)[:10]))
                for last in self._date_time_parser.iter_dated_parses(end_text, end_context):
                    if str(first.value) < str(last.value):
                        yield join_range((first, last))

    def _iter_single_days(self, text: str, context: ParseContext) -> Iterator[ParsedValue]:
        if not self._date_time_parser.names_day_part(text):  # "tomorrow morning" has no fixed hours
            for parse in self._date_parser.iter_parses(text, context):
                yield join_range((parse, parse._replace(confidence=1.0)))

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        with contextlib.suppress(ValueError, OverflowError):  # no such day
            integers = {name: int(number) for name, number in fields.items()}
            start, end = _resolve_period(integers, context.now.date(), self.spec.prefer == "past")
            yield ParsedValue(f"{start}/{end}")

    def sample_value(self, rng: random.Random) -> SampledValue:
        if rng.random() < _PERIOD_SAMPLE_PROBABILITY:
            return super().sample_value(rng)
        parser = self._time_parser if rng.random() < _TIME_RANGE_SAMPLE_PROBABILITY else self._date_parser
        grammar = self.locale.grammar
        while True:
            start, end = parser.sample_value(rng), parser.sample_value(rng)
            template = rng.choice(grammar.ranges.samples[parser.spec.type])
            text, value = template.format(start.text, end.text), f"{start.value}/{end.value}"
            # Each end can change the other's value: "from three to four pm".
            if str(start.value) < str(end.value):
                parse = self.parse_value(text, REFERENCE_CONTEXT)
                if parse and parse.value == value:
                    return SampledValue(text, value)

    @property
    def vocabulary(self) -> frozenset[str]:
        grammar = self.locale.grammar
        range_words = [*grammar.ranges.openers, *grammar.ranges.connectors, *grammar.ranges.closers]
        period_words = super().vocabulary | frozenset(extract_words(" ".join(range_words)))
        return (
            period_words | self._date_parser.vocabulary | self._time_parser.vocabulary
        ) - grammar.function_words


def _resolve_period(fields: dict[str, int], today: date, prefers_past: bool) -> tuple[date, date]:
    """Return the first and last day of a named period."""
    if "weekend" in fields or "week_shift" in fields:
        week_shift = fields.get("week_shift", -1 if prefers_past and today.weekday() < 5 else 0)
        monday = today + timedelta(7 * week_shift - today.weekday())
        return monday + timedelta(5 * ("weekend" in fields)), monday + timedelta(6)
    if "month_shift" in fields:
        month_start = add_months(today.replace(day=1), fields["month_shift"])
        return month_start, get_month_end(month_start)
    year = resolve_year(fields, today, prefers_past)
    if "month" in fields:
        month = fields["month"]
        nearest_year = (
            today.year - (month > today.month) if prefers_past else today.year + (month < today.month)
        )
        month_start = date(year or nearest_year, month, 1)
        return month_start, get_month_end(month_start)
    if year:
        return date(year, 1, 1), date(year, 12, 31)
    sign = -1 if "ago" in fields else 1
    other_end = add_months(today, sign * (fields.get("months", 0) + 12 * fields.get("years", 0)))
    other_end += timedelta(sign * (fields.get("days", 0) + 7 * fields.get("weeks", 0)))
    return min(today, other_end), max(today, other_end)
