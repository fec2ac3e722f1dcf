"""Adapter for the `StreamingRecognizeResponse` messages of Google Cloud Speech-to-Text, v1 and v2."""

from collections.abc import Iterator

from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget, RecogniserError
from slu_stream.integrations.recognisers.events import EventReader, concatenate_results, parse_alternatives
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent

_RESPONSE_FIELDS = "results", "error", "speech_event_type", "total_billed_time", "request_id", "metadata"


class Google[Target: AnyTarget](Adapter[Target]):
    """Adapter for Google. `is_final` ends the turn. Voice activity events do not: they precede the last
    words.
    """

    # Timestamps restart with each request, and many programs make one request per turn. This count is part
    # of the segment key, so a final is a duplicate only if every response since the original had a final.
    _non_final_response_count = 0

    def _parse_event(self, event: object) -> Iterator[RecognitionEvent]:
        response = EventReader.from_event(event, "Google")
        response.require_any_field(*_RESPONSE_FIELDS)
        if response.has_field("error") and (error := response.get_child("error")).get_raw("code"):
            raise RecogniserError(f"Google failed: {error.get_raw('message')}")
        all_results = response.get_children("results")
        results = [
            result
            for result in all_results
            if self._accepts_channel(result.get_optional("channel_tag", int) or None)
        ]
        finals = [self._parse_final(result) for result in results if result.get_optional("is_final", bool)]
        yield from finals
        if interim_results := [result for result in results if not result.get_optional("is_final", bool)]:
            yield PartialSegment(concatenate_results(interim_results))
        if not finals:
            self._non_final_response_count += 1

    def _parse_final(self, result: EventReader) -> FinalSegment:
        """Convert a final result to a segment. It has a key only if it has an end time and a hypothesis."""
        nbest = parse_alternatives(result)
        end_time = result.get_raw("result_end_time") or result.get_raw("result_end_offset")
        return FinalSegment(
            nbest,
            (self._non_final_response_count, str(end_time), nbest[0].text) if end_time and nbest else None,
        )
