"""Reads parts of a text separately, and joins their candidates.

A part is read from a copy of the text in which the other words are spaces, so all offsets agree.
"""

from collections.abc import Iterable

import msgspec

from slu_protocol import Frame, Result
from slu_stream.candidates.candidate import Candidate, Features
from slu_stream.candidates.rewriting import restore_text

_MINIMISED_FEATURES = ("bias", "intent_log_odds", "joint_log_odds")
"""When parts are joined. Every other feature is summed."""


def blank_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Return `text` with spaces for the characters of `spans`."""
    characters = list(text)
    for start, end in spans:
        characters[start:end] = " " * (end - start)
    return "".join(characters)


def join_parts(text: str, parts: list[Candidate]) -> Candidate:
    """Return one candidate with the frames of `parts`, which are of disjoint words of `text`, in order."""
    features = Features()
    for name in Features.__struct_fields__:
        values = [
            getattr(part.features, name)
            for part in parts
            if part.result.frames or name not in _MINIMISED_FEATURES
        ]
        setattr(features, name, min(values, default=1.0) if name in _MINIMISED_FEATURES else sum(values))
    frames: list[Frame] = []
    for frame in (frame for part in parts for frame in part.result.frames):
        if frame.slots or all(frame.intent != other.intent for other in frames):  # a repetition adds nothing
            frames.append(frame)
    content_word_count = sum(part.content_word_count for part in parts)
    features.unmatched_share = features.unmatched_words / max(content_word_count, 1)
    features.further_frames = len(frames) - 1
    result = Result(text, frames, [segment for part in parts for segment in part.result.segments])
    restore_text(result, text)
    return msgspec.structs.replace(
        parts[0],
        generators=tuple(name for part in parts for name in part.generators),
        result=result,
        features=features,
        unmatched_spans=[span for part in parts for span in part.unmatched_spans],
        content_word_count=content_word_count,
        is_strict=True,
        violation=next((part.violation for part in parts if part.violation), None),
    )
