"""Ranges of times and of dates, whose two ends settle each other: "between 3 and 4 pm", "3 to 7 March"."""

import re
from collections.abc import Iterator
from datetime import date, time
from typing import NamedTuple

from slu_stream.languages.value_grammar import RangeWords
from slu_stream.values.parser import ParseContext, ParsedValue, ValueParser
from slu_stream.values.tokens import PhraseTable, tokenise_value_text
from slu_stream.values.words import find_words

type RangeEnds = tuple[ParsedValue, ParsedValue]

_DASH = re.compile(r"\s*[-–—~～]\s*")
_MAX_IMPLIED_MINUTES = 12 * 60
"""A range of times is no longer than this, unless both its ends say their half of the day."""
_OVERNIGHT_WEIGHT = 0.2
"""The factor for a range that crosses midnight. Set so that "10 to 12" and "9 to 5" are daytime hours."""


class RangeSplit(NamedTuple):
    """The character offsets of a range's two ends in its text."""

    start: slice
    end: slice

    def get_texts(self, text: str) -> tuple[str, str]:
        return text[self.start], text[self.end]


class RangeSplitter:
    """Splits text at a language's range connectors."""

    def __init__(self, range_words: RangeWords) -> None:
        self.openers = PhraseTable(dict.fromkeys(range_words.openers))
        self._connectors = PhraseTable(dict.fromkeys(range_words.connectors))
        self._closers = PhraseTable(dict.fromkeys(range_words.closers))

    def iter_splits(self, text: str) -> Iterator[RangeSplit]:
        """Yield a split at each connector or dash, without the opener and the closer."""
        words = find_words(text)
        tokens = [word.text for word in words]
        first = opener[0] if (opener := self.openers.match_at(tokens, 0)) else 0
        stop = next(
            (start for start, end, _ in self._closers.iter_matches(tokens) if end == len(tokens)), len(tokens)
        )
        for index in range(first + 1, stop):
            connector = self._connectors.match_at(tokens, index)
            has_dash = _DASH.fullmatch(text, words[index - 1].end, words[index].start)
            for second in ([connector[0]] if connector and connector[0] < stop else []) + [index] * bool(
                has_dash
            ):
                # The end keeps the dot of "p.m.".
                end_offset = len(text) if stop == len(tokens) else words[stop - 1].end
                yield RangeSplit(
                    slice(words[first].start, words[index - 1].end), slice(words[second].start, end_offset)
                )

    def is_connector(self, text: str) -> bool:
        """Return whether `text`, which lies between two values, joins them as a range: "to", "until the"."""
        tokens = tokenise_value_text(text)
        connector = self._connectors.match_at(tokens, 0)
        return len(tokens) - connector[0] <= 1 if connector else bool(_DASH.fullmatch(text))


def iter_time_ranges(
    start_parser: ValueParser, end_parser: ValueParser, start_text: str, end_text: str, context: ParseContext
) -> Iterator[RangeEnds]:
    """Yield the plausible pairs of times. The context's part of the day describes only the start."""
    starts = start_parser.list_parses(start_text, context)
    ends = end_parser.list_parses(end_text, context._replace(day_part=None)) if starts else []
    is_explicit = len({parse.value for parse in starts}) == len({parse.value for parse in ends}) == 1
    for start in starts:
        for end in ends:
            minutes = _count_minutes(end) - _count_minutes(start)
            if is_explicit or 0 < minutes % 1440 <= _MAX_IMPLIED_MINUTES:
                yield start._replace(weight=start.weight * (_OVERNIGHT_WEIGHT if minutes < 0 else 1)), end


def _count_minutes(parse: ParsedValue) -> int:
    clock = time.fromisoformat(str(parse.value))
    return 60 * clock.hour + clock.minute


def iter_date_ranges(
    start_parser: ValueParser, end_parser: ValueParser, start_text: str, end_text: str, context: ParseContext
) -> Iterator[RangeEnds]:
    """Yield the pair of dates, by resolving one end alone and the other from it.

    The start is resolved alone, unless that gives a longer range than the end does: "the 3rd to the 7th of
    March". A start without a number, such as "Friday", never follows the end unless the past is preferred.
    """
    prefers_past = start_parser.spec.prefer == "past"
    from_start = [
        (start, end)
        for start in start_parser.list_parses(start_text, context)
        for end in end_parser.list_parses(end_text, context._replace(range_start=_get_date(start)))
    ]
    has_number = any(
        map(start_parser.locale.numeral_parser.can_start_number, tokenise_value_text(start_text))
    )
    from_end = [
        (start, end)
        for end in (end_parser.list_parses(end_text, context) if has_number or prefers_past else ())
        for start in start_parser.list_parses(start_text, context._replace(range_end=_get_date(end)))
    ]
    options = [
        ordered
        for pairs in ((from_end, from_start) if prefers_past else (from_start, from_end))
        if (ordered := [(start, end) for start, end in pairs if _get_date(start) <= _get_date(end)])
    ]
    no_pairs: list[RangeEnds] = []
    yield from min(
        options, key=lambda pairs: _get_date(pairs[0][1]) - _get_date(pairs[0][0]), default=no_pairs
    )


def _get_date(parse: ParsedValue) -> date:
    return date.fromisoformat(str(parse.value))


def join_range(ends: RangeEnds) -> ParsedValue:
    """Return the pair as one parse of "start/end"."""
    start, end = ends
    return ParsedValue(
        f"{start.value}/{end.value}", start.weight * end.weight, start.confidence * end.confidence
    )


RANGE_PARSERS = {"time": iter_time_ranges, "date": iter_date_ranges}
"""The types whose slots can be the two ends of a range."""
