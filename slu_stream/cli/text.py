"""Escape user text for display on a terminal."""

_CONTROL_CODES = (*range(0x20), *range(0x7F, 0xA0))
_CONTROL_ESCAPES = {code: repr(chr(code))[1:-1] for code in _CONTROL_CODES}


def escape_control_characters(text: str) -> str:
    """Return `text` as one line, escaping control characters so that a terminal does not interpret them."""
    return text.translate(_CONTROL_ESCAPES)
