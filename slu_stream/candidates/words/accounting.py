"""Compares a clause with the examples of its intents, and adds the evidence to its candidate."""

import functools
from itertools import pairwise, starmap

import msgspec

from slu_protocol import Frame, Slot, Span
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.words.inflection import InflectionIndex
from slu_stream.candidates.words.profile import IntentProfile, PatternGap
from slu_stream.candidates.words.scanner import (
    EMPTY_LAYOUT,
    CharacterRanges,
    Marker,
    PhraseScanner,
    ScannedClause,
    compute_placeholder,
    is_placeholder,
    pack_layout,
)
from slu_stream.candidates.words.similarity import ExampleIndex
from slu_stream.candidates.words.stored import WordModel
from slu_stream.frames.spans import list_slots
from slu_stream.languages.word_classes import MARKER_KINDS, MarkerKind
from slu_stream.lexicon.linker import Linker

QUESTION_SYMBOL = compute_placeholder("?")
"""Stands in a pattern for any question marker."""


class ClauseAccount(msgspec.Struct, gc=False):
    """How a clause compares with the examples of strict intents."""

    profile: IntentProfile
    scanned: ScannedClause
    """With each inflection replaced by the intents' own word."""
    unmatched: list[int]
    """Indices of symbols."""
    markers: list[Marker]
    """Those of kinds that the examples lack."""
    pattern: list[int]
    gap: PatternGap


def extract_pattern(scanned: ScannedClause) -> list[int]:
    """Return the content symbols of a clause, or all its symbols if it has none, as "thank you" has."""
    pattern = [scanned.symbols[index] for index in scanned.content] or scanned.symbols
    is_question = any(marker.kind == "question" for marker in scanned.markers)
    return [*pattern, QUESTION_SYMBOL] if is_question else pattern


def find_slot_contexts(scanned: ScannedClause, determiners: set[int]) -> list[tuple[int, int]]:
    """Return each placeholder that follows a function word, with that word. Determiners are skipped."""
    if not scanned.function_words:
        return []
    symbols = scanned.symbols
    indices = [
        index
        for index in sorted(scanned.content + scanned.function_words)
        if symbols[index] not in determiners
    ]
    return [
        (symbols[index], symbols[previous])
        for previous, index in pairwise(indices)
        if is_placeholder(symbols[index])
        and previous in scanned.function_words
        and not any(marker.start <= previous < marker.stop for marker in scanned.markers)
    ]


