"""The generators, which add candidates for a turn and change none of their frames.

Base generators give a text and its decoding: the decoder's path through the graph, each hypothesis by itself,
a hypothesis that the phonetic search has respelled, one with the examples' synonyms for its verbs, and the
next intent. Derived generators start from a base candidate: the omission of courtesies, entry spotting,
template alignment, clause splitting and the items of an order.

Invariants: all share one work budget, and none recurses. Unless the domain has items, none but the decoder
runs on a turn whose only hypothesis is understood and has no cue, or on a partial that only begins a command.
"""

from collections.abc import Callable, Collection
from typing import Literal

import msgspec

from slu_protocol import Result, Slot
from slu_stream.candidates.builder import CandidateBuilder, to_ranges
from slu_stream.candidates.candidate import Candidate, Features
from slu_stream.candidates.clauses.splitter import ClauseSplitter
from slu_stream.candidates.clauses.utterance import Clause
from slu_stream.candidates.constraints import LOW_CONFIDENCE, NEGATION, OUT_OF_SCOPE
from slu_stream.candidates.entry_spotting import EntrySpotter
from slu_stream.candidates.hypotheses import HypothesisComparer
from slu_stream.candidates.orders.generator import OrderGenerator
from slu_stream.candidates.phonetic import PhoneticSearch, Replacement, RespelledHypothesis
from slu_stream.candidates.rewriting import apply_replacements, restore_candidate, restore_text
from slu_stream.candidates.synonyms import SynonymRewriter
from slu_stream.candidates.templates import TemplateMatcher
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import list_slots
from slu_stream.graph.turn import Turn
from slu_stream.text.tokeniser import Tokeniser, Tokens

GeneratorName = Literal[
    "hypotheses",
    "phonetic_search",
    "synonyms",
    "other_intent",
    "courtesy_omission",
    "entry_spotting",
    "pause_split",
]

_MAX_DECODINGS, _MAX_DECODED_WORDS = 80, 1_500
MAX_HYPOTHESES = 5
MAX_SEARCHED_WORDS = 40
"""A longer turn is no single misheard command, so only its cues are resolved."""


class GeneratorSet(msgspec.Struct, frozen=True):
    """A model's generators, and the stages that they call."""

    enabled: frozenset[GeneratorName]
    tokeniser: Tokeniser
    typed_slots: Collection[str]
    decode_text: Callable[[str, DialogueContext, Collection[str | None] | None], Result]
    """Decodes one hypothesis, optionally without some intents."""
    builder: CandidateBuilder
    clause_splitter: ClauseSplitter
    comparer: HypothesisComparer
    phonetic_search: PhoneticSearch
    synonym_rewriter: SynonymRewriter
    entry_spotter: EntrySpotter
    template_matcher: TemplateMatcher | None
    order_generator: OrderGenerator | None

    def build_candidates(
        self, generators: tuple[str, ...], result: Result, context: DialogueContext, is_final: bool
    ) -> list[Candidate]:
        """Return the candidate of a decoded `result`, and then that of its template alignment, if any."""
        matcher = self.template_matcher
        if matcher is None:
            return [self.builder.build_candidate(generators, result, context, is_final)]
        build_candidate = self.builder.build_candidate
        aligned = matcher.align_result(result, context)
        matcher.apply_groups(result)
        candidates = [build_candidate(generators, result, context, is_final)]
        if aligned:
            matcher.apply_groups(aligned)
            candidates[0].features.contradicts_templates = 1.0
            candidates.append(
                build_candidate((*generators, "template_alignment"), aligned, context, is_final)
            )
        return candidates


