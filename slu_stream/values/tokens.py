"""Tokenisation of text for value patterns: case, accents and punctuation are removed.

The pipeline's tokeniser returns hashed keys and keeps "6:35" as one token, whereas patterns need the
characters, and "6", ":" and "35" apart.
"""

import functools
import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping

from slu_stream.text.alphabet import fold_text
from slu_stream.text.chinese import load_simplification_table

SEPARATORS = frozenset(":.,/-")
"""Tokens when they occur between digits. A leading minus sign or decimal separator is a token too."""

IDEOGRAPHS = "\u3007\u3400-\u9fff"
LETTERS = rf"[{IDEOGRAPHS}]|[^\W\d_{IDEOGRAPHS}]+"
"""A regular expression for one ideograph or one run of other letters."""

_PUNCTUATION = r"""\s.,:;!?¿¡'’‘ʼ`"“”«»()\[\]。、‐–—\-"""
_BETWEEN_DIGITS = r"(?<=[0-9])[-:.,](?=[0-9])"
_LEADING_SIGN = rf"(?<![^\s($€£¥{IDEOGRAPHS}])-(?=[$€£¥]?\.?[0-9]| \.?[0-9])|(?<![^\s($€£¥-])[.,](?=[0-9])"
_TOKEN = re.compile(rf"[0-9]+|{LETTERS}|{_BETWEEN_DIGITS}|{_LEADING_SIGN}|[^{_PUNCTUATION}]")
_ACCENTS = re.compile("[\u0300-\u036f]")
_IDEOGRAPH = re.compile(f"[{IDEOGRAPHS}]")
# Folding alone would turn "10²" into "102", and "1½" into "11⁄2".
_BEFORE_FOLDING = str.maketrans(
    dict.fromkeys("²³¹⁰⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", "^")
    | dict.fromkeys("−–", "-")
    | {fraction: " " + unicodedata.normalize("NFKD", fraction).replace("⁄", "/") for fraction in "¼½¾⅓⅔⅛"}
)


def tokenise_value_text(text: str) -> list[str]:
    """Return the normalised tokens of `text`. A symbol such as "%" is a token."""
    return _TOKEN.findall(normalise_text(text))


def normalise_text(text: str) -> str:
    """Return `text` in lower case, without accents, and in simplified Chinese characters."""
    if text.isascii():
        return text.lower()
    if _IDEOGRAPH.search(text):
        text = text.translate(load_simplification_table())
    return _ACCENTS.sub("", fold_text(text.translate(_BEFORE_FOLDING)))


@functools.lru_cache(4096)
def normalise_word(word: str) -> str:
    return normalise_text(word)


def extract_words(text: str) -> list[str]:
    """Return the alphabetic words and ideographs of `text`, with their case and accents."""
    return re.findall(LETTERS, text)


def is_ascii_digits(token: str) -> bool:
    return token.isascii() and token.isdigit()


class PhraseTable[T]:
    """Finds the phrases of a mapping in a list of tokens, the longest first."""

    def __init__(
        self, value_by_phrase: Mapping[str, T], tokenise: Callable[[str], list[str]] = tokenise_value_text
    ) -> None:
        self._phrases_by_first_token: dict[str, list[tuple[list[str], T]]] = {}
        phrases = [(tokenise(phrase), value) for phrase, value in value_by_phrase.items()]
        for tokens, value in sorted(phrases, key=lambda phrase: -len(phrase[0])):
            self._phrases_by_first_token.setdefault(tokens[0], []).append((tokens, value))

    def match_at(self, tokens: list[str], start: int) -> tuple[int, T] | None:
        """Return the end index and the value of the phrase that starts at `tokens[start]`."""
        for phrase, value in (
            self._phrases_by_first_token.get(tokens[start], ()) if start < len(tokens) else ()
        ):
            if tokens[start : start + len(phrase)] == phrase:
                return start + len(phrase), value
        return None

    def iter_matches(self, tokens: list[str]) -> Iterator[tuple[int, int, T]]:
        """Yield the start index, end index and value of each phrase, from left to right and without
        overlap.
        """
        end = 0
        for start, token in enumerate(tokens):
            if (
                token in self._phrases_by_first_token
                and start >= end
                and (match := self.match_at(tokens, start))
            ):
                end, value = match
                yield start, end, value
