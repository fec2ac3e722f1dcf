"""The state machine that converts recognition events into the calls of well-formed turns.

It is vendor-independent and does no I/O. A turn opens at its first word and ends exactly once, so silence
neither gives a final result nor expires the turn context.
"""

import re
from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from enum import Enum, auto
from typing import Literal, NamedTuple

from msgspec.structs import replace

from slu_protocol import Hypothesis

_MAX_CLOSED_KEYS = 64
"""The number of recent segment keys that are stored to detect duplicates."""
_UNSPACED_CHARACTERS = "\u3040-\u30ff\u3400-\u9fff"  # Kana and Chinese characters, each counted as one word.
_WORD_PATTERN = re.compile(rf"[{_UNSPACED_CHARACTERS}]|\w[^\s{_UNSPACED_CHARACTERS}]*")


class PartialSegment(NamedTuple):
    """The current hypotheses of the open segment. `segment_key` is its identifier, if the recogniser sends
    one.
    """

    nbest: list[Hypothesis]
    segment_key: Hashable = None


class FinalSegment(NamedTuple):
    """The final hypotheses of a segment.

    Duplicates are detected only by `segment_key`, because a speaker can repeat the same words.
    """

    nbest: list[Hypothesis]
    segment_key: Hashable = None
    ends_turn: bool = True


class ControlSignal(Enum):
    """A recognition event that has no hypotheses."""

    PAUSE = auto()
    """The recogniser detected an endpoint. It ends the turn only with `auto_end`."""
    END_TURN = auto()
    CANCEL = auto()
    END_STREAM = auto()
    """The audio stream has ended: no more events follow for it, and segment keys may be reused."""


RecognitionEvent = PartialSegment | FinalSegment | ControlSignal


class TargetCall(NamedTuple):
    """The name and the arguments of a method to call on the adapter's target."""

    method: Literal["update", "commit", "finish", "cancel"]
    arguments: tuple[list[Hypothesis], ...] = ()


class TurnTracker:
    """Tracks the open turn and its open segment, and converts each recognition event into target calls."""

    def __init__(self, auto_end: bool) -> None:
        self._auto_end = auto_end
        self._has_committed_segments = False
        self._open_nbest: list[Hypothesis] = []
        self._open_key: Hashable = None
        self._closed_keys: deque[Hashable] = deque(maxlen=_MAX_CLOSED_KEYS)
        # A turn can end before the recogniser closes its segment. That segment's later hypotheses still
        # start with this many words of the ended turn.
        self._consumed_word_count = 0

    def process_events(self, events: Iterable[RecognitionEvent]) -> list[TargetCall]:
        """Update the state with `events`, and return the calls to make on the target, in order."""
        return [call for event in events for call in self._process_event(event)]

    def reset_turn(self) -> None:
        """Discard the open turn without a target call. Segment keys and consumed words are retained."""
        self._open_nbest, self._has_committed_segments = [], False

    def _process_event(self, event: RecognitionEvent) -> Iterator[TargetCall]:
        match event:
            case PartialSegment() | FinalSegment() if event.segment_key in self._closed_keys:
                yield from self._process_duplicate(event)
            case PartialSegment():
                yield from self._close_superseded_segment(event.segment_key)
                yield from self._update_open_segment(event)
            case FinalSegment():
                yield from self._close_superseded_segment(event.segment_key)
                yield from self._close_segment(
                    self._strip_consumed_words(event.nbest), event.segment_key, event.ends_turn
                )
            case ControlSignal.PAUSE if self._auto_end:
                yield from self._end_turn("finish")
            case ControlSignal.END_TURN:
                yield from self._end_turn("finish")
            case ControlSignal.CANCEL:
                yield from self._end_turn("cancel")
            case ControlSignal.END_STREAM:
                yield from self._close_segment(self._open_nbest, None, ends_turn=True)
                self._closed_keys.clear()

    def _process_duplicate(self, event: PartialSegment | FinalSegment) -> Iterator[TargetCall]:
        """Ignore the words of an already closed segment. It can still end the turn, if no speech has followed
        it.
        """
        is_latest = event.segment_key == self._closed_keys[-1] and not self._open_nbest
        if isinstance(event, FinalSegment) and event.ends_turn and is_latest:
            yield from self._process_event(ControlSignal.PAUSE)

    def _close_superseded_segment(self, segment_key: Hashable) -> Iterator[TargetCall]:
        """If `segment_key` starts another segment, close the open one with its last partial: its final is
        missing.
        """
        if segment_key is not None and self._open_key not in (None, segment_key):
            yield from self._close_segment(self._open_nbest, self._open_key, ends_turn=True)

    def _update_open_segment(self, partial: PartialSegment) -> Iterator[TargetCall]:
        """Replace the open segment's hypotheses with those of `partial`, or retract it if there are no new
        words.
        """
        nbest = self._strip_consumed_words(partial.nbest)
        if _count_words(partial.nbest):
            self._open_key = partial.segment_key
        else:
            self._open_key, self._consumed_word_count = None, 0
        if nbest:
            self._open_nbest = nbest
            yield TargetCall("update", (nbest,))
        else:
            yield from self._retract_open_segment()

    def _close_segment(
        self, nbest: list[Hypothesis], segment_key: Hashable, ends_turn: bool
    ) -> Iterator[TargetCall]:
        """Commit `nbest`, or finish the turn with it if `ends_turn` and `auto_end`. Empty `nbest` retracts
        the segment.
        """
        ends_turn = ends_turn and self._auto_end
        if nbest:
            self._open_nbest, self._has_committed_segments = [], not ends_turn
            yield TargetCall("finish" if ends_turn else "commit", (nbest,))
        else:
            yield from self._retract_open_segment()
            if ends_turn:
                yield from self._end_turn("finish")
        self._open_key, self._consumed_word_count = None, 0
        if segment_key is not None:
            self._closed_keys.append(segment_key)

    def _retract_open_segment(self) -> Iterator[TargetCall]:
        """Discard the open segment as noise, and cancel the turn if it has no committed segments.

        The empty update notifies consumers that acted on the segment's partials.
        """
        if self._open_nbest:
            self._open_nbest = []
            yield TargetCall("update", ([],))
            if not self._has_committed_segments:
                yield TargetCall("cancel")

    def _end_turn(self, method: Literal["finish", "cancel"]) -> Iterator[TargetCall]:
        """End the turn with `method` if it has words, and count the open segment's words as consumed."""
        if self._open_nbest or self._has_committed_segments:
            self._consumed_word_count += _count_words(self._open_nbest)
            self.reset_turn()
            yield TargetCall(method)

    def _strip_consumed_words(self, nbest: list[Hypothesis]) -> list[Hypothesis]:
        """Return `nbest` without the leading words that earlier turns consumed; empty if the 1-best has no
        others.
        """
        if _count_words(nbest) <= self._consumed_word_count:
            return []
        return [
            replace(hypothesis, text=_skip_words(hypothesis.text, self._consumed_word_count).strip())
            for hypothesis in nbest
        ]


def _count_words(nbest: list[Hypothesis]) -> int:
    """Return the number of words in the 1-best hypothesis."""
    return len(_WORD_PATTERN.findall(nbest[0].text)) if nbest else 0


def _skip_words(text: str, word_count: int) -> str:
    """Return `text` without its first `word_count` words."""
    if not word_count:
        return text
    remaining_words = list(_WORD_PATTERN.finditer(text))[word_count:]
    return text[remaining_words[0].start() :] if remaining_words else ""
