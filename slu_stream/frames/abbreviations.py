"""Extends slot spans over the abbreviations that a corpus's annotators include in them: "7pm.".

A period is no token, and the tagger cannot distinguish "7pm" from "7 pm" unless a slot is requested.
"""

from collections.abc import Collection, Iterable, Mapping
from itertools import takewhile, zip_longest

from slu_stream.frames.labels import Label, LabelledSpan


def extend_over_abbreviations(
    text: str, spans: list[LabelledSpan], labels: list[Label], abbreviations: Mapping[str, Collection[str]]
) -> None:
    """Extend `spans` in place over their slot's `abbreviations`, and over the period that follows one.

    An abbreviation outside a span is added only if it is joined to the span and has no label.
    """
    for span, next_span in zip_longest(spans, spans[1:]):
        words = abbreviations.get(labels[span.label_index].slot or "")
        if not words:
            continue
        if next_span and next_span.start == span.end and labels[next_span.label_index].concept is None:
            joined_word = _take_letters(text[span.end : next_span.end])
            if joined_word.lower() in words:
                span.end += len(joined_word)
        if text.startswith(".", span.end) and get_last_word(text[span.start : span.end]) in words:
            span.end += 1


def get_last_word(text: str) -> str:
    """Return the letters at the end of `text`, in lower case."""
    return _take_letters(reversed(text))[::-1].lower()


def _take_letters(characters: Iterable[str]) -> str:
    return "".join(takewhile(str.isalpha, characters))
