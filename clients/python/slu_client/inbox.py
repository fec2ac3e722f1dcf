"""The bounded queue of events that the program has not yet read."""

from collections import deque
from typing import TypeGuard

from slu_client.errors import MissedError, OverrunError
from slu_protocol import CancelledMessage, MissedMessage, ResultMessage

Event = ResultMessage | CancelledMessage | MissedMessage

MAX_UNREAD = 10_000


class Inbox:
    """A FIFO of at most `MAX_UNREAD` events, since a sender may never read. Overflow drops the oldest."""

    def __init__(self) -> None:
        self._events: deque[Event] = deque()
        self._dropped_final_count = 0

    def __bool__(self) -> bool:
        return bool(self._events)

    def push_event(self, event: Event) -> None:
        self._events.append(event)
        if len(self._events) > MAX_UNREAD:
            oldest = self._events.popleft()
            self._dropped_final_count += isinstance(oldest, ResultMessage) and oldest.final
            if isinstance(oldest, MissedMessage):
                self._dropped_final_count += oldest.last - oldest.first + 1

    def pop_event(self) -> Event:
        """Return the oldest event, or raise `OverrunError` once if finals were dropped."""
        dropped_count, self._dropped_final_count = self._dropped_final_count, 0
        if dropped_count:
            raise OverrunError(
                f"more than {MAX_UNREAD} results were left unread; finals dropped: {dropped_count}"
            )
        return self._events.popleft()


def is_result(event: Event) -> TypeGuard[ResultMessage]:
    """Return whether `event` is a result; raise `MissedError` for a notice of missed turns.

    Readers that yield only results have no other way to report the gap.
    """
    if isinstance(event, MissedMessage):
        raise MissedError(event)
    return isinstance(event, ResultMessage)
