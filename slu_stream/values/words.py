"""The words of a sentence with their offsets: the units by which a value's span grows and shrinks."""

import re
from typing import NamedTuple

from slu_stream.values.tokens import IDEOGRAPHS, normalise_word

# A number keeps its sign, its leading decimal separator and its inner separators: "-18", ".5", "6:35", "3/4".
_WORD = re.compile(
    rf"(?:(?<![^\s($€£¥{IDEOGRAPHS}])[-−－–](?=[$€£¥]?\.?\d))?[$€£¥]?(?:(?<![^\s($€£¥−－-])[.,])?\d+(?:[.,:：/]\d+)*"
    rf"|[{IDEOGRAPHS}]|(?:[^\W\d_{IDEOGRAPHS}]|[\u0300-\u036f])+|[$€£¥￥₹¢°℃%％@&+]"
)


class Word(NamedTuple):
    text: str
    """Normalised as a value token is."""
    start: int
    end: int


def find_words(text: str) -> list[Word]:
    words = (Word(normalise_word(match[0]), *match.span()) for match in _WORD.finditer(text))
    return [word for word in words if word.text]  # a lone combining mark is empty once normalised
