"""Approximate phonetic encoding, enough to tell a misrecognised name from a different name."""

import re
import unicodedata

from slu_stream.languages.language import Language
from slu_stream.text.alphabet import fold_text

_CONFUSABLE_LETTERS = str.maketrans("eiouydbgvm", "aaaaatpkfn")
_CONFUSABLE_PINYIN = re.compile(r"(?<=[zcs])h|(?<=n)g(?= )")
_PINYIN_INITIALS = "bpmfdtnlgkhjqxzcsrw"
_PINYIN_INITIAL = re.compile(r"^(?:[zcs]h|.)")
_DOUBLED_LETTER = re.compile(r"([^\d ])(?=\1)")


class _TransliterationTable(dict[int, str]):
    """A lazily filled table for `str.translate`. It folds case, strips accents and turns punctuation into
    spaces; with `pinyin`, it also transliterates ideographs.
    """

    def __init__(self, pinyin: bool) -> None:
        self._pinyin = pinyin

    def __missing__(self, code_point: int) -> str:
        char = chr(code_point)
        if self._pinyin and unicodedata.name(char, "").startswith("CJK"):
            from pypinyin import lazy_pinyin  # deferred: the import takes a third of a second

            self[code_point] = f" {lazy_pinyin(char)[0]} "
        else:
            unaccented = "".join(letter for letter in fold_text(char) if not "\u0300" <= letter <= "\u036f")
            self[code_point] = " " if unicodedata.category(char)[0] in "PZC" else unaccented
        return self[code_point]


class PhoneticEncoder:
    """Encodes text phonetically: as pinyin syllables in Chinese (`syllabic`), else by the language's
    respelling rules.
    """

    def __init__(self, language: Language) -> None:
        self.language_code = language.code
        self.syllabic = language.code == "zh"
        self._number_words = language.numeral_words
        self._transliteration = _TransliterationTable(pinyin=self.syllabic)
        self._spellings = language.phonetic_substitutions
        self._spelling_pattern = re.compile(
            "|".join(sorted(self._spellings, key=len, reverse=True)) or r"(?!)"
        )

    def encode_text(self, text: str) -> list[str]:
        """Return the phonetic form of each word, or in Chinese of each character."""
        letters = text.translate(self._transliteration)
        if not self.syllabic:
            respelt = self._spelling_pattern.sub(lambda match: self._spellings[match[0]], letters)
            letters = _DOUBLED_LETTER.sub("", respelt)
        return letters.split()

    def to_coarse_form(self, sounds: list[str]) -> str:
        """Join `sounds` into one string in which easily confused sounds are merged."""
        if self.syllabic:
            return _CONFUSABLE_PINYIN.sub("", f" {' '.join(sounds)} ").replace(" n", " l").strip()
        return "".join(sounds).translate(_CONFUSABLE_LETTERS)

    def are_syllables_similar(self, syllable: str, other: str) -> bool:
        """Return whether two pinyin syllables have the same initial, or the same rhyme in their coarse
        forms.
        """
        first, second = self.to_coarse_form([syllable]), self.to_coarse_form([other])
        return (
            _PINYIN_INITIAL.findall(syllable) == _PINYIN_INITIAL.findall(other)
            or first.lstrip(_PINYIN_INITIALS)[-2:] == second.lstrip(_PINYIN_INITIALS)[-2:]
        )

    def find_number_words(self, text: str) -> list[str]:
        parts = text if self.syllabic else text.lower().replace("-", " ").split()
        return [part for part in parts if part in self._number_words]
