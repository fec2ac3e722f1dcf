"""Adapter for the messages of AssemblyAI's streaming API, version 3."""

from collections.abc import Iterable

from slu_protocol import Hypothesis
from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget, RecogniserError
from slu_stream.integrations.recognisers.events import EventReader
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent


class AssemblyAI[Target: AnyTarget](Adapter[Target]):
    """Adapter for AssemblyAI. The first `end_of_turn` ends the turn; its formatted copy is a duplicate."""

    def _parse_event(self, event: object) -> Iterable[RecognitionEvent]:
        message = EventReader.from_event(event, "AssemblyAI")
        if message.has_field("error"):
            raise RecogniserError(f"AssemblyAI failed: {message.get_raw('error')}")
        match message.get_required("type", str):
            case "Turn":
                return [_parse_turn_message(message)]
            case "Begin" | "Termination":
                return self._reset_stream()
        return []


def _parse_turn_message(turn: EventReader) -> RecognitionEvent:
    """Convert a `Turn` message to a partial or final segment, keyed by `turn_order`."""
    transcript, segment_key = turn.get_required("transcript", str), turn.get_required("turn_order", int)
    if turn.get_optional("end_of_turn", bool) and transcript:
        return FinalSegment([Hypothesis(transcript)], segment_key)
    # `transcript` has only the finalised words, so it lags `words` by one word.
    nbest = [
        Hypothesis(
            " ".join(word.get_required("text", str) for word in turn.get_children("words")) or transcript
        )
    ]
    return (
        FinalSegment(nbest, segment_key)
        if turn.get_optional("end_of_turn", bool)
        else PartialSegment(nbest, segment_key)
    )
