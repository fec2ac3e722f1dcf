"""Locates the tokens that express a slot value, for examples that annotate no spans.

A run is a range of token indices. Searches skip claimed tokens, and return an empty range if nothing matches.
"""

import contextlib
from collections.abc import Iterable, Sequence
from datetime import datetime

from rapidfuzz import fuzz

from slu_protocol import Value
from slu_stream.lexicon.entries import format_value
from slu_stream.text.alphabet import fold_text
from slu_stream.text.tokeniser import Tokeniser
from slu_stream.values.parser import REFERENCE_CONTEXT, ParseContext, ValueParser

_MIN_SIMILARITY = 80
_MAX_VALUE_TOKENS = 16


class TokenisedSentence:
    """A text, its tokens, and which of them a slot has claimed."""

    def __init__(self, text: str, tokeniser: Tokeniser) -> None:
        self.text = text
        self._tokeniser = tokeniser
        self.keys, self._starts, self._ends = tokeniser.tokenise_text(text)
        self._claimed = [False] * len(self.keys)

    def get_text(self, run: range) -> str:
        return self.text[slice(*self.get_offsets(run))]

    def get_token_texts(self) -> list[str]:
        return [self.text[start:end] for start, end in zip(self._starts, self._ends)]

    def get_offsets(self, run: range) -> tuple[int, int]:
        return self._starts[run[0]], self._ends[run[-1]]

    def find_overlapping_tokens(self, start: int, end: int) -> range:
        """Return the run of tokens that overlap the characters `start:end`."""
        indices = [
            index
            for index in range(len(self.keys))
            if self._starts[index] < end and self._ends[index] > start
        ]
        return range(indices[0], indices[-1] + 1) if indices else range(0)

    def claim_tokens(self, run: range) -> bool:
        """Claim `run` for a slot. Return False if it is empty or any of its tokens is already claimed."""
        if not run or not self._is_unclaimed(run):
            return False
        self._claimed[run.start : run.stop] = [True] * len(run)
        return True

    def find_phrase(self, phrases: Iterable[str]) -> range:
        """Return the longest run that equals one of `phrases`."""
        phrase_keys = [self._tokeniser.tokenise_text(phrase)[0] for phrase in phrases]
        for keys in sorted(phrase_keys, key=len, reverse=True):
            for run in self._list_unclaimed_runs(len(keys)):
                if self.keys[run.start : run.stop] == keys:
                    return run
        return range(0)

    def find_similar(self, phrases: Sequence[str]) -> range:
        """Return the run whose spelling is closest to one of `phrases`, such as "center" for "centre"."""
        best_similarity, best_run = _MIN_SIMILARITY - 1e-6, range(0)
        for phrase in phrases:
            length, letters = len(self._tokeniser.scan_text(phrase)), _fold_without_spaces(phrase)
            for run_length in range(max(1, length - 2), length + 3):
                for run in self._list_unclaimed_runs(run_length):
                    if (
                        similarity := fuzz.ratio(letters, _fold_without_spaces(self.get_text(run)))
                    ) > best_similarity:
                        best_similarity, best_run = similarity, run
        return best_run

    def find_value(self, parser: ValueParser, value: Value) -> range:
        """Return the run that parses to `value`: the longest, without a preposition or a unit at its edges.

        A log's relative dates refer to another day. So a date is parsed as if it were said on itself, and
        failing that any run that parses will do.
        """
        context, expected = REFERENCE_CONTEXT, format_value(value).casefold()
        with contextlib.suppress(ValueError):
            context = (
                ParseContext(datetime.fromisoformat(expected[:10])) if parser.depends_on_now else context
            )
        runs = [
            run for length in range(_MAX_VALUE_TOKENS, 0, -1) for run in self._list_unclaimed_runs(length)
        ]
        values_by_run = {
            run: {format_value(parse.value).casefold() for parse in parses}
            for run in runs
            if (parses := parser.list_parses(self.get_text(run), context))
        }
        matches = [run for run, values in values_by_run.items() if expected in values]
        longest = next(iter(matches or (values_by_run if parser.depends_on_now else ())), range(0))
        equivalents = [
            run
            for run, values in values_by_run.items()
            if longest.start <= run.start and run.stop <= longest.stop and values == values_by_run[longest]
        ]
        # The last is the shortest. It must keep each word of the type: the currency of "ten dollars".
        content = [
            index for index in longest if self.get_text(range(index, index + 1)).lower() in parser.vocabulary
        ]
        return next((run for run in reversed(equivalents) if all(index in run for index in content)), longest)

    def _list_unclaimed_runs(self, length: int) -> list[range]:
        runs = (range(start, start + length) for start in range(len(self.keys) - length + 1))
        return [run for run in runs if run and self._is_unclaimed(run)]

    def _is_unclaimed(self, run: range) -> bool:
        return not any(self._claimed[run.start : run.stop])


def _fold_without_spaces(text: str) -> str:
    return "".join(fold_text(text).split())
