"""Concatenation of text fragments into a sentence, with whitespace normalised."""

import re
import unicodedata

_WORD_OR_SPACE = re.compile(r"\S+|\s+")


class SentenceBuilder:
    """Joins fragments as written, so `light[s]` is one word, and collapses the whitespace between them.

    Unless `spaced`, a space next to an East Asian wide character is dropped.
    """

    def __init__(self, spaced: bool) -> None:
        self.text = ""
        self._spaced = spaced
        self._has_pending_space = False

    def append_fragment(self, fragment: str) -> None:
        """Append a non-empty `fragment` verbatim. One of only whitespace puts a space before the next."""
        if fragment.isspace():
            self._has_pending_space = bool(self.text)
            return
        if self._has_pending_space and (
            self._spaced or not (_is_wide(self.text[-1]) or _is_wide(fragment[0]))
        ):
            self.text += " "
        self.text += fragment
        self._has_pending_space = False

    def append_text(self, text: str) -> None:
        """Append `text`, collapsing its internal whitespace too."""
        for fragment in _WORD_OR_SPACE.findall(text):
            self.append_fragment(fragment)


def _is_wide(character: str) -> bool:
    return unicodedata.east_asian_width(character) in ("W", "F")
