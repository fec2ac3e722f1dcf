"""Reads a text as an answer: assigns its values to the slots that are asked for, and accounts for its other
words.
"""

from itertools import pairwise, takewhile
from typing import NamedTuple

from slu_protocol import Frame, Result, Segment, Slot
from slu_stream.candidates.answers.phrases import PhraseList
from slu_stream.candidates.answers.question import AskedSlot, Question, QuestionResolver, Relevance
from slu_stream.candidates.answers.values import GUESS_CONFIDENCE, ValueSpotter
from slu_stream.candidates.builder import CandidateBuilder
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.clauses.cues import Cue, CueFinder
from slu_stream.candidates.constraints import DISALLOWED
from slu_stream.candidates.parts import blank_spans
from slu_stream.candidates.words.accounting import group_spans
from slu_stream.candidates.words.scanner import ScannedClause, compute_placeholder, has_pause, is_placeholder
from slu_stream.context import DialogueContext
from slu_stream.frames.spans import get_span, overlaps_span
from slu_stream.graph.turn import Turn
from slu_stream.languages.word_classes import WordClasses
from slu_stream.text.tokeniser import Tokens

_FRAME_CONFIDENCE = 0.99
_MAX_VOTING_HYPOTHESES = 20
_FORBIDDING_KINDS = ("how_to", "question", "condition", "exception", "cancellation", "relative_change")
"""An answer may well be a statement, or be about the past or the future."""


class _Mention(NamedTuple):
    """Words that may fill a slot."""

    slot: Slot
    asked: AskedSlot
    has_preposition: bool
    """Whether the word before it precedes this slot in the examples: "from"."""


