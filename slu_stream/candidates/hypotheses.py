"""Compares a text with the recogniser's first hypothesis, which alone is evidence of what was said."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from rapidfuzz.distance import Indel

from slu_protocol import Frame, Slot
from slu_stream.candidates.clauses.cues import CueConfig, CueFinder, is_literal_cue
from slu_stream.frames.spans import get_span
from slu_stream.text.tokeniser import Tokeniser

UNRELATED_DISTANCE = 1.0
_MAX_DISTANCE = 0.75
"""Per phone. Beyond it, a lower hypothesis is another sentence, and not another spelling of the same
sounds.
"""


class Difference(NamedTuple):
    """Where a text departs from the first hypothesis."""

    first_words: list[int]
    """The keys of all the first hypothesis's tokens."""
    replaced_indices: list[int]
    """The indices of those that the text lacks."""
    replaced_text: str
    new_text: str
    new_starts: list[int]
    """The offsets of the tokens that the first hypothesis lacks."""


class HypothesisComparer:
    """`compute_distance` gives the phonetic distance of two phrases, and `normalise_name` writes numbers as
    digits.
    """

    def __init__(
        self,
        cue_config: CueConfig,
        tokeniser: Tokeniser,
        compute_distance: Callable[[str, str], float],
        normalise_name: Callable[[str], str],
    ) -> None:
        self._tokeniser, self._compute_distance, self._normalise_name = (
            tokeniser,
            compute_distance,
            normalise_name,
        )
        self._finder = CueFinder(cue_config.cues, tokeniser)
        self._literal_cues = {intent: set(cues) for intent, cues in cue_config.literal_cues.items()}

    def find_difference(self, first_text: str, text: str) -> Difference | None:
        """Return the tokens that only one of the texts has, or None if they differ in case or punctuation."""
        first_words, first_starts, first_ends = self._tokeniser.tokenise_text(first_text)
        words, starts, ends = self._tokeniser.tokenise_text(text)
        if first_words == words:
            return None
        edits = Indel.editops(first_words, words)
        deleted = [edit.src_pos for edit in edits if edit.tag == "delete"]
        inserted = [edit.dest_pos for edit in edits if edit.tag == "insert"]
        separator = " " * self._tokeniser.spaced
        return Difference(
            first_words,
            deleted,
            separator.join(first_text[first_starts[index] : first_ends[index]] for index in deleted),
            separator.join(text[starts[index] : ends[index]] for index in inserted),
            [starts[index] for index in inserted],
        )

    def compute_distance(self, difference: Difference) -> float:
        """Return the phonetic distance of the differing words. Different numbers are never close."""
        replaced_digits, new_digits = (
            "".join(filter(str.isdigit, self._normalise_name(text)))
            for text in (difference.replaced_text, difference.new_text)
        )
        if replaced_digits and new_digits and replaced_digits != new_digits:
            return UNRELATED_DISTANCE
        if not (difference.replaced_text and difference.new_text):
            return _MAX_DISTANCE  # a word was only added or dropped
        return min(self._compute_distance(difference.replaced_text, difference.new_text), UNRELATED_DISTANCE)

    def is_within_slots(self, difference: Difference, slots: list[Slot], names: Collection[str]) -> bool:
        """Return whether there are new words, and all are in those `slots` that have a value and one of
        `names`.
        """
        spans = [range(*get_span(slot)) for slot in slots if slot.name in names and slot.value is not None]
        starts = difference.new_starts
        return bool(starts) and all(any(start in span for span in spans) for start in starts)

    def may_replace(self, first_text: str, text: str) -> bool:
        difference = self.find_difference(first_text, text)
        return difference is not None and self.compute_distance(difference) <= _MAX_DISTANCE

    def may_drop_negation(self, first_text: str, text: str) -> bool:
        """A fast test that is true wherever `drops_negation` is."""
        return text != first_text and not self._finder.negation_ends.isdisjoint(
            self._tokeniser.tokenise_text(first_text)[0]
        )

    def drops_negation(self, difference: Difference, frames: list[Frame]) -> bool:
        """Return whether the text lacks a negation of the first hypothesis that would cancel its `frames`."""
        words = difference.first_words
        return bool(frames) and any(
            "negation" in cue.kinds
            and any(cue.start <= index < cue.stop for index in difference.replaced_indices)
            and not is_literal_cue(cue, words, frames, self._literal_cues)
            for cue in self._finder.find_cues(words)
        )
