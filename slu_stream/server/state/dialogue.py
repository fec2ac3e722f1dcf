"""The state machine of one dialogue. It is independent of sockets and subscribers.

A message's turn is in one of three states:

    closed    below `next_turn`, and not open    a duplicate final is resent; all else is stale
    open      `open_turn`                        the message goes to the stream
    new       `next_turn` or higher              the open turn is superseded, and this one opens

Invariants: a rejected message changes no state, and the model changes only between turns.
"""

from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from typing import NamedTuple

import msgspec

from slu_protocol import (
    CancelledMessage,
    CancelMessage,
    ClientMessage,
    Context,
    ContextMessage,
    ContextSetMessage,
    ErrorCode,
    FinalMessage,
    PartialMessage,
    Result,
    SegmentMessage,
    SpeechMessage,
    Steps,
)
from slu_protocol.messages import WireNBest
from slu_stream.errors import InputError
from slu_stream.model import Model
from slu_stream.server.limits import MAX_EXPLAINED_BYTES, MAX_EXPLAINED_CHARACTERS, MAX_SEGMENTS
from slu_stream.server.state.context_snapshot import ContextSnapshot
from slu_stream.server.state.finals import FinalStore, TurnResult

# Searching a lexicon costs far less per byte than building it, or than decoding speech.
_LEXICON_SEARCH_COST_DIVISOR = 64


class MessageRejectedError(InputError):
    """A message is well formed, but invalid in the dialogue's current state."""

    def __init__(self, code: ErrorCode, message: str) -> None:
        super().__init__(message)
        self.code = code


class TurnTimeout:
    """An internal message: the open turn has had no speech for `Settings.turn_seconds`."""


class FirstTurn(NamedTuple):
    """The first turn that this worker has received for the dialogue. Any earlier ones went to another."""

    turn: int


class RepeatedFinal(NamedTuple):
    """A stored final, to be sent only to the client that repeated its `final` message."""

    turn_result: TurnResult


Event = FirstTurn | TurnResult | RepeatedFinal | CancelledMessage | ContextSetMessage


