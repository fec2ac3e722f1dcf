"""Sampling of text from a value pattern, with a random number for each placeholder."""

import random

from slu_stream.templates.grammar import Concatenation
from slu_stream.templates.sampler import UniformPolicy, sample_terminals
from slu_stream.values.patterns import (
    JOIN_MARKER,
    UNSAMPLED_MARKER,
    FieldAssignment,
    Pattern,
    sum_assignments,
)
from slu_stream.values.placeholders import FieldValues, NumericPlaceholder
from slu_stream.values.speller import NumberSpeller

_DIGITS_PROBABILITY = 0.35
"""The probability that a sample without a join marker has its numbers in digits."""
_DECIMALS_PROBABILITY = 0.08
"""The probability that an `amount` has a fractional part."""


def sample_pattern(
    pattern: Pattern, speller: NumberSpeller, space: str, rng: random.Random
) -> tuple[str, FieldValues]:
    """Return a random text of `pattern`, its words joined by `space`, and the fields that it expresses."""
    terminals = sample_terminals(
        pattern, UniformPolicy[NumericPlaceholder | FieldAssignment](rng, _is_sampled)
    )
    in_digits = JOIN_MARKER in terminals or rng.random() < _DIGITS_PROBABILITY
    texts, assignments = [], []
    for terminal in terminals:
        if isinstance(terminal, NumericPlaceholder):
            number = _sample_number(terminal, rng)
            assignments.append(FieldAssignment(terminal.field, number))
            texts.append(
                speller.format_as_digits(terminal, number, rng)
                if in_digits or terminal.form == "digits"
                else speller.format_as_words(terminal, number, rng)
            )
        elif isinstance(terminal, FieldAssignment):
            assignments.append(terminal)
        else:
            texts.append(terminal)
    return space.join(texts).replace(space + JOIN_MARKER + space, ""), sum_assignments(tuple(assignments))


def _is_sampled(option: Pattern) -> bool:
    return not (isinstance(option, Concatenation) and UNSAMPLED_MARKER in option.children)


def _sample_number(placeholder: NumericPlaceholder, rng: random.Random) -> float:
    low, high = placeholder.sample_range
    if high - low > 200 and low <= 1:  # small numbers are the most frequent in speech
        high = min(high, rng.choice([10, 10, 30, 100, 100, 1000, high]))
    integer = rng.randint(low, high)
    if placeholder.form == "amount" and rng.random() < _DECIMALS_PROBABILITY:
        return float(f"{integer}.{rng.choice(['5', '5', '25', '75', '2', '05'])}")
    return integer
