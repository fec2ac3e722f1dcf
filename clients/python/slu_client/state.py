"""The client's protocol state machine, without I/O: it turns calls into payloads and payloads into state.

At most one request awaits a response at a time. The client numbers its messages from 1 on each connection, as
the server does, so that an error's `seq` identifies the rejected message.
"""

from collections.abc import Callable, Mapping
from typing import Any

from msgspec import UNSET
from msgspec.structs import asdict
from websockets.exceptions import ConnectionClosedOK

from slu_client.errors import ClientError, DisconnectedError, InvalidInputError, ServerError
from slu_client.inbox import Event, Inbox
from slu_client.journal import Journal, OutgoingMessage
from slu_client.numbering import Numbering
from slu_protocol import (
    IDLE_CLOSE_CODE,
    CancelledMessage,
    CancelMessage,
    ClientMessage,
    Context,
    ContextMessage,
    ContextSetMessage,
    ErrorMessage,
    FinalMessage,
    MessageError,
    MissedMessage,
    NBest,
    ReadyMessage,
    ResultMessage,
    decode_client_message,
    decode_server_message,
    encode_message,
)

ContextChange = Context | Mapping[str, Any]
MessageCallback = Callable[[ClientMessage | ResultMessage], None]

_EMPTY_CONTEXT = OutgoingMessage(ContextMessage(), encode_message(ContextMessage()))


