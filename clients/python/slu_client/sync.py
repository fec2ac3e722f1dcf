"""The blocking client: the I/O and locking around `ClientState`.

One reader thread owns the connection. It reads continuously and reconnects. Locks are acquired in the order
`_call_lock`, `_send_lock`, `_state_changed`; the last also guards the state.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Unpack

from tenacity import Retrying
from websockets.exceptions import ConnectionClosed, InvalidMessage
from websockets.sync import client as websockets

from slu_client.base import BaseDialogue
from slu_client.errors import DisconnectedError
from slu_client.fast_path import FastPathMixin
from slu_client.inbox import Event, is_result
from slu_client.retries import build_retry_options, is_stable_connection, should_reconnect
from slu_client.state import ContextChange, decode_ready_message
from slu_client.target import READY_TIMEOUT_SECONDS, ConnectionTarget, Options, translate_connect_errors
from slu_protocol import NBest, ReadyMessage, ResultMessage

__all__ = ["Dialogue", "connect"]

_TLS_HANDSHAKE_RETRIES = 2


class _Connection(FastPathMixin, websockets.ClientConnection):
    """A websocket connection with the fast receive path."""

    pass


class Dialogue(BaseDialogue):
    """A connection to a dialogue, created by `connect`. One thread may send while another receives."""

    def __init__(
        self, target: ConnectionTarget, socket: _Connection, ready: ReadyMessage, timeout: float | None
    ) -> None:
        super().__init__(target, ready)
        self._socket = socket
        self._timeout = timeout
        self._call_lock = threading.Lock()
        self._send_lock = threading.Lock()  # Orders new messages after resent ones.
        self._state_changed = threading.Condition()
        self._close_requested = threading.Event()
        self._reader_thread = threading.Thread(target=self._run_reader, name="slu_client reader", daemon=True)
        self._reader_thread.start()

    def update(self, nbest: NBest) -> None:
        """Send the open segment's current hypotheses. Does not wait for a result."""
        self._execute_call(lambda: self._state.prepare_partial(nbest))

    def commit(self, nbest: NBest) -> None:
        """Close the open segment with these hypotheses; the turn continues. Does not wait for a result."""
        self._execute_call(lambda: self._state.prepare_segment(nbest))

    def finish(self, nbest: NBest | None = None) -> ResultMessage:
        """End the turn and return its final result. Without `nbest`, the latest update is used."""
        final = self._execute_call(lambda: self._state.prepare_final(nbest))
        assert final is not None
        return final

    def cancel(self) -> None:
        """End the turn without a final result."""
        self._execute_call(self._state.prepare_cancel)

    def set_context(self, context: ContextChange) -> None:
        """Merge keys into the dialogue's context, and wait for the server's acknowledgement."""
        self._execute_call(lambda: self._state.prepare_context(context))

    def receive(self, timeout: float | None = None) -> ResultMessage:
        """Wait for the next result, or raise `TimeoutError` after `timeout` seconds."""
        deadline = None if timeout is None else time.monotonic() + timeout
        while event := self._wait_for_event(None if deadline is None else deadline - time.monotonic()):
            if is_result(event):
                return event
        raise self._state.build_closed_error()

    def __iter__(self) -> Iterator[ResultMessage]:
        """Yield results until the connection closes."""
        return (event for event in self.events() if is_result(event))

    def events(self) -> Iterator[Event]:
        """Yield results, cancellations and notices of missed turns until the connection closes."""
        while event := self._wait_for_event(None):
            yield event

    def _wait_for_event(self, timeout: float | None) -> Event | None:
        self._state.require_subscription()
        with self._state_changed:
            self._wait_until(self._state.has_event, timeout)
            return self._state.pop_event()

    def _execute_call(self, build_payload: Callable[[], bytes | str]) -> ResultMessage | None:
        """Send the payload that `build_payload` returns, and wait for its response if it has one."""
        with self._call_lock:
            with self._state_changed:
                self._wait_until(
                    self._state.is_call_complete, self._timeout
                )  # An earlier call may have timed out.
            with self._send_lock:
                with self._state_changed:
                    payload = build_payload()
                self._send_payloads(payload)
            with self._state_changed:
                self._wait_until(self._state.is_call_complete, self._timeout)
                return self._state.pop_call_result()

    def _wait_until(self, condition: Callable[[], bool], timeout: float | None) -> None:
        if not self._state_changed.wait_for(condition, timeout):
            raise TimeoutError("timed out waiting for a message from the server")

    def _send_payloads(self, *payloads: bytes | str) -> None:
        with suppress(ConnectionClosed):  # The reader detects this too, and resends after reconnecting.
            for payload in payloads:
                self._socket.send(payload)

    def _run_reader(self) -> None:
        """Read and reconnect until an error is not retryable or the reconnect timeout expires."""
        timeout = self._target.reconnect_timeout
        try:
            close_error = self._read_until_closed()
            while should_reconnect(close_error, timeout):
                retrying = Retrying(sleep=self._sleep_unless_closing, **build_retry_options(timeout))
                close_error = retrying(self._reconnect_and_read)
            raise close_error
        except Exception as error:
            with self._state_changed:
                self._state.mark_closed(None if self._close_requested.is_set() else error)
                self._state_changed.notify_all()
        self._socket.close()

    def _read_until_closed(self) -> Exception:
        """Dispatch messages until the connection closes, and return the exception that reports the closure.

        Reading never pauses, so that the server does not mistake a busy program for a stalled one.
        """
        self._socket.payload_handler = self._handle_payload
        try:
            while True:
                self._socket.dispatch_queued_payload(self._socket.recv())
        except ConnectionClosed as error:
            return error

    def _handle_payload(self, payload: bytes | str) -> None:
        with self._state_changed:
            self._state.handle_payload(payload)
            self._state_changed.notify_all()

    def _sleep_unless_closing(self, seconds: float) -> None:
        self._close_requested.wait(seconds)

    def _reconnect_and_read(self) -> Exception:
        """Make one attempt: connect, then read until the connection closes with an error.

        Return that error if the connection was stable, and raise it otherwise.
        """
        if self._close_requested.is_set():
            raise DisconnectedError("the connection is closed")  # Not retryable, so it ends the series.
        self._resume_session(*_open_connection(self._target, self._state.last_ended_turn))
        connect_time = time.monotonic()
        close_error = self._read_until_closed()
        if not is_stable_connection(connect_time):
            raise close_error
        return close_error

    def _resume_session(self, socket: _Connection, ready: ReadyMessage) -> None:
        """Switch to a new connection, and resend what the server may lack."""
        with self._send_lock:
            with self._state_changed:
                self._socket = socket
                payloads = self._state.resume_session(ready)
            self._send_payloads(*payloads)
        if self._close_requested.is_set():  # `_close_connection` may have seen only the old socket.
            socket.close()

    def _close_connection(self) -> None:
        self._close_requested.set()
        self._socket.close()
        self._reader_thread.join()


