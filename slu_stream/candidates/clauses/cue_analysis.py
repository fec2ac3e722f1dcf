"""Classifies the words of one utterance: which cues act as cues, and which words are content words."""

from bisect import bisect_left
from collections.abc import Mapping

from slu_protocol import Frame, Slot
from slu_stream.candidates.clauses.cues import Cue, CueFinder, WordKeys, is_literal_cue
from slu_stream.candidates.clauses.utterance import Clause, TokenSelection, Utterance

MIN_COMMAND_CONFIDENCE = 0.6
"""The confidence from which a clause counts as a command. Set by hand, on the domains in tests/domains."""


class CueAnalyser:
    """Predicates over one utterance's cues and clauses. `literal_cues` is as in `CueConfig`."""

    def __init__(
        self,
        utterance: Utterance,
        cues: list[Cue],
        finder: CueFinder,
        literal_cues: Mapping[str, set[WordKeys]],
    ) -> None:
        self.utterance, self.cues, self.stop_words = utterance, cues, finder.stop_words
        self._adversatives = finder.adversatives
        self._literal_cues, self._words = literal_cues, utterance.words
        self._cues_by_start = {cue.start: cue for cue in cues}
        self._has_negations = any("negation" in cue.kinds for cue in cues)

    def find_boundaries(self) -> list[Cue]:
        """Return the cues and pauses at which a clause may end, in order. A pause is an empty cue.

        A pause, and a cue that may negate, is no boundary unless content words precede it since the last one.
        """
        utterance, full_clause = self.utterance, self.utterance.full_clause
        cue_extents = {index for cue in self.cues for index in range(cue.start, cue.stop + 1)}
        pauses = [
            Cue(index, index, frozenset()) for index in utterance.find_pauses() if index not in cue_extents
        ]
        slot_starts = sorted(utterance.get_slot_range(slot).start for slot in full_clause.slots)
        boundaries: list[Cue] = []
        for cue in sorted(self.cues + pauses):
            start = boundaries[-1].stop if boundaries else 0
            is_boundary = self.has_content_words(full_clause.tokens[start : cue.start])
            if cue.kinds == {"negation"} and boundaries and not utterance.has_pause_after(cue.start - 1):
                # It can only exclude a value if one precedes it. Otherwise it is inside a clause.
                is_boundary &= bisect_left(slot_starts, start) < bisect_left(slot_starts, cue.start)
            elif boundaries and cue.kinds:
                is_boundary |= "negation" not in cue.kinds or self._is_interjection(cue)
            if is_boundary or "rejection" in cue.kinds:
                boundaries.append(cue)
        return boundaries

    def find_cues(self, tokens: TokenSelection) -> list[Cue]:
        return [self._cues_by_start[index] for index in tokens if index in self._cues_by_start]

    def has_content_words(self, tokens: TokenSelection) -> bool:
        return not self.stop_words.issuperset(map(self._words.__getitem__, tokens))

    def has_intent_words(self, clause: Clause, other: Clause | None = None) -> bool:
        """Return whether `clause` has frames, and a content word outside its slots that `other` lacks."""
        content_words = self.find_unlabelled_words(clause, clause.tokens)
        return bool(clause.frames and content_words - self.get_words(other.tokens if other else ()))

    def get_words(self, tokens: TokenSelection) -> set[int]:
        return set(map(self._words.__getitem__, tokens))

    def find_unlabelled_words(self, clause: Clause, tokens: TokenSelection) -> set[int]:
        """Return the keys of the content words in `tokens` that are in no slot of `clause`."""
        in_slots = {index for slot in clause.slots for index in self.utterance.get_slot_range(slot)}
        tokens = self.utterance.remove_borrowed_tokens(clause, tokens)
        return {self._words[index] for index in tokens if index not in in_slots} - self.stop_words

    def find_leading_slot(self, clause: Clause, tokens: TokenSelection) -> Slot | None:
        """Return the slot of `clause` that covers the first content word of `tokens`."""
        first = next((index for index in tokens if self._words[index] not in self.stop_words), None)
        return None if first is None else self.utterance.find_covering_slot(clause, first)

    def decode_part(self, clause: Clause, tokens: TokenSelection) -> Clause:
        """Decode `tokens`. If they are too few to have frames ("to Madrid"), return the exact-valued slots
        that `clause` has in them.
        """
        utterance = self.utterance
        part = utterance.decode_selection(tokens)
        if part.frames:
            return part
        slots = [
            s for s in clause.slots if utterance.get_slot_tokens(s, tokens) and utterance.has_exact_value(s)
        ]
        return Clause(tokens, [Frame(clause.frames[0].intent, slots)], []) if slots else part

    def remove_cues(self, tokens: TokenSelection) -> TokenSelection:
        cue_tokens = {index for cue in self.find_cues(tokens) for index in range(cue.start, cue.stop)}
        return tuple(index for index in tokens if index not in cue_tokens)

    def is_command(self, clause: Clause, min_confidence: float = MIN_COMMAND_CONFIDENCE) -> bool:
        """Return whether `clause` is a confident command, rather than a bare value."""
        return clause.confidence >= min_confidence and self.has_intent_words(clause)

    def is_understood_command(self, clause: Clause) -> bool:
        return self.is_command(clause) and self.utterance.is_understood(clause)

    def is_new_command(
        self, clause: Clause, other: Clause, min_confidence: float = MIN_COMMAND_CONFIDENCE
    ) -> bool:
        """Return whether `clause` has other intents than `other`, and content words that it lacks."""
        differs = clause.confidence >= min_confidence and clause.intents != other.intents
        return differs and self.has_intent_words(clause, other)

    def is_inside_value(self, cue: Cue, clause: Clause) -> bool:
        """Return whether `cue` is part of an exact value: "salt and vinegar", "a hundred and five"."""
        slot = self.utterance.find_covering_slot(clause, cue.start)
        return bool(
            slot
            and (cue.kinds or self.utterance.get_slot_range(slot).start < cue.start)
            and self.utterance.has_exact_value(slot)
        )

    def is_literal(self, cue: Cue, clause: Clause) -> bool:
        """Return whether the examples of the intents of `clause` have `cue` as an ordinary word."""
        next_slot = (
            self.utterance.find_covering_slot(clause, cue.stop) if cue.stop < len(self._words) else None
        )
        return is_literal_cue(cue, self._words, clause.frames, self._literal_cues, next_slot)

    def is_adversative(self, cue: Cue) -> bool:
        return tuple(self._words[cue.start : cue.stop]) in self._adversatives

    def is_negated(self, clause: Clause) -> bool:
        return self._has_negations and any(
            self.acts_as_negation(cue, clause) for cue in self.find_cues(clause.tokens)
        )

    def acts_as_negation(self, cue: Cue, clause: Clause) -> bool:
        return "negation" in cue.kinds and not (
            self.is_literal(cue, clause)
            or self._is_interjection(cue)
            or self.is_inside_value(cue, clause)
            or self._is_quoted(cue, clause)
        )

    def acts_as_correction(self, cue: Cue, clause: Clause, right: TokenSelection) -> bool:
        """Return whether `cue` starts a correction. Spanish "no" negates before a verb: "no llames"."""
        if "correction" not in cue.kinds or self.is_literal(cue, clause):
            return False
        if "negation" not in cue.kinds or self._is_interjection(cue):
            return True
        return not self.has_intent_words(self.utterance.decode_selection(right))

    def _is_interjection(self, cue: Cue) -> bool:
        return "correction" in cue.kinds and self.utterance.has_pause_after(cue.stop - 1)

    def _is_quoted(self, cue: Cue, clause: Clause) -> bool:
        """Return whether `cue` is in or just before a free-text slot ("remind me not to…"), after some
        content word.
        """
        adjacent_tokens = range(cue.start, cue.stop + 1)
        in_free_text = any(
            slot.value is not None
            and self.utterance.get_slot_tokens(slot, adjacent_tokens)
            and not self.utterance.has_exact_value(slot)
            for slot in clause.slots
        )
        return in_free_text and self.has_content_words(
            tuple(index for index in clause.tokens if index < cue.start)
        )
