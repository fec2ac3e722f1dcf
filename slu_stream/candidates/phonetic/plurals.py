"""The contexts in which a plural names one entry. Elsewhere it names a group: "all the fans"."""

from slu_stream.candidates.phonetic.index import TargetIndex
from slu_stream.candidates.phonetic.targets import Match, Target
from slu_stream.candidates.phonetic.words import Word

_LIST_RADIUS = 6
"""In words on each side of the head. It covers three modifiers with their articles and a conjunction."""


def find_plural_matches(
    indexes: list[TargetIndex], words: tuple[Word, ...], suffixes: tuple[str, ...]
) -> list[Match]:
    """Return the singular of each entry word whose plural follows a number, as in "two large lattes", or is
    the shared head of a list, as in "the back and garage doors".
    """
    matches = []
    for position, word in enumerate(words):
        stems = [word.spelling.removesuffix(suffix) for suffix in suffixes if word.spelling.endswith(suffix)]
        if not stems or word.is_protected or any(word.key in index.word_keys for index in indexes):
            continue
        for stem in stems:
            entries = [entry for index in indexes for entry in index.entries_by_word.get(stem, ())]
            if entries and (
                _is_shared_head(words, position, stem, entries)
                or (not word.is_carrier and _follows_number(indexes, words[:position], suffixes))
            ):
                singular = next(other for other in entries[0].words if other.spelling == stem)
                target = Target(singular.text, (singular,), (singular.key,), None)
                matches.append(Match(position, position + 1, target, 0.0))
    return matches


def _is_shared_head(words: tuple[Word, ...], position: int, stem: str, entries: list[Target]) -> bool:
    """Return whether the words around `position` have the modifiers of two of the `entries` with `stem`."""
    window = {word.key for word in words[max(position - _LIST_RADIUS, 0) : position + _LIST_RADIUS + 1]}
    modifier_sets = [{word.key for word in entry.words if word.spelling != stem} for entry in entries]
    present = [modifiers for modifiers in modifier_sets if modifiers and modifiers <= window]
    return any(not (first <= second or second <= first) for first in present for second in present)


def _follows_number(indexes: list[TargetIndex], prefix: tuple[Word, ...], suffixes: tuple[str, ...]) -> bool:
    """Return whether `prefix` ends with a numeral, and then only entry words or their plurals."""
    for word in reversed(prefix):
        if word.is_numeral:
            return True
        stems = [word.spelling, *map(word.spelling.removesuffix, suffixes)]
        if word.is_protected or not any(stem in index.entries_by_word for index in indexes for stem in stems):
            break
    return False
