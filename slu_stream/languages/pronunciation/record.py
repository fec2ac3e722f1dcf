"""The record that holds a language's pronunciation data.

A phone is one character. Besides IPA symbols, English has `A I O W Y` for the diphthongs of "day", "die",
"go", "now" and "boy"; `T` for a final stop that speakers often elide; and `K` for a "ch" that may be /k/.
"""

from typing import NamedTuple

VOWEL_PHONES = "aeiouyæɑɔəɚɛɪʌøãẽõAIOWY"


class Pronunciation(NamedTuple):
    """Every default suits a language whose letters stand for its phones."""

    rules: str = ""
    """Letter-to-sound rules, separated by whitespace, of the form `left<letters>right=phones`.

    The contexts are regular expressions, in which `#` is a word boundary, `V` a vowel letter and `C` a
    consonant letter. At each position the first matching rule applies. A letter without one is its own phone.
    """
    respellings: dict[str, str] = {}
    """A regular spelling of each abbreviation and of each frequent irregular word."""
    letter_names: dict[str, str] = {}
    """The phones of each letter's name."""
    substitution_costs: dict[float, str] = {
        0.4: "pb td kg fv sz mn ei ou iy ck cs kq vw",
    }
    """For each cost, the pairs of phones that have it, separated by whitespace. An unlisted pair costs 1."""
    gap_costs: dict[float, str] = {0.3: "h"}
    """For each cost, the phones whose insertion or deletion has it instead of the default."""
    plural_suffixes: tuple[str, ...] = ()
    inflection_suffixes: tuple[str, ...] = ()
    """The endings that distinguish the forms of a verb."""


def parse_pairs(text: str) -> dict[str, str]:
    """Return the mapping of the whitespace-separated `key=value` pairs in `text`."""
    return {key: value for key, _, value in (pair.partition("=") for pair in text.split())}
