"""The registry of language-specific data. Any other language trains with the defaults of `Language`."""

from importlib import import_module

from slu_stream.languages.language import Language

LANGUAGE_CODES = ("en", "es", "fr", "zh")
"""The languages that have a module in this package, which defines `LANGUAGE`."""

_CODE_ALIASES = {"cmn": "zh", "yue": "zh"}
_UNSPACED_CODES = ("ja", "th", "lo", "km", "my")


def get_language(code: str) -> Language:
    """Return the data for a language tag such as "en" or "zh-CN". The region is ignored."""
    base_code = code.replace("_", "-").partition("-")[0].lower()
    base_code = _CODE_ALIASES.get(base_code, base_code)
    if base_code not in LANGUAGE_CODES:
        return Language(base_code, spaced=base_code not in _UNSPACED_CODES)
    language: Language = import_module(f"slu_stream.languages.{base_code}").LANGUAGE
    return language
