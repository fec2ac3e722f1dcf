"""Pipecat integration: a frame processor that decodes transcription frames and emits result frames.

Pipecat decides the turn boundaries. Each turn gives at most one final result.
"""

import asyncio
from dataclasses import dataclass, field
from enum import Enum, auto

from slu_protocol import Result
from slu_stream.context import ContextChange
from slu_stream.errors import InputError
from slu_stream.extras import require_extra
from slu_stream.model import Model

with require_extra("pipecat"):
    from pipecat.frames import frames
    from pipecat.processors.frame_processor import FrameDirection, FrameProcessor


@dataclass
class SluResultFrame(frames.DataFrame):
    """The result of the user's turn: final if `final` is true, and otherwise partial."""

    result: Result
    final: bool


@dataclass
class SluContextFrame(frames.DataFrame):
    """Merges `context` into the dialogue context. It may be pushed upstream or downstream."""

    context: ContextChange
    interruptible: bool = field(default=False, init=False)


class _SpeakerState(Enum):
    """The user's state in the current turn, according to Pipecat's started and stopped frames."""

    NOT_STARTED = auto()  # Transcriptions can arrive in this state: they often trigger the start of the turn.
    SPEAKING = auto()
    STOPPED = auto()


@dataclass
class _TurnState:
    """The state that determines when the current turn ends."""

    speaker_state: _SpeakerState = _SpeakerState.NOT_STARTED
    has_transcription: bool = False
    is_segment_open: bool = False
    is_transcription_complete: bool = False
    """A transcription was `finalized`, or the stop frame came from a downstream processor."""
    has_rejected_input: bool = False
    """The stream raised `InputError` for a transcription of this turn."""

    @property
    def can_end(self) -> bool:
        """Whether the user has stopped, and the turn has transcriptions and no open segment."""
        return (
            self.speaker_state is _SpeakerState.STOPPED
            and self.has_transcription
            and not self.is_segment_open
        )


class SluProcessor(FrameProcessor):
    """Decodes the user's turns, and forwards every frame. Insert it between the recogniser and the user
    aggregator.

    Each result is pushed downstream as a `SluResultFrame`, and passed to the `on_result` event handlers.
    `wait_seconds` is the timeout for the last transcription after the user stops, and for a turn to start
    after a transcription.
    """

    def __init__(self, model: Model, *, wait_seconds: float = 1.0, name: str | None = None) -> None:
        # Direct mode bypasses the queue, where a stop frame would overtake the turn's transcriptions, and an
        # interruption would drop them.
        super().__init__(name=name, enable_direct_mode=True)
        self._register_event_handler("on_result")
        self._stream = model.stream()
        self._wait_seconds = wait_seconds
        self._turn_timeout_task: asyncio.Task[None] | None = None
        self._is_user_muted = False
        self._turn = _TurnState()

    def set_context(self, context: ContextChange) -> None:
        """Merge `context` into the dialogue context, as `Stream.set_context` does."""
        self._stream.set_context(context)

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        """Update the turn from `frame`, then forward it. An `InputError` becomes an `ErrorFrame`."""
        await super().process_frame(frame, direction)
        try:
            await self._update_turn_state(frame, direction)
        except InputError as error:
            await self.push_error(f"slu-stream: {error}", exception=error)
        await self.push_frame(frame, direction)

    async def cleanup(self) -> None:
        """Cancel the timeout task: a pipeline that is cancelled during startup may send no `CancelFrame`."""
        if self._turn_timeout_task is not None:
            await self.cancel_task(self._turn_timeout_task)
        await super().cleanup()  # type: ignore[no-untyped-call]

    async def _update_turn_state(self, frame: frames.Frame, direction: FrameDirection) -> None:
        match frame:
            case frames.InterimTranscriptionFrame() if not self._is_user_muted:
                await self._decode_transcription(frame.text, closes_segment=False)
            case frames.TranscriptionFrame() if not self._is_user_muted:
                await self._decode_transcription(frame.text, closes_segment=True, is_last=frame.finalized)
            case frames.UserStartedSpeakingFrame():
                if self._turn.can_end:
                    await self._end_turn()
                self._turn.speaker_state = _SpeakerState.SPEAKING
                self._cancel_turn_timeout()
            case frames.UserStoppedSpeakingFrame():
                self._turn.speaker_state = _SpeakerState.STOPPED
                # A downstream sender has already received the transcriptions. A stop frame from an
                # upstream sender may have overtaken them.
                self._turn.is_transcription_complete |= direction is FrameDirection.UPSTREAM
                await self._end_turn_or_start_timeout()
            case frames.UserMuteStartedFrame() | frames.UserMuteStoppedFrame():
                self._is_user_muted = isinstance(frame, frames.UserMuteStartedFrame)
            case SluContextFrame():
                self.set_context(frame.context)
            case frames.EndFrame():
                await self._end_turn()
            case frames.CancelFrame():
                self._reset_turn()

    async def _decode_transcription(self, text: str, closes_segment: bool, is_last: bool = False) -> None:
        """Decode `text` and publish the partial result. `is_last` is the frame's `finalized` flag."""
        turn = self._turn
        if not text.strip() and not turn.is_segment_open:
            return  # Recognisers send empty transcriptions during silence.
        turn.has_transcription, turn.is_segment_open = True, not closes_segment
        turn.is_transcription_complete = is_last or (
            turn.is_transcription_complete and turn.speaker_state is _SpeakerState.STOPPED
        )
        try:
            result = self._stream.commit(text) if closes_segment else self._stream.update(text)
        except InputError:
            turn.has_rejected_input = True
            raise
        else:
            await self._publish_result(result, final=False)
        finally:
            await self._end_turn_or_start_timeout()

    async def _end_turn_or_start_timeout(self) -> None:
        """End the turn if it is complete. Otherwise restart the timeout, unless the user is speaking."""
        self._cancel_turn_timeout()
        if self._turn.can_end and self._turn.is_transcription_complete:
            await self._end_turn()
        elif self._turn.speaker_state is not _SpeakerState.SPEAKING:
            self._turn_timeout_task = self.create_task(self._end_turn_after_timeout())

    async def _end_turn_after_timeout(self) -> None:
        await asyncio.sleep(self._wait_seconds)
        self._turn_timeout_task = None
        await self._end_turn()

    async def _end_turn(self) -> None:
        """Publish the final result, if the turn has one, and reset the turn.

        Transcriptions that started no turn are dropped, as Pipecat drops those before a wake phrase.
        """
        if not self._turn.has_transcription or self._turn.speaker_state is _SpeakerState.NOT_STARTED:
            self._reset_turn()
            return
        result = self._stream.finish()
        if self._turn.has_rejected_input:
            # The rejected text may have negated the rest.
            result.frames, result.segments, result.confidence = [], [], 0.0
        self._reset_turn()
        await self._publish_result(result, final=True)

    def _reset_turn(self) -> None:
        self._cancel_turn_timeout()
        self._stream.cancel()
        self._turn = _TurnState()

    def _cancel_turn_timeout(self) -> None:
        if self._turn_timeout_task is not None:
            self._turn_timeout_task.cancel()
            self._turn_timeout_task = None

    async def _publish_result(self, result: Result, final: bool) -> None:
        frame = SluResultFrame(result, final)
        frame.interruptible = not final  # An interruption must not drop a completed command.
        await self.push_frame(frame)
        await self._call_event_handler("on_result", frame)
