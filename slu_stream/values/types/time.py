"""Times of day, as "18:35".

Fields: `hour` and `minute`, or `clock` (635); `to`, if the minutes precede the hour; a part of the day, or
`is_24_hour`. An hour from 1 to 12 with neither has two parses.
"""

import datetime
import random
from collections.abc import Iterator

from slu_stream.values.day_parts import HOURS_BY_DAY_PART, DayPartHint
from slu_stream.values.parser import ParseContext, ParsedValue, SampledValue
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FieldValues, NumericPlaceholder
from slu_stream.values.tokens import tokenise_value_text

_AM_PROBABILITY = [0.12, 0.12, 0.12, 0.12, 0.15, 0.25, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8]
"""By the hour on a clock face, from 0 (twelve). A prior for waking hours, set so that none reaches 0.9."""
_LIKELY_DAY_PART_ODDS = 12
"""The factor of a word such as "breakfast". Set so that it outweighs the most lopsided prior."""


class TimeParser(PatternParser):
    constraint_keys = ("min", "max")
    depends_on_day_part = True
    placeholders = {
        "hour": NumericPlaceholder("hour", "integer", (1, 12), (0, 24)),
        "plural_hour": NumericPlaceholder("hour", "integer", (2, 12), (0, 24)),
        "plural_hour24": NumericPlaceholder("hour", "integer", (2, 23), (0, 24)),
        "hour24": NumericPlaceholder("hour", "integer", (0, 23), (0, 24)),
        "hh": NumericPlaceholder("hour", "padded", (0, 23), (0, 24)),
        "minute": NumericPlaceholder("minute", "integer", (1, 59), (0, 59)),
        "few_minutes": NumericPlaceholder("minute", "integer", (2, 29), (1, 59)),
        "mm": NumericPlaceholder("minute", "padded", (1, 59), (0, 59)),
        "clock": NumericPlaceholder("clock", "digits", (100, 1259), (0, 2400), (3, 4)),
    }

    def match_fields(self, text: str) -> list[dict[str, float]]:
        matches = super().match_fields(text)
        if matches and self._has_leading_zero(text):
            return [fields | {"is_24_hour": 1} for fields in matches]
        return matches

    def _has_leading_zero(self, text: str) -> bool:
        """Return whether the hour is padded as on a 24-hour clock: "05:40", "oh five forty"."""
        numeral_parser = self.locale.numeral_parser
        tokens = tokenise_value_text(text)
        for index, token in enumerate(tokens):
            if numbers := numeral_parser.parse_numbers("integer", tokens, index):
                return token.startswith("0") or numbers[0].number == 0
        return False

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        hour, minute = divmod(int(fields.get("clock", 0)), 100)
        hour, minute = hour + int(fields.get("hour", 0)), minute + int(fields.get("minute", 0))
        day_part = next((name for name in fields if name in HOURS_BY_DAY_PART), None)
        if minute > 59 or (hour == 12 and "to" in fields and day_part in ("am", "pm")):
            return  # in "ten to twelve pm", pm may describe twelve or the time before it
        is_ambiguous = 1 <= hour <= 12 and (day_part or "is_24_hour" not in fields)
        offset = -minute if "to" in fields else minute
        hours = [hour, (hour + 12) % 24] if is_ambiguous else [hour % 24]
        # "Ten to twelve in the morning" is named after the hour in which it falls.
        named_hour_offset = -1 if hour == 12 and offset < 0 else 0
        if day_part:
            hours = [h for h in hours if (h + named_hour_offset) % 24 in HOURS_BY_DAY_PART[day_part]][:1]
        times = [divmod((60 * h + offset) % 1440, 60) for h in hours]
        weights = _weigh_hours([h for h, _ in times], context.day_part) if len(times) == 2 else [1.0]
        for (hour, minute), weight in zip(times, weights):
            if weight:
                yield ParsedValue(f"{hour:02}:{minute:02}", weight)

    def sample_value(self, rng: random.Random) -> SampledValue:
        while True:
            sample = super().sample_value(rng)
            # The fields do not show a leading zero, which changes the likelier half of the day.
            if not self._has_leading_zero(sample.text) or str(sample.value) < "10":
                return sample

    @staticmethod
    def parse_bound(text: str) -> str:
        try:
            return datetime.time.strptime(text, "%H:%M").isoformat("minutes")
        except ValueError:
            raise ValueError('a time such as "08:00"') from None


def _weigh_hours(hours: list[int], hint: DayPartHint | None) -> list[float]:
    """Return the priors of two `hours` that are 12 apart. An explicit `hint` excludes the other one."""
    priors = [_AM_PROBABILITY[hour] if hour < 12 else 1 - _AM_PROBABILITY[hour - 12] for hour in hours]
    matches = [hint is not None and hour in HOURS_BY_DAY_PART[hint.day_part] for hour in hours]
    if hint is None or not any(matches):
        return priors
    if hint.is_explicit:
        return [float(is_match) for is_match in matches]
    return [prior * (_LIKELY_DAY_PART_ODDS if is_match else 1) for prior, is_match in zip(priors, matches)]
