"""Builds a candidate from a result: accounts for its words, measures its slots, and checks the
constraints.
"""

from collections.abc import Iterable
from itertools import groupby
from math import log

from slu_protocol import Frame, Result, Slot
from slu_stream.candidates.candidate import Candidate, Features
from slu_stream.candidates.clauses.splitter import ClauseSplit
from slu_stream.candidates.constraints import (
    DISALLOWED,
    ENTRY_CONTEXT,
    INCOHERENT,
    LOW_CONFIDENCE,
    OUT_OF_SCOPE,
    WordConstraints,
    filter_allowed,
    is_below_threshold,
    is_prompted,
)
from slu_stream.candidates.phonetic.exact_names import find_exact_names
from slu_stream.candidates.remarks import RemarkClassifier
from slu_stream.candidates.templates import TemplateMatcher
from slu_stream.candidates.words.accounting import WordAccountant, group_spans
from slu_stream.candidates.words.profile import NO_GAP, IntentProfile
from slu_stream.candidates.words.scanner import (
    CharacterRanges,
    PhraseScanner,
    ScannedClause,
    has_pause,
    is_placeholder,
)
from slu_stream.candidates.words.stored import WordModel
from slu_stream.context import DialogueContext
from slu_stream.frames.resolver import ValueResolver
from slu_stream.frames.spans import get_span, list_slots
from slu_stream.text.alphabet import fold_text
from slu_stream.text.tokeniser import Tokens

_MIN_PROBABILITY = 1e-6
_MIN_CERTAIN_CONFIDENCE = 0.65
"""Just above that of a time with two equally plausible readings."""


