"""Tables of phrases, which are matched by their words or by their stems."""

import functools
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slu_stream.text.alphabet import fold_text
from slu_stream.text.tokeniser import Tokeniser

type Term = int | str
"""A token key or a stem."""

_MIN_STEMMED_LENGTH = 4
"""Shorter words are mostly function words, which differ in one letter or accent: "te" and "té"."""


class Words(NamedTuple):
    """Parallel lists for the tokens of a text."""

    keys: list[int]
    stems: Sequence[Term]
    starts: list[int]
    ends: list[int]


class Stemmer:
    """Splits a text into tokens, and removes their accents and their suffixes of number and gender."""

    def __init__(self, tokeniser: Tokeniser, suffixes: list[dict[str, str]]) -> None:
        self._tokeniser, self._suffixes = tokeniser, suffixes
        self._get_stem = functools.lru_cache(4096)(self._compute_stem)

    def split_words(self, text: str) -> Words:
        keys, starts, ends = self._tokeniser.tokenise_text(text)
        if not self._suffixes:
            return Words(keys, keys, starts, ends)
        return Words(
            keys, [self._get_stem(text[start:end]) for start, end in zip(starts, ends)], starts, ends
        )

    def _compute_stem(self, word: str) -> str:
        stem = fold_text(word)
        if len(stem) >= _MIN_STEMMED_LENGTH:
            stem = "".join(c for c in unicodedata.normalize("NFD", stem) if not unicodedata.combining(c))
        for replacements in self._suffixes:
            suffix = next(filter(stem.endswith, replacements), None)
            if suffix and len(stem) >= _MIN_STEMMED_LENGTH:
                stem = stem.removesuffix(suffix) + replacements[suffix]
        return stem


class PhraseTable[Payload]:
    """Maps sequences of terms to lists of payloads."""

    def __init__(self) -> None:
        self._payloads: dict[tuple[Term, ...], list[Payload]] = {}
        """Has an empty list for each proper prefix."""

    def add_phrase(self, terms: Sequence[Term], payload: Payload) -> None:
        for stop in range(1, len(terms)):
            self._payloads.setdefault(tuple(terms[:stop]), [])
        self._payloads.setdefault(tuple(terms), []).append(payload)

    def iter_matches(self, terms: Sequence[Term]) -> Iterator[tuple[int, int, list[Payload]]]:
        """Yield (start, stop, payloads) for each run of `terms` that is a phrase."""
        for start in range(len(terms)):
            for stop in range(start + 1, len(terms) + 1):
                payloads = self._payloads.get(tuple(terms[start:stop]))
                if payloads is None:
                    break
                if payloads:
                    yield start, stop, payloads