class AnswerReader:
    """It holds no dialogue state, so threads may share it."""

    def __init__(
        self,
        questions: QuestionResolver,
        spotter: ValueSpotter,
        builder: CandidateBuilder,
        cue_finder: CueFinder,
        word_classes: WordClasses,
        fillers: list[str],
        multiple_slots: list[str],
    ) -> None:
        self._questions, self._spotter, self._builder, self._scanner = (
            questions,
            spotter,
            builder,
            builder.scanner,
        )
        self._cue_finder, self._multiple_slots = cue_finder, multiple_slots
        tokeniser = self._scanner.tokeniser
        self._padding = PhraseList(word_classes.answer_padding + word_classes.affirmations, tokeniser)
        self._fillers = self._scanner.collect_words(fillers)
        self._non_answers = PhraseList(word_classes.non_answers, tokeniser)

    def read_answer(
        self, text: str, turn: Turn, context: DialogueContext, min_relevance: Relevance, is_final: bool
    ) -> Candidate | None:
        """Return the candidate in which `text` fills slots of at least `min_relevance`; None if it fills
        none.
        """
        question, tokens = self._questions.get_question(context), self._scanner.tokeniser.tokenise_text(text)
        if not tokens[0] or self._non_answers.find_indices(tokens[0]):
            return None
        cues = self._cue_finder.find_cues(tokens[0])
        text = self._remove_final_fillers(text, tokens, question)
        tokens = self._scanner.tokeniser.tokenise_text(text)
        mentions = [
            _Mention(slot, asked, self._follows_preposition(slot, asked, tokens))
            for asked in question.slots
            if asked.relevance >= min_relevance
            for slot in self._spotter.find_listed_values(asked.name, text, tokens, turn, context)
        ]
        if question.is_certain:
            mentions = self._add_whole_value(mentions, question, text, turn, context)
        mentions, withdrawn_spans = _apply_cues(self._drop_padding(mentions, question), tokens, cues)
        selected, guessed_count = self._assign_slots(mentions)
        if not selected:
            return None
        # The same value said twice is said once.
        values = [mention.slot.value for mention in selected]
        withdrawn_spans += [
            get_span(m.slot) for m in mentions if m not in selected and m.slot.value in values
        ]
        candidate = self._build_candidate(text, selected, withdrawn_spans, question, context, is_final)
        candidate.features.guessed_slots = guessed_count
        for slot in (mention.slot for mention in selected):
            if slot.confidence == GUESS_CONFIDENCE:
                candidate.features.uncertain_values = 1.0
            candidate.features.suspect_values += self._spotter.resolver.is_personal_name(
                slot.name
            ) and self._has_other_words(slot.text or "")
        is_asked = question.is_certain and any(
            m.asked.relevance == question.slots[0].relevance for m in selected
        )
        has_preposition = any(mention.has_preposition for mention in selected)
        # A number or a name may be about anything, unless it was asked for or nothing else was said.
        return candidate if is_asked or has_preposition or not candidate.has_unexplained_content else None

    def declines_to_answer(self, text: str) -> bool:
        """Return whether `text` says "I don't know" or negates, which no lower hypothesis may undo."""
        words = self._scanner.tokeniser.tokenise_text(text)[0]
        cues = self._cue_finder.find_cues(words)
        return bool(self._non_answers.find_indices(words)) or any("negation" in cue.kinds for cue in cues)

    def _remove_final_fillers(self, text: str, tokens: Tokens, question: Question) -> str:
        """Blank the fillers at the end, unless digits are asked for: "oh" may then be a zero."""
        if question.asks_for_slot and self._spotter.resolver.is_dictated(question.slots[0].name):
            return text
        keys, starts, _ = tokens
        count = len(list(takewhile(self._fillers.__contains__, reversed(keys))))
        return blank_spans(text, [(starts[-count], len(text))]) if count else text

    def _has_other_words(self, text: str) -> bool:
        """Return whether `text` has words that no name has: "want", "the". A single letter may be spelled."""
        scanned = self._scanner.scan_clause(text)
        indices = [*scanned.omissible, *scanned.function_words, *(marker.start for marker in scanned.markers)]
        min_length = 3 if self._scanner.tokeniser.spaced else 1
        return sum(scanned.ends[index] - scanned.starts[index] >= min_length for index in indices) > 1

    def _follows_preposition(self, slot: Slot, asked: AskedSlot, tokens: Tokens) -> bool:
        profile = self._builder.accountant.get_profile([Frame(asked.intent, [])])
        words_before = [
            key
            for key, start in zip(*tokens[:2])
            if start < get_span(slot)[0] and key not in self._scanner.determiners
        ]
        return bool(
            profile
            and words_before
            and (compute_placeholder(slot.name), words_before[-1]) in profile.slot_contexts
        )

    def _drop_padding(self, mentions: list[_Mention], question: Question) -> list[_Mention]:
        """Drop unfinished values that were not asked for, and the like of "one" in "the savings one"."""
        retained = []
        for mention in mentions:
            is_asked = mention.asked.relevance == question.slots[0].relevance >= Relevance.MISSING
            words = self._scanner.tokeniser.tokenise_text(mention.slot.text or "")[0]
            is_padding = self._padding.match_at(words, 0) == len(words)
            has_other_value = any(
                m.slot.value is not None and m.slot.start != mention.slot.start for m in mentions
            )
            if self._fillers.issuperset(words):
                continue
            if (is_asked and not has_other_value) or not (is_padding or mention.slot.value is None):
                retained.append(mention)
        return retained

    def _add_whole_value(
        self,
        mentions: list[_Mention],
        question: Question,
        text: str,
        turn: Turn,
        context: DialogueContext,
    ) -> list[_Mention]:
        """If the slot that is asked for has no listed value, give it the words that are not padding."""
        asked = question.slots[0]
        takes_any_words = self._spotter.takes_any_words(asked.name)
        if any(m.asked is asked or not takes_any_words for m in mentions if m.slot.value is not None):
            return mentions
        first_span = self._strip_padding(text, asked, question)
        if first_span is None:
            return mentions
        slot = self._spotter.read_whole_value(asked.name, text, *first_span, turn, context)
        if self._spotter.has_dictated_entries(asked.name, context):
            hypotheses = turn.list_hypotheses(_MAX_VOTING_HYPOTHESES)
            spans = [self._strip_padding(hypothesis, asked, question) or (0, 0) for hypothesis in hypotheses]
            self._spotter.vote_for_entry(
                slot, [h[start:end] for h, (start, end) in zip(hypotheses, spans)], context
            )
        if slot.value is None and not takes_any_words:
            slot = self._spotter.guess_value(asked.name, text, *first_span, context) or slot
        if slot.value is None and not takes_any_words:
            return mentions
        start, end = get_span(slot)
        others = [m for m in mentions if not overlaps_span(m.slot, start, end)]
        return [_Mention(slot, asked, False), *others]

    def _strip_padding(self, text: str, asked: AskedSlot, question: Question) -> tuple[int, int] | None:
        """Return the offsets of the words between the padding, as far as the start of a further request."""
        scanned = self._scanner.scan_clause(text)
        symbols, starts, ends = scanned.symbols, scanned.starts, scanned.ends
        profile = self._builder.accountant.get_profile([Frame(asked.intent, [])])
        known_words = question.words | self._questions.words_by_slot[asked.name]
        known_words |= profile.symbols if profile and profile.is_strict else set()
        is_padding = [symbol in known_words for symbol in symbols]
        for index in scanned.omissible + scanned.function_words:
            is_padding[index] = True
        # A letter or a number is part of a dictation, unless it is part of a phrase: "it's".
        for index in range(len(symbols)):
            is_padding[index] &= not self._spotter.is_type_word(asked.name, text, starts[index], ends[index])
        for index in range(len(symbols)):
            stop = self._padding.match_at(symbols, index)
            if stop > index + self._spotter.is_type_word(asked.name, text, starts[index], ends[index]):
                is_padding[index:stop] = [True] * (stop - index)
        indices = [index for index in range(len(symbols)) if not is_padding[index]]
        for cue in self._cue_finder.find_cues(symbols):
            is_set_off = cue.start and has_pause(text, ends[cue.start - 1], starts[cue.start])
            if "correction" in cue.kinds and indices[-1:] >= [cue.stop] and (is_set_off or not cue.start):
                indices = [index for index in indices if index >= cue.stop]
            elif (
                "conjunction" in cue.kinds
                and indices[:1] < [cue.start]
                and is_padding[cue.stop : cue.stop + 1] == [True]
            ):
                indices = [index for index in indices if index < cue.start]
        return (starts[indices[0]], ends[indices[-1]]) if indices else None

    def _assign_slots(self, mentions: list[_Mention]) -> tuple[list[_Mention], int]:
        """Return disjoint mentions of one intent's slots, and how many could as well have filled another
        slot.
        """
        selected: list[_Mention] = []
        guessed_count = 0
        ranked = sorted(mentions, key=_rank_mention, reverse=True)
        for mention in ranked:
            if self._is_available(mention, selected):
                guessed_count += any(
                    other is not mention
                    and _rank_mention(other) == _rank_mention(mention)
                    and other.slot.start == mention.slot.start
                    and other.asked.relevance > Relevance.ANY
                    and self._is_available(other, selected)
                    for other in ranked
                )
                selected.append(mention)
        return sorted(selected, key=lambda mention: get_span(mention.slot)), guessed_count

    def _is_available(self, mention: _Mention, selected: list[_Mention]) -> bool:
        start, end = get_span(mention.slot)
        return not any(
            overlaps_span(other.slot, start, end)
            or (other.slot.name == mention.slot.name and other.slot.name not in self._multiple_slots)
            or (other.asked.intent != mention.asked.intent and mention.asked.relevance < Relevance.MISSING)
            for other in selected
        )

    def _build_candidate(
        self,
        text: str,
        selected: list[_Mention],
        withdrawn_spans: list[tuple[int, int]],
        question: Question,
        context: DialogueContext,
        is_final: bool,
    ) -> Candidate:
        frames = [
            Frame(intent, [m.slot for m in selected if m.asked.intent == intent], _FRAME_CONFIDENCE)
            for intent in dict.fromkeys(mention.asked.intent for mention in selected)
        ]
        slots = [mention.slot for mention in selected]
        spans = list(map(get_span, slots))
        gaps = pairwise([0, *(offset for span in spans for offset in span), len(text)])
        result = Result(
            blank_spans(text, list(gaps)[::2]), frames, [Segment(s.name, *get_span(s)) for s in slots]
        )
        candidate = self._builder.build_candidate(("answer",), result, context, is_final)
        result.text, features = text, candidate.features
        features.missing_symbols = features.is_incoherent = features.unseen_markers = 0.0
        features.is_prompted = 1.0
        features.answered_slots = sum(
            m.asked.relevance > Relevance.ANY and m.slot.value is not None for m in selected
        )

        remainder = blank_spans(text, [span for span in withdrawn_spans if span not in spans])
        scanned = self._scanner.scan_clause(remainder, slots)
        known_words = question.words.union(*(self._questions.words_by_slot[slot.name] for slot in slots))
        if profile := self._builder.accountant.get_profile(frames):
            known_words |= profile.symbols
        padding = self._padding.find_indices(scanned.symbols)
        unmatched = [
            index
            for index in scanned.content
            if not (
                index in padding
                or scanned.symbols[index] in known_words
                or is_placeholder(scanned.symbols[index])
            )
        ]
        candidate.unmatched_spans, candidate.content_word_count = (
            group_spans(scanned, unmatched),
            len(scanned.content),
        )
        features.unmatched_words = len(unmatched)
        features.unmatched_share = len(unmatched) / max(len(scanned.content), 1)
        if candidate.violation != DISALLOWED:
            candidate.violation = self._find_violation(scanned, padding)
        return candidate

    def _find_violation(self, scanned: ScannedClause, padding: set[int]) -> str | None:
        if any(cue.kinds == {"negation"} for cue in self._cue_finder.find_cues(scanned.symbols)):
            return "negation"
        kinds = (
            m.kind for m in scanned.markers if m.is_initial or not padding.issuperset(range(m.start, m.stop))
        )
        return next((kind for kind in kinds if kind in _FORBIDDING_KINDS), None)


