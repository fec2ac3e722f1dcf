"""A dialogue session: connects the state machine to its scheduler, its subscribers and its timeouts.

Invariant: `process_job` may run on a worker thread, so it sends nothing. Results are sent by
`deliver_outcome`, on the event loop.
"""

import logging
import secrets
import time
from collections.abc import Callable
from concurrent.futures import Executor
from importlib.metadata import version
from typing import NamedTuple

from websockets.frames import CloseCode

from slu_protocol import (
    IDLE_CLOSE_CODE,
    PROTOCOL_VERSION,
    CancelledMessage,
    ContextSetMessage,
    ErrorMessage,
    Limits,
    MessageError,
    ReadyMessage,
    decode_client_message,
)
from slu_stream.graph.hypotheses import MAX_HYPOTHESES
from slu_stream.graph.turn import MAX_CHARACTERS, MAX_WORDS
from slu_stream.model import Model
from slu_stream.server.admission.connection_options import DialogueKey
from slu_stream.server.error_reporting import describe_error
from slu_stream.server.limits import MAX_MESSAGE_BYTES, MAX_SEGMENTS
from slu_stream.server.logs import log_event
from slu_stream.server.metrics import Metrics
from slu_stream.server.sessions.message_queue import Job, QueuedMessage
from slu_stream.server.sessions.participant import Participant
from slu_stream.server.sessions.scheduler import HEAVY_BYTES, MessageScheduler
from slu_stream.server.sessions.subscribers import Subscribers, send_result
from slu_stream.server.settings import Settings
from slu_stream.server.state.dialogue import DialogueState, Event, FirstTurn, RepeatedFinal, TurnTimeout
from slu_stream.server.state.finals import FinalStore, TurnResult

_SERVER_VERSION = f"slu-stream {version('slu-stream')}"
_LIMITS = Limits(MAX_MESSAGE_BYTES, MAX_HYPOTHESES, MAX_WORDS, MAX_CHARACTERS, MAX_SEGMENTS)
_MAX_TURN = 2**53 - 1

JobOutcome = list[tuple[QueuedMessage, Event | ErrorMessage]]
"""The events and errors that a job produced, each with the message that caused it."""


class Services(NamedTuple):
    """The resources that all of a worker's sessions share. `publish_final` is None without NATS."""

    settings: Settings
    metrics: Metrics
    executor: Executor
    publish_final: Callable[[DialogueKey, TurnResult], None] | None


