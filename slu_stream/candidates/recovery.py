"""The second pass over a final whose best candidate is not understood: garbled entries, and a garbled opener.

Invariants: it needs several hypotheses, since one text may be typed or heard correctly; it keeps the winner's
intent; and its result is never confident.
"""

import functools
from collections.abc import Callable

import msgspec

from slu_protocol import Slot
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.constraints import LOW_CONFIDENCE
from slu_stream.candidates.generators import MAX_HYPOTHESES, MAX_SEARCHED_WORDS, CandidateSearch, GeneratorSet
from slu_stream.candidates.phonetic.lenient import MAX_LENIENT_NAMES, LenientSearch, SearchedSlot
from slu_stream.candidates.phonetic.targets import Target, build_target
from slu_stream.candidates.words.profile import IntentProfile
from slu_stream.candidates.words.scanner import compute_placeholder
from slu_stream.candidates.words.stored import WordModel
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import copy_result, list_spoken_slots
from slu_stream.graph.turn import Turn
from slu_stream.languages.word_classes import INITIAL_PREFIX
from slu_stream.lexicon.linker import Linker

_RECOVERABLE_VIOLATIONS = ("report", LOW_CONFIDENCE)
"""Those that a garbled first word causes."""
_MAX_OPENER_WORDS = 4
"""The length of "and I get a"."""
_MIN_ENTRY_COUNT = 2
"""For an opener that no hypothesis has. With one entry, the opener is most of the turn."""
# Phonetic distances per phone from a request's opener, set on misrecognised coffee orders.
_MAX_REPORT_DISTANCE = 0.2
"""Admits "I like" for "I'd like", but not "I hate" for "I'll take"."""
_MAX_OPENER_DISTANCE = 0.4
"""For an unknown word, or an opener that another hypothesis has. It admits "glue" for "brew"."""