class WordAccountant:
    """Accounts for the words of clauses, with one model's `WordModel`."""

    def __init__(self, model: WordModel, scanner: PhraseScanner, linker: Linker) -> None:
        self.scanner, self._intents, self._linker = scanner, model.intents, linker
        self._index_by_intent = {intent: index for index, intent in enumerate(model.intents)}
        self._inflections = InflectionIndex(model.carrier_words, model.word_classes, scanner.tokeniser)
        self._example_index = ExampleIndex(model.intents)
        self._get_cached_profile = functools.lru_cache(1024)(self._build_profile)
        self._profile_by_intent = {intent or None: self._build_profile(intent) for intent in model.intents}
        self.strict_profiles = [p for p in self._profile_by_intent.values() if p and p.is_strict]
        self._fragments = {
            tuple(fragment)
            for words in model.intents.values()
            for fragment in (*words.fragments, *([verb] for verb in words.verbs))
        }.difference(tuple(pattern) for words in model.intents.values() for pattern in words.patterns)

    def get_profile(self, frames: list[Frame]) -> IntentProfile | None:
        """Return the profile of the intents of `frames`, or None if the model has no words for one."""
        if len(frames) == 1:
            return self._profile_by_intent.get(frames[0].intent)
        return self._get_cached_profile(*[frame.intent or "" for frame in frames])

    def add_corpus_clause(
        self,
        candidate: Candidate,
        profile: IntentProfile,
        frames: list[Frame],
        ranges: CharacterRanges,
        is_final: bool,
    ) -> MarkerKind | None:
        """Add the evidence of a clause whose intents are not all strict. Return a marker that forbids it."""
        text, features, scanner = candidate.result.text, candidate.features, self.scanner
        slots = frames[0].slots if len(frames) == 1 else list_slots(frames)
        layout = (
            pack_layout(profile.intent_indices, slots, ranges) if slots or ranges else profile.slotless_layout
        )
        content_count, unmatched_count, pending_count, marker_count, marker_mask, spans = (
            scanner.account_corpus_clause(scanner.tokeniser.encode_text(text), layout, is_final)
        )
        candidate.content_word_count += content_count
        if pending_count:
            features.pending_words += 1.0
        if unmatched_count:
            features.unmatched_words += unmatched_count
            candidate.unmatched_spans += starmap(Span, spans)
        if profile.has_examples and (symbols := set(scanner.scan_clause(text, slots, ranges).symbols)):
            features.known_share, features.example_similarity = self._example_index.compare_symbols(
                frames[0].intent or "", symbols
            )
        if marker_count:
            features.unseen_markers += marker_count
            if forbidden_mask := marker_mask & profile.forbidden_marker_mask:
                return MARKER_KINDS[forbidden_mask.bit_length() - 1]
        return None

    def add_frameless_text(self, candidate: Candidate) -> None:
        """Count every content word of a candidate without frames as unmatched."""
        scanner = self.scanner
        content_count, _, _, _, _, spans = scanner.account_corpus_clause(
            scanner.tokeniser.encode_text(candidate.result.text), EMPTY_LAYOUT, True
        )
        candidate.content_word_count = content_count
        candidate.features.unmatched_words += content_count
        candidate.unmatched_spans += starmap(Span, spans)

    def is_fragment(self, text: str) -> bool:
        """Return whether `text` only begins a strict intent's command, and is none itself: "turn on"."""
        return tuple(extract_pattern(self.scanner.scan_clause(text))) in self._fragments

    def add_strict_clause(
        self,
        candidate: Candidate,
        profile: IntentProfile,
        frames: list[Frame],
        ranges: CharacterRanges,
        is_final: bool,
    ) -> ClauseAccount:
        """Add the evidence of a clause of strict intents, and return its account for the constraints."""
        text, features = candidate.result.text, candidate.features
        scanned = self.scanner.scan_clause(text, list_slots(frames), ranges)
        markers = scanned.markers + self._normalise_inflections(text, scanned, profile)
        markers += self._find_subject(scanned, profile)
        symbols = scanned.symbols
        unmatched = [
            index
            for index in scanned.content
            if symbols[index] not in profile.symbols and not is_placeholder(symbols[index])
        ]
        if not is_final and unmatched[-1:] == [len(symbols) - 1]:
            unmatched.pop()
            features.pending_words += 1
        pattern = extract_pattern(scanned)
        # A request opener may ask a question too: "tell me my balance".
        gap = profile.find_smallest_gap(
            frozenset([*pattern, QUESTION_SYMBOL] if scanned.has_request_opener else pattern)
        )
        markers = [marker for marker in markers if _is_unseen_marker(marker, symbols, profile)]

        candidate.content_word_count += len(scanned.content)
        candidate.unmatched_spans += group_spans(scanned, unmatched)
        features.unmatched_words += len(unmatched)
        features.unseen_markers += len(markers) + _count_other_question_words(scanned, profile)
        features.missing_symbols += gap.object_count + gap.lacks_head
        determiners = self.scanner.determiners
        for index in scanned.function_words:
            features.unseen_function_words += (
                symbols[index] not in profile.symbols and symbols[index] not in determiners
            )
        # A preposition before the wrong slot: "send ten dollars from John".
        for context in find_slot_contexts(scanned, determiners):
            features.unseen_slot_contexts += context not in profile.slot_contexts
        return ClauseAccount(profile, scanned, unmatched, markers, pattern, gap)

    def add_hidden_markers(
        self, account: ClauseAccount, text: str, slots: list[Slot], ranges: CharacterRanges
    ) -> None:
        """Add the markers that appear when only `slots` are delexicalised: "call [me later]"."""
        scanned = self.scanner.scan_clause(text, slots, ranges)
        account.markers += [
            m for m in scanned.markers if _is_unseen_marker(m, scanned.symbols, account.profile)
        ]

    def is_report_form(self, word: str, carrier_word: str) -> bool:
        """Return whether `word` is a past form or the like of `carrier_word`: "locked" of "lock"."""
        inflection = self._inflections.look_up_word(word)
        return inflection.is_report and not inflection.carrier_keys.isdisjoint(
            self.scanner.collect_words([carrier_word])
        )

    def _normalise_inflections(
        self, text: str, scanned: ScannedClause, profile: IntentProfile
    ) -> list[Marker]:
        """Replace each inflection of one of the intent's words by that word. Return a marker for a past
        form.
        """
        markers = []
        for index in scanned.content:
            if scanned.symbols[index] in profile.symbols or is_placeholder(scanned.symbols[index]):
                continue
            word = text[scanned.starts[index] : scanned.ends[index]]
            inflection = self._inflections.look_up_word(word)
            own_words = inflection.carrier_keys & profile.symbols
            if own_words and not self._is_entry(word, profile):
                scanned.symbols[index] = min(own_words)
                # After a request opener it is a participle: "I'd like the heater turned on".
                if inflection.is_report and not scanned.has_request_opener:
                    markers.append(Marker("past", index, index + 1, True))
        return markers

    def _is_entry(self, word: str, profile: IntentProfile) -> bool:
        """Return whether `word` is a name that the tagger missed: "checking" is then no form of "check"."""
        key = self._linker.compute_phrase_key(word)
        return any(self._linker.link_exact(name, key, {}) is not None for name in profile.closed_slots)

    def _find_subject(self, scanned: ScannedClause, profile: IntentProfile) -> list[Marker]:
        """Return a marker for a noun phrase before the verb: "my son turns the heater on"."""
        symbols, content = scanned.symbols, scanned.content
        first = min(content[:1] + scanned.function_words[:1], default=0)
        has_subject = (
            len(content) > 1
            and symbols[first] in self.scanner.determiners
            and not scanned.has_request_opener
            and symbols[content[0]] not in profile.verbs
            and any(symbols[index] in profile.verbs for index in content[1:])
        )
        return [Marker("report", first, first + 1, True)] if has_subject else []

    def _build_profile(self, *intents: str) -> IntentProfile | None:
        if not (intents and all(intent in self._intents for intent in intents)):
            return None
        return IntentProfile(
            [self._intents[intent] for intent in intents],
            [self._index_by_intent[intent] for intent in intents],
        )


def group_spans(scanned: ScannedClause, indices: list[int]) -> list[Span]:
    """Return a span for each run of `indices` that no other content symbol interrupts."""
    spans: list[Span] = []
    selected, is_in_run = set(indices), False
    for index in scanned.content if indices else ():
        if index in selected and is_in_run and scanned.starts[index] >= spans[-1].end:
            spans[-1].end = scanned.ends[index]
        elif index in selected:
            spans.append(Span(scanned.starts[index], scanned.ends[index]))
        is_in_run = index in selected
    return spans


def _count_other_question_words(scanned: ScannedClause, profile: IntentProfile) -> int:
    """Count the question words that ask for something else than the intent's own: "why is the heater on"."""
    return sum(
        marker.kind == "question" and not marker.is_initial and marker.stop == marker.start + 1
        for marker in scanned.markers
        if scanned.symbols[marker.start] not in profile.symbols and "question" in profile.marker_kinds
    )


def _is_unseen_marker(marker: Marker, symbols: list[int], profile: IntentProfile) -> bool:
    return marker.kind not in profile.marker_kinds and (
        marker.is_initial or not profile.symbols.issuperset(symbols[marker.start : marker.stop])
    )
