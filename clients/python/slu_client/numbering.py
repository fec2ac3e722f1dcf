"""Turn and segment numbering, synchronised with a server that other connections also send to."""

from slu_protocol import ErrorMessage, ReadyMessage


class Numbering:
    """Tracks `turn` and the segment `index` that this client's next hypotheses will carry."""

    def __init__(self, ready: ReadyMessage) -> None:
        self.turn = ready.next_turn
        self.index = 0
        self._has_open_turn = False
        self._server_open_turn = ready.open_turn
        self._segment_seqs: set[int] = set()

    @property
    def turn_to_cancel(self) -> int:
        """This client's open turn if it has one; otherwise the turn that is open on the server, if any."""
        return self.turn if self._has_open_turn else self._server_open_turn or self.turn

    def handle_reconnect(self, ready: ReadyMessage) -> None:
        """Adopt the server's position. Turn numbers never decrease, although a new worker starts at 1."""
        self._server_open_turn = ready.open_turn
        self._segment_seqs.clear()
        if not self._has_open_turn:
            self._start_turn(max(self.turn, ready.next_turn))

    def record_speech(self) -> None:
        self._has_open_turn = True

    def record_segment(self, seq: int) -> None:
        self._segment_seqs.add(seq)
        self.index += 1

    def handle_partial(self, turn: int) -> None:
        self._server_open_turn = turn

    def handle_turn_end(self, turn: int, was_requested: bool) -> None:
        """Advance past `turn`. `was_requested` is whether this client's own request ended it."""
        if turn >= (self._server_open_turn or 0):
            self._server_open_turn = None
        # If another party closed this client's turn, stay on it, so that the next call gets `stale_turn`.
        if turn >= self.turn and (was_requested or not self._has_open_turn):
            self._start_turn(turn + 1)

    def handle_error(self, error: ErrorMessage, is_latest: bool) -> None:
        """Resynchronise from `error`. `is_latest` is whether it concerns the last message sent."""
        if error.turn not in (self.turn, None):
            return
        if error.code == "stale_turn":
            self._start_turn(error.next_turn)
        elif error.seq in self._segment_seqs or (is_latest and error.code == "bad_index"):
            # Segments already sent after it will be rejected too, and must not move the index again.
            self._segment_seqs.clear()
            self.index = error.next_index if error.next_turn == self.turn + 1 else 0

    def _start_turn(self, turn: int) -> None:
        self.turn, self.index, self._has_open_turn = turn, 0, False
        self._segment_seqs.clear()
