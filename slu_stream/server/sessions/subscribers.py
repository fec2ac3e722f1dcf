"""Delivers a dialogue's events to its participants, encoding a result once per `ResultEncoding`."""

from collections.abc import Iterable

from msgspec.structs import asdict

from slu_protocol import CancelledMessage, ResultMessage, encode_message
from slu_stream.server.admission.connection_options import ResultEncoding
from slu_stream.server.sessions.participant import Participant
from slu_stream.server.state.finals import TurnResult


class Subscribers:
    """The participants of a dialogue that have been sent `ready`, and so receive its events."""

    def __init__(self) -> None:
        self.participants: list[Participant] = []

    @property
    def max_alternatives(self) -> int:
        """The most alternatives that any participant requests. A turn is decoded once, with this many."""
        return max(
            (participant.options.encoding.alternatives for participant in self.participants), default=0
        )

    @property
    def needs_explanations(self) -> bool:
        return any(participant.options.encoding.explain for participant in self.participants)

    def broadcast_event(self, event: TurnResult | CancelledMessage, sender: Participant | None) -> None:
        """Send `event` to `sender`, and to each other participant that has not already received its turn."""
        recipients = [
            candidate
            for candidate in self.participants
            if candidate is sender or not candidate.has_received_turn(event.turn)
        ]
        if isinstance(event, TurnResult):
            send_result(event, recipients)
        else:
            for participant in recipients:
                participant.send_message(event)

    def broadcast_missed(self, last_unavailable_turn: int) -> None:
        """Send `missed` to each participant that resumed from before `last_unavailable_turn`."""
        for participant in self.participants:
            participant.send_missed(last_unavailable_turn)

    def close_connections(self, code: int, reason: str) -> None:
        for participant in self.participants:
            participant.transport.close_connection(code, reason)


def send_result(turn_result: TurnResult, participants: Iterable[Participant]) -> None:
    """Send `turn_result` to each participant whose subscription selects it."""
    payloads: dict[ResultEncoding, bytes | str] = {}
    for participant in participants:
        if participant.select_result(turn_result):
            encoding = participant.options.encoding
            if encoding not in payloads:
                payloads[encoding] = encode_result(turn_result, encoding)
            participant.transport.write_payload(payloads[encoding])


def encode_result(turn_result: TurnResult, encoding: ResultEncoding) -> bytes | str:
    """Return the `result` message of `turn_result`, with the optional fields that `encoding` requests."""
    turn, result, final, reason, _, steps = turn_result
    tags = result.tags if encoding.tags else None
    message = ResultMessage(**asdict(result), turn=turn, final=final, reason=reason, tags=tags)
    message.alternatives = (
        (result.alternatives or [])[: encoding.alternatives] if encoding.alternatives else None
    )
    if encoding.explain:
        message.explanation = steps
    return encode_message(message, encoding.format)
