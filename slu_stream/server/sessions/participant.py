"""One connection to a dialogue: its transport, and the filter that its subscription applies to results."""

from bisect import bisect_right
from typing import Protocol

from slu_protocol import MissedMessage, Result, ServerMessage, encode_message
from slu_stream.server.admission.connection_options import ConnectionOptions
from slu_stream.server.state.finals import TurnResult

_SIGNAL_THRESHOLDS = (0.5, 0.9)
"""With `results=changes`, a probability counts as changed when it crosses one of these."""

_ResultSummary = tuple[int, int, list[object]]
_EMPTY_SUMMARY: _ResultSummary = (0, 0, [])


class Transport(Protocol):
    """The output side of a connection. No method blocks, so a slow reader delays no other connection."""

    @property
    def is_lagging(self) -> bool:
        """Whether so much output is buffered that partial results should be skipped."""
        ...

    def write_payload(self, payload: bytes | str) -> None: ...

    def close_connection(self, code: int, reason: str) -> None: ...


class Participant:
    """A connection to a dialogue. `message_count` is the number of messages received from it."""

    def __init__(self, options: ConnectionOptions, transport: Transport) -> None:
        self.options = options
        self.transport = transport
        self.message_count = 0
        self._last_partial_turn = 0
        self._last_summary = _EMPTY_SUMMARY

    def send_message(self, message: ServerMessage) -> None:
        self.transport.write_payload(encode_message(message, self.options.encoding.format))

    def has_received_turn(self, turn: int) -> bool:
        """Return whether the client resumed after `turn`, which a new worker may be decoding again."""
        return turn <= (self.options.after_turn or 0)

    def send_missed(self, last_unavailable_turn: int) -> None:
        """If the client resumed from before `last_unavailable_turn`, send it the range of missed turns."""
        if self.options.after_turn is not None and self.options.after_turn < last_unavailable_turn:
            self.send_message(MissedMessage(self.options.after_turn + 1, last_unavailable_turn))

    def select_result(self, turn_result: TurnResult) -> bool:
        """Return whether to send `turn_result`. With `results=changes`, also record it as the latest."""
        subscription = self.options.subscription
        if turn_result.final:
            return subscription != "none"
        if subscription in ("finals", "none") or self.transport.is_lagging:
            return False
        return subscription == "all" or self._detect_change(turn_result)

    def _detect_change(self, partial: TurnResult) -> bool:
        """Record the summary of `partial`, and return whether it changed. A turn's summary starts empty."""
        previous_summary = self._last_summary if partial.turn == self._last_partial_turn else _EMPTY_SUMMARY
        self._last_partial_turn, self._last_summary = partial.turn, _summarise_result(partial.result)
        return self._last_summary != previous_summary


def _summarise_result(result: Result) -> _ResultSummary:
    """Return the fields that a dialogue manager acts on: no text or offsets, and the result's confidence only
    if it has frames.
    """
    confidence = result.confidence if result.frames else None
    return (
        _quantise_signal(result.complete),
        _quantise_signal(confidence),
        [
            (
                frame.intent,
                _quantise_signal(frame.stability),
                [(slot.name, slot.value, _quantise_signal(slot.stability)) for slot in frame.slots],
            )
            for frame in result.frames
        ],
    )


def _quantise_signal(probability: float | None) -> int:
    """Return the number of `_SIGNAL_THRESHOLDS` that `probability` reaches."""
    return bisect_right(_SIGNAL_THRESHOLDS, probability or 0)
