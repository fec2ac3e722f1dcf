"""The asyncio client: the I/O around `ClientState`.

One reader task owns the connection. It reads continuously and reconnects, and it sets an event after each
state change, on which calls and iterators wait.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Unpack

from tenacity import AsyncRetrying
from websockets.asyncio import client as websockets
from websockets.exceptions import ConnectionClosed

from slu_client.base import BaseDialogue
from slu_client.fast_path import FastPathMixin
from slu_client.inbox import Event, is_result
from slu_client.retries import build_retry_options, is_stable_connection, should_reconnect
from slu_client.state import ContextChange, decode_ready_message
from slu_client.target import READY_TIMEOUT_SECONDS, ConnectionTarget, Options, translate_connect_errors
from slu_protocol import NBest, ReadyMessage, ResultMessage


class _Connection(FastPathMixin, websockets.ClientConnection):
    """A websocket connection with the fast receive path."""

    pass


class Dialogue(BaseDialogue):
    """A connection to a dialogue, created by `connect`. One task may send while another receives."""

    def __init__(self, target: ConnectionTarget, socket: _Connection, ready: ReadyMessage) -> None:
        super().__init__(target, ready)
        self._socket = socket
        self._call_lock = asyncio.Lock()
        self._send_lock = asyncio.Lock()  # Orders new messages after resent ones.
        self._state_changed = asyncio.Event()
        self._reader_task = asyncio.create_task(self._run_reader())

    async def update(self, nbest: NBest) -> None:
        """Send the open segment's current hypotheses. Does not wait for a result."""
        await self._execute_call(lambda: self._state.prepare_partial(nbest))

    async def commit(self, nbest: NBest) -> None:
        """Close the open segment with these hypotheses; the turn continues. Does not wait for a result."""
        await self._execute_call(lambda: self._state.prepare_segment(nbest))

    async def finish(self, nbest: NBest | None = None) -> ResultMessage:
        """End the turn and return its final result. Without `nbest`, the latest update is used."""
        final = await self._execute_call(lambda: self._state.prepare_final(nbest))
        assert final is not None
        return final

    async def cancel(self) -> None:
        """End the turn without a final result."""
        await self._execute_call(self._state.prepare_cancel)

    async def set_context(self, context: ContextChange) -> None:
        """Merge keys into the dialogue's context, and wait for the server's acknowledgement."""
        await self._execute_call(lambda: self._state.prepare_context(context))

    async def receive(self) -> ResultMessage:
        """Wait for the next result."""
        async for result in self:
            return result
        raise self._state.build_closed_error()

    async def __aiter__(self) -> AsyncIterator[ResultMessage]:
        """Yield results until the connection closes."""
        while event := await self._wait_for_event():
            if is_result(event):
                yield event

    async def events(self) -> AsyncIterator[Event]:
        """Yield results, cancellations and notices of missed turns until the connection closes."""
        while event := await self._wait_for_event():
            yield event

    async def _wait_for_event(self) -> Event | None:
        self._state.require_subscription()
        await self._wait_until(self._state.has_event)
        return self._state.pop_event()

    async def _execute_call(self, build_payload: Callable[[], bytes | str]) -> ResultMessage | None:
        """Send the payload that `build_payload` returns, and wait for its response if it has one."""
        async with self._call_lock:
            await self._wait_until(self._state.is_call_complete)  # A cancelled call may still be pending.
            async with self._send_lock:
                await self._send_payloads(build_payload())
            if self._state.is_call_complete():
                await asyncio.sleep(0)  # `send` rarely yields, and a tight loop must not starve the reader.
            await self._wait_until(self._state.is_call_complete)
            return self._state.pop_call_result()

    async def _wait_until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            self._state_changed.clear()
            await self._state_changed.wait()

    async def _send_payloads(self, *payloads: bytes | str) -> None:
        with suppress(ConnectionClosed):  # The reader detects this too, and resends after reconnecting.
            for payload in payloads:
                await self._socket.send(payload)

    async def _run_reader(self) -> None:
        """Read and reconnect until an error is not retryable or the reconnect timeout expires."""
        timeout = self._target.reconnect_timeout
        try:
            close_error = await self._read_until_closed()
            while should_reconnect(close_error, timeout):
                close_error = await AsyncRetrying(**build_retry_options(timeout))(self._reconnect_and_read)
            raise close_error
        except Exception as error:
            self._state.mark_closed(error)
            self._state_changed.set()

    async def _read_until_closed(self) -> Exception:
        """Dispatch messages until the connection closes, and return the exception that reports the closure.

        Reading never pauses, so that the server does not mistake a busy program for a stalled one.
        """
        self._socket.payload_handler = self._handle_payload
        try:
            while True:
                self._socket.dispatch_queued_payload(await self._socket.recv())
        except ConnectionClosed as error:
            return error

    def _handle_payload(self, payload: bytes | str) -> None:
        self._state.handle_payload(payload)
        self._state_changed.set()

    async def _reconnect_and_read(self) -> Exception:
        """Make one attempt: connect, then read until the connection closes with an error.

        Return that error if the connection was stable, and raise it otherwise.
        """
        await self._resume_session(*await _open_connection(self._target, self._state.last_ended_turn))
        connect_time = time.monotonic()
        close_error = await self._read_until_closed()
        if not is_stable_connection(connect_time):
            raise close_error
        return close_error

    async def _resume_session(self, socket: _Connection, ready: ReadyMessage) -> None:
        """Switch to a new connection, and resend what the server may lack."""
        async with self._send_lock:
            self._socket = socket
            await self._send_payloads(*self._state.resume_session(ready))

    async def _close_connection(self) -> None:
        self._reader_task.cancel()
        try:
            await asyncio.wait([self._reader_task])
            close_task = asyncio.create_task(self._socket.close())
            await self._read_until_closed()  # Results may be in flight ahead of the server's close frame.
            await close_task
        finally:
            self._socket.transport.abort()
            self._state.mark_closed(None)
            self._state_changed.set()


async def _open_connection(target: ConnectionTarget, after: int | None) -> tuple[_Connection, ReadyMessage]:
    """Connect and read the `ready` message, or raise `ConnectError`."""
    with translate_connect_errors(target.dialogue_url):
        socket = await websockets.connect(
            target.build_socket_url(after), create_connection=_Connection, **target.socket_options
        )
        assert isinstance(socket, _Connection)
        try:
            async with asyncio.timeout(READY_TIMEOUT_SECONDS):
                return socket, decode_ready_message(await socket.recv())
        except BaseException:
            socket.transport.abort()
            raise


@asynccontextmanager
async def connect(url: str, **options: Unpack[Options]) -> AsyncIterator[Dialogue]:
    """Join a dialogue. If `url` is a server's and no `dialogue` is given, a new dialogue is started."""
    target = ConnectionTarget(url, options)
    dialogue = Dialogue(target, *await _open_connection(target, target.after))
    try:
        yield dialogue
    finally:
        await dialogue._close_connection()
