"""The edit costs of phones, and the edit distance between two sequences of them."""

from typing import NamedTuple

import numpy as np

from slu_stream.jit.arrays import FloatArray
from slu_stream.jit.decorators import jit_inline, jit_kernel
from slu_stream.languages.pronunciation.record import VOWEL_PHONES, Pronunciation

# On the scale where substituting an unrelated phone costs 1. A vowel costs more than a consonant, since it
# adds a syllable: with these, no word's cost limit admits a prefix such as "un" or "de".
_CONSONANT_GAP_COST = 0.7
_VOWEL_GAP_COST = 0.9
REPEATED_PHONE_GAP_COST = 0.1
"""For a phone that ends one word and starts the next, which is spoken once."""

_OTHER_PHONE = 127
"""The table index of every phone code above ASCII."""
_IPA_SYMBOLS = "æɑɔəɚɛɪʌøãẽõʃʒʧʤθðŋɲ"
_FIRST_IPA_CODE = 8
_CODE_BY_IPA_SYMBOL = {ord(symbol): code for code, symbol in enumerate(_IPA_SYMBOLS, _FIRST_IPA_CODE)}


class PhoneCosts(NamedTuple):
    """Tables that are indexed by phone code."""

    substitutions: FloatArray
    gaps: FloatArray


def encode_phones(phones: str) -> str:
    """Return `phones` with unused ASCII control codes for the IPA symbols, which keeps the tables small."""
    return phones.translate(_CODE_BY_IPA_SYMBOL)


VOWEL_CODES = encode_phones(VOWEL_PHONES)


def build_phone_costs(pronunciation: Pronunciation) -> PhoneCosts:
    substitutions = np.ones((_OTHER_PHONE + 1, _OTHER_PHONE + 1), np.float32)
    for cost, pairs in pronunciation.substitution_costs.items():
        for pair in pairs.split():
            first, second = map(ord, encode_phones(pair))
            substitutions[first, second] = substitutions[second, first] = cost
    gaps = np.full(_OTHER_PHONE + 1, _CONSONANT_GAP_COST, np.float32)
    for cost, phones in [(_VOWEL_GAP_COST, VOWEL_PHONES), *pronunciation.gap_costs.items()]:
        gaps[list(map(ord, encode_phones(phones)))] = cost
    return PhoneCosts(substitutions, gaps)


@jit_inline
def get_substitution_cost(substitutions: FloatArray, phone: int, other_phone: int) -> float:
    if phone == other_phone:
        return 0.0
    return substitutions[min(phone, _OTHER_PHONE), min(other_phone, _OTHER_PHONE)]  # type: ignore[no-any-return]


@jit_inline
def get_gap_cost(gaps: FloatArray, phone: int, previous_phone: int) -> float:
    return REPEATED_PHONE_GAP_COST if phone == previous_phone else gaps[min(phone, _OTHER_PHONE)]


@jit_kernel
def compute_edit_distance(substitutions: FloatArray, gaps: FloatArray, first: bytes, second: bytes) -> float:
    """Return the distance between two sequences of phone codes in UTF-32, each after a byte order mark."""
    phones, other_phones = np.frombuffer(first, np.int32), np.frombuffer(second, np.int32)
    row = np.empty(len(other_phones), np.float64)
    row[0] = 0.0
    for column in range(1, len(row)):
        row[column] = row[column - 1] + get_gap_cost(gaps, other_phones[column], other_phones[column - 1])
    for index in range(1, len(phones)):
        deletion_cost = get_gap_cost(gaps, phones[index], phones[index - 1])
        diagonal = row[0]
        row[0] += deletion_cost
        for column in range(1, len(row)):
            substituted = diagonal + get_substitution_cost(substitutions, phones[index], other_phones[column])
            inserted = row[column - 1] + get_gap_cost(gaps, other_phones[column], other_phones[column - 1])
            diagonal = row[column]
            row[column] = min(substituted, min(inserted, diagonal + deletion_cost))
    return row[-1]  # type: ignore[no-any-return]
