"""A dialogue's FIFO queue of messages, in which consecutive partials of one segment are coalesced."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass

from slu_protocol import ClientMessage, MessageError, PartialMessage
from slu_stream.server.limits import MAX_QUEUED_BYTES, MAX_QUEUED_MESSAGES
from slu_stream.server.sessions.participant import Participant
from slu_stream.server.state.dialogue import TurnTimeout

_MAX_COALESCED_PARTIALS = 16


@dataclass(slots=True)
class QueuedMessage:
    """A decoded message, or its decoding error.

    `seq` is its 1-based position among its sender's messages. `arrival_time` is from `time.monotonic`.
    """

    message: ClientMessage | TurnTimeout | MessageError
    sender: Participant | None = None
    seq: int = 0
    byte_count: int = 0
    arrival_time: float = 0.0


Job = list[QueuedMessage]
"""One message, or coalesced partials, oldest first.

Only the newest accepted one takes effect. The others are fallbacks, since a rejected message must change
nothing.
"""

Callback = Callable[[], None]
"""A short function that must run in order with the messages."""


class MessageQueue:
    """The pending jobs and callbacks of one dialogue. `is_full` is advisory: readers must wait on it."""

    def __init__(self) -> None:
        self.items: deque[Job | Callback] = deque()
        self._queued_bytes = 0

    @property
    def is_full(self) -> bool:
        return len(self.items) >= MAX_QUEUED_MESSAGES or self._queued_bytes >= MAX_QUEUED_BYTES

    def enqueue_message(self, queued_message: QueuedMessage) -> bool:
        """Append `queued_message`, and return whether it superseded a queued partial."""
        self._queued_bytes += queued_message.byte_count
        last_item = self.items[-1] if self.items else None
        if not (isinstance(last_item, list) and _supersedes_partial(queued_message, last_item[-1])):
            self.items.append([queued_message])
            return False
        last_item.append(queued_message)
        if len(last_item) > _MAX_COALESCED_PARTIALS:
            self._queued_bytes -= last_item.pop(0).byte_count
        return True

    def dequeue_item(self) -> Job | Callback:
        """Remove and return the oldest job or callback."""
        item = self.items.popleft()
        if isinstance(item, list):
            for queued_message in item:
                self._queued_bytes -= queued_message.byte_count
        return item


def _supersedes_partial(newer: QueuedMessage, older: QueuedMessage) -> bool:
    """Return whether both messages are partials with the same turn and segment index."""
    newer_message, older_message = newer.message, older.message
    return (
        isinstance(newer_message, PartialMessage)
        and isinstance(older_message, PartialMessage)
        and (newer_message.turn, newer_message.index) == (older_message.turn, older_message.index)
    )
