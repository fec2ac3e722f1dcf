"""Chinese word segmentation for the `word` unit, with jieba (the `zh-words` extra)."""

import functools
import logging
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from slu_stream.errors import DataError
from slu_stream.extras import format_install_hint
from slu_stream.text.alphabet import CONTINUATION_FLAG

Segmenter = Callable[[str], Iterable[str]]


@functools.cache
def load_segmenter(language: str) -> Segmenter:
    """Return the word segmenter of `language`. Raise DataError if it has none or jieba is missing."""
    if language != "zh":
        raise DataError(f"there is no word segmenter for {language!r}: use the unit 'char'")
    try:
        import jieba
    except ImportError:
        raise DataError(format_install_hint("zh-words", "Chinese word segmentation")) from None
    logging.getLogger("jieba").setLevel(logging.WARNING)
    segmenter = jieba.Tokenizer()
    # Bypass jieba's initialisation, which would trust a cache file in the shared temporary directory.
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(segmenter.get_dict_file())
    segmenter.initialized = True
    segment_text: Segmenter = segmenter.cut
    return segment_text


def mark_word_continuations(encoded: bytes, texts: Sequence[str], segmenter: Segmenter) -> bytes:
    """Set `CONTINUATION_FLAG` on all but the first character of each word that contains no ASCII.

    `encoded` is the concatenation of `texts` in UTF-32, with a byte order mark.
    """
    chars = np.frombuffer(encoded, np.uint32).copy()
    offset = 1
    for text in texts:
        for word in segmenter(text):
            if not any(char.isascii() for char in word):
                chars[offset + 1 : offset + len(word)] |= CONTINUATION_FLAG
            offset += len(word)
    return chars.tobytes()
