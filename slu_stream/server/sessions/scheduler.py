"""Schedules the decoding of a dialogue's messages, under a rate limit.

Invariants: a dialogue runs one job at a time, in arrival order. Dialogues share the event loop round-robin,
and heavy jobs run on a thread pool.
"""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import Executor
from typing import Protocol

from slu_stream.server.logs import log_internal_error
from slu_stream.server.sessions.message_queue import Callback, Job, MessageQueue, QueuedMessage

# About a millisecond of decoding. Below that, dispatching to a thread costs more than it saves.
HEAVY_BYTES = 4096

_BYTES_PER_CREDIT = 4096
_BURST_SECONDS = 2.0
# A timer per credit would cost more than decoding the message that the credit admits.
_MIN_DELAY_SECONDS = 0.01


class JobHandler[Outcome](Protocol):
    """Processes the jobs of a `MessageScheduler`."""

    def is_heavy(self, job: Job) -> bool: ...

    def process_job(self, job: Job) -> Outcome:
        """Process `job`, on a worker thread if it is heavy. Must not raise."""

    def deliver_outcome(self, outcome: Outcome) -> None:
        """Deliver the outcome of `process_job`. Runs on the event loop."""


class TokenBucket:
    """Grants `rate` credits per second. It may go into debt, so no message is too large to pass."""

    def __init__(self, rate: float) -> None:
        self._rate = rate
        self._refill_time = 0.0

    def charge_message(self, message_bytes: int) -> None:
        """Charge one credit for the message, and one per `_BYTES_PER_CREDIT` of `message_bytes`."""
        credits = 1 + message_bytes / _BYTES_PER_CREDIT
        self._refill_time = max(self._refill_time, time.monotonic()) + credits / self._rate

    def get_delay_seconds(self) -> float:
        """Return the time until the debt is repaid. It is zero or negative if there is no debt."""
        return self._refill_time - _BURST_SECONDS - time.monotonic()


class MessageScheduler[Outcome]:
    """Runs a dialogue's queue, one item per iteration of the event loop.

    So messages that arrive together can supersede stale partials, and a busy dialogue gets no more iterations
    than any other. `is_busy` is true while an item is queued or running.
    """

    def __init__(self, handler: JobHandler[Outcome], rate: float, executor: Executor) -> None:
        self.is_busy = False
        self.idle_callback: Callable[[], None] | None = None
        self.queue = MessageQueue()
        self._handler = handler
        self._executor = executor
        self._token_bucket = TokenBucket(rate)
        self._loop = asyncio.get_running_loop()
        self._dequeued_event = asyncio.Event()
        self._is_stopped = False

    def enqueue_message(self, queued_message: QueuedMessage) -> bool:
        """Queue `queued_message`, and return whether it superseded a queued partial."""
        self._schedule_next_item()
        return self.queue.enqueue_message(queued_message)

    def process_immediately(self, queued_message: QueuedMessage) -> None:
        """Start `queued_message` without waiting for the next loop iteration. The scheduler must be idle."""
        self.is_busy = True
        self.queue.enqueue_message(queued_message)
        try:
            self._run_next_item()
        except Exception as error:  # As for a queued message, an error must not close the connection.
            log_internal_error(error)

    def enqueue_callback(self, callback: Callback) -> None:
        self._schedule_next_item()
        self.queue.items.append(callback)

    async def wait_for_capacity(self) -> None:
        """Wait until the queue is not full, or the scheduler is stopped."""
        while self.queue.is_full and not self._is_stopped:
            self._dequeued_event.clear()
            await self._dequeued_event.wait()

    def stop_processing(self) -> None:
        """Discard the queue, wake any waiting readers and release the handler."""
        if not self._is_stopped:
            self._is_stopped = True
            self._dequeued_event.set()
            self.queue.items.clear()
            # Break the reference cycle, so that the handler's lexicons are freed without a full collection.
            del self._handler

    def _schedule_next_item(self) -> None:
        if not self.is_busy:
            self.is_busy = True
            self._loop.call_soon(self._run_next_item)

    def _run_next_item(self) -> None:
        """Run the oldest item, or reschedule this call if the rate limit is exceeded."""
        if self._is_stopped:
            return
        if (delay := self._token_bucket.get_delay_seconds()) > 0:
            self._loop.call_later(max(delay, _MIN_DELAY_SECONDS), self._run_next_item)
            return
        item = self.queue.dequeue_item()
        self._dequeued_event.set()
        if isinstance(item, list):
            self._start_job(item)
        else:
            self._complete_item(item)

    def _start_job(self, job: Job) -> None:
        handler = self._handler
        self._token_bucket.charge_message(job[-1].byte_count)
        if handler.is_heavy(job):
            future = self._loop.run_in_executor(self._executor, handler.process_job, job)
            future.add_done_callback(self._complete_heavy_job)
        else:
            self._complete_item(handler.deliver_outcome, handler.process_job(job))

    def _complete_heavy_job(self, future: asyncio.Future[Outcome]) -> None:
        if not self._is_stopped:
            self._complete_item(self._handler.deliver_outcome, future.result())

    def _complete_item(self, action: Callable[..., None], *arguments: Outcome) -> None:
        """Call `action`, then schedule the next item or call `idle_callback`."""
        try:
            action(*arguments)
        finally:  # An exception must not stall the dialogue.
            self.is_busy = False
            if self.queue.items:
                self._schedule_next_item()
            elif self.idle_callback:
                self.idle_callback()
