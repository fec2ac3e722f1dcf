"""The generator of a turn's candidates as a response: any reply, then any answer, then any further
request.
"""

from collections.abc import Callable, Mapping

from slu_protocol import Result
from slu_stream.candidates.answers.phrases import PhraseList
from slu_stream.candidates.answers.question import QuestionResolver, Relevance
from slu_stream.candidates.answers.reader import AnswerReader
from slu_stream.candidates.answers.replies import Reply, ReplyReader
from slu_stream.candidates.answers.values import ValueSpotter
from slu_stream.candidates.candidate import Candidate
from slu_stream.candidates.clauses.cues import CueFinder
from slu_stream.candidates.constraints import OUT_OF_SCOPE
from slu_stream.candidates.generators import MAX_HYPOTHESES, CandidateSearch, GeneratorSet
from slu_stream.candidates.parts import blank_spans, join_parts
from slu_stream.candidates.sentences import SentenceSplitter
from slu_stream.candidates.words.scanner import has_pause
from slu_stream.context import DialogueContext
from slu_stream.frames.forms import Forms
from slu_stream.frames.spans import list_slots
from slu_stream.graph.turn import Turn
from slu_stream.languages.language import Cues
from slu_stream.languages.word_classes import WordClasses

_MAX_RESPONSE_WORDS = 80


