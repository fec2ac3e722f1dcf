"""Adapter for the `TranscriptEvent` messages of Amazon Transcribe streaming."""

from collections.abc import Iterator

from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget, RecogniserError
from slu_stream.integrations.recognisers.events import EventReader, parse_alternatives
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent


class AmazonTranscribe[Target: AnyTarget](Adapter[Target]):
    """Adapter for Amazon Transcribe. A result with `IsPartial` false ends the turn."""

    def _parse_event(self, event: object) -> Iterator[RecognitionEvent]:
        message = EventReader.from_event(event, "Amazon Transcribe")
        # The SDKs for JavaScript and for Python 3.12 wrap the event in these fields.
        for wrapper_field in "transcript_event", "value":
            if message.has_field(wrapper_field):
                message = message.get_child(wrapper_field)
        if message.has_field("message"):
            raise RecogniserError(f"Amazon Transcribe failed: {message.get_raw('message')}")
        for result in message.get_child("transcript").get_children("results"):
            if self._accepts_channel(result.get_optional("channel_id", str)):
                segment_type = PartialSegment if result.get_required("is_partial", bool) else FinalSegment
                yield segment_type(parse_alternatives(result), result.get_optional("result_id", str))
