"""The next-best frames of a result, from the runners-up and from decodings without the intents found so
far.
"""

from collections.abc import Callable, Iterator

from slu_protocol import Frame, Result
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.constraints import DISALLOWED, LOW_CONFIDENCE
from slu_stream.frames.spans import copy_frame

type OtherIntentGenerator = Callable[[set[str | None]], Candidate]
"""Returns the best candidate without these intents, and adds to them those that it decoded."""

_DOUBTS = (None, LOW_CONFIDENCE, "ambiguous_intent", "unsupported_intent")
"""The violations after which "did you mean…" is a fair question."""


def list_alternatives(
    result: Result, ranked: list[Candidate], generate_other_intent: OtherIntentGenerator, count: int
) -> list[Frame]:
    """Return up to `count` frames of intents that `result` lacks. `ranked` starts with its candidate.

    A turn that was split into clauses, or is a near miss, has none.
    """
    winner = ranked[0]
    if "clause_split" in winner.generators or winner.violation not in (*_DOUBTS, DISALLOWED):
        return []
    alternatives: list[Frame] = []
    listed_intents = {frame.intent for frame in result.frames}
    max_confidence = 1 - max((frame.confidence or 0.0 for frame in result.frames), default=0.0)
    for candidate in _iter_candidates(ranked, generate_other_intent, listed_intents):
        for frame in candidate.result.frames if candidate.violation in _DOUBTS else ():
            if frame.intent not in listed_intents:
                listed_intents.add(frame.intent)
                alternative = _copy_into_text(frame, candidate.result.text, result.text)
                alternative.confidence = max_confidence = round(
                    min(frame.confidence or 0.0, max_confidence), 4
                )
                alternatives.append(alternative)
        if len(alternatives) >= count:
            break
    return alternatives[:count]


def _iter_candidates(
    ranked: list[Candidate], generate_other_intent: OtherIntentGenerator, listed_intents: set[str | None]
) -> Iterator[Candidate]:
    yield from (candidate for candidate in ranked if not candidate.features.contradicts_templates)
    excluded_intents, excluded_count = set(listed_intents), -1
    while len(excluded_intents) > excluded_count:
        excluded_count = len(excluded_intents)
        yield generate_other_intent(excluded_intents)


def _copy_into_text(frame: Frame, frame_text: str, result_text: str) -> Frame:
    """Copy `frame`, which may come from another path, with offsets that refer to `result_text`."""
    frame = copy_frame(frame)
    for slot in frame.slots if frame_text != result_text else ():
        if slot.text is not None:
            start = result_text.find(slot.text)
            slot.start, slot.end = (start, start + len(slot.text)) if start >= 0 else (None, None)
    return frame