class ResponseGenerator:
    """It holds no dialogue state, so threads may share it."""

    def __init__(
        self,
        generators: GeneratorSet,
        rank_candidates: Callable[[list[Candidate]], list[Candidate]],
        forms: Forms,
        intents_by_slot: Mapping[str, list[str | None]],
        word_classes: WordClasses,
        cues: Cues,
        spotter: ValueSpotter,
    ) -> None:
        self._generators, self._rank_candidates, self._forms = generators, rank_candidates, forms
        self._scanner = generators.builder.scanner
        self._cue_finder = CueFinder(cues, self._scanner.tokeniser)
        self._sentence_splitter = SentenceSplitter(generators.builder, self._cue_finder, rank_candidates)
        self.questions = QuestionResolver(forms, intents_by_slot, self._scanner, word_classes.request_openers)
        self._reader = AnswerReader(
            self.questions,
            spotter,
            generators.builder,
            self._cue_finder,
            word_classes,
            cues.fillers,
            forms.multiple_slots,
        )
        self._reply_reader = ReplyReader(
            forms, word_classes, self._scanner, self._cue_finder, cues.politeness
        )
        self._additives = PhraseList(word_classes.additives, self._scanner.tokeniser)

    def add_responses(
        self, ranked: list[Candidate], turn: Turn, context: DialogueContext, is_final: bool
    ) -> list[Candidate]:
        """Return the `ranked` candidates of a turn with those of its reading as a response, best first."""
        if not 0 < turn.word_count <= _MAX_RESPONSE_WORDS or ranked[0].violation == OUT_OF_SCOPE:
            return ranked
        hypotheses = turn.list_hypotheses(MAX_HYPOTHESES)
        search = CandidateSearch(self._generators, context, is_final)
        if search.accounts_for_words and not (
            ranked[0].is_understood and not ranked[0].features.withdrawn_words
        ):
            sentences = self._sentence_splitter.split_sentences(
                hypotheses[0], turn.list_segment_offsets(), search
            )
            ranked = self._rank_candidates(ranked + sentences) if sentences else ranked
        request = ranked[0] if _is_whole_request(ranked[0]) else None
        for rank, text in enumerate(hypotheses):
            response = self._read_response(text, request, turn, search, is_final)
            if response and not (rank and response.has_unexplained_content):
                response.features.lower_hypothesis = float(rank > 0)
                ranked = self._rank_candidates([*ranked, response])
            is_answered = response and not response.features.valueless_slots
            if (
                is_answered
                or request
                or not (context.system or context.prompt)
                or self._reader.declines_to_answer(text)
            ):
                break
        _forbid_qualified_affirmation(ranked[0], self._forms.affirm_intent)
        return ranked

    def _read_response(
        self, text: str, request: Candidate | None, turn: Turn, search: CandidateSearch, is_final: bool
    ) -> Candidate | None:
        """`request` is a reading of the turn that needs no question, if there is one."""
        context = search.context
        is_prompted = bool(context.system or context.prompt)
        awaits_confirmation = bool(context.system) and not self.questions.get_question(context).asks_for_slot
        reply = self._reply_reader.find_reply(text, context, awaits_confirmation)
        is_other_request = request and reply and request.result.frames[0].intent != reply.intent
        if is_other_request and self._includes_reply(request, reply):
            return None
        replies = [reply.build_candidate(text)] if reply and reply.intent else []
        if reply and reply.is_alone:
            return None if request else next(iter(replies), None)
        rest = blank_spans(text, [(0, reply.end if reply else 0)])
        parts = self._read_request(rest, search) if replies else []
        if parts and not parts[0].features.spoken_slots and self._includes_reply(parts[0], reply):
            replies = []
        elif (is_prompted or replies) and not (request or any(map(_is_whole_request, parts))):
            min_relevance = Relevance.ANY if replies else Relevance.OPEN_TASK
            parts = self._read_answer(rest, turn, context, min_relevance, search, is_final) or parts
        return join_parts(text, replies + parts) if parts else None

    def _includes_reply(self, request: Candidate | None, reply: Reply | None) -> bool:
        """Return whether the examples of the only intent of `request` have the reply: "no, that's all"."""
        if not (request and reply) or request.features.further_frames:
            return False
        profile = self._generators.builder.accountant.get_profile(request.result.frames)
        return profile is not None and reply.first_word in profile.symbols

    def mark_additions(self, result: Result, winner: Candidate, context: DialogueContext) -> None:
        """Set `is_addition` on the frames of a request that adds to the dialogue, and corrects nothing."""
        if not any(frame.slots for frame in result.frames):
            return
        words = self._scanner.tokeniser.tokenise_text(result.text)[0]
        has_additive = "answer" not in winner.generators and self._additives.find_indices(words)
        if (has_additive or self._is_unprompted_order(winner, context)) and not any(
            "correction" in cue.kinds and not cue.start for cue in self._cue_finder.find_cues(words)
        ):
            for frame in result.frames:
                frame.is_addition = bool(frame.slots)

    def _is_unprompted_order(self, winner: Candidate, context: DialogueContext) -> bool:
        """An answer counts only with a request opener: "I'd like a cola", unlike "make it a cola"."""
        order_generator = self._generators.order_generator
        if not (order_generator and order_generator.has_whole_item(winner)):
            return False
        return not self.questions.get_question(context).asks_for_slot and (
            "answer" not in winner.generators
            or self._scanner.scan_clause(winner.result.text).has_request_opener
        )

    def _read_request(self, text: str, search: CandidateSearch) -> list[Candidate]:
        """Return the best candidate of `text` if it is understood, and is no further reply."""
        best = self._rank_candidates(search.read_text("request", text))[:1]
        reply_intents = (self._forms.affirm_intent, self._forms.deny_intent)
        return [
            candidate
            for candidate in best
            if candidate.is_understood and not any(f.intent in reply_intents for f in candidate.result.frames)
        ]

    def _read_answer(
        self,
        text: str,
        turn: Turn,
        context: DialogueContext,
        min_relevance: Relevance,
        search: CandidateSearch,
        is_final: bool,
    ) -> list[Candidate]:
        """Return an answer, with any request that follows it: "savings, and when do you close"."""
        answer = self._reader.read_answer(text, turn, context, min_relevance, is_final)
        if answer is None or (
            answer.has_unexplained_content
            and not answer.features.answered_slots
            and min_relevance == Relevance.ANY
        ):
            return []
        if answer.has_unexplained_content or answer.violation:
            _, starts, ends = tokens = self._scanner.tokeniser.tokenise_text(text)
            first_end = min(slot.end or 0 for slot in list_slots(answer.result.frames))
            cue_starts = {
                cue.start for cue in self._cue_finder.find_cues(tokens[0]) if "conjunction" in cue.kinds
            }
            for index in range(1, len(starts)):
                if starts[index] >= first_end and (
                    index in cue_starts or has_pause(text, ends[index - 1], starts[index])
                ):
                    request = self._read_request(blank_spans(text, [(0, starts[index])]), search)
                    head_text = blank_spans(text, [(starts[index], len(text))])
                    head = (
                        self._reader.read_answer(head_text, turn, context, min_relevance, is_final)
                        if request
                        else None
                    )
                    if head and not head.has_unexplained_content:
                        return [head, *request]
        return [answer]


def _is_whole_request(candidate: Candidate) -> bool:
    """Return whether `candidate` needs no question: it is understood, and has words besides its values."""
    features = candidate.features
    return (
        candidate.is_understood
        and not (
            features.missing_symbols
            or features.lower_hypothesis
            or features.rewriting_cost
            or features.remark_words
        )
        and candidate.content_word_count > features.spoken_slots
    )


def _forbid_qualified_affirmation(winner: Candidate, affirm_intent: str | None) -> None:
    """A "yes" with words that nothing explains is no consent: "yes, but not Friday", "okay, wait"."""
    features, intents = winner.features, [frame.intent for frame in winner.result.frames]
    if (
        affirm_intent
        and intents == [affirm_intent]
        and (features.unmatched_words or features.withdrawn_words)
    ):
        winner.violation = winner.violation or "qualified_affirmation"
