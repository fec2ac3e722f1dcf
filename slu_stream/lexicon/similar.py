"""Phonetic search of a lexicon: finds the entry that misrecognised text refers to, and rejects distant or
ambiguous matches.
"""

import re
from array import array
from bisect import bisect_left
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Indel

from slu_protocol import Value
from slu_stream.lexicon.phonetics import PhoneticEncoder

_NEIGHBOURS_PER_SIDE = 12
_MAX_CANDIDATES = 4
_MAX_QUERY_CHARACTERS = 200
_DIGITS = re.compile(r"(?<![^ ])-\d+|\d+(?:[.,:]\d+)*")

# An error is the normalised edit distance between the phonetic forms of the query and of a name.
_MAX_ERROR = 0.17
_MAX_WORD_ERROR = 0.26
_MAX_SYLLABIC_ERROR = 0.27
_LEXICON_BIGRAM_PENALTY = 0.05
"""Added to the error if the query has a character bigram that the name lacks and another name has."""
_MIN_ERROR_MARGIN = 0.04
"""By how much the best name's error must be below that of any name with another value."""

# A distance is the normalised edit distance between coarse forms. In an alphabetic language the error is at
# least twice the distance, so a more distant name can neither win nor make the winner ambiguous. A large
# lexicon has many such names.
_MAX_ALPHABETIC_DISTANCE = (_MAX_ERROR + _MIN_ERROR_MARGIN) / 2
_MAX_SYLLABIC_DISTANCE = 0.25


class PhoneticMatch(NamedTuple):
    """A lexicon value, and the similarity of its name to the query, from 0 to 0.99."""

    value: Value
    similarity: float


class _SortedIndex:
    """Coarse phonetic forms in lexicographic order, each with the index of its name."""

    def __init__(self, coarse_forms: list[str]) -> None:
        self._name_indices = array("i", sorted(range(len(coarse_forms)), key=coarse_forms.__getitem__))
        self._coarse_forms = [coarse_forms[index] for index in self._name_indices]

    def find_nearest(self, query: str, max_distance: float) -> dict[int, float]:
        """Return the distances, by name index, of the nearest forms among the neighbours of `query` in sort
        order.
        """
        insertion_index = bisect_left(self._coarse_forms, query)
        first = max(0, insertion_index - _NEIGHBOURS_PER_SIDE)
        neighbours = self._coarse_forms[first : insertion_index + _NEIGHBOURS_PER_SIDE]
        nearest = process.extract(
            query,
            neighbours,
            scorer=Indel.normalized_distance,
            score_cutoff=max_distance,
            limit=_MAX_CANDIDATES,
        )
        return {self._name_indices[first + offset]: distance for _, distance, offset in nearest}


