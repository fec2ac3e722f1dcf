"""LiveKit Agents integration: decodes an agent's speech events, and passes them on unchanged."""

import inspect
import logging
from collections.abc import AsyncGenerator, AsyncIterable, Callable

from slu_protocol import Result
from slu_stream.context import ContextChange
from slu_stream.errors import InputError
from slu_stream.extras import require_extra
from slu_stream.graph.hypotheses import MAX_HYPOTHESES
from slu_stream.model import Model

with require_extra("livekit"):
    from livekit.agents.stt import SpeechEvent, SpeechEventType

# Preflight transcripts are excluded: they repeat an interim transcript or, with some plugins, its last words.
_TRANSCRIPT_EVENT_TYPES = (SpeechEventType.INTERIM_TRANSCRIPT, SpeechEventType.FINAL_TRANSCRIPT)

logger = logging.getLogger(__name__)


class SluListener:
    """Decodes the turns of one session. Call `listen` in `Agent.stt_node`, and `finish` in
    `on_user_turn_completed`.

    The callback `on_partial`, synchronous or async, receives the turn's result after each transcript.
    """

    def __init__(self, model: Model, on_partial: Callable[[Result], object] | None = None) -> None:
        self._stream = model.stream()
        self._on_partial = on_partial
        self._committed_segments: list[list[str]] = []
        self._is_segment_open = False

    def set_context(self, context: ContextChange) -> None:
        """Merge `context` into the dialogue context, as `Stream.set_context` does."""
        self._stream.set_context(context)

    async def listen(self, events: AsyncIterable[SpeechEvent]) -> AsyncGenerator[SpeechEvent]:
        """Discard the open turn, then decode each transcript in `events`. Yield every event unchanged."""
        self._reset_turn([])  # LiveKit clears a turn by restarting the node.
        try:
            async for event in events:
                if event.type in _TRANSCRIPT_EVENT_TYPES and (result := self._decode_transcript(event)):
                    await self._notify_partial(result)
                yield event
        finally:
            if isinstance(events, AsyncGenerator):
                await events.aclose()  # The generator owns the recogniser's connection.

    def finish(self, transcript: str | None) -> Result:
        """End the turn that LiveKit completed with `transcript`, and return its final result.

        `transcript` selects the segments to decode, because LiveKit skips some turns without notifying the
        agent, and the recogniser may already have sent segments of the next turn. A turn that exceeds the
        input limits is logged, and its result has no frames and a confidence of 0.
        """
        turn_segments, later_segments = _split_segments(transcript or "", self._committed_segments)
        try:
            self._reset_turn(turn_segments)
            return self._stream.finish()
        except InputError as error:
            logger.warning("could not decode the turn, so its result has no frames: %s", error)
            # `finish` expires the turn context, and only a result that the pipeline built has `tags`.
            empty_result = self._stream.finish([])
            empty_result.text, empty_result.confidence = transcript or "", 0.0
            return empty_result
        finally:
            self._reset_turn(later_segments)

    def _decode_transcript(self, event: SpeechEvent) -> Result | None:
        """Pass a transcript event to the stream. Return the partial result, or None if it is skipped."""
        # Only the rank is used: depending on the plugin, `confidence` is a constant, the confidence of one
        # word, or the mean over the words.
        nbest = [alternative.text for alternative in event.alternatives[:MAX_HYPOTHESES]]
        has_words = bool(nbest and nbest[0].strip())
        if not has_words and not self._is_segment_open:
            return None
        closes_segment = event.type == SpeechEventType.FINAL_TRANSCRIPT
        try:
            result = self._stream.commit(nbest) if closes_segment else self._stream.update(nbest)
        except InputError as error:
            logger.warning("skipped a transcript and discarded the open turn: %s", error)
            self._reset_turn([])
            return None
        self._is_segment_open = not closes_segment
        if closes_segment and has_words:
            self._committed_segments.append(nbest)
        return result

    async def _notify_partial(self, result: Result) -> None:
        """Call `on_partial` with `result`, and log any exception that it raises."""
        try:
            if self._on_partial and inspect.isawaitable(return_value := self._on_partial(result)):
                await return_value
        except Exception:
            logger.exception("on_partial failed")  # Raising would end the agent's speech input.

    def _reset_turn(self, segments: list[list[str]]) -> None:
        """Cancel the open turn, and start a new one in which `segments` are already committed."""
        self._stream.cancel()
        for nbest in segments:
            self._stream.commit(nbest)
        self._committed_segments, self._is_segment_open = segments, False


def _split_segments(transcript: str, segments: list[list[str]]) -> tuple[list[list[str]], list[list[str]]]:
    """Return the segments that match `transcript`, and the segments after them.

    The match is the last contiguous run whose 1-best hypotheses concatenate to `transcript`. If there is
    none, return `transcript` as the only segment, and no later segments.
    """
    transcript_words = transcript.split()
    for start in reversed(range(len(segments))):
        words: list[str] = []
        for end in range(start, len(segments)):
            words += segments[end][0].split()
            if words == transcript_words:
                return segments[start : end + 1], segments[end + 1 :]
            if words != transcript_words[: len(words)]:
                break
    return [[transcript]], []
