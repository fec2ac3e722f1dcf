"""Splits a turn into clauses, in one pass from left to right over its cues and pauses.

The pass keeps one open clause. At each boundary, it reads the words up to the next one:

- After a conjunction, a command or a fragment of one closes the open clause, and opens another.
- After a correction, it replaces the open clause. If nothing follows, that clause is withdrawn.
- After a negation, another value is excluded ("to Valencia, not Madrid").
- After a pause, an understood command opens another clause.

If none of these applies, the boundary and the words join the open clause. A clause that is negated when it
closes is withdrawn.
"""

from typing import NamedTuple

from slu_protocol import Frame, Result, Segment
from slu_stream.candidates.clauses.coordination import continues_list, expand_coordination, has_further_item
from slu_stream.candidates.clauses.cue_analysis import MIN_COMMAND_CONFIDENCE, CueAnalyser
from slu_stream.candidates.clauses.cues import Cue, CueConfig, CueFinder, is_literal_cue
from slu_stream.candidates.clauses.ellipsis import resolve_repair, substitute_slot
from slu_stream.candidates.clauses.unmarked import (
    can_omit_tokens,
    ends_negation_scope,
    split_negation_scope,
    split_unmarked,
)
from slu_stream.candidates.clauses.utterance import (
    BudgetExhaustedError,
    Clause,
    ClauseReader,
    TokenSelection,
    Utterance,
)
from slu_stream.text.tokeniser import Tokeniser, Tokens

_MIN_LITERAL_CUE_CONFIDENCE = 0.97
"""The confidence that both sides of a literal conjunction need. Set so that accuracy on MASSIVE holds."""
_LONG_CLAUSE_TOKENS = 48
"""Beyond this length, the open clause is not decoded again at each literal cue. Set by hand, for speed."""


class ClauseSplit(NamedTuple):
    """A turn as clauses. A token that is neither in a clause nor withdrawn is unattached."""

    clauses: list[Clause]
    """The commands that stand, in order."""
    withdrawn_tokens: set[int]
    """Cue words that acted as cues, retracted words, negated clauses and excluded values."""
    segments: list[Segment]
    """The clauses' segments, sorted and disjoint."""


class ClauseSplitter:
    """Generates the clause split of a decoded turn."""

    def __init__(self, cue_config: CueConfig, tokeniser: Tokeniser) -> None:
        self._spaced = tokeniser.spaced
        self._finder = CueFinder(cue_config.cues, tokeniser)
        self._literal_cues = {intent: set(cues) for intent, cues in cue_config.literal_cues.items()}

    def split_clauses(self, result: Result, tokens: Tokens, reader: ClauseReader) -> ClauseSplit | None:
        """Return the split of `result`, whose text has `tokens`, or None if `result` itself stands."""
        words = tokens[0]
        cues = self._finder.find_cues(words)
        if not words or (len(cues) == 1 and self._is_trailing_conjunction(cues[0], words, result.frames)):
            return None
        if not (cues or reader.accounts_for_words):
            return None
        utterance = Utterance(result, tokens, self._spaced, reader)
        if not cues and utterance.is_understood(utterance.full_clause):
            return None
        analyser = CueAnalyser(utterance, cues, self._finder, self._literal_cues)
        return _ClauseScanner(analyser).scan_turn()

    def _is_trailing_conjunction(self, cue: Cue, words: list[int], frames: list[Frame]) -> bool:
        """A fast path for the most frequent cue in partials: a conjunction with too few words around it to
        split at.
        """
        if cue.kinds != {"conjunction"}:
            return False
        return self._finder.stop_words.issuperset(words[cue.stop :]) or (
            _is_too_short_to_split(cue.start, len(words) - cue.stop)
            and is_literal_cue(cue, words, frames, self._literal_cues)
        )


