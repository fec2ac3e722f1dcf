"""Decodes selections of the best path's tokens, and maps the results back to the whole text."""

from bisect import bisect_left
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple, Protocol

from slu_protocol import Frame, Result, Segment, Slot, Value
from slu_stream.text.tokeniser import Tokens

_PAUSE_MARKS = frozenset(",.;!?…，。；！？、")

TokenSelection = tuple[int, ...]
"""Token indices, in the order in which they are to be decoded."""


class Clause(NamedTuple):
    """The decoding of a selection. Offsets refer to the text of the whole utterance."""

    tokens: TokenSelection
    frames: list[Frame]
    segments: list[Segment]

    @property
    def intents(self) -> list[str | None]:
        return [frame.intent for frame in self.frames]

    @property
    def slots(self) -> list[Slot]:
        """The slots that have a span, in the order of the frames."""
        return [slot for frame in self.frames for slot in frame.slots if slot.start is not None]

    @property
    def slot_names(self) -> set[str]:
        return {slot.name for slot in self.slots}

    @property
    def values(self) -> list[Value | None]:
        return [slot.value for slot in self.slots]

    @property
    def has_repeated_slot(self) -> bool:
        return len(self.slots) > len(self.slot_names)

    @property
    def confidence(self) -> float:
        return min([frame.confidence or 0.0 for frame in self.frames] or [0.0])


class ClauseReader(Protocol):
    """The model's decoder and checks, bound to one turn's context and work budget."""

    @property
    def accounts_for_words(self) -> bool:
        """Whether `is_understood` can be true. If not, only a cue can split a turn."""

    def decode_text(self, text: str) -> Result | None:
        """Decode `text` in isolation. Return None once the work budget is exhausted."""

    def has_exact_value(self, slot: Slot) -> bool:
        """Return whether the text of `slot` is a typed value or a lexicon entry."""

    def is_understood(self, clause: Clause, text: str, tokens: Tokens) -> bool:
        """Return whether the frames of `clause` account for all its content words, and every slot has a
        value. False is weak evidence, since it is frequent in a large domain.
        """


class BudgetExhaustedError(Exception):
    """Raised by `Utterance.decode_selection` when the reader's work budget is exhausted."""


