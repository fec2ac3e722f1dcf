"""Publishes finals to NATS JetStream, for dialogue managers that must not miss one when a worker fails.

Invariants: a dialogue's finals are published in order, and websocket results never wait for NATS.
"""

import asyncio
import logging
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple

from slu_stream.errors import SluError
from slu_stream.extras import require_extra
from slu_stream.server.admission.connection_options import DialogueKey, ResultEncoding
from slu_stream.server.logs import log_event
from slu_stream.server.metrics import Metrics
from slu_stream.server.sessions.subscribers import encode_result
from slu_stream.server.state.finals import TurnResult

if TYPE_CHECKING:
    from nats.aio.client import Client
    from nats.js import JetStreamContext

STREAM_NAME = "SLU_FINALS"
SUBJECT_PREFIX = "slu.finals"

_RESULT_ENCODING = ResultEncoding("json", tags=False, alternatives=0)
_UNSAFE_SUBJECT_CHARACTER = re.compile(r"[^A-Za-z0-9_-]")
_MAX_AGE_SECONDS = 24 * 3600
_DUPLICATE_WINDOW_SECONDS = 600
_MAX_QUEUED_BYTES = 64 * 2**20
_BATCH_SIZE = 256
_RETRY_DELAY_SECONDS = 0.25
_TIMEOUT_SECONDS = 5.0
"""The timeout for connecting at startup, and for flushing at shutdown."""


class _QueuedFinal(NamedTuple):
    subject: str
    turn: int
    payload: bytes


def build_subject(key: DialogueKey) -> str:
    """Return the dialogue's NATS subject, with its id percent-encoded."""
    encoded_id = _UNSAFE_SUBJECT_CHARACTER.sub(
        lambda match: "%" + match[0].encode().hex("%").upper(), key.dialogue_id
    )
    return f"{SUBJECT_PREFIX}.{key.tenant}.{encoded_id}"


@asynccontextmanager
async def open_publisher(
    url: str, metrics: Metrics
) -> AsyncIterator[Callable[[DialogueKey, TurnResult], None]]:
    """Connect to `url`, and yield a non-blocking function that publishes a final. Flush on exit."""
    client = await _connect_client(url)
    outbox = _Outbox(client.jetstream(), metrics)
    send_task = asyncio.create_task(outbox.run_send_loop())
    try:
        yield outbox.enqueue_final
    finally:
        await outbox.flush_queue()
        send_task.cancel()
        with suppress(OSError):
            await client.close()


async def _connect_client(url: str) -> Client:
    """Connect to NATS and ensure that the stream exists, or raise `SluError`."""
    with require_extra("nats", "publishing to NATS"):
        from nats.aio.client import Client
    client = Client()
    try:
        async with asyncio.timeout(_TIMEOUT_SECONDS):
            await client.connect(
                url, error_cb=_log_error, max_reconnect_attempts=-1, reconnect_time_wait=1, pending_size=0
            )
            await _ensure_stream(client.jetstream())
    except Exception as error:
        if client.is_connected:
            await client.close()
        # The URL may contain a password, so only the exception's type is reported.
        raise SluError(f"cannot use JetStream at the NATS URL: {type(error).__name__}") from None
    return client


async def _ensure_stream(jetstream: JetStreamContext) -> None:
    """Create the stream if it is absent. An existing one keeps its operator's replicas and retention."""
    from nats.js.errors import NotFoundError

    try:
        await jetstream.stream_info(STREAM_NAME)
    except NotFoundError:
        await jetstream.add_stream(
            name=STREAM_NAME,
            subjects=[f"{SUBJECT_PREFIX}.>"],
            max_age=_MAX_AGE_SECONDS,
            duplicate_window=_DUPLICATE_WINDOW_SECONDS,
        )


async def _log_error(error: Exception) -> None:
    log_event(logging.WARNING, "nats_error", error=type(error).__name__)


class _Outbox:
    """Queues finals until JetStream acknowledges them, preserving each dialogue's order."""

    def __init__(self, jetstream: JetStreamContext, metrics: Metrics) -> None:
        self._jetstream = jetstream
        self._outcome_counter = metrics.nats_finals
        self._queue: asyncio.Queue[_QueuedFinal] = asyncio.Queue()
        self._queued_bytes = 0

    def enqueue_final(self, key: DialogueKey, final: TurnResult) -> None:
        """Queue `final`, or drop and count it if the queue is full."""
        if self._queued_bytes > _MAX_QUEUED_BYTES:
            self._outcome_counter.labels("dropped").inc()
            return
        payload = str(encode_result(final, _RESULT_ENCODING)).encode()
        self._queued_bytes += len(payload)
        self._queue.put_nowait(_QueuedFinal(build_subject(key), final.turn, payload))

    async def flush_queue(self) -> None:
        """Wait until the queue is empty. On timeout, log the number of unsent bytes."""
        try:
            await asyncio.wait_for(self._queue.join(), _TIMEOUT_SECONDS)
        except TimeoutError:
            log_event(logging.ERROR, "nats_unsent", bytes=self._queued_bytes)

    async def run_send_loop(self) -> None:
        """Publish batches until cancelled: subjects concurrently, and each subject's finals sequentially."""
        while True:
            batch = [await self._queue.get()]
            batch += [self._queue.get_nowait() for _ in range(min(self._queue.qsize(), _BATCH_SIZE))]
            finals_by_subject: dict[str, list[_QueuedFinal]] = {}
            for final in batch:
                finals_by_subject.setdefault(final.subject, []).append(final)
            await asyncio.gather(*map(self._send_in_order, finals_by_subject.values()))

    async def _send_in_order(self, finals: list[_QueuedFinal]) -> None:
        for final in finals:
            self._outcome_counter.labels(await self._publish_with_retry(final)).inc()
            self._queued_bytes -= len(final.payload)
            self._queue.task_done()

    async def _publish_with_retry(self, final: _QueuedFinal) -> str:
        """Publish `final`, retrying transient errors, and return the metric's `outcome` label.

        The message id is the same from any worker, so JetStream deduplicates a retry or a resent turn.
        """
        from nats.errors import Error, MaxPayloadError
        from nats.js.errors import BadRequestError

        headers = {"Nats-Msg-Id": f"{final.subject}.{final.turn}"}
        while True:
            try:
                ack = await self._jetstream.publish(final.subject, final.payload, headers=headers)
                return "duplicate" if ack.duplicate else "stored"
            except (MaxPayloadError, BadRequestError) as error:  # Not retryable.
                await _log_error(error)
                return "dropped"
            except Error, OSError:
                await asyncio.sleep(_RETRY_DELAY_SECONDS)
