"""Lexicon entries."""

import msgspec

from slu_protocol import Value


class Entry(msgspec.Struct, gc=False, forbid_unknown_fields=True):
    """A canonical value and its surface forms (`say`)."""

    value: Value
    say: list[str]


def build_entry(value: Value, *synonyms: str) -> Entry:
    """Return an entry whose surface forms are `value`, with spaces for underscores, and `synonyms`."""
    return Entry(value, [format_value(value).replace("_", " "), *synonyms])


def format_value(value: Value) -> str:
    """Return `value` as text. A boolean is written as in JSON."""
    return str(value).lower() if isinstance(value, bool) else str(value)