class Utterance:
    """A decoded turn's tokens, with a cache of the clauses decoded from them."""

    def __init__(self, result: Result, tokens: Tokens, spaced: bool, reader: ClauseReader) -> None:
        self.text, self._tokens, self._reader = result.text, tokens, reader
        self._separator = " " if spaced else ""
        self.has_exact_value = reader.has_exact_value
        self.words, self._starts, self._ends = tokens
        self.full_clause = Clause(tuple(range(len(self.words))), result.frames, result.segments)
        self._clause_cache = {self.full_clause.tokens: self.full_clause, (): Clause((), [], [])}
        self.accounts_for_words = reader.accounts_for_words
        self._is_understood_cache: dict[TokenSelection, bool] = {}
        self._borrowed_tokens: dict[TokenSelection, set[int]] = {}

    def get_slot_range(self, slot: Slot) -> range:
        return range(bisect_left(self._starts, slot.start or 0), bisect_left(self._starts, slot.end or 0))

    def get_slot_tokens(self, slot: Slot, tokens: Iterable[int]) -> TokenSelection:
        return tuple(filter(self.get_slot_range(slot).__contains__, tokens))

    def find_covering_slot(self, clause: Clause, token: int) -> Slot | None:
        offset = self._starts[token]
        return next((slot for slot in clause.slots if (slot.start or 0) <= offset < (slot.end or 0)), None)

    def has_pause_after(self, token: int) -> bool:
        """Return whether the recogniser wrote punctuation after `token`."""
        next_start = self._starts[token + 1] if token + 1 < len(self.words) else len(self.text)
        return not _PAUSE_MARKS.isdisjoint(self.text[self._ends[token] : next_start])

    def find_pauses(self) -> list[int]:
        """Return the index of each token that follows punctuation, other than the first token."""
        if _PAUSE_MARKS.isdisjoint(self.text[: self._starts[-1]]):
            return []
        return [index + 1 for index in range(len(self.words) - 1) if self.has_pause_after(index)]

    def decode_selection(self, tokens: TokenSelection, has_shared_suffix: bool = False) -> Clause:
        """Decode `tokens` in isolation, or raise BudgetExhaustedError.

        A slot that crosses a splice keeps its last run, or its first if `has_shared_suffix`. Any other
        segment keeps its longest.
        """
        clause = self._clause_cache.get(tokens)
        if clause is None:
            clause = self._clause_cache[tokens] = self._decode_uncached(tokens, has_shared_suffix)
        return clause

    def remove_borrowed_tokens(self, clause: Clause, tokens: TokenSelection) -> TokenSelection:
        """Return `tokens` without those that are in a value of `clause` but outside its span, because the
        value crosses a splice: the "socket" of "socket 1 and 2".
        """
        borrowed = self._borrowed_tokens.get(clause.tokens)
        return tuple(index for index in tokens if index not in borrowed) if borrowed else tokens

    def is_understood(self, clause: Clause) -> bool:
        """Return whether the reader understands the tokens of `clause`, and no slot name repeats in them."""
        clause = self.decode_selection(clause.tokens)
        is_understood = self.accounts_for_words and self._is_understood_cache.get(clause.tokens)
        if is_understood is None:
            is_understood = not clause.has_repeated_slot and self.accounts_for_tokens(clause, clause.tokens)
            self._is_understood_cache[clause.tokens] = is_understood
        return is_understood

    def accounts_for_tokens(self, clause: Clause, tokens: TokenSelection) -> bool:
        """Return whether the frames of `clause` account for `tokens`. This needs no decoding."""
        frames = clause.frames
        if tokens != clause.tokens:
            outside = [slot for slot in clause.slots if not self.get_slot_tokens(slot, tokens)]
            frames = [Frame(f.intent, [s for s in f.slots if s not in outside], f.confidence) for f in frames]
        part = Clause(self.remove_borrowed_tokens(clause, tokens), frames, clause.segments)
        return bool(frames) and self._reader.is_understood(part, self.text, self._tokens)

    def _decode_uncached(self, tokens: TokenSelection, has_shared_suffix: bool) -> Clause:
        runs = _group_consecutive(tokens)
        text, starts = self._build_text(runs)
        result = self._reader.decode_text(text)
        if result is None:
            raise BudgetExhaustedError
        slot_spans = {(slot.start, slot.end) for frame in result.frames for slot in frame.slots}

        def map_span(start: int, end: int) -> tuple[int, int]:
            """Map a span to the utterance's offsets."""
            if len(runs) == 1:
                return start + self._starts[tokens[0]], end + self._starts[tokens[0]]
            span_tokens = tokens[bisect_left(starts, start) : bisect_left(starts, end)] or tokens[-1:]
            span_runs = _group_consecutive(span_tokens)
            if (start, end) not in slot_spans:
                run = max(reversed(span_runs), key=len)
                return self._starts[run[0]], self._ends[run[-1]]
            run = span_runs[0 if has_shared_suffix else -1]
            self._borrowed_tokens.setdefault(tokens, set()).update(set(span_tokens).difference(run))
            return self._starts[run[0]], self._ends[run[-1]]

        for segment in result.segments:
            segment.start, segment.end = map_span(segment.start, segment.end)
        for slot in (slot for frame in result.frames for slot in frame.slots):
            if slot.start is not None and slot.end is not None:
                slot.start, slot.end = map_span(slot.start, slot.end)
                slot.text = self.text[slot.start : slot.end]
        return Clause(tokens, result.frames, result.segments)

    def _build_text(self, runs: list[range]) -> tuple[str, list[int]]:
        """Return the text of `runs`, and the start offset of each token in it."""
        text, starts = "", []
        for run in runs:
            if text:
                text += self._separator or " " * text[-1].isascii()
            shift = len(text) - self._starts[run[0]]
            starts += [start + shift for start in self._starts[run.start : run.stop]]
            text += self.text[self._starts[run[0]] : self._ends[run[-1]]]
        return text, starts


def _group_consecutive(tokens: TokenSelection) -> list[range]:
    """Group `tokens` into ranges of consecutive indices."""
    if tokens == tuple(single_run := range(tokens[0], tokens[0] + len(tokens))):
        return [single_run]
    breaks = [
        0,
        *(index for index in range(1, len(tokens)) if tokens[index] != tokens[index - 1] + 1),
        len(tokens),
    ]
    return [range(tokens[first], tokens[stop - 1] + 1) for first, stop in pairwise(breaks)]