class PhoneticIndex:
    """Names sorted by their coarse phonetic form, and again by that form reversed.

    A name with one misrecognised span keeps its prefix or its suffix, so it is near the query in one of the
    two orders, however many names there are.
    """

    def __init__(self, names: list[str], values: list[Value], encoder: PhoneticEncoder) -> None:
        self._names, self._values, self._encoder = names, values, encoder
        coarse_forms = [encoder.to_coarse_form(encoder.encode_text(name)) for name in names]
        self._forward_index = _SortedIndex(coarse_forms)
        self._reverse_index = _SortedIndex([form[::-1] for form in coarse_forms])
        self._character_bigrams = (
            {bigram for name in names for bigram in _extract_character_bigrams(name)}
            if encoder.syllabic
            else set()
        )

    def find_match(self, text: str) -> PhoneticMatch | None:
        """Return the value that `text` most probably names, or None if none is close and unambiguous."""
        if len(text) > _MAX_QUERY_CHARACTERS or not (query_sounds := self._encoder.encode_text(text)):
            return None
        ranked = sorted(
            (self._compute_error(query_sounds, text, self._names[index]), index)
            for index in self._retrieve_candidates(query_sounds)
        )
        if not ranked:
            return None
        error, best_index = ranked[0]
        value = self._values[best_index]
        if any(
            other_error < error + _MIN_ERROR_MARGIN and self._values[index] != value
            for other_error, index in ranked[1:]
        ):
            return None
        if not self._is_misrecognition(query_sounds, text, self._names[best_index], error):
            return None
        return PhoneticMatch(value, min(1 - error, 0.99))

    def _retrieve_candidates(self, query_sounds: list[str]) -> list[int]:
        """Return the indices of the names with the nearest coarse forms."""
        coarse_form = self._encoder.to_coarse_form(query_sounds)
        max_distance = _MAX_SYLLABIC_DISTANCE if self._encoder.syllabic else _MAX_ALPHABETIC_DISTANCE
        distances = self._forward_index.find_nearest(coarse_form, max_distance)
        distances |= self._reverse_index.find_nearest(coarse_form[::-1], max_distance)
        return sorted(distances, key=distances.__getitem__)[:_MAX_CANDIDATES]

    def _compute_error(self, query_sounds: list[str], text: str, name: str) -> float:
        error = self._compute_phonetic_error(query_sounds, self._encoder.encode_text(name))
        # Among homophones, prefer the name that shares more characters with the text.
        return error + 0.1 * Indel.normalized_distance(text, name) if self._encoder.syllabic else error

    def _compute_phonetic_error(self, query_sounds: list[str], name_sounds: list[str]) -> float:
        """Return the normalised edit distance, in which a confusable sound costs half."""
        separator = " " if self._encoder.syllabic else ""
        query_form, name_form = separator.join(query_sounds), separator.join(name_sounds)
        coarse_query = self._encoder.to_coarse_form(query_sounds)
        coarse_name = self._encoder.to_coarse_form(name_sounds)
        edit_count = Indel.distance(query_form, name_form) + Indel.distance(coarse_query, coarse_name)
        return edit_count / max(len(query_form) + len(name_form), 1)

    def _is_misrecognition(self, query_sounds: list[str], text: str, name: str, error: float) -> bool:
        """Return whether `text` is a misrecognition of `name`, and not a different name that resembles it."""
        name_sounds = self._encoder.encode_text(name)
        if _DIGITS.findall(text) != _DIGITS.findall(name):
            return False
        if "".join(query_sounds) == "".join(name_sounds):
            return True
        query_numbers = self._encoder.find_number_words(text)
        name_numbers = self._encoder.find_number_words(name)
        if query_numbers and name_numbers and query_numbers != name_numbers:
            return False
        if not self._encoder.syllabic:
            return error <= _MAX_ERROR and self._is_each_word_close(query_sounds, name_sounds)
        if len(query_sounds) == len(name_sounds) and not all(
            map(self._encoder.are_syllables_similar, query_sounds, name_sounds)
        ):
            return False  # 南 is not 东, however long the rest of the name
        # A character bigram that occurs in other names was probably recognised correctly.
        has_lexicon_bigram = not self._character_bigrams.isdisjoint(
            _extract_character_bigrams(text) - _extract_character_bigrams(name)
        )
        return error + _LEXICON_BIGRAM_PENALTY * has_lexicon_bigram <= _MAX_SYLLABIC_ERROR

    def _is_each_word_close(self, query_sounds: list[str], name_sounds: list[str]) -> bool:
        """Compare word by word, since a long name's total error would hide "unlock" for "lock"."""
        if len(query_sounds) != len(name_sounds):
            query_sounds, name_sounds = ["".join(query_sounds)], ["".join(name_sounds)]
            if Indel.distance(query_sounds[0], name_sounds[0]) > 1:
                return False
        return all(
            query_word[0] == name_word[0]
            and self._compute_phonetic_error([query_word], [name_word]) <= _MAX_WORD_ERROR
            for query_word, name_word in zip(query_sounds, name_sounds)
        )


def _extract_character_bigrams(name: str) -> set[str]:
    return {name[index : index + 2] for index in range(len(name) - 1)}
