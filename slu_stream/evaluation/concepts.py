"""Convert a labelled example or a result to its concept sequence, for the concept error rate."""

from collections.abc import Iterator

from slu_protocol import Frame, Result, Segment
from slu_stream.formats.domain import Example


def extract_concept_sequence(turn: Example | Result) -> list[str]:
    """Return the concepts in text order: segments, slots outside them, and the first intent for the gaps."""
    intent = turn.frames[0].intent if turn.frames else None
    concepts: list[str] = []
    for concept in _iter_concepts(turn.text, _collect_labelled_spans(turn.segments, turn.frames), intent):
        # A gap beside a segment of the same intent continues it.
        if concept is not None and not (concept == intent and concepts[-1:] == [intent]):
            concepts.append(concept)
    return concepts


def _collect_labelled_spans(segments: list[Segment], frames: list[Frame]) -> list[Segment]:
    """Return `segments` and each slot span that overlaps no span collected before it, sorted by start."""
    spans = list(segments)
    for slot in (slot for frame in frames for slot in frame.slots):
        if slot.start is None or slot.end is None:
            continue
        if not any(span.start < slot.end and slot.start < span.end for span in spans):
            spans.append(Segment(slot.name, slot.start, slot.end))
    return sorted(spans, key=lambda span: span.start)


def _iter_concepts(text: str, spans: list[Segment], gap_concept: str | None) -> Iterator[str | None]:
    """Yield each span's concept, and `gap_concept` for each gap around the spans that contains words."""
    offset = 0
    for span in spans:
        if _has_words(text[offset : span.start]):
            yield gap_concept
        yield span.concept
        offset = span.end
    if _has_words(text[offset:]):
        yield gap_concept


def _has_words(text: str) -> bool:
    return any(character.isalnum() for character in text)
