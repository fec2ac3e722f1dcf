"""A typed slot's declaration: its type and its constraints."""

import re
from typing import Literal

import msgspec

from slu_protocol import Value


class ValueSpec(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """`min` and `max` are inclusive, and have the form of the type's values."""

    type: str
    min: int | float | str | None = None
    max: int | float | str | None = None
    length: tuple[int, int] | None = None
    """The inclusive range of the number of characters."""
    pattern: str | None = None
    """A regular expression that the whole value must match."""
    prefer: Literal["past", "future"] | None = None
    """On which side of today a date lies if its words do not say. The default is the future."""

    def __post_init__(self) -> None:
        try:
            re.compile(self.pattern or "")
        except (re.PatternError, OverflowError) as error:
            raise ValueError(f"pattern {self.pattern!r} is not a regular expression: {error}") from None

    def is_in_range(self, value: Value) -> bool:
        """Return whether `value` satisfies `min` and `max`. A time range may cross midnight: 22:00 to
        06:00.
        """
        if isinstance(value, str):
            # A bound is a prefix of ISO 8601, so a date bounds every time of that day.
            is_above = not isinstance(self.min, str) or value >= self.min
            is_below = not isinstance(self.max, str) or value[: len(self.max)] <= self.max
            wraps = isinstance(self.min, str) and isinstance(self.max, str) and self.min > self.max + "~"
            return is_above or is_below if wraps else is_above and is_below
        is_above = isinstance(self.min, str | None) or value >= self.min
        return is_above and (isinstance(self.max, str | None) or value <= self.max)

    def has_valid_format(self, value: Value) -> bool:
        """Return whether `value` satisfies `length` and `pattern`."""
        if self.length and not self.length[0] <= len(str(value)) <= self.length[1]:
            return False
        return self.pattern is None or re.fullmatch(self.pattern, str(value), re.IGNORECASE) is not None
