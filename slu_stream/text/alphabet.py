"""Unicode normalisation tables: the class of each character, and the code points that it folds to.

Folding is NFKD plus case folding. It is applied to one character at a time, so offsets into the raw text stay
valid.
"""

import functools
import unicodedata
from typing import NamedTuple

import numpy as np

from slu_stream.jit.arrays import CharArray, IntArray, RecordArray
from slu_stream.jit.decorators import jit_inline
from slu_stream.text.chinese import load_simplification_table

SEPARATOR, LETTER, DIGIT, STANDALONE, COMBINING_MARK = range(5)
"""Character classes. A STANDALONE character is a token by itself; a COMBINING_MARK belongs to the preceding
character.
"""

CONTINUATION_FLAG = 1 << 30
"""Bit that a word segmenter sets on a code point that continues the preceding word."""

SOUND_TAG_FLAG = 1 << 29
"""Bit that is set on each code point of a sound tag, which makes it a separator."""

# Code points beyond the table are treated as ideographs: standalone, and folded to themselves.
_TABLE_SIZE = 0x20000
_UNSPACED_SCRIPTS = [
    (0x0E00, 0x0EFF),  # Thai, Lao
    (0x1000, 0x109F),  # Myanmar
    (0x1780, 0x17FF),  # Khmer
    (0x2E80, 0x312F),  # radicals, kana, bopomofo
    (0x31F0, 0x9FFF),  # ideographs
    (0xF900, 0xFAFF),  # compatibility ideographs
    (0xFF66, 0xFF9D),  # half-width kana
]
_SPOKEN_PUNCTUATION = "%&@#％＆＠＃"
_CLASS_BY_CATEGORY = {"L": LETTER, "N": DIGIT, "M": COMBINING_MARK, "S": STANDALONE}


class CharacterTable(NamedTuple):
    """Code point c has the class `classes[c]`, and folds to `folded[starts[c] : starts[c + 1]]`."""

    classes: RecordArray
    starts: IntArray
    folded: CharArray


@functools.cache
def build_character_table(split_letters: bool, simplify_chinese: bool = False) -> CharacterTable:
    """Build the character table. With `split_letters`, every letter and digit is a token by itself.

    With `simplify_chinese`, a traditional character folds to its simplified form.
    """
    characters = list(map(chr, range(1, _TABLE_SIZE)))
    categories = np.frombuffer("".join(map(unicodedata.category, characters)).encode(), np.uint8)[::2]
    classes = np.full(_TABLE_SIZE, SEPARATOR, np.uint8)
    for major_category, character_class in _CLASS_BY_CATEGORY.items():
        classes[1:][categories == ord(major_category)] = character_class
    for first, last in [(0, _TABLE_SIZE)] if split_letters else _UNSPACED_SCRIPTS:
        script = classes[first : last + 1]
        script[(script == LETTER) | (script == DIGIT)] = STANDALONE
    classes[[ord(sign) for sign in _SPOKEN_PUNCTUATION]] = STANDALONE
    classes[[ord(apostrophe) for apostrophe in "`´ʼ"]] = SEPARATOR

    # Fold all the characters in one call, delimited by NULs.
    folded_text = fold_text("\0\0" + "\0".join(characters) + "\0")
    if simplify_chinese:
        folded_text = folded_text.translate(load_simplification_table())
    folded_points = np.frombuffer(folded_text.encode("utf-32-le", "surrogatepass"), np.uint32)
    delimiter_indices = np.flatnonzero(folded_points == 0)
    starts = delimiter_indices - np.arange(len(delimiter_indices))
    return CharacterTable(classes, starts.astype(np.int32), folded_points[folded_points != 0])


def fold_text(text: str) -> str:
    """Return `text` case-folded and in NFKD."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", text).casefold())


@jit_inline
def get_character_class(classes: RecordArray, code_point: int) -> int:
    code_point &= ~CONTINUATION_FLAG
    if code_point < _TABLE_SIZE:
        return classes[code_point]  # type: ignore[no-any-return]
    return SEPARATOR if code_point & SOUND_TAG_FLAG else STANDALONE


@jit_inline
def get_folded_indices(table: CharacterTable, code_point: int) -> range:
    """Return one index, for `get_folded_character`, per code point that `code_point` folds to."""
    code_point &= ~CONTINUATION_FLAG
    start, stop = (
        (table.starts[code_point], table.starts[code_point + 1]) if code_point < _TABLE_SIZE else (0, 1)
    )
    return range(start, stop)


@jit_inline
def get_folded_character(table: CharacterTable, code_point: int, folded_index: int) -> int:
    code_point &= ~CONTINUATION_FLAG
    return table.folded[folded_index] if code_point < _TABLE_SIZE else code_point


@jit_inline
def write_folded_word(
    output: CharArray, table: CharacterTable, chars: CharArray, start: int, end: int
) -> int:
    """Write the folded form of `chars[start:end]` to `output`, truncated to fit. Return the number of code
    points written.
    """
    count = 0
    for char_index in range(start, end):
        for folded_index in get_folded_indices(table, chars[char_index]):
            if count < len(output):
                output[count], count = get_folded_character(table, chars[char_index], folded_index), count + 1
    return count
