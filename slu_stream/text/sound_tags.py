"""Sound tags: a recogniser's annotations of non-speech, such as `[noise]`, `<unk>` and `(door closes)`."""

import re
from collections.abc import Iterator

# Round brackets with a digit are speech: "(415) 555-0199".
_SOUND_TAG = re.compile(
    r"[\[［【][^][［］【】]{1,60}[]］】]|<[^<>\s][^<>]{0,59}>|[(（][^()（）\d]{1,60}[)）]|\*[^*\d]{1,60}\*|♪"
)
search_tag_opening = re.compile(r"[\[<(*［【（♪]").search
"""The faster test on a short text. On an n-best list, `may_have_sound_tag` is."""


def may_have_sound_tag(text: str) -> bool:
    """A fast test that is false for nearly all text without a tag."""
    if text.isascii():
        return "[" in text or "(" in text or "<" in text or "*" in text
    return search_tag_opening(text) is not None


def iter_sound_tag_spans(text: str) -> Iterator[tuple[int, int]]:
    return map(re.Match.span, _SOUND_TAG.finditer(text))


def mask_sound_tags(text: str) -> str:
    """Return `text` with spaces for its tags, so that offsets stay valid."""
    return _SOUND_TAG.sub(lambda tag: " " * len(tag[0]), text) if may_have_sound_tag(text) else text


def remove_sound_tags(text: str) -> str:
    """Return `text` without its tags, each with the whitespace before it."""
    return re.sub(rf"\s*(?:{_SOUND_TAG.pattern})", "", text).strip() if search_tag_opening(text) else text


def remove_brackets(name: str) -> str:
    """Return a lexicon name such as "lamp (left)" as it is spoken, so that no part of it reads as a tag."""
    return (
        " ".join(re.sub(r"[][<>()*［］【】（）♪]", " ", name).split()) if may_have_sound_tag(name) else name
    )
