"""Non-blocking writes to one websocket, with detection of stalled readers."""

import asyncio
import logging

from websockets.asyncio.server import ServerConnection, broadcast

from slu_stream.server.limits import LAGGING_BYTES, MAX_UNREAD_BYTES
from slu_stream.server.logs import log_event
from slu_stream.server.metrics import Metrics


class WebSocketTransport:
    """A `Transport` over a websocket.

    It has its own write deadline, because the timeouts of websockets do not fire if the peer stops reading.
    """

    def __init__(self, connection: ServerConnection, write_seconds: float, metrics: Metrics) -> None:
        self._connection = connection
        self._socket_transport = connection.transport
        self._write_seconds = write_seconds
        self._metrics = metrics
        self._stall_timer: asyncio.TimerHandle | None = None
        self._buffer_size_if_stalled = 0
        self._close_task: asyncio.Task[None] | None = None

    @property
    def is_lagging(self) -> bool:
        return self._get_buffer_size() > LAGGING_BYTES

    def write_payload(self, payload: bytes | str) -> None:
        """Buffer `payload` for sending, or abort the connection if the buffer exceeds `MAX_UNREAD_BYTES`."""
        if self._socket_transport.is_closing():
            return
        buffer_size_before = self._get_buffer_size()
        if buffer_size_before > MAX_UNREAD_BYTES:
            self._abort_stalled_reader()
            return
        broadcast((self._connection,), payload)  # The only non-blocking send in websockets.
        if self._stall_timer:
            self._buffer_size_if_stalled += self._get_buffer_size() - buffer_size_before
        else:
            self._start_stall_timer()

    def close_connection(self, code: int, reason: str) -> None:
        if not self._close_task:
            self._close_task = asyncio.create_task(self._connection.close(code, reason))

    def _get_buffer_size(self) -> int:
        return 0 if self._socket_transport.is_closing() else self._socket_transport.get_write_buffer_size()

    def _start_stall_timer(self) -> None:
        """If any output is buffered, schedule `_check_progress` in `write_seconds`."""
        if buffer_size := self._get_buffer_size():
            self._buffer_size_if_stalled = buffer_size
            self._stall_timer = asyncio.get_running_loop().call_later(
                self._write_seconds, self._check_progress
            )

    def _check_progress(self) -> None:
        """Abort the connection if no buffered byte was sent since the timer started, else restart it."""
        self._stall_timer = None
        if self._get_buffer_size() >= self._buffer_size_if_stalled:
            self._abort_stalled_reader()
        else:
            self._start_stall_timer()

    def _abort_stalled_reader(self) -> None:
        log_event(logging.WARNING, "reader_cut_off", unread_bytes=self._get_buffer_size())
        self._metrics.stalled_readers.inc()
        self._socket_transport.abort()
