"""The tokeniser that training and decoding share. Token offsets count code points of the raw text."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

from slu_stream.errors import InputError
from slu_stream.jit.arrays import IntArray, KeyArray, RecordArray
from slu_stream.jit.boxes import Box, box_content
from slu_stream.jit.decorators import as_int, compile_for, jit_kernel
from slu_stream.languages import get_language
from slu_stream.text.alphabet import SOUND_TAG_FLAG, CharacterTable, build_character_table
from slu_stream.text.keys import EMPTY_KEY, combine_hash, hash_phrase
from slu_stream.text.segmenter import load_segmenter, mark_word_continuations
from slu_stream.text.sound_tags import iter_sound_tag_spans, may_have_sound_tag, search_tag_opening
from slu_stream.text.tokens import TOKEN, scan_tokens

Unit = Literal["word", "char"]
Tokens = tuple[list[int], list[int], list[int]]
"""Parallel lists of the tokens' keys, start offsets and end offsets."""


class TokenisedPhrases(NamedTuple):
    """Tokenised texts: text n has the word keys `words[starts[n] : starts[n + 1]]`, and the phrase key
    `keys[n]`.
    """

    keys: KeyArray
    words: KeyArray
    starts: IntArray

    def to_tuples(self) -> list[tuple[int, ...]]:
        """Return the word keys of each text."""
        words = self.words.tolist()
        return [tuple(words[start:stop]) for start, stop in pairwise(self.starts.tolist())]


class Tokeniser:
    """Splits text into words or characters, ignoring case, width, punctuation and sound tags.

    Each ideograph is a token in any language, unless a word segmenter joins it to others. In a language that
    is written without spaces, a run of Latin letters stays one token.
    """

    def __init__(self, language: str, unit: Unit | None = None, simplify_chinese: bool = True) -> None:
        simplify_chinese = simplify_chinese and get_language(language).code == "zh"
        self.spaced = get_language(language).spaced
        self.unit: Unit = unit or ("word" if self.spaced else "char")
        self.character_table = box_content(
            build_character_table(self.spaced and self.unit == "char", simplify_chinese)
        )
        self._tokenise_kernel = compile_for(_tokenise_text, self.character_table, b"")
        self._phrase_key_kernel = compile_for(_compute_phrase_key, self.character_table, b"")
        self._tokenise_phrases_kernel = compile_for(
            _tokenise_phrases, self.character_table, b"", np.empty(0, np.int64)
        )
        self._segmenter = (
            None if self.spaced or self.unit == "char" else load_segmenter(get_language(language).code)
        )

    def encode_texts(self, texts: Sequence[str], has_sound_tags: bool = True) -> bytes:
        """Return the concatenated texts in UTF-32, with word continuations and sound tags flagged.

        The first code point is a byte order mark, which callers must skip.
        """
        joined = "".join(texts)
        try:
            encoded = joined.encode("utf-32")
        except UnicodeEncodeError:
            raise InputError("the text holds a lone surrogate, which is not valid Unicode") from None
        if self._segmenter:
            encoded = mark_word_continuations(encoded, texts, self._segmenter)
        return _flag_sound_tags(encoded, texts) if has_sound_tags and may_have_sound_tag(joined) else encoded

    def encode_text(self, text: str) -> bytes:
        """Like `encode_texts` for one text, with a fast path for a text that needs no flag and no check."""
        if text.isascii() and not (self._segmenter or search_tag_opening(text)):
            return text.encode("utf-32")
        return self.encode_texts([text])

    def scan_text(self, text: str) -> RecordArray:
        """Return the `TOKEN` records of `text`."""
        return _scan_text(self.character_table, self.encode_text(text))

    def tokenise_text(self, text: str) -> Tokens:
        return self._tokenise_kernel(self.character_table, self.encode_text(text))

    def find_token_spans(self, text: str) -> list[tuple[int, int]]:
        _, starts, ends = self.tokenise_text(text)
        return list(zip(starts, ends))

    def compute_phrase_key(self, text: str) -> int:
        """Return the key that `tokenise_phrases` gives `text`, without the cost of returning arrays."""
        return self._phrase_key_kernel(self.character_table, self.encode_texts([text], has_sound_tags=False))

    def tokenise_phrases(self, texts: Sequence[str]) -> TokenisedPhrases:
        """Tokenise many texts in one kernel call. Texts with the same tokens get the same phrase key.

        These are names and not speech, so brackets in them are only punctuation.
        """
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        return self._tokenise_phrases_kernel(
            self.character_table, self.encode_texts(texts, has_sound_tags=False), lengths
        )


def _flag_sound_tags(encoded: bytes, texts: Sequence[str]) -> bytes:
    chars, offset = np.frombuffer(encoded, np.uint32).copy(), 1
    for text in texts:
        for start, end in iter_sound_tag_spans(text):
            chars[offset + start : offset + end] |= SOUND_TAG_FLAG
        offset += len(text)
    return chars.tobytes()


@jit_kernel
def _scan_text(character_table: Box[CharacterTable], encoded: bytes) -> RecordArray:
    chars = np.frombuffer(encoded, np.uint32)[1:].copy()
    tokens = np.zeros(len(chars), TOKEN)
    zero = as_int(0)
    return tokens[: scan_tokens(character_table.content, chars, zero, len(chars), tokens, zero, zero)]


@jit_kernel
def _tokenise_text(character_table: Box[CharacterTable], encoded: bytes) -> Tokens:
    tokens = _scan_text(character_table, encoded)
    return [token.key for token in tokens], [token.start for token in tokens], [token.end for token in tokens]


@jit_kernel
def _compute_phrase_key(character_table: Box[CharacterTable], encoded: bytes) -> int:
    key = EMPTY_KEY
    for token in _scan_text(character_table, encoded):
        key = combine_hash(key, token.key)
    return key


@jit_kernel
def _tokenise_phrases(
    character_table: Box[CharacterTable], encoded: bytes, lengths: KeyArray
) -> TokenisedPhrases:
    chars = np.frombuffer(encoded, np.uint32)[1:].copy()
    keys, words = np.empty(len(lengths), np.int64), np.empty(len(chars), np.int64)
    starts = np.zeros(len(lengths) + 1, np.int32)
    start = zero = as_int(0)
    for text_index, length in enumerate(lengths):
        tokens, first_word = np.empty(length, TOKEN), starts[text_index]
        token_count = scan_tokens(character_table.content, chars, start, start + length, tokens, zero, zero)
        for token_index in range(token_count):
            words[first_word + token_index] = tokens[token_index].key
        keys[text_index] = hash_phrase(words[first_word : first_word + token_count])
        starts[text_index + 1] = first_word + token_count
        start += length
    return TokenisedPhrases(keys, words[: starts[-1]], starts)
