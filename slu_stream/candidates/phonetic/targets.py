"""Targets, which a run of words may be replaced by, and the limits on the cost of that."""

from typing import NamedTuple

from slu_protocol import Value
from slu_stream.candidates.phonetic.words import Word, WordReader

# The limits were set on misrecognised coffee orders, against the rate at which frequent English words and
# unlisted devices match an entry. A word of under seven phones admits no unrelated phone.
_LIMIT_PER_PHONE = 0.18
_MAX_WORD_LIMIT = 1.1
_MAX_CARRIER_LIMIT = 0.6
"""Lower, since carrier words select the intent, and no slot is evidence for them."""
_PHRASE_WORD_ALLOWANCE = 0.35
"""Added to the limit of each word of a phrase, for which the phrase's other words are evidence."""
_MAX_PHRASE_LIMIT = 1.8
_SIMILAR_PHONE_LIMIT = 0.4
"""Admits one similar phone: the limit of a numeral, and of a character in a language without spaces."""
_HOMOPHONE_LIMIT = 0.15
_ARTICLE_LIMIT = 0.7
"""Admits the loss of a short function word before a phrase's last word: "lot of" for "a lot of"."""


class Target(NamedTuple):
    """A carrier word, or a surface form of a lexicon entry."""

    text: str
    words: tuple[Word, ...]
    keys: tuple[int, ...]
    """Of the words."""
    value: Value | None
    """None for a carrier word."""

    def has_same_meaning(self, other: Target) -> bool:
        return self.keys == other.keys or (self.value is not None and self.value == other.value)


class Match(NamedTuple):
    """The words `start:stop` of a hypothesis match `target` at a phone edit distance of `cost`."""

    start: int
    stop: int
    target: Target
    cost: float


def build_target(text: str, value: Value | None, reader: WordReader) -> Target:
    words = reader.read_words(text)
    return Target(text, words, tuple(word.key for word in words), value)


def compute_cost_limits(target: Target, spaced: bool) -> tuple[list[float], float]:
    """Return the limit of each word of `target`, and that of their sum.

    With a limit on the sum alone, the rest of a long name would hide "oat" for "whole".
    """
    words = target.words
    if not spaced:
        character_count = sum(1 if word.text.isascii() else len(word.text) for word in words)
        total_limit = min(_SIMILAR_PHONE_LIMIT * (character_count // 2), _MAX_PHRASE_LIMIT)
        return [0.0 if word.is_numeral else _SIMILAR_PHONE_LIMIT for word in words], total_limit
    word_limits = []
    for index, word in enumerate(words):
        limit = min(_LIMIT_PER_PHONE * (len(word.phones) - 1), _MAX_WORD_LIMIT)
        if word.is_numeral:
            limit = _SIMILAR_PHONE_LIMIT
        elif word.is_negation or (word.is_letter and (index > 0 or not word.is_protected)):
            limit = _HOMOPHONE_LIMIT
        elif word.is_protected and index < len(words) - 1:
            limit = max(limit, _ARTICLE_LIMIT)
        elif len(words) > 1:
            limit += _PHRASE_WORD_ALLOWANCE
        word_limits.append(min(limit, _MAX_CARRIER_LIMIT) if target.value is None else limit)
    phone_count = sum(len(word.phones) for word in words)
    return word_limits, min(_LIMIT_PER_PHONE * (phone_count - 1), _MAX_PHRASE_LIMIT)
