"""Calendar arithmetic that dates and intervals share."""

import calendar
from collections.abc import Mapping
from datetime import date

_MAX_YEARS_AHEAD = 20
"""How far ahead a two-digit year may lie, unless the past is preferred."""


def add_months(day: date, month_count: int) -> date:
    """Return the same day of another month, or raise ValueError if that month lacks it."""
    year, month_index = divmod(12 * day.year + day.month - 1 + month_count, 12)
    return date(year, month_index + 1, day.day)


def get_month_end(day: date) -> date:
    return day.replace(day=calendar.monthrange(day.year, day.month)[1])


def resolve_year(fields: Mapping[str, int], today: date, prefers_past: bool) -> int | None:
    """Return the year that `year_shift`, `short_year`, or `century` and `year` give, if any is in
    `fields`.
    """
    if "year_shift" in fields:
        return today.year + fields["year_shift"]
    if "short_year" in fields:
        latest = today.year + (0 if prefers_past else _MAX_YEARS_AHEAD)
        is_later_in_year = (fields.get("month", 0), fields.get("day", 0)) > (today.month, today.day)
        latest -= prefers_past and is_later_in_year
        return latest - (latest - fields["short_year"]) % 100
    if "year" in fields or "century" in fields:
        return 100 * fields.get("century", 0) + fields.get("year", 0)
    return None
