"""Stores a dialogue's recent finals, for duplicate `final` messages and for clients that resume.

Invariant: finals are stored in turn order, and evicted oldest first.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import msgspec

from slu_protocol import Result, Steps
from slu_stream.server.limits import MAX_STORED_CHARACTERS, MAX_STORED_FINALS


class TurnResult(NamedTuple):
    """A partial or final result of a turn.

    `reason` is set if the server ended the turn; otherwise a final has the `digest` of its `final` message.
    `steps` is the explanation, if one was computed.
    """

    turn: int
    result: Result
    final: bool
    reason: str | None = None
    digest: bytes | None = None
    steps: Steps | None = None


class _StoredFinal(msgspec.Struct, gc=False):
    """A final in MessagePack, untracked by the GC: traversing all finals would stall a busy worker."""

    turn: int
    packed_result: bytes
    token_spans: Callable[[str], Iterable[tuple[int, int]]]
    reason: str | None
    digest: bytes | None
    character_count: int
    stored_time: float

    def unpack_result(self) -> TurnResult:
        result = msgspec.msgpack.decode(self.packed_result, type=Result)
        result.token_spans = self.token_spans
        return TurnResult(self.turn, result, True, self.reason, self.digest)


class FinalStore:
    """A dialogue's recent finals, bounded in number, total text length and age."""

    def __init__(self) -> None:
        self.last_unavailable_turn = 0
        """Turns up to and including this one may have had finals that are not stored."""
        self._finals_by_turn: dict[int, _StoredFinal] = {}
        self._character_count = 0

    def add_final(self, final: TurnResult, now: float) -> None:
        """Store `final` at monotonic time `now`, and evict the oldest finals over the limits."""
        turn, result, _, reason, digest, _ = final
        packed_result = msgspec.msgpack.encode(result)
        self._finals_by_turn[turn] = _StoredFinal(
            turn, packed_result, result.token_spans, reason, digest, len(result.text), now
        )
        self._character_count += len(result.text)
        while len(self._finals_by_turn) > MAX_STORED_FINALS or (
            self._character_count > MAX_STORED_CHARACTERS and len(self._finals_by_turn) > 1
        ):
            self._evict_oldest()

    def get_final(self, turn: int) -> TurnResult | None:
        stored_final = self._finals_by_turn.get(turn)
        return stored_final.unpack_result() if stored_final else None

    def get_finals_after(self, turn: int) -> list[TurnResult]:
        return [
            stored_final.unpack_result()
            for stored_final in self._finals_by_turn.values()
            if stored_final.turn > turn
        ]

    def evict_older_than(self, cutoff_time: float) -> None:
        while self._finals_by_turn and next(iter(self._finals_by_turn.values())).stored_time < cutoff_time:
            self._evict_oldest()

    def _evict_oldest(self) -> None:
        self.last_unavailable_turn = next(iter(self._finals_by_turn))
        self._character_count -= self._finals_by_turn.pop(self.last_unavailable_turn).character_count
