"""Restoration of clipped carrier words: a turn's first word where the audio started late ("urn off the fan"),
and a word without an unstressed vowel ("volme").
"""

import re

from slu_stream.candidates.phonetic.letter_to_sound import VOWEL_LETTERS
from slu_stream.candidates.phonetic.phone_costs import VOWEL_CODES
from slu_stream.candidates.phonetic.targets import Match, Target
from slu_stream.candidates.phonetic.words import Word

_CLIPPING_COST = 0.2
"""The least cost at which a homophone still wins over a clipped word by the required margin."""
_MIN_REMAINING_PHONES = 2
_ELISION_COST = 0.4
"""That of one similar phone."""
_MIN_ELIDED_WORD_LENGTH = 6
"""In a shorter word, the omission of a vowel often gives another word: "forum" and "form"."""
_INNER_VOWEL = re.compile(f"(?<=[^{VOWEL_LETTERS}])[{VOWEL_LETTERS}](?=[^{VOWEL_LETTERS}])")


class ClippedWordIndex:
    """Carrier words without their first phone or their first consonants, or without an inner vowel.

    More is never restored, or "lock" would be a clipped "unlock". Nor is an entry: "ice" is not "rice".
    """

    def __init__(self, carriers: list[Target]) -> None:
        self._targets_by_spelling: dict[str, list[Target]] = {}
        self._targets_by_phones: dict[str, list[Target]] = {}
        self._targets_by_elided_form: dict[str, list[Target]] = {}
        for target in carriers:
            word = target.words[0]
            for form in _list_elided_forms(word.spelling):
                self._targets_by_elided_form.setdefault(form, []).append(target)
            for suffix in _list_clipped_forms(word.spelling, VOWEL_LETTERS):
                self._targets_by_spelling.setdefault(suffix, []).append(target)
            for suffix in _list_clipped_forms(word.phones, VOWEL_CODES):
                self._targets_by_phones.setdefault(suffix, []).append(target)

    def find_matches(self, first_word: Word) -> list[Match]:
        if len(first_word.phones) < _MIN_REMAINING_PHONES:
            return []
        targets = [
            *self._targets_by_spelling.get(first_word.spelling, ()),
            *self._targets_by_phones.get(first_word.phones, ()),
        ]
        return [Match(0, 1, target, _CLIPPING_COST) for target in targets]

    def find_elision_matches(self, words: tuple[Word, ...], is_known: list[bool]) -> list[Match]:
        return [
            Match(index, index + 1, target, _ELISION_COST)
            for index, word in enumerate(words)
            if not is_known[index]
            for target in self._targets_by_elided_form.get(word.spelling, ())
        ]


def _list_elided_forms(spelling: str) -> list[str]:
    """Return `spelling` without each vowel between consonants, except that of the first syllable."""
    indices = [match.start() for match in _INNER_VOWEL.finditer(spelling)]
    return [
        spelling[:index] + spelling[index + 1 :]
        for index in indices
        if len(spelling) >= _MIN_ELIDED_WORD_LENGTH and not set(spelling[:index]).isdisjoint(VOWEL_LETTERS)
    ]


def _list_clipped_forms(symbols: str, vowels: str) -> list[str]:
    onset_length = next((index for index, symbol in enumerate(symbols) if symbol in vowels), 0)
    return [symbols[length:] for length in range(1, max(onset_length, 1) + 1)]
