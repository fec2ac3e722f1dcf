"""Adapter for the messages of Deepgram's `/v1/listen` endpoint, and of Flux on `/v2/listen`."""

from collections.abc import Iterator

from slu_protocol import Hypothesis
from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget, RecogniserError
from slu_stream.integrations.recognisers.events import EventReader, parse_alternatives
from slu_stream.integrations.recognisers.turns import (
    ControlSignal,
    FinalSegment,
    PartialSegment,
    RecognitionEvent,
)


class Deepgram[Target: AnyTarget](Adapter[Target]):
    """Adapter for Deepgram.

    `is_final` closes a segment. `speech_final`, `UtteranceEnd` or Flux's `EndOfTurn` ends the turn.
    """

    _last_speech_start_seconds = 0.0
    """The start time of the latest result that had a non-empty transcript."""

    def _parse_event(self, event: object) -> Iterator[RecognitionEvent]:
        if event is None:  # Deepgram's SDK gives None for a message type that it does not support.
            return
        message = EventReader.from_event(event, "Deepgram")
        match message.get_required("type", str):
            case "Results" if self._accepts_channel(_get_channel_index(message, "channel_index")):
                yield self._parse_results(message)
            case "UtteranceEnd" if self._accepts_channel(_get_channel_index(message, "channel")):
                # It can follow `speech_final` so late that the next turn has started. In that case
                # `last_word_end` precedes that turn, or is -1.
                last_word_end = message.get_optional("last_word_end", float)
                if last_word_end is None or last_word_end > self._last_speech_start_seconds:
                    yield ControlSignal.PAUSE
            case "TurnInfo":
                nbest = [Hypothesis(message.get_required("transcript", str))]
                segment_key = message.get_optional("request_id", str), message.get_required("turn_index", int)
                yield (
                    FinalSegment(nbest, segment_key)
                    if message.get_required("event", str) == "EndOfTurn"
                    else PartialSegment(nbest, segment_key)
                )
            case "Error":
                raise RecogniserError(f"Deepgram failed: {message.get_raw('description')}")

    def _parse_results(self, message: EventReader) -> RecognitionEvent:
        """Convert a `Results` message to a segment. A final is keyed by request ID, start and duration."""
        nbest = parse_alternatives(message.get_child("channel"))
        start, duration = message.get_optional("start", float), message.get_optional("duration", float)
        request_id = (
            message.get_child("metadata").get_optional("request_id", str)
            if message.has_field("metadata")
            else None
        )
        is_final = message.get_optional("is_final", bool)
        ends_turn = message.get_optional("speech_final", bool)
        if nbest and nbest[0].text:
            self._last_speech_start_seconds = start or 0.0
        if is_final or ends_turn:
            return FinalSegment(
                nbest, None if start is None else (request_id, start, duration), bool(ends_turn)
            )
        return PartialSegment(nbest)


def _get_channel_index(message: EventReader, field_name: str) -> int | None:
    """Return the channel index from `field_name`, whose value is [channel index, channel count]."""
    match message.get_sequence(field_name):
        case [int(index), *_]:
            return index
    return None
