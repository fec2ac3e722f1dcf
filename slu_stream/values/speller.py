"""Formatting of numbers as words, by CLDR's rule-based number formats (RBNF), or as digits."""

import functools
import random
from typing import TYPE_CHECKING

from slu_stream.languages.value_grammar import DIGIT_BY_DIGIT, NumberWords
from slu_stream.values.placeholders import NumericPlaceholder

if TYPE_CHECKING:
    from unicode_rbnf import RbnfEngine

_SOFT_HYPHEN = "\N{SOFT HYPHEN}"


class NumberSpeller:
    """Formats the numbers of one language. `space` separates words."""

    def __init__(self, language_code: str, number_words: NumberWords, space: str) -> None:
        self._engine = _load_engine(language_code)
        self._number_words = number_words
        self._space = space

    def spell_number(self, number: int, rule_set: str) -> str:
        if rule_set == DIGIT_BY_DIGIT:
            return self._spell_digits(str(number))
        return "".join(self._engine.iter_format_number(number, rule_set)).replace(_SOFT_HYPHEN, "")

    def spell_cardinal(self, number: int) -> str:
        """Spell `number` with the language's default cardinal rule set."""
        return self.spell_number(number, self._number_words.cardinal_rule_sets[0])

    def _spell_digits(self, digits: str) -> str:
        return self._space.join(self.spell_cardinal(int(digit)) for digit in digits)

    def format_as_words(self, placeholder: NumericPlaceholder, number: float, rng: random.Random) -> str:
        """Spell `number` in the form of `placeholder`, choosing among the variants at random."""
        number_words = self._number_words
        integer_part, _, decimals = str(number).partition(".")
        default_rule_set = number_words.cardinal_rule_sets[0]
        if decimals:
            return self._space.join(
                [
                    self.spell_number(int(integer_part), default_rule_set),
                    number_words.decimal_point_words[0],
                    self._spell_digits(decimals),
                ]
            )
        if placeholder.form == "ordinal":
            text = self.spell_number(int(integer_part), rng.choice(number_words.ordinal_rule_sets))
        elif placeholder.field == "number":
            text = self.spell_number(int(integer_part), rng.choice(number_words.cardinal_rule_sets))
        else:
            text = self.spell_number(
                int(integer_part), number_words.rule_set_by_field.get(placeholder.field, default_rule_set)
            )
        if placeholder.form == "padded" and number < 10:
            text = rng.choice(number_words.zero_words) + self._space + text
        return text.replace(",", "").replace("-", rng.choice("- "))

    def format_as_digits(self, placeholder: NumericPlaceholder, number: float, rng: random.Random) -> str:
        """Write `number` in digits in the form of `placeholder`; half of the amounts get digit grouping."""
        if placeholder.form == "ordinal":
            return self._number_words.format_ordinal(int(number))
        if placeholder.form == "padded":
            return f"{number:02}"
        text = f"{number:,}" if placeholder.form == "amount" and rng.random() < 0.5 else str(number)
        return text.translate(str.maketrans(".,", ",.")) if self._number_words.decimal_comma else text


def spell_all_forms(number: float, language_code: str) -> list[str]:
    """Return the cardinal spellings of `number` in every gender and case, sorted.

    The list is empty if CLDR has no rules for the language or for this number.
    """
    from unicode_rbnf.engine import RbnfError

    if language_code not in _list_supported_languages():
        return []
    try:
        spellings = _load_engine(language_code).format_number(number).text_by_ruleset.values()
    except ValueError, RbnfError:  # some languages lack rules for fractions
        return []
    return sorted({spelling.replace(_SOFT_HYPHEN, "").strip() for spelling in spellings} - {""})


@functools.cache
def _list_supported_languages() -> frozenset[str]:
    from unicode_rbnf import RbnfEngine

    return frozenset(RbnfEngine.get_supported_languages())


@functools.cache
def _load_engine(language_code: str) -> RbnfEngine:
    from unicode_rbnf import RbnfEngine

    return RbnfEngine.for_language(language_code)