class FinalRecovery:
    """It holds no dialogue state, so threads may share it."""

    def __init__(
        self,
        generators: GeneratorSet,
        rank_candidates: Callable[[list[Candidate]], list[Candidate]],
        linker: Linker,
        word_model: WordModel,
    ) -> None:
        self._generators, self._rank_candidates, self._linker = generators, rank_candidates, linker
        self._builder, self._scanner = generators.builder, generators.builder.scanner
        self._is_enabled = "phonetic_search" in generators.enabled
        self._lenient_search = LenientSearch(generators.phonetic_search)
        self._request_openers = [
            phrase.removeprefix(INITIAL_PREFIX) for phrase in word_model.word_classes.request_openers
        ]
        self._carrier_words = word_model.carrier_words
        self._list_openers = functools.lru_cache(256)(self._select_openers)
        for profile in self._builder.accountant.strict_profiles if self._is_enabled else ():
            for slot in self._list_searched_slots(profile, DialogueContext()).values():
                self._lenient_search.prepare_lexicon(slot.lexicons[0])

    def recover_candidates(
        self, ranked: list[Candidate], turn: Turn, context: DialogueContext
    ) -> list[Candidate]:
        """Return the `ranked` candidates of a final, with those of the second pass, best first."""
        winner = ranked[0]
        if not (
            self._is_enabled
            and winner.is_strict
            and len(winner.result.frames) == 1
            and winner.violation in (None, *_RECOVERABLE_VIOLATIONS)
            and (winner.violation or _has_unexplained_words(winner))
            and turn.word_count <= MAX_SEARCHED_WORDS
        ):
            return ranked
        hypotheses = turn.list_hypotheses(MAX_HYPOTHESES)
        profile = self._builder.accountant.get_profile(winner.result.frames)
        if len(hypotheses) < 2 or profile is None:
            return ranked
        if _has_unexplained_words(winner):
            ranked = self._rank_candidates(
                ranked + self._recover_entries(winner, profile, hypotheses, context)
            )
        if ranked[0].violation in _RECOVERABLE_VIOLATIONS and (
            recovered := self._recover_opener(ranked[0], profile, hypotheses, context)
        ):
            return [recovered, *ranked]
        return ranked

    def _recover_entries(
        self, winner: Candidate, profile: IntentProfile, hypotheses: list[str], context: DialogueContext
    ) -> list[Candidate]:
        slots = self._list_searched_slots(profile, context)
        if not slots:
            return []
        fixed_keys = self._scanner.collect_words(
            [
                slot.text or ""
                for slot in list_spoken_slots(winner.result)
                if slot.name not in slots and slot.value is not None
            ]
        )
        respelled = self._lenient_search.respell_hypotheses(hypotheses, list(slots.values()), fixed_keys)
        if respelled is None:
            return []
        search = CandidateSearch(self._generators, context, is_final=True)
        candidates = [
            candidate
            for candidate in search.read_respelled(respelled, hypotheses)
            if [frame.intent for frame in candidate.result.frames] == [winner.result.frames[0].intent]
        ]
        for candidate in candidates:
            features = candidate.features
            features.is_recovered, features.recovery_cost = 1.0, features.rewriting_cost
            features.rewriting_cost = 0.0
            candidate.generators = ("lenient_search", *candidate.generators[1:])
            if winner.violation == "report":  # only `_recover_opener` may remove it
                candidate.violation = candidate.violation or winner.violation
        return candidates

    def _list_searched_slots(
        self, profile: IntentProfile, context: DialogueContext
    ) -> dict[str, SearchedSlot]:
        symbols = profile.symbols.union(map(compute_placeholder, profile.closed_slots))
        smallest_gap, slots = profile.find_smallest_gap(symbols), {}
        for name in sorted(profile.closed_slots & self._linker.closed_slots):
            lexicons = self._linker.list_lexicons(name, context.lexicons)
            if 0 < sum(len(lexicon.names) for lexicon in lexicons) <= MAX_LENIENT_NAMES:
                is_required = profile.find_smallest_gap(symbols - {compute_placeholder(name)}) > smallest_gap
                slots[name] = SearchedSlot(tuple(lexicons), is_required)
        return slots

    def _recover_opener(
        self, source: Candidate, profile: IntentProfile, hypotheses: list[str], context: DialogueContext
    ) -> Candidate | None:
        """Return `source` without its violation, if its words from the first slot on are a whole request and
        those before sound like a request's opener.
        """
        text, slots = source.result.text, list_spoken_slots(source.result)
        if not slots or "clause_split" in source.generators or source.features.unresolved_cue:
            return None
        prefix_length = slots[0].start or 0
        if not self._is_garbled_opener(text[:prefix_length], slots, profile, hypotheses):
            return None
        result = copy_result(source.result)
        result.text = " " * prefix_length + text[prefix_length:]
        candidate = self._builder.build_candidate(
            (*source.generators, "opener_recovery"), result, context, True
        )
        features = candidate.features
        if (
            candidate.violation not in (None, LOW_CONFIDENCE)
            or features.unmatched_words
            or features.missing_symbols
            or features.unseen_markers
        ):
            return None
        result.text, candidate.violation = text, None
        candidate.features = msgspec.structs.replace(
            features,
            is_recovered=1.0,
            recovery_cost=source.features.recovery_cost,
            rewriting_cost=source.features.rewriting_cost,
            lower_hypothesis=source.features.lower_hypothesis,
            hypothesis_distance=source.features.hypothesis_distance,
        )
        return candidate

    def _is_garbled_opener(
        self, prefix: str, slots: list[Slot], profile: IntentProfile, hypotheses: list[str]
    ) -> bool:
        search = self._generators.phonetic_search
        keys, _, ends = self._scanner.tokeniser.tokenise_text(prefix)
        markers = self._scanner.scan_clause(prefix).markers
        if (
            not 0 < len(keys) <= _MAX_OPENER_WORDS
            or any(marker.kind != "report" or not marker.is_initial for marker in markers)
            or any(word.is_negation for word in search.reader.read_words(prefix))
        ):
            return False
        word_count = len(keys)
        while word_count > 1 and keys[word_count - 1] in self._scanner.determiners:
            word_count -= 1
        words = search.reader.read_words(prefix[: ends[word_count - 1]])
        other_keys = [tuple(self._scanner.tokeniser.tokenise_text(text)[0]) for text in hypotheses]
        limit = -1.0
        if sum(slot.value is not None for slot in slots) >= _MIN_ENTRY_COUNT:
            limit = _MAX_REPORT_DISTANCE if markers else _MAX_OPENER_DISTANCE
        for opener in self._list_openers(profile):
            is_heard = any(other[: len(opener.keys)] == opener.keys for other in other_keys)
            if search.compute_word_distance(words, opener.words) <= (
                _MAX_OPENER_DISTANCE if is_heard else limit
            ):
                return True
        return False

    def _select_openers(self, profile: IntentProfile) -> list[Target]:
        """Return the language's request openers, and the verbs that begin an example of the intent."""
        reader = self._generators.phonetic_search.reader
        verbs = [word for word in self._carrier_words if self._scanner.collect_words([word]) <= profile.verbs]
        return [build_target(text, None, reader) for text in [*verbs, *self._request_openers]]


def _has_unexplained_words(candidate: Candidate) -> bool:
    return bool(
        candidate.has_unexplained_content
        or candidate.features.remark_words
        or candidate.features.missing_symbols
    )
