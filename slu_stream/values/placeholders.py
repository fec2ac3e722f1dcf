"""The numeric references of value patterns, and the fields that they assign."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

FieldValues = Mapping[str, float]
"""The numbers that a pattern matched, by field name. A field that is assigned twice holds the sum."""


class NumericPlaceholder(NamedTuple):
    """A position in a pattern that matches a number and assigns it to `field`."""

    field: str
    form: Literal["integer", "padded", "ordinal", "amount", "digits"]
    """`padded` is two digits, or words from ten up. An `amount` may have decimals and grouped digits.
    `digits` is one run of `digit_counts` digits."""
    sample_range: tuple[int, int]
    """The inclusive range of sampled numbers."""
    parse_range: tuple[float, float] | None = None
    """The inclusive range of parsed numbers, if it is wider than `sample_range`."""
    digit_counts: tuple[int, int] | None = None
    """For the form `digits`, the inclusive range of its length."""

    def accepts_number(self, number: float, first_token: str) -> bool:
        low, high = self.parse_range or self.sample_range
        has_length = not self.digit_counts or self.digit_counts[0] <= len(first_token) <= self.digit_counts[1]
        return has_length and low <= number <= high


FULL_RANGE = (0, 10**15)
"""The widest range of magnitudes that a number may have."""


def normalise_number(number: float) -> float:
    """Return `number` as an int if it has no fractional part."""
    return int(number) if number == int(number) else number
