"""Adapter for Azure Speech: accepts the SDK's events and results, and the service's JSON messages."""

from collections.abc import Iterable

from slu_protocol import Hypothesis
from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget, RecogniserError
from slu_stream.integrations.recognisers.events import EventReader
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent

# The JavaScript SDK replaces each status name with its index in this list.
_STATUS_NAMES = ["Success", "NoMatch", "InitialSilenceTimeout", "BabbleTimeout", "Error", "EndOfDictation"]
_NO_SPEECH_STATUSES = "NoMatch", "InitialSilenceTimeout", "BabbleTimeout"


class Azure[Target: AnyTarget](Adapter[Target]):
    """Adapter for Azure Speech. A `recognized` event or the end of the session ends the turn."""

    def _parse_event(self, event: object) -> Iterable[RecognitionEvent]:
        message = EventReader.from_event(event, "Azure")
        if message.has_field("result"):
            return self._parse_sdk_result(message.get_child("result"))
        if message.has_field("reason"):
            return self._parse_sdk_result(message)
        if message.has_field("session_id") and not message.has_field("offset"):
            return self._reset_stream()
        return self._parse_service_message(message)

    def _parse_sdk_result(self, result: EventReader) -> Iterable[RecognitionEvent]:
        """Parse an SDK result. A cancellation ends the stream, or raises `RecogniserError` if it has error
        details.
        """
        if not result.has_field("cancellation_details"):
            return self._parse_service_message(
                EventReader.from_event(result.get_required("json", str) or "{}", "Azure")
            )
        details = result.get_child("cancellation_details")
        if error_details := details.get_optional("error_details", str):
            raise RecogniserError(f"Azure failed: {error_details}")
        return self._reset_stream()

    def _parse_service_message(self, message: EventReader) -> Iterable[RecognitionEvent]:
        """Parse the service's JSON: a hypothesis is a partial segment, and a phrase is a final one."""
        message.require_any_field("recognition_status", "text", "offset", "context")
        if not self._accepts_channel(message.get_optional("channel", int)):
            return []
        if not message.has_field("recognition_status"):
            return (
                [PartialSegment([Hypothesis(message.get_required("text", str))])]
                if message.has_field("text")
                else []
            )
        status = _get_status_name(message)
        if status == "EndOfDictation":
            return self._reset_stream()
        if status != "Success" and status not in _NO_SPEECH_STATUSES:
            raise RecogniserError(f"Azure failed: {status}")
        time_span = message.get_optional("offset", int), message.get_optional("duration", int)
        return [
            FinalSegment(
                _parse_nbest(message),
                None if None in time_span else (message.get_optional("id", str), time_span),
            )
        ]


def _get_status_name(message: EventReader) -> object:
    """Return `RecognitionStatus`, with a numeric code converted to its name."""
    status = message.get_raw("recognition_status")
    return _STATUS_NAMES[status] if isinstance(status, int) and 0 <= status < len(_STATUS_NAMES) else status


def _parse_nbest(phrase: EventReader) -> list[Hypothesis]:
    """Return the n-best list of `phrase`, preferring `Display`: like partials, it has digits, unlike
    `Lexical`.

    Confidences are omitted: Azure's 1-best is the first entry, which often does not have the highest.
    """
    texts = [
        alternative.get_optional("display", str) or alternative.get_optional("lexical", str)
        for alternative in phrase.get_children("n_best")
    ]
    return [Hypothesis(text or "") for text in texts or [phrase.get_optional("display_text", str)]]