class CandidateBuilder:
    """The stages between a decoded result and the ranker. It holds no dialogue state."""

    def __init__(
        self,
        word_model: WordModel,
        scanner: PhraseScanner,
        resolver: ValueResolver,
        template_matcher: TemplateMatcher | None,
        rejection_threshold: float,
    ) -> None:
        self.scanner, self._resolver, self._template_matcher = scanner, resolver, template_matcher
        self._rejection_threshold = rejection_threshold
        self._accounts_for_words = bool(word_model.intents)
        self._out_of_scope_keys = frozenset(word_model.out_of_scope_keys)
        self.accountant = WordAccountant(word_model, scanner, resolver.linker)
        self._constraints = WordConstraints(self.accountant, resolver.parsers, template_matcher is not None)
        self._remark_classifier = RemarkClassifier(word_model.word_classes, scanner)

    def build_candidate(
        self, generators: tuple[str, ...], result: Result, context: DialogueContext, is_final: bool
    ) -> Candidate:
        """Return the candidate in which all the text of `result` is one clause."""
        candidate = Candidate(generators, result, Features(), [])
        if result.frames:
            self.add_clause(candidate, result.frames, (), context, is_final)
        else:
            candidate.features.no_action = 1.0
            if self._accounts_for_words:
                self.accountant.add_frameless_text(candidate)
        if (
            self._out_of_scope_keys
            and self.scanner.compute_sentence_key(result.text) in self._out_of_scope_keys
        ):
            candidate.violation = OUT_OF_SCOPE
        return complete_candidate(candidate, context)

    def build_split_candidate(
        self, source: Candidate, split: ClauseSplit, tokens: Tokens, context: DialogueContext, is_final: bool
    ) -> Candidate:
        """Return the candidate of a `split` of the text of `source`, which has these `tokens`."""
        text, frames = source.result.text, [frame for clause in split.clauses for frame in clause.frames]
        result = Result(text, frames, split.segments)
        candidate = Candidate((*source.generators, "clause_split"), result, Features(), [])
        attached = set(split.withdrawn_tokens)
        for clause in split.clauses:
            if clause.frames:
                is_clause_final = is_final or clause is not split.clauses[-1]
                ranges = to_ranges(tokens, clause.tokens)
                self.add_clause(candidate, clause.frames, ranges, context, is_clause_final)
                attached.update(clause.tokens)
                if candidate.is_strict and len(frames) > 1 and self._is_time_phrase(text, ranges):
                    candidate.violation = "deferral"
        _, starts, ends = tokens
        if withdrawn := sorted(split.withdrawn_tokens):
            candidate.features.withdrawn_words = len(
                self.scanner.scan_clause(text, (), to_ranges(tokens, withdrawn)).content
            )
        elif len(frames) > 1 and candidate.features.missing_symbols and not has_pause(text, 0, starts[-1]):
            # Nothing marks a boundary, and a part lacks words: "cancel my | prescription for prednisone".
            candidate.violation = candidate.violation or "unsupported_intent"
        for is_attached, group in groupby(range(len(starts)), attached.__contains__):
            if not is_attached:
                run = list(group)
                is_set_off = all(
                    not 0 < index < len(starts)
                    or has_pause(text, ends[index - 1], starts[index])
                    or not split.withdrawn_tokens.isdisjoint((index - 1, index))
                    for index in (run[0], run[-1] + 1)
                )
                self._add_unattached_run(candidate, to_ranges(tokens, run), is_set_off, context)
        candidate.unmatched_spans = sorted(
            {span.start: span for span in candidate.unmatched_spans}.values(), key=lambda span: span.start
        )
        return complete_candidate(candidate, context)

    def build_unattached_candidate(
        self, text: str, start: int, end: int, frames: list[Frame], context: DialogueContext
    ) -> Candidate:
        """Return a candidate without frames for the sentence `text[start:end]`, beside those that have
        `frames`.
        """
        candidate = Candidate((), Result(text, frames, []), Features(), [])
        self._add_unattached_run(candidate, (start, end), True, context)
        candidate.result.frames = []
        return candidate

    def add_clause(
        self,
        candidate: Candidate,
        frames: list[Frame],
        ranges: CharacterRanges,
        context: DialogueContext,
        is_final: bool,
    ) -> None:
        """Add the evidence and any violation of one clause, which has these `frames` and `ranges`."""
        profile = self.accountant.get_profile(frames)
        _add_frame_evidence(candidate, frames, profile)
        violation: str | None = None
        is_exact = False
        if profile is None or not profile.is_strict:
            candidate.is_strict = False
            if profile:
                violation = self.accountant.add_corpus_clause(candidate, profile, frames, ranges, is_final)
        else:
            text = candidate.result.text
            account = self.accountant.add_strict_clause(candidate, profile, frames, ranges, is_final)
            if unresolved_slots := self._inspect_slots(candidate, frames, profile, context):
                resolved_slots = [slot for slot in list_slots(frames) if slot not in unresolved_slots]
                self.accountant.add_hidden_markers(account, text, resolved_slots, ranges)
            violation = self._constraints.find_violation(account, frames, context, is_final)
            if not violation and self._violates_context(text, account.scanned, frames):
                violation = ENTRY_CONTEXT
            is_exact = account.gap == NO_GAP and not candidate.has_unexplained_content
        threshold = self._rejection_threshold
        if (
            candidate.min_frame_confidence < threshold
            and not (violation or is_exact)
            and is_below_threshold(frames, threshold, context)
        ):
            violation = LOW_CONFIDENCE
        if violation and not candidate.violation:
            candidate.violation = violation

    def may_reject(self, frames: list[Frame], context: DialogueContext) -> bool:
        """Return whether the candidate of `frames` may have low confidence, or lose a frame to `allow`."""
        return context.allow is not None or is_below_threshold(frames, self._rejection_threshold, context)

    def has_exact_value(self, slot: Slot, context: DialogueContext) -> bool:
        """Return whether the text of `slot` is a typed value or a lexicon entry."""
        return self._resolver.has_exact_value(slot.name, slot.text or "", context)

    def _is_time_phrase(self, text: str, ranges: CharacterRanges) -> bool:
        """Return whether a clause only says when: "in five minutes" beside a command is no timer."""
        scanned = self.scanner.scan_clause(text, (), ranges)
        indices = {i for m in scanned.markers if m.kind == "deferral" for i in range(m.start, m.stop)}
        return bool(indices) and indices.issuperset(scanned.content)

    def _violates_context(self, text: str, scanned: ScannedClause, frames: list[Frame]) -> bool:
        if self._template_matcher is None:
            return False
        words = [
            fold_text(text[scanned.starts[index] : scanned.ends[index]])
            for index in scanned.content
            if not is_placeholder(scanned.symbols[index])
        ]
        return any(self._template_matcher.violates_context(frame, words) for frame in frames)

    def _inspect_slots(
        self, candidate: Candidate, frames: list[Frame], profile: IntentProfile, context: DialogueContext
    ) -> list[Slot]:
        """Add the features of a strict clause's slots. Return those that should have had a name or a
        value.
        """
        features, unresolved_slots = candidate.features, []
        for slot in list_slots(frames):
            if slot.text is None:
                continue
            if slot.value is None:
                unresolved_slots.append(slot)
                if slot.name not in self._resolver.parsers:
                    self._add_trailing_clause(candidate, slot)
            elif slot.name in self._resolver.parsers:
                features.uncertain_values += (slot.confidence or 0.0) < _MIN_CERTAIN_CONFIDENCE
                features.suspect_values += self._is_suspect_personal_name(slot, context)
            elif slot.value == slot.text and not self.has_exact_value(slot, context):
                is_name = slot.name in self._resolver.linker.linked_slots
                features.unlisted_values += 1
                is_closed = is_name and slot.name in profile.closed_slots
                features.suspect_values += is_closed or self._is_suspect_text(slot.text, is_name)
                unresolved_slots += [slot] * is_name
        return unresolved_slots

    def _add_trailing_clause(self, candidate: Candidate, slot: Slot) -> None:
        """Count the words after a conjunction or pause in a valueless `slot` as unmatched. Otherwise "[radio
        and water the plants]" would outrank the split that has the entry.
        """
        text, (start, end) = candidate.result.text, get_span(slot)
        scanned = self.scanner.scan_clause(text, (), (start, end))
        for index, symbol in enumerate(scanned.symbols[1:], 1):
            offset = scanned.starts[index]
            if symbol in self.scanner.conjunctions or has_pause(text, scanned.ends[index - 1], offset):
                self._add_unmatched_run(candidate, self.scanner.scan_clause(text, (), (offset, end)), False)
                candidate.unmatched_spans.sort(key=lambda span: span.start)
                return

    def _is_suspect_personal_name(self, slot: Slot, context: DialogueContext) -> bool:
        """Return whether an unlisted value of the type `name` ends in a conjunction or a courtesy: "Ann
        and".
        """
        if not self._resolver.is_personal_name(slot.name) or self._resolver.has_entries(slot.name, context):
            return False
        scanned = self.scanner.scan_clause(slot.text or "")
        last = len(scanned.symbols) - 1
        if last < 1 or scanned.ends[last] - scanned.starts[last] == 1:  # a letter ends a spelling
            return False
        return scanned.symbols[last] in self.scanner.conjunctions or last in scanned.omissible

    def _is_suspect_text(self, text: str, is_name: bool) -> bool:
        """Return whether the tagger has probably put other words into an unlisted name, or into free text."""
        scanned = self.scanner.scan_clause(text)
        if is_name:
            return bool(scanned.markers or scanned.omissible or scanned.function_words)
        # Free text may have any words, but seldom ends with a courtesy or starts with a preposition.
        return (
            len(scanned.symbols) - 1 in scanned.omissible + scanned.function_words
            or (0 in scanned.function_words and scanned.symbols[0] not in self.scanner.determiners)
            or any(marker.kind in ("condition", "exception", "deferral") for marker in scanned.markers)
        )

    def _add_unattached_run(
        self, candidate: Candidate, ranges: CharacterRanges, is_set_off: bool, context: DialogueContext
    ) -> None:
        result = candidate.result
        profile = self.accountant.get_profile(result.frames)
        run = self._remark_classifier.classify_run(
            result.text, ranges, is_set_off, profile.marker_kinds if profile else ()
        )
        counts_as_remark = run.is_remark and not self._names_unfilled_slot(result, run.scanned, context)
        self._add_unmatched_run(candidate, run.scanned, counts_as_remark)
        if candidate.is_strict and self._accounts_for_words:
            candidate.violation = candidate.violation or run.violation

    def _names_unfilled_slot(self, result: Result, remark: ScannedClause, context: DialogueContext) -> bool:
        """Return whether `remark` has a name that a command may refer to: "the kitchen is dark, lights
        on".
        """
        tables = [
            lexicon.value_by_key
            for frame in result.frames
            if (profile := self.accountant.get_profile([frame]))
            for name in profile.closed_slots.difference(slot.name for slot in frame.slots)
            for lexicon in self._resolver.linker.list_lexicons(name, context.lexicons)
        ]
        return bool(tables and find_exact_names(tables, remark.symbols))

    def _add_unmatched_run(
        self, candidate: Candidate, scanned: ScannedClause, counts_as_remark: bool
    ) -> None:
        if not self._accounts_for_words:
            return
        candidate.content_word_count += len(scanned.content)
        candidate.unmatched_spans += group_spans(scanned, scanned.content)
        if counts_as_remark:
            candidate.features.remark_words += len(scanned.content)
        else:
            candidate.features.unmatched_words += len(scanned.content)


