"""Adapter for the events of the browser's Web Speech API, serialised as JSON.

docs/integrations/recognisers.md has the script that sends them.
"""

from collections.abc import Iterable

from slu_protocol import Hypothesis
from slu_stream.integrations.recognisers.adapter import Adapter, AnyTarget, RecogniserError
from slu_stream.integrations.recognisers.events import EventReader, concatenate_results, parse_alternatives
from slu_stream.integrations.recognisers.turns import FinalSegment, PartialSegment, RecognitionEvent

_IGNORED_ERRORS = "no-speech", "aborted"


class WebSpeech[Target: AnyTarget](Adapter[Target]):
    """Adapter for Web Speech. `isFinal` or `end` ends the turn. Each event has every result since `start`."""

    _processed_finals: tuple[list[Hypothesis], ...] = ()

    def _parse_event(self, event: object) -> Iterable[RecognitionEvent]:
        message = EventReader.from_event(event, "Web Speech")
        match "result" if message.has_field("results") else message.get_required("type", str):
            case "result":
                return self._parse_results(message)
            case "start" | "end":
                return self._reset_stream()
            case "error" if message.get_raw("error") not in _IGNORED_ERRORS:
                raise RecogniserError(f"Web Speech failed: {message.get_raw('error')}")
        return []

    def _parse_results(self, message: EventReader) -> list[RecognitionEvent]:
        """Return the finals not yet processed, followed by the interim results as one partial."""
        results = message.get_children("results")
        if not message.has_field("results"):
            raise message.build_error("is missing", "results")
        finals = tuple(
            parse_alternatives(result) for result in results if result.get_required("is_final", bool)
        )
        interim_nbest = concatenate_results(
            result for result in results if not result.get_required("is_final", bool)
        )
        # Finals are immutable, so a missing or changed one means a restart that sent no `start` event.
        events = (
            [] if finals[: len(self._processed_finals)] == self._processed_finals else self._reset_stream()
        )
        events += [FinalSegment(nbest) for nbest in finals[len(self._processed_finals) :]]
        self._processed_finals = finals
        return [*events, PartialSegment(interim_nbest)]

    def _reset_stream(self) -> list[RecognitionEvent]:
        self._processed_finals = ()
        return super()._reset_stream()
