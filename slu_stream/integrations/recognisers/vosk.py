"""Adapter for the JSON of Vosk's `PartialResult`, `Result` and `FinalResult`, and of vosk-server."""

from collections.abc import Iterator

from slu_protocol import Hypothesis
from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget
from slu_stream.integrations.recognisers.events import EventReader
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent


class Vosk[Target: AnyTarget](Adapter[Target]):
    """Adapter for Vosk. A result ends the turn. Detecting duplicates needs the timestamps of
    `SetWords(True)`.
    """

    def _parse_event(self, event: object) -> Iterator[RecognitionEvent]:
        message = EventReader.from_event(event, "Vosk")
        if message.has_field("partial"):
            yield PartialSegment([Hypothesis(message.get_required("partial", str))])
            return
        message.require_any_field("partial", "text", "alternatives")
        entries = message.get_children("alternatives") if message.has_field("alternatives") else [message]
        # Vosk's `confidence` is a log-likelihood in the hundreds, so it is passed as the score.
        nbest = [
            Hypothesis(entry.get_required("text", str), entry.get_optional("confidence", float))
            for entry in entries
        ]
        words = entries[0].get_children("result") if entries else []
        yield FinalSegment(
            nbest,
            tuple((word.get_optional("word", str), word.get_optional("end", float)) for word in words)
            or None,
        )
