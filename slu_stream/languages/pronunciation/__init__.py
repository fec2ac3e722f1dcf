"""Each language's letter-to-sound rules and phone confusions. Any other language is compared by letters."""

from importlib import import_module

from slu_stream.languages.pronunciation.record import Pronunciation

_LANGUAGE_CODES = ("en", "es", "fr", "zh")
"""The languages that have a module in this package, which defines `PRONUNCIATION`."""


def get_pronunciation(language_code: str) -> Pronunciation:
    """Return the data for a base code such as "en"."""
    if language_code not in _LANGUAGE_CODES:
        return Pronunciation()
    pronunciation: Pronunciation = import_module(f"{__name__}.{language_code}").PRONUNCIATION
    return pronunciation
