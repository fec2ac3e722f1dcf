"""The registry of value types."""

from slu_stream.values.parser import ValueParser
from slu_stream.values.types import (
    code,
    date,
    date_time,
    digits,
    duration,
    email,
    interval,
    money,
    name,
    number,
    ordinal,
    time,
)

VALUE_TYPES: dict[str, type[ValueParser]] = {
    "number": number.NumberParser,
    "ordinal": ordinal.OrdinalParser,
    "money": money.MoneyParser,
    "time": time.TimeParser,
    "date": date.DateParser,
    "datetime": date_time.DateTimeParser,
    "duration": duration.DurationParser,
    "interval": interval.IntervalParser,
    "digits": digits.DigitsParser,
    "code": code.CodeParser,
    "name": name.NameParser,
    "email": email.EmailParser,
}
