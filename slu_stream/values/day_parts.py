"""Parts of the day, which settle whether an hour is am or pm."""

from typing import NamedTuple

from slu_stream.languages.value_grammar import ValueGrammar
from slu_stream.values.tokens import PhraseTable

HOURS_BY_DAY_PART = {
    "am": range(12),
    "pm": range(12, 24),
    "small_hours": range(8),
    "forenoon": range(1, 13),  # "doce de la mañana" is noon, unlike "twelve in the morning"
    "morning": range(12),
    "midday": range(11, 16),
    "afternoon": range(12, 24),
    "evening": [*range(13, 24), 0],
    "night": [*range(18, 24), *range(5)],
}


class DayPartHint(NamedTuple):
    """A part of the day that is named outside a time's own words: "tonight", or less surely "dinner"."""

    day_part: str
    is_explicit: bool


class DayPartFinder:
    """Finds a language's phrases for parts of the day."""

    def __init__(self, grammar: ValueGrammar) -> None:
        self._hints = PhraseTable(
            {phrase: DayPartHint(part, False) for phrase, part in grammar.likely_day_parts.items()}
            | {phrase: DayPartHint(part, True) for phrase, part in grammar.day_parts.items()}
        )

    def find_hint(self, tokens_before: list[str], tokens_after: list[str]) -> DayPartHint | None:
        """Return the explicit hint that is nearest to a time between these tokens, else the nearest other."""
        hints = [(len(tokens_before) - end, hint) for _, end, hint in self._hints.iter_matches(tokens_before)]
        hints += [(start, hint) for start, _, hint in self._hints.iter_matches(tokens_after)]
        ranked = [(not hint.is_explicit, distance, hint) for distance, hint in hints if hint.day_part]
        return min(ranked)[2] if ranked else None
