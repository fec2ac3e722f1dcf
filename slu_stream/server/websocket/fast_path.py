"""A fast path past the receive queue of websockets, which costs a loop iteration and a task switch."""

from collections.abc import Callable

from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.protocol import Event

from slu_stream.server.websocket.connection import BoundedConnection

_FRAME_HEADER_BYTES = 8  # The maximum for a client frame of under 64 KiB.


class FastPathConnection(BoundedConnection):
    """Passes a binary message to `fast_path_handler` if it arrives alone and none is queued.

    Other messages, and those for which the handler returns False, go to `receive_message`. So order is
    preserved, and bursts get the queue's backpressure.
    """

    fast_path_handler: Callable[[bytes], bool] | None = None
    _queued_message_count = _last_read_bytes = 0

    async def receive_message(self) -> bytes | str:
        message = await self.recv()
        self._queued_message_count -= 1
        return message

    def data_received(self, data: bytes) -> None:
        self._last_read_bytes = len(data)
        super().data_received(data)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and event.fin and event.opcode in DATA_OPCODES:
            if (
                self.fast_path_handler
                and self._is_fast_path_eligible(event)
                and self.fast_path_handler(bytes(event.data))
            ):
                return
            self._queued_message_count += 1
        super().process_event(event)

    def _is_fast_path_eligible(self, frame: Frame) -> bool:
        """Return whether `frame` is binary, is the only frame of the last read, and has none queued before
        it.
        """
        is_only_frame = len(frame.data) + _FRAME_HEADER_BYTES >= self._last_read_bytes
        return is_only_frame and frame.opcode is Opcode.BINARY and not self._queued_message_count