class DialogueSession:
    """The runtime of one dialogue, and the `JobHandler` of its scheduler."""

    def __init__(self, key: DialogueKey, model_name: str, model: Model, services: Services) -> None:
        self.model_name = model_name
        self.connection_count = 0
        self.scheduler: MessageScheduler[JobOutcome] = MessageScheduler(
            self, services.settings.rate, services.executor
        )
        self._key = key
        self._services = services
        self._epoch = secrets.token_hex(8)
        self._final_store = FinalStore()
        self._state = DialogueState(model, self._final_store)
        self._subscribers = Subscribers()
        self._max_after_turn = 0
        self.last_activity_time = self._last_result_time = time.monotonic()

    @property
    def is_between_turns(self) -> bool:
        return not self.scheduler.is_busy and self._state.open_turn is None

    def add_participant(self, participant: Participant) -> None:
        """Add `participant`. Its `ready` follows the queued messages, so its turn numbers are current."""
        self.connection_count += 1
        self.last_activity_time = time.monotonic()
        self.scheduler.enqueue_callback(lambda: self._subscribe_participant(participant))

    def remove_participant(self, participant: Participant) -> None:
        """Remove `participant`, after the messages that are already queued."""
        self.connection_count -= 1
        self.scheduler.enqueue_callback(lambda: self._unsubscribe_participant(participant))

    def receive_message(self, sender: Participant, payload: bytes | str) -> None:
        """Decode `payload` and queue it."""
        if self.scheduler.enqueue_message(self._decode_message(sender, payload)):
            self._services.metrics.dropped_partials.inc()

    def receive_if_idle(self, sender: Participant, payload: bytes) -> bool:
        """Process `payload` immediately if the scheduler is idle, and return whether it was.

        Only for a message that arrived alone, so that no later one could have superseded it.
        """
        if self.scheduler.is_busy:
            return False
        self.scheduler.process_immediately(self._decode_message(sender, payload))
        return True

    def replace_model(self, model: Model) -> None:
        self._state.newest_model = model

    def enforce_timeouts(self, now: float) -> None:
        """Expire stored finals, time out an open turn, and close the connections of an idle dialogue."""
        settings = self._services.settings
        self._final_store.evict_older_than(now - settings.keep_seconds)
        if self.scheduler.is_busy:
            return
        if self._state.open_turn is not None:
            if now - self._last_result_time > settings.turn_seconds:
                self.scheduler.enqueue_message(QueuedMessage(TurnTimeout()))
        elif now - self.last_activity_time > settings.idle_seconds:
            self._subscribers.close_connections(IDLE_CLOSE_CODE, "the dialogue was idle for too long")

    def close_between_turns(self) -> None:
        """Close all connections now if no turn or job is in progress, else as soon as none is."""
        self.scheduler.idle_callback = self.close_between_turns
        if self.is_between_turns:
            self._subscribers.close_connections(CloseCode.GOING_AWAY, "the server is shutting down")

    def is_heavy(self, job: Job) -> bool:
        """Return whether `job` is expensive enough to run on a worker thread."""
        state = self._state
        return (
            state.explanations_enabled
            or state.base_cost_bytes + sum(queued_message.byte_count for queued_message in job) > HEAVY_BYTES
        )

    def process_job(self, job: Job) -> JobOutcome:
        """Apply the newest message of `job` that the state machine accepts.

        An exception becomes an `error` message for its sender, and the dialogue continues.
        """
        outcome: JobOutcome = []
        errors: JobOutcome = []
        for queued_message in reversed(job):
            try:
                if isinstance(queued_message.message, MessageError):
                    raise queued_message.message
                for event in self._state.handle_message(queued_message.message, queued_message.byte_count):
                    outcome.append((queued_message, event))
                break
            except Exception as error:
                errors.insert(0, (queued_message, self._build_error_message(queued_message, error)))
                error.__traceback__ = None  # Break the cycle: traceback, `queued_message`, error.
        return outcome + errors

    def deliver_outcome(self, outcome: JobOutcome) -> None:
        """Send each event to its recipients: all subscribers, or only the sender."""
        for queued_message, event in outcome:
            if isinstance(event, TurnResult):
                self._deliver_result(event, queued_message)
            elif isinstance(event, CancelledMessage):
                self._subscribers.broadcast_event(event, queued_message.sender)
            elif isinstance(event, FirstTurn):
                self._final_store.last_unavailable_turn = event.turn - 1
                self._subscribers.broadcast_missed(event.turn - 1)
            elif queued_message.sender:
                _reply_to_sender(queued_message.sender, event)

    def _decode_message(self, sender: Participant, payload: bytes | str) -> QueuedMessage:
        """Count and decode `payload`. A decoding error replaces the message, so it is reported in order."""
        sender.message_count += 1
        self.last_activity_time = now = time.monotonic()
        self._services.metrics.messages.inc()
        try:
            return QueuedMessage(
                decode_client_message(payload), sender, sender.message_count, len(payload), now
            )
        except MessageError as error:
            return QueuedMessage(error, sender, sender.message_count, len(payload), now)

    def _subscribe_participant(self, participant: Participant) -> None:
        """Subscribe `participant` and send it `ready`. If it is resuming, replay the stored finals."""
        after_turn = participant.options.after_turn
        self._subscribers.participants.append(participant)
        self._update_decoding_options()
        self._max_after_turn = max(self._max_after_turn, after_turn or 0)
        participant.send_message(self._build_ready_message())
        if after_turn is not None:
            participant.send_missed(self._final_store.last_unavailable_turn)
            for final in self._final_store.get_finals_after(after_turn):
                send_result(final, [participant])

    def _unsubscribe_participant(self, participant: Participant) -> None:
        self._subscribers.participants.remove(participant)
        self._update_decoding_options()

    def _update_decoding_options(self) -> None:
        """Compute as many alternatives and explanations as the subscribers need."""
        self._state.set_alternative_count(self._subscribers.max_alternatives)
        self._state.explanations_enabled = self._subscribers.needs_explanations

    def _deliver_result(self, turn_result: TurnResult, queued_message: QueuedMessage) -> None:
        self._last_result_time = time.monotonic()
        self._subscribers.broadcast_event(turn_result, queued_message.sender)
        if turn_result.final:
            self._final_store.add_final(turn_result, self._last_result_time)
            self._report_final(turn_result, queued_message)

    def _report_final(self, final: TurnResult, queued_message: QueuedMessage) -> None:
        """Record `final` in the metrics, and publish and log it if so configured."""
        settings, metrics, _, publish_final = self._services
        metrics.finals.labels(final.reason or "asked").inc()
        if final.reason is None:
            metrics.final_seconds.observe(time.monotonic() - queued_message.arrival_time)
        if publish_final:
            publish_final(self._key, final)
        if settings.log_transcripts:
            log_event(
                logging.INFO, "final", dialogue=self._key.dialogue_id, turn=final.turn, text=final.result.text
            )

    def _build_error_message(self, queued_message: QueuedMessage, error: Exception) -> ErrorMessage:
        """Count `error`, and return its `error` message with the turn and segment index expected next."""
        code, description = describe_error(error)
        self._services.metrics.errors.labels(code).inc()
        state, turn = self._state, getattr(queued_message.message, "turn", None)
        next_index = state.get_next_index(state.open_turn)
        return ErrorMessage(code, description, queued_message.seq, state.next_turn, next_index, turn)

    def _build_ready_message(self) -> ReadyMessage:
        return ReadyMessage(
            protocol=PROTOCOL_VERSION,
            server=_SERVER_VERSION,
            dialogue=self._key.dialogue_id,
            model=self.model_name,
            language=self._state.newest_model.language,
            limits=_LIMITS,
            next_turn=max(self._state.next_turn, min(self._max_after_turn + 1, _MAX_TURN)),
            open_turn=self._state.open_turn,
            epoch=self._epoch,
        )


def _reply_to_sender(sender: Participant, event: RepeatedFinal | ContextSetMessage | ErrorMessage) -> None:
    if isinstance(event, RepeatedFinal):
        send_result(event.turn_result, [sender])
    else:
        sender.send_message(event)
