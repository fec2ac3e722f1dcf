"""Relates a word to the carrier words of which it is an inflection: "turning" and "turned" to "turn"."""

import functools
import re
from collections import defaultdict
from typing import NamedTuple

from slu_stream.languages.word_classes import WordClasses
from slu_stream.text.alphabet import fold_text
from slu_stream.text.tokeniser import Tokeniser

_MIN_STEM_CHARACTERS = 3
_ACCENT_OR_FINAL_DOUBLE = re.compile(r"[\u0300-\u036f]|(\w)(?=\1$)")


class Inflection(NamedTuple):
    """The keys of the carrier words that have a word's stem."""

    carrier_keys: frozenset[int]
    is_report: bool
    """Whether its suffix is one that no request has."""


class InflectionIndex:
    """The carrier words by every stem that they may have."""

    def __init__(self, carrier_words: list[str], word_classes: WordClasses, tokeniser: Tokeniser) -> None:
        self._request_suffixes = ["", *map(fold_text, word_classes.request_suffixes)]
        self._report_suffixes = list(map(fold_text, word_classes.report_suffixes))
        self._substitutions = word_classes.stem_substitutions
        self._keys_by_stem: dict[str, set[int]] = defaultdict(set)
        for word, keys in zip(carrier_words, tokeniser.tokenise_phrases(carrier_words).to_tuples()):
            for stem in self._list_stems(word, self._request_suffixes):
                self._keys_by_stem[stem].update(keys)
        self.look_up_word = functools.lru_cache(4096)(self._find_inflection)

    def _find_inflection(self, word: str) -> Inflection:
        for suffixes, is_report in ((self._report_suffixes, True), (self._request_suffixes, False)):
            stems = self._list_stems(word, suffixes)
            if keys := frozenset(key for stem in stems for key in self._keys_by_stem.get(stem, ())):
                return Inflection(keys, is_report)
        return Inflection(frozenset(), False)

    def _list_stems(self, word: str, suffixes: list[str]) -> list[str]:
        word, stems = fold_text(word), []
        for suffix in suffixes:
            if word.endswith(suffix):
                stem = _ACCENT_OR_FINAL_DOUBLE.sub("", word.removesuffix(suffix))
                for letters, replacement in self._substitutions.items():
                    stem = stem.replace(letters, replacement)
                stems += [stem] * (len(stem) >= _MIN_STEM_CHARACTERS)
        return stems
