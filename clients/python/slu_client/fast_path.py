"""A receive path that bypasses the queue of websockets, which costs a task or thread switch per message.

Messages stay in order: one bypasses the queue only when every queued message has been dispatched.
"""

from collections.abc import Callable

from websockets.frames import DATA_OPCODES, Frame, Opcode
from websockets.protocol import Event

PayloadHandler = Callable[[bytes | str], None]


class FastPathMixin:
    """A connection mixin that passes unfragmented binary messages to `payload_handler` as they are parsed.

    Other messages, and any that would overtake them, come from `recv`; the reader must call
    `dispatch_queued_payload` with each.
    """

    payload_handler: PayloadHandler | None = None
    # Two counters, so that each has a single writer thread. `ready` is queued but never dispatched.
    _queued_count, _dispatched_count = 0, 1
    _handler_error: Exception | None = None

    def dispatch_queued_payload(self, payload: bytes | str) -> None:
        """Pass a payload from `recv` to the handler, or raise the error that the handler raised on it."""
        error, self._handler_error = self._handler_error, None
        if error:
            raise error
        assert self.payload_handler
        self.payload_handler(payload)
        self._dispatched_count += 1

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and event.fin and event.opcode in DATA_OPCODES:
            if (
                self.payload_handler
                and event.opcode is Opcode.BINARY
                and self._queued_count == self._dispatched_count
            ):
                try:
                    return self.payload_handler(bytes(event.data))
                except Exception as error:
                    self._handler_error = error  # Queuing the message wakes the reader, which raises this.
            self._queued_count += 1
        return super().process_event(event)  # type: ignore[misc, no-any-return]