class ClientState:
    """The state of one client of a dialogue, across reconnections.

    A call has three steps: build a payload, wait until `is_call_complete`, then `pop_call_result`. Partials
    and segments complete at once, because the server need not respond to them. A payload that cannot be sent
    may be discarded: `resume_session` returns everything that the next connection must carry.
    """

    def __init__(self, ready: ReadyMessage, stores_results: bool, after: int | None) -> None:
        self.ready = ready
        self.numbering = Numbering(ready)
        self.last_ended_turn = (ready.open_turn or ready.next_turn) - 1 if after is None else after
        self.reconnections = 0
        self.message_callbacks: list[MessageCallback] = []
        self._stores_results = stores_results
        self._inbox = Inbox()
        self._journal = Journal()
        self._restored_epoch = ready.epoch
        self._sent_count = self._resent_count = 0
        self._resent_context_seqs: list[int] = []
        self._pending_request: OutgoingMessage | None = None
        self._final: ResultMessage | None = None
        self._server_error: ServerError | None = None
        self._is_closed = False
        self._close_error: Exception | None = None

    def prepare_partial(self, nbest: NBest) -> bytes | str:
        return self._prepare_journalled_speech("partial", nbest)

    def prepare_segment(self, nbest: NBest) -> bytes | str:
        payload = self._prepare_journalled_speech("segment", nbest)
        self.numbering.record_segment(self._sent_count)
        return payload

    def prepare_final(self, nbest: NBest | None) -> bytes | str:
        return self._register_request(self._prepare_speech("final", nbest))

    def prepare_cancel(self) -> bytes | str:
        self._server_error = None  # Cancelling discards the errors of a failed turn.
        return self._register_request(
            self._prepare_message({"type": "cancel", "turn": self.numbering.turn_to_cancel})
        )

    def prepare_context(self, context: ContextChange) -> bytes | str:
        keys = asdict(context) if isinstance(context, Context) else context
        set_keys = {key: value for key, value in keys.items() if value is not UNSET}
        return self._register_request(self._prepare_message({**set_keys, "type": "context"}))

    def is_call_complete(self) -> bool:
        return self._pending_request is None or self._is_closed

    def pop_call_result(self) -> ResultMessage | None:
        """Raise any error received since the last call, or return the final that this call requested."""
        final, self._final = self._final, None
        if self._server_error:
            self._server_error.final = final
        self._raise_server_error()
        if self._pending_request and self._is_closed:
            raise self.build_closed_error()
        return final

    def has_event(self) -> bool:
        """Return whether `pop_event` can be called: an event is queued, or the client is closed."""
        return bool(self._inbox) or self._is_closed

    def pop_event(self) -> Event | None:
        """Return the oldest unread event, or None once the connection has closed normally."""
        if self._inbox:
            return self._inbox.pop_event()
        if self._close_error and not _is_normal_closure(self._close_error):
            raise self.build_closed_error()
        return None

    def require_subscription(self) -> None:
        if not self._stores_results:
            raise ClientError("cannot receive results on a connection with results='none'")

    def handle_payload(self, payload: bytes | str) -> None:
        """Apply a server message. Results of turns that have already ended are not queued again."""
        match message := decode_server_message(payload):
            case ResultMessage(final=False) if message.turn > self.last_ended_turn:
                self.numbering.handle_partial(message.turn)
                self._store_event(message)
            case ResultMessage(final=True) | CancelledMessage():
                self._handle_turn_end(message)
            case MissedMessage() if message.last > self.last_ended_turn:
                self._store_event(MissedMessage(max(message.first, self.last_ended_turn + 1), message.last))
                self.last_ended_turn = message.last
            case ContextSetMessage():
                self._handle_context_set()
            case ErrorMessage():
                self._handle_error(message)

    def resume_session(self, ready: ReadyMessage) -> list[bytes | str]:
        """Continue on a new connection; return the payloads that it must send before any other."""
        self.ready = ready
        self.reconnections += 1
        self.numbering.handle_reconnect(ready)
        # The acknowledgement of the empty context shows that a new worker has processed the whole history.
        history = (
            [*self._journal.iter_history(), _EMPTY_CONTEXT] if ready.epoch != self._restored_epoch else []
        )
        self._resent_context_seqs = [
            seq for seq, outgoing in enumerate(history, 1) if outgoing.message is not None
        ]
        payloads = [outgoing.payload for outgoing in history] + list(self._journal.iter_open_turn_payloads())
        if self._pending_request:
            payloads.append(self._pending_request.payload)
        self._sent_count = self._resent_count = len(payloads)
        return payloads

    def mark_closed(self, error: Exception | None) -> None:
        """Record that no further connection will be made. `error` is None if the program closed it."""
        self._is_closed, self._close_error = True, error

    def build_closed_error(self) -> DisconnectedError:
        error = self._close_error
        return DisconnectedError(f"the connection was lost: {error}" if error else "the connection is closed")

    def _prepare_journalled_speech(self, message_type: str, nbest: NBest) -> bytes | str:
        """Encode a partial or a segment, and journal it for resending."""
        message, payload = self._prepare_speech(message_type, nbest)
        if message.turn > self.last_ended_turn:
            self._journal.record_speech(message, payload)
        return payload

    def _prepare_speech(self, message_type: str, nbest: NBest | None) -> OutgoingMessage:
        numbering = self.numbering
        outgoing = self._prepare_message(
            {"type": message_type, "turn": numbering.turn, "index": numbering.index, "nbest": nbest}
        )
        numbering.record_speech()
        return outgoing

    def _prepare_message(self, message: Mapping[str, Any]) -> OutgoingMessage:
        """Validate, encode and count `message`. A deferred server error is raised first."""
        self._raise_server_error()
        if self._is_closed:
            raise self.build_closed_error()
        outgoing = _encode_and_validate(message, self.ready.limits.message_bytes)
        self._sent_count += 1
        self._final = None
        self._invoke_callbacks(outgoing.message)
        return outgoing

    def _register_request(self, outgoing: OutgoingMessage) -> bytes | str:
        self._pending_request = outgoing
        return outgoing.payload

    def _is_pending(self, message_class: type, turn: int | None = None) -> bool:
        """Return whether the pending request is a `message_class` for `turn`."""
        message = self._pending_request.message if self._pending_request else None
        return isinstance(message, message_class) and getattr(message, "turn", None) == turn

    def _raise_server_error(self) -> None:
        error, self._server_error = self._server_error, None
        if error:
            raise error

    def _handle_turn_end(self, end_message: ResultMessage | CancelledMessage) -> None:
        request = self._complete_request(end_message)
        self.numbering.handle_turn_end(end_message.turn, was_requested=request is not None)
        if end_message.turn > self.last_ended_turn:  # Otherwise a duplicate, perhaps from another worker.
            self.last_ended_turn = end_message.turn
            self._journal.record_turn_end(end_message.turn, isinstance(end_message, ResultMessage), request)
            self._store_event(end_message)

    def _complete_request(self, end_message: ResultMessage | CancelledMessage) -> OutgoingMessage | None:
        """Clear and return the pending request if `end_message` is its response."""
        if isinstance(end_message, CancelledMessage):
            if not self._is_pending(CancelMessage, end_message.turn):
                return None
        elif end_message.reason is None and self._is_pending(FinalMessage, end_message.turn):
            self._final = end_message
            self._invoke_callbacks(end_message)
        else:
            return None
        request, self._pending_request = self._pending_request, None
        return request

    def _handle_context_set(self) -> None:
        """Match an acknowledgement to the oldest resent context, or else to the pending request."""
        if self._resent_context_seqs:
            del self._resent_context_seqs[0]
            if not self._resent_context_seqs:
                self._restored_epoch = self.ready.epoch
        elif self._pending_request and self._is_pending(ContextMessage):
            self._journal.record_context(self._pending_request.message)
            self._pending_request = None

    def _handle_error(self, error_message: ErrorMessage) -> None:
        """Roll back to the server's position, and store the error for the current or next call to raise."""
        if error_message.seq in self._resent_context_seqs:
            self._resent_context_seqs.remove(error_message.seq)
        elif error_message.seq <= self._resent_count and self._absorb_duplicate_error(error_message):
            return
        is_latest = error_message.seq == self._sent_count
        self.numbering.handle_error(error_message, is_latest)
        self._journal.roll_back(self.numbering.turn, self.numbering.index)
        if (
            self._pending_request
            and isinstance(self._pending_request.message, CancelMessage)
            and not is_latest
        ):
            return  # The error concerns the turn that is being cancelled.
        # The first error is the root cause; later ones are its consequences.
        self._server_error = self._server_error or ServerError(error_message)
        if is_latest:
            self._pending_request = None

    def _absorb_duplicate_error(self, error_message: ErrorMessage) -> bool:
        """Return whether a resent message was rejected only because the original had been delivered.

        If that message is the pending cancellation, complete it.
        """
        if error_message.turn is None:
            return False
        if error_message.code == "stale_turn" and self._is_pending(CancelMessage, error_message.turn):
            self._handle_turn_end(CancelledMessage(error_message.turn))
            return True
        return error_message.turn != self.numbering.turn and not self._is_pending(
            FinalMessage, error_message.turn
        )

    def _store_event(self, event: Event) -> None:
        if self._stores_results:
            self._inbox.push_event(event)

    def _invoke_callbacks(self, message: ClientMessage | ResultMessage) -> None:
        for callback in self.message_callbacks:
            callback(message)


def decode_ready_message(payload: bytes | str) -> ReadyMessage:
    ready = decode_server_message(payload)
    if not isinstance(ready, ReadyMessage):
        raise MessageError(f"the server's first message is a {type(ready).__name__}, expected `ready`")
    return ready


def _is_normal_closure(error: Exception) -> bool:
    close_frame = getattr(error, "rcvd", None)
    return isinstance(error, ConnectionClosedOK) or (
        close_frame is not None and close_frame.code == IDLE_CLOSE_CODE
    )


def _encode_and_validate(message: Mapping[str, Any], max_bytes: int) -> OutgoingMessage:
    """Encode `message` and decode it as the server will, so that the call with the invalid input raises."""
    try:
        payload = encode_message(message)
        decoded = decode_client_message(payload)
    except (MessageError, UnicodeError, OverflowError) as error:
        raise InvalidInputError(str(error)) from None
    if len(payload) > max_bytes:
        raise InvalidInputError(f"the message has {len(payload)} bytes; the server's limit is {max_bytes}")
    return OutgoingMessage(decoded, payload)
