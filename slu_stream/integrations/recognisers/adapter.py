"""The base class of recogniser adapters: it applies recognition events to a blocking or async target.

Calls on one adapter are serialised by a lock. An event is parsed completely before the turn state changes, so
a malformed event leaves the turn unchanged. After a call on the target fails, the turn is dropped, and the
target is cancelled before its next call.
"""

import asyncio
import inspect
import threading
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Protocol, overload

from slu_protocol import Result
from slu_stream.errors import InputError, SluError
from slu_stream.integrations.recognisers.turns import ControlSignal, RecognitionEvent, TargetCall, TurnTracker


class RecogniserError(SluError):
    """The recogniser sent an error event."""


class Outcome(NamedTuple):
    """A result that the target returned, and whether it is the final result of its turn."""

    result: Result
    final: bool


class BlockingTarget(Protocol):
    """A `Stream`, or a dialogue of `slu_client.sync`."""

    def finish(self) -> Result: ...


class AsyncTarget(Protocol):
    """A dialogue of `slu_client`."""

    def finish(self) -> Awaitable[Result]: ...


type AnyTarget = BlockingTarget | AsyncTarget
Outcomes = list[Outcome]
PendingOutcomes = Coroutine[Any, Any, Outcomes]
_EventSource = Callable[[], Iterable[RecognitionEvent]]


class Adapter[Target: AnyTarget](ABC):
    """Connects one recogniser to one dialogue, `target`. Its methods must be awaited if the target is async.

    Each method returns the target's results: partials and finals from a `Stream`, and only finals from an SDK
    dialogue. If `auto_end` is false, the recogniser's finals only close segments, and `end_turn` ends the
    turn. `channel` selects one audio channel, by the recogniser's identifier for it.
    """

    def __init__(self, target: Target, *, auto_end: bool = True, channel: int | str | None = None) -> None:
        if not hasattr(target, "finish"):
            raise InputError(f"an adapter needs a Stream or an SDK dialogue, not a {type(target).__name__}")
        self._target = target
        self._turn_tracker = TurnTracker(auto_end)
        self._channel = channel
        self._first_channel: int | str | None = None
        self._is_async = inspect.iscoroutinefunction(target.finish)
        self._needs_cancel = False
        # Vendor SDKs run callbacks on their own threads or tasks, concurrently with the caller's `end_turn`.
        self._thread_lock = threading.Lock()
        self._task_lock = asyncio.Lock()

    @overload
    def feed(self: Adapter[BlockingTarget], event: object) -> Outcomes: ...
    @overload
    def feed(self: Adapter[AsyncTarget], event: object) -> PendingOutcomes: ...
    def feed(self, event: object) -> Outcomes | PendingOutcomes:
        """Process the recogniser's next event. A malformed or error event leaves the turn unchanged."""
        return self._dispatch_events(lambda: self._parse_event(event))

    @overload
    def end_turn(self: Adapter[BlockingTarget]) -> Outcomes: ...
    @overload
    def end_turn(self: Adapter[AsyncTarget]) -> PendingOutcomes: ...
    def end_turn(self) -> Outcomes | PendingOutcomes:
        """Finish the turn with its current hypotheses, if it has any words. Recognition continues."""
        return self._dispatch_events(lambda: [*self._flush_recogniser(), ControlSignal.END_TURN])

    @overload
    def end_stream(self: Adapter[BlockingTarget]) -> Outcomes: ...
    @overload
    def end_stream(self: Adapter[AsyncTarget]) -> PendingOutcomes: ...
    def end_stream(self) -> Outcomes | PendingOutcomes:
        """Finish the turn because the recogniser has stopped. Later events belong to a new audio stream."""
        return self._dispatch_events(
            lambda: [*self._flush_recogniser(), ControlSignal.END_TURN, *self._reset_stream()]
        )

    @overload
    def cancel(self: Adapter[BlockingTarget]) -> Outcomes: ...
    @overload
    def cancel(self: Adapter[AsyncTarget]) -> PendingOutcomes: ...
    def cancel(self) -> Outcomes | PendingOutcomes:
        """Discard the open turn. Recognition continues."""
        return self._dispatch_events(lambda: [ControlSignal.CANCEL])

    @abstractmethod
    def _parse_event(self, event: object) -> Iterable[RecognitionEvent]:
        """Convert one vendor event into vendor-independent recognition events."""

    def _flush_recogniser(self) -> Iterable[RecognitionEvent]:
        """Return the events for input that the recogniser has buffered, if the adapter can request them."""
        return []

    def _reset_stream(self) -> list[RecognitionEvent]:
        """Return the end-of-stream signal. A subclass overrides this to clear its per-stream state."""
        return [ControlSignal.END_STREAM]

    def _accepts_channel(self, channel: int | str | None) -> bool:
        """Return whether to process the events of `channel`. None, for an event without a channel, is
        accepted.

        Raise `InputError` if the selected channel has another type, or if no channel is selected and
        `channel` differs from the first one received.
        """
        if channel is None:
            return True
        if self._channel is not None:
            if type(channel) is not type(self._channel):
                raise InputError(
                    f"channel={self._channel!r} has the wrong type: "
                    f"the recogniser's identifiers are like {channel!r}"
                )
            return channel == self._channel
        if self._first_channel not in (None, channel):
            raise InputError(
                f"received events for channels {self._first_channel!r} and {channel!r}: "
                "create one adapter for each, and pass `channel`"
            )
        self._first_channel = channel
        return True

    def _dispatch_events(self, read_events: _EventSource) -> Outcomes | PendingOutcomes:
        """Apply the events from `read_events` to the target. `read_events` is called with the lock held."""
        return self._run_async(read_events) if self._is_async else self._run_blocking(read_events)

    def _run_blocking(self, read_events: _EventSource) -> Outcomes:
        with self._thread_lock, self._plan_calls(read_events) as calls:
            return _collect_outcomes(calls, [self._call_target(call) for call in calls])

    async def _run_async(self, read_events: _EventSource) -> Outcomes:
        async with self._task_lock:
            with self._plan_calls(read_events) as calls:
                return _collect_outcomes(calls, [await self._call_target(call) for call in calls])

    @contextmanager
    def _plan_calls(self, read_events: _EventSource) -> Iterator[list[TargetCall]]:
        """Yield the target calls for the events from `read_events`. Drop the turn if the `with` block raises.

        After a failed call the target's state is unknown, so the next calls start with `cancel`.
        """
        calls = self._turn_tracker.process_events(list(read_events()))
        if self._needs_cancel:
            calls.insert(0, TargetCall("cancel"))
        try:
            self._needs_cancel = False
            yield calls
        except BaseException:
            self._needs_cancel = True
            self._turn_tracker.reset_turn()
            raise

    def _call_target(self, call: TargetCall) -> Any:
        return getattr(self._target, call.method)(*call.arguments)


def _collect_outcomes(calls: list[TargetCall], results: list[Result | None]) -> Outcomes:
    """Pair each result with whether its call was `finish`. Calls that returned None are omitted."""
    return [
        Outcome(result, call.method == "finish") for call, result in zip(calls, results) if result is not None
    ]