class DialogueState:
    """Applies a dialogue's messages to its `Stream`, and yields the resulting events."""

    def __init__(self, model: Model, final_store: FinalStore) -> None:
        self.next_turn = 1
        self.open_turn: int | None = None
        self.newest_model = model
        self.explanations_enabled = False
        self._model = model
        self._stream = model.stream()
        self._context_snapshot = ContextSnapshot()
        self._final_store = final_store
        self._segment_digests: list[bytes] = []
        self._committed_bytes = self._partial_bytes = self._committed_characters = 0
        self._partial_nbest: WireNBest = ""

    @property
    def base_cost_bytes(self) -> int:
        """The work that even an empty message may cause, in equivalent bytes of speech."""
        cost_divisor = _LEXICON_SEARCH_COST_DIVISOR if self._model is self.newest_model else 1
        speech_bytes = (self._committed_bytes + self._partial_bytes) * (1 + self._stream.alternatives)
        return speech_bytes + self._context_snapshot.lexicon_bytes // cost_divisor

    def get_next_index(self, turn: int | None) -> int:
        """Return the index that the next segment of `turn` must have."""
        return len(self._segment_digests) if turn == self.open_turn else 0

    def set_alternative_count(self, count: int) -> None:
        self._stream.alternatives = count

    def handle_message(self, message: ClientMessage | TurnTimeout, byte_count: int = 0) -> Iterator[Event]:
        """Apply `message` and yield its events, or raise `InputError`. `byte_count` is its encoded size."""
        if isinstance(message, TurnTimeout):
            if self.open_turn is not None:
                yield self._force_final(self.open_turn, "timeout")
        elif isinstance(message, ContextMessage):
            yield self._set_context(Context(**msgspec.structs.asdict(message)))
        elif message.turn < self.next_turn and message.turn != self.open_turn:
            yield self._repeat_final(message)
        elif isinstance(message, CancelMessage) or self._is_in_order(message):
            if self.open_turn is not None and message.turn != self.open_turn:
                yield self._supersede_turn(self.open_turn, message)
            is_first_turn = self.next_turn == 1
            event = self._apply_turn_message(message, byte_count)
            if is_first_turn:
                yield FirstTurn(message.turn)
            yield event

    def _set_context(self, change: Context) -> ContextSetMessage:
        self._switch_to_newest_model()
        self._stream.set_context(change)
        self._context_snapshot.merge_change(change)
        return ContextSetMessage()

    def _switch_to_newest_model(self) -> None:
        """Between turns, move the context to a stream of `newest_model`.

        If the new model rejects the context, the old one stays in use until the context changes.
        """
        model = self.newest_model
        if model is not self._model and self.open_turn is None:
            stream = model.stream(self._stream.alternatives)
            with suppress(InputError):
                stream.set_context(self._context_snapshot.build_context())
                self._model, self._stream = model, stream

    def _repeat_final(self, message: SpeechMessage | CancelMessage) -> RepeatedFinal:
        """Handle a message for a closed turn: return the stored final for a duplicate, else raise."""
        stored_final = self._final_store.get_final(message.turn)
        if (
            stored_final
            and isinstance(message, FinalMessage)
            and stored_final.digest == _hash_message(message)
        ):
            return RepeatedFinal(stored_final)
        raise MessageRejectedError(
            "stale_turn", f"turn {message.turn} is closed; the next turn is {self.next_turn}"
        )

    def _is_in_order(self, message: SpeechMessage) -> bool:
        """Return whether `message` has the expected segment index, or none.

        Return False for a late partial or a duplicate segment, whose words are already committed. Raise for
        any other index.
        """
        index, expected_index = message.index, self.get_next_index(message.turn)
        if index is None or index == expected_index:
            return True
        if index < expected_index and (
            isinstance(message, PartialMessage) or self._segment_digests[index] == _hash_message(message)
        ):
            return False
        raise MessageRejectedError(
            "bad_index", f"the next segment of turn {message.turn} is {expected_index}, not {index}"
        )

    def _supersede_turn(self, turn: int, message: SpeechMessage | CancelMessage) -> TurnResult:
        """End the open `turn` because `message` belongs to a later one."""
        if not isinstance(message, CancelMessage) and message.nbest is not None:
            self._model.parse(message.nbest)  # Raises for bad input, which must not end the open turn.
        return self._force_final(turn, "superseded")

    def _force_final(self, turn: int, reason: str) -> TurnResult:
        """End `turn` without a `final` message. `reason` is `timeout` or `superseded`."""
        try:
            steps = self._explain_turn() if self.explanations_enabled else None
            return TurnResult(turn, self._stream.finish(), final=True, reason=reason, steps=steps)
        finally:  # Close the turn even after an exception, or it would time out repeatedly.
            self._stream.cancel()
            self._context_snapshot.expire_turn_context()
            self._close_turn(turn)

    def _apply_turn_message(self, message: SpeechMessage | CancelMessage, byte_count: int) -> Event:
        """Apply a `partial`, `segment`, `final` or `cancel` message to the stream."""
        self._switch_to_newest_model()
        if isinstance(message, PartialMessage):
            return self._record_partial_result(
                message.turn, self._stream.update(message.nbest), message.nbest, byte_count
            )
        if isinstance(message, SegmentMessage):
            return self._record_partial_result(
                message.turn, self._commit_segment(message), committed_bytes=byte_count
            )
        if isinstance(message, FinalMessage):
            return self._finish_turn(message, byte_count)
        self._stream.cancel()
        self._close_turn(message.turn)
        return CancelledMessage(message.turn)

    def _commit_segment(self, message: SegmentMessage) -> Result:
        # Empty segments have no words, so the stream's limits would not bound their number.
        if message.index >= MAX_SEGMENTS:
            raise MessageRejectedError("limit", f"a turn has at most {MAX_SEGMENTS} segments")
        result = self._stream.commit(message.nbest)
        self._segment_digests.append(_hash_message(message))
        self._committed_characters += _get_max_hypothesis_length(message.nbest)
        return result

    def _finish_turn(self, message: FinalMessage, byte_count: int) -> TurnResult:
        steps = self._explain_final(message, byte_count) if self.explanations_enabled else None
        result = self._stream.finish(message.nbest)
        self._context_snapshot.expire_turn_context()
        self._close_turn(message.turn)
        return TurnResult(message.turn, result, final=True, digest=_hash_message(message), steps=steps)

    def _explain_final(self, message: FinalMessage, byte_count: int) -> Steps | None:
        """Explain the turn with its final n-best list, before `Stream.finish` resets the turn."""
        if message.nbest is not None:
            self._stream.update(message.nbest)
            self._partial_nbest, self._partial_bytes = message.nbest, byte_count
        return self._explain_turn()

    def _explain_turn(self) -> Steps | None:
        """Return the explanation of the open turn, or None if the turn exceeds the size limits for one."""
        if (
            self._committed_bytes + self._partial_bytes > MAX_EXPLAINED_BYTES
            or self._committed_characters + _get_max_hypothesis_length(self._partial_nbest)
            > MAX_EXPLAINED_CHARACTERS
        ):
            return None
        return self._stream.explain().without_result()

    def _record_partial_result(
        self,
        turn: int,
        result: Result,
        partial_nbest: WireNBest = "",
        partial_bytes: int = 0,
        committed_bytes: int = 0,
    ) -> TurnResult:
        """Mark `turn` as open, update its sizes, and return its partial result."""
        self._partial_nbest, self._partial_bytes = partial_nbest, partial_bytes
        self._committed_bytes += committed_bytes
        self.open_turn, self.next_turn = turn, turn + 1
        if self.explanations_enabled:
            return TurnResult(turn, result, False, steps=self._explain_turn())
        return TurnResult(turn, result, False)

    def _close_turn(self, turn: int) -> None:
        self.open_turn, self.next_turn = None, turn + 1
        self._segment_digests.clear()
        self._committed_bytes = self._partial_bytes = self._committed_characters = 0
        self._partial_nbest = ""


def _get_max_hypothesis_length(nbest: WireNBest) -> int:
    """Return the length in characters of the longest hypothesis."""
    if isinstance(nbest, str):
        return len(nbest)
    return max(
        (len(hypothesis if isinstance(hypothesis, str) else hypothesis.text) for hypothesis in nbest),
        default=0,
    )


def _hash_message(message: SpeechMessage) -> bytes:
    """Return a digest that detects a duplicate in either wire format, without retaining its words."""
    return blake2b(msgspec.msgpack.encode(message), digest_size=16).digest()
