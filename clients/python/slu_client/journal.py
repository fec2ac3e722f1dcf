"""The journal of recently sent messages, which are resent after a reconnection.

The same worker needs only the open turn. A new worker first needs the history: recent closed turns, each
preceded by the context under which it was sent.
"""

import time
from collections import deque
from collections.abc import Iterator
from typing import Any, NamedTuple

from slu_client.context_snapshot import ContextSnapshot
from slu_protocol import ContextMessage, PartialMessage, SegmentMessage, encode_message

MAX_HISTORY_TURNS = 32
MAX_HISTORY_SECONDS = 120.0


class OutgoingMessage(NamedTuple):
    """A client message and its encoding. `message` is None for the speech of a closed turn."""

    message: Any
    payload: bytes | str


class _ClosedTurn(NamedTuple):
    """The payloads that reproduce a closed turn, and its context. `close_time` is monotonic."""

    close_time: float
    context: ContextSnapshot
    payloads: list[bytes | str]
    had_final: bool


class Journal:
    """The acknowledged context, recent closed turns, and the open turn's segments and latest partial."""

    def __init__(self) -> None:
        self._context = ContextSnapshot()
        self._closed_turns: deque[_ClosedTurn] = deque(maxlen=MAX_HISTORY_TURNS)
        self._open_turn_number: int | None = None
        self._segment_payloads: list[bytes | str] = []
        self._partial_payload: bytes | str | None = None

    def record_context(self, message: ContextMessage) -> None:
        self._context = self._context.merge_message(message)

    def record_speech(self, message: PartialMessage | SegmentMessage, payload: bytes | str) -> None:
        if message.turn != self._open_turn_number:
            self._clear_open_turn()
            self._open_turn_number = message.turn
        if isinstance(message, SegmentMessage):
            self._segment_payloads.append(payload)
            self._partial_payload = None
        else:
            self._partial_payload = payload

    def roll_back(self, turn: int, index: int) -> None:
        """After a server error, discard all that the server did not accept: it expects `turn`, `index`."""
        if turn != self._open_turn_number:
            self._clear_open_turn()
        elif index < len(self._segment_payloads):
            del self._segment_payloads[index:]
            self._partial_payload = None

    def record_turn_end(self, turn: int, had_final: bool, request: OutgoingMessage | None) -> None:
        """Close `turn`. `request` is this client's message that ended it; None if another party did."""
        if turn == self._open_turn_number or request:
            if request and getattr(request.message, "nbest", None) is not None:
                self._partial_payload = None
            speech_payloads = (
                list(self.iter_open_turn_payloads()) if had_final and turn == self._open_turn_number else []
            )
            end_payload = (
                request.payload
                if request
                else encode_message({"type": "final" if had_final else "cancel", "turn": turn})
            )
            self._closed_turns.append(
                _ClosedTurn(time.monotonic(), self._context, [*speech_payloads, end_payload], had_final)
            )
            self._clear_open_turn()
        if had_final:
            self._context = self._context.expire_turn_context()

    def iter_history(self) -> Iterator[OutgoingMessage]:
        """Yield the recent closed turns, each preceded by its context, and then the current context."""
        sent_context = ContextSnapshot()
        for turn in self._closed_turns:
            if turn.close_time > time.monotonic() - MAX_HISTORY_SECONDS:
                yield from _encode_context_diff(turn.context, sent_context)
                yield from (OutgoingMessage(None, payload) for payload in turn.payloads)
                sent_context = turn.context.expire_turn_context() if turn.had_final else turn.context
        yield from _encode_context_diff(self._context, sent_context)

    def iter_open_turn_payloads(self) -> Iterator[bytes | str]:
        yield from self._segment_payloads
        if self._partial_payload is not None:
            yield self._partial_payload

    def _clear_open_turn(self) -> None:
        self._open_turn_number, self._segment_payloads, self._partial_payload = None, [], None


def _encode_context_diff(
    context: ContextSnapshot, sent_context: ContextSnapshot
) -> Iterator[OutgoingMessage]:
    """Encode the messages that change the server's context from `sent_context` to `context`."""
    return (
        OutgoingMessage(message, encode_message(message))
        for message in context.iter_diff_messages(sent_context)
    )