def to_ranges(tokens: Tokens, indices: Iterable[int]) -> CharacterRanges:
    """Return the ranges of the `tokens` at `indices`."""
    _, starts, ends = tokens
    return [offset for index in indices for offset in (starts[index], ends[index])]


def _add_frame_evidence(candidate: Candidate, frames: list[Frame], profile: IntentProfile | None) -> None:
    features = candidate.features
    for frame in frames:
        confidence, names = frame.confidence or 0.0, []
        candidate.joint_probability *= confidence
        if confidence < candidate.min_frame_confidence:
            candidate.min_frame_confidence = confidence
        for slot in frame.slots:
            candidate.joint_probability *= slot.confidence or 0.0
            if slot.start is not None:
                features.spoken_slots += 1.0
                if slot.value is None:
                    features.valueless_slots += 1.0
                if slot.name in names and profile and slot.name not in profile.repeated_slots:
                    features.repeated_slots += 1.0
                names.append(slot.name)


def complete_candidate(candidate: Candidate, context: DialogueContext) -> Candidate:
    """Apply the context's `allow`, and add the features that depend on all the clauses. Setting a field of a
    struct is slow, so a feature that would be 0 is left at its default.
    """
    features, result = candidate.features, candidate.result
    if result.frames:
        features.intent_log_odds = log_odds = _compute_log_odds(candidate.min_frame_confidence)
        if candidate.joint_probability != candidate.min_frame_confidence:
            log_odds = _compute_log_odds(candidate.joint_probability)
        features.joint_log_odds = log_odds
        if len(result.frames) > 1:
            features.further_frames = len(result.frames) - 1.0
        if context.system or context.expect:
            features.is_prompted = is_prompted(result.frames, context)
        if context.allow is not None:
            allowed_frames = filter_allowed(result.frames, context)
            features.disallowed_frames = len(result.frames) - len(allowed_frames)
            result.frames = allowed_frames or result.frames
            if not allowed_frames and candidate.violation in (None, LOW_CONFIDENCE, *INCOHERENT):
                candidate.violation = DISALLOWED
    if candidate.violation and candidate.violation in INCOHERENT:
        features.is_incoherent = 1.0
    if len(candidate.generators) > 1:
        features.derivations = len(candidate.generators) - 1.0
    if features.unmatched_words:
        features.unmatched_share = features.unmatched_words / candidate.content_word_count
    return candidate


def _compute_log_odds(probability: float) -> float:
    return log((probability + _MIN_PROBABILITY) / (1.0 + _MIN_PROBABILITY - probability))
