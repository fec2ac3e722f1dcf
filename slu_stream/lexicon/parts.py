"""Splits lexicon names into prefix, middle and suffix, so that a shortened or altered name still matches part
of the gazetteer.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

FULL_NAME, NAME_PREFIX, NAME_MIDDLE, NAME_SUFFIX, PHONETIC_NAME = range(5)
GROUPS_PER_LEXICON = 5
"""Lexicon n has the gazetteer groups 5n + FULL_NAME, 5n + NAME_PREFIX, and so on."""

_MIN_AFFIX_COUNT = 3
"""How many names must share a prefix or suffix for it to be split off."""
_MAX_AFFIX_TOKENS = 4

NameKeys = tuple[int, ...]


class NamePart(NamedTuple):
    """Consecutive word keys of a name, and whether they are its prefix, middle or suffix."""

    keys: NameKeys
    kind: int


def split_names(names: Sequence[NameKeys], spaced: bool) -> Iterator[NamePart]:
    """Yield the parts of each name, splitting off the longest prefix and suffix that several names share: a
    town, say, and "hotel".

    In a `spaced` language, the prefix defaults to the first word. In any other, a single character is too
    ambiguous to be a part.
    """
    min_length = 1 if spaced else 2
    lengths = range(_MAX_AFFIX_TOKENS, min_length - 1, -1)
    prefix_counts = Counter(name[:length] for name in names for length in lengths if length < len(name))
    suffix_counts = Counter(name[-length:] for name in names for length in lengths if length < len(name))
    for name in names:
        suffix_length = next(
            (
                length
                for length in lengths
                if length < len(name) and suffix_counts[name[-length:]] >= _MIN_AFFIX_COUNT
            ),
            0,
        )
        stop = len(name) - suffix_length
        prefix_length = next(
            (
                length
                for length in lengths
                if length < stop and prefix_counts[name[:length]] >= _MIN_AFFIX_COUNT
            ),
            0,
        )
        if spaced and not prefix_length and stop > 1:
            prefix_length = 1
        for part, kind in (
            (name[:prefix_length], NAME_PREFIX),
            (name[prefix_length:stop], NAME_MIDDLE),
            (name[stop:], NAME_SUFFIX),
        ):
            if min_length <= len(part) < len(name):
                yield NamePart(part, kind)