class _ClauseScanner:
    """The state of the pass. Each `_apply_*` rule returns whether it applied, and changes nothing if not."""

    def __init__(self, analyser: CueAnalyser) -> None:
        self._analyser, self._utterance = analyser, analyser.utterance
        self._decode_selection = analyser.utterance.decode_selection
        self._open_tokens: TokenSelection = ()
        self._clauses: list[Clause] = []
        self._withdrawn_tokens: set[int] = set()

    def scan_turn(self) -> ClauseSplit | None:
        full_clause, boundaries = self._utterance.full_clause, self._analyser.find_boundaries()
        starts = [*(boundary.start for boundary in boundaries), len(full_clause.tokens)]
        self._open_tokens = full_clause.tokens[: starts[0]]
        for cue in self._analyser.cues[:1]:  # "Sorry, …" corrects an earlier turn
            if "correction" in cue.kinds and not self._analyser.has_content_words(
                full_clause.tokens[: cue.start]
            ):
                self._withdrawn_tokens.update(range(cue.start, cue.stop))
        try:
            for boundary, stop in zip(boundaries, starts[1:]):
                right = full_clause.tokens[boundary.stop : stop]
                cue_tokens = full_clause.tokens[boundary.start : boundary.stop]
                if self._apply_boundary(boundary, cue_tokens, right):
                    self._withdrawn_tokens.update(cue_tokens)
                else:
                    self._open_tokens += cue_tokens + right
            self._close_clause()
        except BudgetExhaustedError:
            return self._abandon_scan()
        if len(self._clauses) == 1 and self._clauses[0] is full_clause:
            return None
        return self._build_split()

    def _abandon_scan(self) -> ClauseSplit | None:
        """Return no clauses if a correction or negation may be unresolved, and otherwise the closed ones."""
        analyser, full_clause = self._analyser, self._utterance.full_clause
        if analyser.is_negated(full_clause) or any(
            "correction" in cue.kinds and not analyser.is_literal(cue, full_clause) for cue in analyser.cues
        ):
            cue_tokens = {index for cue in analyser.cues for index in range(cue.start, cue.stop)}
            return ClauseSplit([], cue_tokens, [])
        return self._build_split() if self._clauses else None

    def _build_split(self) -> ClauseSplit:
        segments: list[Segment] = []
        # Clauses may share words, so only the first of any overlapping segments is kept.
        for segment in sorted((s for c in self._clauses for s in c.segments), key=lambda s: s.start):
            if not segments or segment.start >= segments[-1].end:
                segments.append(segment)
        clauses = [
            clause._replace(tokens=self._utterance.remove_borrowed_tokens(clause, clause.tokens))
            for clause in self._clauses
        ]
        attached_tokens = self._withdrawn_tokens.union(*(clause.tokens for clause in self._clauses))
        return ClauseSplit(clauses, attached_tokens.difference(*(c.tokens for c in clauses)), segments)

    def _close_clause(self, next_tokens: TokenSelection = ()) -> None:
        """Emit or withdraw the open clause, and open one with `next_tokens`."""
        analyser, clause = self._analyser, self._decode_selection(self._open_tokens)
        if analyser.is_negated(clause):
            command = split_negation_scope(analyser, clause)
            if command or clause.frames:
                self._withdrawn_tokens.update(clause.tokens)
            self._clauses += [command] if command else []
        elif parts := split_unmarked(analyser, clause):
            self._clauses += parts
        elif clause.frames or clause is self._utterance.full_clause:
            self._clauses.append(clause)
        self._open_tokens = next_tokens

    def _retract_clause(self, next_tokens: TokenSelection = ()) -> None:
        """Withdraw the open clause, and open one with `next_tokens`."""
        self._withdrawn_tokens.update(self._open_tokens)
        self._open_tokens = next_tokens

    def _apply_boundary(self, cue: Cue, cue_tokens: TokenSelection, right: TokenSelection) -> bool:
        analyser, full_clause = self._analyser, self._utterance.full_clause
        if analyser.is_inside_value(cue, full_clause):
            return False
        if "rejection" in cue.kinds and not self._decode_selection(self._open_tokens).slots:
            self._open_tokens += right  # the words before the cue are no command yet: "call not Anna but mum"
            return True
        if not self._open_tokens and "negation" not in cue.kinds:  # the last clause was retracted
            self._open_tokens = right
            return True
        if not cue.kinds:
            return self._apply_pause(right)
        if (
            len(self._open_tokens) > _LONG_CLAUSE_TOKENS
            and analyser.is_literal(cue, full_clause)
            and not analyser.is_command(self._decode_selection(right), _MIN_LITERAL_CUE_CONFIDENCE)
        ):
            return False
        joined = self._decode_selection(self._open_tokens + cue_tokens + right)
        if analyser.is_inside_value(cue, joined):
            return False
        if analyser.acts_as_correction(cue, joined, right):
            return self._apply_correction(cue, joined, right)
        if "conjunction" in cue.kinds:
            return not analyser.has_content_words(right) or self._apply_conjunction(cue, joined, right)
        if analyser.acts_as_negation(cue, joined) and self._apply_exclusion(cue_tokens + right):
            return True
        return self._utterance.has_pause_after(cue.start - 1) and self._apply_pause(cue_tokens + right)

    def _apply_pause(self, right_tokens: TokenSelection) -> bool:
        analyser, utterance = self._analyser, self._utterance
        if not analyser.has_content_words(right_tokens):
            return False
        right = self._decode_selection(right_tokens)
        if not analyser.is_command(right):
            return False
        left = self._decode_selection(self._open_tokens)
        if analyser.is_negated(left):
            if not ((left.slots or self._is_exclusion(left)) and ends_negation_scope(analyser, right)):
                return False
        elif analyser.is_negated(right):
            # Unless it has values of its own, the negation may cancel `left`: "Call Anna. Don't call her."
            has_own_values = right.values and not any(value in [None, *left.values] for value in right.values)
            if not (has_own_values and analyser.is_understood_command(left)):
                return False
        else:
            return utterance.is_understood(right) and self._apply_understood_command(left, right)
        self._close_clause(right_tokens)
        return True

    def _apply_understood_command(self, left: Clause, right: Clause) -> bool:
        """Open a clause with `right`, unless it continues the open clause `left`."""
        analyser, joined = self._analyser, self._decode_selection(left.tokens + right.tokens)
        if self._utterance.is_understood(joined):
            return False
        if analyser.is_understood_command(left):
            if analyser.find_leading_slot(right, right.tokens) and not analyser.is_new_command(right, left):
                return False  # an item of a list: "…, the hall lights and the fan"
            self._close_clause(right.tokens)
            return True
        if not can_omit_tokens(analyser, joined, left.tokens, right):
            return False
        self._clauses += split_unmarked(analyser, left) or []  # the rest of `left` stays unattached
        self._open_tokens = right.tokens
        return True

    def _apply_conjunction(self, cue: Cue, joined: Clause, right_tokens: TokenSelection) -> bool:
        analyser, utterance = self._analyser, self._utterance
        is_literal = analyser.is_literal(cue, joined)
        if is_literal and _is_too_short_to_split(len(self._open_tokens), len(right_tokens)):
            return False
        left, right = self._decode_selection(self._open_tokens), self._decode_selection(right_tokens)
        min_confidence = _MIN_LITERAL_CUE_CONFIDENCE if is_literal else MIN_COMMAND_CONFIDENCE
        starts_with_verb = not analyser.find_leading_slot(right, right_tokens)
        if analyser.is_negated(left):
            # A negation's scope extends over "and", unless a separate command follows.
            is_separate = starts_with_verb and (
                analyser.is_command(right)
                if self._is_exclusion(left)
                else analyser.is_new_command(right, left)
            )
        elif analyser.is_negated(right):
            if not is_literal and self._apply_exclusion(right_tokens):
                return True
            has_object = analyser.has_content_words(analyser.remove_cues(right_tokens))
            is_separate = has_object and left.confidence >= min_confidence
        elif is_literal:
            is_separate = left.confidence >= min_confidence and analyser.is_new_command(
                right, left, min_confidence
            )
        elif starts_with_verb and right.slots and analyser.is_understood_command(right):
            is_separate = left.confidence >= min_confidence
        elif not (starts_with_verb or utterance.is_understood(left)) and has_further_item(
            analyser, right_tokens
        ):
            return False
        elif not analyser.is_adversative(cue) and (
            clauses := expand_coordination(analyser, joined, left, right_tokens)
        ):
            if self._is_inside_free_text(cue, joined, clauses[-1], right_tokens):
                return False
            self._clauses += clauses[:-1]
            self._open_tokens = clauses[-1].tokens
            return True
        else:
            # "Bread and cheese" is one order, though each half would be one alone.
            is_separate = (
                left.confidence >= min_confidence
                and analyser.is_command(right)
                and bool(right.slots or right.intents != left.intents)
                and (utterance.is_understood(right) or not continues_list(analyser, left, right_tokens))
            )
        if is_separate:
            self._close_clause(right_tokens)
            return True
        return not is_literal and not left.frames and self._apply_pause(right_tokens)

    def _apply_correction(self, cue: Cue, joined: Clause, right_tokens: TokenSelection) -> bool:
        analyser, utterance = self._analyser, self._utterance
        pause_before, pause_after = map(utterance.has_pause_after, (cue.start - 1, cue.stop - 1))
        left, right = analyser.decode_part(joined, self._open_tokens), self._decode_selection(right_tokens)
        covering_slot = utterance.find_covering_slot(joined, cue.start)
        # "Look up no country for old men" has no repair, even if the slot's span misses the cue.
        is_free_text = (covering_slot and covering_slot.value is not None) or (
            joined.slots and not left.slots
        )
        if not analyser.has_content_words(right_tokens):
            following_cues = analyser.find_cues((cue.stop + len(right_tokens),))
            if any("correction" in following.kinds for following in following_cues):
                return True  # "no, um, I mean…" is one correction
            next_tokens: TokenSelection = ()
        elif "negation" in cue.kinds and pause_before and not pause_after:
            next_tokens = ()  # "a Madrid, no a Valencia" may mean either city
        elif analyser.is_negated(right):
            next_tokens = right_tokens
        elif replacement := self._find_replacement(left, right):
            if (
                "negation" in cue.kinds
                and not pause_after
                and not analyser.find_leading_slot(replacement, right_tokens)
            ):
                return False  # only another value makes this cue a correction: 打不开 is "does not open"
            self._retract_clause(replacement.tokens)
            return True
        elif (pause_before and pause_after) or (utterance.is_understood(left) and not is_free_text):
            next_tokens = ()  # the repair is not understood, and stays unattached
        else:
            return False
        if left.frames:
            self._retract_clause(next_tokens)
        return bool(left.frames)

    def _find_replacement(self, retracted: Clause, right: Clause) -> Clause | None:
        """Return `right` if it is a command of its own, or else `retracted` as `right` repairs it."""
        analyser = self._analyser
        if analyser.is_negated(retracted):
            return right if analyser.is_new_command(right, retracted) else None
        repaired = resolve_repair(analyser, retracted, right.tokens)
        if not retracted.frames:
            return next((c for c in (repaired, right) if c and analyser.is_understood_command(c)), None)
        is_restart = analyser.is_new_command(right, retracted) and not (
            repaired
            and (
                (repaired.intents == right.intents and len(repaired.slots) > len(right.slots))
                or (
                    analyser.find_leading_slot(right, right.tokens)
                    and self._utterance.is_understood(repaired)
                )
            )
        )
        if repaired and not is_restart:
            return repaired
        return right if analyser.is_command(right) else None

    def _apply_exclusion(self, negated: TokenSelection) -> bool:
        """Withdraw `negated` if it has another value for the open clause: "to Valencia, not Madrid".

        It becomes the open clause, so that the negation extends over further values: "…and Paris".
        """
        analyser, left = self._analyser, self._decode_selection(self._open_tokens)
        if left.confidence < MIN_COMMAND_CONFIDENCE or analyser.is_negated(left):
            return False
        other = substitute_slot(analyser, left, analyser.remove_cues(negated))
        if not other or not all(map(self._utterance.has_exact_value, other.slots)):
            return False
        if other.values == left.values:
            return False
        self._withdrawn_tokens.update(negated)
        self._close_clause(negated)
        return True

    def _is_exclusion(self, clause: Clause) -> bool:
        return self._withdrawn_tokens.issuperset(clause.tokens)

    def _is_inside_free_text(self, cue: Cue, joined: Clause, last: Clause, right: TokenSelection) -> bool:
        """Return whether the conjunction is part of a free-text slot: "remind me to wash and dry the car"."""
        utterance = self._utterance
        return (
            last.intents == joined.intents
            and utterance.find_covering_slot(joined, cue.start) is not None
            and not any(
                utterance.get_slot_tokens(s, right) and utterance.has_exact_value(s) for s in last.slots
            )
        )


def _is_too_short_to_split(left_count: int, right_count: int) -> bool:
    return left_count < 2 or right_count < 3