class CandidateSearch:
    """Runs the generators for one turn. It is also the clause splitter's `ClauseReader`."""

    def __init__(self, generators: GeneratorSet, context: DialogueContext, is_final: bool) -> None:
        self._generators, self._builder, self._enabled = generators, generators.builder, generators.enabled
        self.context, self._is_final = context, is_final
        self._decoding_count = self._decoded_word_count = 0

    def generate_candidates(self, decoded: list[Candidate], turn: Turn, has_cue: bool) -> list[Candidate]:
        """Return the `decoded` candidates of the graph, and all that the other generators add."""
        if decoded[0].violation == OUT_OF_SCOPE:
            return decoded
        if turn.word_count > MAX_SEARCHED_WORDS:
            self._enabled = frozenset()
        hypotheses = turn.list_hypotheses(MAX_HYPOTHESES)
        if not (has_cue or self._is_final) and self._is_unfinished(decoded[0].result.text, hypotheses[0]):
            return decoded
        candidates = self._derive_candidates(decoded, has_cue)
        # Without other hypotheses among the candidates, a difference matters only if it drops a negation.
        if self._enabled or self._generators.comparer.may_drop_negation(
            hypotheses[0], decoded[0].result.text
        ):
            self._compare_with_first(candidates, hypotheses[0], decoded[0].result.text)
        reads_hypotheses = "hypotheses" in self._enabled
        if reads_hypotheses and decoded[0].features.lower_hypothesis:
            candidates += self.read_text("first_hypothesis", hypotheses[0])
        if not self._enabled or any(candidate.is_settled for candidate in candidates):
            return candidates
        for text in hypotheses[1:] if reads_hypotheses else ():
            if text != decoded[0].result.text and self._generators.comparer.may_replace(hypotheses[0], text):
                candidates += self._compare_with_first(
                    self.read_text("lower_hypothesis", text), hypotheses[0], text
                )
        if "phonetic_search" in self._enabled:
            for respelled in self._generators.phonetic_search.respell_hypotheses(hypotheses, self.context):
                candidates += self.read_respelled(respelled, hypotheses)
        features = decoded[-1].features
        has_unknown_word = features.unmatched_words or features.unseen_slot_contexts
        if "synonyms" in self._enabled and has_unknown_word and not any(c.is_understood for c in candidates):
            candidates += self._read_synonyms(hypotheses[0])
        if "other_intent" in self._enabled and not any(candidate.is_understood for candidate in candidates):
            candidates += self._read_other_intent(hypotheses[0], decoded[0])
        return candidates

    @property
    def accounts_for_words(self) -> bool:
        return "pause_split" in self._enabled

    def decode_text(self, text: str) -> Result | None:
        generators, result = self._generators, self._decode_within_budget(text)
        may_change = self._enabled or generators.template_matcher
        if result is None or not (may_change or self._builder.may_reject(result.frames, self.context)):
            return result
        candidates = generators.build_candidates(("clause_split",), result, self.context, self._is_final)
        candidates += self._retag_candidate(candidates[-1])
        candidate = next((c for c in reversed(candidates) if c.is_understood), None) or next(
            c for c in candidates if not c.features.contradicts_templates
        )
        return Result(text, [], []) if candidate.violation == LOW_CONFIDENCE else candidate.result

    def has_exact_value(self, slot: Slot) -> bool:
        return self._builder.has_exact_value(slot, self.context)

    def is_understood(self, clause: Clause, text: str, tokens: Tokens) -> bool:
        if not (clause.frames and self.accounts_for_words):
            return False
        candidate = Candidate((), Result(text, clause.frames, []), Features(), [])
        self._builder.add_clause(
            candidate, clause.frames, to_ranges(tokens, clause.tokens), self.context, is_final=True
        )
        return candidate.is_understood

    def _is_unfinished(self, text: str, first_text: str) -> bool:
        """Return whether a partial is only the beginning of a command. An answer may be a fragment."""
        is_answer = self.context.system or self.context.prompt or self.context.expect
        return text == first_text and not is_answer and self._builder.accountant.is_fragment(text)

    def _decode_candidates(
        self, generators: tuple[str, ...], text: str, excluded_intents: Collection[str | None] | None = None
    ) -> list[Candidate]:
        """Return the candidates of `text` as one clause; none once the budget is exhausted."""
        result = self._decode_within_budget(text, excluded_intents)
        if result is None:
            return []
        return self._generators.build_candidates(generators, result, self.context, self._is_final)

    def _decode_within_budget(
        self, text: str, excluded_intents: Collection[str | None] | None = None
    ) -> Result | None:
        self._decoding_count += 1
        self._decoded_word_count += text.count(" ") + 1 if self._generators.tokeniser.spaced else len(text)
        if self._decoding_count > _MAX_DECODINGS or self._decoded_word_count > _MAX_DECODED_WORDS:
            return None
        return self._generators.decode_text(text, self.context, excluded_intents)

    def read_text(self, generator: str, text: str) -> list[Candidate]:
        candidates = self._decode_candidates((generator,), text)
        return self._derive_candidates(candidates, has_cue=True) if candidates else []

    def _derive_candidates(self, candidates: list[Candidate], has_cue: bool) -> list[Candidate]:
        """Return the `candidates` of one text as one clause, and those that are derived from them."""
        order_generator = self._generators.order_generator
        if order_generator is None:
            return self._retag_and_split(candidates, has_cue)
        arguments = self.decode_text, self.context, self._is_final
        # Where every intent is an item, an order would supersede all that the split adds.
        if not order_generator.has_other_intents and (
            orders := order_generator.generate_candidates(candidates, *arguments)
        ):
            return candidates + orders
        candidates = self._retag_and_split(candidates, has_cue)
        return candidates + order_generator.generate_candidates(candidates, *arguments)

    def _retag_and_split(self, candidates: list[Candidate], has_cue: bool) -> list[Candidate]:
        source, matcher = candidates[-1], self._generators.template_matcher
        candidates = candidates + self._retag_candidate(source) if self._enabled else candidates
        source = candidates[-1] if candidates[-1].is_understood else source
        if not (has_cue or (self.accounts_for_words and not source.is_understood)):
            return candidates
        if matcher and not source.violation and matcher.matches_template(source.result):
            return candidates
        text = source.result.text
        tokens = self._generators.tokeniser.tokenise_text(text)
        whole = Result(text, [], []) if source.violation == LOW_CONFIDENCE else source.result
        if split := self._generators.clause_splitter.split_clauses(whole, tokens, self):
            for candidate in candidates:
                candidate.features.unresolved_cue = float(bool(split.withdrawn_tokens))
            candidates.append(
                self._builder.build_split_candidate(source, split, tokens, self.context, self._is_final)
            )
        return candidates

    def _retag_candidate(self, source: Candidate) -> list[Candidate]:
        """Return other slots for the text of `source`, until one candidate is understood."""
        candidates: list[Candidate] = []
        for generate in (self._omit_courtesies, self._spot_entries):
            if not (candidates[-1] if candidates else source).is_understood:
                candidates += generate(source)
        return candidates

    def _spot_entries(self, source: Candidate) -> list[Candidate]:
        if "entry_spotting" not in self._enabled or self._generators.template_matcher:
            return []
        result = self._generators.entry_spotter.retag_result(source.result, self.context)
        if result is None:
            return []
        generators = (*source.generators, "entry_spotting")
        candidate = self._builder.build_candidate(generators, result, self.context, self._is_final)
        # An entry among unknown words may be part of another name: "the attic heater".
        return [candidate] if candidate.features.unmatched_words <= source.features.unmatched_words else []

    def _omit_courtesies(self, source: Candidate) -> list[Candidate]:
        """Decode the text with spaces for its courtesies, which the tagger may have taken for a value."""
        if "courtesy_omission" not in self._enabled:
            return []
        text, scanner = source.result.text, self._builder.scanner
        exact_slots = filter(self.has_exact_value, list_slots(source.result.frames))
        scanned, characters = scanner.scan_clause(text, exact_slots), list(text)
        omissible, starts, ends = scanned.omissible, scanned.starts, scanned.ends
        if not 0 < len(omissible) < len(starts):
            return []
        for index in omissible:
            characters[starts[index] : ends[index]] = " " * (ends[index] - starts[index])
        candidates = self._decode_candidates((), "".join(characters))
        if not (candidates and candidates[-1].result.frames):
            return []
        result = candidates[-1].result
        if any("  " in (slot.text or "") and slot.value == slot.text for slot in list_slots(result.frames)):
            return []  # the courtesy is inside free text
        restore_text(result, text)
        generators = (*source.generators, "courtesy_omission")
        return [self._builder.build_candidate(generators, result, self.context, self._is_final)]

    def read_respelled(self, respelled: RespelledHypothesis, hypotheses: list[str]) -> list[Candidate]:
        text, comparer = hypotheses[respelled.rank], self._generators.comparer
        replacements = [
            replacement
            for replacement in respelled.replacements
            if not self._builder.accountant.is_report_form(
                text[replacement.start : replacement.end], replacement.text
            )
        ]
        new_text = apply_replacements(text, replacements)
        if not replacements or (respelled.rank and not comparer.may_replace(hypotheses[0], new_text)):
            return []
        candidates = self._read_rewritten("phonetic_search", text, replacements)
        return self._compare_with_first(candidates, hypotheses[0], text)

    def _read_synonyms(self, text: str) -> list[Candidate]:
        """Return the rewrites of `text` with synonyms, unless those that are understood disagree on the
        intents.
        """
        candidates = [
            candidate
            for replacements in self._generators.synonym_rewriter.list_rewrites(text)
            for candidate in self._read_rewritten("synonyms", text, replacements)
            if candidate.result.frames
            and not (
                candidate.features.is_incoherent
                or candidate.features.missing_symbols
                or candidate.features.valueless_slots
            )
        ]
        intents = {tuple(f.intent for f in c.result.frames) for c in candidates if c.is_understood}
        return candidates if len(intents) <= 1 else []

    def _read_rewritten(self, generator: str, text: str, replacements: list[Replacement]) -> list[Candidate]:
        candidates = self.read_text(generator, apply_replacements(text, replacements))
        for candidate in candidates:
            candidate.features.rewriting_cost = sum(replacement.cost for replacement in replacements)
            restore_candidate(candidate, text, replacements)
        return candidates

    def _read_other_intent(self, text: str, decoded: Candidate) -> list[Candidate]:
        """Return the next intent's candidate if it explains every word, which the classifier does not
        check.
        """
        if decoded.features.unresolved_cue:
            return []
        excluded_intents = {frame.intent for frame in decoded.result.frames}
        candidates = self._decode_candidates(("other_intent",), text, excluded_intents)[-1:]
        return [c for c in candidates if c.is_understood and not c.features.missing_symbols]

    def _compare_with_first(self, candidates: list[Candidate], first_text: str, text: str) -> list[Candidate]:
        """Record in `candidates` how their `text` differs from the first hypothesis, and return them."""
        comparer = self._generators.comparer
        difference = comparer.find_difference(first_text, text) if text != first_text else None
        for candidate in candidates if difference else ():
            assert difference
            candidate.features.lower_hypothesis = 1.0
            # The decoder's typed values are already those of the highest hypothesis that has one.
            is_within_typed_slots = candidate.generators[0] == "decoder" and comparer.is_within_slots(
                difference, list_slots(candidate.result.frames), self._generators.typed_slots
            )
            if "hypotheses" in self._enabled and not is_within_typed_slots:
                candidate.features.hypothesis_distance = comparer.compute_distance(difference)
            if comparer.drops_negation(difference, candidate.result.frames):
                candidate.violation = NEGATION
        return candidates