def _open_connection(target: ConnectionTarget, after: int | None) -> tuple[_Connection, ReadyMessage]:
    """Connect and read the `ready` message, or raise `ConnectError`."""
    with translate_connect_errors(target.dialogue_url), ExitStack() as on_failure:
        socket = _perform_handshake(target.build_socket_url(after), target, on_failure)
        ready = decode_ready_message(socket.recv(READY_TIMEOUT_SECONDS))
        on_failure.pop_all()
        return socket, ready


def _perform_handshake(url: str, target: ConnectionTarget, stack: ExitStack) -> _Connection:
    """Open a websocket whose closing is registered on `stack`."""

    def attempt_handshake() -> _Connection:
        connection = websockets.connect(url, create_connection=_Connection, **target.socket_options)
        socket = stack.enter_context(connection)
        assert isinstance(socket, _Connection)
        return socket

    # Over TLS, the library's blocking client occasionally loses its request as session tickets arrive.
    for _ in range(_TLS_HANDSHAKE_RETRIES if url.startswith("wss:") else 0):
        with suppress(InvalidMessage, TimeoutError):
            return attempt_handshake()
    return attempt_handshake()


@contextmanager
def connect(url: str, *, timeout: float | None = 30.0, **options: Unpack[Options]) -> Iterator[Dialogue]:
    """Join a dialogue, as `slu_client.connect` does. Calls wait up to `timeout` seconds for a response."""
    target = ConnectionTarget(url, options)
    dialogue = Dialogue(target, *_open_connection(target, target.after), timeout)
    try:
        yield dialogue
    finally:
        dialogue._close_connection()
