"""A websocket connection that bounds two things that websockets does not: fragments and buffered pongs."""

from websockets.asyncio.server import ServerConnection
from websockets.frames import Frame, Opcode
from websockets.protocol import Event

from slu_stream.server.limits import MAX_FRAGMENTS, MAX_UNREAD_BYTES


class BoundedConnection(ServerConnection):
    """Aborts on a message with too many fragments, or on a ping while the write buffer is full.

    Empty fragments never reach the size limit, and websockets answers pings even if the peer does not read.
    """

    _fragment_count = 0

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and self._exceeds_limits(event):
            self.transport.abort()
        else:
            super().process_event(event)

    def _exceeds_limits(self, frame: Frame) -> bool:
        """Update the fragment count with `frame`, and return whether the connection must be aborted."""
        if frame.opcode is Opcode.PING:
            return self.transport.is_closing() or self.transport.get_write_buffer_size() > MAX_UNREAD_BYTES
        if frame.opcode is Opcode.CONT:
            self._fragment_count += 1
        elif frame.opcode is not Opcode.PONG and self._fragment_count <= MAX_FRAGMENTS:
            self._fragment_count = 0
        return self._fragment_count > MAX_FRAGMENTS
