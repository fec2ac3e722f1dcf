"""Reads the ordinary words within a dictation as the letters and digits that they sound like: "said" as Z."""

import functools
from collections.abc import Callable

from slu_stream.text.sound_tags import mask_sound_tags
from slu_stream.values.locale import Locale
from slu_stream.values.parser import ValueParser
from slu_stream.values.words import find_words

_MAX_DISTANCE = 0.5
"""Per phone. Set on misrecognised phone numbers and postcodes."""
_MAX_RUN_TOGETHER_LETTERS = 2
"""A recogniser writes so few spelled letters as one word: "HP"."""


class MisheardSymbols:
    def __init__(self, locale: Locale, compute_distance: Callable[[str, str], float]) -> None:
        self._compute_distance, self._fillers = compute_distance, locale.language.cues.fillers
        speller = locale.numeral_parser.speller if locale.has_grammar else None
        self._digit_names = (
            {speller.spell_cardinal(digit): str(digit) for digit in range(10)} if speller else {}
        )
        self._letter_names = locale.grammar.spelling.letter_names
        self._find_nearest = functools.lru_cache(4096)(self._search_nearest)

    def respell_digits(self, text: str, parser: ValueParser) -> str:
        """Replace each word that is no number by the digit that it sounds like, or else drop it."""
        words = [word.text for word in find_words(mask_sound_tags(text)) if word.text not in self._fillers]
        return " ".join(
            word if word[0].isdigit() or word in parser.vocabulary else self._find_nearest(word, False, True)
            for word in words
        )

    def list_spellings(self, text: str, parser: ValueParser) -> list[str]:
        """Return the spellings in which each ordinary word is the symbol that it sounds like, or its
        initial.
        """
        vocabulary, has_digits = parser.vocabulary, parser.spec.type != "name"
        by_sound, by_initial = [], []
        for word in (word.text for word in find_words(mask_sound_tags(text))):
            is_literal = word[0].isdigit() or word in vocabulary or len(word) <= _MAX_RUN_TOGETHER_LETTERS
            by_sound.append(word if is_literal else self._find_nearest(word, True, has_digits) or word[0])
            by_initial.append(word if is_literal else word[0])
        variants = dict.fromkeys(" ".join(words) for words in (by_sound, by_initial))
        return [spelling for variant in variants for spelling in parser.list_spellings(variant)[:1]]

    def _search_nearest(self, word: str, has_letters: bool, has_digits: bool) -> str:
        """Return the symbol whose name sounds most like `word`, or "" if none does."""
        names = (self._letter_names if has_letters else {}) | (self._digit_names if has_digits else {})
        distance, symbol = min(
            ((self._compute_distance(word, name), symbol) for name, symbol in names.items()),
            default=(1.0, ""),
        )
        return symbol if distance <= _MAX_DISTANCE else ""
