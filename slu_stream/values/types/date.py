"""Dates, in ISO 8601. The fields form these groups:

- a day of the calendar: `day`, `month_end` or `nth_week`; `month` or `month_shift`; a year. In digits,
  `first` and `second` are the day and the month in the locale's order.
- a distance from today: `days`, `weeks`, `months`, `years`, and `ago`.
- a `weekday` (Monday is 0), with `next`, `last` or `week_shift`. Beside another group, it must agree.
- an offset from any of those: `offset_days`, `offset_weeks`, `offset_months`, and `offset_back`.
"""

import contextlib
from collections.abc import Iterator
from datetime import date, timedelta

from slu_stream.values.calendar_math import add_months, get_month_end, resolve_year
from slu_stream.values.parser import ParseContext, ParsedValue
from slu_stream.values.pattern_parser import PatternParser
from slu_stream.values.placeholders import FieldValues, NumericPlaceholder

_DISTANCE_FIELDS = frozenset(["days", "weeks", "months", "years"])
_CALENDAR_FIELDS = frozenset(["day", "month_end", "nth_week"])
_MAX_YEARS_TO_LEAP_DAY = 8
# "3/20" where days come first. Set so that it is not confident.
_FOREIGN_ORDER_CONFIDENCE = 0.8

type _Fields = dict[str, int]


class DateParser(PatternParser):
    constraint_keys = ("min", "max", "prefer")
    depends_on_now = True
    placeholders = {
        "day": NumericPlaceholder("day", "integer", (1, 31)),
        "nth_day": NumericPlaceholder("day", "ordinal", (1, 31)),
        "dd": NumericPlaceholder("day", "padded", (1, 31)),
        "early_first": NumericPlaceholder("first", "integer", (1, 12)),
        "late_second": NumericPlaceholder("second", "integer", (13, 31)),
        "range_day": NumericPlaceholder("range_day", "integer", (1, 31)),
        "month": NumericPlaceholder("month", "integer", (1, 12)),
        "nth_month": NumericPlaceholder("month", "ordinal", (1, 12)),
        "mm": NumericPlaceholder("month", "padded", (1, 12)),
        "first": NumericPlaceholder("first", "integer", (1, 31)),
        "second": NumericPlaceholder("second", "integer", (1, 31)),
        "padded_first": NumericPlaceholder("first", "padded", (1, 31)),
        "padded_second": NumericPlaceholder("second", "padded", (1, 31)),
        "four_digits": NumericPlaceholder("four_digits", "digits", (101, 3131), None, (4, 4)),
        "eight_digits": NumericPlaceholder("eight_digits", "digits", (1_011_500, 31_312_999), None, (8, 8)),
        "year": NumericPlaceholder("year", "integer", (1930, 2040), (1500, 2999)),
        "short_year": NumericPlaceholder("short_year", "padded", (40, 99), (0, 99)),
        "year_digit": NumericPlaceholder("short_year", "integer", (0, 9)),
        "century": NumericPlaceholder("century", "integer", (19, 20), (15, 21)),
        "yy": NumericPlaceholder("year", "padded", (1, 99)),
        "year_of_century": NumericPlaceholder("year", "integer", (1, 99)),
        "nth_week": NumericPlaceholder("nth_week", "ordinal", (1, 4), (1, 5)),
        "nth_week_number": NumericPlaceholder("nth_week", "integer", (1, 4), (1, 5)),
        "week_shift": NumericPlaceholder("week_shift", "integer", (2, 8), (1, 99)),
        "days": NumericPlaceholder("days", "integer", (2, 30), (0, 9999)),
        "weeks": NumericPlaceholder("weeks", "integer", (2, 8), (0, 999)),
        "months": NumericPlaceholder("months", "integer", (2, 11), (0, 999)),
        "years": NumericPlaceholder("years", "integer", (2, 10), (0, 999)),
        "offset_days": NumericPlaceholder("offset_days", "integer", (2, 10), (1, 999)),
        "offset_weeks": NumericPlaceholder("offset_weeks", "integer", (2, 6), (1, 99)),
        "offset_months": NumericPlaceholder("offset_months", "integer", (2, 6), (1, 99)),
    }

    def resolve_fields(self, fields: FieldValues, context: ParseContext) -> Iterator[ParsedValue]:
        integers = {name: int(number) for name, number in fields.items()}
        if "eight_digits" in integers:
            integers["four_digits"], integers["year"] = divmod(integers["eight_digits"], 10_000)
        if "four_digits" in integers:
            integers["first"], integers["second"] = divmod(integers["four_digits"], 100)
        if "range_day" in integers:  # a bare number is a day only as one end of a range
            if not (context.range_start or context.range_end):
                return
            integers["day"] = integers["range_day"]
        if "first" not in integers:
            if day := self._resolve_date(integers, context):
                yield ParsedValue(day)
            return
        first, second, order = integers["first"], integers["second"], self.locale.date_order
        day_by_order = {
            "dm": self._resolve_date(integers | {"day": first, "month": second}, context),
            "md": self._resolve_date(integers | {"month": first, "day": second}, context),
        }
        if day := day_by_order.get(order):
            yield ParsedValue(day)
        else:
            confidence = _FOREIGN_ORDER_CONFIDENCE if order else 1.0
            yield from (ParsedValue(day, 1.0, confidence) for day in day_by_order.values() if day)

    def _resolve_date(self, fields: _Fields, context: ParseContext) -> str | None:
        today, prefers_past = context.now.date(), self.spec.prefer == "past"
        origin = context.range_start or context.range_end or today
        is_backward = not context.range_start and bool(context.range_end or prefers_past)
        try:
            if not _CALENDAR_FIELDS.isdisjoint(fields):
                year = resolve_year(fields, today, prefers_past)
                day = _find_calendar_day(fields, year, today, origin, is_backward or "last" in fields)
            elif not _DISTANCE_FIELDS.isdisjoint(fields):
                day = _shift_date(today, fields, "", is_backward="ago" in fields)
            else:
                day = _find_weekday(fields, today, origin, is_backward)
            if day is None or fields.get("weekday") not in (None, day.weekday()):
                return None
            return _shift_date(day, fields, "offset_", is_backward="offset_back" in fields).isoformat()
        except ValueError, OverflowError:  # no such day
            return None

    @staticmethod
    def parse_bound(text: str) -> str:
        try:
            return date.fromisoformat(text).isoformat()
        except ValueError:
            raise ValueError('a date such as "2027-03-03"') from None


