"""The words of a text, each with its spelling, its phones and its class in the domain."""

import functools
import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass

from slu_stream.candidates.phonetic.letter_to_sound import VOWEL_LETTERS, transcribe_word
from slu_stream.candidates.phonetic.phone_costs import encode_phones
from slu_stream.languages.pronunciation import get_pronunciation
from slu_stream.lexicon.normalisation import NameNormaliser
from slu_stream.lexicon.phonetics import PhoneticEncoder
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.values.locale import get_locale
from slu_stream.values.tokens import extract_words, normalise_text

_WORD_CACHE_SIZE = 8192
_MAX_TRANSCRIBED_LETTERS = 40
"""A longer token is no word, and its letters stand for its phones: some rules take quadratic time."""
_APOSTROPHES = "'’"
_CLITIC = re.compile(rf"(?<=\w[{_APOSTROPHES}])\w\b|\b(?![aeiouAEIOU])\w(?=[{_APOSTROPHES}]\w)")


@dataclass(frozen=True, slots=True, eq=False)
class Word:
    """A token. It is hashed by identity, so that a tuple of cached words is a fast cache key."""

    text: str
    """In lower case."""
    key: int
    """The tokeniser's key."""
    spelling: str
    """Without accents, and with words for digits and symbols."""
    phones: str
    """As phone codes."""
    is_carrier: bool
    is_protected: bool
    """Whether it is a protected word or a numeral."""
    is_free: bool
    """Whether it is a carrier word or protected, and so costs nothing to keep."""
    is_numeral: bool
    is_negation: bool
    is_letter: bool
    """Whether it is one letter that is spoken by its name."""


class WordReader:
    """Splits texts into words, which it caches."""

    def __init__(
        self,
        carrier_words: Collection[str],
        protected_words: Collection[str],
        tokeniser: Tokeniser,
        language: str,
    ) -> None:
        self._tokeniser = tokeniser
        self._locale = get_locale(language)
        self._encoder = PhoneticEncoder(self._locale.language)
        self.normaliser = NameNormaliser(self._locale)
        self.pronunciation = get_pronunciation(self._locale.language.code)
        self._carrier_keys = self._collect_keys(carrier_words)
        self._protected_keys = self._collect_keys(protected_words)
        # The first token of "don't" or "不要". A phrase such as "do not" has its negation listed by itself.
        negations = [phrase for phrase in self._locale.language.cues.negation if " " not in phrase]
        self._negation_keys = {keys[0] for keys in tokeniser.tokenise_phrases(negations).to_tuples()}
        self._read_token = functools.lru_cache(_WORD_CACHE_SIZE)(self._build_word)

    def read_words(self, text: str) -> tuple[Word, ...]:
        return self.read_tokens(text, *self._tokeniser.tokenise_text(text))

    def read_tokens(self, text: str, keys: list[int], starts: list[int], ends: list[int]) -> tuple[Word, ...]:
        """Return the words of `text`, which has these tokens."""
        tokens = [text[start:end] for start, end in zip(starts, ends)]
        if "'" in text or "’" in text:
            # Mark the "s" of "Zoe's" and the "l" of "l'eau", which are not spoken by their names.
            clitic_starts = {match.start() for match in _CLITIC.finditer(text)}
            tokens = [token + "'" * (start in clitic_starts) for token, start in zip(tokens, starts)]
        return tuple(map(self._read_token, tokens, keys))

    def transcribe_text(self, text: str) -> str:
        """Return the phone codes of a lower-case `text` without digits."""
        pronunciation = self.pronunciation
        if self._encoder.syllabic or not pronunciation.rules:
            parts = self._encoder.encode_text(text)
        else:
            parts = [pronunciation.respellings.get(part, part) for part in extract_words(text)]
        return encode_phones("".join(map(self._transcribe_part, parts)))

    def _transcribe_part(self, part: str) -> str:
        letter_names = self.pronunciation.letter_names
        if len(part) > _MAX_TRANSCRIBED_LETTERS:
            return part
        if letter_names and (len(part) == 1 or not any(letter in VOWEL_LETTERS for letter in part)):
            return "".join(letter_names.get(letter) or normalise_text(letter) for letter in part)
        return transcribe_word(part, self.pronunciation.rules)

    def _build_word(self, token: str, key: int) -> Word:
        is_clitic = token.endswith("'")
        text = unicodedata.normalize("NFKC", token).lower().rstrip(".'")
        has_digit = any(map(str.isdigit, text))
        if has_digit:
            spoken = self.normaliser.spell_numbers(text)
        else:
            spoken = text if text[:1].isalpha() else self.normaliser.normalise_name(text) or text
        if is_clitic:
            phones = encode_phones(normalise_text(text))
        else:
            phones = "" if any(map(str.isdigit, spoken)) else self.transcribe_text(spoken)
        spelling = normalise_text(spoken).replace(" ", "").replace("-", "") or text
        is_numeral = has_digit or (
            self._locale.has_grammar and self._locale.numeral_parser.has_numeral([spelling])
        )
        is_protected = is_numeral or key in self._protected_keys
        return Word(
            text,
            key,
            spelling,
            phones or spelling,
            is_carrier=key in self._carrier_keys,
            is_protected=is_protected,
            is_free=is_protected or key in self._carrier_keys,
            is_numeral=is_numeral,
            is_negation=key in self._negation_keys,
            is_letter=len(text) == 1 and text.isascii() and text.isalpha() and not is_clitic,
        )

    def _collect_keys(self, phrases: Collection[str]) -> frozenset[int]:
        return frozenset(self._tokeniser.tokenise_phrases(list(phrases)).words.tolist())
