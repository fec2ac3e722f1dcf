"""The interface of a value type: parsing text to a value, and sampling text with its value.

Invariants: a sampled text parses back to its sampled value. A text whose best parses tie has no value.
Constraints first remove parses, and the remaining ones then share the probability.
"""

import datetime
import random
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import ClassVar, NamedTuple

from slu_protocol import Value
from slu_stream.values.day_parts import DayPartHint
from slu_stream.values.locale import Locale
from slu_stream.values.spec import ValueSpec

# No value's text is longer. This bounds the cost of a parse.
_MAX_CHARACTER_COUNT = 400
_MAX_SPELLINGS = 3


class ParseContext(NamedTuple):
    """What a value depends on besides its own words."""

    now: datetime.datetime
    """The speaker's local time, to the minute."""
    day_part: DayPartHint | None = None
    """What the rest of the sentence says of the part of the day."""
    range_start: datetime.date | None = None
    """The other end, where the text ends a range: an incomplete date is then the first on or after it."""
    range_end: datetime.date | None = None
    """The other end, where the text starts a range: an incomplete date is then the last on or before it."""


REFERENCE_CONTEXT = ParseContext(datetime.datetime(2025, 1, 1))
"""The context during training, whose output must not depend on when it runs."""


class ParsedValue(NamedTuple):
    """One parse of a text."""

    value: Value
    weight: float = 1.0
    """The prior of this parse relative to the text's other parses."""
    confidence: float = 1.0
    """The probability that it is correct. Until `choose_parse`, this does not count the other parses."""
    unit: str | None = None


class SampledValue(NamedTuple):
    text: str
    value: Value


class ValueParser(ABC):
    """Parses and samples the values of one slot's `spec`. Each value type is a subclass."""

    constraint_keys: ClassVar[tuple[str, ...]] = ()
    """The keys that a slot of this type may have besides `type`."""
    depends_on_now: ClassVar[bool] = False
    """Whether a text's value depends on the day on which it is spoken."""
    depends_on_day_part: ClassVar[bool] = False
    """Whether the value may depend on a part of the day that the rest of the sentence names."""
    is_dictated: ClassVar[bool] = False
    """Whether any word may be part of a value, as in a name or a code."""

    def __init__(self, spec: ValueSpec, locale: Locale) -> None:
        self.spec, self.locale = spec, locale

    @classmethod
    def supports_locale(cls, type_name: str, locale: Locale) -> bool:
        return True

    @abstractmethod
    def iter_parses(self, text: str, context: ParseContext) -> Iterable[ParsedValue]:
        """Yield each parse that consumes all of `text`, whatever the constraints."""

    @abstractmethod
    def sample_value(self, rng: random.Random) -> SampledValue:
        """Return a random text, and its value in `REFERENCE_CONTEXT`. It may break `min` and `max`."""

    def sample_text(self, rng: random.Random, names: Sequence[str] = ()) -> str:
        """Return the text of a random value, which is one of the slot's lexicon `names` if it has any."""
        return self.dictate_text(rng.choice(names), rng) if names else self.sample_value(rng).text

    def dictate_text(self, name: str, rng: random.Random) -> str:
        """Return one way in which a recogniser writes the lexicon entry `name`."""
        return name

    @property
    @abstractmethod
    def vocabulary(self) -> frozenset[str]:
        """The words that are evidence of a value of this type (characters in Chinese), as they are
        written.
        """

    @staticmethod
    def parse_bound(text: str) -> int | float | str:
        """Return a domain's `min` or `max` in the form of a value. A ValueError names the expected form."""
        raise NotImplementedError

    def list_spellings(self, text: str) -> list[str]:
        """Return the likeliest values of `text`, whatever the constraints, to compare with a lexicon."""
        parses = sorted(self.list_parses(text, REFERENCE_CONTEXT), key=lambda parse: -parse.weight)
        return [str(parse.value) for parse in parses[:_MAX_SPELLINGS]]

    def list_parses(self, text: str, context: ParseContext) -> list[ParsedValue]:
        return list(self.iter_parses(text, context)) if len(text) <= _MAX_CHARACTER_COUNT else []

    def parse_value(self, text: str, context: ParseContext) -> ParsedValue | None:
        """Return the best parse of `text` that satisfies the constraints."""
        return self.choose_valid_parse(self.list_parses(text, context))

    def choose_valid_parse(self, parses: Iterable[ParsedValue]) -> ParsedValue | None:
        return choose_parse(parse for parse in parses if self.accepts_value(parse.value))

    def accepts_value(self, value: Value) -> bool:
        return self.spec.is_in_range(value) and self.spec.has_valid_format(value)


def choose_parse(parses: Iterable[ParsedValue]) -> ParsedValue | None:
    """Return the parse of the greatest weight, with its share of all weights as a factor of its confidence.

    Parses of one value count once. Returns None if there is no parse, or if the best two tie.
    """
    best_by_value = {parse.value: parse for parse in sorted(parses, key=lambda parse: parse[1:3])}
    if len(best_by_value) <= 1:
        return next(iter(best_by_value.values()), None)
    *_, runner_up, best = ranked = sorted(best_by_value.values(), key=lambda parse: parse.weight)
    if runner_up.weight == best.weight:
        return None
    return best._replace(confidence=best.confidence * best.weight / sum(parse.weight for parse in ranked))