def _find_calendar_day(
    fields: _Fields, year: int | None, today: date, origin: date, is_backward: bool
) -> date | None:
    """Return the day that `fields` name. If it recurs, return the nearest to `origin` in that direction."""
    if "month_shift" in fields:
        return _get_day_of_month(fields, add_months(today.replace(day=1), fields["month_shift"]))
    if year is not None:
        return _get_day_of_month(fields, date(year, fields["month"], 1))
    first_month = date(origin.year, fields.get("month", origin.month), 1)
    step = (12 if "month" in fields else 1) * (-1 if is_backward else 1)
    for step_count in range(_MAX_YEARS_TO_LEAP_DAY + 1):
        with contextlib.suppress(ValueError):
            day = _get_day_of_month(fields, add_months(first_month, step * step_count))
            if day <= origin if is_backward else day >= origin:
                return day
    return None


def _get_day_of_month(fields: _Fields, month_start: date) -> date:
    """Return the day that `fields` name in one month, or raise ValueError if the month has none."""
    if "day" in fields:
        return month_start.replace(day=fields["day"])
    month_end = get_month_end(month_start)
    if "month_end" in fields:
        return month_end
    if fields["nth_week"] < 0:
        return month_end - timedelta((month_end.weekday() - fields["weekday"]) % 7)
    return month_start.replace(
        day=(fields["weekday"] - month_start.weekday()) % 7 + 7 * fields["nth_week"] - 6
    )


def _shift_date(day: date, fields: _Fields, prefix: str, is_backward: bool) -> date:
    """Move `day` by the years, months, weeks and days of the fields whose names have `prefix`."""
    sign = -1 if is_backward else 1
    months = fields.get(prefix + "months", 0) + 12 * fields.get(prefix + "years", 0)
    days = fields.get(prefix + "days", 0) + 7 * fields.get(prefix + "weeks", 0)
    return add_months(day, sign * months) + timedelta(sign * days)


def _find_weekday(fields: _Fields, today: date, origin: date, is_backward: bool) -> date:
    days_ahead = fields["weekday"] - today.weekday()
    if "week_shift" in fields:
        return today + timedelta(days_ahead + 7 * fields["week_shift"])
    if "next" in fields:
        return today + timedelta(days_ahead % 7 or 7)
    if "last" in fields:
        return today + timedelta(days_ahead % 7 - 7)
    return origin + timedelta((fields["weekday"] - origin.weekday()) % 7 - 7 * is_backward)
