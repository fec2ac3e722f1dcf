"""Detection of sampled sentences that Home Assistant would segment differently from their labels."""

from collections.abc import Iterable

from slu_protocol import Slot


class NameIndex:
    """Finds longer names around a slot. The longest match wins: a name "Desk Lamp" is not an area and a
    class.
    """

    def __init__(self, names: Iterable[str], spaced: bool) -> None:
        self._separator = " " if spaced else ""
        self._names = {self._pad_text(name) for name in names}
        self._superstring_cache: dict[str, list[str]] = {}

    def is_inside_longer_name(self, slot: Slot, text: str) -> bool:
        """Return whether the span of `slot` in `text` lies inside an occurrence of a longer name."""
        slot_text, start = self._pad_text(slot.text or ""), slot.start or 0
        if slot_text not in self._superstring_cache:
            self._superstring_cache[slot_text] = [
                name for name in self._names if slot_text in name and slot_text != name
            ]
        padded_text = self._pad_text(text)
        return any(
            start >= (offset := name.index(slot_text)) and padded_text.startswith(name, start - offset)
            for name in self._superstring_cache[slot_text]
        )

    def _pad_text(self, text: str) -> str:
        """Lower-case `text` and pad it with separators, so that substring tests respect word boundaries."""
        return f"{self._separator}{text.lower()}{self._separator}"


def has_literal_boundary_word(wildcard: Slot, literal_words: set[str]) -> bool:
    """Return whether the first or last word of `wildcard` is one of its template's `literal_words`.

    Literal text takes precedence over a wildcard: in "who is [in] {zone}", no zone begins with "in".
    """
    words = (wildcard.text or "").lower().split()
    return not literal_words.isdisjoint(words[:1] + words[-1:])