def _rank_mention(mention: _Mention) -> tuple[bool, bool, int, int]:
    slot = mention.slot
    return slot.value is not None, mention.has_preposition, len(slot.text or ""), mention.asked.relevance


def _apply_cues(
    mentions: list[_Mention], tokens: Tokens, cues: list[Cue]
) -> tuple[list[_Mention], list[tuple[int, int]]]:
    """Return the mentions that are neither corrected nor negated, and the spans of those that are, with their
    cues: "savings, no, checking", "checking, not savings".
    """
    _, starts, ends = tokens
    withdrawn_spans = []
    for cue in cues:
        cue_start, cue_end = starts[cue.start], ends[cue.stop - 1]
        spans = [get_span(mention.slot) for mention in mentions]
        if any(start < cue_end and cue_start < end for start, end in spans):
            continue
        previous = max(
            (span for span in spans if span[1] <= cue_start), key=lambda span: span[1], default=None
        )
        following = min((span for span in spans if span[0] >= cue_end), default=None)
        previous_names, following_names = (
            {m.slot.name for m in mentions if get_span(m.slot) == s} for s in (previous, following)
        )
        if "correction" in cue.kinds and following:
            withdrawn = previous if previous_names & following_names else None
        elif "correction" in cue.kinds or "negation" in cue.kinds:
            withdrawn = following if "negation" in cue.kinds else previous
            if withdrawn is None:
                continue
        else:
            continue
        withdrawn_spans += [(cue_start, cue_end), withdrawn or (0, 0)]
        mentions = [m for m in mentions if not (withdrawn and overlaps_span(m.slot, *withdrawn))]
    return mentions, withdrawn_spans
